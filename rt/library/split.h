/* Array element order, cut into one run for each rank. */
#ifndef RT_LIBRARY_SPLIT_H
#define RT_LIBRARY_SPLIT_H

#include "rt/library/slice.h"

struct rt_split {
    int64_t first, end; /* this rank's run */
    /* Where the run of each turn starts, and the last one ends. NULL if each rank has them all. */
    int64_t *starts;
    bool is_descending; /* the last rank has the first turn */
};

/* Each rank takes all of "size" elements, and sends nothing. */
struct rt_split rt_split_whole(int64_t size);
/* Runs of whole "units" over "slice": what the ranks own if that is one run each, else even ones.
 * Unless "is_collective", it is rt_split_whole.
 */
struct rt_split rt_split_slice(const struct rt_slice *slice, int64_t unit, bool is_collective);
/* Collective. Runs in the turns of "model", of which this rank's has "count" elements. */
struct rt_split rt_split_counted(const struct rt_split *model, int64_t count);
/* "model" with each position multiplied by "factor", and then held to "limit". */
struct rt_split rt_split_scaled(const struct rt_split *model, int64_t factor, int64_t limit);
void rt_split_free(struct rt_split *split);

/* The turn of a rank, which is also the rank of a turn. */
int rt_split_turn(const struct rt_split *split, int rank);
/* Where the last run ends. */
int64_t rt_split_total(const struct rt_split *split);
/* Collective. Each byte is zero on all ranks but one: give all ranks that one. */
void rt_overlay_all(void *data, size_t size);
/* Collective. A new list of each rank's "size" bytes, by turn. */
void *rt_split_gather(const struct rt_split *split, const void *own, size_t size);

#endif
