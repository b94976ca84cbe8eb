/* What a kernel does at one point, as plain IR over views and local scalars. */
#ifndef CODEGEN_KERNEL_BODY_H
#define CODEGEN_KERNEL_BODY_H

#include "codegen/kernel/box.h"
#include "comm/traffic.h"

/* A local scalar, and the expression outside the loops that it stands for. */
struct binding {
    struct symbol *local;
    const struct expr *outer;
    const struct variable *reduction; /* of an accumulator */
};

enum { N_STREAMED_OPERANDS = 64 }; /* the bits of their set */

struct body {
    const struct region *region;
    const struct group *group;
    const struct kernel *kernel;
    GPtrArray *stmts;
    /* The same for the points far from all boundaries, where few guards are left; or NULL. */
    GPtrArray *core_stmts;
    struct line core_row; /* if the core has a loop of its own */
    struct guard in_core; /* else, in scalar code, the test for it */
    bool is_large;        /* so that masks cost little, and the core's loop takes partial vectors */
    struct line slanted_row; /* see box_slanted_row */
    bool is_skewed;          /* see skew.h */
    bool is_joined;          /* see joined.h; its core is then all of the row */
    bool is_narrow;          /* see narrow.h */
    /* By operand; NULL for those that the kernel does not use. But for a window's, a view's origin
     * is at the point.
     */
    struct symbol **views;
    GPtrArray *invariants;   /* struct binding: copies, which no store can seem to change */
    GPtrArray *accumulators; /* struct binding */
    GPtrArray *registers;    /* struct symbol: the fields that the kernel assigns, at the point */
    GPtrArray *work_arrays;  /* see work.h */
    /* Assignments to registers that hold nothing of use where their guards are false. */
    GHashTable *overwrites;
    GHashTable *streamed; /* struct stmt: the stores that may bypass the cache */
    uint64_t streamed_operands;
    GHashTable *guards;   /* struct stmt: the IFs that test for a domain */
    GHashTable *lanewise; /* struct stmt: the blocks that run a lane at a time; or NULL */
};

const struct body *body_lower(const struct region *region, const struct group *group, int k);

#endif
