/* From a scalar that is reused to one local for each web of definitions and uses.
 *
 * A web is a connected piece of the live range. It keeps the old symbol if it reaches the entry or
 * exit of a procedure, a callee that names the variable, an alias, or a point of no value.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/flow.h"
#include "hpf/opt/opt.h"

struct web {
    struct web *parent; /* of a union-find forest */
    bool is_tied;       /* to the old symbol */
    struct symbol *symbol;
};

struct splitter {
    struct program *program;
    struct flow *flow;
    struct symbol *symbol;
    struct arena *arena;     /* of the webs of "symbol" */
    GHashTable *arrivals;    /* node -> web of the value that arrives there */
    GHashTable *definitions; /* node -> web of the value defined there */
    GHashTable *originals;   /* new symbol -> old */
};

static struct web *web_at(struct splitter *splitter, GHashTable *table,
                          const struct flow_node *node)
{
    struct web *web = g_hash_table_lookup(table, node);

    if (!web) {
        web = ARENA_NEW(splitter->arena, struct web, 1);
        g_hash_table_insert(table, (void *)node, web);
    }
    for (; web->parent; web = web->parent)
        if (web->parent->parent)
            web->parent = web->parent->parent;
    return web;
}

static void join(struct web *a, struct web *b)
{
    if (a != b) {
        b->is_tied |= a->is_tied;
        a->parent = b;
    }
}

static void tie_alias(struct symbol *alias, void *user)
{
    struct splitter *splitter = user;
    const GPtrArray *occurrences = g_hash_table_lookup(splitter->flow->occurrences, alias);

    FOR_EACH (const struct occurrence, occurrence, occurrences)
        web_at(splitter, splitter->arrivals, occurrence->node)->is_tied = true;
}

static void find_webs(struct splitter *splitter)
{
    struct flow *flow = splitter->flow;

    flow_trace(flow, splitter->symbol, true);
    FOR_EACH (const struct flow_node, node, flow->range) {
        if (node->is_entry || node->is_exit ||
            access_of_outer(flow->effects, node->callee, splitter->symbol))
            web_at(splitter, splitter->arrivals, node)->is_tied = true;
        /* An update such as "s = s + x" stays one, so that it can be seen to be a reduction. */
        if (node->killed == flow->stamp)
            join(web_at(splitter, splitter->definitions, node),
                 web_at(splitter, splitter->arrivals, node));
        for (const GSList *link = node->predecessors; link; link = link->next) {
            const struct flow_node *from = link->data;
            bool defines = from->killed == flow->stamp;
            struct web *source =
                web_at(splitter, defines ? splitter->definitions : splitter->arrivals, from);

            source->is_tied |= defines && !from->stmt;
            join(source, web_at(splitter, splitter->arrivals, node));
        }
    }
    FOR_EACH (const struct flow_node, node, flow->range)
        if (node->stmt && node->stmt->kind == STMT_ASSIGN && node->killed == flow->stamp &&
            expr_mentions(node->stmt->exprs[1], splitter->symbol)) /* keeps reductions whole */
            join(web_at(splitter, splitter->definitions, node),
                 web_at(splitter, splitter->arrivals, node));
    alias_visit(flow->effects, splitter->symbol, tie_alias, splitter);
}

static struct web *web_of(struct splitter *splitter, const struct occurrence *occurrence)
{
    return web_at(splitter,
                  occurrence->kind == OCCURS_DEFINED ? splitter->definitions : splitter->arrivals,
                  occurrence->node);
}

static struct symbol *symbol_for(struct splitter *splitter, struct web *web,
                                 struct procedure *procedure)
{
    const struct symbol *old = splitter->symbol;

    if (!web->symbol) {
        web->symbol = symbol_new(splitter->program, old->name, old->type);
        web->symbol->span = old->span;
        web->symbol->attributes = old->attributes;
        g_ptr_array_add(procedure_outer_block(splitter->program, procedure)->locals, web->symbol);
        g_hash_table_insert(splitter->originals, web->symbol, splitter->symbol);
    }
    return web->symbol;
}

