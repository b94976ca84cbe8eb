/* From an array's mapping to its tiles. */
#ifndef RT_DATA_DISTRIBUTE_H
#define RT_DATA_DISTRIBUTE_H

#include "rt/data/tiling.h"

struct rt_tiling rt_distribute(const struct rt_array_spec *spec, int n_ranks);

#endif
