/* Vectors of RT_LANES points, for the kernels of generated programs.
 *
 * Every type has the same number of lanes. A logical is an rt_mask, whose lanes are 0 or -1.
 */
#ifndef RT_SIMD_H
#define RT_SIMD_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define RT_LANES 8
#define RT_TWICE 0, 0, 1, 1, 2, 2, 3, 3
#define RT_TWICE_FROM_ODD 0, 1, 1, 2, 2, 3, 3, 4
#define RT_EVERY_OTHER 0, 2, 4, 6, 9, 11, 13, 15 /* of two vectors that overlap by one element */
#define RT_BY_WIDTH(for_512, for_256, for_128) for_512
#elif defined(__AVX__)
#define RT_LANES 4
#define RT_TWICE 0, 0, 1, 1
#define RT_TWICE_FROM_ODD 0, 1, 1, 2
#define RT_EVERY_OTHER 0, 2, 5, 7
#define RT_BY_WIDTH(for_512, for_256, for_128) for_256
#else
#define RT_LANES 2
#define RT_TWICE 0, 0
#define RT_TWICE_FROM_ODD 0, 1
#define RT_EVERY_OTHER 0, 3
#define RT_BY_WIDTH(for_512, for_256, for_128) for_128
#endif

#if RT_LANES > 2
#include <immintrin.h>
#endif

#define RT_INLINE static inline __attribute__((always_inline, unused))
#define RT_EACH_LANE for (int lane = 0; lane < RT_LANES; lane++)
#define RT_VECTOR_OF(scalar) __attribute__((vector_size(RT_LANES * sizeof(scalar))))

typedef double rt_vf64 RT_VECTOR_OF(double);
typedef float rt_vf32 RT_VECTOR_OF(float);
typedef int64_t rt_vi64 RT_VECTOR_OF(int64_t);
typedef int32_t rt_vi32 RT_VECTOR_OF(int32_t);
typedef uint32_t rt_unsigned_i32 RT_VECTOR_OF(uint32_t);
typedef rt_vi64 rt_mask;

#if RT_LANES > 2
typedef int32_t rt_halves RT_VECTOR_OF(int64_t);
#define RT_IS(type, other) __builtin_types_compatible_p(type, other)
#if RT_LANES == 4
#define RT_LIST_LANES(v) (v)[0], (v)[1], (v)[2], (v)[3]
#define rt_low_halves(v) __builtin_shufflevector((rt_halves)(v), (rt_halves)(v), 0, 2, 4, 6)
#else
#define RT_LIST_LANES(v) (v)[0], (v)[1], (v)[2], (v)[3], (v)[4], (v)[5], (v)[6], (v)[7]
#define rt_low_halves(v) ((rt_vi32)_mm512_cvtepi64_epi32((__m512i)(v)))
#endif

/* GCC's own conversions between widths take four to six instructions, and these one or two. */
#define rt_convert(type, vector)                                                                   \
    __extension__({                                                                                \
        __auto_type Rt_all = (vector);                                                             \
        sizeof(type) > sizeof Rt_all ? (type){RT_LIST_LANES(Rt_all)}                               \
        : RT_IS(type, rt_vi32) && RT_IS(__typeof__(Rt_all), rt_vi64)                               \
            ? __builtin_convertvector(rt_low_halves(__builtin_convertvector(Rt_all, rt_vi64)),     \
                                      type)                                                        \
            : __builtin_convertvector(Rt_all, type);                                               \
    })
#else
#define rt_convert(type, vector) __builtin_convertvector(vector, type)
#endif
/* The mask of a comparison of vectors. */
#define rt_where(comparison) rt_convert(rt_mask, comparison)

/* "pointer", of which the C compiler knows nothing. It then adds each offset to it as written,
 * instead of keeping a running address for each of the hundreds that a kernel may have.
 */
RT_INLINE void *rt_hidden(void *pointer)
{
    __asm__("" : "+r"(pointer));
    return pointer;
}

/* A value of 8 bytes on its way into one lane. AVX-512 would load it under a mask, and each such
 * load waits for the last, so that their cache misses cannot overlap.
 */
#if RT_LANES == 8
#define rt_for_lane(value)                                                                         \
    __extension__({                                                                                \
        __auto_type Rt_loaded = +(value);                                                          \
        __asm__("" : "+v"(Rt_loaded));                                                             \
        Rt_loaded;                                                                                 \
    })
#else
#define rt_for_lane(value) (value)
#endif

