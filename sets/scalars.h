/* Rewriting scalars that tie the iterations of a loop together, so that each has one value for
 * each point.
 */
#ifndef SETS_SCALARS_H
#define SETS_SCALARS_H

#include "sets/nest.h"

/* Change the normalised statements of "nest" in place:
 *  - a scalar that is computed once from unchanging data is computed in the inner loops that use
 * it;
 *  - a scalar that a loop carries from each iteration to the next goes through a scratch array.
 * Return whether there was any.
 */
bool scalars_untie(struct nest *nest, GPtrArray *stmts);

#endif
