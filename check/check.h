/* The passes of --check. Each does nothing unless the options ask for its kind of check.
 *
 * Checks are made while the program is still as the user wrote it, so they speak in its names and
 * lines. They then pass through inlining and propagation, and only afterwards leave their loops.
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "hpf/ir/ir.h"

/* "check": a check before each statement for its references and for the arguments of its call. */
void check_insert(struct program *program);
/* "hoist": checks that cannot fail go, and the others move out of loops and up past nests. */
void check_hoist(struct program *program);
/* "assert": loops whose directives the sets cannot prove run serially, under watch. */
void check_assertions(struct program *program);

/* The parts of check_insert. They add the checks of "stmt" to "out". */
void check_references(struct program *program, const struct stmt *stmt, GPtrArray *out);
void check_arguments(struct program *program, const struct stmt *stmt, GPtrArray *out);

/* The parts of check_assertions. */
void check_independence(struct program *program);
/* "loop" in a block that is never partitioned. */
struct stmt *check_serially(struct arena *arena, struct stmt *loop);

#endif
