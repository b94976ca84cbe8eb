/* The intrinsics that fill a whole result at once: scatters as loops, and scans, sorts and the
 * rearranging of distributed arrays as calls of rt/library.h.
 */
#include "hpf/ir/reduction.h"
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
        question->any = apply(l, question->any, OP_OR,
                              ask(l, question->id,
                                  lower_is_plain(expr) ? expr : expr_variable(l->arena, array)));
    return expr->rank > 0;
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

void lower_call_library(struct lowerer *l, enum intrinsic_id id, const struct expr *const *args)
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

/* ---- HPF_LIBRARY ---- */

static const struct expr *argument(const struct expr *call, const char *keyword)
{
    return call->args[intrinsic_arg_position(call->intrinsic, keyword)];
}

/* The reduction that XXX_PREFIX or XXX_SCATTER combines by. False for COPY. */
static bool find_reduction(const struct expr *call, enum intrinsic_id *id)
{
    return intrinsic_find(argument(call, "operation")->string.bytes, id);
}

static const struct expr *mask_of(struct lowerer *l, const struct expr *call)
{
    return lower_or_default(l, argument(call, "mask"), expr_logical(l->arena, true));
}

/* The runtime knows no masks: elements that one leaves out become the identity. */
static void scan(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *array = call->args[0], *segment = argument(call, "segment");
    const struct expr *operation = argument(call, "operation"), *identity = NULL;
    enum intrinsic_id id = 0;

    if (find_reduction(call, &id)) {
        identity = reduction_identity(l->arena, id, call->type);
        if (id == INTRINSIC_COUNT) {
            array = reduction_step(l->arena, id, identity, array);
            operation = expr_string(l->arena, "sum", strlen("sum"));
        } else if (argument(call, "mask")) {
            array = expr_merge(l->arena, array, identity, mask_of(l, call));
        }
    } else if (!is_flat_value(l, call)) {
        diag_unsupported(l->program->diags, l->span, "a scan of a type with pointer or allocatable components");
    }
    if (!lower_is_plain(array)) {
        lower_fill(l, target, array);
        array = target;
    }
    if (segment)
        segment = lower_or_default(l, segment, expr_logical(l->arena, true));
    lower_call_library(l, INTRINSIC_LIBRARY_SCAN,
                       EXPRS(target, array, segment, argument(call, "dim"), operation,
                             expr_logical(l->arena, call->intrinsic == INTRINSIC_SUFFIX),
                             argument(call, "exclusive"), identity));
}

/* The indices are subscripts of BASE, which need not start where the target's do. */
static void scatter(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *array = call->args[0], *base = call->args[1], *mask = mask_of(l, call);
    const struct expr *const *indices =
        call->args + intrinsic_arg_position(INTRINSIC_SCATTER, "indx1");
    const struct cursor outside = l->at;
    struct position at[MAX_RANK], place[MAX_RANK];
    enum intrinsic_id id = 0;

    if (!expr_equal(target, base))
        lower_fill(l, target, base);
    lower_enter_array(l, array, indices[0], IN_ORDER, at);
    if (!(mask->kind == EXPR_LOGICAL && mask->integer))
        lower_enter_if(l, lower_element(l, mask, at));
    for (int axis = 0; axis < base->rank; axis++)
        place[axis] = lower_position(
            l, apply(l, lower_element(l, indices[axis], at), OP_SUBTRACT,
                     expr_whole_array(base) ? expr_lower_bound(l->arena, base, axis) : number(l, 1)));

    const struct expr *value = lower_element(l, array, at);
    const struct expr *element = lower_element(l, target, place);

    if (find_reduction(call, &id))
        value = reduction_step(
            l->arena, id, element,
            id == INTRINSIC_COUNT ? value : expr_convert(l->arena, element->type, value));
    lower_set(l, element, value);
    l->at = outside;
}

/* ---- Dispatch ---- */

bool lower_fills_whole(const struct expr *expr)
{
    return expr->kind == EXPR_INTRINSIC &&
           (expr->intrinsic == INTRINSIC_MATMUL ||
            (expr->intrinsic >= INTRINSIC_PREFIX && expr->intrinsic <= INTRINSIC_GRADE));
}

bool lower_may_fill(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *updated = call->intrinsic == INTRINSIC_SCATTER  ? call->args[1]
                                 : call->intrinsic == INTRINSIC_MATMUL ? NULL
                                                                       : call->args[0];

    for (int i = 0; i < call->n_args; i++) {
        const bool is_updated = i == (call->intrinsic == INTRINSIC_SCATTER) && updated &&
                                expr_equal(updated, target);

        if (!is_updated && lower_may_read(l, call->args[i], target))
            return false;
    }
    return true;
}

void lower_fill_whole(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    switch (call->intrinsic) {
    case INTRINSIC_MATMUL:
        lower_matmul(l, target, call);
        break;
    case INTRINSIC_SCATTER:
        scatter(l, target, call);
        break;
    case INTRINSIC_SORT:
    case INTRINSIC_GRADE:
        lower_call_library(l, INTRINSIC_LIBRARY_SORT,
                           EXPRS(target, call->args[0],
                                 call->intrinsic == INTRINSIC_GRADE ? argument(call, "lower") : NULL,
                                 argument(call, "dim"), argument(call, "down")));
        break;
    default:
        scan(l, target, call);
    }
}
