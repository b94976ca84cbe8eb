/* Assignments of every kind, WHERE and ASSOCIATE in, IR out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

static bool defined_assignment(struct scope *scope, const struct syn_stmt *stmt,
                               const struct expr *target, const struct expr *value)
{
    if (!scope_find(scope, "assignment(=)"))
        return false;
    if (expr_base(value))
        value = expr_unary(scope->arena, OP_PARENTHESES, value);
    GPtrArray *operands = call_operands(scope, stmt->expr, target, value);
    struct entity *specific = call_find_specific(scope, "assignment(=)", operands);
    if (specific)
        stmt_emit(scope, stmt_new(scope->arena, STMT_CALL, stmt->span, 1))->exprs[0] =
            call_procedure(scope, specific, operands, stmt->span, false);
    return specific != NULL;
}

/* The mask of the innermost WHERE, which the target must conform to, or NULL. */
static const struct expr *enclosing_mask(const struct scope *scope)
{
    const struct construct *construct = scope->unit->flow->construct;

    return construct ? construct->mask : NULL;
}

static bool check_mask(struct scope *scope, struct span span, const struct expr *array)
{
    const struct expr *mask = enclosing_mask(scope);

    if (mask && array->rank == 0)
        return scope_error(scope, span, "inside WHERE this must be an array");
    return !mask || sema_conform(scope, span, mask, array);
}

static void assign(struct scope *scope, const struct syn_stmt *stmt, const struct expr *target,
                   const struct expr *value)
{
    if (value->rank > 0 && target->rank == 0)
        value = scope_error(scope, stmt->expr->span,
                            "an array of rank %d cannot be assigned to a scalar", value->rank);
    value = value ? sema_convert(scope, stmt->expr->span, target->type, value) : NULL;
    if (value && sema_conform(scope, stmt->expr->span, target, value))
        stmt_emit(scope, stmt_assign(scope->arena, stmt->span, target, value));
}

/* "z%re = x" assigns all of z. Return whether the statement is of that kind. */
static bool assign_complex_part(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct syn *part = stmt->name;
    struct arena *arena = scope->arena;

    if (part->kind != SYN_MEMBER ||
        (!g_str_equal(part->text, "re") && !g_str_equal(part->text, "im")))
        return false;
    const struct expr *whole = sema_expr(scope, part->left);
    if (!whole || whole->type.base != TYPE_COMPLEX)
        return !whole;
    struct type real = {.base = TYPE_REAL, .kind = whole->type.kind};
    const struct expr *value = sema_expr(scope, stmt->expr);
    value = value ? sema_convert(scope, stmt->expr->span, real, value) : NULL;
    if (!value || !designator_check_definable(scope, part->span, whole))
        return true;
    bool is_real = part->text[0] == 'r';
    const struct expr *kept =
        expr_intrinsic(arena, is_real ? INTRINSIC_AIMAG : INTRINSIC_REAL, real, 1, &whole);
    assign(scope, stmt, whole,
           expr_complex(arena, whole->type, is_real ? value : kept, is_real ? kept : value));
    return true;
}

void assignment_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct syn *head = stmt->name->kind == SYN_APPLY ? stmt->name->left : NULL;
    const struct entity *entity =
        head && head->kind == SYN_NAME ? scope_find(scope, head->text) : NULL;

    if (head && head->kind == SYN_NAME && !entity && syn_count(stmt->name->items) > 0 &&
        syn_at(stmt->name->items, 0)->kind != SYN_RANGE) {
        scope_error(scope, head->span, "'%s' is not declared as an array", head->text);
        return;
    }
    if (assign_complex_part(scope, stmt))
        return;
    const struct expr *target = designator_variable(scope, stmt->name);
    const struct expr *value =
        sema_value_for(scope, stmt->expr, target ? target->type : (struct type){0});
    if (target && value && check_mask(scope, stmt->name->span, target) &&
        !defined_assignment(scope, stmt, target, value))
        assign(scope, stmt, target, value);
}

