/* From a call to checks that each dummy agrees with its actual in type, shape and mapping.
 *
 * Fortran lets a replicated array take another shape in a callee, so only a dummy that is too large
 * is a fault there. HPF allows no such thing for a distributed array.
 */
#include "check/check.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/bind.h"
#include "hpf/opt/edit.h"
#include "hpf/sema/types.h"

struct pair {
    struct arena *arena;
    struct association *association;
    const struct stmt *stmt;
    const struct symbol *dummy;
    const struct expr *actual;
    GPtrArray *out;
};

static bool is_true(const struct expr *condition)
{
    return condition->kind == EXPR_LOGICAL && condition->integer;
}

/* The dummy "is" one thing and the actual "but" another, if "differs" holds. */
static void add(const struct pair *pair, const struct expr *differs, const char *is,
                const char *but, int n_values, const struct expr *const *values)
{
    struct arena *arena = pair->arena;
    const struct symbol *base = expr_base(pair->actual);
    const bool is_named = base && !(base->attributes & ATTR_TEMPORARY);
    const char *actual =
        is_named ? arena_printf(arena, "'%s' (%s)", base->name, span_text(arena, base->span))
                 : "argument";
    const char *message = arena_printf(
        arena, "the argument '%s' of '%s' (%s) %s, but the actual %s %s", pair->dummy->name,
        pair->association->callee->name, span_text(arena, pair->dummy->span), is, actual, but);

    if (differs->kind == EXPR_LOGICAL && !differs->integer)
        return;

    struct stmt *check = check_new(arena, pair->stmt, differs, message, n_values, values);

    if (is_true(differs))
        check_warn(pair->association->program, check);
    g_ptr_array_add(pair->out, check);
}

static void add_certain(const struct pair *pair, const char *is, const char *but)
{
    add(pair, expr_logical(pair->arena, true), is, but, 0, NULL);
}

/* A specification expression of the callee as it is just before the call, or NULL. */
static const struct expr *before_call(const struct pair *pair, const struct expr *expr)
{
    pair->association->is_unresolved = false;
    expr = expr ? association_resolve(pair->association, expr) : NULL;
    return expr && !pair->association->is_unresolved ? expr_convert(pair->arena, TYPE_INT8, expr)
                                                     : NULL;
}

static const struct expr *dummy_extent(const struct pair *pair, int axis)
{
    const struct expr *lower = before_call(pair, pair->dummy->lower[axis]);
    const struct expr *upper = before_call(pair, pair->dummy->upper[axis]);

    return lower && upper ? expr_trip_count(pair->arena, lower, upper, expr_int4(pair->arena, 1))
                          : NULL;
}

static bool has_open_end(const struct symbol *array)
{
    return array->shape == SHAPE_ASSUMED_SIZE ||
           (array->storage == STORAGE_DUMMY && symbol_constant_extent(array, array->rank - 1) == 1);
}

/* The number of elements from the actual's first to the end of its storage, or NULL. */
static const struct expr *available(const struct pair *pair)
{
    struct arena *arena = pair->arena;
    const struct expr *actual = pair->actual;
    const struct expr *array = actual->rank == 0 ? actual->args[0] : actual;
    const struct expr *count = expr_integer(arena, TYPE_INT8, 0);

    if (expr_whole_array(array) && has_open_end(expr_whole_array(array)))
        return NULL;
    if (actual->rank > 0)
        return expr_size(arena, actual);
    for (int axis = array->rank - 1; axis >= 0; axis--)
        count = expr_binary(arena, OP_ADD,
                            expr_binary(arena, OP_MULTIPLY, count, expr_extent(arena, array, axis)),
                            expr_binary(arena, OP_SUBTRACT, expr_upper_bound(arena, array, axis),
                                        actual->args[axis + 1]));
    return expr_offset(arena, count, 1);
}

