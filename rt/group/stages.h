/* The way of one batch through a linked group, as far as it concerns this rank.
 *
 * Each kernel has a STAGE in which earlier kernels' values are sent, and then one for each of its
 * wavefronts. Stages are numbered alike on all ranks.
 */
#ifndef RT_GROUP_STAGES_H
#define RT_GROUP_STAGES_H

#include "rt/group/home.h"

struct rt_task {
    int64_t stage;
    size_t cell; /* among this rank's */
    int kernel;
    bool is_last; /* of the cell */
};

/* A link that ends on this rank. */
struct rt_due {
    int64_t stage, cell_number;
    size_t link;
};

struct rt_stages {
    /* For each stage, how many steps a batch can have waited for other cells when it gets there. */
    RT_LIST(int64_t) delays;
    RT_LIST(struct rt_task) tasks; /* by stage, then cell */
    struct rt_transfers links;     /* sorted */
    RT_LIST(struct rt_due) dues;   /* by stage, then cell */
};

struct rt_stages rt_stages_new(const struct rt_homes *homes);
void rt_stages_free(struct rt_stages *stages);

#endif
