/* Blocks of both factors are packed into strips that stay in cache, and a kernel multiplies two
 * strips in registers. A complex product is four real ones on the parts.
 */
#include "rt/library/gemm.h"

#include "rt/base/box.h"
#include "rt/base/pages.h"
#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

/* The kernel's tile has this many vectors in a column. The blocks are multiples of every tile. */
enum { TILE_VECTORS = 3, BLOCK_ROWS = 192, BLOCK_COLUMNS = 1024, BLOCK_DEPTH = 256 };

/* Real numbers at any distances, in bytes. */
struct reals {
    char *data;
    int64_t row, column;
};

struct kernel {
    int rows, columns;
    /* Copy "n" rows of "depth" columns into strips of "width" rows, times "sign". */
    void (*pack)(char *to, struct reals from, int64_t n, int64_t depth, int width, int sign);
    /* Add the first "m" rows and "n" columns of the product of two strips to "c". */
    void (*multiply)(const char *a, const char *b, int64_t depth, struct reals c, int m, int n);
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_KERNEL(name, type, bytes, n_columns, attributes)                                    \
    attributes static void pack_##name(char *strips, struct reals from, int64_t n, int64_t depth,  \
                                       int width, int sign)                                        \
    {                                                                                              \
        type *restrict to = (type *)strips;                                                        \
                                                                                                   \
        for (int64_t first = 0; first < n; first += width)                                         \
            for (int64_t p = 0; p < depth; p++, to += width) {                                     \
                const char *column = from.data + first * from.row + p * from.column;               \
                const int64_t count = rt_smaller(width, n - first);                                \
                                                                                                   \
                for (int64_t i = 0; i < count; i++)                                                \
                    to[i] = (type)sign * ((const type *)column)[i * (from.row / (int)sizeof *to)]; \
                for (int64_t i = count; i < width; i++)                                            \
                    to[i] = 0;                                                                     \
            }                                                                                      \
    }                                                                                              \
    attributes static void multiply_##name(const char *a_strip, const char *b_strip,               \
                                           int64_t depth, struct reals c, int m, int n)            \
    {                                                                                              \
        typedef type vector __attribute__((vector_size(bytes)));                                   \
        const vector *a = (const vector *)a_strip;                                                 \
        const type *b = (const type *)b_strip;                                                     \
        vector sums[n_columns][TILE_VECTORS] = {{{0}}};                                            \
        type tile[n_columns][TILE_VECTORS * (bytes / sizeof(type))];                               \
                                                                                                   \
        for (int64_t p = 0; p < depth; p++, a += TILE_VECTORS, b += n_columns)                     \
            for (int j = 0; j < n_columns; j++)                                                    \
                for (int v = 0; v < TILE_VECTORS; v++)                                             \
                    sums[j][v] += a[v] * b[j];                                                     \
        memcpy(tile, sums, sizeof tile);                                                           \
        for (int j = 0; j < n; j++)                                                                \
            for (int i = 0; i < m; i++)                                                            \
                ((type *)(c.data + j * c.column))[i * (c.row / (int)sizeof(type))] += tile[j][i];  \
    }                                                                                              \
    static const struct kernel name = {TILE_VECTORS * (bytes / sizeof(type)), n_columns,           \
                                       pack_##name, multiply_##name};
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
DEFINE_KERNEL(double_128, double, 16, 4, )

static const struct kernel *choose_kernel(bool is_double)
{
    if (SUPPORTS("avx512f"))
        return is_double ? &double_512 : &single_512;
    if (SUPPORTS("avx2") && SUPPORTS("fma"))
        return is_double ? &double_256 : &single_256;
    return is_double ? &double_128 : &single_128;
}

struct workspace {
    const struct rt_gemm *product;
    const struct kernel *kernel;
    char *a_strips, *b_strips;
};

static struct reals from_element(struct reals matrix, int64_t row, int64_t column)
{
    matrix.data += row * matrix.row + column * matrix.column;
    return matrix;
}

static void multiply_blocks(const struct workspace *w, struct reals c, int64_t m, int64_t n,
                            int64_t depth)
{
    const struct kernel *kernel = w->kernel;
    const int64_t line_bytes = depth * w->product->kind;

    for (int64_t j = 0; j < n; j += kernel->columns)
        for (int64_t i = 0; i < m; i += kernel->rows)
            kernel->multiply(w->a_strips + i * line_bytes, w->b_strips + j * line_bytes, depth,
                             from_element(c, i, j), (int)rt_smaller(kernel->rows, m - i),
                             (int)rt_smaller(kernel->columns, n - j));
}

static void multiply_reals(const struct workspace *w, struct reals c, struct reals a,
                           struct reals b, int sign)
{
    const struct rt_gemm *g = w->product;
    const struct reals transposed = {b.data, b.column, b.row};

    for (int64_t j = 0; j < g->n; j += BLOCK_COLUMNS)
        for (int64_t p = 0; p < g->k; p += BLOCK_DEPTH) {
            const int64_t n = rt_smaller(BLOCK_COLUMNS, g->n - j);
            const int64_t depth = rt_smaller(BLOCK_DEPTH, g->k - p);

            w->kernel->pack(w->b_strips, from_element(transposed, j, p), n, depth,
                            w->kernel->columns, sign);
            for (int64_t i = 0; i < g->m; i += BLOCK_ROWS) {
                const int64_t m = rt_smaller(BLOCK_ROWS, g->m - i);

                w->kernel->pack(w->a_strips, from_element(a, i, p), m, depth, w->kernel->rows, 1);
                multiply_blocks(w, from_element(c, i, j), m, n, depth);
            }
        }
}

/* "part" is 0 for the real parts and 1 for the imaginary ones. */
static struct reals parts_of(const struct rt_gemm *product, struct rt_matrix matrix, int64_t part)
{
    const int64_t size = product->kind * (product->is_complex ? 2L : 1L);

    return (struct reals){matrix.data + part * product->kind, size, size * matrix.leading};
}

void rt_gemm_run(const struct rt_gemm *product)
{
    const struct kernel *kernel = choose_kernel(product->kind == sizeof(double));
    const int64_t line_bytes = rt_smaller(BLOCK_DEPTH, product->k) * product->kind;
    const int64_t a_bytes =
        line_bytes * rt_round_up(rt_smaller(BLOCK_ROWS, product->m), kernel->rows);
    const int64_t b_bytes =
        line_bytes * rt_round_up(rt_smaller(BLOCK_COLUMNS, product->n), kernel->columns);
    char *memory = rt_allocate((size_t)(RT_CACHE_LINE + a_bytes + b_bytes));
    char *strips = memory + -(uintptr_t)memory % RT_CACHE_LINE;
    const struct workspace w = {product, kernel, strips, strips + a_bytes};

    for (int x = 0; x <= product->is_complex; x++)
        for (int y = 0; y <= product->is_complex; y++)
            multiply_reals(&w, parts_of(product, product->c, x ^ y),
                           parts_of(product, product->a, x), parts_of(product, product->b, y),
                           x && y ? -1 : 1);
    free(memory);
}
