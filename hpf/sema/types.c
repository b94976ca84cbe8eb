/* Type specifications and implicit typing rules in, IR types out. */
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"

static const struct {
    const char *name;
    unsigned kinds, unsupported_kinds; /* bit k is kind k */
} bases[] = {
    [TYPE_NONE] = {"no type", 0, 0},
    [TYPE_INTEGER] = {"INTEGER", 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8, 1 << 16},
    [TYPE_REAL] = {"REAL", 1 << 4 | 1 << 8 | 1 << 10 | 1 << 16, 0},
    [TYPE_COMPLEX] = {"COMPLEX", 1 << 4 | 1 << 8 | 1 << 10 | 1 << 16, 0},
    [TYPE_LOGICAL] = {"LOGICAL", 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8, 1 << 16},
    [TYPE_CHARACTER] = {"CHARACTER", 1 << 1, 1 << 4},
    [TYPE_DERIVED] = {"TYPE", 0, 0},
};

enum { MAX_KIND = 16 };

struct type types_default(const struct scope *scope, enum base_type base)
{
    const struct front_options *options = &scope->source->options;
    bool is_float = base == TYPE_REAL || base == TYPE_COMPLEX;

    if (base == TYPE_CHARACTER)
        return types_character(scope->arena, 1);
    return (struct type){
        .base = base,
        .kind = (is_float ? options->default_real_8 : options->default_integer_8) ? 8 : 4};
}

/* gfortran widens DOUBLE PRECISION along with REAL, unless told otherwise. */
struct type types_double(const struct scope *scope, enum base_type base)
{
    const struct front_options *options = &scope->source->options;

    return (struct type){.base = base,
                         .kind = options->default_real_8 && !options->default_double_8 ? 16 : 8};
}

struct type types_character(struct arena *arena, int64_t length)
{
    return (struct type){.base = TYPE_CHARACTER, .kind = 1, .length = expr_int4(arena, length)};
}

bool types_check_kind(const struct scope *scope, struct span span, struct type type)
{
    unsigned bit = type.kind > 0 && type.kind <= MAX_KIND ? 1U << type.kind : 0;

    if (bases[type.base].kinds & bit)
        return true;
    if (bases[type.base].unsupported_kinds & bit)
        diag_unsupported(scope->diags, span, "%s of kind %d", bases[type.base].name, type.kind);
    else
        scope_error(scope, span, "%s has no kind %d", bases[type.base].name, type.kind);
    return false;
}

bool types_set_kind(struct scope *scope, const struct syn *kind, struct type *type)
{
    int64_t value = 0;

    if (!sema_constant_integer(scope, kind, &value))
        return false;
    type->kind = (int)CLAMP(value, G_MININT, G_MAXINT);
    return types_check_kind(scope, kind->span, *type);
}

static bool set_length(struct scope *scope, const struct syn *length, struct type *type)
{
    type->length = NULL;
    if (length->kind == SYN_STAR || (length->kind == SYN_RANGE && !length->left && !length->right))
        return true;
    const struct expr *value = variable_specification(scope, length);
    if (!value)
        return false;
    const struct expr *args[] = {expr_convert(scope->arena, TYPE_INT4, value),
                                 expr_int4(scope->arena, 0)};
    type->length = expr_intrinsic(scope->arena, INTRINSIC_MAX, TYPE_INT4, 2, args);
    return true;
}

/* (kind), (length, kind), or the same with keywords. */
static bool apply_selector(struct scope *scope, const struct syn *spec, struct type *type)
{
    bool has_length = type->base == TYPE_CHARACTER;

    FOR_EACH (const struct syn, item, spec->items) {
        bool has_keyword = item->kind == SYN_KEYWORD;
        const char *keyword = has_keyword                     ? item->text
                              : has_length && item_index == 0 ? "len"
                                                              : "kind";
        const struct syn *value = has_keyword ? item->left : item;
        bool is_length = has_length && g_str_equal(keyword, "len");

        if (item_index > has_length || (!is_length && !g_str_equal(keyword, "kind")))
            return scope_error(scope, item->span, "%s has no such parameter",
                               bases[type->base].name);
        if (!(is_length ? set_length : types_set_kind)(scope, value, type))
            return false;
    }
    return true;
}

/* real*8, complex*16, character*(n) */
static bool apply_size(struct scope *scope, const struct syn *size, struct type *type)
{
    int64_t bytes = 0;

    if (type->base == TYPE_CHARACTER)
        return set_length(scope, size, type);
    if (!sema_constant_integer(scope, size, &bytes))
        return false;
    type->kind = (int)MIN(type->base == TYPE_COMPLEX ? bytes / 2 : bytes, G_MAXINT);
    return types_check_kind(scope, size->span, *type);
}

