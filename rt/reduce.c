/* Reductions: the variables are packed side by side and combined in one collective. */
#include "rt/reduce.h"

#include "rt/base/box.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/core.h"
#include "rt/fortran/quad.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PACKED_ALIGNMENT = 16 };

struct number_type {
    enum rt_number number; /* logicals are handled as the integers 0 and 1 */
    int kind;
    size_t size;
    void (*fill)(void *data, int64_t count, int value);
    void (*combine)(enum rt_reduce_op op, const void *earlier, void *later, int64_t count);
};

#define DEFINE_FILL(name, type)                                                                    \
    static void fill_##name(void *data, int64_t count, int value)                                  \
    {                                                                                              \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((type *)data)[i] = (type)value;                                                       \
    }

#define DEFINE_NUMBER(name, type, wide, formula)                                                   \
    DEFINE_FILL(name, type)                                                                        \
    static void combine_##name(enum rt_reduce_op op, const void *earlier, void *later,             \
                               int64_t count)                                                      \
    {                                                                                              \
        for (int64_t i = 0; i < count; i++) {                                                      \
            type a = ((const type *)earlier)[i];                                                   \
            type b = ((type *)later)[i];                                                           \
                                                                                                   \
            ((type *)later)[i] = (type)(op == RT_SUM       ? (type)((wide)a + (wide)b)             \
                                        : op == RT_PRODUCT ? (type)((wide)a * (wide)b)             \
                                                           : (type)(formula));                     \
        }                                                                                          \
    }

#define EXTREME ((op == RT_MAX ? b > a : b < a) ? b : a)
#define BITWISE                                                                                    \
    (op == RT_AND || op == RT_IAND ? a & b                                                         \
     : op == RT_OR || op == RT_IOR ? a | b                                                         \
                                   : a ^ b ^ (op == RT_EQV))

/* Integers wrap around, so they are added and multiplied without a sign. */
#define DEFINE_INTEGER(name, type)                                                                 \
    DEFINE_NUMBER(name, type, __uint128_t, op == RT_MAX || op == RT_MIN ? EXTREME : BITWISE)
/* As RT_YIELDS in rt/fortran/numeric.h. */
#define YIELDS_AS_ZERO (rt_world.is_reproducible && a == b && !signbit((double)a) == (op == RT_MIN))
#define DEFINE_REAL(name, type)                                                                    \
    DEFINE_NUMBER(name, type, type, isnan((double)a) || YIELDS_AS_ZERO ? b : EXTREME)
#define DEFINE_COMPLEX(name, type) DEFINE_NUMBER(name, type, type, b)

DEFINE_INTEGER(integer1, int8_t)
DEFINE_INTEGER(integer2, int16_t)
DEFINE_INTEGER(integer4, int32_t)
DEFINE_INTEGER(integer8, int64_t)
DEFINE_INTEGER(integer16, __int128_t)
DEFINE_REAL(real4, float)
DEFINE_REAL(real8, double)
DEFINE_REAL(real10, long double)
DEFINE_REAL(real16, rt_quad)
DEFINE_COMPLEX(complex4, _Complex float)
DEFINE_COMPLEX(complex8, _Complex double)
DEFINE_COMPLEX(complex10, _Complex long double)
DEFINE_COMPLEX(complex16, rt_complex_quad)

static const struct number_type number_types[] = {
    {RT_INTEGER, 1, 1, fill_integer1, combine_integer1},
    {RT_INTEGER, 2, 2, fill_integer2, combine_integer2},
    {RT_INTEGER, 4, 4, fill_integer4, combine_integer4},
    {RT_INTEGER, 8, 8, fill_integer8, combine_integer8},
    {RT_INTEGER, 16, 16, fill_integer16, combine_integer16},
    {RT_REAL, 4, 4, fill_real4, combine_real4},
    {RT_REAL, 8, 8, fill_real8, combine_real8},
    {RT_REAL, 10, sizeof(long double), fill_real10, combine_real10},
    {RT_REAL, 16, 16, fill_real16, combine_real16},
    {RT_COMPLEX, 4, 8, fill_complex4, combine_complex4},
    {RT_COMPLEX, 8, 16, fill_complex8, combine_complex8},
    {RT_COMPLEX, 10, 2 * sizeof(long double), fill_complex10, combine_complex10},
    {RT_COMPLEX, 16, 32, fill_complex16, combine_complex16},
};

