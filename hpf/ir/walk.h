/* Visiting, comparing, rewriting and copying IR. */
#ifndef HPF_IR_WALK_H
#define HPF_IR_WALK_H

#include "hpf/ir/ir.h"

/* Visitors see a node before its children, and return whether to go into them. */
typedef bool expr_visitor(const struct expr *expr, void *user);
typedef bool stmt_visitor(struct stmt *stmt, void *user);

void expr_walk(const struct expr *expr, expr_visitor *visit, void *user);
void stmt_walk(struct stmt *stmt, stmt_visitor *visit, void *user);
void stmts_walk(const GPtrArray *stmts, stmt_visitor *visit, void *user);
/* Every expression of "stmt" and of the statements inside it. */
void stmt_walk_exprs(const struct stmt *stmt, expr_visitor *visit, void *user);

/* A rewriter sees a node before its children. It returns the replacement, which is not visited
 * again, or NULL to have the children rewritten and the node folded.
 */
typedef const struct expr *expr_rewriter(const struct expr *expr, void *user);

const struct expr *expr_rewrite(struct arena *arena, const struct expr *expr,
                                expr_rewriter *rewrite, void *user);
/* A deep copy with rewritten expressions. Labels and block locals that it defines are new ones.
 * "rewrite" may be NULL.
 */
struct stmt *stmt_copy(struct program *program, const struct stmt *stmt, expr_rewriter *rewrite,
                       void *user);

struct stmt *stmt_substitute(struct program *program, const struct stmt *stmt,
                             const struct symbol *symbol, const struct expr *value);

/* Structural equality, with the signatures that GHashTable wants. */
gboolean expr_equal(gconstpointer a, gconstpointer b);
guint expr_hash(gconstpointer expr);

/* The variable that a designator is part of, or NULL for any other expression. */
struct symbol *expr_base(const struct expr *expr);
/* An expr_visitor that adds each variable to the GHashTable "symbols". */
bool expr_collect_symbols(const struct expr *expr, void *symbols);
/* Whether "test" holds for any node of "expr", which may be NULL. */
bool expr_contains(const struct expr *expr, bool (*test)(const struct expr *node));
bool expr_mentions(const struct expr *expr, const struct symbol *symbol);
bool expr_is_integer(const struct expr *expr, int64_t value);
bool expr_is_intrinsic(const struct expr *expr, enum intrinsic_id id);
bool expr_is_class(const struct expr *expr, enum intrinsic_class class);
/* Whether it calls a user function or an impure intrinsic. */
bool expr_has_call(const struct expr *expr);
/* The procedure that an EXPR_CALL calls, or a dummy procedure's interface, which may be NULL. */
struct procedure *expr_callee(const struct expr *call);
/* "expr" with "value" in place of the variable "symbol". */
const struct expr *expr_substitute(struct arena *arena, const struct expr *expr,
                                   const struct symbol *symbol, const struct expr *value);

#endif
