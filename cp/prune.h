/* Removing the units whose results nothing reads, as happens once their readers recompute them. */
#ifndef CP_PRUNE_H
#define CP_PRUNE_H

#include "cp/region.h"

void prune_plan(struct plan *plan);

#endif
