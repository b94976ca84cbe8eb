/* Array and structure constructors, PACK and UNPACK: temporaries that are filled piece by piece. */
#include "hpf/ir/constant.h"
#include "hpf/lower/lowerer.h"

/* The position of the first item of an EXPR_IMPLIED_DO. */
enum { FIRST_ITEM = 4 };

/* A vector that is being filled. */
struct collector {
    const struct expr *vector;
    const struct expr *count;   /* of the elements so far: a constant for as long as it can be */
    const struct expr *counter; /* the variable that holds it otherwise */
};

static struct type count_type(const struct lowerer *l)
{
    return l->program->has_wide_bounds ? TYPE_INT8 : TYPE_INT4;
}

static struct collector collector_new(struct lowerer *l, const struct expr *vector, bool counts)
{
    return (struct collector){vector, number(l, 0),
                              counts ? lower_scalar(l, "count", count_type(l)) : NULL};
}

static void start_counting(struct lowerer *l, struct collector *c)
{
    if (c->count != c->counter)
        lower_set(l, c->counter, c->count);
    c->count = c->counter;
}

static void advance(struct lowerer *l, struct collector *c, const struct expr *step)
{
    const struct expr *count = apply(l, c->count, OP_ADD, step);

    if (count->kind == EXPR_INTEGER) {
        c->count = count;
    } else {
        lower_set(l, c->counter, count);
        c->count = c->counter;
    }
}

/* The next "size" elements of the vector, or with NULL the next one. */
static const struct expr *next_part(struct lowerer *l, const struct collector *c,
                                    const struct expr *size)
{
    const struct expr *first = expr_offset(l->arena, c->count, 1);

    return expr_index(
        l->arena, c->vector,
        EXPRS(size ? expr_range(l->arena, first, apply(l, c->count, OP_ADD, size), NULL) : first));
}

/* If the vector is one that grows, see that "size" more elements fit. */
static void make_room(struct lowerer *l, const struct collector *c, const struct expr *size)
{
    if (!has_attribute(c->vector, ATTR_ALLOCATABLE))
        return;

    const struct cursor outside = l->at;
    const struct expr *needed = apply(l, c->count, OP_ADD, size);
    const struct expr *used = expr_range(l->arena, number(l, 1), c->count, NULL);
    const struct range bounds = lower_counting(l, apply(l, needed, OP_MULTIPLY, number(l, 2)));

    lower_enter_if(l, apply(l, needed, OP_GT, expr_upper_bound(l->arena, c->vector, 0)));

    const struct expr *larger = lower_deferred(l, "larger", c->vector->type, 1, ATTR_ALLOCATABLE);

    lower_allocate(l, larger, &bounds, NULL);
    lower_fill(l, expr_index(l->arena, larger, &used), expr_index(l->arena, c->vector, &used));
    lower_emit_call(l, expr_intrinsic(l->arena, INTRINSIC_MOVE_ALLOC, (struct type){0}, 2,
                                      EXPRS(larger, c->vector)));
    l->at = outside;
}

/* Add the elements of a prepared array where "mask", which may be NULL, holds. */
static void collect_elements(struct lowerer *l, struct collector *c, const struct expr *array,
                             const struct expr *mask)
{
    const struct cursor outside = l->at;
    struct position at[MAX_RANK];

    start_counting(l, c);
    lower_enter_array(l, array, mask, IN_ORDER, at);
    if (mask)
        lower_enter_if(l, lower_element(l, mask, at));
    lower_set(l, next_part(l, c, NULL), lower_element(l, array, at));
    advance(l, c, number(l, 1));
    l->at = outside;
}

/* ---- Array constructors ---- */

static void collect_items(struct lowerer *l, struct collector *c, const struct expr *list,
                          int start);

/* The loop with a variable of its own, as the source's keeps its value. */
static const struct expr *with_index(struct lowerer *l, const struct expr *loop)
{
    struct symbol *variable = loop->args[0]->symbol;
    const struct expr *index = lower_scalar(l, variable->name, variable->type);
    const struct expr **args = ARENA_NEW(l->arena, const struct expr *, loop->n_args);

    for (int i = 0; i < loop->n_args; i++)
        args[i] = i > 0 && i < FIRST_ITEM
                      ? lower_prepare(l, loop->args[i])
                      : expr_substitute(l->arena, loop->args[i], variable, index);
    return expr_rebuild(l->arena, loop, args);
}

static void collect_item(struct lowerer *l, struct collector *c, const struct expr *item)
{
    if (item->kind == EXPR_ARRAY && item->type.base != TYPE_CHARACTER) {
        collect_items(l, c, item, 0);
    } else if (item->kind == EXPR_IMPLIED_DO) {
        item = with_index(l, item);
        start_counting(l, c);
        lower_enter_do(l, item->args[0]->symbol,
                       (struct range){item->args[1], item->args[2], item->args[3]}, IN_ORDER);
        collect_items(l, c, item, FIRST_ITEM);
    } else {
        item = lower_prepare(l, item);

        const struct expr *size = expr_size(l->arena, item);

        make_room(l, c, size);
        if (item->rank > 1) {
            collect_elements(l, c, item, NULL);
            return;
        }
        lower_fill(l, next_part(l, c, item->rank ? size : NULL), item);
        advance(l, c, size);
    }
}

