/* From operands to slices, and from boxes of a slice to the tiles that hold them. */
#include "rt/library/slice.h"

#include "rt/base/world.h"

#include <inttypes.h>

static void add_axis(struct rt_slice *slice, int along, int64_t step, int64_t extent)
{
    const int axis = slice->shape.rank++;

    slice->along[axis] = along;
    slice->step[axis] = step;
    slice->shape.bounds.hi[axis] = rt_larger(extent, 0) - 1;
}

/* The least box of indices that holds a box of the slice, which is not empty. */
static struct rt_box stored_box(const struct rt_slice *slice, const struct rt_box *box)
{
    struct rt_box stored = {0};

    for (int s = 0; s < slice->stored_rank; s++)
        stored.lo[s] = stored.hi[s] = slice->first[s];
    for (int a = 0; a < slice->shape.rank; a++) {
        const int64_t step = slice->step[a];

        stored.lo[slice->along[a]] += step * (step > 0 ? box->lo[a] : box->hi[a]);
        stored.hi[slice->along[a]] += step * (step > 0 ? box->hi[a] : box->lo[a]);
    }
    return stored;
}

static void slice_section(struct rt_slice *slice, const struct rt_section *section,
                          unsigned scalar_axes)
{
    slice->storage = section->array->storage;
    slice->stored_rank = section->rank;
    for (int s = 0; s < section->rank; s++) {
        const struct rt_triplet *axis = &section->axes[s];

        if (axis->step == 0)
            rt_fatal("an array section has a stride of zero");
        slice->first[s] = axis->first - section->array->shift[s];
        if (!rt_has_axis(scalar_axes, s))
            add_axis(slice, s, axis->step, (axis->last - axis->first + axis->step) / axis->step);
    }

    const struct rt_box stored = stored_box(slice, &slice->shape.bounds);

    if (rt_slice_size(slice) > 0 &&
        !rt_box_contains(section->rank, &slice->storage->shape.bounds, &stored))
        rt_fatal("a section of a distributed array is out of its bounds");
}

struct rt_slice rt_slice_of(const struct rt_actual *operand)
{
    const struct rt_datum *datum = operand->section ? operand->section->element : operand->datum;
    struct rt_slice slice = {.shape.element_size = (size_t)datum->size,
                             .type = datum->type,
                             .kind = datum->kind,
                             .memory = datum->address};

    if (operand->section) {
        slice_section(&slice, operand->section, operand->scalar_axes);
        return slice;
    }
    slice.stored_rank = rt_datum_rank(datum);
    for (int s = 0; s < slice.stored_rank; s++) {
        const struct rt_dim *axis = rt_datum_axis(datum, s);

        slice.place.stride[s] = axis->stride;
        add_axis(&slice, s, 1, axis->upper - axis->lower + 1);
    }
    return slice;
}

int64_t rt_slice_extent(const struct rt_slice *slice, int axis)
{
    return rt_box_extent(&slice->shape.bounds, axis);
}

int64_t rt_slice_size(const struct rt_slice *slice)
{
    return rt_box_volume(slice->shape.rank, &slice->shape.bounds);
}

int64_t rt_slice_position(const struct rt_slice *slice, const int64_t *index)
{
    int64_t position = 0;

    for (int a = slice->shape.rank - 1; a >= 0; a--)
        position = position * rt_slice_extent(slice, a) + index[a];
    return position;
}

void rt_slice_check_shape(const struct rt_slice *slice, const struct rt_slice *other,
                          const char *name)
{
    for (int a = 0; a < slice->shape.rank; a++)
        if (rt_slice_extent(slice, a) != rt_slice_extent(other, a))
            rt_fatal("%s: the extents %" PRId64 " and %" PRId64 " of dimension %d do not agree",
                     name, rt_slice_extent(slice, a), rt_slice_extent(other, a), a + 1);
}

/* ---- Other orders ---- */

