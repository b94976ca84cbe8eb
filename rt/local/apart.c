/* Entering and leaving local and serial procedures. */
#include "rt/alone.h"
#include "rt/core.h"
#include "rt/fortran/io_state.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/subroutines.h"
#include "rt/local.h"

enum { SEED_WORDS = 8 };

/* Rank 0's generator is the program's. The others keep one of their own for local procedures. */
static int32_t own_seed[SEED_WORDS];
static bool has_own_seed;

static void move_seed(int32_t *seed, bool puts)
{
    struct rt_descriptor1 vector = gf_vector_of(seed, RT_TYPE_INTEGER, sizeof *seed, SEED_WORDS);
    const struct rt_datum *datum = RT_AN_ARRAY(4, &vector);

    rt_intrinsic_random_seed(NULL, puts ? datum : NULL, puts ? NULL : datum);
}

bool rt_local_begin(bool is_serial)
{
    if (is_serial)
        return rt_alone_begin();
    rt_io_flush_all();
    if (has_own_seed && !rt_is_apart())
        move_seed(own_seed, true);
    rt_apart_begin();
    return true;
}

void rt_local_end(bool is_serial)
{
    int32_t seed[SEED_WORDS];

    if (!is_serial)
        rt_io_flush_all();
    (is_serial ? rt_alone_end : rt_apart_end)();
    if (rt_size() == 1)
        return;
    if (rt_rank() > 0 && !is_serial) {
        move_seed(own_seed, false);
        has_own_seed = true;
    }
    move_seed(seed, false);
    rt_broadcast(seed, sizeof seed);
    if (rt_rank() > 0)
        move_seed(seed, true);
}

static void adopt_run(const struct rt_datum *datum, void *first, int64_t count, void *user)
{
    (void)user;
    rt_adopt(first, count * datum->size);
}

void rt_intrinsic_share(const struct rt_datum *variable)
{
    if (rt_datum_is_present(variable))
        rt_datum_for_each_run(variable, adopt_run, NULL);
}
