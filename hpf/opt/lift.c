/* From internal procedures to ordinary ones, which can be inlined and copied apart from their host.
 *
 * Each gets as further dummies the variables of the host that it or its callees use, and those that
 * the declarations of these use.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/callgraph.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/instance.h"

struct lifting {
    struct program *program;
    struct arena *scratch;
    const struct call_graph *graph;
    const struct procedure *host;
    GHashTable *variables; /* of the host */
    GHashTable *captured;  /* internal procedure -> list of variables */
    GPtrArray *list;       /* being gathered */
    GHashTable *seen;      /* for it: variables and procedures */
};

static void add_variable(struct symbol *symbol, void *variables)
{
    g_hash_table_add(variables, symbol);
}

static void capture_declaration(struct symbol *symbol, void *lifting);
static void capture_procedure(struct lifting *lifting, const struct procedure *internal);

static bool capture(const struct expr *expr, void *user)
{
    struct lifting *lifting = user;

    if (expr->kind == EXPR_VARIABLE && g_hash_table_contains(lifting->variables, expr->symbol) &&
        g_hash_table_add(lifting->seen, expr->symbol)) {
        capture_declaration(expr->symbol, lifting);
        g_ptr_array_add(lifting->list, expr->symbol);
    }
    if (expr->kind == EXPR_PROCEDURE && expr->procedure->host == lifting->host)
        capture_procedure(lifting, expr->procedure);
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

static void capture_procedure(struct lifting *lifting, const struct procedure *internal)
{
    if (!g_hash_table_add(lifting->seen, (void *)internal))
        return;
    procedure_visit_symbols(internal, capture_declaration, lifting);
    FOR_EACH (const struct stmt, stmt, internal->body)
        stmt_walk_exprs(stmt, capture, lifting);
}

static bool may_lift(const struct lifting *lifting, const struct procedure *internal)
{
    const struct call_node *node = call_graph_node(lifting->graph, internal);

    FOR_EACH (const struct symbol, symbol, lifting->list)
        if (node->is_address_taken || symbol->overlay || symbol->attributes & ATTR_VOLATILE ||
            (symbol->attributes & ATTR_TARGET && !symbol->mapping) ||
            (symbol == lifting->host->result && !symbol_is_simple(symbol)))
            return false;
    return true;
}

static bool add_actuals(struct stmt *stmt, void *user)
{
    const struct lifting *lifting = user;
    struct arena *arena = lifting->program->arena;
    const struct expr *call = stmt_call(stmt);
    const GPtrArray *captured = g_hash_table_lookup(lifting->captured, call_callee(call));

    if (!captured || captured->len == 0)
        return true;

    struct expr *longer = call_with_callee(arena, call, NULL, (int)captured->len);

    FOR_EACH (struct symbol, symbol, captured)
        longer->args[call->n_args + (int)symbol_index] = expr_variable(arena, symbol);
    stmt->exprs[stmt->n_exprs - 1] = longer;
    return true;
}

static void add_dummies(struct program *program, struct procedure *internal,
                        const GPtrArray *captured)
{
    guint first = internal->dummies->len;

    *internal = *instance_copy(program, internal, captured);
    internal->host = NULL;
    internal->is_elemental = false;
    for (guint i = first; i < internal->dummies->len; i++) {
        struct symbol *dummy = internal->dummies->pdata[i];

        dummy->storage = STORAGE_DUMMY;
        if (dummy->mapping)
            dummy->mapping->request = MAPPING_INHERITED;
        dummy->attributes &= ~(unsigned)(ATTR_VALUE | ATTR_INTENT_IN | ATTR_INTENT_OUT);
        for (int axis = 0; axis < dummy->rank && dummy->shape == SHAPE_DEFERRED; axis++)
            dummy->lower[axis] = dummy->upper[axis] = NULL;
    }
}

static void lift(struct lifting *lifting, const GPtrArray *internals)
{
    g_hash_table_remove_all(lifting->variables);
    g_hash_table_remove_all(lifting->captured);
    procedure_visit_symbols(lifting->host, add_variable, lifting->variables);
    FOR_EACH (const struct procedure, internal, internals) {
        lifting->list = table_list(lifting->scratch, lifting->captured, internal);
        g_hash_table_remove_all(lifting->seen);
        capture_procedure(lifting, internal);
        if (!may_lift(lifting, internal))
            return;
    }
    stmts_walk(lifting->host->body, add_actuals, lifting);
    FOR_EACH (struct procedure, internal, internals) {
        stmts_walk(internal->body, add_actuals, lifting);
        add_dummies(lifting->program, internal, g_hash_table_lookup(lifting->captured, internal));
    }
}

void instance_lift_internals(struct program *program)
{
    struct arena *scratch = arena_new();
    GHashTable *internals = edit_table(scratch);
    struct lifting lifting = {.program = program,
                              .scratch = scratch,
                              .graph = call_graph_new(scratch, program),
                              .variables = edit_table(scratch),
                              .captured = edit_table(scratch),
                              .seen = edit_table(scratch)};

    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->host && procedure->body)
            g_ptr_array_add(table_list(scratch, internals, procedure->host), procedure);
    FOR_EACH (const struct procedure, host, program->procedures) {
        lifting.host = host;
        if (g_hash_table_contains(internals, host))
            lift(&lifting, g_hash_table_lookup(internals, host));
    }
    arena_free(scratch);
}
