/* Strided copies: loops are ordered by the destination, merged where they are contiguous, and run
 * two at a time by a routine that suits the length of a run.
 */
#include "rt/base/copy.h"

#include "rt/base/jobs.h"
#include "rt/base/pages.h"
#include "rt/base/transpose.h"
#include "rt/base/world.h"

#include <string.h>

static void insert_loop(struct rt_copy *copy, struct rt_copy_loop loop)
{
    if (loop.n == 1)
        return;

    int at = copy->n_loops++;

    for (; at > 0 && llabs(copy->loops[at - 1].to) > llabs(loop.to); at--)
        copy->loops[at] = copy->loops[at - 1];
    copy->loops[at] = loop;
}

static void merge_loops(struct rt_copy *copy)
{
    int n = 0;

    for (int l = 0; l < copy->n_loops; l++) {
        struct rt_copy_loop loop = copy->loops[l];
        struct rt_copy_loop *last = &copy->loops[n > 0 ? n - 1 : 0];

        if (n == 0 && loop.to == copy->run && loop.from == copy->run)
            copy->run *= loop.n;
        else if (n > 0 && loop.to == last->to * last->n && loop.from == last->from * last->n)
            last->n *= loop.n;
        else
            copy->loops[n++] = loop;
    }
    copy->n_loops = n;
    for (; n < RT_MAX_RANK; n++)
        copy->loops[n] = (struct rt_copy_loop){.n = 1};
}

static void find_transpose(struct rt_copy *copy)
{
    if (copy->loops[0].to != copy->run)
        return;
    for (int l = 1; l < copy->n_loops; l++) {
        struct rt_copy_loop loop = copy->loops[l];

        if (loop.from != copy->run)
            continue;
        memmove(&copy->loops[2], &copy->loops[1], (size_t)(l - 1) * sizeof loop);
        copy->loops[1] = loop;
        copy->is_transpose = rt_transpose_suits(copy);
        return;
    }
}

struct rt_copy rt_copy_describe(const struct rt_shape *shape, const struct rt_box *box,
                                struct rt_span span, const struct rt_place *to,
                                const struct rt_place *from)
{
    int64_t size = (int64_t)shape->element_size;
    struct rt_copy_loop components = {span.n, size * rt_place_component_stride(to, shape),
                                      size * rt_place_component_stride(from, shape)};
    struct rt_copy copy = {
        .to_memory = to->memory,
        .from_memory = from->memory,
        .to = rt_place_offset(to, shape, box->lo) + span.first * components.to,
        .from = rt_place_offset(from, shape, box->lo) + span.first * components.from,
        .run = size,
    };

    insert_loop(&copy, components);
    for (int a = 0; a < shape->rank; a++)
        insert_loop(&copy, (struct rt_copy_loop){rt_box_extent(box, a), size * to->stride[a],
                                                 size * from->stride[a]});
    merge_loops(&copy);
    find_transpose(&copy);
    return copy;
}

static inline void copy_runs(const struct rt_copy *copy, char *to, const char *from, size_t run)
{
    struct rt_copy_loop inner = copy->loops[0];
    struct rt_copy_loop outer = copy->loops[1];

    for (int64_t j = 0; j < outer.n; j++)
        for (int64_t i = 0; i < inner.n; i++)
            memcpy(to + j * outer.to + i * inner.to, from + j * outer.from + i * inner.from, run);
}

/* Run the two innermost loops. Short runs of a constant length become plain moves. */
static void copy_plane(const struct rt_copy *copy, char *to, const char *from)
{
    if (copy->run == sizeof(float))
        copy_runs(copy, to, from, sizeof(float));
    else if (copy->run == sizeof(double))
        copy_runs(copy, to, from, sizeof(double));
    else if (copy->run == 2 * sizeof(double))
        copy_runs(copy, to, from, 2 * sizeof(double));
    else
        copy_runs(copy, to, from, (size_t)copy->run);
}

static void run_alone(const struct rt_copy *copy, char *to, const char *from)
{
    /* A transpose takes three loops at a time, so that it can prefetch along the third. */
    int first = copy->is_transpose ? 3 : 2;
    int64_t at[RT_MAX_RANK] = {0};
    int l;

    to += copy->to;
    from += copy->from;
    do {
        if (copy->is_transpose)
            rt_transpose(copy, to, from);
        else
            copy_plane(copy, to, from);
        for (l = first; l < copy->n_loops && ++at[l] == copy->loops[l].n; l++) {
            at[l] = 0;
            to -= (copy->loops[l].n - 1) * copy->loops[l].to;
            from -= (copy->loops[l].n - 1) * copy->loops[l].from;
        }
        if (l < copy->n_loops) {
            to += copy->loops[l].to;
            from += copy->loops[l].from;
        }
    } while (l < copy->n_loops);
}

struct shared_copy {
    const struct rt_copy *copy;
    char *to;
    const char *from;
};

/* Cut the outermost loop that is long enough, or else the run. */
static void run_part(const void *context, int part, int n_parts)
{
    enum { LEAST_STEPS = 16 }; /* a transpose needs whole blocks */
    const struct shared_copy *shared = context;
    struct rt_copy copy = *shared->copy;
    int l = copy.n_loops - 1;

    while (l >= 0 && copy.loops[l].n < (int64_t)LEAST_STEPS * n_parts &&
           (copy.loops[l].n % n_parts != 0 || (copy.is_transpose && l < 2)))
        l--;

    struct rt_copy_loop bytes = {copy.run, 1, 1}, *loop = l >= 0 ? &copy.loops[l] : &bytes;
    const int64_t unit = l >= 0 ? 1 : RT_CACHE_LINE;
    const int64_t first = rt_part_start(loop->n, unit, part, n_parts);

    loop->n = rt_part_start(loop->n, unit, part + 1, n_parts) - first;
    copy.run = bytes.n;
    if (loop->n > 0)
        run_alone(&copy, shared->to + first * loop->to, shared->from + first * loop->from);
}

void rt_copy_run(const struct rt_copy *copy, char *to, const char *from)
{
    int64_t bytes = copy->run;

    if (rt_world.n_threads == 1) {
        run_alone(copy, to, from);
        return;
    }
    for (int l = 0; l < copy->n_loops; l++)
        bytes *= copy->loops[l].n;
    rt_share_work(run_part, &(struct shared_copy){copy, to, from}, bytes);
}
