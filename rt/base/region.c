/* Union and difference of regions. Equal operations give equal lists, which is how a sender and a
 * receiver agree on a message's layout without talking.
 */
#include "rt/base/region.h"

int rt_box_subtract(int rank, const struct rt_box *box, const struct rt_box *hole,
                    struct rt_box *rest)
{
    struct rt_box core = *box;
    int n = 0;

    for (int a = rank - 1; a >= 0; a--) {
        if (core.lo[a] < hole->lo[a]) {
            rest[n] = core;
            rest[n++].hi[a] = hole->lo[a] - 1;
            core.lo[a] = hole->lo[a];
        }
        if (core.hi[a] > hole->hi[a]) {
            rest[n] = core;
            rest[n++].lo[a] = hole->hi[a] + 1;
            core.hi[a] = hole->hi[a];
        }
    }
    return n;
}

static void drop_patch(struct rt_region *region, size_t p)
{
    region->patches.items[p] = region->patches.items[--region->patches.n];
}

void rt_region_remove(struct rt_region *region, const struct rt_patch *patch)
{
    for (size_t p = region->patches.n; p-- > 0;) {
        struct rt_patch old = region->patches.items[p];
        rt_components common = old.components & patch->components;
        struct rt_box rest[2 * RT_MAX_RANK];

        if (!common || !rt_box_meets(region->rank, &old.box, &patch->box))
            continue;
        if (common == old.components)
            drop_patch(region, p);
        else
            region->patches.items[p].components &= ~common;

        int n = rt_box_subtract(region->rank, &old.box, &patch->box, rest);

        for (int r = 0; r < n; r++)
            RT_PUSH(region->patches, (struct rt_patch){rest[r], common});
    }
}

void rt_region_add(struct rt_region *region, const struct rt_patch *patch)
{
    if (!patch->components || rt_box_is_empty(region->rank, &patch->box))
        return;
    rt_region_remove(region, patch);
    RT_PUSH(region->patches, *patch);
}

/* Make "a" the union of "a" and "b", if that is a patch. */
static bool join(int rank, struct rt_patch *a, const struct rt_patch *b)
{
    int differences = a->components != b->components;

    for (int i = 0; i < rank; i++) {
        if (a->box.lo[i] == b->box.lo[i] && a->box.hi[i] == b->box.hi[i])
            continue;
        if (a->box.hi[i] + 1 != b->box.lo[i] && b->box.hi[i] + 1 != a->box.lo[i])
            return false;
        differences++;
    }
    if (differences > 1)
        return false;
    rt_box_include(rank, &a->box, &b->box);
    a->components |= b->components;
    return true;
}

void rt_region_simplify(struct rt_region *region)
{
    size_t before;

    do {
        before = region->patches.n;
        for (size_t a = 0; a < region->patches.n; a++)
            for (size_t b = region->patches.n - 1; b > a; b--)
                if (join(region->rank, &region->patches.items[a], &region->patches.items[b]))
                    drop_patch(region, b);
    } while (region->patches.n < before);
}

bool rt_take_span(rt_components *components, struct rt_span *span)
{
    if (!*components)
        return false;

    rt_components higher = *components & (*components + (*components & -*components));

    span->first = __builtin_ctzll(*components);
    span->n = __builtin_popcountll(*components ^ higher);
    *components = higher;
    return true;
}
