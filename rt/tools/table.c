/* Open addressing, at most half full. */
#include "rt/tools/table.h"

#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

uint64_t rt_digest(uint64_t digest, const void *data, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof digest) {
        uint64_t word = 0;

        memcpy(&word, (const char *)data + done,
               size - done < sizeof word ? size - done : sizeof word);
        digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
        digest = (digest ^ digest >> 32) * UINT64_C(0xd6e8feb86659fd93);
        digest ^= digest >> 32;
    }
    return digest ? digest : 1;
}

static uint64_t *slot_of(const struct rt_table *table, uint64_t key)
{
    for (size_t position = key;; position++) {
        uint64_t *slot =
            (uint64_t *)(table->entries + (position & (table->capacity - 1)) * table->entry_size);

        if (*slot == key || *slot == 0)
            return slot;
    }
}

static void grow(struct rt_table *table)
{
    const struct rt_table old = *table;

    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->entries = rt_allocate_zeroed(table->capacity, table->entry_size);
    for (size_t e = 0; e < old.capacity; e++) {
        const uint64_t *entry = (const uint64_t *)(old.entries + e * old.entry_size);

        if (*entry)
            memcpy(slot_of(table, *entry), entry, old.entry_size);
    }
    free(old.entries);
}

void *rt_table_entry(struct rt_table *table, uint64_t key)
{
    if (2 * table->n >= table->capacity)
        grow(table);

    uint64_t *slot = slot_of(table, key);

    table->n += *slot == 0;
    *slot = key;
    return slot;
}
