/* The intrinsics that tell the time. Rank 0 reads the clock for all. */
#include "rt/core.h"
#include "rt/fortran/batch.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/subroutines.h"

#include <time.h>
#include <unistd.h>

enum { MILLISECONDS = 1000, NANOSECONDS = 1000000000, N_TIME_VALUES = 9 };

static double shared_clock(void)
{
    double now = rt_clock();

    rt_share_bytes(&now, sizeof now);
    return now;
}

void rt_intrinsic_cpu_time(rt_argument time)
{
    rt_datum_set_real(time, shared_clock());
}

float rt_intrinsic_second(void)
{
    return (float)shared_clock();
}

int32_t rt_intrinsic_mclock(void)
{
    return (int32_t)(int64_t)(shared_clock() * CLOCKS_PER_SEC);
}

static int narrower_kind(int kind, rt_argument argument)
{
    return rt_datum_is_present(argument) && argument->kind < kind ? argument->kind : kind;
}

/* As in gfortran, the narrowest argument sets the resolution, and two bytes mean no clock. */
void rt_intrinsic_system_clock(rt_argument count, rt_argument count_rate, rt_argument count_max)
{
    int kind = narrower_kind(narrower_kind(narrower_kind(8, count), count_rate), count_max);
    int64_t rate = kind == 8 ? NANOSECONDS : kind == 4 ? MILLISECONDS : 0;
    int64_t max = kind == 8 ? INT64_MAX : kind == 4 ? INT32_MAX : 0;

    if (rt_datum_is_present(count))
        rt_datum_set_integer(count, rate ? (int64_t)(shared_clock() * (double)rate) & max
                                         : -(INT64_MAX >> (64 - 8 * count->kind)));
    rt_datum_set_integer(count_rate, rate);
    rt_datum_set_integer(count_max, max);
}

/* All the time counts as the user's, and none as the system's. */
static float report_times(rt_argument values, double seconds)
{
    for (int64_t i = 0; i < 2 && i < rt_datum_count(values); i++) {
        struct rt_datum value = rt_datum_element(values, i);

        rt_datum_set_real(&value, i == 0 ? seconds : 0);
    }
    return (float)seconds;
}

float rt_intrinsic_etime(rt_argument values)
{
    return report_times(values, shared_clock());
}

float rt_intrinsic_dtime(rt_argument values)
{
    static double latest;
    double before = latest;

    latest = shared_clock();
    return report_times(values, latest - before);
}

int64_t rt_intrinsic_time8(void)
{
    return rt_shared(time(NULL));
}

int32_t rt_intrinsic_time(void)
{
    return (int32_t)rt_intrinsic_time8();
}

float rt_intrinsic_secnds(rt_argument start)
{
    float seconds = gf_secnds(start->address);

    rt_share_bytes(&seconds, sizeof seconds);
    return seconds;
}

enum { YEAR, MONTH, DAY, ZONE_MINUTES, HOUR, MINUTE, SECOND, MILLISECOND, N_DATE_VALUES };

/* Read the calendar into the strings and into "all". */
static void read_calendar(rt_argument date, rt_argument time, rt_argument zone, int64_t *all)
{
    struct rt_descriptor1 vector = gf_vector_of(all, RT_TYPE_INTEGER, sizeof *all, N_DATE_VALUES);

    gf_date_and_time(rt_datum_text(date), rt_datum_text(time), rt_datum_text(zone), &vector,
                     rt_datum_length(date), rt_datum_length(time), rt_datum_length(zone));
}

void rt_intrinsic_date_and_time(rt_argument date, rt_argument time, rt_argument zone,
                                rt_argument values)
{
    int64_t all[N_DATE_VALUES];

    read_calendar(date, time, zone, all);
    rt_datum_set_integers(values, all, N_DATE_VALUES);
    RT_SHARE(date, time, zone, values);
}

static void tell_three(rt_argument values, int first, int second, int third)
{
    int64_t all[N_DATE_VALUES];

    read_calendar(NULL, NULL, NULL, all);
    rt_datum_set_integers(values, (int64_t[]){all[first], all[second], all[third]}, 3);
    RT_SHARE(values);
}

void rt_intrinsic_idate(rt_argument values)
{
    tell_three(values, DAY, MONTH, YEAR);
}

void rt_intrinsic_itime(rt_argument values)
{
    tell_three(values, HOUR, MINUTE, SECOND);
}

static void split_time(void (*split)(const int64_t *, struct rt_descriptor1 *), rt_argument time,
                       rt_argument values)
{
    int64_t all[N_TIME_VALUES];
    struct rt_descriptor1 vector = gf_vector_of(all, RT_TYPE_INTEGER, sizeof *all, N_TIME_VALUES);

    split(&(int64_t){rt_datum_integer(time)}, &vector);
    rt_datum_set_integers(values, all, N_TIME_VALUES);
    RT_SHARE(values);
}

void rt_intrinsic_ltime(rt_argument time, rt_argument values)
{
    split_time(gf_ltime_i8, time, values);
}

void rt_intrinsic_gmtime(rt_argument time, rt_argument values)
{
    split_time(gf_gmtime_i8, time, values);
}

void rt_intrinsic_fdate(rt_argument date)
{
    gf_fdate_sub(date->address, rt_datum_length(date));
    RT_SHARE(date);
}

void rt_intrinsic_sleep(rt_argument seconds)
{
    int64_t duration = rt_datum_integer(seconds);

    if (duration > 0)
        sleep((unsigned)duration);
}
