/* The loop over a region's pieces or stints, which with -fopenmp each thread of a team runs. */
#ifndef CODEGEN_KERNEL_TEAM_H
#define CODEGEN_KERNEL_TEAM_H

#include "codegen/host/emit.h"
#include "cp/region.h"

/* rt_KIND_next(run) deals the items, or to a team rt_KIND_share(run). */
struct dealer {
    const char *kind, *item; /* such as "group" and "piece" */
    const struct c_expr *run;
    const struct c_expr *n_threads; /* the call that tells how many to start */
    struct group *const *groups;    /* that the loop runs; none in an irregular nest */
    int n_groups;
};

struct team {
    const struct c_expr *item;
    struct c_block *body; /* of the loop */

    struct c_block *block;
    GPtrArray *copies;
};

/* Until team_close, the variables that the loops set stand for the running thread's own. */
struct team team_open(struct emitter *emitter, struct c_block *block, const struct region *region,
                      const struct dealer *dealer);
void team_close(struct emitter *emitter, const struct team *team, const struct region *region);

#endif
