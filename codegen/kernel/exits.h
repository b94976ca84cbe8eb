/* The forward jumps of a vector kernel, such as EXIT from an iteration that has converged. */
#ifndef CODEGEN_KERNEL_EXITS_H
#define CODEGEN_KERNEL_EXITS_H

#include "codegen/host/emit.h"

/* Each label has a mask, of the lanes that have jumped to it and wait there. */
struct exits {
    struct emitter *emitter;
    GHashTable *waiting; /* struct label -> struct c_expr */
};

/* Declare the masks of the labels that stand in the list itself. */
void exits_declare(const struct exits *exits, struct c_block *block, const GPtrArray *stmts);
void exits_jump(const struct exits *exits, struct c_block *block, const struct label *label,
                const struct c_expr *mask);
/* Whether the statement is a label, or may jump out of itself. */
bool exits_change_lanes(const struct stmt *stmt);
/* "mask" less the lanes that have jumped out of the first "n" statements: itself if none can. */
const struct c_expr *exits_remaining(const struct exits *exits, const GPtrArray *stmts, guint n,
                                     const struct c_expr *mask);

#endif
