/* The scout pays if the executor would wait for memory, which only a clock can tell. So a long
 * piece starts with trials of both ways. The choice changes no result, and each rank makes its own.
 */
#include "rt/irregular/scout.h"

#include "rt/base/box.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { TRIALS = 6, STRIP = 128, TRIAL = 32 * STRIP, LEAST_PIECE = 8 * TRIALS * TRIAL };

static const double least_gain = 1.1;

/* Not MPI's clock, since any thread may ask. */
static double seconds(void)
{
    struct timespec now;

    (void)timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec % 86400) + 1e-9 * (double)now.tv_nsec;
}

static void close_trial(struct rt_scouting *scouting)
{
    double now = seconds();
    double *best = &scouting->best[scouting->trial % 2];

    *best = now - scouting->start < *best ? now - scouting->start : *best;
    scouting->start = now;
    scouting->left_in_trial = TRIAL;
    scouting->trial++;
}

static void take_strip(struct rt_scouting *scouting, struct rt_stint *stint)
{
    if (scouting->trial < TRIALS && scouting->left_in_trial == 0)
        close_trial(scouting);

    bool is_trial = scouting->trial < TRIALS;
    bool scouts =
        is_trial ? scouting->trial % 2 : scouting->best[1] * least_gain < scouting->best[0];
    int64_t iterations = scouts ? STRIP : TRIAL;
    int64_t length = scouting->hi - scouting->lo + 1;
    struct rt_box *box = &scouting->strip.box;

    if (scouts || is_trial)
        length = rt_smaller(length, iterations * llabs(scouting->step));
    box->lo[0] = scouting->step > 0 ? scouting->lo : scouting->hi - length + 1;
    box->hi[0] = box->lo[0] + length - 1;
    if (scouting->step > 0)
        scouting->lo += length;
    else
        scouting->hi -= length;
    scouting->left_in_trial -= iterations;
    stint->piece = &scouting->strip;
    stint->version = scouts ? RT_SCOUT : scouting->executor;
}

void rt_scouting_begin(struct rt_scouting *scouting, struct rt_stint *stint, int64_t step)
{
    const struct rt_box *box = &stint->piece->box;

    if (rt_box_extent(box, 0) / llabs(step) < LEAST_PIECE)
        return;
    *scouting = (struct rt_scouting){.executor = stint->version,
                                     .step = step,
                                     .strip = *stint->piece,
                                     .lo = box->lo[0],
                                     .hi = box->hi[0],
                                     .left_in_trial = TRIAL,
                                     .start = seconds(),
                                     .best = {HUGE_VAL, HUGE_VAL}};
    take_strip(scouting, stint);
}

bool rt_scouting_next(struct rt_scouting *scouting, struct rt_stint *stint)
{
    if (stint->version == RT_SCOUT)
        stint->version = scouting->executor;
    else if (scouting->step != 0 && scouting->lo <= scouting->hi)
        take_strip(scouting, stint);
    else
        return false;
    return true;
}
