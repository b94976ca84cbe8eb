/* A plot is one range of the innermost axis that is cut, at one index of each axis outside it. */
#include "rt/irregular/plots.h"

enum { MOST_PLOTS = 1 << 14, BUCKETS_PER_PLOT = 16 };

static void find_plots(struct rt_plots *plots)
{
    const struct rt_space *space = plots->space;
    const struct rt_storage *storage = space->storage;
    int n = storage->shape.rank - 1;

    while (n > 0 && storage->tiling.cuts[space->order[n]].ranges.n == 1)
        n--;

    int a = space->order[n];
    const struct rt_cut *cut = &storage->tiling.cuts[a];
    int64_t count[RT_MAX_RANK] = {0};
    struct rt_box counts = {.hi = {(int64_t)cut->ranges.n - 1}};

    for (int c = 1; c <= n; c++)
        counts.hi[c] = rt_box_extent(&storage->shape.bounds, space->order[n - c]) - 1;
    if (space->n_positions == 0 || rt_box_volume(n + 1, &counts) > MOST_PLOTS)
        return;
    do {
        const struct rt_range *range = &cut->ranges.items[count[0]];
        int64_t start = (range->lo - storage->shape.bounds.lo[a]) * space->stride[a];

        for (int c = 1; c <= n; c++)
            start += count[c] * space->stride[space->order[n - c]];

        int64_t length =
            rt_smaller((range->hi - range->lo + 1) * space->stride[a], space->n_positions - start);
        struct rt_stretch stretch = rt_space_stretch(space, start);

        RT_PUSH(plots->list, (struct rt_plot){start, (uint64_t)length, stretch.owner,
                                              stretch.byte - start * space->element_size});
    } while (rt_box_step(n + 1, &counts, count));
    plots->are_linear = n == storage->shape.rank - 1;
}

struct rt_plots rt_plots_of(const struct rt_space *space)
{
    struct rt_plots plots = {.space = space};

    find_plots(&plots);
    if (plots.list.n == 0)
        return plots;
    while (space->n_positions >> plots.shift > (int64_t)plots.list.n * BUCKETS_PER_PLOT)
        plots.shift++;

    int64_t n_buckets = (space->n_positions >> plots.shift) + 1;

    plots.buckets = rt_allocate((size_t)n_buckets * sizeof *plots.buckets);
    for (int64_t b = n_buckets - 1, p = (int64_t)plots.list.n - 1; b >= 0; b--) {
        while (plots.list.items[p].start > b << plots.shift)
            p--;
        plots.buckets[b] = (int)p;
    }
    return plots;
}

void rt_plots_free(struct rt_plots *plots)
{
    free(plots->list.items);
    free(plots->buckets);
}
