/* The expressions of a kernel as C over vectors, for vector.c. */
#ifndef CODEGEN_KERNEL_VALUES_H
#define CODEGEN_KERNEL_VALUES_H

#include "codegen/kernel/exits.h"
#include "codegen/kernel/vector.h"

struct vectoriser {
    struct emitter *emitter;
    struct arena *arena;
    const struct body *body;
    const struct symbol *lane_index;
    const struct c_expr *lanes; /* the values of "lane_index" */
    GHashTable *varying;        /* struct symbol: registers, accumulators and views at the point */
    GHashTable *accumulators;   /* struct symbol */
    const struct c_expr *in_piece; /* the outermost mask */
    const struct vector_loop *loop;
    struct exits exits;
    bool calls_library; /* for a mathematical function of vectors */
};

/* The statements in "block" run for the lanes of "mask". */
struct place_in_code {
    struct c_block *block;
    const struct c_expr *mask;
    bool is_in_loop;
};

const char *vector_in_width(const struct emitter *emitter, const char *name);
const char *vector_function(const struct emitter *emitter, const char *stem, struct type type);
/* A load or store. Integers of one or two bytes have four in a vector. */
const char *vector_memory_function(const struct emitter *emitter, const char *stem,
                                   struct type type);
const char *vector_const_mask(const struct emitter *emitter);
const struct c_expr *vector_all_lanes(const struct emitter *emitter);
bool vector_varies(const struct vectoriser *v, const struct expr *expr);
/* Sets "calls_library", once "varying" is complete. */
void vector_find_library_calls(struct vectoriser *v, const GPtrArray *stmts);
const struct c_expr *vector_convert(const struct vectoriser *v, struct type type,
                                    const struct c_expr *value);
/* Logicals are stored as integers. */
struct type vector_stored_type(struct type type);
/* The first lane may be idle and lie outside its array, where no subscript may point. */
const struct c_expr *vector_first_address(const struct c_expr *element);
const struct c_expr *vector_value(const struct vectoriser *v, struct place_in_code at,
                                  const struct expr *expr);

#endif
