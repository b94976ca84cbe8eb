/* From isl's sets back to IR expressions: bounding boxes and membership tests. */
#ifndef SETS_BOUNDS_H
#define SETS_BOUNDS_H

#include "sets/sets.h"

/* min or max { x[axis] : x in set }, or NULL if there is none. Where the parameters make "set"
 * empty, its value is of no use but is safe to compute.
 */
const struct expr *bounds_extreme(struct sets *sets, __isl_keep isl_set *set, int axis,
                                  bool is_upper);
/* The same for a bounded set of one dimension, which it is a member of. NULL past isl's budget. */
const struct expr *bounds_exact_extreme(struct sets *sets, __isl_keep isl_set *line, bool is_upper);
/* The condition on the parameters that "set" has members. NULL past isl's budget. */
const struct expr *bounds_existence(struct sets *sets, __isl_keep isl_set *set);
/* The condition that the point "dims" lies in "set". */
const struct expr *bounds_membership(struct sets *sets, __isl_keep isl_set *set,
                                     struct symbol *const *dims);

/* The points of a convex set on the line along "axis" through the point "dims": those from
 * "first" to "last", if "exists" holds. A bound that the set lacks is NULL.
 */
struct line {
    const struct expr *exists, *first, *last;
};

struct line bounds_line(struct sets *sets, __isl_keep isl_set *set, struct symbol *const *dims,
                        int axis);

#endif
