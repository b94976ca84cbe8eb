/* A full log is sorted into a batch for each owner, and a full batch is sent. Nothing waits until
 * the loop has ended: each flush also applies the batches that have come. The array is not read
 * meanwhile, so they may be applied at any time.
 */
#include "rt/irregular/log.h"

#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/irregular/plots.h"
#include "rt/irregular/runs.h"

enum {
    LOGS_PER_BATCH = 8,
    BATCH_BYTES = 128 << 10,
    ALL_BATCHES_BYTES = 4 << 20,
    LEAST_BATCH_BYTES = 16 << 10,
    LOOK_AHEAD = 32,
    MOST_PASSES = 4,
    RARE = 8, /* one in so many */
    ORDERED_KEY_BYTES = 2 * sizeof(int64_t)
};

/* Call a function with the sizes of a key and a value first, as constants if they are usual. */
#define SPECIALISED inline __attribute__((always_inline))
#define FOR_KEY(key_bytes, function, size, ...)                                                    \
    ((size) == 4   ? function(key_bytes, 4, __VA_ARGS__)                                           \
     : (size) == 8 ? function(key_bytes, 8, __VA_ARGS__)                                           \
                   : function(key_bytes, size, __VA_ARGS__))
#define WITH_SIZES(function, office, ...)                                                          \
    ((office)->key_bytes == 4 ? FOR_KEY(4, function, (office)->space.element_size, __VA_ARGS__)    \
     : (office)->key_bytes == 8                                                                    \
         ? function(8, (office)->space.element_size, __VA_ARGS__)                                  \
         : FOR_KEY(ORDERED_KEY_BYTES, function, (office)->space.element_size, __VA_ARGS__))

/* A message: this header, then entries of a position, perhaps an iteration, and a value. */
struct batch {
    int64_t n, is_last;
    char entries[];
};

struct flight {
    struct batch *batch;
    MPI_Request request;
};

struct post_office {
    struct rt_log log;
    struct rt_space space;
    int64_t first;
    int channel;
    const char *where;
    int64_t key_bytes, entry_bytes, batch_capacity;
    int64_t n_unsorted; /* of the log */
    struct rt_plots plots;
    struct rt_pages stamps;   /* for each local element, 1 + the iteration of its last store */
    struct rt_ledger *ledger; /* or NULL */

    struct batch **outgoing, **incoming; /* by peer */
    MPI_Request *arrivals;
    RT_LIST(struct flight) flights;
    RT_LIST(struct batch *) spares;
};

static size_t batch_bytes(const struct post_office *office, int64_t n)
{
    return sizeof(struct batch) + (size_t)(n * office->entry_bytes);
}

static struct batch *batch_new(struct post_office *office)
{
    struct batch *batch = office->spares.n > 0
                              ? office->spares.items[--office->spares.n]
                              : rt_allocate(batch_bytes(office, office->batch_capacity));

    batch->n = batch->is_last = 0;
    return batch;
}

/* ---- Receiving ---- */

static inline int64_t position_in(const char *entry, int64_t key_bytes)
{
    uint32_t narrow;
    int64_t wide;

    if (key_bytes == sizeof narrow) {
        __builtin_memcpy(&narrow, entry, sizeof narrow);
        return narrow;
    }
    __builtin_memcpy(&wide, entry, sizeof wide);
    return wide;
}

/* Whether no later iteration has stored into the element. If so, it is now this entry's. */
static inline bool claim(int64_t *stamp, const char *entry)
{
    int64_t own = position_in(entry + sizeof own, sizeof own) + 1;

    if (own < *stamp)
        return false;
    *stamp = own;
    return true;
}

/* The elements are found, and prefetched, some entries before they are written. */
static SPECIALISED void apply_sized(int64_t key_bytes, int64_t size,
                                    const struct post_office *office, const struct batch *batch)
{
    const struct rt_plots plots = office->plots;
    const int64_t step = key_bytes + size, n = batch->n;
    char *elements = office->space.storage->pages.data;
    int64_t *stamps = (int64_t *)office->stamps.data;
    int64_t bytes[LOOK_AHEAD];

    for (int64_t e = -LOOK_AHEAD; e < n; e++) {
        int64_t *byte = &bytes[(uint64_t)e % LOOK_AHEAD];

        if (e >= 0) {
            const char *entry = batch->entries + e * step;

            if (key_bytes != ORDERED_KEY_BYTES || claim(&stamps[*byte / size], entry))
                rt_move(elements + *byte, entry + key_bytes, size);
        }
        if (e + LOOK_AHEAD >= n)
            continue;
        *byte = rt_plots_byte(
            &plots, position_in(batch->entries + (e + LOOK_AHEAD) * step, key_bytes), size);
        __builtin_prefetch(elements + *byte, 1);
        if (key_bytes == ORDERED_KEY_BYTES)
            __builtin_prefetch(&stamps[*byte / size], 1);
    }
}

