/* Temporaries that lie with the distributed section that they stand in for.
 *
 * A mapping changes no value, so a temporary that cannot follow its model simply gets none.
 */
#include "hpf/lower/lowerer.h"
#include "hpf/opt/nest.h"

/* Express "subscript" as stride * indices[axis] + offset, for the one axis that it depends on. */
static bool follow(struct lowerer *l, const struct expr *subscript, int rank,
                   struct symbol *const *indices, int *axis, struct mapping_axis *line)
{
    int64_t stride = 0;

    *axis = 0;
    while (*axis < rank && !expr_mentions(subscript, indices[*axis]))
        ++*axis;
    if (*axis == rank || !lower_coefficient(l, subscript, indices[*axis], &stride) || stride == 0)
        return false;
    line->stride = number(l, stride);
    line->offset = expr_substitute(l->arena, subscript, indices[*axis],
                                   expr_zero(l->arena, indices[*axis]->type));
    for (int other = 0; other < rank; other++)
        if (expr_mentions(line->offset, indices[other]))
            return false;
    return lower_is_prepared(l, line->offset);
}

struct mapping *lower_mapping_at(struct lowerer *l, const struct expr *element, int rank,
                                 struct symbol *const *indices)
{
    const bool is_element = element->kind == EXPR_INDEX && element->args[0]->kind == EXPR_VARIABLE;
    const struct mapping *model = is_element ? element->args[0]->symbol->mapping : NULL;

    if (!model)
        return NULL;

    struct mapping *mapping = ARENA_NEW(l->arena, struct mapping, 1);

    *mapping = (struct mapping){.template = model->template, .span = l->span};
    for (int axis = 0; axis < rank; axis++)
        mapping->axes[axis] = (struct mapping_axis){-1, number(l, 1), number(l, 0), 0, 0};
    for (int from = 0; from < element->n_args - 1; from++) {
        const struct mapping_axis *outer = &model->axes[from];
        struct mapping_axis inner;
        int axis = 0;

        const bool follows = follow(l, element->args[1 + from], rank, indices, &axis, &inner);

        /* Other axes matter only in that loops over like grids can be fused. */
        if (!mapping_distributes(model, from) &&
            (!follows || outer->template_axis < 0 || mapping->axes[axis].template_axis >= 0))
            continue;
        if (!follows || mapping_distributes(mapping, axis))
            return NULL;
        mapping->axes[axis].template_axis = outer->template_axis;
        mapping->axes[axis].stride = apply(l, outer->stride, OP_MULTIPLY, inner.stride);
        mapping->axes[axis].offset =
            apply(l, apply(l, outer->stride, OP_MULTIPLY, inner.offset), OP_ADD, outer->offset);
    }
    return mapping;
}

struct mapping *lower_mapping_like(struct lowerer *l, const struct expr *model,
                                   const struct range *ranges, const struct level *space)
{
    struct symbol *indices[MAX_RANK];
    struct position at[MAX_RANK];
    int rank = 0;

    model = model && model->rank > 0 ? lower_model(model) : model;
    if (!model || !lower_is_plain(model) || !expr_base(model)->mapping)
        return NULL;
    for (; rank < model->rank; rank++) {
        indices[rank] = symbol_new(l->program, "i", ranges[rank].first->type);
        at[rank].offset =
            apply(l, expr_variable(l->arena, indices[rank]), OP_SUBTRACT, ranges[rank].first);
        at[rank].step = ranges[rank].step;
    }
    for (; space && rank < MAX_RANK; space = space->outer)
        if (space->index)
            indices[rank++] = space->index;
    return lower_mapping_at(l, lower_element(l, model, at), rank, indices);
}
