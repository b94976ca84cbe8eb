/* Elemental functions of the vectors of rt/simd.h. Each is named after its Fortran intrinsic. */
#ifndef RT_SIMD_MATH_H
#define RT_SIMD_MATH_H

#include "rt/simd.h"

#include <math.h>

// NOLINTBEGIN(bugprone-macro-parentheses)

/* ---- Mathematical functions: glibc's libmvec where it has them, else a lane at a time ---- */

#define RT_BY_LANES(name, T, scalar, signature, parameters, lanes)                                 \
    RT_INLINE rt_v##T rt_##name##_##T parameters                                                   \
    {                                                                                              \
        RT_EACH_LANE a[lane] = scalar lanes;                                                       \
        return a;                                                                                  \
    }

#if defined(__x86_64__) && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235 &&       \
    defined(__AVX2__)
#define RT_LIBMVEC_f64 RT_BY_WIDTH("_ZGVeN8", "_ZGVdN4", "")
#define RT_LIBMVEC_f32 RT_BY_WIDTH("_ZGVdN8", "_ZGVbN4", "")
#define RT_FAST_FUNCTION(name, T, scalar, signature, parameters, lanes)                            \
    rt_v##T rt_##name##_##T parameters __asm__(RT_LIBMVEC_##T signature "_" #scalar)               \
        __attribute__((const));
#else
#define RT_FAST_FUNCTION RT_BY_LANES
#endif

#ifdef RT_REPRODUCIBLE /* see rt/reproducible.h */
#define RT_VECTOR_FUNCTION RT_BY_LANES
#else
#define RT_VECTOR_FUNCTION RT_FAST_FUNCTION
#endif

