/* Choosing which run of elements each rank works on. */
#include "rt/library/split.h"

#include "rt/base/message.h"
#include "rt/base/world.h"

#include <string.h>

int rt_split_turn(const struct rt_split *split, int rank)
{
    return split->is_descending ? rt_world.size - 1 - rank : rank;
}

int64_t rt_split_total(const struct rt_split *split)
{
    return split->starts ? split->starts[rt_world.size] : split->end;
}

static struct rt_split split_new(bool is_descending)
{
    return (struct rt_split){.starts =
                                 rt_allocate_zeroed((size_t)rt_world.size + 1, sizeof(int64_t)),
                             .is_descending = is_descending};
}

static struct rt_split with_own_run(struct rt_split split)
{
    split.first = split.starts[rt_split_turn(&split, rt_world.rank)];
    split.end = split.starts[rt_split_turn(&split, rt_world.rank) + 1];
    return split;
}

void rt_split_free(struct rt_split *split)
{
    free(split->starts);
}

struct rt_split rt_split_whole(int64_t size)
{
    return (struct rt_split){.end = size};
}

/* Fill in the runs that the ranks own, and return whether they suit the split's turns. */
static bool follow_owners(struct rt_split *split, const struct rt_slice *slice, int64_t unit)
{
    const struct rt_box *all = &slice->cutout.shape.bounds;
    int64_t *starts = split->starts;

    for (struct rt_parts part = rt_parts_begin(slice, all); rt_parts_next(&part);) {
        int64_t *count = &starts[rt_split_turn(split, part.owner) + 1];

        if (*count > 0)
            return false;
        *count = rt_box_volume(slice->cutout.shape.rank, &part.box);
    }
    for (int turn = 0; turn < rt_world.size; turn++)
        starts[turn + 1] += starts[turn];
    for (struct rt_parts part = rt_parts_begin(slice, all); rt_parts_next(&part);) {
        const int64_t *run = &starts[rt_split_turn(split, part.owner)];

        if (run[0] % unit != 0 || run[0] != rt_slice_position(slice, part.box.lo) ||
            run[1] != rt_slice_position(slice, part.box.hi) + 1)
            return false;
    }
    return true;
}

struct rt_split rt_split_slice(const struct rt_slice *slice, int64_t unit, bool is_collective)
{
    const int64_t n_units = rt_slice_size(slice) / unit;

    if (!is_collective || rt_world.size == 1)
        return rt_split_whole(rt_slice_size(slice));
    for (int is_descending = 0; slice->cutout.storage && is_descending < 2; is_descending++) {
        struct rt_split owned = split_new(is_descending);

        if (follow_owners(&owned, slice, unit))
            return with_own_run(owned);
        rt_split_free(&owned);
    }

    struct rt_split even = split_new(false);

    for (int turn = 1; turn <= rt_world.size; turn++)
        even.starts[turn] = unit * rt_smaller(turn * rt_divide_up(n_units, rt_world.size), n_units);
    return with_own_run(even);
}

struct rt_split rt_split_counted(const struct rt_split *model, int64_t count)
{
    if (!model->starts)
        return rt_split_whole(count);

    struct rt_split split = split_new(model->is_descending);
    int64_t *counts = rt_split_gather(model, &count, sizeof count);

    for (int turn = 0; turn < rt_world.size; turn++)
        split.starts[turn + 1] = split.starts[turn] + counts[turn];
    free(counts);
    return with_own_run(split);
}

struct rt_split rt_split_scaled(const struct rt_split *model, int64_t factor, int64_t limit)
{
    if (!model->starts)
        return rt_split_whole(rt_smaller(model->end * factor, limit));

    struct rt_split split = split_new(model->is_descending);

    for (int turn = 0; turn <= rt_world.size; turn++)
        split.starts[turn] = rt_smaller(model->starts[turn] * factor, limit);
    return with_own_run(split);
}

static void overlay(const void *size, const void *earlier, void *later)
{
    for (size_t i = 0, n = *(const size_t *)size; i < n; i++)
        ((unsigned char *)later)[i] |= ((const unsigned char *)earlier)[i];
}

void rt_overlay_all(void *data, size_t size)
{
    rt_combine_all(data, size, overlay, &size);
}

void *rt_split_gather(const struct rt_split *split, const void *own, size_t size)
{
    const size_t total = size * (size_t)rt_world.size;
    char *all = rt_allocate_zeroed(total, 1);

    memcpy(all + size * (size_t)rt_split_turn(split, rt_world.rank), own, size);
    rt_overlay_all(all, total);
    return all;
}
