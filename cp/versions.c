/* From  nest; if (c) call clock; nest  to
 *
 *     if (.not. c) { nest; nest } else { nest; if (c) call clock; nest }
 *
 * A branch is unusual if it is a safe path, or does I/O, stops or calls foreign code. Tests that
 * are SETTLED, because nothing changes them once the first run has begun, are all made together. A
 * program then takes the usual version of every run or of none, so the usual versions need not
 * store what only the others read.
 */
#include "cp/versions.h"

#include "hpf/ir/build.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/facts.h"
#include "hpf/opt/jumps.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/settled.h"
#include "sets/affine.h"

enum { MAX_COPIED_STMTS = 20000 };

/* Consecutive statements that begin and end with a nest. */
struct run {
    GPtrArray *list, *stmts;
    GPtrArray *tests; /* struct expr: all hold in the usual case */
    int n_nests;
    bool is_repeated;
};

struct versioner {
    struct plan *plan;
    struct effects *effects;
    struct affine_space anywhere; /* in which nothing varies */
    struct changes changes;       /* by the run in hand, so far */
    GHashTable *repeated;         /* struct call_node */
    GPtrArray *runs;
};

/* ---- Finding the runs ---- */

static bool is_nest(const struct stmt *stmt)
{
    return stmt->kind == STMT_DO && nest_steered_axes(stmt) & STEERS_NEST;
}

static bool has_safe_path(const struct stmt *test)
{
    return test->orelse->len == 1 && ((struct stmt *)test->orelse->pdata[0])->is_guarded;
}

static bool has_unusual_body(const struct versioner *v, const struct stmt *test)
{
    return test->orelse->len == 0 &&
           effects_of_stmt(v->effects, test) & (EFFECT_IO | EFFECT_STOP | EFFECT_IMPURE);
}

static bool admit(struct versioner *v, struct run *run, const struct stmt *stmt);

static bool admit_all(struct versioner *v, struct run *run, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (!admit(v, run, stmt))
            return false;
    return true;
}

static bool admit_test(struct versioner *v, struct run *run, const struct stmt *stmt)
{
    const struct expr *test = stmt->exprs[0];

    if (!affine_is_invariant(&v->anywhere, test) || changes_affect(&v->changes, test))
        return false;
    if (has_safe_path(stmt)) {
        g_ptr_array_add(run->tests, (void *)test);
        return admit_all(v, run, stmt->body);
    }
    g_ptr_array_add(run->tests, (void *)expr_unary(v->plan->arena, OP_NOT, test));
    return has_unusual_body(v, stmt);
}

/* Whether nests may be joined across "stmt". Add its tests and nests to the run. */
static bool admit(struct versioner *v, struct run *run, const struct stmt *stmt)
{
    if (stmt->kind == STMT_IF)
        return admit_test(v, run, stmt);
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (struct symbol, local, stmt->locals)
            changes_note(local, NULL, ACCESS_WRITE | ACCESS_RESHAPE, &v->changes);
        return !stmt->is_fallback && admit_all(v, run, stmt->body);
    }
    if (!is_nest(stmt) && (stmt->kind != STMT_ASSIGN || stmt_call(stmt)))
        return false;
    run->n_nests += stmt->kind == STMT_DO;
    access_visit(v->effects, stmt, changes_note, &v->changes);
    access_visit_all(v->effects, stmt->body, changes_note, &v->changes);
    return true;
}

/* The longest run from position "start", which may be empty. */
static struct run *run_from(struct versioner *v, GPtrArray *list, guint start)
{
    struct arena *arena = v->effects->arena;
    struct run *run = ARENA_NEW(arena, struct run, 1);
    guint end = start, n_tests = 0;
    int n_nests = 0;

    *run = (struct run){list, arena_list(arena), .tests = arena_list(arena)};
    changes_reset(&v->changes);
    for (guint s = start; s < list->len && admit(v, run, list->pdata[s]) && run->n_nests > 0; s++)
        if (run->n_nests > n_nests) {
            end = s + 1;
            n_tests = run->tests->len;
            n_nests = run->n_nests;
        }
    g_ptr_array_set_size(run->tests, (int)n_tests);
    run->n_nests = n_nests;
    for (guint s = start; s < end; s++)
        g_ptr_array_add(run->stmts, list->pdata[s]);
    return run;
}

static void find_runs(struct versioner *v, GPtrArray *list, bool is_repeated)
{
    for (guint s = 0; list && s < list->len;) {
        struct run *run = run_from(v, list, s);
        const struct stmt *stmt = list->pdata[s];
        struct call_node *callee = call_graph_target(v->effects->graph, stmt_call(stmt));

        run->is_repeated = is_repeated = is_repeated || stmt->kind == STMT_LABEL;
        if (run->n_nests > 1 && run->tests->len > 0 && stmts_count(run->stmts) <= MAX_COPIED_STMTS)
            g_ptr_array_add(v->runs, run);
        if (callee && is_repeated)
            g_hash_table_add(v->repeated, callee);
        if (run->stmts->len == 0 && stmt->kind != STMT_IO && !stmt->is_fallback) {
            find_runs(v, stmt->body, is_repeated || stmt_is_loop(stmt));
            find_runs(v, stmt->orelse, is_repeated);
        }
        s += MAX(run->stmts->len, 1);
    }
}

/* ---- Making the versions ---- */

static bool has_test(const GPtrArray *tests, const struct expr *test)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)tests, test, expr_equal, NULL);
}