static SPECIALISED void tally_sized(int64_t key_bytes, int64_t size,
                                    const struct post_office *office, const struct batch *batch)
{
    const struct rt_plots plots = office->plots;
    const struct rt_ledger ledger = *office->ledger;
    const int64_t step = key_bytes + size, n = batch->n;
    int64_t elements[LOOK_AHEAD];

    for (int64_t e = -LOOK_AHEAD; e < n; e++) {
        int64_t *element = &elements[(uint64_t)e % LOOK_AHEAD];

        if (e >= 0)
            rt_ledger_take(&ledger, *element, batch->entries + e * step + key_bytes);
        if (e + LOOK_AHEAD >= n)
            continue;
        *element =
            rt_plots_byte(&plots, position_in(batch->entries + (e + LOOK_AHEAD) * step, key_bytes),
                          size) /
            size;
        __builtin_prefetch(rt_ledger_at(&ledger, *element), 1);
    }
}

static void apply(const struct post_office *office, const struct batch *batch)
{
    if (office->ledger)
        WITH_SIZES(tally_sized, office, office, batch);
    else
        WITH_SIZES(apply_sized, office, office, batch);
}

static void listen_to(struct post_office *office, int peer)
{
    rt_receive_on(office->channel, office->incoming[peer],
                  batch_bytes(office, office->batch_capacity), peer, &office->arrivals[peer]);
}

static void take_delivery(struct post_office *office, int peer)
{
    apply(office, office->incoming[peer]);
    if (!office->incoming[peer]->is_last)
        listen_to(office, peer);
}

static void poll(struct post_office *office)
{
    size_t n = 0;

    for (int peer; (peer = rt_test_any(office->arrivals, rt_world.size)) >= 0;)
        take_delivery(office, peer);
    for (size_t f = 0; f < office->flights.n; f++) {
        struct flight *flight = &office->flights.items[f];

        if (rt_test_any(&flight->request, 1) == 0)
            RT_PUSH(office->spares, flight->batch);
        else
            office->flights.items[n++] = *flight;
    }
    office->flights.n = n;
}

/* ---- Sending ---- */

static void dispatch(struct post_office *office, int peer)
{
    struct flight flight = {.batch = office->outgoing[peer]};

    if (peer == rt_world.rank)
        apply(office, flight.batch);
    if (peer == rt_world.rank || office->channel == 0) {
        flight.batch->n = 0;
        return;
    }
    rt_send_on(office->channel, flight.batch, batch_bytes(office, flight.batch->n), peer,
               &flight.request);
    RT_PUSH(office->flights, flight);
    poll(office);
    office->outgoing[peer] = batch_new(office);
}

static SPECIALISED void write_entry(int64_t key_bytes, int64_t size, char *entry, int64_t position,
                                    const struct rt_log *log, size_t e)
{
    uint32_t narrow = (uint32_t)position;

    if (key_bytes == sizeof narrow)
        __builtin_memcpy(entry, &narrow, sizeof narrow);
    else
        __builtin_memcpy(entry, &position, sizeof position);
    if (key_bytes == ORDERED_KEY_BYTES)
        __builtin_memcpy(entry + sizeof position, &log->iterations[e], sizeof position);
    rt_move(entry + key_bytes, log->values + (int64_t)e * size, size);
}

/* Among a few owners, a pass without branches for each is faster than a choice for each entry. */
static SPECIALISED void sort_by_passes(int64_t key_bytes, int64_t size, struct post_office *office)
{
    const struct rt_log log = office->log;
    const int64_t first = office->first;

    for (size_t p = 0; p < office->plots.list.n; p++) {
        const struct rt_plot plot = office->plots.list.items[p];
        struct batch *batch = office->outgoing[plot.owner];
        int64_t n = batch->n;

        for (size_t e = 0; e < log.n; e++) {
            int64_t position = log.offsets[e] - first;

            write_entry(key_bytes, size, batch->entries + n * (key_bytes + size), position, &log,
                        e);
            n += (uint64_t)(position - plot.start) < plot.length;
        }
        office->n_unsorted -= n - batch->n;
        batch->n = n;
    }
}

static SPECIALISED void sort_singly(int64_t key_bytes, int64_t size, struct post_office *office)
{
    const struct rt_log log = office->log;
    const struct rt_plots plots = office->plots;

    for (size_t e = 0; e < log.n; e++) {
        int64_t position = log.offsets[e] - office->first;
        int owner = rt_plots_owner(&plots, position);

        if (owner < 0)
            return;

        struct batch *batch = office->outgoing[owner];

        write_entry(key_bytes, size, batch->entries + batch->n++ * (key_bytes + size), position,
                    &log, e);
    }
    office->n_unsorted = 0;
}

/* Testing whether a store is local pays only if the processor can predict the answer. So after a
 * spell of that, one log takes all stores, to see how many are.
 */
