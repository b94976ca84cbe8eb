/* Pointwise kernels, such as x = x + alpha*p, which can take short rows as one long row. */
#ifndef CODEGEN_KERNEL_JOINED_H
#define CODEGEN_KERNEL_JOINED_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

/* Whether the body does the same at every point of its box, and never asks where it is. */
bool joined_fits(const struct body *body);
/* Move the ends "last" of a piece so that its first row runs on through all that follow it in the
 * memory of every operand.
 */
void joined_extend_row(struct emitter *emitter, struct c_block *block, const struct body *body,
                       const struct c_expr *const *first, const struct c_expr **last);

#endif
