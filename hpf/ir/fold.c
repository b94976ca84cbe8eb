/* Folding of operators, conversions and parts of constants. */
#include "hpf/ir/fold.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"
#include "hpf/support/limits.h"

#include <math.h>

/* ---- Literals ---- */

complex_quad fold_float_value(const struct expr *literal)
{
    if (literal->kind == EXPR_COMPLEX)
        return __builtin_complex(literal->args[0]->real, literal->args[1]->real);
    return literal->kind == EXPR_REAL ? literal->real : (quad)literal->integer;
}

const struct expr *fold_float_literal(struct arena *arena, struct type type, complex_quad value)
{
    const struct type part = {.base = TYPE_REAL, .kind = type.kind};
    const struct expr *real = expr_real(arena, part, (quad)value);

    if (!isfinite(real->real))
        return NULL;
    if (type.base == TYPE_REAL)
        return real;

    const struct expr *imaginary = expr_real(arena, part, __imag__ value);

    return isfinite(imaginary->real) ? expr_complex(arena, type, real, imaginary) : NULL;
}

const struct expr *fold_logical_literal(struct arena *arena, struct type type, bool value)
{
    struct expr *expr = expr_new(arena, EXPR_LOGICAL, type, 0);

    expr->integer = value;
    return expr;
}

static unsigned char padded_byte(const struct expr *string, size_t position)
{
    return position < string->string.length ? (unsigned char)string->string.bytes[position] : ' ';
}

/* The sign of a - b, for two literals of one ordered type. */
static int fold_compare(const struct expr *a, const struct expr *b)
{
    if (a->kind == EXPR_REAL)
        return (a->real > b->real) - (a->real < b->real);
    if (a->kind != EXPR_STRING)
        return (a->integer > b->integer) - (a->integer < b->integer);
    for (size_t i = 0; i < MAX(a->string.length, b->string.length); i++)
        if (padded_byte(a, i) != padded_byte(b, i))
            return padded_byte(a, i) < padded_byte(b, i) ? -1 : 1;
    return 0;
}

static bool is_literal(const struct expr *expr)
{
    return expr->rank == 0 && expr->type.base != TYPE_DERIVED && expr_is_constant(expr);
}

/* ---- Operators ---- */

static const struct expr *fold_integer_power(struct arena *arena, struct type type, int64_t base,
                                             int64_t exponent)
{
    uint64_t power = 1;

    if (exponent < 0 && base == 0)
        return NULL;
    if (exponent < 0)
        return expr_integer(arena, type, base < -1 || base > 1 ? 0 : exponent % 2 ? base : 1);
    for (uint64_t square = (uint64_t)base; exponent > 0; exponent /= 2, square *= square)
        if (exponent % 2)
            power *= square;
    return expr_integer(arena, type, (int64_t)power);
}

static const struct expr *fold_integer(struct arena *arena, const struct expr *node)
{
    if (node->op != OP_DIVIDE && node->op != OP_POWER)
        return fold_linear(arena, node);

    const struct expr *left = node->args[0];
    const struct expr *right = node->args[1];

    if (expr_is_integer(right, 1))
        return left;
    if (node->op == OP_DIVIDE && expr_is_integer(right, -1))
        return expr_unary(arena, OP_NEGATE, left);
    if (left->kind != EXPR_INTEGER || right->kind != EXPR_INTEGER)
        return NULL;
    if (node->op == OP_POWER)
        return fold_integer_power(arena, node->type, left->integer, right->integer);
    return right->integer ? expr_integer(arena, node->type, left->integer / right->integer) : NULL;
}

#define ARITHMETIC(op, a, b)                                                                       \
    ((op) == OP_ADD        ? (a) + (b)                                                             \
     : (op) == OP_SUBTRACT ? (a) - (b)                                                             \
     : (op) == OP_MULTIPLY ? (a) * (b)                                                             \
                           : (a) / (b))

/* Rounding twice is harmless for floats and doubles, but not for the extended kind. */
static quad real_arithmetic(enum op op, int kind, quad a, quad b)
{
    if (op == OP_POWER)
        return quad_pow(a, b);
    if (kind == 10)
        return ARITHMETIC(op, (long double)a, (long double)b);
    return ARITHMETIC(op, a, b);
}

