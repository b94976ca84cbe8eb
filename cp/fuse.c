/* Fusing the kernels of a region, and gathering them into groups.
 *
 * Here two uses of a component are taken to meet whatever their domains, so no set is needed.
 */
#include "cp/fuse.h"

#include "cp/chain.h"
#include "cp/lanes.h"
#include "cp/recompute.h"
#include "cp/unit.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"
#include "sets/domain.h"

/* Kernels that run one after the other, seen as one. */
struct stage {
    struct kernel *kernel; /* the first */
    GArray *uses;          /* a summary */
    GArray *run;           /* the same with all the stages that must share its group */
    bool is_linked;        /* it shares private fields with another kernel */
};

/* What must hold for "later" to run interleaved with "earlier". */
struct relation {
    bool shares_data;
    bool is_one_way;
    struct distance direction; /* of the dependences, if they are one-way */
    unsigned axes;             /* that the dependences cross */
};

static struct stage *stage_new(struct arena *arena, struct kernel *kernel, bool is_linked)
{
    struct stage *stage = ARENA_NEW(arena, struct stage, 1);

    *stage = (struct stage){kernel, uses_new(arena), .is_linked = is_linked};
    FOR_EACH (const struct unit, unit, kernel->units)
        recompute_summarise(stage->uses, unit);
    return stage;
}

static void absorb_uses(GArray *summary, const GArray *more)
{
    FOR_EACH_USE (use, more)
        uses_summarise(summary, use);
}

static struct relation relate(const GArray *earlier, const GArray *later)
{
    struct relation relation = {.is_one_way = true};

    FOR_EACH_USE (a, earlier) {
        FOR_EACH_USE (b, later) {
            relation.shares_data =
                relation.shares_data || field_key(a->field) == field_key(b->field);
            /* A window is a copy, which later writes do not reach. */
            if (!uses_conflict(a, b) || a->field->kind == FIELD_WINDOW)
                continue;

            const struct distance distance = distance_add(&a->distance, -1, &b->distance);

            relation.is_one_way =
                relation.is_one_way && direction_admit(&relation.direction, &distance);
            relation.axes |= distance_axes(&distance);
        }
    }
    return relation;
}

/* Windows are fetched when a group starts, so their readers cannot share one with the writers. */
static bool needs_barrier(const GArray *earlier, const GArray *later)
{
    FOR_EACH_USE (b, later)
        FOR_EACH_USE (a, earlier)
            if (b->field->kind == FIELD_WINDOW && uses_conflict(a, b))
                return true;
    return false;
}

/* The axes along which the uses of arrays, or else of private fields, leave the point. */
static unsigned reach_axes(const GArray *uses, bool of_arrays)
{
    unsigned axes = 0;

    FOR_EACH_USE (use, uses)
        if ((use->field->array != NULL) == of_arrays)
            axes |= use->field->kind == FIELD_WINDOW ? ~0U : distance_axes(&use->distance);
    return axes;
}

/* ---- Kernels ---- */

/* The axes on which every unit of the kernel is confined to one plane. */
static unsigned flat_axes(const struct region *region, const struct kernel *kernel)
{
    unsigned axes = (1U << region->grid.rank) - 1;

    FOR_EACH (const struct unit, unit, kernel->units)
        axes &= domain_flat_axes(region->plan->sets, unit->domain);
    return axes;
}

/* Whether the two planes of a kernel that is flat on axis g are the same. */
static bool share_plane(const struct region *region, const struct kernel *a, const struct kernel *b,
                        int g)
{
    const struct unit *of_a = a->units->pdata[0], *of_b = b->units->pdata[0];

    return expr_equal(domain_extreme(region->plan->sets, of_a->domain, g, false),
                      domain_extreme(region->plan->sets, of_b->domain, g, false));
}

/* Whether one kernel's box would be no larger than the larger of the two, more or less. */
static bool have_like_boxes(const struct region *region, const struct kernel *a,
                            const struct kernel *b)
{
    const unsigned of_a = flat_axes(region, a), of_b = flat_axes(region, b);

    for (int g = 0; g < region->grid.rank; g++)
        if ((of_a & of_b) >> g & 1 && !share_plane(region, a, b, g))
            return false;
    return (of_a & ~of_b) == 0 || (of_b & ~of_a) == 0;
}

static bool is_light(const struct stage *stage)
{
    return !stage->is_linked && distance_is_zero(&stage->kernel->direction);
}

