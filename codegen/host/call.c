/* Calls of the program's own procedures, of dummy procedures and of foreign ones. */
#include "codegen/host/host.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/effects.h"

struct call {
    struct emitter *emitter;
    struct c_block *block, *after;
    const struct expr *expr;
    const struct procedure *interface; /* NULL if nothing is known */
    bool is_bind_c;
    const char *result_type;
    GPtrArray *arguments; /* struct argument, as C passes them */
};

static struct argument *add_argument(struct call *call, const struct symbol *dummy,
                                     const struct expr *actual, bool is_written)
{
    struct argument *argument = ARENA_NEW(call->emitter->arena, struct argument, 1);

    *argument = (struct argument){.dummy = dummy, .actual = actual, .is_written = is_written};
    argument_pass(call->emitter, call->block, argument, call->after);
    g_ptr_array_add(call->arguments, argument);
    return argument;
}

static void add_hidden(struct call *call, const struct argument *argument)
{
    const char *type = signature_hidden_type(argument->dummy, call->is_bind_c);

    if (!type)
        return;

    struct argument *hidden = ARENA_NEW(call->emitter->arena, struct argument, 1);

    *hidden = (struct argument){.type = type, .value = argument->hidden, .passing = PASS_VALUE};
    g_ptr_array_add(call->arguments, hidden);
}

static bool may_write(const struct call *call, const struct symbol *dummy, int position)
{
    const struct expr *actual = call->expr->args[position];
    const struct symbol *base = actual ? expr_base(actual) : NULL;

    if (!base || has_attribute(base, ATTR_CONSTANT) || has_attribute(dummy, ATTR_VALUE))
        return false;
    return effects_writes_argument(call->emitter->host->effects, call->expr, position);
}

static void add_actuals(struct call *call)
{
    const GPtrArray *dummies = call->interface ? call->interface->dummies : NULL;
    int n_dummies = dummies ? (int)dummies->len : 0;
    guint first = call->arguments->len;

    for (int i = 1; i < MAX(call->expr->n_args, n_dummies + 1); i++) {
        const struct expr *actual = i < call->expr->n_args ? call->expr->args[i] : NULL;
        const struct symbol *dummy = i <= n_dummies ? dummies->pdata[i - 1] : NULL;

        if (!dummy && !actual)
            continue;
        if (!dummy)
            dummy = argument_implied_dummy(call->emitter, actual);
        add_argument(call, dummy, actual, actual && may_write(call, dummy, i));
    }
    for (guint i = first, end = call->arguments->len; i < end; i++)
        add_hidden(call, call->arguments->pdata[i]);
}

const struct c_expr *call_procedure_pointer(struct emitter *emitter, struct c_block *block,
                                            const struct expr *procedure)
{
    if (procedure->kind == EXPR_VARIABLE)
        return names_expr(emitter, procedure->symbol);
    if (procedure->kind == EXPR_COMPONENT)
        return c_cast("rt_procedure", c_member(emit_expr(emitter, block, procedure->args[0]),
                                               procedure->symbol->name));
    if (!procedure->procedure->body)
        foreign_prototype(emitter, procedure->procedure, "void", NULL);
    return c_cast("rt_procedure",
                  c_name(emitter->arena, procedure_name(emitter, procedure->procedure)));
}

static const char *pointer_type(const struct call *call)
{
    g_autoptr(GString) types = g_string_new(NULL);

    FOR_EACH (const struct argument, argument, call->arguments)
        g_string_append_printf(types, "%s%s", argument_index > 0 ? ", " : "", argument->type);
    return arena_printf(call->emitter->arena, "%s (*)(%s)", call->result_type,
                        types->len > 0 ? types->str : "void");
}

/* Whether the callee is declared with just the types that this call has. */
static bool agrees(const struct call *call, const struct procedure *callee)
{
    struct emitter *emitter = call->emitter;

    if (!callee->body) {
        const struct c_stmt *prototype =
            foreign_prototype(emitter, callee, call->result_type, call->arguments);

        if (prototype->parameters->stmts->len != call->arguments->len)
            return false;
        FOR_EACH (const struct c_stmt, parameter, prototype->parameters->stmts)
            if (strcmp(parameter->type,
                       ((struct argument *)call->arguments->pdata[parameter_index])->type) != 0)
                return false;
        return strcmp(prototype->type, call->result_type) == 0;
    }

    const GPtrArray *parameters = signature_parameters(emitter, callee);

    if (parameters->len != call->arguments->len)
        return false;
    FOR_EACH (const struct parameter, parameter, parameters)
        if (strcmp(parameter->type,
                   ((struct argument *)call->arguments->pdata[parameter_index])->type) != 0)
            return false;
    return strcmp(signature_result_type(emitter, callee->result, callee->is_bind_c),
                  call->result_type) == 0;
}

/* Old programs pass reals as integers and the like, which the C compiler must not get to see. */
static const struct c_expr *invocation(const struct call *call)
{
    struct emitter *emitter = call->emitter;
    const struct expr *callee = call->expr->args[0];
    const struct c_expr **values =
        ARENA_NEW(emitter->arena, const struct c_expr *, call->arguments->len + 1);
    const struct c_expr *function;

    FOR_EACH (const struct argument, argument, call->arguments)
        values[argument_index] = argument->value;
    if (callee->kind == EXPR_PROCEDURE && agrees(call, callee->procedure))
        function = c_name(emitter->arena, procedure_name(emitter, callee->procedure));
    else if (callee->kind == EXPR_PROCEDURE)
        function = c_cast(pointer_type(call),
                          c_call(emitter->arena, "rt_opaque",
                                 call_procedure_pointer(emitter, call->block, callee)));
    else
        function = c_cast(pointer_type(call), call_procedure_pointer(emitter, call->block, callee));
    return c_apply(function, (int)call->arguments->len, values);
}

