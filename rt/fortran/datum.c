/* Reading, assigning and traversing the operands that an rt_datum describes. */
#include "rt/fortran/datum.h"

#include "rt/array.h"
#include "rt/fortran/quad.h"

#include <string.h>

/* Descriptors of all ranks begin alike. */
static struct rt_descriptor1 head_of(const void *descriptor)
{
    struct rt_descriptor1 head;

    memcpy(&head, descriptor, sizeof head);
    return head;
}

struct rt_datum *rt_datum_of_array(struct rt_datum *datum, int kind, const void *descriptor)
{
    if (descriptor) {
        struct rt_descriptor1 head = head_of(descriptor);

        *datum = (struct rt_datum){(enum rt_type_code)head.dtype.type, kind,
                                   (int64_t)head.dtype.element_size, head.data, descriptor};
    }
    return datum;
}

int rt_datum_rank(const struct rt_datum *datum)
{
    return datum->descriptor ? head_of(datum->descriptor).dtype.rank : 0;
}

const struct rt_dim *rt_datum_axis(const struct rt_datum *array, int axis)
{
    const char *axes = (const char *)array->descriptor + offsetof(struct rt_descriptor1, dim);

    return (const struct rt_dim *)axes + axis;
}

static int64_t extent_of(const struct rt_datum *array, int axis)
{
    const struct rt_dim *dim = rt_datum_axis(array, axis);

    return dim->upper < dim->lower ? 0 : dim->upper - dim->lower + 1;
}

static int64_t byte_stride_of(const struct rt_datum *array, int axis)
{
    return rt_datum_axis(array, axis)->stride * array->size;
}

int64_t rt_datum_count(const struct rt_datum *datum)
{
    int64_t count = 1;

    for (int a = rt_datum_rank(datum) - 1; a >= 0; a--)
        count *= extent_of(datum, a);
    return count;
}

int64_t rt_datum_integer(const struct rt_datum *datum)
{
    switch (datum->kind) {
    case 1:
        return *(const int8_t *)datum->address;
    case 2:
        return *(const int16_t *)datum->address;
    case 4:
        return *(const int32_t *)datum->address;
    default:
        return *(const int64_t *)datum->address;
    }
}

int32_t rt_datum_integer_or(const struct rt_datum *datum, int32_t fallback)
{
    return rt_datum_is_present(datum) ? (int32_t)rt_datum_integer(datum) : fallback;
}

char *rt_datum_text(const struct rt_datum *datum)
{
    return datum ? datum->address : NULL;
}

size_t rt_datum_length(const struct rt_datum *datum)
{
    return rt_datum_is_present(datum) ? (size_t)datum->size : 0;
}

void rt_datum_set_integer(const struct rt_datum *datum, int64_t value)
{
    if (!rt_datum_is_present(datum))
        return;
    if (datum->type == RT_TYPE_REAL)
        rt_datum_set_real(datum, (double)value);
    else if (datum->kind == 1)
        *(int8_t *)datum->address = (int8_t)value;
    else if (datum->kind == 2)
        *(int16_t *)datum->address = (int16_t)value;
    else if (datum->kind == 4)
        *(int32_t *)datum->address = (int32_t)value;
    else
        *(int64_t *)datum->address = value;
}

void rt_datum_set_real(const struct rt_datum *datum, double value)
{
    if (!rt_datum_is_present(datum))
        return;
    if (datum->kind == 4)
        *(float *)datum->address = (float)value;
    else if (datum->kind == 8)
        *(double *)datum->address = value;
    else if (datum->kind == 10)
        *(long double *)datum->address = value;
    else
        *(rt_quad *)datum->address = value;
}

struct rt_datum rt_datum_element(const struct rt_datum *array, int64_t position)
{
    struct rt_datum element = *array;

    element.address = (char *)array->address + position * byte_stride_of(array, 0);
    element.descriptor = NULL;
    return element;
}

void rt_datum_set_integers(const struct rt_datum *array, const int64_t *values, int64_t n_values)
{
    for (int64_t i = 0; rt_datum_is_present(array) && i < n_values && i < extent_of(array, 0);
         i++) {
        struct rt_datum element = rt_datum_element(array, i);

        rt_datum_set_integer(&element, values[i]);
    }
}

void rt_datum_for_each_run(const struct rt_datum *datum, rt_run_visitor *visit, void *user)
{
    int64_t position[RT_MAX_RANK] = {0};
    int64_t count = 1;
    int rank = rt_datum_rank(datum);
    int outer = 0; /* the first axis that a run does not span */
    char *first = datum->address;

    while (outer < rank &&
           (extent_of(datum, outer) == 1 || rt_datum_axis(datum, outer)->stride == count))
        count *= extent_of(datum, outer++);
    for (int64_t left = rt_datum_count(datum); left > 0; left -= count) {
        visit(datum, first, count, user);
        for (int a = outer; a < rank; a++) {
            first += byte_stride_of(datum, a);
            if (++position[a] < extent_of(datum, a))
                break;
            first -= position[a] * byte_stride_of(datum, a);
            position[a] = 0;
        }
    }
}
