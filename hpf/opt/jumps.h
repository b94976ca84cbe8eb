/* The jumps of a procedure. */
#ifndef HPF_OPT_JUMPS_H
#define HPF_OPT_JUMPS_H

#include "hpf/ir/ir.h"

/* Whether some jump goes to a label in a list that does not hold the jump, at any depth. */
bool jumps_enter_constructs(const GPtrArray *body);
/* Add to the set "labels" those in "stmts" that a later one of them jumps to. */
void jumps_find_backward(const GPtrArray *stmts, GHashTable *labels);

#endif
