/* Forward propagation of facts through the whole program. */
#ifndef HPF_OPT_FORWARD_H
#define HPF_OPT_FORWARD_H

#include "hpf/ir/ir.h"

/* Where a loop stands. */
struct loop_context {
    bool in_nest; /* inside a loop along an axis of mapped data */
    int copies;   /* how many copies of it the unrolling of enclosing loops makes */
};

/* Return the statements that replace "loop", or NULL to keep it. It may raise context->copies. */
typedef GPtrArray *loop_replacer(struct program *program, const struct stmt *loop,
                                 struct loop_context *context);

/* In the procedures that mention mapped data, replace variables by their values, and drop the
 * branches that are never taken. "replace" may be NULL. It sees each loop once its bounds are
 * simplified, and what it returns is simplified in turn.
 */
void forward_simplify(struct program *program, loop_replacer *replace);

/* Change nothing, but remove from the set "tests" each STMT_IF whose condition may hold. */
void forward_refute(struct program *program, GHashTable *tests);

#endif
