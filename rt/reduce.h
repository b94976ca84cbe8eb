/* Reductions into replicated variables.
 *
 * Between begin and end each rank accumulates its own iterations straight into the variable.
 */
#ifndef RT_REDUCE_H
#define RT_REDUCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum rt_reduce_op {
    RT_SUM,
    RT_PRODUCT,
    RT_MAX,
    RT_MIN,
    RT_AND,
    RT_OR,
    RT_EQV,
    RT_NEQV,
    RT_IAND,
    RT_IOR,
    RT_IEOR
};

enum rt_number { RT_INTEGER, RT_REAL, RT_COMPLEX, RT_LOGICAL };

struct rt_reduction {
    void *data;
    int64_t count;
    enum rt_number number;
    int kind; /* Fortran's */
    enum rt_reduce_op op;
};

/* Make the entry value count once over all ranks. */
void rt_reduce_begin(const struct rt_reduction *reductions, int n);
/* Combine the ranks' values, in one collective, so that all hold the same bits. */
void rt_reduce_end(const struct rt_reduction *reductions, int n);

/* Whether the result changes if a value takes part twice. Only then can the data be cleared. */
bool rt_reduce_counts_repeats(enum rt_reduce_op op);
size_t rt_reduce_number_size(const struct rt_reduction *reduction);
void rt_reduce_clear(const struct rt_reduction *reduction);
/* Combine each element of the data with the same one of "values". */
void rt_reduce_into(const struct rt_reduction *reduction, const void *values);

#endif
