/* Lists of runs of elements, and copies between them and a buffer. */
#ifndef RT_IRREGULAR_RUNS_H
#define RT_IRREGULAR_RUNS_H

#include "rt/base/list.h"

#include <stdint.h>

struct rt_interval {
    int64_t start, length;
};

struct rt_runs {
    RT_LIST(struct rt_interval) list;
    int64_t total;
};

/* Append a run, or lengthen the last. */
static inline void rt_runs_add(struct rt_runs *runs, int64_t start, int64_t length)
{
    struct rt_interval *last = runs->list.n > 0 ? &runs->list.items[runs->list.n - 1] : NULL;

    runs->total += length;
    if (last && last->start + last->length == start)
        last->length += length;
    else
        RT_PUSH(runs->list, (struct rt_interval){start, length});
}

/* In these, runs are of bytes of "memory". */
void rt_runs_pack(const struct rt_runs *runs, const char *memory, char *buffer);
void rt_runs_unpack(const struct rt_runs *runs, char *memory, const char *buffer);
/* Unpack only the bytes in which "buffer" differs from "old". */
void rt_runs_merge(const struct rt_runs *runs, char *memory, const char *buffer, const char *old);

/* memcpy, without a call for the usual sizes of an element. */
static inline void rt_move(char *to, const char *from, int64_t bytes)
{
    if (bytes == sizeof(int64_t))
        __builtin_memcpy(to, from, sizeof(int64_t));
    else if (bytes == sizeof(int32_t))
        __builtin_memcpy(to, from, sizeof(int32_t));
    else
        __builtin_memcpy(to, from, (size_t)bytes);
}

#endif
