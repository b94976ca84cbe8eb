/* A walk that notes which scalar locals are mentioned outside the DO loops that count with them. */
#include "codegen/host/counters.h"

#include "hpf/ir/walk.h"

struct census {
    GHashTable *candidates;
    GHashTable *open;    /* the variables of the loops around the walk */
    GHashTable *escaped; /* the variables that are mentioned anywhere else */
};

static bool note_mention(const struct expr *expr, void *user)
{
    struct census *census = user;

    if (expr->kind == EXPR_VARIABLE && !g_hash_table_contains(census->open, expr->symbol))
        g_hash_table_add(census->escaped, expr->symbol);
    return true;
}

static bool is_candidate(const struct symbol *local)
{
    return local->rank == 0 && local->type.base != TYPE_DERIVED && !local->overlay &&
           !(local->attributes & ~ATTR_TEMPORARY);
}

static bool visit(struct stmt *stmt, void *user)
{
    struct census *census = user;

    /* These make loops of their own. */
    if (stmt->kind == STMT_REGION || stmt->kind == STMT_IO) {
        stmt_walk_exprs(stmt, note_mention, census);
        return false;
    }

    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (struct symbol, local, stmt->locals)
            if (is_candidate(local))
                g_hash_table_add(census->candidates, local);

    bool opens = stmt->kind == STMT_DO && stmt->exprs[0]->kind == EXPR_VARIABLE &&
                 g_hash_table_contains(census->candidates, stmt->exprs[0]->symbol) &&
                 !g_hash_table_contains(census->open, stmt->exprs[0]->symbol);

    for (int i = opens; i < stmt->n_exprs; i++)
        if (stmt->exprs[i])
            expr_walk(stmt->exprs[i], note_mention, census);
    if (!opens)
        return true;
    g_hash_table_add(census->open, stmt->exprs[0]->symbol);
    stmts_walk(stmt->body, visit, census);
    g_hash_table_remove(census->open, stmt->exprs[0]->symbol);
    return false;
}

void counters_find(GHashTable *counters, const struct procedure *procedure, GHashTable *captured)
{
    g_autoptr(GHashTable) candidates = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) escaped = g_hash_table_new(NULL, NULL);

    stmts_walk(procedure->body, visit, &(struct census){candidates, open, escaped});

    g_autoptr(GList) symbols = g_hash_table_get_keys(candidates);

    for (const GList *item = symbols; item; item = item->next)
        if (item->data != procedure->result && !g_hash_table_contains(escaped, item->data) &&
            !(captured && g_hash_table_contains(captured, item->data)))
            g_hash_table_add(counters, item->data);
}
