/* The order for cells that do not depend on one another. While the loads fly, the rank runs cells
 * that await none, and then the interiors of others. Splitting a cell costs locality, so it stops
 * once there is enough work to cover the messages.
 */
#include "rt/group/batch.h"
#include "rt/group/order.h"
#include "rt/group/share.h"
#include "rt/group/visit.h"

enum { POINTS_PER_AWAITED_ELEMENT = 2, LEAST_EARLY_POINTS = 4096 };

static void run_batches(const struct rt_homes *homes, const struct rt_batching *batching,
                        struct rt_cell *cell, const struct rt_box *box)
{
    const struct rt_grid *grid = homes->builder->grid;
    int64_t position[RT_MAX_RANK] = {0};
    struct rt_box positions = batching->positions;

    for (int g = 0; g < grid->rank; g++)
        if (batching->width[g] > 0)
            positions.hi[g] = rt_smaller(positions.hi[g],
                                         (rt_box_extent(box, g) + RT_LANES) / batching->width[g]);
    do {
        struct rt_visit visit = {.homes = homes, .cell = cell};

        if (!rt_batch_part(grid, batching, position, box, &visit.box))
            continue;
        for (int k = 0; k < grid->group->n_kernels; k++)
            rt_visit_run(&visit, k);
        rt_visit_write_back(&visit);
        rt_visit_close(&visit);
    } while (rt_box_step(grid->rank, &positions, position));
}

/* Where lines go through several steps, each thread takes its own through all, in a strand. */
static void run_box(const struct rt_homes *homes, const struct rt_batching *batching,
                    struct rt_cell *cell, const struct rt_box *box)
{
    struct rt_builder *builder = homes->builder;
    const struct rt_grid *grid = builder->grid;
    const int n_threads = rt_group_threads(grid->group), lane = grid->group->lane_axis;
    struct rt_box lines = *box;

    if (n_threads == 1 || !rt_batches_are_reused(grid) ||
        !rt_box_clip(grid->rank, &lines, &grid->hull) ||
        !rt_shares_are_even(grid->group, grid->independent_axes, &lines, n_threads)) {
        run_batches(homes, batching, cell, box);
        return;
    }
    for (; builder->thread < n_threads; builder->thread++) {
        const size_t start = builder->plan->steps.n;
        struct rt_box share = lines;

        rt_builder_step(builder, RT_STEP_STRAND, 0);
        if (rt_share_of(grid->group, grid->independent_axes,
                        rt_grid_lane_start(grid, &cell->box, lines.lo[lane]), builder->thread,
                        n_threads, &share))
            run_batches(homes, batching, cell, &share);
        builder->plan->steps.items[start].index = builder->plan->steps.n;
    }
    builder->thread = 0;
}

/* Shrink "interior" until its points do not read the load. Only independent axes may be cut, and
 * the lane axis is not, since its slivers would waste whole vectors.
 */
static bool avoid_through(const struct rt_grid *grid, const struct rt_member *member,
                          const struct rt_transfer *load, const struct rt_box *cell,
                          struct rt_box *interior)
{
    if (member->residence == RT_IN_WINDOWS)
        return false;

    struct rt_box at = rt_member_points(grid, member, &load->box);

    for (int g = grid->rank - 1; g >= 0; g--) {
        if (g == grid->group->lane_axis || !rt_has_axis(grid->independent_axes, g))
            continue;
        if (at.hi[g] < cell->lo[g]) {
            interior->lo[g] = rt_larger(interior->lo[g], at.hi[g] - member->margins.lo[g] + 1);
            return true;
        }
        if (at.lo[g] > cell->hi[g]) {
            interior->hi[g] = rt_smaller(interior->hi[g], at.lo[g] - member->margins.hi[g] - 1);
            return true;
        }
    }
    return false;
}

/* A load into a shadow also serves the other operands that are resident in the same array. */
static bool avoid_load(const struct rt_grid *grid, const struct rt_transfer *load,
                       const struct rt_box *cell, struct rt_box *interior)
{
    const struct rt_member *loaded = &grid->members[load->operand];

    for (const struct rt_member *m = grid->members; m < grid->members + grid->group->n_operands;
         m++)
        if ((m == loaded || rt_members_share_tiles(m, loaded)) &&
            !avoid_through(grid, m, load, cell, interior))
            return false;
    return true;
}

static bool find_interior(const struct rt_homes *homes, const struct rt_cell *cell,
                          struct rt_box *interior)
{
    const struct rt_grid *grid = homes->builder->grid;

    *interior = cell->box;
    if (homes->shared.first_awaited < homes->shared.end_awaited)
        return false;
    for (size_t a = cell->first_awaited; a < cell->end_awaited; a++)
        if (!avoid_load(grid, &homes->awaited.items[a].transfer, &cell->box, interior))
            return false;
    return !rt_box_is_empty(grid->rank, interior);
}

static int64_t early_points_wanted(const struct rt_homes *homes)
{
    int64_t points = LEAST_EARLY_POINTS;

    for (size_t a = 0; a < homes->awaited.n; a++) {
        const struct rt_transfer *load = &homes->awaited.items[a].transfer;
        int rank = homes->builder->grid->members[load->operand].shape.rank;

        points += POINTS_PER_AWAITED_ELEMENT * rt_box_volume(rank, &load->box);
    }
    return points;
}

struct early_work {
    bool is_done;
    struct rt_box box;
};

static void run_early(struct rt_homes *homes, const struct rt_batching *batching,
                      struct early_work *early)
{
    int64_t wanted = early_points_wanted(homes);

    for (int splits = 0; splits <= 1; splits++)
        for (size_t c = 0; c < homes->cells.n && (wanted > 0 || !splits); c++) {
            struct rt_cell *cell = &homes->cells.items[c];

            if ((cell->first_awaited < cell->end_awaited) != splits ||
                !find_interior(homes, cell, &early[c].box))
                continue;
            early[c].is_done = true;
            run_box(homes, batching, cell, &early[c].box);
            wanted -= rt_box_volume(homes->builder->grid->rank, &early[c].box);
        }
}

void rt_order_apart(struct rt_homes *homes)
{
    const struct rt_grid *grid = homes->builder->grid;
    struct rt_batching batching = rt_choose_batching(grid, 0);
    struct early_work *early = rt_allocate_zeroed(homes->cells.n, sizeof *early);

    run_early(homes, &batching, early);
    for (size_t c = 0; c < homes->cells.n; c++) {
        struct rt_cell *cell = &homes->cells.items[c];
        struct rt_box rest[2 * RT_MAX_RANK] = {cell->box};
        int n = early[c].is_done ? rt_box_subtract(grid->rank, &cell->box, &early[c].box, rest) : 1;

        rt_homes_complete(homes, cell);
        for (int r = 0; r < n; r++)
            run_box(homes, &batching, cell, &rest[r]);
    }
    free(early);
}
