/* Writing a plan's steps: workspace, copies and messages. */
#ifndef RT_GROUP_BUILDER_H
#define RT_GROUP_BUILDER_H

#include "rt/group/plan.h"
#include "rt/group/transfer.h"

enum { RT_SIZE_CLASSES = 256 };

struct rt_message_state {
    bool is_direct; /* it is in an operand's own memory */
    bool is_done;
    size_t n_unread;
};

struct rt_pool {
    RT_LIST(int64_t) free_blocks[RT_SIZE_CLASSES];
};

struct rt_builder {
    struct rt_plan *plan;
    const struct rt_grid *grid;
    RT_LIST(struct rt_message_state) states; /* one per message */
    RT_LIST(size_t) sends;
    size_t n_sends_done;
    RT_LIST(struct rt_pool) pools; /* of workspace, by thread */
    int thread;                    /* whose strand is being written, else 0 */
};

/* Wait for all sends, and release the builder. */
void rt_builder_finish(struct rt_builder *builder);

/* The offset of a block of workspace, with slack around it. The block that was released last, and
 * so is likeliest to be in cache, is taken first.
 */
int64_t rt_builder_take(struct rt_builder *builder, int64_t bytes);
void rt_builder_release(struct rt_builder *builder, int64_t offset, int64_t bytes);

void rt_builder_step(struct rt_builder *builder, enum rt_step_kind kind, size_t index);
void rt_builder_copy(struct rt_builder *builder, int operand, const struct rt_box *box,
                     struct rt_span span, const struct rt_place *to, const struct rt_place *from);

/* Where a transfer lies in a message that has been asked for. */
struct rt_arrival {
    size_t message;
    struct rt_place place;
};

/* This rank's end of a transfer. */
struct rt_parcel {
    struct rt_transfer transfer;
    struct rt_place place;      /* not needed to receive, unless it may be direct */
    bool may_be_direct;         /* nothing else writes there while the message is under way */
    struct rt_arrival *arrival; /* set by rt_builder_receive */
};

struct rt_parcels {
    RT_LIST(struct rt_parcel) list;
};

/* Start one message for each run of parcels with the same peer and channel, and empty the list. */
void rt_builder_send(struct rt_builder *builder, struct rt_parcels *parcels);
void rt_builder_receive(struct rt_builder *builder, struct rt_parcels *parcels);

/* Wait for the transfer, and unpack it. With no "place" it stays in the message for good. */
void rt_builder_deliver(struct rt_builder *builder, const struct rt_arrival *arrival,
                        const struct rt_transfer *transfer, const struct rt_place *place);
/* Wait for the messages that MPI packs. They move only while both ends are inside MPI. */
void rt_builder_await_strided(struct rt_builder *builder);
/* Wait for all sends but the last few, to reuse their buffers. */
void rt_builder_retire_sends(struct rt_builder *builder, size_t n_left);

#endif
