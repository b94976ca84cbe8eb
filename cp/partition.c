/* The pass that partitions a program's loops.
 *
 * Each loop over distributed data is tried as a whole. If that fails it stays serial and the loops
 * inside it are tried. What is left of it then runs on every rank, an element at a time.
 */
#include "cp/partition.h"

#include "cp/band.h"
#include "cp/fuse.h"
#include "cp/join.h"
#include "cp/place.h"
#include "cp/prune.h"
#include "cp/recompute.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

struct partitioner {
    struct plan *plan;
    struct effects *effects;
    struct liveness *liveness;
    GHashTable *bands;     /* struct stmt -> its band, for each nest that is partitioned */
    GHashTable *obstacles; /* struct stmt -> why not, for each that was tried in vain */
};

/* ---- Which statements to try ---- */

struct search {
    const struct symbol *index; /* NULL for any reference */
    bool is_found;
};

static bool find_mapped_element(const struct expr *expr, void *user)
{
    struct search *search = user;
    const struct symbol *array = expr->kind == EXPR_INDEX ? expr_base(expr) : NULL;

    for (int a = 0;
         array && array->mapping && expr->args[0]->kind == EXPR_VARIABLE && a < array->rank; a++)
        if (!(array->mapping->component_axes >> a & 1) &&
            (!search->index || expr_mentions(expr->args[a + 1], search->index)))
            search->is_found = true;
    return !search->is_found;
}

static bool has_mapped_element(const struct stmt *stmt, const struct symbol *index)
{
    struct search search = {index, false};

    stmt_walk_exprs(stmt, find_mapped_element, &search);
    return search.is_found;
}

static bool is_over_mapped_data(const struct stmt *stmt)
{
    return stmt->kind == STMT_DO && has_mapped_element(stmt, stmt->exprs[0]->symbol);
}

/* Whether the block's loops could be one nest that keeps the block's arrays to itself. */
static bool is_scratch_block(const struct stmt *stmt)
{
    bool has_array = false;

    if (stmt->kind != STMT_BLOCK)
        return false;
    FOR_EACH (const struct symbol, local, stmt->locals) {
        if (local->mapping || local->shape != SHAPE_EXPLICIT)
            return false;
        has_array = has_array || local->rank > 0;
    }
    FOR_EACH (const struct stmt, inner, stmt->body)
        if (inner->kind != STMT_DO && inner->kind != STMT_BLOCK && inner->kind != STMT_ASSIGN)
            return false;
    return has_array && has_mapped_element(stmt, NULL);
}

static bool try_nest(struct partitioner *p, struct stmt *stmt)
{
    if (g_hash_table_contains(p->bands, stmt) || g_hash_table_contains(p->obstacles, stmt))
        return g_hash_table_contains(p->bands, stmt);

    const char *obstacle = "-fno-partition is given";
    struct band *band = p->plan->program->options->partition
                            ? band_new(p->plan, p->effects, p->liveness, stmt, &obstacle)
                            : NULL;

    g_hash_table_insert(band ? p->bands : p->obstacles, stmt,
                        band ? (void *)band : (void *)obstacle);
    return band != NULL;
}

/* Return whether every loop over distributed data among "stmts" was partitioned whole. */
static bool try_stmts(struct partitioner *p, const GPtrArray *stmts)
{
    bool is_whole = true;

    FOR_EACH (struct stmt, stmt, stmts) {
        const bool is_candidate = is_over_mapped_data(stmt);

        if (stmt->kind == STMT_IO || (stmt->kind == STMT_BLOCK && stmt->is_fallback) ||
            (is_candidate && try_nest(p, stmt)))
            continue;

        const bool body_is_whole = try_stmts(p, stmt->body);
        const bool inside_is_whole = try_stmts(p, stmt->orelse) && body_is_whole;

        if (is_candidate || !(inside_is_whole || (is_scratch_block(stmt) && try_nest(p, stmt))))
            is_whole = false;
    }
    return is_whole;
}

/* ---- Scratch arrays ---- */

struct scratch_check {
    struct partitioner *partitioner;
    GHashTable *nests_of; /* struct symbol -> the statements whose bands presume it dead */
    GHashTable *live;     /* struct symbol */
};

static void note_presumptions(void *stmt, void *band, void *user)
{
    const struct scratch_check *check = user;

    FOR_EACH (struct symbol, array, ((const struct band *)band)->nest->presumed_dead) {
        if (!g_hash_table_contains(check->nests_of, array))
            g_hash_table_insert(check->nests_of, array, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(check->nests_of, array), stmt);
    }
}

static void note_if_live(void *array, void *stmts, void *user)
{
    const struct scratch_check *check = user;

    if (liveness_is_read_outside(check->partitioner->liveness, stmts, array))
        g_hash_table_add(check->live, array);
}

static gboolean refuse_if_live(void *stmt, void *band, void *user)
{
    const struct scratch_check *check = user;
    struct nest *nest = ((struct band *)band)->nest;

    FOR_EACH (const struct symbol, array, nest->presumed_dead) {
        if (!g_hash_table_contains(check->live, array))
            continue;
        variable_refuse_live(nest, array);
        g_hash_table_insert(check->partitioner->obstacles, stmt, (void *)nest->obstacle);
        return TRUE;
    }
    return FALSE;
}