static void collect_items(struct lowerer *l, struct collector *c, const struct expr *list,
                          int start)
{
    for (int i = start; i < list->n_args; i++) {
        const struct cursor outside = l->at;

        collect_item(l, c, list->args[i]);
        l->at = outside;
    }
}

static const struct expr *first_item(struct lowerer *l, const struct expr *item)
{
    if (item->kind != EXPR_IMPLIED_DO)
        return item;
    return expr_substitute(l->arena, first_item(l, item->args[FIRST_ITEM]), item->args[0]->symbol,
                           item->args[1]);
}

static const struct expr *constant_vector(struct lowerer *l, const struct expr *constructor)
{
    const struct expr *value = constant_evaluate(l->arena, constructor);
    struct symbol *symbol = g_hash_table_lookup(l->constants, value);

    if (!symbol) {
        symbol = symbol_new(l->program, "constants", value->type);
        symbol->span = l->span;
        symbol->storage = STORAGE_STATIC;
        symbol->attributes |= ATTR_CONSTANT;
        symbol->rank = 1;
        symbol->lower[0] = number(l, 1);
        symbol->upper[0] = number(l, value->n_args);
        symbol->initial = value;
        g_ptr_array_add(l->program->statics, symbol);
        g_hash_table_insert(l->constants, (void *)value, symbol);
    }
    return expr_variable(l->arena, symbol);
}

/* Whether it is "(/ (f(i), i = ...) /)", whose elements can be computed in any order. */
static bool is_formula(struct lowerer *l, const struct expr *constructor)
{
    const struct expr *loop = constructor->n_args == 1 ? constructor->args[0] : NULL;

    if (!loop || loop->kind != EXPR_IMPLIED_DO || loop->n_args != FIRST_ITEM + 1 ||
        constructor->type.base == TYPE_CHARACTER)
        return false;

    const struct expr *item = loop->args[FIRST_ITEM];

    return item->rank == 0 && item->kind != EXPR_IMPLIED_DO && lower_is_prepared(l, loop);
}

const struct expr *lower_constructed_element(struct lowerer *l, const struct expr *constructor,
                                             struct position at)
{
    const struct expr *const *args = constructor->args[0]->args;
    const struct expr *index =
        apply(l, apply(l, lower_count(l, at), OP_MULTIPLY, args[3]), OP_ADD, args[1]);

    return expr_convert(l->arena, constructor->type,
                        expr_substitute(l->arena, args[FIRST_ITEM], args[0]->symbol,
                                        expr_convert(l->arena, args[0]->type, index)));
}

/* The constructor with the array items prepared that stand outside loops, so that their sizes are
 * known. "*counts" tells whether it has anything but scalars.
 */
static const struct expr *with_sized_items(struct lowerer *l, const struct expr *constructor,
                                           bool *counts)
{
    const struct expr **items = ARENA_NEW(l->arena, const struct expr *, constructor->n_args);
    const bool is_string = constructor->type.base == TYPE_CHARACTER;

    for (int i = 0; i < constructor->n_args; i++) {
        const struct expr *item = constructor->args[i];
        const bool is_loop = item->kind == EXPR_IMPLIED_DO;

        items[i] =
            !is_loop && (item->rank > 0 || (is_string && i == 0)) ? lower_prepare(l, item) : item;
        *counts |= is_loop || item->rank > 0;
    }
    return expr_rebuild(l->arena, constructor, items);
}

const struct expr *lower_prepare_constructor(struct lowerer *l, const struct expr *constructor)
{
    struct type type = constructor->type;
    bool counts = false;

    if (constructor->n_args > 0 && expr_is_constant(constructor) &&
        (!type.length || type.length->kind == EXPR_INTEGER) && type.base != TYPE_DERIVED)
        return constant_vector(l, constructor);
    if (is_formula(l, constructor))
        return constructor;
    constructor = with_sized_items(l, constructor, &counts);
    if (type.base == TYPE_CHARACTER)
        type.length = lower_prepare(
            l,
            type.length ? type.length : expr_length(l->arena, first_item(l, constructor->args[0])));

    const struct expr *size = expr_extent(l->arena, constructor, 0);
    const bool grows = !size || expr_has_call(size);
    const struct range bounds = lower_counting(l, grows ? number(l, 0) : lower_prepare(l, size));
    struct collector c = collector_new(l,
                                       grows ? lower_deferred(l, "items", type, 1, ATTR_ALLOCATABLE)
                                             : lower_array(l, "items", type, 1, &bounds),
                                       counts);

    if (grows)
        lower_allocate(l, c.vector, &bounds, NULL);
    collect_items(l, &c, constructor, 0);
    return grows ? expr_index(l->arena, c.vector,
                              EXPRS(expr_range(l->arena, number(l, 1), c.count, NULL)))
                 : c.vector;
}

