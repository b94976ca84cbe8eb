/* Kernels that are a product of matrices:
 *
 *     s = c(x,y) or an invariant; do k: s = s + alpha * a(x,k) * b(k,y); c(x,y) = s
 */
#ifndef CODEGEN_KERNEL_PRODUCT_H
#define CODEGEN_KERNEL_PRODUCT_H

#include "codegen/kernel/views.h"

/* If "body" is one, hand its piece to the runtime, and return the block for the pieces that are too
 * small for that. Else return "block". The views and invariants are declared.
 */
struct c_block *product_emit(struct emitter *emitter, struct c_block *block,
                             const struct body *body, const struct views *views,
                             const struct c_expr *const *first, const struct c_expr *const *last);

#endif