static complex_quad complex_power(complex_quad base, const struct expr *exponent)
{
    complex_quad power = 1;

    if (exponent->kind != EXPR_INTEGER)
        return quad_cpow(base, fold_float_value(exponent));
    for (int64_t rest = exponent->integer; rest != 0; rest /= 2, base *= base)
        if (rest % 2)
            power *= base;
    return exponent->integer < 0 ? 1 / power : power;
}

static bool is_real_number(const struct expr *expr, quad value)
{
    return expr->kind == EXPR_REAL && expr->real == value && !signbit(expr->real);
}

/* Only those that hold for every value, signed zeros and infinities included. */
static const struct expr *real_identity(enum op op, const struct expr *a, const struct expr *b)
{
    if (op == OP_MULTIPLY && is_real_number(a, 1))
        return b;
    if (((op == OP_MULTIPLY || op == OP_DIVIDE) && is_real_number(b, 1)) ||
        (op == OP_SUBTRACT && is_real_number(b, 0)) || (op == OP_POWER && expr_is_integer(b, 1)))
        return a;
    return NULL;
}

static const struct expr *fold_float(struct arena *arena, const struct expr *node)
{
    const struct expr *left = node->args[0];

    if (node->op == OP_NEGATE && left->kind == EXPR_OPERATOR && left->op == OP_NEGATE)
        return left->args[0];
    if (node->op == OP_NEGATE)
        return is_literal(left) ? fold_float_literal(arena, node->type, -fold_float_value(left))
                                : NULL;

    const struct expr *right = node->args[1];

    if (!is_literal(left) || !is_literal(right))
        return real_identity(node->op, left, right);

    const complex_quad a = fold_float_value(left);
    const complex_quad b = fold_float_value(right);

    if (node->type.base == TYPE_REAL)
        return fold_float_literal(arena, node->type,
                                  real_arithmetic(node->op, node->type.kind, (quad)a, (quad)b));
    return fold_float_literal(arena, node->type,
                              node->op == OP_POWER ? complex_power(a, right)
                                                   : ARITHMETIC(node->op, a, b));
}

static const struct expr *fold_comparison(struct arena *arena, const struct expr *node)
{
    static const bool holds[][3] = {
        [OP_EQ] = {false, true, false}, [OP_NE] = {true, false, true},
        [OP_LT] = {true, false, false}, [OP_LE] = {true, true, false},
        [OP_GT] = {false, false, true}, [OP_GE] = {false, true, true},
    };
    const struct expr *left = node->args[0];
    const struct expr *right = node->args[1];

    if (left->type.base == TYPE_INTEGER && !(is_literal(left) && is_literal(right))) {
        left = expr_binary(arena, OP_SUBTRACT, left, right);
        right = expr_zero(arena, left->type);
    }
    if (!is_literal(left) || !is_literal(right) ||
        (left->kind == EXPR_REAL && isunordered(left->real, right->real)))
        return NULL;

    const int sign = left->kind == EXPR_COMPLEX ? fold_float_value(left) != fold_float_value(right)
                                                : fold_compare(left, right);

    return fold_logical_literal(arena, node->type, holds[node->op][sign + 1]);
}

static const struct expr *fold_logical(struct arena *arena, const struct expr *node)
{
    const struct expr *known = node->args[0];

    if (node->op == OP_NOT && known->kind == EXPR_OPERATOR && known->op == OP_NOT)
        return known->args[0];
    if (node->op == OP_NOT)
        return known->kind == EXPR_LOGICAL
                   ? fold_logical_literal(arena, node->type, !known->integer)
                   : NULL;

    const struct expr *other = node->args[1];

    if (known->kind != EXPR_LOGICAL) {
        known = node->args[1];
        other = node->args[0];
    }
    if (known->kind != EXPR_LOGICAL)
        return NULL;
    if ((known->integer != 0) == (node->op == OP_AND || node->op == OP_EQV))
        return other;
    if (node->op == OP_EQV || node->op == OP_NEQV)
        return expr_unary(arena, OP_NOT, other);
    return other->rank == 0 && !expr_has_call(other) ? known : NULL;
}

