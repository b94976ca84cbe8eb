/* Reductions as loops of the form "t = t op x", which later passes can partition. */
#include "hpf/ir/reduction.h"
#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"

#include <math.h>

/* An array of this many elements stays in cache, in whichever order they are read. */
enum { MAX_SMALL_SIZE = 1024 };

/* The elements that give one result: all of "array", or its line along DIM through "at". With DIM
 * and no "at" it stands for all lines at once, and what accumulates is an array.
 */
struct line {
    const struct expr *call, *array;
    const struct expr *dim, *mask; /* may be NULL */
    const struct position *at;
};

static struct line line_of(struct lowerer *l, const struct expr *call, const struct position *at)
{
    const struct expr *mask = argument(call, "mask");

    return (struct line){call, call->args[0],
                         call->args[0]->rank > 1 ? argument(call, "dim") : NULL,
                         mask ? lower_or_default(l, mask, expr_logical(l->arena, true)) : NULL, at};
}

static struct range range_along(struct lowerer *l, const struct line *line)
{
    struct range ranges[MAX_RANK];

    lower_ranges(l, line->array, line->mask, ranges);
    return ranges[lower_dim_axis(line->call)];
}

static bool is_all_lines(const struct line *line)
{
    return line->dim && !line->at;
}

/* A variable that starts as "value", for each line. */
static const struct expr *accumulator(struct lowerer *l, const struct line *line, const char *name,
                                      struct type type, const struct expr *value)
{
    const int rank = is_all_lines(line) ? line->call->rank : 0;
    struct range bounds[MAX_RANK];

    if (rank > 0)
        lower_ranges(l, line->call, NULL, bounds);

    const struct expr *variable = lower_array(l, name, type, rank, bounds);

    lower_fill(l, variable, value);
    return variable;
}

/* Where the loops over a line stand. */
struct visit {
    const struct expr *element;
    const struct expr *count;         /* of the line's elements before it */
    struct position across[MAX_RANK]; /* of the line, in an accumulator */
};

/* Enter the loops over the line and the test of its mask. */
static struct visit enter_line(struct lowerer *l, const struct line *line)
{
    const int along = line->dim ? lower_dim_axis(line->call) : 0;
    struct position at[MAX_RANK];
    struct visit visit = {0};

    if (line->dim && line->at) {
        const struct range range = range_along(l, line);

        for (int axis = 0; axis < line->call->rank; axis++)
            at[axis + (axis >= along)] = line->at[axis];
        lower_enter_loops(l, 1, &range, IN_ORDER, &at[along]);
    } else {
        lower_enter_array(l, line->array, line->mask, IN_ORDER, at);
    }
    for (int axis = 0; line->dim && axis < line->call->rank; axis++)
        visit.across[axis] = at[axis + (axis >= along)];
    visit.count = line->dim ? lower_count(l, at[along]) : lower_count_before(l, line->array, at);
    if (line->mask)
        lower_enter_if(l, lower_element(l, line->mask, at));
    visit.element = lower_element(l, line->array, at);
    return visit;
}

static void accumulate(struct lowerer *l, const struct visit *visit, enum intrinsic_id id,
                       const struct expr *total, const struct expr *term)
{
    total = lower_element(l, total, visit->across);
    lower_set(l, total, reduction_step(l->arena, id, total, term));
}

/* Leave the loops of a search. It ends as soon as "is_over" holds, unless it may be partitioned. */
static void leave_search(struct lowerer *l, const struct line *line, struct cursor outside,
                         const struct expr *is_over)
{
    if (!l->distributes && !is_all_lines(line)) {
        struct stmt *jump = stmt_new(l->arena, STMT_GOTO, l->span, 0);
        struct stmt *label = stmt_new(l->arena, STMT_LABEL, l->span, 0);

        jump->label = label->label = label_new(l->program, "found");
        lower_enter_if(l, is_over);
        lower_emit(l, jump);
        l->at = outside;
        lower_emit(l, label);
    }
    l->at = outside;
}

