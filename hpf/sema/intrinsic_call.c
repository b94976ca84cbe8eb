/* References to intrinsic procedures in, checked against their rows of the table, IR out. */
#include "hpf/ir/conform.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/shape.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

/* A reference, with its arguments in the row's order. */
struct reference {
    struct scope *scope;
    const char *name;
    struct span span;
    enum intrinsic_id id;
    const struct intrinsic *row;
    int n_listed, n_args; /* in the row; here, where the last may repeat */
    const struct actual **actuals;
    const struct expr **args;
};

/* gfortran lets CALL invoke these functions, with one more argument to take the result. */
static const char *const subroutine_forms[] = {"chdir", "dtime",  "etime",  "fgetc",  "fputc",
                                               "ftell", "getcwd", "hostnm", "rename", "second",
                                               "stat",  "system", "unlink", NULL};

// clang-format off
static const char *const missing[] = {
    "acosd", "alarm", "asind", "atan2d", "atand",
    "backtrace",  "chmod", "co_broadcast", "co_max", "co_min", "co_reduce",
    "co_sum", "cosd", "cotan", "cotand", "ctime", "extends_type_of", "fget", "fnum", "fput", "free",
    "fstat", "gerror", "getgid", "getuid", "ierrno", "ilen", "image_index", "kill", "lcobound",
    "link", "lstat", "malloc", "mclock8", "num_images", "perror", "rank", "same_type_as", "signal",
    "sind", "symlnk", "tand", "this_image", "ttynam", "ucobound", "umask", NULL};
// clang-format on

bool intrinsic_call_exists(const char *name, bool is_function)
{
    enum intrinsic_id id = 0;

    return intrinsic_find(name, &id) &&
           ((intrinsic_get(id)->class != CLASS_SUBROUTINE) == is_function ||
            g_strv_contains(subroutine_forms, name));
}

bool intrinsic_call_is_missing(const char *name)
{
    enum intrinsic_id id = 0;

    return (g_strv_contains(missing, name) || g_str_has_prefix(name, "ieee_")) &&
           !intrinsic_find(name, &id);
}

static const struct intrinsic_arg *dummy_at(const struct reference *call, int position)
{
    return &call->row->args[MIN(position, call->n_listed - 1)];
}

static int keyword_position(const struct reference *call, const char *keyword, int next)
{
    for (int i = 0; i < call->n_listed; i++)
        if (g_str_equal(call->row->args[i].keyword, keyword))
            return i;
    if (call->id == INTRINSIC_TRANSPOSE && g_str_equal(keyword, "array"))
        return 0;
    if (call->id == INTRINSIC_ALLOCATED && g_str_equal(keyword, "scalar"))
        return 0;
    bool repeats = call->n_listed > 0 && dummy_at(call, call->n_listed)->flags & ARG_REPEATS;
    return repeats && keyword[0] == 'a' && g_ascii_isdigit(keyword[1]) ? MAX(next, call->n_listed)
                                                                       : -1;
}

/* A mask may stand where DIM would, as in SUM(a, a > 0). */
static bool skips_dim(const struct reference *call, int position, const struct expr *value)
{
    return value->type.base == TYPE_LOGICAL && position + 1 < call->n_listed &&
           g_str_equal(call->row->args[position].keyword, "dim") &&
           g_str_equal(call->row->args[position + 1].keyword, "mask");
}

static bool arrange(struct reference *call, const GPtrArray *actuals)
{
    int position = -1;

    FOR_EACH (const struct actual, actual, actuals) {
        position = actual->keyword ? keyword_position(call, actual->keyword, (int)actual_index)
                                   : position + 1 + skips_dim(call, position + 1, actual->value);
        if (position < 0)
            return scope_error(call->scope, actual->syn->span, "'%s' has no argument '%s'",
                               call->name, actual->keyword);
        if (position >= call->n_args || call->actuals[position])
            return scope_error(call->scope, actual->syn->span, "too many arguments for '%s'",
                               call->name);
        call->actuals[position] = actual;
        call->args[position] = actual->value;
    }
    for (int i = 0; i < call->n_listed; i++)
        if (!call->actuals[i] && !(call->row->args[i].flags & ARG_OPTIONAL))
            return scope_error(call->scope, call->span, "the argument '%s' of '%s' is missing",
                               call->row->args[i].keyword, call->name);
    return true;
}

