/* Expression syntax in, typed IR out; and the checks and conversions that its users share. */
#include "hpf/sema/expr.h"

#include "hpf/ir/constant.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/support/limits.h"

static const struct expr *complex_constant(struct scope *scope, const struct syn *syn)
{
    const struct expr *parts[] = {sema_expr(scope, syn->left), sema_expr(scope, syn->right)};
    struct type type = {.base = TYPE_COMPLEX};

    for (int i = 0; i < 2; i++) {
        if (!parts[i])
            return NULL;
        if (parts[i]->kind != EXPR_INTEGER && parts[i]->kind != EXPR_REAL)
            return scope_error(
                scope, (i ? syn->right : syn->left)->span,
                "each part of a complex constant must be an integer or real constant");
        if (parts[i]->kind == EXPR_REAL)
            type.kind = MAX(type.kind, parts[i]->type.kind);
    }
    if (!type.kind)
        type = types_default(scope, TYPE_COMPLEX);
    return expr_intrinsic(scope->arena, INTRINSIC_CMPLX, type, 2, parts);
}

static const struct expr *designated(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = designator_expr(scope, syn);

    return value && designator_check_sized(scope, syn->span, value) ? value : NULL;
}

const struct expr *sema_expr(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = NULL;

    switch (syn->kind) {
    case SYN_INTEGER:
    case SYN_REAL:
    case SYN_LOGICAL:
    case SYN_STRING:
    case SYN_HOLLERITH:
    case SYN_BOZ:
        return literal_value(scope, syn);
    case SYN_COMPLEX:
        return complex_constant(scope, syn);
    case SYN_NAME:
    case SYN_APPLY:
    case SYN_MEMBER:
        value = designated(scope, syn);
        return value && sema_is_null(value)
                   ? scope_error(scope, syn->span, "NULL has no value to use here")
                   : value;
    case SYN_PAREN:
        value = sema_expr(scope, syn->left);
        return value && expr_base(value) ? expr_unary(scope->arena, OP_PARENTHESES, value) : value;
    case SYN_OPERATOR:
        return operator_expr(scope, syn);
    case SYN_ARRAY:
        return constructor_array(scope, syn);
    default:
        return scope_error(scope, syn->span, "expected an expression");
    }
}

const struct expr *sema_typed(struct scope *scope, const struct syn *syn, enum base_type base)
{
    static const char *const words[] = {[TYPE_INTEGER] = "an integer",
                                        [TYPE_LOGICAL] = "a logical",
                                        [TYPE_CHARACTER] = "a character"};
    const struct expr *value = sema_expr(scope, syn);

    if (value && value->type.base != base)
        return scope_error(scope, syn->span, "expected %s expression, but this is %s", words[base],
                           types_name(scope->arena, value->type));
    return value;
}

const struct expr *sema_scalar(struct scope *scope, const struct syn *syn, enum base_type base)
{
    const struct expr *value = sema_typed(scope, syn, base);

    if (value && value->rank > 0)
        return scope_error(scope, syn->span, "expected a scalar, but this has rank %d",
                           value->rank);
    return value;
}

const struct expr *sema_value_for(struct scope *scope, const struct syn *syn, struct type type)
{
    bool takes_bits = types_is_numeric(type) || type.base == TYPE_LOGICAL;

    if (takes_bits && (syn->kind == SYN_BOZ || syn->kind == SYN_HOLLERITH))
        return literal_as_bits(scope, syn, type);
    return sema_expr(scope, syn);
}

const struct expr *sema_value_or_null(struct scope *scope, const struct syn *syn, struct type type)
{
    return syn->kind == SYN_APPLY ? designated(scope, syn) : sema_value_for(scope, syn, type);
}

static bool is_too_large(struct arena *arena, const struct expr *value)
{
    const struct expr *size = expr_size(arena, value);
    const struct expr *length =
        value->type.base == TYPE_CHARACTER ? expr_length(arena, value) : NULL;

    return (size && size->kind == EXPR_INTEGER && size->integer > MAX_CONSTANT_ELEMENTS) ||
           (length && length->kind == EXPR_INTEGER && length->integer > MAX_CONSTANT_LENGTH);
}

