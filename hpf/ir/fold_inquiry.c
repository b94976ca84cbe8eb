/* Folding of the inquiries about types, bounds and lengths. */
#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/fold.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"

/* ---- Types ---- */

static const struct number_model {
    int kind, digits, range, precision, min_exponent, max_exponent;
} integer_models[] = {{1, 7, 2, 0, 0, 0},   {2, 15, 4, 0, 0, 0},    {4, 31, 9, 0, 0, 0},
                      {8, 63, 18, 0, 0, 0}, {16, 127, 38, 0, 0, 0}, {0}},
  real_models[] = {{4, 24, 37, 6, -125, 128},
                   {8, 53, 307, 15, -1021, 1024},
                   {10, 64, 4931, 18, -16381, 16384},
                   {16, 113, 4931, 33, -16381, 16384},
                   {0}};

static const struct number_model *model_of(struct type type)
{
    const struct number_model *model = type.base == TYPE_INTEGER ? integer_models : real_models;

    while (model->kind && model->kind != type.kind)
        model++;
    return model;
}

static const struct expr *fold_type_inquiry(struct arena *arena, const struct expr *node)
{
    const struct type type = node->args[0]->type;
    const struct number_model *model = model_of(type);

    switch (node->intrinsic) {
    case INTRINSIC_KIND:
        return expr_integer(arena, node->type, type.kind);
    case INTRINSIC_BIT_SIZE:
        return expr_integer(arena, node->type, model->digits + 1);
    case INTRINSIC_DIGITS:
        return expr_integer(arena, node->type, model->digits);
    case INTRINSIC_MAXEXPONENT:
        return expr_integer(arena, node->type, model->max_exponent);
    case INTRINSIC_MINEXPONENT:
        return expr_integer(arena, node->type, model->min_exponent);
    case INTRINSIC_PRECISION:
        return expr_integer(arena, node->type, model->precision);
    case INTRINSIC_RADIX:
        return expr_integer(arena, node->type, 2);
    case INTRINSIC_RANGE:
        return expr_integer(arena, node->type, model->range);
    case INTRINSIC_EPSILON:
        return expr_real(arena, type, quad_ldexp(1, 1 - model->digits));
    case INTRINSIC_TINY:
        return expr_real(arena, type, quad_ldexp(1, model->min_exponent - 1));
    case INTRINSIC_HUGE:
        if (type.base == TYPE_INTEGER)
            return expr_integer(arena, type, INT64_MAX >> (63 - MIN(model->digits, 63)));
        return expr_real(arena, type,
                         quad_ldexp(1 - quad_ldexp(1, -model->digits), model->max_exponent));
    case INTRINSIC_NEW_LINE:
        return expr_string(arena, "\n", 1);
    default:
        return NULL;
    }
}

static int select_kind(const struct number_model *model, const struct expr *precision,
                       const struct expr *range)
{
    bool has_precision = false;
    bool has_range = false;

    for (; model->kind; model++) {
        has_precision = !precision || precision->integer <= model->precision;
        has_range = !range || range->integer <= model->range;
        if (has_precision && has_range)
            return model->kind;
    }
    return -(has_precision ? 0 : 1) - (has_range ? 0 : 2);
}

static const struct expr *fold_scalar_function(struct arena *arena, const struct expr *node)
{
    const struct expr *const *args = node->args;

    for (int i = 0; i < node->n_args; i++)
        if (args[i] && !expr_is_constant(args[i]))
            return NULL;
    switch (node->intrinsic) {
    case INTRINSIC_SELECTED_INT_KIND:
        return expr_integer(arena, node->type, MAX(select_kind(integer_models, NULL, args[0]), -1));
    case INTRINSIC_SELECTED_REAL_KIND:
        return expr_integer(
            arena, node->type,
            args[2] && args[2]->integer != 2 ? -5 : select_kind(real_models, args[0], args[1]));
    case INTRINSIC_SELECTED_CHAR_KIND: {
        g_autofree char *name = g_strchomp(g_ascii_strdown(args[0]->string.bytes, -1));

        if (strcmp(name, "ascii") == 0 || strcmp(name, "default") == 0)
            return expr_integer(arena, node->type, 1);
        return expr_integer(arena, node->type, strcmp(name, "iso_10646") == 0 ? 4 : -1);
    }
    default:
        return fold_string_intrinsic(arena, node);
    }
}

/* ---- Bounds ---- */

/* SIZE along one axis. An extent that only evaluation tells stays an inquiry. */
static const struct expr *size_along(struct arena *arena, const struct expr *array, int axis)
{
    const struct expr *extent = expr_extent(arena, array, axis);

    if (extent)
        return extent;

    struct expr *size = expr_new(arena, EXPR_INTRINSIC, TYPE_INT4, 2);

    size->intrinsic = INTRINSIC_SIZE;
    size->span = array->span;
    size->args[0] = array;
    size->args[1] = expr_int4(arena, axis + 1);
    return size;
}