/* What is wrong with one argument, or NULL. */
static const char *mismatch(const struct reference *call, int position)
{
    struct arena *arena = call->scope->arena;
    const struct intrinsic_arg *dummy = dummy_at(call, position);
    const struct expr *value = call->args[position];
    bool takes_procedure = call->id == INTRINSIC_PRESENT || call->id == INTRINSIC_LOC;

    if (value->kind == EXPR_PROCEDURE || designator_has(value, ATTR_PROCEDURE))
        return takes_procedure ? NULL : "cannot be a procedure";
    if (!(dummy->types & 1U << value->type.base))
        return arena_printf(arena, "cannot be %s", types_name(arena, value->type));
    if (dummy->flags & ARG_SAME && call->args[0] && value->type.base != call->args[0]->type.base)
        return "must have the type of the first";
    if (dummy->flags & ARG_SCALAR && value->rank > 0)
        return "must be a scalar";
    if (dummy->flags & ARG_ARRAY && value->rank == 0)
        return "must be an array";
    if (g_str_equal(dummy->keyword, "dim") && value->kind == EXPR_INTEGER && position > 0 &&
        (value->integer < 1 ||
         value->integer > call->args[0]->rank + (call->id == INTRINSIC_SPREAD)))
        return "is not a dimension of the array";
    return NULL;
}

static const char *first_mismatch(const struct reference *call)
{
    const struct expr *first = call->args[0], *second = call->n_args > 1 ? call->args[1] : NULL;

    switch (call->id) {
    case INTRINSIC_PRESENT:
        return designator_has(first, ATTR_OPTIONAL) ? NULL : "takes an optional dummy argument";
    case INTRINSIC_ALLOCATED:
    case INTRINSIC_MOVE_ALLOC:
        return designator_has(first, ATTR_ALLOCATABLE) ? NULL : "takes an allocatable variable";
    case INTRINSIC_ASSOCIATED:
        if (second && !sema_is_null(second) && !sema_is_null(first) &&
            (second->rank != first->rank || !types_match(first->type, second->type) ||
             (second->kind != EXPR_CALL && !designator_is_addressable(second))))
            return "takes a target of the pointer's type and rank";
        return designator_has(first, ATTR_POINTER) || first->kind == EXPR_CALL ||
                       sema_is_null(first)
                   ? NULL
                   : "takes a pointer";
    case INTRINSIC_NULL:
        return designator_has(first, ATTR_POINTER | ATTR_ALLOCATABLE)
                   ? NULL
                   : "takes a pointer or an allocatable variable";
    case INTRINSIC_LOC:
        return first->rank == 0 || designator_is_addressable(first) ? NULL : "takes a variable";
    case INTRINSIC_DOT_PRODUCT:
        return first->rank == 1 && second->rank == 1 ? NULL : "takes two vectors";
    case INTRINSIC_MATMUL:
        return first->rank <= 2 && second->rank <= 2 && first->rank + second->rank > 2
                   ? NULL
                   : "takes two matrices, or a matrix and a vector";
    case INTRINSIC_SPREAD:
        return first->rank < MAX_RANK ? NULL : "cannot add an eighth dimension";
    case INTRINSIC_RESHAPE: {
        const struct expr *rank = expr_size(call->scope->arena, second);
        return rank && rank->kind == EXPR_INTEGER && rank->integer >= 1 && rank->integer <= MAX_RANK
                   ? NULL
                   : "takes a shape of constant size from 1 to 7";
    }
    default:
        return NULL;
    }
}