/* The first multiple of "size", a power of two, from "bytes" on. */
RT_INLINE void *rt_aligned(char *bytes, uintptr_t size)
{
    return bytes + (-(uintptr_t)bytes & (size - 1));
}

/* first, first + 1, ... */
RT_INLINE rt_vi64 rt_count_from(int64_t first)
{
    return first + RT_BY_WIDTH(((rt_vi64){0, 1, 2, 3, 4, 5, 6, 7}), ((rt_vi64){0, 1, 2, 3}),
                               ((rt_vi64){0, 1}));
}

/* The same as a constant vector of any type of integers. */
#define RT_COUNT_FROM(type, first)                                                                 \
    __extension__({                                                                                \
        type Rt_count = {0};                                                                       \
        _Pragma("GCC unroll 16") for (unsigned lane = 0; lane < sizeof(type) / sizeof Rt_count[0]; \
                                      lane++) Rt_count[lane] = (first) + lane;                     \
        Rt_count;                                                                                  \
    })

RT_INLINE bool rt_any(rt_mask mask)
{
    return RT_BY_WIDTH(_mm512_movepi64_mask((__m512i)mask), _mm256_movemask_pd((__m256d)mask),
                       (mask[0] | mask[1])) != 0;
}

#define rt_is_partial(mask) __builtin_expect(rt_any(~(mask)), false)

/* The greatest or least of the lanes of "mask", which has some. */
RT_INLINE int64_t rt_outermost(rt_vi64 values, rt_mask mask, bool is_greatest)
{
    int64_t result = is_greatest ? INT32_MIN : INT32_MAX;

    RT_EACH_LANE if (mask[lane] && (values[lane] > result) == is_greatest) result = values[lane];
    return result;
}

