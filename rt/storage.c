/* Asking all ranks for memory, and filling a mapped array. */
#include "rt/storage.h"

#include "rt/reduce.h"

/* Smaller requests are not worth a collective. */
enum { SURE_BYTES = 1 << 24 };

bool rt_has_room(int64_t count, size_t size, bool is_distributed)
{
    const int64_t bytes = rt_times(count, (int64_t)size);

    if (bytes < SURE_BYTES || rt_is_partitioned())
        return true;

    void *volatile trial = rt_try_new(is_distributed ? bytes / rt_size() : bytes, 1);
    int32_t has_room = trial != NULL;

    free(trial);
    rt_reduce_end(&(struct rt_reduction){&has_room, 1, RT_LOGICAL, sizeof has_room, RT_AND}, 1);
    return has_room;
}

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
