/* Vectors of complex numbers, as a vector of real parts and one of imaginary parts.
 *
 * The type c64 has parts of type f64, and c32 of type f32. They have the functions that rt/simd.h
 * lists for every type, but for the extremes, and their operators are functions too.
 */
#ifndef RT_SIMD_COMPLEX_H
#define RT_SIMD_COMPLEX_H

#include "rt/simd_math.h"

/* Two vectors as they lie in memory hold the parts in turn. These pick the real parts from them,
 * and make the first of them from the parts.
 */
#define RT_EVEN_LANES (2 * rt_count_from(0))
#define RT_LANES_IN_TURN (rt_count_from(0) / 2 + rt_count_from(0) % 2 * RT_LANES)

/* Shuffles between the halves of an AVX vector are slow, so doubles move by halves. Return
 * whether that was done, for complex numbers of "size" bytes.
 */
RT_INLINE bool rt_load_by_halves(void *to, const void *from, unsigned size)
{
#if RT_LANES == 4
    if (size == 2 * sizeof(double)) {
        const double *parts = from;
        const __m256d even = _mm256_loadu2_m128d(parts + 4, parts);
        const __m256d odd = _mm256_loadu2_m128d(parts + 6, parts + 2);
        const __m256d result[] = {_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};

        __builtin_memcpy(to, result, sizeof result);
        return true;
    }
#endif
    (void)to, (void)from, (void)size;
    return false;
}

