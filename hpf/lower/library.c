/* The intrinsics that fill a whole result at once, and calls of rt/library.h for them. */
#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"

/* ---- Whether operands are distributed ---- */

struct question {
    struct lowerer *lowerer;
    enum intrinsic_id id;
    const struct expr *any;
};

/* Inlining may yet bind a dummy argument to a distributed array, and temporaries then follow it. */
static bool may_be_mapped(const struct symbol *array)
{
    return array->mapping || array->storage == STORAGE_DUMMY ||
           array->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
           (array->storage == STORAGE_LOCAL && symbol_constant_size(array, MAX_UNPLACED_SIZE) < 0);
}

static bool ask_of_section(const struct expr *expr, void *user)
{
    struct question *question = user;
    struct lowerer *l = question->lowerer;
    struct symbol *array = expr->rank > 0 ? expr_base(expr) : NULL;

    if (array && may_be_mapped(array))
        question->any = apply(
            l, question->any, OP_OR,
            ask(l, question->id, lower_is_plain(expr) ? expr : expr_variable(l->arena, array)));
    for (int i = 1; array && i < expr->n_args; i++)
        expr_walk(expr->args[i], ask_of_section, user);
    return expr->rank > 0 && !array;
}

static const struct expr *ask_of_sections(struct lowerer *l, enum intrinsic_id id,
                                          const struct expr *expr)
{
    struct question question = {l, id, expr_logical(l->arena, false)};

    if (l->distributes && is_flat_value(l, expr))
        expr_walk(expr, ask_of_section, &question);
    return question.any;
}

const struct expr *lower_is_mapped(struct lowerer *l, const struct expr *expr)
{
    return ask_of_sections(l, INTRINSIC_IS_MAPPED, expr);
}

const struct expr *lower_is_distributed(struct lowerer *l, const struct expr *expr)
{
    return ask_of_sections(l, INTRINSIC_IS_DISTRIBUTED, expr);
}

static void lower_call_library(struct lowerer *l, enum intrinsic_id id,
                               const struct expr *const *args)
{
    const struct expr *actuals[MAX_INTRINSIC_ARGS];
    const struct cursor outside = l->at;

    for (int i = 0; i < intrinsic_n_args(id); i++)
        actuals[i] = !args[i] || args[i]->rank == 0 || lower_is_plain(args[i])
                         ? args[i]
                         : lower_materialise(l, args[i]);
    lower_emit_call(l,
                    expr_intrinsic(l->arena, id, (struct type){0}, intrinsic_n_args(id), actuals));
    l->at = outside;
}

void lower_call_library_if(struct lowerer *l, const struct expr *condition, enum intrinsic_id id,
                           const struct expr *const *args)
{
    if (condition->kind == EXPR_LOGICAL && !condition->integer)
        return;

    const struct stmt *test = lower_enter_if(l, condition);

    lower_call_library(l, id, args);
    lower_enter(l, test->orelse);
}

static const struct expr *unmapped_like(struct lowerer *l, const struct expr *array)
{
    struct range bounds[MAX_RANK];

    for (int axis = 0; axis < array->rank; axis++)
        bounds[axis] = lower_counting(l, expr_extent(l->arena, array, axis));
    return lower_array(l, "copy", lower_type(l, array), array->rank, bounds);
}

static void call_on_copies(struct lowerer *l, enum intrinsic_id id, const struct expr *const *args)
{
    const struct expr *copies[MAX_INTRINSIC_ARGS] = {unmapped_like(l, args[0])};

    for (int i = 1; i < intrinsic_n_args(id); i++) {
        copies[i] = args[i] && args[i]->rank > 0 ? unmapped_like(l, args[i]) : args[i];
        if (copies[i] != args[i])
            lower_fill(l, copies[i], args[i]);
    }
    lower_call_library(l, id, copies);
    lower_fill(l, args[0], copies[0]);
}

void lower_call_library_anywhere(struct lowerer *l, enum intrinsic_id id,
                                 const struct expr *const *args)
{
    const struct expr *is_mapped = expr_logical(l->arena, false), *is_distributed = is_mapped;
    const struct cursor outside = l->at;

    for (int i = 0; i < intrinsic_n_args(id); i++) {
        if (!args[i])
            continue;
        is_mapped = apply(l, is_mapped, OP_OR, lower_is_mapped(l, args[i]));
        is_distributed = apply(l, is_distributed, OP_OR, lower_is_distributed(l, args[i]));
    }
    if (is_mapped->kind != EXPR_LOGICAL) {
        const struct stmt *test =
            lower_enter_if(l, apply(l, is_mapped, OP_AND, negation(l, is_distributed)));

        call_on_copies(l, id, args);
        lower_enter(l, test->orelse);
    }
    lower_call_library(l, id, args);
    l->at = outside;
}

/* ---- Calls that fill their result ---- */

bool lower_fills_whole(struct lowerer *l, const struct expr *expr)
{
    switch (expr->kind == EXPR_INTRINSIC ? expr->intrinsic : N_INTRINSICS) {
    case INTRINSIC_MATMUL:
        return expr->rank == 2;
    case INTRINSIC_RESHAPE:
        return lower_is_distributed(l, expr->args[0])->kind != EXPR_LOGICAL;
    case INTRINSIC_UNPACK:
    case INTRINSIC_PREFIX:
    case INTRINSIC_SUFFIX:
    case INTRINSIC_SCATTER:
    case INTRINSIC_SORT:
    case INTRINSIC_GRADE:
        return true;
    default:
        return false;
    }
}

/* The position of the argument that the target may be, or -1. */
static int updated_argument(const struct expr *call)
{
    switch (call->intrinsic) {
    case INTRINSIC_MATMUL:
    case INTRINSIC_RESHAPE:
        return -1;
    case INTRINSIC_UNPACK:
        return 2;
    default:
        return call->intrinsic == INTRINSIC_SCATTER;
    }
}

bool lower_may_fill(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    for (int i = 0; i < call->n_args; i++)
        if (!(i == updated_argument(call) && expr_equal(call->args[i], target)) &&
            lower_may_read(l, call->args[i], target))
            return false;
    return true;
}

void lower_fill_whole(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    switch (call->intrinsic) {
    case INTRINSIC_MATMUL:
        lower_matmul(l, target, call);
        break;
    case INTRINSIC_RESHAPE:
        lower_reshape(l, target, call);
        break;
    case INTRINSIC_UNPACK:
        lower_unpack(l, target, call);
        break;
    case INTRINSIC_SCATTER:
        lower_scatter(l, target, call);
        break;
    case INTRINSIC_SORT:
    case INTRINSIC_GRADE:
        lower_call_library_anywhere(
            l, INTRINSIC_LIBRARY_SORT,
            EXPRS(target, call->args[0],
                  call->intrinsic == INTRINSIC_GRADE ? argument(call, "lower") : NULL,
                  argument(call, "dim"), argument(call, "down")));
        break;
    default:
        lower_scan(l, target, call);
    }
}
