/* Transposes in vector registers, by square blocks of 8 or 4 elements of 8 or 4 bytes.
 *
 * A block of n rows is transposed by log2(n) rounds that each swap the off-diagonal squares of
 * one width. Where an extent is not a multiple of the block, the last block overlaps the one before
 * it.
 */
#include "rt/base/transpose.h"

#include "rt/base/pages.h"

enum { SMALL_BLOCK = 4, LARGE_BLOCK = 8 };

#ifdef __x86_64__
#define TARGET(features) __attribute__((target(features)))
#define SUPPORTS(features) __builtin_cpu_supports(features)
#else
#define TARGET(features)
#define SUPPORTS(features) false
#endif
#define ANY_TARGET

/* Where lane j of the upper (0) or lower (1) row comes from, when squares of a width swap. */
#define FROM(j, n, width, row) ((j) + ((j) & (width) ? (n) - (width) : 0) + (row) * (width))
#define FOUR_FROM(j, ...)                                                                          \
    FROM(j, __VA_ARGS__), FROM((j) + 1, __VA_ARGS__), FROM((j) + 2, __VA_ARGS__),                  \
        FROM((j) + 3, __VA_ARGS__)
#define LANES_4(width, row) FOUR_FROM(0, 4, width, row)
#define LANES_8(width, row) FOUR_FROM(0, 8, width, row), FOUR_FROM(4, 8, width, row)

#define SWAP_SQUARES(rows, n, width)                                                               \
    for (int i = 0; i + (width) < (n); i++)                                                        \
        if (!(i & (width))) {                                                                      \
            const __typeof__(*(rows)) upper = (rows)[i], lower = (rows)[i + (width)];              \
                                                                                                   \
            (rows)[i] = __builtin_shufflevector(upper, lower, LANES_##n((width) % (n), 0));        \
            (rows)[i + (width)] =                                                                  \
                __builtin_shufflevector(upper, lower, LANES_##n((width) % (n), 1));                \
        }

typedef void block_function(char *to, int64_t to_pitch, const char *from, int64_t from_pitch);

/* Visit the blocks of the loops "slow" and "fast", in each plane of the loop "planes". The end that
 * is contiguous along "fast" is taken to be far from the core, and is prefetched a plane ahead.
 */
static inline __attribute__((always_inline)) void for_each_block(const struct rt_copy *copy,
                                                                 char *to, const char *from,
                                                                 int64_t n, int64_t size,
                                                                 block_function *block)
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
            char *target = to + row * slow.to + p * planes.to;
            const char *source = from + row * slow.from + p * planes.from;
            const char *later = (source_is_far ? source : target) + ahead;
            int64_t left = fast.n;

            for (; left >= 2 * n; left -= 2 * n, later += 2 * n * size) {
                for (int i = 0; i < n; i++)
                    for (int64_t line = 0; line < 2 * n * size; line += RT_CACHE_LINE)
                        __builtin_prefetch(later + i * far_pitch + line);
                for (int half = 0; half < 2; half++, target += n * fast.to, source += n * fast.from)
                    block(target, to_pitch, source, from_pitch);
            }
            for (int i = 0; i < n && left > 0; i++)
                __builtin_prefetch(later + i * far_pitch);
            if (left > n)
                block(target, to_pitch, source, from_pitch);
            if (left > 0)
                block(target + (left - n) * fast.to, to_pitch, source + (left - n) * fast.from,
                      from_pitch);
        }
    }
}

#define DEFINE_TRANSPOSE(name, type, n, target)                                                    \
    target static inline __attribute__((always_inline)) void name##_block(                         \
        char *to, int64_t to_pitch, const char *from, int64_t from_pitch)                          \
    {                                                                                              \
        typedef type row __attribute__((vector_size(n * sizeof(type)), aligned(1), may_alias));    \
        row rows[n];                                                                               \
                                                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            rows[i] = *(const row *)(from + i * from_pitch);                                       \
        SWAP_SQUARES(rows, n, 4)                                                                   \
        SWAP_SQUARES(rows, n, 2)                                                                   \
        SWAP_SQUARES(rows, n, 1)                                                                   \
        for (int i = 0; i < n; i++)                                                                \
            *(row *)(to + i * to_pitch) = rows[i];                                                 \
    }                                                                                              \
    target static void name(const struct rt_copy *copy, char *to, const char *from)                \
    {                                                                                              \
        for_each_block(copy, to, from, n, sizeof(type), name##_block);                             \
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
