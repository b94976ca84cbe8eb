/* Rank 0 on its own, and the others waiting for its word. */
#include "rt/alone.h"

#include "rt/base/world.h"
#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

enum { SHARED_AT_ONCE = 1 << 20 };

static int depth; /* of the calls that rank 0 is in */
static int true_size, true_rank;
static bool is_apart;

/* Return whether the program ends. */
static bool rejoin(bool is_ending)
{
    depth = 0;
    rt_world.size = true_size;
    rt_broadcast(&is_ending, sizeof is_ending);
    return is_ending;
}

static void finish_if_alone(void)
{
    if (depth > 0)
        rt_finish();
}

static void note_world(void)
{
    if (true_size == 0) {
        true_size = rt_world.size;
        true_rank = rt_world.rank;
        (void)atexit(finish_if_alone);
    }
}

bool rt_alone_begin(void)
{
    note_world();
    if (rt_world.rank != 0)
        return false;
    depth++;
    rt_world.size = 1;
    return true;
}

void rt_alone_end(void)
{
    if (depth > 1) {
        depth--;
    } else if (rejoin(false)) {
        rt_finish();
        exit(EXIT_SUCCESS);
    }
}

void rt_apart_begin(void)
{
    note_world();
    is_apart |= depth++ == 0;
    rt_world.rank = 0;
    rt_world.size = 1;
}

bool rt_apart_abandon(void)
{
    if (!is_apart)
        return false;
    is_apart = false;
    depth = 0;
    rt_world.rank = true_rank;
    rt_world.size = true_size;
    return true;
}

/* The barrier keeps the runtime's messages from a procedure that still receives from any source. */
void rt_apart_end(void)
{
    if (depth > 1) {
        depth--;
        return;
    }
    rt_apart_abandon();
    rt_barrier();
}

bool rt_is_apart(void)
{
    return is_apart;
}

int rt_intrinsic_my_processor(void)
{
    return true_size ? true_rank : rt_world.rank;
}

int rt_n_processors(void)
{
    return true_size ? true_size : rt_world.size;
}

void rt_alone_abandon(void)
{
    if (is_apart && true_size > 1)
        rt_fail(EXIT_FAILURE, "a local procedure has ended the program");
    if (depth > 0)
        rejoin(true);
}

bool rt_adopt(void *data, int64_t size)
{
    if (!data || size <= 0 || rt_size() == 1)
        return false;

    char *buffer = rt_allocate(size < SHARED_AT_ONCE ? (size_t)size : SHARED_AT_ONCE);
    bool is_changed = false;

    for (int64_t done = 0; done < size; done += SHARED_AT_ONCE) {
        size_t part = size - done < SHARED_AT_ONCE ? (size_t)(size - done) : SHARED_AT_ONCE;
        char *own = (char *)data + done;

        rt_broadcast(rt_rank() == 0 ? own : buffer, part);
        if (rt_rank() != 0 && memcmp(own, buffer, part) != 0) {
            memcpy(own, buffer, part);
            is_changed = true;
        }
    }
    free(buffer);
    return is_changed;
}