static const struct expr *reduce(struct lowerer *l, const struct line *line, enum intrinsic_id id,
                                 struct type type)
{
    const struct expr *total =
        accumulator(l, line, intrinsic_get(id)->name, type, reduction_identity(l->arena, id, type));
    const struct cursor outside = l->at;
    const struct visit visit = enter_line(l, line);

    accumulate(l, &visit, id, total, visit.element);
    if (id == INTRINSIC_ANY || id == INTRINSIC_ALL)
        leave_search(l, line, outside, id == INTRINSIC_ANY ? total : negation(l, total));
    l->at = outside;
    return total;
}

/* ---- Extremes ---- */

static const struct expr *is_filled(struct lowerer *l, const struct line *line)
{
    const struct expr *filled = expr_logical(l->arena, true);
    struct range ranges[MAX_RANK];

    if (line->dim)
        ranges[0] = range_along(l, line);
    else
        lower_ranges(l, line->array, NULL, ranges);
    for (int axis = 0; axis < (line->dim ? 1 : line->array->rank); axis++) {
        const struct range *range = &ranges[axis];

        filled =
            apply(l, filled, OP_AND,
                  apply(l, range->first, range->step->integer > 0 ? OP_LE : OP_GE, range->last));
    }
    return filled;
}

/* As gfortran's: NaNs are passed over unless there is nothing else, and no elements give +-HUGE. */
static const struct expr *real_extreme(struct lowerer *l, const struct line *line,
                                       enum intrinsic_id id)
{
    const struct type type = line->array->type;
    const struct expr *no = expr_logical(l->arena, false);
    const struct expr *start =
        expr_real(l->arena, type, id == INTRINSIC_MAXVAL ? -INFINITY : INFINITY);
    const struct expr *best = accumulator(l, line, intrinsic_get(id)->name, type, start);
    /* The largest magnitude shows by itself whether there was a number. */
    const bool is_telling = id == INTRINSIC_MAXVAL && expr_is_intrinsic(line->array, INTRINSIC_ABS);
    const struct expr *has_number = is_telling ? apply(l, best, OP_GT, start)
                                               : accumulator(l, line, "has_number", TYPE_BOOL, no);
    /* It matters only if there is no number, when any element is one. */
    const struct expr *has_nan =
        line->mask ? accumulator(l, line, "has_nan", TYPE_BOOL, no) : is_filled(l, line);
    const struct cursor outside = l->at;
    const struct visit visit = enter_line(l, line);
    const struct expr *element = visit.element;

    if (!is_telling) {
        element = expr_base(element) ? element : lower_variable(l, "element", element);
        accumulate(l, &visit, INTRINSIC_ANY, has_number, apply(l, element, OP_EQ, element));
    }
    if (line->mask)
        accumulate(l, &visit, INTRINSIC_ANY, has_nan, apply(l, element, OP_NE, element));
    accumulate(l, &visit, id, best, element);
    l->at = outside;

    const struct expr *otherwise = expr_merge(l->arena, expr_real(l->arena, type, NAN),
                                              reduction_identity(l->arena, id, type), has_nan);

    return accumulator(l, line, intrinsic_get(id)->name, type,
                       expr_merge(l->arena, best, otherwise, has_number));
}

static const struct expr *extreme(struct lowerer *l, const struct line *line, enum intrinsic_id id)
{
    if (line->array->type.base == TYPE_REAL)
        return real_extreme(l, line, id);
    return reduce(l, line, id, lower_type(l, line->array));
}

/* Large elements are scaled, so that their squares do not overflow. */
static const struct expr *norm2(struct lowerer *l, const struct line *line)
{
    const struct type type = line->array->type;
    const struct expr *scale = lower_variable(l, "scale", expr_real(l->arena, type, 1));
    const struct cursor outside = l->at;
    const struct visit visit = enter_line(l, line);
    struct line scaled = *line;

    accumulate(l, &visit, INTRINSIC_MAXVAL, scale,
               expr_intrinsic(l->arena, INTRINSIC_ABS, type, 1, &visit.element));
    l->at = outside;
    scaled.array = apply(l, line->array, OP_DIVIDE, scale);
    return apply(l, scale, OP_MULTIPLY,
                 expr_intrinsic(l->arena, INTRINSIC_SQRT, type, 1,
                                EXPRS(reduce(l, &scaled, INTRINSIC_NORM2, type))));
}

