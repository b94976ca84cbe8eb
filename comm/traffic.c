/* From the uses in a group's kernels to its operands and needs. */
#include "comm/traffic.h"

#include "comm/inspect.h"
#include "cp/unit.h"
#include "sets/domain.h"

enum { MAX_SCRATCH_FIELDS = 64 };

struct planner {
    struct plan *plan;
    const struct region *region;
    const struct group *group;
    struct traffic *traffic;
    GHashTable *first_kernel; /* private field -> the kernel that first uses it */
};

/* ---- Operands ---- */

static struct operand *add_operand(const struct planner *p, struct operand operand)
{
    struct operand *kept = ARENA_NEW(p->plan->arena, struct operand, 1);

    *kept = operand;
    kept->index = (int)p->traffic->operands->len;
    g_ptr_array_add(p->traffic->operands, kept);
    return kept;
}

static struct operand *aligned_operand(const struct planner *p, struct symbol *array,
                                       const struct alignment *alignment)
{
    FOR_EACH (struct operand, operand, p->traffic->operands)
        if (operand->kind == OPERAND_ALIGNED && operand->array == array &&
            alignments_equal(operand->alignment, alignment, p->region->grid.rank))
            return operand;
    return add_operand(p, (struct operand){OPERAND_ALIGNED, .array = array, .alignment = alignment,
                                           .type = array->type});
}

/* Whether, from any one point, the two windows reach elements that lie close together:
 *
 *     { x - y : p -> x in a, and p -> y in b }  is within MAX_DISTANCE of 0, whatever the
 * parameters.
 */
static bool are_neighbours(__isl_keep isl_map *a, __isl_keep isl_map *b)
{
    isl_set *gaps =
        isl_map_deltas(isl_map_apply_range(isl_map_reverse(isl_map_copy(a)), isl_map_copy(b)));
    isl_set *near = isl_set_universe(isl_set_get_space(gaps));

    for (int d = 0; d < isl_set_dim(near, isl_dim_set); d++) {
        near = isl_set_lower_bound_si(near, isl_dim_set, (unsigned)d, -MAX_DISTANCE);
        near = isl_set_upper_bound_si(near, isl_dim_set, (unsigned)d, MAX_DISTANCE);
    }

    const bool is_near =
        isl_map_is_equal(a, b) == isl_bool_true || (isl_set_is_empty(gaps) == isl_bool_false &&
                                                    isl_set_is_subset(gaps, near) == isl_bool_true);

    isl_set_free(gaps);
    isl_set_free(near);
    return is_near;
}

/* Windows that differ only by a shift share one box, so that no element comes twice. */
static struct operand *window_operand(const struct planner *p, const struct field *field)
{
    FOR_EACH (struct operand, operand, p->traffic->operands) {
        if (operand->kind != OPERAND_WINDOW || operand->array != field->array ||
            !are_neighbours(operand->window, field->window))
            continue;
        operand->window = sets_keep_map(
            p->plan->sets, isl_map_coalesce(isl_map_union(isl_map_copy(operand->window),
                                                          isl_map_copy(field->window))));
        return operand;
    }
    return add_operand(p, (struct operand){OPERAND_WINDOW, .array = field->array,
                                           .window = field->window, .type = field->array->type});
}

static bool is_only_on_planes(const struct planner *p, const struct field *field)
{
    FOR_EACH (const struct kernel, kernel, p->group->kernels)
        FOR_EACH (const struct unit, unit, kernel->units)
            FOR_EACH_USE (use, unit->uses)
                if (use->field == field && !domain_flat_axes(p->plan->sets, unit->domain))
                    return false;
    return true;
}

/* The fields of boundary rows are kept apart, so that they leave no gaps among the others. */
static struct operand *scratch_operand(const struct planner *p, struct field *field)
{
    const struct type type = field->placeholder->type;
    const bool is_sparse = is_only_on_planes(p, field);
    struct operand *scratch = NULL;

    FOR_EACH (struct operand, operand, p->traffic->operands)
        if (operand->kind == OPERAND_SCRATCH && operand->type.base == type.base &&
            operand->type.kind == type.kind && operand->is_sparse == is_sparse &&
            operand->fields->len < MAX_SCRATCH_FIELDS)
            scratch = operand;
    if (!scratch)
        scratch =
            add_operand(p, (struct operand){OPERAND_SCRATCH, .type = type, .is_sparse = is_sparse,
                                            .fields = arena_list(p->plan->arena)});
    g_ptr_array_add(scratch->fields, field);
    return scratch;
}

/* A private field is contracted to a register unless it outlives its point or its kernel. */
static void find_operand(const struct planner *p, struct kernel *kernel, const struct use *use)
{
    struct field *field = use->field;
    struct operand *operand = NULL;

    if (g_hash_table_contains(p->traffic->operand_of, field))
        return;
    if (!field->array && !g_hash_table_contains(p->first_kernel, field))
        g_hash_table_insert(p->first_kernel, field, kernel);
    if (field->kind == FIELD_ARRAY)
        operand = aligned_operand(p, field->array, &field->alignment);
    else if (field->kind == FIELD_WINDOW)
        operand = window_operand(p, field);
    else if (!distance_is_zero(&use->distance) ||
             g_hash_table_lookup(p->first_kernel, field) != kernel)
        operand = scratch_operand(p, field);
    if (operand)
        g_hash_table_insert(p->traffic->operand_of, field, operand);
}

