/* IF and SELECT CASE in, chains of STMT_IF out. */
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"

/* Emit one test with its body, and send what follows to its other branch. */
static void add_arm(struct scope *scope, const struct syn_stmt *arm, const struct expr *condition)
{
    struct stmt *test =
        stmt_if(scope->arena, arm->span, condition ? condition : expr_logical(scope->arena, false));

    stmt_translate_list(scope, arm->body, 0, stmt_emit(scope, test)->body);
    stmt_redirect(scope, test->orelse);
}

void branch_if(struct scope *scope, const struct syn_stmt *stmt)
{
    struct flow *flow = scope->unit->flow;
    GPtrArray *out = flow->out;

    add_arm(scope, stmt, sema_scalar(scope, stmt->expr, TYPE_LOGICAL));
    FOR_EACH (const struct syn_stmt, arm, stmt->arms) {
        if (arm->expr)
            add_arm(scope, arm, sema_scalar(scope, arm->expr, TYPE_LOGICAL));
        else if (arm_index + 1 < stmt->arms->len)
            scope_error(scope, arm->span, "ELSE must be the last branch of its IF");
        else
            stmt_translate_list(scope, arm->body, 0, flow->out);
    }
    stmt_redirect(scope, out);
}

struct selection {
    struct scope *scope;
    const struct expr *selector;
    GHashTable *values; /* the set of single values so far */
};

static const struct expr *compare_case(struct selection *selection, enum op op,
                                       const struct syn *syn)
{
    struct scope *scope = selection->scope;
    struct type type = selection->selector->type;
    const struct expr *value = sema_scalar(scope, syn, type.base);

    value = value ? sema_constant_as(scope, syn->span, value->type, value) : NULL;
    if (!value)
        return NULL;
    if (op == OP_EQ && !g_hash_table_add(selection->values, (void *)value))
        return scope_error(scope, syn->span, "an earlier CASE has this value");
    if (type.base == TYPE_LOGICAL && op != OP_EQ)
        return scope_error(scope, syn->span, "a logical CASE cannot be a range");
    return expr_binary(scope->arena, type.base == TYPE_LOGICAL ? OP_EQV : op, selection->selector,
                       value);
}

static const struct expr *case_test(struct selection *selection, const struct syn *item)
{
    if (item->kind != SYN_RANGE)
        return compare_case(selection, OP_EQ, item);
    if (item->step || (!item->left && !item->right))
        return scope_error(selection->scope, item->span,
                           "a CASE range has one or two bounds, and no stride");
    if (!item->left || !item->right)
        return compare_case(selection, item->left ? OP_GE : OP_LE,
                            item->left ? item->left : item->right);
    const struct expr *above = compare_case(selection, OP_GE, item->left);
    const struct expr *below = compare_case(selection, OP_LE, item->right);
    return above && below ? expr_binary(selection->scope->arena, OP_AND, above, below) : NULL;
}

/* Whether one of the items [first, end) matches. Halving keeps a long list shallow. */
static const struct expr *case_condition(struct selection *selection, const GPtrArray *items,
                                         int first, int end)
{
    if (!selection->selector || first == end)
        return NULL;
    if (first + 1 == end)
        return case_test(selection, syn_at(items, first));

    const int middle = (first + end + 1) / 2;
    const struct expr *left = case_condition(selection, items, first, middle);
    const struct expr *right = case_condition(selection, items, middle, end);

    return left && right ? expr_binary(selection->scope->arena, OP_OR, left, right) : NULL;
}

/* Every test runs before any body, so only a selector that costs something needs a temporary. */
static const struct expr *select_value(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = sema_expr(scope, syn);

    if (!value)
        return NULL;
    if (value->rank > 0 || !(1U << value->type.base & (ANY_INTEGER | ANY_LOGICAL | ANY_CHARACTER)))
        return scope_error(scope, syn->span,
                           "a selector must be a scalar integer, logical or string");
    if (expr_is_intrinsic(value, INTRINSIC_TRIM))
        value = value->args[0];
    return value->kind == EXPR_VARIABLE ? value
                                        : stmt_evaluate_once(scope, syn->span, "selector", value);
}

void branch_select(struct scope *scope, const struct syn_stmt *stmt)
{
    struct flow *flow = scope->unit->flow;
    GPtrArray *out = flow->out;
    g_autoptr(GHashTable) values = g_hash_table_new(expr_hash, expr_equal);
    struct selection selection = {scope, select_value(scope, stmt->expr), values};
    const struct syn_stmt *otherwise = NULL;

    if (stmt->body->len > 0)
        scope_error(scope, ((struct syn_stmt *)stmt->body->pdata[0])->span,
                    "expected CASE or END SELECT");
    FOR_EACH (const struct syn_stmt, arm, stmt->arms) {
        if (arm->args)
            add_arm(scope, arm, case_condition(&selection, arm->args, 0, syn_count(arm->args)));
        else if (otherwise)
            scope_error(scope, arm->span, "a SELECT can have only one CASE DEFAULT");
        else
            otherwise = arm;
    }
    if (otherwise)
        stmt_translate_list(scope, otherwise->body, 0, flow->out);
    stmt_redirect(scope, out);
}
