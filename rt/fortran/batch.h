/* Memory that rank 0 has defined and the other ranks have yet to receive. All ranks list the same
 * variables, and many small ones travel in one broadcast.
 */
#ifndef RT_FORTRAN_BATCH_H
#define RT_FORTRAN_BATCH_H

#include "rt/fortran/datum.h"

/* Starts zeroed. */
struct rt_batch {
    struct rt_batch_entry *entries;
    size_t n_entries, capacity, n_bytes;
};

/* Collective: a batch that grows large is sent at once. The memory must last until it is sent. */
void rt_batch_add(struct rt_batch *batch, void *address, size_t size);
void rt_batch_add_datum(struct rt_batch *batch, const struct rt_datum *datum);

/* Collective. Copy what the listed memory now holds on rank 0 to all, and empty the batch. */
void rt_batch_send(struct rt_batch *batch);

/* The rest give all ranks rank 0's values. In a partitioned loop each rank keeps its own. */

/* Data may be absent. */
void rt_share_data(size_t n_data, const struct rt_datum *const *data);
#define RT_SHARE(...)                                                                              \
    rt_share_data(sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *),                          \
                  (const struct rt_datum *[]){__VA_ARGS__})

void rt_share_bytes(void *address, size_t size);
int64_t rt_shared(int64_t value);

#endif