void rt_log_flush(struct rt_log *log)
{
    struct post_office *office = (struct post_office *)log;
    int64_t n_local = -office->outgoing[rt_world.rank]->n;

    office->n_unsorted = (int64_t)log->n;
    if (office->plots.list.n > 0 && office->plots.list.n <= MOST_PASSES)
        WITH_SIZES(sort_by_passes, office, office);
    else
        WITH_SIZES(sort_singly, office, office);
    if (office->n_unsorted > 0)
        rt_fatal("%s: a subscript of a distributed array is out of bounds", office->where);
    n_local += office->outgoing[rt_world.rank]->n;
    log->n_direct =
        !log->iterations && !office->ledger && ((int64_t)log->n - n_local) * RARE <= (int64_t)log->n
            ? (uint64_t)office->space.n_own
            : 0;
    log->n = 0;
    for (int peer = 0; peer < rt_world.size; peer++)
        if (office->outgoing[peer]->n + (int64_t)log->capacity >= office->batch_capacity ||
            (peer == rt_world.rank && log->n_direct > 0))
            dispatch(office, peer);
}

/* ---- Opening and closing ---- */

static void make_log(struct post_office *office, const int64_t *iteration)
{
    struct rt_log *log = &office->log;
    int64_t size = office->space.element_size;

    log->capacity = (size_t)(office->batch_capacity / LOGS_PER_BATCH);
    log->n_direct = rt_world.size == 1 ? (uint64_t)office->space.n_own : 0;
    log->offsets = rt_allocate(log->capacity * sizeof *log->offsets);
    log->values = rt_allocate(log->capacity * (size_t)size);
    log->iteration = iteration;
    if (!iteration)
        return;
    log->iterations = rt_allocate(log->capacity * sizeof *log->iterations);
    office->stamps = rt_pages_new(
        (office->space.storage->pages.size / (size_t)rt_larger(size, 1) + 1) * sizeof(int64_t));
}

struct rt_log *rt_log_new(const struct rt_space *space, int64_t first, const int64_t *iteration,
                          int channel, const char *where)
{
    struct post_office *office = rt_allocate(sizeof *office);
    size_t n = (size_t)rt_world.size;
    int64_t key_bytes = iteration                         ? ORDERED_KEY_BYTES
                        : space->n_positions > UINT32_MAX ? sizeof(int64_t)
                                                          : sizeof(uint32_t);
    int64_t entry_bytes = key_bytes + space->element_size;
    int64_t bytes = rt_clamp(ALL_BATCHES_BYTES / rt_world.size, LEAST_BATCH_BYTES, BATCH_BYTES);

    *office = (struct post_office){.space = *space,
                                   .first = first,
                                   .channel = channel,
                                   .where = where,
                                   .key_bytes = key_bytes,
                                   .entry_bytes = entry_bytes,
                                   .batch_capacity = rt_larger(bytes / entry_bytes, LOGS_PER_BATCH),
                                   .outgoing = rt_allocate(n * sizeof(struct batch *)),
                                   .incoming = rt_allocate(n * sizeof(struct batch *)),
                                   .arrivals = rt_allocate(n * sizeof(MPI_Request))};
    make_log(office, iteration);
    office->plots = rt_plots_of(&office->space);
    for (int peer = 0; peer < rt_world.size; peer++) {
        office->outgoing[peer] = batch_new(office);
        office->incoming[peer] = batch_new(office);
        office->arrivals[peer] = MPI_REQUEST_NULL;
        if (peer != rt_world.rank && channel != 0)
            listen_to(office, peer);
    }
    return &office->log;
}

void rt_log_keep_tallies(struct rt_log *log, struct rt_ledger *ledger)
{
    ((struct post_office *)log)->ledger = ledger;
    log->n_direct = 0;
}

void rt_log_close(struct rt_log *log)
{
    struct post_office *office = (struct post_office *)log;

    rt_log_flush(log);
    for (int peer = 0; peer < rt_world.size; peer++) {
        office->outgoing[peer]->is_last = true;
        dispatch(office, peer);
    }
}

void rt_log_drain(struct rt_log *log)
{
    struct post_office *office = (struct post_office *)log;

    for (int peer; (peer = rt_wait_any(office->arrivals, rt_world.size)) >= 0;)
        take_delivery(office, peer);
    if (office->ledger)
        rt_ledger_close(office->ledger);
    for (size_t f = 0; f < office->flights.n; f++) {
        rt_wait(&office->flights.items[f].request);
        free(office->flights.items[f].batch);
    }
    for (size_t s = 0; s < office->spares.n; s++)
        free(office->spares.items[s]);
    for (int peer = 0; peer < rt_world.size; peer++) {
        free(office->outgoing[peer]);
        free(office->incoming[peer]);
    }

    void *blocks[] = {log->offsets,          log->iterations,     log->values,
                      office->outgoing,      office->incoming,    office->arrivals,
                      office->flights.items, office->spares.items};

    for (size_t b = 0; b < sizeof blocks / sizeof *blocks; b++)
        free(blocks[b]);
    rt_plots_free(&office->plots);
    rt_pages_free(&office->stamps);
    free(office);
}
