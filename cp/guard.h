/* Scratch arrays that are private only for some sizes. */
#ifndef CP_GUARD_H
#define CP_GUARD_H

#include "sets/sets.h"

/* Where each iteration of a nest writes what it reads of a replicated array only if the sizes are
 * large enough, or are related as usual, test that at run time. The nest then starts the array anew
 * in each iteration, and a copy of it that runs on every rank is the safe path.
 */
void guard_scratch(struct program *program, struct sets *sets);

#endif
