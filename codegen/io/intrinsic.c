/* Translates STOP, intrinsic subroutines and impure intrinsic functions to calls of rt/fortran/. */
#include "codegen/io/io.h"
#include "codegen/io/operand.h"

void io_emit_stop(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    struct arena *arena = emitter->arena;
    const struct expr *code = stmt->exprs[0];
    const struct c_expr *is_error = c_name(arena, stmt->is_error_stop ? "true" : "false");
    struct string_value text = {c_name(arena, "NULL"), c_int(arena, 0)};

    if (code && code->type.base != TYPE_CHARACTER) {
        c_evaluate(block,
                   c_call(arena, "rt_stop_number", is_error, emit_expr(emitter, block, code)));
        return;
    }
    if (code)
        text = emit_string(emitter, block, code, NULL);
    c_evaluate(block, c_call(arena, "rt_stop_text", is_error, text.data, text.length));
}

/* The call of rt_intrinsic_NAME. "after" gets what must follow it. */
static const struct c_expr *runtime_call(struct emitter *emitter, struct c_block *block,
                                         const struct expr *call, struct c_block *after)
{
    struct arena *arena = emitter->arena;
    const struct intrinsic *intrinsic = intrinsic_get(call->intrinsic);
    const char *name = arena_own(arena, g_ascii_strdown(intrinsic->name, -1), g_free);
    int n_args = intrinsic_n_args(call->intrinsic);
    const struct c_expr **args = ARENA_NEW(arena, const struct c_expr *, n_args);

    for (int i = 0; i < n_args; i++) {
        const struct expr *arg = i < call->n_args ? call->args[i] : NULL;

        args[i] =
            arg ? io_datum(emitter, block, arg, intrinsic->args[i].flags & ARG_OUT ? after : NULL)
                : c_name(arena, "NULL");
    }
    return c_apply(c_name(arena, arena_printf(arena, "rt_intrinsic_%s", name)), n_args, args);
}

static void emit_mvbits(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const struct expr *to = call->args[intrinsic_arg_position(INTRINSIC_MVBITS, "to")];
    const char *name = arena_printf(arena, "rt_mvbits_i%d", to->type.kind);
    const struct c_expr **args = ARENA_NEW(arena, const struct c_expr *, call->n_args);

    for (int i = 0; i < call->n_args; i++)
        args[i] = emit_expr(emitter, block, call->args[i]);
    emit_store(emitter, block, to, c_apply(c_name(arena, name), call->n_args, args));
}

void io_emit_intrinsic_call(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;
    struct c_block *after = c_block_new(arena);

    if (call->intrinsic == INTRINSIC_MVBITS)
        emit_mvbits(emitter, block, call);
    else if (intrinsic_is_library(call->intrinsic) ||
             (call->intrinsic == INTRINSIC_RANDOM_NUMBER && call->args[0]->rank > 0 &&
              io_is_mapped(call->args[0])))
        io_emit_library_call(emitter, block, call);
    else
        c_evaluate(block, runtime_call(emitter, block, call, after));
    c_append(block, after);
}

const struct c_expr *io_emit_intrinsic_function(struct emitter *emitter, struct c_block *block,
                                                const struct expr *call)
{
    struct c_block *after = c_block_new(emitter->arena);
    const struct c_expr *value = runtime_call(emitter, block, call, after);

    value = emit_temporary(emitter, block, emit_type(emitter, call->type), "answer", value);
    c_append(block, after);
    return value;
}