static bool check_arguments(const struct reference *call)
{
    struct scope *scope = call->scope;
    const struct expr *array = NULL;

    for (int i = 0; i < call->n_args; i++) {
        const struct intrinsic_arg *dummy = dummy_at(call, i);
        const struct expr *value = call->args[i];

        if (!value)
            continue;
        struct span span = call->actuals[i]->syn->span;
        const char *problem = sema_is_null(value) && call->id != INTRINSIC_ASSOCIATED
                                  ? "cannot be NULL"
                                  : mismatch(call, i);
        bool conforms =
            call->row->rank == RANK_ELEMENTAL || i == 0 || g_str_equal(dummy->keyword, "mask");
        if (problem)
            return scope_error(scope, span, "the argument '%s' of '%s' %s", dummy->keyword,
                               call->name, problem);
        if ((dummy->flags & ARG_OUT && !designator_check_definable(scope, span, value)) ||
            (call->row->class != CLASS_INQUIRY && !designator_check_sized(scope, span, value)) ||
            (array && conforms && call->id != INTRINSIC_UNPACK &&
             !sema_conform(scope, span, array, value)))
            return false;
        if (conforms && value->rank > 0)
            array = value;
    }
    const char *problem = call->n_args > 0 && call->args[0] ? first_mismatch(call) : NULL;
    if (!problem)
        problem = conform_intrinsic(scope->arena, call->id, call->args);
    return !problem || scope_error(scope, call->span, "'%s' %s", call->name, problem);
}

/* gfortran lets the kinds of like arguments differ, and takes the widest. */
static void unify_kinds(const struct reference *call)
{
    if (call->n_args < 2 || !call->args[0] || !types_is_numeric(call->args[0]->type) ||
        call->row->class == CLASS_SUBROUTINE)
        return;
    struct type type = call->args[0]->type;
    bool widens = call->row->rank == RANK_ELEMENTAL && call->id != INTRINSIC_SIGN;

    if (call->actuals[0]->syn->kind == SYN_BOZ && dummy_at(call, 1)->flags & ARG_SAME)
        type = call->args[1]->type;
    for (int i = 1; widens && i < call->n_args; i++)
        if (call->args[i] && dummy_at(call, i)->flags & ARG_SAME &&
            call->actuals[i]->syn->kind != SYN_BOZ)
            type.kind = MAX(type.kind, call->args[i]->type.kind);
    for (int i = 0; i < call->n_args; i++)
        if (call->args[i] && (i == 0 || dummy_at(call, i)->flags & ARG_SAME) &&
            call->args[i]->type.kind != type.kind)
            call->args[i] = expr_convert(call->scope->arena, type, call->args[i]);
}

static struct type result_type(const struct reference *call, enum intrinsic_result result)
{
    const struct scope *scope = call->scope;
    struct type first = call->n_args > 0 && call->args[0] ? call->args[0]->type : (struct type){0};
    struct type second = call->n_args > 1 && call->args[1] ? call->args[1]->type : (struct type){0};

    switch (result) {
    case RESULT_SAME:
        return first;
    case RESULT_SECOND:
        return second;
    case RESULT_PART:
        return (struct type){.base = first.base == TYPE_COMPLEX ? TYPE_REAL : first.base,
                             .kind = first.kind};
    case RESULT_PRODUCT:
        return expr_binary(scope->arena, first.base == TYPE_LOGICAL ? OP_AND : OP_MULTIPLY,
                           expr_new(scope->arena, EXPR_CALL, first, 0),
                           expr_new(scope->arena, EXPR_CALL, second, 0))
            ->type;
    case RESULT_INTEGER:
        return types_default(scope, TYPE_INTEGER);
    case RESULT_INTEGER2:
        return (struct type){.base = TYPE_INTEGER, .kind = 2};
    case RESULT_INTEGER8:
        return TYPE_INT8;
    case RESULT_REAL:
        return first.base == TYPE_COMPLEX ? result_type(call, RESULT_PART)
                                          : types_default(scope, TYPE_REAL);
    case RESULT_SINGLE:
        return types_default(scope, TYPE_REAL);
    case RESULT_DOUBLE:
        return types_double(scope, TYPE_REAL);
    case RESULT_COMPLEX:
        return types_default(scope, TYPE_COMPLEX);
    case RESULT_DOUBLE_COMPLEX:
        return types_double(scope, TYPE_COMPLEX);
    case RESULT_COMPLEX_OF_PARTS:
        return (struct type){.base = TYPE_COMPLEX,
                             .kind = MAX(first.base == TYPE_REAL ? first.kind : 4,
                                         second.base == TYPE_REAL ? second.kind : 4)};
    case RESULT_LOGICAL:
        return types_default(scope, TYPE_LOGICAL);
    case RESULT_CHARACTER1:
        return types_character(scope->arena, 1);
    case RESULT_STRING:
        return (struct type){.base = TYPE_CHARACTER, .kind = 1};
    default:
        return (struct type){0};
    }
}

