/* Declared variables and named constants in, IR symbols out. */
#include "hpf/ir/constant.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/support/limits.h"

static const struct {
    enum syn_attribute declared;
    unsigned attributes;
    const char *dummy_word; /* its spelling, if only a dummy argument can have it */
} attribute_table[] = {
    {SYN_ALLOCATABLE, ATTR_ALLOCATABLE, NULL},
    {SYN_POINTER, ATTR_POINTER, NULL},
    {SYN_TARGET, ATTR_TARGET, NULL},
    {SYN_PARAMETER, ATTR_CONSTANT, NULL},
    {SYN_VOLATILE, ATTR_VOLATILE, NULL},
    {SYN_CONTIGUOUS, ATTR_CONTIGUOUS, NULL},
    {SYN_OPTIONAL, ATTR_OPTIONAL, "OPTIONAL"},
    {SYN_VALUE, ATTR_VALUE, "VALUE"},
    {SYN_INTENT_IN, ATTR_INTENT_IN, "INTENT"},
    {SYN_INTENT_OUT, ATTR_INTENT_OUT, "INTENT"},
    {SYN_INTENT_INOUT, ATTR_INTENT_IN | ATTR_INTENT_OUT, "INTENT"},
};

/* ---- Bounds and lengths ---- */

const struct expr *variable_specification(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = sema_scalar(scope, syn, TYPE_INTEGER);
    const struct expr *constant = value ? constant_evaluate(scope->arena, value) : NULL;

    return constant ? constant : value;
}

const struct expr *variable_note_bound(const struct scope *scope, const struct expr *bound)
{
    if (bound && bound->type.kind > TYPE_INT4.kind &&
        (bound->kind != EXPR_INTEGER || bound->integer != (int32_t)bound->integer))
        scope->sema->has_met_wide_bound = true;
    return bound;
}

bool variable_can_capture(const struct scope *scope)
{
    return scope->kind == SCOPE_BLOCK || (scope->kind != SCOPE_TYPE && scope_is_procedure(scope));
}

struct variable_search {
    const struct scope *scope;
    const struct entity *absent, *local;
};

/* Find what has no value on entry: a dummy argument of another ENTRY, or a local variable. */
static bool find_undefined(const struct expr *expr, void *user)
{
    struct variable_search *search = user;
    const struct entity *entity =
        expr->kind == EXPR_VARIABLE ? scope_entity_of(search->scope, expr->symbol) : NULL;

    if (entity && entity->is_absent)
        search->absent = entity;
    else if (entity && entity->scope == search->scope && expr->symbol->storage == STORAGE_LOCAL)
        search->local = entity;
    return true;
}

const struct expr *variable_capture(struct scope *scope, const struct expr *value, const char *name)
{
    if (!value || value->kind == EXPR_INTEGER || !variable_can_capture(scope))
        return value;
    struct variable_search search = {.scope = scope};
    expr_walk(value, find_undefined, &search);
    if (search.local)
        scope_error(scope, value->span.file ? value->span : search.local->span,
                    "the local variable '%s' has no value yet when this declaration takes effect",
                    search.local->name);
    if (search.local || search.absent)
        return expr_int4(scope->arena, 1);
    if (!scope->captured)
        scope->captured = arena_table(scope->arena, expr_hash, expr_equal);
    if (g_hash_table_contains(scope->captured, value))
        return g_hash_table_lookup(scope->captured, value);
    if (value->kind == EXPR_VARIABLE)
        name = value->symbol->name;
    struct symbol *bound = symbol_new(scope->sema->program, name, value->type);
    const struct expr *variable = expr_variable(scope->arena, bound);
    g_hash_table_insert(scope->captured, (void *)value, (void *)variable);
    g_hash_table_insert(scope->captured, (void *)variable, (void *)variable);
    g_ptr_array_add(scope->bounds, bound);
    g_ptr_array_add(scope->captures, stmt_assign(scope->arena, scope->stmt->span, variable, value));
    return variable;
}

