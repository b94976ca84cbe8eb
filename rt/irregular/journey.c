/* Ghosts getting their values before a loop, and giving their results back after it.
 *
 * All parcels are sent first, and then received one by one, so that they can share a buffer. One
 * that is a single run travels from and to its place.
 */
#include "rt/base/world.h"
#include "rt/irregular/ghosts.h"

enum scratch { ARRIVED, RESIDENT };

/* Room for a parcel, until the next call for the same use. */
static char *scratch(enum scratch use, const struct rt_parcel *parcel)
{
    static struct rt_pages pages[RESIDENT + 1];

    if (pages[use].size < (size_t)parcel->runs.total) {
        rt_pages_free(&pages[use]);
        pages[use] = rt_pages_new((size_t)parcel->runs.total);
    }
    return pages[use].data;
}

/* NULL unless the parcel is one run. */
static char *in_place(const struct rt_parcel *parcel, char *memory)
{
    return parcel->runs.list.n == 1 ? memory + parcel->runs.list.items[0].start : NULL;
}

static char *packed(const struct rt_parcel *parcel, char *memory, enum scratch use)
{
    if (in_place(parcel, memory))
        return in_place(parcel, memory);
    rt_runs_pack(&parcel->runs, memory, scratch(use, parcel));
    return scratch(use, parcel);
}

static void unpack(const struct rt_parcel *parcel, char *memory, const char *data)
{
    if (data != in_place(parcel, memory))
        rt_runs_unpack(&parcel->runs, memory, data);
}

/* With "keeps", the parcel's buffer holds what was sent. A rank's own parcel waits to be taken. */
static void send_parcel(struct rt_parcel *parcel, char *memory, bool keeps)
{
    bool is_own = parcel->peer == rt_world.rank;
    const char *data = in_place(parcel, memory);

    if (keeps || (!data && !is_own)) {
        if (!parcel->buffer)
            parcel->buffer = rt_allocate((size_t)parcel->runs.total);
        rt_runs_pack(&parcel->runs, memory, parcel->buffer);
        data = parcel->buffer;
    }
    if (!is_own)
        rt_send(data, (size_t)parcel->runs.total, parcel->peer, &parcel->request);
}

/* The bytes for "parcel", which may go to "place". Its own rank has them in "sent" and "memory". */
static char *take(const struct rt_parcel *parcel, char *place, const struct rt_parcels *sent,
                  char *memory)
{
    MPI_Request request;

    if (!place)
        place = scratch(ARRIVED, parcel);
    if (parcel->peer == rt_world.rank) {
        const struct rt_parcel *own = sent->list.items;

        while (own->peer != rt_world.rank)
            own++;
        rt_runs_pack(&own->runs, memory, place);
        return place;
    }
    rt_receive(place, (size_t)parcel->runs.total, parcel->peer, &request);
    rt_wait(&request);
    return place;
}

static void finish_sending(struct rt_parcels *parcels)
{
    RT_FOR_PARCELS (parcel, *parcels)
        if (parcel->request != MPI_REQUEST_NULL)
            rt_wait(&parcel->request);
}

/* Combine "values" into the numbers of a parcel at "data", or without values clear those. */
static void accumulate(const struct rt_ghosts *ghosts, const struct rt_indirect *indirect,
                       const struct rt_parcel *parcel, char *data, const char *values)
{
    const struct rt_member_bytes all = {0, parcel->runs.total};
    const struct rt_member_bytes *members = indirect->n_members ? indirect->members : &all;
    int64_t step = indirect->n_members ? ghosts->space.element_size : all.size;
    struct rt_reduction numbers = indirect->combination;
    int64_t number_size = (int64_t)rt_reduce_number_size(&numbers);

    for (int64_t start = 0; start < all.size; start += step) {
        for (int m = 0; m < rt_larger(indirect->n_members, 1); m++) {
            numbers.data = data + start + members[m].offset;
            numbers.count = members[m].size / number_size;
            if (values)
                rt_reduce_into(&numbers, values + start + members[m].offset);
            else
                rt_reduce_clear(&numbers);
        }
    }
}

static bool starts_afresh(const struct rt_indirect *indirect)
{
    return indirect->treatment == RT_ACCUMULATE &&
           rt_reduce_counts_repeats(indirect->combination.op);
}

/* The ghosts of a sum start from zero, but those of a maximum from their owners' values. */
static bool needs_values(const struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    if (indirect->treatment == RT_GATHER)
        return ghosts->version != ghosts->space.storage->version;
    return !starts_afresh(indirect) || indirect->n_members > 0;
}

/* The values that are lent for an update are kept, to tell what has changed. */
void rt_ghosts_start_loading(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    if (needs_values(ghosts, indirect))
        RT_FOR_PARCELS (parcel, ghosts->lent)
            send_parcel(parcel, ghosts->space.storage->pages.data,
                        indirect->treatment == RT_UPDATE && parcel->is_written);
}

void rt_ghosts_finish_loading(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    char *memory = rt_ghosts_memory(ghosts);
    bool is_loaded = needs_values(ghosts, indirect);

    if (!is_loaded && indirect->treatment == RT_GATHER)
        return;
    RT_FOR_PARCELS (parcel, ghosts->borrowed) {
        char *data = in_place(parcel, memory);

        if (is_loaded)
            data = take(parcel, data, &ghosts->lent, ghosts->space.storage->pages.data);
        else if (!data)
            data = scratch(ARRIVED, parcel);
        if (starts_afresh(indirect))
            accumulate(ghosts, indirect, parcel, data, NULL);
        unpack(parcel, memory, data);
    }
    finish_sending(&ghosts->lent);
    ghosts->version = ghosts->space.storage->version;
}

void rt_ghosts_start_returning(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    RT_FOR_PARCELS (parcel, ghosts->borrowed)
        if (indirect->treatment != RT_GATHER && parcel->is_written)
            send_parcel(parcel, rt_ghosts_memory(ghosts), false);
}

void rt_ghosts_finish_returning(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    char *elements = ghosts->space.storage->pages.data;

    RT_FOR_PARCELS (parcel, ghosts->lent) {
        if (indirect->treatment == RT_GATHER || !parcel->is_written)
            continue;

        const char *returned = take(parcel, NULL, &ghosts->borrowed, rt_ghosts_memory(ghosts));

        if (indirect->treatment == RT_UPDATE) {
            rt_runs_merge(&parcel->runs, elements, returned, parcel->buffer);
            continue;
        }

        char *totals = packed(parcel, elements, RESIDENT);

        accumulate(ghosts, indirect, parcel, totals, returned);
        unpack(parcel, elements, totals);
    }
    finish_sending(&ghosts->borrowed);
}
