/* Sums and products of reals whose bits do not depend on the order of their terms.
 *
 * The exponents are cut into fixed BINS. Each term is sliced into a whole number of the unit of
 * each bin, and a TALLY adds those up exactly in the highest three bins that any term has reached.
 * So it misses less than 2^-72 of the largest term for each term, and holds 2^44 terms. A complex
 * sum has two tallies. So has a product: the sums of the logarithms and of the angles.
 */
#ifndef RT_TALLY_H
#define RT_TALLY_H

#include "rt/reduce.h"

/* The unit of bin RT_LEAST_BIN is the least double. Doubles in bins past RT_LAST_QUICK_BIN are too
 * large for a splitter.
 */
enum {
    RT_BINS = 3,
    RT_BIN_BITS = 36,
    RT_LEAST_BIN = 512,
    RT_LEAST_TOP = RT_LEAST_BIN + RT_BINS - 1,
    RT_LAST_QUICK_BIN = RT_LEAST_BIN + 56
};

/* Zeros make an empty one. */
struct rt_tally {
    int64_t bins[RT_BINS];    /* from "top" down */
    int16_t carries[RT_BINS]; /* in units of 2^64 */
    int16_t top;
};

union rt_double_bits {
    double real;
    int64_t bits;
};

/* The lowest top bin whose next higher one would get nothing of "x". */
static inline int rt_top_for(double x)
{
    const unsigned exponent = (uint64_t)(union rt_double_bits){x}.bits << 1 >> 53;
    const int top = RT_LEAST_BIN + (int)((exponent + 52) / RT_BIN_BITS);

    return top > RT_LEAST_TOP ? top : RT_LEAST_TOP;
}

/* A sum with this is rounded to the bin's unit, and has the number of units in its lowest bits. */
static inline union rt_double_bits rt_splitter(int bin)
{
    const uint64_t exponent = 1 + RT_BIN_BITS * (uint64_t)(bin - RT_LEAST_BIN);

    return (union rt_double_bits){.bits = (int64_t)((2 * exponent + 1) << 51)};
}

static inline void rt_add_to_bin(struct rt_tally *tally, int b, int64_t units)
{
    if (__builtin_expect(__builtin_add_overflow(tally->bins[b], units, &tally->bins[b]), 0))
        tally->carries[b] += units < 0 ? -1 : 1;
}

/* Make "top" the top bin, unless that is higher already. */
void rt_tally_raise(struct rt_tally *tally, int top);
void rt_tally_add_any(struct rt_tally *tally, long double x);
void rt_tally_merge(struct rt_tally *tally, struct rt_tally other);

/* No branch depends on whether the term is the first. */
static inline __attribute__((always_inline)) void rt_tally_add(struct rt_tally *tally, double x)
{
    const int needed = rt_top_for(x), old = tally->top, top = needed > old ? needed : old;

    if (__builtin_expect((top > RT_LAST_QUICK_BIN) | ((old != 0) & (top != old)), 0)) {
        if (top > RT_LAST_QUICK_BIN) {
            rt_tally_add_any(tally, x);
            return;
        }
        rt_tally_raise(tally, top);
    }
    tally->top = (int16_t)top;
    for (int b = 0; b < RT_BINS; b++) {
        const union rt_double_bits splitter = rt_splitter(top - b), sum = {x + splitter.real};

        rt_add_to_bin(tally, b, sum.bits - splitter.bits);
        x -= sum.real - splitter.real;
    }
}

/* ---- The tallies of a variable, which "variable" describes: of kind 4, 8 or 10 ---- */

/* How many each element has. */
static inline int rt_tallies_each(const struct rt_reduction *variable)
{
    return variable->op == RT_PRODUCT || variable->number == RT_COMPLEX ? 2 : 1;
}

/* Add one term or factor to the tallies of an element. The second takes one of its type. */
void rt_tallies_take(const struct rt_reduction *variable, struct rt_tally *tallies,
                     _Complex long double term);
void rt_tallies_take_from(const struct rt_reduction *variable, struct rt_tally *tallies,
                          const void *term);
/* Combine each element with its tallies, and empty those. */
void rt_tallies_settle(const struct rt_reduction *variable, struct rt_tally *tallies);

/* A reduction into a replicated variable, which keeps its value until rt_tallied_end. */
struct rt_tallied {
    struct rt_reduction variable;
    struct rt_tally **by_thread;
};

void rt_tallied_begin(struct rt_tallied *list, int n);
/* The tallies of the calling thread, for all the elements. */
struct rt_tally *rt_tallied_own(const struct rt_tallied *tallied);
/* Collective. */
void rt_tallied_end(const struct rt_tallied *list, int n);

/* Before rt_start: have the runtime's own operations round alike on any number of ranks. */
void rt_be_reproducible(void);

#endif
