/* Records of a few words, which are ordered as numbers whose first word is the most significant. */
#ifndef RT_LIBRARY_RECORD_H
#define RT_LIBRARY_RECORD_H

#include <stdint.h>

static inline int rt_record_compare(const uint64_t *a, const uint64_t *b, int words)
{
    for (int w = 0; w < words; w++)
        if (a[w] != b[w])
            return a[w] < b[w] ? -1 : 1;
    return 0;
}

/* "spare" has room for as many records. */
void rt_records_sort(uint64_t *records, uint64_t *spare, int64_t n, int words);
/* Merge the sorted runs from "starts[r]" to "starts[r + 1]". Return the one of the two lists that
 * then holds them.
 */
uint64_t *rt_records_merge(uint64_t *records, uint64_t *spare, const int64_t *starts, int n_runs,
                           int words);
/* How many of "n" sorted records compare with "key" as less than "bound", which is 0 or 1. */
int64_t rt_records_count_below(const uint64_t *records, int64_t n, int words, const uint64_t *key,
                               int bound);

#endif
