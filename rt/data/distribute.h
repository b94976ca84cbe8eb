/* From an array's mapping to its tiles. */
#ifndef RT_DATA_DISTRIBUTE_H
#define RT_DATA_DISTRIBUTE_H

#include "rt/data/tiling.h"

struct rt_tiling rt_distribute(const struct rt_array_spec *spec, int n_ranks);
/* Give each axis the number of processors that it gets, and make the array one on a subset. */
void rt_settle_processors(struct rt_array_spec *spec, int n_ranks);

#endif
