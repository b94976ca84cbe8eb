/* Watching an INDEPENDENT loop that runs serially: who last wrote, and first read, each element. */
#include "rt/base/list.h"
#include "rt/tools/check.h"
#include "rt/tools/table.h"

#include <inttypes.h>
#include <string.h>

struct touch {
    const char *where; /* NULL if there was none */
    int64_t iteration;
};

struct history {
    uint64_t key;
    struct touch write;
    struct touch read; /* of the value from before the loop */
};

struct loop {
    const char *directive, *index;
    struct rt_table histories;
};

static RT_LIST(struct loop) loops;

void rt_iterations_begin(const char *where, int loop, const char *index)
{
    while (loops.n <= (size_t)loop)
        RT_PUSH(loops, (struct loop){0});
    rt_iterations_end(where, loop);
    loops.items[loop].directive = where;
    loops.items[loop].index = index;
}

void rt_iterations_end(const char *where, int loop)
{
    (void)where;
    free(loops.items[loop].histories.entries);
    loops.items[loop].histories = (struct rt_table){.entry_size = sizeof(struct history)};
}

void rt_iteration_access(const char *where, int loop, int64_t iteration, int variable,
                         const char *pattern, int n_subscripts, const int64_t *subscripts,
                         bool is_write, bool may_be_scratch)
{
    struct loop *watched = &loops.items[loop];
    const uint64_t name = rt_digest((uint64_t)variable << 32, pattern, strlen(pattern));
    struct history *history =
        rt_table_entry(&watched->histories,
                       rt_digest(name, subscripts, (size_t)n_subscripts * sizeof *subscripts));
    const struct touch *earlier = NULL;

    if (history->write.where && history->write.iteration != iteration &&
        !(is_write && may_be_scratch))
        earlier = &history->write;
    else if (is_write && history->read.where && history->read.iteration != iteration)
        earlier = &history->read;
    if (earlier)
        rt_fatal("%s: check failed: INDEPENDENT is false: iteration %s = %" PRId64
                 " %s %s at %s, and iteration %s = %" PRId64 " %s it at %s",
                 watched->directive, watched->index, earlier->iteration,
                 earlier == &history->write ? "writes" : "reads",
                 rt_fill_in(pattern, n_subscripts, subscripts), earlier->where, watched->index,
                 iteration, is_write ? "writes" : "reads", where);
    if (is_write)
        history->write = (struct touch){where, iteration};
    else if (!history->write.where && !history->read.where)
        history->read = (struct touch){where, iteration};
}
