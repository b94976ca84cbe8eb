/* CSHIFT, EOSHIFT, SPREAD, TRANSPOSE, RESHAPE and TRANSFER as changes of position.
 */
#include "hpf/lower/lowerer.h"

/* The element of an argument of "call" that lacks the axis DIM. */
static const struct expr *element_across(struct lowerer *l, const struct expr *call, int argument,
                                         const struct position *at)
{
    struct position rest[MAX_RANK];

    for (int axis = 0; axis < call->rank - 1; axis++)
        rest[axis] = at[axis + (axis >= lower_dim_axis(call))];
    return lower_element(l, call->args[argument], rest);
}

/* ---- Shifts ---- */

/* Each shift inside another multiplies the cases of a subscript. */
enum { MAX_SHIFT_DEPTH = 4 };

static int shift_depth(const struct expr *expr)
{
    int depth = 0;

    if (!expr || expr->rank == 0)
        return 0;
    for (int i = 0; i < expr->n_args; i++) {
        const int inner = shift_depth(expr->args[i]);

        depth = MAX(depth, inner);
    }
    return depth + (expr_is_intrinsic(expr, INTRINSIC_CSHIFT) ||
                    expr_is_intrinsic(expr, INTRINSIC_EOSHIFT));
}

static const struct expr *modulo(struct lowerer *l, const struct expr *a, const struct expr *p)
{
    return expr_intrinsic(l->arena, INTRINSIC_MODULO, a->type, 2,
                          EXPRS(a, expr_convert(l->arena, a->type, p)));
}

static const struct expr *extent_of(struct lowerer *l, const struct expr *array, int axis)
{
    return lower_counting(l, expr_extent(l->arena, array, axis)).last;
}

/* Where a shift takes its element from, before that is wrapped or replaced by the boundary. */
struct source {
    struct position at[MAX_RANK];
    const struct expr *shift, *extent, *count; /* along DIM */
    const struct expr *is_inside;
};

static struct source shifted_source(struct lowerer *l, const struct expr *call,
                                    const struct position *at)
{
    const int axis = lower_dim_axis(call);
    struct source source = {.shift = element_across(l, call, 1, at),
                            .extent = extent_of(l, call->args[0], axis),
                            .is_inside = expr_logical(l->arena, true)};
    const bool is_known = source.shift->kind == EXPR_INTEGER;

    source.count = apply(l, lower_count(l, at[axis]), OP_ADD, source.shift);
    memcpy(source.at, at, sizeof *at * (size_t)call->rank);
    source.at[axis] = lower_position(l, source.count);
    if (!is_known || source.shift->integer < 0)
        source.is_inside = apply(l, source.count, OP_GE, number(l, 0));
    if (!is_known || source.shift->integer > 0)
        source.is_inside =
            apply(l, source.is_inside, OP_AND, apply(l, source.count, OP_LT, source.extent));
    return source;
}

/* With a shift for each line, the only division is one that the line's elements share. */
static const struct expr *line_shifted_element(struct lowerer *l, const struct expr *call,
                                               struct source source)
{
    const struct expr *count = apply(l, apply(l, source.count, OP_SUBTRACT, source.shift), OP_ADD,
                                     modulo(l, source.shift, source.extent));

    count = lower_variable(l, "from", count);
    source.at[lower_dim_axis(call)].offset =
        expr_merge(l->arena, count, apply(l, count, OP_SUBTRACT, source.extent),
                   apply(l, count, OP_LT, source.extent));
    return lower_element(l, call->args[0], source.at);
}

/* The subscript is affine in pieces, and only the piece that wraps may need a division. */
static const struct expr *cshift_element(struct lowerer *l, const struct expr *call,
                                         const struct position *at)
{
    struct source source = shifted_source(l, call, at);
    const int64_t least_extent = source.extent->kind == EXPR_INTEGER ? source.extent->integer : 1;

    if (call->args[1]->rank > 0)
        return line_shifted_element(l, call, source);

    const struct expr *wrapped =
        source.shift->kind == EXPR_INTEGER && ABS(source.shift->integer) <= least_extent
            ? apply(l, source.count, source.shift->integer > 0 ? OP_SUBTRACT : OP_ADD,
                    source.extent)
            : modulo(l, source.count, source.extent);

    source.at[lower_dim_axis(call)].offset =
        expr_merge(l->arena, source.count, wrapped, source.is_inside);
    return lower_element(l, call->args[0], source.at);
}

