/* References to the scans, scatters and sorts of HPF_LIBRARY in, IR out.
 *
 * Each family is one intrinsic of the IR, with the operation XXX as a string. A reference is
 * checked against a row that is made for its name.
 */
#include "hpf/ir/shape.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

static const struct operation {
    const char *name;
    unsigned types;
} operations[] = {
    {"sum", ANY_NUMERIC},        {"product", ANY_NUMERIC}, {"maxval", ANY_INT_OR_REAL},
    {"minval", ANY_INT_OR_REAL}, {"iall", ANY_INTEGER},    {"iany", ANY_INTEGER},
    {"iparity", ANY_INTEGER},    {"all", ANY_LOGICAL},     {"any", ANY_LOGICAL},
    {"parity", ANY_LOGICAL},     {"count", ANY_LOGICAL},   {"copy", ANY_TYPE},
};

struct reference {
    struct scope *scope;
    const char *name;
    const GPtrArray *actuals;
    struct span span;
    enum intrinsic_id id;
    const struct operation *operation;
    struct intrinsic row;
    const struct expr **args; /* in the row's order */
};

static bool identify(struct reference *call)
{
    static const struct {
        const char *ending;
        enum intrinsic_id id;
    } families[] = {{"_prefix", INTRINSIC_PREFIX},
                    {"_suffix", INTRINSIC_SUFFIX},
                    {"_scatter", INTRINSIC_SCATTER}};
    static const char *const sorts[] = {"grade_up", "grade_down", "sort_up", "sort_down", NULL};

    for (size_t o = 0; o < G_N_ELEMENTS(operations); o++)
        for (size_t f = 0; f < G_N_ELEMENTS(families); f++) {
            call->operation = &operations[o];
            call->id = families[f].id;
            if (g_str_has_prefix(call->name, operations[o].name) &&
                g_str_equal(call->name + strlen(operations[o].name), families[f].ending))
                return true;
        }
    call->id = g_str_has_prefix(call->name, "grade") ? INTRINSIC_GRADE : INTRINSIC_SORT;
    return g_strv_contains(sorts, call->name);
}

bool library_call_exists(const char *name)
{
    return g_str_equal(name, "ilen") || identify(&(struct reference){.name = name});
}

/* ---- Rows ---- */

static void add_dummy(struct reference *call, const char *keyword, unsigned types, unsigned flags)
{
    struct intrinsic_arg *dummy = call->row.args;

    while (dummy->keyword)
        dummy++;
    *dummy = (struct intrinsic_arg){keyword, types, flags};
}

static bool match(struct reference *call)
{
    call->args = intrinsic_call_match(call->scope, call->name, call->id, &call->row, call->actuals,
                                      call->span);
    return call->args != NULL;
}

/* The data of ALL, ANY, PARITY and COUNT are called MASK, and have no second mask. */
static bool is_logical(const struct reference *call)
{
    return call->operation->types == ANY_LOGICAL;
}

static bool is_named(const struct reference *call, const char *operation)
{
    return g_str_equal(call->operation->name, operation);
}

static const struct expr *argument(const struct reference *call, const char *keyword)
{
    for (int i = 1; call->row.args[i].keyword; i++)
        if (g_str_equal(call->row.args[i].keyword, keyword))
            return call->args[i];
    return NULL;
}

static const struct expr *operation_name(const struct reference *call)
{
    return expr_string(call->scope->arena, call->operation->name, strlen(call->operation->name));
}

/* ---- Families ---- */

static const struct expr *scan(struct reference *call)
{
    struct scope *scope = call->scope;

    add_dummy(call, is_logical(call) ? "mask" : "array", call->operation->types, ARG_ARRAY);
    add_dummy(call, "dim", ANY_INTEGER, ARG_SCALAR | ARG_OPTIONAL);
    if (!is_logical(call) && !is_named(call, "copy"))
        add_dummy(call, "mask", ANY_LOGICAL, ARG_OPTIONAL);
    add_dummy(call, "segment", ANY_LOGICAL, ARG_ARRAY | ARG_OPTIONAL);
    if (!is_named(call, "copy"))
        add_dummy(call, "exclusive", ANY_LOGICAL, ARG_SCALAR | ARG_OPTIONAL);
    if (!match(call))
        return NULL;

    const struct expr *array = call->args[0], *segment = argument(call, "segment");

    if (segment && !sema_conform(scope, call->span, array, segment))
        return NULL;
    return expr_intrinsic(
        scope->arena, call->id,
        is_named(call, "count") ? types_default(scope, TYPE_INTEGER) : array->type, 6,
        EXPRS(array, argument(call, "dim"), argument(call, "mask"), segment,
              argument(call, "exclusive"), operation_name(call)));
}

