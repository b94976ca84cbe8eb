/* Tables of what the assertions remember about single elements, keyed by 64-bit digests. */
#ifndef RT_TOOLS_TABLE_H
#define RT_TOOLS_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* Fold "size" bytes into a digest. The result is never 0. */
uint64_t rt_digest(uint64_t digest, const void *data, size_t size);

/* Each entry starts with its key. Release a table with free(table.entries). */
struct rt_table {
    size_t entry_size, n, capacity;
    char *entries;
};

/* The entry with this key. A new one is zero but for the key. It moves at the next call. */
void *rt_table_entry(struct rt_table *table, uint64_t key);

#endif
