/* A rank's run of a slice's elements, which it reads and writes as dense pieces.
 *
 * The run stays where it is if one of the rank's tiles holds it. Positions count in array element
 * order from the start of the slice.
 */
#ifndef RT_LIBRARY_PORTION_H
#define RT_LIBRARY_PORTION_H

#include "rt/library/split.h"

struct rt_portion {
    const struct rt_slice *slice;
    const struct rt_split *split;
    char *memory;
    struct rt_place place;
    bool is_dense; /* the run is contiguous there */
    struct rt_pages buffer;
    char *piece; /* the copy of the latest piece, unless the run is dense */
    int64_t capacity;
};

/* A portion whose elements are yet to be written. */
struct rt_portion rt_portion_new(const struct rt_slice *slice, const struct rt_split *split);
/* Collective. A portion that has the slice's values. */
struct rt_portion rt_portion_fetch(const struct rt_slice *slice, const struct rt_split *split);
/* Collective. Give the values to the slice, and free the portion. */
void rt_portion_store(struct rt_portion *portion);
void rt_portion_free(struct rt_portion *portion);

/* How many elements from "first" on make a piece that is quick to copy and stays in cache. */
int64_t rt_portion_piece_size(const struct rt_portion *portion, int64_t first);

/* Room for a piece, or the piece with its values. It lasts until the next one is asked for... */
char *rt_portion_room(struct rt_portion *portion, int64_t first, int64_t count);
char *rt_portion_read(struct rt_portion *portion, int64_t first, int64_t count);
/* ...and what is written to it counts once this is called. */
void rt_portion_write(struct rt_portion *portion, int64_t first, int64_t count);

/* Collective. The first elements, up to RT_MAX_RANK, of a vector of integers. */
void rt_actual_integers(const struct rt_actual *vector, int64_t *values);

#endif
