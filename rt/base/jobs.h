/* How the first thread of a rank gives work to all. */
#ifndef RT_BASE_JOBS_H
#define RT_BASE_JOBS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A JOB has parts that may run at once. Of n threads, thread t takes parts t, t + n and so on. */
struct rt_job {
    /* The item number "turn" of a part, for generated code to work on, or NULL after the last. */
    const void *(*item)(const void *context, int part, int64_t turn);
    const void *context;
    int n_parts;
};

/* Called by the first thread when all have finished the last job. One without "item" ends all. */
typedef struct rt_job rt_job_source(void *state);

/* For every thread of a team: its next item, or NULL when the source has ended. */
const void *rt_jobs_next(rt_job_source *source, void *state);

/* Call "work" once for each of some parts: one for each thread, if a team is at hand or can be
 * started and the whole takes about "n_operations", which is enough for that.
 */
typedef void rt_work(const void *context, int part, int n_parts);
void rt_share_work(rt_work *work, const void *context, int64_t n_operations);

/* How many threads to use for so many operations: one or all. */
int rt_threads_for(double n_operations);
/* The number of the calling thread. */
int rt_jobs_thread(void);
/* 0 unless the program has threads. Otherwise OMP_NUM_THREADS, or -1 if that is not set. */
int rt_threads_wanted(void);

/* Wait until another thread has raised "counter" to "least". */
void rt_jobs_await(const atomic_int_fast64_t *counter, int64_t least);
/* On any thread but the first, have that one end the program, and never return. */
void rt_jobs_pass_on_failure(int status, const char *message);

/* Where part "part" of a range of "n" starts, if parts are made of whole "unit"s. */
static inline int64_t rt_part_start(int64_t n, int64_t unit, int part, int n_parts)
{
    return part == n_parts ? n : (n / unit * part + n_parts / 2) / n_parts * unit;
}

#endif