static void check_size(const struct pair *pair)
{
    const struct expr *size = expr_integer(pair->arena, TYPE_INT8, 1), *room = available(pair);

    for (int axis = 0; size && axis < pair->dummy->rank; axis++) {
        const struct expr *extent = dummy_extent(pair, axis);

        size = extent ? expr_binary(pair->arena, OP_MULTIPLY, size, extent) : NULL;
    }
    if (size && room)
        add(pair, expr_binary(pair->arena, OP_GT, size, room), "has {} elements",
            pair->actual->rank > 0 ? "has {}" : "has {} from the element given on", 2,
            EXPRS(size, room));
}

static void check_shape(const struct pair *pair)
{
    struct arena *arena = pair->arena;

    for (int axis = 0; axis < pair->dummy->rank - has_open_end(pair->dummy); axis++) {
        const struct expr *own = dummy_extent(pair, axis);
        const struct expr *given = expr_extent(arena, pair->actual, axis);

        if (own && given)
            add(pair, expr_binary(arena, OP_NE, own, given),
                arena_printf(arena, "has the extent {} on axis %d", axis + 1),
                "is distributed and has {}", 2, EXPRS(own, given));
    }
}

static void check_length(const struct pair *pair)
{
    const struct expr *own = before_call(pair, pair->dummy->type.length);
    const struct expr *given = expr_length(pair->arena, pair->actual);

    if (own && expr_base(pair->actual))
        add(pair, expr_binary(pair->arena, OP_GT, own, given), "has the length {}", "has {}", 2,
            EXPRS(own, given));
}

static const char *has_rank(struct arena *arena, int rank)
{
    return rank > 0 ? arena_printf(arena, "has rank %d", rank) : "is a scalar";
}

static void check_array(const struct pair *pair)
{
    const struct symbol *dummy = pair->dummy, *base = expr_base(pair->actual);
    const int rank = pair->actual->rank;
    const bool is_mapped = base && base->mapping && !(base->attributes & ATTR_TEMPORARY);

    if ((rank == 0 && pair->actual->kind != EXPR_INDEX) ||
        (is_mapped && rank > 0 && rank != dummy->rank && !has_open_end(dummy)))
        add_certain(pair, has_rank(pair->arena, dummy->rank), has_rank(pair->arena, rank));
    else if (is_mapped && rank == dummy->rank)
        check_shape(pair);
    else if (!has_open_end(dummy))
        check_size(pair);
}

static void check_pair(const struct pair *pair)
{
    struct arena *arena = pair->arena;
    const struct symbol *dummy = pair->dummy;
    const struct expr *actual = pair->actual;

    if (!types_match(dummy->type, actual->type))
        add_certain(pair, arena_printf(arena, "is %s", types_name(arena, dummy->type)),
                    arena_printf(arena, "is %s", types_name(arena, actual->type)));
    else if (dummy->rank == 0 && actual->rank > 0)
        add_certain(pair, has_rank(arena, 0), has_rank(arena, actual->rank));
    else if (dummy->type.base == TYPE_CHARACTER && dummy->rank == 0)
        check_length(pair);
    else if (dummy->type.base != TYPE_CHARACTER && dummy->rank > 0 &&
             (dummy->shape == SHAPE_EXPLICIT || dummy->shape == SHAPE_ASSUMED_SIZE))
        check_array(pair);
}

static bool is_data(const struct symbol *dummy, const struct expr *actual)
{
    return actual && actual->kind != EXPR_PROCEDURE && dummy->type.base != TYPE_NONE &&
           !(dummy->attributes & (ATTR_PROCEDURE | ATTR_TEMPORARY)) &&
           !expr_is_intrinsic(actual, INTRINSIC_NULL);
}

void check_arguments(struct program *program, const struct stmt *stmt, GPtrArray *out)
{
    const struct expr *call = stmt_call(stmt);
    const struct procedure *callee = call_callee(call);

    if (!callee || !callee->body || callee->dummies->len + 1 != (guint)call->n_args)
        return;

    struct association *association = association_new(program, call, NULL);

    FOR_EACH (const struct symbol, dummy, callee->dummies)
        if (is_data(dummy, call->args[dummy_index + 1]) &&
            !(callee->takes_addresses && dummy->rank == 0)) /* it may be an array's handle */
            check_pair(&(struct pair){program->arena, association, stmt, dummy,
                                      call->args[dummy_index + 1], out});
    association_free(association);
}
