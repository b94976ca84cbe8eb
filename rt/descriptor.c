/* Questions about descriptors of any rank, and copies of the elements that they describe. */
#include "rt/descriptor.h"

#include "rt/alone.h"
#include "rt/storage.h"

#include <string.h>

static size_t descriptor_size(int rank)
{
    return offsetof(struct rt_pointer7, dim) + (size_t)rank * sizeof(struct rt_dim);
}

/* A descriptor that has never been set has rank 0 and no data. */
static struct rt_pointer7 load(const void *descriptor)
{
    struct rt_pointer7 array = {0};

    memcpy(&array, descriptor, descriptor_size(0));
    memcpy(&array, descriptor, descriptor_size(array.dtype.rank));
    return array;
}

static int64_t extent(const struct rt_pointer7 *array, int axis)
{
    return rt_extent(array->dim[axis].lower, array->dim[axis].upper);
}

static int64_t count(const struct rt_pointer7 *array)
{
    int64_t product = 1;

    for (int axis = 0; axis < array->dtype.rank; axis++)
        product *= extent(array, axis);
    return product;
}

static int64_t step_in_bytes(const struct rt_pointer7 *array, int axis)
{
    return array->dim[axis].stride * array->span;
}

bool rt_is_contiguous(const void *descriptor)
{
    struct rt_pointer7 array = load(descriptor);
    int64_t expected = (int64_t)array.dtype.element_size;

    for (int axis = 0; axis < array.dtype.rank; axis++) {
        if (extent(&array, axis) > 1 && step_in_bytes(&array, axis) != expected)
            return count(&array) == 0;
        expected *= extent(&array, axis);
    }
    return true;
}

bool rt_same_elements(const void *pointer, const void *target)
{
    struct rt_pointer7 a = load(pointer);
    struct rt_pointer7 b = load(target);

    if (!a.data || a.data != b.data || a.dtype.element_size == 0 ||
        a.dtype.element_size != b.dtype.element_size)
        return false;
    for (int axis = 0; axis < a.dtype.rank; axis++) {
        if (extent(&a, axis) == 0 || extent(&a, axis) != extent(&b, axis))
            return false;
        if (extent(&a, axis) > 1 && step_in_bytes(&a, axis) != step_in_bytes(&b, axis))
            return false;
    }
    return true;
}

static inline void copy_each(char *to, int64_t to_step, const char *from, int64_t from_step,
                             int64_t n, size_t size)
{
    for (int64_t i = 0; i < n; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

static void copy_row(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t n,
                     size_t size)
{
    if (to_step == from_step)
        memcpy(to, from, (size_t)n * size);
    else if (size == sizeof(double))
        copy_each(to, to_step, from, from_step, n, sizeof(double));
    else if (size == sizeof(float))
        copy_each(to, to_step, from, from_step, n, sizeof(float));
    else
        copy_each(to, to_step, from, from_step, n, size);
}

/* The runs along the first axis. An empty array has none. */
static int64_t count_rows(const struct rt_pointer7 *array)
{
    int64_t length = extent(array, 0);

    return length > 0 ? count(array) / length : 0;
}

/* The start of the row'th run along the first axis. */
static char *row_address(const struct rt_pointer7 *array, int64_t row)
{
    char *address = array->data;

    for (int axis = 1; axis < array->dtype.rank; axis++) {
        int64_t length = extent(array, axis);

        if (length == 0)
            break;
        address += row % length * step_in_bytes(array, axis);
        row /= length;
    }
    return address;
}

void *rt_pack(const void *descriptor, void **copy)
{
    struct rt_pointer7 array = load(descriptor);

    if (!array.data || rt_is_contiguous(descriptor))
        return array.data;

    size_t size = array.dtype.element_size;
    int64_t n = extent(&array, 0);
    char *packed = rt_new(count(&array), size);

    for (int64_t row = 0, rows = count_rows(&array); row < rows; row++)
        copy_row(packed + (size_t)(row * n) * size, (int64_t)size, row_address(&array, row),
                 step_in_bytes(&array, 0), n, size);
    *copy = packed;
    return packed;
}

void rt_unpack(const void *descriptor, const void *copy)
{
    if (!copy)
        return;

    struct rt_pointer7 array = load(descriptor);
    size_t size = array.dtype.element_size;
    int64_t n = extent(&array, 0);

    for (int64_t row = 0, rows = count_rows(&array); row < rows; row++)
        copy_row(row_address(&array, row), step_in_bytes(&array, 0),
                 (const char *)copy + (size_t)(row * n) * size, (int64_t)size, n, size);
}

void rt_redescribe(void *result, const void *descriptor, bool contiguous, void **copy)
{
    struct rt_pointer7 array = load(descriptor);
    int64_t size = (int64_t)array.dtype.element_size;
    bool is_packed = contiguous || size == 0 || array.span % size != 0;
    int64_t dense_stride = 1;

    if (is_packed)
        array.data = rt_pack(descriptor, copy);
    array.offset = 0;
    for (int axis = 0; axis < array.dtype.rank; axis++) {
        struct rt_dim *dim = &array.dim[axis];

        dim->stride = is_packed ? dense_stride : step_in_bytes(&array, axis) / size;
        dense_stride *= extent(&array, axis);
        array.offset -= dim->lower * dim->stride;
    }
    array.span = size;
    memcpy(result, &array, descriptor_size(array.dtype.rank));
}

void rt_adopt_described(const void *descriptor)
{
    if (!descriptor || rt_size() == 1)
        return;

    struct rt_pointer7 array = load(descriptor);
    void *copy = NULL;

    if (rt_adopt(rt_pack(descriptor, &copy), count(&array) * (int64_t)array.dtype.element_size))
        rt_unpack(descriptor, copy);
    free(copy);
}
