/* USE statements in, the names of modules entered in the scope out. */
#include "hpf/sema/declare.h"

#include "hpf/support/limits.h"

/* A USE without ONLY. */
struct use {
    const struct scope *module;
    GHashTable *renamed; /* the set of the module's names that it does not give */
    struct span span;
};

static struct scope *find_module(struct scope *scope, const struct syn *name)
{
    struct sema *sema = scope->sema;

    if (!g_hash_table_contains(sema->modules, name->text)) {
        struct front_source *source = intrinsic_module_source(scope->arena, name->text);

        if (!source && sema->find_module)
            source = sema->find_module(name->text, sema->finder_data);
        if (source)
            units_add_source(sema, source);
    }
    struct scope *module = g_hash_table_lookup(sema->modules, name->text);
    if (!module && intrinsic_module_is_unsupported(name->text))
        return scope_unsupported(scope, name->span,
                                 arena_printf(scope->arena, "the module '%s'", name->text));
    if (!module)
        return scope_error(scope, name->span, "cannot find the module '%s'", name->text);
    if (module->declared == IN_PROGRESS)
        return scope_error(scope, name->span, "the module '%s' depends on itself", name->text);
    if (!scope_begin_dependence(scope, name->span))
        return NULL;
    units_declare(module);
    sema->n_unfinished--;
    scope->use_depth = MAX(scope->use_depth, module->use_depth + 1);
    if (!module->is_broken && scope->use_depth > MAX_DEPENDENCE_DEPTH)
        return scope_error(scope, name->span, "modules use each other more than %d deep",
                           MAX_DEPENDENCE_DEPTH);
    return module->is_broken ? NULL : module;
}

/* Generics of one name add up. Other entities of one name are an error only if it is used. */
static struct entity *combine(const struct scope *scope, const struct entity *a,
                              const struct entity *b)
{
    struct entity *both = entity_new(a->scope, a->name, a->span);

    both->kind = ENTITY_AMBIGUOUS;
    if (a->kind == ENTITY_GENERIC && b->kind == ENTITY_GENERIC) {
        both->kind = ENTITY_GENERIC;
        both->hidden = a->hidden ? a->hidden : b->hidden;
        both->members = arena_list(scope->arena);
        g_ptr_array_extend(both->members, a->members, NULL, NULL);
        FOR_EACH (struct entity, specific, b->members)
            if (!g_ptr_array_find(a->members, specific, NULL))
                g_ptr_array_add(both->members, specific);
    }
    return both;
}

static void enter(const struct scope *scope, const char *name, struct entity *entity,
                  struct span span)
{
    struct entity *known = g_hash_table_lookup(scope->names, name);

    if (known == entity || (known && known == scope->procedure))
        return;
    if (known && known->scope == scope) {
        scope_error(scope, span, "the module's '%s' conflicts with a name of this unit", name);
        return;
    }
    if (known && entity->kind == ENTITY_GENERIC && entity->hidden == known)
        known = NULL;
    if (known && known->kind == ENTITY_GENERIC && known->hidden == entity)
        return;
    g_hash_table_insert(scope->names, (char *)name, known ? combine(scope, known, entity) : entity);
}

static void use_item(struct scope *scope, const struct scope *module, const struct syn *item)
{
    const struct syn *remote = item->kind == SYN_RENAME ? item->left : item;

    if (remote->kind != SYN_NAME) {
        scope_error(scope, item->span, "expected a name, or a renaming with '=>'");
        return;
    }
    struct entity *entity = scope_find_local(module, remote->text);
    if (entity && scope_is_public(module, remote->text)) {
        enter(scope, item->text, entity, item->span);
        return;
    }
    scope_error(scope, remote->span, "the module '%s' has no public '%s'", module->stmt->name->text,
                remote->text);
    scope->is_broken = true;
}

/* The module's names that any USE of it in the scope renames. */
static GHashTable *renamed_names(const struct scope *scope, const char *module)
{
    GHashTable *names = arena_table(scope->arena, g_str_hash, g_str_equal);

    FOR_EACH (const struct syn_stmt, stmt, scope->stmt->body) {
        if (stmt->kind != S_USE || !g_str_equal(stmt->name->text, module))
            continue;
        FOR_EACH (const struct syn, item, stmt->items)
            if (item->kind == SYN_RENAME && item->left->kind == SYN_NAME)
                g_hash_table_add(names, (char *)item->left->text);
    }
    return names;
}

void use_declare(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct scope *module = find_module(scope, stmt->name);

    if (!module) {
        scope->is_broken = true;
        return;
    }
    FOR_EACH (const struct syn, item, stmt->items)
        use_item(scope, module, item);
    if (stmt->code)
        return;

    if (!scope->uses) {
        scope->uses = arena_list(scope->arena);
        scope->imported = arena_table(scope->arena, g_str_hash, g_str_equal);
    }
    struct use *use = ARENA_NEW(scope->arena, struct use, 1);
    *use = (struct use){module, renamed_names(scope, stmt->name->text), stmt->span};
    g_ptr_array_add(scope->uses, use);
}

struct entity *use_gnu_intrinsic(struct scope *scope, const struct syn *name)
{
    const struct scope *module =
        find_module(scope, &(struct syn){.text = NUMERIC_GNU_MODULE, .span = name->span});

    return module && scope_is_public(module, name->text) ? scope_find_local(module, name->text)
                                                         : NULL;
}

void use_import(const struct scope *scope, const char *name)
{
    guint n_searched = GPOINTER_TO_UINT(g_hash_table_lookup(scope->imported, name));

    g_hash_table_insert(scope->imported, (char *)name, GUINT_TO_POINTER(scope->uses->len));
    for (guint i = n_searched; i < scope->uses->len; i++) {
        const struct use *use = scope->uses->pdata[i];
        bool is_given =
            scope_is_public(use->module, name) && !g_hash_table_contains(use->renamed, name);
        struct entity *entity = is_given ? scope_find_local(use->module, name) : NULL;

        if (entity)
            enter(scope, name, entity, use->span);
    }
}
