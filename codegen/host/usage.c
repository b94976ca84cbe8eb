/* A walk from the main program over all that it can reach. */
#include "codegen/host/usage.h"

#include "codegen/host/host.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"

struct search {
    struct program *program;
    struct usage *usage;
    GPtrArray *queue;    /* procedures */
    GHashTable *reached; /* the same as a set */
    GPtrArray *statics;
    GHashTable *users; /* static -> the one procedure that uses it, or itself if several do */

    const struct procedure *procedure;
    GHashTable *seen;      /* symbols, in this procedure */
    GHashTable *mentioned; /* its entry in the usage */
    GHashTable *declared;  /* its own locals and dummies */
};

static bool visit_expr(const struct expr *expr, void *user);

static void walk(struct search *search, const struct expr *expr)
{
    if (expr)
        expr_walk(expr, visit_expr, search);
}

static void reach(struct search *search, struct procedure *procedure)
{
    if (!procedure->body)
        search->usage->has_foreign_code = true;
    else if (g_hash_table_add(search->reached, procedure))
        g_ptr_array_add(search->queue, procedure);
}

static void walk_slot(const struct expr **slot, void *search)
{
    walk(search, *slot);
}

static void use_static(struct search *search, struct symbol *symbol)
{
    bool is_new = !g_hash_table_contains(search->users, symbol);

    g_hash_table_add(search->mentioned, symbol);
    g_hash_table_insert(search->users, symbol, is_new ? (void *)search->procedure : symbol);
    if (is_new)
        g_ptr_array_add(search->statics, symbol);
}

static bool share_static(const struct expr *expr, void *users)
{
    if (expr->kind == EXPR_VARIABLE && expr->symbol->storage == STORAGE_STATIC)
        g_hash_table_insert(users, expr->symbol, expr->symbol);
    return true;
}

static void share_slot(const struct expr **slot, void *users)
{
    expr_walk(*slot, share_static, users);
}

static void use_symbol(struct search *search, struct symbol *symbol)
{
    if (!g_hash_table_add(search->seen, symbol))
        return;
    if (symbol->storage == STORAGE_STATIC)
        use_static(search, symbol);
    walk(search, symbol->type.length);
    for (int axis = 0; axis < symbol->rank; axis++) {
        walk(search, symbol->lower[axis]);
        walk(search, symbol->upper[axis]);
    }
    symbol_visit_mapping(symbol, walk_slot, search);
    /* The program's start-up creates static arrays, and so uses what their directives name. */
    if (symbol->storage == STORAGE_STATIC)
        symbol_visit_mapping(symbol, share_slot, search->users);
}

static bool visit_expr(const struct expr *expr, void *user)
{
    if (expr->kind == EXPR_VARIABLE)
        use_symbol(user, expr->symbol);
    else if (expr->kind == EXPR_COMPONENT && expr->symbol->mapping)
        use_symbol(user, expr->symbol);
    else if (expr->kind == EXPR_PROCEDURE)
        reach(user, expr->procedure);
    else if (expr->kind == EXPR_CALL)
        walk(user, expr->type.length);
    return true;
}

static void declare(struct search *search, struct symbol *symbol)
{
    g_hash_table_add(search->declared, symbol);
    use_symbol(search, symbol);
}

static bool visit_stmt(struct stmt *stmt, void *user)
{
    for (int i = 0; i < stmt->n_exprs; i++)
        walk(user, stmt->exprs[i]);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (struct symbol, local, stmt->locals)
            declare(user, local);
    return true;
}

static void note_capture(struct search *search, struct symbol *symbol)
{
    struct procedure *host = search->procedure->host;
    GHashTable *captured = g_hash_table_lookup(search->usage->captured, host);

    if (!captured) {
        captured = arena_table(search->program->arena, NULL, NULL);
        g_hash_table_insert(search->usage->captured, host, captured);
    }
    if (symbol->storage == STORAGE_LOCAL && symbol != host->result)
        g_hash_table_add(captured, symbol);
}

static void note_captures(struct search *search)
{
    g_autoptr(GList) seen = g_hash_table_get_keys(search->seen);

    for (const GList *item = seen; item; item = item->next) {
        struct symbol *symbol = item->data;

        if (symbol->storage != STORAGE_STATIC && !g_hash_table_contains(search->declared, symbol))
            note_capture(search, symbol);
    }
}

static void search_procedure(struct search *search, const struct procedure *procedure)
{
    const struct procedure *outermost = procedure->host ? procedure->host : procedure;

    search->mentioned = g_hash_table_lookup(search->usage->mentioned, outermost);
    if (!search->mentioned) {
        search->mentioned = arena_table(search->program->arena, NULL, NULL);
        g_hash_table_insert(search->usage->mentioned, (void *)outermost, search->mentioned);
    }
    search->procedure = procedure;
    search->seen = g_hash_table_new(NULL, NULL);
    search->declared = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct symbol, dummy, procedure->dummies)
        declare(search, dummy);
    if (procedure->result)
        declare(search, procedure->result);
    stmts_walk(procedure->body, visit_stmt, search);
    if (procedure->host)
        note_captures(search);
    g_hash_table_unref(search->seen);
    g_hash_table_unref(search->declared);
}

