/* Transposes in vector registers, by square blocks of 8 or 4 elements of 8 or 4 bytes.
 *
 * A block of n rows is transposed by log2(n) rounds that each interleave row i with row i + n / 2.
 * Where an extent is not a multiple of the block, the last block overlaps the one before it.
 */
#include "rt/base/transpose.h"

#include <string.h>

enum { SMALL_BLOCK = 4, LARGE_BLOCK = 8 };

#ifdef __x86_64__
#define TARGET(features) __attribute__((target(features)))
#define SUPPORTS(features) __builtin_cpu_supports(features)
#else
#define TARGET(features)
#define SUPPORTS(features) false
#endif
#define ANY_TARGET

#define LOW_HALVES_4 0, 4, 1, 5
#define HIGH_HALVES_4 2, 6, 3, 7
#define LOW_HALVES_8 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_HALVES_8 4, 12, 5, 13, 6, 14, 7, 15

typedef void block_function(char *to, int64_t to_pitch, const char *from, int64_t from_pitch);

/* Visit the blocks of the loops "slow" and "fast", in each plane of the loop "planes". The end that
 * is contiguous along "fast" is taken to be far from the core, and is prefetched a plane ahead.
 */
static inline __attribute__((always_inline)) void
for_each_block(const struct rt_copy *copy, char *to, const char *from, int n, block_function *block)
{
    int64_t to_pitch = copy->loops[1].to;
    int64_t from_pitch = copy->loops[0].from;
    bool source_is_far = llabs(from_pitch) >= llabs(to_pitch);
    struct rt_copy_loop slow = copy->loops[source_is_far ? 0 : 1];
    struct rt_copy_loop fast = copy->loops[source_is_far ? 1 : 0];
    struct rt_copy_loop planes = copy->loops[2];
    int64_t far_pitch = source_is_far ? from_pitch : to_pitch;
    int64_t far_plane = source_is_far ? planes.from : planes.to;

    for (int64_t next_row = 0; next_row < slow.n; next_row += n) {
        int64_t row = rt_smaller(next_row, slow.n - n);

        for (int64_t p = 0; p < planes.n; p++) {
            int64_t ahead = p + 1 < planes.n ? far_plane : n * far_pitch - p * far_plane;

            for (int64_t next_column = 0; next_column < fast.n; next_column += n) {
                int64_t column = rt_smaller(next_column, fast.n - n);
                char *target = to + row * slow.to + p * planes.to + column * fast.to;
                const char *source = from + row * slow.from + p * planes.from + column * fast.from;

                for (int i = 0; i < n; i++)
                    __builtin_prefetch((source_is_far ? source : target) + ahead + i * far_pitch);
                block(target, to_pitch, source, from_pitch);
            }
        }
    }
}

#define DEFINE_TRANSPOSE(name, type, n, target)                                                    \
    target static inline __attribute__((always_inline)) void name##_block(                         \
        char *to, int64_t to_pitch, const char *from, int64_t from_pitch)                          \
    {                                                                                              \
        typedef type row __attribute__((vector_size(n * sizeof(type)), aligned(1), may_alias));    \
        row rows[n], mixed[n];                                                                     \
                                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            rows[i] = *(const row *)(from + i * from_pitch);                                       \
        for (int round = 1; round < n; round *= 2) {                                               \
            for (int i = 0, j = n / 2; j < n; i++, j++) {                                          \
                mixed[i + i] = __builtin_shufflevector(rows[i], rows[j], LOW_HALVES_##n);          \
                mixed[i + i + 1] = __builtin_shufflevector(rows[i], rows[j], HIGH_HALVES_##n);     \
            }                                                                                      \
            for (int i = 0; i < n; i++)                                                            \
                rows[i] = mixed[i];                                                                \
        }                                                                                          \
        for (int i = 0; i < n; i++)                                                                \
            *(row *)(to + i * to_pitch) = rows[i];                                                 \
    }                                                                                              \
    target static void name(const struct rt_copy *copy, char *to, const char *from)                \
    {                                                                                              \
        for_each_block(copy, to, from, n, name##_block);                                           \
    }

DEFINE_TRANSPOSE(transpose_8_doubles, double, 8, TARGET("avx512f"))
DEFINE_TRANSPOSE(transpose_4_doubles_avx, double, 4, TARGET("avx2"))
DEFINE_TRANSPOSE(transpose_4_doubles, double, 4, ANY_TARGET)
DEFINE_TRANSPOSE(transpose_8_floats, float, 8, TARGET("avx2"))
DEFINE_TRANSPOSE(transpose_4_floats, float, 4, ANY_TARGET)

static int64_t shorter_side(const struct rt_copy *copy)
{
    return rt_smaller(copy->loops[0].n, copy->loops[1].n);
}

bool rt_transpose_suits(const struct rt_copy *copy)
{
    return (copy->run == sizeof(float) || copy->run == sizeof(double)) &&
           shorter_side(copy) >= SMALL_BLOCK;
}

void rt_transpose(const struct rt_copy *copy, char *to, const char *from)
{
    bool is_large = shorter_side(copy) >= LARGE_BLOCK;

    if (copy->run == sizeof(float))
        (is_large && SUPPORTS("avx2") ? transpose_8_floats : transpose_4_floats)(copy, to, from);
    else if (is_large && SUPPORTS("avx512f"))
        transpose_8_doubles(copy, to, from);
    else
        (SUPPORTS("avx2") ? transpose_4_doubles_avx : transpose_4_doubles)(copy, to, from);
}