/* Make "*value" fit to be a bound or length of "symbol". */
static bool settle(struct entity *entity, const struct symbol *symbol, const struct expr **value,
                   const char *role)
{
    struct scope *scope = entity->scope;

    if (!*value || (*value)->kind == EXPR_INTEGER)
        return true;
    if (symbol->storage == STORAGE_STATIC || !variable_can_capture(scope))
        return scope_error(scope, entity->span, "the %s of '%s' must be constant here", role,
                           entity->name);
    if (entity->is_absent)
        *value = expr_int4(scope->arena, 1);
    *value =
        variable_capture(scope, *value, arena_printf(scope->arena, "%s_%s", entity->name, role));
    return true;
}

/* Return the kind of shape that one axis belongs to, or -1 after an error. */
static int resolve_axis(struct entity *entity, struct symbol *symbol, int axis)
{
    struct scope *scope = entity->scope;
    const struct syn *bounds = syn_at(entity->bounds, axis);
    const struct syn *lower = bounds->kind == SYN_RANGE ? bounds->left : NULL;
    const struct syn *upper = bounds->kind == SYN_RANGE ? bounds->right : bounds;
    bool is_explicit = upper && upper->kind != SYN_STAR;

    if (bounds->step) {
        scope_error(scope, bounds->span, "array bounds take no stride");
        return -1;
    }
    if (!lower && !upper && symbol->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER))
        return SHAPE_DEFERRED;
    symbol->lower[axis] = lower ? variable_specification(scope, lower) : expr_int4(scope->arena, 1);
    symbol->upper[axis] = is_explicit ? variable_specification(scope, upper) : NULL;
    if (!symbol->lower[axis] || (is_explicit && !symbol->upper[axis]) ||
        !settle(entity, symbol, &symbol->lower[axis], "bound") ||
        !settle(entity, symbol, &symbol->upper[axis], "bound"))
        return -1;
    variable_note_bound(scope, symbol->lower[axis]);
    variable_note_bound(scope, symbol->upper[axis]);
    if (!is_explicit && entity->is_absent)
        symbol->upper[axis] = symbol->lower[axis];
    return symbol->upper[axis] ? SHAPE_EXPLICIT : upper ? SHAPE_ASSUMED_SIZE : SHAPE_ASSUMED;
}

static bool check_shape(const struct entity *entity, const struct symbol *symbol)
{
    bool is_indirect = symbol->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER);
    bool has_implied_size =
        symbol->shape == SHAPE_ASSUMED_SIZE && entity_has(entity, SYN_PARAMETER);

    if (is_indirect && symbol->shape != SHAPE_DEFERRED)
        return scope_error(entity->scope, entity->span,
                           "'%s' is allocatable or a pointer, so each bound must be ':'",
                           entity->name);
    if (!is_indirect && symbol->shape != SHAPE_EXPLICIT && !entity->is_dummy && !has_implied_size)
        return scope_error(entity->scope, entity->span,
                           "'%s' needs explicit bounds, since it is not a dummy argument",
                           entity->name);
    return true;
}

static bool resolve_shape(struct entity *entity, struct symbol *symbol)
{
    int rank = syn_count(entity->bounds);

    if (!entity->bounds)
        return true;
    if (rank > MAX_RANK)
        return scope_unsupported(entity->scope, entity->span, "an array of more than 7 dimensions");
    if (rank == 0)
        return scope_error(entity->scope, entity->span, "'%s' has no bounds", entity->name);
    for (int axis = 0; axis < rank; axis++) {
        int shape = resolve_axis(entity, symbol, axis);

        if (shape < 0)
            return false;
        bool fits = shape == SHAPE_ASSUMED_SIZE
                        ? axis == rank - 1 && symbol->shape == SHAPE_EXPLICIT
                        : axis == 0 || shape == (int)symbol->shape;
        if (!fits)
            return scope_error(entity->scope, syn_at(entity->bounds, axis)->span,
                               "this bound does not suit the others of '%s'", entity->name);
        symbol->shape = shape;
    }
    symbol->rank = rank;
    return check_shape(entity, symbol);
}

