/* Comparing and naming types, for which no scope is needed. */
#ifndef HPF_SEMA_TYPES_H
#define HPF_SEMA_TYPES_H

#include "hpf/ir/ir.h"

/* Whether type and kind agree; lengths may differ. */
bool types_match(struct type a, struct type b);
bool types_is_numeric(struct type type);
const char *types_name(struct arena *arena, struct type type);

#endif
