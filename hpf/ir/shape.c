/* The extents and character lengths of expressions, worked out from their operands. */
#include "hpf/ir/shape.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"

struct symbol *expr_whole_array(const struct expr *expr)
{
    const bool is_named = expr->kind == EXPR_VARIABLE || expr->kind == EXPR_COMPONENT;

    return is_named && expr->symbol->rank > 0 ? expr->symbol : NULL;
}

/* An operation whose operands, and so whose result, may be unknown. */
static const struct expr *combine(struct arena *arena, enum op op, const struct expr *a,
                                  const struct expr *b)
{
    return a && b ? expr_binary(arena, op, a, b) : NULL;
}

static const struct expr *not_negative(struct arena *arena, const struct expr *count)
{
    return count ? expr_max(arena, count, expr_int4(arena, 0)) : NULL;
}

const struct expr *expr_trip_count(struct arena *arena, const struct expr *first,
                                   const struct expr *last, const struct expr *step)
{
    /* The span of two short integers need not be one. */
    if (last->type.base == TYPE_INTEGER && last->type.kind < 4)
        last = expr_convert(arena, TYPE_INT4, last);

    const struct expr *span =
        expr_binary(arena, OP_ADD, expr_binary(arena, OP_SUBTRACT, last, first), step);

    return not_negative(arena, expr_binary(arena, OP_DIVIDE, span, step));
}

const struct expr *expr_size(struct arena *arena, const struct expr *expr)
{
    const struct expr *size = expr_integer(arena, expr->rank > 1 ? TYPE_INT8 : TYPE_INT4, 1);

    for (int axis = 0; axis < expr->rank; axis++)
        size = combine(arena, OP_MULTIPLY, size, expr_extent(arena, expr, axis));
    return size && size->kind == EXPR_INTEGER ? expr_count(arena, size->integer) : size;
}

static const struct expr *section_extent(struct arena *arena, const struct expr *section, int axis)
{
    for (int i = 1; i < section->n_args; i++)
        if (section->args[i]->rank > 0 && axis-- == 0)
            return expr_extent(arena, section->args[i], 0);
    /* No subscript is an array, so the structure is: "a(:)%b(1)". */
    return expr_extent(arena, section->args[0]->args[0], axis);
}

/* Operands conform, so the best known extent serves. That of an absent argument does not. */
static const struct expr *elemental_extent(struct arena *arena, const struct expr *expr, int axis)
{
    const struct expr *best = NULL;
    int best_merit = 0;

    for (int i = 0; i < expr->n_args && best_merit < 3; i++) {
        const struct expr *arg = expr->args[i];
        const struct expr *extent = arg && arg->rank ? expr_extent(arena, arg, axis) : NULL;

        if (!extent)
            continue;

        const bool may_be_absent =
            arg->kind == EXPR_VARIABLE && arg->symbol->attributes & ATTR_OPTIONAL;
        const int merit = may_be_absent ? 1 : extent->kind == EXPR_INTEGER ? 3 : 2;

        if (merit > best_merit) {
            best = extent;
            best_merit = merit;
        }
    }
    return best;
}

static const struct expr *count_items(struct arena *arena, const struct expr *list, int start);

static const struct expr *implied_do_size(struct arena *arena, const struct expr *loop)
{
    const struct expr *const *args = loop->args;
    const struct expr *each = count_items(arena, loop, 4);

    if (!each || expr_mentions(each, args[0]->symbol) || expr_has_call(each))
        return NULL;
    return combine(arena, OP_MULTIPLY, each, expr_trip_count(arena, args[1], args[2], args[3]));
}

static const struct expr *count_items(struct arena *arena, const struct expr *list, int start)
{
    const struct expr *count = expr_int4(arena, 0);
    int n_scalars = 0;

    for (int i = start; i < list->n_args; i++) {
        const struct expr *item = list->args[i];

        if (item && item->kind == EXPR_IMPLIED_DO)
            count = combine(arena, OP_ADD, count, implied_do_size(arena, item));
        else if (item && item->rank > 0)
            count = combine(arena, OP_ADD, count, expr_size(arena, item));
        else
            n_scalars++;
    }
    return combine(arena, OP_ADD, count, expr_int4(arena, n_scalars));
}

/* The size of a constant vector, found by evaluating it. */
static const struct expr *evaluated_size(struct arena *arena, const struct expr *vector)
{
    const struct expr *value = constant_evaluate(arena, vector);

    return value ? expr_int4(arena, value->n_args) : NULL;
}

static const struct expr *vector_element(struct arena *arena, const struct expr *vector, int index)
{
    const struct expr *value = constant_evaluate(arena, vector);

    vector = value ? value : vector;
    if (expr_whole_array(vector)) {
        const struct expr *subscript =
            expr_offset(arena, expr_lower_bound(arena, vector, 0), index);

        return expr_index(arena, vector, &subscript);
    }
    if (vector->kind != EXPR_ARRAY)
        return NULL;
    for (int i = 0; i < vector->n_args; i++)
        if (vector->args[i]->rank > 0 || vector->args[i]->kind == EXPR_IMPLIED_DO)
            return NULL;
    return vector->args[index];
}

