/* The register kernel of matrix products, for the processor that runs the program.
 *
 * A STRIP holds "width" rows of a factor, column after column. A TILE is a block of the product
 * with "rows" rows and "columns" columns, which divide the rows.
 */
#ifndef RT_LIBRARY_STRIPS_H
#define RT_LIBRARY_STRIPS_H

#include "rt/product.h"

enum { RT_MOST_TILE_BYTES = 3 * 64 * 8 };

struct rt_strip_kernel {
    int rows, columns;
    /* Copy "n" rows of "depth" columns into strips of "width" rows, times "scale". */
    void (*pack)(char *to, struct rt_reals from, int64_t n, int64_t depth, int width, double scale);
    /* Add the "depth" products of two strips, one after another, to a tile whose columns are
     * "leading" bytes apart. Strip "a" is aligned and as wide as the tile.
     */
    void (*multiply)(const char *a, const char *b, int b_width, int64_t depth, char *tile,
                     int64_t leading);
    /* The same for the first "m" rows and "n" columns of any reals. */
    void (*multiply_some)(const char *a, const char *b, int b_width, int64_t depth,
                          struct rt_reals c, int m, int n);
};

/* For reals of kind 4 or 8. */
const struct rt_strip_kernel *rt_strip_kernel(int kind);

static inline struct rt_reals rt_reals_from(struct rt_reals matrix, int64_t row, int64_t column)
{
    matrix.data += row * matrix.row + column * matrix.column;
    return matrix;
}

#endif
