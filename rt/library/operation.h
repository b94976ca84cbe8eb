/* The operations of scans, on dense elements of each type. */
#ifndef RT_LIBRARY_OPERATION_H
#define RT_LIBRARY_OPERATION_H

#include "rt/library/slice.h"

/* Elements of one segment, which lie at 0, step, 2 * step and so on. */
struct rt_stretch {
    void *to;
    const void *from; /* may be "to" */
    int64_t n, step;
    size_t size;          /* of an element */
    void *total;          /* of the segment so far... */
    bool starts;          /* ...unless the stretch starts it */
    const void *identity; /* NULL unless the scan is exclusive */
};

struct rt_operation {
    void (*scan)(const struct rt_stretch *stretch);
    /* data[i] = total op data[i], for elements of "size" bytes. */
    void (*prepend)(void *data, int64_t n, const void *total, size_t size);
};

/* "name" is that of a reduction intrinsic, or "copy". */
const struct rt_operation *rt_operation_find(const struct rt_datum *name,
                                             const struct rt_slice *elements);

#endif
