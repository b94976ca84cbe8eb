/* A part of an array with its elements numbered from 0 on each axis that it keeps. Each tile holds
 * a box of these numbers, its SHARE.
 */
#ifndef RT_DATA_CUTOUT_H
#define RT_DATA_CUTOUT_H

#include "rt/data/storage.h"

struct rt_cutout {
    struct rt_storage *storage;
    struct rt_shape shape; /* of the numbers, without component axes */
    int axis[RT_MAX_RANK]; /* per axis of the numbers, that of the storage */
    /* Per axis of the storage. The step is 0 where there is a single subscript. */
    int64_t first[RT_MAX_RANK], step[RT_MAX_RANK];
};

struct rt_share {
    int owner;
    int64_t tile;
    struct rt_box box;
};

struct rt_share_list {
    struct rt_share *items;
    size_t n, capacity;
};

/* This does not ask that the part lie within its array; rt_cutout_shares does. */
struct rt_cutout rt_cutout_of(const struct rt_part *part);
/* A walk over the tiles that may hold some of "numbers", which is not empty... */
struct rt_walk rt_cutout_walk(const struct rt_cutout *cutout, const struct rt_box *numbers);
/* ...and the numbers in the part of one of them. False if there are none. */
bool rt_cutout_numbers(const struct rt_cutout *cutout, const struct rt_box *elements,
                       struct rt_box *numbers);
/* Set "shares" to what the tiles, or this rank's, hold of "numbers"; by owner, then by tile. */
void rt_cutout_shares(const struct rt_cutout *cutout, const struct rt_box *numbers, bool only_own,
                      struct rt_share_list *shares);
/* Where the numbers lie in one of this rank's tiles. */
struct rt_place rt_cutout_place(const struct rt_cutout *cutout, int64_t tile);
/* The same for any memory in which the indices lie at "whole". */
struct rt_place rt_cutout_place_in(const struct rt_cutout *cutout, const struct rt_place *whole);
/* Set "place" to hold "numbers" densely in Fortran order, and return how many bytes that takes. */
int64_t rt_cutout_pack(const struct rt_cutout *cutout, const struct rt_box *numbers,
                       struct rt_place *place);
/* Collective. Its elements may have changed. */
void rt_cutout_changed(const struct rt_cutout *cutout);

#endif
