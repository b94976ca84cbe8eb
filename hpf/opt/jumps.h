/* The jumps of a procedure. */
#ifndef HPF_OPT_JUMPS_H
#define HPF_OPT_JUMPS_H

#include "hpf/ir/ir.h"

/* Whether some jump goes to a label in a list that does not hold the jump, at any depth. */
bool jumps_enter_constructs(const GPtrArray *body);
/* Turn the jumps of "body" into IF nests and loops where that copies nothing. */
void jumps_structure(struct program *program, GPtrArray *body);

#endif
