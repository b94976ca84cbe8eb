/* From a part of an array to the tiles that hold it. */
#include "rt/data/cutout.h"

#include "rt/base/world.h"

struct rt_cutout rt_cutout_of(const struct rt_part *part)
{
    const struct rt_array *array = part->array;
    const struct rt_box *box = part->is_section ? &part->box : &array->bounds;
    struct rt_cutout cutout = {.storage = array->storage,
                               .shape.element_size = array->storage->shape.element_size};

    for (int a = 0; a < array->storage->shape.rank; a++) {
        int64_t step = cutout.step[a] = part->is_section ? part->step[a] : 1;

        cutout.first[a] = box->lo[a] - array->shift[a];
        if (step == 0)
            continue;
        cutout.axis[cutout.shape.rank] = a;
        cutout.shape.bounds.hi[cutout.shape.rank++] =
            rt_larger((box->hi[a] - box->lo[a] + step) / step, 0) - 1;
    }
    return cutout;
}

/* The least box of the storage that holds "numbers", which is not empty. */
static struct rt_box elements_of(const struct rt_cutout *cutout, const struct rt_box *numbers)
{
    struct rt_box box = {0};

    for (int a = 0; a < cutout->storage->shape.rank; a++)
        box.lo[a] = box.hi[a] = cutout->first[a];
    for (int k = 0; k < cutout->shape.rank; k++) {
        int a = cutout->axis[k];
        int64_t step = cutout->step[a];

        box.lo[a] += step * (step > 0 ? numbers->lo[k] : numbers->hi[k]);
        box.hi[a] += step * (step > 0 ? numbers->hi[k] : numbers->lo[k]);
    }
    return box;
}

static int compare_shares(const void *a, const void *b)
{
    const struct rt_share *x = a;
    const struct rt_share *y = b;

    return x->owner != y->owner ? rt_compare(x->owner, y->owner) : rt_compare(x->tile, y->tile);
}

struct rt_walk rt_cutout_walk(const struct rt_cutout *cutout, const struct rt_box *numbers)
{
    const struct rt_storage *storage = cutout->storage;
    const struct rt_box elements = elements_of(cutout, numbers);

    if (!rt_box_contains(storage->shape.rank, &storage->shape.bounds, &elements))
        rt_fatal("a section of a distributed array is out of its bounds");
    return rt_walk_begin(&storage->tiling, &elements);
}

bool rt_cutout_numbers(const struct rt_cutout *cutout, const struct rt_box *elements,
                       struct rt_box *numbers)
{
    for (int k = 0; k < cutout->shape.rank; k++) {
        int a = cutout->axis[k];
        int64_t step = cutout->step[a];
        int64_t nearest = step > 0 ? elements->lo[a] : elements->hi[a];
        int64_t farthest = step > 0 ? elements->hi[a] : elements->lo[a];

        numbers->lo[k] = rt_divide_up(llabs(nearest - cutout->first[a]), llabs(step));
        numbers->hi[k] = llabs(farthest - cutout->first[a]) / llabs(step);
    }
    return !rt_box_is_empty(cutout->shape.rank, numbers);
}

void rt_cutout_shares(const struct rt_cutout *cutout, const struct rt_box *numbers, bool only_own,
                      struct rt_share_list *shares)
{
    shares->n = 0;
    if (rt_box_is_empty(cutout->shape.rank, numbers))
        return;
    for (struct rt_walk w = rt_cutout_walk(cutout, numbers); rt_walk_next(&w);) {
        struct rt_share share = {.owner = w.tile.owner, .tile = w.tile.number};

        if ((!only_own || share.owner == rt_world.rank) &&
            rt_cutout_numbers(cutout, &w.part, &share.box))
            RT_PUSH(*shares, share);
    }
    RT_SORT(*shares, compare_shares);
}

struct rt_place rt_cutout_place_in(const struct rt_cutout *cutout, const struct rt_place *whole)
{
    const struct rt_shape indices = {.rank = RT_MAX_RANK,
                                     .element_size = cutout->shape.element_size};
    struct rt_place place = {.offset = rt_place_offset(whole, &indices, cutout->first)};

    for (int k = 0; k < cutout->shape.rank; k++)
        place.stride[k] = whole->stride[cutout->axis[k]] * cutout->step[cutout->axis[k]];
    return place;
}

struct rt_place rt_cutout_place(const struct rt_cutout *cutout, int64_t tile)
{
    return rt_cutout_place_in(cutout, rt_storage_place(cutout->storage, tile));
}

int64_t rt_cutout_pack(const struct rt_cutout *cutout, const struct rt_box *numbers,
                       struct rt_place *place)
{
    const struct rt_layout fortran_order = {.inner = cutout->shape.rank > 0 ? 0 : -1,
                                            .span = {0, 1}};

    return rt_place_lay_out(place, &cutout->shape, numbers, &fortran_order);
}

void rt_cutout_changed(const struct rt_cutout *cutout)
{
    if (rt_box_is_empty(cutout->shape.rank, &cutout->shape.bounds))
        return;

    struct rt_patch patch = {elements_of(cutout, &cutout->shape.bounds), ~(rt_components)0};

    rt_shape_flatten(&cutout->storage->shape, &patch.box);
    rt_storage_changed(cutout->storage, &patch);
}
