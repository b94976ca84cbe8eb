/* Ghosts getting their values before a loop, and giving their results back after it.
 *
 * A parcel that is one run travels from and to its place. A rank's parcel for itself is copied.
 */
#include "rt/base/world.h"
#include "rt/irregular/ghosts.h"

#include <string.h>

static char *room(char **buffer, const struct rt_parcel *parcel)
{
    if (!*buffer)
        *buffer = rt_allocate((size_t)parcel->runs.total);
    return *buffer;
}

/* Where the parcel's bytes lie side by side, or can. */
static char *contiguous(struct rt_parcel *parcel, char *memory)
{
    return parcel->runs.list.n == 1 ? memory + parcel->runs.list.items[0].start
                                    : room(&parcel->buffer, parcel);
}

static char *packed(struct rt_parcel *parcel, char *memory)
{
    if (parcel->runs.list.n > 1)
        rt_runs_pack(&parcel->runs, memory, room(&parcel->buffer, parcel));
    return contiguous(parcel, memory);
}

static void unpack(const struct rt_parcel *parcel, char *memory)
{
    if (parcel->runs.list.n > 1)
        rt_runs_unpack(&parcel->runs, memory, parcel->buffer);
}

/* Return "own", or "data" if the parcel is this rank's own. */
static char *expect(struct rt_parcel *parcel, char *data, char *own)
{
    if (parcel->peer == rt_world.rank)
        return data;
    rt_receive(data, (size_t)parcel->runs.total, parcel->peer, &parcel->request);
    return own;
}

static void post(struct rt_parcel *parcel, const char *data, char *own)
{
    if (parcel->peer != rt_world.rank)
        rt_send(data, (size_t)parcel->runs.total, parcel->peer, &parcel->request);
    else if (own)
        memcpy(own, data, (size_t)parcel->runs.total);
}

static void await(struct rt_parcel *parcel)
{
    if (parcel->peer != rt_world.rank)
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

void rt_ghosts_start_loading(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    char *elements = ghosts->space.storage->pages.data;
    char *own = NULL;

    if (!needs_values(ghosts, indirect))
        return;
    RT_FOR_PARCELS (parcel, ghosts->borrowed)
        own = expect(parcel, contiguous(parcel, rt_ghosts_memory(ghosts)), own);
    RT_FOR_PARCELS (parcel, ghosts->lent) {
        /* The values that are lent for an update are kept, to tell what has changed. */
        if (indirect->treatment == RT_UPDATE && parcel->is_written) {
            rt_runs_pack(&parcel->runs, elements, room(&parcel->buffer, parcel));
            post(parcel, parcel->buffer, own);
        } else {
            post(parcel, packed(parcel, elements), own);
        }
    }
}

void rt_ghosts_finish_loading(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    char *memory = rt_ghosts_memory(ghosts);
    bool is_loaded = needs_values(ghosts, indirect);

    if (!is_loaded && indirect->treatment == RT_GATHER)
        return;
    RT_FOR_PARCELS (parcel, ghosts->borrowed) {
        if (is_loaded)
            await(parcel);
        if (starts_afresh(indirect))
            accumulate(ghosts, indirect, parcel, contiguous(parcel, memory), NULL);
        unpack(parcel, memory);
    }
    RT_FOR_PARCELS (parcel, ghosts->lent)
        if (is_loaded)
            await(parcel);
    ghosts->version = ghosts->space.storage->version;
}

void rt_ghosts_start_returning(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    char *own = NULL;

    if (indirect->treatment == RT_GATHER)
        return;
    RT_FOR_PARCELS (parcel, ghosts->lent)
        if (parcel->is_written)
            own = expect(parcel, room(&parcel->returned, parcel), own);
    RT_FOR_PARCELS (parcel, ghosts->borrowed)
        if (parcel->is_written)
            post(parcel, packed(parcel, rt_ghosts_memory(ghosts)), own);
}

void rt_ghosts_finish_returning(struct rt_ghosts *ghosts, const struct rt_indirect *indirect)
{
    char *elements = ghosts->space.storage->pages.data;

    if (indirect->treatment == RT_GATHER)
        return;
    RT_FOR_PARCELS (parcel, ghosts->lent) {
        if (!parcel->is_written)
            continue;
        await(parcel);
        if (indirect->treatment == RT_UPDATE) {
            rt_runs_merge(&parcel->runs, elements, parcel->returned, parcel->buffer);
            continue;
        }
        accumulate(ghosts, indirect, parcel, packed(parcel, elements), parcel->returned);
        unpack(parcel, elements);
    }
    RT_FOR_PARCELS (parcel, ghosts->borrowed)
        if (parcel->is_written)
            await(parcel);
}
