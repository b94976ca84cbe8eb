/* Each rank keeps a stack of open lines and an account for each line. They meet only at the end. */
#include "rt/tools/profile.h"

#include "rt/base/list.h"
#include "rt/base/message.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    N_SLOTS = 4096, /* of the cache from addresses of texts to lines */
    MAX_DEPTH = 64,
    TRIAL_RUNS = 1024
};

/* A line that is quicker than this, and silent, is no longer timed on its own after its trial. */
static const double least_seconds = 2e-6;
/* Silent lines with less than this share of the time are summed up in one row. */
static const double least_share = 1e-3;
static const char elsewhere[] = "elsewhere";

struct account {
    double computing, waiting, most_computing; /* the last is that of the busiest rank */
    int64_t runs, messages, collectives, bytes;
};

struct line {
    const char *where;
    struct account account;
    double open_seconds; /* with those of the lines inside it */
};

struct frame {
    const char *where;
    size_t line;
    double start;
};

bool rt_is_profiling;

static struct {
    RT_LIST(struct line) lines;
    struct frame slots[N_SLOTS], stack[MAX_DEPTH];
    int depth; /* of the top frame */
    /* How things stood when the top frame was last charged. */
    double time;
    struct rt_traffic traffic;
    double wait_start;
} profile;

static size_t find_line(const char *where)
{
    for (size_t l = 0; l < profile.lines.n; l++)
        if (strcmp(profile.lines.items[l].where, where) == 0)
            return l;
    RT_PUSH(profile.lines, (struct line){.where = where});
    return profile.lines.n - 1;
}

static size_t line_at(const char *where)
{
    struct frame *slot = &profile.slots[(uintptr_t)where / 4 % N_SLOTS];

    if (slot->where != where)
        *slot = (struct frame){.where = where, .line = find_line(where)};
    return slot->line;
}

static struct account *top_account(void)
{
    return &profile.lines.items[profile.stack[profile.depth].line].account;
}

static void charge(void)
{
    struct account *account = top_account();
    const double now = MPI_Wtime();

    account->computing += now - profile.time;
    account->messages += rt_traffic.messages - profile.traffic.messages;
    account->collectives += rt_traffic.collectives - profile.traffic.collectives;
    account->bytes += rt_traffic.bytes - profile.traffic.bytes + rt_traffic.collective_bytes -
                      profile.traffic.collective_bytes;
    profile.time = now;
    profile.traffic = rt_traffic;
}

static bool is_too_quick(const struct line *line)
{
    return line->account.runs >= TRIAL_RUNS && line->account.waiting == 0 &&
           line->open_seconds < least_seconds * (double)line->account.runs;
}

void rt_profile_open(const char *where)
{
    if (rt_is_partitioned() || profile.depth + 1 == MAX_DEPTH)
        return;

    const size_t index = line_at(where);
    struct line *line = &profile.lines.items[index];

    if (is_too_quick(line))
        return;
    line->account.runs += index != profile.stack[profile.depth].line;
    charge();
    profile.stack[++profile.depth] = (struct frame){where, index, profile.time};
}

void rt_profile_close(const char *where)
{
    const struct frame *top = &profile.stack[profile.depth];

    if (top->where != where || rt_is_partitioned())
        return;
    charge();
    profile.lines.items[top->line].open_seconds += profile.time - top->start;
    profile.depth--;
}

void rt_profile_begin_wait(void)
{
    if (rt_is_profiling)
        profile.wait_start = MPI_Wtime();
}

void rt_profile_end_wait(void)
{
    if (!rt_is_profiling)
        return;

    const double seconds = MPI_Wtime() - profile.wait_start;

    top_account()->waiting += seconds;
    top_account()->computing -= seconds;
}

void rt_profile_start(void)
{
    profile.stack[0] = (struct frame){.where = elsewhere, .line = find_line(elsewhere)};
    profile.time = MPI_Wtime();
    profile.traffic = rt_traffic;
    rt_is_profiling = true;
}

/* ---- The report ---- */

