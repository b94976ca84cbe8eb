/* From operands to slices, and from boxes of a slice to the tiles that hold them. */
#include "rt/library/slice.h"

#include "rt/base/world.h"

#include <inttypes.h>

static struct rt_cutout cutout_of_section(const struct rt_section *section, unsigned scalar_axes)
{
    struct rt_part part = {.array = section->array, .is_section = true};

    for (int a = 0; a < section->rank; a++) {
        if (section->axes[a].step == 0)
            rt_fatal("an array section has a stride of zero");
        part.box.lo[a] = section->axes[a].first;
        part.box.hi[a] = section->axes[a].last;
        part.step[a] = rt_has_axis(scalar_axes, a) ? 0 : section->axes[a].step;
    }
    return rt_cutout_of(&part);
}

struct rt_slice rt_slice_of(const struct rt_actual *actual)
{
    const struct rt_datum *datum = actual->section ? actual->section->element : actual->datum;
    struct rt_slice slice = {.memory = datum->address, .type = datum->type, .kind = datum->kind};

    if (actual->section) {
        slice.cutout = cutout_of_section(actual->section, actual->scalar_axes);
        return slice;
    }
    slice.cutout.shape.element_size = (size_t)datum->size;
    slice.cutout.shape.rank = rt_datum_rank(datum);
    for (int a = 0; a < slice.cutout.shape.rank; a++) {
        const struct rt_dim *axis = rt_datum_axis(datum, a);

        slice.place.stride[a] = axis->stride;
        slice.cutout.axis[a] = a;
        slice.cutout.step[a] = 1;
        slice.cutout.shape.bounds.hi[a] = rt_larger(axis->upper - axis->lower, -1);
    }
    return slice;
}

int64_t rt_slice_extent(const struct rt_slice *slice, int axis)
{
    return rt_box_extent(&slice->cutout.shape.bounds, axis);
}

int64_t rt_slice_size(const struct rt_slice *slice)
{
    return rt_box_volume(slice->cutout.shape.rank, &slice->cutout.shape.bounds);
}

int64_t rt_slice_position(const struct rt_slice *slice, const int64_t *index)
{
    int64_t position = 0;

    for (int a = slice->cutout.shape.rank - 1; a >= 0; a--)
        position = position * rt_slice_extent(slice, a) + index[a];
    return position;
}

void rt_slice_check_shape(const struct rt_slice *slice, const struct rt_slice *other,
                          const char *name)
{
    for (int a = 0; a < slice->cutout.shape.rank; a++)
        if (rt_slice_extent(slice, a) != rt_slice_extent(other, a))
            rt_fatal("%s: the extents %" PRId64 " and %" PRId64 " of dimension %d do not agree",
                     name, rt_slice_extent(slice, a), rt_slice_extent(other, a), a + 1);
}

/* ---- Other orders ---- */

void rt_slice_permute(struct rt_slice *slice, const int *axes)
{
    const struct rt_cutout old = slice->cutout;

    for (int a = 0; a < old.shape.rank; a++) {
        slice->cutout.axis[a] = old.axis[axes[a]];
        slice->cutout.shape.bounds.hi[a] = old.shape.bounds.hi[axes[a]];
    }
}

int64_t rt_slice_lead_with(struct rt_slice *slice, const struct rt_datum *dim, const char *name)
{
    if (!rt_datum_is_present(dim))
        return rt_slice_size(slice);

    const int64_t leader = rt_datum_integer(dim) - 1;
    int axes[RT_MAX_RANK] = {(int)leader};

    if (leader < 0 || leader >= slice->cutout.shape.rank)
        rt_fatal("%s: DIM is %" PRId64 ", but the array has rank %d", name, leader + 1,
                 slice->cutout.shape.rank);
    for (int a = 1; a < slice->cutout.shape.rank; a++)
        axes[a] = a <= leader ? a - 1 : a;
    rt_slice_permute(slice, axes);
    return rt_slice_extent(slice, 0);
}

struct rt_slice rt_slice_line(const struct rt_slice *slice, int64_t number)
{
    struct rt_slice line = *slice;

    for (int a = 1; a < slice->cutout.shape.rank; a++) {
        const int64_t extent = rt_larger(rt_slice_extent(slice, a), 1);
        const int along = slice->cutout.axis[a];

        line.cutout.first[along] += line.cutout.step[along] * (number % extent);
        line.cutout.step[along] = 0;
        number /= extent;
    }
    line.cutout.shape.rank = 1;
    return line;
}

/* ---- Parts ---- */

struct rt_parts rt_parts_begin(const struct rt_slice *slice, const struct rt_box *box)
{
    struct rt_parts parts = {.box = *box,
                             .owner = rt_world.rank,
                             .slice = slice,
                             .is_over = rt_box_is_empty(slice->cutout.shape.rank, box)};

    if (slice->cutout.storage && !parts.is_over)
        parts.walk = rt_cutout_walk(&slice->cutout, box);
    return parts;
}

bool rt_parts_next(struct rt_parts *parts)
{
    if (parts->is_over)
        return false;
    if (!parts->slice->cutout.storage) {
        parts->is_over = true;
        return true;
    }
    while (rt_walk_next(&parts->walk)) {
        parts->owner = parts->walk.tile.owner;
        if (rt_cutout_numbers(&parts->slice->cutout, &parts->walk.part, &parts->box))
            return true;
    }
    return false;
}

struct rt_place rt_parts_place(const struct rt_parts *parts)
{
    const struct rt_cutout *cutout = &parts->slice->cutout;

    return cutout->storage ? rt_cutout_place(cutout, parts->walk.tile.number)
                           : rt_cutout_place_in(cutout, &parts->slice->place);
}

char *rt_slice_memory(const struct rt_slice *slice)
{
    return slice->cutout.storage ? slice->cutout.storage->pages.data : slice->memory;
}

void rt_slice_changed(const struct rt_slice *slice)
{
    if (slice->cutout.storage)
        rt_cutout_changed(&slice->cutout);
}
