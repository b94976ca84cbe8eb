/* Procedure entities in, IR procedures out; and the linking of externals to their definitions. */
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/extrinsic.h"

static struct procedure *new_procedure(struct arena *arena, const char *name, struct span span)
{
    struct procedure *procedure = ARENA_NEW(arena, struct procedure, 1);

    *procedure = (struct procedure){.name = name, .span = span, .dummies = arena_list(arena)};
    return procedure;
}

static void give_result(struct program *program, struct procedure *procedure,
                        const struct type *type)
{
    if (!type || procedure->result)
        return;
    procedure->result = symbol_new(program, procedure->name, *type);
    procedure->result->attributes = 0;
    if (type->length && type->length->kind != EXPR_INTEGER)
        procedure->result->type.length = NULL;
}

struct procedure *procedure_generate(struct scope *scope, const char *name, struct span span,
                                     const struct type *result)
{
    struct program *program = scope->sema->program;
    struct procedure *procedure = new_procedure(scope->arena, name, span);

    procedure->body = arena_list(scope->arena);
    procedure->has_explicit_interface = true;
    give_result(program, procedure, result);
    g_ptr_array_add(program->procedures, procedure);
    return procedure;
}

const char *procedure_binding_label(struct scope *scope, const struct syn *bind, const char *name)
{
    const struct syn *label = syn_at(bind->items, 1);

    if (!label)
        return name;
    const struct expr *text =
        sema_scalar(scope, label->kind == SYN_KEYWORD ? label->left : label, TYPE_CHARACTER);
    text = text ? sema_constant_as(scope, label->span, text->type, text) : NULL;
    if (!text)
        return name;
    char *stripped = g_strstrip(
        arena_printf(scope->arena, "%.*s", (int)text->string.length, text->string.bytes));
    if (!g_regex_match_simple("^([A-Za-z_][A-Za-z0-9_]*)?$", stripped, G_REGEX_DOLLAR_ENDONLY, 0)) {
        scope_error(scope, label->span, "a binding label must be a C identifier");
        return name;
    }
    return *stripped ? stripped : name;
}

/* As gfortran names it. An internal procedure has no such name. */
static const char *link_name(const struct entity *entity, const struct syn *bind)
{
    struct scope *inner = entity->inner;

    if (bind)
        return procedure_binding_label(inner, bind, entity->name);
    if (inner->kind == SCOPE_INTERFACE_BODY || !inner->host)
        return arena_printf(inner->arena, "%s_", entity->name);
    if (inner->host->stmt->kind == S_MODULE)
        return arena_printf(inner->arena, "__%s_MOD_%s", inner->host->stmt->name->text,
                            entity->name);
    return NULL;
}

/* The symbol of a dummy procedure, whose implicit interface grows with what references show. */
static struct symbol *dummy_procedure(struct entity *entity, const struct type *result)
{
    struct symbol *symbol = variable_resolve(entity);

    if (!symbol)
        return NULL;
    symbol->attributes |= ATTR_PROCEDURE;
    if (!symbol->interface)
        symbol->interface = procedure_interface(entity);
    if (!symbol->interface)
        symbol->interface = new_procedure(entity->scope->arena, entity->name, entity->span);
    if (!symbol->interface->has_explicit_interface)
        give_result(entity->scope->sema->program, symbol->interface, result);
    symbol->type = symbol->interface->result ? symbol->interface->result->type : (struct type){0};
    return symbol;
}

static bool add_dummy(struct scope *inner, struct procedure *procedure, const struct syn *arg)
{
    if (arg->kind == SYN_STAR) {
        if (!procedure->result)
            procedure->result = symbol_new(inner->sema->program, "alternate_return", TYPE_INT4);
        return true;
    }
    struct entity *entity = scope_find_local(inner, arg->text);
    struct symbol *dummy =
        entity->kind == ENTITY_PROCEDURE ? dummy_procedure(entity, NULL) : variable_resolve(entity);
    g_ptr_array_add(procedure->dummies, dummy);
    return dummy != NULL;
}

static bool build_interface(struct entity *entity)
{
    struct scope *inner = entity->inner;
    const GPtrArray *prefixes = inner->stmt->attributes;
    const struct syn *bind = syn_find_attribute(entity->stmt->items, SYN_BIND);
    struct procedure *procedure = entity->procedure =
        new_procedure(inner->arena, entity->name, entity->span);
    bool is_valid = true;

    extrinsic_describe(inner, procedure);
    procedure->has_explicit_interface = true;
    procedure->is_bind_c = bind != NULL;
    procedure->is_recursive = scope_is_recursive(inner);
    procedure->is_elemental = syn_find_attribute(prefixes, SYN_ELEMENTAL) != NULL;
    procedure->is_pure = syn_find_attribute(prefixes, SYN_PURE) ||
                         (procedure->is_elemental && !syn_find_attribute(prefixes, SYN_IMPURE));
    procedure->link_name = link_name(entity, bind);
    FOR_EACH (const struct syn, arg, entity->stmt->args)
        is_valid &= add_dummy(inner, procedure, arg);
    FOR_EACH (struct entity, result, inner->entities) {
        if (result->is_result && !result->is_absent) {
            procedure->result = variable_resolve(result);
            is_valid &= procedure->result != NULL;
        }
    }
    procedure->specifications = arena_list(inner->arena);
    FOR_EACH (const struct stmt, capture, inner->captures)
        g_ptr_array_add(
            procedure->specifications,
            stmt_assign(inner->arena, capture->span, capture->exprs[0], capture->exprs[1]));
    return is_valid;
}

