/* The first thread posts a job, takes its own parts, and waits for the others before it posts the
 * next. All waits poll, and yield the core if they last.
 */
#include "rt/team.h"

#include "rt/base/jobs.h"
#include "rt/base/pages.h"
#include "rt/base/world.h"
#include "rt/core.h"

#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEAST_OPERATIONS = 1 << 16, /* fewer do not pay for waking the threads */
    LEAST_IF_CROWDED = 1 << 25, /* nor for the time slices in which OpenMP's idle threads spin */
    POLLS_BEFORE_YIELD = 4000
};

struct failure {
    int status;
    const char *message;
};

static struct {
    rt_team_starter *starter;
    int n_wanted;
    struct rt_job job;
    atomic_int_fast64_t n_posted;
    _Atomic(const struct failure *) failure;
    alignas(RT_CACHE_LINE) atomic_int_fast64_t n_idle; /* of the other threads */
    alignas(RT_CACHE_LINE) atomic_int_fast64_t turn;
} team;

static _Thread_local struct member {
    int thread, n_threads;
    int64_t n_seen;  /* of the posted jobs */
    bool is_on_call; /* the team has not run out of jobs */
    bool is_busy;    /* with "job" */
    bool is_awaited; /* the first thread will wait for the others to report */
    struct rt_job job;
    int part;
    int64_t turn;
} me;

void rt_team_enable(rt_team_starter *starter, int n_wanted)
{
    team.starter = starter;
    team.n_wanted = getenv("OMP_NUM_THREADS") ? n_wanted : -1;
}

int rt_threads_wanted(void)
{
    return team.n_wanted;
}

int rt_jobs_thread(void)
{
    return me.thread;
}

int rt_threads_for(double n_operations)
{
    const int least = rt_world.grain > 0    ? 1
                      : rt_world.is_crowded ? LEAST_IF_CROWDED
                                            : LEAST_OPERATIONS;

    return n_operations >= least ? rt_world.n_threads : 1;
}

/* Making the private copies counts as a first job, so that no original changes meanwhile. */
void rt_team_join(int thread, int n_threads)
{
    me = (struct member){thread, n_threads, team.n_posted, .is_on_call = true, .is_awaited = true};
}

/* ---- Waiting ---- */

void rt_jobs_await(const atomic_int_fast64_t *counter, int64_t least)
{
    for (int64_t n_polls = 0; atomic_load_explicit(counter, memory_order_acquire) < least;
         n_polls++) {
        const struct failure *failure = me.thread == 0 ? team.failure : NULL;

        if (failure)
            rt_fail(failure->status, failure->message);
        if (rt_world.is_crowded || n_polls > POLLS_BEFORE_YIELD)
            sched_yield();
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
}

void rt_jobs_pass_on_failure(int status, const char *message)
{
    const struct failure own = {status, message}, *none = NULL;

    if (me.thread == 0)
        return;
    atomic_compare_exchange_strong(&team.failure, &none, &own);
    for (;;)
        pause();
}

void rt_team_take_turn(void)
{
    rt_jobs_await(&team.turn, me.thread);
}

void rt_team_pass_turn(void)
{
    atomic_store_explicit(&team.turn, me.thread + 1 < me.n_threads ? me.thread + 1 : 0,
                          memory_order_release);
}

/* ---- Jobs ---- */

static void await_others(void)
{
    if (!me.is_awaited || me.n_threads <= 1)
        return;
    rt_jobs_await(&team.n_idle, me.n_threads - 1);
    atomic_store_explicit(&team.n_idle, 0, memory_order_relaxed);
    me.is_awaited = false;
}

static void take(struct rt_job job)
{
    me.job = job;
    me.part = me.thread;
    me.turn = 0;
    me.is_busy = job.item != NULL;
}

static void post(struct rt_job job)
{
    me.is_awaited = me.n_threads > 1 && (!job.item || job.n_parts > 1);
    if (me.is_awaited) {
        team.job = job;
        atomic_store_explicit(&team.n_posted, ++me.n_seen, memory_order_release);
    }
    take(job);
}

static const void *next_item(void)
{
    for (; me.is_busy && me.part < me.job.n_parts; me.part += me.n_threads, me.turn = 0) {
        const void *item = me.job.item(me.job.context, me.part, me.turn++);

        if (item)
            return item;
    }
    me.is_busy = false;
    return NULL;
}

const void *rt_jobs_next(rt_job_source *source, void *state)
{
    const void *item;

    while (!(item = next_item())) {
        if (me.thread == 0) {
            await_others();
            post(source(state));
        } else {
            atomic_fetch_add_explicit(&team.n_idle, 1, memory_order_release);
            rt_jobs_await(&team.n_posted, ++me.n_seen);
            take(team.job);
        }
        if (!me.is_busy) {
            me.is_on_call = false;
            break;
        }
    }
    return item;
}

struct shared_work {
    rt_work *work;
    const void *context;
    int n_parts;
};

static const void *do_part(const void *context, int part, int64_t turn)
{
    const struct shared_work *shared = context;

    (void)turn;
    shared->work(shared->context, part, shared->n_parts);
    return NULL;
}

static void work_in_new_team(void *shared)
{
    take((struct rt_job){do_part, shared, ((struct shared_work *)shared)->n_parts});
    next_item();
    me.is_on_call = false;
}

void rt_share_work(rt_work *work, const void *context, int64_t n_operations)
{
    struct shared_work shared = {work, context, rt_threads_for((double)n_operations)};

    if (shared.n_parts == 1 || me.is_busy) {
        work(context, 0, 1);
    } else if (!me.is_on_call) {
        team.starter(shared.n_parts, work_in_new_team, &shared);
    } else {
        post((struct rt_job){do_part, &shared, shared.n_parts});
        next_item();
        await_others();
    }
}

/* ---- Private copies ---- */

void *rt_team_copy(void *data, size_t size)
{
    if (me.thread == 0 || !data)
        return data;

    /* A line of padding keeps the next block, which may be another thread's, apart. */
    return memcpy(rt_allocate(size + RT_CACHE_LINE), data, size);
}

void rt_team_release(void *own, const void *data)
{
    if (own != data)
        free(own);
}

void *rt_team_partial(const struct rt_reduction *reduction)
{
    struct rt_reduction own = *reduction;

    own.data = rt_team_copy(own.data, (size_t)own.count * rt_reduce_number_size(&own));
    if (own.data != reduction->data && rt_reduce_counts_repeats(own.op))
        rt_reduce_clear(&own);
    return own.data;
}

void rt_team_fold(const struct rt_reduction *reduction, void *own)
{
    if (own != reduction->data)
        rt_reduce_into(reduction, own);
    rt_team_release(own, reduction->data);
}
