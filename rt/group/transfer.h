/* What a group moves, as far as it concerns this rank.
 *
 * Every rank finds its transfers by the same walk over all cells, so those between two ranks come
 * in the same order at both ends.
 */
#ifndef RT_GROUP_TRANSFER_H
#define RT_GROUP_TRANSFER_H

#include "rt/group/grid.h"

/* A tile of an array, or a cell, on its rank. */
struct rt_end {
    int rank;
    int64_t number;
};

enum { RT_EVERY_CELL = -1 }; /* the number that a window goes to when a rank's cells share it */

struct rt_transfer {
    int operand;
    int channel; /* transfers in different channels do not share messages */
    struct rt_end from, to;
    struct rt_box box; /* flat */
    struct rt_span span;
    int64_t sent, used; /* the stages that a link leaves after and is needed in */
    size_t order;
};

struct rt_transfers {
    RT_LIST(struct rt_transfer) list;
};

/* Add the transfers of a region from its owners in "tiling", or to them if "is_store". */
void rt_transfers_add(struct rt_transfers *transfers, struct rt_transfer model,
                      const struct rt_tiling *tiling, const struct rt_patch *patch, bool is_store);

/* LOADS bring the values from before the group from arrays' tiles to cells. */
void rt_find_loads(const struct rt_grid *grid, int operand, struct rt_transfers *loads);
/* STORES take the results in copied operands from cells back to arrays' tiles. */
void rt_find_stores(const struct rt_grid *grid, int operand, struct rt_transfers *stores);
/* LINKS carry new values of whole cells to other cells, for one kernel. */
void rt_find_links(const struct rt_grid *grid, int kernel, enum rt_timing timing,
                   struct rt_transfers *links);

/* Order transfers by the stage that sends them, then the other rank, then the channel. */
void rt_transfers_sort(struct rt_transfers *transfers);
int rt_transfer_peer(const struct rt_transfer *transfer);

#endif
