/* A radix sort that starts at the highest bit in which records differ, and a merge of runs. */
#include "rt/library/record.h"

#include "rt/base/box.h"
#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INSERTED = 24, MAX_DIGIT_BITS = 11, WORD_BITS = 64 };

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void move(uint64_t *to, const uint64_t *from, int words)
{
    for (int w = 0; w < words; w++)
        to[w] = from[w];
}

/* Sort into another list. It is quick if no record is far from its place. */
SPECIALISED void insert_all(uint64_t *to, const uint64_t *from, int64_t n, int words)
{
    for (int64_t i = 0; i < n; i++, from += words) {
        uint64_t *hole = to + i * words;

        for (; hole > to && rt_record_compare(hole - words, from, words) > 0; hole -= words)
            move(hole, hole - words, words);
        move(hole, from, words);
    }
}

/* Some bits of one word. */
struct digit {
    int word, shift;
    uint64_t mask; /* 0 if all records are equal */
};

SPECIALISED struct digit highest_digit(const uint64_t *records, int64_t n, int words)
{
    for (int w = 0; w < words; w++) {
        uint64_t differing = 0;

        for (int64_t i = 1; i < n; i++)
            differing |= records[i * words + w] ^ records[w];
        if (!differing)
            continue;

        const int top = WORD_BITS - __builtin_clzll(differing);
        const int bits = (int)rt_smaller(rt_smaller(top, MAX_DIGIT_BITS),
                                         WORD_BITS - __builtin_clzll((uint64_t)n));

        return (struct digit){w, top - bits, (UINT64_C(1) << bits) - 1};
    }
    return (struct digit){0};
}

/* Move the records to "to" in the order of a digit, and return where each of its values ends. */
SPECIALISED int64_t *distribute(uint64_t *to, const uint64_t *from, int64_t n, int words,
                                struct digit digit)
{
    int64_t *next = rt_allocate_zeroed(digit.mask + 2, sizeof *next);

    for (int64_t i = 0; i < n; i++)
        next[(from[i * words + digit.word] >> digit.shift & digit.mask) + 1]++;
    for (uint64_t value = 0; value < digit.mask; value++)
        next[value + 1] += next[value];
    for (int64_t i = 0; i < n; i++, from += words)
        move(to + words * next[from[digit.word] >> digit.shift & digit.mask]++, from, words);
    return next;
}

SPECIALISED void sort_sized(uint64_t *records, uint64_t *spare, int64_t n, int words)
{
    if (n <= MAX_INSERTED) {
        memcpy(spare, records, (size_t)(n * words) * sizeof *records);
        insert_all(records, spare, n, words);
        return;
    }

    const struct digit digit = highest_digit(records, n, words);

    if (!digit.mask)
        return;

    int64_t *ends = distribute(spare, records, n, words, digit);
    int64_t done = 0;

    /* Large buckets are sorted on their own, and runs of small ones together. */
    for (int64_t first = 0, value = 0; first < n; first = ends[value++]) {
        const int64_t count = ends[value] - first;

        if (count <= MAX_INSERTED)
            continue;
        insert_all(records + done * words, spare + done * words, first - done, words);
        rt_records_sort(spare + first * words, records + first * words, count, words);
        memcpy(records + first * words, spare + first * words,
               (size_t)(count * words) * sizeof *records);
        done = ends[value];
    }
    insert_all(records + done * words, spare + done * words, n - done, words);
    free(ends);
}

void rt_records_sort(uint64_t *records, uint64_t *spare, int64_t n, int words)
{
    if (words == 1)
        sort_sized(records, spare, n, 1);
    else if (words == 2)
        sort_sized(records, spare, n, 2);
    else
        sort_sized(records, spare, n, words);
}

/* ---- Merging ---- */

SPECIALISED void merge_sized(uint64_t *to, const uint64_t *a, const uint64_t *b,
                             const uint64_t *end, int words)
{
    const uint64_t *const middle = b;

    for (; a < middle && b < end; to += words) {
        const int64_t takes_b = a[0] != b[0] ? b[0] < a[0] : rt_record_compare(b, a, words) < 0;

        move(to, a + ((b - a) & -takes_b), words);
        b += takes_b * words;
        a += (1 - takes_b) * words;
    }
    memcpy(to, a < middle ? a : b, (size_t)(middle - a + end - b) * sizeof *to);
}

uint64_t *rt_records_merge(uint64_t *records, uint64_t *spare, const int64_t *starts, int n_runs,
                           int words)
{
    for (int width = 1; width < n_runs; width *= 2) {
        uint64_t *merged = spare;

        for (int r = 0; r < n_runs; r += 2 * width) {
            uint64_t *to = merged + words * starts[r];
            const uint64_t *a = records + words * starts[r];
            const uint64_t *b = records + words * starts[rt_smaller(r + width, n_runs)];
            const uint64_t *end = records + words * starts[rt_smaller(r + 2L * width, n_runs)];

            if (words == 1)
                merge_sized(to, a, b, end, 1);
            else
                merge_sized(to, a, b, end, words);
        }
        spare = records;
        records = merged;
    }
    return records;
}

int64_t rt_records_count_below(const uint64_t *records, int64_t n, int words, const uint64_t *key,
                               int bound)
{
    int64_t below = 0;

    while (below < n) {
        const int64_t middle = below + (n - below) / 2;

        if (rt_record_compare(records + middle * words, key, words) < bound)
            below = middle + 1;
        else
            n = middle;
    }
    return below;
}
