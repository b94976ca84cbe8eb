/* The pass that partitions a program's loops.
 *
 * Each loop over distributed data is tried as a whole. If that fails it stays serial and the loops
 * inside it are tried. What is left of it then runs on every rank, an element at a time.
 */
#include "cp/partition.h"

#include "cp/band.h"
#include "cp/contract.h"
#include "cp/escape.h"
#include "cp/fuse.h"
#include "cp/guard.h"
#include "cp/invariants.h"
#include "cp/irregular.h"
#include "cp/join.h"
#include "cp/levels.h"
#include "cp/peel.h"
#include "cp/pivot.h"
#include "cp/place.h"
#include "cp/prune.h"
#include "cp/recompute.h"
#include "cp/rows.h"
#include "cp/steps.h"
#include "cp/trips.h"
#include "cp/unflatten.h"
#include "cp/versions.h"
#include "cp/warn.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"

struct partitioner {
    struct plan *plan;
    struct surroundings around;
    GHashTable *bands;     /* struct stmt -> its band, for each nest that is partitioned */
    GHashTable *obstacles; /* struct stmt -> why not, for each that was tried in vain */
    GHashTable *split;     /* the set of the statements that pivot_split made */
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
    return stmt->kind == STMT_DO &&
           (has_mapped_element(stmt, stmt->exprs[0]->symbol) || irregular_is_suspected(stmt));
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

/* "exact" is what exact sets made of the loop, or NULL and the reason why they made nothing. */
static struct band *try_inspector(struct partitioner *p, const struct stmt *loop,
                                  struct band *exact, const char **obstacle)
{
    const struct options *options = p->plan->program->options;
    const char *own_obstacle = NULL;

    if (!options->partition || !options->inspect || loop->kind != STMT_DO ||
        (exact && !irregular_has_scattered_access(exact->nest)))
        return exact;

    struct band *band = band_new(p->plan, &p->around, loop, RUNG_INSPECTOR, &own_obstacle);

    if (band)
        band->irregular->reason = exact ? "its subscripts are known only at run time" : *obstacle;
    else if (own_obstacle && irregular_is_suspected(loop))
        *obstacle = own_obstacle;
    return band ? band : exact;
}

static bool try_nest(struct partitioner *p, struct stmt *stmt)
{
    if (g_hash_table_contains(p->bands, stmt) || g_hash_table_contains(p->obstacles, stmt))
        return g_hash_table_contains(p->bands, stmt);

    const char *obstacle = "-fno-partition is given";
    struct band *band = p->plan->program->options->partition
                            ? band_new(p->plan, &p->around, stmt, RUNG_OWNERS, &obstacle)
                            : NULL;

    band = try_inspector(p, stmt, band, &obstacle);
    g_hash_table_insert(band ? p->bands : p->obstacles, stmt,
                        band ? (void *)band : (void *)obstacle);
    return band != NULL;
}

static bool find_passed_section(const struct expr *expr, void *is_found)
{
    for (int a = 1; expr->kind == EXPR_CALL && a < expr->n_args; a++)
        if (expr->args[a] && expr->args[a]->rank > 0 && expr_base(expr->args[a]) &&
            expr_base(expr->args[a])->mapping)
            *(bool *)is_found = true;
    return true;
}

/* Moving sections costs less than the element cache, or than messages in every iteration. */
static bool try_sections(struct partitioner *p, struct stmt *loop, bool inside_is_whole)
{
    bool passes_sections = false;

    stmt_walk_exprs(loop, find_passed_section, &passes_sections);
    if (!p->plan->program->options->partition ||
        (inside_is_whole && !passes_sections && !loop->independent))
        return false;

    struct band *band = band_new(p->plan, &p->around, loop, RUNG_SECTIONS, &(const char *){0});

    if (band)
        g_hash_table_insert(p->bands, loop, band);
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

        if (is_candidate ? !try_sections(p, stmt, inside_is_whole)
                         : !(inside_is_whole || (is_scratch_block(stmt) && try_nest(p, stmt))))
            is_whole = false;
    }
    return is_whole;
}

/* ---- Last resorts ---- */

struct remains {
    const struct partitioner *p;
    const struct stmt *loop;
    bool has_any;      /* mapped elements outside the bands, or bands that end in a collective */
    bool has_parallel; /* other bands, or independent loops */
    bool has_blocks;   /* loops over mapped data that start where the loop's index says */
};

static bool ends_in_collective(const struct band *band)
{
    FOR_EACH (const struct variable, variable, band->nest->variables)
        if (variable->role == ROLE_REDUCTION || variable->role == ROLE_MERGED)
            return true;
    return false;
}

