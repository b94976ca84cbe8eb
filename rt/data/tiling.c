/* From indices to tiles, and from tiles to their owners. */
#include "rt/data/tiling.h"

#include "rt/base/world.h"

#include <string.h>

void rt_tiling_free(struct rt_tiling *tiling)
{
    for (int a = 0; a < tiling->rank; a++)
        free(tiling->cuts[a].ranges.items);
}

struct rt_tiling rt_tiling_along(const struct rt_tiling *tiling, int rank, const int *axes)
{
    struct rt_tiling part = *tiling;
    unsigned kept = 0;

    part.rank = rank;
    for (int g = 0; g < rank; g++) {
        part.cuts[g] = tiling->cuts[axes[g]];
        kept |= 1U << axes[g];
    }
    for (int a = 0; a < tiling->rank; a++) {
        const struct rt_cut *cut = &tiling->cuts[a];

        for (int d = 0; d < tiling->n_digits && !(kept >> a & 1); d++)
            part.first_digits[d] += cut->weight[d] * cut->ranges.items[0].coordinate;
    }
    return part;
}

int64_t rt_tiling_count(const struct rt_tiling *tiling)
{
    int64_t count = 1;

    for (int a = 0; a < tiling->rank; a++)
        count *= (int64_t)tiling->cuts[a].ranges.n;
    return count;
}

int64_t rt_cut_find(const struct rt_cut *cut, int64_t index)
{
    int64_t first = 0;
    int64_t last = (int64_t)cut->ranges.n - 1;

    while (first < last) {
        int64_t middle = (first + last) / 2;

        if (index > cut->ranges.items[middle].hi)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

/* Fill in the rest of the tile from its ranges. */
static void locate(const struct rt_tiling *tiling, struct rt_tile *tile)
{
    int sums[RT_MAX_RANK];

    memcpy(sums, tiling->first_digits, sizeof sums);
    tile->number = 0;
    for (int a = tiling->rank - 1; a >= 0; a--) {
        const struct rt_cut *cut = &tiling->cuts[a];
        const struct rt_range *range = &cut->ranges.items[tile->at[a]];

        tile->number = tile->number * (int64_t)cut->ranges.n + tile->at[a];
        tile->box.lo[a] = range->lo;
        tile->box.hi[a] = range->hi;
        for (int d = 0; d < tiling->n_digits; d++)
            sums[d] += cut->weight[d] * range->coordinate;
    }
    tile->owner = 0;
    for (int d = tiling->n_digits - 1; d >= 0; d--)
        tile->owner = tile->owner * tiling->radix[d] + sums[d] % tiling->radix[d];
}

struct rt_tile rt_tile_at(const struct rt_tiling *tiling, const int64_t *point)
{
    struct rt_tile tile = {0};

    for (int a = 0; a < tiling->rank; a++)
        tile.at[a] = rt_cut_find(&tiling->cuts[a], point[a]);
    locate(tiling, &tile);
    return tile;
}

struct rt_walk rt_walk_begin(const struct rt_tiling *tiling, const struct rt_box *box)
{
    struct rt_walk walk = {.tiling = tiling, .box = *box};

    for (int a = 0; a < tiling->rank; a++) {
        walk.tile.at[a] = walk.ranges.lo[a] = rt_cut_find(&tiling->cuts[a], box->lo[a]);
        walk.ranges.hi[a] = rt_cut_find(&tiling->cuts[a], box->hi[a]);
    }
    return walk;
}

bool rt_walk_next(struct rt_walk *walk)
{
    int rank = walk->tiling->rank;

    if (walk->has_started && !rt_box_step(rank, &walk->ranges, walk->tile.at))
        return false;
    walk->has_started = true;
    locate(walk->tiling, &walk->tile);
    walk->part = walk->tile.box;
    /* Only the first tile can miss the box, and then all do. */
    return rt_box_clip(rank, &walk->part, &walk->box);
}

bool rt_owns_any(const struct rt_tiling *tiling, const struct rt_box *box)
{
    for (struct rt_walk walk = rt_walk_begin(tiling, box); rt_walk_next(&walk);)
        if (walk.tile.owner == rt_world.rank)
            return true;
    return false;
}
