/* Messages and collectives over MPI.
 *
 * MPI spins while it waits, which starves ranks that share a core. So where ranks share a node,
 * every operation is nonblocking and rt_wait polls and yields. Ranks that have a node each block in
 * MPI instead, which is also what a simulator needs to keep time.
 */
#include "rt/base/message.h"

#include "rt/base/failure.h"
#include "rt/base/small.h"
#include "rt/base/world.h"
#include "rt/core.h"
#include "rt/tools/profile.h"

#include <sched.h>
#include <unistd.h>

enum {
    TAG = 1,
    TAGS_PER_CHANNEL = 16,
    CHUNK_BYTES = 1 << 30, /* MPI counts are ints, so longer data is described in chunks */
    POLLS_BEFORE_YIELD = 1000,
    NAP_MICROSECONDS = 20,
    NAPS_AFTER_SLOW_YIELD = 200
};

static const double slow_yield_seconds = 1e-3;

struct rt_traffic rt_traffic;

/* The arguments of the combination under way: an MPI operator takes no context. */
static struct {
    rt_combiner *combiner;
    const void *context;
} combination;

/* A committed type of "size" contiguous bytes. */
static MPI_Datatype block_type(size_t size)
{
    int counts[] = {(int)(size / CHUNK_BYTES), (int)(size % CHUNK_BYTES)};
    MPI_Aint offsets[] = {0, (MPI_Aint)(size - size % CHUNK_BYTES)};
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    MPI_Datatype type;

    if (size < CHUNK_BYTES) {
        MPI_Type_contiguous((int)size, MPI_BYTE, &type);
    } else {
        MPI_Type_contiguous(CHUNK_BYTES, MPI_BYTE, &parts[0]);
        MPI_Type_create_struct(2, counts, offsets, parts, &type);
        MPI_Type_free(&parts[0]);
    }
    MPI_Type_commit(&type);
    return type;
}

struct payload {
    int count;
    MPI_Datatype type;
};

static struct payload payload_new(size_t size)
{
    if (size < CHUNK_BYTES)
        return (struct payload){(int)size, MPI_BYTE};
    return (struct payload){1, block_type(size)};
}

/* Operations that are under way keep the type alive. */
static void payload_free(struct payload *payload)
{
    if (payload->type != MPI_BYTE)
        MPI_Type_free(&payload->type);
}

/* The bytes that "copy" would read, from its first on. */
static struct payload strided_payload(const struct rt_copy *copy)
{
    MPI_Datatype type = block_type((size_t)copy->run);

    for (int l = 0; l < copy->n_loops; l++) {
        MPI_Datatype inner = type;

        MPI_Type_create_hvector((int)copy->loops[l].n, 1, (MPI_Aint)copy->loops[l].from, inner,
                                &type);
        MPI_Type_free(&inner);
    }
    MPI_Type_commit(&type);
    return (struct payload){1, type};
}

void rt_start_strided(bool is_send, void *data, const struct rt_copy *copy, size_t size, int peer,
                      MPI_Request *request)
{
    struct payload payload = strided_payload(copy);

    if (is_send)
        MPI_Isend(data, payload.count, payload.type, peer, TAG, MPI_COMM_WORLD, request);
    else
        MPI_Irecv(data, payload.count, payload.type, peer, TAG, MPI_COMM_WORLD, request);
    payload_free(&payload);
    rt_traffic.messages += is_send;
    rt_traffic.bytes += is_send ? (int64_t)size : 0;
}

void rt_send_on(int channel, const void *data, size_t size, int peer, MPI_Request *request)
{
    struct payload payload = payload_new(size);

    MPI_Isend(data, payload.count, payload.type, peer, TAG + channel * TAGS_PER_CHANNEL,
              MPI_COMM_WORLD, request);
    payload_free(&payload);
    rt_traffic.messages++;
    rt_traffic.bytes += (int64_t)size;
}

void rt_receive_on(int channel, void *data, size_t size, int peer, MPI_Request *request)
{
    struct payload payload = payload_new(size);

    MPI_Irecv(data, payload.count, payload.type, peer, TAG + channel * TAGS_PER_CHANNEL,
              MPI_COMM_WORLD, request);
    payload_free(&payload);
}

void rt_send(const void *data, size_t size, int peer, MPI_Request *request)
{
    rt_send_on(0, data, size, peer, request);
}

void rt_receive(void *data, size_t size, int peer, MPI_Request *request)
{
    rt_receive_on(0, data, size, peer, request);
}

/* Yielding is quickest among ranks that all wait. But a yield to a busy process loses a whole time
 * slice, whereas a sleeper is woken promptly.
 */
