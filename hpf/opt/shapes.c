/* From the ALLOCATE statements of a program to the constant bounds and component axes of arrays. */
#include "hpf/opt/shapes.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/forward.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/opt.h"

enum { MAX_CHAIN = 8, MAX_ROUNDS = 4 };

/* ---- Constant bounds ----
 *
 * Each bound of each allocatable is unset, then one constant, then varying. A site whose bound
 * depends on one that is still unset says nothing yet.
 */

struct guess {
    const struct expr *bounds[2][MAX_RANK]; /* lower, upper; NULL while unset */
    bool varies[2][MAX_RANK];
};

struct inference {
    struct arena *arena, *scratch;
    const struct effects *effects;
    GHashTable *guesses;     /* symbol -> struct guess */
    GHashTable *definitions; /* temporary -> its only value, or NULL if it has several */
    GPtrArray *sites;
    const struct stmt *stmt;
    bool is_unset;
    int chain;
};

static struct guess *guess_of(const struct inference *inference, const struct expr *array)
{
    return array->kind == EXPR_VARIABLE ? g_hash_table_lookup(inference->guesses, array->symbol)
                                        : NULL;
}

static void add_candidate(struct symbol *symbol, void *user)
{
    struct inference *inference = user;

    if ((symbol->attributes & ATTR_ALLOCATABLE) && symbol->rank > 0 &&
        symbol->storage != STORAGE_DUMMY)
        g_hash_table_insert(inference->guesses, symbol,
                            ARENA_NEW(inference->scratch, struct guess, 1));
}

static void note_write(struct symbol *symbol, const struct expr *reference, unsigned mode,
                       void *user)
{
    struct inference *inference = user;
    const struct stmt *stmt = inference->stmt;
    bool is_target = reference && stmt->n_exprs > 0 && reference == stmt->exprs[0];

    if ((mode & ACCESS_RESHAPE) && reference && reference->kind == EXPR_VARIABLE &&
        !(is_target && (stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE)))
        g_hash_table_remove(inference->guesses, symbol);
    if ((mode & ACCESS_WRITE) && (symbol->attributes & ATTR_TEMPORARY) && symbol->rank == 0) {
        bool is_only = is_target && stmt->kind == STMT_ASSIGN && reference->kind == EXPR_VARIABLE &&
                       !g_hash_table_contains(inference->definitions, symbol);

        g_hash_table_insert(inference->definitions, symbol,
                            is_only ? (void *)stmt->exprs[1] : NULL);
    }
}

static bool survey(struct stmt *stmt, void *user)
{
    struct inference *inference = user;

    inference->stmt = stmt;
    access_visit_own(inference->effects, stmt, note_write, inference);
    if (stmt->kind == STMT_ALLOCATE)
        g_ptr_array_add(inference->sites, stmt);
    return true;
}

static const struct expr *evaluate(const struct expr *expr, void *user)
{
    struct inference *inference = user;

    if (expr->kind == EXPR_VARIABLE && inference->chain < MAX_CHAIN) {
        const struct expr *value = g_hash_table_lookup(inference->definitions, expr->symbol);

        inference->chain++;
        value = expr_rewrite(inference->arena, value, evaluate, inference);
        inference->chain--;
        return value && value->kind == EXPR_INTEGER ? value : NULL;
    }

    int side = expr_is_intrinsic(expr, INTRINSIC_UBOUND);
    const struct guess *guess = side || expr_is_intrinsic(expr, INTRINSIC_LBOUND)
                                    ? guess_of(inference, expr->args[0])
                                    : NULL;

    if (!guess || guess->varies[side][expr->args[1]->integer - 1])
        return NULL;

    const struct expr *bound = guess->bounds[side][expr->args[1]->integer - 1];

    inference->is_unset |= !bound;
    return bound ? expr_convert(inference->arena, expr->type, bound) : NULL;
}

