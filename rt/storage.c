/* Collective operations on the variables of generated programs. */
#include "rt/storage.h"

enum { SHARED_AT_ONCE = 1 << 20 };

bool rt_adopt(void *data, int64_t size)
{
    if (!data || size <= 0 || rt_size() == 1)
        return false;

    char *buffer = rt_allocate(size < SHARED_AT_ONCE ? (size_t)size : SHARED_AT_ONCE);
    bool is_changed = false;

    for (int64_t done = 0; done < size; done += SHARED_AT_ONCE) {
        size_t part = size - done < SHARED_AT_ONCE ? (size_t)(size - done) : SHARED_AT_ONCE;
        char *own = (char *)data + done;

        rt_broadcast(rt_rank() == 0 ? own : buffer, part);
        if (rt_rank() != 0 && memcmp(own, buffer, part) != 0) {
            memcpy(own, buffer, part);
            is_changed = true;
        }
    }
    free(buffer);
    return is_changed;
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
