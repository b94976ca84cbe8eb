/* From a program to its flow graph, and from a variable to its live range.
 *
 * A range grows backwards from the reads until it meets definitions, so it costs as much as it is
 * long. It grows first out of procedures into their callers, and then from callers into the
 * procedures that may write the variable; so it follows no path that returns to the wrong call.
 */
#include "hpf/opt/flow.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

/* ---- The graph ---- */

struct builder {
    struct flow *flow;
    const struct call_node *owner;
    struct flow_node *node, *definition; /* where reads happen, and where exact writes do */
    GPtrArray *loops;                    /* the enclosing ones that are INDEPENDENT */
    int n_loops;
};

static struct flow_node *add_node(struct builder *builder, struct flow_node *predecessor)
{
    struct flow_node *node = ARENA_NEW(builder->flow->arena, struct flow_node, 1);

    node->owner = builder->owner;
    node->is_in_loop = builder->n_loops > 0;
    node->position = (int)builder->flow->nodes->len;
    if (predecessor)
        node->predecessors = g_slist_prepend(NULL, predecessor);
    g_ptr_array_add(builder->flow->nodes, node);
    return node;
}

static void add_edge(struct flow_node *from, struct flow_node *to)
{
    to->predecessors = g_slist_prepend(to->predecessors, from);
}

static void add_span(struct flow *flow, const void *key, struct flow_node *before,
                     struct flow_node *after)
{
    struct flow_span *span = ARENA_NEW(flow->arena, struct flow_span, 1);

    *span = (struct flow_span){before, after};
    g_hash_table_insert(flow->spans, (void *)key, span);
}

static struct flow_node *label_node(struct builder *builder, const struct label *label)
{
    if (!g_hash_table_contains(builder->flow->spans, label))
        add_span(builder->flow, label, add_node(builder, NULL), NULL);
    return ((struct flow_span *)g_hash_table_lookup(builder->flow->spans, label))->before;
}

static void add_occurrence(struct builder *builder, struct symbol *symbol, struct flow_node *node,
                           enum occurrence_kind kind)
{
    struct flow *flow = builder->flow;
    struct occurrence *occurrence = ARENA_NEW(flow->arena, struct occurrence, 1);
    GPtrArray *list = table_list(flow->arena, flow->occurrences, symbol);

    *occurrence = (struct occurrence){node, kind, NULL};
    FOR_EACH (const struct stmt, loop, builder->loops)
        if (g_ptr_array_find(loop->independent->new_variables, symbol, NULL))
            occurrence->private_to = loop;
    if (list->len == 0)
        g_ptr_array_add(flow->symbols, symbol);
    g_ptr_array_add(list, occurrence);
}

static void note_access(struct symbol *symbol, const struct expr *reference, unsigned mode,
                        void *user)
{
    struct builder *builder = user;
    bool is_whole = reference && reference->kind == EXPR_VARIABLE;
    enum stmt_kind kind = builder->node->stmt->kind;

    if (mode & ACCESS_READ)
        add_occurrence(builder, symbol, builder->node, OCCURS_READ);
    if (is_whole && (mode & ACCESS_EXACT) && symbol->rank == 0)
        add_occurrence(builder, symbol, builder->definition, OCCURS_DEFINED);
    else if (is_whole && (mode & ACCESS_RESHAPE) && kind == STMT_DEALLOCATE)
        add_occurrence(builder, symbol, builder->node, OCCURS_UNDEFINED);
    else if (mode & ACCESS_WRITE)
        add_occurrence(builder, symbol, builder->node, OCCURS_PARTIAL);
    else if (!(mode & ACCESS_READ))
        add_occurrence(builder, symbol, builder->node, OCCURS_NAMED);
}

/* A node after "at" where "symbols", or only the arrays among them, lose their values. */
static struct flow_node *add_undefining(struct builder *builder, struct flow_node *at,
                                        const GPtrArray *symbols, bool only_arrays)
{
    if (!symbols)
        return at;
    at = add_node(builder, at);
    FOR_EACH (struct symbol, symbol, symbols)
        if (!only_arrays || symbol->rank > 0)
            add_occurrence(builder, symbol, at, OCCURS_UNDEFINED);
    return at;
}

static struct flow_node *add_list(struct builder *builder, const GPtrArray *stmts,
                                  struct flow_node *at);

static void add_iteration(struct builder *builder, const struct stmt *loop, struct flow_node *head)
{
    GPtrArray *privates = loop->independent ? loop->independent->new_variables : NULL;
    guint depth = builder->loops->len;
    struct flow_node *start = add_undefining(builder, head, privates, true);

    if (privates)
        g_ptr_array_add(builder->loops, (void *)loop);
    add_edge(add_list(builder, loop->body, start), head);
    g_ptr_array_set_size(builder->loops, (gint)depth);
}

/* Add what follows the evaluation of "stmt" at "node", and return the node after it all. */
static struct flow_node *add_inside(struct builder *builder, const struct stmt *stmt,
                                    struct flow_node *node)
{
    struct flow_node *head = builder->definition;
    struct flow_node *ends[2] = {node, NULL};

