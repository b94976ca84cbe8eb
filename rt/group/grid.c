/* From a group's description to its grid. */
#include "rt/group/grid.h"

#include "rt/base/world.h"
#include "rt/data/distribute.h"
#include "rt/group/batch.h"
#include "rt/group/residence.h"

enum { MASK_BITS = 64 };

static bool find_hull(struct rt_grid *grid)
{
    bool has_points = false;

    for (int k = 0; k < grid->group->n_kernels; k++) {
        const struct rt_box *domain = &grid->group->kernels[k].domain;

        if (rt_box_is_empty(grid->rank, domain))
            continue;
        if (!has_points)
            grid->hull = *domain;
        rt_box_include(grid->rank, &grid->hull, domain);
        has_points = true;
    }
    return has_points;
}

static rt_components all_components(const struct rt_shape *shape)
{
    int n = rt_shape_all_components(shape).n;

    return n >= MASK_BITS ? ~(rt_components)0 : ((rt_components)1 << n) - 1;
}

static struct rt_member scratch_member(const struct rt_grid *grid, const struct rt_operand *operand)
{
    struct rt_member member = {
        .residence = RT_IN_SCRATCH,
        .shape = {grid->rank + 1, operand->element_size, grid->hull, 1U << grid->rank},
        .is_buffered = true,
        .inner = grid->group->lane_axis,
    };

    if (grid->rank == RT_MAX_RANK)
        rt_fatal("%s: internal error: scratch has too many axes", grid->group->where);
    member.shape.bounds.lo[grid->rank] = 0;
    member.shape.bounds.hi[grid->rank] = operand->n_fields - 1;
    for (int g = 0; g < grid->rank; g++)
        member.axis[g] = g;
    member.changed = all_components(&member.shape);
    return member;
}

static struct rt_member array_member(const struct rt_grid *grid, const struct rt_operand *operand)
{
    struct rt_storage *storage = operand->array->storage;
    rt_components all = all_components(&storage->shape);
    struct rt_member member = {
        .residence = operand->kind == RT_WINDOW ? RT_IN_WINDOWS : RT_COPIED,
        .storage = storage,
        .shape = storage->shape,
        .reads = operand->reads & all,
        .writes = operand->writes & all,
        .touched = (operand->reads | operand->writes) & all,
        .inner = rt_shape_first_axis(&storage->shape),
    };

    for (int o = 0; o < grid->group->n_operands; o++) {
        const struct rt_operand *other = &grid->group->operands[o];

        if (other->kind == RT_ALIGNED && other->array && other->array->storage == storage)
            member.changed |= other->writes;
    }
    if (operand->kind == RT_WINDOW)
        return member;
    for (int g = 0; g < grid->rank; g++) {
        member.axis[g] = operand->axis[g];
        member.offset[g] = operand->offset[g] - operand->array->shift[operand->axis[g]];
    }
    member.is_buffered = operand->is_staged;
    if (operand->is_staged)
        member.inner = member.axis[grid->group->lane_axis];
    return member;
}

static void add_need(struct rt_grid *grid, const struct rt_need *need)
{
    struct rt_box read = rt_box_shifted(grid->rank, &need->domain, need->distance);

    if (!need->components)
        return;
    RT_PUSH(grid->needs, *need);
    if (need->timing == RT_BEFORE_GROUP)
        return;
    rt_box_include(grid->rank, &grid->reach, &read);
    for (int g = 0; g < grid->rank; g++)
        if (need->distance[g] != 0)
            grid->independent_axes &= ~(1U << g);
}

/* Values that nothing in the group has changed yet can travel before it starts. */
static void adopt_need(struct rt_grid *grid, struct rt_need need)
{
    struct rt_member *member = &grid->members[need.operand];
    struct rt_box distance = rt_box_shifted(grid->rank, &(struct rt_box){0}, need.distance);
    bool is_early =
        need.timing == RT_BEFORE_GROUP || (need.timing == RT_BEFORE_KERNEL && need.kernel == 0);

    if (member->residence == RT_ABSENT)
        return;
    rt_box_include(grid->rank, &member->margins, &distance);
    if (!rt_box_clip(grid->rank, &need.domain, &grid->group->kernels[need.kernel].domain))
        return;
    need.components &= all_components(&member->shape);
    member->touched |= need.components;

    struct rt_need early = need;

    need.components &= is_early ? 0 : member->changed;
    early.components &= member->storage ? ~need.components : 0;
    early.timing = RT_BEFORE_GROUP;
    if (early.components || !member->is_buffered)
        rt_box_include(grid->rank, &member->home_margins, &distance);
    add_need(grid, &early);
    add_need(grid, &need);
}

static struct rt_tiling even_tiles(const struct rt_grid *grid)
{
    struct rt_array_spec spec = {.rank = grid->rank, .bounds = grid->reach};
    int g = grid->rank - 1;

    spec.axes[g] = (struct rt_axis_mapping){
        .format = RT_BLOCK, .lo = grid->reach.lo[g], .hi = grid->reach.hi[g], .stride = 1};
    return rt_distribute(&spec, rt_world.size);
}

