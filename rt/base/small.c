/* A binomial tree for broadcasts, and recursive doubling for combinations. */
#include "rt/base/small.h"

#include "rt/base/world.h"

#include <string.h>

static void start_sending(const void *data, size_t size, int peer, MPI_Request *request)
{
    MPI_Isend(data, (int)size, MPI_BYTE, peer, RT_COLLECTIVE_TAG, MPI_COMM_WORLD, request);
}

static void send_to(int peer, const void *data, size_t size)
{
    MPI_Request request;

    start_sending(data, size, peer, &request);
    rt_wait(&request);
}

static void receive_from(int peer, void *data, size_t size)
{
    MPI_Request request;

    MPI_Irecv(data, (int)size, MPI_BYTE, peer, RT_COLLECTIVE_TAG, MPI_COMM_WORLD, &request);
    rt_wait(&request);
}

void rt_small_broadcast(int root, void *data, size_t size)
{
    const int n = rt_world.size, place = (rt_world.rank - root + n) % n;
    int span = 1;

    while (span < n && !(place & span))
        span *= 2;
    if (place > 0)
        receive_from((root + place - span) % n, data, size);
    while (span /= 2)
        if (place + span < n)
            send_to((root + place + span) % n, data, size);
}

/* The first ranks pair off, so that a power of two of them is left, still in order. */
void rt_small_combine(void *data, size_t size, rt_combiner *combiner, const void *context)
{
    const int rank = rt_world.rank, n_left = 1 << (31 - __builtin_clz((unsigned)rt_world.size));
    const int n_pairs = rt_world.size - n_left,
              place = rank < 2 * n_pairs ? rank / 2 : rank - n_pairs;
    _Alignas(max_align_t) char other[RT_SMALL_BYTES];

    if (place < n_pairs && rank % 2 == 0) {
        send_to(rank + 1, data, size);
        receive_from(rank + 1, data, size);
        return;
    }
    if (place < n_pairs) {
        receive_from(rank - 1, other, size);
        combiner(context, other, data);
    }
    for (int bit = 1; bit < n_left; bit *= 2) {
        const int partner = place ^ bit,
                  peer = partner < n_pairs ? 2 * partner + 1 : partner + n_pairs;
        MPI_Request sending;

        start_sending(data, size, peer, &sending);
        receive_from(peer, other, size);
        rt_wait(&sending);
        if (partner < place) {
            combiner(context, other, data);
        } else {
            combiner(context, data, other);
            memcpy(data, other, size);
        }
    }
    if (place < n_pairs)
        send_to(rank - 1, data, size);
}
