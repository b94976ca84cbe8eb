/* Mapped arrays outside regions: filling them, and copying their elements. */
#include "codegen/host/host.h"
#include "hpf/ir/walk.h"

const struct c_expr *emit_mapped(struct emitter *emitter, const struct symbol *symbol)
{
    return holder_of_symbol(emitter, symbol).object;
}

const struct c_expr *mapped_box(struct arena *arena, const char *type, int rank,
                                const struct c_expr *const *lower,
                                const struct c_expr *const *upper)
{
    struct c_expr *braces = c_braces(arena, type);

    c_field(braces, "lo", c_list(arena, NULL, rank, lower));
    c_field(braces, "hi", c_list(arena, NULL, rank, upper));
    return braces;
}

void mapped_initialise(struct emitter *emitter, struct c_block *block, const struct symbol *symbol)
{
    struct arena *arena = emitter->arena;
    const struct expr *value = symbol->initial;
    const struct c_expr *array = emit_mapped(emitter, symbol);

    if (value && value->kind == EXPR_ARRAY) {
        struct c_expr *steps = c_braces(arena, "const int64_t[]");

        for (int axis = 0; axis < symbol->rank; axis++)
            c_item(steps, c_int(arena, 1));
        c_evaluate(block,
                   c_call(arena, "rt_array_scatter", array, c_call(arena, "rt_array_bounds", array),
                          steps,
                          constant_table(emitter, symbol->type, value->args, value->n_args)));
    } else if (value && !constant_is_zero(value)) {
        c_evaluate(block, c_call(arena, "rt_array_fill", array, c_int(arena, symbol->rank),
                                 constant_table(emitter, symbol->type, &value, 1)));
    }
}

/* ---- Elements and sections ---- */

bool mapped_is_element(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX && expr->rank == 0 && expr->args[0]->kind == EXPR_VARIABLE &&
           expr->args[0]->symbol->mapping;
}

/* RT_GET, or with a value RT_PUT. */
static const struct c_expr *access_element(struct emitter *emitter, struct c_block *block,
                                           const struct expr *element, const struct c_expr *value)
{
    const struct c_expr *args[MAX_RANK + 3];
    int n = 0;

    args[n++] = c_name(emitter->arena, emit_type(emitter, element->type));
    if (value)
        args[n++] = value;
    args[n++] = emit_mapped(emitter, element->args[0]->symbol);
    for (int i = 1; i < element->n_args; i++)
        args[n++] = emit_expr(emitter, block, element->args[i]);
    return c_apply(c_name(emitter->arena, value ? "RT_PUT" : "RT_GET"), n, args);
}

const struct c_expr *mapped_get(struct emitter *emitter, struct c_block *block,
                                const struct expr *element)
{
    return access_element(emitter, block, element, NULL);
}

void mapped_put(struct emitter *emitter, struct c_block *block, const struct expr *element,
                const struct c_expr *value)
{
    /* The commas in a compound literal would split a macro's argument. */
    if (element->type.base == TYPE_DERIVED)
        value = emit_temporary(emitter, block, emit_type(emitter, element->type), "value", value);
    c_evaluate(block, access_element(emitter, block, element, value));
}

static void copy_element(struct emitter *emitter, struct c_block *block, const struct expr *element,
                         struct reference *shape, struct c_block *after)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *array = emit_mapped(emitter, element->args[0]->symbol);
    const struct c_expr *size = reference_element_size(emitter, shape);
    struct c_expr *subscripts = c_braces(arena, NULL);

    for (int i = 1; i < element->n_args; i++)
        c_item(subscripts, emit_expr(emitter, block, element->args[i]));

    const struct c_expr *index = c_declare_array(block, "const int64_t", emit_fresh(emitter, "at"),
                                                 c_name(arena, ""), subscripts);

    shape->address = shape->type.base == TYPE_CHARACTER
                         ? emit_buffer(emitter, block, size)
                         : c_address(emit_temporary(emitter, block, emit_type(emitter, shape->type),
                                                    "element", NULL));
    c_evaluate(block, c_call(arena, "rt_array_load", array, index, shape->address, size));
    if (after)
        c_evaluate(after, c_call(arena, "rt_array_put", array, index, shape->address));
}

