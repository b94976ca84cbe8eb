/* Small questions about statements, and the edits that the passes share. */
#ifndef HPF_OPT_EDIT_H
#define HPF_OPT_EDIT_H

#include "hpf/ir/mapping.h"

/* A table keyed by address. */
GHashTable *edit_table(struct arena *arena);

/* The EXPR_CALL, or the intrinsic with side effects, that "stmt" itself makes; or NULL. */
const struct expr *stmt_call(const struct stmt *stmt);
/* The procedure that a direct call names, or NULL. */
struct procedure *call_callee(const struct expr *call);
/* The position of the first actual among the arguments of a call. */
int call_first_actual(const struct expr *call);
/* The dummy that receives call->args[position], or NULL if no interface tells. */
struct symbol *call_dummy(const struct expr *call, int position);
/* A copy of "call" with room for more actuals, and with another callee unless that is NULL. */
struct expr *call_with_callee(struct arena *arena, const struct expr *call,
                              struct procedure *callee, int n_more);

bool stmt_is_loop(const struct stmt *stmt);
int stmts_count(const GPtrArray *stmts);
bool expr_is_mapped(const struct expr *expr);
bool stmt_mentions_mapped(const struct stmt *stmt);
bool program_has_mappings(const struct program *program);
/* Whether nothing but the name of "symbol", or of a dummy argument, can reach it. */
bool symbol_is_plain(const struct symbol *symbol);
/* Whether its type is numeric or logical. */
bool symbol_is_simple(const struct symbol *symbol);
/* The extent of an axis whose declared bounds are constant, or -1. */
int64_t symbol_constant_extent(const struct symbol *symbol, int axis);
/* The number of elements if all declared bounds are constant and it is at most "limit"; or -1. */
int64_t symbol_constant_size(const struct symbol *symbol, int64_t limit);

/* Visit the address of each expression in a declaration or a mapping. */
void symbol_visit_bounds(struct symbol *symbol, slot_visitor *visit, void *user);
void symbol_visit_mapping(struct symbol *symbol, slot_visitor *visit, void *user);

/* Visit the dummies, result and locals of a procedure, or every symbol of a program. */
typedef void symbol_visitor(struct symbol *symbol, void *user);
void procedure_visit_symbols(const struct procedure *procedure, symbol_visitor *visit, void *user);
void program_visit_symbols(const struct program *program, symbol_visitor *visit, void *user);

/* Replace each statement, inner ones first, by what "expand" adds to "out". */
typedef void stmt_expander(struct stmt *stmt, GPtrArray *out, void *user);
void stmts_expand(GPtrArray *stmts, stmt_expander *expand, void *user);
/* Move the items of "from", from position "start" on, to the end of "to". */
void list_move(GPtrArray *to, GPtrArray *from, guint start);

/* A new statement at the place of "model", in the source and among inlined calls. */
struct stmt *stmt_like(struct arena *arena, const struct stmt *model, enum stmt_kind kind,
                       int n_exprs);
void stmts_add_assign(struct arena *arena, GPtrArray *out, const struct stmt *model,
                      const struct expr *target, const struct expr *value);
/* A new local of "block". */
const struct expr *block_add_local(struct program *program, struct stmt *block, const char *name,
                                   struct type type);
/* "value" if it is constant, else a new local that the end of "block" assigns it to. */
const struct expr *block_capture(struct program *program, struct stmt *block, const char *name,
                                 const struct expr *value);
/* "expr" with its subscripts captured so, unless "block" is NULL: it goes on meaning one object. */
const struct expr *designator_stable(struct program *program, struct stmt *block,
                                     const struct expr *expr);
/* The block that holds all of the body, which is made if there is none. */
struct stmt *procedure_outer_block(struct program *program, struct procedure *procedure);

/* Replace each symbol for which "successors" has a list by those in it: in a list of symbols, in
 * the clauses of one loop, or in all the clauses and declarations of some statements.
 */
void symbols_replace(GPtrArray *symbols, GHashTable *successors);
void loop_update_clauses(struct arena *arena, struct stmt *loop, GHashTable *successors);
void stmts_replace_symbols(struct arena *arena, const GPtrArray *stmts, GHashTable *successors);
/* The list of "key" in a table of lists. It is made on first use. */
GPtrArray *table_list(struct arena *arena, GHashTable *table, const void *key);

#endif