uint64_t comm_components(const struct operand *operand, const struct use *use)
{
    guint position = 0;

    if (operand->kind != OPERAND_SCRATCH)
        return use->components;
    g_ptr_array_find(operand->fields, use->field, &position);
    return UINT64_C(1) << position;
}

/* ---- Needs ---- */

static void add_need(const struct planner *p, struct need need)
{
    if (!need.components)
        return;
    FOR_EACH (struct need, known, p->traffic->needs) {
        if (known->operand != need.operand || known->kernel != need.kernel ||
            known->timing != need.timing || !distance_equal(&known->distance, &need.distance))
            continue;
        if (known->domain == need.domain)
            known->components |= need.components;
        if (domain_is_subset(p->plan->sets, need.domain, known->domain))
            need.components &= ~known->components;
    }
    if (!need.components)
        return;

    struct need *kept = ARENA_NEW(p->plan->arena, struct need, 1);

    *kept = need;
    g_ptr_array_add(p->traffic->needs, kept);
}

/* Each component comes from the latest time at which the group can have changed it. "fresh" are
 * those that this kernel writes; the operand's "writes" are as yet those of earlier kernels.
 */
static void add_read(const struct planner *p, int k, const struct unit *unit, const struct use *use,
                     const struct operand *operand, uint64_t fresh)
{
    const uint64_t components = comm_components(operand, use);
    const bool can_depend = !(distance_axes(&use->distance) & p->group->independent_axes);
    const uint64_t in_sweep =
        distance_lies_behind(&use->distance, p->group->kernels->pdata[k]) ? components & fresh : 0;
    const uint64_t earlier = operand->kind == OPERAND_SCRATCH ? UINT64_MAX
                             : can_depend                     ? operand->writes
                                                              : 0;
    const uint64_t by_timing[] = {[IN_SWEEP] = in_sweep,
                                  [BEFORE_KERNEL] = components & ~in_sweep & earlier,
                                  [BEFORE_GROUP] = components & ~in_sweep & ~earlier};

    for (enum timing timing = BEFORE_GROUP; timing <= IN_SWEEP; timing++)
        add_need(p,
                 (struct need){operand, k, timing, by_timing[timing], use->distance, unit->domain});
}

static void plan_kernel(const struct planner *p, int k)
{
    const struct kernel *kernel = p->group->kernels->pdata[k];
    g_autofree uint64_t *fresh = g_new0(uint64_t, p->traffic->operands->len);

    FOR_EACH (const struct unit, unit, kernel->units) {
        FOR_EACH_USE (use, unit->uses) {
            const struct operand *operand = g_hash_table_lookup(p->traffic->operand_of, use->field);

            if (operand && use->is_write)
                fresh[operand->index] |= comm_components(operand, use);
        }
    }
    FOR_EACH (const struct unit, unit, kernel->units) {
        FOR_EACH_USE (use, unit->uses) {
            struct operand *operand = g_hash_table_lookup(p->traffic->operand_of, use->field);

            if (operand)
                operand->last_kernel = k;
            if (operand && !use->is_write)
                operand->reads |= comm_components(operand, use);
            if (operand && !distance_is_zero(&use->distance))
                add_read(p, k, unit, use, operand, fresh[operand->index]);
        }
    }
    FOR_EACH (struct operand, operand, p->traffic->operands)
        operand->writes |= fresh[operand->index];
}

static void widen_shadow(const struct need *need, int grid_rank)
{
    for (int g = 0; need->operand->kind == OPERAND_ALIGNED && g < grid_rank; g++) {
        struct mapping_axis *axis =
            &need->operand->array->mapping->axes[need->operand->alignment->axis[g]];

        axis->shadow_low = MAX(axis->shadow_low, -need->distance.on[g]);
        axis->shadow_high = MAX(axis->shadow_high, need->distance.on[g]);
    }
}

static void plan_group(const struct region *region, struct group *group)
{
    struct arena *arena = region->plan->arena;
    g_autoptr(GHashTable) first_kernel = g_hash_table_new(NULL, NULL);
    const struct planner p = {region->plan, region, group, ARENA_NEW(arena, struct traffic, 1),
                              first_kernel};
    const struct kernel *first = group->kernels->pdata[0];

    *p.traffic =
        (struct traffic){arena_list(arena), arena_list(arena), arena_table(arena, NULL, NULL)};
    aligned_operand(&p, first->grid->anchor, &first->grid->alignment);
    FOR_EACH (struct kernel, kernel, group->kernels)
        FOR_EACH (const struct unit, unit, kernel->units)
            FOR_EACH_USE (use, unit->uses)
                find_operand(&p, kernel, use);
    for (guint k = 0; k < group->kernels->len; k++)
        plan_kernel(&p, (int)k);
    FOR_EACH (const struct need, need, p.traffic->needs)
        if (!group->is_staged || need->timing == BEFORE_GROUP)
            widen_shadow(need, region->grid.rank);
    group->traffic = p.traffic;
}

void comm_plan(struct program *program)
{
    FOR_EACH (const struct region, region, program->plan->regions) {
        if (irregular_of(region))
            inspect_plan(irregular_of(region));
        FOR_EACH (struct group, group, region->groups)
            plan_group(region, group);
    }
}
