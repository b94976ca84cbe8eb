/* Assignments of any rank, alone or in a WHERE or FORALL, as loop nests.
 *
 * The nest is drafted first. Only if it fails the dependence test is the value saved in a
 * temporary.
 */
#include "hpf/lower/lowerer.h"

/* A constructor with up to this many items is assigned without a loop. */
enum { MAX_UNROLLED_ITEMS = 32 };

struct assignment lower_assignment_of(const struct stmt *stmt)
{
    const struct expr *const *exprs = stmt->exprs;

    if (stmt->kind == STMT_CALL)
        return (struct assignment){exprs[0]->args[1], exprs[0]->args[2], .defined = exprs[0]};
    return (struct assignment){exprs[0], exprs[1], .is_pointer = stmt->kind == STMT_POINTER_ASSIGN,
                               .may_reallocate = stmt->kind == STMT_ASSIGN};
}

static const struct expr *defined_call(struct lowerer *l, const struct assignment *a)
{
    return expr_rebuild(l->arena, a->defined, EXPRS(a->defined->args[0], a->target, a->value));
}

void lower_assign_element(struct lowerer *l, const struct assignment *a, const struct position *at)
{
    const struct cursor outside = l->at;

    if (a->mask)
        lower_enter_if(l, lower_element(l, a->mask, at));
    if (a->defined) {
        lower_call_element(l, defined_call(l, a), at);
    } else {
        const struct expr *value = lower_element(l, a->value, at);

        lower_set(l, lower_element(l, a->target, at), value);
    }
    l->at = outside;
}

/* ---- Reallocation ---- */

static bool has_shape_of(const struct expr *value, const struct expr *array)
{
    if (!value || value->rank == 0 || expr_equal(value, array))
        return value && value->rank > 0;
    if (lower_shape_giver(value))
        return has_shape_of(lower_shape_giver(value), array);
    for (int i = 0; lower_is_elemental(value) && i < value->n_args; i++)
        if (has_shape_of(value->args[i], array))
            return true;
    return false;
}

static bool has_deferred_length(const struct expr *array)
{
    return array->type.base == TYPE_CHARACTER && !array->type.length;
}

static bool reallocates(const struct assignment *a)
{
    return a->may_reallocate && !a->mask && has_attribute(a->target, ATTR_ALLOCATABLE) &&
           (has_deferred_length(a->target) ||
            (a->value->rank > 0 && !has_shape_of(a->value, a->target)));
}

/* Give "array" the extents of "bounds", and their lower bounds too if it must be allocated anew.
 * "length" is NULL unless the array's is deferred.
 */
static void reallocate(struct lowerer *l, const struct expr *array, const struct range *bounds,
                       const struct expr *length)
{
    const struct cursor outside = l->at;
    const struct expr *is_allocated = ask(l, INTRINSIC_ALLOCATED, array);
    const struct expr *differs = negation(l, is_allocated);
    struct stmt *release = stmt_new(l->arena, STMT_DEALLOCATE, l->span, 2);

    if (length)
        differs = apply(l, differs, OP_OR, apply(l, expr_length(l->arena, array), OP_NE, length));
    for (int axis = 0; axis < array->rank; axis++)
        differs = apply(l, differs, OP_OR,
                        apply(l, expr_extent(l->arena, array, axis), OP_NE,
                              expr_trip_count(l->arena, bounds[axis].first, bounds[axis].last,
                                              bounds[axis].step)));

    const struct stmt *test = lower_enter_if(l, differs);

    release->exprs[0] = array;
    lower_enter_if(l, is_allocated);
    lower_emit(l, release);
    lower_enter(l, test->body);
    lower_allocate(l, array, bounds, length);
    l->at = outside;
}

