/* Creating and freeing arrays, and laying this rank's tiles out in one block of memory. */
#include "rt/data/storage.h"

#include "rt/base/copy.h"
#include "rt/base/world.h"
#include "rt/data/description.h"
#include "rt/data/distribute.h"
#include "rt/data/element.h"
#include "rt/data/kin.h"

#include <string.h>

enum { REMEMBERED_MAPPINGS = 128, SLABS_PER_MOVE = 16 };

/* The last mappings that were seen, so that an array that is made again and again, as a procedure's
 * locals are, starts with the shadows that it came to need and finds its plans in the cache.
 */
static struct remembered_mapping {
    int64_t number;
    struct rt_array_spec spec;
    struct rt_box shadows;
} remembered[REMEMBERED_MAPPINGS];

static int64_t n_mappings, n_versions;

static bool same_axis(const struct rt_axis_mapping *a, const struct rt_axis_mapping *b)
{
    return a->format == b->format && a->order == b->order && a->lo == b->lo && a->hi == b->hi &&
           a->stride == b->stride && a->offset == b->offset && a->block == b->block &&
           a->processors == b->processors && a->rank_step == b->rank_step &&
           a->is_exact == b->is_exact && !a->map && !b->map;
}

static bool same_spec(const struct rt_array_spec *a, const struct rt_array_spec *b)
{
    if (a->name != b->name || a->rank != b->rank || a->element_size != b->element_size ||
        a->component_axes != b->component_axes || a->subset.first != b->subset.first ||
        a->subset.n_processors != b->subset.n_processors)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (a->bounds.lo[i] != b->bounds.lo[i] || a->bounds.hi[i] != b->bounds.hi[i] ||
            !same_axis(&a->axes[i], &b->axes[i]))
            return false;
    return true;
}

static const struct remembered_mapping *remember(const struct rt_array_spec *spec)
{
    for (int m = 0; m < REMEMBERED_MAPPINGS; m++)
        if (remembered[m].number && same_spec(&remembered[m].spec, spec))
            return &remembered[m];

    struct remembered_mapping *mapping = &remembered[++n_mappings % REMEMBERED_MAPPINGS];

    *mapping = (struct remembered_mapping){.number = n_mappings, .spec = *spec};
    for (int a = 0; a < spec->rank; a++) {
        mapping->shadows.lo[a] = -rt_larger(spec->axes[a].shadow_lo, 0);
        mapping->shadows.hi[a] = rt_larger(spec->axes[a].shadow_hi, 0);
    }
    return mapping;
}

struct rt_box rt_storage_extent(const struct rt_storage *storage, const struct rt_box *tile)
{
    struct rt_box box = rt_box_widened(storage->shape.rank, tile, &storage->shadows);

    rt_box_clip(storage->shape.rank, &box, &storage->shape.bounds);
    rt_shape_flatten(&storage->shape, &box);
    return box;
}

/* A lone tile may have shadows that are wider than it is, and mostly unused. Only the tile itself
 * gets huge pages then, in one stretch or in one for each component.
 */
static struct rt_pages pages_for(const struct rt_storage *storage, struct rt_box tile, int64_t size,
                                 bool are_zero)
{
    const struct rt_shape *shape = &storage->shape;
    int64_t element_size = (int64_t)shape->element_size;
    int64_t bytes = rt_box_volume(shape->rank, &tile) * element_size;

    if (storage->tiles.n != 1 || 2 * size < 3 * bytes)
        return (are_zero ? rt_pages_new : rt_pages_used)((size_t)size);

    const struct rt_place *place = &storage->tiles.items[0].place;
    struct rt_pages pages = rt_pages_sparse((size_t)size);
    int n = 1;

    if (__builtin_popcount(shape->component_axes) == shape->rank - 1) {
        n = rt_shape_all_components(shape).n;
        rt_shape_flatten(shape, &tile);
    }

    int64_t start = rt_place_offset(place, shape, tile.lo);
    int64_t span = rt_place_offset(place, shape, tile.hi) + element_size - start;
    int64_t step = rt_place_component_stride(place, shape) * element_size;

    for (int c = 0; c < n && 2 * n * span < 3 * bytes; c++)
        rt_pages_expect_dense(&pages, (size_t)(start + c * step), (size_t)span);
    return pages;
}

void rt_storage_give_pages(struct rt_storage *storage, bool are_zero)
{
    const struct rt_shape *shape = &storage->shape;
    struct rt_layout layout = {.inner = rt_shape_first_axis(shape),
                               .padding = RT_PADDED_CHEAP,
                               .span = rt_shape_all_components(shape)};
    struct rt_box last = {0};
    int64_t size = 0;

    memset(&storage->tiles, 0, sizeof storage->tiles);
    for (struct rt_walk w = rt_walk_begin(&storage->tiling, &shape->bounds); rt_walk_next(&w);) {
        if (w.tile.owner != rt_world.rank)
            continue;

        struct rt_box box = rt_storage_extent(storage, &w.tile.box);
        struct rt_local_tile tile = {.number = w.tile.number};

        layout.aligned = layout.inner < 0 ? 0 : w.tile.box.lo[layout.inner];

        int64_t bytes = rt_place_lay_out(&tile.place, shape, &box, &layout);

        if (bytes >= RT_CACHE_LINE)
            size = rt_round_up(size, RT_CACHE_LINE);
        tile.place.offset += size;
        size += bytes;
        RT_PUSH(storage->tiles, tile);
        last = w.tile.box;
    }
    storage->pages = pages_for(storage, last, size, are_zero);
}

