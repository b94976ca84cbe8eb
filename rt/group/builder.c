/* Messages are packed densely, parcel after parcel, with the axis that the kernels have contiguous
 * first. A message of one parcel may be sent or received right where it lies.
 */
#include "rt/group/builder.h"

#include "rt/base/pages.h"

enum {
    CLASSES_PER_DOUBLING = 4,
    LEAST_CLASS_BITS = 8,
    LEAST_STRIDED_RUN = 1024,
    LEAST_STRIDED_BYTES = 1 << 20
};

/* Round "bytes" up to a size that few bits describe, and return its number. */
static int size_class(int64_t *bytes)
{
    int bits = LEAST_CLASS_BITS;

    while (*bytes > (int64_t)2 << bits)
        bits++;

    int64_t unit = ((int64_t)1 << bits) / CLASSES_PER_DOUBLING;

    *bytes = rt_round_up(*bytes, unit);
    return (bits - LEAST_CLASS_BITS) * CLASSES_PER_DOUBLING + (int)(*bytes / unit);
}

static struct rt_pool *own_pool(struct rt_builder *builder)
{
    while (builder->pools.n <= (size_t)builder->thread)
        RT_PUSH(builder->pools, (struct rt_pool){0});
    return &builder->pools.items[builder->thread];
}

int64_t rt_builder_take(struct rt_builder *builder, int64_t bytes)
{
    struct rt_pool *pool = own_pool(builder);
    int class = size_class(&bytes);
    int64_t offset = builder->plan->workspace_bytes;

    if (pool->free_blocks[class].n > 0)
        return pool->free_blocks[class].items[--pool->free_blocks[class].n];
    builder->plan->workspace_bytes += bytes + RT_SLACK + RT_CACHE_LINE;
    return offset;
}

void rt_builder_release(struct rt_builder *builder, int64_t offset, int64_t bytes)
{
    struct rt_pool *pool = own_pool(builder);
    int class = size_class(&bytes);

    RT_PUSH(pool->free_blocks[class], offset);
}

void rt_builder_step(struct rt_builder *builder, enum rt_step_kind kind, size_t index)
{
    RT_PUSH(builder->plan->steps, (struct rt_step){kind, index});
}

void rt_builder_copy(struct rt_builder *builder, int operand, const struct rt_box *box,
                     struct rt_span span, const struct rt_place *to, const struct rt_place *from)
{
    rt_builder_step(builder, RT_STEP_COPY, builder->plan->copies.n);
    RT_PUSH(builder->plan->copies,
            rt_copy_describe(&builder->grid->members[operand].shape, box, span, to, from));
}

/* Set "place" to the transfer's place at an offset in the workspace, and return its size. */
static int64_t lay_out_packed(const struct rt_builder *builder, const struct rt_transfer *transfer,
                              int64_t offset, struct rt_place *place)
{
    const struct rt_member *member = &builder->grid->members[transfer->operand];
    struct rt_layout layout = {.inner = member->inner, .span = transfer->span};
    int64_t bytes = rt_place_lay_out(place, &member->shape, &transfer->box, &layout);

    place->memory = RT_WORKSPACE;
    place->offset += offset;
    return bytes;
}

/* If the parcel lies as it would be packed, or is large and lies in long runs, make the message
 * point at it. */
static bool make_direct(const struct rt_builder *builder, const struct rt_parcel *parcel,
                        struct rt_message *message)
{
    const struct rt_transfer *transfer = &parcel->transfer;
    struct rt_place packed;

    if (!parcel->may_be_direct || builder->grid->group->disabled & RT_NO_DIRECT_BUFFERS)
        return false;
    lay_out_packed(builder, transfer, 0, &packed);

    struct rt_copy copy = rt_copy_describe(&builder->grid->members[transfer->operand].shape,
                                           &transfer->box, transfer->span, &packed, &parcel->place);

    if (copy.n_loops > 0) {
        if (copy.run < LEAST_STRIDED_RUN || message->bytes < LEAST_STRIDED_BYTES)
            return false;
        RT_PUSH(builder->plan->copies, copy);
        message->strides = (int64_t)builder->plan->copies.n;
    }
    message->memory = copy.from_memory;
    message->offset = copy.from;
    return true;
}

