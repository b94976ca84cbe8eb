/* The intrinsics that tell the time. Rank 0 reads the clock for all. */
#include "rt/core.h"
#include "rt/fortran/batch.h"
#include "rt/fortran/libgfortran.h"
#include "rt/fortran/subroutines.h"

#include <time.h>
#include <unistd.h>

enum { MILLISECONDS = 1000, NANOSECONDS = 1000000000 };

static double shared_clock(void)
{
    double now = rt_clock();

    rt_broadcast(&now, sizeof now);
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
    int64_t now = time(NULL);

    rt_broadcast(&now, sizeof now);
    return now;
}

int32_t rt_intrinsic_time(void)
{
    return (int32_t)rt_intrinsic_time8();
}

float rt_intrinsic_secnds(rt_argument start)
{
    float seconds = gf_secnds(start->address);

    rt_broadcast(&seconds, sizeof seconds);
    return seconds;
}

enum { YEAR, MONTH, DAY, ZONE_MINUTES, HOUR, MINUTE, SECOND, MILLISECOND, N_DATE_VALUES };

/* Read the calendar, and give "values" the parts of the date that "parts" lists. */
static void tell_date(rt_argument date, rt_argument time, rt_argument zone, rt_argument values,
                      const int *parts, int n_parts)
{
    int32_t all[N_DATE_VALUES];
    struct rt_descriptor1 vector = gf_vector_of(all, RT_TYPE_INTEGER, sizeof *all, N_DATE_VALUES);

    gf_date_and_time(rt_datum_text(date), rt_datum_text(time), rt_datum_text(zone), &vector,
                     rt_datum_length(date), rt_datum_length(time), rt_datum_length(zone));
    for (int i = 0; rt_datum_is_present(values) && i < n_parts && i < rt_datum_count(values); i++) {
        struct rt_datum value = rt_datum_element(values, i);

        rt_datum_set_integer(&value, all[parts[i]]);
    }
    RT_SHARE(date, time, zone, values);
}

void rt_intrinsic_date_and_time(rt_argument date, rt_argument time, rt_argument zone,
                                rt_argument values)
{
    static const int parts[] = {YEAR, MONTH, DAY, ZONE_MINUTES, HOUR, MINUTE, SECOND, MILLISECOND};

    tell_date(date, time, zone, values, parts, N_DATE_VALUES);
}

void rt_intrinsic_idate(rt_argument values)
{
    tell_date(NULL, NULL, NULL, values, (int[]){DAY, MONTH, YEAR}, 3);
}

void rt_intrinsic_itime(rt_argument values)
{
    tell_date(NULL, NULL, NULL, values, (int[]){HOUR, MINUTE, SECOND}, 3);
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
