/* Deletes the assignments whose values nobody reads, and what that leaves empty or unused. */
#include "hpf/ir/walk.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/flow.h"

struct sweep {
    struct flow *flow;
    GPtrArray *queue;    /* of symbols */
    GHashTable *waiting; /* those in the queue that are yet to be examined */
    GHashTable *dead;    /* assignments, and loops whose index is not used after them */
    bool removed_construct;
};

static void enqueue(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                    unsigned mode, void *user)
{
    struct sweep *sweep = user;

    if ((mode & ACCESS_READ) && symbol->rank == 0 && symbol_is_simple(symbol) &&
        g_hash_table_add(sweep->waiting, symbol))
        g_ptr_array_add(sweep->queue, symbol);
}

static bool is_removable(const struct occurrence *occurrence)
{
    const struct flow_node *node = occurrence->node;

    return occurrence->kind == OCCURS_DEFINED && node->owner->mentions_mapped &&
           !node->is_deleted && !stmt_call(node->stmt);
}

static void examine(struct sweep *sweep, const struct symbol *symbol)
{
    struct flow *flow = sweep->flow;
    const GPtrArray *occurrences = g_hash_table_lookup(flow->occurrences, symbol);
    bool is_traced = false;

    if (!flow_is_worth_tracing(flow, symbol))
        return;

    FOR_EACH (const struct occurrence, occurrence, occurrences) {
        struct stmt *stmt = occurrence->node->stmt;

        if (!is_removable(occurrence))
            continue;
        if (!is_traced && !flow_can_trace(flow, symbol))
            return;
        if (!is_traced)
            flow_trace(flow, symbol, false);
        is_traced = true;
        if (flow_is_live_after(flow, stmt))
            continue;
        g_hash_table_add(sweep->dead, stmt);
        if (stmt->kind == STMT_ASSIGN) {
            occurrence->node->is_deleted = true;
            access_visit_own(flow->effects, stmt, enqueue, sweep);
        }
    }
}

static void drop_if_dead(struct stmt *stmt, GPtrArray *out, void *user)
{
    struct sweep *sweep = user;
    bool is_dead = g_hash_table_contains(sweep->dead, stmt);
    bool is_empty = stmt->body && stmt->body->len == 0 && (!stmt->orelse || !stmt->orelse->len);

    if (is_empty && (stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK || is_dead))
        sweep->removed_construct |= stmt->kind != STMT_BLOCK;
    else if (!is_dead || stmt->kind != STMT_ASSIGN)
        g_ptr_array_add(out, stmt);
}

/* Return whether a test or a loop went, and with it some reads. */
static bool sweep_once(struct program *program)
{
    struct effects *effects = effects_new(program);
    struct arena *scratch = effects->arena;
    struct sweep sweep = {flow_new(program, effects), arena_list(scratch), edit_table(scratch),
                          edit_table(scratch), false};

    for (guint i = sweep.flow->symbols->len; i-- > 0;)
        enqueue(sweep.flow->symbols->pdata[i], NULL, ACCESS_READ, &sweep);

    const guint n_first_visits = sweep.queue->len;

    FOR_EACH (const struct symbol, symbol, sweep.queue) {
        if (symbol_index >= n_first_visits && flow_is_overspent(sweep.flow))
            break;
        g_hash_table_remove(sweep.waiting, symbol);
        examine(&sweep, symbol);
    }
    FOR_EACH (const struct call_node, node, effects->graph->order)
        if (node->mentions_mapped)
            stmts_expand(node->procedure->body, drop_if_dead, &sweep);
    flow_free(sweep.flow);
    effects_free(effects);
    return sweep.removed_construct;
}

/* ---- Unused locals ---- */

struct pruning {
    struct arena *arena;
    struct flow *flow;
    GHashTable *unused; /* symbol -> an empty list */
};

static void note_if_unused(struct symbol *symbol, void *user)
{
    struct pruning *pruning = user;
    const GPtrArray *occurrences = g_hash_table_lookup(pruning->flow->occurrences, symbol);

    if (symbol->storage != STORAGE_LOCAL || symbol->overlay || symbol->mapping ||
        g_hash_table_contains(pruning->flow->pinned, symbol))
        return;
    FOR_EACH (const struct occurrence, occurrence, occurrences)
        if (occurrence->node->stmt)
            return;
    table_list(pruning->flow->arena, pruning->unused, symbol);
}

void cleanup_unused_locals(struct program *program)
{
    struct effects *effects = effects_new(program);
    struct pruning pruning = {program->arena, flow_new(program, effects),
                              edit_table(effects->arena)};

    FOR_EACH (const struct call_node, node, effects->graph->order)
        if (node->mentions_mapped) {
            procedure_visit_symbols(node->procedure, note_if_unused, &pruning);
            stmts_replace_symbols(program->arena, node->procedure->body, pruning.unused);
        }
    flow_free(pruning.flow);
    effects_free(effects);
}

void cleanup_dead_code(struct program *program)
{
    enum { MAX_SWEEPS = 3 };

    for (int i = 0; i < MAX_SWEEPS && sweep_once(program); i++)
        continue;
    cleanup_unused_locals(program);
}
