/* The numeric and bit intrinsics that C lacks, as rt_NAME_TYPE with the standard's arguments.
 * TYPE is that of the first argument: i1, i2, i4, i8, r4, r8, r10, r16, c4, c8, c10 or c16.
 */
#ifndef RT_FORTRAN_NUMERIC_H
#define RT_FORTRAN_NUMERIC_H

#include "rt/fortran/quad.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses)

/* rt_unsigned_power: x ** n by repeated squaring, in the order that gives gfortran's rounding. */
#define RT_DEFINE_UNSIGNED_POWER(suffix, T)                                                        \
    static inline T rt_unsigned_power_##suffix(T x, uint64_t n)                                    \
    {                                                                                              \
        T result = n & 1U ? x : 1;                                                                 \
                                                                                                   \
        while (n >>= 1) {                                                                          \
            x *= x;                                                                                \
            if (n & 1U)                                                                            \
                result *= x;                                                                       \
        }                                                                                          \
        return result;                                                                             \
    }

#define RT_DEFINE_SIGNED_POWER(name, suffix, T)                                                    \
    RT_DEFINE_UNSIGNED_POWER(suffix, T)                                                            \
    static inline T rt_##name##_##suffix(T x, int64_t n)                                           \
    {                                                                                              \
        return n < 0 ? rt_unsigned_power_##suffix(1 / x, -(uint64_t)n)                             \
                     : rt_unsigned_power_##suffix(x, (uint64_t)n);                                 \
    }

RT_DEFINE_UNSIGNED_POWER(u8, uint64_t)

/* Whether "b" gives way to "a" although it is not beaten. For an extreme that does not depend on
 * the order of the values, a NaN gives way, and -0 is less than +0.
 */
#ifdef RT_REPRODUCIBLE
#define RT_YIELDS(a, b, is_min)                                                                    \
    ((b) != (b) || ((a) == (b) && !__builtin_signbit((double)(b)) == (is_min)))
#else
#define RT_YIELDS(a, b, is_min) false
#endif

/* Whether a power of a real must round as in a vector, rather than as in gfortran. */
#ifdef RT_REPRODUCIBLE
#define RT_AS_VECTORS_DO true
#else
#define RT_AS_VECTORS_DO false
#endif

#define RT_DEFINE_ORDERED(suffix, T)                                                               \
    static inline T rt_max_##suffix(T a, T b)                                                      \
    {                                                                                              \
        return a > b || RT_YIELDS(a, b, false) ? a : b;                                            \
    }                                                                                              \
    static inline T rt_min_##suffix(T a, T b)                                                      \
    {                                                                                              \
        return a < b || RT_YIELDS(a, b, true) ? a : b;                                             \
    }                                                                                              \
    static inline T rt_dim_##suffix(T x, T y)                                                      \
    {                                                                                              \
        return x > y ? (T)(x - y) : 0;                                                             \
    }

#define RT_DEFINE_INTEGER(suffix, T)                                                               \
    RT_DEFINE_ORDERED(suffix, T)                                                                   \
    static inline T rt_abs_##suffix(T a)                                                           \
    {                                                                                              \
        return a < 0 ? (T)-a : a;                                                                  \
    }                                                                                              \
    static inline T rt_sign_##suffix(T a, T b)                                                     \
    {                                                                                              \
        return (a < 0) == (b < 0) ? a : (T)-a;                                                     \
    }                                                                                              \
    static inline T rt_mod_##suffix(T a, T p)                                                      \
    {                                                                                              \
        return (T)(a % p);                                                                         \
    }                                                                                              \
    static inline T rt_modulo_##suffix(T a, T p)                                                   \
    {                                                                                              \
        T rest = (T)(a % p);                                                                       \
                                                                                                   \
        return (p > 0 ? rest < 0 : rest > 0) ? (T)(rest + p) : rest;                               \
    }                                                                                              \
    static inline T rt_power_##suffix(T x, int64_t n)                                              \
    {                                                                                              \
        if (n < 0 && x != 1 && x != -1)                                                            \
            return 0;                                                                              \
        return (T)rt_unsigned_power_u8((uint64_t)x, n < 0 ? (uint64_t)n & 1U : (uint64_t)n);       \
    }

