/* A tile moves into its array's space by getting shadows as wide as the array. They cost address
 * space, but memory only for the pages that are touched.
 */
#include "rt/irregular/space.h"

#include "rt/base/world.h"

#include <string.h>

/* A tile whose rows are shorter would share too many of its pages with remote elements. */
enum { LEAST_RUN_BYTES = 16 << 10, SMALL_ARRAY_BYTES = 1 << 20 };

static void sort_axes(struct rt_space *space)
{
    const struct rt_shape *shape = &space->storage->shape;
    int inner = rt_shape_first_axis(shape);
    int n = shape->rank;

    if (inner >= 0)
        space->order[--n] = inner;
    for (int is_component = 1; is_component >= 0; is_component--)
        for (int a = 0; a < shape->rank; a++)
            if (a != inner && rt_has_axis(shape->component_axes, a) == is_component)
                space->order[--n] = a;
}

static void lay_out(struct rt_space *space)
{
    const struct rt_shape *shape = &space->storage->shape;
    struct rt_layout layout = {.inner = rt_shape_first_axis(shape),
                               .padding = RT_PADDED_CHEAP,
                               .span = rt_shape_all_components(shape)};
    struct rt_box box = shape->bounds;
    struct rt_place place;

    rt_shape_flatten(shape, &box);
    rt_place_lay_out(&place, shape, &box, &layout);
    space->n_positions = !rt_box_is_empty(shape->rank, &shape->bounds);
    for (int a = 0; a < shape->rank; a++) {
        space->stride[a] = place.stride[a];
        if (space->n_positions > 0)
            space->n_positions += (rt_box_extent(&shape->bounds, a) - 1) * place.stride[a];
    }
    sort_axes(space);
}

/* The same on all ranks. */
static bool can_hold_tiles(const struct rt_space *space)
{
    const struct rt_storage *storage = space->storage;
    int64_t bytes = space->n_positions * space->element_size;
    int64_t run = bytes;

    if (bytes == 0 || rt_tiling_count(&storage->tiling) > rt_world.size)
        return false;
    for (int a = 0; a < storage->shape.rank; a++) {
        int64_t n_ranges = (int64_t)storage->tiling.cuts[a].ranges.n;

        if (n_ranges > 1)
            run = rt_smaller(run, rt_box_extent(&storage->shape.bounds, a) / n_ranges *
                                      space->stride[a] * space->element_size);
    }
    return run >= LEAST_RUN_BYTES || bytes <= SMALL_ARRAY_BYTES;
}

static void find_own(struct rt_space *space)
{
    const struct rt_storage *storage = space->storage;
    const struct rt_shape *shape = &storage->shape;
    bool is_divided = false; /* an axis of greater stride has several indices in the tile */

    for (struct rt_walk w = rt_walk_begin(&storage->tiling, &shape->bounds); rt_walk_next(&w);) {
        if (w.tile.owner != rt_world.rank)
            continue;
        space->n_own = 1;
        for (int n = 0; n < shape->rank; n++) {
            int a = space->order[n];
            int64_t extent = rt_box_extent(&w.part, a);

            if (is_divided && extent < rt_box_extent(&shape->bounds, a)) {
                space->n_own = 0;
                return;
            }
            is_divided = is_divided || extent > 1;
            space->own_first += (w.part.lo[a] - shape->bounds.lo[a]) * space->stride[a];
            space->n_own += (extent - 1) * space->stride[a];
        }
    }
}

struct rt_space rt_space_of(struct rt_storage *storage)
{
    const struct rt_shape *shape = &storage->shape;
    struct rt_space space = {.storage = storage, .element_size = (int64_t)shape->element_size};
    struct rt_box shadows = {0};

    lay_out(&space);
    if (!can_hold_tiles(&space))
        return space;
    for (int a = 0; a < shape->rank; a++) {
        shadows.hi[a] = storage->tiling.cuts[a].ranges.n > 1 ? rt_box_extent(&shape->bounds, a) : 0;
        shadows.lo[a] = -shadows.hi[a];
    }
    rt_storage_widen(storage, &shadows);
    if (storage->tiles.n != 1 ||
        memcmp(storage->tiles.items[0].place.stride, space.stride, sizeof space.stride) != 0)
        return space;
    space.is_in_place = true;
    space.origin = rt_place_offset(&storage->tiles.items[0].place, shape, shape->bounds.lo);
    find_own(&space);
    return space;
}

struct rt_stretch rt_space_stretch(const struct rt_space *space, int64_t position)
{
    const struct rt_storage *storage = space->storage;
    const struct rt_shape *shape = &storage->shape;
    int64_t index[RT_MAX_RANK] = {0};
    int64_t rest = position;
    int inner = space->order[shape->rank - 1];

    for (int n = 0; n < shape->rank; n++) {
        int a = space->order[n];
        int64_t steps = a == inner ? rest : rest / space->stride[a];

        if (steps >= rt_box_extent(&shape->bounds, a))
            return (struct rt_stretch){.owner = -1, .length = 1};
        index[a] = shape->bounds.lo[a] + steps;
        rest -= steps * space->stride[a];
    }

    struct rt_tile tile = rt_tile_at(&storage->tiling, index);
    struct rt_stretch stretch = {tile.owner, tile.box.hi[inner] - index[inner] + 1, 0};

    if (tile.owner == rt_world.rank)
        stretch.byte = rt_place_offset(rt_storage_place(storage, tile.number), shape, index);
    return stretch;
}
