/* Whether the ranks hold the same bytes in a replicated variable. */
#include "rt/base/message.h"
#include "rt/core.h"
#include "rt/tools/check.h"
#include "rt/tools/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 64 };

static void keep_lesser(const void *context, const void *earlier, void *later)
{
    (void)context;
    if (*(const int *)earlier < *(int *)later)
        *(int *)later = *(const int *)earlier;
}

/* The first rank whose bytes are not rank 0's, or the number of ranks. */
static int first_dissenter(const void *data, size_t size)
{
    const uint64_t own = rt_digest(0, data, data ? size : 0);
    uint64_t first = own;

    rt_broadcast(&first, sizeof first);

    int rank = own == first ? rt_size() : rt_rank();

    rt_combine_all(&rank, sizeof rank, keep_lesser, NULL);
    return rank;
}

bool rt_is_agreed(const void *data, int64_t size)
{
    return !rt_is_partitioned() && first_dissenter(data, (size_t)size) == rt_size();
}

static const char *number_text(char *text, const char *bytes, size_t size, bool is_real)
{
    union {
        float single;
        double real;
        int32_t narrow;
        int64_t wide;
    } value = {.wide = 0};

    memcpy(&value, bytes, size);
    if (is_real)
        sprintf(text, "%.17g", size == sizeof(float) ? value.single : value.real);
    else
        sprintf(text, "%" PRId64, size == sizeof(int32_t) ? value.narrow : value.wide);
    return text;
}

void rt_check_agreed(const char *where, const char *what, const void *data, int64_t size, int kind,
                     bool is_real)
{
    const int other = rt_is_partitioned() ? rt_size() : first_dissenter(data, (size_t)size);

    if (other == rt_size())
        return;

    char *theirs = rt_allocate((size_t)size), *ours = rt_allocate((size_t)size);
    char texts[2][TEXT_BYTES];
    size_t at = 0;

    rt_broadcast_from(other, memcpy(theirs, data, (size_t)size), (size_t)size);
    rt_broadcast(memcpy(ours, data, (size_t)size), (size_t)size);
    while (memcmp(ours + at, theirs + at, (size_t)kind) == 0)
        at += (size_t)kind;
    rt_fatal("%s: check failed: replicated values differ: %s %s %s on rank 0 and %s on rank %d",
             where, what, size == kind ? "is" : "holds",
             number_text(texts[0], ours + at, (size_t)kind, is_real),
             number_text(texts[1], theirs + at, (size_t)kind, is_real), other);
}