static bool meet_bound(struct inference *inference, const struct stmt *site, int side, int axis,
                       bool waits)
{
    struct guess *guess = guess_of(inference, site->exprs[0]);

    if (!guess || guess->varies[side][axis])
        return false;
    inference->is_unset = false;

    const struct expr *old = guess->bounds[side][axis];
    const struct expr *value =
        expr_rewrite(inference->arena, site->exprs[2 + 2 * axis + side], evaluate, inference);
    bool is_constant = value->kind == EXPR_INTEGER;

    if (is_constant ? expr_is_integer(old, value->integer) : waits && inference->is_unset)
        return false;
    if (is_constant && !old)
        guess->bounds[side][axis] = expr_count(inference->arena, value->integer);
    else
        guess->varies[side][axis] = true;
    return true;
}

static void settle(struct inference *inference, bool waits)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const struct stmt, site, inference->sites)
            for (int i = 0; i < 2 * site->exprs[0]->rank; i++)
                changed |= meet_bound(inference, site, i % 2, i / 2, waits);
    }
}

static void record_bounds(struct symbol *symbol, void *guesses)
{
    const struct guess *guess = g_hash_table_lookup(guesses, symbol);

    for (int axis = 0; guess && axis < symbol->rank; axis++) {
        if (guess->bounds[0][axis] && !guess->varies[0][axis])
            symbol->lower[axis] = guess->bounds[0][axis];
        if (guess->bounds[1][axis] && !guess->varies[1][axis])
            symbol->upper[axis] = guess->bounds[1][axis];
    }
}

static void infer_bounds(struct program *program, const struct effects *effects)
{
    struct arena *scratch = effects->arena;
    struct inference inference = {.arena = program->arena,
                                  .scratch = scratch,
                                  .effects = effects,
                                  .guesses = edit_table(scratch),
                                  .definitions = edit_table(scratch),
                                  .sites = arena_list(scratch)};

    program_visit_symbols(program, add_candidate, &inference);
    FOR_EACH (const struct procedure, procedure, program->procedures) {
        g_hash_table_remove(inference.guesses, procedure->result);
        stmts_walk(procedure->body, survey, &inference);
    }
    settle(&inference, true);
    settle(&inference, false);
    program_visit_symbols(program, record_bounds, inference.guesses);
}

/* ---- Folding ---- */

static const struct expr *keep(const struct expr *expr G_GNUC_UNUSED, void *user G_GNUC_UNUSED)
{
    return NULL;
}

static void refold_slot(const struct expr **slot, void *arena)
{
    *slot = expr_rewrite(arena, *slot, keep, NULL);
}

static bool refold_stmt(struct stmt *stmt, void *arena)
{
    for (int i = 0; i < stmt->n_exprs; i++)
        refold_slot(&stmt->exprs[i], arena);
    return true;
}

static void refold_mapping(struct symbol *symbol, void *arena)
{
    symbol_visit_mapping(symbol, refold_slot, arena);
}

/* ---- Component axes ---- */

struct layout {
    struct arena *arena;
    GHashTable *passed; /* arrays whose layout a mapped dummy shares */
};

/* Whether "axis" is far shorter than each of at least three others. */
static bool is_lone_short_axis(const struct symbol *symbol, int axis)
{
    const int64_t extent = symbol_constant_extent(symbol, axis);

    for (int other = 0; other < symbol->rank; other++)
        if (other != axis && symbol_constant_extent(symbol, other) >= 0 &&
            symbol_constant_extent(symbol, other) < 2 * extent)
            return false;
    return symbol->rank > 3 && extent > 0 && extent <= MAX_LONE_EXTENT;
}

