/* Calls of user procedures. Each function result goes to a variable that the caller shapes, and an
 * array function that only this program calls becomes a subroutine, which later passes can inline.
 */
#include "hpf/ir/mapping.h"
#include "hpf/lower/lowerer.h"

/* ---- Functions that become subroutines ---- */

static bool is_convertible(const struct procedure *function)
{
    const struct symbol *result = function->result;

    if (!function->body || !result || result->rank == 0 || result->attributes & ATTR_POINTER ||
        result->overlay || (result->type.base == TYPE_CHARACTER && !result->type.length))
        return false;

    /* Foreign code may call an external function, unless its arguments are distributed. */
    bool is_private = function->host || !function->link_name ||
                      strstr(function->link_name, "_MOD_") || result->mapping;

    FOR_EACH (struct symbol, dummy, function->dummies)
        is_private |= dummy->mapping != NULL;
    return is_private;
}

static bool drop_if_passed(const struct expr *expr, void *subroutines)
{
    for (int i = expr->kind == EXPR_CALL; i < expr->n_args; i++)
        if (expr->args[i] && expr->args[i]->kind == EXPR_PROCEDURE)
            g_hash_table_remove(subroutines, expr->args[i]->procedure);
    return true;
}

void lower_choose_subroutines(struct lowerer *l)
{
    FOR_EACH (struct procedure, procedure, l->program->procedures)
        if (is_convertible(procedure))
            g_hash_table_add(l->subroutines, procedure);
    FOR_EACH (struct procedure, procedure, l->program->procedures)
        FOR_EACH (struct stmt, stmt, procedure->body)
            stmt_walk_exprs(stmt, drop_if_passed, l->subroutines);
}

void lower_convert_subroutines(struct lowerer *l)
{
    FOR_EACH (struct procedure, procedure, l->program->procedures) {
        if (!g_hash_table_contains(l->subroutines, procedure))
            continue;
        procedure->result->storage = STORAGE_DUMMY;
        procedure->result->attributes |= ATTR_INTENT_OUT;
        g_ptr_array_add(procedure->dummies, procedure->result);
        procedure->result = NULL;
    }
}

/* ---- The callee's specification expressions, in the caller's terms ---- */

struct binding {
    struct lowerer *lowerer;
    const struct procedure *callee;
    const struct expr *call;
};

static const struct expr *bind_node(const struct expr *expr, void *user);

static const struct expr *bind_all(struct binding *b, const struct expr *expr)
{
    return expr_rewrite(b->lowerer->arena, expr, bind_node, b);
}

/* Whether "expr" is a dummy argument. Its actual may be absent. */
static bool find_actual(const struct binding *b, const struct expr *expr,
                        const struct expr **actual)
{
    guint position = 0;

    if (!expr || expr->kind != EXPR_VARIABLE ||
        !g_ptr_array_find(b->callee->dummies, expr->symbol, &position))
        return false;
    *actual = (int)position + 1 < b->call->n_args ? b->call->args[position + 1] : NULL;
    return true;
}

static struct range dummy_bounds(struct binding *b, const struct symbol *dummy,
                                 const struct expr *actual, int axis)
{
    struct lowerer *l = b->lowerer;
    const struct expr *first = lower_prepare(l, bind_all(b, dummy->lower[axis]));
    const struct expr *extent = axis < actual->rank ? expr_extent(l->arena, actual, axis) : first;
    const struct expr *last = dummy->upper[axis]
                                  ? lower_prepare(l, bind_all(b, dummy->upper[axis]))
                                  : expr_offset(l->arena, apply(l, first, OP_ADD, extent), -1);

    return (struct range){first, last, number(l, 1)};
}

