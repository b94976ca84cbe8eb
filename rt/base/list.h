/* Growable arrays. A zeroed list is empty; release one with free(list.items). */
#ifndef RT_BASE_LIST_H
#define RT_BASE_LIST_H

#include "rt/core.h"

#include <stdlib.h>

#define RT_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t n, capacity;                                                                        \
    }

/* Append a value, which must not be read through a pointer into the list. */
#define RT_PUSH(list, ...)                                                                         \
    ((list).items = rt_list_room((list).items, (list).n, &(list).capacity, sizeof *(list).items),  \
     (list).items[(list).n] = (__VA_ARGS__), (void)(list).n++)

#define RT_SORT(list, compare)                                                                     \
    ((list).n > 1 ? qsort((list).items, (list).n, sizeof *(list).items, compare) : (void)0)

#define RT_LIST_BYTES(list) ((list).n * sizeof *(list).items)

static inline void *rt_list_room(void *items, size_t n, size_t *capacity, size_t item_size)
{
    if (n < *capacity)
        return items;
    *capacity = 2 * n + 4;
    return rt_reallocate(items, *capacity, item_size);
}

#endif
