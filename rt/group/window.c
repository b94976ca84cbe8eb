/* Every rank evaluates the window of every cell, so owners know what to send without being asked.
 * A rank whose windows overlap so much that their bounding box is no larger gets that box once.
 */
#include "rt/group/window.h"

#include "rt/base/world.h"

struct rank_windows {
    struct rt_box bounds;
    int64_t volume;
    bool is_loaded;
};

static struct rt_window window_of(const struct rt_grid *grid, int operand,
                                  const struct rt_tile *cell)
{
    const struct rt_operand *description = &grid->group->operands[operand];
    const struct rt_member *member = &grid->members[operand];
    struct rt_window window = {RT_WINDOW_EMPTY, description->array->bounds, 0};
    struct rt_box points = cell->box;
    int rank = member->shape.rank;

    if (!member->reads || !rt_box_clip(grid->rank, &points, &grid->hull))
        return window;
    description->window(grid->group->parameters, &points, &window.box);
    for (int a = 0; a < rank; a++) {
        window.box.lo[a] -= description->array->shift[a];
        window.box.hi[a] -= description->array->shift[a];
    }
    rt_shape_flatten(&member->shape, &window.box);
    if (!rt_box_clip(rank, &window.box, &member->shape.bounds))
        return window;

    struct rt_tile tile = rt_tile_at(&member->storage->tiling, window.box.lo);
    bool is_local = tile.owner == cell->owner && rt_box_contains(rank, &tile.box, &window.box);

    window.kind = is_local && !member->changed ? RT_WINDOW_IN_ARRAY : RT_WINDOW_OWN;
    window.tile = tile.number;
    return window;
}

static struct rank_windows *survey_ranks(const struct rt_grid *grid, int operand)
{
    struct rank_windows *ranks = rt_allocate_zeroed((size_t)rt_world.size, sizeof *ranks);
    int rank = grid->members[operand].shape.rank;

    for (struct rt_walk w = rt_walk_begin(&grid->cells, &grid->hull); rt_walk_next(&w);) {
        struct rt_window window = window_of(grid, operand, &w.tile);
        struct rank_windows *windows = &ranks[w.tile.owner];

        if (window.kind != RT_WINDOW_OWN)
            continue;
        if (windows->volume == 0)
            windows->bounds = window.box;
        rt_box_include(rank, &windows->bounds, &window.box);
        windows->volume += rt_box_volume(rank, &window.box);
    }
    return ranks;
}

struct rt_window *rt_find_windows(const struct rt_grid *grid, int operand,
                                  struct rt_transfers *loads)
{
    const struct rt_member *member = &grid->members[operand];
    struct rank_windows *ranks = survey_ranks(grid, operand);
    RT_LIST(struct rt_window) own = {0};

    for (struct rt_walk w = rt_walk_begin(&grid->cells, &grid->reach); rt_walk_next(&w);) {
        struct rt_window window = window_of(grid, operand, &w.tile);
        struct rank_windows *windows = &ranks[w.tile.owner];
        struct rt_transfer model = {.operand = operand,
                                    .channel = grid->group->disabled & RT_NO_COALESCE ? operand : 0,
                                    .to = {w.tile.owner, w.tile.number}};

        if (window.kind == RT_WINDOW_OWN && !windows->is_loaded) {
            if (rt_box_volume(member->shape.rank, &windows->bounds) <= windows->volume) {
                windows->is_loaded = true;
                window.box = windows->bounds;
                model.to.number = RT_EVERY_CELL;
            }
            rt_transfers_add(loads, model, &member->storage->tiling,
                             &(struct rt_patch){window.box, member->reads}, false);
        }
        if (window.kind == RT_WINDOW_OWN && windows->is_loaded)
            window = (struct rt_window){.kind = RT_WINDOW_SHARED, .box = windows->bounds};
        if (w.tile.owner == rt_world.rank)
            RT_PUSH(own, window);
    }
    free(ranks);
    return own.items;
}