/* Take KIND out of the arguments and into the type. */
static bool apply_kind(struct reference *call, struct type *type)
{
    int n_kept = 0;

    for (int i = 0; i < call->n_args; i++) {
        if (!(dummy_at(call, i)->flags & ARG_KIND))
            call->args[n_kept++] = call->args[i];
        else if (call->args[i] && !types_set_kind(call->scope, call->actuals[i]->syn, type))
            return false;
    }
    call->n_args = n_kept;
    return type->base == TYPE_NONE || type->derived ||
           types_check_kind(call->scope, call->span, *type);
}

static bool check_specific(const struct reference *call, const struct intrinsic_specific *specific)
{
    const struct expr *first = call->n_args > 0 ? call->args[0] : NULL;

    if (!specific || !first || specific->type & 1U << first->type.base)
        return true;
    return scope_error(call->scope, call->actuals[0]->syn->span, "'%s' cannot take %s", call->name,
                       types_name(call->scope->arena, first->type));
}

static bool match(struct reference *call, const GPtrArray *actuals)
{
    while (call->row->args[call->n_listed].keyword)
        call->n_listed++;
    call->n_args = call->n_listed;
    if (call->n_listed > 0 && dummy_at(call, call->n_listed)->flags & ARG_REPEATS)
        call->n_args = MAX(call->n_listed, (int)actuals->len);
    call->actuals = ARENA_NEW(call->scope->arena, const struct actual *, call->n_args + 1);
    call->args = ARENA_NEW(call->scope->arena, const struct expr *, call->n_args + 1);
    return arrange(call, actuals) && check_arguments(call);
}

const struct expr **intrinsic_call_match(struct scope *scope, const char *name,
                                         enum intrinsic_id id, const struct intrinsic *row,
                                         const GPtrArray *actuals, struct span span)
{
    struct reference call = {.scope = scope, .name = name, .span = span, .id = id, .row = row};

    return match(&call, actuals) ? call.args : NULL;
}

/* f(n1, n2, x) is f([(n, n = n1, n2)], x). */
static const struct expr *bessel_orders(struct scope *scope, const char *name,
                                        const GPtrArray *actuals, struct span span)
{
    struct expr *loop = expr_new(scope->arena, EXPR_IMPLIED_DO, TYPE_INT4, 5);
    const struct actual *x = actuals->pdata[2];

    for (int i = 0; i < 2; i++) {
        const struct actual *order = actuals->pdata[i];

        if (order->value->type.base != TYPE_INTEGER || order->value->rank > 0 || x->value->rank > 0)
            return scope_error(scope, span, "'%s' takes two scalar integers and a scalar", name);
        loop->args[1 + i] = expr_convert(scope->arena, TYPE_INT4, order->value);
    }
    loop->args[0] = loop->args[4] =
        expr_variable(scope->arena, symbol_new(scope->sema->program, "order", TYPE_INT4));
    loop->args[3] = expr_int4(scope->arena, 1);
    return intrinsic_call(
        scope, name,
        call_operands(scope, x->syn,
                      expr_array(scope->arena, TYPE_INT4, 1, (const struct expr *[]){loop}),
                      x->value),
        span);
}

const struct expr *intrinsic_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                  struct span span)
{
    struct arena *arena = scope->arena;
    const struct intrinsic_specific *specific = intrinsic_find_specific(name);
    struct reference call = {.scope = scope, .name = name, .span = span};

    intrinsic_find(name, &call.id);
    if (call.id == INTRINSIC_ASSOCIATED && actuals->len > 0 &&
        procedure_pointer_is(((struct actual *)actuals->pdata[0])->value->type))
        return procedure_pointer_associated(scope, actuals);
    if ((call.id == INTRINSIC_BESSEL_JN || call.id == INTRINSIC_BESSEL_YN) && actuals->len == 3)
        return bessel_orders(scope, name, actuals, span);
    if (call.id == INTRINSIC_ATAN && actuals->len == 2)
        call.id = INTRINSIC_ATAN2;
    call.row = intrinsic_get(call.id);
    if (!match(&call, actuals) || !check_specific(&call, specific))
        return NULL;
    unify_kinds(&call);

    struct type type = result_type(&call, call.row->result);
    if (!apply_kind(&call, &type))
        return NULL;
    if (call.id == INTRINSIC_NULL)
        return sema_null(arena, type, call.args[0] ? call.args[0]->rank : 0);
    if (call.row->class == CLASS_CONVERSION && call.actuals[0]->syn->kind == SYN_BOZ &&
        type.base != TYPE_COMPLEX)
        return literal_as_bits(scope, call.actuals[0]->syn, type);
    const struct expr *value = expr_intrinsic(arena, call.id, type, call.n_args, call.args);
    if (specific && specific->conversion != RESULT_NONE)
        value = expr_convert(arena, result_type(&call, specific->conversion), value);
    return expr_at(arena, value, span);
}

