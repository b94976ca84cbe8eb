/* The one rule by which tiles, scratch, staging buffers and messages are laid out. */
#include "rt/base/place.h"

#include "rt/base/pages.h"

enum { ALIASING_BYTES = 2048 }; /* strides that are multiples of this fall on two cache sets */

struct rt_span rt_shape_all_components(const struct rt_shape *shape)
{
    int64_t n = 1;

    for (int a = 0; a < shape->rank; a++)
        if (rt_has_axis(shape->component_axes, a))
            n *= rt_box_extent(&shape->bounds, a);
    return (struct rt_span){0, (int)n};
}

int rt_shape_first_axis(const struct rt_shape *shape)
{
    int axis = __builtin_ctz(~shape->component_axes);

    return axis < shape->rank ? axis : -1;
}

void rt_shape_flatten(const struct rt_shape *shape, struct rt_box *box)
{
    for (int a = 0; a < shape->rank; a++)
        if (rt_has_axis(shape->component_axes, a)) {
            box->lo[a] = shape->bounds.lo[a];
            box->hi[a] = rt_smaller(box->lo[a], shape->bounds.hi[a]);
        }
}

int64_t rt_place_offset(const struct rt_place *place, const struct rt_shape *shape,
                        const int64_t *index)
{
    int64_t elements = 0;

    for (int a = 0; a < shape->rank; a++)
        elements += index[a] * place->stride[a];
    return place->offset + elements * (int64_t)shape->element_size;
}

int64_t rt_place_component_stride(const struct rt_place *place, const struct rt_shape *shape)
{
    return shape->component_axes ? place->stride[__builtin_ctz(shape->component_axes)] : 0;
}

/* The number of elements that rows are a multiple of. */
static int64_t row_unit(enum rt_padding padding, int64_t width, int64_t element_size)
{
    int64_t unit = RT_CACHE_LINE / rt_gcd(RT_CACHE_LINE, element_size);
    bool is_cheap = 2 * (rt_round_up(width, unit) - width) <= width;

    return padding == RT_PADDED || (padding == RT_PADDED_CHEAP && is_cheap) ? unit : 1;
}

/* The stride of the axis that follows "extent" steps of "stride". */
static int64_t next_stride(int64_t stride, int64_t extent, int64_t unit, int64_t element_size)
{
    int64_t next;
    int64_t bytes;

    if (__builtin_mul_overflow(stride, extent, &next) ||
        __builtin_mul_overflow(next, 2 * element_size, &bytes))
        rt_fatal("cannot allocate an array: its size overflows");
    return unit > 1 && next > 0 && next * element_size % ALIASING_BYTES == 0 ? next + unit : next;
}

int64_t rt_place_lay_out(struct rt_place *place, const struct rt_shape *shape,
                         const struct rt_box *box, const struct rt_layout *layout)
{
    int64_t size = (int64_t)shape->element_size;
    int inner = layout->inner;
    int64_t width = inner < 0 ? 1 : rt_box_extent(box, inner);
    int64_t unit = inner < 0 ? 1 : row_unit(layout->padding, width, size);
    int64_t pitch = next_stride(1, rt_round_up(width, unit), unit, size);
    int64_t component_stride = pitch;
    int64_t stride = next_stride(pitch, layout->span.n, unit, size);
    int64_t lead = 0;

    *place = (struct rt_place){0};
    for (int a = 0; a < shape->rank; a++) {
        if (a == inner) {
            int64_t before = layout->aligned - box->lo[a];

            place->stride[a] = 1;
            lead = rt_round_up(before, unit) - before;
        } else if (rt_has_axis(shape->component_axes, a)) {
            place->stride[a] = component_stride;
            component_stride *= rt_box_extent(&shape->bounds, a);
        } else {
            place->stride[a] = stride;
            stride = next_stride(stride, rt_box_extent(box, a), unit, size);
        }
    }
    place->offset =
        (lead - layout->span.first * pitch) * size - rt_place_offset(place, shape, box->lo);
    return (lead + stride) * size;
}
