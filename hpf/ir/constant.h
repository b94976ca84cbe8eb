/* Evaluation of constant expressions of any rank, as initialisers need. */
#ifndef HPF_IR_CONSTANT_H
#define HPF_IR_CONSTANT_H

#include "hpf/ir/ir.h"

/* Whether "expr" is a literal, or a complex, structure or flat array of literals. */
bool expr_is_constant(const struct expr *expr);

/* The value of "expr", or NULL if it is not a constant expression. An array of any rank gives a
 * flat EXPR_ARRAY of rank 1, in array element order; expr_extent of "expr" tells its shape.
 */
const struct expr *constant_evaluate(struct arena *arena, const struct expr *expr);

#endif