/* ---- Structure constructors ---- */

static bool is_flat(const struct derived_type *derived)
{
    FOR_EACH (struct symbol, component, derived->components)
        if (component->rank > 0 || component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
            return false;
    return true;
}

static void set_component(struct lowerer *l, const struct expr *component, const struct expr *value)
{
    const struct cursor outside = l->at;
    const bool is_allocatable = has_attribute(component, ATTR_ALLOCATABLE);

    if (!value || (is_allocatable && expr_is_intrinsic(value, INTRINSIC_NULL)))
        return;
    if (is_allocatable && has_attribute(value, ATTR_ALLOCATABLE)) {
        value = lower_prepare(l, value);
        lower_enter_if(l, ask(l, INTRINSIC_ALLOCATED, value));
    }
    /* A constant holds an array of any rank as a flat list. */
    if (value->rank == 1 && component->rank > 1)
        value = expr_intrinsic(
            l->arena, INTRINSIC_RESHAPE, value->type, 2,
            EXPRS(value, expr_intrinsic(l->arena, INTRINSIC_SHAPE, TYPE_INT4, 1, &component)));
    lower_assign(l, NULL,
                 (struct assignment){.target = component,
                                     .value = value,
                                     .is_pointer = has_attribute(component, ATTR_POINTER),
                                     .may_reallocate = is_allocatable});
    l->at = outside;
}

const struct expr *lower_prepare_structure(struct lowerer *l, const struct expr *structure)
{
    if (is_flat(structure->type.derived))
        return lower_prepare_operands(l, structure);

    const struct expr *result = lower_scalar(l, structure->type.derived->name, structure->type);

    FOR_EACH (struct symbol, component, structure->type.derived->components)
        set_component(l, expr_component(l->arena, result, component),
                      structure->args[component_index]);
    return result;
}

/* ---- PACK and UNPACK ---- */

static const struct expr *selected_count(struct lowerer *l, const struct expr *array,
                                         const struct expr *mask)
{
    if (mask->rank == 0)
        return expr_merge(l->arena, expr_size(l->arena, array), number(l, 0), mask);
    return lower_prepare(l, expr_intrinsic(l->arena, INTRINSIC_COUNT, count_type(l), 1, &mask));
}

const struct expr *lower_pack(struct lowerer *l, const struct expr *call)
{
    const struct expr *array = call->args[0];
    const struct expr *mask = lower_reusable(l, call->args[1]);
    const struct expr *filler = call->args[2];
    const struct expr *is_filled = has_attribute(filler, ATTR_OPTIONAL)
                                       ? ask(l, INTRINSIC_PRESENT, filler)
                                       : expr_logical(l->arena, filler != NULL);
    const struct expr *size = filler ? expr_size(l->arena, filler) : number(l, 0);

    if (!filler || is_filled->kind != EXPR_LOGICAL)
        size = expr_merge(l->arena, size, selected_count(l, array, mask), is_filled);

    const struct range bounds = lower_counting(l, size);
    struct collector c =
        collector_new(l, lower_array(l, "packed", lower_type(l, array), 1, &bounds), true);
    const struct expr *is_distributed = lower_is_distributed(l, call);
    const struct cursor outside = l->at;

    if (filler) {
        lower_enter_if(l, is_filled);
        lower_fill(l, c.vector, filler);
        l->at = outside;
    }
    if (mask->rank > 0) {
        lower_call_library_if(l, is_distributed, INTRINSIC_LIBRARY_PACK,
                              EXPRS(c.vector, array, mask));
    } else {
        lower_enter_if(l, mask);
        lower_call_library_if(l, is_distributed, INTRINSIC_LIBRARY_RESHAPE,
                              EXPRS(c.vector, array, NULL, NULL));
    }
    collect_elements(l, &c, array, mask);
    l->at = outside;
    return c.vector;
}

void lower_unpack(struct lowerer *l, const struct expr *target, const struct expr *call)
{
    const struct expr *vector = call->args[0];
    const struct expr *mask = call->args[1];
    struct position at[MAX_RANK];
    const struct cursor outside = l->at;

    if (!expr_equal(target, call->args[2]))
        lower_fill(l, target, call->args[2]);
    lower_call_library_if(l, lower_is_distributed(l, call), INTRINSIC_LIBRARY_UNPACK,
                          EXPRS(target, vector, mask));

    const struct expr *count = lower_variable(l, "count", number(l, 0));
    const struct position next = lower_position(l, count);

    lower_enter_array(l, target, mask, IN_ORDER, at);
    lower_enter_if(l, lower_element(l, mask, at));
    lower_set(l, lower_element(l, target, at), lower_element(l, vector, &next));
    lower_set(l, count, expr_offset(l->arena, count, 1));
    l->at = outside;
}