/* The other operations give the same result however often the entry value takes part. */
static const struct {
    bool counts_repeats;
    int identity;
} operations[RT_IEOR + 1] = {
    [RT_SUM] = {true, 0},  [RT_PRODUCT] = {true, 1}, [RT_EQV] = {true, 1},
    [RT_NEQV] = {true, 0}, [RT_IEOR] = {true, 0},
};

static const struct number_type *type_of(const struct rt_reduction *reduction)
{
    enum rt_number number = reduction->number == RT_LOGICAL ? RT_INTEGER : reduction->number;

    for (size_t t = 0; t < sizeof number_types / sizeof *number_types; t++)
        if (number_types[t].number == number && number_types[t].kind == reduction->kind)
            return &number_types[t];
    rt_fatal("cannot reduce values of kind %d", reduction->kind);
}

static size_t bytes_of(const struct rt_reduction *reduction)
{
    return (size_t)rt_larger(reduction->count, 0) * type_of(reduction)->size;
}

struct packing {
    const struct rt_reduction *reductions;
    int n;
    size_t *offsets;
};

static void combine_packed(const void *context, const void *earlier, void *later)
{
    const struct packing *packing = context;

    for (int r = 0; r < packing->n; r++) {
        const struct rt_reduction *reduction = &packing->reductions[r];
        size_t offset = packing->offsets[r];

        type_of(reduction)->combine(reduction->op, (const char *)earlier + offset,
                                    (char *)later + offset, reduction->count);
    }
}

bool rt_reduce_counts_repeats(enum rt_reduce_op op)
{
    return operations[op].counts_repeats;
}

size_t rt_reduce_number_size(const struct rt_reduction *reduction)
{
    return type_of(reduction)->size;
}

void rt_reduce_clear(const struct rt_reduction *reduction)
{
    type_of(reduction)->fill(reduction->data, reduction->count, operations[reduction->op].identity);
}

void rt_reduce_into(const struct rt_reduction *reduction, const void *values)
{
    type_of(reduction)->combine(reduction->op, values, reduction->data, reduction->count);
}

void rt_reduce_begin(const struct rt_reduction *reductions, int n)
{
    if (rt_rank() == 0)
        return;
    for (const struct rt_reduction *r = reductions; r < reductions + n; r++)
        if (rt_reduce_counts_repeats(r->op))
            rt_reduce_clear(r);
}

void rt_reduce_end(const struct rt_reduction *reductions, int n)
{
    if (rt_size() == 1)
        return;

    struct packing packing = {reductions, n, rt_allocate_zeroed((size_t)n, sizeof(size_t))};
    size_t size = 0;

    for (int r = 0; r < n; r++) {
        int64_t alignment = rt_smaller((int64_t)type_of(&reductions[r])->size, PACKED_ALIGNMENT);

        packing.offsets[r] = (size_t)rt_round_up((int64_t)size, alignment);
        size = packing.offsets[r] + bytes_of(&reductions[r]);
    }

    char *packed = rt_allocate_zeroed(size, 1);

    for (int r = 0; r < n; r++)
        memcpy(packed + packing.offsets[r], reductions[r].data, bytes_of(&reductions[r]));
    rt_combine_all(packed, size, combine_packed, &packing);
    for (int r = 0; r < n; r++)
        memcpy(reductions[r].data, packed + packing.offsets[r], bytes_of(&reductions[r]));
    free(packed);
    free(packing.offsets);
}
