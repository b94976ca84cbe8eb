/* Adding vectors to a tally of rt/tally.h. Their slices gather in registers. */
#ifndef RT_SIMD_TALLY_H
#define RT_SIMD_TALLY_H

#include "rt/simd_math.h"
#include "rt/tally.h"

enum { RT_MOST_LANE_TERMS = 1 << 24 }; /* whose slices fit one bin, in all lanes together */

/* Zeros make an empty one. */
struct rt_lane_tally {
    rt_vu64 bins[RT_BINS]; /* with the bits of a splitter for each term */
    rt_vf64 splitters[RT_BINS];
    rt_vf64 limit; /* of the terms that suit "top" */
    int64_t n_terms;
    int top;
};

RT_INLINE void rt_lanes_flush(struct rt_tally *tally, struct rt_lane_tally lanes)
{
    struct rt_tally own = {.top = (int16_t)lanes.top};

    for (int b = 0; b < RT_BINS; b++) {
        const rt_vu64 units = lanes.bins[b] - (uint64_t)lanes.n_terms * (rt_vu64)lanes.splitters[b];

        RT_EACH_LANE own.bins[b] += (int64_t)units[lane];
    }
    if (own.top == tally->top)
        for (int b = 0; b < RT_BINS; b++)
            rt_add_to_bin(tally, b, own.bins[b]);
    else
        rt_tally_merge(tally, own);
}

/* An empty one for the top bin of "tally". */
RT_INLINE struct rt_lane_tally rt_lanes_for(const struct rt_tally *tally)
{
    struct rt_lane_tally lanes = {0};

    if (tally->top < RT_LEAST_TOP || tally->top > RT_LAST_QUICK_BIN)
        return lanes;
    lanes.top = tally->top;
    for (int b = 0; b < RT_BINS; b++)
        lanes.splitters[b] = rt_f64(rt_splitter(lanes.top - b).real);
    lanes.limit = (rt_vf64)((rt_vu64)lanes.splitters[0] - (UINT64_C(1) << 51)) * 0x1p-17;
    return lanes;
}

static __attribute__((noinline, unused)) void rt_tally_add_each(struct rt_tally *tally, rt_vf64 x)
{
    RT_EACH_LANE rt_tally_add(tally, x[lane]);
}

RT_INLINE void rt_lanes_add(struct rt_tally *tally, struct rt_lane_tally *lanes, rt_vf64 x)
{
    if (__builtin_expect(rt_any(~rt_where(rt_abs_f64(x) < lanes->limit)) ||
                             lanes->n_terms == RT_MOST_LANE_TERMS,
                         0)) {
        rt_lanes_flush(tally, *lanes);
        rt_tally_add_each(tally, x);
        *lanes = rt_lanes_for(tally);
        return;
    }
    lanes->n_terms++;
    for (int b = 0; b < RT_BINS; b++) {
        const rt_vf64 sum = x + lanes->splitters[b];

        lanes->bins[b] += (rt_vu64)sum;
        x -= sum - lanes->splitters[b];
    }
}

/* For a tally that changes from one vector to the next. */
RT_INLINE void rt_tally_add_vector(struct rt_tally *tally, rt_vf64 x)
{
    struct rt_lane_tally lanes = rt_lanes_for(tally);

    rt_lanes_add(tally, &lanes, x);
    rt_lanes_flush(tally, lanes);
}

#endif
