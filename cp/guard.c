/* Versions of nests, chosen by a test of their sizes:
 *
 *     if (test) { dropped = true; nest } else { check(.not. dropped); nest on every rank }
 *
 * The fast version leaves nothing in its scratch arrays, whereas the safe one may read what any
 * earlier nest left. So nests that share such an array share their tests where they can, and the
 * program stops rather than let a nest whose own test fails read what a fast one dropped.
 */
#include "cp/guard.h"

#include "hpf/ir/build.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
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
    GHashTable *flags; /* an array that needs a test -> the variable "dropped" */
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
    FOR_EACH (const struct variable, variable, c->nest->variables)
        if (variable->role == ROLE_PRIVATE && variable->level->kind == SCOPE_DO &&
            g_ptr_array_find(c->nest->presumption.arrays, variable->symbol, NULL))
            g_hash_table_insert(g->flags, variable->symbol, NULL);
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

static void find_candidates(struct guarder *g, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        struct search search = {stmt, false};

        if (stmt->kind == STMT_IO || stmt->is_fallback)
            continue;
        if (stmt->kind == STMT_DO && nest_steered_axes(stmt) & STEERS_NEST) {
            access_visit_all(g->around.effects, stmt->body, find_scratch, &search);
            if (!search.is_found || try_loop(g, stmts, stmt))
                continue;
        }
        find_candidates(g, stmt->body);
        find_candidates(g, stmt->orelse);
    }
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

static bool is_local(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE &&
           (expr->symbol->storage != STORAGE_STATIC || expr->symbol->attributes & ATTR_ALLOCATABLE);
}

static bool uses(const struct candidate *c, const struct symbol *array)
{
    return g_hash_table_contains(c->nest->varying, array);
}

static const struct expr *shared_test(const struct guarder *g, const struct candidate *own,
                                      const GPtrArray *arrays)
{
    const struct expr *test = own->test;

    FOR_EACH (const struct candidate, other, g->candidates) {
        bool shares = false;

        FOR_EACH (const struct symbol, array, arrays)
            shares |= uses(other, array);
        if (shares && !expr_equal(other->test, own->test) && !expr_contains(other->test, is_local))
            test = expr_binary(g->arena, OP_AND, test, other->test);
    }
    return test;
}

static const struct expr *flag_of(const struct guarder *g, struct symbol *array)
{
    struct symbol *flag = g_hash_table_lookup(g->flags, array);

    if (!flag) {
        flag = symbol_new(g->around.program, arena_printf(g->arena, "%s_dropped", array->name),
                          TYPE_BOOL);
        flag->storage = STORAGE_STATIC;
        flag->initial = expr_logical(g->arena, false);
        g_ptr_array_add(g->around.program->statics, flag);
        g_hash_table_insert(g->flags, array, flag);
    }
    return expr_variable(g->arena, flag);
}

/* The safe path names the private arrays NEW, which keeps its reads from making them live. It is
 * never partitioned, so the clause has no other effect.
 */
static struct stmt *safe_path(const struct guarder *g, const struct candidate *c)
{
    const struct stmt *loop = c->loop;
    struct stmt *block = stmt_like(g->arena, loop, STMT_BLOCK, 0),
                *copy = stmt_copy(g->around.program, loop, NULL, NULL);
    struct independent *clause = ARENA_NEW(g->arena, struct independent, 1);

    *clause = (struct independent){arena_list(g->arena), arena_list(g->arena), loop->span};
    FOR_EACH (const struct variable, variable, c->nest->variables)
        if (variable->role == ROLE_PRIVATE && variable->symbol->rank > 0)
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
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    guint position = 0;

    FOR_EACH (const struct variable, variable, c->nest->variables)
        if (variable->role == ROLE_PRIVATE && g_hash_table_contains(g->flags, variable->symbol) &&
            !g_ptr_array_find(arrays, variable->symbol, NULL))
            g_ptr_array_add(arrays, variable->symbol);
    if (arrays->len == 0)
        return;

    struct stmt *choice = stmt_like(g->arena, c->loop, STMT_IF, 1), *safe = safe_path(g, c);

    choice->exprs[0] = shared_test(g, c, arrays);
    FOR_EACH (struct symbol, array, arrays) {
        const char *message = arena_printf(
            g->arena,
            "with these sizes the loop may read values of '%s' that earlier loops, with "
            "other sizes, did not keep; compile with -fno-guard-scratch",
            array->name);

        stmts_add_assign(g->arena, choice->body, c->loop, flag_of(g, array),
                         expr_logical(g->arena, true));
        if (!expr_equal(c->test, expr_logical(g->arena, true)))
            g_ptr_array_insert(safe->body, 0,
                               check_new(g->arena, c->loop,
                                         expr_binary(g->arena, OP_AND, flag_of(g, array),
                                                     expr_unary(g->arena, OP_NOT, c->test)),
                                         message, 0, NULL));
    }
    FOR_EACH (const struct variable, variable, c->nest->variables)
        if (variable->role == ROLE_PRIVATE && g_ptr_array_find(arrays, variable->symbol, NULL))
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
        edit_table(scratch)};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        find_candidates(&g, procedure->body);
    FOR_EACH (const struct candidate, candidate, g.candidates)
        make_versions(&g, candidate);
    liveness_free(liveness);
    effects_free(effects);
}
