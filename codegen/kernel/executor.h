/* The executor of an irregular loop in vectors, where its arithmetic outweighs its gathers. */
#ifndef CODEGEN_KERNEL_EXECUTOR_H
#define CODEGEN_KERNEL_EXECUTOR_H

#include "codegen/host/emit.h"
#include "cp/region.h"

/* Emit the whole vectors of "loop", if it gains by that, and leave it the remaining iterations.
 *
 * Those are independent. The scalars that they assign are private, but for the set "reduced", which
 * may also hold arrays.
 */
void executor_emit_vectors(struct emitter *emitter, struct c_block *block, struct stmt *loop,
                           GHashTable *reduced);

#endif
