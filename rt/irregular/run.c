/* The course of an irregular loop: its inspectors if the schedule is stale, then its executor. Each
 * is one run of the loop's group.
 */
#include "rt/base/world.h"
#include "rt/irregular/log.h"
#include "rt/irregular/scout.h"
#include "rt/irregular/share.h"
#include "rt/irregular/site.h"

#include <string.h>

/* When the pattern keeps changing, an array is taken whole if each rank has this many iterations
 * for each of its elements. One that is only read needs fewer, once the change proves lasting.
 */
enum { ITERATIONS_PER_ELEMENT = 2, LACKING_PER_ITERATION = 2, LASTING_CHANGES = 4 };

/* After so many short runs in vain a loop is bypassed, but for a new try now and then. */
enum { SHORT_RUN = 128, SHORT_RUN_ALONE = 16, PATIENCE = 128, RUNS_PER_TRY = 1024 };

struct rt_irregular_run {
    const struct rt_irregular *loop;
    struct rt_group group;
    struct rt_kernel kernel; /* in a serial loop, its domain is that of the present turn */
    int turn_owner;
    struct rt_habit *habit; /* of the loop that is about to begin, if that is short */
    struct rt_array *own_anchor;
    struct rt_schedule *schedule; /* NULL if there can be no ghosts */
    uint64_t inspectors;          /* those that are still to run */
    struct rt_run *pieces;
    struct rt_stint stint;
    struct rt_piece everything;
    struct rt_scouting scouting;
    int64_t iteration;

    /* These outlive the loop, to be used by the next. */
    RT_LIST(struct rt_operand) operands;
    RT_LIST(struct rt_space) spaces;
    RT_LIST(struct rt_reach) reaches;
};

static struct rt_irregular_run the_run;

static bool is_logged(const struct rt_indirect *indirect)
{
    return indirect->treatment >= RT_STORE;
}

static bool is_redundant(const struct rt_irregular_run *run)
{
    return run->loop->direction != 0 && run->own_anchor;
}

/* NULL if the array has none. */
static struct rt_ghosts *ghosts_of(const struct rt_irregular_run *run, int i)
{
    const struct rt_indirect *indirect = &run->loop->indirects[i];

    return run->schedule && indirect->array && !is_logged(indirect)
               ? &run->schedule->arrays[i].ghosts
               : NULL;
}

/* ---- Stints ---- */

static struct rt_reach reach_of(const struct rt_irregular_run *run, int i)
{
    const struct rt_array *array = run->loop->indirects[i].array;
    const struct rt_space *space = &run->spaces.items[i];
    struct rt_ghosts *ghosts = ghosts_of(run, i);
    struct rt_reach reach = {.n_positions = (uint64_t)space->n_positions,
                             .element_size = (size_t)space->element_size,
                             .n_own = (uint64_t)space->n_own};
    static int8_t unused[2];

    reach.strays = ghosts ? ghosts->strays : unused;
    if (!array)
        return reach;

    char *memory = space->storage->pages.data + space->origin;

    memcpy(reach.view.stride, space->stride, sizeof space->stride);
    for (int a = 0; a < space->storage->shape.rank; a++)
        reach.first += (space->storage->shape.bounds.lo[a] + array->shift[a]) * space->stride[a];
    reach.own_first = reach.first + space->own_first;
    if (ghosts) {
        reach.marks = (uint64_t *)ghosts->marks.data;
        reach.marked_pages = ghosts->marked_pages;
        reach.before = (const int64_t *)ghosts->before.data;
        reach.packed = ghosts->is_packed ? ghosts->memory.data : NULL;
        memory = ghosts->is_packed ? memory : rt_ghosts_memory(ghosts);
    }
    reach.view.base = memory - reach.first * space->element_size;
    return reach;
}

static void open_ledger(struct rt_irregular_run *run, int i)
{
    const struct rt_space *space = &run->spaces.items[i];
    struct rt_reach *reach = &run->reaches.items[i];
    struct rt_ledger *ledger =
        rt_ledger_open(i, space->storage, &run->loop->indirects[i].combination);

    rt_log_keep_tallies(reach->log, ledger);
    reach->tallies = ledger->tallies;
    reach->is_tallied = ledger->is_used;
    reach->own_element = space->origin / space->element_size + space->own_first;
}

