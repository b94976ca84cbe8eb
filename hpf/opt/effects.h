/* What statements and calls may read and write, through all the procedures that they reach.
 *
 * Summaries of procedures are taken when the object is made. Statements are examined at each
 * query, so they may be newer, and a query costs as much as the statement is large.
 */
#ifndef HPF_OPT_EFFECTS_H
#define HPF_OPT_EFFECTS_H

#include "hpf/ir/ir.h"

enum effect {
    EFFECT_IO = 1 << 0,
    EFFECT_STOP = 1 << 1,
    EFFECT_IMPURE = 1 << 2, /* an impure foreign procedure, a clock, random numbers and the like */
    EFFECT_MAPPED = 1 << 3, /* touches mapped data */
    EFFECT_WRITES_OUTER = 1 << 4 /* of a procedure: changes more than its locals and arguments */
};

struct effects;

struct effects *effects_new(struct program *program);
void effects_free(struct effects *effects);

/* Whether "stmt", with all inside it and all that it calls, may change or use any part of
 * "symbol", under that name or another. Changing its allocation counts as a write. Asking for
 * its bounds does not count as a read.
 */
bool effects_may_write(const struct effects *effects, const struct stmt *stmt,
                       const struct symbol *symbol);
bool effects_may_read(const struct effects *effects, const struct stmt *stmt,
                      const struct symbol *symbol);

/* Sets of enum effect. */
unsigned effects_of_stmt(const struct effects *effects, const struct stmt *stmt);
unsigned effects_of_procedure(const struct effects *effects, const struct procedure *procedure);

/* "call" is an EXPR_CALL, or the EXPR_INTRINSIC of a STMT_CALL. It is local if the callee changes
 * nothing but its arguments, touches no mapped data, does no I/O and does not stop, so that it
 * may run inside a partitioned loop.
 */
bool effects_is_local_call(const struct effects *effects, const struct expr *call);
/* Whether the callee may change or use the actual call->args[position]. */
bool effects_writes_argument(const struct effects *effects, const struct expr *call, int position);
bool effects_reads_argument(const struct effects *effects, const struct expr *call, int position);

/* Whether two variables may share storage: they are the same, overlap in an overlay, are a pointer
 * and a possible target, or one is a dummy that some call associates with the other.
 */
bool symbols_may_alias(const struct effects *effects, const struct symbol *a,
                       const struct symbol *b);
/* Whether some call lets the procedure reach a dummy's storage under another name too. */
bool effects_has_alias(const struct effects *effects, const struct symbol *dummy);

#endif