static const struct expr *answer_along(struct arena *arena, const struct expr *node, int axis)
{
    const struct expr *array = node->args[0];
    const struct symbol *whole = expr_whole_array(array);
    const bool is_lower = node->intrinsic == INTRINSIC_LBOUND;

    if (!whole || (!is_lower && node->intrinsic != INTRINSIC_UBOUND))
        return is_lower ? expr_int4(arena, 1) : size_along(arena, array, axis);

    const struct expr *lower = expr_lower_bound(arena, array, axis);

    if (whole->shape == SHAPE_ASSUMED_SIZE && axis == whole->rank - 1)
        return lower;
    if (expr_is_integer(lower, 1))
        return is_lower ? lower : size_along(arena, array, axis);

    const struct expr *upper = expr_upper_bound(arena, array, axis);

    return expr_merge(arena, is_lower ? lower : upper, expr_int4(arena, is_lower),
                      expr_binary(arena, OP_LE, lower, upper));
}

/* The answers for all axes as a vector, or the one that "dim" selects. */
static const struct expr *answer_per_axis(struct arena *arena, const struct expr *node,
                                          const struct expr *dim)
{
    const int rank = node->args[0]->rank;
    const struct expr *answers[MAX_RANK] = {0};

    for (int axis = 0; axis < rank; axis++)
        answers[axis] = expr_convert(arena, node->type, answer_along(arena, node, axis));
    if (!dim || rank == 0)
        return expr_array(arena, node->type, rank, answers);

    const struct expr *chosen = answers[rank - 1];

    for (int axis = rank - 2; axis >= 0; axis--)
        chosen = expr_merge(arena, answers[axis], chosen,
                            expr_binary(arena, OP_EQ, dim, expr_int4(arena, axis + 1)));
    return chosen;
}

const struct expr *fold_fortran_bound(struct arena *arena, const struct expr *node)
{
    return answer_per_axis(arena, node, node->args[1]);
}

static const struct expr *fold_stored_bound(struct arena *arena, const struct expr *node)
{
    const struct symbol *whole = expr_whole_array(node->args[0]);

    if (!whole || !node->args[1] || node->args[1]->kind != EXPR_INTEGER)
        return fold_fortran_bound(arena, node);

    const int64_t axis = node->args[1]->integer - 1;

    return node->intrinsic == INTRINSIC_LBOUND ? whole->lower[axis] : whole->upper[axis];
}

static const struct expr *fold_size(struct arena *arena, struct type type, const struct expr *array)
{
    const struct expr *size = expr_integer(arena, type, 1);

    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *extent = expr_extent(arena, array, axis);

        if (!extent)
            return NULL;
        size = expr_binary(arena, OP_MULTIPLY, size, extent);
    }
    return size;
}

static const struct expr *product_if_known(struct arena *arena, const struct expr *a,
                                           const struct expr *b)
{
    return a && b ? expr_binary(arena, OP_MULTIPLY, a, b) : NULL;
}

static const struct expr *answer(struct arena *arena, const struct expr *node)
{
    const struct expr *object = node->args[0];
    const struct expr *length = NULL;

    switch (node->intrinsic) {
    case INTRINSIC_LBOUND:
    case INTRINSIC_UBOUND:
        return fold_stored_bound(arena, node);
    case INTRINSIC_SHAPE:
        return answer_per_axis(arena, node, NULL);
    case INTRINSIC_SIZE:
        return node->args[1] ? answer_per_axis(arena, node, node->args[1])
                             : fold_size(arena, node->type, object);
    case INTRINSIC_LEN:
        length = expr_length(arena, object);
        return expr_is_intrinsic(length, INTRINSIC_LEN) && length->args[0] == object ? NULL
                                                                                     : length;
    case INTRINSIC_SIZEOF:
        return product_if_known(arena, expr_element_bytes(arena, object),
                                fold_size(arena, TYPE_INT8, object));
    case INTRINSIC_STORAGE_SIZE:
        return product_if_known(arena, expr_element_bytes(arena, object), expr_int4(arena, 8));
    default:
        return fold_type_inquiry(arena, node);
    }
}

const struct expr *fold_inquiry(struct arena *arena, const struct expr *node)
{
    if (intrinsic_get(node->intrinsic)->class == CLASS_SCALAR)
        return fold_scalar_function(arena, node);

    const struct expr *result = node->args[0] ? answer(arena, node) : NULL;

    return result ? expr_convert(arena, node->type, result) : NULL;
}
