/* The slow paths of tallies, and the way back to numbers. */
#include "rt/tally.h"

#include "rt/base/box.h"
#include "rt/base/jobs.h"
#include "rt/base/message.h"
#include "rt/base/pages.h"
#include "rt/base/world.h"
#include "rt/core.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With this top, the first bin counts the terms that may be +Inf and the second those that may be
 * -Inf. A NaN is both.
 */
enum { NOT_FINITE = INT16_MAX, LEAST_EXPONENT = -1074 };

static const long double full_turn = 2 * M_PIl;

void rt_be_reproducible(void)
{
    rt_world.is_reproducible = true;
}

/* ---- One tally ---- */

static int unit_exponent(int bin)
{
    return LEAST_EXPONENT + (bin - RT_LEAST_BIN) * RT_BIN_BITS;
}

void rt_tally_raise(struct rt_tally *tally, int top)
{
    const int shift = top - tally->top;

    if (shift <= 0)
        return;
    for (int b = RT_BINS - 1; b >= 0; b--) {
        tally->bins[b] = b >= shift ? tally->bins[b - shift] : 0;
        tally->carries[b] = (int16_t)(b >= shift ? tally->carries[b - shift] : 0);
    }
    tally->top = (int16_t)top;
}

void rt_tally_add_any(struct rt_tally *tally, long double x)
{
    if (!isfinite(x)) {
        rt_tally_raise(tally, NOT_FINITE);
        tally->bins[0] += !(x < 0);
        tally->bins[1] += !(x > 0);
    }
    if (x == 0 || tally->top == NOT_FINITE)
        return;

    const int bits = ilogbl(x) + 1 - unit_exponent(0);

    rt_tally_raise(tally, bits / RT_BIN_BITS);
    for (int b = 0; b < RT_BINS; b++) {
        const int exponent = unit_exponent(tally->top - b);
        const long double scaled = scalbnl(x, -exponent), units = rintl(scaled);

        rt_add_to_bin(tally, b, (int64_t)units);
        x = units == 0 ? x : scalbnl(scaled - units, exponent);
    }
}

void rt_tally_merge(struct rt_tally *tally, struct rt_tally other)
{
    rt_tally_raise(tally, other.top);
    rt_tally_raise(&other, tally->top);
    for (int b = 0; b < RT_BINS; b++) {
        rt_add_to_bin(tally, b, other.bins[b]);
        tally->carries[b] = (int16_t)(tally->carries[b] + other.carries[b]);
    }
}

/* Most tallies need no long double: every bin is exact as a double, and so is the unit. */
static inline bool is_plain(const struct rt_tally *tally)
{
    uint64_t large = 0;

    for (int b = 0; b < RT_BINS; b++)
        large |=
            ((uint64_t)tally->bins[b] + (UINT64_C(1) << 52)) >> 53 | (uint16_t)tally->carries[b];
    return !large && tally->top >= RT_LEAST_TOP + 2 && tally->top < RT_LAST_QUICK_BIN;
}

static inline double plain_value_of(const struct rt_tally *tally)
{
    const uint64_t exponent = (unsigned)(1023 + unit_exponent(tally->top - (RT_BINS - 1)));
    double units = 0;

    for (int b = 0; b < RT_BINS; b++)
        units = units * (1L << RT_BIN_BITS) + (double)tally->bins[b];
    return units * (union rt_double_bits){.bits = (int64_t)(exponent << 52)}.real;
}

static long double value_of(const struct rt_tally *tally)
{
    long double units = 0;

    if (tally->top == NOT_FINITE)
        return !tally->bins[1] ? INFINITY : !tally->bins[0] ? -INFINITY : NAN;
    for (int b = 0; b < RT_BINS; b++) {
        units = units * (1L << RT_BIN_BITS) + tally->bins[b];
        if (__builtin_expect(tally->carries[b], 0))
            units += tally->carries[b] * 0x1p64L;
    }
    return units == 0 ? 0 : scalbnl(units, unit_exponent(tally->top - (RT_BINS - 1)));
}

