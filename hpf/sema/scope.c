/* Making scopes, and finding what names stand for. */
#include "hpf/sema/scope.h"

#include "hpf/sema/declare.h"
#include "hpf/support/limits.h"

static struct scope *allocate_scope(struct sema *sema, enum scope_kind kind,
                                    const struct syn_stmt *stmt)
{
    struct arena *arena = sema->program->arena;
    struct scope *scope = ARENA_NEW(arena, struct scope, 1);

    *scope = (struct scope){.sema = sema,
                            .arena = arena,
                            .diags = sema->program->diags,
                            .kind = kind,
                            .stmt = stmt,
                            .unit = scope,
                            .names = arena_table(arena, g_str_hash, g_str_equal),
                            .entities = arena_list(arena)};
    if (kind == SCOPE_STATEMENT)
        return scope;
    scope->access = arena_table(arena, g_str_hash, g_str_equal);
    GPtrArray **lists[] = {&scope->commons,    &scope->equivalences, &scope->data,
                           &scope->directives, &scope->children,     &scope->bounds,
                           &scope->captures,   &scope->locals};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = arena_list(arena);
    if (kind == SCOPE_UNIT || kind == SCOPE_INTERFACE_BODY)
        g_ptr_array_add(sema->scopes, scope);
    return scope;
}

struct scope *scope_new_unit(struct sema *sema, const struct front_source *source,
                             const struct syn_stmt *stmt)
{
    struct scope *scope = allocate_scope(sema, SCOPE_UNIT, stmt);

    scope->source = source;
    scope->is_broken = stmt->is_broken;
    return scope;
}

struct scope *scope_new(struct scope *host, enum scope_kind kind, const struct syn_stmt *stmt)
{
    struct scope *scope = allocate_scope(host->sema, kind, stmt);

    scope->source = host->source;
    scope->host = kind == SCOPE_INTERFACE_BODY ? NULL : host;
    if (kind != SCOPE_UNIT && kind != SCOPE_INTERFACE_BODY)
        scope->unit = host->unit;
    return scope;
}

bool scope_is_broken(const struct scope *scope)
{
    return scope && (scope->is_broken || scope_is_broken(scope->host));
}

bool scope_is_procedure(const struct scope *scope)
{
    return scope->stmt->kind == S_SUBROUTINE || scope->stmt->kind == S_FUNCTION;
}

bool scope_is_recursive(const struct scope *scope)
{
    return scope->source->options.is_all_recursive ||
           syn_find_attribute(scope->unit->stmt->attributes, SYN_RECURSIVE);
}

bool scope_saves_all(const struct scope *scope)
{
    const GPtrArray *prefixes = scope->unit->stmt->attributes;

    return scope->saves_all || (scope->source->options.saves_all && !scope_is_recursive(scope) &&
                                !syn_find_attribute(prefixes, SYN_PURE) &&
                                !syn_find_attribute(prefixes, SYN_ELEMENTAL));
}

bool scope_is_within(const struct scope *scope, const struct scope *outer)
{
    return scope && (scope == outer || scope_is_within(scope->host, outer));
}

bool scope_is_public(const struct scope *scope, const char *name)
{
    const struct syn *access = g_hash_table_lookup(scope->access, name);

    return access ? access->code == SYN_PUBLIC : !scope->is_private;
}

struct entity *entity_new(struct scope *scope, const char *name, struct span span)
{
    struct entity *entity = ARENA_NEW(scope->arena, struct entity, 1);

    *entity = (struct entity){.name = name, .span = span, .scope = scope};
    return entity;
}

struct entity *scope_find_local(const struct scope *scope, const char *name)
{
    if (scope->uses)
        use_import(scope, name);
    return g_hash_table_lookup(scope->names, name);
}

struct entity *scope_find(const struct scope *scope, const char *name)
{
    for (; scope; scope = scope->host) {
        struct entity *entity = scope->kind == SCOPE_TYPE ? NULL : scope_find_local(scope, name);

        if (entity)
            return entity;
    }
    return NULL;
}

struct entity *scope_declare(struct scope *scope, const struct syn *name)
{
    struct entity *entity = scope_find_local(scope, name->text);

    if (entity && entity->scope == scope)
        return entity;
    if (entity && entity == scope->procedure)
        scope_error(scope, name->span, "'%s' is the name of this procedure", name->text);
    else if (entity)
        scope_error(scope, name->span, "'%s' comes from a module, so it cannot be declared here",
                    name->text);
    entity = entity_new(scope, name->text, name->span);
    g_hash_table_insert(scope->names, (char *)name->text, entity);
    g_ptr_array_add(scope->entities, entity);
    return entity;
}

struct entity *scope_lookup(struct scope *scope, const struct syn *name)
{
    struct entity *entity = scope_find(scope, name->text);

    return entity ? entity : scope_declare(scope->unit, name);
}

void scope_bind(struct scope *scope, const struct syn *name, const struct expr *value)
{
    struct entity *entity = scope_declare(scope, name);

    entity->kind = ENTITY_ALIAS;
    entity->value = value;
}

struct entity *scope_entity_of(const struct scope *scope, const void *resolved)
{
    return g_hash_table_lookup(scope->sema->entities, resolved);
}

bool scope_begin_dependence(const struct scope *scope, struct span span)
{
    if (scope->sema->n_unfinished == MAX_DEPENDENCE_DEPTH)
        return scope_error(scope, span, "declarations depend on later ones more than %d deep",
                           MAX_DEPENDENCE_DEPTH);
    scope->sema->n_unfinished++;
    return true;
}

void *scope_error(const struct scope *scope, struct span span, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    diag_error(scope->diags, span, "%s", message);
    return NULL;
}

void *scope_unsupported(const struct scope *scope, struct span span, const char *construct)
{
    diag_unsupported(scope->diags, span, "%s", construct);
    return NULL;
}
