/* A reference to a statement function in, its expression with the arguments put in out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"
#include "hpf/support/limits.h"

static const struct expr *with_type(struct scope *scope, struct span span, struct type type,
                                    const struct expr *value)
{
    value = value ? sema_convert(scope, span, type, value) : NULL;
    return value ? sema_fit_string(scope->arena, value, type.length) : NULL;
}

/* An argument that calls a function is evaluated once, however often its dummy occurs. */
static const struct expr *argument(struct scope *scope, struct entity *function,
                                   const struct syn *dummy, const struct syn *actual)
{
    struct entity *outer = scope_find(function->scope, dummy->text);
    const struct flow *flow = scope->unit->flow;
    struct type type;

    if (!types_of_entity(outer ? outer : entity_new(function->scope, dummy->text, dummy->span),
                         &type))
        return NULL;
    const struct expr *value =
        with_type(scope, actual->span, type, sema_value_for(scope, actual, type));
    if (value && value->rank > 0)
        return scope_error(scope, actual->span, "a statement function takes only scalars");
    if (value && flow && flow->n_array_contexts == 0 && expr_has_call(value))
        return stmt_evaluate_once(scope, actual->span, dummy->text, value);
    return value;
}

static bool count_node(const struct expr *expr G_GNUC_UNUSED, void *count)
{
    return ++*(int *)count <= MAX_EXPANSION_NODES;
}

const struct expr *statement_function_expand(struct scope *scope, struct entity *function,
                                             const GPtrArray *args, struct span span)
{
    const GPtrArray *dummies = function->stmt->name->items;
    struct scope *inner = scope_new(function->scope, SCOPE_STATEMENT, NULL);
    struct type type;

    if (function->resolved == IN_PROGRESS)
        return scope_error(scope, span, "the statement function '%s' refers to itself",
                           function->name);
    if (syn_count(args) != syn_count(dummies))
        return scope_error(scope, span, "'%s' takes %d arguments, not %d", function->name,
                           syn_count(dummies), syn_count(args));
    if (!types_of_entity(function, &type))
        return NULL;
    FOR_EACH (const struct syn, dummy, dummies) {
        const struct expr *value = argument(scope, function, dummy, syn_at(args, (int)dummy_index));

        if (!value)
            return NULL;
        scope_bind(inner, dummy, value);
    }
    if (!scope_begin_dependence(scope, span))
        return NULL;
    inner->unit = scope->unit;
    if (scope->unit->n_open_expansions++ == 0)
        scope->unit->n_expansions = 0;
    function->resolved = IN_PROGRESS;
    const struct syn *body = function->stmt->expr;
    const struct expr *value = with_type(inner, body->span, type, sema_expr(inner, body));
    function->resolved = NOT_STARTED;
    scope->unit->n_open_expansions--;
    scope->sema->n_unfinished--;

    int n_nodes = 0;

    expr_walk(value, count_node, &n_nodes);
    if (n_nodes > MAX_EXPANSION_NODES || ++scope->unit->n_expansions > MAX_EXPANSION_NODES)
        value = scope_error(scope, span, "'%s' expands to more than %d operations", function->name,
                            MAX_EXPANSION_NODES);
    function->is_faulty = !value;
    return value ? expr_unary(scope->arena, OP_PARENTHESES, value) : NULL;
}
