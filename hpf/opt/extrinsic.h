/* Calls from global code to local and serial procedures. */
#ifndef HPF_OPT_EXTRINSIC_H
#define HPF_OPT_EXTRINSIC_H

#include "hpf/opt/effects.h"

/* Whether the callee is to get local parts, or to run on one rank. If not, the call is an ordinary
 * one: the callee is global, or PURE and gets nothing that spans ranks, or cannot run so.
 */
bool extrinsic_applies(const struct effects *effects, const struct stmt *stmt);

/* A block that stands for "stmt". "*call" is its call, which has no mapped actual. */
struct stmt *extrinsic_enclose(struct program *program, const struct effects *effects,
                               const struct stmt *stmt, struct stmt **call);

/* Give foreign procedures the dummies that their code expects, once all calls are settled. */
void extrinsic_finish(struct program *program);

#endif
