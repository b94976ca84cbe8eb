/* Inner loops whose bounds come from tables, as in "do i = first(j), last(j)". */
#ifndef SETS_RAGGED_H
#define SETS_RAGGED_H

#include "sets/nest.h"

/* Change the normalised statements of "nest" in place, so that such a loop runs over a whole axis
 * of a mapped array, under a test of its bounds. Return whether there was any.
 */
bool ragged_widen(struct nest *nest, const GPtrArray *stmts);

#endif
