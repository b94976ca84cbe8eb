/* The intrinsics that ask about an object and not for its value. */
#include "codegen/host/host.h"
#include "hpf/ir/walk.h"

static const struct c_expr *is_set(struct emitter *emitter, const struct c_expr *pointer)
{
    return c_binary(C_NE, pointer, names_null(emitter));
}

const struct c_expr *inquiry_is_present(struct emitter *emitter, const struct symbol *dummy)
{
    const struct c_expr *flag = g_hash_table_lookup(emitter->host->presences, dummy);

    if (dummy->storage != STORAGE_DUMMY)
        return c_int(emitter->arena, 1);
    return flag ? flag : is_set(emitter, names_expr(emitter, dummy));
}

static const struct c_expr *is_allocated(struct emitter *emitter, struct c_block *block,
                                         const struct expr *object)
{
    if (expr_is_intrinsic(object, INTRINSIC_NULL))
        return c_int(emitter->arena, 0);
    return is_set(emitter, holder_data(holder_of(emitter, block, object)));
}

static const struct c_expr *is_associated(struct emitter *emitter, struct c_block *block,
                                          const struct expr *pointer, const struct expr *target)
{
    const struct c_expr *is_defined = is_allocated(emitter, block, pointer);

    if (!target || c_is_int(is_defined, 0))
        return is_defined;
    if (expr_is_intrinsic(target, INTRINSIC_NULL))
        return c_int(emitter->arena, 0);

    if (mapped_is_part(pointer) || mapped_is_part(target))
        return pointer_compare_mapped(emitter, block, "rt_array_is_associated", pointer, target,
                                      false);

    struct reference own = reference_of(emitter, block, pointer, NULL);
    struct reference other = reference_of(emitter, block, target, NULL);

    if (pointer->rank > 0)
        return c_call(emitter->arena, "rt_same_elements",
                      c_address(holder_of(emitter, block, pointer).object),
                      array_described(emitter, block, &other));
    if (own.length)
        is_defined =
            c_binary(C_AND, is_defined, c_binary(C_GT, own.length, c_int(emitter->arena, 0)));
    return c_binary(C_AND, is_defined, c_binary(C_EQ, own.address, other.address));
}

static const struct c_expr *is_contiguous(struct emitter *emitter, struct c_block *block,
                                          const struct expr *array)
{
    struct reference reference = reference_of(emitter, block, array, NULL);

    if (reference.is_contiguous)
        return c_int(emitter->arena, 1);
    return c_call(emitter->arena, "rt_is_contiguous", array_described(emitter, block, &reference));
}

static const struct c_expr *bound(struct emitter *emitter, struct c_block *block,
                                  const struct expr *call)
{
    struct reference shape = reference_shape(emitter, block, call->args[0]);
    const struct reference_axis *axis = &shape.axes[call->args[1]->integer - 1];
    const struct c_expr *value = call->intrinsic == INTRINSIC_LBOUND ? axis->lower : axis->upper;

    return value ? value : c_int(emitter->arena, -1);
}

/* An inquiry whose answer is a number, as an int64_t. */
static const struct c_expr *measure(struct emitter *emitter, struct c_block *block,
                                    const struct expr *call)
{
    const struct expr *object = call->args[0];

    switch (call->intrinsic) {
    case INTRINSIC_LEN:
        return emit_length(emitter, block, object);
    case INTRINSIC_LBOUND:
    case INTRINSIC_UBOUND:
        return bound(emitter, block, call);
    case INTRINSIC_SIZEOF:
        return c_multiply(emit_element_count(emitter, block, object),
                          emit_element_size(emitter, block, object));
    case INTRINSIC_STORAGE_SIZE:
        return c_multiply(emit_element_size(emitter, block, object),
                          c_int(emitter->arena, CHAR_BIT));
    case INTRINSIC_LOC:
        if (argument_is_procedure(object))
            return argument_give_away(emitter, block, object);
        if (expr_base(object) && expr_base(object)->mapping)
            return host_refuse(emitter, "the address of distributed data");
        return reference_of(emitter, block, object, NULL).address;
    default:
        return host_refuse(emitter, arena_printf(emitter->arena, "'%s' here",
                                                 intrinsic_get(call->intrinsic)->name));
    }
}

const struct c_expr *inquiry_emit(struct emitter *emitter, struct c_block *block,
                                  const struct expr *call)
{
    const struct c_expr *value;

    switch (call->intrinsic) {
    case INTRINSIC_ALLOCATED:
        return is_allocated(emitter, block, call->args[0]);
    case INTRINSIC_ASSOCIATED:
        return is_associated(emitter, block, call->args[0], call->args[1]);
    case INTRINSIC_ARE_DISTINCT:
        return pointer_compare_mapped(emitter, block, "rt_array_are_distinct", call->args[0],
                                      call->args[1], true);
    case INTRINSIC_PRESENT:
        return inquiry_is_present(emitter, call->args[0]->symbol);
    case INTRINSIC_IS_CONTIGUOUS:
        return is_contiguous(emitter, block, call->args[0]);
    default:
        value = measure(emitter, block, call);
        return value->kind == C_INTEGER && call->type.kind < 8
                   ? value
                   : c_cast(emit_type(emitter, call->type), value);
    }
}
