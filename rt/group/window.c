/* Every rank evaluates the window of every cell, so owners know what to send without being asked.
 * A rank whose windows overlap so much that their bounding box is no larger gets that box once.
 */
#include "rt/group/window.h"

#include "rt/base/world.h"

enum { SMALL_OVERHANG = 4, EXTENT_PER_OVERHANG = 16, LEAST_ELEMENTS_IN_SHADOWS = 1024 };

struct rank_windows {
    struct rt_box bounds;
    int64_t volume;
    bool is_loaded;
};

/* Shadows are as wide on every tile, so the limit follows the mean extent of the tiles. */
static int64_t most_overhang(const struct rt_cut *cut)
{
    const int64_t n = (int64_t)cut->ranges.n;
    const int64_t extent = cut->ranges.items[n - 1].hi - cut->ranges.items[0].lo + 1;

    return rt_larger(SMALL_OVERHANG, extent / n / EXTENT_PER_OVERHANG);
}

/* Whether it is most of the tile and a little more, as a coarse grid reads of a fine one, or a
 * flattened grid of its next row.
 */
static bool nearly_fits(const struct rt_tiling *tiling, int rank, const struct rt_box *window,
                        const struct rt_box *tile)
{
    int64_t volume = rt_box_volume(rank, window);

    for (int a = 0; a < rank; a++)
        if (rt_larger(tile->lo[a] - window->lo[a], window->hi[a] - tile->hi[a]) >
            most_overhang(&tiling->cuts[a]))
            return false;
    return volume >= LEAST_ELEMENTS_IN_SHADOWS && 2 * volume > rt_box_volume(rank, tile);
}

static struct rt_window window_of(const struct rt_grid *grid, int operand,
                                  const struct rt_tile *cell)
{
    const struct rt_operand *description = &grid->group->operands[operand];
    const struct rt_member *member = &grid->members[operand];
    struct rt_window window = {.kind = RT_WINDOW_EMPTY, .box = description->array->bounds};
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

    int64_t centre[RT_MAX_RANK] = {0};

    for (int a = 0; a < rank; a++)
        centre[a] = window.box.lo[a] + rt_box_extent(&window.box, a) / 2;
    window.tile = rt_tile_at(&member->storage->tiling, centre);
    rt_shape_flatten(&member->shape, &window.tile.box);
    window.kind =
        window.tile.owner == cell->owner && !member->changed &&
                (rt_box_contains(rank, &window.tile.box, &window.box) ||
                 nearly_fits(&member->storage->tiling, rank, &window.box, &window.tile.box))
            ? RT_WINDOW_IN_ARRAY
            : RT_WINDOW_OWN;
    return window;
}

/* A distance that grows from loop to loop, such as a lag, then seldom moves the array. */
static int64_t with_room(int64_t overhang)
{
    int64_t width = SMALL_OVERHANG;

    while (width < overhang)
        width += width / 2;
    return overhang < SMALL_OVERHANG ? overhang : width;
}

void rt_widen_for_windows(const struct rt_grid *grid, int operand)
{
    const struct rt_member *member = &grid->members[operand];
    struct rt_box shadows = {0};

    for (struct rt_walk w = rt_walk_begin(&grid->cells, &grid->hull); rt_walk_next(&w);) {
        struct rt_window window = window_of(grid, operand, &w.tile);

        for (int a = 0; window.kind == RT_WINDOW_IN_ARRAY && a < member->shape.rank; a++) {
            shadows.lo[a] = rt_smaller(shadows.lo[a], window.box.lo[a] - window.tile.box.lo[a]);
            shadows.hi[a] = rt_larger(shadows.hi[a], window.box.hi[a] - window.tile.box.hi[a]);
        }
    }
    for (int a = 0; a < member->shape.rank; a++) {
        shadows.lo[a] = -with_room(-shadows.lo[a]);
        shadows.hi[a] = with_room(shadows.hi[a]);
    }
    rt_storage_widen(member->storage, &shadows);
}

static void load_overhang(const struct rt_member *member, const struct rt_window *window,
                          struct rt_transfer model, struct rt_transfers *loads)
{
    struct rt_box parts[2 * RT_MAX_RANK];
    int n = rt_box_subtract(member->shape.rank, &window->box, &window->tile.box, parts);

    for (int p = 0; p < n; p++)
        rt_transfers_add(loads, model, &member->storage->tiling,
                         &(struct rt_patch){parts[p], member->reads}, false);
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

        if (window.kind == RT_WINDOW_IN_ARRAY)
            load_overhang(member, &window, model, loads);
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
