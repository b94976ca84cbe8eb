/* One table of operations by name, type and kind. Logicals are the integers 0 and 1. */
#include "rt/library/operation.h"

#include "rt/fortran/quad.h"

#include <string.h>

/* Integers wrap around, so they are added and multiplied without a sign. NaNs are passed over. */
// clang-format off
#define NUMERIC(X, code, kind, type, wide)                                                         \
    X(sum, code, kind, type, (type)((wide)a + (wide)b))                                            \
    X(product, code, kind, type, (type)((wide)a * (wide)b))
#define ORDERED(X, code, kind, type, wide, is_nan)                                                 \
    NUMERIC(X, code, kind, type, wide)                                                             \
    X(maxval, code, kind, type, b > a || (is_nan) ? b : a)                                         \
    X(minval, code, kind, type, b < a || (is_nan) ? b : a)
#define INTEGER(X, kind, type)                                                                     \
    ORDERED(X, INTEGER, kind, type, uint64_t, false)                                               \
    X(iall, INTEGER, kind, type, (type)(a & b))                                                    \
    X(iany, INTEGER, kind, type, (type)(a | b))                                                    \
    X(iparity, INTEGER, kind, type, (type)(a ^ b))
#define FLOATING(X, kind, type, complex)                                                           \
    ORDERED(X, REAL, kind, type, type, a != a)                                                     \
    NUMERIC(X, COMPLEX, kind, complex, complex)
#define OPERATIONS(X)                                                                              \
    INTEGER(X, 1, int8_t) INTEGER(X, 2, int16_t) INTEGER(X, 4, int32_t) INTEGER(X, 8, int64_t)     \
    FLOATING(X, 4, float, _Complex float) FLOATING(X, 8, double, _Complex double)                  \
    FLOATING(X, 10, long double, _Complex long double) FLOATING(X, 16, rt_quad, rt_complex_quad)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE(name, code, kind, type, formula)                                                    \
    static void scan_##name##_##code##kind(const struct rt_stretch *s)                             \
    {                                                                                              \
        const type *from = s->from;                                                                \
        type *to = s->to;                                                                          \
        const bool is_exclusive = s->identity != NULL;                                             \
        const int64_t step = s->step, end = s->n * step;                                           \
        type a = s->starts ? *from : *(type *)s->total;                                            \
                                                                                                   \
        if (s->starts)                                                                             \
            *to = is_exclusive ? *(const type *)s->identity : a;                                   \
        for (int64_t i = s->starts * step; i != end; i += step) {                                  \
            const type b = from[i], before = a;                                                    \
                                                                                                   \
            a = formula;                                                                           \
            to[i] = is_exclusive ? before : a;                                                     \
        }                                                                                          \
        *(type *)s->total = a;                                                                     \
    }                                                                                              \
    static void prepend_##name##_##code##kind(void *data, int64_t n, const void *total,            \
                                              size_t size)                                         \
    {                                                                                              \
        const type a = *(const type *)total;                                                       \
                                                                                                   \
        (void)size;                                                                                \
        for (int64_t i = 0; i < n; i++) {                                                          \
            const type b = ((type *)data)[i];                                                      \
                                                                                                   \
            ((type *)data)[i] = formula;                                                           \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

OPERATIONS(DEFINE)

static void prepend_copy(void *data, int64_t n, const void *total, size_t size)
{
    if (n > 0)
        memcpy(data, total, size);
    for (int64_t done = 1; done < n; done *= 2)
        memcpy((char *)data + (size_t)done * size, data, (size_t)rt_smaller(done, n - done) * size);
}

static void scan_copy(const struct rt_stretch *s)
{
    if (s->starts)
        memcpy(s->total, s->from, s->size);
    prepend_copy((char *)s->to - (s->step < 0 ? (size_t)(s->n - 1) * s->size : 0), s->n, s->total,
                 s->size);
}

#define ROW(name, code, kind, type, formula)                                                       \
    {#name, RT_TYPE_##code, kind, {scan_##name##_##code##kind, prepend_##name##_##code##kind}},

static const struct {
    const char *name;
    enum rt_type_code type;
    int kind;
    struct rt_operation operation;
} rows[] = {OPERATIONS(ROW)};

static bool is_named(const struct rt_datum *given, const char *name)
{
    return strlen(name) == rt_datum_length(given) &&
           memcmp(name, rt_datum_text(given), strlen(name)) == 0;
}

const struct rt_operation *rt_operation_find(const struct rt_datum *name,
                                             const struct rt_slice *elements)
{
    static const struct rt_operation copy = {scan_copy, prepend_copy};
    const bool is_logical = elements->type == RT_TYPE_LOGICAL;

    if (is_named(name, "copy"))
        return &copy;
    /* ALL is IALL of logicals, and so on. */
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        if (rows[r].type == (is_logical ? RT_TYPE_INTEGER : elements->type) &&
            rows[r].kind == elements->kind && is_named(name, rows[r].name + is_logical))
            return &rows[r].operation;
    rt_fatal("a scan of kind %d is not supported", elements->kind);
}