static bool note_remains(struct stmt *stmt, void *user)
{
    struct remains *remains = user;
    const struct band *band = g_hash_table_lookup(remains->p->bands, stmt);
    struct search search = {NULL, band && ends_in_collective(band)};

    for (int e = 0; !band && e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], find_mapped_element, &search);
    remains->has_any = remains->has_any || search.is_found;
    if (band ? !search.is_found : is_over_mapped_data(stmt) && stmt->independent)
        remains->has_parallel = true;
    if (is_over_mapped_data(stmt) && expr_mentions(stmt->exprs[1], remains->loop->exprs[0]->symbol))
        remains->has_blocks = true;
    return !band;
}

/* Outer loops first: what would otherwise go through the element cache. */
static bool try_last_resorts(struct stmt *stmt, void *user)
{
    struct partitioner *p = user;
    struct remains remains = {.p = p, .loop = stmt};
    struct band *band = g_hash_table_lookup(p->bands, stmt);

    if (band || stmt->kind == STMT_IO || (stmt->kind == STMT_BLOCK && stmt->is_fallback))
        return false;
    if (stmt->kind == STMT_DO)
        stmts_walk(stmt->body, note_remains, &remains);
    if ((remains.has_any || remains.has_blocks) && stmt->independent)
        band = band_new(p->plan, &p->around, stmt, RUNG_LEFTOVER, &(const char *){0});
    if (!band && remains.has_any && !remains.has_parallel)
        band = band_new(p->plan, &p->around, stmt, RUNG_TURNS, &(const char *){0});
    if (!band)
        return true;
    band->irregular->reason = g_hash_table_lookup(p->obstacles, stmt);
    g_hash_table_insert(p->bands, stmt, band);
    return false;
}

/* ---- Scratch arrays ---- */

static void note_presumptions(void *stmt, void *band, void *nests_of)
{
    FOR_EACH (struct symbol, array, ((const struct band *)band)->nest->presumed_dead) {
        if (!g_hash_table_contains(nests_of, array))
            g_hash_table_insert(nests_of, array, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(nests_of, array), stmt);
    }
}

static void note_if_live(void *array, void *stmts, void *user)
{
    const struct surroundings *around = user;

    if (liveness_is_read_outside(around->liveness, stmts, array))
        g_hash_table_add(around->live_arrays, array);
}

static gboolean presumes_in_vain(void *stmt G_GNUC_UNUSED, void *band, void *live_arrays)
{
    FOR_EACH (const struct symbol, array, ((struct band *)band)->nest->presumed_dead)
        if (g_hash_table_contains(live_arrays, array))
            return TRUE;
    return FALSE;
}

/* Nests can share a scratch array if each defines what it reads, and nothing else reads it. Forget
 * the bands for which that is not so, and return whether there were any.
 */
static bool drop_bands_with_live_scratch(struct partitioner *p)
{
    g_autoptr(GHashTable) nests_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    g_hash_table_foreach(p->bands, note_presumptions, nests_of);
    g_hash_table_foreach(nests_of, note_if_live, &p->around);
    return g_hash_table_foreach_remove(p->bands, presumes_in_vain, p->around.live_arrays) > 0;
}

/* Peel the loops that wait for that. If there are any, all that is known of the program is stale.
 */
static bool peel_loops(struct partitioner *p, const GPtrArray *procedures)
{
    g_autoptr(GList) loops = g_hash_table_get_keys(p->bands);
    const guint n_peeled = g_hash_table_size(p->around.peeled);

    for (const GList *loop = loops; loop; loop = loop->next) {
        if (!((struct band *)g_hash_table_lookup(p->bands, loop->data))->nest->needs_peeling)
            continue;
        g_hash_table_add(p->around.peeled, loop->data);
        FOR_EACH (const struct procedure, procedure, procedures)
            peel_last_iteration(p->plan->program, procedure->body, loop->data);
    }
    return g_hash_table_size(p->around.peeled) > n_peeled;
}

/* Give the loops that failed another form, and return whether there were any. */
static bool reshape_failures(struct partitioner *p, GPtrArray *stmts)
{
    struct program *program = p->plan->program;
    bool has_any = false;

    FOR_EACH (struct stmt, stmt, stmts) {
        if (g_hash_table_contains(p->bands, stmt) || g_hash_table_contains(p->split, stmt) ||
            stmt->kind == STMT_IO)
            continue;

        struct stmt *other = g_hash_table_contains(p->obstacles, stmt)
                                 ? pivot_split(program, p->around.effects, stmt)
                                 : NULL;

        if (other)
            g_hash_table_add(p->split, other);
        else if (stmt->kind == STMT_DO && stmt->independent && has_mapped_element(stmt, NULL))
            other = trips_count(program, stmt);
        if (other)
            stmts->pdata[stmt_index] = other;
        else
            has_any |= reshape_failures(p, stmt->body) | reshape_failures(p, stmt->orelse);
        has_any |= other != NULL;
    }
    return has_any;
}

/* Return whether any loop was rewritten. */
static bool rewrite_loops(struct partitioner *p, const GPtrArray *procedures)
{
    bool has_any = peel_loops(p, procedures);

    FOR_EACH (const struct procedure, procedure,
              p->plan->program->options->partition ? procedures : NULL)
        has_any |= reshape_failures(p, procedure->body);
    return has_any;
}

