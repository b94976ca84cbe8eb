/* Blocks of both factors are packed into strips that stay in cache, and a kernel multiplies two
 * strips in registers. A complex product is four real ones on the parts.
 */
#include "rt/library/gemm.h"

#include "rt/base/box.h"
#include "rt/base/jobs.h"
#include "rt/base/pages.h"
#include "rt/core.h"
#include "rt/library/strips.h"

#include <stdlib.h>

/* The blocks are multiples of every tile. */
enum { BLOCK_ROWS = 192, BLOCK_COLUMNS = 1008, BLOCK_DEPTH = 256 };

struct workspace {
    const struct rt_product *product;
    const struct rt_strip_kernel *kernel;
    char *a_strips, *b_strips;
};

static void multiply_blocks(const struct workspace *w, struct rt_reals c, int64_t m, int64_t n,
                            int64_t depth)
{
    const struct rt_strip_kernel *kernel = w->kernel;
    const int64_t line_bytes = depth * w->product->kind;

    for (int64_t j = 0; j < n; j += kernel->columns)
        for (int64_t i = 0; i < m; i += kernel->rows) {
            const char *a = w->a_strips + i * line_bytes, *b = w->b_strips + j * line_bytes;
            const struct rt_reals tile = rt_reals_from(c, i, j);

            for (int next = 0; next < kernel->columns; next++)
                __builtin_prefetch(rt_reals_from(tile, 2L * kernel->rows - 1, next).data, 1);
            if (c.row == w->product->kind && i + kernel->rows <= m && j + kernel->columns <= n)
                kernel->multiply(a, b, kernel->columns, depth, tile.data, tile.column);
            else
                kernel->multiply_some(a, b, kernel->columns, depth, tile,
                                      (int)rt_smaller(kernel->rows, m - i),
                                      (int)rt_smaller(kernel->columns, n - j));
        }
}

static void set_to_start(const struct rt_product *g)
{
    for (int64_t j = 0; j < g->n; j++)
        for (int64_t i = 0; i < g->m; i++)
            if (g->kind == sizeof(double))
                *(double *)rt_reals_from(g->c, i, j).data = g->start;
            else
                *(float *)rt_reals_from(g->c, i, j).data = (float)g->start;
}

static void multiply_reals(const struct workspace *w)
{
    const struct rt_product *g = w->product;

    for (int64_t j = 0; j < g->n; j += BLOCK_COLUMNS)
        for (int64_t p = 0; p < g->k; p += BLOCK_DEPTH) {
            const int64_t n = rt_smaller(BLOCK_COLUMNS, g->n - j);
            const int64_t depth = rt_smaller(BLOCK_DEPTH, g->k - p);

            w->kernel->pack(w->b_strips, rt_reals_from(g->b, j, p), n, depth, w->kernel->columns,
                            g->b_scale);
            for (int64_t i = 0; i < g->m; i += BLOCK_ROWS) {
                const int64_t m = rt_smaller(BLOCK_ROWS, g->m - i);

                w->kernel->pack(w->a_strips, rt_reals_from(g->a, i, p), m, depth, w->kernel->rows,
                                g->a_scale);
                multiply_blocks(w, rt_reals_from(g->c, i, j), m, n, depth);
            }
        }
}

void rt_product(const struct rt_product *product)
{
    const struct rt_strip_kernel *kernel = rt_strip_kernel(product->kind);
    const int64_t line_bytes = rt_smaller(BLOCK_DEPTH, product->k) * product->kind;
    const int64_t a_bytes =
        line_bytes * rt_round_up(rt_smaller(BLOCK_ROWS, product->m), kernel->rows);
    const int64_t b_bytes =
        line_bytes * rt_round_up(rt_smaller(BLOCK_COLUMNS, product->n), kernel->columns);
    char *memory = rt_allocate((size_t)(RT_CACHE_LINE + a_bytes + b_bytes));
    char *strips = memory + -(uintptr_t)memory % RT_CACHE_LINE;
    const struct workspace w = {product, kernel, strips, strips + a_bytes};

    if (product->has_start)
        set_to_start(product);
    multiply_reals(&w);
    free(memory);
}

/* "part" is 0 for the real parts and 1 for the imaginary ones. */
static struct rt_reals parts_of(const struct rt_gemm *product, struct rt_matrix matrix,
                                int64_t part)
{
    const int64_t size = product->kind * (product->is_complex ? 2L : 1L);

    return (struct rt_reals){matrix.data + part * product->kind, size, size * matrix.leading};
}

static void run_alone(const struct rt_gemm *product)
{
    for (int x = 0; x <= product->is_complex; x++)
        for (int y = 0; y <= product->is_complex; y++) {
            const struct rt_reals b = parts_of(product, product->b, y);

            rt_product(&(struct rt_product){.a = parts_of(product, product->a, x),
                                            .b = {b.data, b.column, b.row},
                                            .c = parts_of(product, product->c, x ^ y),
                                            .a_scale = 1,
                                            .b_scale = x && y ? -1 : 1,
                                            .m = product->m,
                                            .n = product->n,
                                            .k = product->k,
                                            .kind = product->kind});
        }
}

/* Each thread has some columns of the result. */
static void run_part(const void *context, int part, int n_parts)
{
    struct rt_gemm own = *(const struct rt_gemm *)context;
    const int64_t unit = rt_strip_kernel(own.kind)->columns;
    const int64_t first = rt_part_start(own.n, unit, part, n_parts);
    const int64_t size = parts_of(&own, own.c, 0).row;

    own.n = rt_part_start(own.n, unit, part + 1, n_parts) - first;
    own.b.data += first * own.b.leading * size;
    own.c.data += first * own.c.leading * size;
    if (own.n > 0)
        run_alone(&own);
}

void rt_gemm_run(const struct rt_gemm *product)
{
    rt_share_work(run_part, product, product->m * product->n * product->k);
}