/* Take the nearest multiple of "unit" out of a finite tally, and return how many units that is. */
static long double take_multiple(struct rt_tally *tally, long double unit)
{
    const long double n = rintl(value_of(tally) / unit);

    rt_tally_add_any(tally, -n * unit);
    return n;
}

/* ---- Products ---- */

static void multiply(struct rt_tally *tallies, _Complex long double z, bool is_real)
{
    int exponent = 0;
    const long double size = is_real ? fabsl(creall(z)) : cabsl(z);

    rt_tally_add_any(&tallies[0], log2l(isfinite(size) ? 2 * frexpl(size, &exponent) : size));
    rt_tally_add(&tallies[0], exponent - 1);
    if (is_real)
        rt_tally_add(&tallies[1], signbit(creall(z)) ? 0.5 : 0);
    else
        rt_tally_add_any(&tallies[1], cargl(z) / full_turn);
}

static long double size_of_product(struct rt_tally *logarithm)
{
    const long double rough = value_of(logarithm);

    if (!(fabsl(rough) < INT16_MAX))
        return exp2l(rough);

    const int exponent = (int)take_multiple(logarithm, 1);

    return scalbnl(exp2l(value_of(logarithm)), exponent);
}

/* Quarter turns are exact. */
static _Complex long double direction_of_product(struct rt_tally *turns)
{
    if (turns->top == NOT_FINITE)
        return NAN;

    const int64_t quarters = (int64_t)take_multiple(turns, 0.25L) & 3;
    const long double angle = value_of(turns) * full_turn, c = cosl(angle), s = sinl(angle);
    const long double parts[] = {c, s, -c, 0 - s};

    return CMPLXL(parts[(4 - quarters) % 4], parts[(5 - quarters) % 4]);
}

/* ---- Variables ---- */

static inline long double load(const void *data, int64_t i, int kind)
{
    return kind == sizeof(float)    ? ((const float *)data)[i]
           : kind == sizeof(double) ? ((const double *)data)[i]
                                    : ((const long double *)data)[i];
}

static inline void store(void *data, int64_t i, int kind, long double x)
{
    if (kind == sizeof(float))
        ((float *)data)[i] = (float)x;
    else if (kind == sizeof(double))
        ((double *)data)[i] = (double)x;
    else
        ((long double *)data)[i] = x;
}

static _Complex long double element_of(const struct rt_reduction *variable, const void *data,
                                       int64_t i)
{
    if (variable->number != RT_COMPLEX)
        return load(data, i, variable->kind);
    return CMPLXL(load(data, 2 * i, variable->kind), load(data, 2 * i + 1, variable->kind));
}

void rt_tallies_take(const struct rt_reduction *variable, struct rt_tally *tallies,
                     _Complex long double term)
{
    const long double parts[] = {creall(term), cimagl(term)};

    if (variable->op == RT_PRODUCT) {
        multiply(tallies, term, variable->number != RT_COMPLEX);
        return;
    }
    for (int p = 0; p < rt_tallies_each(variable); p++)
        if (variable->kind <= (int)sizeof(double))
            rt_tally_add(&tallies[p], (double)parts[p]);
        else
            rt_tally_add_any(&tallies[p], parts[p]);
}

void rt_tallies_take_from(const struct rt_reduction *variable, struct rt_tally *tallies,
                          const void *term)
{
    _Alignas(long double) char aligned[2 * sizeof(long double)];

    memcpy(aligned, term, rt_reduce_number_size(variable));
    rt_tallies_take(variable, tallies, element_of(variable, aligned, 0));
}

