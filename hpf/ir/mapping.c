/* Questions about mappings, and visits to the expressions in them. */
#include "hpf/ir/mapping.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

enum dist_format mapping_format(const struct mapping *mapping, int axis)
{
    const int along = mapping->axes[axis].template_axis;

    return along < 0 ? DIST_NONE : mapping->template->axes[along].format;
}

bool mapping_distributes(const struct mapping *mapping, int axis)
{
    const int along = mapping->axes[axis].template_axis;

    return mapping_format(mapping, axis) != DIST_NONE || mapping->spare_axes >> axis & 1 ||
           (along >= 0 && mapping->template->spare_axes >> along & 1);
}

bool mapping_is_spread(const struct mapping *mapping, int rank)
{
    for (int axis = 0; axis < rank; axis++)
        if (mapping_distributes(mapping, axis))
            return true;
    return false;
}

bool mapping_is_aligned(const struct mapping *mapping, int rank)
{
    for (int axis = 0; axis < rank; axis++)
        if (mapping->axes[axis].template_axis >= 0)
            return true;
    return false;
}

int mapping_axis_along(const struct mapping *mapping, int rank, int template_axis)
{
    for (int axis = 0; axis < rank; axis++)
        if (mapping->axes[axis].template_axis == template_axis)
            return axis;
    return -1;
}

bool mapping_is_model(const struct symbol *array)
{
    const struct expr *model = array->mapping ? array->mapping->template->model : NULL;

    return model && model->kind == EXPR_VARIABLE && model->symbol == array;
}

struct mapping mapping_like_model(struct arena *arena, struct symbol *array,
                                  const struct expr *model, unsigned axes)
{
    struct template *template = ARENA_NEW(arena, struct template, 1);
    struct mapping mapping = {.template = template, .span = array->span};
    const struct expr *whole = expr_variable(arena, array);

    *template = (struct template){.name = array->name, .rank = array->rank, .model = model};
    for (int axis = 0; axis < array->rank; axis++) {
        template->axes[axis] =
            (struct template_axis){.lower = expr_lower_bound(arena, whole, axis),
                                   .upper = expr_upper_bound(arena, whole, axis),
                                   .format = axes >> axis & 1 ? DIST_BLOCK : DIST_NONE};
        mapping.axes[axis] = (struct mapping_axis){
            .template_axis = axis, .stride = expr_int4(arena, 1), .offset = expr_int4(arena, 0)};
    }
    return mapping;
}

struct mapping mapping_with_formats(struct arena *arena, struct symbol *array,
                                    const struct mapping *other)
{
    struct mapping mapping = mapping_like_model(arena, array, expr_variable(arena, array), 0);
    struct template *template = (struct template *)mapping.template;

    for (int axis = 0; axis < array->rank; axis++) {
        const enum dist_format format = mapping_format(other, axis);
        const struct expr *width =
            format == DIST_CYCLIC ? other->template->axes[other->axes[axis].template_axis].argument
                                  : NULL;

        template->axes[axis].format =
            format == DIST_GEN_BLOCK || format == DIST_INDIRECT ? DIST_BLOCK : format;
        template->axes[axis].argument = width && width->kind == EXPR_INTEGER ? width : NULL;
        template->spare_axes |= (unsigned)mapping_distributes(other, axis) << axis;
    }
    return mapping;
}

static void visit_slots(const struct expr **const *slots, size_t count, slot_visitor *visit,
                        void *user)
{
    for (size_t i = 0; i < count; i++)
        if (*slots[i])
            visit(slots[i], user);
}

void template_visit(struct template *template, slot_visitor *visit, void *user)
{
    const struct expr **own[] = {&template->n_processors, &template->first_processor,
                                 &template->model};

    for (struct template_axis *a = template->axes; a < template->axes + template->rank; a++) {
        const struct expr **slots[] = {&a->lower, &a->upper, &a->argument, &a->processors,
                                       &a->rank_step};

        visit_slots(slots, G_N_ELEMENTS(slots), visit, user);
    }
    visit_slots(own, G_N_ELEMENTS(own), visit, user);
}

void mapping_visit(struct mapping *mapping, int rank, slot_visitor *visit, void *user)
{
    for (int axis = 0; axis < MAX_RANK; axis++) {
        const struct expr **slots[] = {&mapping->positions[axis], &mapping->axes[axis].stride,
                                       &mapping->axes[axis].offset};

        visit_slots(slots, axis < rank ? G_N_ELEMENTS(slots) : 1, visit, user);
    }
}

static bool is_local_variable(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->symbol->storage != STORAGE_STATIC &&
           expr->symbol->storage != STORAGE_COMPONENT;
}

static void find_local(const struct expr **slot, void *is_found)
{
    *(bool *)is_found |= expr_contains(*slot, is_local_variable);
}

bool mapping_uses_locals(struct mapping *mapping, int rank)
{
    bool is_found = false;

    template_visit((struct template *)mapping->template, find_local, &is_found);
    mapping_visit(mapping, rank, find_local, &is_found);
    return is_found;
}
