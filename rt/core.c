/* Starting and ending the process, and surveying the machine that its peers run on. */
#include "rt/core.h"

#include "rt/alone.h"
#include "rt/base/box.h"
#include "rt/base/jobs.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/tools/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_CACHE_BYTES = 1 << 20 };

struct rt_world rt_world = {.size = 1, .n_threads = 1, .cache_bytes = USUAL_CACHE_BYTES};

static double start_time;

/* What each rank tells all others at the start. */
struct site {
    char node[MPI_MAX_PROCESSOR_NAME];
    cpu_set_t cores;
    int64_t n_threads, grain, cache_bytes, prints_stats, profiles, reports_copies;
};

/* The value of an environment variable that holds a count, 0 if it is unset, or -1 if it is bad. */
static int64_t count_setting(const char *name)
{
    const char *text = getenv(name);
    char *end;

    if (!text)
        return 0;

    int64_t value = strtoll(text, &end, 10);

    return *end || value < 0 ? -1 : value;
}

static struct site own_site(void)
{
    struct site site = {.n_threads = rt_threads_wanted(),
                        .grain = count_setting("HPF_GRAIN"),
                        .prints_stats = count_setting("HPF_STATS"),
                        .profiles = count_setting("HPF_PROFILE"),
                        .reports_copies = count_setting("HPF_REPORT_COPIES"),
                        .cache_bytes = count_setting("HPF_CACHE")};
    int length;

    if (site.cache_bytes == 0)
        site.cache_bytes = rt_larger(sysconf(_SC_LEVEL2_CACHE_SIZE), 0);
    MPI_Get_processor_name(site.node, &length);
    sched_getaffinity(0, sizeof site.cores, &site.cores);
    return site;
}

static int compare_nodes(const void *a, const void *b)
{
    return strcmp(((const struct site *)a)->node, ((const struct site *)b)->node);
}

/* Unless the user asks for a number of threads, the ranks of each node share its cores. */
static void survey_nodes(struct site *sites, int n)
{
    const int64_t n_wanted = sites[0].n_threads;
    int64_t cores_per_rank = CPU_SETSIZE;

    qsort(sites, (size_t)n, sizeof *sites, compare_nodes);
    rt_world.spans_nodes = compare_nodes(&sites[0], &sites[n - 1]) != 0;
    rt_world.shares_nodes = false;
    for (int first = 0, end; first < n; first = end) {
        cpu_set_t *cores = &sites[first].cores;

        for (end = first + 1; end < n && compare_nodes(&sites[first], &sites[end]) == 0; end++)
            CPU_OR(cores, cores, &sites[end].cores);
        rt_world.shares_nodes |= end - first > 1;
        cores_per_rank = rt_smaller(cores_per_rank, CPU_COUNT(cores) / (end - first));
    }
    rt_world.n_threads = (int)rt_larger(n_wanted < 0 ? cores_per_rank : n_wanted, 1);
    rt_world.is_crowded = rt_world.n_threads > cores_per_rank;
}

/* Rank 0's settings hold for all. */
static void adopt_settings(const struct site *site)
{
    if (site->grain < 0)
        rt_fatal("HPF_GRAIN must be a number of lines");
    if (site->cache_bytes < 0 || site->cache_bytes > INT32_MAX)
        rt_fatal("HPF_CACHE must be a number of bytes, less than 2 GiB");
    if (site->prints_stats < 0)
        rt_fatal("HPF_STATS must be 0 or 1");
    if (site->profiles < 0)
        rt_fatal("HPF_PROFILE must be 0 or 1");
    if (site->reports_copies < 0)
        rt_fatal("HPF_REPORT_COPIES must be 0 or 1");
    if (site->profiles)
        rt_profile_start();
    rt_world.reports_copies = site->reports_copies != 0;
    rt_world.grain = site->grain;
    rt_world.prints_stats = site->prints_stats != 0;
    if (site->cache_bytes > 0)
        rt_world.cache_bytes = site->cache_bytes;
}

/* MPI_Comm_split_type would tell as much, but it spins: 0.7 s for 16 ranks on two cores. */
static void survey(void)
{
    struct site site = own_site();
    struct site *sites = rt_allocate_zeroed((size_t)rt_world.size, sizeof site);
    MPI_Request request;

    rt_world.shares_nodes = rt_world.is_crowded = true;
    MPI_Iallgather(&site, sizeof site, MPI_BYTE, sites, sizeof site, MPI_BYTE, MPI_COMM_WORLD,
                   &request);
    rt_wait(&request);
    rt_world.is_running = true;
    adopt_settings(&sites[0]);
    survey_nodes(sites, rt_world.size);
    free(sites);
}

void rt_start(int argc, char **argv)
{
    int level;

    if (rt_threads_wanted() != 0)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    else
        MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rt_world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rt_world.size);
    survey();
    start_time = MPI_Wtime();
}

static void add_traffic(const void *context, const void *earlier, void *later)
{
    const struct rt_traffic *part = earlier;
    struct rt_traffic *sum = later;

    (void)context;
    sum->messages += part->messages;
    sum->bytes += part->bytes;
    sum->collectives += part->collectives;
    sum->collective_bytes += part->collective_bytes;
}

static void print_stats(void)
{
    struct rt_traffic total = rt_traffic;

    rt_combine_all(&total, sizeof total, add_traffic, NULL);
    if (rt_world.rank == 0)
        fprintf(stderr,
                "hpf stats: messages=%" PRId64 " bytes=%" PRId64 " collectives=%" PRId64
                " collective_bytes=%" PRId64 "\n",
                total.messages, total.bytes, total.collectives, total.collective_bytes);
}

void rt_finish(void)
{
    if (!rt_world.is_running)
        return;
    rt_alone_abandon();
    rt_profile_finish();
    if (rt_world.prints_stats)
        print_stats();
    rt_barrier(); /* ranks that came early would spin in MPI_Finalize */
    rt_world.is_running = false;
    MPI_Finalize();
}

int rt_rank(void)
{
    return rt_world.rank;
}

int rt_size(void)
{
    return rt_world.size;
}

double rt_clock(void)
{
    return MPI_Wtime() - start_time;
}

void *rt_allocate(size_t size)
{
    return rt_reallocate(NULL, size, 1);
}

static void *checked(void *memory, size_t count, size_t size)
{
    if (!memory)
        rt_fatal("cannot allocate %.0f bytes: %s", (double)count * (double)size, strerror(ENOMEM));
    return memory;
}

void *rt_allocate_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1), count, size);
}

void *rt_reallocate(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size ? size : 1), count, size);
}
