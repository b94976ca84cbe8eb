/* Prepared arrays in, the loops that visit them and their single elements out. */
#include "hpf/lower/lowerer.h"
#include "hpf/opt/nest.h"

struct position lower_position(struct lowerer *l, const struct expr *count)
{
    return (struct position){count, number(l, 1)};
}

const struct expr *lower_count(struct lowerer *l, struct position position)
{
    return apply(l, position.offset, OP_DIVIDE, position.step);
}

const struct expr *lower_count_before(struct lowerer *l, const struct expr *array,
                                      const struct position *at)
{
    const struct expr *count = expr_zero(l->arena, TYPE_INT8);

    for (int axis = array->rank - 1; axis >= 0; axis--)
        count = apply(l, apply(l, count, OP_MULTIPLY, expr_extent(l->arena, array, axis)), OP_ADD,
                      lower_count(l, at[axis]));
    return count;
}

const struct expr *lower_shape_giver(const struct expr *expr)
{
    switch (expr->kind == EXPR_INTRINSIC ? expr->intrinsic : N_INTRINSICS) {
    case INTRINSIC_CSHIFT:
    case INTRINSIC_EOSHIFT:
    case INTRINSIC_PREFIX:
    case INTRINSIC_SUFFIX:
    case INTRINSIC_SORT:
        return expr->args[0];
    case INTRINSIC_SCATTER:
        return expr->args[1];
    default:
        return NULL;
    }
}

bool lower_is_elemental(const struct expr *expr)
{
    if (expr->kind == EXPR_CALL)
        return expr_callee(expr) && expr_callee(expr)->is_elemental;
    if (expr->kind == EXPR_INTRINSIC)
        return intrinsic_get(expr->intrinsic)->class == CLASS_ELEMENTAL ||
               expr->intrinsic == INTRINSIC_MVBITS;
    return expr->kind == EXPR_OPERATOR || expr->kind == EXPR_CONVERT || expr->kind == EXPR_COMPLEX;
}

/* ---- Sections ---- */

static bool has_array_subscript(const struct expr *expr)
{
    for (int i = 1; expr->kind == EXPR_INDEX && i < expr->n_args; i++)
        if (expr->args[i]->rank > 0)
            return true;
    return false;
}

/* The one part of a designator that gives it its rank: a whole array or an EXPR_INDEX. */
static const struct expr *ranked_part(const struct expr *designator)
{
    while (!expr_whole_array(designator) && !has_array_subscript(designator))
        designator =
            designator->kind == EXPR_INDEX ? designator->args[0]->args[0] : designator->args[0];
    return designator;
}

/* The subscripts that an axis of a designator runs through. False for a vector subscript. */
static bool section_range(struct lowerer *l, const struct expr *designator, int axis,
                          struct range *range)
{
    const struct expr *part = ranked_part(designator);

    if (expr_whole_array(part)) {
        *range = (struct range){expr_lower_bound(l->arena, part, axis),
                                expr_upper_bound(l->arena, part, axis), number(l, 1)};
        return true;
    }
    for (int i = 1; i < part->n_args; i++) {
        const struct expr *subscript = part->args[i];

        if (subscript->rank > 0 && axis-- == 0 && subscript->kind == EXPR_RANGE) {
            *range = (struct range){subscript->args[0], subscript->args[1], subscript->args[2]};
            return true;
        }
    }
    return false;
}

bool lower_crosses_ranks(const struct expr *designator, int axis)
{
    const struct expr *part = ranked_part(designator);
    const struct expr *array = part->kind == EXPR_INDEX ? part->args[0] : part;
    int along = 0;

    for (; part != array && (part->args[1 + along]->rank == 0 || axis-- > 0); along++)
        continue;
    return array->kind == EXPR_VARIABLE && array->symbol->mapping &&
           mapping_distributes(array->symbol->mapping, part == array ? axis : along);
}

bool lower_is_plain(const struct expr *expr)
{
    if (!expr_base(expr) || expr->rank == 0)
        return expr_base(expr) != NULL;

    const struct expr *part = ranked_part(expr);

    for (int i = 1; i < part->n_args; i++)
        if (part->args[i]->rank > 0 && part->args[i]->kind != EXPR_RANGE)
            return false;
    return true;
}

/* ---- Loops ---- */

const struct expr *lower_model(const struct expr *array)
{
    const struct expr *model = NULL;

    if (!array || array->rank == 0 || expr_base(array))
        return array && array->rank > 0 ? array : NULL;
    if (lower_shape_giver(array))
        return lower_model(lower_shape_giver(array));
    for (int i = 0; lower_is_elemental(array) && i < array->n_args; i++) {
        const struct expr *found = lower_model(array->args[i]);

        if (found && !has_attribute(found, ATTR_OPTIONAL) &&
            (!model || (expr_base(found)->mapping && !expr_base(model)->mapping)))
            model = found;
    }
    return model;
}

