/* A cell's wavefront in a kernel is the sum of its distances, in cells, from where the sweep starts
 * on each axis that the kernel has a direction on.
 */
#include "rt/group/stages.h"

#include "rt/base/world.h"

struct sweep {
    const struct rt_grid *grid;
    int direction[RT_MAX_RANK];
    int64_t first_stage, n_fronts;
};

static struct sweep sweep_of(const struct rt_grid *grid, int kernel, int64_t first_stage)
{
    struct sweep sweep = {.grid = grid, .first_stage = first_stage, .n_fronts = 1};

    if (!rt_grid_has_link(grid, kernel, RT_IN_SWEEP))
        return sweep;
    for (int g = 0; g < grid->rank; g++) {
        if (!rt_has_axis(grid->independent_axes, g))
            sweep.direction[g] = grid->group->kernels[kernel].direction[g];
        if (sweep.direction[g] == 0 && g == grid->strip_axis)
            sweep.direction[g] = 1;
        if (sweep.direction[g] != 0)
            sweep.n_fronts += (int64_t)grid->cells.cuts[g].ranges.n - 1;
    }
    return sweep;
}

static int64_t stage_of(const struct sweep *sweep, int64_t cell_number)
{
    int64_t stage = sweep->first_stage;

    for (int g = 0; g < sweep->grid->rank; g++) {
        int64_t n = rt_larger((int64_t)sweep->grid->cells.cuts[g].ranges.n, 1);
        int64_t at = cell_number % n;

        if (sweep->direction[g] != 0)
            stage += sweep->direction[g] > 0 ? at : n - 1 - at;
        cell_number /= n;
    }
    return stage;
}

static void add_links(struct rt_stages *stages, const struct sweep *sweep, int kernel,
                      enum rt_timing timing)
{
    size_t first = stages->links.list.n;

    rt_find_links(sweep->grid, kernel, timing, &stages->links);
    for (size_t l = first; l < stages->links.list.n; l++) {
        struct rt_transfer *link = &stages->links.list.items[l];

        link->sent =
            timing == RT_IN_SWEEP ? stage_of(sweep, link->from.number) : sweep->first_stage - 1;
        link->used = stage_of(sweep, link->to.number);
        if (link->used <= link->sent)
            rt_fatal("%s: internal error: a sweep reads ahead", sweep->grid->group->where);
        /* Unlike a message, a local copy must be made before the kernel overwrites its source. */
        if (timing == RT_BEFORE_KERNEL && link->from.rank == link->to.rank)
            link->used = link->sent;
    }
}

static bool runs_in(const struct rt_grid *grid, int kernel, const struct rt_cell *cell)
{
    return rt_box_meets(grid->rank, &grid->group->kernels[kernel].domain, &cell->box);
}

static void add_kernel(struct rt_stages *stages, const struct rt_homes *homes, int kernel)
{
    const struct rt_grid *grid = homes->builder->grid;
    int64_t delay = kernel == 0 ? 0 : stages->delays.items[stages->delays.n - 1];

    RT_PUSH(stages->delays, delay);
    delay += rt_grid_has_link(grid, kernel, RT_BEFORE_KERNEL);

    struct sweep sweep = sweep_of(grid, kernel, (int64_t)stages->delays.n);

    for (int64_t front = 0; front < sweep.n_fronts; front++)
        RT_PUSH(stages->delays, delay + front);
    add_links(stages, &sweep, kernel, RT_BEFORE_KERNEL);
    add_links(stages, &sweep, kernel, RT_IN_SWEEP);
    for (size_t c = 0; c < homes->cells.n; c++) {
        const struct rt_cell *cell = &homes->cells.items[c];
        struct rt_task task = {stage_of(&sweep, cell->number), c, kernel, true};

        for (int later = kernel + 1; later < grid->group->n_kernels && task.is_last; later++)
            task.is_last = !runs_in(grid, later, cell);
        if (runs_in(grid, kernel, cell))
            RT_PUSH(stages->tasks, task);
    }
}

/* Whether the last kernel needs nothing from other cells, and no cell here copies from another. */
static bool ends_pointwise(const struct rt_stages *stages, const struct rt_grid *grid)
{
    int last = grid->group->n_kernels - 1;

    for (size_t l = 0; l < stages->links.list.n; l++)
        if (stages->links.list.items[l].from.rank == stages->links.list.items[l].to.rank)
            return false;
    return last > 0 && grid->strip_axis < 0 && !rt_grid_has_link(grid, last, RT_BEFORE_KERNEL) &&
           !rt_grid_has_link(grid, last, RT_IN_SWEEP);
}

/* Such a kernel can run in each cell once that has sent its last message, with its lines in cache.
 */
static void advance_last_kernel(struct rt_stages *stages, const struct rt_homes *homes)
{
    int64_t *ready = rt_allocate_zeroed(homes->cells.n, sizeof *ready);

    for (size_t l = 0; l < stages->links.list.n; l++) {
        const struct rt_transfer *link = &stages->links.list.items[l];

        for (size_t c = 0; c < homes->cells.n; c++)
            if (homes->cells.items[c].number == link->from.number)
                ready[c] = rt_larger(ready[c], link->sent + 1);
            else if (homes->cells.items[c].number == link->to.number)
                ready[c] = rt_larger(ready[c], link->used + 1);
    }
    for (struct rt_task *task = stages->tasks.items; task < stages->tasks.items + stages->tasks.n;
         task++) {
        if (task->kernel + 1 == homes->builder->grid->group->n_kernels)
            task->stage = rt_smaller(task->stage, ready[task->cell]);
        ready[task->cell] = rt_larger(ready[task->cell], task->stage + 1);
    }
    free(ready);
}

static int compare_tasks(const void *a, const void *b)
{
    const struct rt_task *x = a;
    const struct rt_task *y = b;

    return x->stage != y->stage ? rt_compare(x->stage, y->stage)
                                : rt_compare((int64_t)x->cell, (int64_t)y->cell);
}

static int compare_dues(const void *a, const void *b)
{
    const struct rt_due *x = a;
    const struct rt_due *y = b;

    if (x->stage != y->stage)
        return rt_compare(x->stage, y->stage);
    if (x->cell_number != y->cell_number)
        return rt_compare(x->cell_number, y->cell_number);
    return rt_compare((int64_t)x->link, (int64_t)y->link);
}

struct rt_stages rt_stages_new(const struct rt_homes *homes)
{
    struct rt_stages stages = {0};

    for (int k = 0; k < homes->builder->grid->group->n_kernels; k++)
        add_kernel(&stages, homes, k);
    if (homes->builder->grid->cells.is_multi && ends_pointwise(&stages, homes->builder->grid))
        advance_last_kernel(&stages, homes);
    RT_SORT(stages.tasks, compare_tasks);
    rt_transfers_sort(&stages.links);
    for (size_t l = 0; l < stages.links.list.n; l++) {
        const struct rt_transfer *link = &stages.links.list.items[l];

        if (link->to.rank == rt_world.rank)
            RT_PUSH(stages.dues, (struct rt_due){link->used, link->to.number, l});
    }
    RT_SORT(stages.dues, compare_dues);
    return stages;
}

void rt_stages_free(struct rt_stages *stages)
{
    free(stages->delays.items);
    free(stages->tasks.items);
    free(stages->links.list.items);
    free(stages->dues.items);
}
