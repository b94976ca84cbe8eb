/* Following a plan: each call runs the steps up to the next piece. */
#include "rt/group/run.h"

#include "rt/base/failure.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/data/storage.h"
#include "rt/group/cache.h"
#include "rt/group/share.h"
#include "rt/tools/profile.h"

#include <string.h>

enum { MOST_STEPS_AHEAD = 32 };

struct rt_run {
    const struct rt_group *group; /* NULL between groups */
    const struct rt_plan *plan;
    size_t next_step, end_step;
    size_t n_under_way;
    struct rt_piece piece;
    size_t viewed_places;
    size_t first_strand; /* of those that the threads are following */

    /* These outlive the group, to be used by the next. */
    RT_LIST(struct rt_view) views;
    RT_LIST(MPI_Request) requests;
    struct rt_pages workspace;
    int64_t workspace_bytes;
};

/* Pieces hold no collective, so groups do not nest. */
static struct rt_run the_run;

bool rt_is_partitioned(void)
{
    return the_run.group != NULL;
}

static void open_group(const struct rt_group *group)
{
    if (the_run.group)
        rt_fatal("%s: a distributed loop runs inside the one at %s", group->where,
                 the_run.group->where);
    rt_profile_line(group->where);
    rt_failure_save_output();
}

void rt_piece_enter(const struct rt_group *group)
{
    open_group(group);
    the_run.group = group;
}

void rt_piece_leave(void)
{
    RT_PROFILED line = the_run.group->where;

    the_run.group = NULL;
}

struct rt_run *rt_group_begin(const struct rt_group *group)
{
    struct rt_run *run = &the_run;

    open_group(group);
    run->plan = rt_plan_for(group);
    run->group = group;
    run->next_step = 0;
    run->end_step = run->plan->steps.n;
    run->viewed_places = SIZE_MAX;
    while (run->views.n < (size_t)group->n_operands)
        RT_PUSH(run->views, (struct rt_view){0});
    while (run->requests.n < run->plan->messages.n)
        RT_PUSH(run->requests, MPI_REQUEST_NULL);
    if (!run->workspace.data || run->workspace_bytes < run->plan->workspace_bytes) {
        rt_pages_free(&run->workspace);
        run->workspace_bytes = run->plan->workspace_bytes;
        run->workspace = rt_pages_new((size_t)run->workspace_bytes);
    }
    return run;
}

static char *address_of(const struct rt_run *run, int memory)
{
    if (memory == RT_WORKSPACE)
        return run->workspace.data;
    return run->group->operands[memory].array->storage->pages.data;
}

struct rt_view rt_view_of(const struct rt_operand *operand, char *memory,
                          const struct rt_place *place)
{
    struct rt_view view = {.base = memory + place->offset};

    if (operand->array)
        view.base =
            memory + (2 * place->offset - rt_place_offset(place, &operand->array->storage->shape,
                                                          operand->array->shift));
    memcpy(view.stride, place->stride, sizeof view.stride);
    return view;
}

static struct rt_view view_of(const struct rt_run *run, const struct rt_operand *operand,
                              const struct rt_place *place)
{
    if (operand->kind != RT_SCRATCH && !operand->array)
        return (struct rt_view){0};
    return rt_view_of(operand, address_of(run, place->memory), place);
}

/* Where the next lines of a staged operand start, if they are copied soon. */
static const char *upcoming_lines(const struct rt_run *run, int operand)
{
    const struct rt_plan *plan = run->plan;

    for (size_t s = run->next_step; s < plan->steps.n && s < run->next_step + MOST_STEPS_AHEAD;
         s++) {
        const struct rt_step *step = &plan->steps.items[s];
        const struct rt_copy *copy =
            step->kind == RT_STEP_COPY ? &plan->copies.items[step->index] : NULL;

        if (copy && copy->from_memory == operand && copy->is_transpose)
            return address_of(run, operand) + copy->from;
    }
    return NULL;
}

static const struct rt_piece *hand_out(struct rt_run *run, const struct rt_planned_piece *piece)
{
    if (piece->places != run->viewed_places)
        for (int o = 0; o < run->group->n_operands; o++)
            run->views.items[o] = view_of(run, &run->group->operands[o],
                                          &run->plan->places.items[piece->places + (size_t)o]);
    run->viewed_places = piece->places;
    for (int o = 0; o < run->group->n_operands; o++)
        if (run->group->operands[o].is_staged)
            run->views.items[o].upcoming = piece->kernel == 0 ? upcoming_lines(run, o) : NULL;
    run->piece =
        (struct rt_piece){piece->kernel, piece->box, piece->lane_start, run->views.items,
                          .warmth = run->plan->has_links ? RT_NOTHING_IN_CACHE : RT_BATCH_IN_CACHE};
    if (run->n_under_way > 0)
        rt_progress();
    return &run->piece;
}

