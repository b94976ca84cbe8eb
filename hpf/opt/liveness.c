/* Answers about single statements from the live ranges of hpf/opt/flow.h. */
#include "hpf/opt/liveness.h"

#include "hpf/opt/flow.h"

struct liveness {
    struct flow *flow;
    const struct symbol **traced; /* whose range the graph holds */
};

struct liveness *liveness_new(struct program *program, const struct effects *effects)
{
    struct flow *flow = flow_new(program, effects);
    struct liveness *liveness = ARENA_NEW(flow->arena, struct liveness, 1);

    *liveness = (struct liveness){flow, ARENA_NEW(flow->arena, const struct symbol *, 1)};
    return liveness;
}

void liveness_free(struct liveness *liveness)
{
    if (liveness)
        flow_free(liveness->flow);
}

/* A range is not followed into a procedure that leaves the variable unchanged. */
static bool is_followed(const struct flow *flow, const struct flow_span *span,
                        const struct symbol *symbol)
{
    const struct call_node *owner = span->before->owner;
    const struct summary *summary = g_hash_table_lookup(flow->effects->summaries, owner);

    return owner->procedure->is_main || g_hash_table_contains(summary->own, symbol) ||
           (access_of_outer(flow->effects, owner, symbol) & ACCESS_WRITE);
}

bool liveness_after(const struct liveness *liveness, const struct stmt *stmt,
                    const struct symbol *symbol)
{
    struct flow *flow = liveness->flow;
    const struct flow_span *span = g_hash_table_lookup(flow->spans, stmt);

    if (!span || !is_followed(flow, span, symbol))
        return true;
    if (*liveness->traced != symbol) {
        if (!flow_can_trace(flow, symbol))
            return true;
        flow_trace(flow, symbol, false);
        *liveness->traced = symbol;
    }
    return flow_is_live_after(flow, stmt);
}

static void note_alias(struct symbol *alias G_GNUC_UNUSED, void *found)
{
    *(bool *)found = true;
}

static bool lies_in(const struct flow *flow, const GPtrArray *stmts, int position)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct flow_span *span = g_hash_table_lookup(flow->spans, stmt);

        if (span && span->before->position <= position && position <= span->after->position)
            return true;
    }
    return false;
}

/* Whether the loop that makes a variable NEW keeps what "stmts" leave in it from this read. */
static bool is_shielded(const struct flow *flow, const GPtrArray *stmts,
                        const struct occurrence *read)
{
    const struct flow_span *loop = g_hash_table_lookup(flow->spans, read->private_to);

    FOR_EACH (const struct stmt, stmt, loop ? stmts : NULL) {
        const struct flow_span *span = g_hash_table_lookup(flow->spans, stmt);

        if (!span || (loop->before->position < span->before->position &&
                      span->before->position < loop->after->position))
            return false;
    }
    return loop != NULL;
}

bool liveness_is_read_outside(const struct liveness *liveness, const GPtrArray *stmts,
                              const struct symbol *symbol)
{
    const struct flow *flow = liveness->flow;
    const GPtrArray *occurrences = g_hash_table_lookup(flow->occurrences, symbol);
    bool has_alias = false;

    alias_visit(flow->effects, symbol, note_alias, &has_alias);
    if (has_alias || !flow_can_trace(flow, symbol))
        return true;
    FOR_EACH (const struct occurrence, occurrence, occurrences)
        if (occurrence->kind == OCCURS_READ && !is_shielded(flow, stmts, occurrence) &&
            !lies_in(flow, stmts, occurrence->node->position))
            return true;
    return false;
}