/* A copy of an actual argument that has the dummy's bounds. */
static const struct expr *dummy_view(struct binding *b, const struct symbol *dummy,
                                     const struct expr *actual)
{
    struct lowerer *l = b->lowerer;
    struct range bounds[MAX_RANK];

    for (int axis = 0; axis < dummy->rank; axis++)
        bounds[axis] = dummy_bounds(b, dummy, actual, axis);

    const struct expr *view =
        lower_array(l, dummy->name, lower_type(l, actual), dummy->rank, bounds);
    const struct expr *shape = expr_intrinsic(l->arena, INTRINSIC_SHAPE, TYPE_INT4, 1, &view);

    if (actual->rank == 0)
        diag_unsupported(l->program->diags, l->span,
                         "an element passed for the array '%s', which the shape of the result of "
                         "'%s' depends on",
                         dummy->name, b->callee->name);
    else
        lower_fill(l, view,
                   lower_prepare(l, expr_intrinsic(l->arena, INTRINSIC_RESHAPE, actual->type, 2,
                                                   EXPRS(actual, shape))));
    return view;
}

static const struct expr *bind_dummy(struct binding *b, const struct symbol *dummy,
                                     const struct expr *actual)
{
    struct lowerer *l = b->lowerer;

    /* What depends on an absent argument is not used, so any variable of its kind will do. */
    if (!actual)
        return lower_deferred(l, dummy->name, dummy->type, dummy->rank, ATTR_ALLOCATABLE);
    if (dummy->rank > 0)
        return dummy->shape == SHAPE_DEFERRED ? actual : dummy_view(b, dummy, actual);
    if (dummy->type.base == TYPE_CHARACTER && dummy->type.length)
        return expr_substring(l->arena, actual, number(l, 1), bind_all(b, dummy->type.length));
    return actual;
}

static const struct expr *bind_inquiry(struct binding *b, const struct expr *inquiry,
                                       const struct expr *actual)
{
    struct lowerer *l = b->lowerer;
    const struct symbol *dummy = inquiry->args[0]->symbol;

    if (inquiry->intrinsic == INTRINSIC_PRESENT && !has_attribute(actual, ATTR_OPTIONAL))
        return expr_logical(l->arena, actual != NULL);
    if (!actual)
        return NULL;
    if (inquiry->intrinsic == INTRINSIC_UBOUND && dummy->shape == SHAPE_ASSUMED)
        return expr_convert(
            l->arena, inquiry->type,
            dummy_bounds(b, dummy, actual, (int)inquiry->args[1]->integer - 1).last);
    if (inquiry->intrinsic == INTRINSIC_LEN || inquiry->intrinsic == INTRINSIC_PRESENT)
        return expr_rebuild(l->arena, inquiry, &actual);
    return NULL;
}

static const struct expr *bind_node(const struct expr *expr, void *user)
{
    struct binding *b = user;
    const struct expr *actual = NULL;

    if (find_actual(b, expr, &actual))
        return bind_dummy(b, expr->symbol, actual);
    if (expr->kind == EXPR_INTRINSIC && expr->n_args > 0 && find_actual(b, expr->args[0], &actual))
        return bind_inquiry(b, expr, actual);
    FOR_EACH (const struct stmt, specification, b->callee->specifications)
        if (expr->kind == EXPR_VARIABLE && specification->exprs[0]->symbol == expr->symbol)
            return bind_all(b, specification->exprs[1]);
    return NULL;
}

static const struct expr *evaluate(struct lowerer *l, const struct expr *call,
                                   const struct expr *specification)
{
    return lower_prepare(l, bind_all(&(struct binding){l, expr_callee(call), call}, specification));
}

static const struct symbol *result_of(const struct expr *call)
{
    return expr_callee(call) ? expr_callee(call)->result : NULL;
}

bool lower_result_bounds(struct lowerer *l, const struct expr *call, struct range *bounds)
{
    const struct symbol *result = result_of(call);

    if (result && result->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER))
        return false;
    for (int axis = 0; result && axis < result->rank; axis++) {
        bounds[axis] = (struct range){evaluate(l, call, result->lower[axis]),
                                      evaluate(l, call, result->upper[axis]), number(l, 1)};
        if (expr_is_integer(bounds[axis].first, 1))
            bounds[axis] = lower_counting(l, bounds[axis].last);
    }
    return true;
}

/* ---- Calls ---- */

