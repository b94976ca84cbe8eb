/* Running a piece in strips, each of which the scout has just prefetched. */
#ifndef RT_IRREGULAR_SCOUT_H
#define RT_IRREGULAR_SCOUT_H

#include "rt/irregular.h"

struct rt_scouting {
    int executor;
    int64_t step;
    struct rt_piece strip;
    int64_t lo, hi;        /* the points that are left */
    int trial;             /* the odd ones go with the scout */
    int64_t left_in_trial; /* points */
    double start, best[2]; /* the least seconds of a trial without and with it */
};

/* Turn "stint", which runs the executor on a piece, into the first of several if the piece is long.
 */
void rt_scouting_begin(struct rt_scouting *scouting, struct rt_stint *stint, int64_t step);
/* Turn it into the next, or return false if the piece is done. A zeroed struct is done. */
bool rt_scouting_next(struct rt_scouting *scouting, struct rt_stint *stint);

#endif
