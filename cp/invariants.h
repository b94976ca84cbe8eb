/* Integers that are fixed while a nest runs, but that are not safe to compute in advance: n(level),
 * grid%nx through a pointer, m / parts. The sets need them as parameters.
 */
#ifndef CP_INVARIANTS_H
#define CP_INVARIANTS_H

#include "hpf/opt/effects.h"
#include "sets/sets.h"

/* Where they stand in the bounds, conditions and subscripts of loops over distributed data, assign
 * them to new variables before the loop, under the conditions that lead to their use.
 */
void invariants_capture(struct program *program, struct sets *sets, const struct effects *effects,
                        struct procedure *procedure);

#endif