/* procedure(model) :: entity */
static struct procedure *modelled_interface(struct entity *entity)
{
    const struct syn *name = syn_at(entity->type->items, 0);
    struct entity *model =
        name && name->kind == SYN_NAME ? scope_find(entity->scope, name->text) : NULL;

    if (model && model->pointee)
        model = model->pointee;
    if (model && model->kind == ENTITY_PROCEDURE && model->inner)
        return procedure_interface(model);
    entity->type = name ? syn_type_of(entity->scope->arena, name) : NULL;
    return NULL;
}

struct procedure *procedure_interface(struct entity *entity)
{
    if (entity->type && entity->type->code == SYN_TYPE_PROCEDURE)
        return modelled_interface(entity);
    if (!entity->inner)
        return NULL;
    if (!entity->procedure && !entity->is_faulty)
        entity->is_faulty = scope_is_broken(entity->inner) || !build_interface(entity);
    return entity->is_faulty ? NULL : entity->procedure;
}

/* The definition that has this binding label, wherever it stands. */
static struct entity *find_bound(const struct sema *sema, const char *label)
{
    FOR_EACH (const struct scope, scope, sema->scopes) {
        struct entity *entity = scope->kind == SCOPE_UNIT ? scope->procedure : NULL;

        if (entity && syn_find_attribute(entity->stmt->items, SYN_BIND) &&
            procedure_interface(entity) && g_strcmp0(entity->procedure->link_name, label) == 0)
            return entity;
    }
    return NULL;
}

static struct entity *find_external(const struct sema *sema, const char *link_name)
{
    g_autofree char *name = g_strndup(link_name, strlen(link_name) - 1);

    return g_str_has_suffix(link_name, "_") ? g_hash_table_lookup(sema->externals, name) : NULL;
}

static struct procedure *link_external(struct entity *entity, const struct type *result)
{
    struct sema *sema = entity->scope->sema;
    struct arena *arena = entity->scope->arena;
    const struct procedure *interface = procedure_interface(entity);
    bool is_bound = interface && interface->is_bind_c;
    const char *external_name = entity->inner ? extrinsic_link_name(entity->inner) : NULL;
    const char *name = external_name ? external_name
                       : !is_bound   ? arena_printf(arena, "%s_", entity->name)
                       : entity->bind
                           ? procedure_binding_label(entity->scope, entity->bind, entity->name)
                       : entity->inner ? interface->link_name
                                       : entity->name;
    struct procedure *foreign = g_hash_table_lookup(sema->foreign, name);

    if (!foreign) {
        struct entity *definition = is_bound ? find_bound(sema, name) : find_external(sema, name);

        if (definition)
            return extrinsic_wrap(entity, procedure_interface(definition));
        foreign = new_procedure(arena, entity->name, entity->span);
        g_hash_table_insert(sema->foreign, (char *)name, foreign);
        g_ptr_array_add(sema->program->procedures, foreign);
    }
    if (interface && !foreign->has_explicit_interface)
        *foreign = *interface;
    if (!foreign->has_explicit_interface)
        give_result(sema->program, foreign, result);
    foreign->name = entity->name;
    foreign->link_name = name;
    foreign->body = NULL;
    return foreign;
}

/* A dummy procedure of another ENTRY cannot be called, but the statements that would are there. */
static struct procedure *absent_procedure(struct entity *entity, const struct type *result)
{
    struct procedure *procedure =
        procedure_generate(entity->scope, entity->name, entity->span, result);
    struct stmt *stop = stmt_new(entity->scope->arena, STMT_STOP, entity->span, 1);

    stop->is_error_stop = true;
    g_ptr_array_add(procedure->body, stop);
    return procedure;
}

const struct expr *procedure_callee(struct entity *entity, const struct type *result)
{
    struct arena *arena = entity->scope->arena;

    if (entity->is_dummy || entity->value) {
        struct symbol *dummy = dummy_procedure(entity, result);

        if (dummy && entity->value)
            return expr_component(arena, entity->value, dummy);
        return dummy ? expr_variable(arena, dummy) : NULL;
    }
    struct procedure *procedure = entity->is_absent ? absent_procedure(entity, result)
                                  : entity->inner && entity->inner->kind == SCOPE_UNIT
                                      ? procedure_interface(entity)
                                      : link_external(entity, result);
    if (!procedure)
        return NULL;
    struct expr *callee = expr_new(arena, EXPR_PROCEDURE, (struct type){0}, 0);
    callee->procedure = procedure;
    return callee;
}