static void reallocate_like(struct lowerer *l, const struct expr *array, const struct expr *value,
                            bool keeps_bounds)
{
    struct range bounds[MAX_RANK] = {0};

    if (keeps_bounds)
        lower_ranges(l, value, NULL, bounds);
    for (int axis = 0; axis < array->rank && !keeps_bounds; axis++)
        bounds[axis] = lower_counting(l, expr_extent(l->arena, value, axis));
    reallocate(l, array, bounds, has_deferred_length(array) ? expr_length(l->arena, value) : NULL);
}

static bool names_array(const struct expr *expr, const struct expr *array)
{
    if (!expr)
        return false;
    if (expr_whole_array(expr) == array->symbol && expr_base(expr) == expr_base(array))
        return true;
    for (int i = 0; i < expr->n_args; i++)
        if (names_array(expr->args[i], array))
            return true;
    return false;
}

/* Whether "value" needs the elements or the bounds of a whole array. */
static bool depends_on(struct lowerer *l, const struct expr *value, const struct expr *array)
{
    return names_array(value, array) || lower_may_read(l, value, array);
}

/* Reallocate "array" for a prepared value, and return what stands for the value afterwards. */
static const struct expr *make_conformable(struct lowerer *l, const struct expr *array,
                                           const struct expr *value, bool keeps_bounds)
{
    struct range bounds[MAX_RANK] = {0};

    if (value->rank == 0) {
        lower_ranges(l, array, NULL, bounds);

        const struct expr *copies =
            lower_array(l, "temp", lower_type(l, value), array->rank, bounds);

        lower_fill(l, copies, value);
        return make_conformable(l, array, copies, true);
    }
    if (depends_on(l, value, array))
        value = lower_materialise(l, value);
    reallocate_like(l, array, value, keeps_bounds);
    return value;
}

/* ---- Values that can go straight to the target ---- */

static bool assign_items(struct lowerer *l, const struct assignment *a)
{
    const struct expr *list = a->value->kind == EXPR_CONVERT ? a->value->args[0] : a->value;
    const struct expr *targets[MAX_UNROLLED_ITEMS];
    const struct expr *values[MAX_UNROLLED_ITEMS];

    if (list->kind != EXPR_ARRAY || list->n_args > MAX_UNROLLED_ITEMS ||
        list->type.base == TYPE_CHARACTER || !lower_is_plain(a->target) ||
        (reallocates(a) && depends_on(l, list, a->target)))
        return false;
    for (int i = 0; i < list->n_args; i++)
        if (list->args[i]->rank > 0 || list->args[i]->kind == EXPR_IMPLIED_DO)
            return false;
    for (int i = 0; i < list->n_args; i++)
        values[i] = expr_convert(l->arena, list->type, lower_prepare(l, list->args[i]));
    if (reallocates(a))
        reallocate_like(l, a->target, list, false);
    for (int i = 0; i < list->n_args; i++) {
        bool is_overwritten = false;

        targets[i] =
            lower_element(l, a->target, (struct position[]){lower_position(l, number(l, i))});
        for (int earlier = 0; earlier < i; earlier++)
            is_overwritten |= lower_may_read(l, values[i], targets[earlier]);
        values[i] = is_overwritten ? lower_variable(l, "item", values[i]) : values[i];
    }
    for (int i = 0; i < list->n_args; i++)
        lower_set(l, targets[i], values[i]);
    return true;
}

static bool assign_whole(struct lowerer *l, struct assignment *a)
{
    /* The dependence test of a FORALL would take a scan's recurrence for a read of old values. */
    if (a->is_in_forall && !expr_is_intrinsic(a->value, INTRINSIC_MATMUL))
        return false;
    if (!lower_fills_whole(l, a->value) || !lower_is_plain(a->target) ||
        a->target->type.base == TYPE_CHARACTER)
        return false;
    a->value = lower_prepare_operands(l, a->value);
    if (!lower_fills_whole(l, a->value) || !lower_may_fill(l, a->target, a->value) ||
        (reallocates(a) && depends_on(l, a->value, a->target)))
        return false;
    if (reallocates(a))
        reallocate_like(l, a->target, a->value, false);
    lower_fill_whole(l, a->target, a->value);
    return true;
}

