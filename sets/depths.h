/* Bounds that come from data but stay the same during an iteration, as the depth of a column does:
 *
 *     do i = 1, n;  do k = 1, depth(i);  w(k) = ...
 *
 * For a question about one iteration of the loop over i, depth(i) is as good as a parameter.
 */
#ifndef SETS_DEPTHS_H
#define SETS_DEPTHS_H

#include "sets/nest.h"

struct depths {
    const struct nest *nest;
    const struct scope *level; /* the question is about one iteration of this */
    guint first_access;        /* and about no access before this one */
    GHashTable *parameters;    /* struct expr -> the variable that stands for it */
};

/* Whether the scope is affine, or is a loop inside the level that is so with those parameters. */
bool depths_describe(struct depths *depths, const struct scope *scope);
/* As nest_elements, with those parameters. */
__isl_give isl_map *depths_elements(struct depths *depths, const struct access *access,
                                    unsigned left_out, bool *is_exact);

#endif
