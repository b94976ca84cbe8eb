/* An exchange with at most one message for each pair of ranks and direction.
 *
 * Both ends meet the parts of the claims in the same order, so a message holds only elements.
 */
#include "rt/library/claim.h"

#include "rt/base/copy.h"
#include "rt/base/message.h"
#include "rt/base/world.h"

enum phase { MEASURE, PACK, UNPACK };
enum { OUTGOING, INCOMING, N_DIRECTIONS };

struct message {
    size_t size, used;
    struct rt_pages pages;
    MPI_Request request;
};

struct exchange {
    const struct rt_slice *slice;
    char *memory;
    bool is_store;
    enum phase phase;
    struct message (*messages)[N_DIRECTIONS]; /* by peer */
};

void rt_copy_box(const struct rt_shape *shape, const struct rt_box *box, char *to,
                 const struct rt_place *to_place, const char *from,
                 const struct rt_place *from_place)
{
    const struct rt_copy copy =
        rt_copy_describe(shape, box, RT_ONE_COMPONENT, to_place, from_place);

    rt_copy_run(&copy, to, from);
}

/* Pass a box at "place" of "memory" to or from the message that is shared with "peer". */
static void pass(const struct exchange *x, int peer, int direction, const struct rt_box *box,
                 char *memory, const struct rt_place *place)
{
    const struct rt_shape *shape = &x->slice->cutout.shape;
    struct message *message = &x->messages[peer][direction];
    struct rt_place packed;

    if (x->phase == (direction == OUTGOING ? UNPACK : PACK))
        return;

    const size_t size =
        (size_t)rt_place_lay_out(&packed, shape, box, &(struct rt_layout){.span = {0, 1}});

    if (x->phase == MEASURE) {
        message->size += size;
        return;
    }
    if (direction == OUTGOING)
        rt_copy_box(shape, box, message->pages.data + message->used, &packed, memory, place);
    else
        rt_copy_box(shape, box, memory, place, message->pages.data + message->used, &packed);
    message->used += size;
}

static void pass_owned(const struct exchange *x, const struct rt_claim *claim,
                       const struct rt_parts *part)
{
    const struct rt_shape *shape = &x->slice->cutout.shape;
    const struct rt_place place = rt_parts_place(part);
    char *own = rt_slice_memory(x->slice);

    if (claim->rank != rt_world.rank)
        pass(x, claim->rank, x->is_store ? INCOMING : OUTGOING, &part->box, own, &place);
    else if (x->phase == PACK && x->memory != own && x->is_store)
        rt_copy_box(shape, &part->box, own, &place, x->memory, &claim->place);
    else if (x->phase == PACK && x->memory != own)
        rt_copy_box(shape, &part->box, x->memory, &claim->place, own, &place);
}

static void pass_claim(const struct exchange *x, const struct rt_claim *claim)
{
    const bool is_mine = claim->rank == rt_world.rank;
    const bool is_replicated = !x->slice->cutout.storage;

    if (is_replicated && !x->is_store && !is_mine)
        return;
    for (struct rt_parts part = rt_parts_begin(x->slice, &claim->box); rt_parts_next(&part);)
        if (part.owner == rt_world.rank)
            pass_owned(x, claim, &part);
        else if (is_mine)
            pass(x, part.owner, x->is_store ? OUTGOING : INCOMING, &part.box, x->memory,
                 &claim->place);
    for (int peer = 0; is_replicated && x->is_store && is_mine && peer < rt_world.size; peer++)
        if (peer != rt_world.rank)
            pass(x, peer, OUTGOING, &claim->box, x->memory, &claim->place);
}

static void run_phase(struct exchange *x, const rt_claims *claims, enum phase phase)
{
    x->phase = phase;
    for (size_t c = 0; c < claims->n; c++)
        pass_claim(x, &claims->items[c]);
}

static void exchange(const rt_claims *claims, struct exchange x)
{
    struct message *all = rt_allocate_zeroed((size_t)rt_world.size, sizeof *x.messages);
    const int n_messages = N_DIRECTIONS * rt_world.size;

    x.messages = (struct message(*)[N_DIRECTIONS])all;
    run_phase(&x, claims, MEASURE);
    for (int m = 0; m < n_messages; m++)
        if (all[m].size > 0)
            all[m].pages = rt_pages_new(all[m].size);
    run_phase(&x, claims, PACK);
    for (int m = 0; m < n_messages; m++)
        if (all[m].size > 0 && m % N_DIRECTIONS == INCOMING)
            rt_receive(all[m].pages.data, all[m].size, m / N_DIRECTIONS, &all[m].request);
        else if (all[m].size > 0)
            rt_send(all[m].pages.data, all[m].size, m / N_DIRECTIONS, &all[m].request);
    for (int m = 0; m < n_messages; m++) {
        if (all[m].size > 0)
            rt_wait(&all[m].request);
        if (m % N_DIRECTIONS == OUTGOING)
            rt_pages_free(&all[m].pages);
    }
    run_phase(&x, claims, UNPACK);
    for (int m = 0; m < n_messages; m++)
        rt_pages_free(&all[m].pages);
    free(all);
}

void rt_claims_fetch(const rt_claims *claims, const struct rt_slice *slice, char *memory)
{
    exchange(claims, (struct exchange){.slice = slice, .memory = memory});
}

void rt_claims_store(const rt_claims *claims, const struct rt_slice *slice, char *memory)
{
    exchange(claims, (struct exchange){.slice = slice, .memory = memory, .is_store = true});
    rt_slice_changed(slice);
}
