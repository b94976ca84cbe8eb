/* Copying a box of elements between two places, described once and run often. */
#ifndef RT_BASE_COPY_H
#define RT_BASE_COPY_H

#include "rt/base/place.h"

/* A loop of "n" steps, with strides in bytes. */
struct rt_copy_loop {
    int64_t n, to, from;
};

struct rt_copy {
    int to_memory, from_memory;
    int64_t to, from; /* byte offsets of the first element */
    int64_t run;      /* bytes that are contiguous at both ends */
    /* The destination is contiguous along loop 0 and the source along loop 1. */
    bool is_transpose;
    int n_loops;                            /* 0 if the whole copy is one run */
    struct rt_copy_loop loops[RT_MAX_RANK]; /* innermost first */
};

/* The box is not empty. It is flat, unless the span is RT_ONE_COMPONENT. */
struct rt_copy rt_copy_describe(const struct rt_shape *shape, const struct rt_box *box,
                                struct rt_span span, const struct rt_place *to,
                                const struct rt_place *from);

#define RT_ONE_COMPONENT ((struct rt_span){0, 1})

/* "to" and "from" are the starts of the two memories. */
void rt_copy_run(const struct rt_copy *copy, char *to, const char *from);

#endif
