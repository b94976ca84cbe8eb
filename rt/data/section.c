/* Moving a strided section between a distributed array and a buffer in Fortran order. A rank's
 * shares travel to or from rank 0 in one message.
 */
#include "rt/base/copy.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/data/cutout.h"

enum direction { OUT_OF_ARRAY, INTO_ARRAY };

struct section {
    struct rt_cutout cutout;
    struct rt_place in_buffer;
    int64_t bytes;
    struct rt_share_list shares; /* by owner */
};

static struct section section_of(struct rt_array *array, const struct rt_box *box,
                                 const int64_t *step)
{
    struct rt_part part = {array, true, *box, {0}};

    for (int a = 0; a < array->storage->shape.rank; a++) {
        part.step[a] = step ? step[a] : 1;
        if (part.step[a] == 0)
            rt_fatal("an array section has a stride of zero");
    }

    struct section s = {.cutout = rt_cutout_of(&part)};

    s.bytes = rt_cutout_pack(&s.cutout, &s.cutout.shape.bounds, &s.in_buffer);
    return s;
}

/* Two places for a share: one on the side of the array, one on the side of the buffer. */
struct route {
    struct rt_place array_place, buffer_place;
    char *array_memory, *buffer_memory;
};

static void move_share(const struct section *s, const struct rt_share *share, const struct route *r,
                       enum direction direction)
{
    bool is_out = direction == OUT_OF_ARRAY;
    struct rt_copy copy = rt_copy_describe(&s->cutout.shape, &share->box, RT_ONE_COMPONENT,
                                           is_out ? &r->buffer_place : &r->array_place,
                                           is_out ? &r->array_place : &r->buffer_place);

    rt_copy_run(&copy, is_out ? r->buffer_memory : r->array_memory,
                is_out ? r->array_memory : r->buffer_memory);
}

/* Move the shares first..end straight between this rank's tiles and the buffer. */
static void move_own(const struct section *s, const struct rt_share *first,
                     const struct rt_share *end, char *buffer, enum direction direction)
{
    for (const struct rt_share *share = first; share < end; share++) {
        struct route route = {rt_cutout_place(&s->cutout, share->tile), s->in_buffer,
                              s->cutout.storage->pages.data, NULL};

        route.buffer_memory = buffer;
        move_share(s, share, &route, direction);
    }
}

/* Pack or unpack a message: rank 0 has it on the array's side, the owner on the buffer's. */
static void move_packed(const struct section *s, const struct rt_share *first,
                        const struct rt_share *end, struct route route, enum direction direction)
{
    struct rt_place *packed = rt_world.rank == 0 ? &route.array_place : &route.buffer_place;
    int64_t offset = 0;

    for (const struct rt_share *share = first; share < end; share++) {
        int64_t bytes = rt_cutout_pack(&s->cutout, &share->box, packed);

        packed->offset += offset;
        offset += bytes;
        if (rt_world.rank != 0)
            route.array_place = rt_cutout_place(&s->cutout, share->tile);
        move_share(s, share, &route, direction);
    }
}

/* Move another rank's shares if this is rank 0, or else this rank's, through a message. */
static void move_remote(const struct section *s, const struct rt_share *first,
                        const struct rt_share *end, char *buffer, enum direction direction)
{
    bool is_root = rt_world.rank == 0;
    int peer = is_root ? first->owner : 0;
    size_t size = 0;
    MPI_Request request;

    for (const struct rt_share *share = first; share < end; share++)
        size +=
            (size_t)rt_box_volume(s->cutout.shape.rank, &share->box) * s->cutout.shape.element_size;

    char *message = rt_allocate(size);
    struct route route = {.buffer_place = s->in_buffer};

    route.array_memory = is_root ? message : s->cutout.storage->pages.data;
    route.buffer_memory = is_root ? buffer : message;
    if (is_root == (direction == INTO_ARRAY)) {
        move_packed(s, first, end, route, direction);
        rt_send(message, size, peer, &request);
        rt_wait(&request);
    } else {
        rt_receive(message, size, peer, &request);
        rt_wait(&request);
        move_packed(s, first, end, route, direction);
    }
    free(message);
}

/* "buffer" is on rank 0, or on every rank if "is_replicated", when no message is needed. */
static void move_section(struct section *s, char *buffer, enum direction direction,
                         bool is_replicated)
{
    if (s->bytes == 0)
        return;
    rt_cutout_shares(&s->cutout, &s->cutout.shape.bounds, rt_world.rank != 0 || is_replicated,
                     &s->shares);
    for (size_t first = 0, end = 0; first < s->shares.n; first = end) {
        const struct rt_share *shares = s->shares.items;

        while (end < s->shares.n && shares[end].owner == shares[first].owner)
            end++;
        if (is_replicated || shares[first].owner == 0)
            move_own(s, shares + first, shares + end, buffer, direction);
        else
            move_remote(s, shares + first, shares + end, buffer, direction);
    }
    free(s->shares.items);
    if (direction == INTO_ARRAY)
        rt_cutout_changed(&s->cutout);
}

void rt_array_gather_root(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                          void *buffer)
{
    struct section section = section_of(array, box, step);

    move_section(&section, buffer, OUT_OF_ARRAY, false);
}

void rt_array_gather(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                     void *buffer)
{
    struct section section = section_of(array, box, step);

    move_section(&section, buffer, OUT_OF_ARRAY, false);
    rt_broadcast(buffer, (size_t)section.bytes);
}

void rt_array_scatter_root(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                           const void *buffer)
{
    struct section section = section_of(array, box, step);

    move_section(&section, (char *)buffer, INTO_ARRAY, false);
}

void rt_array_scatter(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                      const void *buffer)
{
    struct section section = section_of(array, box, step);

    move_section(&section, (char *)buffer, INTO_ARRAY, true);
}
