/* What a loop of plain statements assigns, for the passes that rewrite loops before any sets exist.
 */
#ifndef CP_TARGETS_H
#define CP_TARGETS_H

#include "hpf/opt/effects.h"

/* The struct expr that "loop" assigns, with its indices. NULL if it holds calls, jumps or I/O, or
 * assigns anything that has other names.
 */
GPtrArray *targets_of(const struct effects *effects, const struct stmt *loop);
bool targets_leave(const GPtrArray *targets, const struct expr *expr);
/* Whether they leave "expr", and it is a constant or a variable that can always be read. */
bool targets_leave_scalar(const struct effects *effects, const GPtrArray *targets,
                          const struct expr *expr);
/* The mapped array that "expr" is one element of, or NULL. */
const struct symbol *targets_mapped_array(const struct expr *expr);

#endif
