/* INDEPENDENT loops that the sets cannot prove so run serially, and tell the runtime of each access
 * to the variables in doubt.
 */
#include "check/check.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "sets/carried.h"

struct watch {
    struct surroundings around;
    struct arena *arena;
    int n_loops;
    GPtrArray *reductions; /* struct reduction_clause: of the loops around the place at hand */

    /* Of the loop at hand */
    const struct stmt *loop;
    GHashTable *doubtful; /* struct symbol; NULL for all that the loop writes */
    GHashTable *written, *exempt;
    const struct stmt *stmt;
    GPtrArray *out;
    bool wants_writes;
    int n_probes;
};

/* ---- Which variables ---- */

static void add_all(GHashTable *set, const GPtrArray *items)
{
    FOR_EACH (void, item, items)
        g_hash_table_add(set, item);
}

static bool note_exempt(struct stmt *stmt, void *exempt)
{
    add_all(exempt, stmt->fresh);
    if (stmt->kind == STMT_BLOCK)
        add_all(exempt, stmt->locals);
    if (stmt->kind == STMT_DO)
        g_hash_table_add(exempt, expr_base(stmt->exprs[0]));
    if (stmt->kind == STMT_DO && stmt->independent)
        FOR_EACH (struct symbol, variable, stmt->independent->new_variables)
            if (variable->rank > 0)
                g_hash_table_add(exempt, variable);
    return true;
}

static void note_written(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                         unsigned mode, void *written)
{
    if (mode & ACCESS_WRITE)
        g_hash_table_add(written, symbol);
}

static bool is_watched(const struct watch *w, const struct symbol *symbol)
{
    return g_hash_table_contains(w->doubtful ? w->doubtful : w->written, symbol) &&
           !g_hash_table_contains(w->exempt, symbol) && !(symbol->attributes & ATTR_TEMPORARY);
}

/* ---- Probes ---- */

/* The element as a report names it, with a {} for each subscript. NULL for a substring. */
static const char *pattern_of(struct arena *arena, const struct expr *reference,
                              GPtrArray *subscripts)
{
    if (reference->kind == EXPR_VARIABLE)
        return reference->symbol->name;

    const char *text = pattern_of(arena, reference->args[0], subscripts);

    if (!text || reference->kind == EXPR_SUBSTRING)
        return NULL;
    if (reference->kind == EXPR_COMPONENT)
        return arena_printf(arena, "%s%%%s", text, reference->symbol->name);
    for (int a = 1; a < reference->n_args; a++) {
        g_ptr_array_add(subscripts, (void *)reference->args[a]);
        text = arena_printf(arena, "%s%s{}", text, a == 1 ? "(" : ", ");
    }
    return arena_printf(arena, "%s)", text);
}

/* What a callee only may do to its argument is no evidence. */
static bool is_sure(const struct watch *w, const struct expr *reference, unsigned mode)
{
    const struct expr *call = stmt_call(w->stmt);

    for (int a = 1; call && call->kind == EXPR_CALL && a < call->n_args; a++) {
        const struct symbol *dummy = call_dummy(call, a);

        if (call->args[a] == reference && mode & ACCESS_WRITE)
            return dummy && dummy->rank == 0 && w->wants_writes &&
                   (reference->kind == EXPR_INDEX ? call_callee(call) && call_callee(call)->body
                                                  : dummy->attributes & ATTR_INTENT_OUT);
    }
    return true;
}

static void add_probe(struct symbol *symbol, const struct expr *reference, unsigned mode,
                      void *user)
{
    struct watch *w = user;
    struct arena *arena = w->arena;
    g_autoptr(GPtrArray) subscripts = g_ptr_array_new();
    const bool is_wanted = mode & (w->wants_writes ? ACCESS_WRITE : ACCESS_READ);

    if (!reference || reference->rank > 0 || !is_wanted || !is_watched(w, symbol) ||
        !is_sure(w, reference, mode))
        return;

    const char *pattern = pattern_of(arena, reference, subscripts);
    /* Without the sets' word, a replicated array may be scratch that NEW does not name. */
    const bool may_be_scratch = symbol->rank == 0 || (!w->doubtful && !symbol->mapping);

    if (!pattern)
        return;

    const struct expr *const args[] = {
        expr_int4(arena, w->n_loops),
        w->loop->exprs[0],
        expr_int4(arena, symbol->id),
        probe_text(arena, pattern),
        expr_int4(arena, subscripts->len),
        probe_list(arena, (int)subscripts->len, (const struct expr **)subscripts->pdata),
        expr_logical(arena, w->wants_writes),
        expr_logical(arena, may_be_scratch)};

    g_ptr_array_add(w->out,
                    probe_new(arena, w->stmt, "rt_iteration_access", G_N_ELEMENTS(args), args));
    w->n_probes++;
}

