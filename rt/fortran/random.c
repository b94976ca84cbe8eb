/* Random numbers. Every rank runs libgfortran's generators from the same seed, with no message. */
#include "rt/core.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/subroutines.h"
#include "rt/library.h"

enum { SEED_WORDS = 8 };
/* From this many numbers on it pays to take the state from libgfortran and put it back. */
enum { MIN_OWN_DRAWS = 1 << 15 };

static void draw_run(const struct rt_datum *harvest, void *first, int64_t count, void *user)
{
    struct rt_descriptor1 run = gf_vector_of(first, RT_TYPE_REAL, harvest->size, count);

    (void)user;
    (harvest->kind == 4    ? gf_arandom_r4
     : harvest->kind == 8  ? gf_arandom_r8
     : harvest->kind == 10 ? gf_arandom_r10
                           : gf_arandom_r16)(&run);
}

void rt_random_datum(rt_argument harvest)
{
    if (harvest->descriptor && rt_datum_count(harvest) >= MIN_OWN_DRAWS)
        rt_library_random(RT_IN_MEMORY(harvest));
    else if (harvest->descriptor)
        rt_datum_for_each_run(harvest, draw_run, NULL);
    else
        (harvest->kind == 10 ? gf_random_r10 : gf_random_r16)(harvest->address);
}

/* libgfortran takes a fresh seed from the system, so ranks differ until they adopt rank 0's. */
static void share_seed(void)
{
    int32_t seed[SEED_WORDS];
    struct rt_descriptor1 vector = gf_vector_of(seed, RT_TYPE_INTEGER, sizeof *seed, SEED_WORDS);

    gf_random_seed_i4(NULL, NULL, &vector);
    rt_broadcast(seed, sizeof seed);
    gf_random_seed_i4(NULL, &vector, NULL);
}

void rt_intrinsic_random_seed(rt_argument size, rt_argument put, rt_argument get)
{
    if (rt_datum_is_present(size)) {
        rt_datum_set_integer(size, size->kind == 8 ? SEED_WORDS / 2 : SEED_WORDS);
    } else if (rt_datum_is_present(put)) {
        (put->kind == 8 ? gf_random_seed_i8 : gf_random_seed_i4)(NULL, put->descriptor, NULL);
    } else if (rt_datum_is_present(get)) {
        (get->kind == 8 ? gf_random_seed_i8 : gf_random_seed_i4)(NULL, NULL, get->descriptor);
    } else {
        gf_random_seed_i4(NULL, NULL, NULL);
        share_seed();
    }
}

void rt_intrinsic_random_init(rt_argument repeatable, rt_argument image_distinct)
{
    gf_random_init(rt_datum_integer_or(repeatable, 0), rt_datum_integer_or(image_distinct, 0), 0);
    if (!rt_datum_integer(repeatable))
        share_seed();
}

float rt_intrinsic_rand(rt_argument flag)
{
    return gf_rand(RT_NARROWED(flag, 0));
}

int32_t rt_intrinsic_irand(rt_argument flag)
{
    return gf_irand(RT_NARROWED(flag, 0));
}

void rt_intrinsic_srand(rt_argument seed)
{
    gf_srand(RT_NARROWED(seed, 0));
}
