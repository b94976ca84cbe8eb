/* Pointers to distributed arrays, and copies of those that structures hold. */
#include "rt/data/description.h"

void rt_array_point(struct rt_array **pointer, const struct rt_part *target, const int64_t *lower)
{
    static const int64_t ones[RT_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1};
    struct rt_array *old = *pointer;

    if (!lower && target->array)
        lower = target->is_section ? ones : target->array->bounds.lo;
    *pointer = target->array ? rt_array_view(target, lower) : NULL;
    rt_array_free(old);
}

void rt_array_deallocate(struct rt_array *array)
{
    rt_pages_free(&array->storage->pages);
    array->storage->is_blank = true;
    rt_array_free(array);
}

struct rt_array *rt_array_duplicate(struct rt_array *array, bool shares_elements)
{
    if (shares_elements)
        return rt_array_alias(array, array->bounds.lo);

    const struct rt_description *description = array->storage->description;
    struct rt_placement placement = description->placement;

    placement.is_root = false;

    struct rt_array *copy = rt_array_placed(&description->spec, &placement);

    if (!array->storage->is_blank)
        rt_array_copy(&(struct rt_part){.array = copy}, &(struct rt_part){.array = array});
    return copy;
}

bool rt_array_is_associated(const struct rt_part *pointer, const struct rt_part *target)
{
    if (!pointer->array || !target->array)
        return false;

    struct rt_cutout a = rt_cutout_of(pointer), b = rt_cutout_of(target);
    bool is_same = a.storage == b.storage && a.shape.rank == b.shape.rank &&
                   !rt_box_is_empty(a.shape.rank, &a.shape.bounds);

    for (int k = 0; is_same && k < a.shape.rank; k++)
        is_same = a.first[k] == b.first[k] && a.shape.bounds.hi[k] == b.shape.bounds.hi[k] &&
                  (a.step[k] == b.step[k] || a.shape.bounds.hi[k] == 0);
    return is_same;
}

/* Views of one storage count as shared even if they do not meet, since loops treat it as one. */
bool rt_array_are_distinct(const struct rt_part *a, const struct rt_part *b)
{
    return !a->array || !b->array || a->array->storage != b->array->storage;
}
