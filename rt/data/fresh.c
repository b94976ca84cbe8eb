/* The record of fresh shadows. It may forget, which only costs messages. */
#include "rt/data/fresh.h"

#include <string.h>

enum { MOST_ENTRIES = 128 };

void rt_fresh_add(struct rt_fresh_list *list, int rank, const struct rt_fresh *fresh)
{
    struct rt_fresh rest = *fresh;

    for (size_t e = 0; e < list->entries.n && rest.points.components; e++) {
        const struct rt_fresh *old = &list->entries.items[e];

        if (memcmp(old->distance, fresh->distance, sizeof old->distance) == 0 &&
            rt_box_contains(rank, &old->points.box, &fresh->points.box))
            rest.points.components &= ~old->points.components;
    }
    if (!rest.points.components)
        return;
    if (list->entries.n == MOST_ENTRIES)
        list->entries.n = 0;
    RT_PUSH(list->entries, rest);
}

void rt_fresh_spoil(struct rt_fresh_list *list, int rank, const struct rt_patch *written)
{
    size_t n = 0;

    for (size_t e = 0; e < list->entries.n; e++) {
        struct rt_fresh *entry = &list->entries.items[e];
        struct rt_box elements = rt_box_shifted(rank, &entry->points.box, entry->distance);

        if (rt_box_meets(rank, &elements, &written->box))
            entry->points.components &= ~written->components;
        if (entry->points.components)
            list->entries.items[n++] = *entry;
    }
    list->entries.n = n;
}

void rt_fresh_discount(const struct rt_fresh_list *list, const struct rt_box *tile,
                       struct rt_region *wanted)
{
    for (size_t e = 0; e < list->entries.n && wanted->patches.n > 0; e++) {
        const struct rt_fresh *entry = &list->entries.items[e];
        struct rt_patch held = entry->points;

        if (!rt_box_clip(wanted->rank, &held.box, tile))
            continue;
        held.box = rt_box_shifted(wanted->rank, &held.box, entry->distance);
        rt_region_remove(wanted, &held);
    }
}
