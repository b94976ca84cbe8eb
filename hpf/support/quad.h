/* Real constants of every kind are held and folded in IEEE quadruple precision. */
#ifndef HPF_SUPPORT_QUAD_H
#define HPF_SUPPORT_QUAD_H

#include <glib.h>

#ifdef __x86_64__
typedef __float128 quad;
typedef _Complex float __attribute__((mode(TC))) complex_quad;
#else
typedef long double quad;
typedef _Complex long double complex_quad;
#endif

/* "value" rounded to a Fortran kind. */
quad quad_round(quad value, int kind);
/* The number of that kind that is nearest to a decimal text. */
quad quad_read(const char *text, int kind);
/* With the fewest digits that read back as the same value, and with a point or an exponent. The
 * caller frees it. */
char *quad_text(quad value, int kind);

/* The C library has these functions, but its headers declare them for GCC alone. */
#define QUAD_FUNCTION(result, name, ...) result quad_##name(__VA_ARGS__) __asm__(#name "f128")
#define QUAD_REAL(name) QUAD_FUNCTION(quad, name, quad x)
#define QUAD_BOTH(name)                                                                            \
    QUAD_REAL(name);                                                                               \
    QUAD_FUNCTION(complex_quad, c##name, complex_quad z)

QUAD_BOTH(acos);
QUAD_BOTH(acosh);
QUAD_BOTH(asin);
QUAD_BOTH(asinh);
QUAD_BOTH(atan);
QUAD_BOTH(atanh);
QUAD_BOTH(cos);
QUAD_BOTH(cosh);
QUAD_BOTH(exp);
QUAD_BOTH(log);
QUAD_BOTH(sin);
QUAD_BOTH(sinh);
QUAD_BOTH(sqrt);
QUAD_BOTH(tan);
QUAD_BOTH(tanh);
QUAD_REAL(ceil);
QUAD_REAL(erf);
QUAD_REAL(erfc);
QUAD_REAL(fabs);
QUAD_REAL(floor);
QUAD_REAL(lgamma);
QUAD_REAL(log10);
QUAD_REAL(tgamma);
QUAD_REAL(trunc);
quad quad_nearest_whole(quad x) __asm__("roundf128");
QUAD_FUNCTION(quad, atan2, quad x, quad y);
QUAD_FUNCTION(quad, copysign, quad x, quad y);
QUAD_FUNCTION(quad, fdim, quad x, quad y);
QUAD_FUNCTION(quad, fmax, quad x, quad y);
QUAD_FUNCTION(quad, fmod, quad x, quad y);
QUAD_FUNCTION(quad, hypot, quad x, quad y);
QUAD_FUNCTION(quad, nextafter, quad x, quad y);
QUAD_FUNCTION(quad, pow, quad x, quad y);
QUAD_FUNCTION(quad, frexp, quad x, int *exponent);
QUAD_FUNCTION(quad, ldexp, quad x, int exponent);
QUAD_FUNCTION(quad, cabs, complex_quad z);
QUAD_FUNCTION(complex_quad, conj, complex_quad z);
QUAD_FUNCTION(complex_quad, cpow, complex_quad z, complex_quad exponent);

#endif
