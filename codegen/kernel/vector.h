/* The body of a kernel as C over the vectors of rt/simd.h. */
#ifndef CODEGEN_KERNEL_VECTOR_H
#define CODEGEN_KERNEL_VECTOR_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

const char *vector_type(struct arena *arena, struct type type);
/* A scalar in every lane. */
const struct c_expr *vector_splat(struct emitter *emitter, struct c_block *block,
                                  const struct expr *scalar);
/* The scalar in one lane. */
const struct c_expr *vector_lane(struct arena *arena, struct type type, const struct c_expr *vector,
                                 const struct c_expr *lane);

/* Run "stmts" of "body" at RT_LANES points from the current one on, where they lie from "first" to
 * "last". If those are NULL, they run at all of them.
 */
void vector_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                 const GPtrArray *stmts, const struct c_expr *first, const struct c_expr *last);

#endif