static void choose_component_axes(struct symbol *symbol, void *user)
{
    const struct layout *layout = user;
    unsigned axes = 0;
    int64_t size = 1;

    if (!symbol->mapping || symbol->mapping->is_fixed || symbol->storage == STORAGE_DUMMY ||
        g_hash_table_contains(layout->passed, symbol))
        return;
    for (int axis = 0; axis < symbol->rank; axis++) {
        int64_t extent = symbol_constant_extent(symbol, axis);

        if (mapping_distributes(symbol->mapping, axis) || extent <= 0 ||
            (extent > MAX_SMALL_EXTENT && !is_lone_short_axis(symbol, axis)))
            continue;
        if (size * extent <= MAX_COMPONENTS) {
            axes |= 1U << axis;
            size *= extent;
        } else if (axes == (1U << axis) - 1) {
            /* Rows along this axis would be no longer, so a dense block keeps Fortran's order. */
            axes = 0;
            break;
        }
    }

    /* Arrays of different shapes may share one mapping. */
    struct mapping *mapping = ARENA_NEW(layout->arena, struct mapping, 1);

    *mapping = *symbol->mapping;
    mapping->component_axes = axes;
    symbol->mapping = mapping;
}

static void choose_layouts(struct program *program, const struct effects *effects, bool is_first)
{
    struct layout layout = {program->arena, edit_table(effects->arena)};

    FOR_EACH (const struct call_node, node, effects->graph->order)
        FOR_EACH (const struct call_site, site, node->calls)
            for (int i = 1; i < site->call->n_args && !is_first; i++)
                if (expr_is_mapped(site->call->args[i]) &&
                    (!call_dummy(site->call, i) || call_dummy(site->call, i)->mapping))
                    g_hash_table_add(layout.passed, expr_base(site->call->args[i]));
    program_visit_symbols(program, choose_component_axes, &layout);
}

void shapes_infer(struct program *program, bool is_first)
{
    struct effects *effects = effects_new(program);

    infer_bounds(program, effects);
    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_walk(procedure->body, refold_stmt, program->arena);
    program_visit_symbols(program, refold_mapping, program->arena);
    choose_layouts(program, effects, is_first);
    effects_free(effects);
}

void opt_infer_shapes(struct program *program)
{
    shapes_infer(program, true);
}

/* ---- Reallocation ----
 *
 * Suppose that no test holds, so that no array changes its shape at one. If the facts then refute
 * them all, none can be the first to hold. Otherwise try again without those not refuted.
 */

static bool find_inquiry(const struct expr *expr, void *found)
{
    *(bool *)found |=
        expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY;
    return true;
}

static bool collect_test(struct stmt *stmt, void *tests)
{
    bool inquires = false;

    if (stmt->kind != STMT_IF || stmt->orelse->len > 0)
        return true;
    expr_walk(stmt->exprs[0], find_inquiry, &inquires);
    FOR_EACH (const struct stmt, inner, stmt->body)
        if (inquires && (inner->kind == STMT_ALLOCATE || inner->kind == STMT_DEALLOCATE)) {
            g_ptr_array_add(tests, stmt);
            return false;
        }
    return true;
}

/* Try the supposition for "tests", and keep in it those refuted. Return whether all were. */
static bool refute_all(struct program *program, GPtrArray *tests)
{
    g_autoptr(GHashTable) refuted = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    GPtrArray *nothing = arena_list(program->arena);

    list_move(tried, tests, 0);
    FOR_EACH (struct stmt, test, tried) {
        g_hash_table_add(refuted, test);
        g_ptr_array_add(bodies, test->body);
        test->body = nothing;
    }
    forward_refute(program, refuted);
    FOR_EACH (struct stmt, test, tried) {
        test->body = bodies->pdata[test_index];
        if (g_hash_table_contains(refuted, test))
            g_ptr_array_add(tests, test);
    }
    return tests->len == tried->len;
}

void shapes_drop_reallocations(struct program *program)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();

    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_walk(procedure->body, collect_test, tests);
    for (int round = 0; round < MAX_ROUNDS && tests->len > 0; round++)
        if (refute_all(program, tests)) {
            FOR_EACH (struct stmt, test, tests)
                test->exprs[0] = expr_logical(program->arena, false);
            return;
        }
}