static void open_log(struct rt_irregular_run *run, int i)
{
    struct rt_reach *reach = &run->reaches.items[i];
    bool is_ordered = run->loop->indirects[i].treatment == RT_STORE_IN_ORDER && rt_world.size > 1;

    reach->log =
        rt_log_new(&run->spaces.items[i], reach->first, is_ordered ? &run->iteration : NULL,
                   is_redundant(run) ? 0 : i + 1, run->group.where);
    if (run->loop->indirects[i].treatment == RT_TALLY)
        open_ledger(run, i);
}

typedef void journey_step(struct rt_ghosts *ghosts, const struct rt_indirect *indirect);

static void for_all_ghosts(const struct rt_irregular_run *run, journey_step *step, bool reads_only)
{
    for (int i = 0; i < run->loop->n_indirects; i++)
        if (ghosts_of(run, i) &&
            !(reads_only && run->loop->indirects[i].treatment == RT_ACCUMULATE &&
              run->loop->indirects[i].n_members == 0))
            step(ghosts_of(run, i), &run->loop->indirects[i]);
}

static void begin_version(struct rt_irregular_run *run)
{
    const struct rt_irregular *loop = run->loop;
    bool inspects = run->inspectors != 0;

    run->stint.version = inspects ? __builtin_ctzll(run->inspectors) + 1 : RT_PLAIN_EXECUTOR;
    for_all_ghosts(run, rt_ghosts_start_loading, inspects);
    for_all_ghosts(run, rt_ghosts_finish_loading, inspects);
    for (int i = 0; i < loop->n_indirects; i++) {
        run->reaches.items[i] = reach_of(run, i);
        if (!inspects && run->reaches.items[i].packed)
            run->stint.version = RT_PACKED_EXECUTOR;
        if (!inspects && loop->indirects[i].array && is_logged(&loop->indirects[i]))
            open_log(run, i);
    }
    for (int o = 0; o < run->group.n_operands; o++)
        run->operands.items[o].writes = inspects ? 0 : loop->group->operands[o].writes;
    run->pieces = rt_group_begin(&run->group);
}

static void end_inspector(struct rt_irregular_run *run)
{
    uint64_t finished = run->inspectors & -run->inspectors;

    run->inspectors &= ~finished;
    for (int i = 0; i < run->loop->n_indirects; i++)
        if (ghosts_of(run, i) && !run->schedule->arrays[i].is_whole &&
            run->loop->indirects[i].inspectors & finished)
            rt_ghosts_request(ghosts_of(run, i));
}

static void end_executor(struct rt_irregular_run *run)
{
    const struct rt_irregular *loop = run->loop;

    for (int i = 0; i < loop->n_indirects; i++)
        if (run->reaches.items[i].log)
            rt_log_close(run->reaches.items[i].log);
    for (int i = 0; i < loop->n_indirects; i++)
        if (run->reaches.items[i].log)
            rt_log_drain(run->reaches.items[i].log);
    for_all_ghosts(run, rt_ghosts_start_returning, false);
    for_all_ghosts(run, rt_ghosts_finish_returning, false);
    for (int i = 0; i < loop->n_indirects; i++) {
        struct rt_storage *storage = run->spaces.items[i].storage;

        if (storage && loop->indirects[i].treatment != RT_GATHER)
            rt_storage_changed(storage,
                               &(struct rt_patch){storage->shape.bounds, ~(rt_components)0});
    }
}