static bool assign_result(struct lowerer *l, struct assignment *a)
{
    struct range bounds[MAX_RANK] = {0};

    if (a->value->kind != EXPR_CALL || a->value->rank == 0 || lower_is_elemental(a->value) ||
        a->target->kind != EXPR_VARIABLE || a->target->type.base >= TYPE_CHARACTER)
        return false;
    a->value = lower_arguments(l, a->value);
    if (depends_on(l, a->value, a->target) || !lower_result_bounds(l, a->value, bounds))
        return false;
    for (int axis = 0; axis < a->target->rank; axis++)
        bounds[axis] = lower_counting(
            l, expr_trip_count(l->arena, bounds[axis].first, bounds[axis].last, number(l, 1)));
    if (reallocates(a))
        reallocate(l, a->target, bounds, NULL);
    lower_call_into(l, a->target, a->value);
    return true;
}

static void assign_scalar(struct lowerer *l, const struct assignment *a)
{
    const struct expr *value = a->value;
    const bool takes_result = value->kind == EXPR_CALL && a->target->kind == EXPR_VARIABLE &&
                              value->type.base < TYPE_CHARACTER &&
                              !has_attribute(a->target, ATTR_ALLOCATABLE) &&
                              lower_result_bounds(l, value, NULL);

    lower_set(l, a->target, takes_result ? lower_arguments(l, value) : lower_prepare(l, value));
}

/* ---- What runs before the loops ---- */

/* Evaluate ahead the scalars and spread sections in "expr" that the assignment to "target" may
 * change. */
static const struct expr *shield(struct lowerer *l, const struct expr *expr, const void *target)
{
    if (!expr || expr->kind == EXPR_ARRAY || !lower_may_read(l, expr, target))
        return expr;
    if (expr->rank == 0)
        return expr->kind == EXPR_PROCEDURE ? expr : lower_variable(l, "old", expr);
    if (expr_base(expr))
        return lower_map_subscripts(l, expr, shield, target);
    if (expr_is_intrinsic(expr, INTRINSIC_SPREAD) && expr->args[0]->rank > 0 &&
        lower_may_read(l, expr->args[0], target))
        expr =
            expr_rebuild(l->arena, expr,
                         EXPRS(lower_materialise(l, expr->args[0]), expr->args[1], expr->args[2]));

    g_autofree const struct expr **args = g_new(const struct expr *, expr->n_args);

    for (int i = 0; i < expr->n_args; i++)
        args[i] = shield(l, expr->args[i], target);
    return expr_rebuild(l->arena, expr, args);
}

static const struct expr *shield_subscript(struct lowerer *l, const struct expr *subscript,
                                           const void *target)
{
    if (subscript->rank > 0 && lower_may_read(l, subscript, target))
        return lower_materialise(l, subscript);
    return shield(l, subscript, target);
}

/* Emit all but the loops over the target's elements. Return whether those are still to come. */
static bool settle(struct lowerer *l, struct assignment *a)
{
    const bool keeps_bounds = expr_whole_array(a->value) != NULL;

    if (a->defined && (a->target->rank == 0 || !lower_is_elemental(a->defined))) {
        lower_subroutine_call(l, defined_call(l, a));
        return false;
    }
    a->target = lower_prepare(l, a->target);
    if (a->is_pointer)
        lower_point(l, a->target, lower_prepare(l, a->value));
    else if (a->target->rank == 0)
        assign_scalar(l, a);
    if (a->is_pointer || a->target->rank == 0)
        return false;
    a->target = lower_map_subscripts(l, a->target, shield_subscript, a->target);
    if (!a->mask && !a->defined &&
        (assign_items(l, a) || assign_whole(l, a) || assign_result(l, a)))
        return false;
    a->mask = shield(l, lower_prepare(l, a->mask), a->target);
    a->value = lower_prepare(l, a->value);
    if (reallocates(a))
        a->value = make_conformable(l, a->target, a->value, keeps_bounds);
    a->may_reallocate = false;
    a->value = shield(l, a->value, a->target);
    return true;
}

