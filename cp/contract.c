/* An array needs no storage if each read of it follows a write by the same group. That is common
 * for the temporaries and work arrays of array statements, once their loops are fused, and for the
 * factors that an elimination leaves to its back-substitution. It becomes a private field, and its
 * pages are never touched.
 */
#include "cp/contract.h"

#include "cp/prune.h"
#include "cp/unit.h"
#include "cp/versions.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

enum { N_COMPONENTS = 64 };

/* What one group has of each component of an array. */
struct components {
    const struct alignment *alignment;
    isl_set *earlier[N_COMPONENTS]; /* from the kernels before the present one */
    isl_set *defined[N_COMPONENTS]; /* so far */
    isl_set *swept[N_COMPONENTS];   /* by the end of the present kernel */
    struct field *fields[N_COMPONENTS];
};

struct contraction {
    struct plan *plan;
    GHashTable *stored;     /* the set of the arrays that need their storage */
    GHashTable *components; /* array -> struct components, in the present group */
    GHashTable *origins;    /* see prune_reads_outside */
    const struct group *group;
    int grid_rank;
};

static struct components *components_of(const struct contraction *c, struct symbol *array)
{
    if (!g_hash_table_contains(c->components, array))
        g_hash_table_insert(c->components, array, g_new0(struct components, 1));
    return g_hash_table_lookup(c->components, array);
}

static struct symbol *origin_of(const struct contraction *c, struct symbol *array)
{
    struct symbol *origin = g_hash_table_lookup(c->origins, array);

    return origin ? origin : array;
}

static bool is_stored(const struct contraction *c, struct symbol *array)
{
    return g_hash_table_contains(c->stored, origin_of(c, array));
}

static bool reads_own_values(const struct contraction *c, const struct kernel *kernel,
                             const struct unit *unit, const struct use *use)
{
    const struct components *components = components_of(c, use->field->array);
    const int component = __builtin_ctzll(use->components);
    struct sets *sets = c->plan->sets;

    if (distance_is_zero(&use->distance))
        return domain_is_subset(sets, unit->domain, components->defined[component]);
    return !(distance_axes(&use->distance) & c->group->independent_axes) &&
           domain_is_subset(sets, domain_shift(sets, unit->domain, 1, use->distance.on),
                            distance_lies_behind(&use->distance, kernel)
                                ? components->swept[component]
                                : components->earlier[component]);
}

static void note_sweep(const struct contraction *c, const struct kernel *kernel)
{
    FOR_EACH (const struct unit, unit, kernel->units)
        FOR_EACH_USE (use, unit->uses) {
            if (!use->field->array || !use->is_write || !use->is_scalar || !unit->is_simple ||
                is_stored(c, use->field->array))
                continue;

            isl_set **swept =
                &components_of(c, use->field->array)->swept[__builtin_ctzll(use->components)];

            *swept = domain_union(c->plan->sets, *swept, unit->domain);
        }
}

static void follow_use(struct contraction *c, const struct kernel *kernel, const struct unit *unit,
                       const struct use *use)
{
    struct symbol *origin = origin_of(c, use->field->array);
    struct components *components = components_of(c, use->field->array);
    const int component = __builtin_ctzll(use->components);

    if (!components->alignment)
        components->alignment = &use->field->alignment;
    if (!use->is_scalar || use->field->kind != FIELD_ARRAY || symbol_has_other_names(origin) ||
        unit->is_pinned ||
        !alignments_equal(components->alignment, &use->field->alignment, c->grid_rank) ||
        (!use->is_write && !reads_own_values(c, kernel, unit, use)))
        g_hash_table_add(c->stored, origin);
    else if (use->is_write && unit->is_simple)
        components->defined[component] =
            domain_union(c->plan->sets, components->defined[component], unit->domain);
}

static void begin_kernel(void *array G_GNUC_UNUSED, void *value, void *user G_GNUC_UNUSED)
{
    struct components *components = value;

    memcpy(components->earlier, components->defined, sizeof components->earlier);
}

static void find_stored(struct contraction *c, struct kernel *kernel)
{
    g_hash_table_foreach(c->components, begin_kernel, NULL);
    note_sweep(c, kernel);
    FOR_EACH (const struct unit, unit, kernel->units)
        for (int writes = 0; writes < 2; writes++)
            FOR_EACH_USE (use, unit->uses)
                if (use->field->array && use->is_write == writes &&
                    !is_stored(c, use->field->array))
                    follow_use(c, kernel, unit, use);
}

static const struct expr *privatise(const struct expr *expr, void *user)
{
    const struct contraction *c = user;
    struct field *field = field_of(c->plan, expr);

    if (!field || !field->array || is_stored(c, field->array))
        return NULL;

    const struct use use = field_use(field, c->grid_rank, expr);
    struct field **private =
        &components_of(c, field->array)->fields[__builtin_ctzll(use.components)];

    if (!*private)
        *private =
            field_of_scalars(c->plan, FIELD_PRIVATE, field->array->name, expr->type, c->grid_rank);
    return field_ref(c->plan, *private, c->grid_rank, &use.distance, NULL);
}

static bool uses_unstored(const struct contraction *c, const struct unit *unit)
{
    FOR_EACH_USE (use, unit->uses)
        if (use->field->array && !is_stored(c, use->field->array))
            return true;
    return false;
}

static void contract_kernel(struct contraction *c, struct kernel *kernel)
{
    FOR_EACH (struct unit, unit, kernel->units)
        if (uses_unstored(c, unit))
            unit_set_stmt(c->plan, unit, stmt_copy(c->plan->program, unit->stmt, privatise, c));
}

static void visit_kernels(struct contraction *c, const GPtrArray *regions,
                          void (*visit)(struct contraction *, struct kernel *))
{
    FOR_EACH (const struct region, region, regions)
        FOR_EACH (const struct group, group, region->groups) {
            c->grid_rank = region->grid.rank;
            c->group = group;
            g_hash_table_remove_all(c->components);
            FOR_EACH (struct kernel, kernel, group->kernels)
                visit(c, kernel);
        }
}

static void store_with_view(void *view, void *origin, void *stored)
{
    if (g_hash_table_contains(stored, view))
        g_hash_table_add(stored, origin);
}

static void contract_regions(struct plan *plan, const GPtrArray *regions, bool only_usual)
{
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stored = prune_reads_outside(plan, only_usual, origins);
    g_autoptr(GHashTable) components = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) readers = versions_regions(plan, only_usual);
    struct contraction c = {
        .plan = plan, .stored = stored, .components = components, .origins = origins};

    g_hash_table_foreach(origins, store_with_view, stored);
    visit_kernels(&c, readers, find_stored);
    visit_kernels(&c, regions, contract_kernel);
}

void contract_arrays(struct plan *plan)
{
    g_autoptr(GPtrArray) usual = versions_usual_regions(plan);

    if (usual->len > 0)
        contract_regions(plan, usual, true);
    contract_regions(plan, plan->regions, false);
}
