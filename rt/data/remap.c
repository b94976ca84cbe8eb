/* Moving arrays to other placements: for good, or for the time of a call. */
#include "rt/data/description.h"

/* Whether "part", which has the rank and layout of "array", is cut into the same tiles. */
static bool has_same_owners(const struct rt_storage *array, const struct rt_cutout *part)
{
    const struct rt_shape *shape = &array->shape;
    int64_t previous = -1;

    for (struct rt_walk w = rt_walk_begin(&array->tiling, &shape->bounds); rt_walk_next(&w);) {
        struct rt_box box = w.part;

        for (int a = 0; a < shape->rank; a++) {
            box.lo[a] += part->first[a] - shape->bounds.lo[a];
            box.hi[a] += part->first[a] - shape->bounds.lo[a];
        }

        struct rt_tile tile = rt_tile_at(&part->storage->tiling, box.lo);

        if (tile.owner != w.tile.owner || tile.number == previous ||
            !rt_box_contains(shape->rank, &tile.box, &box))
            return false;
        previous = tile.number;
    }
    return true;
}

/* ---- REDISTRIBUTE and REALIGN ---- */

/* The tiles that "storage" had before its last move, if they still hold its values and lie as
 * "wanted" do. An array that is only read thus goes back and forth for nothing.
 */
static struct rt_storage *take_earlier(struct rt_storage *storage, struct rt_storage *wanted)
{
    struct rt_storage *earlier = storage->earlier;
    struct rt_array array = {.storage = earlier, .bounds = storage->shape.bounds};

    storage->earlier = NULL;
    if (earlier && storage->version == storage->arrival_version) {
        const struct rt_cutout whole = rt_cutout_of(&(struct rt_part){.array = &array});

        if (has_same_owners(wanted, &whole))
            return earlier;
    }
    if (earlier)
        rt_storage_release(earlier);
    return NULL;
}

/* The storage stays the same object, since every name of the array points to it. */
static void move_elements(struct rt_storage *storage, const struct rt_array_spec *spec)
{
    struct rt_array old = {.storage = storage, .bounds = storage->shape.bounds};
    struct rt_array moved = {.storage = rt_storage_new_unset(spec), .bounds = old.bounds};
    struct rt_part from = {.array = &old};
    struct rt_cutout whole = rt_cutout_of(&from);

    if (has_same_owners(moved.storage, &whole)) {
        rt_storage_release(moved.storage);
        return;
    }

    const bool is_only_read = !storage->is_blank && storage->version == storage->arrival_version;
    struct rt_storage *earlier = take_earlier(storage, moved.storage);

    if (earlier) {
        rt_storage_release(moved.storage);
        moved.storage = earlier;
    } else {
        rt_storage_give_pages(moved.storage, storage->is_blank);
        if (!storage->is_blank)
            rt_array_copy(&(struct rt_part){.array = &moved}, &from);
    }

    struct rt_storage before = *storage;

    *storage = *moved.storage;
    *moved.storage = before;
    storage->n_users = before.n_users;
    storage->arrival_version = storage->version;
    moved.storage->n_users = 1;
    if (is_only_read)
        storage->earlier = moved.storage;
    else
        rt_storage_release(moved.storage);
}

static void place_anew(struct rt_storage *storage, const struct rt_placement *placement,
                       int64_t family)
{
    struct rt_description *old = storage->description;
    struct rt_description *description = rt_description_new(&old->spec, placement, family);

    storage->description = NULL;
    if (!placement->is_template)
        move_elements(storage, &description->spec);
    storage->description = description;
    description->storage = storage;
    rt_description_free(old);
}

void rt_array_realign(struct rt_array *array, const struct rt_array *pattern)
{
    struct rt_storage *storage = array->storage;
    struct rt_cutout whole = rt_cutout_of(&(struct rt_part){.array = (struct rt_array *)pattern});
    int64_t lower[RT_MAX_RANK];

    for (int a = 0; a < storage->shape.rank; a++)
        lower[a] = array->bounds.lo[a] - array->shift[a];

    struct rt_placement placement = rt_placement_from(&whole, lower);

    placement.is_dynamic = true;
    placement.is_template = storage->description->placement.is_template;
    place_anew(storage, &placement, pattern->storage->description->family);
}

