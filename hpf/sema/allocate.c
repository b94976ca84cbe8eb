/* ALLOCATE, DEALLOCATE and NULLIFY in, one IR statement for each object out. */
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

struct allocation {
    struct scope *scope;
    const struct syn_stmt *stmt;
    const struct expr *stat, *message, *model;
    bool copies_model; /* SOURCE= rather than MOLD= */
};

static const struct expr *answer(struct scope *scope, const struct syn *syn, enum base_type base)
{
    const struct expr *variable = sema_scalar(scope, syn, base);

    return variable && designator_check_definable(scope, syn->span, variable) ? variable : NULL;
}

static bool read_option(struct allocation *allocation, const struct syn *option)
{
    struct scope *scope = allocation->scope;
    enum syn_stmt_kind kind = allocation->stmt->kind;

    if (kind != S_NULLIFY && g_str_equal(option->text, "stat"))
        return (allocation->stat = answer(scope, option->left, TYPE_INTEGER)) != NULL;
    if (kind != S_NULLIFY && g_str_equal(option->text, "errmsg"))
        return (allocation->message = answer(scope, option->left, TYPE_CHARACTER)) != NULL;
    if (kind != S_ALLOCATE ||
        (!g_str_equal(option->text, "source") && !g_str_equal(option->text, "mold")))
        return scope_error(scope, option->span, "this statement has no option '%s'", option->text);
    allocation->copies_model = g_str_equal(option->text, "source");
    return (allocation->model = sema_expr(scope, option->left)) != NULL;
}

static bool read_options(struct allocation *allocation)
{
    FOR_EACH (const struct syn, arg, allocation->stmt->args)
        if (arg->kind == SYN_KEYWORD && !read_option(allocation, arg))
            return false;
    return true;
}

static const struct expr *object_of(struct scope *scope, const struct syn *syn, unsigned attributes)
{
    const struct expr *object = designator_variable(scope, syn);

    if (object && !designator_has(object, attributes) &&
        !(attributes == ATTR_POINTER && procedure_pointer_is(object->type)))
        return scope_error(scope, syn->span, "this is not %s",
                           attributes == ATTR_POINTER ? "a pointer" : "allocatable or a pointer");
    return object;
}

/* Make what follows depend on whether all has gone well so far. Return the list for failure. */
static GPtrArray *go_on_if_successful(const struct allocation *allocation)
{
    struct arena *arena = allocation->scope->arena;
    const struct expr *stat = allocation->stat;

    if (!stat)
        return NULL;
    struct stmt *test =
        stmt_if(arena, allocation->stmt->span,
                expr_binary(arena, OP_EQ, stat, expr_integer(arena, stat->type, 0)));
    stmt_redirect(allocation->scope, stmt_emit(allocation->scope, test)->body);
    return test->orelse;
}

static void report_failure(const struct allocation *allocation, GPtrArray *out, const char *text)
{
    struct arena *arena = allocation->scope->arena;

    stmt_redirect(allocation->scope, out);
    if (allocation->message && allocation->stat)
        g_ptr_array_add(go_on_if_successful(allocation),
                        stmt_assign(arena, allocation->stmt->span, allocation->message,
                                    expr_string(arena, text, strlen(text))));
    stmt_redirect(allocation->scope, out);
}

static bool set_stated_bounds(struct scope *scope, const struct syn *syn,
                              const struct expr **bounds)
{
    const struct syn *upper = syn->kind == SYN_RANGE ? syn->right : syn;

    if (syn->kind == SYN_RANGE && (!syn->left || !syn->right || syn->step))
        return scope_error(scope, syn->span,
                           "expected an upper bound, or a lower and an upper one");
    bounds[0] = syn->kind == SYN_RANGE ? sema_scalar(scope, syn->left, TYPE_INTEGER)
                                       : expr_int4(scope->arena, 1);
    bounds[1] = sema_scalar(scope, upper, TYPE_INTEGER);
    return variable_note_bound(scope, bounds[0]) && variable_note_bound(scope, bounds[1]);
}

static void set_model_bounds(const struct scope *scope, const struct expr *model, int axis,
                             const struct expr **bounds)
{
    struct arena *arena = scope->arena;
    const struct expr *args[] = {model, expr_int4(arena, axis + 1)};
    const struct type type = scope->sema->program->has_wide_bounds ? TYPE_INT8 : TYPE_INT4;

    bounds[0] = expr_intrinsic(arena, INTRINSIC_LBOUND, type, 2, args);
    bounds[1] = expr_intrinsic(arena, INTRINSIC_UBOUND, type, 2, args);
}

