/* The body of a kernel as C over the vectors of rt/simd.h. */
#ifndef CODEGEN_KERNEL_VECTOR_H
#define CODEGEN_KERNEL_VECTOR_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

const char *vector_type(const struct emitter *emitter, struct type type);
/* A scalar in every lane. */
const struct c_expr *vector_splat(struct emitter *emitter, struct c_block *block,
                                  const struct expr *scalar);
/* The scalar in one lane. */
const struct c_expr *vector_lane(const struct emitter *emitter, struct type type,
                                 const struct c_expr *vector, const struct c_expr *lane);
/* The reverse, for any type but complex. */
void vector_set_lane(struct c_block *block, struct type type, const struct c_expr *vector,
                     const struct c_expr *lane, const struct c_expr *value);

/* The innermost loop. Either it masks its lanes, or all its vectors are whole. */
struct vector_loop {
    const struct c_expr *first, *last; /* the points that may run, or NULL */
    struct c_block *before, *after;    /* around a loop over whole vectors, or NULL */
    const struct c_expr *bypasses;     /* whether the body's streamed stores do, or NULL */
};

/* Run "stmts" of "body" at RT_LANES points from the current one on. */
void vector_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                 const GPtrArray *stmts, const struct vector_loop *loop);

#endif