/* The alignment of "description" on a template that is distributed as "formats". */
static struct rt_placement redistributed(const struct rt_description *description,
                                         const struct rt_placement *formats)
{
    struct rt_placement placement = description->placement;

    placement.subset = formats->subset;
    for (int t = 0; t < placement.rank; t++) {
        struct rt_axis_mapping axis = formats->axes[t];

        axis.lo = placement.axes[t].lo;
        axis.hi = placement.axes[t].hi;
        axis.stride = placement.axes[t].stride;
        axis.offset = placement.axes[t].offset;
        placement.axes[t] = axis;
    }
    return placement;
}

void rt_array_redistribute(struct rt_array *array, const struct rt_array *pattern)
{
    const int64_t family = array->storage->description->family;

    if (!array->storage->description->placement.is_root) {
        rt_array_realign(array, pattern);
        return;
    }
    /* New descriptions join the list at its head, so each storage is met once. */
    for (struct rt_description *member = rt_families, *next; member; member = next) {
        next = member->next;
        if (member->family != family)
            continue;

        struct rt_placement placement =
            redistributed(member, &pattern->storage->description->placement);

        place_anew(member->storage, &placement, family);
    }
}

/* ---- Arguments ---- */

static bool is_same_placement(const struct rt_placement *a, const struct rt_placement *b)
{
    bool is_same = a->rank == b->rank && a->subset.first == b->subset.first &&
                   a->subset.n_processors == b->subset.n_processors;

    for (int t = 0; is_same && t < a->rank; t++) {
        const struct rt_axis_mapping *x = &a->axes[t], *y = &b->axes[t];

        is_same = a->array_axes[t] == b->array_axes[t] && x->format == y->format &&
                  x->hi - x->lo == y->hi - y->lo && x->stride == y->stride &&
                  x->offset - x->lo == y->offset - y->lo && x->block == y->block &&
                  x->processors == y->processors && x->map == y->map;
    }
    return is_same;
}

static bool lies_as(struct rt_array *copy, const struct rt_cutout *actual)
{
    const struct rt_shape *own = &copy->storage->shape, *other = &actual->storage->shape;
    struct rt_cutout whole = rt_cutout_of(&(struct rt_part){.array = copy});
    struct rt_placement wanted = rt_placement_of(&whole);

    if (wanted.is_dynamic || own->rank != other->rank ||
        own->component_axes != other->component_axes || !actual->storage->description)
        return false;
    for (int a = 0; a < own->rank; a++)
        if (actual->step[a] != 1 ||
            (rt_has_axis(own->component_axes, a) &&
             rt_box_extent(&own->bounds, a) != rt_box_extent(&other->bounds, a)))
            return false;

    struct rt_placement given = rt_placement_of(actual);

    return (!wanted.is_observed || is_same_placement(&wanted, &given)) &&
           has_same_owners(copy->storage, actual);
}

bool rt_array_borrow(struct rt_array *copy, const struct rt_part *actual, bool may_share)
{
    struct rt_cutout cutout = rt_cutout_of(actual);

    if (!may_share || !lies_as(copy, &cutout)) {
        if (!cutout.storage->is_blank)
            rt_array_copy(&(struct rt_part){.array = copy}, actual);
        return !cutout.storage->is_blank;
    }

    struct rt_array *view = rt_array_view(actual, copy->bounds.lo);
    struct rt_array unused = *copy;

    *copy = *view;
    *view = unused;
    rt_array_free(view);
    return false;
}

bool rt_array_give_back(struct rt_array *copy, const struct rt_part *actual)
{
    if (copy->storage == actual->array->storage)
        return false;
    rt_array_copy(actual, &(struct rt_part){.array = copy});
    return true;
}
