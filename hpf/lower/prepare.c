/* Preparing expressions: what must run once is emitted, and a variable takes its place. */
#include "hpf/lower/lowerer.h"

const struct expr *lower_map_subscripts(struct lowerer *l, const struct expr *designator,
                                        lower_step *step, const void *user)
{
    const struct expr *args[1 + MAX_RANK];

    if (designator->kind == EXPR_VARIABLE)
        return designator;
    for (int i = 0; i < designator->n_args; i++) {
        const struct expr *arg = designator->args[i];
        const bool has_parts =
            arg->kind == EXPR_RANGE || (i == 0 && designator->kind != EXPR_RANGE);

        args[i] = has_parts ? lower_map_subscripts(l, arg, step, user) : step(l, arg, user);
    }
    return expr_rebuild(l->arena, designator, args);
}

const struct expr *lower_or_default(struct lowerer *l, const struct expr *arg,
                                    const struct expr *otherwise)
{
    if (!has_attribute(arg, ATTR_OPTIONAL))
        return arg ? arg : otherwise;
    return expr_merge(l->arena, arg, expr_convert(l->arena, arg->type, otherwise),
                      ask(l, INTRINSIC_PRESENT, arg));
}

/* ---- Arrays in memory ---- */

const struct expr *lower_temporary_like(struct lowerer *l, const struct expr *array)
{
    struct range bounds[MAX_RANK];

    lower_ranges(l, array, NULL, bounds);
    for (int axis = 0; axis < array->rank; axis++)
        if (!expr_is_integer(bounds[axis].step, 1))
            bounds[axis] = lower_counting(l, expr_extent(l->arena, array, axis));
    return lower_mapped_array(l, "temp", lower_type(l, array), array->rank, bounds,
                              lower_mapping_like(l, array, bounds, NULL));
}

const struct expr *lower_materialise(struct lowerer *l, const struct expr *array)
{
    const struct expr *temporary = lower_temporary_like(l, array);

    lower_fill(l, temporary, array);
    return temporary;
}

static bool is_costly(const struct expr *expr)
{
    return expr->kind == EXPR_CALL || expr_is_class(expr, CLASS_REDUCTION) ||
           (expr->kind == EXPR_INTRINSIC && expr->rank > 0 && intrinsic_get(expr->intrinsic)->stem);
}

const struct expr *lower_reusable(struct lowerer *l, const struct expr *array)
{
    return expr_contains(array, is_costly) ? lower_materialise(l, array) : array;
}

const struct expr *lower_actual(struct lowerer *l, const struct expr *expr)
{
    expr = lower_prepare(l, expr);
    if (!expr || expr->rank == 0 || lower_is_plain(expr) || expr_is_intrinsic(expr, INTRINSIC_NULL))
        return expr;
    return lower_materialise(l, expr);
}

/* ---- Operands that are evaluated only if they are needed ---- */

bool lower_is_prepared(struct lowerer *l, const struct expr *expr)
{
    const struct cursor outside = l->at;
    const struct stmt *draft = lower_enter_draft(l);
    const bool is_unchanged = expr_equal(lower_prepare(l, expr), expr);

    l->at = outside;
    return is_unchanged && draft->body->len == 0;
}

static bool needs_statements(const struct expr *expr)
{
    return expr->kind == EXPR_CALL || expr_is_class(expr, CLASS_REDUCTION) ||
           expr_is_class(expr, CLASS_TRANSFORMATIONAL) || expr_is_class(expr, CLASS_IMPURE);
}

static bool takes_effort(const struct expr *expr)
{
    return expr_contains(expr, needs_statements);
}

/* Programs count on "present(a) .and. any(a > 0)", which gfortran stops short. */
static const struct expr *prepare_short_circuit(struct lowerer *l, const struct expr *expr)
{
    const struct expr *result = lower_variable(l, "holds", lower_prepare(l, expr->args[0]));
    const struct cursor outside = l->at;

    lower_enter_if(l, expr->op == OP_AND ? result : negation(l, result));
    lower_set(l, result, lower_prepare(l, expr->args[1]));
    l->at = outside;
    return result;
}

static const struct expr *prepare_choice(struct lowerer *l, const struct expr *merge)
{
    const struct expr *result = lower_scalar(l, "chosen", merge->type);
    const struct expr *condition = lower_prepare(l, merge->args[2]);
    const struct cursor outside = l->at;
    const struct stmt *test = lower_enter_if(l, condition);

    lower_set(l, result, lower_prepare(l, merge->args[0]));
    lower_enter(l, test->orelse);
    lower_set(l, result, lower_prepare(l, merge->args[1]));
    l->at = outside;
    return result;
}

/* ---- Intrinsics ---- */

