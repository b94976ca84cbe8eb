/* Evaluation of constant expressions. A value of any rank is a list of its literal elements. */
#include "hpf/ir/constant.h"

#include "hpf/ir/build.h"
#include "hpf/ir/elements.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"

bool expr_is_constant(const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_LOGICAL:
    case EXPR_STRING:
        return true;
    case EXPR_COMPLEX:
    case EXPR_STRUCTURE:
    case EXPR_ARRAY:
        for (int i = 0; i < expr->n_args; i++) {
            const struct expr *arg = expr->args[i];

            if (arg && (!expr_is_constant(arg) || (expr->kind != EXPR_STRUCTURE && arg->rank > 0)))
                return false;
        }
        return true;
    default:
        return expr_is_intrinsic(expr, INTRINSIC_NULL);
    }
}

bool elements_integer(struct arena *arena, const struct expr *expr, int64_t *value)
{
    expr = expr ? constant_evaluate(arena, expr) : NULL;
    if (expr && expr->kind == EXPR_INTEGER)
        *value = expr->integer;
    return expr && expr->kind == EXPR_INTEGER;
}

bool elements_shape(struct arena *arena, const struct expr *expr, int64_t *extents)
{
    for (int axis = 0; axis < expr->rank; axis++)
        if (!elements_integer(arena, expr_extent(arena, expr, axis), &extents[axis]))
            return false;
    return true;
}

static bool add_literal(GPtrArray *out, const struct expr *value)
{
    if (!value || !expr_is_constant(value) || out->len >= MAX_CONSTANT_ELEMENTS)
        return false;
    g_ptr_array_add(out, (void *)value);
    return true;
}

static bool add_elements(struct arena *arena, GPtrArray *out, const struct expr *expr);

/* Element "position" of a constant, or of the stored value of a named one. */
static const struct expr *element_at(const struct expr *value, int64_t position)
{
    if (value->kind != EXPR_ARRAY)
        return value;
    return position < value->n_args ? value->args[position] : NULL;
}

/* The value of a variable or component, in which one scalar may stand for all elements. */
static const struct expr *stored_value(struct arena *arena, const struct expr *named,
                                       const struct expr *structure)
{
    guint position = 0;

    if (named->kind == EXPR_VARIABLE)
        return named->symbol->attributes & ATTR_CONSTANT ? named->symbol->initial : NULL;
    if (structure->kind != EXPR_STRUCTURE ||
        named->symbol->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
        !g_ptr_array_find(structure->type.derived->components, named->symbol, &position) ||
        !structure->args[position])
        return NULL;
    return constant_evaluate(arena, structure->args[position]);
}

static bool add_subscripts(struct arena *arena, GArray *out, const struct expr *subscript)
{
    int64_t first = 0;
    int64_t step = 0;
    int64_t count = 0;

    if (subscript->kind != EXPR_RANGE) {
        g_autoptr(GPtrArray) values = elements_of(arena, subscript);

        FOR_EACH (const struct expr, value, values)
            g_array_append_val(out, value->integer);
        return values != NULL;
    }
    if (!elements_integer(arena, subscript->args[0], &first) ||
        !elements_integer(arena, subscript->args[2], &step) ||
        !elements_shape(arena, subscript, &count) || count > MAX_CONSTANT_ELEMENTS)
        return false;
    for (; count-- > 0; first += step)
        g_array_append_val(out, first);
    return true;
}

/* Add what "subscripts", or with NULL all subscripts, select on the axes up to "axis". */
static bool add_selected(struct arena *arena, GPtrArray *out, const struct symbol *array,
                         const struct expr *value, const struct expr *const *subscripts, int axis,
                         int64_t position)
{
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(int64_t));
    int64_t lower = 0;
    int64_t upper = 0;

    if (axis < 0)
        return add_literal(out, element_at(value, position));
    if (!elements_integer(arena, array->lower[axis], &lower) ||
        !elements_integer(arena, array->upper[axis], &upper) ||
        !add_subscripts(arena, chosen,
                        subscripts
                            ? subscripts[axis]
                            : expr_range(arena, array->lower[axis], array->upper[axis], NULL)))
        return false;
    for (guint i = 0; i < chosen->len; i++) {
        const int64_t subscript = g_array_index(chosen, int64_t, i);

        if (subscript < lower || subscript > upper ||
            !add_selected(arena, out, array, value, subscripts, axis - 1,
                          position * (upper - lower + 1) + subscript - lower))
            return false;
    }
    return true;
}