static void cut_tiles(struct rt_grid *grid)
{
    const struct rt_member *anchor = &grid->members[0];
    const struct rt_tiling *whole = &anchor->storage->tiling;

    if (rt_is_cut_off_grid(grid, anchor)) {
        grid->cells = grid->tiles = even_tiles(grid);
        return;
    }
    grid->tiles = rt_tiling_along(whole, grid->rank, anchor->axis);
    for (int g = 0; g < grid->rank; g++) {
        const struct rt_cut *from = &whole->cuts[anchor->axis[g]];
        struct rt_cut *cut = &grid->tiles.cuts[g];
        int64_t first = rt_cut_find(from, grid->reach.lo[g] + anchor->offset[g]);
        int64_t last = rt_cut_find(from, grid->reach.hi[g] + anchor->offset[g]);

        cut->ranges.items = NULL;
        cut->ranges.n = cut->ranges.capacity = 0;
        for (int64_t r = first; r <= last; r++) {
            struct rt_range range = from->ranges.items[r];

            range.lo = r == first ? grid->reach.lo[g] : range.lo - anchor->offset[g];
            range.hi = r == last ? grid->reach.hi[g] : range.hi - anchor->offset[g];
            RT_PUSH(cut->ranges, range);
        }
    }
    grid->cells = grid->tiles;
}

static void cut_strips(struct rt_grid *grid)
{
    struct rt_strips strips = rt_choose_strips(grid);

    grid->strip_axis = strips.axis;
    if (strips.axis < 0)
        return;

    const struct rt_cut *from = &grid->tiles.cuts[strips.axis];
    struct rt_cut *cut = &grid->cells.cuts[strips.axis];

    cut->ranges.items = NULL;
    cut->ranges.n = cut->ranges.capacity = 0;
    for (size_t r = 0; r < from->ranges.n; r++) {
        struct rt_range range = from->ranges.items[r];

        for (int64_t lo = range.lo; lo <= range.hi; lo += strips.width)
            RT_PUSH(cut->ranges, (struct rt_range){lo, rt_smaller(lo + strips.width - 1, range.hi),
                                                   range.coordinate});
    }
}

bool rt_grid_init(struct rt_grid *grid, const struct rt_group *group)
{
    *grid = (struct rt_grid){.group = group,
                             .rank = group->rank,
                             .independent_axes = group->independent_axes,
                             .strip_axis = -1};
    if (!group->operands[0].array || !find_hull(grid))
        return false;
    grid->reach = grid->hull;
    grid->members = rt_allocate_zeroed((size_t)group->n_operands, sizeof *grid->members);
    for (int o = 0; o < group->n_operands; o++) {
        if (group->operands[o].kind == RT_SCRATCH)
            grid->members[o] = scratch_member(grid, &group->operands[o]);
        else if (group->operands[o].array)
            grid->members[o] = array_member(grid, &group->operands[o]);
    }
    for (int n = 0; n < group->n_needs; n++)
        adopt_need(grid, group->needs[n]);
    cut_tiles(grid);
    for (int o = 0; o < group->n_operands; o++)
        if (grid->members[o].residence == RT_COPIED)
            rt_choose_residence(grid, o);
    for (int k = 0; k < group->n_kernels; k++)
        grid->has_links |=
            rt_grid_has_link(grid, k, RT_BEFORE_KERNEL) || rt_grid_has_link(grid, k, RT_IN_SWEEP);
    cut_strips(grid);
    return true;
}

void rt_grid_free(struct rt_grid *grid)
{
    if (grid->strip_axis >= 0)
        free(grid->cells.cuts[grid->strip_axis].ranges.items);
    rt_tiling_free(&grid->tiles);
    free(grid->members);
    free(grid->needs.items);
}

static bool rt_grid_crosses(const struct rt_grid *grid, const struct rt_need *need)
{
    for (int g = 0; g < grid->rank; g++)
        if (need->distance[g] != 0 && grid->cells.cuts[g].ranges.n > 1)
            return true;
    return false;
}

bool rt_grid_has_link(const struct rt_grid *grid, int kernel, enum rt_timing timing)
{
    for (size_t n = 0; n < grid->needs.n; n++) {
        const struct rt_need *need = &grid->needs.items[n];

        if (need->kernel == kernel && need->timing == timing && rt_grid_crosses(grid, need))
            return true;
    }
    return false;
}

int64_t rt_grid_lane_start(const struct rt_grid *grid, const struct rt_box *cell, int64_t index)
{
    int lane = grid->group->lane_axis;
    int64_t aligned = rt_larger(cell->lo[lane], grid->hull.lo[lane]);

    for (int o = 0; o < grid->group->n_operands; o++) {
        const struct rt_member *member = &grid->members[o];

        if (member->residence == RT_IN_PLACE && member->touched && !member->is_buffered &&
            member->axis[lane] == member->inner) {
            const struct rt_cut *cut = &member->storage->tiling.cuts[member->inner];

            aligned = cut->ranges.items[rt_cut_find(cut, aligned + member->offset[lane])].lo -
                      member->offset[lane];
            break;
        }
    }
    return aligned + rt_round_down(index - aligned, RT_LANES);
}

struct rt_box rt_member_elements(const struct rt_grid *grid, const struct rt_member *member,
                                 const struct rt_box *points)
{
    struct rt_box elements = member->shape.bounds;

    for (int g = 0; g < grid->rank; g++) {
        elements.lo[member->axis[g]] = points->lo[g] + member->offset[g];
        elements.hi[member->axis[g]] = points->hi[g] + member->offset[g];
    }
    rt_shape_flatten(&member->shape, &elements);
    return elements;
}

struct rt_box rt_member_points(const struct rt_grid *grid, const struct rt_member *member,
                               const struct rt_box *elements)
{
    struct rt_box points = {0};

    for (int g = 0; g < grid->rank; g++) {
        points.lo[g] = elements->lo[member->axis[g]] - member->offset[g];
        points.hi[g] = elements->hi[member->axis[g]] - member->offset[g];
    }
    return points;
}