/* Nests can share a scratch array if each defines what it reads, and nothing else reads it. Give
 * up the bands for which that is not so, and return whether there were any.
 */
static bool drop_bands_with_live_scratch(struct partitioner *p)
{
    g_autoptr(GHashTable) nests_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
    struct scratch_check check = {p, nests_of, live};

    g_hash_table_foreach(p->bands, note_presumptions, &check);
    g_hash_table_foreach(nests_of, note_if_live, &check);
    return g_hash_table_foreach_remove(p->bands, refuse_if_live, &check) > 0;
}

/* ---- Regions ---- */

static struct stmt *region_stmt(struct plan *plan, struct stmt *nest, struct band *band)
{
    struct stmt *stmt = stmt_new(plan->arena, STMT_REGION, nest->span, 0);
    struct region *region = stmt->region = ARENA_NEW(plan->arena, struct region, 1);

    *region = (struct region){plan, band->grid, nest->span, .bands = arena_list(plan->arena),
                              .reductions = arena_list(plan->arena)};
    g_ptr_array_add(region->bands, band);
    FOR_EACH (struct variable, variable, band->nest->variables)
        if (variable->role == ROLE_REDUCTION)
            g_ptr_array_add(region->reductions, variable);
    stmt->inlined = nest->inlined;
    g_ptr_array_add(stmt->body, nest);
    return stmt;
}

static void make_regions(struct partitioner *p, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        struct band *band = g_hash_table_lookup(p->bands, stmt);

        if (band) {
            stmts->pdata[stmt_index] = region_stmt(p->plan, stmt, band);
            continue;
        }
        make_regions(p, stmt->body);
        make_regions(p, stmt->orelse);
    }
}

/* ---- Warnings ---- */

struct leftovers {
    const struct symbol *index;
    bool moves; /* some element that is left over moves across ranks with the index */
};

static bool find_moving_element(const struct expr *expr, void *user)
{
    struct leftovers *leftovers = user;
    const struct symbol *array = expr->kind == EXPR_INDEX ? expr_base(expr) : NULL;

    for (int a = 0;
         array && array->mapping && expr->args[0]->kind == EXPR_VARIABLE && a < array->rank; a++)
        if (place_distributed_axes(array) >> a & 1 &&
            expr_mentions(expr->args[a + 1], leftovers->index))
            leftovers->moves = true;
    return true;
}

static bool find_leftovers(struct stmt *stmt, void *user)
{
    if (stmt->kind == STMT_REGION || stmt->kind == STMT_IO ||
        (stmt->kind == STMT_BLOCK && stmt->is_fallback))
        return false;
    for (int e = 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], find_moving_element, user);
    return true;
}

static bool warn_if_replicated(struct stmt *stmt, void *user)
{
    const struct partitioner *p = user;
    const char *obstacle = stmt->kind == STMT_DO ? g_hash_table_lookup(p->obstacles, stmt) : NULL;
    struct leftovers leftovers = {obstacle ? stmt->exprs[0]->symbol : NULL, false};

    if (obstacle)
        stmts_walk(stmt->body, find_leftovers, &leftovers);
    if (leftovers.moves)
        diag_warning(p->plan->program->diags, WARN_REPLICATED, stmt->span,
                     "this loop over distributed data runs on every rank: %s", obstacle);
    return !leftovers.moves && stmt->kind != STMT_REGION;
}

/* ---- The pass ---- */

static struct plan *plan_new(struct program *program)
{
    static const char *const names[MAX_RANK] = {"x", "y", "z", "x4", "x5", "x6", "x7"};
    struct plan *plan = ARENA_NEW(program->arena, struct plan, 1);

    *plan = (struct plan){program, program->arena, sets_new(program->arena),
                          .fields = arena_table(program->arena, NULL, NULL),
                          .regions = arena_list(program->arena)};
    for (int g = 0; g < MAX_RANK; g++)
        plan->point[g] = symbol_new(program, names[g], TYPE_INT8);
    return plan;
}

static void find_regions(struct plan *plan)
{
    struct program *program = plan->program;
    g_autoptr(GHashTable) bands = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) obstacles = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) procedures = g_ptr_array_new();
    struct partitioner p = {plan, effects_new(program), NULL, bands, obstacles};

    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->body && effects_of_procedure(p.effects, procedure) & EFFECT_MAPPED)
            g_ptr_array_add(procedures, procedure);
    if (procedures->len > 0)
        p.liveness = liveness_new(program, p.effects);
    do {
        FOR_EACH (const struct procedure, procedure, procedures)
            try_stmts(&p, procedure->body);
    } while (drop_bands_with_live_scratch(&p));
    FOR_EACH (struct procedure, procedure, procedures) {
        make_regions(&p, procedure->body);
        stmts_walk(procedure->body, warn_if_replicated, &p);
        join_regions(plan, p.effects, procedure);
    }
    g_clear_pointer(&p.liveness, liveness_free);
    effects_free(p.effects);
}

void cp_partition(struct program *program)
{
    struct plan *plan = program->plan = plan_new(program);

    find_regions(plan);
    FOR_EACH (struct region, region, program->options->replicate ? plan->regions : NULL)
        recompute_arrays(region);
    prune_plan(plan);
    FOR_EACH (struct region, region, plan->regions)
        fuse_region(region);
}
