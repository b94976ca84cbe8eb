/* A distributed array laid out as one rank would hold all of it. Elements have the same POSITIONS
 * in this space on every rank.
 */
#ifndef RT_IRREGULAR_SPACE_H
#define RT_IRREGULAR_SPACE_H

#include "rt/data/storage.h"

struct rt_space {
    struct rt_storage *storage;
    int64_t element_size;
    int64_t stride[RT_MAX_RANK];
    int order[RT_MAX_RANK]; /* the axes, by falling stride */
    int64_t n_positions;
    /* This rank's one tile lies in such a space, with position 0 at byte "origin" of its storage.
     */
    bool is_in_place;
    int64_t origin;
    int64_t own_first, n_own; /* the positions of that tile, if no others lie between them */
};

/* Consecutive positions with one owner. */
struct rt_stretch {
    int owner; /* -1 for padding */
    int64_t length;
    int64_t byte; /* of the first in this rank's storage, if it is the owner */
};

/* Collective, since the storage may move into the space. */
struct rt_space rt_space_of(struct rt_storage *storage);
/* The stretch from "position" to the end of its row in its tile, or further. */
struct rt_stretch rt_space_stretch(const struct rt_space *space, int64_t position);

#endif