static bool resolve_length(struct entity *entity, struct symbol *symbol)
{
    bool may_assume = entity->is_dummy || entity->is_result ||
                      symbol->attributes & (ATTR_CONSTANT | ATTR_ALLOCATABLE | ATTR_POINTER);

    if (symbol->type.base != TYPE_CHARACTER)
        return true;
    if (!symbol->type.length && entity->is_absent)
        symbol->type = types_character(entity->scope->arena, 1);
    if (!symbol->type.length && !may_assume)
        return scope_error(entity->scope, entity->span, "'%s' needs an explicit length",
                           entity->name);
    return settle(entity, symbol, &symbol->type.length, "length");
}

int64_t variable_element_count(const struct symbol *symbol)
{
    int64_t count = 1;

    for (int axis = 0; axis < symbol->rank; axis++) {
        const struct expr *lower = symbol->lower[axis], *upper = symbol->upper[axis];

        if (!lower || !upper || lower->kind != EXPR_INTEGER || upper->kind != EXPR_INTEGER ||
            __builtin_mul_overflow(count, MAX(upper->integer - lower->integer + 1, 0), &count))
            return -1;
    }
    return count;
}

/* ---- Initial values ---- */

/* A named constant takes an assumed length or size from its value. */
static void take_assumed(struct arena *arena, struct symbol *symbol, const struct expr *value)
{
    const struct expr *constant = constant_evaluate(arena, value);

    if (!constant)
        return;
    if (symbol->shape == SHAPE_ASSUMED_SIZE && symbol->rank == 1 && value->rank == 1) {
        symbol->shape = SHAPE_EXPLICIT;
        symbol->upper[0] = expr_int4(arena, symbol->lower[0]->integer + constant->n_args - 1);
    }
    if (symbol->type.base == TYPE_CHARACTER && value->type.base == TYPE_CHARACTER &&
        !symbol->type.length)
        symbol->type.length = expr_length(
            arena, constant->rank > 0 && constant->n_args > 0 ? constant->args[0] : constant);
}

static const struct expr *next_enumerator(struct entity *entity)
{
    struct entity *previous = (struct entity *)entity->previous;

    if (!previous)
        return expr_int4(entity->scope->arena, 0);
    if (!variable_resolve(previous))
        return NULL;
    if (!previous->value || previous->value->kind != EXPR_INTEGER ||
        previous->value->integer >= INT32_MAX)
        return scope_error(entity->scope, entity->span,
                           "no default integer follows '%s', so '%s' needs a value", previous->name,
                           entity->name);
    return expr_int4(entity->scope->arena, previous->value->integer + 1);
}

static bool resolve_initializer(struct entity *entity, struct symbol *symbol)
{
    struct scope *scope = entity->scope;
    const struct syn *syn = entity->initializer;

    if (!syn && entity->stmt && entity->stmt->kind == S_ENUMERATOR)
        return (symbol->initial = next_enumerator(entity)) != NULL;
    if (!syn && entity_has(entity, SYN_PARAMETER))
        return scope_error(scope, entity->span, "the constant '%s' needs a value", entity->name);
    if (!syn)
        return true;
    if (entity->is_dummy || entity->is_result || entity_has(entity, SYN_ALLOCATABLE))
        return scope_error(scope, syn->span, "'%s' cannot have an initial value", entity->name);
    if (entity->pointee && syn->kind == SYN_NAME)
        return scope_unsupported(scope, syn->span, "an initial pointer target");
    const bool is_pointer = entity_has(entity, SYN_POINTER) || entity->pointee;
    const struct expr *value =
        (is_pointer ? sema_value_or_null : sema_value_for)(scope, syn, symbol->type);
    if (value && entity_has(entity, SYN_POINTER))
        return sema_is_null(value) ||
               scope_unsupported(scope, syn->span, "an initial pointer target");
    if (!value)
        return false;
    if (entity_has(entity, SYN_PARAMETER))
        take_assumed(scope->arena, symbol, value);
    if (value->rank > 0 && value->rank != symbol->rank)
        return scope_error(scope, syn->span, "'%s' has rank %d, but its value has rank %d",
                           entity->name, symbol->rank, value->rank);
    symbol->initial = sema_constant_as(scope, syn->span, symbol->type, value);
    if (symbol->initial && value->rank > 0 &&
        symbol->initial->n_args != variable_element_count(symbol))
        return scope_error(scope, syn->span,
                           "'%s' has %" G_GINT64_FORMAT " elements, but its value has %d",
                           entity->name, variable_element_count(symbol), symbol->initial->n_args);
    return symbol->initial != NULL;
}

