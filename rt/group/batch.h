/* How many lines go through a group's kernels together. Every rank makes the same choice. */
#ifndef RT_GROUP_BATCH_H
#define RT_GROUP_BATCH_H

#include "rt/group/grid.h"

/* Each cell is cut into parts of these widths. A batch is the part at one position in every cell.
 */
struct rt_batching {
    int64_t width[RT_MAX_RANK]; /* 0 if the axis is not cut */
    struct rt_box positions;    /* from 0 */
    int n_together;             /* batches that take turns at each step of a MULTI sweep */
};

/* Whether a later kernel or copy comes back to the lines of a batch. */
bool rt_batches_are_reused(const struct rt_grid *grid);

/* "depth" is the number of times that a batch waits for another cell on its way. */
struct rt_batching rt_choose_batching(const struct rt_grid *grid, int64_t depth);

/* Set "part" to the batch's part of "box", which lies in a cell and spans it on the lane axis.
 * Return false if it is empty.
 */
bool rt_batch_part(const struct rt_grid *grid, const struct rt_batching *batching,
                   const int64_t *position, const struct rt_box *box, struct rt_box *part);

/* A wavefront that has no independent lines is pipelined in strips. */
struct rt_strips {
    int axis; /* or -1 for none */
    int64_t width;
};

struct rt_strips rt_choose_strips(const struct rt_grid *grid);

#endif
