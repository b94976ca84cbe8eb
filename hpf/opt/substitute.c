/* From an expression and a set of facts to a simpler expression. */
#include "hpf/opt/substitute.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum { MAX_INTEGER_NODES = 32, MAX_REAL_NODES = 12 };

static const struct expr *place(const struct substituter *substituter, const struct expr *expr);

/* Whether a designator at "position" of "expr" stands for the variable rather than its value. */
static bool is_reference(const struct expr *expr, int position)
{
    if (expr->kind == EXPR_INTRINSIC) {
        enum intrinsic_class class = intrinsic_get(expr->intrinsic)->class;

        return class == CLASS_INQUIRY || class == CLASS_IMPURE || class == CLASS_SUBROUTINE ||
               class == CLASS_TRANSFORMATIONAL;
    }
    return expr->kind == EXPR_CALL || (position == 0 && expr_base(expr));
}

static const struct expr *with_new_arguments(const struct substituter *substituter,
                                             const struct expr *expr)
{
    if (expr->n_args == 0)
        return expr;

    g_autofree const struct expr **args = g_new(const struct expr *, expr->n_args);
    bool changed = expr->kind == EXPR_INTRINSIC;

    for (int i = 0; i < expr->n_args; i++) {
        args[i] = is_reference(expr, i) ? place(substituter, expr->args[i])
                                        : substitute_value(substituter, expr->args[i]);
        changed |= args[i] != expr->args[i];
    }
    return changed ? expr_rebuild(substituter->arena, expr, args) : expr;
}

static const struct expr *place(const struct substituter *substituter, const struct expr *expr)
{
    if (!expr)
        return NULL;
    if (expr_base(expr))
        return with_new_arguments(substituter, expr);

    const struct expr *value = substitute_value(substituter, expr);

    return expr_base(value) ? expr_unary(substituter->arena, OP_PARENTHESES, value) : value;
}

const struct expr *substitute_value(const struct substituter *substituter, const struct expr *expr)
{
    if (!expr)
        return NULL;
    expr = with_new_arguments(substituter, expr);

    const struct fact *fact = fact_is_key(expr) ? facts_find(substituter->facts, expr) : NULL;

    return fact && fact->depth <= substituter->depth ? fact->value : expr;
}

static bool find_clamp(const struct expr *expr, void *user)
{
    const struct expr **clamp = user;

    if (!*clamp && expr_is_intrinsic(expr, INTRINSIC_MAX) && expr->n_args == 2 &&
        expr->args[1]->kind == EXPR_INTEGER)
        *clamp = expr;
    return expr->kind == EXPR_OPERATOR;
}

/* The limit "max(n, c) + rest" of a rising loop as "n + rest", if the clamp leaves it empty. */
static const struct expr *unclamped_limit(struct arena *arena, const struct expr *first,
                                          const struct expr *last)
{
    const struct expr *clamp = NULL;

    expr_walk(last, find_clamp, &clamp);
    if (!clamp || last->type.kind != clamp->type.kind)
        return last;

    const struct expr *rest = expr_binary(arena, OP_SUBTRACT, last, clamp);
    const struct expr *is_empty =
        expr_binary(arena, OP_LT, expr_binary(arena, OP_ADD, rest, clamp->args[1]), first);

    return is_empty->kind == EXPR_LOGICAL && is_empty->integer
               ? expr_binary(arena, OP_ADD, clamp->args[0], rest)
               : last;
}

const struct expr *substitute_operand(const struct substituter *substituter,
                                      const struct stmt *stmt, int position)
{
    const struct expr *expr = stmt->exprs[position];
    bool is_value = false;

    if (stmt->kind == STMT_DO && position == 2 && expr_is_integer(stmt->exprs[3], 1))
        return unclamped_limit(substituter->arena, substitute_value(substituter, stmt->exprs[1]),
                               substitute_value(substituter, expr));
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO)
        is_value = position > 0;
    else if (stmt->kind == STMT_ALLOCATE)
        is_value = position > 1;
    else
        is_value = stmt->kind == STMT_IF;
    return is_value ? substitute_value(substituter, expr) : place(substituter, expr);
}

static bool is_formula_node(const struct expr *expr, bool admits_reals)
{
    bool is_exact = expr->type.base == TYPE_INTEGER || expr->type.base == TYPE_LOGICAL;

    if (!is_exact && !(admits_reals && expr->type.base == TYPE_REAL))
        return false;
    if (expr->kind == EXPR_OPERATOR)
        return expr->op != OP_POWER;
    if (expr->kind == EXPR_INTRINSIC)
        return is_exact &&
               (expr->intrinsic == INTRINSIC_MIN || expr->intrinsic == INTRINSIC_MAX ||
                expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO ||
                expr->intrinsic == INTRINSIC_MERGE || expr->intrinsic == INTRINSIC_ABS);
    return expr->kind == EXPR_CONVERT || expr_is_constant(expr) || fact_is_key(expr);
}

static bool is_formula(const struct expr *expr, bool admits_reals, int *budget)
{
    if (!expr)
        return true;
    if (--*budget < 0)
        return false;
    if (fact_is_key(expr) && expr->kind != EXPR_VARIABLE)
        return true;
    if (!is_formula_node(expr, admits_reals))
        return false;
    for (int i = 0; i < expr->n_args; i++)
        if (!is_formula(expr->args[i], admits_reals, budget))
            return false;
    return true;
}

bool substitute_is_free(const struct expr *value)
{
    return expr_is_constant(value) || fact_is_key(value) ||
           is_formula(value, false, &(int){MAX_INTEGER_NODES});
}

bool substitute_is_cheap(const struct expr *value)
{
    return is_formula(value, true, &(int){MAX_REAL_NODES});
}