static void rename_occurrence(struct splitter *splitter, const struct occurrence *occurrence,
                              struct symbol *symbol)
{
    struct arena *arena = splitter->program->arena;
    struct stmt *stmt = occurrence->node->stmt;
    bool has_definition = (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO) &&
                          stmt->exprs[0]->kind == EXPR_VARIABLE;

    for (int i = 0; i < stmt->n_exprs; i++)
        if ((has_definition && i == 0) == (occurrence->kind == OCCURS_DEFINED))
            stmt->exprs[i] = expr_substitute(arena, stmt->exprs[i], splitter->symbol,
                                             expr_variable(arena, symbol));
}

/* A local with a single definition has nothing to gain. */
static bool is_worth_splitting(const struct symbol *symbol, const GPtrArray *occurrences)
{
    int definitions = symbol->storage == STORAGE_STATIC;

    FOR_EACH (const struct occurrence, occurrence, occurrences)
        definitions +=
            occurrence->kind == OCCURS_DEFINED && occurrence->node->owner->mentions_mapped;
    return definitions > 1 && symbol->rank == 0 && symbol_is_simple(symbol) &&
           !(symbol->attributes & ATTR_ALLOCATABLE);
}

static void split(struct splitter *splitter, struct symbol *symbol)
{
    const GPtrArray *occurrences = g_hash_table_lookup(splitter->flow->occurrences, symbol);

    if (!is_worth_splitting(symbol, occurrences) || !flow_can_trace(splitter->flow, symbol) ||
        !flow_is_worth_tracing(splitter->flow, symbol))
        return;
    splitter->symbol = symbol;
    splitter->arena = arena_new();
    splitter->arrivals = edit_table(splitter->arena);
    splitter->definitions = edit_table(splitter->arena);
    find_webs(splitter);
    FOR_EACH (const struct occurrence, occurrence, occurrences) {
        const struct call_node *owner = occurrence->node->owner;
        struct web *web = web_of(splitter, occurrence);

        if (occurrence->node->stmt && owner->mentions_mapped && !web->is_tied)
            rename_occurrence(splitter, occurrence, symbol_for(splitter, web, owner->procedure));
    }
    arena_free(splitter->arena);
}

/* ---- Clauses ---- */

struct renaming {
    const struct splitter *splitter;
    struct arena *arena;
    GHashTable *successors; /* old symbol -> the symbols for it in one loop */
    GHashTable *seen;
};

static bool note_successor(const struct expr *expr, void *user)
{
    struct renaming *renaming = user;

    if (expr->kind == EXPR_VARIABLE && g_hash_table_add(renaming->seen, expr->symbol)) {
        struct symbol *old = g_hash_table_lookup(renaming->splitter->originals, expr->symbol);

        g_ptr_array_add(table_list(renaming->arena, renaming->successors, old ? old : expr->symbol),
                        expr->symbol);
    }
    return true;
}

static bool rename_clauses(struct stmt *stmt, void *user)
{
    struct splitter *splitter = user;

    if (stmt->kind == STMT_DO && stmt->independent) {
        struct arena *arena = arena_new();
        struct renaming renaming = {splitter, arena, edit_table(arena), edit_table(arena)};

        FOR_EACH (const struct stmt, inner, stmt->body)
            stmt_walk_exprs(inner, note_successor, &renaming);
        loop_update_clauses(splitter->program->arena, stmt, renaming.successors);
        arena_free(arena);
    }
    return true;
}

void opt_split_webs(struct program *program)
{
    if (!program_has_mappings(program))
        return;

    struct effects *effects = effects_new(program);
    struct splitter splitter = {.program = program,
                                .flow = flow_new(program, effects),
                                .originals = edit_table(effects->arena)};

    FOR_EACH (struct symbol, symbol, splitter.flow->symbols)
        split(&splitter, symbol);
    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_walk(procedure->body, rename_clauses, &splitter);
    flow_free(splitter.flow);
    effects_free(effects);
    cleanup_unused_locals(program);
}
