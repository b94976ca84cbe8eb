/* The step of a sample sort that crosses ranks. */
#ifndef RT_LIBRARY_DEAL_H
#define RT_LIBRARY_DEAL_H

#include "rt/library/split.h"

/* Room for "n" records twice over, of which "items" is one half. */
struct rt_records {
    struct rt_pages pages[2];
    uint64_t *items;
    int64_t n;
    int words;
};

struct rt_records rt_records_new(int64_t n, int words);
void rt_records_free(struct rt_records *records);

/* Collective. Each rank has sorted its run of "split". Replace it by a run of about equal length of
 * the sorted whole.
 */
void rt_records_deal(struct rt_records *records, const struct rt_split *split);

#endif
