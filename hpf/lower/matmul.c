/* MATMUL as loops, or for large matrices that are not distributed as libgfortran's routine. */
#include "hpf/ir/reduction.h"
#include "hpf/lower/lowerer.h"

/* Up to this many multiplications there are loops, as under gfortran's -finline-matmul-limit. */
enum { MAX_INLINE_WORK = 30 * 30 * 30 };
enum { N_MATRICES = 3, N_DUMMIES = 6 };

/* The innermost loop runs down a column of the result and of the left factor. */
static void multiply_in_loops(struct lowerer *l, const struct expr *target, const struct expr *left,
                              const struct expr *right)
{
    const struct cursor outside = l->at;
    const bool has_rows = left->rank == 2;
    struct range own[MAX_RANK];
    struct range inner[MAX_RANK];
    struct position row = {0};
    struct position term = {0};
    struct position column = {0};

    lower_ranges(l, target, NULL, own);
    lower_ranges(l, right, NULL, inner);
    if (right->rank == 2)
        lower_enter_loops(l, 1, &own[has_rows], ANY_ORDER, &column);
    lower_enter_loops(l, 1, inner, IN_ORDER, &term);
    if (has_rows)
        lower_enter_loops(l, 1, own, ANY_ORDER, &row);

    const struct expr *a = lower_element(l, left, (struct position[]){has_rows ? row : term, term});
    const struct expr *b = lower_element(l, right, (struct position[]){term, column});
    const struct expr *total =
        lower_element(l, target, (struct position[]){has_rows ? row : column, column});

    lower_set(l, total,
              reduction_step(l->arena, reduction_of_products(target->type), total,
                             reduction_product_term(l->arena, INTRINSIC_MATMUL, a, b)));
    l->at = outside;
}

/* void _gfortran_matmul_r8(descriptor *c, descriptor *a, descriptor *b,
 *                          int try_blas, int blas_limit, void *gemm)
 */
static struct procedure *library_routine(struct lowerer *l, struct type type)
{
    static const char *const names[N_DUMMIES] = {"c", "a", "b", "try_blas", "blas_limit", "gemm"};
    const char *link_name = arena_printf(l->arena, "_gfortran_matmul_%c%d",
                                         type.base == TYPE_REAL ? 'r' : 'c', type.kind);
    struct procedure *routine = g_hash_table_lookup(l->library, link_name);

    if (routine)
        return routine;
    routine = ARENA_NEW(l->arena, struct procedure, 1);
    *routine = (struct procedure){"matmul",        link_name,
                                  l->span,         arena_list(l->arena),
                                  .is_pure = true, .has_explicit_interface = true};
    for (int i = 0; i < N_DUMMIES; i++) {
        struct symbol *dummy =
            symbol_new(l->program, names[i], i == N_DUMMIES - 1 ? TYPE_INT8 : TYPE_INT4);

        dummy->storage = STORAGE_DUMMY;
        dummy->attributes = i == 0 ? ATTR_INTENT_OUT : ATTR_INTENT_IN;
        if (i < N_MATRICES) {
            dummy->type = type;
            dummy->rank = 2;
            dummy->shape = SHAPE_ASSUMED;
            dummy->lower[0] = dummy->lower[1] = number(l, 1);
        } else {
            dummy->attributes |= ATTR_VALUE;
        }
        g_ptr_array_add(routine->dummies, dummy);
    }
    g_hash_table_insert(l->library, (char *)link_name, routine);
    g_ptr_array_add(l->program->procedures, routine);
    return routine;
}

static void multiply_in_library(struct lowerer *l, const struct expr *target,
                                const struct expr *left, const struct expr *right)
{
    struct expr *callee = expr_new(l->arena, EXPR_PROCEDURE, (struct type){0}, 0);
    struct expr *call = expr_new(l->arena, EXPR_CALL, (struct type){0}, 1 + N_DUMMIES);

    callee->procedure = library_routine(l, target->type);
    call->span = l->span;
    left = lower_actual(l, expr_convert(l->arena, target->type, left));
    right = lower_actual(l, expr_convert(l->arena, target->type, right));
    lower_emit_call(l, expr_rebuild(l->arena, call,
                                    EXPRS(callee, target, left, right, number(l, 0), number(l, 0),
                                          expr_zero(l->arena, TYPE_INT8))));
}

/* Whether it is an array that is distributed, or that later passes may distribute. */
static bool may_be_mapped(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->rank > 0 &&
           (expr->symbol->mapping || expr->symbol->storage != STORAGE_STATIC);
}

static const struct expr *suits_library(struct lowerer *l, const struct expr *target,
                                        const struct expr *call)
{
    const struct expr *left = call->args[0];

    if (call->rank < 2 || (call->type.base != TYPE_REAL && call->type.base != TYPE_COMPLEX) ||
        (l->distributes &&
         (expr_contains(call, may_be_mapped) || expr_contains(target, may_be_mapped))))
        return expr_logical(l->arena, false);

    const struct expr *work = expr_convert(l->arena, TYPE_INT8, expr_extent(l->arena, call, 1));

    for (int axis = 0; axis < left->rank; axis++)
        work = apply(l, work, OP_MULTIPLY, expr_extent(l->arena, left, axis));
    return apply(l, work, OP_GT, number(l, MAX_INLINE_WORK));
}

void lower_matmul(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *left = lower_reusable(l, call->args[0]);
    const struct expr *right = lower_reusable(l, call->args[1]);
    const struct expr *is_large = suits_library(l, target, call);
    const struct cursor outside = l->at;

    if (is_large->kind != EXPR_LOGICAL || is_large->integer) {
        const struct stmt *test = lower_enter_if(l, is_large);

        multiply_in_library(l, target, left, right);
        lower_enter(l, test->orelse);
    }
    lower_fill(l, target, expr_zero(l->arena, call->type));
    multiply_in_loops(l, target, left, right);
    l->at = outside;
}