static void give_way(void)
{
    static int n_naps;

    if (rt_world.is_running)
        rt_failure_poll();

    if (n_naps > 0) {
        n_naps--;
        usleep(NAP_MICROSECONDS);
        return;
    }

    double start = MPI_Wtime();

    sched_yield();
    if (MPI_Wtime() - start > slow_yield_seconds)
        n_naps = NAPS_AFTER_SLOW_YIELD;
}

static int wait_for(MPI_Request *requests, int n)
{
    int finished = 0;
    int patience = rt_world.is_crowded ? 0 : POLLS_BEFORE_YIELD;

    if (!rt_world.shares_nodes) {
        MPI_Waitany(n, requests, &finished, MPI_STATUS_IGNORE);
        return finished;
    }
    for (;;) {
        int is_done;

        /* SimGrid's MPI_Testany cannot take the request of a collective. */
        if (n == 1 && *requests != MPI_REQUEST_NULL)
            MPI_Test(requests, &is_done, MPI_STATUS_IGNORE);
        else
            MPI_Testany(n, requests, &finished, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return finished;
        if (patience > 0)
            patience--;
        else
            give_way();
    }
}

int rt_wait_any(MPI_Request *requests, int n)
{
    rt_profile_begin_wait();

    int finished = wait_for(requests, n);

    rt_profile_end_wait();
    return finished == MPI_UNDEFINED ? -1 : finished;
}

void rt_wait(MPI_Request *request)
{
    rt_wait_any(request, 1);
}

int rt_test_any(MPI_Request *requests, int n)
{
    int finished, is_done;

    MPI_Testany(n, requests, &finished, &is_done, MPI_STATUS_IGNORE);
    return is_done && finished != MPI_UNDEFINED ? finished : -1;
}

void rt_progress(void)
{
    int found;

    if (rt_world.shares_nodes)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void count_collective(size_t size)
{
    if (rt_world.rank == 0) {
        rt_traffic.collectives++;
        rt_traffic.collective_bytes += (int64_t)size;
    }
}

void rt_broadcast_from(int root, void *data, size_t size)
{
    if (rt_world.size == 1 || size == 0)
        return;

    struct payload payload = payload_new(size);
    MPI_Request request;

    if (rt_world.shares_nodes && size <= RT_SMALL_BYTES) {
        rt_small_broadcast(root, data, size);
    } else if (rt_world.shares_nodes) {
        MPI_Ibcast(data, payload.count, payload.type, root, MPI_COMM_WORLD, &request);
        rt_wait(&request);
    } else {
        rt_profile_begin_wait();
        MPI_Bcast(data, payload.count, payload.type, root, MPI_COMM_WORLD);
        rt_profile_end_wait();
    }
    payload_free(&payload);
    count_collective(size);
}

void rt_broadcast(void *data, size_t size)
{
    rt_broadcast_from(0, data, size);
}

void rt_barrier(void)
{
    MPI_Request request;

    if (rt_world.size == 1)
        return;
    if (rt_world.shares_nodes) {
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        rt_wait(&request);
    } else {
        rt_profile_begin_wait();
        MPI_Barrier(MPI_COMM_WORLD);
        rt_profile_end_wait();
    }
}

void rt_all_to_all(const void *given, void *taken, size_t size)
{
    MPI_Request request;

    MPI_Ialltoall(given, (int)size, MPI_BYTE, taken, (int)size, MPI_BYTE, MPI_COMM_WORLD, &request);
    rt_wait(&request);
    count_collective(size * (size_t)rt_world.size);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void apply_combination(void *earlier, void *later, int *count, MPI_Datatype *type)
{
    (void)type;
    if (*count > 0)
        combination.combiner(combination.context, earlier, later);
}

void rt_combine_all(void *data, size_t size, rt_combiner *combiner, const void *context)
{
    if (rt_world.size == 1 || size == 0)
        return;
    count_collective(size);
    if (rt_world.shares_nodes && size <= RT_SMALL_BYTES) {
        rt_small_combine(data, size, combiner, context);
        return;
    }

    MPI_Datatype type = block_type(size);
    MPI_Request request;
    MPI_Op op;

    combination.combiner = combiner;
    combination.context = context;
    /* An operator that does not commute is applied in rank order wherever it is applied. */
    MPI_Op_create(apply_combination, 0, &op);
    if (rt_world.shares_nodes) {
        MPI_Iallreduce(MPI_IN_PLACE, data, 1, type, op, MPI_COMM_WORLD, &request);
        rt_wait(&request);
    } else {
        rt_profile_begin_wait();
        MPI_Allreduce(MPI_IN_PLACE, data, 1, type, op, MPI_COMM_WORLD);
        rt_profile_end_wait();
    }
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}
