/* EXTRINSIC prefixes in, the model of each procedure out. */
#include "hpf/sema/extrinsic.h"

#include "hpf/sema/declare.h"
#include "hpf/sema/stmt.h"

static const struct {
    const char *keyword, *language, *model;
    enum extrinsic_model meaning;
} kinds[] = {
    {"hpf", "hpf", "global", MODEL_GLOBAL},
    {"hpf_local", "hpf", "local", MODEL_LOCAL},
    {"hpf_serial", "hpf", "serial", MODEL_SERIAL},
    {"f77_local", "f77", "local", MODEL_LOCAL},
    {"f77_serial", "f77", "serial", MODEL_SERIAL},
    {"f90_local", "fortran", "local", MODEL_LOCAL},
    {"f90_serial", "fortran", "serial", MODEL_SERIAL},
    {"c_local", "c", "local", MODEL_LOCAL},
    {"c_serial", "c", "serial", MODEL_SERIAL},
};

enum part { LANGUAGE, MODEL, EXTERNAL_NAME, N_PARTS };

/* The text of one part of the long form, or NULL. */
static const char *part_of(const struct syn *prefix, enum part part)
{
    static const char *const keywords[N_PARTS] = {"language", "model", "external_name"};

    FOR_EACH (const struct syn, item, prefix->items) {
        const struct syn *value = item->kind == SYN_KEYWORD ? item->left : item;

        if (value->kind == SYN_STRING &&
            (item == value ? item_index == part : g_str_equal(item->text, keywords[part])))
            return value->text;
    }
    return NULL;
}

/* The row of a prefix, or -1. A language other than HPF is serial unless it says otherwise. */
static int kind_of(const struct syn *prefix)
{
    const struct syn *first = syn_at(prefix->items, 0);
    const char *language = part_of(prefix, LANGUAGE), *model = part_of(prefix, MODEL);
    int n_parts = !!language + !!model + !!part_of(prefix, EXTERNAL_NAME);

    language = language ? language : "hpf";
    model = model ? model : g_ascii_strcasecmp(language, "hpf") == 0 ? "global" : "serial";
    for (size_t i = 0; first && i < G_N_ELEMENTS(kinds); i++)
        if (first->kind == SYN_NAME
                ? syn_count(prefix->items) == 1 && g_str_equal(first->text, kinds[i].keyword)
                : n_parts == syn_count(prefix->items) &&
                      g_ascii_strcasecmp(language, kinds[i].language) == 0 &&
                      g_ascii_strcasecmp(model, kinds[i].model) == 0)
            return (int)i;
    return -1;
}

static const struct syn *prefix_of(const struct scope *scope)
{
    return scope->stmt ? syn_find_attribute(scope->stmt->attributes, SYN_EXTRINSIC) : NULL;
}

/* By the scope's own prefix, or else by that of a host. */
static int inherited_kind(const struct scope *scope)
{
    while (scope && (scope != scope->unit || !prefix_of(scope)))
        scope = scope->kind == SCOPE_INTERFACE_BODY ? scope->procedure->scope : scope->host;
    return scope ? MAX(kind_of(prefix_of(scope)), 0) : 0;
}

void extrinsic_describe(const struct scope *scope, struct procedure *procedure)
{
    int kind = inherited_kind(scope);

    procedure->model = kinds[kind].meaning;
    procedure->takes_addresses =
        g_strv_contains((const char *[]){"f77", "c", NULL}, kinds[kind].language);
}

const char *extrinsic_link_name(const struct scope *scope)
{
    const struct syn *prefix = prefix_of(scope);
    const char *name = prefix ? part_of(prefix, EXTERNAL_NAME) : NULL;
    int kind = prefix ? kind_of(prefix) : -1;

    if (kind >= 0 && g_str_equal(kinds[kind].language, "c"))
        return name ? name : scope->procedure->name;
    return name ? arena_printf(scope->arena, "%s_",
                               (char *)arena_own(scope->arena, g_ascii_strdown(name, -1), g_free))
                : NULL;
}

