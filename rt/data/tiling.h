/* An index space cut into tiles, each with an owner. Every rank holds the whole description. */
#ifndef RT_DATA_TILING_H
#define RT_DATA_TILING_H

#include "rt/base/box.h"
#include "rt/base/list.h"

/* Consecutive indices of one axis, at one coordinate of the processor grid or of MULTI's tiles. */
struct rt_range {
    int64_t lo, hi;
    int coordinate;
};

/* The ranges ascend without gaps. None is empty, but for the single range of an empty axis. */
struct rt_cut {
    RT_LIST(struct rt_range) ranges;
    int weight[RT_MAX_RANK]; /* of the coordinate in each digit of the owner */
};

/* An owner's digits, lowest first, are the sums of weight * coordinate over the axes, each modulo
 * its radix. Tiles are numbered in Fortran order.
 */
struct rt_tiling {
    int rank;
    struct rt_cut cuts[RT_MAX_RANK];
    int n_digits;
    int radix[RT_MAX_RANK];
    int first_digits[RT_MAX_RANK]; /* added to the sums */
    bool is_multi;                 /* every rank has tiles in every slab */
};

void rt_tiling_free(struct rt_tiling *tiling);
/* The tiling of "rank" of its axes, which shares their ranges. The others must be uncut. */
struct rt_tiling rt_tiling_along(const struct rt_tiling *tiling, int rank, const int *axes);
int64_t rt_tiling_count(const struct rt_tiling *tiling);
/* The range that holds the index, or else the nearest. */
int64_t rt_cut_find(const struct rt_cut *cut, int64_t index);

struct rt_tile {
    int64_t number;
    int owner;
    int64_t at[RT_MAX_RANK]; /* its range on each axis */
    struct rt_box box;
};

/* The tile that holds the point, or else the nearest. */
struct rt_tile rt_tile_at(const struct rt_tiling *tiling, const int64_t *point);

/* Visits in order the tiles that meet a box:
 *
 *     for (struct rt_walk walk = rt_walk_begin(tiling, &box); rt_walk_next(&walk);)
 */
struct rt_walk {
    struct rt_tile tile;
    struct rt_box part; /* of the tile that is in the box */

    const struct rt_tiling *tiling;
    struct rt_box box, ranges;
    bool has_started;
};

struct rt_walk rt_walk_begin(const struct rt_tiling *tiling, const struct rt_box *box);
bool rt_walk_next(struct rt_walk *walk);

bool rt_owns_any(const struct rt_tiling *tiling, const struct rt_box *box);

#endif
