/* The operations of scans, on dense elements of each type. */
#ifndef RT_LIBRARY_OPERATION_H
#define RT_LIBRARY_OPERATION_H

#include "rt/library/slice.h"

/* "size" is that of an element. */
struct rt_operation {
    /* For each i in turn, total = total op from[i], and to[i] = total after that, or before it if
     * "is_exclusive". i starts at 0, and falls if "size" is negative. "to" may be "from".
     */
    void (*scan)(void *to, const void *from, int64_t n, void *total, bool is_exclusive,
                 int64_t size);
    /* data[i] = total op data[i]. */
    void (*prepend)(void *data, int64_t n, const void *total, size_t size);
};

/* "name" is that of a reduction intrinsic, or "copy". */
const struct rt_operation *rt_operation_find(const struct rt_datum *name,
                                             const struct rt_slice *elements);

#endif
