/* From a program to a summary of what each procedure may do, and the queries on those. */
#include "hpf/opt/effects.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"

/* ---- Summaries ---- */

struct update {
    const struct effects *effects;
    struct summary *summary;
    GHashTable *found; /* symbol -> modes */
    bool changed;
};

static bool add_mode(GHashTable *table, void *symbol, unsigned mode)
{
    unsigned old = GPOINTER_TO_UINT(g_hash_table_lookup(table, symbol));

    if ((old | mode) == old)
        return false;
    g_hash_table_insert(table, symbol, GUINT_TO_POINTER(old | mode));
    return true;
}

static void collect(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                    unsigned mode, void *found)
{
    add_mode(found, symbol, mode & ~(unsigned)ACCESS_EXACT);
}

static void collect_entry(void *symbol, void *mode, void *found)
{
    add_mode(found, symbol, GPOINTER_TO_UINT(mode));
}

static void file_entry(void *symbol, void *mode, void *user)
{
    struct update *update = user;
    struct summary *summary = update->summary;
    bool is_own = g_hash_table_contains(summary->own, symbol);

    update->changed |=
        add_mode(is_own ? summary->own : summary->outer, symbol, GPOINTER_TO_UINT(mode));
    if (!is_own && (GPOINTER_TO_UINT(mode) & ACCESS_WRITE))
        summary->effects |= EFFECT_WRITES_OUTER;
}

/* Foreign code may use the COMMON blocks that it can name, and call the exposed procedures. */
static unsigned scan_unknown(const struct effects *effects, GHashTable *found)
{
    unsigned all = EFFECT_IMPURE | EFFECT_IO | EFFECT_STOP;

    add_mode(found, effects->heap, ACCESS_READ | ACCESS_WRITE);
    FOR_EACH (struct symbol, symbol, effects->program->statics)
        if (symbol->overlay && symbol->overlay->link_name)
            add_mode(found, symbol, ACCESS_READ | ACCESS_WRITE);
    FOR_EACH (const struct call_node, callee, effects->graph->unknown->callees) {
        const struct summary *summary = g_hash_table_lookup(effects->summaries, callee);

        g_hash_table_foreach(summary->outer, collect_entry, found);
        all |= summary->effects;
    }
    return all;
}

static unsigned effects_of_list(const struct effects *effects, const GPtrArray *stmts)
{
    unsigned all = 0;

    FOR_EACH (const struct stmt, stmt, stmts)
        all |= effects_of_stmt(effects, stmt);
    return all;
}

static unsigned own_effects(const struct effects *effects, const struct stmt *stmt);

static bool scan_stmt(struct stmt *stmt, void *user)
{
    struct update *update = user;

    access_visit(update->effects, stmt, collect, update->found);
    update->summary->effects |= own_effects(update->effects, stmt);
    return true;
}

static void collect_bound(const struct expr **bound, void *found)
{
    if (*bound && (*bound)->kind == EXPR_VARIABLE)
        add_mode(found, (*bound)->symbol, ACCESS_READ);
}

/* A lifted procedure's dummies may have others as their bounds, which no statement names. */
static void collect_bounds(struct symbol *symbol, void *found)
{
    symbol_visit_bounds(symbol, collect_bound, found);
}

static bool summarise(struct effects *effects, const struct call_node *node)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    struct update update = {effects, g_hash_table_lookup(effects->summaries, node), found, false};
    unsigned before = update.summary->effects;

    if (node->procedure) {
        procedure_visit_symbols(node->procedure, collect_bounds, found);
        stmts_walk(node->procedure->body, scan_stmt, &update);
    } else {
        update.summary->effects |= scan_unknown(effects, found);
    }
    g_hash_table_foreach(found, file_entry, &update);
    return update.changed || update.summary->effects != before;
}

static void add_own(struct symbol *symbol, void *own)
{
    if (symbol->storage != STORAGE_STATIC)
        g_hash_table_insert(own, symbol, NULL);
}

struct effects *effects_new(struct program *program)
{
    struct arena *arena = arena_new();
    struct effects *effects = ARENA_NEW(arena, struct effects, 1);

    *effects = (struct effects){arena,
                                program,
                                call_graph_new(arena, program),
                                edit_table(arena),
                                edit_table(arena),
                                ARENA_NEW(arena, struct symbol, 1)};
    *effects->heap =
        (struct symbol){.name = "heap", .storage = STORAGE_STATIC, .attributes = ATTR_POINTER};

    bool has_cycle = false;

