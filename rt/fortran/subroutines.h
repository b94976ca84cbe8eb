/* The intrinsic subroutines and impure functions, as rt_intrinsic_NAME with a datum, or NULL, for
 * each argument in the standard's order. All ranks call them, and all get the same results.
 */
#ifndef RT_FORTRAN_SUBROUTINES_H
#define RT_FORTRAN_SUBROUTINES_H

#include "rt/fortran/section.h"

typedef const struct rt_datum *rt_argument;

/* ---- Clocks: rank 0's. Processor time is the time since the program started. ---- */

void rt_intrinsic_cpu_time(rt_argument time);
void rt_intrinsic_system_clock(rt_argument count, rt_argument count_rate, rt_argument count_max);
void rt_intrinsic_date_and_time(rt_argument date, rt_argument time, rt_argument zone,
                                rt_argument values);
void rt_intrinsic_idate(rt_argument values);
void rt_intrinsic_itime(rt_argument values);
void rt_intrinsic_ltime(rt_argument time, rt_argument values);
void rt_intrinsic_gmtime(rt_argument time, rt_argument values);
int32_t rt_intrinsic_mclock(void);
void rt_intrinsic_fdate(rt_argument date);
float rt_intrinsic_second(void);
float rt_intrinsic_secnds(rt_argument start);
float rt_intrinsic_etime(rt_argument values);
float rt_intrinsic_dtime(rt_argument values);
int32_t rt_intrinsic_time(void);
int64_t rt_intrinsic_time8(void);
void rt_intrinsic_sleep(rt_argument seconds);

/* ---- Random numbers: each rank draws gfortran's sequence from one seed. ---- */

void rt_random_datum(rt_argument harvest);
void rt_random_r4(void *harvest) __asm__("_gfortran_random_r4");
void rt_random_r8(void *harvest) __asm__("_gfortran_random_r8");

/* Monte Carlo programs draw one number at a time, so for those the datum folds away. */
static inline void rt_intrinsic_random_number(rt_argument harvest)
{
    if (harvest->descriptor || harvest->kind > 8)
        rt_random_datum(&(struct rt_datum){harvest->type, harvest->kind, harvest->size,
                                           harvest->address, harvest->descriptor});
    else
        (harvest->kind == 4 ? rt_random_r4 : rt_random_r8)(harvest->address);
}

void rt_intrinsic_random_seed(rt_argument size, rt_argument put, rt_argument get);
void rt_intrinsic_random_init(rt_argument repeatable, rt_argument image_distinct);
float rt_intrinsic_rand(rt_argument flag);
int32_t rt_intrinsic_irand(rt_argument flag);
void rt_intrinsic_srand(rt_argument seed);

/* ---- The command line, the environment and the system: rank 0's. ---- */

int32_t rt_intrinsic_command_argument_count(void);
void rt_intrinsic_get_command(rt_argument command, rt_argument length, rt_argument status);
void rt_intrinsic_get_command_argument(rt_argument number, rt_argument value, rt_argument length,
                                       rt_argument status);
void rt_intrinsic_getarg(rt_argument pos, rt_argument value);
void rt_intrinsic_get_environment_variable(rt_argument name, rt_argument value, rt_argument length,
                                           rt_argument status, rt_argument trim_name);
void rt_intrinsic_getenv(rt_argument name, rt_argument value);
void rt_intrinsic_execute_command_line(rt_argument command, rt_argument wait, rt_argument exitstat,
                                       rt_argument cmdstat, rt_argument cmdmsg);
int32_t rt_intrinsic_system(rt_argument command);
int32_t rt_intrinsic_chdir(rt_argument name);
int32_t rt_intrinsic_getcwd(rt_argument name);
int32_t rt_intrinsic_hostnm(rt_argument name);
int32_t rt_intrinsic_unlink(rt_argument path);
int32_t rt_intrinsic_rename(rt_argument path1, rt_argument path2);
int32_t rt_intrinsic_getpid(void);
void rt_intrinsic_getlog(rt_argument name);
int32_t rt_intrinsic_access(rt_argument name, rt_argument mode);
int32_t rt_intrinsic_stat(rt_argument name, rt_argument values);
int32_t rt_intrinsic_isatty(rt_argument unit);
int64_t rt_intrinsic_ftell(rt_argument unit);
void rt_intrinsic_fseek(rt_argument unit, rt_argument offset, rt_argument whence,
                        rt_argument status);
int32_t rt_intrinsic_fgetc(rt_argument unit, rt_argument c);
int32_t rt_intrinsic_fputc(rt_argument unit, rt_argument c);
void rt_intrinsic_flush(rt_argument unit);
/* The PAUSE statement. */
void rt_intrinsic_pause(rt_argument code);
_Noreturn void rt_intrinsic_exit(rt_argument status);
_Noreturn void rt_intrinsic_abort(void);

#endif
