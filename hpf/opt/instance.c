/* Copies of procedures, and the mappings that their arrays take over from actual arguments. */
#include "hpf/opt/instance.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"

struct procedure *instance_copy(struct program *program, const struct procedure *procedure,
                                const GPtrArray *extra)
{
    struct procedure *copy = ARENA_NEW(program->arena, struct procedure, 1);
    struct stmt *block = stmt_new(program->arena, STMT_BLOCK, procedure->span, 0);

    block->body = procedure->body;
    g_ptr_array_extend(block->locals, procedure->dummies, NULL, NULL);
    if (extra)
        g_ptr_array_extend(block->locals, (GPtrArray *)extra, NULL, NULL);
    if (procedure->result)
        g_ptr_array_add(block->locals, procedure->result);
    block = stmt_copy(program, block, NULL, NULL);
    *copy = *procedure;
    copy->body = block->body;
    copy->dummies = block->locals;
    if (procedure->result)
        copy->result = g_ptr_array_steal_index(copy->dummies, copy->dummies->len - 1);
    return copy;
}

void instance_unmap(struct symbol *symbol)
{
    if (symbol->mapping && !symbol->mapping->is_fixed)
        symbol->mapping = NULL;
}

/* The place of "stride * i + offset" on an axis that lies as "outer" says. */
static void compose(struct arena *arena, struct mapping_axis *axis,
                    const struct mapping_axis *outer)
{
    axis->template_axis = outer ? outer->template_axis : -1;
    if (axis->template_axis < 0) {
        axis->stride = expr_int4(arena, 1);
        axis->offset = expr_int4(arena, 0);
        return;
    }
    axis->stride = expr_binary(arena, OP_MULTIPLY, outer->stride, axis->stride);
    axis->offset = expr_binary(arena, OP_ADD, outer->offset,
                               expr_binary(arena, OP_MULTIPLY, outer->stride, axis->offset));
}

struct mapping instance_mapping(struct association *association, const struct binding *binding,
                                struct stmt *block)
{
    struct program *program = association->program;
    struct arena *arena = program->arena;

    if (binding->kind != BIND_BY_AXIS || binding->actual->kind != EXPR_VARIABLE ||
        !binding->actual->symbol->mapping)
        return (struct mapping){0};

    const struct mapping *outer = binding->actual->symbol->mapping;
    struct mapping mapping = {.template = outer->template, .span = outer->span};

    memcpy(mapping.positions, outer->positions, sizeof mapping.positions);
    for (int along = 0; along < binding->actual->rank; along++) {
        struct mapping_axis single = {0, expr_int4(arena, 0), binding->first[along], 0, 0};

        compose(arena, &single, &outer->axes[along]);
        if (!binding->step[along] && single.template_axis >= 0)
            mapping.positions[single.template_axis] = single.offset;
    }

    for (int axis = 0; axis < binding->dummy->rank; axis++) {
        struct mapping_axis *own = &mapping.axes[axis];
        int along = binding->axes[axis];
        const struct expr *lower = association_resolve(association, binding->dummy->lower[axis]);

        *own = outer->axes[along];
        own->stride = expr_convert(arena, TYPE_INT4, binding->step[along]);
        own->offset =
            expr_convert(arena, TYPE_INT4,
                         expr_binary(arena, OP_SUBTRACT, binding->first[along],
                                     expr_binary(arena, OP_MULTIPLY, own->stride, lower)));
        if (block && !association->is_unresolved && binding->present->kind == EXPR_LOGICAL)
            own->offset = block_capture(program, block, "offset", own->offset);
        compose(arena, own, &outer->axes[along]);
        mapping.spare_axes |= (outer->spare_axes >> along & 1) << axis;
        mapping.component_axes |= (outer->component_axes >> along & 1) << axis;
    }
    if (association->is_unresolved || !mapping_is_spread(&mapping, binding->dummy->rank))
        mapping.template = NULL;
    return mapping;
}

/* For each axis of the dummy's declared template, the axis of the dummy that is all of it, or -1.
 * Return false if a distributed axis has none.
 */
