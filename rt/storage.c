/* Large allocations, and filling a mapped array. */
#include "rt/storage.h"

#include "rt/base/pages.h"
#include "rt/reduce.h"

#include <malloc.h>
#include <sys/mman.h>

/* Smaller requests are not worth a collective. */
enum { SURE_BYTES = 1 << 24 };

enum { HUGE_PAGE = 2 << 20, WORTH_HUGE_PAGES = 2 * HUGE_PAGE, MOST_HEAP_BLOCK = 32 << 20 };

/* Else the automatic arrays of a procedure in a loop get new pages at each call. */
__attribute__((constructor)) static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, MOST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * MOST_HEAP_BLOCK);
}

static char *aligned_block(int64_t bytes)
{
    void *memory;

    return bytes < INT64_MAX && posix_memalign(&memory, RT_CACHE_LINE, (size_t)bytes) == 0 ? memory
                                                                                           : NULL;
}

void *rt_try_new_large(int64_t bytes)
{
    if (bytes < WORTH_HUGE_PAGES)
        return aligned_block(bytes);
    rt_pages_make_room((size_t)bytes);

    char *memory = aligned_block(bytes);
    const size_t lead = -(uintptr_t)memory % HUGE_PAGE;

    if (memory)
        madvise(memory + lead, ((size_t)bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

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
