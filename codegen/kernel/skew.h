/* Skewed loops for a scalar recurrence along the rows. */
#ifndef CODEGEN_KERNEL_SKEW_H
#define CODEGEN_KERNEL_SKEW_H

#include "codegen/kernel/views.h"

/* Whether each point waits for the last so long that it is worth it. */
bool skew_pays(const struct body *body);

/* The blocks of a point. "in_whole" is for a diagonal that crosses all the rows, and is unrolled.
 */
struct skewed_points {
    struct c_block *in_whole, *in_part;
};

/* Open loops over the row and lane axes, from "first" to "last". */
struct skewed_points skew_open(struct emitter *emitter, struct c_block *block,
                               const struct body *body, const struct views *views,
                               const struct c_expr *const *first, const struct c_expr *const *last);

#endif
