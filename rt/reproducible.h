/* What a program that defines RT_REPRODUCIBLE adds to rt/hpf.h.
 *
 * Scalar code takes EXP, SIN and COS of doubles from the vector functions. The others have exact
 * cases that programs rely on, as in int(log10(x)), so there the vectors call the scalar ones.
 */
#ifndef RT_REPRODUCIBLE_H
#define RT_REPRODUCIBLE_H

#include "rt/simd_complex.h"
#include "rt/simd_tally.h"

#define exp(x) rt_exp_f64(rt_f64(x))[0]
#define sin(x) rt_sin_f64(rt_f64(x))[0]
#define cos(x) rt_cos_f64(rt_f64(x))[0]

/* The complex EXP of vectors is made of those, so scalars go through it too. */
#define cexp(z) rt_lane_c64(rt_exp_c64(rt_c64(z)), 0)
#define cexpf(z) rt_lane_c32(rt_exp_c32(rt_c32(z)), 0)

#endif
