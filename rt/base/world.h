/* What rt_start learns of the machine and the environment. All but "rank" is the same on every
 * rank, so schedules may depend on it.
 */
#ifndef RT_BASE_WORLD_H
#define RT_BASE_WORLD_H

#include <stdbool.h>
#include <stdint.h>

struct rt_world {
    int rank, size;
    int n_threads;     /* of each rank */
    bool is_running;   /* between rt_start and rt_finish */
    bool shares_nodes; /* some node has several ranks */
    bool is_crowded;   /* some node has more threads, of all its ranks, than cores */
    bool spans_nodes;  /* the ranks are on several nodes */
    bool is_reproducible;
    bool prints_stats;   /* HPF_STATS */
    bool reports_copies; /* HPF_REPORT_COPIES */
    int64_t grain;       /* HPF_GRAIN, or 0 */
    int64_t cache_bytes; /* of one core's second-level cache */
};

extern struct rt_world rt_world;

#endif
