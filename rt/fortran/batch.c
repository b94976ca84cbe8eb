/* Collects pieces of memory, and broadcasts them from rank 0 in few messages of bounded size. */
#include "rt/fortran/batch.h"

#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

enum { FULL_BYTES = 64 * 1024, FEW_BYTES = 256, FIRST_CAPACITY = 16 };

struct rt_batch_entry {
    char *address;
    size_t size;
};

void rt_batch_add(struct rt_batch *batch, void *address, size_t size)
{
    if (size >= FULL_BYTES) {
        rt_broadcast(address, size);
        return;
    }
    if (size == 0)
        return;
    if (batch->n_entries == batch->capacity) {
        batch->capacity = batch->capacity ? 2 * batch->capacity : FIRST_CAPACITY;
        batch->entries = rt_reallocate(batch->entries, batch->capacity, sizeof *batch->entries);
    }
    batch->entries[batch->n_entries++] = (struct rt_batch_entry){address, size};
    batch->n_bytes += size;
    if (batch->n_bytes >= FULL_BYTES)
        rt_batch_send(batch);
}

static void add_run(const struct rt_datum *datum, void *first, int64_t count, void *batch)
{
    rt_batch_add(batch, first, (size_t)(count * datum->size));
}

void rt_batch_add_datum(struct rt_batch *batch, const struct rt_datum *datum)
{
    rt_datum_for_each_run(datum, add_run, batch);
}

void rt_batch_send(struct rt_batch *batch)
{
    if (batch->n_entries == 0)
        return;

    char few[FEW_BYTES];
    char *message = batch->n_bytes <= sizeof few ? few : rt_allocate(batch->n_bytes);
    char *cursor = message;
    const struct rt_batch_entry *end = batch->entries + batch->n_entries;
    bool is_sender = rt_rank() == 0;

    for (const struct rt_batch_entry *entry = batch->entries; is_sender && entry < end; entry++)
        cursor = mempcpy(cursor, entry->address, entry->size);
    rt_broadcast(message, batch->n_bytes);
    for (const struct rt_batch_entry *entry = batch->entries; !is_sender && entry < end; entry++) {
        memcpy(entry->address, cursor, entry->size);
        cursor += entry->size;
    }
    if (message != few)
        free(message);
    free(batch->entries);
    *batch = (struct rt_batch){0};
}

void rt_share_data(size_t n_data, const struct rt_datum *const *data)
{
    struct rt_batch batch = {0};

    if (rt_is_partitioned())
        return;
    for (size_t i = 0; i < n_data; i++)
        if (rt_datum_is_present(data[i]))
            rt_batch_add_datum(&batch, data[i]);
    rt_batch_send(&batch);
}

void rt_share_bytes(void *address, size_t size)
{
    if (!rt_is_partitioned())
        rt_broadcast(address, size);
}

int64_t rt_shared(int64_t value)
{
    rt_share_bytes(&value, sizeof value);
    return value;
}
