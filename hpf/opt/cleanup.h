/* The steps of opt_propagate other than propagation itself. Each changes only the procedures that
 * mention mapped data.
 */
#ifndef HPF_OPT_CLEANUP_H
#define HPF_OPT_CLEANUP_H

#include "hpf/ir/ir.h"

/* Make constants of the small tables that are initialised and never changed. */
void cleanup_freeze_tables(struct program *program);
/* Move the tests that choose between inlined bodies and their safe paths out of nests. */
void cleanup_hoist_guards(struct program *program);
/* Replace small unmapped arrays whose subscripts are all constant by scalars. */
void cleanup_scalarise(struct program *program);
/* Compute the counters of loops over mapped data from the indices. */
void cleanup_close_counters(struct program *program);
/* Delete assignments to dead scalars, constructs left empty, and unused locals. */
void cleanup_dead_code(struct program *program);
void cleanup_unused_locals(struct program *program);
/* Move scalars and arrays of constant size from inner blocks to the outermost one. */
void cleanup_flatten(struct program *program);

#endif
