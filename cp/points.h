/* From tasks, which run at iterations of loops, to units, which run at points of the grid. */
#ifndef CP_POINTS_H
#define CP_POINTS_H

#include "cp/place.h"

/* Fill in the band's "units" and "fields". Return false if there is an obstacle. */
bool points_convert(struct plan *plan, const struct placement *placement, struct band *band);

/* { [iterators] -> [point] } over the task's iterations. */
__isl_give isl_map *points_home_map(const struct placement *placement, const struct task *task);

#endif
