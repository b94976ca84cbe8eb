/* Integer arithmetic and boxes. Only the first "rank" entries of a box mean anything. */
#ifndef RT_BASE_BOX_H
#define RT_BASE_BOX_H

#include "rt/array.h"

static inline int64_t rt_smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t rt_larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t rt_clamp(int64_t value, int64_t lo, int64_t hi)
{
    return rt_larger(lo, rt_smaller(value, hi));
}

static inline int rt_compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* For a positive divisor. */
static inline int64_t rt_divide_up(int64_t value, int64_t divisor)
{
    return value / divisor + (value % divisor > 0);
}

static inline int64_t rt_divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t rt_round_up(int64_t value, int64_t unit)
{
    return rt_divide_up(value, unit) * unit;
}

static inline int64_t rt_round_down(int64_t value, int64_t unit)
{
    return rt_divide_down(value, unit) * unit;
}

static inline int64_t rt_gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;

        a = b;
        b = rest;
    }
    return a;
}

static inline bool rt_has_axis(unsigned axes, int axis)
{
    return axes >> axis & 1;
}

static inline int64_t rt_box_extent(const struct rt_box *box, int axis)
{
    return box->hi[axis] < box->lo[axis] ? 0 : box->hi[axis] - box->lo[axis] + 1;
}

static inline bool rt_box_is_empty(int rank, const struct rt_box *box)
{
    for (int a = 0; a < rank; a++)
        if (box->hi[a] < box->lo[a])
            return true;
    return false;
}

static inline int64_t rt_box_volume(int rank, const struct rt_box *box)
{
    int64_t volume = 1;

    for (int a = 0; a < rank; a++)
        volume *= rt_box_extent(box, a);
    return volume;
}

static inline bool rt_box_meets(int rank, const struct rt_box *a, const struct rt_box *b)
{
    for (int i = 0; i < rank; i++)
        if (rt_larger(a->lo[i], b->lo[i]) > rt_smaller(a->hi[i], b->hi[i]))
            return false;
    return true;
}

static inline bool rt_box_contains(int rank, const struct rt_box *outer, const struct rt_box *inner)
{
    for (int a = 0; a < rank; a++)
        if (inner->lo[a] < outer->lo[a] || inner->hi[a] > outer->hi[a])
            return false;
    return true;
}

/* Intersect "box" with "limit", and return whether anything is left. */
static inline bool rt_box_clip(int rank, struct rt_box *box, const struct rt_box *limit)
{
    for (int a = 0; a < rank; a++) {
        box->lo[a] = rt_larger(box->lo[a], limit->lo[a]);
        box->hi[a] = rt_smaller(box->hi[a], limit->hi[a]);
    }
    return !rt_box_is_empty(rank, box);
}

/* Widen "box" to hold "other". Neither is empty. */
static inline void rt_box_include(int rank, struct rt_box *box, const struct rt_box *other)
{
    for (int a = 0; a < rank; a++) {
        box->lo[a] = rt_smaller(box->lo[a], other->lo[a]);
        box->hi[a] = rt_larger(box->hi[a], other->hi[a]);
    }
}

/* All sums of a point of "box" and one of "margins". */
static inline struct rt_box rt_box_widened(int rank, const struct rt_box *box,
                                           const struct rt_box *margins)
{
    struct rt_box sum = *box;

    for (int a = 0; a < rank; a++) {
        sum.lo[a] += margins->lo[a];
        sum.hi[a] += margins->hi[a];
    }
    return sum;
}

static inline struct rt_box rt_box_shifted(int rank, const struct rt_box *box, const int *distance)
{
    struct rt_box shifted = *box;

    for (int a = 0; a < rank; a++) {
        shifted.lo[a] += distance[a];
        shifted.hi[a] += distance[a];
    }
    return shifted;
}

/* Step "index" through "box" in Fortran order. After the last point, return false. */
static inline bool rt_box_step(int rank, const struct rt_box *box, int64_t *index)
{
    for (int a = 0; a < rank; a++) {
        if (index[a]++ < box->hi[a])
            return true;
        index[a] = box->lo[a];
    }
    return false;
}

#endif