/* ---- Locations ---- */

/* The number of elements before the one sought, or -1. Finding the extreme value first, and then
 * the first place that holds it, makes two plain reductions.
 */
static const struct expr *search(struct lowerer *l, const struct line *line)
{
    const enum intrinsic_id id = line->call->intrinsic;
    const struct expr *back =
        lower_or_default(l, argument(line->call, "back"), expr_logical(l->arena, false));
    const struct expr *sought =
        id == INTRINSIC_FINDLOC
            ? line->call->args[1]
            : extreme(l, line, id == INTRINSIC_MAXLOC ? INTRINSIC_MAXVAL : INTRINSIC_MINVAL);
    const struct expr *none = expr_integer(l->arena, TYPE_INT8, INT64_MAX);
    const struct expr *least = accumulator(l, line, "place", TYPE_INT8, none);
    const struct expr *sign = expr_merge(l->arena, number(l, -1), number(l, 1), back);
    const struct cursor outside = l->at;
    const struct visit visit = enter_line(l, line);

    sought = lower_element(l, sought, visit.across);

    const struct expr *matches =
        apply(l, visit.element, sought->type.base == TYPE_LOGICAL ? OP_EQV : OP_EQ, sought);

    if (id != INTRINSIC_FINDLOC && sought->type.base == TYPE_REAL)
        matches = apply(l, matches, OP_OR, apply(l, sought, OP_NE, sought));
    lower_enter_if(l, matches);
    accumulate(l, &visit, INTRINSIC_MINVAL, least, apply(l, sign, OP_MULTIPLY, visit.count));
    leave_search(l, line, outside, negation(l, back));
    return expr_merge(l->arena, number(l, -1), apply(l, sign, OP_MULTIPLY, least),
                      apply(l, least, OP_EQ, none));
}

/* The same. One pass finds the first extreme, unless no element beats the identity. */
static const struct expr *locate(struct lowerer *l, const struct line *line)
{
    const enum intrinsic_id id = line->call->intrinsic;
    const struct type type = line->array->type;

    if (id == INTRINSIC_FINDLOC || argument(line->call, "back") || type.base == TYPE_CHARACTER ||
        is_all_lines(line))
        return search(l, line);

    const struct expr *best = lower_variable(
        l, "best",
        reduction_identity(l->arena, id == INTRINSIC_MAXLOC ? INTRINSIC_MAXVAL : INTRINSIC_MINVAL,
                           type));
    const struct expr *place = lower_variable(l, "place", expr_integer(l->arena, TYPE_INT8, -1));
    const struct cursor outside = l->at;
    const struct visit visit = enter_line(l, line);

    lower_enter_if(l, apply(l, visit.element, id == INTRINSIC_MAXLOC ? OP_GT : OP_LT, best));
    lower_set(l, best, visit.element);
    lower_set(l, place, visit.count);
    l->at = outside;
    lower_enter_if(l, apply(l, place, OP_LT, number(l, 0)));
    lower_set(l, place, search(l, line));
    l->at = outside;
    return place;
}

/* The subscripts, from 1, of the element that has "count" others before it; zeros for -1. */
static const struct expr *subscripts_of(struct lowerer *l, const struct expr *call,
                                        const struct expr *count)
{
    const struct expr *array = call->args[0];
    const struct expr *subscripts[MAX_RANK];

    count = lower_variable(l, "place", count);

    const struct expr *is_found = apply(l, count, OP_GE, number(l, 0));

    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *extent =
            expr_convert(l->arena, TYPE_INT8,
                         expr_max(l->arena, expr_extent(l->arena, array, axis), number(l, 1)));
        const struct expr *rest =
            expr_intrinsic(l->arena, INTRINSIC_MOD, TYPE_INT8, 2, EXPRS(count, extent));

        subscripts[axis] = expr_convert(
            l->arena, call->type,
            expr_merge(l->arena, expr_offset(l->arena, rest, 1), number(l, 0), is_found));
        count = apply(l, count, OP_DIVIDE, extent);
    }
    return lower_prepare(l, expr_array(l->arena, call->type, array->rank, subscripts));
}

