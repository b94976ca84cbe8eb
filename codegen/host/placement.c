/* From the mapping of an array to the call that makes it, and the statements that move it. */
#include "codegen/host/host.h"
#include "codegen/io/operand.h"
#include "hpf/ir/mapping.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

static const char *const format_names[] = {
    [DIST_NONE] = "RT_WHOLE",          [DIST_BLOCK] = "RT_BLOCK",       [DIST_CYCLIC] = "RT_CYCLIC",
    [DIST_GEN_BLOCK] = "RT_GEN_BLOCK", [DIST_INDIRECT] = "RT_INDIRECT", [DIST_MULTI] = "RT_MULTI",
};

struct maker {
    struct emitter *emitter;
    struct c_block *block;
    const struct symbol *symbol;
    const struct reference *shape;
};

static void add_field(const struct maker *maker, struct c_expr *braces, const char *name,
                      const struct expr *value)
{
    if (value)
        c_field(braces, name, emit_expr(maker->emitter, maker->block, value));
}

static void add_flag(const struct maker *maker, struct c_expr *braces, const char *name, bool holds)
{
    if (holds)
        c_field(braces, name, c_name(maker->emitter->arena, "true"));
}

static bool find_allocatable(const struct expr *expr, void *found)
{
    if (expr->kind == EXPR_VARIABLE && expr->rank > 0 && is_dynamic(expr->symbol) &&
        expr->symbol->storage != STORAGE_COMPONENT)
        *(const struct symbol **)found = expr->symbol;
    return true;
}

/* A bound of a template. If it is that of another array, which is not allocated although HPF says
 * that it must be, the new array's own place "own" stands in.
 */
static const struct c_expr *template_bound(const struct maker *maker, const struct expr *bound,
                                           const struct c_expr *own)
{
    const struct c_expr *value = emit_expr(maker->emitter, maker->block, bound);
    const struct symbol *target = NULL;

    expr_walk(bound, find_allocatable, &target);
    if (!target || target == maker->symbol)
        return value;
    return c_conditional(holder_data(holder_of_symbol(maker->emitter, target)), value, own);
}

static void add_format(const struct maker *maker, struct c_expr *braces,
                       const struct template_axis *axis)
{
    struct emitter *emitter = maker->emitter;
    const struct expr *argument = axis->argument;

    if (axis->format != DIST_NONE)
        c_field(braces, "format", c_name(emitter->arena, format_names[axis->format]));
    if (argument && argument->rank > 0) {
        c_field(braces, "map", emit_data(emitter, maker->block, argument, NULL));
        c_field(braces, "map_size", emit_element_count(emitter, maker->block, argument));
    } else {
        add_field(maker, braces, "block", argument);
    }
    add_field(maker, braces, "processors", axis->processors);
    add_field(maker, braces, "rank_step", axis->rank_step);
}

/* "axis" is that of the array which runs along the template's axis "along", or -1. */
static const struct c_expr *template_axis(const struct maker *maker, int along, int axis)
{
    struct emitter *emitter = maker->emitter;
    const struct mapping *mapping = maker->symbol->mapping;
    const struct template_axis *target = &mapping->template->axes[along];
    struct c_expr *braces = c_braces(emitter->arena, NULL);
    const struct c_expr *ends[] = {c_int(emitter->arena, 1), c_int(emitter->arena, 1)};
    bool is_reversed = false;

    add_format(maker, braces, target);
    if (axis >= 0) {
        const struct c_expr *stride = emit_expr(emitter, maker->block, mapping->axes[axis].stride);
        const struct c_expr *offset = emit_expr(emitter, maker->block, mapping->axes[axis].offset);

        ends[0] = c_add(c_multiply(stride, maker->shape->axes[axis].lower), offset);
        ends[1] = c_add(c_multiply(stride, maker->shape->axes[axis].upper), offset);
        is_reversed = stride->kind == C_INTEGER && stride->integer < 0;
        c_field(braces, "stride", stride);
        c_field(braces, "offset", offset);
    } else {
        add_field(maker, braces, "offset", mapping->positions[along]);
    }
    c_field(braces, "lo", template_bound(maker, target->lower, ends[is_reversed]));
    c_field(braces, "hi", template_bound(maker, target->upper, ends[!is_reversed]));
    return braces;
}

/* Inlining may have made a model into something that is not distributed, or has another shape. */
static bool has_target(const struct symbol *symbol)
{
    const struct template *template = symbol->mapping->template;

    return template->model && template->model->rank == template->rank &&
           mapped_is_part(template->model) && expr_base(template->model) != symbol &&
           expr_base(template->model)->storage != STORAGE_COMPONENT;
}