    FOR_EACH (struct call_node, node, effects->graph->order) {
        struct summary *summary = ARENA_NEW(arena, struct summary, 1);

        *summary = (struct summary){edit_table(arena), edit_table(arena), 0};
        if (node->procedure)
            procedure_visit_symbols(node->procedure, add_own, summary->own);
        g_hash_table_insert(effects->summaries, node, summary);
        has_cycle |= node->is_recursive;
    }
    for (bool changed = true; changed; changed &= has_cycle) {
        changed = false;
        FOR_EACH (const struct call_node, node, effects->graph->order)
            changed |= summarise(effects, node);
    }
    alias_analyse(effects);
    return effects;
}

void effects_free(struct effects *effects)
{
    if (effects)
        arena_free(effects->arena);
}

/* ---- Queries ---- */

struct query {
    const struct effects *effects;
    const struct symbol *symbol;
    unsigned mode;
    bool found;
};

static void match(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED, unsigned mode,
                  void *user)
{
    struct query *query = user;

    if (!query->found && (mode & query->mode))
        query->found = symbols_may_alias(query->effects, symbol, query->symbol);
}

static bool may_access(const struct effects *effects, const struct stmt *stmt,
                       const struct symbol *symbol, unsigned mode)
{
    struct query query = {effects, symbol, mode, false};

    access_visit(effects, stmt, match, &query);
    access_visit_all(effects, stmt->body, match, &query);
    access_visit_all(effects, stmt->orelse, match, &query);
    return query.found;
}

bool effects_may_write(const struct effects *effects, const struct stmt *stmt,
                       const struct symbol *symbol)
{
    return may_access(effects, stmt, symbol, ACCESS_WRITE);
}

bool effects_may_read(const struct effects *effects, const struct stmt *stmt,
                      const struct symbol *symbol)
{
    return may_access(effects, stmt, symbol, ACCESS_READ);
}

static unsigned effects_of_call(const struct effects *effects, const struct expr *call)
{
    if (call->kind == EXPR_INTRINSIC) {
        if (call->intrinsic == INTRINSIC_EXIT || call->intrinsic == INTRINSIC_ABORT)
            return EFFECT_STOP;
        if (call->intrinsic == INTRINSIC_MVBITS || call->intrinsic == INTRINSIC_MOVE_ALLOC ||
            intrinsic_is_library(call->intrinsic) || call->intrinsic == INTRINSIC_CHECK)
            return 0;
        return EFFECT_IMPURE;
    }

    const struct summary *summary =
        g_hash_table_lookup(effects->summaries, call_graph_target(effects->graph, call));

    return summary ? summary->effects : 0;
}

static void note_mapped(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                        unsigned mode, void *all)
{
    if (symbol->mapping && mode != ACCESS_NAME)
        *(unsigned *)all |= EFFECT_MAPPED;
}

static unsigned own_effects(const struct effects *effects, const struct stmt *stmt)
{
    unsigned all = 0;

    access_visit_own(effects, stmt, note_mapped, &all);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (const struct symbol, local, stmt->locals)
            all |= local->mapping ? EFFECT_MAPPED : 0;
    if (stmt->kind == STMT_IO || stmt->kind == STMT_IO_ITEM)
        all |= EFFECT_IO;
    if (stmt->kind == STMT_STOP)
        all |= EFFECT_STOP;
    if (stmt_call(stmt))
        all |= effects_of_call(effects, stmt_call(stmt)) & ~(unsigned)EFFECT_WRITES_OUTER;
    return all;
}

unsigned effects_of_stmt(const struct effects *effects, const struct stmt *stmt)
{
    return own_effects(effects, stmt) | effects_of_list(effects, stmt->body) |
           effects_of_list(effects, stmt->orelse);
}

unsigned effects_of_procedure(const struct effects *effects, const struct procedure *procedure)
{
    const struct call_node *node = call_graph_node(effects->graph, procedure);

    if (!node && procedure->is_pure)
        return 0;

    const struct summary *summary =
        g_hash_table_lookup(effects->summaries, node ? node : effects->graph->unknown);

    return summary->effects;
}

bool effects_is_local_call(const struct effects *effects, const struct expr *call)
{
    for (int i = 0; i < call->n_args; i++)
        if (expr_is_mapped(call->args[i]) && call->args[i]->rank > 0)
            return false;
    return effects_of_call(effects, call) == 0;
}

bool effects_writes_argument(const struct effects *effects, const struct expr *call, int position)
{
    return access_of_argument(effects, call, position) & ACCESS_WRITE;
}

bool effects_reads_argument(const struct effects *effects, const struct expr *call, int position)
{
    return access_of_argument(effects, call, position) & ACCESS_READ;
}