RT_INLINE bool rt_store_by_halves(void *to, const void *from, unsigned size)
{
#if RT_LANES == 4
    if (size == 2 * sizeof(double)) {
        double *parts = to;
        __m256d z[2];

        __builtin_memcpy(z, from, sizeof z);
        _mm256_storeu2_m128d(parts + 4, parts, _mm256_unpacklo_pd(z[0], z[1]));
        _mm256_storeu2_m128d(parts + 6, parts + 2, _mm256_unpackhi_pd(z[0], z[1]));
        return true;
    }
#endif
    (void)to, (void)from, (void)size;
    return false;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RT_COMPLEX_STORAGE(C, T, scalar, bits)                                                     \
    typedef struct {                                                                               \
        rt_v##T re, im;                                                                            \
    } rt_v##C;                                                                                     \
    RT_INLINE rt_v##C rt_make_##C(rt_v##T re, rt_v##T im)                                          \
    {                                                                                              \
        return (rt_v##C){re, im};                                                                  \
    }                                                                                              \
    RT_INLINE rt_v##C rt_##C(_Complex scalar value)                                                \
    {                                                                                              \
        return (rt_v##C){rt_##T(__real__ value), rt_##T(__imag__ value)};                          \
    }                                                                                              \
    RT_INLINE _Complex scalar rt_lane_##C(rt_v##C z, int lane)                                     \
    {                                                                                              \
        return __builtin_complex(z.re[lane], z.im[lane]);                                          \
    }                                                                                              \
    RT_INLINE rt_v##C rt_select_##C(rt_mask mask, rt_v##C a, rt_v##C b)                            \
    {                                                                                              \
        return (rt_v##C){rt_select_##T(mask, a.re, b.re), rt_select_##T(mask, a.im, b.im)};        \
    }                                                                                              \
    RT_INLINE rt_v##C rt_separate_##C(rt_v##T first, rt_v##T second)                               \
    {                                                                                              \
        const bits even = rt_convert(bits, RT_EVEN_LANES);                                         \
        return (rt_v##C){__builtin_shuffle(first, second, even),                                   \
                         __builtin_shuffle(first, second, even + 1)};                              \
    }                                                                                              \
    RT_INLINE rt_v##C rt_load_##C(const _Complex scalar *from)                                     \
    {                                                                                              \
        const scalar *parts = (const scalar *)from;                                                \
        rt_v##C z;                                                                                 \
        return rt_load_by_halves(&z, from, sizeof *from)                                           \
                   ? z                                                                             \
                   : rt_separate_##C(rt_load_##T(parts), rt_load_##T(parts + RT_LANES));           \
    }                                                                                              \
    RT_INLINE rt_v##C rt_load_some_##C(const _Complex scalar *from, rt_mask mask)                  \
    {                                                                                              \
        const scalar *parts = (const scalar *)from;                                                \
        return rt_separate_##C(rt_load_some_##T(parts, rt_half_doubled(mask, 0)),                  \
                               rt_load_some_##T(parts + RT_LANES, rt_half_doubled(mask, 1)));      \
    }                                                                                              \
    RT_INLINE rt_v##C rt_swap_##C(rt_v##C z, int width)                                            \
    {                                                                                              \
        return (rt_v##C){rt_swap_##T(z.re, width), rt_swap_##T(z.im, width)};                      \
    }                                                                                              \
    RT_INLINE void rt_store_##C(_Complex scalar *to, rt_v##C z, rt_mask mask)                      \
    {                                                                                              \
        const bits turns = rt_convert(bits, RT_LANES_IN_TURN);                                     \
        rt_store_##T((scalar *)to, __builtin_shuffle(z.re, z.im, turns),                           \
                     rt_half_doubled(mask, 0));                                                    \
        rt_store_##T((scalar *)to + RT_LANES, __builtin_shuffle(z.re, z.im, turns + RT_LANES / 2), \
                     rt_half_doubled(mask, 1));                                                    \
    }                                                                                              \
    RT_INLINE void rt_stream_##C(_Complex scalar *to, rt_v##C z, bool bypasses)                    \
    {                                                                                              \
        const bits turns = rt_convert(bits, RT_LANES_IN_TURN);                                     \
        if (!bypasses && rt_store_by_halves(to, &z, sizeof *to))                                   \
            return;                                                                                \
        rt_stream_##T((scalar *)to, __builtin_shuffle(z.re, z.im, turns), bypasses);               \
        rt_stream_##T((scalar *)to + RT_LANES,                                                     \
                      __builtin_shuffle(z.re, z.im, turns + RT_LANES / 2), bypasses);              \
    }                                                                                              \
    RT_INLINE void rt_store_all_##C(_Complex scalar *to, rt_v##C z)                                \
    {                                                                                              \
        rt_stream_##C(to, z, false);                                                               \
    }                                                                                              \
    RT_INLINE void rt_store_most_##C(_Complex scalar *to, rt_v##C z, rt_mask mask)                 \
    {                                                                                              \
        rt_store_##C(to, z, mask);                                                                 \
    }                                                                                              \
    RT_INLINE void rt_store_some_##C(_Complex scalar *to, rt_v##C z, rt_mask mask)                 \
    {                                                                                              \
        RT_IF_512(rt_store_##C(to, z, mask),                                                       \
                  RT_EACH_LANE if (mask[lane]) to[lane] = rt_lane_##C(z, lane));                   \
    }

#define RT_COMPLEX_ARITHMETIC(C, T, OTHER)                                                         \
    RT_INLINE rt_v##C rt_rekind_##C(rt_v##OTHER z)                                                 \
    {                                                                                              \
        return (rt_v##C){rt_convert(rt_v##T, z.re), rt_convert(rt_v##T, z.im)};                    \
    }                                                                                              \
    RT_INLINE rt_v##T rt_aimag_##C(rt_v##C z)                                                      \
    {                                                                                              \
        return z.im;                                                                               \
    }                                                                                              \
    RT_INLINE rt_v##T rt_abs_##C(rt_v##C z)                                                        \
    {                                                                                              \
        return rt_hypot_##T(z.re, z.im);                                                           \
    }                                                                                              \
    RT_INLINE rt_v##C rt_conjg_##C(rt_v##C z)                                                      \
    {                                                                                              \
        return (rt_v##C){z.re, -z.im};                                                             \
    }                                                                                              \
    RT_INLINE rt_v##C rt_negate_##C(rt_v##C z)                                                     \
    {                                                                                              \
        return (rt_v##C){-z.re, -z.im};                                                            \
    }                                                                                              \
    RT_INLINE rt_v##C rt_add_##C(rt_v##C a, rt_v##C b)                                             \
    {                                                                                              \
        return (rt_v##C){a.re + b.re, a.im + b.im};                                                \
    }                                                                                              \
    RT_INLINE rt_v##C rt_subtract_##C(rt_v##C a, rt_v##C b)                                        \
    {                                                                                              \
        return (rt_v##C){a.re - b.re, a.im - b.im};                                                \
    }                                                                                              \
    RT_INLINE rt_v##C rt_multiply_##C(rt_v##C a, rt_v##C b)                                        \
    {                                                                                              \
        return (rt_v##C){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};                    \
    }                                                                                              \
    /* By the ratio of the divisor's parts, as gfortran avoids overflow. */                        \
    RT_INLINE rt_v##C rt_divide_##C(rt_v##C a, rt_v##C b)                                          \
    {                                                                                              \
        const rt_mask is_steep = rt_where(rt_abs_##T(b.re) < rt_abs_##T(b.im));                    \
        const rt_v##C n = rt_select_##C(is_steep, (rt_v##C){a.im, -a.re}, a);                      \
        const rt_v##C d = rt_select_##C(is_steep, (rt_v##C){b.im, -b.re}, b);                      \
        const rt_v##T ratio = d.im / d.re, size = d.im * ratio + d.re;                             \
        return (rt_v##C){(n.im * ratio + n.re) / size, (n.im - n.re * ratio) / size};              \
    }                                                                                              \
    RT_INLINE rt_mask rt_equal_##C(rt_v##C a, rt_v##C b)                                           \
    {                                                                                              \
        return rt_where((a.re == b.re) & (a.im == b.im));                                          \
    }                                                                                              \
    RT_INLINE rt_mask rt_unequal_##C(rt_v##C a, rt_v##C b)                                         \
    {                                                                                              \
        return ~rt_equal_##C(a, b);                                                                \
    }                                                                                              \
    /* A real exponent gives a real, even if that overflows. */                                    \
    RT_INLINE rt_v##C rt_exp_##C(rt_v##C z)                                                        \
    {                                                                                              \
        const rt_v##T size = rt_called_exp_##T(z.re);                                              \
        return (rt_v##C){size * rt_cos_##T(z.im),                                                  \
                         rt_select_##T(rt_where(z.im == 0), z.im, size * rt_sin_##T(z.im))};       \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The first or second half of a mask, with each lane twice. */
RT_INLINE rt_mask rt_half_doubled(rt_mask mask, int half)
{
    return __builtin_shuffle(mask, (rt_count_from(0) + half * RT_LANES) / 2);
}

RT_COMPLEX_STORAGE(c64, f64, double, rt_vi64)
RT_COMPLEX_STORAGE(c32, f32, float, rt_vi32)
RT_COMPLEX_ARITHMETIC(c64, f64, c32)
RT_COMPLEX_ARITHMETIC(c32, f32, c64)

#endif