/* Replace the optional arguments of MAX, MIN and ISHFTC by values that have no effect. */
static const struct expr *without_optionals(struct lowerer *l, const struct expr *call)
{
    const struct expr **args = ARENA_NEW(l->arena, const struct expr *, call->n_args);
    const enum intrinsic_id id = call->intrinsic;
    bool has_optional = false;

    for (int i = 0; i < call->n_args; i++) {
        args[i] = call->args[i];
        if (i < 2 || !has_attribute(args[i], ATTR_OPTIONAL))
            continue;
        if (id == INTRINSIC_MAX || id == INTRINSIC_MIN)
            args[i] = lower_or_default(l, args[i], args[0]);
        else if (id == INTRINSIC_ISHFTC)
            args[i] = lower_or_default(l, args[i], number(l, INT64_C(8) * call->type.kind));
        else if (intrinsic_get(id)->args[i].flags & ARG_OPTIONAL)
            args[i] = lower_or_default(l, args[i], expr_logical(l->arena, false));
        has_optional = true;
    }
    return has_optional ? expr_rebuild(l->arena, call, args) : call;
}

static const struct expr *prepare_whole(struct lowerer *l, const struct expr *call)
{
    const struct expr *result = lower_temporary_like(l, call);

    lower_fill_whole(l, result, call);
    return result;
}

static const struct expr *prepare_transformational(struct lowerer *l, const struct expr *call)
{
    switch (call->intrinsic) {
    case INTRINSIC_DOT_PRODUCT:
        return lower_prepare_reduction(l, call);
    case INTRINSIC_MATMUL:
        return lower_prepare_vector_product(l, call);
    case INTRINSIC_PACK:
        return lower_pack(l, call);
    case INTRINSIC_PROCESSORS_SHAPE:
        return lower_prepare(
            l, expr_array(l->arena, call->type, 1,
                          EXPRS(expr_intrinsic(l->arena, INTRINSIC_NUMBER_OF_PROCESSORS, call->type,
                                               0, NULL))));
    default:
        return lower_prepare_rearrangement(l, call);
    }
}

static const struct expr *prepare_intrinsic(struct lowerer *l, const struct expr *call)
{
    const enum intrinsic_class class = intrinsic_get(call->intrinsic)->class;

    if (call->intrinsic == INTRINSIC_MERGE && call->rank == 0 && call->type.base < TYPE_CHARACTER &&
        (takes_effort(call->args[0]) || takes_effort(call->args[1])))
        return prepare_choice(l, call);
    if (class == CLASS_IMPURE)
        return lower_variable(l, "value", lower_arguments(l, call));

    const struct expr *ready = lower_prepare_operands(l, call);

    /* Folding may have left anything, made of prepared parts. */
    if (!expr_is_intrinsic(ready, call->intrinsic))
        return ready->rank > 0 ? lower_prepare(l, ready) : ready;
    if (lower_fills_whole(l, ready))
        return prepare_whole(l, ready);
    if (class == CLASS_REDUCTION)
        return lower_prepare_reduction(l, lower_prepare_dim(l, ready));
    if (class == CLASS_TRANSFORMATIONAL)
        return prepare_transformational(l, lower_prepare_dim(l, ready));
    return class == CLASS_ELEMENTAL ? without_optionals(l, ready) : ready;
}

/* ---- Any expression ---- */

/* Whether the extents come from the elements of its second argument, which must then have a name.
 */
static bool gives_extents(const struct expr *expr)
{
    return expr_is_intrinsic(expr, INTRINSIC_RESHAPE) ||
           expr_is_intrinsic(expr, INTRINSIC_TRANSPOSE);
}

const struct expr *lower_prepare_operands(struct lowerer *l, const struct expr *expr)
{
    g_autofree const struct expr **args = g_new0(const struct expr *, expr->n_args);
    struct expr model = *expr;
    bool changed = false;

    if (expr->kind == EXPR_CONVERT && expr->type.length) {
        model.type.length = lower_prepare(l, expr->type.length);
        changed = model.type.length != expr->type.length;
    }
    for (int i = 0; i < expr->n_args; i++) {
        args[i] = lower_prepare(l, expr->args[i]);
        if (i == 1 && gives_extents(expr) && args[i] && !expr_whole_array(args[i]))
            args[i] = lower_materialise(l, args[i]);
        changed |= args[i] != expr->args[i];
    }
    /* What is subscripted or selected from must be a variable. */
    if ((expr->kind == EXPR_COMPONENT || expr->kind == EXPR_INDEX) && !expr_base(args[0])) {
        args[0] =
            args[0]->rank ? lower_materialise(l, args[0]) : lower_variable(l, "temp", args[0]);
        changed = true;
    }
    return changed ? expr_rebuild(l->arena, &model, args) : expr;
}

const struct expr *lower_prepare(struct lowerer *l, const struct expr *expr)
{
    if (!expr)
        return NULL;
    switch (expr->kind) {
    case EXPR_CALL:
        expr = lower_arguments(l, expr);
        return expr->rank > 0 && lower_is_elemental(expr) ? expr : lower_call_result(l, expr);
    case EXPR_INTRINSIC:
        return prepare_intrinsic(l, expr);
    case EXPR_ARRAY:
        return lower_prepare_constructor(l, expr);
    case EXPR_STRUCTURE:
        return lower_prepare_structure(l, expr);
    case EXPR_OPERATOR:
        if ((expr->op == OP_AND || expr->op == OP_OR) && expr->rank == 0 &&
            takes_effort(expr->args[1]))
            return prepare_short_circuit(l, expr);
        return lower_prepare_operands(l, expr);
    default:
        return lower_prepare_operands(l, expr);
    }
}
