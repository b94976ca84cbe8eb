/* Vectors of twice RT_LANES points, which fill the registers when the data is 4 bytes wide.
 *
 * The names are those of rt/simd.h with "x2" after them. A mask is an rt_vi32x2.
 */
#ifndef RT_SIMD_NARROW_H
#define RT_SIMD_NARROW_H

#include "rt/simd_math.h"

enum { RT_NARROW_LANES = 2 * RT_LANES };

#define RT_NARROW_OF(scalar) __attribute__((vector_size(RT_NARROW_LANES * sizeof(scalar))))

typedef float rt_vf32x2 RT_NARROW_OF(float);
typedef int32_t rt_vi32x2 RT_NARROW_OF(int32_t);

#define rt_convertx2(type, vector) __builtin_convertvector(vector, type)
#define rt_wherex2(comparison) (comparison)

#define RT_X86_F32X2(name) RT_IF_512(_mm512_##name##_ps, _mm256_##name##_ps)

RT_INLINE bool rt_anyx2(rt_vi32x2 mask)
{
    return RT_BY_WIDTH(_mm512_movepi32_mask((__m512i)mask), _mm256_movemask_ps((__m256)mask),
                       (mask[0] | mask[1] | mask[2] | mask[3])) != 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RT_DEFINE_NARROW(T, H, scalar)                                                             \
    RT_INLINE rt_v##H rt_half_##H(rt_v##T whole, int which)                                        \
    {                                                                                              \
        const union {                                                                              \
            rt_v##T whole;                                                                         \
            rt_v##H halves[2];                                                                     \
        } both = {whole};                                                                          \
        return both.halves[which];                                                                 \
    }                                                                                              \
    RT_INLINE rt_v##T rt_##T(scalar value)                                                         \
    {                                                                                              \
        return value - (rt_v##T){0};                                                               \
    }                                                                                              \
    RT_INLINE rt_v##T rt_select_##T(rt_vi32x2 mask, rt_v##T a, rt_v##T b)                          \
    {                                                                                              \
        return (rt_v##T)RT_BY_WIDTH(RT_MIX(rt_vi32x2, mask, a, b),                                 \
                                    _mm256_blendv_ps((__m256)b, (__m256)a, (__m256)mask),          \
                                    RT_MIX(rt_vi32x2, mask, a, b));                                \
    }                                                                                              \
    RT_INLINE rt_v##T rt_load_##T(const scalar *from)                                              \
    {                                                                                              \
        typedef rt_v##T unaligned __attribute__((aligned(sizeof(scalar))));                        \
        return *(const unaligned *)from;                                                           \
    }                                                                                              \
    /* Every lane is a point of the loop, but a condition may keep it within an array. */          \
    RT_INLINE rt_v##T rt_load_some_##T(const scalar *from, rt_vi32x2 mask)                         \
    {                                                                                              \
        rt_v##T result = {0};                                                                      \
        if (!rt_anyx2(~mask))                                                                      \
            return rt_load_##T(from);                                                              \
        for (int lane = 0; lane < RT_NARROW_LANES; lane++)                                         \
            result[lane] = mask[lane] ? from[lane] : 0;                                            \
        return result;                                                                             \
    }                                                                                              \
    RT_INLINE void rt_store_all_##T(scalar *to, rt_v##T value)                                     \
    {                                                                                              \
        typedef rt_v##T unaligned __attribute__((aligned(sizeof(scalar))));                        \
        *(unaligned *)to = value;                                                                  \
    }                                                                                              \
    RT_INLINE void rt_store_##T(scalar *to, rt_v##T value, rt_vi32x2 mask)                         \
    {                                                                                              \
        rt_store_all_##T(to, rt_select_##T(mask, value, rt_load_##T(to)));                         \
    }                                                                                              \
    RT_INLINE void rt_stream_##T(scalar *to, rt_v##T value, bool bypasses)                         \
    {                                                                                              \
        if (bypasses)                                                                              \
            RT_IF_AVX(RT_X86_F32X2(stream)((float *)to, (rt_vf32x2)value),                         \
                      rt_store_all_##T(to, value));                                                \
        else                                                                                       \
            rt_store_all_##T(to, value);                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

RT_DEFINE_NARROW(f32x2, f32, float)
RT_DEFINE_NARROW(i32x2, i32, int32_t)

RT_INLINE rt_vf32x2 rt_max_f32x2(rt_vf32x2 a, rt_vf32x2 b)
{
    return RT_IN_ANY_ORDER(f32x2, rt_vi32x2, &,
                           RT_IF_AVX(RT_X86_F32X2(max)(b, a), rt_select_f32x2(b > a, b, a)));
}

RT_INLINE rt_vf32x2 rt_min_f32x2(rt_vf32x2 a, rt_vf32x2 b)
{
    return RT_IN_ANY_ORDER(f32x2, rt_vi32x2, |,
                           RT_IF_AVX(RT_X86_F32X2(min)(b, a), rt_select_f32x2(b < a, b, a)));
}

RT_INLINE rt_vf32x2 rt_abs_f32x2(rt_vf32x2 a)
{
    return (rt_vf32x2)((rt_vi32x2)a & INT32_MAX);
}

RT_INLINE rt_vf32x2 rt_sqrt_f32x2(rt_vf32x2 a)
{
    return RT_IF_AVX(RT_X86_F32X2(sqrt)(a),
                     ((rt_vf32x2){__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]),
                                  __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])}));
}

#define RT_EXTREME_I32X2(which, a, b, plain)                                                       \
    RT_IF_512(RT_X86_EXTREME(_mm512, 32, which, a, b), plain)
RT_VECTOR_INTEGER(i32x2, RT_EXTREME_I32X2, a / b)

#define rt_iand_i32x2(a, b) ((a) & (b))
#define rt_ior_i32x2(a, b) ((a) | (b))
#define rt_ieor_i32x2(a, b) ((a) ^ (b))

#ifdef RT_LIBMVEC_f32
#define RT_NARROW_FUNCTION(name)                                                                   \
    rt_vf32x2 rt_##name##_f32x2(rt_vf32x2 a) __asm__(                                              \
        RT_BY_WIDTH("_ZGVeN16", "_ZGVdN8", "") "v_" #name "f") __attribute__((const));
#else
#define RT_NARROW_FUNCTION(name)                                                                   \
    RT_INLINE rt_vf32x2 rt_##name##_f32x2(rt_vf32x2 a)                                             \
    {                                                                                              \
        for (int lane = 0; lane < RT_NARROW_LANES; lane++)                                         \
            a[lane] = name##f(a[lane]);                                                            \
        return a;                                                                                  \
    }
#endif

RT_NARROW_FUNCTION(atan)
RT_NARROW_FUNCTION(cos)
RT_NARROW_FUNCTION(exp)
RT_NARROW_FUNCTION(log)
RT_NARROW_FUNCTION(sin)
RT_NARROW_FUNCTION(tan)
RT_NARROW_FUNCTION(tanh)

#endif
