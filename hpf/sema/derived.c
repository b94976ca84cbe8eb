/* Type definitions in, IR derived types and their default values out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/support/limits.h"

struct entity *derived_find(const struct scope *scope, const char *name)
{
    for (; scope; scope = scope->host) {
        struct entity *entity = scope->kind == SCOPE_TYPE ? NULL : scope_find_local(scope, name);

        if (entity && entity->kind == ENTITY_GENERIC && !entity->hidden)
            continue;
        if (entity && entity->kind == ENTITY_GENERIC)
            entity = entity->hidden;
        if (entity)
            return entity->kind == ENTITY_TYPE ? entity : NULL;
    }
    return NULL;
}

struct symbol *derived_component(const struct derived_type *derived, const char *name)
{
    FOR_EACH (struct symbol, component, derived->components)
        if (g_str_equal(component->name, name))
            return component;
    return NULL;
}

static bool is_indirect(const struct symbol *component)
{
    return component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE);
}

static bool contains(const struct derived_type *outer, const struct derived_type *inner)
{
    FOR_EACH (const struct symbol, component, outer->components)
        if (component->type.derived && !is_indirect(component) &&
            contains(component->type.derived, inner))
            return true;
    return outer == inner;
}

static bool same_component(const struct symbol *a, const struct symbol *b)
{
    bool same = g_str_equal(a->name, b->name) && a->attributes == b->attributes &&
                a->rank == b->rank && a->type.base == b->type.base &&
                a->type.kind == b->type.kind && expr_equal(a->type.length, b->type.length) &&
                (!a->type.derived || g_str_equal(a->type.derived->name, b->type.derived->name));

    for (int axis = 0; same && axis < a->rank; axis++)
        same = expr_equal(a->lower[axis], b->lower[axis]) &&
               expr_equal(a->upper[axis], b->upper[axis]);
    return same;
}

/* SEQUENCE types that agree in name and components are one type (Fortran 95, 4.4.2). */
static void share(struct entity *entity)
{
    GHashTable *shared = entity->scope->sema->shared_types;
    const struct entity *first = g_hash_table_lookup(shared, entity->name);

    if (!first) {
        g_hash_table_insert(shared, (char *)entity->name, entity);
        return;
    }
    if (first->derived->components->len != entity->derived->components->len)
        return;
    FOR_EACH (const struct symbol, component, entity->derived->components)
        if (!same_component(component, first->derived->components->pdata[component_index]))
            return;
    entity->derived = first->derived;
}

static bool add_component(struct derived_type *derived, struct entity *entity)
{
    if (entity->kind != ENTITY_OBJECT)
        return scope_error(entity->scope, entity->span, "a procedure component must be a POINTER");
    if (entity->pointee && !entity_has(entity, SYN_NOPASS))
        return scope_unsupported(entity->scope, entity->span,
                                 "polymorphism (a procedure component without NOPASS)");
    struct symbol *component = variable_resolve(entity);
    if (!component)
        return false;
    if (component->type.derived && !is_indirect(component) &&
        contains(component->type.derived, derived))
        return scope_error(entity->scope, entity->span, "the type '%s' cannot contain itself",
                           derived->name);

    struct entity *type = scope_entity_of(entity->scope, derived);
    const struct derived_type *inner = is_indirect(component) ? NULL : component->type.derived;

    type->n_parts += inner ? scope_entity_of(entity->scope, inner)->n_parts + 1 : 1;
    if (type->n_parts > MAX_TYPE_PARTS) {
        type->n_parts = 0;
        return scope_error(entity->scope, entity->span, "the type '%s' has more than %d parts",
                           derived->name, MAX_TYPE_PARTS);
    }
    g_ptr_array_add(derived->components, component);
    return true;
}

struct derived_type *derived_resolve(struct entity *entity)
{
    struct scope *scope = entity->scope;

    if (scope->original)
        return derived_resolve(derived_find(scope->original, entity->name));
    if (entity->resolved != NOT_STARTED)
        return entity->is_faulty ? NULL : entity->derived;
    entity->resolved = IN_PROGRESS;
    struct derived_type *derived = entity->derived =
        ARENA_NEW(scope->arena, struct derived_type, 1);
    *derived = (struct derived_type){entity->name, arena_list(scope->arena), entity->bind != NULL};
    g_hash_table_insert(scope->sema->entities, derived, entity);
    FOR_EACH (const struct syn_stmt, stmt, entity->stmt->body)
        derived->is_sequence |= stmt->kind == S_SEQUENCE;
    FOR_EACH (struct entity, component, entity->inner->entities)
        entity->is_faulty |= !add_component(derived, component);
    if (derived->is_sequence && !entity->is_faulty)
        share(entity);
    entity->resolved = DONE;
    return entity->is_faulty ? NULL : entity->derived;
}

/* The default values as a structure with gaps, or NULL. A null pointer is a gap: static zeros. */
static const struct expr *default_structure(const struct scope *scope, struct type type)
{
    GPtrArray *components = type.derived->components;
    struct expr *structure = expr_new(scope->arena, EXPR_STRUCTURE, type, (int)components->len);
    bool has_default = false;

    FOR_EACH (const struct symbol, component, components) {
        const struct expr *value = component->initial;

        if (!value && component->type.derived && !is_indirect(component))
            value = default_structure(scope, component->type);
        structure->args[component_index] = value;
        has_default |= value || scope_entity_of(scope, component)->initializer;
    }
    return has_default ? structure : NULL;
}

const struct expr *derived_default(const struct scope *scope, struct type type)
{
    if (!type.derived)
        return NULL;
    struct entity *entity = scope_entity_of(scope, type.derived);
    const struct expr *structure = entity->value ? NULL : default_structure(scope, type);
    if (structure) {
        struct program *program = scope->sema->program;
        struct symbol *symbol =
            symbol_new(program, arena_printf(scope->arena, "%s_default", entity->name), type);

        symbol->storage = STORAGE_STATIC;
        symbol->attributes = ATTR_CONSTANT;
        symbol->initial = structure;
        g_ptr_array_add(program->statics, symbol);
        entity->value = expr_variable(scope->arena, symbol);
    }
    return entity->value;
}
