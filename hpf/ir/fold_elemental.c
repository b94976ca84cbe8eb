/* Folding of the elemental intrinsics on numbers and bits, and of those that only convert. */
#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/fold.h"
#include "hpf/ir/walk.h"

#include <math.h>

static const struct math_function {
    quad (*of_real)(quad);
    complex_quad (*of_complex)(complex_quad);
} math_functions[N_INTRINSICS] = {
    [INTRINSIC_ABS] = {quad_fabs, NULL},
    [INTRINSIC_ACOS] = {quad_acos, quad_cacos},
    [INTRINSIC_ACOSH] = {quad_acosh, quad_cacosh},
    [INTRINSIC_AINT] = {quad_trunc, NULL},
    [INTRINSIC_ANINT] = {quad_nearest_whole, NULL},
    [INTRINSIC_ASIN] = {quad_asin, quad_casin},
    [INTRINSIC_ASINH] = {quad_asinh, quad_casinh},
    [INTRINSIC_ATAN] = {quad_atan, quad_catan},
    [INTRINSIC_ATANH] = {quad_atanh, quad_catanh},
    [INTRINSIC_CEILING] = {quad_ceil, NULL},
    [INTRINSIC_CONJG] = {NULL, quad_conj},
    [INTRINSIC_COS] = {quad_cos, quad_ccos},
    [INTRINSIC_COSH] = {quad_cosh, quad_ccosh},
    [INTRINSIC_ERF] = {quad_erf, NULL},
    [INTRINSIC_ERFC] = {quad_erfc, NULL},
    [INTRINSIC_EXP] = {quad_exp, quad_cexp},
    [INTRINSIC_FLOOR] = {quad_floor, NULL},
    [INTRINSIC_GAMMA] = {quad_tgamma, NULL},
    [INTRINSIC_LOG] = {quad_log, quad_clog},
    [INTRINSIC_LOG10] = {quad_log10, NULL},
    [INTRINSIC_LOG_GAMMA] = {quad_lgamma, NULL},
    [INTRINSIC_NINT] = {quad_nearest_whole, NULL},
    [INTRINSIC_SIN] = {quad_sin, quad_csin},
    [INTRINSIC_SINH] = {quad_sinh, quad_csinh},
    [INTRINSIC_SQRT] = {quad_sqrt, quad_csqrt},
    [INTRINSIC_TAN] = {quad_tan, quad_ctan},
    [INTRINSIC_TANH] = {quad_tanh, quad_ctanh},
};

static const struct expr *as_conversion(struct arena *arena, const struct expr *node)
{
    const struct expr *first = node->args[0];
    const struct expr *second = node->n_args > 1 ? node->args[1] : NULL;

    if (node->intrinsic == INTRINSIC_DPROD)
        return expr_binary(arena, OP_MULTIPLY, expr_convert(arena, node->type, first), second);
    if (second)
        return expr_complex(arena, node->type, first, second);
    return expr_convert(arena, node->type, first);
}

static const struct expr *fold_merge(const struct expr *node)
{
    const struct expr *const *args = node->args;

    if (args[2]->kind == EXPR_LOGICAL) {
        const struct expr *chosen = args[args[2]->integer ? 0 : 1];

        return chosen->rank == node->rank ? chosen : NULL;
    }
    return args[0]->rank == node->rank && expr_equal(args[0], args[1]) && !expr_has_call(node)
               ? args[0]
               : NULL;
}

/* Whether "a" is known to be at least as far in the direction of MAX or MIN as "b". */
static bool dominates(struct arena *arena, enum intrinsic_id id, const struct expr *a,
                      const struct expr *b)
{
    const struct expr *wins = expr_binary(arena, id == INTRINSIC_MAX ? OP_GE : OP_LE, a, b);

    if (wins->kind == EXPR_LOGICAL)
        return wins->integer;
    if (a->type.base != TYPE_INTEGER || !expr_is_intrinsic(a, id) || a->n_args != 2)
        return false;
    return dominates(arena, id, a->args[0], b) || dominates(arena, id, a->args[1], b);
}

static const struct expr *fold_extremum(struct arena *arena, const struct expr *node)
{
    const struct expr *best = node->args[0];

    for (int i = 1; i < node->n_args && node->rank == 0; i++) {
        if (!node->args[i] || dominates(arena, node->intrinsic, best, node->args[i]))
            continue;
        if (!dominates(arena, node->intrinsic, node->args[i], best))
            return NULL;
        best = node->args[i];
    }
    return node->rank == 0 ? expr_convert(arena, node->type, best) : NULL;
}

/* ---- Integers ---- */