#define RT_UNARY_FUNCTION(name)                                                                    \
    RT_VECTOR_FUNCTION(name, f64, name, "v", (rt_vf64 a), (a[lane]))                               \
    RT_VECTOR_FUNCTION(name, f32, name##f, "v", (rt_vf32 a), (a[lane]))
#define RT_BINARY_FUNCTION(name)                                                                   \
    RT_VECTOR_FUNCTION(name, f64, name, "vv", (rt_vf64 a, rt_vf64 b), (a[lane], b[lane]))          \
    RT_VECTOR_FUNCTION(name, f32, name##f, "vv", (rt_vf32 a, rt_vf32 b), (a[lane], b[lane]))

RT_UNARY_FUNCTION(acos)
RT_UNARY_FUNCTION(acosh)
RT_UNARY_FUNCTION(asin)
RT_UNARY_FUNCTION(asinh)
RT_UNARY_FUNCTION(atan)
RT_UNARY_FUNCTION(atanh)
RT_UNARY_FUNCTION(cosh)
RT_UNARY_FUNCTION(erf)
RT_UNARY_FUNCTION(erfc)
RT_UNARY_FUNCTION(log10)
RT_UNARY_FUNCTION(sinh)
RT_UNARY_FUNCTION(tan)
RT_UNARY_FUNCTION(tanh)
RT_BINARY_FUNCTION(atan2)
RT_BINARY_FUNCTION(hypot)
RT_BINARY_FUNCTION(pow)
RT_FAST_FUNCTION(cos, f64, cos, "v", (rt_vf64 a), (a[lane]))
RT_VECTOR_FUNCTION(cos, f32, cosf, "v", (rt_vf32 a), (a[lane]))
RT_FAST_FUNCTION(sin, f64, sin, "v", (rt_vf64 a), (a[lane]))
RT_VECTOR_FUNCTION(sin, f32, sinf, "v", (rt_vf32 a), (a[lane]))
RT_VECTOR_FUNCTION(exp, f32, expf, "v", (rt_vf32 a), (a[lane]))
RT_VECTOR_FUNCTION(log, f32, logf, "v", (rt_vf32 a), (a[lane]))
RT_VECTOR_FUNCTION(any_exp, f64, exp, "v", (rt_vf64 a), (a[lane]))
RT_VECTOR_FUNCTION(any_log, f64, log, "v", (rt_vf64 a), (a[lane]))

/* ---- EXP and LOG of ordinary doubles: in line, and without tables, which need gathers ---- */

typedef uint64_t rt_vu64 RT_VECTOR_OF(uint64_t);

#define RT_LN2_HIGH 0x1.62e42fee00000p-1 /* its multiples by exponents are exact */
#define RT_LN2_LOW 0x1.a39ef35793c76p-33
#define RT_WHOLE_MAKER 0x1.8p52 /* a sum with it has the nearest integer in its lowest bits */

/* The cubic with these coefficients, given x and its square. */
#define RT_CUBIC(x, x2, c0, c1, c2, c3) (((c0) + (c1) * (x)) + (x2) * ((c2) + (c3) * (x)))

/* exp(k ln 2 + r) = 2^k exp(r), by Taylor's series. */
RT_INLINE rt_vf64 rt_exp_f64(rt_vf64 x)
{
    const rt_vf64 biased = x * 0x1.71547652b82fep0 + RT_WHOLE_MAKER, k = biased - RT_WHOLE_MAKER;
    const rt_vf64 r = x - k * RT_LN2_HIGH - k * RT_LN2_LOW, r2 = r * r, r4 = r2 * r2;
    const rt_vf64 tail =
        RT_CUBIC(r, r2, 1. / 2, 1. / 6, 1. / 24, 1. / 120) +
        r4 * (RT_CUBIC(r, r2, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880) +
              r4 * RT_CUBIC(r, r2, 1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800));
    const rt_vf64 result = (rt_vf64)((rt_vu64)(1 + (r + r2 * tail)) + ((rt_vu64)biased << 52));
    const rt_mask is_odd = ~rt_where(rt_abs_f64(x) < 700);

    return __builtin_expect(rt_any(is_odd), 0) ? rt_select_f64(is_odd, rt_any_exp_f64(x), result)
                                               : result;
}

#ifdef RT_REPRODUCIBLE
#define rt_log_f64 rt_any_log_f64
#else
/* log(2^k (1 + f)) = k ln 2 + 2 atanh(s), with s = f / (2 + f) and 1 + f within a factor of
 * sqrt(2) of 1.
 */
RT_INLINE rt_vf64 rt_log_f64(rt_vf64 x)
{
    const rt_vu64 one = (rt_vu64)rt_f64(1), least = (rt_vu64)rt_f64(0x1.6a09e667f3bcdp-1);
    const rt_vu64 exponent = ((rt_vu64)x + (one - least)) >> 52;
    const rt_vf64 k =
        (rt_vf64)(exponent | (rt_vu64)rt_f64(RT_WHOLE_MAKER)) - (RT_WHOLE_MAKER + 1023);
    const rt_vf64 m = (rt_vf64)((rt_vu64)x - (exponent << 52) + one), f = m - 1, s = f / (m + 1);
    const rt_vf64 z = s * s, z2 = z * z, z4 = z2 * z2;
    const rt_vf64 tail =
        RT_CUBIC(z, z2, 2. / 3, 2. / 5, 2. / 7, 2. / 9) +
        z4 * (RT_CUBIC(z, z2, 2. / 11, 2. / 13, 2. / 15, 2. / 17) + z4 * (2. / 19 + 2. / 21 * z));
    const rt_vf64 result = k * RT_LN2_HIGH + (f + (k * RT_LN2_LOW - s * (f - z * tail)));
    const rt_mask is_odd = ~rt_where((x > 0x1p-1020) & (x < 0x1p1020));

    return __builtin_expect(rt_any(is_odd), 0) ? rt_select_f64(is_odd, rt_any_log_f64(x), result)
                                               : result;
}
#endif

/* For loops that call libmvec, which keeps no register: there the constants of a polynomial in line
 * would live on the stack, at twice the time.
 */
#define RT_CALLED_FUNCTION(name)                                                                   \
    static __attribute__((noinline, const, unused)) rt_vf64 rt_called_##name##_f64(rt_vf64 x)      \
    {                                                                                              \
        return rt_##name##_f64(x);                                                                 \
    }

RT_CALLED_FUNCTION(exp)
RT_CALLED_FUNCTION(log)
#define rt_called_exp_f32 rt_exp_f32

/* ---- Signs and whole numbers ---- */

#define RT_TOWARDS_ZERO (_MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)

/* FLOOR, CEILING and NINT give reals here. */
#define RT_ROUNDING(T, bits, magnitude, whole_512, whole_256, whole)                               \
    RT_INLINE rt_v##T rt_sign_##T(rt_v##T a, rt_v##T b)                                            \
    {                                                                                              \
        return (rt_v##T)(((bits)a & magnitude) | ((bits)b & ~magnitude));                          \
    }                                                                                              \
    RT_INLINE rt_v##T rt_aint_##T(rt_v##T a)                                                       \
    {                                                                                              \
        return RT_BY_WIDTH(whole_512(a, RT_TOWARDS_ZERO), whole_256(a, RT_TOWARDS_ZERO),           \
                           ((rt_v##T){whole(a[0]), whole(a[1])}));                                 \
    }                                                                                              \
    RT_INLINE rt_v##T rt_floor_##T(rt_v##T a)                                                      \
    {                                                                                              \
        return rt_aint_##T(a) + rt_convert(rt_v##T, a < rt_aint_##T(a));                           \
    }                                                                                              \
    RT_INLINE rt_v##T rt_ceiling_##T(rt_v##T a)                                                    \
    {                                                                                              \
        return -rt_floor_##T(-a);                                                                  \
    }                                                                                              \
    RT_INLINE rt_v##T rt_anint_##T(rt_v##T a)                                                      \
    {                                                                                              \
        const rt_v##T below = rt_aint_##T(rt_abs_##T(a));                                          \
        return rt_sign_##T(below - rt_convert(rt_v##T, 2 * (rt_abs_##T(a) - below) >= 1), a);      \
    }                                                                                              \
    RT_INLINE rt_v##T rt_nint_##T(rt_v##T a)                                                       \
    {                                                                                              \
        return rt_anint_##T(a);                                                                    \
    }

RT_ROUNDING(f64, rt_vi64, INT64_MAX, _mm512_roundscale_pd, _mm256_round_pd, __builtin_trunc)
RT_ROUNDING(f32, rt_vi32, INT32_MAX, _mm256_round_ps, _mm_round_ps, __builtin_truncf)

/* ---- Bits ---- */

#define RT_BITS(T, width)                                                                          \
    typedef uint##width##_t rt_unsigned_v##T RT_VECTOR_OF(uint##width##_t);                        \
    RT_INLINE rt_v##T rt_sign_##T(rt_v##T a, rt_v##T b)                                            \
    {                                                                                              \
        return (rt_abs_##T(a) ^ (b < 0)) - (b < 0);                                                \
    }                                                                                              \
    RT_INLINE rt_v##T rt_iand_##T(rt_v##T a, rt_v##T b)                                            \
    {                                                                                              \
        return a & b;                                                                              \
    }                                                                                              \
    RT_INLINE rt_v##T rt_ior_##T(rt_v##T a, rt_v##T b)                                             \
    {                                                                                              \
        return a | b;                                                                              \
    }                                                                                              \
    RT_INLINE rt_v##T rt_ieor_##T(rt_v##T a, rt_v##T b)                                            \
    {                                                                                              \
        return a ^ b;                                                                              \
    }                                                                                              \
    RT_INLINE rt_v##T rt_not_##T(rt_v##T a)                                                        \
    {                                                                                              \
        return ~a;                                                                                 \
    }                                                                                              \
    RT_INLINE rt_v##T rt_ishft_##T(rt_v##T a, rt_v##T by)                                          \
    {                                                                                              \
        const rt_unsigned_v##T all = (rt_unsigned_v##T)a;                                          \
        const rt_v##T distance = rt_abs_##T(by), left = by > 0;                                    \
        const rt_unsigned_v##T safe = (rt_unsigned_v##T)distance % width;                          \
        return (((rt_v##T)(all << safe) & left) | ((rt_v##T)(all >> safe) & ~left)) &              \
               (distance < width);                                                                 \
    }

RT_BITS(i64, 64)
RT_BITS(i32, 32)

// NOLINTEND(bugprone-macro-parentheses)

#endif