    switch (stmt->kind) {
    case STMT_IF:
    case STMT_IO:
        ends[0] = add_list(builder, stmt->body, node);
        ends[1] = add_list(builder, stmt->orelse, node);
        break;
    case STMT_DO:
        add_iteration(builder, stmt, head);
        ends[0] = head;
        break;
    case STMT_LOOP:
        add_edge(add_list(builder, stmt->body, node), node);
        ends[0] = NULL;
        break;
    case STMT_BLOCK:
        ends[0] = add_list(builder, stmt->body, add_undefining(builder, node, stmt->locals, false));
        break;
    case STMT_LABEL:
        add_edge(label_node(builder, stmt->label), node);
        break;
    case STMT_GOTO:
        add_edge(node, label_node(builder, stmt->label));
        ends[0] = NULL;
        break;
    case STMT_STOP:
        ends[0] = NULL;
        break;
    default:
        ends[0] = add_list(builder, stmt->body, node);
    }

    struct flow_node *after = add_node(builder, ends[0]);

    if (ends[1])
        add_edge(ends[1], after);
    return after;
}

static struct flow_node *add_list(struct builder *builder, const GPtrArray *stmts,
                                  struct flow_node *at)
{
    const struct effects *effects = builder->flow->effects;

    FOR_EACH (struct stmt, stmt, stmts) {
        builder->n_loops += stmt->kind == STMT_DO;

        struct flow_node *node = add_node(builder, add_undefining(builder, at, stmt->fresh, false));

        builder->node = node;
        builder->definition = stmt->kind == STMT_DO ? add_node(builder, node) : node;
        node->stmt = builder->definition->stmt = stmt;
        node->callee = call_graph_target(effects->graph, stmt_call(stmt));
        access_visit_own(effects, stmt, note_access, builder);
        at = add_inside(builder, stmt, node);
        add_span(builder->flow, stmt, node, at);
        builder->n_loops -= stmt->kind == STMT_DO;
    }
    return at;
}

static bool pin_variable(const struct expr *expr, void *pinned)
{
    if (expr->kind == EXPR_VARIABLE)
        g_hash_table_add(pinned, expr->symbol);
    return true;
}

/* The bounds of an array are no use of its elements. */
static bool pin_value(const struct expr *expr, void *pinned)
{
    if (expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY &&
        expr->n_args > 0 && expr->args[0] && expr->args[0]->kind == EXPR_VARIABLE &&
        expr->args[0]->symbol->mapping)
        return false;
    return pin_variable(expr, pinned);
}

static void pin_slot(const struct expr **slot, void *pinned)
{
    expr_walk(*slot, pin_value, pinned);
}

static void pin_declaration(struct symbol *symbol, void *pinned)
{
    symbol_visit_bounds(symbol, pin_slot, pinned);
    symbol_visit_mapping(symbol, pin_slot, pinned);
}

static bool pin_length(const struct expr *expr, void *pinned)
{
    if (expr->type.length)
        expr_walk(expr->type.length, pin_variable, pinned);
    return true;
}

struct flow *flow_new(const struct program *program, const struct effects *effects)
{
    struct arena *arena = arena_new();
    struct flow *flow = ARENA_NEW(arena, struct flow, 1);
    struct builder builder = {.flow = flow, .loops = arena_list(arena)};

    *flow = (struct flow){.arena = arena,
                          .effects = effects,
                          .nodes = arena_list(arena),
                          .symbols = arena_list(arena),
                          .occurrences = edit_table(arena),
                          .spans = edit_table(arena),
                          .pinned = edit_table(arena),
                          .range = arena_list(arena)};
    FOR_EACH (const struct call_node, owner, effects->graph->order) {
        const GPtrArray *body = owner->procedure ? owner->procedure->body : NULL;

        builder.owner = owner;

        struct flow_node *entry = add_node(&builder, NULL);
        struct flow_node *end = add_node(&builder, add_list(&builder, body, entry));

        entry->is_entry = end->is_exit = true;
        add_span(flow, owner, entry, end);
        FOR_EACH (const struct stmt, stmt, body)
            stmt_walk_exprs(stmt, pin_length, flow->pinned);
    }
    program_visit_symbols(program, pin_declaration, flow->pinned);
    return flow;
}

void flow_free(struct flow *flow)
{
    FOR_EACH (struct flow_node, node, flow->nodes)
        g_slist_free(node->predecessors);
    arena_free(flow->arena);
}

/* ---- Live ranges ---- */

struct trace {
    struct flow *flow;
    const struct symbol *symbol; /* NULL if the range enters every callee */
    bool joins_writes;
};

