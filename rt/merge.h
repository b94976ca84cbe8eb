/* Making replicated variables agree again, after each rank has changed them in a partitioned loop.
 * All functions are collective.
 */
#ifndef RT_MERGE_H
#define RT_MERGE_H

#include <stddef.h>

/* No two ranks may give one byte different new values. rt_merge_end releases the snapshot. */
void *rt_merge_begin(void *data, size_t size);
void rt_merge_end(void *snapshot, void *data, size_t size);

struct rt_value {
    void *data;
    size_t size;
};

/* Give all ranks the values of the one whose keys are greatest in lexicographic order. */
void rt_select(int n_keys, const long double *keys, int n_values, const struct rt_value *values);

#endif
