/* Copies between runs and a buffer. The runs are scattered, so later ones are prefetched. */
#include "rt/irregular/runs.h"

#include <string.h>

enum { LOOK_AHEAD = 16 };

static const struct rt_interval *fetch_run(const struct rt_runs *runs, size_t r, const char *memory)
{
    if (r + LOOK_AHEAD < runs->list.n)
        __builtin_prefetch(memory + runs->list.items[r + LOOK_AHEAD].start);
    return &runs->list.items[r];
}

void rt_runs_pack(const struct rt_runs *runs, const char *memory, char *buffer)
{
    for (size_t r = 0; r < runs->list.n; r++) {
        const struct rt_interval *run = fetch_run(runs, r, memory);

        rt_move(buffer, memory + run->start, run->length);
        buffer += run->length;
    }
}

void rt_runs_unpack(const struct rt_runs *runs, char *memory, const char *buffer)
{
    for (size_t r = 0; r < runs->list.n; r++) {
        const struct rt_interval *run = fetch_run(runs, r, memory);

        rt_move(memory + run->start, buffer, run->length);
        buffer += run->length;
    }
}

static void merge_bytes(char *restrict to, const char *restrict from, const char *restrict old,
                        int64_t n)
{
    for (int64_t b = 0; b < n; b++) {
        char kept = to[b];

        to[b] = (char)(from[b] == old[b] ? kept : from[b]);
    }
}

void rt_runs_merge(const struct rt_runs *runs, char *memory, const char *buffer, const char *old)
{
    for (size_t r = 0; r < runs->list.n; r++) {
        const struct rt_interval *run = fetch_run(runs, r, memory);

        merge_bytes(memory + run->start, buffer, old, run->length);
        buffer += run->length;
        old += run->length;
    }
}