static void add_probes(struct stmt *stmt, GPtrArray *out, void *user)
{
    struct watch *w = user;

    w->stmt = stmt;
    w->out = out;
    for (int writes = 0; writes <= 1 && !stmt_is_probe(stmt) && !stmt_is_check(stmt); writes++) {
        w->wants_writes = writes;
        access_visit_own(w->around.effects, stmt, add_probe, w);
    }
    g_ptr_array_add(out, stmt);
}

/* ---- Loops ---- */

/* The loops that lowering makes are independent too, but by no directive of their own. */
static bool has_directive(const struct stmt *stmt)
{
    return stmt->kind == STMT_DO && stmt->independent &&
           stmt->exprs[0]->type.base == TYPE_INTEGER &&
           (stmt->independent->span.line != stmt->span.line ||
            !(expr_base(stmt->exprs[0])->attributes & ATTR_TEMPORARY));
}

/* Leave in "doubtful" what may tie the iterations, or return NULL if the sets cannot tell. */
static GHashTable *find_doubtful(const struct watch *w, const struct stmt *loop,
                                 GHashTable *doubtful)
{
    const GPtrArray *found = carried_find(&w->around, loop, &(const char *){0});

    FOR_EACH (const struct carried, carried, found)
        g_hash_table_add(doubtful, carried->from->symbol);
    return found ? doubtful : NULL;
}

static struct stmt *watched(struct watch *w, struct stmt *loop)
{
    struct arena *arena = w->arena;
    g_autoptr(GHashTable) doubtful = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) written = w->written = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) exempt = w->exempt = g_hash_table_new(NULL, NULL);

    w->loop = loop;
    w->n_probes = 0;
    w->doubtful = find_doubtful(w, loop, doubtful);
    access_visit_all(w->around.effects, loop->body, note_written, written);
    stmt_walk(loop, note_exempt, exempt);
    FOR_EACH (const struct reduction_clause, clause, w->reductions)
        g_hash_table_add(exempt, clause->variable);
    stmts_expand(loop->body, add_probes, w);
    if (w->n_probes == 0)
        return loop;

    struct stmt *block = check_serially(arena, loop),
                *directive = stmt_like(arena, loop, STMT_BLOCK, 0);
    const struct expr *const args[] = {expr_int4(arena, w->n_loops++),
                                       probe_text(arena, expr_base(loop->exprs[0])->name)};

    directive->span = loop->independent->span;
    g_ptr_array_insert(block->body, 0, probe_new(arena, directive, "rt_iterations_begin", 2, args));
    g_ptr_array_add(block->body, probe_new(arena, directive, "rt_iterations_end", 1, args));
    return block;
}

/* Outer loops come first, so that the sets see no probes of inner ones. */
static void watch_list(struct watch *w, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        const guint n_reductions = w->reductions->len;

        if (has_directive(stmt)) {
            g_ptr_array_extend(w->reductions, stmt->independent->reductions, NULL, NULL);
            stmts->pdata[stmt_index] = watched(w, stmt);
        }
        watch_list(w, stmt->body);
        watch_list(w, stmt->orelse);
        g_ptr_array_set_size(w->reductions, (int)n_reductions);
    }
}

void check_independence(struct program *program)
{
    struct effects *effects = effects_new(program);
    struct watch w = {
        .around = {.sets = sets_new(program->arena), .program = program, .effects = effects},
        .arena = program->arena,
        .reductions = arena_list(effects->arena)};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        watch_list(&w, procedure->body);
    effects_free(effects);
}
