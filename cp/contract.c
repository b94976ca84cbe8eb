/* An array needs no storage if each read of it follows a write by the same kernel at the same
 * point. That is common for the temporaries and work arrays of array statements, once their loops
 * are fused. Its pages are then never touched.
 */
#include "cp/contract.h"

#include "cp/prune.h"
#include "cp/unit.h"
#include "cp/versions.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

enum { N_COMPONENTS = 64 };

/* What one kernel has of each component of an array. */
struct components {
    isl_set *defined[N_COMPONENTS];
    struct field *fields[N_COMPONENTS];
};

struct contraction {
    struct plan *plan;
    GHashTable *stored;     /* the set of the arrays that need their storage */
    GHashTable *components; /* array -> struct components, in the present kernel */
    int grid_rank;
};

static struct components *components_of(const struct contraction *c, struct symbol *array)
{
    if (!g_hash_table_contains(c->components, array))
        g_hash_table_insert(c->components, array, g_new0(struct components, 1));
    return g_hash_table_lookup(c->components, array);
}

static void find_stored(struct contraction *c, struct kernel *kernel)
{
    FOR_EACH (const struct unit, unit, kernel->units)
        for (int writes = 0; writes < 2; writes++)
            FOR_EACH_USE (use, unit->uses) {
                struct symbol *array = use->field->array;

                if (!array || use->is_write != writes)
                    continue;

                isl_set **defined =
                    &components_of(c, array)->defined[__builtin_ctzll(use->components)];

                if (!use->is_scalar || !distance_is_zero(&use->distance) ||
                    symbol_has_other_names(array) || unit->is_pinned ||
                    (!writes && !domain_is_subset(c->plan->sets, unit->domain, *defined)))
                    g_hash_table_add(c->stored, array);
                else if (writes && unit->is_simple)
                    *defined = domain_union(c->plan->sets, *defined, unit->domain);
            }
}

static const struct expr *privatise(const struct expr *expr, void *user)
{
    const struct contraction *c = user;
    struct field *field = field_of(c->plan, expr);

    if (!field || !field->array || g_hash_table_contains(c->stored, field->array))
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
        if (use->field->array && !g_hash_table_contains(c->stored, use->field->array))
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
        FOR_EACH (const struct group, group, region->groups)
            FOR_EACH (struct kernel, kernel, group->kernels) {
                c->grid_rank = region->grid.rank;
                g_hash_table_remove_all(c->components);
                visit(c, kernel);
            }
}

static void contract_regions(struct plan *plan, const GPtrArray *regions, bool only_usual)
{
    g_autoptr(GHashTable) stored = prune_reads_outside(plan, only_usual);
    g_autoptr(GHashTable) components = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) readers = versions_regions(plan, only_usual);
    struct contraction c = {.plan = plan, .stored = stored, .components = components};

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
