/* The elements of a distributed array on this rank, shared by the array and its aliases. */
#ifndef RT_DATA_STORAGE_H
#define RT_DATA_STORAGE_H

#include "rt/base/pages.h"
#include "rt/base/place.h"
#include "rt/data/fresh.h"
#include "rt/data/tiling.h"

enum { RT_MEMBER_BITS = 64 };

struct rt_local_tile {
    int64_t number;
    struct rt_place place;
};

struct rt_storage {
    int n_users;
    struct rt_shape shape;
    struct rt_tiling tiling;
    int64_t mapping;       /* arrays with the same number differ only in shadows and values */
    struct rt_box shadows; /* how far storage reaches past a tile: lo <= 0 <= hi */
    RT_LIST(struct rt_local_tile) tiles; /* by ascending number */
    struct rt_pages pages;
    bool is_blank;   /* never written */
    int64_t version; /* of its values: the same on all ranks, and never that of another storage */

    struct rt_description *description; /* NULL if it was not made from a placement */
    /* The versions at which all members of the elements last changed, and each one alone. */
    int64_t whole_version, member_versions[RT_MEMBER_BITS];
    uint64_t changing_members; /* if only these may change now; else 0 */

    int64_t arrival_version;    /* after its last move */
    struct rt_storage *earlier; /* from before that move, if the values were not changing */

    struct rt_fresh_list fresh;
    struct rt_element_cache *cache; /* NULL until an element is read from afar */
};

struct rt_array {
    struct rt_storage *storage;
    struct rt_box bounds;       /* which may take in only a part of the storage */
    int64_t shift[RT_MAX_RANK]; /* an index of the array less the storage's */
};

/* With one user, whom rt_array_of turns into an array. */
struct rt_storage *rt_storage_new(const struct rt_array_spec *spec);
/* The same in two steps. Pages that are about to be filled need not be zero. */
struct rt_storage *rt_storage_new_unset(const struct rt_array_spec *spec);
void rt_storage_give_pages(struct rt_storage *storage, bool are_zero);
void rt_storage_release(struct rt_storage *storage);
struct rt_array *rt_array_of(struct rt_storage *storage);

/* Collective. Make the shadows reach at least this far. If they grow, the tiles move. */
void rt_storage_widen(struct rt_storage *storage, const struct rt_box *shadows);

/* The tile with its shadows, as a flat box. */
struct rt_box rt_storage_extent(const struct rt_storage *storage, const struct rt_box *tile);
/* The tile is one of this rank's. */
const struct rt_place *rt_storage_place(const struct rt_storage *storage, int64_t tile);

/* Collective. Elements of the patch may have changed: forget the copies that are held of them. */
void rt_storage_changed(struct rt_storage *storage, const struct rt_patch *patch);
/* Collective. The part of that which gives the values a new version. */
void rt_storage_renew(struct rt_storage *storage);

#endif
