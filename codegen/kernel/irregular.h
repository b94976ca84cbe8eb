/* An irregular nest as C: its description for rt/irregular.h, and the versions of its code. */
#ifndef CODEGEN_KERNEL_IRREGULAR_H
#define CODEGEN_KERNEL_IRREGULAR_H

#include "codegen/host/emit.h"
#include "comm/inspect.h"

/* What is computed before the nest starts: by scope id, the bounds of the loops that can be shared
 * and lie around all that it does, as 8-byte integers; else NULL.
 */
struct limits {
    const struct expr *first, *last;
};

/* If the region is an irregular loop that may be too short to pay, emit its serial form under a
 * test of that. Return the block for the region itself.
 */
struct c_block *irregular_emit_bypass(struct emitter *emitter, struct c_block *block,
                                      const struct stmt *stmt);
void irregular_emit(struct emitter *emitter, struct c_block *block, const struct region *region);

/* The code for one "stint": "inspector", or if that is NULL the executor. */
void stint_emit(struct emitter *emitter, struct c_block *block, const struct irregular *irregular,
                const struct limits *limits, const struct c_expr *stint,
                const struct inspector *inspector, bool is_packed);

#endif