const struct expr *intrinsic_call_subroutine(struct scope *scope, const char *name,
                                             const GPtrArray *actuals, struct span span)
{
    enum intrinsic_id id = 0;

    if (!intrinsic_find(name, &id) || intrinsic_get(id)->class == CLASS_SUBROUTINE)
        return intrinsic_call(scope, name, actuals, span);
    GPtrArray inputs = *actuals;
    const struct actual *output =
        (int)inputs.len > intrinsic_n_args(id) ? inputs.pdata[--inputs.len] : NULL;
    const struct expr *value = intrinsic_call(scope, name, &inputs, span);
    if (!value || (output && !designator_check_definable(scope, output->syn->span, output->value)))
        return NULL;
    const struct expr *target = output ? output->value : stmt_temporary(scope, name, value->type);
    value = sema_convert(scope, span, target->type, value);
    if (value)
        stmt_emit(scope, stmt_assign(scope->arena, span, target, value));
    return NULL;
}

/* The type of the arguments that a name takes when it is passed (Fortran 95, 13.13). */
static struct type specific_type(const struct scope *scope, const char *name,
                                 const struct intrinsic *row)
{
    static const enum base_type preferred[] = {TYPE_REAL, TYPE_INTEGER, TYPE_COMPLEX};
    const struct intrinsic_specific *specific = intrinsic_find_specific(name);
    unsigned types = specific                   ? specific->type
                     : g_str_equal(name, "mod") ? ANY_INTEGER
                                                : row->args[0].types;

    for (size_t i = 0; i < G_N_ELEMENTS(preferred) && !(types & ANY_CHARACTER); i++)
        if (types & 1U << preferred[i])
            return (specific && specific->kind == 8 ? types_double : types_default)(scope,
                                                                                    preferred[i]);
    return (struct type){.base = TYPE_CHARACTER, .kind = 1};
}

const struct expr *intrinsic_call_wrapper(struct scope *scope, const char *name, struct span span)
{
    struct program *program = scope->sema->program;
    enum intrinsic_id id = 0;

    if (!intrinsic_find(name, &id) ||
        (intrinsic_get(id)->rank != RANK_ELEMENTAL && id != INTRINSIC_LEN))
        return scope_error(scope, span, "the intrinsic '%s' cannot be passed as an argument", name);
    const struct intrinsic *row = intrinsic_get(id);
    const struct expr *operands[2] = {NULL, NULL};
    for (int i = 0; i < 2 && row->args[i].keyword && !(row->args[i].flags & ARG_OPTIONAL); i++) {
        struct symbol *dummy =
            symbol_new(program, row->args[i].keyword, specific_type(scope, name, row));

        dummy->storage = STORAGE_DUMMY;
        dummy->attributes = ATTR_INTENT_IN;
        operands[i] = expr_variable(scope->arena, dummy);
    }
    const struct expr *value = intrinsic_call(
        scope, name, call_operands(scope, &(struct syn){.span = span}, operands[0], operands[1]),
        span);
    if (!value)
        return NULL;
    struct procedure *wrapper = procedure_generate(scope, name, span, &value->type);
    for (int i = 0; i < 2 && operands[i]; i++)
        g_ptr_array_add(wrapper->dummies, operands[i]->symbol);
    g_ptr_array_add(
        wrapper->body,
        stmt_assign(scope->arena, span, expr_variable(scope->arena, wrapper->result), value));
    wrapper->is_pure = true;
    struct expr *reference = expr_new(scope->arena, EXPR_PROCEDURE, value->type, 0);
    reference->procedure = wrapper;
    return reference;
}