/* ---- Symbols ---- */

static bool is_static(const struct entity *entity)
{
    const struct scope *scope = entity->scope;

    return !variable_can_capture(scope) || entity->is_in_common || entity->is_equivalenced ||
           entity->has_data || entity->initializer || entity_has(entity, SYN_SAVE) ||
           entity_has(entity, SYN_PARAMETER);
}

static enum storage storage_of(const struct entity *entity)
{
    if (entity->scope->kind == SCOPE_TYPE)
        return STORAGE_COMPONENT;
    if (entity->is_dummy)
        return STORAGE_DUMMY;
    return !entity->is_result && !entity->is_absent && is_static(entity) ? STORAGE_STATIC
                                                                         : STORAGE_LOCAL;
}

static bool set_attributes(const struct entity *entity, struct symbol *symbol)
{
    symbol->attributes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(attribute_table); i++) {
        const char *word = attribute_table[i].dummy_word;

        if (!entity_has(entity, attribute_table[i].declared) || (word && entity->is_absent))
            continue;
        if (word && !entity->is_dummy)
            return scope_error(entity->scope, entity->span,
                               "'%s' is not a dummy argument, so it cannot have %s", entity->name,
                               word);
        symbol->attributes |= attribute_table[i].attributes;
    }
    if ((entity->is_dummy || entity->is_result) &&
        (entity->is_in_common || entity->is_equivalenced || entity->has_data ||
         entity_has(entity, SYN_SAVE)))
        return scope_error(entity->scope, entity->span,
                           "'%s' is a dummy argument or result, so it cannot be in COMMON, "
                           "EQUIVALENCE, DATA or SAVE",
                           entity->name);
    return true;
}

/* A SAVE without a list covers every variable that can be saved. */
static bool is_saved_with_all(const struct entity *entity, const struct symbol *symbol)
{
    const struct expr *length = symbol->type.length;

    return scope_saves_all(entity->scope) && symbol->storage == STORAGE_LOCAL &&
           !entity->is_result && !entity->is_absent && (!length || length->kind == EXPR_INTEGER) &&
           (symbol->shape == SHAPE_DEFERRED || variable_element_count(symbol) >= 0);
}

