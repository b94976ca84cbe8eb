/* The directives of a specification part in, a record of them on each entity out. */
#include "hpf/sema/declare.h"
#include "hpf/sema/extrinsic.h"
#include "hpf/sema/mapping.h"

static void declare_space(struct scope *scope, const struct syn_stmt *stmt, const struct syn *item,
                          enum entity_kind kind, const struct syn *keyword)
{
    const struct syn *dimension = syn_find_attribute(stmt->attributes, SYN_DIMENSION);
    struct entity *entity = scope_find_local(scope, item->text);

    if (entity && entity->kind != kind) {
        scope_error(scope, item->span, "'%s' is already declared", item->text);
        return;
    }
    entity = scope_declare(scope, item);
    entity->kind = kind;
    entity->bounds = item->items ? item->items : dimension ? dimension->items : keyword->items;
}

void mapping_declare_spaces(struct scope *scope, const struct syn_stmt *stmt)
{
    FOR_EACH (const struct syn, item, stmt->items) {
        FOR_EACH (const struct syn, keyword, stmt->attributes) {
            if (keyword->code == SYN_TEMPLATE)
                declare_space(scope, stmt, item, ENTITY_TEMPLATE, keyword);
            else if (keyword->code == SYN_PROCESSORS)
                declare_space(scope, stmt, item, ENTITY_PROCESSORS, keyword);
            else if (keyword->code == SYN_ASYNCID)
                declare_space(scope, stmt, item, ENTITY_ASYNC_ID, keyword);
        }
    }
}

void mapping_record(struct map_directives *map, const struct syn_stmt *stmt, const struct syn *item,
                    const struct syn *attribute)
{
    struct map_directive *directive = attribute->code == SYN_ALIGN        ? &map->align
                                      : attribute->code == SYN_DISTRIBUTE ? &map->distribute
                                      : attribute->code == SYN_SHADOW     ? &map->shadow
                                                                          : NULL;

    map->inherits |= attribute->code == SYN_INHERIT;
    map->is_dynamic |= attribute->code == SYN_DYNAMIC;
    if (!directive)
        return;
    if (directive->attribute ||
        (directive != &map->shadow && (map->align.attribute || map->distribute.attribute))) {
        scope_error(map->scope, item->span, "'%s' is already mapped by another directive",
                    item->text);
        return;
    }
    *directive = (struct map_directive){
        attribute, stmt->code || !attribute->items ? item->items : attribute->items, item->span};
    bool is_starred = attribute->code == SYN_DISTRIBUTE
                          ? item->code == SYN_ENTITY_STARRED || attribute->right
                          : attribute->left && attribute->left->code == SYN_ENTITY_STARRED;
    /* DISTRIBUTE a * takes its format from the actual argument. */
    if (attribute->code == SYN_DISTRIBUTE && !directive->list && is_starred)
        map->inherits = true;
    else
        map->is_descriptive |= is_starred;
}

static void check_range(const struct entity *entity, const struct syn *range)
{
    static const char *const formats[] = {"block", "cyclic", "gen_block", "indirect",
                                          "multi", "all",    NULL};

    FOR_EACH (const struct syn, list, range->items) {
        if (syn_count(list->items) != syn_count(entity->bounds))
            scope_error(entity->scope, list->span,
                        "'%s' has rank %d, but the format list has length %d", entity->name,
                        syn_count(entity->bounds), syn_count(list->items));
        FOR_EACH (const struct syn, format, list->items) {
            const struct syn *name = format->kind == SYN_APPLY ? format->left : format;

            if (name->kind != SYN_STAR &&
                (name->kind != SYN_NAME || !g_strv_contains(formats, name->text)))
                scope_error(entity->scope, format->span,
                            "expected BLOCK, CYCLIC, GEN_BLOCK, INDIRECT, MULTI, ALL or '*'");
        }
    }
}

