/* The points of a tile that each group of a chain can run before any message has moved.
 *
 * They read nothing from other tiles or through windows, and nothing that an earlier group has yet
 * to compute. They overwrite nothing that an earlier group has yet to read or send. So the box
 * shrinks from each group to the next, wherever the tile has a neighbour.
 */
#ifndef RT_GROUP_TRAPEZOID_H
#define RT_GROUP_TRAPEZOID_H

#include "rt/data/storage.h"

/* One group's layer of the trapezoid, in one step. */
struct rt_layer {
    const struct rt_group *group;
    struct rt_box box;        /* may be empty, and may reach past the group's domain */
    int64_t lag[RT_MAX_RANK]; /* how far it must stay behind the first group on each axis */
    int64_t aligned;          /* an index of the lane axis at which vectors are aligned */
    struct rt_view *views;
};

/* The layers of "n_steps" runs of the groups, with their lags but no boxes yet. */
struct rt_layer *rt_trapezoid_new(const struct rt_group *const *groups, int n_groups, int n_steps);
/* Give the first layers boxes whose points use nothing of "tile" outside one thread's "share". */
void rt_trapezoid_confine(struct rt_layer *layers, int n, const struct rt_box *share,
                          const struct rt_box *tile);
/* Then fit them around a point of one of this rank's tiles. */
void rt_trapezoid_fit(struct rt_layer *layers, int n, const struct rt_box *hull,
                      const int64_t *centre);
void rt_trapezoid_free(struct rt_layer *layers, int n);

/* The bounding box of the domains of the groups. */
struct rt_box rt_chain_hull(const struct rt_group *const *groups, int n);

#endif
