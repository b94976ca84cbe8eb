/* Constructors of C expressions. */
#include "codegen/c/tree.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static struct c_expr *node(struct arena *arena, enum c_expr_kind kind, const char *text, int n_args,
                           const struct c_expr *const *args)
{
    struct c_expr *expr = ARENA_NEW(arena, struct c_expr, 1);

    *expr = (struct c_expr){.kind = kind, .text = text, .n_args = n_args, .arena = arena};
    if (n_args > 0) {
        expr->args = ARENA_NEW(arena, const struct c_expr *, n_args);
        memcpy(expr->args, args, sizeof(void *) * (size_t)n_args);
    }
    return expr;
}

static const struct c_expr *operation(enum c_op op, int n_args, const struct c_expr *const *args)
{
    struct c_expr *expr = node(args[0]->arena, C_OPERATOR, NULL, n_args, args);

    expr->op = op;
    return expr;
}

static bool is_operation(const struct c_expr *expr, enum c_op op)
{
    return expr->kind == C_OPERATOR && expr->op == op;
}

/* ---- Leaves ---- */

const struct c_expr *c_name(struct arena *arena, const char *name)
{
    return node(arena, C_NAME, name, 0, NULL);
}

const struct c_expr *c_int(struct arena *arena, int64_t value)
{
    struct c_expr *expr = node(arena, C_INTEGER, NULL, 0, NULL);

    expr->integer = value;
    return expr;
}

const struct c_expr *c_long(struct arena *arena, int64_t value)
{
    struct c_expr *expr = node(arena, C_INTEGER, "L", 0, NULL);

    expr->integer = value;
    return expr;
}

const struct c_expr *c_real(struct arena *arena, quad value, int kind)
{
    const char *suffix = kind == 4 ? "f" : kind == 8 ? "" : kind == 10 ? "l" : "q";
    const char *builtin_suffix = kind == 16 ? "f128" : suffix;

    if (isnan(value))
        return c_call(arena, arena_printf(arena, "__builtin_nan%s", builtin_suffix),
                      c_text(arena, ""));
    if (signbit(value))
        return c_unary(C_NEGATE, c_real(arena, -value, kind));
    if (isinf(value))
        return c_call0(arena, arena_printf(arena, "__builtin_inf%s", builtin_suffix));

    g_autofree char *digits = quad_text(value, kind);

    return node(arena, C_NUMBER, arena_printf(arena, "%s%s", digits, suffix), 0, NULL);
}

const struct c_expr *c_string(struct arena *arena, const char *bytes, size_t length)
{
    struct c_expr *expr = node(arena, C_STRING, bytes, 0, NULL);

    expr->integer = (int64_t)length;
    return expr;
}

const struct c_expr *c_text(struct arena *arena, const char *text)
{
    return c_string(arena, text, strlen(text));
}

const struct c_expr *c_sizeof(struct arena *arena, const char *type)
{
    return c_call(arena, "sizeof", c_name(arena, type));
}

/* ---- Operators ---- */

const struct c_expr *c_unary(enum c_op op, const struct c_expr *operand)
{
    if ((op == C_ADDRESS && is_operation(operand, C_DEREFERENCE)) ||
        (op == C_DEREFERENCE && is_operation(operand, C_ADDRESS)))
        return operand->args[0];
    if (op == C_NEGATE && operand->kind == C_INTEGER && operand->integer != INT64_MIN)
        return c_int(operand->arena, -operand->integer);
    return operation(op, C_LIST(operand));
}

const struct c_expr *c_binary(enum c_op op, const struct c_expr *left, const struct c_expr *right)
{
    return operation(op, C_LIST(left, right));
}

const struct c_expr *c_address(const struct c_expr *object)
{
    return c_unary(C_ADDRESS, object);
}

const struct c_expr *c_deref(const struct c_expr *pointer)
{
    return c_unary(C_DEREFERENCE, pointer);
}

bool c_is_int(const struct c_expr *expr, int64_t value)
{
    return expr->kind == C_INTEGER && expr->integer == value;
}

const struct c_expr *c_offset(const struct c_expr *value, int64_t constant)
{
    struct arena *arena = value->arena;
    bool is_sum = is_operation(value, C_ADD);
    int64_t total;

    if (constant == 0)
        return value;
    if (value->kind == C_INTEGER && !__builtin_add_overflow(value->integer, constant, &total))
        return c_int(arena, total);
    if ((is_sum || is_operation(value, C_SUBTRACT)) && value->args[1]->kind == C_INTEGER) {
        int64_t inner = value->args[1]->integer;

        if (!(is_sum ? __builtin_add_overflow(constant, inner, &total)
                     : __builtin_sub_overflow(constant, inner, &total)))
            return c_offset(value->args[0], total);
    }
    if (constant > INT32_MAX / 2 || constant < INT32_MIN / 2)
        return c_binary(C_ADD, value, c_long(arena, constant));
    if (constant < 0)
        return c_binary(C_SUBTRACT, value, c_int(arena, -constant));
    return c_binary(C_ADD, value, c_int(arena, constant));
}