static uint64_t low_bits(int64_t count)
{
    return count <= 0 ? 0 : count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* To the left for a positive count. */
static uint64_t shifted(uint64_t bits, int64_t count)
{
    if (count <= -64 || count >= 64)
        return 0;
    return count >= 0 ? bits << count : bits >> -count;
}

static uint64_t rotated(uint64_t bits, int64_t count, int64_t size)
{
    const uint64_t field = bits & low_bits(size);

    count = count < 0 ? count + size : count;
    return (bits & ~low_bits(size)) |
           ((shifted(field, count) | shifted(field, count - size)) & low_bits(size));
}

static bool bit_function(const struct expr *node, const int64_t *v, uint64_t *result)
{
    const int width = 8 * node->args[0]->type.kind;
    const uint64_t i = (uint64_t)v[0] & low_bits(width);
    const uint64_t j = (uint64_t)v[1] & low_bits(width);

    // clang-format off
    switch (node->intrinsic) {
    case INTRINSIC_BTEST:      *result = shifted(i, -v[1]) & 1; break;
    case INTRINSIC_IAND:       *result = i & j; break;
    case INTRINSIC_IOR:        *result = i | j; break;
    case INTRINSIC_IEOR:       *result = i ^ j; break;
    case INTRINSIC_NOT:        *result = ~i; break;
    case INTRINSIC_IBCLR:      *result = i & ~shifted(1, v[1]); break;
    case INTRINSIC_IBSET:      *result = i | shifted(1, v[1]); break;
    case INTRINSIC_IBITS:      *result = shifted(i, -v[1]) & low_bits(v[2]); break;
    case INTRINSIC_ISHFT:
    case INTRINSIC_SHIFTL:     *result = shifted(i, v[1]); break;
    case INTRINSIC_SHIFTR:     *result = shifted(i, -v[1]); break;
    case INTRINSIC_SHIFTA:     *result = (uint64_t)(v[0] >> CLAMP(v[1], 0, 63)); break;
    case INTRINSIC_ISHFTC:     *result = rotated(i, v[1], node->args[2] ? v[2] : width); break;
    case INTRINSIC_DSHIFTL:    *result = shifted(i, v[2]) | shifted(j, v[2] - width); break;
    case INTRINSIC_DSHIFTR:    *result = shifted(i, width - v[2]) | shifted(j, -v[2]); break;
    case INTRINSIC_LEADZ:      *result = i ? __builtin_clzll(i) - (64 - width) : width; break;
    case INTRINSIC_ILEN:       *result = 63 - __builtin_clrsbll(v[0]); break;
    case INTRINSIC_TRAILZ:     *result = i ? __builtin_ctzll(i) : width; break;
    case INTRINSIC_POPCNT:     *result = __builtin_popcountll(i); break;
    case INTRINSIC_POPPAR:     *result = __builtin_parityll(i); break;
    case INTRINSIC_MASKL:      *result = ~low_bits(INT64_C(8) * node->type.kind - v[0]); break;
    case INTRINSIC_MASKR:      *result = low_bits(v[0]); break;
    case INTRINSIC_MERGE_BITS: *result = (i & (uint64_t)v[2]) | (j & ~(uint64_t)v[2]); break;
    default:                   return false;
    }
    // clang-format on
    return true;
}

static bool integer_function(const struct expr *node, const int64_t *v, uint64_t *result)
{
    const uint64_t magnitude = v[0] < 0 ? -(uint64_t)v[0] : (uint64_t)v[0];
    const int64_t rest = v[1] == 0 || v[1] == -1 ? 0 : v[0] % v[1];

    switch (node->intrinsic) {
    case INTRINSIC_ABS:
    case INTRINSIC_SIGN:
        *result = v[1] < 0 ? -magnitude : magnitude;
        return true;
    case INTRINSIC_DIM:
        *result = v[0] > v[1] ? (uint64_t)v[0] - (uint64_t)v[1] : 0;
        return true;
    case INTRINSIC_MOD:
        *result = (uint64_t)rest;
        return v[1] != 0;
    case INTRINSIC_MODULO:
        *result = (uint64_t)(rest != 0 && (rest < 0) != (v[1] < 0) ? rest + v[1] : rest);
        return v[1] != 0;
    default:
        return bit_function(node, v, result);
    }
}

static const struct expr *fold_of_integers(struct arena *arena, const struct expr *node)
{
    int64_t values[MAX_INTRINSIC_ARGS] = {0};
    uint64_t result = 0;

    for (int i = 0; i < node->n_args; i++)
        if (node->args[i] && node->args[i]->kind == EXPR_INTEGER)
            values[i] = node->args[i]->integer;
    if (!integer_function(node, values, &result))
        return NULL;
    if (node->type.base == TYPE_LOGICAL)
        return fold_logical_literal(arena, node->type, result != 0);
    return expr_integer(arena, node->type, (int64_t)result);
}

/* ---- Reals and complex numbers ---- */

static quad next_real(int kind, quad x, quad direction)
{
    const float infinity = direction < 0 ? -INFINITY : INFINITY;

    if (kind == 4)
        return nextafterf((float)x, infinity);
    if (kind == 8)
        return nextafter((double)x, infinity);
    return kind == 10 ? nextafterl((long double)x, infinity) : quad_nextafter(x, infinity);
}

static quad model_number(struct arena *arena, enum intrinsic_id id, const struct expr *x)
{
    const struct type type = id == INTRINSIC_DIGITS ? TYPE_INT4 : x->type;

    return (quad)(fold_float_value(expr_intrinsic(arena, id, type, 1, &x)));
}

/* NaN if it is none that folds. */
static quad real_function(struct arena *arena, const struct expr *node, quad y)
{
    const struct expr *first = node->args[0];
    const quad x = first->real;
    const int digits = (int)model_number(arena, INTRINSIC_DIGITS, first);
    const quad tiny = model_number(arena, INTRINSIC_TINY, first);
    const int scale = (int)CLAMP(y, -0x1p20L, 0x1p20L);
    const quad rest = quad_fmod(x, y);
    int exponent = 0;
    const quad fraction = quad_frexp(x, &exponent);

    // clang-format off
    switch (node->intrinsic) {
    case INTRINSIC_ATAN2:        return quad_atan2(x, y);
    case INTRINSIC_HYPOT:        return quad_hypot(x, y);
    case INTRINSIC_DIM:          return quad_fdim(x, y);
    case INTRINSIC_SIGN:         return quad_copysign(x, y);
    case INTRINSIC_MOD:          return rest;
    case INTRINSIC_MODULO:       return rest == 0 ? quad_copysign(0, y) : rest * y < 0 ? rest + y : rest;
    case INTRINSIC_EXPONENT:     return exponent;
    case INTRINSIC_FRACTION:     return fraction;
    case INTRINSIC_NEAREST:      return next_real(first->type.kind, x, y);
    case INTRINSIC_RRSPACING:    return quad_ldexp(quad_fabs(fraction), digits);
    case INTRINSIC_SCALE:        return quad_ldexp(x, scale);
    case INTRINSIC_SET_EXPONENT: return quad_ldexp(fraction, scale);
    case INTRINSIC_SPACING:      return x == 0 ? tiny : quad_fmax(quad_ldexp(1, exponent - digits), tiny);
    default:                     return NAN;
    }
    // clang-format on
}

static const struct expr *fold_of_real(struct arena *arena, const struct expr *node)
{
    const struct math_function *function = &math_functions[node->intrinsic];
    const struct expr *first = node->args[0];
    const quad second = node->n_args > 1 ? (quad)(fold_float_value(node->args[1])) : 0;
    const quad value =
        function->of_real ? function->of_real(first->real) : real_function(arena, node, second);

    if (node->type.base == TYPE_INTEGER)
        return quad_fabs(value) < 0x1p63L ? expr_integer(arena, node->type, (int64_t)value) : NULL;
    return node->type.base == TYPE_REAL ? fold_float_literal(arena, node->type, value) : NULL;
}

static const struct expr *fold_of_complex(struct arena *arena, const struct expr *node)
{
    const struct math_function *function = &math_functions[node->intrinsic];
    const complex_quad z = fold_float_value(node->args[0]);

    if (node->intrinsic == INTRINSIC_AIMAG)
        return node->args[0]->args[1];
    if (node->intrinsic == INTRINSIC_ABS)
        return fold_float_literal(arena, node->type, quad_cabs(z));
    return function->of_complex ? fold_float_literal(arena, node->type, function->of_complex(z))
                                : NULL;
}

const struct expr *fold_elemental(struct arena *arena, const struct expr *node)
{
    if (intrinsic_get(node->intrinsic)->class == CLASS_CONVERSION)
        return as_conversion(arena, node);
    if (node->intrinsic == INTRINSIC_MERGE)
        return fold_merge(node);
    if (node->intrinsic == INTRINSIC_MAX || node->intrinsic == INTRINSIC_MIN)
        return fold_extremum(arena, node);
    for (int i = 0; i < node->n_args; i++)
        if (node->args[i] && (node->args[i]->rank > 0 || !expr_is_constant(node->args[i])))
            return NULL;
    if (node->type.base == TYPE_CHARACTER || node->args[0]->kind == EXPR_STRING)
        return fold_string_intrinsic(arena, node);
    if (node->args[0]->kind == EXPR_REAL)
        return fold_of_real(arena, node);
    if (node->args[0]->kind == EXPR_COMPLEX)
        return fold_of_complex(arena, node);
    return fold_of_integers(arena, node);
}
