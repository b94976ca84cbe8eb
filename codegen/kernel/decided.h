/* Kernels that only ask whether something holds anywhere or everywhere stop once they know. */
#ifndef CODEGEN_KERNEL_DECIDED_H
#define CODEGEN_KERNEL_DECIDED_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

/* A test of the accumulators that shows further points to be of no use, or NULL if there is none.
 */
const struct c_expr *decided_test(struct emitter *emitter, const struct body *body);

#endif
