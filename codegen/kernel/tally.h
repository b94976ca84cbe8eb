/* With --reproducible, the updates of a real sum or product in a region only give their terms to
 * the tallies of rt/tally.h.
 */
#ifndef CODEGEN_KERNEL_TALLY_H
#define CODEGEN_KERNEL_TALLY_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

bool tally_is_needed(const struct region *region, const struct variable *variable);

/* The calls around a region. */
void tally_emit_region(struct emitter *emitter, const struct region *region, struct c_block *before,
                       struct c_block *after);
/* Between these, updates of the region's variables go to the tallies of the running thread. */
void tally_enter(struct emitter *emitter, struct c_block *block, const struct region *region);
void tally_leave(struct emitter *emitter, const struct region *region);
/* The same for the accumulators that stand for those variables in a kernel. */
void tally_accumulators(struct emitter *emitter, const struct body *body, struct c_block *before,
                        struct c_block *after);
/* The same for the view of an indirect array, which is a struct rt_reach. */
void tally_indirect(struct emitter *emitter, const struct symbol *view, enum reduction_op op);

bool tally_takes(const struct emitter *emitter, const struct symbol *symbol);
/* What the assignment "target = value" adds or multiplies by, or NULL if no tally takes that. */
const struct expr *tally_term(const struct emitter *emitter, const struct expr *target,
                              const struct expr *value);
void tally_emit(struct emitter *emitter, struct c_block *block, const struct expr *target,
                const struct c_expr *term);

/* A term in each lane of "mask". */
struct lane_terms {
    const struct c_expr *vector, *mask;
    bool are_spread; /* over consecutive elements */
};

void tally_emit_lanes(struct emitter *emitter, struct c_block *block, const struct expr *target,
                      struct lane_terms terms);

#endif