static const struct c_expr *placement(const struct maker *maker)
{
    struct arena *arena = maker->emitter->arena;
    const struct symbol *symbol = maker->symbol;
    const struct mapping *mapping = symbol->mapping;
    const struct template *template = mapping->template;
    struct c_expr *braces = c_braces(arena, "struct rt_placement");
    struct c_expr *array_axes = c_braces(arena, NULL), *axes = c_braces(arena, NULL);
    struct c_expr *subset = c_braces(arena, NULL);
    bool is_observed = maker->emitter->program->observes_mappings;

    for (int along = 0; along < template->rank; along++) {
        int axis = mapping_axis_along(mapping, symbol->rank, along);

        c_item(array_axes, axis >= 0 ? c_int(arena, axis)
                                     : c_name(arena, mapping->positions[along] ? "RT_SINGLE"
                                                                               : "RT_REPLICATED"));
        c_item(axes, template_axis(maker, along, axis));
    }
    c_field(braces, "rank", c_int(arena, template->rank));
    c_field(braces, "array_axes", array_axes);
    c_field(braces, "axes", axes);
    add_field(maker, subset, "n_processors", template->n_processors);
    add_field(maker, subset, "first", template->first_processor);
    if (template->n_processors)
        c_field(braces, "subset", subset);
    if (has_target(symbol))
        c_field(braces, "target", mapped_part(maker->emitter, maker->block, NULL, template->model));
    if (is_observed && mapping->n_aligned)
        c_field(braces, "n_aligned", c_int(arena, *mapping->n_aligned));
    add_flag(maker, braces, "is_root", mapping->is_dynamic && mapping_is_model(symbol));
    add_flag(maker, braces, "is_dynamic", mapping->is_dynamic);
    add_flag(maker, braces, "is_template", mapping->is_template);
    add_flag(maker, braces, "is_observed", is_observed);
    return braces;
}

static const struct c_expr *array_spec(const struct maker *maker)
{
    struct arena *arena = maker->emitter->arena;
    const struct symbol *symbol = maker->symbol;
    struct c_expr *spec = c_braces(arena, "struct rt_array_spec"), *axes = c_braces(arena, NULL);
    const struct c_expr *lower[MAX_RANK], *upper[MAX_RANK];
    bool has_shadows = false;

    for (int axis = 0; axis < symbol->rank; axis++) {
        const struct mapping_axis *own = &symbol->mapping->axes[axis];
        struct c_expr *shadows = c_braces(arena, NULL);

        lower[axis] = maker->shape->axes[axis].lower;
        upper[axis] = maker->shape->axes[axis].upper;
        if (mapping_distributes(symbol->mapping, axis) && (own->shadow_low || own->shadow_high)) {
            c_field(shadows, "shadow_lo", c_int(arena, own->shadow_low));
            c_field(shadows, "shadow_hi", c_int(arena, own->shadow_high));
            has_shadows = true;
        }
        c_item(axes, shadows);
    }
    c_field(spec, "name", c_text(arena, symbol->name));
    c_field(spec, "rank", c_int(arena, symbol->rank));
    c_field(spec, "element_size", reference_element_size(maker->emitter, maker->shape));
    c_field(spec, "bounds", mapped_box(arena, NULL, symbol->rank, lower, upper));
    if (symbol->mapping->component_axes)
        c_field(spec, "component_axes", c_int(arena, symbol->mapping->component_axes));
    if (has_shadows)
        c_field(spec, "axes", axes);
    return spec;
}

static bool find_component(const struct expr *expr, void *symbols)
{
    if (expr->kind == EXPR_VARIABLE && expr->symbol->storage == STORAGE_COMPONENT)
        g_ptr_array_add(symbols, expr->symbol);
    return true;
}

static void find_component_in_slot(const struct expr **slot, void *symbols)
{
    expr_walk(*slot, find_component, symbols);
}

/* The template may ask for the bounds of this very array. A component that is aligned with another
 * takes that to have its own bounds.
 */
const struct c_expr *placement_create(struct emitter *emitter, struct c_block *block,
                                      const struct symbol *symbol, const struct reference *shape)
{
    const struct maker maker = {emitter, block, symbol, shape};
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    struct reference own = *shape;

    for (int axis = shape->rank; axis > 0 && axis < MAX_RANK; axis++)
        own.axes[axis] = shape->axes[shape->rank - 1];
    g_ptr_array_add(alike, (void *)symbol);
    symbol_visit_mapping((struct symbol *)symbol, find_component_in_slot, alike);
    FOR_EACH (void, array, alike)
        g_hash_table_insert(emitter->host->references, array, &own);

    const struct c_expr *place = placement(&maker);

    FOR_EACH (void, array, alike)
        g_hash_table_remove(emitter->host->references, array);
    return c_call(emitter->arena, "rt_array_placed", c_address(array_spec(&maker)),
                  c_address(place));
}

/* ---- Moving ---- */

static const struct c_expr *part_address(struct emitter *emitter, struct c_block *block,
                                         const struct expr *part)
{
    return c_address(mapped_part(emitter, block, "struct rt_part", part));
}

