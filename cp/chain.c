/* Finding the runs of groups that the runtime may interleave. */
#include "cp/chain.h"

#include "cp/unit.h"
#include "hpf/support/options.h"
#include "sets/domain.h"

bool chain_admits(const struct group *group)
{
    const struct kernel *kernel = group->kernels->pdata[0];

    FOR_EACH (const struct unit, unit, kernel->units)
        FOR_EACH_USE (use, unit->uses)
            if (!use->field->array && !distance_is_zero(&use->distance))
                return false;
    return group->kernels->len == 1 && distance_is_zero(&kernel->direction);
}

static bool fills_grid(const struct region *region, const struct group *group)
{
    FOR_EACH (const struct unit, unit, ((const struct kernel *)group->kernels->pdata[0])->units)
        if (!domain_flat_axes(region->plan->sets, unit->domain))
            return true;
    return false;
}

/* A chain starts and ends with groups that fill the grid. Those of boundary rows may lie between.
 */
void chain_groups(const struct region *region)
{
    int last_full = -1;

    FOR_EACH (const struct group, group,
              region->plan->program->options->fuse ? region->groups : NULL) {
        if (!chain_admits(group)) {
            last_full = -1;
        } else if (fills_grid(region, group)) {
            for (int g = (int)group_index; last_full >= 0 && g > last_full; g--)
                ((struct group *)region->groups->pdata[g])->is_chained = true;
            last_full = (int)group_index;
        }
    }
}
