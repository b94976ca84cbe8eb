/* Collectives of a few bytes as plain messages, which cost a third of what MPI's nonblocking ones
 * do. */
#ifndef RT_BASE_SMALL_H
#define RT_BASE_SMALL_H

#include "rt/base/message.h"

enum { RT_SMALL_BYTES = 512 };

void rt_small_broadcast(int root, void *data, size_t size);
void rt_small_combine(void *data, size_t size, rt_combiner *combiner, const void *context);

#endif
