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

/* What "value" combines "total" with: itself, with the identity for its one mention of that
 * variable. */
const struct expr *reduction_term(struct arena *arena, enum reduction_op op,
                                  const struct expr *total, const struct expr *value);

/* Whether the order of such updates shows in the rounding, and the program must hide that. */
bool reduction_needs_tally(const struct program *program, enum reduction_op op, struct type type);
/* Refuse the nest if its updates of "variable", whose numbers have "type", need a tally that
 * rt/tally.h lacks. */
bool reduction_may_reorder(struct nest *nest, const struct variable *variable, struct type type);

#endif
