/* All traffic between ranks: messages of any size, collectives, and the one way to wait. */
#ifndef RT_BASE_MESSAGE_H
#define RT_BASE_MESSAGE_H

#include "rt/base/copy.h"

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

enum { RT_COLLECTIVE_TAG = 3 }; /* 1 is for messages, and 2 for notices of failure */

/* What this rank has sent. A collective counts on rank 0 alone, with the size of its result. */
struct rt_traffic {
    int64_t messages, bytes, collectives, collective_bytes;
};

extern struct rt_traffic rt_traffic;

/* Messages between two ranks match in the order in which they are started. */
void rt_send(const void *data, size_t size, int peer, MPI_Request *request);
void rt_receive(void *data, size_t size, int peer, MPI_Request *request);

/* The same on another channel, from 1, whose messages do not meet the others. They may be shorter
 * than the receiver allows.
 */
void rt_send_on(int channel, const void *data, size_t size, int peer, MPI_Request *request);
void rt_receive_on(int channel, void *data, size_t size, int peer, MPI_Request *request);

/* The same for the "size" bytes from "data" on that "copy" would pack. */
void rt_start_strided(bool is_send, void *data, const struct rt_copy *copy, size_t size, int peer,
                      MPI_Request *request);

void rt_wait(MPI_Request *request);
/* The position of a request that has finished, or -1 if none is under way or, without waiting, if
 * none has finished yet.
 */
int rt_wait_any(MPI_Request *requests, int n);
int rt_test_any(MPI_Request *requests, int n);
/* Let MPI move pending messages along, without waiting. */
void rt_progress(void);

/* Set "later" to the combination of "earlier", from lower ranks, with "later". */
typedef void rt_combiner(const void *context, const void *earlier, void *later);

/* Collective. Leave in "data" the combination of all ranks' data, with the same bits on all. */
void rt_combine_all(void *data, size_t size, rt_combiner *combiner, const void *context);
/* Collective. Each rank gives every rank an item of "size" bytes. */
void rt_all_to_all(const void *given, void *taken, size_t size);

#endif
