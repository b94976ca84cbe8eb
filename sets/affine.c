/* From IR expressions to isl's quasi-affine functions and sets. */
#include "sets/affine.h"

#include "hpf/ir/walk.h"

#include <isl/local_space.h>

/* Divisions by more than this make sets slow and are of no use to a partitioning. */
enum { MAX_DIVISOR = 8 };

static bool is_constant_divisor(const struct expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->integer > 0;
}

static bool is_bounds_inquiry(const struct expr *expr)
{
    return expr->intrinsic == INTRINSIC_LBOUND || expr->intrinsic == INTRINSIC_UBOUND ||
           expr->intrinsic == INTRINSIC_SIZE;
}

/* Whether evaluating the node itself cannot trap, wherever that is done. */
static bool is_safe_node(const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return !expr->symbol->mapping &&
               !(expr->symbol->attributes &
                 (ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE | ATTR_VOLATILE));
    case EXPR_INDEX:
        for (int a = 1; a < expr->n_args; a++)
            if (expr->args[a]->kind != EXPR_INTEGER)
                return false;
        return true;
    case EXPR_COMPONENT:
        return !(expr->symbol->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE));
    case EXPR_OPERATOR:
        return expr->type.base != TYPE_INTEGER || expr->op != OP_DIVIDE ||
               is_constant_divisor(expr->args[1]);
    case EXPR_INTRINSIC:
        if (expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO)
            return is_constant_divisor(expr->args[1]);
        return intrinsic_get(expr->intrinsic)->class == CLASS_ELEMENTAL;
    default:
        return expr->kind != EXPR_CALL;
    }
}

bool affine_is_invariant(const struct affine_space *space, const struct expr *expr)
{
    if (!expr)
        return true;
    /* Nothing is allocated inside a nest, so bounds do not change even where elements do. */
    if (expr->kind == EXPR_INTRINSIC && is_bounds_inquiry(expr))
        return expr->args[0]->kind == EXPR_VARIABLE &&
               !(expr->args[0]->symbol->attributes & ATTR_OPTIONAL) &&
               affine_is_invariant(space, expr->args[1]);
    if (!is_safe_node(expr) ||
        (expr->kind == EXPR_VARIABLE && g_hash_table_contains(space->varying, expr->symbol)))
        return false;
    for (int a = 0; a < expr->n_args; a++)
        if (!affine_is_invariant(space, expr->args[a]))
            return false;
    return true;
}

static __isl_give isl_set *universe(const struct affine_space *space)
{
    return isl_set_universe(isl_space_set_alloc(space->sets->ctx, 0, (unsigned)space->n_dims));
}

static __isl_give isl_pw_aff *constant(const struct affine_space *space, int64_t value)
{
    return isl_pw_aff_val_on_domain(universe(space), isl_val_int_from_si(space->sets->ctx, value));
}

static __isl_give isl_pw_aff *dimension(const struct affine_space *space,
                                        const struct symbol *symbol)
{
    for (int d = 0; d < space->n_dims; d++)
        if (space->dims[d] == symbol)
            return isl_pw_aff_var_on_domain(isl_local_space_from_space(isl_space_set_alloc(
                                                space->sets->ctx, 0, (unsigned)space->n_dims)),
                                            isl_dim_set, (unsigned)d);
    return NULL;
}

static bool is_small_divisor(const struct expr *expr)
{
    return is_constant_divisor(expr) && expr->integer <= MAX_DIVISOR;
}

typedef __isl_give isl_pw_aff *combiner(__isl_take isl_pw_aff *, __isl_take isl_pw_aff *);

/* Fold the arguments of "expr" from the left. */
static __isl_give isl_pw_aff *combine(const struct affine_space *space, const struct expr *expr,
                                      combiner *operation)
{
    isl_pw_aff *result = affine_value(space, expr->args[0]);

    for (int a = 1; result && a < expr->n_args; a++) {
        if (!expr->args[a])
            continue;

        isl_pw_aff *next = affine_value(space, expr->args[a]);

        result = next ? operation(result, next) : isl_pw_aff_free(result);
    }
    return result;
}