/* Cut the kernel's domain down to the turn that starts at "first", unless the loop ends before. */
static bool begin_turn(struct rt_irregular_run *run, int64_t first)
{
    const struct rt_operand *anchor = &run->operands.items[0];
    const struct rt_storage *storage = anchor->array->storage;
    const struct rt_box *all = &run->loop->group->kernels[0].domain;
    int a = anchor->axis[0];
    int64_t offset = anchor->offset[0] - anchor->array->shift[a];
    struct rt_box at = storage->shape.bounds, *turn = &run->kernel.domain;

    if (first < all->lo[0] || first > all->hi[0])
        return false;
    at.lo[a] = first + offset;

    struct rt_tile tile = rt_tile_at(&storage->tiling, at.lo);

    *turn = *all;
    if (tile.at[a] > 0)
        turn->lo[0] = rt_larger(all->lo[0], tile.box.lo[a] - offset);
    if (tile.at[a] + 1 < (int64_t)storage->tiling.cuts[a].ranges.n)
        turn->hi[0] = rt_smaller(all->hi[0], tile.box.hi[a] - offset);
    run->turn_owner = tile.owner;
    /* If a remapping has cut other axes too, the group shares points out, and the first is rank
     * 0's. */
    if (rt_tiling_count(&storage->tiling) != (int64_t)storage->tiling.cuts[a].ranges.n) {
        turn->lo[0] = turn->hi[0] = first;
        run->turn_owner = 0;
    }
    return true;
}

static bool pass_turn(struct rt_irregular_run *run)
{
    const struct rt_irregular *loop = run->loop;
    const struct rt_box *turn = &run->kernel.domain;

    if (loop->direction == 0 || is_redundant(run) || turn->hi[0] < turn->lo[0])
        return false;
    for (int c = 0; c < loop->n_carried; c++)
        if (loop->carried[c].data)
            rt_broadcast_from(run->turn_owner, loop->carried[c].data, loop->carried[c].size);
    return begin_turn(run, loop->direction > 0 ? turn->hi[0] + 1 : turn->lo[0] - 1);
}

static bool may_miss_cache(const struct rt_irregular_run *run)
{
    for (int i = 0; i < run->loop->n_indirects; i++)
        if (run->spaces.items[i].n_positions * run->spaces.items[i].element_size >
            rt_world.cache_bytes)
            return true;
    return false;
}

static bool wants_scout(const struct rt_irregular_run *run)
{
    return run->loop->step != 0 && run->stint.version <= RT_PLAIN_EXECUTOR && may_miss_cache(run);
}

/* Move the stint to the next piece. Return false if the loop is done. */
static bool next_piece(struct rt_irregular_run *run)
{
    while (!(run->stint.piece = rt_group_next(run->pieces))) {
        if (run->stint.version > RT_PLAIN_EXECUTOR) {
            end_inspector(run);
        } else {
            end_executor(run);
            if (!pass_turn(run)) {
                rt_array_free(run->own_anchor);
                return false;
            }
        }
        begin_version(run);
    }
    if (is_redundant(run)) {
        run->everything = (struct rt_piece){.box = run->loop->group->kernels[0].domain};
        run->stint.piece = &run->everything;
    }
    return true;
}

const struct rt_stint *rt_irregular_next(struct rt_irregular_run *run)
{
    if (rt_scouting_next(&run->scouting, &run->stint))
        return &run->stint;
    if (!next_piece(run))
        return NULL;
    if (wants_scout(run))
        rt_scouting_begin(&run->scouting, &run->stint, run->loop->step);
    return &run->stint;
}

static struct rt_job next_job(void *state)
{
    struct rt_irregular_run *run = state;

    rt_finish_stint();
    if (!next_piece(run))
        return (struct rt_job){0};
    return rt_job_of_stint(run->loop, &run->stint, wants_scout(run) ? run->loop->step : 0);
}

const struct rt_stint *rt_irregular_share(struct rt_irregular_run *run)
{
    return rt_jobs_next(next_job, run);
}

/* ---- Starting ---- */

static bool goes_whole(const struct rt_irregular_run *run, int i)
{
    const struct rt_indirect *indirect = &run->loop->indirects[i];
    const int64_t n = run->spaces.items[i].n_positions, n_changes = run->schedule->n_changes;
    const int64_t iterations =
        rt_box_volume(run->group.rank, &run->group.kernels[0].domain) / rt_world.size;

    return !indirect->inspectors || (n_changes > 1 && ITERATIONS_PER_ELEMENT * n <= iterations) ||
           (n_changes > LASTING_CHANGES && indirect->treatment == RT_GATHER &&
            n - n / rt_world.size <= LACKING_PER_ITERATION * iterations);
}

