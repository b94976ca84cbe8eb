/* Reductions of several types count the entry value once, and share one collective. */
#include "rt/base/message.h"
#include "rt/reduce.h"
#include "tests/rt/model.h"

#include <complex.h>
#include <math.h>

struct values {
    int8_t parity;
    int32_t all, same, counts[3];
    int64_t bits;
    float least;
    double sum, most;
    double complex product;
};

static void contribute(struct values *v, int rank)
{
    v->parity ^= 1;
    v->all &= rank != 1;
    v->same = v->same == (rank == 2);
    v->counts[rank % 3] += rank + 1;
    v->bits ^= (int64_t)5 << rank;
    v->least = fminf(v->least, (float)(3 - rank));
    v->sum += 0.25 * rank;
    v->most = fmax(v->most, rank == 1 ? NAN : rank);
    v->product *= 1 + rank * I;
}

int main(int argc, char **argv)
{
    struct values v = {1, 1, 0, {7, 8, 9}, 6, 2.5F, 10, NAN, 2};
    struct values expected = v;
    const struct rt_reduction reductions[] = {
        {&v.parity, 1, RT_LOGICAL, 1, RT_NEQV},
        {&v.all, 1, RT_LOGICAL, 4, RT_AND},
        {&v.same, 1, RT_LOGICAL, 4, RT_EQV},
        {v.counts, 3, RT_INTEGER, 4, RT_SUM},
        {&v.bits, 1, RT_INTEGER, 8, RT_IEOR},
        {&v.least, 1, RT_REAL, 4, RT_MIN},
        {&v.sum, 1, RT_REAL, 8, RT_SUM},
        {&v.most, 1, RT_REAL, 8, RT_MAX},
        {&v.product, 1, RT_COMPLEX, 8, RT_PRODUCT},
    };
    int n = sizeof reductions / sizeof *reductions;

    rt_start(argc, argv);
    rt_reduce_begin(reductions, n);
    contribute(&v, rt_rank());
    rt_reduce_end(reductions, n);
    for (int rank = 0; rank < rt_size(); rank++)
        contribute(&expected, rank);
    CHECK(v.parity == expected.parity && v.all == expected.all && v.same == expected.same);
    for (int i = 0; i < 3; i++)
        CHECK(v.counts[i] == expected.counts[i]);
    CHECK(v.bits == expected.bits && v.least == expected.least && v.sum == expected.sum);
    CHECK(v.most == expected.most && v.product == expected.product);
    CHECK(rt_traffic.collectives == (rt_size() > 1 && rt_rank() == 0));
    rt_finish();
    return 0;
}