/* Those of the repeated runs. */
static GPtrArray *settled_tests(const struct versioner *v)
{
    struct flow *flow = flow_new(v->plan->program, v->effects);
    GPtrArray *settled = arena_list(v->effects->arena), *tried = arena_list(flow->arena),
              *stmts = arena_list(flow->arena);

    FOR_EACH (const struct run, run, v->runs)
        g_ptr_array_extend(stmts, run->stmts, NULL, NULL);
    FOR_EACH (const struct run, run, v->runs)
        FOR_EACH (struct expr, test, run->is_repeated ? run->tests : NULL) {
            if (!has_test(tried, test) && settled_is_global(test) &&
                settled_among(flow, test, stmts, NULL))
                g_ptr_array_add(settled, test);
            g_ptr_array_add(tried, test);
        }
    flow_free(flow);
    return settled;
}

/* Drop the tests of a copy of a run, with their unusual branches. */
static void keep_usual(GPtrArray *out, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        g_autoptr(GPtrArray) body = g_ptr_array_new();

        if (stmt->kind == STMT_IF) {
            keep_usual(out, has_safe_path(stmt) ? stmt->body : NULL);
            continue;
        }
        if (stmt->kind == STMT_BLOCK) {
            list_move(body, stmt->body, 0);
            keep_usual(stmt->body, body);
        }
        g_ptr_array_add(out, stmt);
    }
}

static const struct expr *all_of(struct arena *arena, const GPtrArray *tests)
{
    const struct expr *all = expr_logical(arena, true);

    FOR_EACH (const struct expr, test, tests)
        all = expr_binary(arena, OP_AND, all, test);
    return all;
}

/* A run that is not repeated gets versions only to keep its reads from those that are. */
static void make_versions(const struct versioner *v, const struct run *run, GPtrArray *settled)
{
    struct arena *arena = v->plan->arena;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    bool has_settled = false;
    guint position = 0;

    FOR_EACH (struct expr, test, run->tests) {
        has_settled = has_settled || has_test(settled, test);
        if (!has_test(settled, test) && !has_test(others, test))
            g_ptr_array_add(others, test);
    }
    if (!run->is_repeated && others->len > 0)
        return;

    struct stmt *choice = stmt_like(arena, run->stmts->pdata[0], STMT_IF, 1);

    choice->exprs[0] = expr_binary(arena, OP_AND, all_of(arena, has_settled ? settled : NULL),
                                   all_of(arena, others));
    g_ptr_array_extend(choice->orelse, run->stmts, NULL, NULL);
    keep_usual(choice->body, stmt_copy(v->plan->program, choice, NULL, NULL)->orelse);
    g_ptr_array_find(run->list, run->stmts->pdata[0], &position);
    g_ptr_array_remove_range(run->list, position + 1, run->stmts->len - 1);
    run->list->pdata[position] = choice;
    if (others->len == 0)
        g_ptr_array_add(v->plan->settled_choices, choice);
}

void versions_make(struct plan *plan)
{
    struct effects *effects = effects_new(plan->program);
    struct arena *scratch = effects->arena;
    const GPtrArray *order = effects->graph->order;
    struct versioner v = {plan,
                          effects,
                          {plan->sets, 0, NULL, edit_table(scratch)},
                          {.effects = effects, .modes = edit_table(scratch)},
                          edit_table(scratch),
                          arena_list(scratch)};

    for (guint n = order->len; n-- > 0;) {
        const struct call_node *node = order->pdata[n];

        if (node->touches_mapped && node->procedure &&
            !jumps_enter_constructs(node->procedure->body))
            find_runs(&v, node->procedure->body,
                      node->is_recursive || g_hash_table_contains(v.repeated, node));
    }

    GPtrArray *settled = v.runs->len > 0 ? settled_tests(&v) : NULL;

    FOR_EACH (const struct run, run, v.runs)
        make_versions(&v, run, settled);
    effects_free(effects);
}

/* ---- Telling the versions apart ---- */

struct walk {
    const struct plan *plan;
    bool only_usual;
    stmt_visitor *visit;
    void *user;
};

static bool visit_version(struct stmt *stmt, void *user)
{
    const struct walk *walk = user;

    if (!walk->visit(stmt, walk->user))
        return false;
    if (!walk->only_usual || stmt->kind != STMT_IF ||
        !g_ptr_array_find(walk->plan->settled_choices, stmt, NULL))
        return true;
    stmts_walk(stmt->body, visit_version, user);
    return false;
}

void versions_walk(const struct plan *plan, bool only_usual, stmt_visitor *visit, void *user)
{
    FOR_EACH (const struct procedure, procedure, plan->program->procedures)
        stmts_walk(procedure->body, visit_version, &(struct walk){plan, only_usual, visit, user});
}

static bool note_region(struct stmt *stmt, void *regions)
{
    if (stmt->kind == STMT_REGION)
        g_ptr_array_add(regions, stmt->region);
    return stmt->kind != STMT_REGION;
}

GPtrArray *versions_regions(const struct plan *plan, bool only_usual)
{
    GPtrArray *regions = g_ptr_array_new();

    versions_walk(plan, only_usual, note_region, regions);
    return regions;
}

GPtrArray *versions_usual_regions(const struct plan *plan)
{
    GPtrArray *regions = g_ptr_array_new();

    FOR_EACH (const struct stmt, choice, plan->settled_choices)
        stmts_walk(choice->body, note_region, regions);
    return regions;
}