const struct c_expr *c_add(const struct c_expr *left, const struct c_expr *right)
{
    if (right->kind == C_INTEGER)
        return c_offset(left, right->integer);
    return c_is_int(left, 0) ? right : c_binary(C_ADD, left, right);
}

const struct c_expr *c_subtract(const struct c_expr *left, const struct c_expr *right)
{
    if (right->kind == C_INTEGER && right->integer != INT64_MIN)
        return c_offset(left, -right->integer);
    return c_is_int(left, 0) ? c_unary(C_NEGATE, right) : c_binary(C_SUBTRACT, left, right);
}

const struct c_expr *c_multiply(const struct c_expr *left, const struct c_expr *right)
{
    int64_t product;

    if (c_is_int(left, 1))
        return right;
    if (c_is_int(right, 1))
        return left;
    if (c_is_int(left, 0) || c_is_int(right, 0))
        return c_int(left->arena, 0);
    if (left->kind == C_INTEGER && right->kind == C_INTEGER &&
        !__builtin_mul_overflow(left->integer, right->integer, &product))
        return c_int(left->arena, product);
    return c_binary(C_MULTIPLY, left, right);
}

const struct c_expr *c_conditional(const struct c_expr *condition, const struct c_expr *then,
                                   const struct c_expr *otherwise)
{
    if (condition->kind == C_INTEGER)
        return condition->integer ? then : otherwise;
    return node(condition->arena, C_CONDITIONAL, NULL, C_LIST(condition, then, otherwise));
}

const struct c_expr *c_cast(const char *type, const struct c_expr *operand)
{
    if (operand->kind == C_CAST && strcmp(operand->text, type) == 0)
        return operand;
    return node(operand->arena, C_CAST, type, C_LIST(operand));
}

const struct c_expr *c_member(const struct c_expr *structure, const char *member)
{
    return node(structure->arena, C_MEMBER, member, C_LIST(structure));
}

const struct c_expr *c_arrow(const struct c_expr *pointer, const char *member)
{
    return c_member(c_deref(pointer), member);
}

const struct c_expr *c_index(const struct c_expr *array, const struct c_expr *subscript)
{
    return node(array->arena, C_INDEX, NULL, C_LIST(array, subscript));
}

/* ---- Calls and initialisers ---- */

/* The room for arguments doubles whenever their number reaches a power of two. */
static void add_argument(struct c_expr *expr, const struct c_expr *argument)
{
    int n = expr->n_args;

    if ((n & (n - 1)) == 0) {
        const struct c_expr **args = ARENA_NEW(expr->arena, const struct c_expr *, MAX(2 * n, 1));

        if (n > 0)
            memcpy(args, expr->args, sizeof(void *) * (size_t)n);
        expr->args = args;
    }
    expr->args[expr->n_args++] = argument;
}

const struct c_expr *c_apply(const struct c_expr *function, int n_args,
                             const struct c_expr *const *args)
{
    struct c_expr *call = node(function->arena, C_CALL, NULL, C_LIST(function));

    for (int i = 0; i < n_args; i++)
        add_argument(call, args[i]);
    return call;
}

struct c_expr *c_braces(struct arena *arena, const char *type)
{
    return node(arena, C_BRACES, type, 0, NULL);
}

void c_item(struct c_expr *braces, const struct c_expr *value)
{
    add_argument(braces, value);
}

void c_field(struct c_expr *braces, const char *member, const struct c_expr *value)
{
    struct arena *arena = braces->arena;

    c_item(braces, node(arena, C_DESIGNATED, arena_printf(arena, ".%s", member), C_LIST(value)));
}

void c_item_at(struct c_expr *braces, int64_t index, const struct c_expr *value)
{
    struct arena *arena = braces->arena;
    const char *designator = arena_printf(arena, "[%" G_GINT64_FORMAT "]", index);

    c_item(braces, node(arena, C_DESIGNATED, designator, C_LIST(value)));
}

void c_item_range(struct c_expr *braces, int64_t first, int64_t last, const struct c_expr *value)
{
    struct arena *arena = braces->arena;
    const char *designator =
        arena_printf(arena, "[%" G_GINT64_FORMAT " ... %" G_GINT64_FORMAT "]", first, last);

    c_item(braces, node(arena, C_DESIGNATED, designator, C_LIST(value)));
}

const struct c_expr *c_list(struct arena *arena, const char *type, int n_items,
                            const struct c_expr *const *items)
{
    return node(arena, C_BRACES, type, n_items, items);
}