/* U is T without a sign. A shift may be as long as the word. */
#define RT_DEFINE_SHIFTS(suffix, T, U, bits)                                                       \
    static inline T rt_shiftl_##suffix(T i, int64_t shift)                                         \
    {                                                                                              \
        return shift < bits ? (T)((uint64_t)i << shift) : 0;                                       \
    }                                                                                              \
    static inline T rt_shiftr_##suffix(T i, int64_t shift)                                         \
    {                                                                                              \
        return shift < bits ? (T)((U)i >> shift) : 0;                                              \
    }                                                                                              \
    static inline T rt_shifta_##suffix(T i, int64_t shift)                                         \
    {                                                                                              \
        return (T)(i >> (shift < bits ? shift : bits - 1));                                        \
    }                                                                                              \
    static inline T rt_ishft_##suffix(T i, int64_t shift)                                          \
    {                                                                                              \
        return shift < 0 ? rt_shiftr_##suffix(i, -shift) : rt_shiftl_##suffix(i, shift);           \
    }                                                                                              \
    static inline T rt_dshiftl_##suffix(T i, T j, int64_t shift)                                   \
    {                                                                                              \
        return (T)(rt_shiftl_##suffix(i, shift) | rt_shiftr_##suffix(j, bits - shift));            \
    }                                                                                              \
    static inline T rt_dshiftr_##suffix(T i, T j, int64_t shift)                                   \
    {                                                                                              \
        return rt_dshiftl_##suffix(i, j, bits - shift);                                            \
    }                                                                                              \
    /* The suffix of MASKL and MASKR is that of the result. */                                     \
    static inline T rt_maskl_##suffix(int64_t i)                                                   \
    {                                                                                              \
        return rt_shiftl_##suffix(-1, bits - i);                                                   \
    }                                                                                              \
    static inline T rt_maskr_##suffix(int64_t i)                                                   \
    {                                                                                              \
        return rt_shiftr_##suffix(-1, bits - i);                                                   \
    }

#define RT_DEFINE_BIT_FIELDS(suffix, T)                                                            \
    static inline T rt_merge_bits_##suffix(T i, T j, T mask)                                       \
    {                                                                                              \
        return (T)((i & mask) | (j & ~mask));                                                      \
    }                                                                                              \
    static inline T rt_ibits_##suffix(T i, int64_t pos, int64_t len)                               \
    {                                                                                              \
        return (T)(rt_shiftr_##suffix(i, pos) & rt_maskr_##suffix(len));                           \
    }                                                                                              \
    static inline bool rt_btest_##suffix(T i, int64_t pos)                                         \
    {                                                                                              \
        return rt_ibits_##suffix(i, pos, 1) != 0;                                                  \
    }                                                                                              \
    static inline T rt_ibset_##suffix(T i, int64_t pos)                                            \
    {                                                                                              \
        return (T)(i | rt_shiftl_##suffix(1, pos));                                                \
    }                                                                                              \
    static inline T rt_ibclr_##suffix(T i, int64_t pos)                                            \
    {                                                                                              \
        return (T)(i & ~rt_shiftl_##suffix(1, pos));                                               \
    }                                                                                              \
    /* The new value of "to". */                                                                   \
    static inline T rt_mvbits_##suffix(T from, int64_t frompos, int64_t len, T to, int64_t topos)  \
    {                                                                                              \
        return rt_merge_bits_##suffix(                                                             \
            rt_shiftl_##suffix(rt_ibits_##suffix(from, frompos, len), topos), to,                  \
            rt_shiftl_##suffix(rt_maskr_##suffix(len), topos));                                    \
    }                                                                                              \
    static inline T rt_ishftc_##suffix(T i, int64_t shift, int64_t size)                           \
    {                                                                                              \
        T field = rt_ibits_##suffix(i, 0, size);                                                   \
        int64_t left = shift < 0 ? shift + size : shift;                                           \
        T turned = (T)(rt_shiftl_##suffix(field, left) | rt_shiftr_##suffix(field, size - left));  \
                                                                                                   \
        return rt_merge_bits_##suffix(turned, i, rt_maskr_##suffix(size));                         \
    }

#define RT_DEFINE_BIT_COUNTS(suffix, T, U, bits)                                                   \
    static inline int rt_leadz_##suffix(T i)                                                       \
    {                                                                                              \
        return i ? __builtin_clzll((U)i) - (64 - bits) : bits;                                     \
    }                                                                                              \
    static inline T rt_ilen_##suffix(T i)                                                          \
    {                                                                                              \
        return (T)(bits - rt_leadz_##suffix(i < 0 ? (T)~i : i));                                   \
    }                                                                                              \
    static inline int rt_trailz_##suffix(T i)                                                      \
    {                                                                                              \
        return i ? __builtin_ctzll((U)i) : bits;                                                   \
    }                                                                                              \
    static inline int rt_popcnt_##suffix(T i)                                                      \
    {                                                                                              \
        return __builtin_popcountll((U)i);                                                         \
    }                                                                                              \
    static inline int rt_poppar_##suffix(T i)                                                      \
    {                                                                                              \
        return __builtin_parityll((U)i);                                                           \
    }                                                                                              \
    /* What BGE, BGT, BLE and BLT compare. */                                                      \
    static inline uint64_t rt_unsigned_##suffix(T i)                                               \
    {                                                                                              \
        return (U)i;                                                                               \
    }

#define RT_DEFINE_INTEGER_KIND(suffix, bits)                                                       \
    RT_DEFINE_INTEGER(suffix, int##bits##_t)                                                       \
    RT_DEFINE_SHIFTS(suffix, int##bits##_t, uint##bits##_t, bits)                                  \
    RT_DEFINE_BIT_FIELDS(suffix, int##bits##_t)                                                    \
    RT_DEFINE_BIT_COUNTS(suffix, int##bits##_t, uint##bits##_t, bits)

/* F(name) is the function of <math.h> for T. */
#define RT_MATH_4(name) __builtin_##name##f
#define RT_MATH_8(name) __builtin_##name
#define RT_MATH_10(name) __builtin_##name##l
#define RT_MATH_16(name) rt_quad_##name

#define RT_DEFINE_REAL(suffix, T, F)                                                               \
    RT_DEFINE_ORDERED(suffix, T)                                                                   \
    RT_DEFINE_SIGNED_POWER(power_by_squaring, suffix, T)                                           \
    static inline T rt_abs_##suffix(T a)                                                           \
    {                                                                                              \
        return F(fabs)(a);                                                                         \
    }                                                                                              \
    static inline T rt_sign_##suffix(T a, T b)                                                     \
    {                                                                                              \
        return F(copysign)(a, b);                                                                  \
    }                                                                                              \
    static inline T rt_mod_##suffix(T a, T p)                                                      \
    {                                                                                              \
        return F(fmod)(a, p);                                                                      \
    }                                                                                              \
    static inline T rt_modulo_##suffix(T a, T p)                                                   \
    {                                                                                              \
        T rest = F(fmod)(a, p);                                                                    \
                                                                                                   \
        if (rest == 0)                                                                             \
            return F(copysign)(0, p);                                                              \
        return (a < 0) != (p < 0) ? rest + p : rest;                                               \
    }                                                                                              \
    static inline T rt_power_##suffix(T x, int64_t n)                                              \
    {                                                                                              \
        if (RT_AS_VECTORS_DO)                                                                      \
            return rt_power_by_squaring_##suffix(x, n);                                            \
        if (n == (int)n)                                                                           \
            return F(powi)(x, (int)n);                                                             \
        return F(pow)(x, (T)(n - n % 2)) * F(powi)(x, (int)(n % 2));                               \
    }                                                                                              \
    T rt_erfc_scaled_##suffix(T x) __asm__("_gfortran_erfc_scaled_" #suffix);

/* The parts of the model number x = fraction * 2 ** exponent. MODEL starts <float.h>'s names. */
#define RT_DEFINE_MODEL(suffix, T, F, MODEL)                                                       \
    static inline int rt_exponent_##suffix(T x)                                                    \
    {                                                                                              \
        int exponent = INT32_MAX;                                                                  \
                                                                                                   \
        if (__builtin_isfinite(x))                                                                 \
            (void)F(frexp)(x, &exponent);                                                          \
        return exponent;                                                                           \
    }                                                                                              \
    static inline T rt_fraction_##suffix(T x)                                                      \
    {                                                                                              \
        int exponent = 0;                                                                          \
                                                                                                   \
        return __builtin_isfinite(x) ? F(frexp)(x, &exponent) : (T)__builtin_nan("");              \
    }                                                                                              \
    static inline T rt_scale_##suffix(T x, int64_t i)                                              \
    {                                                                                              \
        return F(scalbln)(x, i);                                                                   \
    }                                                                                              \
    static inline T rt_set_exponent_##suffix(T x, int64_t i)                                       \
    {                                                                                              \
        return rt_scale_##suffix(rt_fraction_##suffix(x), i);                                      \
    }                                                                                              \
    static inline T rt_rrspacing_##suffix(T x)                                                     \
    {                                                                                              \
        return rt_set_exponent_##suffix(rt_abs_##suffix(x), MODEL##_MANT_DIG);                     \
    }                                                                                              \
    static inline T rt_spacing_##suffix(T x)                                                       \
    {                                                                                              \
        if (!__builtin_isfinite(x))                                                                \
            return (T)__builtin_nan("");                                                           \
        T spacing = rt_scale_##suffix(1, rt_exponent_##suffix(x) - MODEL##_MANT_DIG);              \
                                                                                                   \
        return x == 0 ? MODEL##_MIN : rt_max_##suffix(spacing, MODEL##_MIN);                       \
    }                                                                                              \
    static inline T rt_nearest_##suffix(T x, long double s)                                        \
    {                                                                                              \
        return F(nextafter)(x, F(copysign)(__builtin_inf(), (T)s));                                \
    }

#define RT_DEFINE_REAL_KIND(kind, T, COMPLEX, MODEL)                                               \
    RT_DEFINE_REAL(r##kind, T, RT_MATH_##kind)                                                     \
    RT_DEFINE_MODEL(r##kind, T, RT_MATH_##kind, MODEL)                                             \
    RT_DEFINE_SIGNED_POWER(power, c##kind, COMPLEX)

// NOLINTEND(bugprone-macro-parentheses)

RT_DEFINE_INTEGER_KIND(i1, 8)
RT_DEFINE_INTEGER_KIND(i2, 16)
RT_DEFINE_INTEGER_KIND(i4, 32)
RT_DEFINE_INTEGER_KIND(i8, 64)
RT_DEFINE_REAL_KIND(4, float, float _Complex, FLT)
RT_DEFINE_REAL_KIND(8, double, double _Complex, DBL)
RT_DEFINE_REAL_KIND(10, long double, long double _Complex, LDBL)
RT_DEFINE_REAL_KIND(16, rt_quad, rt_complex_quad, RT_QUAD)

/* For "x = max(x, y)". GCC vectorises such a loop only if it has seen the comparison as one without
 * NaNs, and Fortran leaves their effect open.
 */
#ifdef __clang__
#define RT_WITHOUT_NANS always_inline
#else
#define RT_WITHOUT_NANS always_inline, optimize("finite-math-only", "no-signed-zeros")
#endif
#define RT_DEFINE_RUNNING(name, T, beats)                                                          \
    static inline __attribute__((RT_WITHOUT_NANS)) T rt_running_##name(T a, T b)                   \
    {                                                                                              \
        return a beats b ? a : b;                                                                  \
    }
RT_DEFINE_RUNNING(max_r4, float, >)
RT_DEFINE_RUNNING(max_r8, double, >)
RT_DEFINE_RUNNING(min_r4, float, <)
RT_DEFINE_RUNNING(min_r8, double, <)

/* NULL stands for an absent argument. */
int32_t rt_selected_char_kind(int64_t length,
                              const char *name) __asm__("_gfortran_selected_char_kind");
int32_t rt_selected_int_kind(const int32_t *r) __asm__("_gfortran_selected_int_kind");
int32_t rt_selected_real_kind(const int32_t *p, const int32_t *r,
                              const int32_t *radix) __asm__("_gfortran_selected_real_kind2008");

#endif
