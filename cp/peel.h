/* Loops whose scratch arrays are read afterwards. Their last iteration runs on its own, so that
 * every rank is left with its values.
 */
#ifndef CP_PEEL_H
#define CP_PEEL_H

#include "hpf/ir/ir.h"

/* Move the last iteration of "loop", which lies in "stmts" and has a step of 1, behind it. */
void peel_last_iteration(struct program *program, GPtrArray *stmts, struct stmt *loop);

#endif
