/* The threads of a rank, in a program that is compiled with -fopenmp.
 *
 * OpenMP starts them, and the runtime, which needs no OpenMP library itself, gives them their work.
 * The first thread runs all replicated code, follows the plans and alone calls MPI.
 *
 *     #pragma omp parallel num_threads(rt_group_threads(&group))
 *     {
 *         RT_TEAM_JOIN();
 *         ... make private copies ...
 *         for (const struct rt_piece *piece; (piece = rt_group_share(run));)
 *             ...
 *         rt_team_take_turn();
 *         ... combine the partial results ...
 *         rt_team_pass_turn();
 *     }
 */
#ifndef RT_TEAM_H
#define RT_TEAM_H

#include "rt/reduce.h"

/* Have "n" threads, or fewer, each join the team and call "function". */
typedef void rt_team_starter(int n, void (*function)(void *), void *argument);

/* Before rt_start. "n_wanted" counts only if OMP_NUM_THREADS is set. */
void rt_team_enable(rt_team_starter *starter, int n_wanted);
void rt_team_join(int thread, int n_threads);

/* A thread's own array: the original for the first thread, and a copy for any other. */
void *rt_team_copy(void *data, size_t size);
void rt_team_release(void *own, const void *data);
/* The same for a reduction. rt_team_fold, which needs the turn, combines and releases the copy. */
void *rt_team_partial(const struct rt_reduction *reduction);
void rt_team_fold(const struct rt_reduction *reduction, void *own);

/* Between these the threads run one at a time, in their order. */
void rt_team_take_turn(void);
void rt_team_pass_turn(void);

#ifdef _OPENMP
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void);

#define RT_TEAM_JOIN() rt_team_join(omp_get_thread_num(), omp_get_num_threads())
#define RT_TEAM_ENABLE() rt_team_enable(rt_team_start, omp_get_max_threads())

static void rt_team_start(int n, void (*function)(void *), void *argument)
{
#pragma omp parallel num_threads(n)
    {
        RT_TEAM_JOIN();
        function(argument);
    }
}
#endif

#endif