const struct rt_place *rt_storage_place(const struct rt_storage *storage, int64_t tile)
{
    const struct rt_local_tile *first = storage->tiles.items;

    for (size_t n = storage->tiles.n; n > 1; n -= n / 2)
        if (first[n / 2].number <= tile)
            first += n / 2;
    return &first->place;
}

/* Copy a tile slab by slab, releasing the old one on the way, so that it is never held twice. */
static void move_tile(struct rt_storage *storage, const struct rt_storage *old,
                      const struct rt_tile *tile)
{
    const struct rt_shape *shape = &storage->shape;
    const struct rt_place *from = rt_storage_place(old, tile->number);
    struct rt_box slab = tile->box;
    int outer = shape->rank - 1;

    while (rt_has_axis(shape->component_axes, outer))
        outer--;
    rt_shape_flatten(shape, &slab);

    int64_t step = rt_divide_up(rt_box_extent(&slab, outer), SLABS_PER_MOVE);

    for (; slab.lo[outer] <= tile->box.hi[outer]; slab.lo[outer] += step) {
        slab.hi[outer] = rt_smaller(slab.lo[outer] + step - 1, tile->box.hi[outer]);

        struct rt_copy copy = rt_copy_describe(shape, &slab, rt_shape_all_components(shape),
                                               rt_storage_place(storage, tile->number), from);

        rt_copy_run(&copy, storage->pages.data, old->pages.data);
        rt_pages_give_back(&old->pages, (size_t)copy.from);
    }
}

void rt_storage_widen(struct rt_storage *storage, const struct rt_box *shadows)
{
    const struct rt_shape *shape = &storage->shape;

    if (rt_box_contains(shape->rank, &storage->shadows, shadows))
        return;

    struct rt_storage old = *storage;
    struct remembered_mapping *mapping = &remembered[storage->mapping % REMEMBERED_MAPPINGS];

    rt_box_include(shape->rank, &storage->shadows, shadows);
    if (mapping->number == storage->mapping)
        mapping->shadows = storage->shadows;
    storage->fresh.entries.n = 0;
    rt_storage_give_pages(storage, true);
    for (struct rt_walk w = rt_walk_begin(&storage->tiling, &shape->bounds); rt_walk_next(&w);)
        if (w.tile.owner == rt_world.rank && !storage->is_blank)
            move_tile(storage, &old, &w.tile);
    rt_pages_free(&old.pages);
    free(old.tiles.items);
}

void rt_storage_renew(struct rt_storage *storage)
{
    storage->is_blank = false;
    storage->version = ++n_versions;
    if (!storage->changing_members)
        storage->whole_version = storage->version;
    for (uint64_t left = storage->changing_members; left; left &= left - 1)
        storage->member_versions[__builtin_ctzll(left)] = storage->version;
}

void rt_storage_changed(struct rt_storage *storage, const struct rt_patch *patch)
{
    rt_storage_renew(storage);
    rt_fresh_spoil(&storage->fresh, storage->shape.rank, patch);
    rt_element_cache_clear(storage->cache);
}

struct rt_storage *rt_storage_new_unset(const struct rt_array_spec *spec)
{
    const struct remembered_mapping *mapping = remember(spec);
    const struct rt_array_spec like_kin = rt_spec_like_kin(spec);
    struct rt_storage *storage = rt_allocate(sizeof *storage);

    *storage = (struct rt_storage){
        .n_users = 1,
        .shape = {spec->rank, spec->element_size, spec->bounds, spec->component_axes},
        .tiling = rt_distribute(&like_kin, rt_world.size),
        .mapping = mapping->number,
        .shadows = mapping->shadows,
        .is_blank = true,
        .version = ++n_versions,
    };
    storage->whole_version = storage->version;
    return storage;
}

struct rt_storage *rt_storage_new(const struct rt_array_spec *spec)
{
    struct rt_storage *storage = rt_storage_new_unset(spec);

    rt_storage_give_pages(storage, true);
    return storage;
}

void rt_storage_release(struct rt_storage *storage)
{
    if (--storage->n_users > 0)
        return;
    if (storage->earlier)
        rt_storage_release(storage->earlier);
    rt_description_free(storage->description);
    rt_element_cache_free(storage->cache);
    rt_pages_free(&storage->pages);
    rt_tiling_free(&storage->tiling);
    free(storage->tiles.items);
    free(storage->fresh.entries.items);
    free(storage);
}

struct rt_array *rt_array_of(struct rt_storage *storage)
{
    struct rt_array *array = rt_allocate(sizeof *array);

    *array = (struct rt_array){.storage = storage, .bounds = storage->shape.bounds};
    return array;
}

struct rt_array *rt_array_new(const struct rt_array_spec *spec)
{
    return rt_array_of(rt_storage_new(spec));
}

struct rt_array *rt_array_view(const struct rt_part *part, const int64_t *lower)
{
    const struct rt_array *array = part->array;
    const struct rt_box *box = part->is_section ? &part->box : &array->bounds;
    struct rt_array *view = rt_array_of(array->storage);

    array->storage->n_users++;
    for (int a = 0; a < array->storage->shape.rank; a++) {
        view->shift[a] = array->shift[a] + lower[a] - box->lo[a];
        view->bounds.lo[a] = lower[a];
        view->bounds.hi[a] = lower[a] + box->hi[a] - box->lo[a];
    }
    return view;
}

struct rt_array *rt_array_alias(struct rt_array *array, const int64_t *lower)
{
    return rt_array_view(&(struct rt_part){.array = array}, lower);
}

void rt_array_free(struct rt_array *array)
{
    if (array)
        rt_storage_release(array->storage);
    free(array);
}

const struct rt_box *rt_array_bounds(const struct rt_array *array)
{
    return &array->bounds;
}
