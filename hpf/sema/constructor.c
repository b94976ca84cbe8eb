/* Array and structure constructors in, IR out. */
#include "hpf/ir/shape.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

struct symbol *constructor_index(struct scope *inner, const struct syn *name)
{
    struct entity *outer = scope_find(inner->host, name->text);
    struct type type = {0};

    if (outer && outer->kind == ENTITY_ALIAS)
        type = outer->value->type;
    else if (!types_of_entity(outer ? outer : entity_new(inner, name->text, name->span), &type))
        return NULL;
    if (type.base != TYPE_INTEGER)
        return scope_error(inner, name->span, "the index '%s' must be an integer", name->text);
    const struct expr *index = stmt_temporary(inner, name->text, type);
    index->symbol->span = name->span;
    scope_bind(inner, name, index);
    return index->symbol;
}

bool constructor_triplet(struct scope *scope, const struct syn *range, struct type type,
                         const struct expr **triplet)
{
    const struct syn *parts[] = {range->left, range->right, range->step};

    if (range->kind != SYN_RANGE || !range->left || !range->right)
        return scope_error(scope, range->span, "expected a first and a last value");
    for (int i = 0; i < 3; i++) {
        triplet[i] = parts[i] ? sema_scalar(scope, parts[i], TYPE_INTEGER)
                              : expr_integer(scope->arena, type, 1);
        if (!triplet[i])
            return false;
        triplet[i] = expr_convert(scope->arena, type, triplet[i]);
    }
    return triplet[2]->kind != EXPR_INTEGER || triplet[2]->integer != 0 ||
           scope_error(scope, range->step->span, "a step cannot be zero");
}

/* ---- Arrays ---- */

struct element_type {
    struct type type; /* TYPE_NONE before the first item, unless it is stated */
    bool is_stated;
};

static bool lengths_differ(const struct expr *a, const struct expr *b)
{
    return a && b && a->kind == EXPR_INTEGER && b->kind == EXPR_INTEGER && a->integer != b->integer;
}

static const struct expr *array_value(struct scope *scope, const struct syn *syn,
                                      struct element_type *element)
{
    const struct expr *value = sema_value_for(scope, syn, element->type);

    if (value && element->is_stated)
        value = sema_convert(scope, syn->span, element->type, value);
    if (!value)
        return NULL;
    if (element->is_stated)
        return sema_fit_string(scope->arena, value, element->type.length);
    if (element->type.base == TYPE_NONE)
        element->type = value->type;
    if (!types_match(element->type, value->type))
        return scope_error(scope, syn->span, "this item is %s, but the first is %s",
                           types_name(scope->arena, value->type),
                           types_name(scope->arena, element->type));
    if (lengths_differ(element->type.length, value->type.length))
        return scope_error(scope, syn->span,
                           "the strings of an array constructor must have one length");
    if (value->type.length && value->type.length->kind != EXPR_INTEGER)
        element->type.length = NULL;
    return value;
}

static bool array_items(struct scope *scope, const GPtrArray *items, struct element_type *element,
                        const struct expr **values);

static const struct expr *implied_do(struct scope *scope, const struct syn *syn,
                                     struct element_type *element)
{
    struct scope *inner = scope_new(scope, SCOPE_STATEMENT, NULL);
    struct symbol *index = constructor_index(inner, syn->left);
    struct expr *loop =
        expr_new(scope->arena, EXPR_IMPLIED_DO, element->type, 4 + syn_count(syn->items));
    struct flow *flow = scope->unit->flow;

    if (!index || !constructor_triplet(scope, syn->right, index->type, loop->args + 1))
        return NULL;
    if (flow)
        flow->n_array_contexts++;
    bool is_valid = array_items(inner, syn->items, element, loop->args + 4);
    if (flow)
        flow->n_array_contexts--;
    loop->args[0] = expr_variable(scope->arena, index);
    loop->type = element->type;
    loop->rank = 1;
    loop->span = syn->span;
    return is_valid ? loop : NULL;
}