/* A dummy that is not mapped in this instance of its procedure has nothing to move. */
static void emit_remap(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    const struct expr *array = call->args[0], *pattern = call->args[1];

    if (array->kind == EXPR_VARIABLE && array->symbol->mapping &&
        array->symbol->mapping->is_dynamic && pattern->symbol->mapping)
        c_evaluate(block, c_call(emitter->arena,
                                 call->intrinsic == INTRINSIC_REALIGN ? "rt_array_realign"
                                                                      : "rt_array_redistribute",
                                 emit_mapped(emitter, array->symbol),
                                 emit_mapped(emitter, pattern->symbol)));
}

static void emit_transfer(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *copy = emit_mapped(emitter, call->args[0]->symbol);
    const struct expr *actual = call->args[1];
    bool is_return = call->intrinsic == INTRINSIC_GIVE_BACK;
    struct c_block *after = c_block_new(arena);

    if (mapped_is_part(actual)) {
        const struct c_expr *part = part_address(emitter, block, actual);

        emit_store(emitter, block, call->args[2],
                   is_return ? c_call(arena, "rt_array_give_back", copy, part)
                             : c_call(arena, "rt_array_borrow", copy, part,
                                      emit_expr(emitter, block, call->args[3])));
        return;
    }
    c_evaluate(block, c_call(arena, is_return ? "rt_array_gather" : "rt_array_scatter", copy,
                             c_call(arena, "rt_array_bounds", copy), names_null(emitter),
                             emit_data(emitter, block, actual, is_return ? after : NULL)));
    c_append(block, after);
    emit_store(emitter, block, call->args[2], c_int(arena, is_return));
}

/* ---- EXTRINSIC procedures and inquiries ---- */

static void emit_loan(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    static const char *const types[] = {
        [TYPE_INTEGER] = "RT_TYPE_INTEGER",     [TYPE_REAL] = "RT_TYPE_REAL",
        [TYPE_COMPLEX] = "RT_TYPE_COMPLEX",     [TYPE_LOGICAL] = "RT_TYPE_LOGICAL",
        [TYPE_CHARACTER] = "RT_TYPE_CHARACTER", [TYPE_DERIVED] = "RT_TYPE_DERIVED"};
    struct arena *arena = emitter->arena;
    const struct expr *pointer = call->args[0];
    struct holder holder = holder_of(emitter, block, pointer);

    if (has_deferred_length(holder.symbol))
        c_assign(block, holder.length, emit_length(emitter, block, call->args[1]));
    c_evaluate(block, c_call(arena, "rt_local_lend", c_address(holder.object),
                             part_address(emitter, block, call->args[1]),
                             c_name(arena, types[pointer->type.base]),
                             emit_expr(emitter, block, call->args[2])));
}

static void emit_inquiry(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const struct intrinsic *row = intrinsic_get(call->intrinsic);
    const char *name = arena_own(arena, g_ascii_strdown(row->name, -1), g_free);
    struct c_expr *subject = c_braces(arena, "struct rt_subject");
    struct c_block *after = c_block_new(arena);
    const struct c_expr *args[MAX_INTRINSIC_ARGS] = {subject};

    if (mapped_is_part(call->args[0]))
        c_field(subject, "part", part_address(emitter, block, call->args[0]));
    else
        c_field(subject, "datum", io_datum(emitter, block, call->args[0], NULL));
    for (int i = 1; i < call->n_args; i++)
        args[i] = call->args[i] ? io_datum(emitter, block, call->args[i],
                                           row->args[i].flags & ARG_OUT ? after : NULL)
                                : names_null(emitter);
    c_evaluate(block,
               c_apply(c_name(arena, arena_printf(arena, "rt_%s", name)), call->n_args, args));
    c_append(block, after);
}

bool placement_emit_call(struct emitter *emitter, struct c_block *block, const struct expr *call)
{
    struct arena *arena = emitter->arena;

    switch (call->intrinsic) {
    case INTRINSIC_REALIGN:
    case INTRINSIC_REDISTRIBUTE:
        emit_remap(emitter, block, call);
        return true;
    case INTRINSIC_BORROW:
    case INTRINSIC_GIVE_BACK:
        emit_transfer(emitter, block, call);
        return true;
    case INTRINSIC_LEND:
        emit_loan(emitter, block, call);
        return true;
    case INTRINSIC_RECLAIM:
        c_evaluate(block, c_call(arena, "rt_local_reclaim", c_int(arena, call->args[1] != NULL)));
        return true;
    case INTRINSIC_ENTER_LOCAL:
        emit_store(emitter, block, call->args[1],
                   c_call(arena, "rt_local_begin", emit_expr(emitter, block, call->args[0])));
        return true;
    case INTRINSIC_LEAVE_LOCAL:
        c_evaluate(block, c_call(arena, "rt_local_end", emit_expr(emitter, block, call->args[0])));
        return true;
    default:
        if (intrinsic_inquires_mapping(call->intrinsic))
            emit_inquiry(emitter, block, call);
        return intrinsic_inquires_mapping(call->intrinsic);
    }
}
