/* Statements among vector code that run a lane at a time: gathers, scatters and accumulations. */
#ifndef CODEGEN_KERNEL_LANEWISE_H
#define CODEGEN_KERNEL_LANEWISE_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

/* Run the assignments "stmts" of "body" in each lane of "mask", or in all if that is NULL. */
void lanewise_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                   const GPtrArray *stmts, const struct c_expr *mask);

#endif
