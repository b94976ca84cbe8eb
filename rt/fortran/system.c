/* GNU's intrinsics for files and the process. Rank 0 calls libgfortran, and all get the results. */
#include "rt/core.h"
#include "rt/fortran/batch.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/subroutines.h"

#include <unistd.h>

enum { N_STAT_VALUES = 13 };

/* The value that "call" has on rank 0, which alone evaluates it. */
#define ON_RANK_0(call) rt_shared(rt_rank() == 0 ? (call) : 0)

#define TEXT(argument) (argument)->address, rt_datum_length(argument)
#define TWO_TEXTS(a, b) (a)->address, (b)->address, rt_datum_length(a), rt_datum_length(b)

/* Share a result that has come with "status", and return that. */
static int32_t with_result(int64_t status, rt_argument result)
{
    RT_SHARE(result);
    return (int32_t)status;
}

int32_t rt_intrinsic_system(rt_argument command)
{
    return (int32_t)ON_RANK_0(gf_system(TEXT(command)));
}

int32_t rt_intrinsic_chdir(rt_argument name)
{
    return (int32_t)ON_RANK_0(gf_chdir_i4(TEXT(name)));
}

int32_t rt_intrinsic_getcwd(rt_argument name)
{
    return with_result(ON_RANK_0(gf_getcwd(TEXT(name))), name);
}

int32_t rt_intrinsic_hostnm(rt_argument name)
{
    return with_result(ON_RANK_0(gf_hostnm(TEXT(name))), name);
}

void rt_intrinsic_getlog(rt_argument name)
{
    gf_getlog(TEXT(name));
    RT_SHARE(name);
}

int32_t rt_intrinsic_getpid(void)
{
    return (int32_t)rt_shared(getpid());
}

int32_t rt_intrinsic_unlink(rt_argument path)
{
    return (int32_t)ON_RANK_0(gf_unlink(TEXT(path)));
}

int32_t rt_intrinsic_rename(rt_argument path1, rt_argument path2)
{
    return (int32_t)ON_RANK_0(gf_rename_i4(TWO_TEXTS(path1, path2)));
}

int32_t rt_intrinsic_access(rt_argument name, rt_argument mode)
{
    return (int32_t)ON_RANK_0(gf_access_func(TWO_TEXTS(name, mode)));
}

int32_t rt_intrinsic_stat(rt_argument name, rt_argument values)
{
    int64_t all[N_STAT_VALUES] = {0};
    struct rt_descriptor1 vector = gf_vector_of(all, RT_TYPE_INTEGER, sizeof *all, N_STAT_VALUES);
    int64_t status = ON_RANK_0(gf_stat_i8(name->address, &vector, rt_datum_length(name)));

    if (status == 0)
        rt_datum_set_integers(values, all, N_STAT_VALUES);
    return with_result(status, values);
}

void rt_intrinsic_flush(rt_argument unit)
{
    if (rt_rank() == 0)
        gf_flush_i4(rt_datum_is_present(unit) ? RT_NARROWED(unit, 0) : NULL);
}

int32_t rt_intrinsic_isatty(rt_argument unit)
{
    return (int32_t)ON_RANK_0(gf_isatty_l4(RT_NARROWED(unit, 0)));
}

int64_t rt_intrinsic_ftell(rt_argument unit)
{
    return ON_RANK_0(gf_ftell(RT_NARROWED(unit, 0)));
}

void rt_intrinsic_fseek(rt_argument unit, rt_argument offset, rt_argument whence,
                        rt_argument status)
{
    int32_t result = 0;

    if (rt_rank() == 0)
        gf_fseek_sub(RT_NARROWED(unit, 0), &(int64_t){rt_datum_integer(offset)},
                     RT_NARROWED(whence, 0), &result);
    rt_datum_set_integer(status, result);
    RT_SHARE(status);
}

int32_t rt_intrinsic_fgetc(rt_argument unit, rt_argument c)
{
    return with_result(ON_RANK_0(gf_fgetc(RT_NARROWED(unit, 0), TEXT(c))), c);
}

int32_t rt_intrinsic_fputc(rt_argument unit, rt_argument c)
{
    return (int32_t)ON_RANK_0(gf_fputc(RT_NARROWED(unit, 0), TEXT(c)));
}
