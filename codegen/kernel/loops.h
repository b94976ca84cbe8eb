/* A kernel as C loops over one piece. */
#ifndef CODEGEN_KERNEL_LOOPS_H
#define CODEGEN_KERNEL_LOOPS_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

/* "group" and "piece" point to a struct rt_group and a struct rt_piece. */
void loops_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                const struct c_expr *group, const struct c_expr *piece);

#endif
