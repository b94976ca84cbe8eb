/* Loop distribution within a scalar kernel. Its costly terms that depend on no recurrence are
 * computed in vectors for a strip of points, and kept in short arrays for the scalar statements.
 */
#ifndef CODEGEN_KERNEL_SPLIT_H
#define CODEGEN_KERNEL_SPLIT_H

#include "codegen/kernel/body.h"

enum { SPLIT_STRIP = 32 };

struct split {
    struct symbol *start; /* the strip's first point on the lane axis */
    GPtrArray *terms;     /* struct symbol: the arrays */
    struct body vector, scalar;
};

/* NULL if the kernel would gain nothing. */
const struct split *split_body(const struct body *body);

#endif
