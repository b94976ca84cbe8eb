/* Operations in, intrinsic operators or calls of defined ones out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

/* The types that an intrinsic operator takes: both operands must be in one of two sets. */
static const unsigned operand_types[SYN_OP_DEFINED + 1][2] = {
    [OP_ADD] = {ANY_NUMERIC},
    [OP_SUBTRACT] = {ANY_NUMERIC},
    [OP_MULTIPLY] = {ANY_NUMERIC},
    [OP_DIVIDE] = {ANY_NUMERIC},
    [OP_POWER] = {ANY_NUMERIC},
    [OP_NEGATE] = {ANY_NUMERIC},
    [SYN_OP_PLUS] = {ANY_NUMERIC},
    [OP_CONCAT] = {ANY_CHARACTER},
    [OP_EQ] = {ANY_NUMERIC, ANY_CHARACTER},
    [OP_NE] = {ANY_NUMERIC, ANY_CHARACTER},
    [OP_LT] = {ANY_INT_OR_REAL, ANY_CHARACTER},
    [OP_LE] = {ANY_INT_OR_REAL, ANY_CHARACTER},
    [OP_GT] = {ANY_INT_OR_REAL, ANY_CHARACTER},
    [OP_GE] = {ANY_INT_OR_REAL, ANY_CHARACTER},
    [OP_AND] = {ANY_LOGICAL},
    [OP_OR] = {ANY_LOGICAL},
    [OP_EQV] = {ANY_LOGICAL},
    [OP_NEQV] = {ANY_LOGICAL},
    [OP_NOT] = {ANY_LOGICAL},
};

static bool is_intrinsic(int op, const struct expr *left, const struct expr *right)
{
    unsigned bases = 1U << left->type.base | (right ? 1U << right->type.base : 0);

    return !(bases & ~operand_types[op][0]) || !(bases & ~operand_types[op][1]);
}

static const struct expr *intrinsic_operation(struct scope *scope, const struct syn *syn,
                                              const struct expr *left, const struct expr *right)
{
    if (syn->code == SYN_OP_PLUS)
        return left;
    if (!right)
        return expr_unary(scope->arena, syn->code, left);
    if (!sema_conform(scope, syn->span, left, right))
        return NULL;
    if (syn->code == OP_DIVIDE && left->kind == EXPR_INTEGER && expr_is_integer(right, 0))
        return scope_error(scope, syn->span, "division by zero");
    return expr_binary(scope->arena, syn->code, left, right);
}

static const struct expr *mismatch(struct scope *scope, const struct syn *syn,
                                   const struct expr *left, const struct expr *right)
{
    const char *first = types_name(scope->arena, left->type);

    if (!right)
        return scope_error(scope, syn->span, "the operator '%s' is not defined for %s", syn->text,
                           first);
    return scope_error(scope, syn->span, "the operator '%s' is not defined for %s and %s",
                       syn->text, first, types_name(scope->arena, right->type));
}

/* -2147483648 has a magnitude that its kind cannot hold. */
static const struct expr *most_negative(struct scope *scope, const struct syn *syn)
{
    bool is_it = syn->code == OP_NEGATE && syn->left->kind == SYN_INTEGER && !syn->left->left &&
                 g_str_equal(syn->left->text, "2147483648");

    return is_it ? expr_integer(scope->arena, types_default(scope, TYPE_INTEGER), G_MININT32)
                 : NULL;
}

const struct expr *operator_expr(struct scope *scope, const struct syn *syn)
{
    const struct expr *result = most_negative(scope, syn);

    if (result)
        return result;
    const struct expr *left = sema_expr(scope, syn->left);
    const struct expr *right = !syn->right ? NULL
                               : left      ? sema_value_for(scope, syn->right, left->type)
                                           : sema_expr(scope, syn->right);
    if (!left || (syn->right && !right))
        return NULL;
    if (syn->left->kind == SYN_HOLLERITH && right)
        left = sema_value_for(scope, syn->left, right->type);

    bool is_plain = is_intrinsic(syn->code, left, right);
    if (!is_plain || (right && left->rank && right->rank && left->rank != right->rank)) {
        GPtrArray *operands = call_operands(scope, syn, left, right);
        struct entity *specific = call_find_specific(
            scope, arena_printf(scope->arena, "operator(%s)", syn->text), operands);

        if (specific)
            return call_procedure(scope, specific, operands, syn->span, true);
    }
    result =
        is_plain ? intrinsic_operation(scope, syn, left, right) : mismatch(scope, syn, left, right);
    return result && !result->span.file ? expr_at(scope->arena, result, syn->span) : result;
}
