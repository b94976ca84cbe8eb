/* Versions of nests, chosen by a test of their sizes:
 *
 *     if (test) nest else nest on every rank
 *
 * The safe path may read what any earlier nest left in a scratch array. If the sizes are SETTLED,
 * so that they do not change while the array lives, its nests make all their tests together. No
 * safe path then reads after a fast one, and those leave nothing in the array. Otherwise the safe
 * path's reads keep the array live, and every nest leaves in it what a serial run would.
 */
#include "cp/guard.h"

#include "cp/irregular.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/settled.h"
#include "sets/bounds.h"
#include "sets/cover.h"

/* Sizes are usual if every loop that can run so often does. */
enum { USUAL_TRIPS = 12 };

struct candidate {
    GPtrArray *list; /* that holds the loop */
    struct stmt *loop;
    struct nest *nest;
    const struct expr *test; /* its own */
};

struct guarder {
    struct surroundings around;
    struct arena *arena;
    GPtrArray *candidates;
    GHashTable *tested; /* an array that needs a test -> its candidates, if it is settled */
    GHashTable *strays; /* the arrays that other nests than candidates may take as private */
};

/* ---- Finding the tests ---- */

/* The parameters for which  { i -> j : i and j differ only in the loop's own index, by USUAL_TRIPS
 * or more }  has members.
 */
static __isl_give isl_set *runs_often(const struct scope *loop)
{
    isl_map *pairs =
        isl_map_from_domain_and_range(isl_set_copy(loop->domain), isl_set_copy(loop->domain));
    isl_set *gaps = isl_map_deltas(pairs);

    for (int d = 0; d + 1 < loop->depth; d++)
        gaps = isl_set_fix_si(gaps, isl_dim_set, (unsigned)d, 0);
    return isl_set_params(
        isl_set_lower_bound_si(gaps, isl_dim_set, (unsigned)loop->depth - 1, USUAL_TRIPS));
}

static __isl_keep isl_set *usual_sizes(const struct nest *nest)
{
    isl_set *usual = isl_set_params(isl_set_copy(nest->root->domain));

    FOR_EACH (const struct scope, scope, nest->scopes) {
        if (scope->kind != SCOPE_DO || !scope->is_affine)
            continue;

        isl_set *narrower =
            isl_set_coalesce(isl_set_intersect(isl_set_copy(usual), runs_often(scope)));
        const bool is_possible = isl_set_is_empty(narrower) == isl_bool_false;

        isl_set_free(is_possible ? usual : narrower);
        usual = is_possible ? narrower : usual;
    }
    return sets_keep_set(nest->sets, usual);
}

static struct nest *classified(const struct surroundings *around, const struct stmt *loop,
                               const GPtrArray *outputs)
{
    struct nest *nest = nest_new(around, loop, NEST_PLAIN, outputs);

    if (nest->obstacle)
        return NULL;
    nest->presumption.usual = usual_sizes(nest);
    nest->presumption.arrays = arena_list(around->sets->arena);
    if (variables_classify(nest))
        return nest;
    return !outputs && nest->outputs->len > 0 ? classified(around, loop, nest->outputs) : NULL;
}

static bool needs_test(const struct candidate *c, const struct variable *variable)
{
    return variable->role == ROLE_PRIVATE && variable->level->kind == SCOPE_DO &&
           g_ptr_array_find(c->nest->presumption.arrays, variable->symbol, NULL);
}

static bool try_loop(struct guarder *g, GPtrArray *list, struct stmt *loop)
{
    struct candidate *c = ARENA_NEW(g->arena, struct candidate, 1);

    sets_begin_budget(g->around.sets);
    *c = (struct candidate){list, loop, classified(&g->around, loop, NULL),
                            expr_logical(g->arena, true)};
    if (c->nest && c->nest->presumption.sizes)
        c->test = bounds_existence(g->around.sets, c->nest->presumption.sizes);
    if (!sets_end_budget(g->around.sets) || !c->nest || !c->test)
        return false;
    FOR_EACH (const struct variable, variable, c->nest->variables) {
        if (needs_test(c, variable))
            g_hash_table_insert(g->tested, variable->symbol, NULL);
        if (variable->is_written && variable->role != ROLE_PRIVATE)
            g_hash_table_add(g->strays, variable->symbol);
    }
    g_ptr_array_add(g->candidates, c);
    return true;
}

