/* Which serial loops repeat a region that can be put off, and what goes with it. See cp/steps.h. */
#ifndef CP_REPEAT_H
#define CP_REPEAT_H

#include "cp/region.h"
#include "hpf/opt/effects.h"

struct repetition {
    struct stmt *region;
    GPtrArray *deferred; /* struct stmt: the region and what is put off with it, in order */
    GPtrArray *changing; /* struct symbol: the scalars that the other statements assign */
    /* A range of the body, perhaps empty, of tests that need all earlier steps done if they hold.
     */
    guint first_barrier, end_barrier;
};

/* The one region among the statements of "loop", if it is fit to run as a chain; else NULL. */
struct stmt *repeat_find_region(const struct stmt *loop);
/* Sort out the body of a loop that has such a region. Return false if nothing can be put off. */
bool repeat_analyse(const struct effects *effects, const struct stmt *loop,
                    struct repetition *repetition);

#endif
