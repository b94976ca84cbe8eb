/* From placements to the arrays that lie on them. */
#include "rt/data/description.h"

#include <string.h>

struct rt_description *rt_families;

/* ---- The maps of GEN_BLOCK and INDIRECT. Arrays with equal ones share a copy. ---- */

static struct map {
    struct map *next;
    int64_t n_users, size;
    int32_t values[];
} * maps;

static const int32_t *keep_map(const int32_t *values, int64_t size)
{
    size_t bytes = (size_t)size * sizeof *values;
    struct map *map = maps;

    while (map && map->values != values &&
           (map->size != size || memcmp(map->values, values, bytes) != 0))
        map = map->next;
    if (!map) {
        map = rt_allocate(sizeof *map + bytes);
        *map = (struct map){.next = maps, .size = size};
        memcpy(map->values, values, bytes);
        maps = map;
    }
    map->n_users++;
    return map->values;
}

static void release_map(const int32_t *values)
{
    for (struct map **link = &maps; *link; link = &(*link)->next) {
        struct map *map = *link;

        if (map->values == values && --map->n_users == 0) {
            *link = map->next;
            free(map);
            return;
        }
    }
}

/* ---- Placements ---- */

/* Index i of the array's axis "array_axis" is at stride * i + offset of what lay along axis t. */
static void substitute(struct rt_placement *placement, int t, int array_axis, int64_t stride,
                       int64_t offset)
{
    struct rt_axis_mapping *axis = &placement->axes[t];

    placement->array_axes[t] = array_axis;
    axis->offset += axis->stride * offset;
    axis->stride *= stride;
}

struct rt_placement rt_placement_from(const struct rt_cutout *cutout, const int64_t *lower)
{
    struct rt_placement placement = cutout->storage->description->placement;

    for (int t = 0; t < placement.rank; t++) {
        int a = placement.array_axes[t];
        int kept = 0;

        if (a < 0)
            continue;
        while (kept < cutout->shape.rank && cutout->axis[kept] != a)
            kept++;
        if (cutout->step[a] == 0)
            substitute(&placement, t, RT_SINGLE, 0, cutout->first[a]);
        else
            substitute(&placement, t, kept, cutout->step[a],
                       cutout->first[a] - cutout->step[a] * lower[kept]);
    }
    return placement;
}

struct rt_placement rt_placement_of(const struct rt_cutout *cutout)
{
    return rt_placement_from(cutout, (const int64_t[RT_MAX_RANK]){0});
}

/* "given" on the template of its target. */
static struct rt_placement resolve(const struct rt_placement *given)
{
    struct rt_cutout target = rt_cutout_of(&given->target);
    struct rt_placement placement = rt_placement_of(&target);

    for (int t = 0; t < placement.rank; t++) {
        int k = placement.array_axes[t];

        if (k >= 0)
            substitute(&placement, t, given->array_axes[k], given->axes[k].stride,
                       given->axes[k].offset - given->axes[k].lo);
    }
    placement.is_root = false;
    placement.is_dynamic = given->is_dynamic;
    placement.is_template = given->is_template;
    placement.is_observed = given->is_observed;
    return placement;
}

void rt_placement_apply(const struct rt_placement *placement, struct rt_array_spec *spec)
{
    for (int a = 0; a < spec->rank; a++)
        spec->axes[a] = (struct rt_axis_mapping){.shadow_lo = spec->axes[a].shadow_lo,
                                                 .shadow_hi = spec->axes[a].shadow_hi};
    spec->subset = placement->subset;
    for (int t = 0; t < placement->rank; t++) {
        int a = placement->array_axes[t];
        struct rt_axis_mapping axis = placement->axes[t];

        if (a < 0 || axis.format == RT_WHOLE || rt_has_axis(spec->component_axes, a))
            continue;
        axis.order = t;
        axis.shadow_lo = spec->axes[a].shadow_lo;
        axis.shadow_hi = spec->axes[a].shadow_hi;
        spec->axes[a] = axis;
    }
}

/* ---- Descriptions ---- */

struct rt_description *rt_description_new(const struct rt_array_spec *spec,
                                          const struct rt_placement *placement, int64_t family)
{
    struct rt_description *description = rt_allocate(sizeof *description);

    *description = (struct rt_description){*spec, *placement, family, NULL, NULL, NULL};
    description->placement.target.array = NULL;
    for (int t = 0; t < placement->rank; t++)
        if (placement->axes[t].map)
            description->placement.axes[t].map =
                keep_map(placement->axes[t].map, placement->axes[t].map_size);
    rt_placement_apply(&description->placement, &description->spec);
    if (family) {
        description->next = rt_families;
        description->link = &rt_families;
        if (rt_families)
            rt_families->link = &description->next;
        rt_families = description;
    }
    return description;
}

void rt_description_free(struct rt_description *description)
{
    if (!description)
        return;
    if (description->link)
        *description->link = description->next;
    if (description->next)
        description->next->link = description->link;
    for (int t = 0; t < description->placement.rank; t++)
        release_map(description->placement.axes[t].map);
    free(description);
}

static struct rt_storage *storage_without_elements(const struct rt_array_spec *spec)
{
    struct rt_storage *storage = rt_allocate(sizeof *storage);

    *storage = (struct rt_storage){.n_users = 1, .shape = {spec->rank, 0, spec->bounds, 0}};
    return storage;
}

struct rt_array *rt_array_placed(const struct rt_array_spec *spec,
                                 const struct rt_placement *placement)
{
    static int64_t n_families;
    const struct rt_array *target = placement->target.array;
    const struct rt_description *leader = target ? target->storage->description : NULL;
    struct rt_placement own = leader ? resolve(placement) : *placement;
    int64_t family = leader ? leader->family : own.is_root ? ++n_families : 0;

    own.may_be_redistributed = family != 0;

    struct rt_description *description = rt_description_new(spec, &own, family);

    description->storage =
        (own.is_template ? storage_without_elements : rt_storage_new)(&description->spec);
    description->storage->description = description;
    return rt_array_of(description->storage);
}
