/* Where the elements of an index space lie in memory. */
#ifndef RT_BASE_PLACE_H
#define RT_BASE_PLACE_H

#include "rt/base/region.h"

/* An index space. In a FLAT box of it each component axis is at its lower bound, and a mask or a
 * span says which components are meant.
 */
struct rt_shape {
    int rank;
    size_t element_size;
    struct rt_box bounds;
    unsigned component_axes;
};

/* Element i is at byte offset + element_size * sum(i[a] * stride[a]) of one of several memories,
 * whose addresses are known only when the place is used.
 */
struct rt_place {
    int memory;
    int64_t offset;
    int64_t stride[RT_MAX_RANK];
};

enum rt_padding {
    RT_DENSE,
    RT_PADDED,      /* rows are whole cache lines, and no stride maps onto a few cache sets */
    RT_PADDED_CHEAP /* the same, unless rows are so short that it would waste a third */
};

/* Axis "inner" is contiguous, then come the components, then the other axes in their order. */
struct rt_layout {
    int inner;
    enum rt_padding padding;
    int64_t aligned;     /* if padded, this index of the inner axis starts a cache line */
    struct rt_span span; /* the components that are stored */
};

struct rt_span rt_shape_all_components(const struct rt_shape *shape);
/* The first axis that is not a component axis, or -1. */
int rt_shape_first_axis(const struct rt_shape *shape);
void rt_shape_flatten(const struct rt_shape *shape, struct rt_box *box);

/* Set "place" to hold the flat box from byte 0 on, and return the number of bytes that it takes. */
int64_t rt_place_lay_out(struct rt_place *place, const struct rt_shape *shape,
                         const struct rt_box *box, const struct rt_layout *layout);

int64_t rt_place_offset(const struct rt_place *place, const struct rt_shape *shape,
                        const int64_t *index);
int64_t rt_place_component_stride(const struct rt_place *place, const struct rt_shape *shape);

#endif