/* ---- Dispatch ---- */

const struct expr *lower_reduced_element(struct lowerer *l, const struct expr *call,
                                         const struct position *at)
{
    const struct line line = line_of(l, call, at);

    if (intrinsic_get(call->intrinsic)->rank == RANK_LOCATION)
        return expr_convert(l->arena, call->type, expr_offset(l->arena, locate(l, &line), 1));
    if (call->intrinsic == INTRINSIC_MAXVAL || call->intrinsic == INTRINSIC_MINVAL)
        return extreme(l, &line, call->intrinsic);
    if (call->intrinsic == INTRINSIC_NORM2)
        return norm2(l, &line);
    return reduce(l, &line, call->intrinsic, call->type);
}

/* The call with operands that call no function, for a reduction that reads them twice. */
static const struct expr *rereadable(struct lowerer *l, const struct expr *call)
{
    const struct expr *args[MAX_INTRINSIC_ARGS];

    for (int i = 0; i < call->n_args; i++)
        args[i] =
            expr_has_call(call->args[i]) ? lower_materialise(l, call->args[i]) : call->args[i];
    return expr_rebuild(l->arena, call, args);
}

bool lower_is_small(struct lowerer *l, const struct expr *array)
{
    const struct expr *size = expr_size(l->arena, array);

    return size->kind == EXPR_INTEGER && size->integer <= MAX_SMALL_SIZE;
}

/* Whether to reduce all lines in one pass over the array: if each line lies across ranks, or across
 * the memory of a large array.
 */
static bool suits_one_pass(struct lowerer *l, const struct expr *call)
{
    if (lower_has_variable_dim(call) || call->intrinsic == INTRINSIC_NORM2 ||
        call->args[0]->type.base == TYPE_CHARACTER)
        return false;

    const struct expr *model = lower_model(call->args[0]);

    if (model && expr_base(model)->mapping)
        return lower_crosses_ranks(model, lower_dim_axis(call));
    return lower_dim_axis(call) > 0 && !lower_is_small(l, call->args[0]);
}

/* Each DIM of a distributed array gets the loops that suit it. */
static const struct expr *reduce_by_dim(struct lowerer *l, const struct expr *call)
{
    const struct expr *result = lower_temporary_like(l, call);
    const struct cursor outside = l->at;

    for (int dim = 1; dim <= call->args[0]->rank; dim++) {
        const struct stmt *test = lower_enter_case(l, call, dim);

        lower_fill(l, result, lower_prepare_reduction(l, lower_with_dim(l, call, dim)));
        if (test)
            lower_enter(l, test->orelse);
    }
    l->at = outside;
    return result;
}

const struct expr *lower_prepare_reduction(struct lowerer *l, const struct expr *call)
{
    const enum intrinsic_id id = call->intrinsic;
    const bool locates = intrinsic_get(id)->rank == RANK_LOCATION;

    if (id == INTRINSIC_DOT_PRODUCT) {
        const struct line terms = {
            .array = reduction_product_term(l->arena, id, call->args[0], call->args[1])};

        return reduce(l, &terms, reduction_of_products(call->type), call->type);
    }
    if (locates || id == INTRINSIC_NORM2)
        call = rereadable(l, call);
    if (call->rank == 0)
        return lower_reduced_element(l, call, NULL);
    if (lower_has_variable_dim(call) && expr_is_mapped(lower_model(call->args[0])))
        return reduce_by_dim(l, call);
    if (lower_suits_columns(l, call))
        return lower_sum_columns(l, call, false);
    if (argument(call, "dim"))
        return suits_one_pass(l, call) ? lower_reduced_element(l, call, NULL) : call;

    const struct line line = line_of(l, call, NULL);

    return subscripts_of(l, call, locate(l, &line));
}