/* ---- Nests ---- */

static bool is_impure_call(const struct expr *expr)
{
    return expr->kind == EXPR_CALL && !(expr_callee(expr) && expr_callee(expr)->is_pure);
}

static struct stmt *draft_nest(struct lowerer *l, const struct level *space, struct assignment a)
{
    const struct draft draft = lower_begin_nest(l, space, ANY_ORDER);
    struct position at[MAX_RANK];

    a.is_in_forall = space != NULL;
    if (!space || settle(l, &a)) {
        const bool is_impure = expr_contains(a.defined ? a.defined : a.value, is_impure_call);

        lower_enter_array(l, a.target, a.value, is_impure ? IN_ORDER : ANY_ORDER, at);
        lower_assign_element(l, &a, at);
    }
    return lower_end_nest(l, space, draft);
}

struct saving {
    const struct level *space;
    const struct expr *target;
};

static const struct expr *save_if_changed(struct lowerer *l, const struct expr *expr,
                                          const void *user)
{
    const struct saving *saving = user;

    if (!lower_may_ever_read(l, expr, saving->target))
        return expr;
    return lower_save(l, saving->space, expr, expr->rank > 0 ? expr : saving->target, NULL);
}

/* The same space, with conditions that an assignment to "target" does not change. */
static const struct level *save_conditions(struct lowerer *l, const struct level *space,
                                           const struct expr *target)
{
    if (!space)
        return NULL;

    struct level *copy = ARENA_NEW(l->arena, struct level, 1);

    *copy = *space;
    copy->outer = save_conditions(l, space->outer, target);
    copy->condition = save_if_changed(l, space->condition, &(struct saving){copy->outer, target});
    return copy;
}

/* There are no arrays of pointers, so the new targets wait in a structure like the pointer's own.
 */
static const struct expr *save_association(struct lowerer *l, const struct level *space,
                                           const struct assignment *a)
{
    const struct expr *holder = lower_expanded(l, space, a->target->args[0]->type, 0, NULL);
    const struct expr *saved = expr_component(l->arena, holder, a->target->symbol);

    lower_emit(l, draft_nest(l, space, (struct assignment){saved, a->value, .is_pointer = true}));
    return saved;
}

static void assign_through_temporary(struct lowerer *l, const struct level *space,
                                     struct assignment a)
{
    const bool shapes_itself = reallocates(&a) || (a.defined && !lower_is_elemental(a.defined));

    space = save_conditions(l, space, a.target);
    if (space)
        a.target =
            lower_map_subscripts(l, a.target, save_if_changed, &(struct saving){space, a.target});
    if (lower_may_ever_read(l, a.mask, a.target))
        a.mask = lower_save(l, space, a.mask, a.target, NULL);
    if (a.is_pointer && a.target->kind == EXPR_COMPONENT)
        a.value = save_association(l, space, &a);
    else if (!a.is_pointer && lower_may_ever_read(l, a.value, a.target))
        a.value = lower_save(l, space, a.value, shapes_itself ? a.value : a.target, a.mask);
    lower_emit(l, draft_nest(l, space, a));
}

static bool is_trusted(const struct level *space, const struct assignment *a)
{
    while (space && (space->directive || !space->index))
        space = space->outer;
    return !space && a->target->rank == 0;
}

void lower_assign(struct lowerer *l, const struct level *space, struct assignment assignment)
{
    const struct cursor outside = l->at;

    if (space || settle(l, &assignment)) {
        struct stmt *nest = draft_nest(l, space, assignment);

        if (is_trusted(space, &assignment) || lower_orient(l, nest))
            lower_emit(l, nest);
        else
            assign_through_temporary(l, space, assignment);
    }
    l->at = outside;
}