static size_t add_message(struct rt_builder *builder, const struct rt_parcel *parcels, size_t n)
{
    struct rt_message message = {.peer = rt_transfer_peer(&parcels->transfer),
                                 .memory = RT_WORKSPACE};
    struct rt_place packed;

    for (size_t p = 0; p < n; p++)
        message.bytes += lay_out_packed(builder, &parcels[p].transfer, 0, &packed);

    bool is_direct = n == 1 && make_direct(builder, parcels, &message);

    if (!is_direct)
        message.offset = rt_builder_take(builder, message.bytes);
    RT_PUSH(builder->plan->messages, message);
    RT_PUSH(builder->states, (struct rt_message_state){.is_direct = is_direct, .n_unread = n});
    return builder->states.n - 1;
}

static void send_message(struct rt_builder *builder, const struct rt_parcel *parcels, size_t n)
{
    size_t message = add_message(builder, parcels, n);
    int64_t offset = builder->plan->messages.items[message].offset;

    for (size_t p = 0; p < n && !builder->states.items[message].is_direct; p++) {
        const struct rt_transfer *transfer = &parcels[p].transfer;
        struct rt_place packed;

        offset += lay_out_packed(builder, transfer, offset, &packed);
        rt_builder_copy(builder, transfer->operand, &transfer->box, transfer->span, &packed,
                        &parcels[p].place);
    }
    rt_builder_step(builder, RT_STEP_SEND, message);
    RT_PUSH(builder->sends, message);
}

static void receive_message(struct rt_builder *builder, const struct rt_parcel *parcels, size_t n)
{
    size_t message = add_message(builder, parcels, n);
    int64_t offset = builder->plan->messages.items[message].offset;

    for (size_t p = 0; p < n; p++) {
        struct rt_arrival *arrival = parcels[p].arrival;

        arrival->message = message;
        offset += lay_out_packed(builder, &parcels[p].transfer, offset, &arrival->place);
    }
    rt_builder_step(builder, RT_STEP_RECEIVE, message);
}

static bool share_message(const struct rt_transfer *a, const struct rt_transfer *b)
{
    return rt_transfer_peer(a) == rt_transfer_peer(b) && a->channel == b->channel;
}

static void start_messages(struct rt_builder *builder, struct rt_parcels *parcels,
                           void (*start)(struct rt_builder *, const struct rt_parcel *, size_t))
{
    const struct rt_parcel *items = parcels->list.items;

    for (size_t first = 0, end = 0; first < parcels->list.n; first = end) {
        while (end < parcels->list.n && share_message(&items[first].transfer, &items[end].transfer))
            end++;
        start(builder, items + first, end - first);
    }
    parcels->list.n = 0;
}

void rt_builder_send(struct rt_builder *builder, struct rt_parcels *parcels)
{
    start_messages(builder, parcels, send_message);
}

void rt_builder_receive(struct rt_builder *builder, struct rt_parcels *parcels)
{
    start_messages(builder, parcels, receive_message);
}

static void await(struct rt_builder *builder, size_t message)
{
    if (!builder->states.items[message].is_done)
        rt_builder_step(builder, RT_STEP_WAIT, message);
    builder->states.items[message].is_done = true;
}

static void release_buffer(struct rt_builder *builder, size_t message)
{
    const struct rt_message *done = &builder->plan->messages.items[message];

    if (!builder->states.items[message].is_direct)
        rt_builder_release(builder, done->offset, done->bytes);
}

void rt_builder_deliver(struct rt_builder *builder, const struct rt_arrival *arrival,
                        const struct rt_transfer *transfer, const struct rt_place *place)
{
    struct rt_message_state *state = &builder->states.items[arrival->message];

    await(builder, arrival->message);
    if (state->is_direct || !place)
        return;
    rt_builder_copy(builder, transfer->operand, &transfer->box, transfer->span, place,
                    &arrival->place);
    if (--state->n_unread == 0)
        release_buffer(builder, arrival->message);
}

void rt_builder_retire_sends(struct rt_builder *builder, size_t n_left)
{
    while (builder->n_sends_done + n_left < builder->sends.n) {
        size_t message = builder->sends.items[builder->n_sends_done++];

        await(builder, message);
        release_buffer(builder, message);
    }
}

void rt_builder_await_strided(struct rt_builder *builder)
{
    for (size_t m = 0; m < builder->plan->messages.n; m++)
        if (builder->plan->messages.items[m].strides)
            await(builder, m);
}

void rt_builder_finish(struct rt_builder *builder)
{
    rt_builder_retire_sends(builder, 0);
    for (size_t p = 0; p < builder->pools.n; p++)
        for (int c = 0; c < RT_SIZE_CLASSES; c++)
            free(builder->pools.items[p].free_blocks[c].items);
    free(builder->pools.items);
    free(builder->states.items);
    free(builder->sends.items);
}
