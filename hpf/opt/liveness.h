/* Which variables hold values that may be read later. */
#ifndef HPF_OPT_LIVENESS_H
#define HPF_OPT_LIVENESS_H

#include "hpf/opt/effects.h"

struct liveness;

/* The answers describe the program as it is now. "effects" must outlast the result. */
struct liveness *liveness_new(struct program *program, const struct effects *effects);
void liveness_free(struct liveness *liveness);

/* Whether the value that "symbol" has just after "stmt" may be read later.
 *
 * Scalars are followed along the flow of control, through calls. An array is dead after a
 * statement that holds all its reads, apart from those in nests that name it NEW, unless a later
 * run of that same statement may read what this one left. The answer is true for a statement
 * that was made after the analysis.
 */
bool liveness_after(const struct liveness *liveness, const struct stmt *stmt,
                    const struct symbol *symbol);

/* Whether "symbol" is read anywhere outside "stmts", apart from nests that name it NEW. Unlike
 * liveness_after, it leaves to the caller whether they read what an earlier run of them left.
 */
bool liveness_is_read_outside(const struct liveness *liveness, const GPtrArray *stmts,
                              const struct symbol *symbol);

#endif