static bool array_items(struct scope *scope, const GPtrArray *items, struct element_type *element,
                        const struct expr **values)
{
    FOR_EACH (const struct syn, item, items) {
        values[item_index] =
            (item->kind == SYN_IMPLIED_DO ? implied_do : array_value)(scope, item, element);
        if (!values[item_index])
            return false;
    }
    return true;
}

const struct expr *constructor_array(struct scope *scope, const struct syn *syn)
{
    struct element_type element = {.is_stated = syn->left != NULL};
    struct expr *array = expr_new(scope->arena, EXPR_ARRAY, element.type, syn_count(syn->items));

    if ((syn->left && !types_resolve(scope, syn->left, NULL, &element.type)) ||
        !array_items(scope, syn->items, &element, array->args))
        return NULL;
    array->type = element.type;
    array->rank = 1;
    array->span = syn->span;
    return array;
}

/* ---- Structures ---- */

static const struct expr *component_value(struct scope *scope, struct symbol *component,
                                          const struct actual *actual)
{
    const struct expr *value = actual->value;
    struct span span = actual->syn->span;

    if (sema_is_null(value) && component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
        return sema_null(scope->arena, component->type, component->rank);
    if (sema_is_null(value) && !procedure_pointer_is(component->type))
        return scope_error(scope, span, "'%s' cannot be NULL", component->name);
    if (component->attributes & ATTR_POINTER)
        return types_match(component->type, value->type) && component->rank == value->rank
                   ? value
                   : scope_error(scope, span, "this cannot be the target of '%s'", component->name);
    if (value->rank > 0 && value->rank != component->rank)
        return scope_error(scope, span, "'%s' has rank %d, but its value has rank %d",
                           component->name, component->rank, value->rank);
    if (component->shape == SHAPE_EXPLICIT &&
        !sema_conform(scope, span, expr_variable(scope->arena, component), value))
        return NULL;
    value = sema_convert(scope, span, component->type, value);
    return value && value->kind == EXPR_STRING
               ? sema_fit_string(scope->arena, value, component->type.length)
               : value;
}

static const struct expr *omitted_component(struct scope *scope, struct type type,
                                            struct symbol *component, struct span span)
{
    const struct expr *defaults = derived_default(scope, type);
    bool is_initialized = scope_entity_of(scope, component)->initializer != NULL;

    if (component->attributes & ATTR_ALLOCATABLE ||
        (component->attributes & ATTR_POINTER && is_initialized))
        return sema_null(scope->arena, component->type, component->rank);
    if (component->initial && component->initial->rank == 0)
        return component->initial;
    if (is_initialized || derived_default(scope, component->type))
        return expr_component(scope->arena, defaults, component);
    return scope_error(scope, span, "the component '%s' needs a value", component->name);
}

const struct expr *constructor_structure(struct scope *scope, struct entity *type,
                                         const GPtrArray *actuals, struct span span)
{
    const struct derived_type *derived = derived_resolve(type);

    if (!derived)
        return NULL;
    struct expr *structure = expr_new(scope->arena, EXPR_STRUCTURE,
                                      (struct type){.base = TYPE_DERIVED, .derived = derived},
                                      (int)derived->components->len);
    FOR_EACH (const struct actual, actual, actuals) {
        guint position = actual_index;

        if (actual->keyword &&
            !g_ptr_array_find(derived->components, derived_component(derived, actual->keyword),
                              &position))
            return scope_error(scope, actual->syn->span, "the type '%s' has no component '%s'",
                               derived->name, actual->keyword);
        if (position >= derived->components->len || structure->args[position])
            return scope_error(scope, actual->syn->span, "too many values for the type '%s'",
                               derived->name);
        structure->args[position] =
            component_value(scope, derived->components->pdata[position], actual);
        if (!structure->args[position])
            return NULL;
    }
    FOR_EACH (struct symbol, component, derived->components) {
        if (!structure->args[component_index])
            structure->args[component_index] =
                omitted_component(scope, structure->type, component, span);
        if (!structure->args[component_index])
            return NULL;
    }
    return structure;
}
