/* Arranging the ranks over the distributed axes of a template. */
#ifndef RT_DATA_PROCESSORS_H
#define RT_DATA_PROCESSORS_H

#include "rt/array.h"

struct rt_template {
    int rank;
    bool is_multi;
    int64_t extent[RT_MAX_RANK];
    int64_t blocks[RT_MAX_RANK];     /* the most processors that the format can use */
    int64_t processors[RT_MAX_RANK]; /* what ONTO asks for, or 0 */
};

/* Digit d of the rank at coordinates x is sum(weight[d][a] * x[a]) modulo radix[d]. */
struct rt_arrangement {
    int count[RT_MAX_RANK]; /* of coordinates on each axis */
    int radix[RT_MAX_RANK];
    int weight[RT_MAX_RANK][RT_MAX_RANK];
};

struct rt_arrangement rt_arrange(const struct rt_template *template, int n_ranks);

#endif