/* "below" if DIM lies beyond "axis", else "beyond". */
static const struct expr *choose_by_dim(struct arena *arena, const struct expr *dim, int axis,
                                        const struct expr *below, const struct expr *beyond)
{
    const struct expr *is_below = expr_binary(arena, OP_GT, dim, expr_int4(arena, axis + 1));

    if (is_below->kind == EXPR_LOGICAL)
        return is_below->integer ? below : beyond;
    return below && beyond ? expr_merge(arena, below, beyond, is_below) : NULL;
}

static const struct expr *spread_extent(struct arena *arena, const struct expr *spread, int axis)
{
    const struct expr *source = spread->args[0];
    const struct expr *dim = spread->args[1];
    const struct expr *extent = not_negative(arena, spread->args[2]);

    if (axis > 0)
        extent = choose_by_dim(arena, dim, axis - 1, extent, expr_extent(arena, source, axis - 1));
    if (axis < source->rank)
        extent = choose_by_dim(arena, dim, axis, expr_extent(arena, source, axis), extent);
    return extent;
}

/* Without ORDER the axes are reversed. */
static const struct expr *transpose_extent(struct arena *arena, const struct expr *call, int axis)
{
    const struct expr *source = call->args[1] ? vector_element(arena, call->args[1], axis)
                                              : expr_int4(arena, call->rank - axis);
    const struct expr *extent = expr_extent(arena, call->args[0], call->rank - 1);

    for (int from = call->rank - 2; source && from >= 0; from--)
        extent =
            choose_by_dim(arena, source, from, extent, expr_extent(arena, call->args[0], from));
    return source ? extent : NULL;
}

static const struct expr *transfer_extent(struct arena *arena, const struct expr *transfer)
{
    const struct expr *source = transfer->args[0];
    const struct expr *each = expr_element_bytes(arena, transfer->args[1]);
    const struct expr *bytes =
        combine(arena, OP_MULTIPLY, expr_element_bytes(arena, source), expr_size(arena, source));

    if (transfer->args[2])
        return not_negative(arena, transfer->args[2]);
    if (!each || !bytes)
        return NULL;
    each = expr_max(arena, each, expr_int4(arena, 1));
    bytes = expr_offset(arena, expr_binary(arena, OP_ADD, bytes, each), -1);
    bytes = expr_binary(arena, OP_DIVIDE, bytes, each);
    return bytes->kind == EXPR_INTEGER ? expr_count(arena, bytes->integer) : bytes;
}

static const struct expr *reduction_extent(struct arena *arena, const struct expr *call, int axis)
{
    const struct expr *array = call->args[0];
    const struct expr *dim = call->args[intrinsic_arg_position(call->intrinsic, "dim")];

    if (!dim)
        return expr_int4(arena, array->rank);
    return choose_by_dim(arena, dim, axis, expr_extent(arena, array, axis),
                         expr_extent(arena, array, axis + 1));
}

static const struct expr *intrinsic_extent(struct arena *arena, const struct expr *call, int axis)
{
    const struct expr *const *args = call->args;

    if (intrinsic_get(call->intrinsic)->class == CLASS_REDUCTION)
        return reduction_extent(arena, call, axis);
    switch (call->intrinsic) {
    case INTRINSIC_CSHIFT:
    case INTRINSIC_EOSHIFT:
    case INTRINSIC_PREFIX:
    case INTRINSIC_SUFFIX:
    case INTRINSIC_SORT:
        return expr_extent(arena, args[0], axis);
    case INTRINSIC_GRADE:
        if (args[1])
            return expr_extent(arena, args[0], axis);
        return axis == 0 ? expr_int4(arena, args[0]->rank) : expr_size(arena, args[0]);
    case INTRINSIC_TRANSPOSE:
        return transpose_extent(arena, call, axis);
    case INTRINSIC_SPREAD:
        return spread_extent(arena, call, axis);
    case INTRINSIC_MATMUL:
        return axis == 0 && args[0]->rank == 2 ? expr_extent(arena, args[0], 0)
                                               : expr_extent(arena, args[1], 1);
    case INTRINSIC_RESHAPE:
        return not_negative(arena, vector_element(arena, args[1], axis));
    case INTRINSIC_PACK:
        return args[2] ? expr_extent(arena, args[2], 0) : evaluated_size(arena, call);
    case INTRINSIC_UNPACK:
    case INTRINSIC_SCATTER:
        return expr_extent(arena, args[1], axis);
    case INTRINSIC_TRANSFER:
        return transfer_extent(arena, call);
    case INTRINSIC_PROCESSORS_SHAPE:
        return expr_int4(arena, 1);
    default:
        return elemental_extent(arena, call, axis);
    }
}

static const struct expr *call_extent(struct arena *arena, const struct expr *call, int axis)
{
    const struct procedure *callee = expr_callee(call);

    if (callee && callee->is_elemental)
        return elemental_extent(arena, call, axis);
    if (!callee || !callee->result || callee->result->shape != SHAPE_EXPLICIT)
        return NULL;

    const struct expr *extent = expr_extent(arena, expr_variable(arena, callee->result), axis);

    return extent->kind == EXPR_INTEGER ? extent : NULL;
}

