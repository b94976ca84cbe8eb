/* Tiling across time steps.
 *
 * Where a serial loop repeats one chain of parallel kernels, the chain is put off until several
 * iterations, its STEPS, can go through the cache together. The loop still runs its scalar
 * assignments, and records what the chain needs of them. Statements that use the chain's
 * reductions, or write output, are put off with it. A test that leaves the loop or touches mapped
 * data first catches up.
 */
#ifndef CP_STEPS_H
#define CP_STEPS_H

#include "cp/region.h"

struct steps {
    const struct expr *count; /* of those that are due */
    struct symbol *current;   /* from 0; each piece declares it */
    GHashTable *records;      /* scalar struct symbol -> the array of its values in each step */
};

/* For a plan whose regions have their groups. */
void steps_tile_loops(struct plan *plan);

/* What "expr" means in the current step. "steps" may be NULL. */
const struct expr *steps_resolve(struct arena *arena, const struct steps *steps,
                                 const struct expr *expr);

#endif
