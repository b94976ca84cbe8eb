/* Rewriting a copy of a nest into the shape that the sets describe best. */
#ifndef SETS_NORMALISE_H
#define SETS_NORMALISE_H

#include "sets/nest.h"

/* Fill in "varying" and "locals", and return the statements of a copy of the nest in which
 *  - a block stands only around statements with jumps among them, and has no locals, unless the
 *    nest's form keeps it whole;
 *  - "if (x > m) m = x" is "m = max(m, x)";
 *  - an assignment with a wrapped or clamped subscript of a mapped array is split into cases.
 */
GPtrArray *normalise_nest(struct nest *nest);

#endif