static void start_message(struct rt_run *run, const struct rt_step *step)
{
    const struct rt_message *message = &run->plan->messages.items[step->index];
    char *data = address_of(run, message->memory) + message->offset;
    MPI_Request *request = &run->requests.items[step->index];

    if (message->strides)
        rt_start_strided(step->kind == RT_STEP_SEND, data,
                         &run->plan->copies.items[message->strides - 1], (size_t)message->bytes,
                         message->peer, request);
    else if (step->kind == RT_STEP_SEND)
        rt_send(data, (size_t)message->bytes, message->peer, request);
    else
        rt_receive(data, (size_t)message->bytes, message->peer, request);
    run->n_under_way++;
}

static void apply_effects(const struct rt_run *run)
{
    for (size_t e = 0; e < run->plan->effects.n; e++) {
        const struct rt_effect *effect = &run->plan->effects.items[e];
        struct rt_storage *storage = run->group->operands[effect->operand].array->storage;

        if (effect->is_write)
            rt_storage_changed(storage, &effect->fresh.points);
        else
            rt_fresh_add(&storage->fresh, storage->shape.rank, &effect->fresh);
    }
}

/* NULL at the end, or before strands. */
static const struct rt_piece *follow(struct rt_run *run)
{
    const struct rt_plan *plan = run->plan;

    while (run->next_step < run->end_step) {
        const struct rt_step *step = &plan->steps.items[run->next_step++];
        const struct rt_copy *copy;

        switch (step->kind) {
        case RT_STEP_RECEIVE:
        case RT_STEP_SEND:
            start_message(run, step);
            break;
        case RT_STEP_WAIT:
            rt_wait(&run->requests.items[step->index]);
            run->n_under_way--;
            break;
        case RT_STEP_COPY:
            copy = &plan->copies.items[step->index];
            rt_copy_run(copy, address_of(run, copy->to_memory), address_of(run, copy->from_memory));
            break;
        case RT_STEP_PIECE:
            return hand_out(run, &plan->pieces.items[step->index]);
        case RT_STEP_STRAND:
            run->next_step--;
            return NULL;
        }
    }
    return NULL;
}

const struct rt_piece *rt_group_next(struct rt_run *run)
{
    const struct rt_piece *piece = follow(run);

    if (!piece && run->next_step == run->end_step) {
        apply_effects(run);
        rt_piece_leave();
    }
    return piece;
}

/* ---- With threads ---- */

static size_t skip_strands(const struct rt_plan *plan, size_t step, int n)
{
    while (n-- > 0)
        step = plan->steps.items[step].index;
    return step;
}

/* Each thread follows its strand in a run of its own. */
static const void *next_in_strand(const void *context, int part, int64_t turn)
{
    static _Thread_local struct rt_run own;
    const struct rt_run *run = context;

    if (turn == 0) {
        const size_t start = skip_strands(run->plan, run->first_strand, part);

        own = (struct rt_run){run->group,
                              run->plan,
                              start + 1,
                              skip_strands(run->plan, start, 1),
                              .n_under_way = part == 0 ? run->n_under_way : 0,
                              .viewed_places = SIZE_MAX,
                              .views = own.views,
                              .workspace = run->workspace};
        while (own.views.n < run->views.n)
            RT_PUSH(own.views, (struct rt_view){0});
    }
    return follow(&own);
}

static struct rt_job next_job(void *state)
{
    struct rt_run *run = state;
    const struct rt_piece *piece = rt_group_next(run);

    if (piece)
        return rt_job_of_pieces(run->group, piece, 1);
    if (!run->group)
        return (struct rt_job){0};
    run->first_strand = run->next_step;
    run->next_step = skip_strands(run->plan, run->next_step, rt_world.n_threads);
    return (struct rt_job){next_in_strand, run, rt_world.n_threads};
}

const struct rt_piece *rt_group_share(struct rt_run *run)
{
    return rt_jobs_next(next_job, run);
}
