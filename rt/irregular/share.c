/* Each thread runs the executor on its share of the piece. All but the first accumulate into blank
 * arrays of their own, which are added in afterwards. What fills a shared list, as inspectors and
 * stores into remote elements do, is left to the first thread.
 */
#include "rt/irregular/share.h"

#include "rt/base/box.h"
#include "rt/base/list.h"
#include "rt/base/pages.h"
#include "rt/base/world.h"
#include "rt/group/share.h"
#include "rt/irregular/scout.h"

#include <string.h>

/* Adding the arrays in pays if there is an iteration for every so many elements. */
enum { ELEMENTS_PER_ITERATION = 4, ELEMENTS_PER_BLOCK = 512 };

/* What a part has for itself. "blanks" outlive the loop, and hold zeros between loops. */
struct outfit {
    RT_LIST(struct rt_reach) reaches;
    RT_LIST(struct rt_pages) blanks;
};

static struct sharing {
    const struct rt_irregular *loop; /* NULL if nothing is left to finish */
    const struct rt_stint *stint;
    int64_t step;
    struct rt_job pieces;
} sharing;

static struct outfit *outfits; /* by part */

static bool can_share(const struct rt_indirect *indirect, const struct rt_reach *reach,
                      int64_t n_iterations)
{
    const enum rt_reduce_op op = indirect->combination.op;

    switch (indirect->treatment) {
    case RT_ACCUMULATE:
        return indirect->n_members == 0 && (op == RT_SUM || op == RT_IEOR || op == RT_IOR) &&
               (rt_world.grain > 0 ||
                reach->n_positions <= (uint64_t)(ELEMENTS_PER_ITERATION * n_iterations));
    case RT_STORE:
        return rt_world.size == 1 && reach->n_own > 0;
    default:
        return indirect->treatment < RT_STORE;
    }
}

static const struct rt_reach *equip(const struct sharing *s, struct outfit *outfit)
{
    outfit->reaches.n = 0;
    for (int i = 0; i < s->loop->n_indirects; i++) {
        struct rt_reach reach = s->stint->reaches[i];

        if (s->loop->indirects[i].treatment == RT_ACCUMULATE) {
            reach.view.base =
                outfit->blanks.items[i].data - reach.first * (int64_t)reach.element_size;
            reach.packed = NULL;
        }
        RT_PUSH(outfit->reaches, reach);
    }
    return outfit->reaches.items;
}

static void make_blanks(const struct sharing *s, struct outfit *outfit)
{
    for (int i = 0; i < s->loop->n_indirects; i++) {
        const size_t size = s->stint->reaches[i].n_positions * s->stint->reaches[i].element_size;

        if ((size_t)i == outfit->blanks.n)
            RT_PUSH(outfit->blanks, (struct rt_pages){0});
        if (s->loop->indirects[i].treatment == RT_ACCUMULATE &&
            outfit->blanks.items[i].size < size) {
            rt_pages_free(&outfit->blanks.items[i]);
            outfit->blanks.items[i] = rt_pages_new(size);
        }
    }
}

static const void *next_stint(const void *context, int part, int64_t turn)
{
    static _Thread_local struct rt_stint stint;
    static _Thread_local struct rt_scouting scouting;
    const struct sharing *s = context;

    if (turn == 0) {
        stint = *s->stint;
        if (part > 0)
            stint.reaches = equip(s, &outfits[part]);
    } else if (rt_scouting_next(&scouting, &stint)) {
        return &stint;
    }
    if (s->pieces.item)
        stint.piece = s->pieces.item(s->pieces.context, part, turn);
    if (s->pieces.item ? !stint.piece : turn > 0)
        return NULL;
    if (s->step != 0)
        rt_scouting_begin(&scouting, &stint, s->step);
    return &stint;
}

struct rt_job rt_job_of_stint(const struct rt_irregular *loop, const struct rt_stint *stint,
                              int64_t step)
{
    const int64_t n_iterations = rt_box_volume(loop->group->rank, &stint->piece->box);
    bool is_shared = stint->version <= RT_PLAIN_EXECUTOR;

    sharing = (struct sharing){loop, stint, step, .pieces.n_parts = 1};
    for (int i = 0; i < loop->n_indirects; i++)
        is_shared = is_shared && can_share(&loop->indirects[i], &stint->reaches[i], n_iterations);
    if (is_shared)
        sharing.pieces = rt_job_of_pieces(loop->group, stint->piece, 1);
    if (!outfits)
        outfits = rt_allocate_zeroed((size_t)rt_world.n_threads, sizeof *outfits);
    for (int part = 1; part < sharing.pieces.n_parts; part++)
        make_blanks(&sharing, &outfits[part]);
    return (struct rt_job){next_stint, &sharing, sharing.pieces.n_parts};
}

static void add_in(const struct rt_indirect *indirect, const struct rt_reach *reach, char *blank,
                   int64_t first, int64_t end)
{
    const int64_t size = (int64_t)reach->element_size;
    struct rt_reduction block = indirect->combination;

    for (int64_t position = first; position < end; position += block.count) {
        char *values = blank + position * size;

        block.count = reach->packed ? 1 : rt_smaller(ELEMENTS_PER_BLOCK, end - position);
        if (!*values && memcmp(values, values + 1, (size_t)(block.count * size - 1)) == 0)
            continue;
        block.data = rt_locate(*reach, reach->first + position, reach->element_size);
        rt_reduce_into(&block, values);
        memset(values, 0, (size_t)(block.count * size));
    }
}

/* The threads take blocks in turn, since what one has touched often lies together. */
static void add_blanks_in(const void *context, int part, int n_parts)
{
    enum { STRETCH = 32 * ELEMENTS_PER_BLOCK };
    const struct sharing *s = context;

    for (int i = 0; i < s->loop->n_indirects; i++) {
        const struct rt_reach *reach = &s->stint->reaches[i];
        const int64_t n =
            s->loop->indirects[i].treatment == RT_ACCUMULATE ? (int64_t)reach->n_positions : 0;

        for (int64_t first = (int64_t)part * STRETCH; first < n;
             first += (int64_t)n_parts * STRETCH)
            for (int other = 1; other < s->pieces.n_parts; other++)
                add_in(&s->loop->indirects[i], reach, outfits[other].blanks.items[i].data, first,
                       rt_smaller(first + STRETCH, n));
    }
}

void rt_finish_stint(void)
{
    int64_t n_elements = 0;

    for (int i = 0; sharing.loop && i < sharing.loop->n_indirects; i++)
        if (sharing.loop->indirects[i].treatment == RT_ACCUMULATE)
            n_elements += (int64_t)sharing.stint->reaches[i].n_positions;
    if (n_elements > 0 && sharing.pieces.n_parts > 1)
        rt_share_work(add_blanks_in, &sharing, n_elements);
    sharing.loop = NULL;
}