static bool is_too_large(const struct symbol *symbol)
{
    const struct expr *length = symbol->type.length;

    if (symbol->shape != SHAPE_EXPLICIT || symbol->storage == STORAGE_DUMMY ||
        symbol->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
        return false;

    double bytes = length && length->kind != EXPR_INTEGER ? 0 : (double)storage_size(symbol->type);

    for (int axis = 0; axis < symbol->rank; axis++)
        if (symbol->lower[axis]->kind == EXPR_INTEGER && symbol->upper[axis]->kind == EXPR_INTEGER)
            bytes *= MAX(
                (double)symbol->upper[axis]->integer - (double)symbol->lower[axis]->integer + 1, 0);
    return bytes > (double)(INT64_C(1) << MAX_OBJECT_BITS);
}

static struct symbol *make_symbol(struct entity *entity)
{
    struct scope *scope = entity->scope;
    struct symbol *symbol = symbol_new(scope->sema->program, entity->name, (struct type){0});
    /* A dummy without a type may yet turn out to be a subroutine. */
    bool is_typeless = entity->is_dummy && !entity->bounds && !types_is_known(entity);

    symbol->span = entity->span;
    symbol->storage = storage_of(entity);
    if (!set_attributes(entity, symbol))
        return NULL;
    if (entity->kind != ENTITY_OBJECT || is_typeless)
        return symbol;
    if (!types_of_entity(entity, &symbol->type) || !resolve_length(entity, symbol) ||
        !resolve_shape(entity, symbol))
        return NULL;
    if (is_too_large(symbol))
        return scope_error(scope, entity->span, "'%s' is larger than any memory", entity->name);
    if (is_saved_with_all(entity, symbol))
        symbol->storage = STORAGE_STATIC;
    entity->symbol = symbol; /* so that its initializer may inquire about it */
    return resolve_initializer(entity, symbol) ? symbol : NULL;
}

/* The results of a function's entries share their storage. Return the one that is returned. */
static struct entity *shared_result(const struct entity *entity, const struct symbol *symbol)
{
    if (!entity->is_result || !entity->is_absent)
        return NULL;
    FOR_EACH (struct entity, other, entity->scope->entities)
        if (other->is_result && !other->is_absent && variable_resolve(other) &&
            types_match(other->symbol->type, symbol->type))
            return other;
    return NULL;
}

static void list_symbol(struct entity *entity, struct symbol *symbol)
{
    struct scope *scope = entity->scope;
    bool is_indirect = symbol->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER);

    g_hash_table_insert(scope->sema->entities, symbol, entity);
    if (symbol->attributes & ATTR_CONSTANT && symbol->rank == 0 && !symbol->type.derived) {
        entity->value = symbol->initial;
    } else if (symbol->storage == STORAGE_STATIC) {
        const struct expr *defaults =
            symbol->initial || is_indirect ? NULL : derived_default(scope, symbol->type);

        if (defaults)
            symbol->initial = defaults->symbol->initial;
        if (!entity->is_in_common && !entity->is_equivalenced)
            g_ptr_array_add(scope->sema->program->statics, symbol);
    } else if (symbol->storage == STORAGE_LOCAL && (!entity->is_result || entity->is_absent)) {
        g_ptr_array_add(scope->locals, symbol);
    }
}

struct symbol *variable_resolve(struct entity *entity)
{
    struct scope *scope = entity->scope;

    if (entity->resolved == IN_PROGRESS && !entity->symbol && !entity->is_faulty)
        entity->is_faulty = !scope_error(scope, entity->span,
                                         "the declaration of '%s' depends on itself", entity->name);
    if (entity->resolved != NOT_STARTED)
        return entity->is_faulty ? NULL : entity->symbol;
    if (!scope_begin_dependence(scope, entity->span))
        return NULL;
    entity->resolved = IN_PROGRESS;
    struct symbol *symbol = make_symbol(entity);
    scope->sema->n_unfinished--;
    struct entity *same = symbol ? shared_result(entity, symbol) : NULL;
    if (symbol && symbol->storage == STORAGE_STATIC && scope->original)
        same = scope_lookup(scope->original,
                            &(struct syn){.text = entity->name, .span = entity->span});
    if (same) {
        symbol = variable_resolve(same);
        entity->value = same->value;
    } else if (symbol) {
        list_symbol(entity, symbol);
    }
    entity->symbol = symbol;
    entity->is_faulty |= !symbol;
    entity->resolved = DONE;
    return entity->is_faulty ? NULL : symbol;
}

/* A scalar with nothing but a type may be a function, which only a reference shows. */
static bool is_surely_data(const struct entity *entity)
{
    return entity->bounds || entity->attributes || entity->initializer || entity->has_data ||
           entity->is_result || entity->scope->stmt->kind == S_MODULE;
}

void variable_resolve_all(struct scope *scope)
{
    FOR_EACH (struct entity, entity, scope->entities) {
        struct type type;

        if (entity->kind == ENTITY_TYPE)
            derived_resolve(entity);
        else if (entity->kind == ENTITY_OBJECT && is_surely_data(entity))
            variable_resolve(entity);
        else if (entity->kind == ENTITY_OBJECT && entity->type && entity->resolved == NOT_STARTED)
            types_of_entity(entity, &type);
    }
}
