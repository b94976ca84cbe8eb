/* Products of matrices in this rank's memory, for kernels that spell one out in loops. */
#ifndef RT_PRODUCT_H
#define RT_PRODUCT_H

#include <stdbool.h>
#include <stdint.h>

/* Real numbers at any distances, in bytes. */
struct rt_reals {
    char *data;
    int64_t row, column;
};

static inline struct rt_reals rt_reals_at(const void *first, const void *next_row,
                                          const void *next_column)
{
    return (struct rt_reals){(char *)first, (const char *)next_row - (const char *)first,
                             (const char *)next_column - (const char *)first};
}

/* c(i,j) = c(i,j) + (a_scale * a(i,p)) * (b_scale * b(j,p)), for p = 1 to k in turn. */
struct rt_product {
    struct rt_reals a, b, c;
    double a_scale, b_scale;
    int64_t m, n, k;
    int kind;
    bool has_start; /* c is set to "start" first */
    double start;
};

void rt_product(const struct rt_product *product);

/* Return false, with nothing done, if packing the factors would not pay. */
static inline bool rt_product_if_large(const struct rt_product *product)
{
#ifdef RT_REPRODUCIBLE /* the loops round differently, and a piece's size depends on the ranks */
    enum { LEAST_ROWS = 1, LEAST_COLUMNS = 1, LEAST_DEPTH = 16 };
#else
    enum { LEAST_ROWS = 48, LEAST_COLUMNS = 32, LEAST_DEPTH = 16 };
#endif
    const bool is_large =
        product->m >= LEAST_ROWS && product->n >= LEAST_COLUMNS && product->k >= LEAST_DEPTH;

    if (is_large)
        rt_product(product);
    return is_large;
}

#endif
