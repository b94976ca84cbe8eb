/* The tiles of an array on some number of ranks, cut by the very code that the runtime uses. */
#include "cp/place.h"
#include "hpf/ir/constant.h"
#include "listing/model.h"
#include "rt/base/world.h"
#include "rt/data/distribute.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    NOMINAL_EXTENT = 96, /* of an axis whose bounds only the run tells */
    MAX_DRAWN_AXES = 3,
    MAX_DRAWN_RANGES = 32,
    MAX_DRAWN_SLICES = 8,
    MAX_CYCLES = 4096 /* a CYCLIC axis is cut no further than this many blocks */
};

/* ---- What that code needs of the runtime ---- */

struct rt_world rt_world;

void *rt_reallocate(void *memory, size_t count, size_t size)
{
    return g_realloc_n(memory, count, size);
}

/* Maps are tested before they are used. */
void rt_fatal(const char *format, ...)
{
    g_error("%s", format);
}

/* ---- From a mapping to the runtime's description ---- */

struct describer {
    const struct listing *listing;
    bool is_nominal; /* some number is a guess */
};

static int64_t number(struct describer *d, const struct expr *expr, int64_t otherwise)
{
    expr = expr ? names_expanded(d->listing, expr) : NULL;
    if (expr && expr->kind == EXPR_INTEGER)
        return expr->integer;
    d->is_nominal = true;
    return otherwise;
}

static bool describe_map(struct arena *arena, const struct expr *map, struct rt_axis_mapping *axis)
{
    const struct expr *items = constant_evaluate(arena, map);
    const int count = items && items->kind == EXPR_ARRAY ? items->n_args : 0;
    int32_t *numbers = ARENA_NEW(arena, int32_t, count);
    int64_t total = 0;

    for (int i = 0; i < count; i++) {
        if (!items->args[i] || items->args[i]->kind != EXPR_INTEGER ||
            items->args[i]->integer < 0 || items->args[i]->integer > INT32_MAX)
            return false;
        numbers[i] = (int32_t)items->args[i]->integer;
        total += axis->format == RT_GEN_BLOCK ? numbers[i] : 1;
    }
    axis->map = numbers;
    axis->map_size = count;
    return count > 0 && total > axis->hi - axis->lo;
}

static bool describe_axis(struct describer *d, const struct symbol *array, int a,
                          struct rt_array_spec *spec)
{
    static const enum rt_format formats[] = {[DIST_BLOCK] = RT_BLOCK,
                                             [DIST_CYCLIC] = RT_CYCLIC,
                                             [DIST_GEN_BLOCK] = RT_GEN_BLOCK,
                                             [DIST_INDIRECT] = RT_INDIRECT,
                                             [DIST_MULTI] = RT_MULTI};
    const struct mapping_axis *own = &array->mapping->axes[a];
    const struct template_axis *target = &array->mapping->template->axes[own->template_axis];
    struct rt_axis_mapping *axis = &spec->axes[a];

    *axis = (struct rt_axis_mapping){.format = formats[target->format],
                                     .order = own->template_axis,
                                     .stride = number(d, own->stride, 1),
                                     .offset = number(d, own->offset, 0)};

    const int64_t ends[] = {axis->stride * spec->bounds.lo[a] + axis->offset,
                            axis->stride * spec->bounds.hi[a] + axis->offset};

    axis->lo = number(d, target->lower, MIN(ends[0], ends[1]));
    axis->hi = number(d, target->upper, MAX(ends[0], ends[1]));
    axis->processors = target->processors ? MAX(number(d, target->processors, 0), 0) : 0;
    if (target->format == DIST_NONE)
        return true;
    if (target->argument && target->argument->rank > 0)
        return describe_map(d->listing->arena, target->argument, axis);
    axis->block = target->argument ? MAX(number(d, target->argument, 0), 0) : 0;
    if (axis->format == RT_CYCLIC || axis->block > 0)
        spec->bounds.hi[a] =
            MIN(spec->bounds.hi[a], spec->bounds.lo[a] + MAX_CYCLES * MAX(axis->block, 1));
    return true;
}