struct search {
    const struct stmt *loop;
    bool is_found;
};

static void find_scratch(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                         unsigned mode, void *user)
{
    struct search *search = user;
    const struct independent *directive = search->loop->independent;

    search->is_found |= mode & ACCESS_WRITE && symbol->rank > 0 && !symbol->mapping &&
                        !(symbol->attributes & ATTR_TEMPORARY) &&
                        !(directive && g_ptr_array_find(directive->new_variables, symbol, NULL));
}

static void note_stray(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                       unsigned mode, void *strays)
{
    if (mode & ACCESS_WRITE)
        g_hash_table_add(strays, symbol);
}

static void find_candidates(struct guarder *g, GPtrArray *stmts, bool in_nest)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        struct search search = {stmt, false};

        if (stmt->kind == STMT_IO || stmt->is_fallback)
            continue;

        const bool is_nest = stmt->kind == STMT_DO && nest_steered_axes(stmt) & STEERS_NEST;

        if (is_nest) {
            access_visit_all(g->around.effects, stmt->body, find_scratch, &search);
            if (!search.is_found || try_loop(g, stmts, stmt))
                continue;
        }
        if (in_nest)
            access_visit(g->around.effects, stmt, note_stray, g->strays);
        find_candidates(g, stmt->body,
                        in_nest || is_nest ||
                            (stmt->kind == STMT_DO && irregular_is_suspected(stmt)));
        find_candidates(g, stmt->orelse, in_nest);
    }
}

/* ---- Which arrays are settled ---- */

/* Whether "other" can make the test of "own" too. */
static bool can_share(const struct candidate *own, const struct candidate *other)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    expr_walk(own->test, expr_collect_symbols, needed);
    stmt_walk_exprs(other->loop, expr_collect_symbols, seen);

    g_autoptr(GList) symbols = g_hash_table_get_keys(needed);

    for (const GList *link = symbols; link; link = link->next)
        if (!g_hash_table_contains(seen, link->data))
            return false;
    return true;
}

static bool is_settled(struct flow *flow, const struct symbol *array, const GPtrArray *users)
{
    const struct symbol *local = array->storage == STORAGE_LOCAL ? array : NULL;
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(expr_hash, expr_equal);

    FOR_EACH (const struct candidate, c, users)
        g_ptr_array_add(loops, c->loop);
    FOR_EACH (const struct candidate, c, users) {
        if (!g_hash_table_add(tests, (void *)c->test))
            continue;
        FOR_EACH (const struct candidate, other, settled_is_global(c->test) ? NULL : users)
            if (!local || !can_share(c, other))
                return false;
        if (!settled_among(flow, c->test, loops, local))
            return false;
    }
    return true;
}

static void find_settled(const struct guarder *g)
{
    struct flow *flow = flow_new(g->around.program, g->around.effects);

    FOR_EACH (struct symbol, array, flow->symbols) {
        if (!g_hash_table_contains(g->tested, array) || g_hash_table_contains(g->strays, array))
            continue;

        GPtrArray *users = arena_list(g->around.effects->arena);

        FOR_EACH (struct candidate, c, g->candidates)
            if (g_hash_table_contains(c->nest->varying, array))
                g_ptr_array_add(users, c);
        if (is_settled(flow, array, users))
            g_hash_table_insert(g->tested, array, users);
    }
    flow_free(flow);
}

/* ---- Making the versions ---- */

struct twin_search {
    const struct stmt *copy;
    struct stmt *found;
    int n_found;
};

static bool find_twin(struct stmt *stmt, void *user)
{
    struct twin_search *search = user;
    const struct span a = stmt->span, b = search->copy->span;

    if (stmt->kind == STMT_DO && stmt->inlined == search->copy->inlined && a.file == b.file &&
        a.line == b.line && a.column == b.column && stmt->body->len > 0) {
        search->found = stmt;
        search->n_found++;
    }
    return true;
}

/* Tell the partitioner that the variable starts anew in each iteration of its level, if that loop
 * of the nest's copy is known to be one loop of the original.
 */
