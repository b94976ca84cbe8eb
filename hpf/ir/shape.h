/* The extents and character lengths of expressions, as expressions. */
#ifndef HPF_IR_SHAPE_H
#define HPF_IR_SHAPE_H

#include "hpf/ir/ir.h"

/* The extent of axis "axis", from 0, never negative. NULL if only evaluating "expr" tells. */
const struct expr *expr_extent(struct arena *arena, const struct expr *expr, int axis);
/* The product of the extents, or NULL likewise. */
const struct expr *expr_size(struct arena *arena, const struct expr *expr);
/* The number of values of "first, last, step", never negative. */
const struct expr *expr_trip_count(struct arena *arena, const struct expr *first,
                                   const struct expr *last, const struct expr *step);
/* The length of a character expression, which is an inquiry if nothing simpler is known. */
const struct expr *expr_length(struct arena *arena, const struct expr *string);
/* The bytes of one element, as an integer(8). NULL if the layout of a descriptor decides. */
const struct expr *expr_element_bytes(struct arena *arena, const struct expr *expr);
/* The variable or component whose bounds "expr" has, or NULL if it is no whole array. */
struct symbol *expr_whole_array(const struct expr *expr);

#endif