/* Foreign code, if there is any, reaches the exported procedures. */
static void search_all(struct search *search)
{
    guint next = 0;

    if (search->program->main)
        reach(search, search->program->main);
    for (int round = 0; round < 2; round++) {
        for (; next < search->queue->len; next++)
            search_procedure(search, search->queue->pdata[next]);
        FOR_EACH (struct procedure, procedure, search->program->procedures)
            if (usage_is_exported(search->usage, procedure))
                reach(search, procedure);
    }
}

static void sort_procedures(struct search *search)
{
    struct usage *usage = search->usage;

    FOR_EACH (struct procedure, procedure, search->program->procedures) {
        if (!g_hash_table_contains(search->reached, procedure))
            continue;
        g_ptr_array_add(usage->procedures, procedure);
        usage->has_exports |= usage_is_exported(usage, procedure);
        if (!usage_is_nested(usage, procedure))
            continue;
        if (!g_hash_table_contains(usage->internal, procedure->host))
            g_hash_table_insert(usage->internal, procedure->host,
                                arena_list(search->program->arena));
        g_ptr_array_add(g_hash_table_lookup(usage->internal, procedure->host), procedure);
    }
}

/* A descriptor or a small variable, whose values the C compiler follows only in a local. */
static bool is_better_local(const struct symbol *symbol)
{
    enum { LARGEST_FOLLOWED = 1024 };

    if (symbol->overlay || symbol->mapping || symbol->type.base == TYPE_CHARACTER ||
        symbol->attributes & (ATTR_POINTER | ATTR_VOLATILE | ATTR_CONSTANT) ||
        types_contain(symbol->type, ATTR_ALLOCATABLE))
        return false;
    return symbol->attributes & ATTR_ALLOCATABLE
               ? symbol->rank > 0
               : types_bytes(symbol) > 0 && types_bytes(symbol) <= LARGEST_FOLLOWED;
}

/* The members of an overlay come together, since any of them may give it initial values. */
static void add_overlay(struct usage *usage, GHashTable *added, struct overlay *overlay)
{
    if (!g_hash_table_add(added, overlay))
        return;
    g_ptr_array_extend(usage->statics, overlay->symbols, NULL, NULL);
    if (overlay->link_name)
        g_ptr_array_add(usage->commons, overlay);
}

static void sort_statics(struct search *search)
{
    struct usage *usage = search->usage;
    g_autoptr(GHashTable) overlays = g_hash_table_new(NULL, NULL);
    bool has_mapped_statics = false;

    /* A mapped static is made before the main program starts, perhaps from other statics. */
    FOR_EACH (struct symbol, symbol, search->statics)
        has_mapped_statics |= symbol->mapping && !(symbol->attributes & ATTR_ALLOCATABLE);
    FOR_EACH (struct symbol, symbol, search->statics) {
        if (symbol->overlay)
            add_overlay(usage, overlays, symbol->overlay);
        else if (g_hash_table_lookup(search->users, symbol) == search->program->main &&
                 is_better_local(symbol) && !(has_mapped_statics && symbol->initial))
            g_ptr_array_add(usage->main_only, symbol);
        else
            g_ptr_array_add(usage->statics, symbol);
    }
    FOR_EACH (struct symbol, symbol, search->program->statics)
        if (usage->has_foreign_code && symbol->overlay && symbol->overlay->link_name)
            add_overlay(usage, overlays, symbol->overlay);
}

struct usage *usage_find(struct program *program)
{
    struct arena *arena = program->arena;
    struct usage *usage = ARENA_NEW(arena, struct usage, 1);
    struct search search = {
        .program = program,
        .usage = usage,
        .queue = arena_list(arena),
        .reached = arena_table(arena, NULL, NULL),
        .statics = arena_list(arena),
        .users = arena_table(arena, NULL, NULL),
    };

    *usage = (struct usage){
        .procedures = arena_list(arena),
        .statics = arena_list(arena),
        .main_only = arena_list(arena),
        .commons = arena_list(arena),
        .has_foreign_code = !program->main || program->options->foreign_symbols,
        .internal = arena_table(arena, NULL, NULL),
        .mentioned = arena_table(arena, NULL, NULL),
        .captured = arena_table(arena, NULL, NULL),
    };
    search_all(&search);
    sort_procedures(&search);
    sort_statics(&search);
    return usage;
}

bool usage_is_exported(const struct usage *usage, const struct procedure *procedure)
{
    FOR_EACH (const struct symbol, dummy, procedure->dummies)
        if (dummy->mapping)
            return false;
    return usage->has_foreign_code && procedure->body && procedure->link_name && !procedure->host &&
           !procedure->is_main;
}

bool usage_is_nested(const struct usage *usage, const struct procedure *procedure)
{
    return procedure->host && g_hash_table_contains(usage->captured, procedure->host);
}