static void mark_fresh(struct arena *arena, struct stmt *loop, const struct variable *variable)
{
    struct twin_search search = {variable->level->stmt, NULL, 0};

    if (variable->level->kind == SCOPE_DO)
        stmt_walk(loop, find_twin, &search);
    if (search.n_found != 1)
        return;

    struct stmt *first = search.found->body->pdata[0];
    GPtrArray *fresh = arena_list(arena);

    if (first->fresh)
        g_ptr_array_extend(fresh, first->fresh, NULL, NULL);
    g_ptr_array_add(fresh, variable->symbol);
    first->fresh = fresh;
}

/* The tests of all the nests that share a settled array with "own", and its own if it needs it. */
static const struct expr *test_of(const struct guarder *g, const struct candidate *own)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(expr_hash, expr_equal);
    const struct expr *all = expr_logical(g->arena, true);

    FOR_EACH (const struct variable, variable, own->nest->variables) {
        const GPtrArray *users = g_hash_table_lookup(g->tested, variable->symbol);

        if (needs_test(own, variable) && g_hash_table_add(tests, (void *)own->test))
            all = expr_binary(g->arena, OP_AND, all, own->test);
        FOR_EACH (const struct candidate, other, variable->is_written ? users : NULL)
            if (g_hash_table_add(tests, (void *)other->test))
                all = expr_binary(g->arena, OP_AND, all, other->test);
    }
    return all;
}

/* The safe path names as NEW the private arrays in which it needs nothing from a fast nest, which
 * keeps its reads from making them live. It is never partitioned, so the clause has no other
 * effect.
 */
static struct stmt *safe_path(const struct guarder *g, const struct candidate *c)
{
    const struct stmt *loop = c->loop;
    struct stmt *block = stmt_like(g->arena, loop, STMT_BLOCK, 0),
                *copy = stmt_copy(g->around.program, loop, NULL, NULL);
    struct independent *clause = independent_new(g->arena, loop->span);

    FOR_EACH (const struct variable, variable, c->nest->variables)
        if (variable->role == ROLE_PRIVATE && variable->symbol->rank > 0 &&
            (!g_hash_table_contains(g->tested, variable->symbol) ||
             g_hash_table_lookup(g->tested, variable->symbol) ||
             !g_ptr_array_find(c->nest->presumption.arrays, variable->symbol, NULL)))
            g_ptr_array_add(clause->new_variables, variable->symbol);
    if (loop->independent)
        g_ptr_array_extend(clause->new_variables, loop->independent->new_variables, NULL, NULL);
    copy->independent = clause;
    block->is_fallback = block->is_guarded = true;
    g_ptr_array_add(block->body, copy);
    return block;
}

static void make_versions(const struct guarder *g, const struct candidate *c)
{
    const struct expr *test = test_of(g, c);
    guint position = 0;

    if (expr_equal(test, expr_logical(g->arena, true)))
        return;

    struct stmt *choice = stmt_like(g->arena, c->loop, STMT_IF, 1), *safe = safe_path(g, c);

    choice->exprs[0] = test;
    FOR_EACH (const struct variable, variable, c->nest->variables)
        if (needs_test(c, variable))
            mark_fresh(g->arena, c->loop, variable);
    g_ptr_array_add(choice->body, c->loop);
    g_ptr_array_add(choice->orelse, safe);
    g_ptr_array_find(c->list, c->loop, &position);
    c->list->pdata[position] = choice;
}

void guard_scratch(struct program *program, struct sets *sets)
{
    struct effects *effects = effects_new(program);
    struct liveness *liveness = liveness_new(program, effects);
    struct arena *scratch = effects->arena;
    struct guarder g = {
        {sets, program, effects, liveness, edit_table(scratch), edit_table(scratch)},
        program->arena,
        arena_list(scratch),
        edit_table(scratch),
        edit_table(scratch)};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        find_candidates(&g, procedure->body, false);
    if (g_hash_table_size(g.tested) > 0)
        find_settled(&g);
    FOR_EACH (const struct candidate, candidate, g.candidates)
        make_versions(&g, candidate);
    liveness_free(liveness);
    effects_free(effects);
}
