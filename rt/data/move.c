/* Copying between parts of two distributed arrays, each element straight from owner to owner.
 *
 * Both sides cut the elements into the same PARCELS, each within one tile of either array. In round
 * d a rank sends to the rank d ahead of it, in messages that are small enough to stay in cache.
 */
#include "rt/base/copy.h"
#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/data/cutout.h"

enum { MESSAGE_BYTES = 256 << 10 };

struct parcel {
    int round;
    int64_t from_tile, to_tile, serial;
    struct rt_box box;
};

/* What this rank sends, or what it receives. */
struct side {
    const struct rt_cutout *cutout;
    bool is_source;
    RT_LIST(struct parcel) parcels;
    size_t first, end; /* those in the current message */
    char *buffer;
};

static size_t bytes_of(const struct rt_cutout *cutout, const struct rt_box *box)
{
    return (size_t)rt_box_volume(cutout->shape.rank, box) * cutout->shape.element_size;
}

/* A parcel that is too large for a message is halved along its outermost axes. */
static void add_parcel(struct side *side, struct parcel parcel)
{
    int axis = side->cutout->shape.rank - 1;

    while (axis >= 0 && rt_box_extent(&parcel.box, axis) == 1)
        axis--;
    if (axis < 0 || parcel.round == 0 || bytes_of(side->cutout, &parcel.box) <= MESSAGE_BYTES) {
        parcel.serial = (int64_t)side->parcels.n;
        RT_PUSH(side->parcels, parcel);
        return;
    }

    struct parcel upper = parcel;

    upper.box.lo[axis] += rt_box_extent(&parcel.box, axis) / 2;
    parcel.box.hi[axis] = upper.box.lo[axis] - 1;
    add_parcel(side, parcel);
    add_parcel(side, upper);
}

static int compare_parcels(const void *a, const void *b)
{
    const struct parcel *x = a;
    const struct parcel *y = b;

    if (x->round != y->round)
        return rt_compare(x->round, y->round);
    if (x->from_tile != y->from_tile)
        return rt_compare(x->from_tile, y->from_tile);
    return x->to_tile != y->to_tile ? rt_compare(x->to_tile, y->to_tile)
                                    : rt_compare(x->serial, y->serial);
}

static struct side side_of(const struct rt_cutout *cutout, const struct rt_cutout *other,
                           bool is_source)
{
    struct side side = {.cutout = cutout, .is_source = is_source};
    struct rt_share_list own = {0}, theirs = {0};

    rt_cutout_shares(cutout, &cutout->shape.bounds, true, &own);
    for (const struct rt_share *mine = own.items; mine < own.items + own.n; mine++) {
        rt_cutout_shares(other, &mine->box, false, &theirs);
        for (const struct rt_share *met = theirs.items; met < theirs.items + theirs.n; met++) {
            const struct rt_share *from = is_source ? mine : met;
            const struct rt_share *to = is_source ? met : mine;
            int round = (to->owner - from->owner + rt_world.size) % rt_world.size;

            add_parcel(&side, (struct parcel){round, from->tile, to->tile, 0, met->box});
        }
    }
    RT_SORT(side.parcels, compare_parcels);
    free(own.items);
    free(theirs.items);
    return side;
}

/* Go on to the next message of the round. Return whether there is one, and set its size. */
static bool next_message(struct side *side, int round, size_t *size)
{
    *size = 0;
    for (side->first = side->end; side->end < side->parcels.n; side->end++) {
        const struct parcel *parcel = &side->parcels.items[side->end];
        size_t bytes = bytes_of(side->cutout, &parcel->box);

        if (parcel->round != round || (round > 0 && *size > 0 && *size + bytes > MESSAGE_BYTES))
            break;
        *size += bytes;
    }
    return side->first < side->end;
}

static void copy_box(const struct rt_cutout *cutout, const struct rt_box *box, struct rt_place to,
                     char *to_memory, struct rt_place from, const char *from_memory)
{
    struct rt_copy copy = rt_copy_describe(&cutout->shape, box, RT_ONE_COMPONENT, &to, &from);

    rt_copy_run(&copy, to_memory, from_memory);
}

/* Pack or unpack the current message. */
static void handle_message(const struct side *side)
{
    const struct rt_cutout *cutout = side->cutout;
    char *tiles = cutout->storage->pages.data;
    char *message = side->buffer;

    for (size_t p = side->first; p < side->end; p++) {
        const struct parcel *parcel = &side->parcels.items[p];
        struct rt_place packed;
        int64_t bytes = rt_cutout_pack(cutout, &parcel->box, &packed);

        if (side->is_source)
            copy_box(cutout, &parcel->box, packed, message,
                     rt_cutout_place(cutout, parcel->from_tile), tiles);
        else
            copy_box(cutout, &parcel->box, rt_cutout_place(cutout, parcel->to_tile), tiles, packed,
                     message);
        message += bytes;
    }
}

static void copy_own(struct side *source, struct side *target)
{
    size_t size;

    next_message(source, 0, &size);
    next_message(target, 0, &size);
    for (size_t p = target->first; p < target->end; p++) {
        const struct parcel *parcel = &target->parcels.items[p];

        copy_box(target->cutout, &parcel->box, rt_cutout_place(target->cutout, parcel->to_tile),
                 target->cutout->storage->pages.data,
                 rt_cutout_place(source->cutout, parcel->from_tile),
                 source->cutout->storage->pages.data);
    }
}

/* Send and receive the next messages of the round. Return whether there were any. */
static bool exchange(struct side *source, struct side *target, int round)
{
    size_t sent_size, received_size;
    bool sends = next_message(source, round, &sent_size);
    bool receives = next_message(target, round, &received_size);
    MPI_Request sending, receiving;

    if (receives)
        rt_receive(target->buffer, received_size,
                   (rt_world.rank + rt_world.size - round) % rt_world.size, &receiving);
    if (sends) {
        handle_message(source);
        rt_send(source->buffer, sent_size, (rt_world.rank + round) % rt_world.size, &sending);
    }
    if (receives) {
        rt_wait(&receiving);
        handle_message(target);
    }
    if (sends)
        rt_wait(&sending);
    return sends || receives;
}

void rt_array_copy(const struct rt_part *to, const struct rt_part *from)
{
    struct rt_cutout destination = rt_cutout_of(to);
    struct rt_cutout origin = rt_cutout_of(from);
    struct side source = side_of(&origin, &destination, true);
    struct side target = side_of(&destination, &origin, false);

    source.buffer = rt_allocate(MESSAGE_BYTES + origin.shape.element_size);
    target.buffer = rt_allocate(MESSAGE_BYTES + origin.shape.element_size);
    copy_own(&source, &target);
    for (int round = 1; round < rt_world.size; round++)
        while (exchange(&source, &target, round))
            ;
    rt_cutout_changed(&destination);
    free(source.buffer);
    free(target.buffer);
    free(source.parcels.items);
    free(target.parcels.items);
}
