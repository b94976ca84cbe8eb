/* Translates the intrinsics that hpf/lower/ leaves for rt/library.h. */
#include "codegen/io/io.h"
#include "codegen/io/operand.h"

/* A pointer to a struct rt_actual. */
static const struct c_expr *array_operand(struct emitter *emitter, struct c_block *block,
                                          const struct expr *array, struct c_block *after)
{
    unsigned scalar_axes = 0;

    if (!io_is_mapped(array))
        return c_call(emitter->arena, "RT_IN_MEMORY", io_datum(emitter, block, array, after));
    for (int axis = 0; array->kind == EXPR_INDEX && axis + 1 < array->n_args; axis++)
        scalar_axes |= (unsigned)(array->args[1 + axis]->rank == 0) << axis;
    return c_call(emitter->arena, "RT_IN_TILES", c_int(emitter->arena, scalar_axes),
                  io_section(emitter, block, array));
}

void io_emit_library_call(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const struct intrinsic *intrinsic = intrinsic_get(call->intrinsic);
    const char *name =
        call->intrinsic == INTRINSIC_RANDOM_NUMBER ? "LIBRARY_RANDOM" : intrinsic->name;
    struct c_block *after = c_block_new(arena);
    const struct c_expr *args[MAX_INTRINSIC_ARGS];

    for (int i = 0; i < call->n_args; i++) {
        const struct expr *arg = call->args[i];
        struct c_block *store = intrinsic->args[i].flags & ARG_OUT ? after : NULL;

        args[i] = !arg ? c_name(arena, "NULL")
                       : (arg->rank > 0 ? array_operand : io_datum)(emitter, block, arg, store);
    }
    name =
        arena_printf(arena, "rt_%s", (char *)arena_own(arena, g_ascii_strdown(name, -1), g_free));
    c_evaluate(block, c_apply(c_name(arena, name), call->n_args, args));
    c_append(block, after);
}