bool mapped_is_part(const struct expr *expr)
{
    const struct expr *array = expr->kind == EXPR_INDEX ? expr->args[0] : expr;

    return (array->kind == EXPR_VARIABLE || array->kind == EXPR_COMPONENT) &&
           array->symbol->mapping;
}

/* Set the first, last and step on an axis of a section. A single subscript gets "single_step". */
static void take_triplet(struct emitter *emitter, struct c_block *block,
                         const struct expr *subscript, int single_step,
                         const struct c_expr *triplets[3][MAX_RANK], int axis)
{
    bool is_range = subscript->kind == EXPR_RANGE;

    triplets[0][axis] = emit_expr(emitter, block, is_range ? subscript->args[0] : subscript);
    triplets[1][axis] = emit_expr(emitter, block, is_range ? subscript->args[1] : subscript);
    triplets[2][axis] = is_range ? emit_expr(emitter, block, subscript->args[2])
                                 : c_int(emitter->arena, single_step);
}

const struct c_expr *mapped_part(struct emitter *emitter, struct c_block *block, const char *type,
                                 const struct expr *part)
{
    struct arena *arena = emitter->arena;
    const struct expr *array = part->kind == EXPR_INDEX ? part->args[0] : part;
    const struct symbol *symbol = array->symbol;
    struct c_expr *braces = c_braces(arena, type);
    const struct c_expr *triplets[3][MAX_RANK];

    c_field(braces, "array", holder_of(emitter, block, array).object);
    if (part->kind != EXPR_INDEX)
        return braces;
    for (int axis = 0; axis < symbol->rank; axis++)
        take_triplet(emitter, block, part->args[axis + 1], 0, triplets, axis);
    c_field(braces, "is_section", c_name(arena, "true"));
    c_field(braces, "box", mapped_box(arena, NULL, symbol->rank, triplets[0], triplets[1]));
    c_field(braces, "step", c_list(arena, NULL, symbol->rank, triplets[2]));
    return braces;
}

static void copy_section(struct emitter *emitter, struct c_block *block, const struct expr *section,
                         struct reference *shape, struct c_block *after)
{
    struct arena *arena = emitter->arena;
    const struct symbol *symbol = expr_base(section);
    const struct c_expr *triplets[3][MAX_RANK];

    for (int axis = 0; axis < symbol->rank; axis++) {
        triplets[0][axis] = shape->axes[axis].lower;
        triplets[1][axis] = shape->axes[axis].upper;
        triplets[2][axis] = c_int(arena, 1);
        if (section->kind == EXPR_INDEX)
            take_triplet(emitter, block, section->args[axis + 1], 1, triplets, axis);
    }

    const struct c_expr *bounds =
        emit_temporary(emitter, block, "const struct rt_box", "box",
                       mapped_box(arena, NULL, symbol->rank, triplets[0], triplets[1]));
    const struct c_expr *steps =
        c_declare_array(block, "const int64_t", emit_fresh(emitter, "steps"), c_name(arena, ""),
                        c_list(arena, NULL, symbol->rank, triplets[2]));
    const struct c_expr *count = reference_count(emitter, shape);

    shape->address = variables_on_heap(emitter, block, emit_type(emitter, shape->type),
                                       names_companion(emitter, symbol, "copy"),
                                       shape->length ? c_multiply(count, shape->length) : count);
    reference_make_dense(emitter, shape);

    const struct c_expr *args[] = {emit_mapped(emitter, symbol), c_address(bounds), steps,
                                   shape->address};

    c_evaluate(block, c_apply(c_name(arena, "rt_array_gather"), G_N_ELEMENTS(args), args));
    if (after)
        c_evaluate(after, c_apply(c_name(arena, "rt_array_scatter"), G_N_ELEMENTS(args), args));
}

void mapped_copy(struct emitter *emitter, struct c_block *block, const struct expr *designator,
                 struct reference *shape, struct c_block *after)
{
    (shape->rank == 0 ? copy_element : copy_section)(emitter, block, designator, shape, after);
}
