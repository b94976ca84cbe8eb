/* REAL(16) and COMPLEX(16). Their functions are libquadmath's, as in gfortran, and have the names
 * that <math.h> gives them for doubles, after "rt_quad_".
 */
#ifndef RT_FORTRAN_QUAD_H
#define RT_FORTRAN_QUAD_H

#ifdef __x86_64__
typedef __float128 rt_quad;
typedef _Complex float __attribute__((mode(TC))) rt_complex_quad;
#define RT_QUAD_SUFFIX "q"
#else
typedef long double rt_quad;
typedef _Complex long double rt_complex_quad;
#define RT_QUAD_SUFFIX "l"
#endif

#define RT_COMPLEX_QUAD(x, y) __builtin_complex((rt_quad)(x), (rt_quad)(y))
#define RT_QUAD_MANT_DIG 113
#define RT_QUAD_MIN ((rt_quad)0x1p-16382L)

#define RT_QUAD_FUNCTION(result, name, ...)                                                        \
    result rt_quad_##name(__VA_ARGS__) __asm__(#name RT_QUAD_SUFFIX)
#define RT_QUAD_REAL(name) RT_QUAD_FUNCTION(rt_quad, name, rt_quad x)
#define RT_QUAD_BOTH(name)                                                                         \
    RT_QUAD_REAL(name);                                                                            \
    RT_QUAD_FUNCTION(rt_complex_quad, c##name, rt_complex_quad z)

RT_QUAD_BOTH(acos);
RT_QUAD_BOTH(acosh);
RT_QUAD_BOTH(asin);
RT_QUAD_BOTH(asinh);
RT_QUAD_BOTH(atan);
RT_QUAD_BOTH(atanh);
RT_QUAD_BOTH(cos);
RT_QUAD_BOTH(cosh);
RT_QUAD_BOTH(exp);
RT_QUAD_BOTH(log);
RT_QUAD_BOTH(sin);
RT_QUAD_BOTH(sinh);
RT_QUAD_BOTH(sqrt);
RT_QUAD_BOTH(tan);
RT_QUAD_BOTH(tanh);
RT_QUAD_REAL(ceil);
RT_QUAD_REAL(erf);
RT_QUAD_REAL(erfc);
RT_QUAD_REAL(fabs);
RT_QUAD_REAL(floor);
RT_QUAD_REAL(j0);
RT_QUAD_REAL(j1);
RT_QUAD_REAL(lgamma);
RT_QUAD_REAL(log10);
RT_QUAD_REAL(round);
RT_QUAD_REAL(tgamma);
RT_QUAD_REAL(trunc);
RT_QUAD_REAL(y0);
RT_QUAD_REAL(y1);
RT_QUAD_FUNCTION(rt_quad, atan2, rt_quad x, rt_quad y);
RT_QUAD_FUNCTION(rt_quad, copysign, rt_quad x, rt_quad y);
RT_QUAD_FUNCTION(rt_quad, fmod, rt_quad x, rt_quad y);
RT_QUAD_FUNCTION(rt_quad, hypot, rt_quad x, rt_quad y);
RT_QUAD_FUNCTION(rt_quad, nextafter, rt_quad x, rt_quad y);
RT_QUAD_FUNCTION(rt_quad, pow, rt_quad x, rt_quad y);
RT_QUAD_FUNCTION(rt_quad, frexp, rt_quad x, int *exponent);
RT_QUAD_FUNCTION(rt_quad, scalbln, rt_quad x, long exponent);
RT_QUAD_FUNCTION(rt_quad, jn, int n, rt_quad x);
RT_QUAD_FUNCTION(rt_quad, yn, int n, rt_quad x);
RT_QUAD_FUNCTION(rt_quad, cabs, rt_complex_quad z);
RT_QUAD_FUNCTION(rt_quad, cimag, rt_complex_quad z);
RT_QUAD_FUNCTION(rt_complex_quad, conj, rt_complex_quad z);
RT_QUAD_FUNCTION(rt_complex_quad, cpow, rt_complex_quad z, rt_complex_quad exponent);
rt_quad rt_quad_powi(rt_quad x, int n) __asm__("__powitf2");

#endif
