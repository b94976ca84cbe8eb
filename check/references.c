/* From the references of a statement in scalar form to checks of their bounds and allocation. */
#include "check/check.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct scan {
    struct arena *arena;
    const struct stmt *stmt;
    GPtrArray *out;
    const struct expr *guard; /* under which the expression at hand is evaluated */
};

static void scan_value(struct scan scan, const struct expr *expr);

static const struct expr *apply(struct scan scan, const struct expr *a, enum op op,
                                const struct expr *b)
{
    return expr_binary(scan.arena, op, a, b);
}

static struct scan guarded(struct scan scan, const struct expr *condition, bool holds)
{
    scan.guard = apply(scan, scan.guard, OP_AND,
                       holds ? condition : expr_unary(scan.arena, OP_NOT, condition));
    return scan;
}

static void add(struct scan scan, const struct expr *failure, const char *message, int n_values,
                const struct expr *const *values)
{
    failure = apply(scan, scan.guard, OP_AND, failure);
    if (failure->kind != EXPR_LOGICAL || failure->integer)
        g_ptr_array_add(scan.out,
                        check_new(scan.arena, scan.stmt, failure, message, n_values, values));
}

static bool is_temporary(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->symbol->attributes & ATTR_TEMPORARY;
}

/* The name of what a designator is part of, with its components and without its subscripts. */
static const char *name_of(struct arena *arena, const struct expr *designator)
{
    if (designator->kind == EXPR_COMPONENT)
        return arena_printf(arena, "%s%%%s", name_of(arena, designator->args[0]),
                            designator->symbol->name);
    if (designator->kind == EXPR_VARIABLE)
        return designator->symbol->name;
    return designator->kind == EXPR_INDEX ? name_of(arena, designator->args[0]) : "a constant";
}

/* The reference as a report quotes it, unless the compiler wrote its subscripts. */
static const char *quoted(struct arena *arena, const struct expr *reference)
{
    return expr_contains(reference, is_temporary)
               ? ""
               : arena_printf(arena, ", in %s", expr_text(arena, reference));
}

/* ---- Checks ---- */

static void check_allocation(struct scan scan, const struct expr *object)
{
    const bool is_named = object->kind == EXPR_VARIABLE || object->kind == EXPR_COMPONENT;
    const unsigned attributes = is_named ? object->symbol->attributes : 0;

    if (!(attributes & (ATTR_ALLOCATABLE | ATTR_POINTER)) || is_temporary(object))
        return;

    const bool is_pointer = attributes & ATTR_POINTER;
    const struct expr *is_set = expr_intrinsic(
        scan.arena, is_pointer ? INTRINSIC_ASSOCIATED : INTRINSIC_ALLOCATED, TYPE_BOOL, 1, &object);

    add(scan, expr_unary(scan.arena, OP_NOT, is_set),
        arena_printf(scan.arena, "'%s' is not %s", name_of(scan.arena, object),
                     is_pointer ? "associated" : "allocated"),
        0, NULL);
}

static void check_subscript(struct scan scan, const struct expr *reference, int axis,
                            const struct expr *value)
{
    struct arena *arena = scan.arena;
    const struct expr *array = reference->args[0];
    const struct symbol *declared =
        array->kind == EXPR_VARIABLE || array->kind == EXPR_COMPONENT ? array->symbol : NULL;
    const bool is_open =
        declared && declared->shape == SHAPE_ASSUMED_SIZE && axis + 1 == array->rank;
    const struct expr *lower = expr_lower_bound(arena, array, axis);
    const struct expr *upper = is_open ? lower : expr_upper_bound(arena, array, axis);
    const struct expr *failure = apply(scan, value, OP_LT, lower);

    if (!is_open)
        failure = apply(scan, failure, OP_OR, apply(scan, value, OP_GT, upper));
    add(scan, failure,
        arena_printf(arena, "subscript %d of '%s' is {}, outside its bounds {}:%s%s", axis + 1,
                     name_of(arena, array), is_open ? "*" : "{}", quoted(arena, reference)),
        is_open ? 2 : 3, EXPRS(value, lower, upper));
}

