/* Copies whose two ends are contiguous along different loops. */
#ifndef RT_BASE_TRANSPOSE_H
#define RT_BASE_TRANSPOSE_H

#include "rt/base/copy.h"

/* Whether the elements and the two innermost loops have sizes that rt_transpose handles. */
bool rt_transpose_suits(const struct rt_copy *copy);
/* Run the three innermost loops, from the given first elements. */
void rt_transpose(const struct rt_copy *copy, char *to, const char *from);

#endif
