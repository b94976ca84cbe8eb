/* Filling a mapped array. */
#include "rt/storage.h"

void rt_array_fill(struct rt_array *array, int rank, const void *value)
{
    const struct rt_box bounds = *rt_array_bounds(array);
    int64_t index[RT_MAX_RANK];
    int axis;

    for (axis = 0; axis < rank; axis++)
        if (bounds.hi[axis] < bounds.lo[axis])
            return;
    memcpy(index, bounds.lo, sizeof index);
    do {
        rt_array_put(array, index, value);
        for (axis = 0; axis < rank && ++index[axis] > bounds.hi[axis]; axis++)
            index[axis] = bounds.lo[axis];
    } while (axis < rank);
}
