/* Counting and renaming the mentions of a variable. */
#include "sets/census.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

static bool count_mention(const struct expr *expr, void *user)
{
    struct census *census = user;

    census->n_mentions += expr->kind == EXPR_VARIABLE && expr->symbol == census->symbol;
    if (expr->kind == EXPR_CALL)
        for (int a = 1; a < expr->n_args; a++)
            census->n_writes += expr->args[a] && expr_base(expr->args[a]) == census->symbol;
    return true;
}

static bool count_in_stmt(struct stmt *stmt, void *user)
{
    struct census *census = user;

    for (int e = 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], count_mention, census);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO)
        census->n_writes += expr_base(stmt->exprs[0]) == census->symbol;
    return true;
}

struct census census_take(const GPtrArray *stmts, guint first, guint end,
                          const struct symbol *symbol)
{
    struct census census = {.symbol = symbol};

    for (guint s = first; s < end; s++)
        stmt_walk(stmts->pdata[s], count_in_stmt, &census);
    return census;
}

void locals_rename(struct arena *arena, const GPtrArray *locals, const struct symbol *old,
                   struct symbol *new)
{
    const struct expr *value = expr_variable(arena, new);

    FOR_EACH (struct symbol, local, locals) {
        local->type.length = expr_substitute(arena, local->type.length, old, value);
        for (int a = 0; a < local->rank; a++) {
            local->lower[a] = expr_substitute(arena, local->lower[a], old, value);
            local->upper[a] = expr_substitute(arena, local->upper[a], old, value);
        }
    }
}

void stmt_rename(struct arena *arena, struct stmt *stmt, const struct symbol *old,
                 struct symbol *new)
{
    for (int e = 0; e < stmt->n_exprs; e++)
        if (expr_mentions(stmt->exprs[e], old))
            stmt->exprs[e] = expr_substitute(arena, stmt->exprs[e], old, expr_variable(arena, new));
    if (stmt->kind == STMT_BLOCK)
        locals_rename(arena, stmt->locals, old, new);
    FOR_EACH (struct stmt, inner, stmt->body)
        stmt_rename(arena, inner, old, new);
    FOR_EACH (struct stmt, inner, stmt->orelse)
        stmt_rename(arena, inner, old, new);
}
