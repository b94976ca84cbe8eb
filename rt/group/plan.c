/* From a group's description to this rank's plan. */
#include "rt/group/plan.h"

#include "rt/group/order.h"

/* After the loads, the shadows that the needs of in-place operands read are fresh. */
static void note_loads(struct rt_plan *plan, const struct rt_grid *grid)
{
    for (size_t n = 0; n < grid->needs.n; n++) {
        const struct rt_need *need = &grid->needs.items[n];
        const struct rt_member *member = &grid->members[need->operand];
        struct rt_effect effect = {.operand = need->operand};
        bool leaves_tile = false;

        if (need->timing != RT_BEFORE_GROUP || member->residence != RT_IN_PLACE)
            continue;
        effect.fresh.points =
            (struct rt_patch){rt_member_elements(grid, member, &need->domain), need->components};
        for (int g = 0; g < grid->rank; g++) {
            effect.fresh.distance[member->axis[g]] = need->distance[g];
            leaves_tile |= need->distance[g] != 0 &&
                           member->storage->tiling.cuts[member->axis[g]].ranges.n > 1;
        }
        if (leaves_tile)
            RT_PUSH(plan->effects, effect);
    }
}

static void note_writes(struct rt_plan *plan, const struct rt_grid *grid, int operand)
{
    const struct rt_member *member = &grid->members[operand];

    for (int k = 0; k < grid->group->n_kernels && member->writes; k++) {
        struct rt_box box = rt_member_elements(grid, member, &grid->group->kernels[k].domain);

        RT_PUSH(plan->effects,
                (struct rt_effect){operand, true, {.points = {box, member->writes}}});
    }
}

struct rt_plan *rt_plan_new(const struct rt_group *group)
{
    struct rt_plan *plan = rt_allocate_zeroed(1, sizeof *plan);
    struct rt_grid grid;

    if (!rt_grid_init(&grid, group))
        return plan;

    struct rt_builder builder = {.plan = plan, .grid = &grid};
    struct rt_homes homes;

    plan->has_links = grid.has_links;
    rt_homes_load(&homes, &builder);
    (grid.has_links ? rt_order_linked : rt_order_apart)(&homes);
    rt_homes_store(&homes);
    rt_builder_finish(&builder);
    note_loads(plan, &grid);
    for (int o = 0; o < group->n_operands; o++)
        note_writes(plan, &grid, o);
    rt_grid_free(&grid);
    return plan;
}

void rt_plan_free(struct rt_plan *plan)
{
    free(plan->steps.items);
    free(plan->messages.items);
    free(plan->copies.items);
    free(plan->pieces.items);
    free(plan->places.items);
    free(plan->effects.items);
    free(plan);
}

size_t rt_plan_bytes(const struct rt_plan *plan)
{
    return RT_LIST_BYTES(plan->steps) + RT_LIST_BYTES(plan->messages) +
           RT_LIST_BYTES(plan->copies) + RT_LIST_BYTES(plan->pieces) + RT_LIST_BYTES(plan->places) +
           RT_LIST_BYTES(plan->effects);
}