static struct map_directives *directives_of(struct entity *entity)
{
    if (!entity->map) {
        entity->map = ARENA_NEW(entity->scope->arena, struct map_directives, 1);
        entity->map->scope = entity->scope;
    }
    return entity->map;
}

static void declare_sequential(struct scope *scope, const struct syn *name, bool is_sequential)
{
    struct entity *entity = scope_find(scope, name->text);

    if (!entity && !scope->is_implicit_none)
        return;
    if (!entity || (entity->kind != ENTITY_OBJECT && entity->kind != ENTITY_PROCEDURE))
        scope_error(scope, name->span, "'%s' is not a declared variable", name->text);
    else if (is_sequential && entity->kind == ENTITY_OBJECT && entity->scope == scope)
        directives_of(entity)->is_sequential = true;
}

/* Every unmapped object has Fortran's storage order, so SEQUENCE only rules out a mapping. */
static void declare_sequence(struct scope *scope, const struct syn *sequence)
{
    FOR_EACH (const struct syn, item, sequence->items) {
        bool is_known = item->kind != SYN_GROUP;

        if (is_known)
            declare_sequential(scope, item, sequence->code == SYN_SEQUENCE);
        FOR_EACH (const struct syn, common, item->kind == SYN_GROUP ? scope->commons : NULL) {
            if (g_strcmp0(common->text, item->text) != 0)
                continue;
            is_known = true;
            FOR_EACH (const struct syn, member, common->items)
                declare_sequential(scope, member, sequence->code == SYN_SEQUENCE);
        }
        if (!is_known)
            scope_error(scope, item->span, "no such COMMON block is declared here");
    }
}

struct entity *mapping_find(const struct scope *scope, const char *name)
{
    struct entity *own = scope_find_local(scope, name);

    return own ? own : scope_find(scope, name);
}

static void declare_item(struct scope *scope, const struct syn_stmt *stmt, const struct syn *item)
{
    struct entity *entity = mapping_find(scope, item->text);

    if (syn_find_attribute(stmt->attributes, SYN_ASYNCID))
        return;
    if (entity && entity->kind == ENTITY_PROCESSORS &&
        (syn_find_attribute(stmt->attributes, SYN_PROCESSORS) ||
         syn_find_attribute(stmt->attributes, SYN_SUBSET)))
        return;
    if (!entity || (entity->kind != ENTITY_OBJECT && entity->kind != ENTITY_TEMPLATE)) {
        scope_error(scope, item->span, "'%s' is not a declared variable or template", item->text);
        return;
    }
    if (entity->scope != scope) {
        scope_error(scope, item->span, "'%s' can be mapped only where it is declared", item->text);
        return;
    }
    directives_of(entity);
    FOR_EACH (const struct syn, attribute, stmt->attributes)
        if (attribute->code == SYN_RANGE_OF)
            check_range(entity, attribute);
        else
            mapping_record(entity->map, stmt, item, attribute);
    if (entity->map->inherits && !entity->is_dummy && !entity->is_absent &&
        !entity_has(entity, SYN_POINTER))
        scope_error(scope, item->span,
                    "'%s' is not a dummy argument, so it cannot inherit a mapping", item->text);
    if (entity->is_in_common && entity->symbol &&
        (entity->map->align.attribute || entity->map->distribute.attribute) &&
        !g_hash_table_contains(scope->sema->mapped, entity->symbol))
        g_hash_table_insert(scope->sema->mapped, entity->symbol, entity);
}

void mapping_declare(struct scope *scope)
{
    if (scope == scope->unit)
        extrinsic_declare(scope);
    FOR_EACH (const struct entity, entity, scope->entities)
        if (entity->kind == ENTITY_TYPE && entity->inner && entity->derived)
            mapping_declare(entity->inner);
    FOR_EACH (const struct syn_stmt, stmt, scope->directives) {
        if (!stmt->items)
            declare_sequence(scope, syn_at(stmt->attributes, 0));
        FOR_EACH (const struct syn, item, stmt->items)
            declare_item(scope, stmt, item);
    }
}