static bool steps_agree(struct lowerer *l, const struct expr *array, int axis, int64_t step)
{
    struct range range;

    if (!array || array->rank == 0)
        return true;
    if (expr_base(array))
        return section_range(l, array, axis, &range) && range.step->kind == EXPR_INTEGER &&
               range.step->integer % step == 0;
    for (int i = 0; i < array->n_args; i++)
        if (!lower_is_elemental(array) || !steps_agree(l, array->args[i], axis, step))
            return false;
    return true;
}

struct range lower_counting(struct lowerer *l, const struct expr *extent)
{
    while (expr_is_intrinsic(extent, INTRINSIC_MAX) && extent->n_args == 2 &&
           expr_is_integer(extent->args[1], 0))
        extent = extent->args[0];
    return (struct range){number(l, 1), extent, number(l, 1)};
}

void lower_ranges(struct lowerer *l, const struct expr *model, const struct expr *partner,
                  struct range *ranges)
{
    const struct expr *section = lower_model(model);

    for (int axis = 0; axis < model->rank; axis++) {
        struct range *range = &ranges[axis];
        const bool has_step =
            section && section_range(l, section, axis, range) && range->step->kind == EXPR_INTEGER;
        const int64_t step = has_step ? range->step->integer : 0;

        if (step == 0 || (ABS(step) != 1 && !(steps_agree(l, model, axis, step) &&
                                              steps_agree(l, partner, axis, step))))
            *range = lower_counting(l, expr_intrinsic(l->arena, INTRINSIC_SIZE, TYPE_INT4, 2,
                                                      EXPRS(model, number(l, axis + 1))));
    }
}

void lower_enter_array(struct lowerer *l, const struct expr *model, const struct expr *partner,
                       enum loop_order order, struct position *at)
{
    struct range ranges[MAX_RANK];

    lower_ranges(l, model, partner, ranges);
    lower_enter_loops(l, model->rank, ranges, order, at);
}

/* ---- Elements ---- */

static const struct expr *subscript_at(struct lowerer *l, const struct expr *first,
                                       const struct expr *step, struct position at)
{
    const bool divides = step->kind == EXPR_INTEGER && at.step->kind == EXPR_INTEGER &&
                         step->integer % at.step->integer == 0;
    const struct expr *distance =
        divides ? apply(l, apply(l, step, OP_DIVIDE, at.step), OP_MULTIPLY, at.offset)
                : apply(l, step, OP_MULTIPLY, lower_count(l, at));

    return apply(l, distance, OP_ADD, first);
}

static const struct expr *whole_element(struct lowerer *l, const struct expr *array,
                                        const struct position *at)
{
    const struct expr *subscripts[MAX_RANK];

    for (int axis = 0; axis < array->rank; axis++)
        subscripts[axis] =
            subscript_at(l, expr_lower_bound(l->arena, array, axis), number(l, 1), at[axis]);
    return expr_index(l->arena, array, subscripts);
}

static const struct expr *section_element(struct lowerer *l, const struct expr *section,
                                          const struct position *at)
{
    const struct expr *args[1 + MAX_RANK] = {section->args[0]};

    if (!has_array_subscript(section))
        args[0] = expr_component(l->arena, lower_element(l, args[0]->args[0], at), args[0]->symbol);
    for (int i = 1; i < section->n_args; i++) {
        const struct expr *subscript = section->args[i];

        args[i] = subscript->kind == EXPR_RANGE
                      ? subscript_at(l, subscript->args[0], subscript->args[2], *at)
                      : lower_element(l, subscript, at);
        at += subscript->rank;
    }
    return expr_rebuild(l->arena, section, args);
}

static const struct expr *operation_element(struct lowerer *l, const struct expr *operation,
                                            const struct position *at)
{
    g_autofree const struct expr **args = g_new(const struct expr *, operation->n_args);

    for (int i = 0; i < operation->n_args; i++)
        args[i] = lower_element(l, operation->args[i], at);
    return expr_rebuild(l->arena, operation, args);
}

const struct expr *lower_element(struct lowerer *l, const struct expr *array,
                                 const struct position *at)
{
    if (!array || array->rank == 0)
        return array;
    if (expr_whole_array(array))
        return whole_element(l, array, at);
    if (array->kind == EXPR_INDEX)
        return section_element(l, array, at);
    if (array->kind == EXPR_ARRAY)
        return lower_constructed_element(l, array, *at);
    if (array->kind == EXPR_CALL)
        return lower_call_element(l, array, at);
    if (array->kind != EXPR_INTRINSIC || lower_is_elemental(array))
        return operation_element(l, array, at);
    if (lower_has_variable_dim(array))
        return lower_element_by_dim(l, array, at);
    if (expr_is_class(array, CLASS_REDUCTION))
        return lower_reduced_element(l, array, at);
    return lower_rearranged_element(l, array, at);
}

void lower_fill(struct lowerer *l, const struct expr *target, const struct expr *value)
{
    const struct cursor outside = l->at;
    struct position at[MAX_RANK];

    lower_enter_array(l, target, value, expr_has_call(value) ? IN_ORDER : ANY_ORDER, at);
    lower_assign_element(l, &(struct assignment){.target = target, .value = value}, at);
    l->at = outside;
}