void extrinsic_declare(struct scope *scope)
{
    const struct syn *prefix = prefix_of(scope);
    const char *name = prefix ? part_of(prefix, EXTERNAL_NAME) : NULL;
    enum extrinsic_model model = kinds[inherited_kind(scope)].meaning;
    struct program *program = scope->sema->program;

    if (prefix && kind_of(prefix) < 0)
        scope_unsupported(scope, prefix->span, "an EXTRINSIC procedure of this kind");
    else if (name && !g_regex_match_simple("^[A-Za-z_]\\w*$", name, G_REGEX_DOLLAR_ENDONLY, 0))
        scope_error(scope, prefix->span, "an EXTERNAL_NAME must be an identifier");
    else if (prefix && scope->stmt->kind == S_PROGRAM && model == MODEL_LOCAL)
        scope_unsupported(scope, prefix->span, "a local main program");
    if (scope->procedure && model == MODEL_LOCAL &&
        !syn_find_attribute(scope->stmt->attributes, SYN_PURE))
        program->has_local_procedures = program->observes_mappings = true;
}

/* ---- Wrappers ---- */

static bool says_more(const struct procedure *interface, const struct procedure *definition)
{
    bool has_mapping = false;

    FOR_EACH (const struct symbol, dummy, interface->dummies)
        has_mapping |= dummy->mapping != NULL;
    return interface->model != MODEL_GLOBAL &&
           interface->dummies->len == definition->dummies->len &&
           !interface->result == !definition->result &&
           (interface->model != definition->model || interface->takes_addresses || has_mapping);
}

/* The interface gives the global shape, and the definition takes whatever it gets. */
static void assume_shape(struct symbol *dummy)
{
    dummy->shape = SHAPE_ASSUMED;
    for (int axis = 0; axis < dummy->rank; axis++)
        dummy->upper[axis] = NULL;
}

struct procedure *extrinsic_wrap(struct entity *entity, struct procedure *definition)
{
    struct procedure *wrapper = entity->inner ? entity->procedure : NULL;
    struct arena *arena = entity->scope->arena;

    if (!wrapper || !definition || (!wrapper->body && !says_more(wrapper, definition)))
        return definition;
    if (wrapper->body)
        return wrapper;

    const struct symbol *result = wrapper->result;
    struct expr *call = expr_new(arena, EXPR_CALL, result ? result->type : (struct type){0},
                                 (int)wrapper->dummies->len + 1);
    struct expr *callee = expr_new(arena, EXPR_PROCEDURE, (struct type){0}, 0);
    struct stmt *stmt =
        stmt_new(arena, result ? STMT_ASSIGN : STMT_CALL, wrapper->span, 1 + !!result);
    GPtrArray *stmts = arena_list(arena);

    definition->takes_addresses |= wrapper->takes_addresses;
    callee->procedure = definition;
    call->args[0] = callee;
    call->rank = result ? result->rank : 0;
    FOR_EACH (struct symbol, dummy, wrapper->dummies) {
        if (dummy->rank > 0 &&
            ((struct symbol *)definition->dummies->pdata[dummy_index])->shape == SHAPE_ASSUMED)
            assume_shape(dummy);
        call->args[dummy_index + 1] = expr_variable(arena, dummy);
    }
    stmt->exprs[0] = result ? expr_variable(arena, wrapper->result) : NULL;
    stmt->exprs[stmt->n_exprs - 1] = call;
    g_ptr_array_add(stmts, stmt);
    wrapper->link_name = NULL;
    wrapper->body = arena_list(arena);
    g_ptr_array_add(wrapper->body, body_enclose(entity->inner, NULL, stmts));
    g_ptr_array_add(entity->scope->sema->program->procedures, wrapper);
    return wrapper;
}
