/* Plans are built once and kept, within a bound, for when the same group comes again. */
#ifndef RT_GROUP_CACHE_H
#define RT_GROUP_CACHE_H

#include "rt/group/plan.h"

/* Collective. The plan lasts until the next call. */
const struct rt_plan *rt_plan_for(const struct rt_group *group);

#endif
