/* The executor of an irregular loop in vectors, where its arithmetic outweighs its gathers. */
#ifndef CODEGEN_KERNEL_EXECUTOR_H
#define CODEGEN_KERNEL_EXECUTOR_H

#include "codegen/host/emit.h"
#include "cp/region.h"

/* Mark "loop", and later copies of it, as one whose iterations are independent. The scalars that
 * they assign are private, but for the symbols in "reduced", which may also be arrays.
 */
void executor_offer(struct arena *arena, struct stmt *loop, const GPtrArray *reduced);

/* Emit the whole vectors of a marked loop, if it gains by that. Return a loop over the rest. */
const struct stmt *executor_emit_vectors(struct emitter *emitter, struct c_block *block,
                                         const struct stmt *loop);

#endif
