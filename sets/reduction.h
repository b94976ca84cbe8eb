/* Recognising reductions. */
#ifndef SETS_REDUCTION_H
#define SETS_REDUCTION_H

#include "sets/variable.h"

/* The family of "op" if the statement is "v = v op e", else REDUCE_UNSTATED. */
enum reduction_op reduction_of_update(const struct stmt *stmt);
/* Whether every access to "variable" is in a statement "v = v op e" with one family of operators,
 * which is then its "op".
 */
bool reduction_recognise(struct variable *variable);

/* A value to start a partial result from, so that combining it with "total" counts "total" once. */
const struct expr *reduction_start(struct arena *arena, enum reduction_op op,
                                   const struct expr *total);
const struct expr *reduction_combine(struct arena *arena, enum reduction_op op,
                                     const struct expr *a, const struct expr *b);

#endif
