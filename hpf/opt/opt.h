/* Whole-program passes from SCALAR FORM to SCALAR FORM that prepare loops for partitioning.
 *
 * They run in the order below, under the names in quotes. Afterwards a mapped array appears only
 * as a scalar element, an operand of an inquiry, the object of ALLOCATE or DEALLOCATE, a whole
 * actual for a mapped dummy, or else in an I/O list, a call of an intrinsic subroutine or a
 * fallback block. None of its elements is an actual argument of a user's procedure.
 */
#ifndef HPF_OPT_OPT_H
#define HPF_OPT_OPT_H

#include "hpf/ir/ir.h"

/* "pointers": pointers, targets and components are distributed alike, or not at all. Loops and
 * calls then name them through plain local arrays.
 */
void opt_distribute_pointers(struct program *program);

/* "structure": forward jumps become IF nests, and unused labels go. */
void opt_structure_jumps(struct program *program);

/* "shapes": constant bounds of allocatables, needless reallocation tests, component axes. */
void opt_infer_shapes(struct program *program);

/* "inline": calls are inlined, or their mapped actuals reach a clone or go through a copy. */
void opt_inline(struct program *program);

/* "members": a mapped array of structures becomes one array for each member. */
void opt_split_structures(struct program *program);

/* "unroll": small constant loops in and around nests over mapped data are unrolled. */
void opt_unroll(struct program *program);

/* "propagate": scalars are replaced by their definitions, dead code goes, blocks are flattened. */
void opt_propagate(struct program *program);

/* "webs": each def-use web of a scalar that lives inside one nest gets a symbol of its own. */
void opt_split_webs(struct program *program);

/* "defer": the rank-one updates of a matrix in a loop are collected, and applied as products. */
void opt_defer_updates(struct program *program);

/* "dynamic": loops name DYNAMIC arrays through views that lie as the latest REDISTRIBUTE says. */
void opt_follow_remappings(struct program *program);

#endif