static bool describe(struct describer *d, const struct symbol *array, struct rt_array_spec *spec)
{
    spec->rank = array->rank;
    if (array->mapping->template->n_processors)
        return false;
    for (int a = 0; a < array->rank; a++) {
        spec->bounds.lo[a] = number(d, names_bound(d->listing, array, a, false), 1);
        spec->bounds.hi[a] = number(d, names_bound(d->listing, array, a, true),
                                    spec->bounds.lo[a] + NOMINAL_EXTENT - 1);
        if (spec->bounds.hi[a] < spec->bounds.lo[a] ||
            (array->mapping->axes[a].template_axis >= 0 && !describe_axis(d, array, a, spec)))
            return false;
    }
    return true;
}

/* ---- Printing ---- */

/* The distributed axes, and others to make up a plane. */
static unsigned drawn_axes(const struct symbol *array)
{
    unsigned axes = 0;

    for (int a = 0; a < array->rank; a++)
        if (place_distributed_axes(array) >> a & 1 && __builtin_popcount(axes) < MAX_DRAWN_AXES)
            axes |= 1U << a;
    for (int a = 0; a < array->rank; a++)
        if (!(array->mapping->component_axes >> a & 1) && __builtin_popcount(axes) < 2)
            axes |= 1U << a;
    return axes;
}

/* Set "ranges" to the numbers of those that are drawn. */
static void print_axes(GString *out, const struct rt_tiling *tiling, unsigned axes,
                       struct rt_box *ranges)
{
    for (int a = 0, n_drawn = 0; a < tiling->rank; a++) {
        const struct rt_cut *cut = &tiling->cuts[a];

        if (!(axes >> a & 1))
            continue;

        const size_t count =
            MIN(cut->ranges.n, (size_t)(n_drawn < 2 ? MAX_DRAWN_RANGES : MAX_DRAWN_SLICES));

        ranges->hi[a] = (int64_t)count - 1;
        g_string_append_printf(out, "%s{\"axis\": %d, \"whole\": %s, \"ranges\": [",
                               n_drawn++ ? ", " : "", a + 1,
                               count == cut->ranges.n ? "true" : "false");
        for (size_t r = 0; r < count; r++)
            g_string_append_printf(out, "%s[%" PRId64 ",%" PRId64 "]", r ? "," : "",
                                   cut->ranges.items[r].lo, cut->ranges.items[r].hi);
        g_string_append(out, "]}");
    }
}

static void print_owners(GString *out, const struct rt_tiling *tiling, const struct rt_box *ranges)
{
    int64_t at[RT_MAX_RANK] = {0}, point[RT_MAX_RANK] = {0};
    const char *separator = "";

    do {
        for (int a = 0; a < tiling->rank; a++)
            point[a] = tiling->cuts[a].ranges.items[at[a]].lo;
        g_string_append_printf(out, "%s%d", separator, rt_tile_at(tiling, point).owner);
        separator = ",";
    } while (rt_box_step(tiling->rank, ranges, at));
}

void picture_print(GString *out, const struct listing *listing, const struct symbol *array,
                   int n_ranks)
{
    struct describer d = {listing, false};
    struct rt_array_spec spec = {0};
    struct rt_box ranges = {{0}, {0}};

    if (!describe(&d, array, &spec)) {
        g_string_append(out, "null");
        return;
    }

    struct rt_tiling tiling = rt_distribute(&spec, n_ranks);

    g_string_append_printf(out, "{\"nominal\": %s, \"axes\": [", d.is_nominal ? "true" : "false");
    print_axes(out, &tiling, drawn_axes(array), &ranges);
    g_string_append(out, "], \"owners\": [");
    print_owners(out, &tiling, &ranges);
    g_string_append(out, "]}");
    rt_tiling_free(&tiling);
}
