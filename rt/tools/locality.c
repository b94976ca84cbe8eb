/* Holding a program to its LOCAL and RESIDENT, as if only REFLECT and EXT_HOME filled shadows.
 *
 * Every rank keeps a digest of the value that each element in some shadow had when it was copied.
 */
#include "rt/data/storage.h"
#include "rt/tools/check.h"
#include "rt/tools/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 512 };

struct copy {
    uint64_t key, value;
    const char *where; /* of the directive or assignment that made it; NULL if none did */
};

static struct rt_table copies = {.entry_size = sizeof(struct copy)};

/* In the storage's indices. */
static struct rt_box box_between(const struct rt_array *array, const int64_t *a, const int64_t *b)
{
    struct rt_box box = {{0}, {0}};

    for (int axis = 0; axis < array->storage->shape.rank; axis++) {
        box.lo[axis] = rt_smaller(a[axis], b[axis]) - array->shift[axis];
        box.hi[axis] = rt_larger(a[axis], b[axis]) - array->shift[axis];
    }
    return box;
}

static struct copy *copy_of(const struct rt_array *array, const int64_t *index)
{
    const struct rt_box point = box_between(array, index, index);

    return rt_table_entry(&copies, rt_digest((uintptr_t)array->storage, point.lo, sizeof point.lo));
}

static void note_copy(const char *where, const struct rt_array *array, const int64_t *index,
                      const void *value)
{
    struct copy *copy = copy_of(array, index);

    copy->where = where;
    copy->value = rt_digest(0, value, array->storage->shape.element_size);
}

static void note_box(const char *where, struct rt_array *array, struct rt_box box)
{
    const struct rt_shape *shape = &array->storage->shape;

    if (!rt_box_clip(shape->rank, &box, &array->bounds))
        return;

    char *values = rt_allocate((size_t)rt_box_volume(shape->rank, &box) * shape->element_size);
    const char *value = values;
    struct rt_box at = box;

    rt_array_gather(array, &box, NULL, values);
    do {
        note_copy(where, array, at.lo, value);
        value += shape->element_size;
    } while (rt_box_step(shape->rank, &box, at.lo));
    free(values);
}

void rt_note_reflect(const char *where, struct rt_array *array, const int64_t *shadow)
{
    for (int axis = 0; axis < array->storage->shape.rank; axis++, shadow += 2) {
        const struct rt_cut *cut = &array->storage->tiling.cuts[axis];

        for (size_t r = 1; r < cut->ranges.n; r++) {
            const int64_t edge = cut->ranges.items[r].lo + array->shift[axis];
            struct rt_box slab = array->bounds;

            slab.lo[axis] = edge - shadow[0];
            slab.hi[axis] = edge + shadow[1] - 1;
            note_box(where, array, slab);
        }
    }
}

void rt_note_refresh(const char *where, struct rt_array *array, const int64_t *index)
{
    note_copy(where, array, index, rt_array_get(array, index));
}

/* The first rank that owns a part of both boxes, or -1. */
static int common_owner(const struct rt_array *a, const struct rt_box *of_a,
                        const struct rt_array *b, const struct rt_box *of_b)
{
    for (struct rt_walk x = rt_walk_begin(&a->storage->tiling, of_a); rt_walk_next(&x);)
        for (struct rt_walk y = rt_walk_begin(&b->storage->tiling, of_b); rt_walk_next(&y);)
            if (x.tile.owner == y.tile.owner)
                return x.tile.owner;
    return -1;
}

static const char *part_name(char *text, const char *name, const struct rt_array *array,
                             const int64_t *first, const int64_t *last)
{
    char *end = text + sprintf(text, "%.64s", name);

    for (int axis = 0; axis < array->storage->shape.rank; axis++) {
        end += sprintf(end, "%s%" PRId64, axis ? ", " : "(", first[axis]);
        if (last[axis] != first[axis])
            end += sprintf(end, ":%" PRId64, last[axis]);
    }
    stpcpy(end, ")");
    return text;
}

static void check_shadow(const char *where, const char *directive, const char *name,
                         struct rt_array *array, const int64_t *index, int holder)
{
    const uint64_t value =
        rt_digest(0, rt_array_get(array, index), array->storage->shape.element_size);
    const struct copy *copy = copy_of(array, index);
    char element[NAME_BYTES];

    if (!copy->where || copy->value != value)
        rt_fatal("%s: check failed: stale shadow: LOCAL at %s has rank %d read %s from its shadow, "
                 "but %s%s",
                 where, directive, holder, part_name(element, name, array, index, index),
                 copy->where ? "it has changed since it was copied at "
                             : "no REFLECT has filled that",
                 copy->where ? copy->where : "");
}

void rt_check_held(const char *where, bool is_local, const char *directive, const char *home_name,
                   const struct rt_array *home, const int64_t *first, const int64_t *last,
                   const char *name, struct rt_array *array, const int64_t *index,
                   const int64_t *shadow)
{
    const struct rt_shape *shape = &array->storage->shape;
    const struct rt_box active = box_between(home, first, last),
                        point = box_between(array, index, index);
    struct rt_box near = point;
    char texts[2][NAME_BYTES];

    if (!rt_box_contains(shape->rank, &shape->bounds, &point) ||
        !rt_box_meets(home->storage->shape.rank, &home->storage->shape.bounds, &active) ||
        common_owner(home, &active, array, &point) >= 0)
        return;
    for (int axis = 0; axis < shape->rank; axis++, shadow += 2) {
        near.lo[axis] -= shadow[1];
        near.hi[axis] += shadow[0];
    }

    const int holder = common_owner(home, &active, array, &near);

    if (holder < 0)
        rt_fatal("%s: check failed: %s at %s is false: %s lies on rank %d, but the statement runs "
                 "with %s on rank %d",
                 where, is_local ? "LOCAL" : "RESIDENT", directive,
                 part_name(texts[0], name, array, index, index),
                 rt_tile_at(&array->storage->tiling, point.lo).owner,
                 part_name(texts[1], home_name, home, first, last),
                 rt_tile_at(&home->storage->tiling, active.lo).owner);
    if (is_local)
        check_shadow(where, directive, name, array, index, holder);
}