/* There is an index for each axis of BASE. */
static int rank_of_base(const struct reference *call)
{
    FOR_EACH (const struct actual, actual, call->actuals)
        if (actual->keyword ? g_str_equal(actual->keyword, "base") : actual_index == 1)
            return actual->value->rank;
    return 0;
}

static const struct expr *scatter(struct reference *call)
{
    const struct intrinsic *node = intrinsic_get(INTRINSIC_SCATTER);
    const int first_index = intrinsic_arg_position(INTRINSIC_SCATTER, "indx1");
    const int rank = rank_of_base(call);
    const bool counts = is_named(call, "count");
    const struct expr *args[MAX_INTRINSIC_ARGS];

    add_dummy(call, is_logical(call) ? "mask" : "array", call->operation->types, ARG_ARRAY);
    add_dummy(call, "base", counts ? ANY_INTEGER : ANY_TYPE, ARG_ARRAY | (counts ? 0 : ARG_SAME));
    for (int axis = 0; axis < (rank > 0 ? rank : MAX_RANK); axis++)
        add_dummy(call, node->args[first_index + axis].keyword, ANY_INTEGER,
                  rank > 0 ? 0 : ARG_OPTIONAL);
    if (!is_logical(call))
        add_dummy(call, "mask", ANY_LOGICAL, ARG_OPTIONAL);
    if (!match(call))
        return NULL;
    if (call->args[0]->type.derived != call->args[1]->type.derived)
        return scope_error(call->scope, call->span, "'%s' takes an array and a base of one type",
                           call->name);
    args[0] = call->args[0];
    args[1] = call->args[1];
    args[2] = argument(call, "mask");
    args[3] = operation_name(call);
    for (int axis = 0; axis < rank; axis++) {
        args[first_index + axis] = call->args[2 + axis];
        if (!sema_conform(call->scope, call->span, args[0], call->args[2 + axis]))
            return NULL;
    }
    return expr_intrinsic(call->scope->arena, call->id, args[1]->type, first_index + rank, args);
}

static const struct expr *sort(struct reference *call)
{
    struct arena *arena = call->scope->arena;
    const struct type integer = types_default(call->scope, TYPE_INTEGER);
    const struct expr *is_down = expr_logical(arena, g_str_has_suffix(call->name, "_down"));

    add_dummy(call, "array", ANY_ORDERED, ARG_ARRAY);
    add_dummy(call, "dim", ANY_INTEGER, ARG_SCALAR | ARG_OPTIONAL);
    if (!match(call))
        return NULL;

    const struct expr *array = call->args[0], *dim = call->args[1];
    const struct expr *lower[MAX_RANK];

    if (call->id == INTRINSIC_SORT)
        return expr_intrinsic(arena, call->id, array->type, 3, EXPRS(array, dim, is_down));
    for (int axis = 0; axis < array->rank; axis++)
        lower[axis] = expr_convert(arena, TYPE_INT8,
                                   expr_whole_array(array) ? expr_lower_bound(arena, array, axis)
                                                           : expr_int4(arena, 1));
    return expr_intrinsic(
        arena, call->id, integer, 4,
        EXPRS(array, dim, is_down, expr_array(arena, TYPE_INT8, array->rank, lower)));
}

const struct expr *library_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                struct span span)
{
    struct reference call = {scope, name, actuals, span, .row.class = CLASS_TRANSFORMATIONAL};
    const struct expr *value = NULL;

    if (!identify(&call))
        return intrinsic_call(scope, intrinsic_get(INTRINSIC_ILEN)->name, actuals, span);
    if (call.id == INTRINSIC_SCATTER)
        value = scatter(&call);
    else
        value =
            call.id == INTRINSIC_PREFIX || call.id == INTRINSIC_SUFFIX ? scan(&call) : sort(&call);
    return value ? expr_at(scope->arena, value, span) : NULL;
}