static bool resolve_derived(struct scope *scope, const struct syn *spec, struct type *type)
{
    const struct syn *name = syn_at(spec->items, 0);

    if (name && name->kind == SYN_APPLY)
        return scope_unsupported(scope, name->span, "a parameterised type");
    if (!name || name->kind != SYN_NAME)
        return scope_error(scope, spec->span, "expected the name of a type");
    struct entity *entity = derived_find(scope, name->text);
    if (!entity)
        return scope_error(scope, name->span, "'%s' is not a derived type", name->text);
    *type = (struct type){.base = TYPE_DERIVED, .derived = derived_resolve(entity)};
    return type->derived != NULL;
}

bool types_resolve(struct scope *scope, const struct syn *spec, const struct syn *length,
                   struct type *type)
{
    static const enum base_type spelled[] = {
        [SYN_TYPE_INTEGER] = TYPE_INTEGER,        [SYN_TYPE_REAL] = TYPE_REAL,
        [SYN_TYPE_COMPLEX] = TYPE_COMPLEX,        [SYN_TYPE_LOGICAL] = TYPE_LOGICAL,
        [SYN_TYPE_CHARACTER] = TYPE_CHARACTER,    [SYN_TYPE_DOUBLE] = TYPE_REAL,
        [SYN_TYPE_DOUBLE_COMPLEX] = TYPE_COMPLEX, [SYN_TYPE_BYTE] = TYPE_INTEGER};

    if (spec->code >= SYN_TYPE_DERIVED)
        return resolve_derived(scope, spec, type);
    *type = types_default(scope, spelled[spec->code]);
    if (spec->code == SYN_TYPE_DOUBLE || spec->code == SYN_TYPE_DOUBLE_COMPLEX)
        *type = types_double(scope, type->base);
    if (spec->code == SYN_TYPE_BYTE)
        type->kind = 1;
    if (!length)
        length = spec->left;
    return apply_selector(scope, spec, type) && (!length || apply_size(scope, length, type)) &&
           types_check_kind(scope, spec->span, *type);
}

/* The scope whose IMPLICIT statements decide on this initial, or NULL if the default rule does. */
static struct scope *implicit_scope(struct scope *scope, int letter)
{
    for (; scope; scope = scope->kind == SCOPE_INTERFACE_BODY ? NULL : scope->host)
        if (scope->implicit_types[letter] || scope->is_implicit_none)
            return scope;
    return NULL;
}

static int initial_of(const struct entity *entity)
{
    return entity->name[0] - 'a';
}

bool types_is_known(const struct entity *entity)
{
    const struct scope *scope = implicit_scope(entity->scope, initial_of(entity));

    return entity->type || entity->pointee ||
           (scope ? scope->implicit_types[initial_of(entity)] != NULL
                  : !entity->scope->source->options.implicit_none);
}

/* A kind or length may call a function, whose type is then needed in turn. */
static bool resolve_for(struct entity *entity, struct scope *scope, const struct syn *spec,
                        struct type *type)
{
    const bool is_counted = entity->resolved == IN_PROGRESS;

    if (entity->is_being_typed)
        return scope_error(entity->scope, entity->span, "the declaration of '%s' depends on itself",
                           entity->name);
    if (!is_counted && !scope_begin_dependence(scope, entity->span))
        return false;
    entity->is_being_typed = true;
    const bool is_resolved = types_resolve(scope, spec, entity->length, type);
    entity->is_being_typed = false;
    scope->sema->n_unfinished -= !is_counted;
    return is_resolved;
}

bool types_of_entity(struct entity *entity, struct type *type)
{
    struct scope *scope = implicit_scope(entity->scope, initial_of(entity));

    if (entity->is_faulty)
        return false;
    if (entity->pointee) {
        *type = procedure_pointer_type(entity->scope);
        return true;
    }
    *type =
        types_default(entity->scope, strchr("ijklmn", entity->name[0]) ? TYPE_INTEGER : TYPE_REAL);
    if (!types_is_known(entity))
        entity->is_faulty =
            !scope_error(entity->scope, entity->span,
                         "'%s' is not declared, and has no implicit type", entity->name);
    else if (entity->type)
        entity->is_faulty = !resolve_for(entity, entity->scope, entity->type, type);
    else if (scope)
        entity->is_faulty =
            !resolve_for(entity, scope, scope->implicit_types[initial_of(entity)], type);
    return !entity->is_faulty;
}

bool types_match(struct type a, struct type b)
{
    return a.base == b.base && (a.base == TYPE_DERIVED ? a.derived == b.derived : a.kind == b.kind);
}

bool types_is_numeric(struct type type)
{
    return type.base == TYPE_INTEGER || type.base == TYPE_REAL || type.base == TYPE_COMPLEX;
}

const char *types_name(struct arena *arena, struct type type)
{
    if (type.base == TYPE_DERIVED)
        return arena_printf(arena, "TYPE(%s)", type.derived->name);
    if (type.base == TYPE_NONE || type.base == TYPE_CHARACTER)
        return bases[type.base].name;
    return arena_printf(arena, "%s(%d)", bases[type.base].name, type.kind);
}
