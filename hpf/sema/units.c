/* Program units in, scopes with their procedures, dummies and results declared out. */
#include "hpf/sema/declare.h"
#include "hpf/sema/openmp.h"

#include "hpf/support/limits.h"

/* Declare the dummies and result of "header". Those of other entries are mere local variables. */
static void declare_header(struct scope *scope, const struct syn_stmt *header, bool is_own)
{
    FOR_EACH (const struct syn, arg, header->args) {
        if (arg->kind == SYN_STAR && !arg->left && scope->stmt->kind == S_SUBROUTINE)
            continue;
        if (arg->kind != SYN_NAME) {
            scope_error(scope, arg->span, "a dummy argument must be a name");
            scope->is_broken = true;
            continue;
        }
        struct entity *dummy = scope_declare(scope, arg);
        if (is_own && dummy->is_dummy)
            scope_error(scope, arg->span, "'%s' appears twice among the dummy arguments",
                        arg->text);
        dummy->is_dummy |= is_own;
        dummy->is_absent = !dummy->is_dummy;
    }
    if (scope->stmt->kind != S_FUNCTION)
        return;

    const struct syn *clause = syn_find_attribute(header->items, SYN_RESULT);
    const struct syn *name = clause ? syn_at(clause->items, 0) : header->name;
    if (!name || name->kind != SYN_NAME) {
        scope_error(scope, clause->span, "RESULT takes a name");
        scope->is_broken = true;
        return;
    }
    struct entity *result = scope_declare(scope, name);
    if (result->is_dummy) {
        scope_error(scope, name->span, "'%s' cannot be both a dummy argument and the result",
                    name->text);
        scope->is_broken = true;
    }
    result->is_result = true;
    result->is_absent = !is_own && !result->stmt;
    result->stmt = is_own ? header : result->stmt;
    FOR_EACH (const struct syn, prefix, header->attributes)
        if (prefix->kind == SYN_TYPE)
            result->type = prefix;
    if (header->expr)
        result->length = header->expr;
}

static void declare_headers(struct scope *scope)
{
    struct entity *self = scope->procedure;

    declare_header(scope, self->stmt, true);
    if (self->stmt != scope->stmt)
        declare_header(scope, scope->stmt, false);
    FOR_EACH (const struct syn_stmt, stmt, scope->stmt->body)
        if (stmt->kind == S_ENTRY && stmt != self->stmt)
            declare_header(scope, stmt, false);
    if (!scope->host && scope->kind == SCOPE_UNIT && !scope_find_local(scope, self->name))
        g_hash_table_insert(scope->names, (char *)self->name, self);
}

/* The ENTRY statements of a procedure, each of which costs an analysis of it all. */
static GPtrArray *entries_of(struct scope *scope)
{
    GPtrArray *entries = arena_list(scope->arena);

    FOR_EACH (struct syn_stmt, stmt, scope->stmt->body) {
        if (stmt->kind == S_ENTRY && entries->len == MAX_ENTRIES) {
            scope->is_broken = true;
            return scope_error(scope, stmt->span, "a procedure can have at most %d entries",
                               MAX_ENTRIES);
        }
        if (stmt->kind == S_ENTRY)
            g_ptr_array_add(entries, stmt);
    }
    return entries;
}

/* Make "entity" the procedure that starts at "header" in "inner". */
static void define(struct entity *entity, struct scope *inner, const struct syn_stmt *header)
{
    entity->kind = ENTITY_PROCEDURE;
    entity->stmt = header;
    entity->inner = inner;
    inner->procedure = entity;
}

static struct entity *declare_procedure(struct scope *host, const struct syn *name)
{
    struct entity *generic = scope_find_local(host, name->text);

    if (generic && generic->kind == ENTITY_GENERIC && generic->scope == host && !generic->hidden)
        return generic->hidden = entity_new(host, name->text, name->span);
    struct entity *entity = scope_declare(host, name);
    if (entity->kind == ENTITY_OBJECT && !entity->type && !entity->bounds)
        return entity;
    scope_error(host, name->span, "'%s' is already declared", name->text);
    diag_note(host->diags, entity->span, "it is declared here");
    return entity_new(host, name->text, name->span);
}

