/* Mapped arrays outside regions: making them, and copying their elements. */
#include "codegen/host/host.h"
#include "hpf/ir/walk.h"

static const char *const format_names[] = {
    [DIST_NONE] = "RT_WHOLE",          [DIST_BLOCK] = "RT_BLOCK",       [DIST_CYCLIC] = "RT_CYCLIC",
    [DIST_GEN_BLOCK] = "RT_GEN_BLOCK", [DIST_INDIRECT] = "RT_INDIRECT", [DIST_MULTI] = "RT_MULTI",
};

const struct c_expr *emit_mapped(struct emitter *emitter, const struct symbol *symbol)
{
    return holder_of_symbol(emitter, symbol).object;
}

static const struct c_expr *box(struct arena *arena, const char *type, int rank,
                                const struct c_expr *const *lower,
                                const struct c_expr *const *upper)
{
    struct c_expr *braces = c_braces(arena, type);

    c_field(braces, "lo", c_list(arena, NULL, rank, lower));
    c_field(braces, "hi", c_list(arena, NULL, rank, upper));
    return braces;
}

/* ---- Making ---- */

static bool find_allocatable(const struct expr *expr, void *found)
{
    if (expr->kind == EXPR_VARIABLE && expr->rank > 0 && is_dynamic(expr->symbol))
        *(const struct symbol **)found = expr->symbol;
    return true;
}

/* A bound of a template. If it is that of another array, which is not allocated although HPF says
 * that it must be, the new array's own place "own" stands in.
 */
static const struct c_expr *template_bound(struct emitter *emitter, struct c_block *block,
                                           const struct symbol *symbol, const struct expr *bound,
                                           const struct c_expr *own)
{
    const struct c_expr *value = emit_expr(emitter, block, bound);
    const struct symbol *target = NULL;

    expr_walk(bound, find_allocatable, &target);
    if (!target || target == symbol)
        return value;
    return c_conditional(holder_data(holder_of_symbol(emitter, target)), value, own);
}

static void add_distribution(struct emitter *emitter, struct c_block *block, struct c_expr *braces,
                             const struct template_axis *target)
{
    const struct expr *argument = target->argument;

    if (argument && argument->rank == 0) {
        c_field(braces, "block", emit_expr(emitter, block, argument));
    } else if (argument && argument->type.kind != 4) {
        host_refuse(emitter, "a GEN_BLOCK or INDIRECT map that is not of default integers");
    } else if (argument) {
        c_field(braces, "map", emit_data(emitter, block, argument, NULL));
        c_field(braces, "map_size", emit_element_count(emitter, block, argument));
    }
    if (target->processors)
        c_field(braces, "processors", emit_expr(emitter, block, target->processors));
}

static const struct c_expr *axis_mapping(struct emitter *emitter, struct c_block *block,
                                         const struct symbol *symbol, int axis,
                                         const struct reference_axis *bounds)
{
    struct arena *arena = emitter->arena;
    const struct mapping_axis *own = &symbol->mapping->axes[axis];
    const struct template_axis *targets = symbol->mapping->template->axes;
    struct c_expr *braces = c_braces(arena, NULL);
    int order = 0;

    if (own->template_axis < 0 || targets[own->template_axis].format == DIST_NONE)
        return braces;
    for (int earlier = 0; earlier < own->template_axis; earlier++)
        order += targets[earlier].format != DIST_NONE;

    const struct template_axis *target = &targets[own->template_axis];
    const struct c_expr *stride = emit_expr(emitter, block, own->stride);
    const struct c_expr *offset = emit_expr(emitter, block, own->offset);
    const struct c_expr *ends[] = {c_add(c_multiply(stride, bounds->lower), offset),
                                   c_add(c_multiply(stride, bounds->upper), offset)};
    bool is_reversed = stride->kind == C_INTEGER && stride->integer < 0;

    c_field(braces, "format", c_name(arena, format_names[target->format]));
    c_field(braces, "order", c_int(arena, order));
    c_field(braces, "lo", template_bound(emitter, block, symbol, target->lower, ends[is_reversed]));
    c_field(braces, "hi",
            template_bound(emitter, block, symbol, target->upper, ends[!is_reversed]));
    c_field(braces, "stride", stride);
    c_field(braces, "offset", offset);
    add_distribution(emitter, block, braces, target);
    if (own->shadow_low > 0 || own->shadow_high > 0) {
        c_field(braces, "shadow_lo", c_int(arena, own->shadow_low));
        c_field(braces, "shadow_hi", c_int(arena, own->shadow_high));
    }
    return braces;
}

const struct c_expr *mapped_create(struct emitter *emitter, struct c_block *block,
                                   const struct symbol *symbol, const struct reference *shape)
{
    struct arena *arena = emitter->arena;
    struct c_expr *spec = c_braces(arena, "struct rt_array_spec");
    struct c_expr *axes = c_braces(arena, NULL);
    const struct c_expr *lower[MAX_RANK];
    const struct c_expr *upper[MAX_RANK];
    struct reference own = *shape;

    if (types_contain(symbol->type, ATTR_ALLOCATABLE | ATTR_POINTER))
        diag_unsupported(emitter->program->diags, symbol->span,
                         "a distributed array with pointer or allocatable components");

    /* The template may ask for the bounds of this very array. */
    g_hash_table_insert(emitter->host->references, (void *)symbol, &own);
    for (int axis = 0; axis < symbol->rank; axis++) {
        lower[axis] = shape->axes[axis].lower;
        upper[axis] = shape->axes[axis].upper;
        c_item(axes, axis_mapping(emitter, block, symbol, axis, &shape->axes[axis]));
    }
    g_hash_table_remove(emitter->host->references, symbol);

    c_field(spec, "name", c_text(arena, symbol->name));
    c_field(spec, "rank", c_int(arena, symbol->rank));
    c_field(spec, "element_size", reference_element_size(emitter, shape));
    c_field(spec, "bounds", box(arena, NULL, symbol->rank, lower, upper));
    if (symbol->mapping->component_axes)
        c_field(spec, "component_axes", c_int(arena, symbol->mapping->component_axes));
    c_field(spec, "axes", axes);
    return c_call(arena, "rt_array_new", c_address(spec));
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

static void copy_section(struct emitter *emitter, struct c_block *block, const struct expr *section,
                         struct reference *shape, struct c_block *after)
{
    struct arena *arena = emitter->arena;
    const struct symbol *symbol = expr_base(section);
    const struct c_expr *triplets[3][MAX_RANK];

    for (int axis = 0; axis < symbol->rank; axis++) {
        const struct expr *given = section->kind == EXPR_INDEX ? section->args[axis + 1] : NULL;
        bool is_range = given && given->kind == EXPR_RANGE;

        triplets[0][axis] = given ? emit_expr(emitter, block, is_range ? given->args[0] : given)
                                  : shape->axes[axis].lower;
        triplets[1][axis] = given ? emit_expr(emitter, block, is_range ? given->args[1] : given)
                                  : shape->axes[axis].upper;
        triplets[2][axis] = is_range ? emit_expr(emitter, block, given->args[2]) : c_int(arena, 1);
    }

    const struct c_expr *bounds =
        emit_temporary(emitter, block, "const struct rt_box", "box",
                       box(arena, NULL, symbol->rank, triplets[0], triplets[1]));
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
