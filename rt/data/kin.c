/* The first templates of a run are remembered for good, so equal ones always get the same kin. */
#include "rt/data/kin.h"

#include "rt/base/box.h"
#include "rt/base/world.h"

#include <stdlib.h>

/* What lies beyond the bounds goes to the outermost ranks, so there must be little of it. */
enum { MOST_TEMPLATES = 64, WIDEST_MARGIN = 4, LEAST_EXTENT_PER_MARGIN = 16 };

/* The distributed axes, by their order. */
static struct outline {
    enum rt_format formats[RT_MAX_RANK];
    struct rt_box bounds;
} known[MOST_TEMPLATES];

static int n_known;

/* Return whether the directives leave the cuts to the runtime. */
static bool find_outline(const struct rt_array_spec *spec, struct outline *outline)
{
    *outline = (struct outline){0};
    for (int a = 0; a < spec->rank; a++) {
        const struct rt_axis_mapping *axis = &spec->axes[a];

        if (axis->format == RT_WHOLE)
            continue;
        if ((axis->format != RT_BLOCK && axis->format != RT_MULTI) || axis->block > 0 ||
            axis->processors > 0 || axis->is_exact || outline->formats[axis->order] != RT_WHOLE)
            return false;
        outline->formats[axis->order] = axis->format;
        outline->bounds.lo[axis->order] = axis->lo;
        outline->bounds.hi[axis->order] = axis->hi;
    }
    return spec->subset.n_processors == 0;
}

static bool are_near(const struct outline *a, const struct outline *b)
{
    for (int t = 0; t < RT_MAX_RANK; t++) {
        const int64_t margin = rt_larger(llabs(a->bounds.lo[t] - b->bounds.lo[t]),
                                         llabs(a->bounds.hi[t] - b->bounds.hi[t]));

        if (a->formats[t] != b->formats[t] || margin > WIDEST_MARGIN ||
            margin * LEAST_EXTENT_PER_MARGIN > a->bounds.hi[t] - a->bounds.lo[t] + 1)
            return false;
    }
    return true;
}

/* Such templates lie alike as they are, element for element. */
static bool have_one_shape(const struct outline *a, const struct outline *b)
{
    for (int t = 0; t < RT_MAX_RANK; t++)
        if (a->bounds.hi[t] - a->bounds.lo[t] != b->bounds.hi[t] - b->bounds.lo[t])
            return false;
    return true;
}

struct rt_array_spec rt_spec_like_kin(const struct rt_array_spec *spec)
{
    struct rt_array_spec like = *spec;
    struct outline own;
    int k = 0;

    if (rt_world.size == 1 || !find_outline(spec, &own))
        return like;
    while (k < n_known && !are_near(&known[k], &own))
        k++;
    if (k == n_known && n_known < MOST_TEMPLATES)
        known[n_known++] = own;
    if (k == MOST_TEMPLATES || have_one_shape(&known[k], &own))
        return like;
    for (int a = 0; a < spec->rank; a++) {
        like.axes[a].lo = known[k].bounds.lo[spec->axes[a].order];
        like.axes[a].hi = known[k].bounds.hi[spec->axes[a].order];
    }
    return like;
}
