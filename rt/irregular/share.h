/* One stint of an irregular loop, shared among the threads. */
#ifndef RT_IRREGULAR_SHARE_H
#define RT_IRREGULAR_SHARE_H

#include "rt/base/jobs.h"
#include "rt/irregular.h"

/* A job whose items are stints. "step" is as for rt_scouting_begin, or 0 to go without a scout. */
struct rt_job rt_job_of_stint(const struct rt_irregular *loop, const struct rt_stint *stint,
                              int64_t step);
/* After such a job, if there was one. */
void rt_finish_stint(void);

#endif
