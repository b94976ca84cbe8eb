/* MATMUL as loops, or for large or distributed matrices as a call of the runtime. */
#include "hpf/ir/reduction.h"
#include "hpf/lower/lowerer.h"

/* Up to this many multiplications there are loops. */
enum { MAX_INLINE_WORK = 20 * 20 * 20 };

/* The innermost loop runs down a column of the result and of the left factor. */
static void multiply_in_loops(struct lowerer *l, const struct expr *target, const struct expr *left,
                              const struct expr *right)
{
    const struct cursor outside = l->at;
    struct range own[MAX_RANK], inner[MAX_RANK];
    struct position row, term, column;

    lower_ranges(l, target, NULL, own);
    lower_ranges(l, right, NULL, inner);
    lower_enter_loops(l, 1, &own[1], ANY_ORDER, &column);
    lower_enter_loops(l, 1, inner, IN_ORDER, &term);
    lower_enter_loops(l, 1, own, ANY_ORDER, &row);

    const struct expr *a = lower_element(l, left, (struct position[]){row, term});
    const struct expr *b = lower_element(l, right, (struct position[]){term, column});
    const struct expr *total = lower_element(l, target, (struct position[]){row, column});

    lower_set(l, total,
              reduction_step(l->arena, reduction_of_products(target->type), total,
                             reduction_product_term(l->arena, INTRINSIC_MATMUL, a, b)));
    l->at = outside;
}

static const struct expr *is_large(struct lowerer *l, const struct expr *call)
{
    const struct expr *work = expr_convert(l->arena, TYPE_INT8, expr_extent(l->arena, call, 1));

    for (int axis = 0; axis < 2; axis++)
        work = apply(l, work, OP_MULTIPLY, expr_extent(l->arena, call->args[0], axis));
    return apply(l, work, OP_GT, number(l, MAX_INLINE_WORK));
}

/* The small matrices at each point of a distributed array get loops, which can be partitioned. */
void lower_matmul(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *left = lower_reusable(l, call->args[0]);
    const struct expr *right = lower_reusable(l, call->args[1]);
    const struct cursor outside = l->at;

    if ((call->type.base == TYPE_REAL || call->type.base == TYPE_COMPLEX) && call->type.kind <= 8) {
        const struct expr *const *args = EXPRS(target, expr_convert(l->arena, call->type, left),
                                               expr_convert(l->arena, call->type, right));
        const struct expr *all =
            apply(l, target, OP_ADD, expr_rebuild(l->arena, call, EXPRS(left, right)));
        const struct stmt *test =
            lower_enter_if(l, apply(l, lower_is_distributed(l, all), OP_OR, is_large(l, call)));

        lower_call_library_anywhere(l, INTRINSIC_LIBRARY_MATMUL, args);
        lower_enter(l, test->orelse);
    }
    lower_fill(l, target, expr_zero(l->arena, call->type));
    multiply_in_loops(l, target, left, right);
    l->at = outside;
}

const struct expr *lower_prepare_vector_product(struct lowerer *l, const struct expr *call)
{
    const int matrix = call->args[0]->rank == 2 ? 0 : 1;
    const struct expr *vector = lower_reusable(l, call->args[1 - matrix]);
    const struct expr *factors[2];

    factors[matrix] = call->args[matrix];
    factors[1 - matrix] = expr_intrinsic(
        l->arena, INTRINSIC_SPREAD, vector->type, 3,
        EXPRS(vector, number(l, 1 + matrix), expr_extent(l->arena, factors[matrix], matrix)));

    const struct expr *sum = expr_intrinsic(
        l->arena, reduction_of_products(call->type), call->type, 2,
        EXPRS(reduction_product_term(l->arena, INTRINSIC_MATMUL, factors[0], factors[1]),
              number(l, 2 - matrix)));

    return lower_suits_columns(l, sum) ? lower_sum_columns(l, sum, true)
                                       : lower_prepare_reduction(l, sum);
}
