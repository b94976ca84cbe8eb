/* Ending all ranks after a failure on some.
 *
 * Rank 0 holds the output, and the others may be far ahead of it. So they send it a notice, and it
 * reports the failure once it has written all that came before.
 */
#include "rt/base/failure.h"

#include "rt/alone.h"
#include "rt/base/jobs.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FATAL_STATUS = 2,
    NOTICE_TAG = 2,
    MESSAGE_SIZE = 8192,
    NAP_MICROSECONDS = 1000,
    DRAIN_MICROSECONDS = 20000, /* for mpiexec to pass output on */
    /* How long a rank waits for rank 0 before it speaks itself. Unless ranks share nodes, rank 0
     * blocks inside MPI and sees no notice.
     */
    PATIENT_SECONDS = 120,
    IMPATIENT_SECONDS = 2
};

static const double turn_seconds = 0.1;

struct rt_output rt_output;

struct notice {
    int64_t n_statements;
    int status;
    char message[MESSAGE_SIZE];
};

static bool is_only_process(void)
{
    int size;

    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size == 1;
}

static _Noreturn void end_all(int status, const char *message)
{
    if (rt_output.abandon)
        rt_output.abandon();
    fflush(NULL);
    if (*message)
        fprintf(stderr, "%s\n", message);
    if (rt_world.is_running && rt_world.size > 1) {
        usleep(DRAIN_MICROSECONDS);
        close(STDERR_FILENO); /* MPI_Abort would add a report of its own */
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    /* mpiexec may give status 1 for a lone process that ends without this. */
    if (rt_world.is_running && is_only_process()) {
        rt_world.is_running = false;
        MPI_Finalize();
    }
    exit(status);
}

/* Keep this rank's earlier messages moving meanwhile. Ranks that give up do so in turn. */
static void leave_to_first_rank(int status, const char *message)
{
    static struct notice notice;
    const double deadline = MPI_Wtime() + turn_seconds * rt_world.rank +
                            (rt_world.shares_nodes ? PATIENT_SECONDS : IMPATIENT_SECONDS);
    MPI_Request request;

    notice.n_statements = rt_output.n_statements;
    notice.status = status;
    snprintf(notice.message, sizeof notice.message, "%s", message);
    MPI_Isend(&notice, sizeof notice, MPI_BYTE, 0, NOTICE_TAG, MPI_COMM_WORLD, &request);
    while (MPI_Wtime() < deadline) {
        rt_progress();
        usleep(NAP_MICROSECONDS);
    }
}

void rt_fail(int status, const char *message)
{
    rt_jobs_pass_on_failure(status, message);
    if (!rt_apart_abandon() && rt_world.is_running && rt_world.rank > 0)
        leave_to_first_rank(status, message);
    end_all(status, message);
}

void rt_fatal(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rt_fail(FATAL_STATUS, message);
}

void rt_failure_poll(void)
{
    static struct notice earliest, latest;
    static bool has_notice;
    int has_news;

    if (rt_world.rank > 0)
        return;
    MPI_Iprobe(MPI_ANY_SOURCE, NOTICE_TAG, MPI_COMM_WORLD, &has_news, MPI_STATUS_IGNORE);
    if (has_news) {
        MPI_Recv(&latest, sizeof latest, MPI_BYTE, MPI_ANY_SOURCE, NOTICE_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (!has_notice || latest.n_statements < earliest.n_statements)
            earliest = latest;
        has_notice = true;
    }
    if (has_notice && earliest.n_statements <= rt_output.n_statements)
        end_all(earliest.status, earliest.message);
}