static void add_account(struct account *sum, const struct account *part)
{
    sum->computing += part->computing;
    sum->waiting += part->waiting;
    sum->messages += part->messages;
    sum->collectives += part->collectives;
    sum->bytes += part->bytes;
    if (part->most_computing > sum->most_computing)
        sum->most_computing = part->most_computing;
    if (part->runs > sum->runs)
        sum->runs = part->runs;
}

static void add_accounts(const void *count, const void *earlier, void *later)
{
    for (size_t a = 0; a < *(const size_t *)count; a++)
        add_account((struct account *)later + a, (const struct account *)earlier + a);
}

/* Rank 0's names of lines, one after the other. Outside partitioned loops it sees them all. */
static char *share_names(size_t *n_names)
{
    size_t sizes[] = {profile.lines.n, 0};

    for (size_t l = 0; l < profile.lines.n; l++)
        sizes[1] += strlen(profile.lines.items[l].where) + 1;
    rt_broadcast(sizes, sizeof sizes);

    char *names = rt_allocate(sizes[1]), *end = names;

    for (size_t l = 0; l < profile.lines.n && rt_rank() == 0; l++)
        end = stpcpy(end, profile.lines.items[l].where) + 1;
    rt_broadcast(names, sizes[1]);
    *n_names = sizes[0];
    return names;
}

/* Leave the sums over all ranks in rank 0's lines. */
static void sum_lines(void)
{
    size_t n;
    char *names = share_names(&n);
    const char *name = names;
    struct account *sums = rt_allocate_zeroed(n, sizeof *sums);

    for (size_t l = 0; l < n; l++, name += strlen(name) + 1) {
        const size_t own = find_line(name);

        sums[l] = profile.lines.items[own].account;
        sums[l].most_computing = sums[l].computing;
    }
    rt_combine_all(sums, n * sizeof *sums, add_accounts, &n);
    for (size_t l = 0; l < n && rt_rank() == 0; l++)
        profile.lines.items[l].account = sums[l];
    free(sums);
    free(names);
}

static double seconds_of(const struct account *account)
{
    return account->computing + account->waiting;
}

static int compare_lines(const void *a, const void *b)
{
    const double x = seconds_of(&((const struct line *)a)->account);
    const double y = seconds_of(&((const struct line *)b)->account);

    return (x < y) - (x > y);
}

static void print_row(const struct line *line, double all_seconds)
{
    const struct account *account = &line->account;
    const double mean = account->computing / rt_size();
    const double excess = account->most_computing > mean ? account->most_computing / mean - 1 : 0;

    fprintf(
        stderr,
        "%5.1f%% %10.6f %10.6f %8.0f%% %9" PRId64 " %11" PRId64 " %12" PRId64 " %9" PRId64 "  %s\n",
        100 * seconds_of(account) / all_seconds, mean, account->waiting / rt_size(), 100 * excess,
        account->messages, account->collectives, account->bytes, account->runs, line->where);
}

static void print_lines(void)
{
    struct line rest = {.where = elsewhere};
    double all_seconds = 0;

    for (size_t l = 0; l < profile.lines.n; l++)
        all_seconds += seconds_of(&profile.lines.items[l].account);
    RT_SORT(profile.lines, compare_lines);
    fprintf(stderr, "hpf profile: %d rank%s, %.6f seconds\n", rt_size(), rt_size() > 1 ? "s" : "",
            all_seconds / rt_size());
    fputs(" share  computing    waiting imbalance  messages collectives        bytes      runs  "
          "line\n",
          stderr);
    for (size_t l = 0; l < profile.lines.n; l++) {
        const struct line *line = &profile.lines.items[l];

        if (line->where != elsewhere &&
            (line->account.bytes > 0 || seconds_of(&line->account) >= least_share * all_seconds))
            print_row(line, all_seconds);
        else
            add_account(&rest.account, &line->account);
    }
    rest.account.runs = 1;
    print_row(&rest, all_seconds);
}

void rt_profile_finish(void)
{
    if (!rt_is_profiling)
        return;

    const struct rt_traffic before = rt_traffic;

    charge();
    rt_is_profiling = false;
    sum_lines();
    if (rt_rank() == 0)
        print_lines();
    rt_traffic = before;
}