/* Make the call. Return its value, which is the call itself only if nothing has to follow it. */
static const struct c_expr *invoke(struct call *call, bool may_defer)
{
    struct emitter *emitter = call->emitter;
    struct arena *arena = emitter->arena;
    bool runs_once = foreign_runs_once(emitter, call->expr, call->arguments);
    struct c_block *block = call->block;
    struct c_block *sharing = c_block_new(arena);

    if (runs_once)
        foreign_locate(emitter, block, sharing, call->arguments);

    const struct c_expr *invoked = invocation(call);
    const struct c_expr *result = NULL;
    bool is_watched = !runs_once && probe_watches(emitter, call->expr);

    if (strcmp(call->result_type, "void") != 0) {
        if (may_defer && !runs_once && !is_watched && c_block_is_empty(call->after))
            return invoked;
        result = emit_temporary(emitter, block, call->result_type, "result", NULL);
    }
    if (is_watched)
        probe_watch_call(emitter, block, sharing, call->expr, call->arguments, result);
    if (runs_once)
        block = c_if(block, c_call0(arena, "rt_alone_begin"))->body;
    c_evaluate(block, result ? c_binary(C_ASSIGN, result, invoked) : invoked);
    if (runs_once)
        c_evaluate(call->block, c_call0(arena, "rt_alone_end"));
    if (runs_once && result)
        c_evaluate(call->block, c_call(arena, "rt_broadcast", c_address(result),
                                       c_sizeof(arena, call->result_type)));
    c_append(call->block, sharing);
    c_append(call->block, call->after);
    return result;
}

/* The result as this call sees it, which in old programs need not be how the callee does. */
static const struct symbol *result_of(const struct call *call)
{
    const struct symbol *declared = call->interface ? call->interface->result : NULL;

    if (call->expr->type.base == TYPE_NONE ||
        (declared && (is_dynamic(declared) || declared->rank > 0)))
        return declared;
    return symbol_new(call->emitter->program, "result", call->expr->type);
}

/* Call a function whose result goes into the variable "variable". */
static void call_into(struct call *call, const struct symbol *result, const struct expr *variable)
{
    struct emitter *emitter = call->emitter;
    bool is_hidden = signature_hides_result(result, call->is_bind_c);

    if (is_hidden)
        add_hidden(call, add_argument(call, result, variable, true));
    add_actuals(call);

    const struct c_expr *value = invoke(call, true);

    if (!is_hidden) {
        const struct c_expr *object = holder_of(emitter, call->block, variable).object;

        c_assign(call->block, is_dynamic(result) ? object : c_deref(object), value);
    }
}

/* A pointer, allocatable or character result reaches its target through a variable like it. */
static void call_through_variable(struct call *call, const struct symbol *result,
                                  const struct expr *target, bool is_pointer)
{
    struct emitter *emitter = call->emitter;
    struct type type = call->expr->type;

    if (has_deferred_length(result))
        type.length = NULL;
    else if (type.base == TYPE_CHARACTER && !type.length)
        type.length = expr_intrinsic(emitter->arena, INTRINSIC_LEN, TYPE_INT8, 1, &target);

    const struct expr *variable =
        expr_variable(emitter->arena, argument_new_like(emitter, call->block, result, type));

    call_into(call, result, variable);
    if (is_pointer)
        assign_pointer(emitter, call->block, target, variable);
    else if (target->rank > 0 && has_attribute(result, ATTR_ALLOCATABLE) &&
             target->kind != EXPR_INDEX && has_attribute(target->symbol, ATTR_ALLOCATABLE))
        allocate_move(emitter, call->block, variable, target);
    else
        assign_value(emitter, call->block, target, variable);
}

void call_emit(struct emitter *emitter, struct c_block *block, const struct expr *expr,
               const struct expr *target, bool is_pointer)
{
    const struct procedure *interface = expr_callee(expr);
    struct call call = {
        .emitter = emitter,
        .block = block,
        .after = c_block_new(emitter->arena),
        .expr = expr,
        .interface = interface,
        .is_bind_c = interface && interface->is_bind_c,
        .arguments = arena_list(emitter->arena),
    };
    const struct symbol *result = result_of(&call);

    call.result_type = signature_result_type(emitter, result, call.is_bind_c);
    if (!target || !result) {
        add_actuals(&call);
        invoke(&call, false);
    } else if (is_dynamic(result) || (result->rank == 0 && result->type.base == TYPE_CHARACTER)) {
        call_through_variable(&call, result, target, is_pointer);
    } else if (result->rank > 0) {
        call_into(&call, result, target);
    } else {
        add_actuals(&call);
        assign_owned(emitter, block, target,
                     invoke(&call, target->kind == EXPR_VARIABLE && !is_dynamic(target->symbol) &&
                                       result->type.base != TYPE_DERIVED));
    }
}
