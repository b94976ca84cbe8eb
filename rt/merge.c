/* Merging changed bytes, and selecting one rank's values. */
#include "rt/merge.h"

#include "rt/base/box.h"
#include "rt/base/message.h"
#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_COLLECTIVE = 1 << 20 };

void *rt_merge_begin(void *data, size_t size)
{
    /* Elements that are not yet defined may differ between ranks, which would hide changes. */
    rt_broadcast(data, size);
    return memcpy(rt_allocate(size), data, size);
}

static void toggle(unsigned char *restrict bytes, const unsigned char *restrict bits, size_t size)
{
    for (size_t b = 0; b < size; b++)
        bytes[b] ^= bits[b];
}

static void unite(const void *size, const void *earlier, void *later)
{
    const size_t end = *(const size_t *)size;

    for (size_t b = 0; b < end; b++)
        ((unsigned char *)later)[b] |= ((const unsigned char *)earlier)[b];
}

void rt_merge_end(void *snapshot, void *data, size_t size)
{
    toggle(data, snapshot, size);
    for (size_t done = 0, part; done < size; done += part) {
        part = (size_t)rt_smaller((int64_t)(size - done), BYTES_PER_COLLECTIVE);
        rt_combine_all((char *)data + done, part, unite, &part);
    }
    toggle(data, snapshot, size);
    free(snapshot);
}

/* A rank's keys, then its values. */
struct candidate {
    int n_keys;
    size_t size;
};

static void keep_greater(const void *context, const void *earlier, void *later)
{
    const struct candidate *candidate = context;
    long double a = 0, b = 0;

    for (int k = 0; k < candidate->n_keys && !(a < b) && !(a > b); k++) {
        memcpy(&a, (const long double *)earlier + k, sizeof a);
        memcpy(&b, (const long double *)later + k, sizeof b);
    }
    if (a > b)
        memcpy(later, earlier, candidate->size);
}

void rt_select(int n_keys, const long double *keys, int n_values, const struct rt_value *values)
{
    const size_t key_bytes = (size_t)n_keys * sizeof *keys;
    struct candidate candidate = {n_keys, key_bytes};

    if (rt_size() == 1)
        return;
    for (int v = 0; v < n_values; v++)
        candidate.size += values[v].size;

    char *packed = memcpy(rt_allocate(candidate.size), keys, key_bytes);
    char *next = packed + key_bytes;

    for (int v = 0; v < n_values; next += values[v++].size)
        memcpy(next, values[v].data, values[v].size);
    rt_combine_all(packed, candidate.size, keep_greater, &candidate);
    next = packed + key_bytes;
    for (int v = 0; v < n_values; next += values[v++].size)
        memcpy(values[v].data, next, values[v].size);
    free(packed);
}
