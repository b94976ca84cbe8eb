/* Sliding values. A term that a row needs at neighbouring points, such as the sum of the rows
 * around it, is computed for one vector at each step, and its neighbours are shuffled out of the
 * last three.
 */
#ifndef CODEGEN_KERNEL_SLIDE_H
#define CODEGEN_KERNEL_SLIDE_H

#include "codegen/kernel/vector.h"

/* Emit a step of the terms of the core, in a "loop" over whole vectors. Return "body" with a core
 * that uses them. Its views have been moved to the point.
 */
const struct body *slide_emit(struct emitter *emitter, struct c_block *block,
                              const struct body *body, const struct vector_loop *loop);

#endif
