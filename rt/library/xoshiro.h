/* libgfortran's generator, xoshiro256**, which can also jump any distance ahead. */
#ifndef RT_LIBRARY_XOSHIRO_H
#define RT_LIBRARY_XOSHIRO_H

#include <stdint.h>

enum { RT_XOSHIRO_WORDS = 4 };

struct rt_xoshiro {
    uint64_t word[RT_XOSHIRO_WORDS];
};

/* The state that libgfortran's RANDOM_NUMBER draws from. */
struct rt_xoshiro rt_xoshiro_get(void);
void rt_xoshiro_put(struct rt_xoshiro state);

/* Pass over "n" reals of this kind. */
void rt_xoshiro_skip(struct rt_xoshiro *state, int64_t n, int kind);
/* Draw "n" reals of this kind, which lie "stride" elements apart. */
void rt_xoshiro_draw(struct rt_xoshiro *state, void *to, int64_t n, int64_t stride, int kind);

#endif