void assignment_emit_pointer(struct scope *scope, struct span span, const struct expr *pointer,
                             const struct expr *target)
{
    if (procedure_pointer_is(pointer->type)) {
        stmt_emit(scope, stmt_assign(scope->arena, span, pointer,
                                     procedure_pointer_holding(
                                         scope, expr_integer(scope->arena, TYPE_INT8, 0))));
        return;
    }

    struct stmt *stmt = stmt_emit(scope, stmt_new(scope->arena, STMT_POINTER_ASSIGN, span, 2));

    stmt->exprs[0] = pointer;
    stmt->exprs[1] = target ? target : sema_null(scope->arena, pointer->type, pointer->rank);
}

static bool is_target(const struct expr *expr)
{
    if (!designator_is_addressable(expr))
        return expr->kind == EXPR_CALL;
    while (!designator_has(expr, ATTR_POINTER | ATTR_TARGET) && expr->kind != EXPR_VARIABLE)
        expr = expr->args[0];
    return designator_has(expr, ATTR_POINTER | ATTR_TARGET);
}

/* p(lower:, ...) => target   or   p(lower:upper, ...) => target */
static void remap_pointer(struct scope *scope, const struct syn_stmt *stmt,
                          const struct expr *pointer, const struct expr *target)
{
    const GPtrArray *list = stmt->name->items;
    struct stmt *remap =
        stmt_new(scope->arena, STMT_POINTER_ASSIGN, stmt->span, 2 + 2 * pointer->rank);
    const struct expr **bounds = remap->exprs + 2;
    bool has_upper = syn_count(list) > 0 && syn_at(list, 0)->right;

    if (syn_count(list) != pointer->rank || target->rank == 0 ||
        (!has_upper && target->rank != pointer->rank)) {
        scope_error(scope, stmt->name->span,
                    "these bounds do not suit the ranks of the pointer and its target");
        return;
    }
    if (target->kind == EXPR_CALL || scope->unit->flow->n_array_contexts > 0) {
        scope_unsupported(scope, stmt->span,
                          "a pointer assignment with bounds, in FORALL or of a function's result");
        return;
    }
    FOR_EACH (const struct syn, range, list) {
        if (range->kind != SYN_RANGE || !range->left || range->step || !range->right == has_upper) {
            scope_error(scope, range->span, "expected %s",
                        has_upper ? "a lower and an upper bound" : "a lower bound and ':'");
            return;
        }
        *bounds++ = variable_note_bound(scope, sema_scalar(scope, range->left, TYPE_INTEGER));
        *bounds++ = has_upper
                        ? variable_note_bound(scope, sema_scalar(scope, range->right, TYPE_INTEGER))
                        : NULL;
    }
    remap->exprs[0] = pointer;
    remap->exprs[1] = target;
    stmt_emit(scope, remap);
}

void assignment_pointer(struct scope *scope, const struct syn_stmt *stmt)
{
    bool has_bounds = stmt->name->kind == SYN_APPLY;
    const struct expr *pointer = sema_expr(scope, has_bounds ? stmt->name->left : stmt->name);
    const bool is_procedure = pointer && procedure_pointer_is(pointer->type);
    const struct expr *target = is_procedure ? call_procedure_value(scope, stmt->expr) : NULL;

    if (!target)
        target = sema_value_or_null(scope, stmt->expr, (struct type){0});
    if (!pointer || !target)
        return;
    if (is_procedure && expr_base(pointer))
        assign(scope, stmt, pointer, target);
    else if (!designator_has(pointer, ATTR_POINTER))
        scope_error(scope, stmt->name->span, "this is not a pointer");
    else if (sema_is_null(target))
        assignment_emit_pointer(scope, stmt->span, pointer, NULL);
    else if (!is_target(target))
        scope_error(scope, stmt->expr->span, "this is neither a TARGET nor a POINTER");
    else if (!types_match(pointer->type, target->type) ||
             (!has_bounds && pointer->rank != target->rank))
        scope_error(scope, stmt->expr->span, "the target must have the pointer's type and rank");
    else if (has_bounds)
        remap_pointer(scope, stmt, pointer, target);
    else
        assignment_emit_pointer(scope, stmt->span, pointer, target);
}

/* ---- WHERE ---- */

