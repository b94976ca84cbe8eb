/* Nests that add an outer product to a distributed matrix:
 *
 *     do j = ...: S; do i = ...: a(i,j) = a(i,j) - x(i) * y(j); T
 *
 * The loops may nest either way, and one bound of the inner may follow the outer index.
 */
#ifndef HPF_OPT_OUTER_PRODUCT_H
#define HPF_OPT_OUTER_PRODUCT_H

#include "hpf/opt/liveness.h"

struct product_context {
    struct program *program;
    const struct effects *effects;
    const struct liveness *liveness;
};

/* If "nest" is one, return its matrix, and set "rewritten" to a statement that computes the two
 * factors and calls rt_library_update. Else return NULL.
 */
struct symbol *outer_product_rewrite(const struct product_context *context, const struct stmt *nest,
                                     struct stmt **rewritten);

/* Whether "expr" is arithmetic on scalar integers, which is safe to compute early, and has the same
 * value throughout "stmt".
 */
bool outer_product_is_fixed(const struct effects *effects, const struct expr *expr,
                            const struct stmt *stmt);

#endif
