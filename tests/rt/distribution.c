/* Tilings for many rank counts, without running on them. */
#include "rt/data/distribute.h"
#include "tests/rt/model.h"

#include <string.h>

enum { MOST_RANKS = 100 };

static struct rt_array_spec cube(int rank, enum rt_format format, int64_t side)
{
    struct rt_array_spec spec = {.rank = rank};

    for (int a = 0; a < rank; a++) {
        spec.bounds.lo[a] = 1;
        spec.bounds.hi[a] = side;
        spec.axes[a] = (struct rt_axis_mapping){
            .format = format, .order = a, .lo = 1, .hi = side, .stride = 1};
    }
    return spec;
}

static void check_counts(int rank, enum rt_format format, int n_ranks, const size_t *counts)
{
    struct rt_array_spec spec = cube(rank, format, 600);
    struct rt_tiling tiling = rt_distribute(&spec, n_ranks);

    for (int a = 0; a < rank; a++)
        CHECK(tiling.cuts[a].ranges.n == counts[a]);
    rt_tiling_free(&tiling);
}

/* All ranks have equally many tiles in the slab, and each has one neighbour beyond it. */
static void check_slab(const struct rt_tiling *tiling, struct rt_box slab, int axis, int n_ranks,
                       int *neighbours)
{
    bool is_last = slab.lo[axis] == slab.hi[axis];
    int shares[MOST_RANKS] = {0};

    slab.hi[axis] = slab.lo[axis];
    for (struct rt_walk w = rt_walk_begin(tiling, &slab); rt_walk_next(&w);) {
        struct rt_box next = w.tile.box;

        shares[w.tile.owner]++;
        if (is_last)
            continue;
        next.lo[axis] = next.hi[axis] + 1;

        int neighbour = rt_tile_at(tiling, next.lo).owner;

        CHECK(neighbours[w.tile.owner] < 0 || neighbours[w.tile.owner] == neighbour);
        neighbours[w.tile.owner] = neighbour;
    }
    for (int r = 0; r < n_ranks; r++)
        CHECK(shares[r] > 0 && shares[r] == shares[0]);
}

static void check_multi(int rank, int n_ranks)
{
    struct rt_array_spec spec = cube(rank, RT_MULTI, 2 * MOST_RANKS);
    struct rt_tiling tiling = rt_distribute(&spec, n_ranks);

    for (int a = 0; a < rank; a++) {
        struct rt_box rest = spec.bounds;
        int neighbours[MOST_RANKS];

        memset(neighbours, -1, sizeof neighbours);
        for (size_t r = 0; r < tiling.cuts[a].ranges.n; r++) {
            rest.lo[a] = tiling.cuts[a].ranges.items[r].hi;
            check_slab(&tiling, rest, a, n_ranks, neighbours);
        }
    }
    rt_tiling_free(&tiling);
}

/* "owners" has a digit for each element of a vector that starts at index 1. */
static void check_owners(struct rt_axis_mapping axis, int n_ranks, const char *owners)
{
    struct rt_array_spec spec = {
        .rank = 1, .bounds = {{1}, {(int64_t)strlen(owners)}}, .axes = {axis}};
    struct rt_tiling tiling = rt_distribute(&spec, n_ranks);

    for (int64_t i = 1; i <= spec.bounds.hi[0]; i++)
        CHECK(rt_tile_at(&tiling, &i).owner == owners[i - 1] - '0');
    rt_tiling_free(&tiling);
}

#define AXIS(f, n, ...) ((struct rt_axis_mapping){.format = f, .lo = 1, .hi = n, __VA_ARGS__})

static void check_formats(void)
{
    static const int32_t sizes[] = {2, 0, 4, 3};
    static const int32_t processors[] = {3, 3, 1, 2, 2, 1};

    check_owners(AXIS(RT_BLOCK, 9, .stride = 1), 4, "000111222");
    check_owners(AXIS(RT_BLOCK, 9, .stride = -1, .offset = 10), 3, "222111000");
    check_owners(AXIS(RT_BLOCK, 12, .stride = 3, .offset = -1), 3, "0112");
    check_owners(AXIS(RT_BLOCK, 9, .stride = 1, .block = 4), 4, "000011112");
    check_owners(AXIS(RT_BLOCK, 8, .stride = 1, .block = 2, .processors = 4), 2, "00001111");
    check_owners(AXIS(RT_BLOCK, 6, .stride = 1, .processors = 5), 3, "001122");
    check_owners(AXIS(RT_CYCLIC, 7, .stride = 1), 3, "0120120");
    check_owners(AXIS(RT_CYCLIC, 9, .stride = 1, .block = 2), 2, "001100110");
    check_owners(AXIS(RT_GEN_BLOCK, 9, .stride = 1, .map = sizes, .map_size = 4), 4, "002222333");
    check_owners(AXIS(RT_GEN_BLOCK, 9, .stride = 1, .map = sizes, .map_size = 4), 2, "001111111");
    check_owners(AXIS(RT_INDIRECT, 6, .stride = 1, .map = processors, .map_size = 6), 3, "220110");
}

int main(int argc, char **argv)
{
    rt_start(argc, argv);
    check_formats();
    check_counts(2, RT_BLOCK, 2, (size_t[]){1, 2});
    check_counts(2, RT_BLOCK, 6, (size_t[]){2, 3});
    check_counts(3, RT_BLOCK, 8, (size_t[]){2, 2, 2});
    check_counts(3, RT_MULTI, 2, (size_t[]){1, 2, 2});
    check_counts(3, RT_MULTI, 6, (size_t[]){2, 3, 6});
    check_counts(3, RT_MULTI, 7, (size_t[]){1, 7, 7});
    check_counts(3, RT_MULTI, 30, (size_t[]){6, 10, 15});
    check_counts(3, RT_MULTI, 64, (size_t[]){8, 8, 8});
    for (int rank = 2; rank <= 4; rank++)
        for (int n_ranks = 1; n_ranks <= MOST_RANKS; n_ranks++)
            check_multi(rank, n_ranks);
    rt_finish();
    return 0;
}
