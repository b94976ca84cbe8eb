/* The order for cells that pass new values to one another.
 *
 * All ranks go through the same sequence of PHASES, each one stage of one batch. In a phase a rank
 * posts the receives for what others send in it, runs its tasks, and sends. It waits only for
 * messages of earlier phases, whose other end was started by then, so nothing can deadlock.
 */
#include "rt/base/world.h"
#include "rt/group/batch.h"
#include "rt/group/order.h"
#include "rt/group/stages.h"
#include "rt/group/visit.h"

enum { MOST_SENDS_UNDER_WAY = 16 };

/* A batch on its way through the stages. */
struct flight {
    struct rt_visit *visits;     /* one per cell; NULL unless the batch is under way here */
    struct rt_arrival *arrivals; /* one per link */
    size_t next_task, next_link, next_due;
};

struct order {
    struct rt_homes *homes;
    const struct rt_grid *grid;
    struct rt_stages stages;
    struct rt_batching batching;
    struct flight *flights; /* one per batch */
    struct rt_parcels parcels;
};

static void start_flight(struct order *order, int64_t batch)
{
    struct flight *flight = &order->flights[batch];
    int64_t position[RT_MAX_RANK];

    for (int g = 0; g < order->grid->rank; g++) {
        position[g] = batch % rt_box_extent(&order->batching.positions, g);
        batch /= rt_box_extent(&order->batching.positions, g);
    }
    flight->visits = rt_allocate_zeroed(order->homes->cells.n, sizeof *flight->visits);
    flight->arrivals = rt_allocate_zeroed(order->stages.links.list.n, sizeof *flight->arrivals);
    for (size_t c = 0; c < order->homes->cells.n; c++) {
        struct rt_visit *visit = &flight->visits[c];

        visit->homes = order->homes;
        visit->cell = &order->homes->cells.items[c];
        rt_batch_part(order->grid, &order->batching, position, &visit->cell->box, &visit->box);
    }
}

static void end_flight_if_done(const struct order *order, struct flight *flight)
{
    if (flight->next_task < order->stages.tasks.n || flight->next_due < order->stages.dues.n ||
        flight->next_link < order->stages.links.list.n)
        return;
    for (size_t c = order->homes->cells.n; c-- > 0;)
        rt_visit_close(&flight->visits[c]);
    free(flight->visits);
    free(flight->arrivals);
    flight->visits = NULL;
}

static struct rt_visit *visit_of(const struct order *order, const struct flight *flight,
                                 int64_t cell_number)
{
    return &flight->visits[rt_homes_cell(order->homes, cell_number) - order->homes->cells.items];
}

static struct rt_place place_of(const struct order *order, const struct flight *flight,
                                int64_t cell_number, int operand)
{
    struct rt_visit *visit = visit_of(order, flight, cell_number);

    rt_homes_complete(order->homes, visit->cell);
    return rt_visit_place(visit, operand);
}

/* Narrow a link to the batch's lines, which are the same at both ends. Return false if none are. */
static bool narrow_link(const struct order *order, const struct flight *flight, size_t link,
                        struct rt_transfer *part)
{
    *part = order->stages.links.list.items[link];

    const struct rt_member *member = &order->grid->members[part->operand];
    int64_t cell = part->to.rank == rt_world.rank ? part->to.number : part->from.number;
    const struct rt_box *lines = &visit_of(order, flight, cell)->box;
    struct rt_box points = rt_member_points(order->grid, member, &part->box);

    for (int g = 0; g < order->grid->rank; g++)
        if (order->batching.width[g] > 0) {
            points.lo[g] = rt_larger(points.lo[g], lines->lo[g]);
            points.hi[g] = rt_smaller(points.hi[g], lines->hi[g]);
        }
    part->box = rt_member_elements(order->grid, member, &points);
    return !rt_box_is_empty(order->grid->rank, &points);
}

/* Start the stage's incoming or outgoing messages, and return the end of its links. */
static size_t start_links(struct order *order, struct flight *flight, int64_t stage,
                          bool are_outgoing)
{
    const struct rt_transfers *links = &order->stages.links;
    size_t l = flight->next_link;

    for (; l < links->list.n && links->list.items[l].sent == stage; l++) {
        const struct rt_transfer *link = &links->list.items[l];
        struct rt_parcel parcel = {.arrival = &flight->arrivals[l]};

        if ((are_outgoing ? link->to.rank : link->from.rank) == rt_world.rank ||
            !narrow_link(order, flight, l, &parcel.transfer))
            continue;
        if (are_outgoing)
            parcel.place = place_of(order, flight, link->from.number, link->operand);
        RT_PUSH(order->parcels.list, parcel);
    }
    (are_outgoing ? rt_builder_send : rt_builder_receive)(order->homes->builder, &order->parcels);
    return l;
}