void rt_slice_permute(struct rt_slice *slice, const int *axes)
{
    const struct rt_slice old = *slice;

    slice->shape.rank = 0;
    for (int a = 0; a < old.shape.rank; a++)
        add_axis(slice, old.along[axes[a]], old.step[axes[a]], rt_slice_extent(&old, axes[a]));
}

int64_t rt_slice_lead_with(struct rt_slice *slice, const struct rt_datum *dim, const char *name)
{
    if (!rt_datum_is_present(dim))
        return rt_slice_size(slice);

    const int64_t leader = rt_datum_integer(dim) - 1;
    int axes[RT_MAX_RANK] = {(int)leader};

    if (leader < 0 || leader >= slice->shape.rank)
        rt_fatal("%s: DIM is %" PRId64 ", but the array has rank %d", name, leader + 1,
                 slice->shape.rank);
    for (int a = 1; a < slice->shape.rank; a++)
        axes[a] = a <= leader ? a - 1 : a;
    rt_slice_permute(slice, axes);
    return rt_slice_extent(slice, 0);
}

struct rt_slice rt_slice_line(const struct rt_slice *slice, int64_t number)
{
    struct rt_slice line = *slice;

    for (int a = 1; a < slice->shape.rank; a++) {
        line.first[slice->along[a]] += slice->step[a] * (number % rt_slice_extent(slice, a));
        number /= rt_slice_extent(slice, a);
    }
    line.shape.rank = 1;
    return line;
}

/* ---- Parts ---- */

struct rt_parts rt_parts_begin(const struct rt_slice *slice, const struct rt_box *box)
{
    struct rt_parts parts = {.box = *box,
                             .owner = rt_world.rank,
                             .slice = slice,
                             .is_over = rt_box_is_empty(slice->shape.rank, box)};
    const struct rt_box stored = stored_box(slice, box);

    if (slice->storage && !parts.is_over)
        parts.walk = rt_walk_begin(&slice->storage->tiling, &stored);
    return parts;
}

bool rt_parts_next(struct rt_parts *parts)
{
    const struct rt_slice *slice = parts->slice;
    const struct rt_box *stored = &parts->walk.part;

    if (parts->is_over)
        return false;
    if (!slice->storage) {
        parts->is_over = true;
        return true;
    }
    while (rt_walk_next(&parts->walk)) {
        for (int a = 0; a < slice->shape.rank; a++) {
            const int s = slice->along[a];
            const int64_t step = slice->step[a];
            const int64_t nearest = step > 0 ? stored->lo[s] : stored->hi[s];
            const int64_t farthest = step > 0 ? stored->hi[s] : stored->lo[s];

            parts->box.lo[a] = rt_divide_up(llabs(nearest - slice->first[s]), llabs(step));
            parts->box.hi[a] = llabs(farthest - slice->first[s]) / llabs(step);
        }
        parts->owner = parts->walk.tile.owner;
        if (!rt_box_is_empty(slice->shape.rank, &parts->box))
            return true;
    }
    return false;
}

struct rt_place rt_parts_place(const struct rt_parts *parts)
{
    const struct rt_slice *slice = parts->slice;
    const struct rt_place *stored =
        slice->storage ? rt_storage_place(slice->storage, parts->walk.tile.number) : &slice->place;
    const struct rt_shape indices = {.rank = slice->stored_rank,
                                     .element_size = slice->shape.element_size};
    struct rt_place place = {.offset = rt_place_offset(stored, &indices, slice->first)};

    for (int a = 0; a < slice->shape.rank; a++)
        place.stride[a] = stored->stride[slice->along[a]] * slice->step[a];
    return place;
}

char *rt_slice_memory(const struct rt_slice *slice)
{
    return slice->storage ? slice->storage->pages.data : slice->memory;
}

void rt_slice_changed(const struct rt_slice *slice)
{
    struct rt_patch patch = {stored_box(slice, &slice->shape.bounds), ~(rt_components)0};

    if (!slice->storage || rt_slice_size(slice) == 0)
        return;
    rt_shape_flatten(&slice->storage->shape, &patch.box);
    rt_storage_changed(slice->storage, &patch);
}
