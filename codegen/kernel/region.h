/* Partitioned loops as C. */
#ifndef CODEGEN_KERNEL_REGION_H
#define CODEGEN_KERNEL_REGION_H

#include "codegen/host/emit.h"

/* Translate a STMT_REGION. */
void kernel_emit_region(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);

#endif