const struct expr *expr_extent(struct arena *arena, const struct expr *expr, int axis)
{
    const struct expr *count = NULL;

    if (expr_whole_array(expr))
        return expr_trip_count(arena, expr_lower_bound(arena, expr, axis),
                               expr_upper_bound(arena, expr, axis), expr_int4(arena, 1));
    switch (expr->kind) {
    case EXPR_INDEX:
        return section_extent(arena, expr, axis);
    case EXPR_RANGE:
        return expr_trip_count(arena, expr->args[0], expr->args[1], expr->args[2]);
    case EXPR_ARRAY:
        count = count_items(arena, expr, 0);
        return count ? count : evaluated_size(arena, expr);
    case EXPR_INTRINSIC:
        return intrinsic_extent(arena, expr, axis);
    case EXPR_CALL:
        return call_extent(arena, expr, axis);
    default:
        return elemental_extent(arena, expr, axis);
    }
}

/* ---- Lengths and bytes ---- */

static const struct expr *intrinsic_length(struct arena *arena, const struct expr *call)
{
    const struct expr *const *args = call->args;
    const struct expr *length = NULL;

    switch (call->intrinsic) {
    case INTRINSIC_TRIM:
        return expr_intrinsic(arena, INTRINSIC_LEN_TRIM, TYPE_INT4, 1, args);
    case INTRINSIC_REPEAT:
        return combine(arena, OP_MULTIPLY, expr_length(arena, args[0]),
                       not_negative(arena, args[1]));
    case INTRINSIC_TRANSFER:
    case INTRINSIC_SCATTER:
        return expr_length(arena, args[1]);
    case INTRINSIC_MAX:
    case INTRINSIC_MIN:
        length = expr_length(arena, args[0]);
        for (int i = 1; i < call->n_args; i++)
            length = args[i] ? expr_max(arena, length, expr_length(arena, args[i])) : length;
        return length;
    default:
        return intrinsic_get(call->intrinsic)->result == RESULT_CHARACTER1
                   ? expr_int4(arena, 1)
                   : expr_length(arena, args[0]);
    }
}

const struct expr *expr_length(struct arena *arena, const struct expr *string)
{
    const struct expr *const *args = string->args;

    if (string->type.length && string->type.length->kind == EXPR_INTEGER)
        return string->type.length;
    if (string->kind == EXPR_VARIABLE && string->symbol->type.length)
        return string->symbol->type.length;
    if (string->kind == EXPR_OPERATOR && string->op == OP_CONCAT)
        return combine(arena, OP_ADD, expr_length(arena, args[0]), expr_length(arena, args[1]));
    if (string->kind == EXPR_OPERATOR || string->kind == EXPR_INDEX)
        return expr_length(arena, args[0]);
    if (string->kind == EXPR_INTRINSIC && args[0])
        return intrinsic_length(arena, string);
    if (string->type.length)
        return string->type.length;

    struct expr *inquiry = expr_new(arena, EXPR_INTRINSIC, TYPE_INT4, 1);

    inquiry->intrinsic = INTRINSIC_LEN;
    inquiry->span = string->span;
    inquiry->args[0] = string;
    return inquiry;
}

struct layout {
    int64_t bytes, alignment; /* "bytes" is negative if unknown */
};

static int64_t round_up(int64_t bytes, int64_t alignment)
{
    return (bytes + alignment - 1) / alignment * alignment;
}

static struct layout type_layout(struct arena *arena, struct type type)
{
    const int64_t unit = type.kind == 10 ? 16 : type.kind;
    struct layout whole = {0, 1};

    if (type.base == TYPE_CHARACTER)
        return (struct layout){
            type.length && type.length->kind == EXPR_INTEGER ? type.length->integer : -1, 1};
    if (type.base != TYPE_DERIVED)
        return (struct layout){type.base == TYPE_COMPLEX ? 2 * unit : unit, MAX(unit, 1)};
    FOR_EACH (struct symbol, component, type.derived->components) {
        if (component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
            return (struct layout){-1, 1};

        const struct layout part = type_layout(arena, component->type);
        const struct expr *count = expr_size(arena, expr_variable(arena, component));

        if (part.bytes < 0 || count->kind != EXPR_INTEGER)
            return (struct layout){-1, 1};
        whole.bytes = round_up(whole.bytes, part.alignment) + part.bytes * count->integer;
        whole.alignment = MAX(whole.alignment, part.alignment);
    }
    whole.bytes = round_up(whole.bytes, whole.alignment);
    return whole;
}

const struct expr *expr_element_bytes(struct arena *arena, const struct expr *expr)
{
    if (expr->type.base == TYPE_CHARACTER)
        return expr_convert(arena, TYPE_INT8, expr_length(arena, expr));

    const int64_t bytes = type_layout(arena, expr->type).bytes;

    return bytes < 0 ? NULL : expr_integer(arena, TYPE_INT8, bytes);
}
