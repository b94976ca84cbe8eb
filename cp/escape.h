/* Inner loops that are left early, and whose index then tells where. */
#ifndef CP_ESCAPE_H
#define CP_ESCAPE_H

#include "hpf/ir/ir.h"

/* Keep that place in a scalar of its own. It may differ between lanes, which share the index. */
void escape_keep_places(struct program *program);

#endif