/* Set the length that the statement gives a string whose own is deferred, or else NULL. */
static bool find_length(const struct allocation *allocation, const struct expr *object,
                        const struct expr **length)
{
    struct scope *scope = allocation->scope;
    const struct syn *spec = allocation->stmt->expr;
    struct type type = allocation->model ? allocation->model->type : object->type;

    *length = NULL;
    if (spec && !types_resolve(scope, spec, NULL, &type))
        return false;
    if (!types_match(type, object->type))
        return scope_error(scope, object->span, "this is %s, so it cannot be allocated as %s",
                           types_name(scope->arena, object->type), types_name(scope->arena, type));
    if (type.base != TYPE_CHARACTER || designator_symbol(object)->type.length)
        return true;
    *length = allocation->model ? expr_length(scope->arena, allocation->model) : type.length;
    return *length || expr_base(object)->storage == STORAGE_DUMMY ||
           scope_error(scope, object->span, "a string of deferred length needs a type or a source");
}

/* The object as a section, so that assigning to it cannot allocate it anew. */
static const struct expr *as_allocated(struct arena *arena, const struct expr *object)
{
    const struct expr *ranges[MAX_RANK];

    for (int axis = 0; axis < object->rank; axis++)
        ranges[axis] = expr_range(arena, expr_lower_bound(arena, object, axis),
                                  expr_upper_bound(arena, object, axis), NULL);
    return object->rank > 0 ? expr_index(arena, object, ranges) : object;
}

static void allocate_object(const struct allocation *allocation, const struct syn *syn)
{
    struct scope *scope = allocation->scope;
    const GPtrArray *stated = syn->kind == SYN_APPLY ? syn->items : NULL;
    const struct expr *object =
        object_of(scope, stated ? syn->left : syn, ATTR_ALLOCATABLE | ATTR_POINTER);
    const struct expr *model = allocation->model;

    if (!object)
        return;
    if (object->rank != (stated ? syn_count(stated) : model ? model->rank : 0)) {
        scope_error(scope, syn->span, "'%s' has rank %d, so it needs as many bounds",
                    designator_symbol(object)->name, object->rank);
        return;
    }
    const struct expr *length = NULL;
    if (!find_length(allocation, object, &length))
        return;
    struct stmt *stmt = stmt_new(scope->arena, STMT_ALLOCATE, allocation->stmt->span,
                                 2 + 2 * object->rank + (length != NULL));
    const struct expr **bounds = stmt->exprs + 2;
    stmt->exprs[0] = object;
    stmt->exprs[1] = allocation->stat;
    for (int axis = 0; axis < object->rank; axis++, bounds += 2) {
        if (!stated)
            set_model_bounds(scope, model, axis, bounds);
        else if (!set_stated_bounds(scope, syn_at(stated, axis), bounds))
            return;
    }
    if (length)
        *bounds = length;
    stmt_emit(scope, stmt);

    const struct expr *value =
        allocation->copies_model ? model : derived_default(scope, object->type);
    if (value && sema_conform(scope, syn->span, object, value)) {
        go_on_if_successful(allocation);
        stmt_emit(scope,
                  stmt_assign(scope->arena, stmt->span, as_allocated(scope->arena, object), value));
    }
}

void allocate_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    struct allocation allocation = {.scope = scope, .stmt = stmt};
    GPtrArray *out = scope->unit->flow->out;

    if (!read_options(&allocation))
        return;
    FOR_EACH (const struct syn, arg, stmt->args) {
        if (arg->kind == SYN_KEYWORD)
            continue;
        stmt_redirect(scope, out);
        if (arg_index > 0)
            go_on_if_successful(&allocation);
        allocate_object(&allocation, arg);
    }
    report_failure(&allocation, out, "Attempt to allocate an allocated object");
}

void allocate_release(struct scope *scope, const struct syn_stmt *stmt)
{
    struct allocation allocation = {.scope = scope, .stmt = stmt};
    GPtrArray *out = scope->unit->flow->out;
    unsigned attributes = stmt->kind == S_NULLIFY ? ATTR_POINTER : ATTR_POINTER | ATTR_ALLOCATABLE;

    if (!read_options(&allocation))
        return;
    FOR_EACH (const struct syn, arg, stmt->args) {
        const struct expr *object =
            arg->kind == SYN_KEYWORD ? NULL : object_of(scope, arg, attributes);

        if (object && stmt->kind == S_NULLIFY) {
            assignment_emit_pointer(scope, stmt->span, object, NULL);
        } else if (object) {
            if (arg_index > 0)
                go_on_if_successful(&allocation);
            struct stmt *release =
                stmt_emit(scope, stmt_new(scope->arena, STMT_DEALLOCATE, stmt->span, 2));
            release->exprs[0] = object;
            release->exprs[1] = allocation.stat;
        }
    }
    report_failure(&allocation, out, "Attempt to deallocate an unallocated object");
}