static const struct expr *eoshift_element(struct lowerer *l, const struct expr *call,
                                          const struct position *at)
{
    const struct source source = shifted_source(l, call, at);
    const struct expr *result = lower_scalar(l, "shifted", lower_type(l, call));
    const struct expr *boundary = call->args[2];
    const struct cursor outside = l->at;
    const struct stmt *test = lower_enter_if(l, source.is_inside);

    lower_set(l, result, lower_element(l, call->args[0], source.at));
    lower_enter(l, test->orelse);
    if (!boundary || (has_attribute(boundary, ATTR_OPTIONAL) && call->type.base != TYPE_DERIVED))
        lower_set(l, result, expr_zero(l->arena, call->type));
    if (has_attribute(boundary, ATTR_OPTIONAL))
        lower_enter_if(l, ask(l, INTRINSIC_PRESENT, boundary));
    if (boundary)
        lower_set(l, result, element_across(l, call, 2, at));
    l->at = outside;
    return result;
}

/* ---- RESHAPE ---- */

/* The element that comes after "count" others in array element order. */
static const struct expr *element_in_order(struct lowerer *l, const struct expr *array,
                                           const struct expr *count)
{
    struct position at[MAX_RANK];

    for (int axis = 0; axis < array->rank - 1; axis++) {
        const struct expr *extent = expr_convert(l->arena, count->type, extent_of(l, array, axis));

        at[axis] = lower_position(
            l, expr_intrinsic(l->arena, INTRINSIC_MOD, count->type, 2, EXPRS(count, extent)));
        count = apply(l, count, OP_DIVIDE, extent);
    }
    at[array->rank - 1] = lower_position(l, count);
    return lower_element(l, array, at);
}

/* A copy of an array as a vector, which spares the divisions that would find its elements. */
static const struct expr *flattened(struct lowerer *l, const struct expr *array)
{
    const struct expr *size = expr_intrinsic(l->arena, INTRINSIC_SIZE, TYPE_INT8, 1, &array);
    const struct range bounds = lower_counting(l, size);
    const struct expr *vector = lower_array(l, "flat", lower_type(l, array), 1, &bounds);
    const struct cursor outside = l->at;
    struct position at[MAX_RANK];

    lower_enter_array(l, array, NULL, IN_ORDER, at);

    const struct position place = lower_position(l, lower_count_before(l, array, at));

    lower_set(l, lower_element(l, vector, &place), lower_element(l, array, at));
    l->at = outside;
    return vector;
}

static const struct expr *prepare_reshape(struct lowerer *l, const struct expr *call)
{
    const struct expr *const *args = call->args;
    const struct expr *source = args[0]->rank > 1 ? flattened(l, args[0]) : args[0];

    return expr_rebuild(l->arena, call, EXPRS(source, args[1], args[2], args[3]));
}

void lower_reshape(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *const *args = call->args;
    const struct cursor outside = l->at;

    lower_call_library_if(l, lower_is_distributed(l, args[0]), INTRINSIC_LIBRARY_RESHAPE,
                          EXPRS(target, args[0], args[2], args[3]));
    lower_fill(l, target, call);
    l->at = outside;
}

/* The one of "choices" that "selector" names, counting from 1. */
static const struct expr *choose(struct lowerer *l, const struct expr *selector, int n_choices,
                                 const struct expr *const *choices)
{
    const struct expr *chosen = choices[n_choices - 1];

    for (int i = n_choices - 2; i >= 0; i--)
        chosen =
            expr_merge(l->arena, choices[i], chosen, apply(l, selector, OP_EQ, number(l, i + 1)));
    return chosen;
}

/* How many elements of the result are filled before the one at "at". */
static const struct expr *reshape_count(struct lowerer *l, const struct expr *call,
                                        const struct position *at)
{
    const struct expr *counts[MAX_RANK] = {0};
    const struct expr *extents[MAX_RANK] = {0};
    const struct expr *count = expr_integer(l->arena, TYPE_INT8, 0);

    for (int axis = 0; axis < call->rank; axis++) {
        counts[axis] = lower_count(l, at[axis]);
        extents[axis] = extent_of(l, call, axis);
    }
    for (int i = call->rank - 1; i >= 0; i--) {
        const struct position turn = lower_position(l, number(l, i));
        const struct expr *axis =
            lower_element(l, lower_or_default(l, call->args[3], number(l, i + 1)), &turn);

        count = apply(l, count, OP_MULTIPLY, choose(l, axis, call->rank, extents));
        count = apply(l, count, OP_ADD, choose(l, axis, call->rank, counts));
    }
    return count;
}

static const struct expr *reshape_element(struct lowerer *l, const struct expr *call,
                                          const struct position *at)
{
    const struct expr *source = call->args[0];
    const struct expr *pad = call->args[2];
    const struct expr *count = reshape_count(l, call, at);

    if (!pad)
        return element_in_order(l, source, count);

    const struct expr *result = lower_scalar(l, "reshaped", lower_type(l, source));
    const struct expr *size = expr_size(l->arena, source);
    const struct cursor outside = l->at;
    const struct stmt *test = lower_enter_if(l, apply(l, count, OP_LT, size));

    lower_set(l, result, element_in_order(l, source, count));
    lower_enter(l, test->orelse);
    count = modulo(l, apply(l, count, OP_SUBTRACT, size),
                   expr_max(l->arena, expr_size(l->arena, pad), number(l, 1)));
    lower_set(l, result, element_in_order(l, pad, count));
    l->at = outside;
    return result;
}

