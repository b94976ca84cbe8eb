/* Values that stay as they are once certain statements have begun to run, as sizes and switches do
 * that a program sets at its start.
 */
#ifndef HPF_OPT_SETTLED_H
#define HPF_OPT_SETTLED_H

#include "hpf/opt/flow.h"

/* Whether all the variables of "expr" exist from the program's start, under the same names. */
bool settled_is_global(const struct expr *expr);

/* Whether nothing can change "expr" on the way from any of "stmts" to any other, or to itself. With
 * "local", ways on which that variable's life ends do not count.
 */
bool settled_among(struct flow *flow, const struct expr *expr, const GPtrArray *stmts,
                   const struct symbol *local);

#endif
