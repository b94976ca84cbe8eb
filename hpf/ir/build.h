/* Constructors of IR nodes. Those for expressions fold constants and drop identities. */
#ifndef HPF_IR_BUILD_H
#define HPF_IR_BUILD_H

#include "hpf/ir/ir.h"

#define TYPE_INT4 ((struct type){.base = TYPE_INTEGER, .kind = 4})
#define TYPE_INT8 ((struct type){.base = TYPE_INTEGER, .kind = 8})
#define TYPE_BOOL ((struct type){.base = TYPE_LOGICAL, .kind = 4})
/* A list of expressions, written in place. */
#define EXPRS(...) ((const struct expr *const[]){__VA_ARGS__})

/* A scalar local temporary. The caller lists it in a block. */
struct symbol *symbol_new(struct program *program, const char *name, struct type type);
struct label *label_new(struct program *program, const char *name);

/* A node to fill in, with room for its arguments. */
struct expr *expr_new(struct arena *arena, enum expr_kind kind, struct type type, int n_args);
const struct expr *expr_integer(struct arena *arena, struct type type, int64_t value);
/* In 4 bytes if they can hold it, or else in 8. */
const struct expr *expr_count(struct arena *arena, int64_t value);
const struct expr *expr_real(struct arena *arena, struct type type, quad value);
const struct expr *expr_logical(struct arena *arena, bool value);
const struct expr *expr_int4(struct arena *arena, int64_t value);
/* The bytes are copied. */
const struct expr *expr_string(struct arena *arena, const char *bytes, size_t length);
/* The parts are converted to the kind of "type". */
const struct expr *expr_complex(struct arena *arena, struct type type, const struct expr *real,
                                const struct expr *imaginary);
/* Zero, false or the empty string. */
const struct expr *expr_zero(struct arena *arena, struct type type);
const struct expr *expr_variable(struct arena *arena, struct symbol *symbol);
/* "array" with one subscript per axis. */
const struct expr *expr_index(struct arena *arena, const struct expr *array,
                              const struct expr *const *subscripts);
/* A NULL step is 1. */
const struct expr *expr_range(struct arena *arena, const struct expr *first,
                              const struct expr *last, const struct expr *step);
const struct expr *expr_component(struct arena *arena, const struct expr *structure,
                                  struct symbol *component);
const struct expr *expr_substring(struct arena *arena, const struct expr *string,
                                  const struct expr *first, const struct expr *last);
const struct expr *expr_array(struct arena *arena, struct type type, int n_items,
                              const struct expr *const *items);
const struct expr *expr_convert(struct arena *arena, struct type type, const struct expr *value);
const struct expr *expr_unary(struct arena *arena, enum op op, const struct expr *operand);
/* Operands of different types are converted by Fortran's rules. */
const struct expr *expr_binary(struct arena *arena, enum op op, const struct expr *left,
                               const struct expr *right);
/* Works out the rank and adds absent arguments. LBOUND, UBOUND, SIZE and SHAPE mean what they do
 * in Fortran, and come back in terms of expr_lower_bound and expr_upper_bound.
 */
const struct expr *expr_intrinsic(struct arena *arena, enum intrinsic_id id, struct type type,
                                  int n_args, const struct expr *const *args);
const struct expr *expr_max(struct arena *arena, const struct expr *a, const struct expr *b);
const struct expr *expr_min(struct arena *arena, const struct expr *a, const struct expr *b);
const struct expr *expr_merge(struct arena *arena, const struct expr *if_true,
                              const struct expr *if_false, const struct expr *condition);
/* "value" + "offset", for an integer. */
const struct expr *expr_offset(struct arena *arena, const struct expr *value, int64_t offset);
/* The bounds of axis "axis", from 0, of a whole array: as declared if known, else an inquiry.
 * An LBOUND or UBOUND node has a constant DIM and gives the bound as stored, even if the axis is
 * empty.
 */
const struct expr *expr_lower_bound(struct arena *arena, const struct expr *array, int axis);
const struct expr *expr_upper_bound(struct arena *arena, const struct expr *array, int axis);
/* "model" with other arguments, folded. */
const struct expr *expr_rebuild(struct arena *arena, const struct expr *model,
                                const struct expr *const *args);
/* A copy of "expr" that stands at "span". */
const struct expr *expr_at(struct arena *arena, const struct expr *expr, struct span span);

/* A statement to fill in, with room for its expressions and with the lists that its kind has. */
struct stmt *stmt_new(struct arena *arena, enum stmt_kind kind, struct span span, int n_exprs);
struct stmt *stmt_assign(struct arena *arena, struct span span, const struct expr *target,
                         const struct expr *value);
struct stmt *stmt_if(struct arena *arena, struct span span, const struct expr *condition);
/* The assertion for a loop, as yet without clauses. */
struct independent *independent_new(struct arena *arena, struct span span);
void independent_add_reduction(struct arena *arena, struct independent *independent,
                               struct symbol *variable, enum reduction_op op);
/* A NULL step is 1. The bounds are converted to the variable's type. */
struct stmt *stmt_do(struct arena *arena, struct span span, struct symbol *variable,
                     const struct expr *first, const struct expr *last, const struct expr *step);

#endif
