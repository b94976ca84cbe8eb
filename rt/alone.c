/* Rank 0 on its own, and the others waiting for its word. */
#include "rt/alone.h"

#include "rt/base/world.h"
#include "rt/core.h"

#include <stdlib.h>
#include <string.h>

enum { SHARED_AT_ONCE = 1 << 20 };

static int depth; /* of the calls that rank 0 is in */
static int true_size;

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

bool rt_alone_begin(void)
{
    if (true_size == 0) {
        true_size = rt_world.size;
        (void)atexit(finish_if_alone);
    }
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

void rt_alone_abandon(void)
{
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
