/* Two searches backwards through the flow graph: from the statements to the changes that lead to
 * them, and from those changes to any of the statements.
 */
#include "hpf/opt/settled.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/facts.h"

static bool is_transient(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE &&
           (expr->symbol->storage != STORAGE_STATIC || expr->symbol->attributes & ATTR_ALLOCATABLE);
}

bool settled_is_global(const struct expr *expr)
{
    return !expr_contains(expr, is_transient);
}

static bool may_change_unseen(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && !symbol_is_plain(expr->symbol);
}

struct search {
    const struct flow *flow;
    const struct expr *expr;
    struct changes changes;
    GPtrArray *found; /* struct flow_node */
};

static void find_changes(struct symbol *symbol, void *user)
{
    struct search *search = user;
    const GPtrArray *occurrences = g_hash_table_lookup(search->flow->occurrences, symbol);

    FOR_EACH (const struct occurrence, occurrence, occurrences) {
        struct flow_node *node = occurrence->node;

        if (occurrence->kind == OCCURS_READ || occurrence->kind == OCCURS_NAMED ||
            node->live != search->flow->stamp)
            continue;
        changes_reset(&search->changes);
        if (node->stmt)
            access_visit_own(search->flow->effects, node->stmt, changes_note, &search->changes);
        if (!node->stmt || changes_affect(&search->changes, search->expr))
            g_ptr_array_add(search->found, node);
    }
}

static bool find_changes_of_operand(const struct expr *expr, void *user)
{
    const struct search *search = user;

    if (expr->kind == EXPR_VARIABLE) {
        find_changes(expr->symbol, user);
        alias_visit(search->flow->effects, expr->symbol, find_changes, user);
    }
    return true;
}

bool settled_among(struct flow *flow, const struct expr *expr, const GPtrArray *stmts,
                   const struct symbol *local)
{
    g_autoptr(GPtrArray) ends = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GHashTable) modes = g_hash_table_new(NULL, NULL);
    struct search search = {flow, expr, {.effects = flow->effects, .modes = modes}, found};

    if (expr_contains(expr, may_change_unseen) || flow_is_overspent(flow) ||
        !(local || flow->effects->program->main))
        return false;
    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct flow_span *span = g_hash_table_lookup(flow->spans, stmt);

        g_ptr_array_add(ends, span->before);
        g_ptr_array_add(ends, span->after);
    }
    flow_trace_ways_to(flow, ends, local);
    expr_walk(expr, find_changes_of_operand, &search);
    flow_trace_ways_to(flow, found, local);
    FOR_EACH (const struct flow_node, end, ends)
        if (end->live == flow->stamp)
            return false;
    return true;
}
