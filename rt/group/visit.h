/* A VISIT takes one batch of one cell through the kernels, with its scratch and staged operands. */
#ifndef RT_GROUP_VISIT_H
#define RT_GROUP_VISIT_H

#include "rt/group/home.h"

/* Start with "homes", "cell" and "box" set and the rest zero. */
struct rt_visit {
    const struct rt_homes *homes;
    struct rt_cell *cell;
    struct rt_box box;

    bool is_open;
    size_t places; /* in the plan: the first of one per operand */
    /* In the workspace: the buffers that last, and those that only the first kernel needs. */
    struct rt_block {
        int64_t offset, bytes;
    } lasting, brief;
};

/* The place in which kernels see an operand. The first use allocates and fills the buffers. */
struct rt_place rt_visit_place(struct rt_visit *visit, int operand);
/* Hand out the kernel's points in the visit, if there are any. */
void rt_visit_run(struct rt_visit *visit, int kernel);
/* After the last kernel. */
void rt_visit_write_back(const struct rt_visit *visit);
/* After the last use. */
void rt_visit_close(struct rt_visit *visit);

#endif
