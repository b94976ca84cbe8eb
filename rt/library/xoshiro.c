/* A step is a linear map T on 256 bits. With p its characteristic polynomial over GF(2), the state
 * n steps ahead is (x^n mod p)(T) of the present one, which takes 256 steps.
 */
#include "rt/library/xoshiro.h"

#include "rt/fortran/libgfortran.h"
#include "rt/fortran/quad.h"

#include <stdbool.h>

enum { WORD_BITS = 64, DEGREE = RT_XOSHIRO_WORDS * WORD_BITS };
enum { MAX_STEPPED = 2 * DEGREE, N_REMEMBERED = 16 };

/* Bit i is the coefficient of x^i. */
typedef struct rt_xoshiro polynomial;

/* p less x^256. */
static const polynomial modulus = {
    {0x9d116f2bb0f0f001, 0x0280002bcefd1a5e, 0x04b4edcf26259f85, 0x0003c03c3f3ecb19}};
/* The seed that RANDOM_SEED gets and puts differs from the state by these bits. */
static const struct rt_xoshiro scrambling = {
    {0xbd0c5b6e50c2df49, 0xd46061cd46e1df38, 0xbb4f4d4ed6103544, 0x114a583d0756ad39}};

static inline void add_if(struct rt_xoshiro *sum, const struct rt_xoshiro *term, bool condition)
{
    for (int w = 0; w < RT_XOSHIRO_WORDS; w++)
        sum->word[w] ^= term->word[w] & -(uint64_t)condition;
}

static inline bool coefficient(const polynomial *p, int power)
{
    return p->word[power / WORD_BITS] >> power % WORD_BITS & 1;
}

/* The words "s" may be numbers or vectors. */
#define ROTATED(word, by) ((word) << (by) | (word) >> (WORD_BITS - (by)))
#define STEP(s, result)                                                                            \
    do {                                                                                           \
        const __typeof__(*(s)) by_five = (s)[1] + ((s)[1] << 2), shifted = (s)[1] << 17;           \
                                                                                                   \
        (result) = ROTATED(by_five, 7) + (ROTATED(by_five, 7) << 3);                               \
        (s)[2] ^= (s)[0];                                                                          \
        (s)[3] ^= (s)[1];                                                                          \
        (s)[1] ^= (s)[2];                                                                          \
        (s)[0] ^= (s)[3];                                                                          \
        (s)[2] ^= shifted;                                                                         \
        (s)[3] = ROTATED((s)[3], 45);                                                              \
    } while (0)

static inline uint64_t step(struct rt_xoshiro *state)
{
    uint64_t result;

    STEP(state->word, result);
    return result;
}

/* ---- libgfortran's state. A seed of 4-byte integers holds its halves in reverse order. ---- */

struct rt_xoshiro rt_xoshiro_get(void)
{
    uint32_t seed[2 * RT_XOSHIRO_WORDS];
    struct rt_descriptor1 vector =
        gf_vector_of(seed, RT_TYPE_INTEGER, sizeof *seed, 2L * RT_XOSHIRO_WORDS);
    struct rt_xoshiro state = scrambling;

    gf_random_seed_i4(NULL, NULL, &vector);
    for (int half = 0; half < 2 * RT_XOSHIRO_WORDS; half++)
        state.word[half / 2] ^= (uint64_t)seed[2 * RT_XOSHIRO_WORDS - 1 - half] << half % 2 * 32;
    return state;
}

void rt_xoshiro_put(struct rt_xoshiro state)
{
    uint32_t seed[2 * RT_XOSHIRO_WORDS];
    struct rt_descriptor1 vector =
        gf_vector_of(seed, RT_TYPE_INTEGER, sizeof *seed, 2L * RT_XOSHIRO_WORDS);

    add_if(&state, &scrambling, true);
    for (int half = 0; half < 2 * RT_XOSHIRO_WORDS; half++)
        seed[2 * RT_XOSHIRO_WORDS - 1 - half] = (uint32_t)(state.word[half / 2] >> half % 2 * 32);
    gf_random_seed_i4(NULL, &vector, NULL);
}

/* ---- Jumps ---- */

static inline void multiply_by_x(polynomial *p)
{
    const bool overflows = coefficient(p, DEGREE - 1);

    for (int w = RT_XOSHIRO_WORDS - 1; w >= 0; w--)
        p->word[w] = p->word[w] << 1 | (w > 0 ? p->word[w - 1] >> (WORD_BITS - 1) : 0);
    add_if(p, &modulus, overflows);
}

static polynomial power_of_x(int64_t n)
{
    if (n < WORD_BITS)
        return (polynomial){{UINT64_C(1) << n}};

    const polynomial root = power_of_x(n / 2);
    polynomial power = {{0}};

    for (int i = DEGREE - 1; i >= 0; i--) {
        multiply_by_x(&power);
        add_if(&power, &root, coefficient(&root, i));
    }
    if (n % 2)
        multiply_by_x(&power);
    return power;
}