bool flow_can_trace(const struct flow *flow, const struct symbol *symbol)
{
    bool is_inside = symbol->storage == STORAGE_LOCAL ||
                     (symbol->storage == STORAGE_STATIC && flow->effects->program->main);

    if (!is_inside || !symbol_is_plain(symbol) || g_hash_table_contains(flow->pinned, symbol))
        return false;

    /* The result of a function is in no block. */
    const GPtrArray *occurrences = g_hash_table_lookup(flow->occurrences, symbol);

    FOR_EACH (const struct occurrence, occurrence, occurrences)
        for (const struct procedure *p = occurrence->node->owner->procedure; p; p = p->host)
            if (p->result == symbol)
                return false;
    return true;
}

static void mark(struct flow *flow, struct flow_node *node)
{
    if (node->live != flow->stamp) {
        node->live = flow->stamp;
        g_ptr_array_add(flow->range, node);
    }
}

static const struct flow_span *span_of(const struct flow *flow, const void *key)
{
    return g_hash_table_lookup(flow->spans, key);
}

static void seed(struct symbol *name, void *user)
{
    struct trace *trace = user;
    const GPtrArray *occurrences = g_hash_table_lookup(trace->flow->occurrences, name);

    FOR_EACH (const struct occurrence, occurrence, occurrences) {
        enum occurrence_kind kind = occurrence->kind;
        bool is_kill =
            name == trace->symbol && (kind == OCCURS_DEFINED || kind == OCCURS_UNDEFINED);

        if (occurrence->node->is_deleted)
            continue;
        if (is_kill)
            occurrence->node->killed = trace->flow->stamp;
        else if (kind == OCCURS_READ || trace->joins_writes)
            mark(trace->flow, occurrence->node);
    }
}

static void mark_predecessors(struct flow *flow, const struct flow_node *node)
{
    for (const GSList *link = node->predecessors; link; link = link->next) {
        struct flow_node *predecessor = link->data;

        if (predecessor->killed != flow->stamp)
            mark(flow, predecessor);
    }
}

static void mark_callers(struct flow *flow, const struct call_node *callee)
{
    FOR_EACH (const struct call_site, site, callee->callers)
        mark(flow, span_of(flow, site->stmt)->before);
    if (callee->is_exposed)
        mark(flow, span_of(flow, flow->effects->graph->unknown)->after);
}

static void mark_writer(const struct trace *trace, const struct call_node *callee)
{
    if (callee && (!trace->symbol ||
                   access_of_outer(trace->flow->effects, callee, trace->symbol) & ACCESS_WRITE))
        mark(trace->flow, span_of(trace->flow, callee)->after);
}

static void mark_callees(const struct trace *trace, const struct flow_node *node)
{
    for (const GSList *link = node->predecessors; link; link = link->next)
        mark_writer(trace, ((const struct flow_node *)link->data)->callee);
    if (node->is_exit && !node->owner->procedure)
        FOR_EACH (const struct call_node, callee, node->owner->callees)
            mark_writer(trace, callee);
}

static void grow(const struct trace *trace)
{
    struct flow *flow = trace->flow;

    FOR_EACH (const struct flow_node, node, flow->range) {
        mark_predecessors(flow, node);
        if (node->is_entry)
            mark_callers(flow, node->owner);
    }
    FOR_EACH (const struct flow_node, node, flow->range) {
        mark_predecessors(flow, node);
        mark_callees(trace, node);
    }
    flow->work += flow->range->len;
}

void flow_trace(struct flow *flow, const struct symbol *symbol, bool joins_writes)
{
    struct trace trace = {flow, symbol, joins_writes};

    flow->stamp++;
    g_ptr_array_set_size(flow->range, 0);
    seed((struct symbol *)symbol, &trace);
    alias_visit(flow->effects, symbol, seed, &trace);
    grow(&trace);
}

void flow_trace_ways_to(struct flow *flow, const GPtrArray *ends, const struct symbol *local)
{
    const GPtrArray *occurrences = g_hash_table_lookup(flow->occurrences, local);

    flow->stamp++;
    g_ptr_array_set_size(flow->range, 0);
    /* The life that ends in a recursive procedure may be another instance's. */
    FOR_EACH (const struct occurrence, occurrence, occurrences)
        if (occurrence->kind == OCCURS_UNDEFINED && !occurrence->node->owner->is_recursive)
            occurrence->node->killed = flow->stamp;
    FOR_EACH (struct flow_node, end, ends)
        mark(flow, end);
    grow(&(struct trace){.flow = flow});
}

bool flow_is_overspent(const struct flow *flow)
{
    enum { FREE_WORK = 2000000, WORK_PER_NODE = 20 };

    return flow->work > FREE_WORK + (uint64_t)WORK_PER_NODE * flow->nodes->len;
}

bool flow_is_worth_tracing(const struct flow *flow, const struct symbol *symbol)
{
    const GPtrArray *occurrences = g_hash_table_lookup(flow->occurrences, symbol);

    FOR_EACH (const struct occurrence, occurrence, occurrences)
        if (!flow_is_overspent(flow) || (occurrence->node->is_in_loop && occurrence->node->stmt))
            return true;
    return false;
}

bool flow_is_live_after(const struct flow *flow, const struct stmt *stmt)
{
    return span_of(flow, stmt)->after->live == flow->stamp;
}
