/* From a program to its call graph, with cycles found by Tarjan's search. */
#include "hpf/opt/callgraph.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"

struct builder {
    struct arena *arena;
    struct call_graph *graph;
    struct call_node *node;
    bool has_foreign;
    GPtrArray *stack;
    int count;
};

static struct call_node *node_new(struct arena *arena, struct procedure *procedure)
{
    struct call_node *node = ARENA_NEW(arena, struct call_node, 1);

    node->procedure = procedure;
    node->calls = arena_list(arena);
    node->callers = arena_list(arena);
    node->callees = arena_list(arena);
    return node;
}

struct call_node *call_graph_node(const struct call_graph *graph, const struct procedure *procedure)
{
    return g_hash_table_lookup(graph->nodes, procedure);
}

struct call_node *call_graph_target(const struct call_graph *graph, const struct expr *call)
{
    if (!call || call->kind != EXPR_CALL)
        return NULL;

    const struct procedure *callee = call_callee(call);
    struct call_node *node = call_graph_node(graph, callee);

    if (node)
        return node;
    return callee && callee->is_pure ? NULL : graph->unknown;
}

static bool note_expr(const struct expr *expr, void *user)
{
    struct builder *builder = user;

    if (expr->kind == EXPR_VARIABLE && expr->symbol->mapping)
        builder->node->mentions_mapped = true;
    if (expr->kind == EXPR_PROCEDURE && !expr->procedure->body)
        builder->has_foreign = true;
    for (int i = expr->kind == EXPR_CALL ? 1 : 0; i < expr->n_args; i++)
        if (expr->args[i] && expr->args[i]->kind == EXPR_PROCEDURE) {
            struct call_node *passed = call_graph_node(builder->graph, expr->args[i]->procedure);

            if (passed)
                passed->is_address_taken = true;
        }
    return true;
}

static bool note_stmt(struct stmt *stmt, void *user)
{
    struct builder *builder = user;
    struct call_node *callee = call_graph_target(builder->graph, stmt_call(stmt));

    if (callee) {
        struct call_site *site = ARENA_NEW(builder->arena, struct call_site, 1);

        *site = (struct call_site){builder->node, callee, stmt, stmt_call(stmt)};
        g_ptr_array_add(builder->node->calls, site);
        g_ptr_array_add(builder->node->callees, callee);
        g_ptr_array_add(callee->callers, site);
    }
    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(stmt->exprs[i], note_expr, builder);
    return true;
}

static void mark_mapped(struct call_node *node)
{
    if (node->touches_mapped)
        return;
    node->touches_mapped = true;
    FOR_EACH (const struct call_site, site, node->callers)
        mark_mapped(site->caller);
}

/* Where the foreign symbols are known, only the procedures among them have a link name. Otherwise
 * foreign code is taken not to call by name what touches mapped data.
 */
static bool is_exposed(const struct builder *builder, const struct program *program,
                       const struct call_node *node)
{
    const struct procedure *procedure = node->procedure;

    if (node->is_address_taken || procedure->is_bind_c)
        return true;
    if (procedure->is_main || procedure->host || !procedure->link_name)
        return false;
    if (program->options->foreign_symbols)
        return true;
    return !program->main || (builder->has_foreign && !node->touches_mapped);
}

static void search(struct builder *builder, struct call_node *node)
{
    guint depth = builder->stack->len;

    node->number = node->lowest = ++builder->count;
    g_ptr_array_add(builder->stack, node);
    FOR_EACH (struct call_node, callee, node->callees) {
        if (!callee->number)
            search(builder, callee);
        node->lowest = MIN(node->lowest, callee->lowest);
        node->is_recursive |= callee == node;
    }
    if (node->lowest < node->number)
        return;

    bool is_cycle = builder->stack->len > depth + 1;

    while (builder->stack->len > depth) {
        struct call_node *member = g_ptr_array_steal_index(builder->stack, builder->stack->len - 1);

        member->is_recursive |= is_cycle;
        member->lowest = G_MAXINT;
        g_ptr_array_add(builder->graph->order, member);
    }
}

struct call_graph *call_graph_new(struct arena *arena, const struct program *program)
{
    struct call_graph *graph = ARENA_NEW(arena, struct call_graph, 1);
    struct builder builder = {.arena = arena, .graph = graph, .stack = arena_list(arena)};
    GPtrArray *nodes = arena_list(arena);

    *graph = (struct call_graph){edit_table(arena), arena_list(arena), node_new(arena, NULL)};
    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->body) {
            g_ptr_array_add(nodes, node_new(arena, procedure));
            g_hash_table_insert(graph->nodes, procedure, nodes->pdata[nodes->len - 1]);
        }
    FOR_EACH (struct call_node, node, nodes) {
        builder.node = node;
        stmts_walk(node->procedure->body, note_stmt, &builder);
    }
    FOR_EACH (struct call_node, node, nodes)
        if (node->mentions_mapped)
            mark_mapped(node);
    FOR_EACH (struct call_node, node, nodes) {
        node->is_exposed = is_exposed(&builder, program, node);
        if (node->is_exposed)
            g_ptr_array_add(graph->unknown->callees, node);
    }
    g_ptr_array_add(nodes, graph->unknown);
    FOR_EACH (struct call_node, node, nodes)
        if (!node->number)
            search(&builder, node);
    return graph;
}

static void reach(const struct call_graph *graph, GHashTable *reached, struct call_node *node)
{
    if (!node || !g_hash_table_add(reached, node))
        return;
    if (node->procedure)
        reach(graph, reached, call_graph_node(graph, node->procedure->host));
    FOR_EACH (struct call_node, callee, node->callees)
        reach(graph, reached, callee);
}

void call_graph_prune(struct program *program)
{
    struct arena *scratch = arena_new();
    struct call_graph *graph = call_graph_new(scratch, program);
    GHashTable *reached = edit_table(scratch);
    GPtrArray *all = arena_list(scratch);

    reach(graph, reached, call_graph_node(graph, program->main));
    reach(graph, reached, graph->unknown);
    list_move(all, program->procedures, 0);
    FOR_EACH (struct procedure, procedure, all)
        if (!procedure->body || g_hash_table_contains(reached, call_graph_node(graph, procedure)))
            g_ptr_array_add(program->procedures, procedure);
    arena_free(scratch);
}