static bool find_cover(struct arena *arena, struct symbol *dummy, int *cover)
{
    const struct template *template = dummy->mapping->template;
    const struct expr *array = expr_variable(arena, dummy);

    for (int along = 0; along < template->rank; along++) {
        cover[along] = -1;
        for (int axis = 0; axis < dummy->rank; axis++) {
            const struct mapping_axis *place = &dummy->mapping->axes[axis];

            if (place->template_axis == along && expr_is_integer(place->stride, 1) &&
                expr_is_integer(place->offset, 0) &&
                expr_equal(template->axes[along].lower, expr_lower_bound(arena, array, axis)) &&
                expr_equal(template->axes[along].upper, expr_upper_bound(arena, array, axis)))
                cover[along] = axis;
        }
        if (cover[along] < 0 && template->axes[along].format != DIST_NONE)
            return false;
    }
    return true;
}

static void add_symbol(struct symbol *symbol, void *list)
{
    g_ptr_array_add(list, symbol);
}

static GPtrArray *locals_of(const GPtrArray *body)
{
    GPtrArray *locals = g_ptr_array_new();

    procedure_visit_symbols(&(struct procedure){.body = (GPtrArray *)body}, add_symbol, locals);
    return locals;
}

static void realign(struct arena *arena, struct symbol *local, const int *cover,
                    const struct mapping *dummy)
{
    struct mapping moved = *local->mapping;

    moved.template = dummy->template;
    moved.spare_axes = moved.is_dynamic ? moved.spare_axes : 0;
    memcpy(moved.positions, dummy->positions, sizeof moved.positions);
    for (int along = 0; along < local->mapping->template->rank; along++) {
        struct mapping_axis single = {0, expr_int4(arena, 0), local->mapping->positions[along], 0,
                                      0};

        if (!single.offset || cover[along] < 0)
            continue;
        compose(arena, &single, &dummy->axes[cover[along]]);
        if (single.template_axis >= 0)
            moved.positions[single.template_axis] = single.offset;
    }
    for (int axis = 0; axis < local->rank; axis++) {
        int along = moved.axes[axis].template_axis;
        int dummy_axis = along >= 0 ? cover[along] : -1;

        compose(arena, &moved.axes[axis], dummy_axis >= 0 ? &dummy->axes[dummy_axis] : NULL);
        if (dummy_axis >= 0)
            moved.spare_axes |= (dummy->spare_axes >> dummy_axis & 1) << axis;
        if (mapping_distributes(&moved, axis))
            moved.component_axes &= ~(1U << axis);
    }
    if (mapping_is_spread(&moved, local->rank) || moved.is_template)
        *local->mapping = moved;
    else if (!moved.is_dynamic && !moved.is_fixed)
        local->mapping = NULL;
}

/* What is aligned with a dummy that takes its actual as it comes is replicated if that is. */
static bool takes_as_it_comes(const struct procedure *procedure, const struct symbol *dummy)
{
    return !dummy->mapping->is_fixed && (dummy->mapping->is_inherited || procedure->is_pure);
}

void instance_realign(struct program *program, const struct procedure *original,
                      const GPtrArray *copy, const struct mapping *mappings)
{
    g_autoptr(GPtrArray) originals = locals_of(original->body);
    g_autoptr(GPtrArray) copies = locals_of(copy);
    int cover[MAX_RANK] = {0};

    FOR_EACH (struct symbol, local, copies) {
        const struct mapping *declared = ((struct symbol *)originals->pdata[local_index])->mapping;
        bool is_replicated = false;

        FOR_EACH (struct symbol, dummy, declared ? original->dummies : NULL) {
            const struct mapping *actual = mappings ? &mappings[dummy_index] : NULL;

            if (!dummy->mapping || dummy->mapping->template != declared->template)
                continue;
            is_replicated = (!actual || !actual->template) && takes_as_it_comes(original, dummy);
            if (actual && actual->template && find_cover(program->arena, dummy, cover)) {
                realign(program->arena, local, cover, actual);
                break;
            }
        }
        if (is_replicated && !local->mapping->is_fixed)
            local->mapping = NULL;
    }
}