static void add_masked(struct scope *scope, const struct syn_stmt *arm)
{
    struct construct *construct = scope->unit->flow->construct;
    const struct expr *mask = sema_typed(scope, arm->expr, TYPE_LOGICAL);
    struct stmt *where = stmt_emit(scope, stmt_new(scope->arena, STMT_WHERE, arm->span, 1));

    if (mask && mask->rank == 0)
        mask = scope_error(scope, arm->expr->span, "the mask of a WHERE must be an array");
    if (mask && check_mask(scope, arm->expr->span, mask))
        construct->mask = mask;
    where->exprs[0] = mask;
    stmt_translate_list(scope, arm->body, 0, where->body);
    stmt_redirect(scope, where->orelse);
}

void assignment_where(struct scope *scope, const struct syn_stmt *stmt)
{
    struct flow *flow = scope->unit->flow;
    GPtrArray *out = flow->out;

    flow->construct->mask = flow->construct->outer ? flow->construct->outer->mask : NULL;
    flow->n_array_contexts++;
    add_masked(scope, stmt);
    FOR_EACH (const struct syn_stmt, arm, stmt->arms) {
        if (arm->expr)
            add_masked(scope, arm);
        else if (arm_index + 1 < stmt->arms->len)
            scope_error(scope, arm->span, "an ELSEWHERE without a mask must be the last");
        else
            stmt_translate_list(scope, arm->body, 0, flow->out);
    }
    flow->n_array_contexts--;
    stmt_redirect(scope, out);
}

/* ---- ASSOCIATE ---- */

/* The designator with its subscripts evaluated now, so that it goes on naming the same object. */
static const struct expr *pin(struct scope *scope, struct span span, const struct expr *designator)
{
    const struct expr *args[1 + MAX_RANK];

    if (designator->kind == EXPR_VARIABLE)
        return designator;
    for (int i = 0; i < designator->n_args; i++) {
        const struct expr *arg = designator->args[i];
        bool is_part = arg->kind == EXPR_RANGE || (i == 0 && designator->kind != EXPR_RANGE);

        args[i] =
            is_part ? pin(scope, span, arg) : stmt_evaluate_once(scope, span, "subscript", arg);
    }
    return expr_rebuild(scope->arena, designator, args);
}

/* What the associate name stands for: the selector itself if that is a variable, or else a copy. */
static const struct expr *associate(struct scope *scope, struct stmt *block, const struct syn *item,
                                    const struct expr *selector)
{
    const struct expr *length = selector->type.length;

    if (item->left->kind != SYN_OPERATOR && designator_is_addressable(selector))
        return pin(scope, item->span, selector);
    struct symbol *copy = symbol_new(scope->sema->program, item->text, selector->type);
    bool is_deferred =
        selector->type.base == TYPE_CHARACTER && (!length || length->kind != EXPR_INTEGER);
    if (is_deferred)
        copy->type.length = NULL;
    if (selector->rank > 0 || is_deferred)
        copy->attributes |= ATTR_ALLOCATABLE;
    copy->rank = selector->rank;
    copy->shape = selector->rank > 0 ? SHAPE_DEFERRED : SHAPE_EXPLICIT;
    copy->span = item->span;
    g_ptr_array_add(block->locals, copy);

    const struct expr *name = expr_variable(scope->arena, copy);
    stmt_emit(scope, stmt_assign(scope->arena, item->span, name, selector));
    return name;
}

void assignment_associate(struct scope *scope, const struct syn_stmt *stmt)
{
    struct scope *inner = scope_new(scope, SCOPE_STATEMENT, NULL);
    struct stmt *block = stmt_emit(scope, stmt_new(scope->arena, STMT_BLOCK, stmt->span, 0));
    GPtrArray *before = stmt_redirect(scope, block->body);
    bool is_valid = true;

    FOR_EACH (const struct syn, item, stmt->args) {
        const struct expr *selector =
            item->kind == SYN_RENAME
                ? sema_expr(scope, item->left)
                : scope_error(scope, item->span, "expected a name, '=>' and a selector");

        is_valid &= selector != NULL;
        if (selector)
            scope_bind(inner, item, associate(scope, block, item, selector));
    }
    stmt_redirect(scope, before);
    if (is_valid)
        stmt_translate_list(inner, stmt->body, 0, block->body);
}