static void find_bands(struct partitioner *p, const GPtrArray *procedures)
{
    const struct options *options = p->plan->program->options;
    struct liveness *liveness = liveness_new(p->plan->program, p->around.effects);

    p->around.liveness = liveness;
    g_hash_table_remove_all(p->bands);
    g_hash_table_remove_all(p->obstacles);
    do {
        FOR_EACH (const struct procedure, procedure, procedures) {
            try_stmts(p, procedure->body);
            if (options->partition && options->inspect)
                stmts_walk(procedure->body, try_last_resorts, p);
        }
    } while (drop_bands_with_live_scratch(p));
    liveness_free(liveness);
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

static bool find_region(struct stmt *stmt, void *is_found)
{
    *(bool *)is_found = *(bool *)is_found || stmt->kind == STMT_REGION;
    return !*(bool *)is_found;
}

/* A serial loop around partitioned ones may use single elements, such as a pivot. */
static bool warn_if_replicated(struct stmt *stmt, void *user)
{
    const struct partitioner *p = user;
    const char *obstacle = stmt->kind == STMT_DO ? g_hash_table_lookup(p->obstacles, stmt) : NULL;
    bool drives_regions = false;
    struct leftovers leftovers = {obstacle ? stmt->exprs[0]->symbol : NULL, false};

    if (obstacle)
        stmt_walk(stmt, find_region, &drives_regions);
    if (obstacle && !drives_regions)
        stmts_walk(stmt->body, find_leftovers, &leftovers);
    if (leftovers.moves)
        warn_once(p->plan, WARN_REPLICATED, stmt->span,
                  "this loop over distributed data runs on every rank: %s", obstacle);
    if (stmt->complaint)
        warn_once(p->plan, WARN_REPLICATED, stmt->span, "%s", stmt->complaint);
    return !leftovers.moves && stmt->kind != STMT_REGION;
}

/* ---- The pass ---- */

static struct plan *plan_new(struct program *program)
{
    static const char *const names[MAX_RANK] = {"x", "y", "z", "x4", "x5", "x6", "x7"};
    struct plan *plan = ARENA_NEW(program->arena, struct plan, 1);

    *plan = (struct plan){program,
                          program->arena,
                          sets_new(program->arena),
                          .fields = arena_table(program->arena, NULL, NULL),
                          .warnings = arena_table(program->arena, g_str_hash, g_str_equal),
                          .regions = arena_list(program->arena),
                          .untiled_bodies = arena_table(program->arena, NULL, NULL),
                          .joined_loops = arena_list(program->arena),
                          .settled_choices = arena_list(program->arena)};
    for (int g = 0; g < MAX_RANK; g++)
        plan->point[g] = symbol_new(program, names[g], TYPE_INT8);
    return plan;
}

static void find_regions(struct plan *plan)
{
    struct program *program = plan->program;
    g_autoptr(GHashTable) bands = g_hash_table_new(NULL, NULL);
    GHashTable *obstacles = plan->obstacles = arena_table(plan->arena, NULL, NULL);
    g_autoptr(GPtrArray) procedures = g_ptr_array_new();
    g_autoptr(GHashTable) live_arrays = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) peeled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) split = g_hash_table_new(NULL, NULL);
    struct effects *effects = effects_new(program);

    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->body && effects_of_procedure(effects, procedure) & EFFECT_MAPPED)
            g_ptr_array_add(procedures, procedure);

    struct partitioner p = {
        plan, {plan->sets, program, effects, NULL, live_arrays, peeled}, bands, obstacles, split};

    FOR_EACH (struct procedure, procedure, procedures)
        invariants_capture(program, plan->sets, effects, procedure);
    for (bool is_stale = procedures->len > 0; is_stale; is_stale = rewrite_loops(&p, procedures))
        find_bands(&p, procedures);
    FOR_EACH (struct procedure, procedure, procedures) {
        make_regions(&p, procedure->body);
        stmts_walk(procedure->body, warn_if_replicated, &p);
        join_regions(plan, effects, procedure);
    }
    effects_free(effects);
}

void cp_partition(struct program *program)
{
    struct plan *plan = program->plan = plan_new(program);

    if (program->options->partition && program_has_mappings(program)) {
        struct effects *effects = effects_new(program);

        unflatten_columns(program, plan->sets, effects);
        if (program->options->fuse)
            rows_join(plan, effects);
        levels_tell_apart(program, effects);
        effects_free(effects);
        escape_keep_places(program);
        guard_scratch(program, plan->sets);
        if (program->options->fuse)
            versions_make(plan);
    }
    find_regions(plan);
    FOR_EACH (struct region, region, program->options->replicate ? plan->regions : NULL)
        recompute_arrays(region);
    prune_plan(plan);
    FOR_EACH (struct region, region, plan->regions)
        fuse_region(region);
    if (program->options->fuse) {
        contract_arrays(plan);
        steps_tile_loops(plan);
    }
}
