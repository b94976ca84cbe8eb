/* DATA statements in, the initial values of symbols out. */
#include "hpf/ir/constant.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/support/limits.h"

/* The values of one DATA set that are still to be placed. */
struct filling {
    struct scope *scope;
    const struct syn *set;
    guint next;               /* in the list of values */
    const struct syn *syn;    /* the value in hand... */
    int64_t n_left;           /* ...and how many more times it is used */
    const struct expr *value; /* it, as last converted */
    struct span span;         /* of the object in hand */
    int n_idle;               /* iterations since a value was taken */
};

/* Have a value in hand. Return false at the end of the list, or after an error. */
static bool has_value(struct filling *filling)
{
    const GPtrArray *values = filling->set->left->items;

    while (filling->n_left <= 0 && filling->next < values->len) {
        const struct syn *item = values->pdata[filling->next++];

        filling->syn = item->kind == SYN_REPEAT ? item->right : item;
        filling->value = NULL;
        filling->n_left = 1;
        if (item->kind == SYN_REPEAT &&
            !sema_constant_integer(filling->scope, item->left, &filling->n_left))
            return false;
    }
    return filling->n_left > 0;
}

/* Take "count" equal values, in "type". A string gives its bytes to a number, as of old. */
static const struct expr *take_value(struct filling *filling, struct type type, int64_t count)
{
    struct scope *scope = filling->scope;

    if (!has_value(filling))
        return scope_error(scope, filling->span,
                           "this DATA statement has more variables than values");
    filling->n_left -= count;
    filling->n_idle = 0;
    if (filling->value && types_match(filling->value->type, type) &&
        expr_equal(filling->value->type.length, type.length))
        return filling->value;
    const struct syn *syn = filling->syn;
    bool is_bytes = syn->kind == SYN_STRING && type.base != TYPE_CHARACTER && !type.derived;
    const struct expr *value =
        is_bytes ? literal_as_bits(scope, syn, type) : sema_value_or_null(scope, syn, type);
    if (value && value->rank > 0)
        return scope_error(scope, syn->span, "a DATA value must be a scalar");
    filling->value =
        !value || sema_is_null(value) ? value : sema_constant_as(scope, syn->span, type, value);
    return filling->value;
}

/* ---- Places in initial values ---- */

/* The array or structure in "slot", as a node of its own that can be filled in. */
static struct expr *open_node(const struct scope *scope, const struct expr **slot,
                              enum expr_kind kind, struct type type, int n_args)
{
    const struct expr *old = *slot;

    if (old && old->kind == kind && g_hash_table_contains(scope->sema->data_nodes, old))
        return (struct expr *)old;
    struct expr *node = expr_new(scope->arena, kind, type, n_args);
    node->rank = kind == EXPR_ARRAY;
    for (int i = 0; old && i < n_args; i++)
        node->args[i] = old->kind == kind ? old->args[i] : old;
    g_hash_table_add(scope->sema->data_nodes, node);
    *slot = node;
    return node;
}

/* Where the initial value of a designator with constant subscripts is kept. */
static const struct expr **find_slot(const struct filling *filling, const struct expr *object)
{
    const struct scope *scope = filling->scope;

    if (object->kind == EXPR_VARIABLE)
        return &object->symbol->initial;
    const struct expr *parent = object->args[0];
    const struct expr **slot = find_slot(filling, parent);
    guint position = 0;
    if (!slot)
        return NULL;
    if (object->kind == EXPR_COMPONENT) {
        GPtrArray *components = parent->type.derived->components;

        g_ptr_array_find(components, object->symbol, &position);
        return &open_node(scope, slot, EXPR_STRUCTURE, parent->type, (int)components->len)
                    ->args[position];
    }
    int64_t index = storage_element_index(scope, object),
            count = variable_element_count(designator_symbol(parent));
    if (index < 0 || index >= count)
        return scope_error(scope, filling->span,
                           "the subscripts must be constant and within the bounds");
    if (count > MAX_DATA_ELEMENTS)
        return scope_unsupported(scope, filling->span, "initialising part of so large an array");
    return &open_node(scope, slot, EXPR_ARRAY, parent->type, (int)count)->args[index];
}

static bool fill_substring(struct filling *filling, const struct expr *object)
{
    struct arena *arena = filling->scope->arena;
    const struct expr *first = constant_evaluate(arena, object->args[1]),
                      *last = constant_evaluate(arena, object->args[2]);
    int64_t length = object->args[0]->type.length->integer;

    if (!first || !last || first->integer < 1 || last->integer > length)
        return scope_error(filling->scope, filling->span,
                           "the substring must be constant and within the string");
    const struct expr **slot = find_slot(filling, object->args[0]);
    const struct expr *part =
        slot ? take_value(filling,
                          types_character(arena, MAX(last->integer - first->integer + 1, 0)), 1)
             : NULL;
    if (!part)
        return false;
    char *bytes = ARENA_NEW(arena, char, length + 1);
    if (*slot)
        memcpy(bytes, (*slot)->string.bytes, (size_t)length);
    else
        memset(bytes, ' ', (size_t)length);
    memcpy(bytes + first->integer - 1, part->string.bytes, part->string.length);
    *slot = expr_string(arena, bytes, (size_t)length);
    return true;
}