const struct expr *lower_arguments(struct lowerer *l, const struct expr *call)
{
    const struct expr **args = ARENA_NEW(l->arena, const struct expr *, call->n_args);
    const struct symbol *result = call->kind == EXPR_CALL ? result_of(call) : NULL;

    for (int i = 0; i < call->n_args; i++)
        args[i] = (lower_is_elemental(call) ? lower_prepare : lower_actual)(l, call->args[i]);
    call = expr_rebuild(l->arena, call, args);
    if (!result || call->type.base != TYPE_CHARACTER || call->type.length)
        return call;

    struct expr measured = *call;

    measured.type.length = evaluate(l, call, result->type.length);
    return expr_rebuild(l->arena, &measured, call->args);
}

void lower_call_into(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct procedure *callee = expr_callee(call);

    if (!g_hash_table_contains(l->subroutines, callee)) {
        lower_set(l, target, call);
        return;
    }

    struct expr *subroutine =
        expr_new(l->arena, EXPR_CALL, (struct type){0}, (int)callee->dummies->len + 2);

    subroutine->span = call->span;
    for (int i = 0; i < MIN(call->n_args, subroutine->n_args); i++)
        subroutine->args[i] = call->args[i];
    subroutine->args[subroutine->n_args - 1] = target;
    lower_emit_call(l, subroutine);
}

static const char *callee_name(const struct expr *call)
{
    return call->args[0]->kind == EXPR_PROCEDURE ? call->args[0]->procedure->name
                                                 : call->args[0]->symbol->name;
}

/* A result that is aligned with a dummy argument lies with the actual one. */
static struct mapping *result_mapping(struct lowerer *l, const struct expr *call,
                                      const struct range *bounds)
{
    const struct symbol *result = result_of(call);

    if (!result || !result->mapping)
        return NULL;
    FOR_EACH (const struct symbol, dummy, expr_callee(call)->dummies) {
        const struct expr *actual =
            (int)dummy_index + 1 < call->n_args ? call->args[dummy_index + 1] : NULL;
        bool is_aligned = actual && actual->rank == result->rank && dummy->rank == result->rank &&
                          dummy->mapping && dummy->mapping->template == result->mapping->template;

        for (int axis = 0; is_aligned && axis < result->rank; axis++)
            is_aligned = dummy->mapping->axes[axis].template_axis ==
                         result->mapping->axes[axis].template_axis;
        if (is_aligned)
            return lower_mapping_like(l, actual, bounds, NULL);
    }
    return NULL;
}

/* The temporary for a result that has a distribution of its own gets its formats. */
static const struct expr *result_variable(struct lowerer *l, const struct expr *call,
                                          const struct range *bounds)
{
    const struct symbol *declared = result_of(call);
    struct mapping *mapping = bounds ? result_mapping(l, call, bounds) : NULL;
    const bool has_own = !mapping && declared && declared->mapping &&
                         !declared->mapping->template->model && !expr_callee(call)->is_pure &&
                         g_hash_table_contains(l->subroutines, expr_callee(call));

    if (has_own)
        mapping =
            memcpy(ARENA_NEW(l->arena, struct mapping, 1), declared->mapping, sizeof *mapping);
    for (int axis = 0; has_own && axis < call->rank; axis++)
        mapping->axes[axis].offset = number(l, 0);

    const struct expr *result =
        bounds ? lower_mapped_array(l, callee_name(call), call->type, call->rank, bounds, mapping)
               : lower_deferred(l, callee_name(call), call->type, call->rank,
                                declared->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE));

    if (has_own && call->type.base < TYPE_CHARACTER) {
        *mapping = mapping_with_formats(l->arena, result->symbol, declared->mapping);
        result->symbol->mapping = mapping;
    }
    return result;
}

const struct expr *lower_call_result(struct lowerer *l, const struct expr *call)
{
    const bool is_pointer = result_of(call) && result_of(call)->attributes & ATTR_POINTER;
    struct range bounds[MAX_RANK];
    const struct expr *result =
        result_variable(l, call, lower_result_bounds(l, call, bounds) ? bounds : NULL);

    (is_pointer ? lower_point : lower_call_into)(l, result, call);
    return result;
}