struct entity *units_add_procedure(struct scope *host, enum scope_kind kind,
                                   const struct syn_stmt *stmt)
{
    struct entity *entity = declare_procedure(host, stmt->name);

    define(entity, scope_new(host, kind, stmt), stmt);
    if (kind == SCOPE_INTERFACE_BODY) {
        units_declare(entity->inner);
        host->is_broken |= entity->inner->is_broken;
        return entity;
    }
    g_ptr_array_add(host->children, entity->inner);
    if (host->original)
        entity->inner->original = host->original->children->pdata[host->children->len - 1];

    const GPtrArray *entries = host->stmt->kind == S_MODULE ? entries_of(entity->inner) : NULL;

    FOR_EACH (const struct syn_stmt, entry, entries) {
        struct scope *copy = scope_new(host, kind, stmt);
        copy->original = entity->inner;
        define(declare_procedure(host, entry->name), copy, entry);
        g_ptr_array_add(host->children, copy);
    }
    return entity;
}

void units_declare(struct scope *scope)
{
    if (scope->declared != NOT_STARTED || scope_is_broken(scope))
        return;
    scope->declared = IN_PROGRESS;
    if (scope->procedure)
        declare_headers(scope);
    declare_specifications(scope);
    FOR_EACH (const struct syn_stmt, stmt, scope->stmt->arms) {
        if (scope->host && scope->host->stmt->kind != S_MODULE)
            scope_error(scope, stmt->span, "an internal procedure cannot contain another");
        units_add_procedure(scope, SCOPE_UNIT, stmt);
    }
    declare_specifics(scope);
    scope->declared = DONE;
    FOR_EACH (struct scope, child, scope->children)
        units_declare(child);
}

static void enter_global(GHashTable *table, const struct scope *scope, const struct syn *name,
                         void *definition, struct span earlier)
{
    if (!g_hash_table_contains(table, name->text)) {
        g_hash_table_insert(table, (char *)name->text, definition);
        return;
    }
    scope_error(scope, name->span, "'%s' is defined twice", name->text);
    diag_note(scope->diags, earlier, "the first definition is here");
}

static void add_external(struct scope *scope, const struct syn_stmt *header)
{
    /* The entity belongs to no scope; one that nothing else sees stands in. */
    struct entity *entity =
        entity_new(scope_new(scope, SCOPE_STATEMENT, NULL), header->name->text, header->name->span);
    const struct entity *earlier = g_hash_table_lookup(scope->sema->externals, entity->name);

    define(entity, scope, header);
    enter_global(scope->sema->externals, scope, header->name, entity,
                 earlier ? earlier->span : header->span);
}

static void add_unit(struct sema *sema, struct front_source *source, const struct syn_stmt *unit)
{
    struct scope *scope = scope_new_unit(sema, source, unit);

    if (unit->kind == S_MODULE && !unit->name) {
        scope_error(scope, unit->span, "a module needs a name");
        scope->is_broken = true;
    } else if (unit->kind == S_MODULE) {
        const struct scope *earlier = g_hash_table_lookup(sema->modules, unit->name->text);

        enter_global(sema->modules, scope, unit->name, scope,
                     (earlier ? earlier->stmt : unit)->span);
        g_ptr_array_add(source->modules, (char *)unit->name->text);
    } else if (scope_is_procedure(scope)) {
        add_external(scope, unit);

        const GPtrArray *entries = entries_of(scope);

        FOR_EACH (const struct syn_stmt, stmt, entries) {
            struct scope *copy = scope_new_unit(sema, source, unit);
            copy->original = scope;
            add_external(copy, stmt);
        }
    }
}

void units_add_source(struct sema *sema, struct front_source *source)
{
    struct program *program = sema->program;
    struct diags quiet = *program->diags;

    for (int warning = 0; warning < N_WARNINGS; warning++)
        quiet.levels[warning] = WARNING_OFF;
    GPtrArray *units =
        parse_source(program->arena, source->modules_only ? &quiet : program->diags, source);
    program->diags->n_errors = MAX(program->diags->n_errors, quiet.n_errors);
    openmp_note_source(sema, source);
    source->modules = arena_list(program->arena);
    FOR_EACH (const struct syn_stmt, unit, units)
        if (unit->kind == S_MODULE || !source->modules_only)
            add_unit(sema, source, unit);
}
