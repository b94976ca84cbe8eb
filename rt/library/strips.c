/* One kernel for each precision and width of vector. */
#include "rt/library/strips.h"

#include "rt/base/box.h"

/* A tile has this many vectors in a column. */
enum { TILE_VECTORS = 3 };

#define EACH_VECTOR(n_columns)                                                                     \
    _Pragma("GCC unroll 8") for (int j = 0; j < (n_columns); j++)                                  \
        _Pragma("GCC unroll 3") for (int v = 0; v < TILE_VECTORS; v++)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_KERNEL(name, type, bytes, n_columns, attributes)                                    \
    attributes static void pack_##name(char *strips, struct rt_reals from, int64_t n,              \
                                       int64_t depth, int width, double scale)                     \
    {                                                                                              \
        type *restrict to = (type *)strips;                                                        \
                                                                                                   \
        for (int64_t first = 0; first < n; first += width)                                         \
            for (int64_t p = 0; p < depth; p++, to += width) {                                     \
                const char *column = from.data + first * from.row + p * from.column;               \
                const int64_t count = rt_smaller(width, n - first);                                \
                                                                                                   \
                for (int64_t i = 0; i < count; i++)                                                \
                    to[i] =                                                                        \
                        (type)scale * ((const type *)column)[i * (from.row / (int)sizeof *to)];    \
                for (int64_t i = count; i < width; i++)                                            \
                    to[i] = 0;                                                                     \
            }                                                                                      \
    }                                                                                              \
    attributes static void multiply_##name(const char *a_strip, const char *b_strip, int b_width,  \
                                           int64_t depth, char *tile, int64_t leading)             \
    {                                                                                              \
        typedef type vector __attribute__((vector_size(bytes), aligned(sizeof(type))));            \
        const vector *a = (const vector *)a_strip;                                                 \
        const type *b = (const type *)b_strip;                                                     \
        vector sums[n_columns][TILE_VECTORS];                                                      \
                                                                                                   \
        EACH_VECTOR(n_columns) sums[j][v] = ((vector *)(tile + j * leading))[v];                   \
        for (int64_t p = 0; p < depth; p++, a += TILE_VECTORS, b += b_width)                       \
            EACH_VECTOR(n_columns) sums[j][v] += a[v] * b[j];                                      \
        EACH_VECTOR(n_columns)((vector *)(tile + j * leading))[v] = sums[j][v];                    \
    }                                                                                              \
    attributes static void multiply_some_##name(const char *a, const char *b, int b_width,         \
                                                int64_t depth, struct rt_reals c, int m, int n)    \
    {                                                                                              \
        type tile[n_columns][TILE_VECTORS * (bytes / sizeof(type))] = {{0}};                       \
                                                                                                   \
        for (int j = 0; j < n; j++)                                                                \
            for (int i = 0; i < m; i++)                                                            \
                tile[j][i] = *(type *)rt_reals_from(c, i, j).data;                                 \
        multiply_##name(a, b, b_width, depth, (char *)tile, sizeof *tile);                         \
        for (int j = 0; j < n; j++)                                                                \
            for (int i = 0; i < m; i++)                                                            \
                *(type *)rt_reals_from(c, i, j).data = tile[j][i];                                 \
    }                                                                                              \
    static const struct rt_strip_kernel name = {TILE_VECTORS * (bytes / sizeof(type)), n_columns,  \
                                                pack_##name, multiply_##name,                      \
                                                multiply_some_##name};
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __x86_64__
#define FOR_PROCESSOR(features) __attribute__((target(features), FUSED))
#define SUPPORTS(feature) __builtin_cpu_supports(feature)
#else
#define FOR_PROCESSOR(features)
#define SUPPORTS(feature) false
#endif

#ifdef __clang__
#define FUSED
#else
#define FUSED optimize("fp-contract=fast")
#endif

DEFINE_KERNEL(single_512, float, 64, 8, FOR_PROCESSOR("avx512f"))
DEFINE_KERNEL(double_512, double, 64, 8, FOR_PROCESSOR("avx512f"))
DEFINE_KERNEL(single_256, float, 32, 4, FOR_PROCESSOR("avx2,fma"))
DEFINE_KERNEL(double_256, double, 32, 4, FOR_PROCESSOR("avx2,fma"))
DEFINE_KERNEL(single_128, float, 16, 4, )
DEFINE_KERNEL(double_128, double, 16, 3, )

const struct rt_strip_kernel *rt_strip_kernel(int kind)
{
    const bool is_double = kind == sizeof(double);

    if (SUPPORTS("avx512f"))
        return is_double ? &double_512 : &single_512;
    if (SUPPORTS("avx2") && SUPPORTS("fma"))
        return is_double ? &double_256 : &single_256;
    return is_double ? &double_128 : &single_128;
}
