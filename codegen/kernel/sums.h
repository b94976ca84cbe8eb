/* Sums along rows inside a scalar kernel, as in a dot product of two columns. */
#ifndef CODEGEN_KERNEL_SUMS_H
#define CODEGEN_KERNEL_SUMS_H

#include "codegen/host/emit.h"

/* Whether the STMT_DO only adds to real scalars, from elements that follow one another. */
bool sums_fit(const struct stmt *loop);
/* Such a loop, with a partial sum in each lane of the C compiler's vectors. */
/* "sets_index" is false if nothing but the loop uses its index. */
void sums_emit(struct emitter *emitter, struct c_block *block, const struct stmt *loop,
               bool sets_index);

#endif