static __isl_give isl_pw_aff *operator_value(const struct affine_space *space,
                                             const struct expr *expr)
{
    switch (expr->op) {
    case OP_PARENTHESES:
        return affine_value(space, expr->args[0]);
    case OP_NEGATE:
        return isl_pw_aff_neg(affine_value(space, expr->args[0]));
    case OP_ADD:
        return combine(space, expr, isl_pw_aff_add);
    case OP_SUBTRACT:
        return combine(space, expr, isl_pw_aff_sub);
    case OP_MULTIPLY:
        if (expr->args[0]->kind != EXPR_INTEGER && expr->args[1]->kind != EXPR_INTEGER)
            return NULL;
        return combine(space, expr, isl_pw_aff_mul);
    default:
        return NULL;
    }
}

/* The operations that make pieces. On invariants they are better left inside one parameter. */
static __isl_give isl_pw_aff *piecewise_value(const struct affine_space *space,
                                              const struct expr *expr)
{
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_DIVIDE && is_small_divisor(expr->args[1]))
        return combine(space, expr, isl_pw_aff_tdiv_q);
    if (expr->kind != EXPR_INTRINSIC)
        return NULL;
    if (expr->intrinsic == INTRINSIC_MAX || expr->intrinsic == INTRINSIC_MIN)
        return combine(space, expr,
                       expr->intrinsic == INTRINSIC_MAX ? isl_pw_aff_max : isl_pw_aff_min);
    if (expr->intrinsic == INTRINSIC_MOD && is_small_divisor(expr->args[1]))
        return combine(space, expr, isl_pw_aff_tdiv_r);
    if (expr->intrinsic == INTRINSIC_MODULO && is_small_divisor(expr->args[1]))
        return isl_pw_aff_mod_val(affine_value(space, expr->args[0]),
                                  isl_val_int_from_si(space->sets->ctx, expr->args[1]->integer));
    return NULL;
}

__isl_give isl_pw_aff *affine_value(const struct affine_space *space, const struct expr *expr)
{
    isl_pw_aff *value = NULL;

    if (expr->type.base != TYPE_INTEGER)
        return NULL;
    if (expr->kind == EXPR_INTEGER)
        value = constant(space, expr->integer);
    else if (expr->kind == EXPR_VARIABLE)
        value = dimension(space, expr->symbol);
    else if (expr->kind == EXPR_OPERATOR)
        value = operator_value(space, expr);
    else if (expr->kind == EXPR_CONVERT && expr->type.kind >= (int)sizeof(int32_t))
        value = affine_value(space, expr->args[0]);
    if (value)
        return value;
    if (affine_is_invariant(space, expr))
        return isl_pw_aff_param_on_domain_id(universe(space), sets_parameter(space->sets, expr));
    return piecewise_value(space, expr);
}

static __isl_give isl_set *comparison(const struct affine_space *space, const struct expr *expr)
{
    static __isl_give isl_set *(*const comparers[])(isl_pw_aff *, isl_pw_aff *) = {
        [OP_EQ] = isl_pw_aff_eq_set, [OP_NE] = isl_pw_aff_ne_set, [OP_LT] = isl_pw_aff_lt_set,
        [OP_LE] = isl_pw_aff_le_set, [OP_GT] = isl_pw_aff_gt_set, [OP_GE] = isl_pw_aff_ge_set,
    };

    return comparers[expr->op](affine_value(space, expr->args[0]),
                               affine_value(space, expr->args[1]));
}

__isl_give isl_set *affine_condition(const struct affine_space *space, const struct expr *condition)
{
    if (condition->kind != EXPR_OPERATOR)
        return NULL;
    if (condition->op >= OP_EQ && condition->op <= OP_GE)
        return comparison(space, condition);
    if (condition->op == OP_NOT)
        return isl_set_complement(affine_condition(space, condition->args[0]));
    if (condition->op != OP_AND && condition->op != OP_OR)
        return NULL;

    isl_set *left = affine_condition(space, condition->args[0]);
    isl_set *right = affine_condition(space, condition->args[1]);

    return condition->op == OP_AND ? isl_set_intersect(left, right) : isl_set_union(left, right);
}

__isl_give isl_map *affine_relation(const struct affine_space *space, int n_values,
                                    const struct expr *const *values, bool *is_exact)
{
    isl_map *relation = isl_map_from_domain(universe(space));

    for (int v = 0; v < n_values; v++) {
        isl_pw_aff *value = values[v] ? affine_value(space, values[v]) : NULL;

        *is_exact = *is_exact && value;
        relation = value ? isl_map_flat_range_product(relation, isl_map_from_pw_aff(value))
                         : isl_map_add_dims(relation, isl_dim_out, 1);
    }
    return relation;
}