/* The rows of a tile lie at a few distances from each other, which recur from call to call. */
static const polynomial *remembered_power(int64_t n)
{
    static struct {
        int64_t n;
        polynomial power;
    } known[N_REMEMBERED];
    static unsigned n_computed;

    for (int k = 0; k < N_REMEMBERED; k++)
        if (known[k].n == n)
            return &known[k].power;

    const unsigned oldest = n_computed++ % N_REMEMBERED;

    known[oldest].n = n;
    known[oldest].power = power_of_x(n);
    return &known[oldest].power;
}

void rt_xoshiro_skip(struct rt_xoshiro *state, int64_t n, int kind)
{
    struct rt_xoshiro now = *state, sum = {{0}};
    int64_t distance = kind == sizeof(rt_quad) ? 2 * n : n;

    if (distance <= MAX_STEPPED) {
        while (distance-- > 0)
            step(&now);
        *state = now;
        return;
    }

    const polynomial *power = remembered_power(distance);

    for (int i = 0; i < DEGREE; i++, step(&now))
        add_if(&sum, &now, coefficient(power, i));
    *state = sum;
}

static rt_quad draw_quad(struct rt_xoshiro *state)
{
    enum { UNUSED_BITS = 2 * WORD_BITS - RT_QUAD_MANT_DIG };
    const rt_quad high = (rt_quad)step(state) * 0x1p-64;

    return high + (rt_quad)(step(state) >> UNUSED_BITS << UNUSED_BITS) * 0x1p-128;
}

/* ---- Several runs at once, each in a lane that has jumped to its start ---- */

enum { N_LANES = 4, SHORTEST_RUN = 4096, RUN_STAGGER = 40 };

typedef uint64_t words __attribute__((vector_size(N_LANES * sizeof(uint64_t))));
typedef double doubles __attribute__((vector_size(N_LANES * sizeof(double))));
typedef int32_t integers __attribute__((vector_size(N_LANES * sizeof(int32_t))));
typedef float floats __attribute__((vector_size(N_LANES * sizeof(float))));

#ifdef __x86_64__
#define WITH_VECTORS __attribute__((target("avx2")))
#define HAS_VECTORS __builtin_cpu_supports("avx2")
#else
#define WITH_VECTORS
#define HAS_VECTORS true
#endif

WITH_VECTORS static void draw_runs(struct rt_xoshiro *state, char *to, int64_t run, int64_t stride,
                                   int kind)
{
    const words one = (words)((doubles){0} + 1), least_bit = (words)((doubles){0} + 0x1p-53);
    words s[RT_XOSHIRO_WORDS] = {0}, bits;

    for (int lane = 0; lane < N_LANES; lane++, rt_xoshiro_skip(state, run, kind))
        for (int w = 0; w < RT_XOSHIRO_WORDS; w++)
            s[w][lane] = state->word[w];
    for (int64_t i = 0; kind == sizeof(float) && i < run; i++) {
        STEP(s, bits);

        const floats x =
            __builtin_convertvector(__builtin_convertvector(bits >> 40, integers), floats) *
            0x1p-24F;

        for (int lane = 0; lane < N_LANES; lane++)
            ((float *)to)[(lane * run + i) * stride] = x[lane];
    }
    for (int64_t i = 0; kind == sizeof(double) && i < run; i++) {
        STEP(s, bits);

        /* 52 bits as the fraction of a number from 1 to 2, and then the last. */
        const doubles x =
            (doubles)(bits >> 12 | one) - 1 + (doubles)(-(bits >> 11 & 1) & least_bit);

        for (int lane = 0; lane < N_LANES; lane++)
            ((double *)to)[(lane * run + i) * stride] = x[lane];
    }
}

/* Draw most of the numbers, and return how many. Runs have few lengths, whose jumps are known. */
static int64_t draw_in_lanes(struct rt_xoshiro *state, char *to, int64_t n, int64_t stride,
                             int kind)
{
    int64_t drawn = 0;

    while (kind <= (int)sizeof(double) && n - drawn >= (int64_t)N_LANES * SHORTEST_RUN &&
           HAS_VECTORS) {
        const int bit = WORD_BITS - 1 - __builtin_clzll((uint64_t)(n - drawn) / N_LANES);
        const int64_t run = (INT64_C(1) << bit) - RUN_STAGGER;

        draw_runs(state, to + drawn * stride * kind, run, stride, kind);
        drawn += N_LANES * run;
    }
    return drawn;
}

/* A real takes as many of the highest bits as it has digits. */
void rt_xoshiro_draw(struct rt_xoshiro *state, void *to, int64_t n, int64_t stride, int kind)
{
    const int64_t drawn = draw_in_lanes(state, to, n, stride, kind);
    struct rt_xoshiro now = *state;

    for (int64_t i = drawn; i < n; i++)
        if (kind == sizeof(float))
            ((float *)to)[i * stride] = (float)(int64_t)(step(&now) >> 40) * 0x1p-24F;
        else if (kind == sizeof(double))
            ((double *)to)[i * stride] = (double)(int64_t)(step(&now) >> 11) * 0x1p-53;
        else if (kind == sizeof(rt_quad))
            ((rt_quad *)to)[i * stride] = draw_quad(&now);
        else
            ((long double *)to)[i * stride] = (long double)step(&now) * 0x1p-64L;
    *state = now;
}
