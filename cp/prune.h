/* Removing the units whose results nothing reads, as happens once their readers recompute them. */
#ifndef CP_PRUNE_H
#define CP_PRUNE_H

#include "cp/region.h"

void prune_plan(struct plan *plan);
/* A new set of the variables that are read other than by units. See versions_walk. Unless it is
 * NULL, "origins" maps each view of a whole array to that array, which the view then does not count
 * as reading.
 */
GHashTable *prune_reads_outside(const struct plan *plan, bool only_usual, GHashTable *origins);

#endif
