/* Removing the units whose results nothing in the program reads. */
#include "cp/prune.h"

#include "cp/irregular.h"
#include "cp/recompute.h"
#include "cp/unit.h"
#include "cp/versions.h"
#include "hpf/ir/walk.h"

static bool note_read(const struct expr *expr, void *read_keys)
{
    if (expr->kind == EXPR_VARIABLE)
        g_hash_table_add(read_keys, expr->symbol);
    return expr->kind != EXPR_INTRINSIC || intrinsic_get(expr->intrinsic)->class != CLASS_INQUIRY;
}

struct outside {
    GHashTable *read_keys, *origins;
};

/* A view that the compiler has made of a whole array. */
static bool points_view(const struct stmt *stmt)
{
    return stmt->kind == STMT_POINTER_ASSIGN && stmt->n_exprs == 2 &&
           stmt->exprs[0]->kind == EXPR_VARIABLE && stmt->exprs[1]->kind == EXPR_VARIABLE &&
           stmt->exprs[0]->symbol->mapping &&
           !(stmt->exprs[0]->symbol->attributes & ATTR_POINTER) &&
           !symbol_has_other_names(stmt->exprs[1]->symbol);
}

static bool note_reads_outside_regions(struct stmt *stmt, void *user)
{
    const struct outside *outside = user;
    const bool names_object = stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE;

    if (outside->origins && points_view(stmt) &&
        !g_hash_table_contains(outside->origins, stmt->exprs[0]->symbol)) {
        g_hash_table_insert(outside->origins, stmt->exprs[0]->symbol, stmt->exprs[1]->symbol);
        return true;
    }
    for (int e = names_object ? 1 : 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], note_read, outside->read_keys);
    return stmt->kind != STMT_REGION || irregular_of(stmt->region);
}

GHashTable *prune_reads_outside(const struct plan *plan, bool only_usual, GHashTable *origins)
{
    struct outside outside = {g_hash_table_new(NULL, NULL), origins};

    versions_walk(plan, only_usual, note_reads_outside_regions, &outside);
    return outside.read_keys;
}

static bool is_needed(const struct unit *unit, GHashTable *read_keys)
{
    FOR_EACH_USE (use, unit->uses) {
        const struct symbol *array = use->field->array;

        if (use->is_write && (g_hash_table_contains(read_keys, field_key(use->field)) ||
                              (array && symbol_has_other_names(array))))
            return true;
    }
    return unit->has_effects;
}

/* Mark the units of "kernel" that have become needed. Return whether there were any. */
static bool mark_needed(const struct kernel *kernel, GHashTable *read_keys, GHashTable *needed)
{
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(struct use));
    bool changed = false;

    for (guint u = kernel->units->len; u-- > 0;) {
        struct unit *unit = kernel->units->pdata[u];

        if (g_hash_table_contains(needed, unit) || !is_needed(unit, read_keys))
            continue;
        changed = g_hash_table_add(needed, unit);
        recompute_summarise(g_array_set_size(uses, 0), unit);
        FOR_EACH_USE (use, uses)
            if (!use->is_write)
                g_hash_table_add(read_keys, (void *)field_key(use->field));
    }
    return changed;
}

static GPtrArray *kernels_of(const GPtrArray *regions)
{
    GPtrArray *kernels = g_ptr_array_new();

    FOR_EACH (const struct region, region, regions)
        FOR_EACH (const struct band, band, region->bands)
            g_ptr_array_extend(kernels, band->kernels, NULL, NULL);
    return kernels;
}

static void prune_regions(struct plan *plan, const GPtrArray *regions, bool only_usual)
{
    g_autoptr(GHashTable) read_keys = prune_reads_outside(plan, only_usual, NULL);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) readers = versions_regions(plan, only_usual);
    g_autoptr(GPtrArray) kernels = kernels_of(readers);
    g_autoptr(GPtrArray) pruned = kernels_of(regions);

    for (bool changed = true; changed;) {
        changed = false;
        for (guint k = kernels->len; k-- > 0;)
            changed = mark_needed(kernels->pdata[k], read_keys, needed) || changed;
    }
    FOR_EACH (struct kernel, kernel, pruned) {
        GPtrArray *kept = arena_list(plan->arena);

        FOR_EACH (struct unit, unit, kernel->units)
            if (g_hash_table_contains(needed, unit))
                g_ptr_array_add(kept, unit);
        kernel->units = kept;
    }
}

void prune_plan(struct plan *plan)
{
    g_autoptr(GPtrArray) usual = versions_usual_regions(plan);

    if (usual->len > 0)
        prune_regions(plan, usual, true);
    prune_regions(plan, plan->regions, false);
}
