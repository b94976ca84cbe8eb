/* Cuts a section of a distributed array into slabs that follow one another in Fortran order. */
#include "rt/fortran/section.h"

#include "rt/core.h"

#include <stdlib.h>

/* Small enough to stay in cache between being filled and being used. */
enum { SLAB_BYTES = 1 << 20 };

struct cutter {
    const struct rt_section *section;
    rt_slab_visitor *visit;
    void *user;
    int64_t capacity; /* of the buffer, in elements */
    int64_t extents[RT_MAX_RANK];
    struct rt_slab slab;
};

static int64_t extent_of(const struct rt_triplet *axis)
{
    int64_t extent = (axis->last - axis->first + axis->step) / axis->step;

    return extent > 0 ? extent : 0;
}

int64_t rt_section_count(const struct rt_section *section)
{
    int64_t count = 1;

    for (int a = 0; a < section->rank; a++)
        count *= extent_of(&section->axes[a]);
    return count;
}

/* Have the slab span "n_layers" of the section's on "axis", after skipping "skipped". */
static void select_layers(struct cutter *cutter, int axis, int64_t skipped, int64_t n_layers)
{
    const struct rt_triplet *triplet = &cutter->section->axes[axis];

    cutter->slab.box.lo[axis] = triplet->first + skipped * triplet->step;
    cutter->slab.box.hi[axis] = triplet->first + (skipped + n_layers - 1) * triplet->step;
    cutter->slab.step[axis] = triplet->step;
}

/* Visit the slab's "count" elements, cutting them along "axis" and below if they are too many. */
static void cut(struct cutter *cutter, int axis, int64_t count)
{
    if (count <= cutter->capacity) {
        cutter->slab.count = count;
        cutter->visit(&cutter->slab, cutter->user);
        return;
    }

    int64_t extent = cutter->extents[axis];
    int64_t layer = count / extent;
    int64_t thickness = layer < cutter->capacity ? cutter->capacity / layer : 1;

    for (int64_t done = 0; done < extent; done += thickness) {
        int64_t n_layers = extent - done < thickness ? extent - done : thickness;

        select_layers(cutter, axis, done, n_layers);
        cut(cutter, axis - 1, n_layers * layer);
    }
    select_layers(cutter, axis, 0, extent);
}

void rt_section_for_each_slab(const struct rt_section *section, rt_slab_visitor *visit, void *user)
{
    int64_t count = rt_section_count(section);
    int64_t size = section->element->size;
    struct cutter cutter = {
        .section = section,
        .visit = visit,
        .user = user,
        .capacity = count * size <= SLAB_BYTES ? count : (SLAB_BYTES + size - 1) / size,
        .slab = {.array = section->array, .element = section->element},
    };

    if (count == 0)
        return;
    for (int a = 0; a < section->rank; a++) {
        cutter.extents[a] = extent_of(&section->axes[a]);
        select_layers(&cutter, a, 0, cutter.extents[a]);
    }
    cutter.slab.buffer = rt_allocate((size_t)(cutter.capacity * size));
    cut(&cutter, section->rank - 1, count);
    free(cutter.slab.buffer);
}
