/* Joining the regions that follow one another, so that their kernels can be fused. */
#ifndef CP_JOIN_H
#define CP_JOIN_H

#include "cp/region.h"

/* Join regions of one band each in the body of "procedure", and add the results to the plan. */
void join_regions(struct plan *plan, const struct effects *effects, struct procedure *procedure);

#endif
