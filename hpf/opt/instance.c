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

static bool meets_all_distributed(const struct mapping *mapping, int rank)
{
    unsigned met = 0;

    for (int axis = 0; axis < rank; axis++)
        if (mapping->axes[axis].template_axis >= 0)
            met |= 1U << mapping->axes[axis].template_axis;
    for (int axis = 0; axis < mapping->template->rank; axis++)
        if (mapping->template->axes[axis].format != DIST_NONE && !(met >> axis & 1))
            return false;
    return true;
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
        mapping.component_axes |= (outer->component_axes >> along & 1) << axis;
    }
    if (association->is_unresolved || !meets_all_distributed(&mapping, binding->dummy->rank))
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

static void realign(struct program *program, const struct procedure *original,
                    const GPtrArray *copy, const struct symbol *dummy, const int *cover,
                    const struct mapping *mapping)
{
    g_autoptr(GPtrArray) originals = locals_of(original->body);
    g_autoptr(GPtrArray) copies = locals_of(copy);

    FOR_EACH (struct symbol, local, copies) {
        const struct mapping *declared = ((struct symbol *)originals->pdata[local_index])->mapping;

        if (!declared || declared->template != dummy->mapping->template)
            continue;

        struct mapping moved = *local->mapping;

        moved.template = mapping->template;
        for (int axis = 0; axis < local->rank; axis++) {
            int along = moved.axes[axis].template_axis;

            compose(program->arena, &moved.axes[axis],
                    along >= 0 && cover[along] >= 0 ? &mapping->axes[cover[along]] : NULL);
            if (mapping_distributes(&moved, axis))
                moved.component_axes &= ~(1U << axis);
        }
        if (meets_all_distributed(&moved, local->rank))
            *local->mapping = moved;
    }
}

void instance_realign(struct program *program, const struct procedure *original,
                      const GPtrArray *copy, const struct mapping *mappings)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    int cover[MAX_RANK];

    FOR_EACH (struct symbol, dummy, original->dummies)
        if (mappings[dummy_index].template && dummy->mapping &&
            find_cover(program->arena, dummy, cover) &&
            g_hash_table_add(done, (void *)dummy->mapping->template))
            realign(program, original, copy, dummy, cover, &mappings[dummy_index]);
}
