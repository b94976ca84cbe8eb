/* Replicated arrays as a whole: their sizes, their descriptors and contiguous copies of them. */
#include "codegen/host/host.h"

static const char *const type_codes[] = {
    [TYPE_NONE] = "0",
    [TYPE_INTEGER] = "RT_TYPE_INTEGER",
    [TYPE_REAL] = "RT_TYPE_REAL",
    [TYPE_COMPLEX] = "RT_TYPE_COMPLEX",
    [TYPE_LOGICAL] = "RT_TYPE_LOGICAL",
    [TYPE_CHARACTER] = "RT_TYPE_CHARACTER",
    [TYPE_DERIVED] = "RT_TYPE_DERIVED",
};

const struct c_expr *array_descriptor(struct emitter *emitter, const char *type,
                                      const struct reference *array)
{
    struct arena *arena = emitter->arena;
    struct c_expr *descriptor = c_braces(arena, type);
    struct c_expr *dims = c_braces(arena, NULL);
    const struct c_expr *size = reference_element_size(emitter, array);
    const struct c_expr *offset = c_int(arena, 0);

    for (int axis = 0; axis < array->rank; axis++) {
        const struct reference_axis *own = &array->axes[axis];
        const struct c_expr *upper = own->upper ? own->upper : c_int(arena, -1);

        c_item(dims, c_list(arena, NULL, C_LIST(own->stride, own->lower, upper)));
        offset = c_subtract(offset, c_multiply(own->lower, widened(own->stride)));
    }
    c_field(descriptor, "data", array->address);
    c_field(descriptor, "offset", array->offset ? array->offset : offset);
    c_field(descriptor, "dtype",
            c_list(arena, NULL,
                   C_LIST(size, c_int(arena, 0), c_int(arena, array->rank),
                          c_name(arena, type_codes[array->type.base]))));
    c_field(descriptor, "span", array->span ? array->span : size);
    c_field(descriptor, "dim", dims);
    return descriptor;
}

const struct c_expr *array_described(struct emitter *emitter, struct c_block *block,
                                     const struct reference *array)
{
    return c_address(emit_temporary(emitter, block, types_descriptor(emitter, array->rank),
                                    "section", array_descriptor(emitter, NULL, array)));
}

/* The address of a variable to own a copy of "descriptor", which "after" stores back. */
static const struct c_expr *copy_owner(struct emitter *emitter, struct c_block *block,
                                       const struct c_expr *descriptor, struct c_block *after)
{
    const struct c_expr *copy =
        variables_on_heap(emitter, block, "void", emit_fresh(emitter, "copy"), NULL);

    if (after)
        c_evaluate(after, c_call(emitter->arena, "rt_unpack", descriptor, copy));
    return c_address(copy);
}

const struct c_expr *array_describe(struct emitter *emitter, struct c_block *block,
                                    const struct reference *array, bool contiguous,
                                    struct c_block *after)
{
    const struct c_expr *descriptor = array_described(emitter, block, array);

    if (array->is_contiguous || (!contiguous && !array->span))
        return descriptor;

    const char *type = types_descriptor(emitter, array->rank);
    const struct c_expr *result = c_address(emit_temporary(emitter, block, type, "actual", NULL));
    const struct c_expr *copy = copy_owner(emitter, block, descriptor, after);

    c_evaluate(block, c_call(emitter->arena, "rt_redescribe", result, descriptor,
                             c_int(emitter->arena, contiguous), copy));
    return result;
}

const struct c_expr *array_pack(struct emitter *emitter, struct c_block *block,
                                const struct reference *array, struct c_block *after)
{
    if (array->is_contiguous)
        return array->address;

    const struct c_expr *descriptor = array_described(emitter, block, array);
    const struct c_expr *copy = copy_owner(emitter, block, descriptor, after);

    return emit_temporary(emitter, block, types_pointer(emitter, emit_type(emitter, array->type)),
                          "packed", c_call(emitter->arena, "rt_pack", descriptor, copy));
}

/* Copies are stored back from the inside out: first into a mapped array's copy, then from that. */
static const struct c_expr *pass_array(struct emitter *emitter, struct c_block *block,
                                       const struct expr *array, bool wants_descriptor,
                                       struct c_block *after)
{
    struct c_block *outer = after ? c_block_new(emitter->arena) : NULL;
    struct reference reference = reference_of(emitter, block, array, outer);
    const struct c_expr *result = wants_descriptor
                                      ? array_describe(emitter, block, &reference, false, after)
                                      : array_pack(emitter, block, &reference, after);

    if (after)
        c_append(after, outer);
    return result;
}

const struct c_expr *emit_data(struct emitter *emitter, struct c_block *block,
                               const struct expr *array, struct c_block *after)
{
    return pass_array(emitter, block, array, false, after);
}

const struct c_expr *emit_descriptor(struct emitter *emitter, struct c_block *block,
                                     const struct expr *array, struct c_block *after)
{
    return pass_array(emitter, block, array, true, after);
}

const struct c_expr *emit_element_size(struct emitter *emitter, struct c_block *block,
                                       const struct expr *expr)
{
    if (expr->type.base == TYPE_CHARACTER)
        return emit_length(emitter, block, expr);
    return c_sizeof(emitter->arena, emit_type(emitter, expr->type));
}

const struct c_expr *emit_element_count(struct emitter *emitter, struct c_block *block,
                                        const struct expr *expr)
{
    if (expr->rank == 0)
        return c_int(emitter->arena, 1);

    struct reference shape = reference_shape(emitter, block, expr);

    return reference_count(emitter, &shape);
}
