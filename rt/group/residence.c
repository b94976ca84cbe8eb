/* An operand is resident if each tile of the grid has a HOME of its own: a tile of the array, on
 * the same rank, that holds all or nearly all of the elements at its points.
 */
#include "rt/group/residence.h"

enum { LEAST_OVERHANG = 2, OVERHANG_FRACTION = 8 };

/* The indices of the array at the points lo..hi of grid axis g, within its bounds. */
static struct rt_range indices_at(const struct rt_member *member, int g, int64_t lo, int64_t hi)
{
    const struct rt_box *bounds = &member->shape.bounds;

    return (struct rt_range){.lo = rt_larger(lo + member->offset[g], bounds->lo[member->axis[g]]),
                             .hi = rt_smaller(hi + member->offset[g], bounds->hi[member->axis[g]])};
}

static const struct rt_range *home_range(const struct rt_member *member, int g,
                                         const struct rt_range *range)
{
    const struct rt_cut *cut = &member->storage->tiling.cuts[member->axis[g]];
    struct rt_range indices = indices_at(member, g, range->lo, range->hi);

    return &cut->ranges.items[rt_cut_find(cut, indices.lo + (indices.hi - indices.lo) / 2)];
}

struct rt_tile rt_home_tile(const struct rt_grid *grid, const struct rt_member *member,
                            const struct rt_box *cell)
{
    struct rt_box first = member->shape.bounds;

    for (int g = 0; g < grid->rank; g++) {
        const struct rt_cut *cut = &grid->tiles.cuts[g];

        first.lo[member->axis[g]] =
            home_range(member, g, &cut->ranges.items[rt_cut_find(cut, cell->lo[g])])->lo;
    }
    return rt_tile_at(&member->storage->tiling, first.lo);
}

/* The best residence that grid axis g allows. Widen "shadows" to what it would need. */
static enum rt_residence residence_on_axis(const struct rt_grid *grid,
                                           const struct rt_member *member, int g,
                                           struct rt_box *shadows)
{
    const struct rt_cut *cut = &grid->tiles.cuts[g];
    const struct rt_range *previous_home = NULL;
    enum rt_residence residence = RT_IN_PLACE;
    int a = member->axis[g];

    for (const struct rt_range *r = cut->ranges.items; r < cut->ranges.items + cut->ranges.n; r++) {
        struct rt_range own = indices_at(member, g, r->lo, r->hi);
        int64_t lo = rt_larger(r->lo, grid->hull.lo[g]);
        int64_t hi = rt_smaller(r->hi, grid->hull.hi[g]);

        if (own.hi < own.lo && hi < lo)
            continue;

        const struct rt_range *home = home_range(member, g, r);
        int64_t overhang = rt_larger(home->lo - own.lo, own.hi - home->hi);

        if (own.hi < own.lo || home == previous_home ||
            overhang > rt_larger(LEAST_OVERHANG, (own.hi - own.lo) / OVERHANG_FRACTION))
            return RT_COPIED;
        previous_home = home;
        if (overhang > 0)
            residence = RT_NEARBY;
        if (hi < lo)
            continue;

        struct rt_range read =
            indices_at(member, g, lo + member->home_margins.lo[g], hi + member->home_margins.hi[g]);

        shadows->lo[a] = rt_smaller(shadows->lo[a], read.lo - home->lo);
        shadows->hi[a] = rt_larger(shadows->hi[a], read.hi - home->hi);
    }
    return residence;
}

bool rt_is_cut_off_grid(const struct rt_grid *grid, const struct rt_member *member)
{
    int64_t n_tiles = 1;

    for (int g = 0; g < grid->rank; g++)
        n_tiles *= (int64_t)member->storage->tiling.cuts[member->axis[g]].ranges.n;
    return n_tiles != rt_tiling_count(&member->storage->tiling);
}

static bool homes_are_local(const struct rt_grid *grid, const struct rt_member *member)
{
    struct rt_box points = rt_member_points(grid, member, &member->shape.bounds);

    for (struct rt_walk w = rt_walk_begin(&grid->tiles, &points); rt_walk_next(&w);)
        if (rt_home_tile(grid, member, &w.tile.box).owner != w.tile.owner)
            return false;
    return true;
}

void rt_choose_residence(struct rt_grid *grid, int operand)
{
    struct rt_member *member = &grid->members[operand];
    enum rt_residence residence = RT_IN_PLACE;
    struct rt_box shadows = {0};

    if (rt_box_is_empty(member->shape.rank, &member->shape.bounds) ||
        rt_is_cut_off_grid(grid, member))
        return;
    for (int g = 0; g < grid->rank; g++) {
        enum rt_residence allowed = residence_on_axis(grid, member, g, &shadows);

        if (allowed == RT_COPIED || (allowed == RT_NEARBY && member->changed))
            return;
        if (allowed == RT_NEARBY)
            residence = RT_NEARBY;
    }
    if (operand > 0 && !homes_are_local(grid, member))
        return;
    member->residence = residence;
    rt_storage_widen(member->storage, &shadows);
}