static bool can_fuse(const struct region *region, const struct stage *a, const struct stage *b)
{
    const struct stage *light = is_light(b) ? b : a, *other = light == a ? b : a;
    const unsigned sweep_axes = distance_axes(&other->kernel->direction);

    if (!is_light(light) || b->kernel->continues)
        return false;
    /* A stencil across the lines of a sweep would drag its neighbours into every batch. */
    if (!is_light(other) && (reach_axes(light->uses, true) & ~sweep_axes))
        return false;

    const struct relation relation = relate(a->uses, b->uses);
    struct distance direction = other->kernel->direction;

    return !needs_barrier(a->run, b->run) && relation.is_one_way &&
           !(relation.axes & ~sweep_axes) && direction_admit(&direction, &relation.direction) &&
           relation.shares_data && have_like_boxes(region, a->kernel, b->kernel) &&
           lanes_fit(region, a->kernel, 0) == lanes_fit(region, b->kernel, 0);
}

static void fuse(struct stage *into, const struct stage *next)
{
    g_ptr_array_extend(into->kernel->units, next->kernel->units, NULL, NULL);
    direction_admit(&into->kernel->direction, &next->kernel->direction);
    absorb_uses(into->uses, next->uses);
    absorb_uses(into->run, next->run);
    into->is_linked = into->is_linked || next->is_linked;
}

/* One stage for each kernel that has units left. */
static void add_stages(struct arena *arena, const struct band *band, GPtrArray *stages)
{
    GArray *run = NULL;

    FOR_EACH (struct kernel, kernel, band->kernels) {
        const struct kernel *next =
            kernel_index + 1 < band->kernels->len ? band->kernels->pdata[kernel_index + 1] : NULL;

        if (!kernel->continues)
            run = NULL;
        kernel->continues = run != NULL;
        if (kernel->units->len == 0)
            continue;

        struct stage *stage =
            stage_new(arena, kernel, kernel->continues || (next && next->continues));

        stage->run = run = run ? run : uses_new(arena);
        absorb_uses(run, stage->uses);
        g_ptr_array_add(stages, stage);
    }
}

static GPtrArray *fuse_kernels(const struct region *region)
{
    struct arena *arena = region->plan->arena;
    GPtrArray *single = arena_list(arena), *stages = arena_list(arena);

    FOR_EACH (const struct band, band, region->bands)
        add_stages(arena, band, single);
    FOR_EACH (struct stage, stage, single) {
        struct stage *last = stages->len ? stages->pdata[stages->len - 1] : NULL;

        if (last && stage->kernel->continues)
            stage->run = last->run;
        if (last && region->plan->program->options->fuse && can_fuse(region, last, stage))
            fuse(last, stage);
        else
            g_ptr_array_add(stages, stage);
    }
    return stages;
}

/* ---- Groups ---- */

/* The axes that keep the stage's points from being cut into batches. */
static unsigned bound_axes(const struct stage *stage)
{
    return distance_axes(&stage->kernel->direction) | reach_axes(stage->uses, false);
}

/* Whether a stage gains by following the sweeps of "group" through the cache, batch by batch. */
static bool can_join(const struct region *region, const struct group *group,
                     const struct stage *stage, const struct relation *relation)
{
    const unsigned all_axes = (1U << region->grid.rank) - 1;
    const unsigned crossed = relation->axes | bound_axes(stage) | reach_axes(stage->uses, true);

    return region->plan->program->options->fuse && group->independent_axes != all_axes &&
           group->independent_axes != 0 && !(crossed & group->independent_axes) &&
           relation->shares_data &&
           lanes_fit(region, group->kernels->pdata[0], 0) == lanes_fit(region, stage->kernel, 0);
}

static void gather_groups(struct region *region, const GPtrArray *stages)
{
    struct arena *arena = region->plan->arena;
    struct group *group = NULL;
    GArray *uses = uses_new(arena);

    FOR_EACH (const struct stage, stage, stages) {
        struct relation relation = relate(uses, stage->uses);

        if (!group || (!stage->kernel->continues && (!can_join(region, group, stage, &relation) ||
                                                     needs_barrier(uses, stage->run)))) {
            group = ARENA_NEW(arena, struct group, 1);
            *group = (struct group){arena_list(arena),
                                    .independent_axes = (1U << region->grid.rank) - 1};
            g_ptr_array_add(region->groups, group);
            uses = uses_new(arena);
            relation.axes = 0;
        }
        g_ptr_array_add(group->kernels, stage->kernel);
        group->independent_axes &= ~(relation.axes | bound_axes(stage));
        absorb_uses(uses, stage->uses);
    }
}

void fuse_region(struct region *region)
{
    region->groups = arena_list(region->plan->arena);
    gather_groups(region, fuse_kernels(region));
    FOR_EACH (struct group, group, region->groups) {
        lanes_choose(region, group);
        FOR_EACH (struct kernel, kernel, group->kernels)
            recompute_expand(region->plan, kernel, region->grid.rank);
    }
    chain_groups(region);
}