static const struct expr *evaluate(struct scope *scope, struct span span, const struct expr *value)
{
    const struct expr *constant = value ? constant_evaluate(scope->arena, value) : NULL;

    if (value && !constant)
        scope_error(scope, span, "this expression must be constant%s",
                    is_too_large(scope->arena, value) ? ", and is too large to be one" : "");
    return constant;
}

bool sema_constant_integer(struct scope *scope, const struct syn *syn, int64_t *value)
{
    const struct expr *constant = evaluate(scope, syn->span, sema_scalar(scope, syn, TYPE_INTEGER));

    if (constant)
        *value = constant->integer;
    return constant != NULL;
}

/* gfortran lets integers and logicals be assigned to each other. */
static const struct expr *convert_truth(struct arena *arena, struct type type,
                                        const struct expr *value)
{
    if (type.base == TYPE_LOGICAL)
        return expr_convert(arena, type,
                            expr_binary(arena, OP_NE, value, expr_integer(arena, value->type, 0)));
    const struct expr *args[] = {expr_integer(arena, type, 1), expr_integer(arena, type, 0), value};
    return expr_intrinsic(arena, INTRINSIC_MERGE, type, 3, args);
}

const struct expr *sema_convert(struct scope *scope, struct span span, struct type type,
                                const struct expr *value)
{
    struct arena *arena = scope->arena;
    unsigned bases = 1U << type.base | 1U << value->type.base;

    if (types_match(type, value->type))
        return value;
    if (procedure_pointer_is(type))
        return procedure_pointer_to(scope, span, value);
    if (!(bases & ~ANY_NUMERIC) || bases == ANY_LOGICAL)
        return expr_convert(arena, type, value);
    if (bases != (ANY_INTEGER | ANY_LOGICAL))
        return scope_error(scope, span, "cannot convert %s to %s", types_name(arena, value->type),
                           types_name(arena, type));
    diag_warning(scope->diags, WARN_GENERAL, span, "converting %s to %s is an extension",
                 types_name(arena, value->type), types_name(arena, type));
    return convert_truth(arena, type, value);
}

const struct expr *sema_fit_string(struct arena *arena, const struct expr *string,
                                   const struct expr *length)
{
    if (!length || expr_equal(expr_length(arena, string), length))
        return string;
    const struct expr *args[] = {expr_string(arena, " ", 1), length};
    const struct expr *blanks = expr_intrinsic(
        arena, INTRINSIC_REPEAT, (struct type){.base = TYPE_CHARACTER, .kind = 1}, 2, args);
    return expr_substring(arena, expr_binary(arena, OP_CONCAT, string, blanks),
                          expr_integer(arena, length->type, 1), length);
}

const struct expr *sema_constant_as(struct scope *scope, struct span span, struct type type,
                                    const struct expr *value)
{
    value = sema_convert(scope, span, type, value);
    if (value && type.base == TYPE_CHARACTER)
        value = sema_fit_string(scope->arena, value, type.length);
    return evaluate(scope, span, value);
}

bool sema_conform(struct scope *scope, struct span span, const struct expr *a, const struct expr *b)
{
    if (a->rank == 0 || b->rank == 0)
        return true;
    if (a->rank != b->rank)
        return scope_error(scope, span, "arrays of rank %d and %d do not conform", a->rank,
                           b->rank);
    for (int axis = 0; axis < a->rank; axis++) {
        const struct expr *m = expr_extent(scope->arena, a, axis);
        const struct expr *n = expr_extent(scope->arena, b, axis);

        if (m && n && m->kind == EXPR_INTEGER && n->kind == EXPR_INTEGER &&
            m->integer != n->integer)
            return scope_error(scope, span,
                               "the shapes differ in dimension %d: %" G_GINT64_FORMAT
                               " and %" G_GINT64_FORMAT " elements",
                               axis + 1, m->integer, n->integer);
    }
    return true;
}

bool sema_is_null(const struct expr *expr)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_NULL;
}

const struct expr *sema_null(struct arena *arena, struct type type, int rank)
{
    struct expr *null = expr_new(arena, EXPR_INTRINSIC, type, 1);

    null->intrinsic = INTRINSIC_NULL;
    null->rank = rank;
    return null;
}
