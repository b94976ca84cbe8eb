/* What a kernel does at one point, as plain IR over views and local scalars. */
#ifndef CODEGEN_KERNEL_BODY_H
#define CODEGEN_KERNEL_BODY_H

#include "comm/traffic.h"

/* A local scalar, and the expression outside the loops that it stands for. */
struct binding {
    struct symbol *local;
    const struct expr *outer;
    enum reduction_op op; /* of an accumulator */
};

struct body {
    const struct region *region;
    const struct group *group;
    const struct kernel *kernel;
    GPtrArray *stmts;
    struct symbol **views;   /* by operand; NULL for those that the kernel does not use */
    GPtrArray *invariants;   /* struct binding: copies, which no store can seem to change */
    GPtrArray *accumulators; /* struct binding */
    GPtrArray *registers;    /* struct symbol: the fields that the kernel assigns, at the point */
    /* Assignments to registers that hold nothing of use where their guards are false. */
    GHashTable *overwrites;
};

const struct body *body_lower(const struct region *region, const struct group *group, int k);

#endif
