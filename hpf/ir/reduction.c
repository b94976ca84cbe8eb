/* The identity and the step of each reduction intrinsic. */
#include "hpf/ir/reduction.h"

#include "hpf/ir/build.h"

static const struct expr *extreme_value(struct arena *arena, struct type type, bool is_lowest)
{
    if (type.base == TYPE_CHARACTER)
        return expr_intrinsic(arena, INTRINSIC_REPEAT, type, 2,
                              EXPRS(expr_string(arena, is_lowest ? "\0" : "\377", 1), type.length));

    const struct expr *zero = expr_zero(arena, type);
    const struct expr *huge = expr_intrinsic(arena, INTRINSIC_HUGE, type, 1, &zero);

    if (!is_lowest)
        return huge;
    huge = expr_unary(arena, OP_NEGATE, huge);
    return type.base == TYPE_INTEGER ? expr_offset(arena, huge, -1) : huge;
}

const struct expr *reduction_identity(struct arena *arena, enum intrinsic_id id, struct type type)
{
    switch (id) {
    case INTRINSIC_ALL:
        return expr_convert(arena, type, expr_logical(arena, true));
    case INTRINSIC_PRODUCT:
        return expr_convert(arena, type, expr_int4(arena, 1));
    case INTRINSIC_IALL:
        return expr_integer(arena, type, -1);
    case INTRINSIC_MAXVAL:
    case INTRINSIC_MINVAL:
        return extreme_value(arena, type, id == INTRINSIC_MAXVAL);
    default:
        return expr_zero(arena, type);
    }
}

const struct expr *reduction_step(struct arena *arena, enum intrinsic_id id,
                                  const struct expr *total, const struct expr *element)
{
    static const enum intrinsic_id functions[N_INTRINSICS] = {
        [INTRINSIC_MAXVAL] = INTRINSIC_MAX,   [INTRINSIC_MINVAL] = INTRINSIC_MIN,
        [INTRINSIC_IALL] = INTRINSIC_IAND,    [INTRINSIC_IANY] = INTRINSIC_IOR,
        [INTRINSIC_IPARITY] = INTRINSIC_IEOR,
    };
    static const enum op operators[N_INTRINSICS] = {
        [INTRINSIC_ALL] = OP_AND,   [INTRINSIC_ANY] = OP_OR,  [INTRINSIC_PARITY] = OP_NEQV,
        [INTRINSIC_COUNT] = OP_ADD, [INTRINSIC_SUM] = OP_ADD, [INTRINSIC_PRODUCT] = OP_MULTIPLY,
        [INTRINSIC_NORM2] = OP_ADD,
    };

    if (functions[id])
        return expr_intrinsic(arena, functions[id], total->type, 2,
                              EXPRS(total, total->type.base == TYPE_INTEGER
                                               ? expr_convert(arena, total->type, element)
                                               : element));
    if (id == INTRINSIC_COUNT)
        element = expr_merge(arena, expr_integer(arena, total->type, 1),
                             expr_zero(arena, total->type), element);
    if (id == INTRINSIC_NORM2)
        element = expr_binary(arena, OP_MULTIPLY, element, element);
    return expr_binary(arena, operators[id], total, expr_convert(arena, total->type, element));
}

const struct expr *reduction_product_term(struct arena *arena, enum intrinsic_id id,
                                          const struct expr *a, const struct expr *b)
{
    if (id == INTRINSIC_DOT_PRODUCT && a->type.base == TYPE_COMPLEX)
        a = expr_intrinsic(arena, INTRINSIC_CONJG, a->type, 1, &a);
    return expr_binary(arena, a->type.base == TYPE_LOGICAL ? OP_AND : OP_MULTIPLY, a, b);
}

enum intrinsic_id reduction_of_products(struct type type)
{
    return type.base == TYPE_LOGICAL ? INTRINSIC_ANY : INTRINSIC_SUM;
}