static const struct expr *fold_concat(struct arena *arena, const struct expr *left,
                                      const struct expr *right)
{
    if (left->kind != EXPR_STRING || right->kind != EXPR_STRING ||
        left->string.length + right->string.length > 2 * (size_t)MAX_CONSTANT_LENGTH)
        return NULL;

    g_autoptr(GString) text = g_string_new_len(left->string.bytes, (gssize)left->string.length);

    g_string_append_len(text, right->string.bytes, (gssize)right->string.length);
    return expr_string(arena, text->str, text->len);
}

const struct expr *fold_operator(struct arena *arena, const struct expr *node)
{
    if (node->op == OP_PARENTHESES)
        return expr_base(node->args[0]) ? NULL : node->args[0];
    if (node->op == OP_CONCAT)
        return fold_concat(arena, node->args[0], node->args[1]);
    if (node->op >= OP_AND)
        return fold_logical(arena, node);
    if (node->op >= OP_EQ)
        return fold_comparison(arena, node);
    return node->type.base == TYPE_INTEGER ? fold_integer(arena, node) : fold_float(arena, node);
}

/* ---- Conversions ---- */

static const struct expr *fold_resize(struct arena *arena, const struct expr *length,
                                      const struct expr *value)
{
    if (!length || (value->type.length && expr_equal(length, value->type.length)))
        return value;
    if (length->kind != EXPR_INTEGER || value->kind != EXPR_STRING ||
        length->integer > MAX_CONSTANT_LENGTH)
        return NULL;

    const size_t size = (size_t)MAX(length->integer, 0);
    g_autofree char *bytes = g_strnfill(size, ' ');

    memcpy(bytes, value->string.bytes, MIN(size, value->string.length));
    return expr_string(arena, bytes, size);
}

const struct expr *fold_convert(struct arena *arena, const struct expr *node)
{
    const struct type type = node->type;
    const struct expr *value = node->args[0];

    if (type.base == TYPE_CHARACTER || value->type.base == TYPE_CHARACTER)
        return type.base == value->type.base ? fold_resize(arena, type.length, value) : NULL;
    if (type.base == value->type.base && type.kind == value->type.kind)
        return value;
    if (value->kind == EXPR_CONVERT && value->type.base == type.base &&
        value->args[0]->type.base == type.base && value->type.kind > value->args[0]->type.kind)
        return expr_convert(arena, type, value->args[0]);
    if (!is_literal(value))
        return NULL;
    if (type.base == TYPE_LOGICAL)
        return fold_logical_literal(arena, type, fold_float_value(value) != 0);
    if (type.base != TYPE_INTEGER)
        return fold_float_literal(arena, type, fold_float_value(value));

    const quad number = (quad)fold_float_value(value);

    return number >= -0x1p63L && number < 0x1p63L ? expr_integer(arena, type, (int64_t)number)
                                                  : NULL;
}

/* ---- Parts of constants ---- */

static const struct expr *fold_substring(struct arena *arena, const struct expr *const *args)
{
    if (args[0]->kind != EXPR_STRING || args[1]->kind != EXPR_INTEGER ||
        args[2]->kind != EXPR_INTEGER)
        return NULL;

    const int64_t first = args[1]->integer;
    const int64_t last = args[2]->integer;

    if (last < first)
        return expr_string(arena, "", 0);
    if (first < 1 || last > (int64_t)args[0]->string.length)
        return NULL;
    return expr_string(arena, args[0]->string.bytes + first - 1, (size_t)(last - first + 1));
}

const struct expr *fold_designator(struct arena *arena, const struct expr *node)
{
    if (node->kind == EXPR_SUBSTRING)
        return fold_substring(arena, node->args);

    const struct symbol *base = expr_base(node);

    if (node->rank > 0 || node->type.base == TYPE_DERIVED ||
        (base && !(base->attributes & ATTR_CONSTANT)))
        return NULL;
    return constant_evaluate(arena, node);
}