static bool add_named(struct arena *arena, GPtrArray *out, const struct expr *named,
                      const struct expr *const *subscripts)
{
    if (named->kind != EXPR_VARIABLE && named->kind != EXPR_COMPONENT)
        return false;

    /* A variable has no structure, and stands in for its own. */
    g_autoptr(GPtrArray) structures =
        named->kind == EXPR_COMPONENT ? elements_of(arena, named->args[0]) : g_ptr_array_new();

    if (named->kind == EXPR_VARIABLE)
        g_ptr_array_add(structures, (void *)named);
    FOR_EACH (const struct expr, structure, structures) {
        const struct expr *value = stored_value(arena, named, structure);

        if (!value ||
            !add_selected(arena, out, named->symbol, value, subscripts, named->symbol->rank - 1, 0))
            return false;
    }
    return structures != NULL;
}

/* Iterations that give no element would escape the limit on elements. */
enum { MAX_IDLE_ITERATIONS = 10000 };

static bool add_implied_do(struct arena *arena, GPtrArray *out, const struct expr *loop)
{
    const struct expr *const *args = loop->args;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(int64_t));

    const guint start = out->len;

    if (!add_subscripts(arena, values, expr_range(arena, args[1], args[2], args[3])))
        return false;
    for (guint i = 0; i < values->len; i++) {
        if (i > out->len - start + MAX_IDLE_ITERATIONS)
            return false;

        const struct expr *value =
            expr_integer(arena, args[0]->type, g_array_index(values, int64_t, i));

        for (int item = 4; item < loop->n_args; item++)
            if (!add_elements(arena, out,
                              expr_substitute(arena, args[item], args[0]->symbol, value)))
                return false;
    }
    return true;
}

static bool add_items(struct arena *arena, GPtrArray *out, const struct expr *constructor)
{
    const guint start = out->len;

    for (int i = 0; i < constructor->n_args; i++)
        if (!constructor->args[i] || !add_elements(arena, out, constructor->args[i]))
            return false;
    for (guint i = start; i < out->len; i++)
        out->pdata[i] = (void *)expr_convert(arena, constructor->type, out->pdata[i]);
    return true;
}

/* Apply an elemental node, or a structure constructor, to its evaluated arguments. */
static bool add_elemental(struct arena *arena, GPtrArray *out, const struct expr *node)
{
    const struct expr **values = ARENA_NEW(arena, const struct expr *, node->n_args);
    const struct expr **args = ARENA_NEW(arena, const struct expr *, node->n_args);
    int count = 1;

    for (int i = 0; i < node->n_args; i++) {
        values[i] = node->args[i] ? constant_evaluate(arena, node->args[i]) : NULL;
        if (node->args[i] && !values[i])
            return false;
        if (node->rank > 0 && values[i] && values[i]->rank > 0)
            count = values[i]->n_args;
    }
    for (int position = 0; position < count; position++) {
        for (int i = 0; i < node->n_args; i++) {
            args[i] = values[i] && node->rank > 0 ? element_at(values[i], position) : values[i];
            if (values[i] && !args[i])
                return false;
        }
        if (!add_literal(out, expr_rebuild(arena, node, args)))
            return false;
    }
    return true;
}

static bool add_intrinsic(struct arena *arena, GPtrArray *out, const struct expr *call)
{
    switch (intrinsic_get(call->intrinsic)->class) {
    case CLASS_ELEMENTAL:
    case CLASS_SCALAR:
        return add_elemental(arena, out, call);
    case CLASS_INQUIRY:
        return add_literal(out, expr_rebuild(arena, call, call->args));
    case CLASS_REDUCTION:
    case CLASS_TRANSFORMATIONAL:
        return elements_transform(arena, out, call);
    default:
        return false;
    }
}

static bool add_elements(struct arena *arena, GPtrArray *out, const struct expr *expr)
{
    if (expr->kind != EXPR_ARRAY && expr_is_constant(expr))
        return add_literal(out, expr);
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_COMPONENT:
        return add_named(arena, out, expr, NULL);
    case EXPR_INDEX:
        return add_named(arena, out, expr->args[0], expr->args + 1);
    case EXPR_ARRAY:
        return add_items(arena, out, expr);
    case EXPR_IMPLIED_DO:
        return add_implied_do(arena, out, expr);
    case EXPR_INTRINSIC:
        return add_intrinsic(arena, out, expr);
    case EXPR_CALL:
    case EXPR_PROCEDURE:
    case EXPR_RANGE:
        return false;
    default:
        return add_elemental(arena, out, expr);
    }
}

GPtrArray *elements_of(struct arena *arena, const struct expr *expr)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new();

    return expr && add_elements(arena, elements, expr) ? g_steal_pointer(&elements) : NULL;
}

const struct expr *constant_evaluate(struct arena *arena, const struct expr *expr)
{
    if (expr->kind != EXPR_ARRAY && expr_is_constant(expr))
        return expr;

    g_autoptr(GPtrArray) elements = elements_of(arena, expr);

    if (!elements)
        return NULL;

    const struct expr *const *items = (const struct expr *const *)elements->pdata;

    if (expr->rank == 0)
        return elements->len == 1 ? items[0] : NULL;
    return expr_array(arena, elements->len ? items[0]->type : expr->type, (int)elements->len,
                      items);
}
