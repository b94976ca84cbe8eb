/* Partial replication: computing a cheap value where it is used, instead of storing and sending it.
 *
 * A field that is a pointwise function of data that does not change gets a RECIPE. A unit that
 * reads it at some distance then evaluates the recipe at that distance, also past the edge of its
 * tile. That removes the dependence between the two, so they can share a kernel, and often removes
 * every use of the field's storage.
 */
#ifndef CP_RECOMPUTE_H
#define CP_RECOMPUTE_H

#include "cp/region.h"

struct recipe {
    GPtrArray *units; /* that assign the derived field, in order */
    GArray *inputs;   /* struct use: the stored fields that they read, through other recipes too */
    isl_set *domain;  /* where they define it */
    int cost;         /* in operations */
};

/* Recompute the private fields that are read at a distance. Return whether any was found; the
 * band's edges are then out of date.
 */
bool recompute_privates(struct plan *plan, struct band *band);
/* Recompute arrays in the bands after the one that assigns them. */
void recompute_arrays(struct region *region);

/* Add the uses of "unit" to "summary", with the inputs of recipes in place of derived fields. */
void recompute_summarise(GArray *summary, const struct unit *unit);
/* Replace the kernel's derived fields by private ones, and add the units that assign those. */
void recompute_expand(struct plan *plan, struct kernel *kernel, int grid_rank);

#endif