/* The ends of a triplet that is not empty. */
static void check_triplet(struct scan scan, const struct expr *reference, int axis)
{
    const struct expr *const *triplet = reference->args[axis + 1]->args;
    const struct expr *first = triplet[0], *last = triplet[1], *step = triplet[2];

    if (expr_is_integer(step, 1)) {
        scan = guarded(scan, apply(scan, first, OP_LE, last), true);
    } else {
        const struct expr *more =
            expr_offset(scan.arena, expr_trip_count(scan.arena, first, last, step), -1);

        scan = guarded(scan, apply(scan, more, OP_GE, expr_int4(scan.arena, 0)), true);
        last = apply(scan, first, OP_ADD, apply(scan, more, OP_MULTIPLY, step));
    }
    check_subscript(scan, reference, axis, first);
    check_subscript(scan, reference, axis, last);
}

static void check_substring(struct scan scan, const struct expr *reference)
{
    const struct expr *first = reference->args[1], *last = reference->args[2];
    const struct expr *length = expr_length(scan.arena, reference->args[0]);

    if (!expr_base(reference))
        return;
    add(guarded(scan, apply(scan, first, OP_LE, last), true),
        apply(scan, apply(scan, first, OP_LT, expr_int4(scan.arena, 1)), OP_OR,
              apply(scan, last, OP_GT, length)),
        arena_printf(scan.arena, "the substring {}:{} of '%s' is outside its bounds 1:{}",
                     name_of(scan.arena, reference->args[0])),
        3, EXPRS(first, last, length));
}

/* ---- The walk ---- */

/* What must hold to name the object, be it allocated or not. */
static void scan_name(struct scan scan, const struct expr *expr)
{
    if (!expr || expr->kind == EXPR_VARIABLE)
        return;
    if (expr->kind == EXPR_COMPONENT)
        scan_value(scan, expr->args[0]);
    else
        scan_value(scan, expr);
}

static bool needs_allocation(const struct expr *call, int position)
{
    if (call->kind == EXPR_CALL) {
        const struct symbol *dummy = position > 0 ? call_dummy(call, position) : NULL;

        return dummy && !(dummy->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER | ATTR_OPTIONAL));
    }
    if (call->intrinsic == INTRINSIC_LBOUND || call->intrinsic == INTRINSIC_UBOUND)
        return true;
    return !expr_is_class(call, CLASS_INQUIRY) && call->intrinsic != INTRINSIC_MOVE_ALLOC;
}

static void scan_operands(struct scan scan, const struct expr *expr)
{
    const bool is_call = expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC;

    if (expr->kind == EXPR_OPERATOR && (expr->op == OP_AND || expr->op == OP_OR)) {
        scan_value(scan, expr->args[0]);
        scan_value(guarded(scan, expr->args[0], expr->op == OP_AND), expr->args[1]);
    } else if (expr_is_intrinsic(expr, INTRINSIC_MERGE)) {
        scan_value(scan, expr->args[2]);
        scan_value(guarded(scan, expr->args[2], true), expr->args[0]);
        scan_value(guarded(scan, expr->args[2], false), expr->args[1]);
    } else {
        for (int a = 0; a < expr->n_args; a++)
            if ((is_call && !needs_allocation(expr, a)) || expr->kind == EXPR_STRUCTURE)
                scan_name(scan, expr->args[a]);
            else
                scan_value(scan, expr->args[a]);
    }
}

static void scan_value(struct scan scan, const struct expr *expr)
{
    if (!expr)
        return;
    scan_operands(scan, expr);
    check_allocation(scan, expr);
    if (expr->kind == EXPR_SUBSTRING && !is_temporary(expr->args[0]))
        check_substring(scan, expr);
    if (expr->kind != EXPR_INDEX || is_temporary(expr->args[0]))
        return;
    for (int axis = 0; axis + 1 < expr->n_args; axis++)
        if (expr->args[axis + 1]->kind == EXPR_RANGE)
            check_triplet(scan, expr, axis);
        else
            check_subscript(scan, expr, axis, expr->args[axis + 1]);
}

static bool is_only_named(const struct stmt *stmt, int position)
{
    const struct expr *expr = stmt->exprs[position];

    if (stmt->kind == STMT_POINTER_ASSIGN)
        return position < 2;
    if (stmt->kind == STMT_ASSIGN && position == 0)
        return (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_COMPONENT) &&
               expr->symbol->attributes & ATTR_ALLOCATABLE;
    return position == 0 && (stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE);
}

void check_references(struct program *program, const struct stmt *stmt, GPtrArray *out)
{
    const struct scan scan = {program->arena, stmt, out, expr_logical(program->arena, true)};

    if (stmt_is_probe(stmt))
        return;
    for (int e = 0; e < stmt->n_exprs; e++)
        (is_only_named(stmt, e) ? scan_name : scan_value)(scan, stmt->exprs[e]);
}