/* Decide which arrays to take whole and which to inspect, if that has not been done before. */
static void renew_schedule(struct rt_irregular_run *run)
{
    struct rt_schedule *schedule = run->schedule;

    for (int i = 0; i < run->loop->n_indirects; i++)
        if (ghosts_of(run, i) && schedule->arrays[i].is_whole && !goes_whole(run, i))
            schedule->is_stale = true;
    for (int i = 0; i < run->loop->n_indirects; i++) {
        struct rt_ghosts *ghosts = ghosts_of(run, i);
        bool was_whole = schedule->arrays[i].is_whole;

        if (!ghosts)
            continue;
        ghosts->space = run->spaces.items[i];
        if (!schedule->is_stale)
            continue;
        schedule->arrays[i].is_whole = goes_whole(run, i);
        if (!schedule->arrays[i].is_whole) {
            rt_ghosts_clear(ghosts, &run->spaces.items[i]);
            run->inspectors |= run->loop->indirects[i].inspectors;
        } else if (!was_whole) {
            rt_ghosts_clear(ghosts, &run->spaces.items[i]);
            rt_ghosts_mark_all(ghosts);
            rt_ghosts_request(ghosts);
        }
    }
    schedule->is_stale = false;
}

static struct rt_array *even_anchor(const struct rt_box *domain)
{
    return rt_array_new(&(struct rt_array_spec){
        .name = "iterations",
        .rank = 1,
        .bounds = *domain,
        .axes = {{RT_BLOCK, .lo = domain->lo[0], .hi = domain->hi[0], .stride = 1}}});
}

/* A redundant loop has one point on each rank, which stands for all the iterations. */
static void share_iterations(struct rt_irregular_run *run)
{
    struct rt_operand *anchor = &run->operands.items[0];
    struct rt_box *domain = &run->kernel.domain;
    int direction = run->loop->direction;

    run->own_anchor = NULL;
    if (anchor->array) {
        if (direction != 0)
            begin_turn(run, direction > 0 ? domain->lo[0] : domain->hi[0]);
        return;
    }
    if (direction != 0)
        *domain = (struct rt_box){{1}, {rt_world.size}};
    anchor->array = run->own_anchor = even_anchor(domain);
}

bool rt_irregular_bypass(struct rt_habit *habit, int64_t n_iterations)
{
    /* A bypassed sum rounds differently, so then the choice must not depend on the ranks. */
    if (rt_world.is_reproducible)
        return n_iterations <= SHORT_RUN_ALONE;
    if (n_iterations > (rt_world.size > 1 ? SHORT_RUN : SHORT_RUN_ALONE))
        return false;
    if (++habit->n_short_runs > PATIENCE && habit->n_short_runs % RUNS_PER_TRY > 2)
        return true;
    the_run.habit = habit;
    return false;
}

struct rt_irregular_run *rt_irregular_begin(const struct rt_irregular *loop)
{
    struct rt_irregular_run *run = &the_run;

    if (rt_is_partitioned())
        rt_fatal("%s: a distributed loop runs inside another", loop->group->where);
    run->loop = loop;
    run->group = *loop->group;
    run->operands.n = run->spaces.n = run->reaches.n = 0;
    for (int o = 0; o < loop->group->n_operands; o++)
        RT_PUSH(run->operands, loop->group->operands[o]);
    run->group.operands = run->operands.items;
    run->group.kernels = &run->kernel;
    run->kernel = loop->group->kernels[0];
    share_iterations(run);
    for (int i = 0; i < loop->n_indirects; i++) {
        const struct rt_array *array = loop->indirects[i].array;

        RT_PUSH(run->spaces, array ? rt_space_of(array->storage) : (struct rt_space){0});
        RT_PUSH(run->reaches, (struct rt_reach){0});
    }
    run->stint = (struct rt_stint){.reaches = run->reaches.items, .iteration = &run->iteration};
    run->inspectors = 0;
    run->schedule =
        rt_world.size > 1 && loop->direction == 0 ? rt_schedule_for(loop, &run->group) : NULL;
    if (run->habit && run->schedule && !run->schedule->is_stale)
        run->habit->n_short_runs = 0;
    run->habit = NULL;
    if (run->schedule)
        renew_schedule(run);
    begin_version(run);
    return run;
}