static void settle_product(const struct rt_reduction *variable, int64_t i, struct rt_tally *tallies)
{
    const long double size = size_of_product(&tallies[0]);
    const _Complex long double direction = direction_of_product(&tallies[1]);
    const _Complex long double old = element_of(variable, variable->data, i);

    if (variable->number != RT_COMPLEX) {
        store(variable->data, i, variable->kind, creall(old) * creall(direction) * size);
        return;
    }
    store(variable->data, 2 * i, variable->kind, creall(old * direction) * size);
    store(variable->data, 2 * i + 1, variable->kind, cimagl(old * direction) * size);
}

/* A sum of zeros changes nothing, not even a sign, since idle lanes add some. */
static inline void settle_sum(void *data, int64_t i, int kind, const struct rt_tally *tally)
{
    if (!(tally->bins[0] | tally->bins[1] | tally->bins[2] | tally->carries[0] | tally->carries[1] |
          tally->carries[2]))
        return;
    if (kind == sizeof(double) && is_plain(tally))
        ((double *)data)[i] += plain_value_of(tally);
    else if (kind == sizeof(float) && is_plain(tally))
        ((float *)data)[i] = (float)(((float *)data)[i] + plain_value_of(tally));
    else
        store(data, i, kind, load(data, i, kind) + value_of(tally));
}

void rt_tallies_settle(const struct rt_reduction *variable, struct rt_tally *tallies)
{
    const int64_t n = variable->count * rt_tallies_each(variable);
    const int kind = variable->kind;

    for (int64_t t = 0; t < n && variable->op == RT_PRODUCT; t += 2)
        if (tallies[t].top)
            settle_product(variable, t / 2, &tallies[t]);
    for (int64_t t = 0; t < n && variable->op == RT_SUM; t++)
        settle_sum(variable->data, t, kind, &tallies[t]);
    memset(tallies, 0, (size_t)n * sizeof *tallies);
}

/* ---- Reductions into replicated variables ---- */

static size_t count_tallies(const struct rt_tallied *tallied)
{
    return (size_t)(rt_larger(tallied->variable.count, 0) * rt_tallies_each(&tallied->variable));
}

void rt_tallied_begin(struct rt_tallied *list, int n)
{
    for (int v = 0; v < n; v++)
        list[v].by_thread =
            rt_allocate_zeroed((size_t)rt_world.n_threads, sizeof(struct rt_tally *));
}

/* The spare ones keep the next block, which may be another thread's, a cache line away. */
struct rt_tally *rt_tallied_own(const struct rt_tallied *tallied)
{
    struct rt_tally **own = &tallied->by_thread[rt_jobs_thread()];

    if (!*own)
        *own =
            rt_allocate_zeroed(count_tallies(tallied) + RT_CACHE_LINE / sizeof **own, sizeof **own);
    return *own;
}

static void merge_all(const void *count, const void *earlier, void *later)
{
    for (size_t t = 0; t < *(const size_t *)count; t++)
        rt_tally_merge((struct rt_tally *)later + t, ((const struct rt_tally *)earlier)[t]);
}

void rt_tallied_end(const struct rt_tallied *list, int n)
{
    size_t total = 0, start = 0;

    for (int v = 0; v < n; v++)
        total += count_tallies(&list[v]);

    struct rt_tally *all = rt_allocate_zeroed(total, sizeof *all);

    for (int v = 0; v < n; start += count_tallies(&list[v++])) {
        for (int thread = 0; thread < rt_world.n_threads; thread++) {
            if (list[v].by_thread[thread])
                merge_all(&(size_t){count_tallies(&list[v])}, list[v].by_thread[thread],
                          all + start);
            free(list[v].by_thread[thread]);
        }
        free(list[v].by_thread);
    }
    if (rt_size() > 1)
        rt_combine_all(all, total * sizeof *all, merge_all, &total);
    start = 0;
    for (int v = 0; v < n; start += count_tallies(&list[v++]))
        if (list[v].variable.count > 0)
            rt_tallies_settle(&list[v].variable, all + start);
    free(all);
}