/* Give one value to a scalar, or to all "count" elements of a whole array. */
static bool fill_slot(struct filling *filling, const struct expr *object, int64_t count)
{
    const struct expr **slot = find_slot(filling, object);
    const struct expr *value = slot ? take_value(filling, object->type, count) : NULL;

    if (value && sema_is_null(value) != designator_has(object, ATTR_POINTER))
        return scope_error(filling->scope, filling->span,
                           "a pointer, and nothing else, takes NULL() in DATA");
    if (value && !sema_is_null(value))
        *slot = value;
    return value != NULL;
}

/* ---- Objects ---- */

/* The element of the array "object" that has these positions, from 0, along its axes. */
static const struct expr *element_of(struct arena *arena, const struct expr *object,
                                     const int64_t *positions)
{
    const struct expr *subscripts[MAX_RANK];

    for (int axis = 0; axis < object->rank; axis++)
        subscripts[axis] =
            expr_offset(arena, designator_bound(arena, object, axis, false), positions[axis]);
    return designator_select(arena, object, subscripts);
}

static bool fill_scalar(struct filling *filling, const struct expr *object)
{
    return object->kind == EXPR_SUBSTRING ? fill_substring(filling, object)
                                          : fill_slot(filling, object, 1);
}

/* gfortran lets the values end early in the last array. */
static bool fill_array(struct filling *filling, const struct expr *object)
{
    struct arena *arena = filling->scope->arena;
    int64_t extents[MAX_RANK], positions[MAX_RANK] = {0}, count = 1;

    for (int axis = 0; axis < object->rank; axis++) {
        const struct expr *extent = expr_extent(arena, object, axis);

        extent = extent ? constant_evaluate(arena, extent) : NULL;
        if (!extent)
            return scope_error(filling->scope, filling->span,
                               "the shape of a DATA object must be constant");
        count *= extents[axis] = extent->integer;
    }
    if (object->kind == EXPR_VARIABLE && count > 0 && has_value(filling) &&
        filling->n_left >= count)
        return fill_slot(filling, object, count);
    for (int64_t i = 0; i < count; i++) {
        if (i > 0 && !has_value(filling)) {
            diag_warning(filling->scope->diags, WARN_GENERAL, filling->span,
                         "this DATA statement has more variables than values");
            break;
        }
        if (!fill_scalar(filling, element_of(arena, object, positions)))
            return false;
        for (int axis = 0; axis < object->rank && ++positions[axis] == extents[axis]; axis++)
            positions[axis] = 0;
    }
    return true;
}

static bool fill_objects(struct filling *filling, struct scope *scope, const GPtrArray *objects);

static bool fill_implied_do(struct filling *filling, struct scope *scope, const struct syn *syn)
{
    struct scope *inner = scope_new(scope, SCOPE_STATEMENT, NULL);
    int64_t first = 0, last = 0, step = 1;

    if (!sema_constant_integer(scope, syn->right->left, &first) ||
        !sema_constant_integer(scope, syn->right->right, &last) ||
        (syn->right->step && !sema_constant_integer(scope, syn->right->step, &step)))
        return false;
    if (step == 0)
        return scope_error(scope, syn->right->step->span, "a step cannot be zero");
    for (int64_t i = first; step > 0 ? i <= last : i >= last; i += step) {
        if (++filling->n_idle > MAX_CONSTANT_ELEMENTS)
            return scope_error(scope, syn->span, "this loop gives nothing a value");
        scope_bind(inner, syn->left, expr_int4(scope->arena, i));
        if (!fill_objects(filling, inner, syn->items))
            return false;
    }
    return true;
}

static bool fill_object(struct filling *filling, struct scope *scope, const struct syn *syn)
{
    const struct expr *object = sema_expr(scope, syn);
    const struct symbol *symbol = object ? expr_base(object) : NULL;

    filling->span = syn->span;
    if (!object)
        return false;
    if (!symbol || symbol->storage != STORAGE_STATIC ||
        symbol->attributes & (ATTR_CONSTANT | ATTR_ALLOCATABLE))
        return scope_error(scope, syn->span, "DATA cannot give this an initial value");
    for (const struct expr *part = object; part->kind != EXPR_VARIABLE; part = part->args[0])
        if (designator_has(part->args[0], ATTR_POINTER | ATTR_ALLOCATABLE))
            return scope_error(scope, syn->span,
                               "DATA cannot reach through a pointer or allocatable");
    return object->rank > 0 && !designator_has(object, ATTR_POINTER) ? fill_array(filling, object)
                                                                     : fill_scalar(filling, object);
}

static bool fill_objects(struct filling *filling, struct scope *scope, const GPtrArray *objects)
{
    FOR_EACH (const struct syn, object, objects)
        if (!(object->kind == SYN_IMPLIED_DO ? fill_implied_do : fill_object)(filling, scope,
                                                                              object))
            return false;
    return true;
}

void data_initialize(struct scope *scope)
{
    FOR_EACH (const struct syn, set, scope->original ? NULL : scope->data) {
        struct filling filling = {.scope = scope, .set = set};

        if (fill_objects(&filling, scope, set->items) && has_value(&filling))
            diag_warning(scope->diags, WARN_GENERAL, filling.syn->span,
                         "this DATA statement has more values than variables");
    }
}