/* For each type T:
 *   rt_T(x)                        x in every lane
 *   rt_select_T(mask, a, b)        a where the mask is set, else b
 *   rt_max_T(a, b), rt_min_T(a, b) a where b is NaN
 *   rt_load_T(p)                   all lanes, which must be readable
 *   rt_load_some_T(p, mask)        only the lanes of the mask
 *   rt_swap_T(v, width)            neighbouring runs of "width" lanes change places
 *   rt_store_some_T(p, v, mask)    only the lanes of the mask
 *   rt_store_T(p, v, mask)         the other lanes may be rewritten with what they hold
 *   rt_store_most_T(p, v, mask)    the same, for a mask that is usually full
 *   rt_store_all_T(p, v)           all lanes
 *   rt_stream_T(p, v, bypasses)    the same, past the cache if "bypasses"; p is then aligned
 *   rt_load_even_T(p)              every other element
 *   rt_load_twice_T(p, n)          the elements n/2, (n+1)/2, ..., of which p is the first
 *   rt_pick_T(v, lanes)            the lanes of v with these numbers
 */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RT_DEFINE_VECTOR(T, scalar, bits, load_512, store_512, native, load_256, store_256,        \
                         blend_256, real_256)                                                      \
    typedef rt_v##T rt_unaligned_##T __attribute__((aligned(sizeof(scalar))));                     \
    RT_INLINE rt_v##T rt_##T(scalar value)                                                         \
    {                                                                                              \
        return value - (rt_v##T){0};                                                               \
    }                                                                                              \
    RT_INLINE rt_v##T rt_select_##T(rt_mask mask, rt_v##T a, rt_v##T b)                            \
    {                                                                                              \
        const bits chosen = rt_convert(bits, mask);                                                \
        return (rt_v##T)RT_BY_WIDTH(RT_MIX(bits, chosen, a, b),                                    \
                                    blend_256((real_256 RT_VECTOR_OF(scalar))b,                    \
                                              (real_256 RT_VECTOR_OF(scalar))a,                    \
                                              (real_256 RT_VECTOR_OF(scalar))chosen),              \
                                    RT_MIX(bits, chosen, a, b));                                   \
    }                                                                                              \
    RT_INLINE rt_v##T rt_load_##T(const scalar *from)                                              \
    {                                                                                              \
        return *(const rt_unaligned_##T *)from;                                                    \
    }                                                                                              \
    RT_INLINE rt_v##T rt_load_some_##T(const scalar *from, rt_mask mask)                           \
    {                                                                                              \
        rt_v##T result = {0};                                                                      \
        RT_BY_WIDTH(result = (rt_v##T)load_512(_mm512_movepi64_mask((__m512i)mask), from),         \
                    result =                                                                       \
                        (rt_v##T)load_256((const real_256 *)from, RT_NATIVE_MASK(bits, mask)),     \
                    RT_EACH_LANE if (mask[lane]) result[lane] = from[lane]);                       \
        return result;                                                                             \
    }                                                                                              \
    RT_INLINE void rt_store_##T(scalar *to, rt_v##T value, rt_mask mask)                           \
    {                                                                                              \
        RT_IF_512(store_512(to, _mm512_movepi64_mask((__m512i)mask), (native)value),               \
                  *(rt_unaligned_##T *)to = rt_select_##T(mask, value, rt_load_##T(to)));          \
    }                                                                                              \
    RT_INLINE void rt_store_all_##T(scalar *to, rt_v##T value)                                     \
    {                                                                                              \
        *(rt_unaligned_##T *)to = value;                                                           \
    }                                                                                              \
    RT_INLINE void rt_stream_##T(scalar *to, rt_v##T value, bool bypasses)                         \
    {                                                                                              \
        if (bypasses)                                                                              \
            RT_IF_AVX(RT_STREAM(real_256, to, value), rt_store_all_##T(to, value));                \
        else                                                                                       \
            rt_store_all_##T(to, value);                                                           \
    }                                                                                              \
    RT_INLINE void rt_store_most_##T(scalar *to, rt_v##T value, rt_mask mask)                      \
    {                                                                                              \
        if (RT_IF_512(true, rt_is_partial(mask)))                                                  \
            rt_store_##T(to, value, mask);                                                         \
        else                                                                                       \
            rt_store_all_##T(to, value);                                                           \
    }                                                                                              \
    RT_INLINE rt_v##T rt_load_even_##T(const scalar *from)                                         \
    {                                                                                              \
        return __builtin_shufflevector(rt_load_##T(from), rt_load_##T(from + RT_LANES - 1),        \
                                       RT_EVERY_OTHER);                                            \
    }                                                                                              \
    RT_INLINE rt_v##T rt_pick_##T(rt_v##T a, rt_vi64 lanes)                                        \
    {                                                                                              \
        return __builtin_shuffle(a, rt_convert(bits, lanes));                                      \
    }                                                                                              \
    RT_INLINE rt_v##T rt_load_twice_##T(const scalar *from, int64_t n)                             \
    {                                                                                              \
        if (__builtin_expect(n < 0, false))                                                        \
            return rt_pick_##T(rt_load_##T(from), rt_count_from(n) / 2 - n / 2);                   \
        return n & 1 ? __builtin_shufflevector(rt_load_##T(from), rt_load_##T(from),               \
                                               RT_TWICE_FROM_ODD)                                  \
                     : __builtin_shufflevector(rt_load_##T(from), rt_load_##T(from), RT_TWICE);    \
    }                                                                                              \
    RT_INLINE void rt_store_some_##T(scalar *to, rt_v##T value, rt_mask mask)                      \
    {                                                                                              \
        RT_BY_WIDTH(rt_store_##T(to, value, mask),                                                 \
                    store_256((real_256 *)to, RT_NATIVE_MASK(bits, mask),                          \
                              (real_256 RT_VECTOR_OF(scalar))value),                               \
                    RT_EACH_LANE if (mask[lane]) to[lane] = value[lane]);                          \
    }                                                                                              \
    RT_INLINE rt_v##T rt_swap_##T(rt_v##T a, int width)                                            \
    {                                                                                              \
        return rt_pick_##T(a, rt_count_from(0) ^ width);                                           \
    }

/* The extreme "plain", but as RT_YIELDS of rt/fortran/numeric.h has it. "op" joins two zeros. */
#ifdef RT_REPRODUCIBLE
#define RT_IN_ANY_ORDER(T, bits, op, plain)                                                        \
    ((rt_v##T)RT_MIX(bits, a != a, b, RT_MIX(bits, a == b, (bits)a op(bits) b, plain)))
#else
#define RT_IN_ANY_ORDER(T, bits, op, plain) plain
#endif

/* "x86" names the instruction for the type's vectors of this width. */
#define RT_VECTOR_REAL(T, bits, magnitude, root, x86)                                              \
    RT_INLINE rt_v##T rt_max_##T(rt_v##T a, rt_v##T b)                                             \
    {                                                                                              \
        return RT_IN_ANY_ORDER(T, bits, &,                                                         \
                               RT_IF_AVX(x86(max)(b, a), rt_select_##T(rt_where(b > a), b, a)));   \
    }                                                                                              \
    RT_INLINE rt_v##T rt_min_##T(rt_v##T a, rt_v##T b)                                             \
    {                                                                                              \
        return RT_IN_ANY_ORDER(T, bits, |,                                                         \
                               RT_IF_AVX(x86(min)(b, a), rt_select_##T(rt_where(b < a), b, a)));   \
    }                                                                                              \
    RT_INLINE rt_v##T rt_abs_##T(rt_v##T a)                                                        \
    {                                                                                              \
        return (rt_v##T)((bits)a & magnitude);                                                     \
    }                                                                                              \
    RT_INLINE rt_v##T rt_sqrt_##T(rt_v##T a)                                                       \
    {                                                                                              \
        return RT_IF_AVX(x86(sqrt)(a), ((rt_v##T){root(a[0]), root(a[1])}));                       \
    }

/* GCC does not find the instructions for the extremes of integers by itself. */
#define RT_X86_EXTREME(prefix, bits, which, a, b)                                                  \
    (__typeof__(a))prefix##_##which##_epi##bits((RT_LONG_LONGS(a))(a), (RT_LONG_LONGS(b))(b))
#define RT_LONG_LONGS(vector) long long __attribute__((vector_size(sizeof(vector))))
#define RT_EXTREME_I64(which, a, b, plain) RT_IF_512(RT_X86_EXTREME(_mm512, 64, which, a, b), plain)
#define RT_EXTREME_I32(which, a, b, plain)                                                         \
    RT_BY_WIDTH(RT_X86_EXTREME(_mm256, 32, which, a, b), RT_X86_EXTREME(_mm, 32, which, a, b),     \
                plain)

#define RT_VECTOR_INTEGER(T, extreme, quotient)                                                    \
    RT_INLINE rt_v##T rt_max_##T(rt_v##T a, rt_v##T b)                                             \
    {                                                                                              \
        return extreme(max, a, b, a ^ ((a ^ b) & (rt_v##T)(b > a)));                               \
    }                                                                                              \
    RT_INLINE rt_v##T rt_min_##T(rt_v##T a, rt_v##T b)                                             \
    {                                                                                              \
        return extreme(min, a, b, a ^ ((a ^ b) & (rt_v##T)(b < a)));                               \
    }                                                                                              \
    RT_INLINE rt_v##T rt_abs_##T(rt_v##T a)                                                        \
    {                                                                                              \
        return rt_max_##T(a, -a);                                                                  \
    }                                                                                              \
    RT_INLINE rt_v##T rt_quotient_##T(rt_v##T a, rt_v##T b)                                        \
    {                                                                                              \
        return __builtin_constant_p(b[0]) ? a / b : (quotient);                                    \
    }                                                                                              \
    RT_INLINE rt_v##T rt_mod_##T(rt_v##T a, rt_v##T b)                                             \
    {                                                                                              \
        return __builtin_constant_p(b[0]) ? a % b : a - b * (quotient);                            \
    }                                                                                              \
    RT_INLINE rt_v##T rt_modulo_##T(rt_v##T a, rt_v##T b)                                          \
    {                                                                                              \
        const rt_v##T rest = rt_mod_##T(a, b);                                                     \
        return rest + (b & (rt_v##T)((rest != 0) & ((rest ^ b) < 0)));                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* Narrow integers are rt_vi32 but in memory. rt_wrap_T(v) drops the bits that they lack. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RT_DEFINE_NARROW(T, scalar)                                                                \
    typedef scalar rt_packed_##T RT_VECTOR_OF(scalar) __attribute__((aligned(1)));                 \
    RT_INLINE rt_vi32 rt_wrap_##T(rt_vi32 a)                                                       \
    {                                                                                              \
        const int spare = 8 * (int)(sizeof(int32_t) - sizeof(scalar));                             \
        return (rt_vi32)((rt_unsigned_i32)a << spare) >> spare;                                    \
    }                                                                                              \
    RT_INLINE rt_vi32 rt_load_some_##T(const scalar *from, rt_mask mask)                           \
    {                                                                                              \
        rt_vi32 result = {0};                                                                      \
        RT_EACH_LANE if (mask[lane]) result[lane] = (int32_t)from[lane];                           \
        return result;                                                                             \
    }                                                                                              \
    RT_INLINE rt_vi32 rt_load_##T(const scalar *from)                                              \
    {                                                                                              \
        return rt_convert(rt_vi32, *(const rt_packed_##T *)from);                                  \
    }                                                                                              \
    RT_INLINE void rt_store_all_##T(scalar *to, rt_vi32 value)                                     \
    {                                                                                              \
        *(rt_packed_##T *)to = rt_convert(rt_packed_##T, value);                                   \
    }                                                                                              \
    RT_INLINE void rt_store_some_##T(scalar *to, rt_vi32 value, rt_mask mask)                      \
    {                                                                                              \
        RT_EACH_LANE if (mask[lane]) to[lane] = (scalar)value[lane];                               \
    }                                                                                              \
    RT_INLINE void rt_store_##T(scalar *to, rt_vi32 value, rt_mask mask)                           \
    {                                                                                              \
        rt_store_all_##T(to, rt_select_i32(mask, value, rt_load_##T(to)));                         \
    }                                                                                              \
    RT_INLINE void rt_store_most_##T(scalar *to, rt_vi32 value, rt_mask mask)                      \
    {                                                                                              \
        rt_store_##T(to, value, mask);                                                             \
    }                                                                                              \
    RT_INLINE void rt_stream_##T(scalar *to, rt_vi32 value, bool bypasses)                         \
    {                                                                                              \
        (void)bypasses;                                                                            \
        rt_store_all_##T(to, value);                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* A mask with lanes of the type "bits", as AVX takes it. */
#define RT_NATIVE_MASK(bits, mask)                                                                 \
    ((long long __attribute__((vector_size(sizeof(bits)))))rt_convert(bits, mask))

#define RT_MIX(bits, chosen, a, b) (((bits)(a) & (chosen)) | ((bits)(b) & ~(chosen)))

#define RT_IF_512(with_masks, without) RT_BY_WIDTH(with_masks, without, without)
#define RT_IF_AVX(with_avx, without) RT_BY_WIDTH(with_avx, with_avx, without)
#define RT_X86_F64(name) RT_IF_512(_mm512_##name##_pd, _mm256_##name##_pd)
#define RT_X86_F32(name) RT_IF_512(_mm256_##name##_ps, _mm_##name##_ps)

#define RT_STREAM(real, to, value)                                                                 \
    _Generic((real)0, double                                                                       \
             : RT_X86_F64(stream), float                                                           \
             : RT_X86_F32(stream))((real *)(to), (real RT_VECTOR_OF(real))(value))

/* Other cores may not see stores that bypassed the cache until this. */
RT_INLINE void rt_end_streams(bool bypassed)
{
    if (bypassed)
        RT_IF_AVX(_mm_sfence(), (void)0);
}

RT_DEFINE_VECTOR(f64, double, rt_vi64, _mm512_maskz_loadu_pd, _mm512_mask_storeu_pd, __m512d,
                 _mm256_maskload_pd, _mm256_maskstore_pd, _mm256_blendv_pd, double)
RT_DEFINE_VECTOR(f32, float, rt_vi32, _mm256_maskz_loadu_ps, _mm256_mask_storeu_ps, __m256,
                 _mm_maskload_ps, _mm_maskstore_ps, _mm_blendv_ps, float)
RT_DEFINE_VECTOR(i64, int64_t, rt_vi64, _mm512_maskz_loadu_epi64, _mm512_mask_storeu_epi64, __m512i,
                 _mm256_maskload_pd, _mm256_maskstore_pd, _mm256_blendv_pd, double)
RT_DEFINE_VECTOR(i32, int32_t, rt_vi32, _mm256_maskz_loadu_epi32, _mm256_mask_storeu_epi32, __m256i,
                 _mm_maskload_ps, _mm_maskstore_ps, _mm_blendv_ps, float)
RT_DEFINE_NARROW(i8, int8_t)
RT_DEFINE_NARROW(i16, int16_t)
RT_VECTOR_REAL(f64, rt_vi64, INT64_MAX, __builtin_sqrt, RT_X86_F64)
RT_VECTOR_REAL(f32, rt_vi32, INT32_MAX, __builtin_sqrtf, RT_X86_F32)
RT_VECTOR_INTEGER(i64, RT_EXTREME_I64, a / b)
/* No instruction divides vectors of integers, but doubles hold these exactly enough. */
RT_VECTOR_INTEGER(i32, RT_EXTREME_I32,
                  rt_convert(rt_vi32, rt_convert(rt_vf64, a) / rt_convert(rt_vf64, b)))

#endif
