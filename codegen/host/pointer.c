/* Distributed pointers. Each holds a view of its own, which keeps the elements alive. */
#include "codegen/host/host.h"
#include "hpf/ir/walk.h"

void pointer_assign_mapped(struct emitter *emitter, struct c_block *block, struct holder pointer,
                           const struct expr *target, const struct expr *const *bounds)
{
    struct arena *arena = emitter->arena;
    struct c_expr *lower = c_braces(arena, "const int64_t[]");

    if (expr_is_intrinsic(target, INTRINSIC_NULL)) {
        c_evaluate(block, c_call(arena, "rt_array_free", pointer.object));
        c_assign(block, pointer.object, names_null(emitter));
        return;
    }
    for (int axis = 0; bounds && axis < target->rank; axis++, bounds += 2)
        c_item(lower, emit_expr(emitter, block, *bounds));
    if (has_deferred_length(pointer.symbol))
        c_assign(block, pointer.length, emit_length(emitter, block, target));
    c_evaluate(block, c_call(arena, "rt_array_point", c_address(pointer.object),
                             c_address(mapped_part(emitter, block, "struct rt_part", target)),
                             bounds ? lower : names_null(emitter)));
}

/* What is distributed is never associated with what is not. */
const struct c_expr *pointer_compare_mapped(struct emitter *emitter, struct c_block *block,
                                            const char *function, const struct expr *a,
                                            const struct expr *b, bool otherwise)
{
    if (!mapped_is_part(a) || !mapped_is_part(b))
        return c_int(emitter->arena, otherwise);
    return c_call(emitter->arena, function,
                  c_address(mapped_part(emitter, block, "struct rt_part", a)),
                  c_address(mapped_part(emitter, block, "struct rt_part", b)));
}