/* Bring in the links that the stage needs in cells up to "last_cell". */
static void deliver_dues(const struct order *order, struct flight *flight, int64_t stage,
                         int64_t last_cell)
{
    for (; flight->next_due < order->stages.dues.n; flight->next_due++) {
        const struct rt_due *due = &order->stages.dues.items[flight->next_due];
        struct rt_transfer link;

        if (due->stage != stage || due->cell_number > last_cell)
            return;
        if (!narrow_link(order, flight, due->link, &link))
            continue;

        struct rt_place to = place_of(order, flight, link.to.number, link.operand);

        if (link.from.rank == rt_world.rank) {
            struct rt_place from = place_of(order, flight, link.from.number, link.operand);

            rt_builder_copy(order->homes->builder, link.operand, &link.box, link.span, &to, &from);
        } else {
            rt_builder_deliver(order->homes->builder, &flight->arrivals[due->link], &link, &to);
        }
    }
}

static void run_tasks(const struct order *order, struct flight *flight, int64_t stage)
{
    for (; flight->next_task < order->stages.tasks.n; flight->next_task++) {
        const struct rt_task *task = &order->stages.tasks.items[flight->next_task];
        struct rt_visit *visit = &flight->visits[task->cell];

        if (task->stage != stage)
            break;
        rt_homes_complete(order->homes, visit->cell);
        deliver_dues(order, flight, stage, visit->cell->number);
        rt_visit_run(visit, task->kernel);
        if (task->is_last)
            rt_visit_write_back(visit);
    }
    deliver_dues(order, flight, stage, INT64_MAX);
}

static void run_phase(struct order *order, int64_t batch, int64_t stage)
{
    struct flight *flight = &order->flights[batch];

    if (stage == 0)
        start_flight(order, batch);
    if (!flight->visits)
        return;
    start_links(order, flight, stage, false);
    rt_builder_retire_sends(order->homes->builder, MOST_SENDS_UNDER_WAY);
    run_tasks(order, flight, stage);
    flight->next_link = start_links(order, flight, stage, true);
    end_flight_if_done(order, flight);
}

/* Under MULTI every rank works in every stage, so a batch or two at a time keep all busy. */
static void run_in_rounds(struct order *order, int64_t n_batches)
{
    int n_together = order->batching.n_together;

    for (int64_t first = 0; first < n_batches; first += n_together)
        for (int64_t stage = 0; stage < (int64_t)order->stages.delays.n; stage++)
            for (int64_t batch = first; batch < rt_smaller(first + n_together, n_batches); batch++)
                run_phase(order, batch, stage);
}

/* In a pipeline batch b reaches a stage at time b + delay, so once it is full, each rank takes a
 * new batch forward and an old one back at every step.
 */
static void run_skewed(struct order *order, int64_t n_batches)
{
    const int64_t *delays = order->stages.delays.items;
    int64_t n_stages = (int64_t)order->stages.delays.n;

    for (int64_t time = 0, first = 0; time < n_batches + delays[n_stages - 1]; time++) {
        while (time - delays[first] >= n_batches)
            first++;
        for (int64_t stage = first; stage < n_stages && delays[stage] <= time; stage++)
            run_phase(order, time - delays[stage], stage);
    }
}

void rt_order_linked(struct rt_homes *homes)
{
    const struct rt_grid *grid = homes->builder->grid;
    struct order order = {.homes = homes, .grid = grid, .stages = rt_stages_new(homes)};
    int64_t depth = order.stages.delays.items[order.stages.delays.n - 1];

    order.batching = rt_choose_batching(grid, rt_larger(depth, 1));

    int64_t n_batches = rt_box_volume(grid->rank, &order.batching.positions);

    order.flights = rt_allocate_zeroed((size_t)n_batches, sizeof *order.flights);
    if (grid->cells.is_multi)
        run_in_rounds(&order, n_batches);
    else
        run_skewed(&order, n_batches);
    free(order.flights);
    free(order.parcels.list.items);
    rt_stages_free(&order.stages);
}
