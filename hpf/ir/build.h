/* Constructors of IR nodes. Those for expressions fold constants and drop identities. */
#ifndef HPF_IR_BUILD_H
#define HPF_IR_BUILD_H

#include "hpf/ir/ir.h"

#define TYPE_INT4 ((struct type){.base = TYPE_INTEGER, .kind = 4})
#define TYPE_INT8 ((struct type){.base = TYPE_INTEGER, .kind = 8})
#define TYPE_BOOL ((struct type){.base = TYPE_LOGICAL, .kind = 4})

/* A scalar local temporary. The caller lists it in a block. */
struct symbol *symbol_new(struct program *program, const char *name, struct type type);
struct label *label_new(struct program *program, const char *name);

/* A node to fill in, with room for its arguments. */
struct expr *expr_new(struct arena *arena, enum expr_kind kind, struct type type, int n_args);
const struct expr *expr_integer(struct arena *arena, struct type type, int64_t value);
const struct expr *expr_real(struct arena *arena, struct type type, long double value);
const struct expr *expr_logical(struct arena *arena, bool value);
const struct expr *expr_variable(struct arena *arena, struct symbol *symbol);
/* "array" with one subscript per axis. */
const struct expr *expr_index(struct arena *arena, const struct expr *array,
                              const struct expr *const *subscripts);
const struct expr *expr_convert(struct arena *arena, struct type type, const struct expr *value);
const struct expr *expr_unary(struct arena *arena, enum op op, const struct expr *operand);
/* Operands of different types are converted by Fortran's rules. */
const struct expr *expr_binary(struct arena *arena, enum op op, const struct expr *left,
                               const struct expr *right);
const struct expr *expr_intrinsic(struct arena *arena, enum intrinsic_id id, struct type type,
                                  int n_args, const struct expr *const *args);
/* The bounds of axis "axis", from 0, of a whole array: as declared if known, else an inquiry. */
const struct expr *expr_lower_bound(struct arena *arena, const struct expr *array, int axis);
const struct expr *expr_upper_bound(struct arena *arena, const struct expr *array, int axis);
/* "model" with other arguments, folded. */
const struct expr *expr_rebuild(struct arena *arena, const struct expr *model,
                                const struct expr *const *args);

/* A statement to fill in, with room for its expressions and with the lists that its kind has. */
struct stmt *stmt_new(struct arena *arena, enum stmt_kind kind, struct span span, int n_exprs);
struct stmt *stmt_assign(struct arena *arena, struct span span, const struct expr *target,
                         const struct expr *value);
struct stmt *stmt_if(struct arena *arena, struct span span, const struct expr *condition);
struct stmt *stmt_do(struct arena *arena, struct span span, struct symbol *variable,
                     const struct expr *first, const struct expr *last, const struct expr *step);

#endif
