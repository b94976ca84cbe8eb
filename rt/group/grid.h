/* A group, checked against its arrays: which points there are, who runs them, and where each
 * operand resides. It is the same on all ranks. Indices of arrays are those of their storage.
 */
#ifndef RT_GROUP_GRID_H
#define RT_GROUP_GRID_H

#include "rt/data/storage.h"

enum { RT_LANES = 8 };

enum rt_residence {
    RT_ABSENT,
    RT_IN_PLACE,
    RT_NEARBY, /* only read, and cut so nearly as the grid that shadows make up the difference */
    RT_COPIED,
    RT_IN_WINDOWS,
    RT_IN_SCRATCH
};

struct rt_member {
    enum rt_residence residence;
    struct rt_storage *storage;
    struct rt_shape shape; /* of scratch: the hull, then the fields */
    int axis[RT_MAX_RANK];
    int64_t offset[RT_MAX_RANK];
    rt_components reads, writes;
    rt_components touched;      /* read, written or needed */
    rt_components changed;      /* written through any operand */
    struct rt_box margins;      /* holds zero and every need's distance */
    struct rt_box home_margins; /* the same, less those that only a staging buffer holds */
    bool is_buffered;           /* staged or scratch: kernels see a buffer for each batch */
    int inner;                  /* the axis that is contiguous for the kernels */
};

struct rt_grid {
    const struct rt_group *group;
    int rank;
    unsigned independent_axes;
    struct rt_member *members; /* one per operand */
    /* Not empty, inside their kernels' domains, and RT_BEFORE_GROUP unless the values change. */
    RT_LIST(struct rt_need) needs;

    struct rt_box hull;     /* of the kernels' domains */
    struct rt_box reach;    /* the hull, and the points whose new values are read */
    struct rt_tiling tiles; /* the anchor's, within the reach */
    /* The units that are scheduled: the tiles, cut into strips on one axis for a wavefront. */
    struct rt_tiling cells;
    int strip_axis; /* or -1 */
    bool has_links; /* new values pass between cells */
};

/* Collective, since shadows may grow. Return false if the group has no points. */
bool rt_grid_init(struct rt_grid *grid, const struct rt_group *group);
void rt_grid_free(struct rt_grid *grid);

/* Whether the kernel has a need with this timing that crosses between cells. */
bool rt_grid_has_link(const struct rt_grid *grid, int kernel, enum rt_timing timing);
/* The start of the aligned vector that holds a point with this index on the lane axis. */
int64_t rt_grid_lane_start(const struct rt_grid *grid, const struct rt_box *cell, int64_t index);

/* The flat box of the elements at some points, which may reach past the bounds. */
struct rt_box rt_member_elements(const struct rt_grid *grid, const struct rt_member *member,
                                 const struct rt_box *points);
/* The reverse. */
struct rt_box rt_member_points(const struct rt_grid *grid, const struct rt_member *member,
                               const struct rt_box *elements);

static inline bool rt_member_is_resident(const struct rt_member *member)
{
    return member->residence == RT_IN_PLACE || member->residence == RT_NEARBY;
}

static inline bool rt_members_share_tiles(const struct rt_member *a, const struct rt_member *b)
{
    return a->storage == b->storage && rt_member_is_resident(a) && rt_member_is_resident(b);
}

#endif
