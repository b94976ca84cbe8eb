/* The rules that tie the arguments of a transformational intrinsic to each other. */
#ifndef HPF_IR_CONFORM_H
#define HPF_IR_CONFORM_H

#include "hpf/ir/ir.h"

/* What is wrong, as words to follow the intrinsic's name, or NULL. Each of "args" is valid by
 * itself, and the first has a rank that the intrinsic takes.
 */
const char *conform_intrinsic(struct arena *arena, enum intrinsic_id id,
                              const struct expr *const *args);

#endif