/* ---- Elemental calls ---- */

/* Make the call for one element, with the arguments from "position" on still to be taken. An
 * optional array has no elements if it is absent, so each one doubles the calls.
 */
static void call_one(struct lowerer *l, const struct expr *call, const struct position *at,
                     int position, const struct expr *result)
{
    while (position < call->n_args && (!call->args[position] || call->args[position]->rank == 0))
        position++;
    if (position == call->n_args) {
        if (result)
            lower_set(l, result, call);
        else
            lower_emit_call(l, call);
        return;
    }

    const struct expr *array = call->args[position];
    g_autofree const struct expr **args =
        g_memdup2(call->args, sizeof *args * (size_t)call->n_args);
    const struct symbol *dummy =
        call->kind == EXPR_CALL ? expr_callee(call)->dummies->pdata[position - 1] : NULL;

    if (has_attribute(array, ATTR_OPTIONAL) && dummy && dummy->attributes & ATTR_OPTIONAL) {
        const struct stmt *test = lower_enter_if(l, negation(l, ask(l, INTRINSIC_PRESENT, array)));

        args[position] = NULL;
        call_one(l, expr_rebuild(l->arena, call, args), at, position + 1, result);
        lower_enter(l, test->orelse);
    }
    args[position] = lower_element(l, array, at);
    call_one(l, expr_rebuild(l->arena, call, args), at, position + 1, result);
}

const struct expr *lower_call_element(struct lowerer *l, const struct expr *call,
                                      const struct position *at)
{
    const struct expr *result =
        call->type.base == TYPE_NONE ? NULL : lower_scalar(l, callee_name(call), call->type);
    const struct cursor outside = l->at;

    call_one(l, call, at, 0, result);
    l->at = outside;
    return result;
}

bool lower_call_writes(const struct expr *call, int position)
{
    if (!call->args[position] || !expr_base(call->args[position]))
        return false;
    if (call->kind == EXPR_INTRINSIC)
        return intrinsic_get(call->intrinsic)->args[position].flags & ARG_OUT;

    const struct procedure *callee = expr_callee(call);

    if (position == 0 || !callee || !callee->dummies || position > (int)callee->dummies->len)
        return position > 0;

    const struct symbol *dummy = callee->dummies->pdata[position - 1];

    return dummy->attributes & ATTR_INTENT_OUT ||
           !(dummy->attributes & (ATTR_INTENT_IN | ATTR_VALUE));
}

/* An input of an elemental subroutine, copied if the calls for other elements may change it. */
static const struct expr *stable_input(struct lowerer *l, const struct expr *call, int position)
{
    const struct expr *input = call->args[position];

    for (int i = 0; i < call->n_args && !lower_call_writes(call, position); i++)
        if (lower_call_writes(call, i) && !expr_equal(input, call->args[i]) &&
            lower_may_read(l, input, call->args[i]))
            return input->rank ? lower_materialise(l, input) : lower_variable(l, "input", input);
    return input;
}

void lower_subroutine_call(struct lowerer *l, const struct expr *call)
{
    const struct expr **args = ARENA_NEW(l->arena, const struct expr *, call->n_args);
    const struct expr *model = NULL;
    struct position at[MAX_RANK];

    call = lower_arguments(l, call);
    for (int i = 0; lower_is_elemental(call) && i < call->n_args; i++)
        if (call->args[i] && call->args[i]->rank > 0 &&
            (!model || has_attribute(model, ATTR_OPTIONAL)))
            model = call->args[i];
    if (!model) {
        lower_emit_call(l, call);
        return;
    }
    for (int i = 0; i < call->n_args; i++)
        args[i] = i == 0 && call->kind == EXPR_CALL ? call->args[0] : stable_input(l, call, i);
    call = expr_rebuild(l->arena, call, args);
    lower_enter_array(l, model, NULL, IN_ORDER, at);
    lower_call_element(l, call, at);
}