/* ---- TRANSPOSE ---- */

/* Axis i of the result is axis ORDER(i) of the source. */
static const struct expr *transpose_element(struct lowerer *l, const struct expr *call,
                                            const struct position *at)
{
    struct position from[MAX_RANK];

    for (int axis = 0; axis < call->rank; axis++) {
        from[axis] = at[call->rank - 1 - axis];
        for (int i = 0; call->args[1] && i < call->rank; i++) {
            const struct position turn = lower_position(l, number(l, i));
            const struct expr *is_it =
                apply(l, lower_element(l, call->args[1], &turn), OP_EQ, number(l, axis + 1));

            from[axis] = lower_position(
                l, expr_merge(l->arena, lower_count(l, at[i]), lower_count(l, from[axis]), is_it));
        }
    }
    return lower_element(l, call->args[0], from);
}

/* ---- TRANSFER ---- */

/* A scalar of the type and length of "mold", which is never read. */
static const struct expr *scalar_mold(struct lowerer *l, const struct expr *mold)
{
    return mold->rank == 0 ? mold : lower_scalar(l, "mold", lower_type(l, mold));
}

/* An array result is cut from a string that holds the bytes of the source. */
static const struct expr *prepare_transfer(struct lowerer *l, const struct expr *call)
{
    const struct expr *source = lower_actual(l, call->args[0]);

    if (call->rank == 0)
        return expr_rebuild(l->arena, call, EXPRS(source, call->args[1], NULL));

    const struct expr *each = expr_element_bytes(l->arena, call->args[1]);
    const struct expr *count = expr_extent(l->arena, call, 0);

    if (!each || !count) {
        diag_unsupported(l->program->diags, l->span,
                         "TRANSFER to an array, of a type with pointer or allocatable components");
        return lower_array(l, "temp", call->type, 1,
                           (struct range[]){lower_counting(l, number(l, 0))});
    }

    const struct expr *length =
        expr_convert(l->arena, TYPE_INT4, apply(l, each, OP_MULTIPLY, count));
    const struct expr *bytes =
        lower_scalar(l, "bytes", (struct type){TYPE_CHARACTER, 1, length, NULL});
    const struct expr *mold = scalar_mold(l, call->args[1]);
    const struct range bounds = lower_counting(l, count);
    const struct expr *result =
        lower_array(l, "temp", mold->type.length ? mold->type : lower_type(l, mold), 1, &bounds);
    const struct cursor outside = l->at;
    struct position at;

    lower_set(l, bytes,
              expr_intrinsic(l->arena, INTRINSIC_TRANSFER, bytes->type, 2, EXPRS(source, bytes)));
    lower_enter_array(l, result, NULL, ANY_ORDER, &at);

    const struct expr *start = apply(l, lower_count(l, at), OP_MULTIPLY, each);
    const struct expr *part = expr_substring(l->arena, bytes, expr_offset(l->arena, start, 1),
                                             apply(l, start, OP_ADD, each));

    lower_set(l, lower_element(l, result, &at),
              expr_intrinsic(l->arena, INTRINSIC_TRANSFER, result->type, 2, EXPRS(part, mold)));
    l->at = outside;
    return result;
}

/* ---- Dispatch ---- */

const struct expr *lower_prepare_rearrangement(struct lowerer *l, const struct expr *call)
{
    const struct expr *const *args = call->args;

    if (call->intrinsic == INTRINSIC_TRANSFER)
        return prepare_transfer(l, call);
    if (shift_depth(call) > MAX_SHIFT_DEPTH) {
        const struct expr *operands[MAX_INTRINSIC_ARGS];

        for (int i = 0; i < call->n_args; i++)
            operands[i] = shift_depth(args[i]) > 0 ? lower_materialise(l, args[i]) : args[i];
        return expr_rebuild(l->arena, call, operands);
    }
    if (call->intrinsic == INTRINSIC_SPREAD)
        return expr_rebuild(l->arena, call, EXPRS(lower_reusable(l, args[0]), args[1], args[2]));
    return call->intrinsic == INTRINSIC_RESHAPE ? prepare_reshape(l, call) : call;
}

const struct expr *lower_rearranged_element(struct lowerer *l, const struct expr *call,
                                            const struct position *at)
{
    switch (call->intrinsic) {
    case INTRINSIC_CSHIFT:
        return cshift_element(l, call, at);
    case INTRINSIC_EOSHIFT:
        return eoshift_element(l, call, at);
    case INTRINSIC_SPREAD:
        return element_across(l, call, 0, at);
    case INTRINSIC_TRANSPOSE:
        return transpose_element(l, call, at);
    default:
        return reshape_element(l, call, at);
    }
}
