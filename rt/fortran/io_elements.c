/* Reads single elements of distributed arrays. Their values wait, to reach the owners in batches.
 */
#include "rt/core.h"
#include "rt/fortran/io_state.h"

#include <stdlib.h>
#include <string.h>

struct rt_io_element {
    struct rt_array *array;
    int64_t index[RT_MAX_RANK];
    _Alignas(max_align_t) char value[];
};

/* What the element holds once those that wait are stored. */
static const void *current_value(const struct rt_io *io, const struct rt_io_element *element)
{
    for (int i = io->n_waiting - 1; i >= 0; i--) {
        const struct rt_io_element *other = io->waiting[i];

        if (other->index[0] == element->index[0] && other->array == element->array &&
            memcmp(other->index, element->index, sizeof other->index) == 0)
            return other->value;
    }
    return rt_array_get(element->array, element->index);
}

void rt_io_element(struct rt_io *io, const struct rt_section *place)
{
    struct rt_datum datum = *place->element;
    struct rt_io_element *element = rt_allocate(sizeof *element + (size_t)datum.size);

    element->array = place->array;
    for (int a = 0; a < RT_MAX_RANK; a++)
        element->index[a] = place->axes[a].first;
    if (rt_io_may_skip_items(io))
        memcpy(element->value, current_value(io, element), (size_t)datum.size);
    datum.address = element->value;
    rt_io_item(io, &datum);
    io->waiting[io->n_waiting++] = element;
    if (!io->is_shared || io->n_waiting == RT_IO_MOST_WAITING)
        rt_io_settle(io);
}

void rt_io_store_elements(struct rt_io *io)
{
    for (int i = 0; i < io->n_waiting; i++) {
        struct rt_io_element *element = io->waiting[i];

        rt_array_put(element->array, element->index, element->value);
        free(element);
    }
    io->n_waiting = 0;
}
