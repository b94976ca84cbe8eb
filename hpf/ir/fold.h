/* Constant folding, private to hpf/ir/. Each function takes a node whose arguments are folded, and
 * returns a simpler expression of the same value, type and rank, or NULL if it knows none.
 */
#ifndef HPF_IR_FOLD_H
#define HPF_IR_FOLD_H

#include "hpf/ir/ir.h"

const struct expr *fold_operator(struct arena *arena, const struct expr *node);
/* For the sums, differences, negations and products of integers. */
const struct expr *fold_linear(struct arena *arena, const struct expr *node);
const struct expr *fold_convert(struct arena *arena, const struct expr *node);
const struct expr *fold_designator(struct arena *arena, const struct expr *node);
const struct expr *fold_elemental(struct arena *arena, const struct expr *node);
const struct expr *fold_string_intrinsic(struct arena *arena, const struct expr *node);
const struct expr *fold_inquiry(struct arena *arena, const struct expr *node);

/* Fortran's LBOUND or UBOUND, which tell 1 and 0 of an empty axis. Never NULL. */
const struct expr *fold_fortran_bound(struct arena *arena, const struct expr *node);

/* Real and complex literals. The second returns NULL for a value that is not finite. */
complex_quad fold_float_value(const struct expr *literal);
const struct expr *fold_float_literal(struct arena *arena, struct type type, complex_quad value);
const struct expr *fold_logical_literal(struct arena *arena, struct type type, bool value);

#endif
