/* What GCC has and clang lacks. A program for clang includes this before rt/hpf.h. */
#ifndef RT_CLANG_H
#define RT_CLANG_H

#include <complex.h>

#ifndef CMPLX
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif

/* The lanes of one vector, or of two in a row, that "positions" picks. */
#define RT_SHUFFLE_TWO(a, b, positions)                                                            \
    ({                                                                                             \
        const __auto_type rt_picks = (positions);                                                  \
        const __typeof__((a) + (a)) rt_both[] = {a, b};                                            \
        __typeof__((a) + (a)) rt_picked;                                                           \
        const int rt_n = sizeof rt_picked / sizeof rt_picked[0];                                   \
        for (int rt_lane = 0; rt_lane < rt_n; rt_lane++)                                           \
            rt_picked[rt_lane] = rt_both[rt_picks[rt_lane] / rt_n % 2][rt_picks[rt_lane] % rt_n];  \
        rt_picked;                                                                                 \
    })
#define RT_SHUFFLE_ONE(a, positions) RT_SHUFFLE_TWO(a, a, positions)
#define RT_FOURTH(first, second, third, fourth, ...) fourth
#define __builtin_shuffle(...) RT_FOURTH(__VA_ARGS__, RT_SHUFFLE_TWO, RT_SHUFFLE_ONE, )(__VA_ARGS__)

#define RT_BESSEL(T, f)                                                                            \
    T __builtin_j0##f(T x) __asm__("j0" #f);                                                       \
    T __builtin_j1##f(T x) __asm__("j1" #f);                                                       \
    T __builtin_y0##f(T x) __asm__("y0" #f);                                                       \
    T __builtin_y1##f(T x) __asm__("y1" #f);                                                       \
    T __builtin_jn##f(int n, T x) __asm__("jn" #f);                                                \
    T __builtin_yn##f(int n, T x) __asm__("yn" #f);
RT_BESSEL(float, f)
RT_BESSEL(double, )
RT_BESSEL(long double, l)

#endif
