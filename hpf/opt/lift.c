/* From internal procedures to ordinary ones, which can be inlined and copied apart from their host.
 *
 * All the internal procedures of a host get the same further dummies: the variables of the host
 * that any of them uses, and those that the declarations of these use.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/callgraph.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/instance.h"

struct lifting {
    struct program *program;
    const struct procedure *host;
    GHashTable *unseen; /* variables of the host that are not known to be used */
    GPtrArray *captured;
    const GPtrArray *actuals; /* what the procedure being changed calls them */
    guint first_actual;
};

static void add_unseen(struct symbol *symbol, void *unseen)
{
    g_hash_table_add(unseen, symbol);
}

static void capture_declaration(struct symbol *symbol, void *lifting);

static bool capture(const struct expr *expr, void *user)
{
    struct lifting *lifting = user;

    if (expr->kind == EXPR_VARIABLE && g_hash_table_remove(lifting->unseen, expr->symbol)) {
        capture_declaration(expr->symbol, lifting);
        g_ptr_array_add(lifting->captured, expr->symbol);
    }
    if (expr->kind != EXPR_VARIABLE)
        expr_walk(expr->type.length, capture, lifting);
    return true;
}

static void capture_slot(const struct expr **slot, void *lifting)
{
    expr_walk(*slot, capture, lifting);
}

static void capture_declaration(struct symbol *symbol, void *lifting)
{
    symbol_visit_bounds(symbol, capture_slot, lifting);
    symbol_visit_mapping(symbol, capture_slot, lifting);
}

static bool may_pass(const struct lifting *lifting, const struct symbol *symbol)
{
    return !symbol->overlay && !(symbol->attributes & (ATTR_VOLATILE | ATTR_TARGET)) &&
           (symbol != lifting->host->result || symbol_is_simple(symbol));
}

static bool add_actuals(struct stmt *stmt, void *user)
{
    const struct lifting *lifting = user;
    struct arena *arena = lifting->program->arena;
    const struct expr *call = stmt_call(stmt);
    const struct procedure *callee = call_callee(call);

    if (!callee || callee->host != lifting->host)
        return true;

    int count = (int)lifting->captured->len;
    struct expr *longer = call_with_callee(arena, call, NULL, count);

    for (int i = 0; i < count; i++)
        longer->args[call->n_args + i] =
            expr_variable(arena, lifting->actuals->pdata[lifting->first_actual + (guint)i]);
    stmt->exprs[stmt->n_exprs - 1] = longer;
    return true;
}

static void add_dummies(struct lifting *lifting, struct procedure *internal)
{
    lifting->first_actual = internal->dummies->len;
    *internal = *instance_copy(lifting->program, internal, lifting->captured);
    internal->is_elemental = false;
    for (guint i = lifting->first_actual; i < internal->dummies->len; i++) {
        struct symbol *dummy = internal->dummies->pdata[i];

        dummy->storage = STORAGE_DUMMY;
        dummy->initial = NULL;
        dummy->attributes &= ~(unsigned)(ATTR_VALUE | ATTR_INTENT_IN | ATTR_INTENT_OUT);
        for (int axis = 0; axis < dummy->rank && dummy->shape == SHAPE_DEFERRED; axis++)
            dummy->lower[axis] = dummy->upper[axis] = NULL;
    }
    lifting->actuals = internal->dummies;
    stmts_walk(internal->body, add_actuals, lifting);
}

static void lift(struct program *program, const struct call_graph *graph,
                 const struct procedure *host, const GPtrArray *internals)
{
    g_autoptr(GHashTable) unseen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) captured = g_ptr_array_new();
    struct lifting lifting = {program, host, unseen, captured, captured, 0};
    bool is_passed = false;

    procedure_visit_symbols(host, add_unseen, unseen);
    FOR_EACH (const struct procedure, internal, internals) {
        is_passed |= call_graph_node(graph, internal)->is_address_taken;
        procedure_visit_symbols(internal, capture_declaration, &lifting);
        FOR_EACH (const struct stmt, stmt, internal->body)
            stmt_walk_exprs(stmt, capture, &lifting);
    }
    FOR_EACH (const struct symbol, symbol, captured)
        if (is_passed || !may_pass(&lifting, symbol))
            return;
    if (captured->len > 0) {
        stmts_walk(host->body, add_actuals, &lifting);
        FOR_EACH (struct procedure, internal, internals)
            add_dummies(&lifting, internal);
    }
    FOR_EACH (struct procedure, internal, internals)
        internal->host = NULL;
}

void instance_lift_internals(struct program *program)
{
    struct arena *scratch = arena_new();
    const struct call_graph *graph = call_graph_new(scratch, program);
    GHashTable *internals = edit_table(scratch);

    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->host && procedure->body)
            g_ptr_array_add(table_list(scratch, internals, procedure->host), procedure);
    FOR_EACH (const struct procedure, host, program->procedures)
        if (g_hash_table_contains(internals, host))
            lift(program, graph, host, g_hash_table_lookup(internals, host));
    arena_free(scratch);
}
