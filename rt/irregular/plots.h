/* Quick ways from a position to its owner, and to its byte there. */
#ifndef RT_IRREGULAR_PLOTS_H
#define RT_IRREGULAR_PLOTS_H

#include "rt/irregular/space.h"

/* Consecutive positions that have one owner. */
struct rt_plot {
    int64_t start;
    uint64_t length;
    int owner;
    int64_t origin; /* the byte that position 0 would have, if the plot is this rank's */
};

struct rt_plots {
    const struct rt_space *space;
    RT_LIST(struct rt_plot) list; /* ascending; none if the owners take turns too often */
    bool are_linear;              /* a plot's elements follow one another in the storage too */
    int shift;
    int *buckets; /* the plot of each position that is a multiple of 2^shift */
};

struct rt_plots rt_plots_of(const struct rt_space *space);
void rt_plots_free(struct rt_plots *plots);

static inline const struct rt_plot *rt_plots_find(const struct rt_plots *plots, int64_t position)
{
    size_t p = (size_t)plots->buckets[position >> plots->shift];

    while (p + 1 < plots->list.n && plots->list.items[p + 1].start <= position)
        p++;
    return &plots->list.items[p];
}

/* -1 if there is no such element. */
static inline int rt_plots_owner(const struct rt_plots *plots, int64_t position)
{
    if (position < 0 || position >= plots->space->n_positions)
        return -1;
    return plots->buckets ? rt_plots_find(plots, position)->owner
                          : rt_space_stretch(plots->space, position).owner;
}

/* The element is this rank's, and has "size" bytes. */
static inline int64_t rt_plots_byte(const struct rt_plots *plots, int64_t position, int64_t size)
{
    if (plots->space->is_in_place)
        return plots->space->origin + position * size;
    return plots->are_linear ? rt_plots_find(plots, position)->origin + position * size
                             : rt_space_stretch(plots->space, position).byte;
}

#endif
