/* Which vector kernels can run their core on twice the lanes: see rt/simd_narrow.h. */
#ifndef CODEGEN_KERNEL_NARROW_H
#define CODEGEN_KERNEL_NARROW_H

#include "codegen/kernel/body.h"

/* Whether all that varies along a row of the core has a narrow form. */
bool narrow_fits(const struct body *body);
/* Whether "expr" varies along the row, and has a narrow form. */
bool narrow_varies(const struct body *body, const struct expr *expr);

#endif
