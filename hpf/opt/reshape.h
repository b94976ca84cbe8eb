/* Loops whose spelling hides what they do from the vectoriser. A list is the statements
 * that replace the STMT_DO, or NULL.
 */
#ifndef HPF_OPT_RESHAPE_H
#define HPF_OPT_RESHAPE_H

#include "hpf/ir/ir.h"

/* A loop that was unrolled by hand, as in the level 1 BLAS, gets a step of 1 again. */
GPtrArray *reshape_unrolled(struct program *program, const struct stmt *loop);
/* A loop that reads around a point, such as  do k = max(1, i-2), i+2,  runs over the distances. */
GPtrArray *reshape_neighbourhood(struct program *program, const struct stmt *loop);

/* In a loop that is only  s = s + a + b,  add the terms first, so that fewer additions wait. */
void reshape_sum(struct arena *arena, const struct stmt *loop);

#endif
