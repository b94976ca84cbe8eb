/* The replicated variables that a region changes: reductions, selections and merged arrays. */
#ifndef CODEGEN_KERNEL_RESULTS_H
#define CODEGEN_KERNEL_RESULTS_H

#include "codegen/host/emit.h"
#include "cp/region.h"

/* Add to "before" what prepares them, and to "after" what makes all ranks agree on them. */
void results_emit(struct emitter *emitter, const struct region *region, struct c_block *before,
                  struct c_block *after);
/* The initialiser of a struct rt_reduction. */
const struct c_expr *results_describe_reduction(enum reduction_op op, struct type type,
                                                const struct c_expr *data,
                                                const struct c_expr *count);
const struct c_expr *results_bytes_of(struct emitter *emitter, struct c_block *block,
                                      const struct expr *section);

/* The variable that collects a reduction: with time steps, the array of its values in each. */
const struct expr *results_whole(const struct region *region, const struct variable *reduction);

/* A struct rt_reduction for all of that. */
const struct c_expr *results_describe_whole(struct emitter *emitter, struct c_block *block,
                                            enum reduction_op op, const struct expr *whole);

#endif
