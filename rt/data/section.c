/* Moving a strided section between a distributed array and a buffer in Fortran order.
 *
 * The section's elements are numbered from 0 on each axis. Each tile holds a box of these numbers,
 * its SHARE, and a rank's shares travel to or from rank 0 in one message.
 */
#include "rt/base/copy.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/data/storage.h"

enum direction { OUT_OF_ARRAY, INTO_ARRAY };

struct share {
    int owner;
    int64_t tile;
    struct rt_box box;
};

struct section {
    struct rt_storage *storage;
    struct rt_shape shape; /* of the numbers, without component axes */
    int64_t first[RT_MAX_RANK], step[RT_MAX_RANK];
    struct rt_box elements; /* the least box of the storage that holds the section */
    struct rt_place in_buffer;
    int64_t bytes;
    RT_LIST(struct share) shares; /* by owner */
};

static const struct rt_layout fortran_order = {.span = {0, 1}};

static int compare_shares(const void *a, const void *b)
{
    const struct share *x = a;
    const struct share *y = b;

    return x->owner != y->owner ? rt_compare(x->owner, y->owner) : rt_compare(x->tile, y->tile);
}

static void find_shares(struct section *s, bool of_all_ranks)
{
    for (struct rt_walk w = rt_walk_begin(&s->storage->tiling, &s->elements); rt_walk_next(&w);) {
        struct share share = {.owner = w.tile.owner, .tile = w.tile.number};

        if (!of_all_ranks && share.owner != rt_world.rank)
            continue;
        for (int a = 0; a < s->shape.rank; a++) {
            int64_t nearest = s->step[a] > 0 ? w.part.lo[a] : w.part.hi[a];
            int64_t farthest = s->step[a] > 0 ? w.part.hi[a] : w.part.lo[a];

            share.box.lo[a] = rt_divide_up(llabs(nearest - s->first[a]), llabs(s->step[a]));
            share.box.hi[a] = llabs(farthest - s->first[a]) / llabs(s->step[a]);
        }
        if (!rt_box_is_empty(s->shape.rank, &share.box))
            RT_PUSH(s->shares, share);
    }
    RT_SORT(s->shares, compare_shares);
}

static struct section section_of(struct rt_array *array, const struct rt_box *box,
                                 const int64_t *step)
{
    const struct rt_shape *shape = &array->storage->shape;
    struct section s = {.storage = array->storage,
                        .shape = {.rank = shape->rank, .element_size = shape->element_size}};

    for (int a = 0; a < shape->rank; a++) {
        s.step[a] = step ? step[a] : 1;
        if (s.step[a] == 0)
            rt_fatal("an array section has a stride of zero");
        s.first[a] = box->lo[a] - array->shift[a];
        s.shape.bounds.hi[a] = (box->hi[a] - box->lo[a] + s.step[a]) / s.step[a] - 1;

        int64_t last = s.first[a] + s.shape.bounds.hi[a] * s.step[a];

        s.elements.lo[a] = rt_smaller(s.first[a], last);
        s.elements.hi[a] = rt_larger(s.first[a], last);
    }
    s.bytes = rt_place_lay_out(&s.in_buffer, &s.shape, &s.shape.bounds, &fortran_order);
    if (s.bytes > 0 && !rt_box_contains(shape->rank, &shape->bounds, &s.elements))
        rt_fatal("a section of a distributed array is out of its bounds");
    return s;
}

static struct rt_place in_tile(const struct section *s, const struct share *share)
{
    struct rt_place place = *rt_storage_place(s->storage, share->tile);

    place.offset = rt_place_offset(&place, &s->shape, s->first);
    for (int a = 0; a < s->shape.rank; a++)
        place.stride[a] *= s->step[a];
    return place;
}

/* Two places for a share: one on the side of the array, one on the side of the buffer. */
struct route {
    struct rt_place array_place, buffer_place;
    char *array_memory, *buffer_memory;
};

static void move_share(const struct section *s, const struct share *share, const struct route *r,
                       enum direction direction)
{
    bool is_out = direction == OUT_OF_ARRAY;
    struct rt_copy copy = rt_copy_describe(&s->shape, &share->box, RT_ONE_COMPONENT,
                                           is_out ? &r->buffer_place : &r->array_place,
                                           is_out ? &r->array_place : &r->buffer_place);

    rt_copy_run(&copy, is_out ? r->buffer_memory : r->array_memory,
                is_out ? r->array_memory : r->buffer_memory);
}

/* Move the shares first..end straight between this rank's tiles and the buffer. */
static void move_own(const struct section *s, const struct share *first, const struct share *end,
                     char *buffer, enum direction direction)
{
    for (const struct share *share = first; share < end; share++) {
        struct route route = {in_tile(s, share), s->in_buffer, s->storage->pages.data, NULL};

        route.buffer_memory = buffer;
        move_share(s, share, &route, direction);
    }
}

/* Pack or unpack a message: rank 0 has it on the array's side, the owner on the buffer's. */
static void move_packed(const struct section *s, const struct share *first, const struct share *end,
                        struct route route, enum direction direction)
{
    struct rt_place *packed = rt_world.rank == 0 ? &route.array_place : &route.buffer_place;
    int64_t offset = 0;

    for (const struct share *share = first; share < end; share++) {
        int64_t bytes = rt_place_lay_out(packed, &s->shape, &share->box, &fortran_order);

        packed->offset += offset;
        offset += bytes;
        if (rt_world.rank != 0)
            route.array_place = in_tile(s, share);
        move_share(s, share, &route, direction);
    }
}

/* Move another rank's shares if this is rank 0, or else this rank's, through a message. */
static void move_remote(const struct section *s, const struct share *first, const struct share *end,
                        char *buffer, enum direction direction)
{
    bool is_root = rt_world.rank == 0;
    int peer = is_root ? first->owner : 0;
    size_t size = 0;
    MPI_Request request;

    for (const struct share *share = first; share < end; share++)
        size += (size_t)rt_box_volume(s->shape.rank, &share->box) * s->shape.element_size;

    char *message = rt_allocate(size);
    struct route route = {.buffer_place = s->in_buffer};

    route.array_memory = is_root ? message : s->storage->pages.data;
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
    find_shares(s, rt_world.rank == 0 && !is_replicated);
    for (size_t first = 0, end = 0; first < s->shares.n; first = end) {
        const struct share *shares = s->shares.items;

        while (end < s->shares.n && shares[end].owner == shares[first].owner)
            end++;
        if (is_replicated || shares[first].owner == 0)
            move_own(s, shares + first, shares + end, buffer, direction);
        else
            move_remote(s, shares + first, shares + end, buffer, direction);
    }
    free(s->shares.items);
    if (direction == INTO_ARRAY) {
        rt_shape_flatten(&s->storage->shape, &s->elements);
        rt_storage_changed(s->storage, &(struct rt_patch){s->elements, ~(rt_components)0});
    }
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
