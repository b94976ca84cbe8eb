/* Shares are slabs of the outermost axes that divide evenly, so a thread meets the same elements in
 * one loop after another. A kernel whose points all depend on others runs as a wavefront: each
 * thread follows the last one through its slab, a strip behind.
 */
#include "rt/group/share.h"

#include "rt/base/pages.h"
#include "rt/base/world.h"
#include "rt/group/grid.h"

#include <stdalign.h>

enum {
    LANE_UNIT = 2 * RT_LANES, /* whole cache lines, also of 4-byte elements */
    EVEN_UNITS = 16,          /* so many for each thread differ by little */
    ROUNDS_IF_UNEVEN = 16,
    STRIPS_PER_THREAD = 16,
    LEAST_STRIP_POINTS = 1024
};

/* ---- Shares ---- */

static int64_t unit_of(const struct rt_group *group, int g)
{
    return g == group->lane_axis && rt_world.grain == 0 ? LANE_UNIT
           : g == group->lane_axis                      ? RT_LANES
                                                        : 1;
}

/* The outermost axis with enough units, else the one with most; or -1 if none can be cut. */
static int axis_to_cut(const struct rt_group *group, unsigned axes, const struct rt_box *box,
                       int n_parts)
{
    int64_t most = 1;
    int best = -1;

    for (int g = group->rank - 1; g >= 0; g--) {
        const int64_t n_units =
            rt_has_axis(axes, g) ? rt_box_extent(box, g) / unit_of(group, g) : 0;

        if (g != group->lane_axis && n_units > 0 &&
            (n_units % n_parts == 0 || n_units >= (int64_t)EVEN_UNITS * n_parts))
            return g;
        if (n_units > most) {
            most = n_units;
            best = g;
        }
    }
    return best;
}

static int least_factor(int n)
{
    int factor = 2;

    while (n % factor != 0)
        factor++;
    return factor;
}

bool rt_share_of(const struct rt_group *group, unsigned axes, int64_t lane_start, int part,
                 int n_parts, struct rt_box *box)
{
    while (n_parts > 1) {
        const int n_slabs = least_factor(n_parts), g = axis_to_cut(group, axes, box, n_slabs);

        if (g < 0)
            return part == 0 && !rt_box_is_empty(group->rank, box);
        n_parts /= n_slabs;

        const int64_t start = g == group->lane_axis
                                  ? lane_start + rt_round_down(box->lo[g] - lane_start, RT_LANES)
                                  : box->lo[g];
        const int64_t n = box->hi[g] - start + 1, unit = unit_of(group, g);

        box->lo[g] = rt_larger(box->lo[g], start + rt_part_start(n, unit, part / n_parts, n_slabs));
        box->hi[g] = start + rt_part_start(n, unit, part / n_parts + 1, n_slabs) - 1;
        part %= n_parts;
    }
    return !rt_box_is_empty(group->rank, box);
}

bool rt_shares_are_even(const struct rt_group *group, unsigned axes, const struct rt_box *box,
                        int n_parts)
{
    int64_t n_units = 1;

    for (int g = 0; g < group->rank; g++)
        if (rt_has_axis(axes, g))
            n_units *= rt_larger(rt_box_extent(box, g) / unit_of(group, g), 1);
    return n_units % n_parts == 0 || n_units >= 4L * n_parts;
}

int rt_group_threads(const struct rt_group *group)
{
    double n_points = 0;

    for (int k = 0; k < group->n_kernels && group->operations > 0; k++)
        n_points += (double)rt_box_volume(group->rank, &group->kernels[k].domain);
    return rt_threads_for(n_points * group->operations / rt_world.size);
}

/* ---- Jobs ---- */

struct progress {
    alignas(RT_CACHE_LINE) atomic_int_fast64_t n_strips;
};

static struct sharing {
    const struct rt_group *group;
    const struct rt_piece *pieces;
    size_t n_pieces;
    int n_parts, n_rounds;
    unsigned free_axes;
    int slab_axis, strip_axis, n_strips; /* of a wavefront */
} sharing;

static struct progress *progress; /* by part */

static _Thread_local struct {
    struct rt_piece piece;
    size_t n_tried;
} own;

static const struct rt_piece *aligned(const struct rt_group *group, struct rt_piece *piece)
{
    piece->lane_start +=
        rt_round_down(piece->box.lo[group->lane_axis] - piece->lane_start, RT_LANES);
    return piece;
}

/* If points differ in cost, the threads take smaller shares in rounds, there and back. */
static const void *next_share(const void *context, int part, int64_t turn)
{
    const struct sharing *s = context;

    own.n_tried = turn == 0 ? 0 : own.n_tried;
    while (own.n_tried < s->n_pieces * (size_t)s->n_rounds) {
        const int round = (int)(own.n_tried % (size_t)s->n_rounds);

        own.piece = s->pieces[own.n_tried++ / (size_t)s->n_rounds];
        if (rt_share_of(s->group, s->free_axes, own.piece.lane_start,
                        round * s->n_parts + (round % 2 ? s->n_parts - 1 - part : part),
                        s->n_rounds * s->n_parts, &own.piece.box))
            return aligned(s->group, &own.piece);
    }
    return NULL;
}

/* Cut the piece down to the slab that comes "place"th in the kernel's direction on axis g. */
static bool take_slab(const struct sharing *s, int g, int place, int n_slabs)
{
    const struct rt_box *whole = &s->pieces->box;
    const bool is_lane = g == s->group->lane_axis;
    const int64_t start = is_lane ? own.piece.lane_start : whole->lo[g];
    const int64_t n = whole->hi[g] - start + 1, unit = is_lane ? RT_LANES : 1;

    if (s->group->kernels[own.piece.kernel].direction[g] < 0)
        place = n_slabs - 1 - place;
    own.piece.box.lo[g] = rt_larger(whole->lo[g], start + rt_part_start(n, unit, place, n_slabs));
    own.piece.box.hi[g] = start + rt_part_start(n, unit, place + 1, n_slabs) - 1;
    return own.piece.box.lo[g] <= own.piece.box.hi[g];
}

static const void *next_strip(const void *context, int part, int64_t turn)
{
    const struct sharing *s = context;

    for (int strip = turn == 0 ? 0 : (int)own.n_tried;; strip++) {
        atomic_store_explicit(&progress[part].n_strips, strip, memory_order_release);
        if (strip == s->n_strips)
            return NULL;
        if (part > 0)
            rt_jobs_await(&progress[part - 1].n_strips, strip + 1);
        own.piece = *s->pieces;
        own.n_tried = (size_t)strip + 1;
        if (take_slab(s, s->slab_axis, part, s->n_parts) &&
            take_slab(s, s->strip_axis, strip, s->n_strips))
            return aligned(s->group, &own.piece);
    }
}

/* The two outermost axes that are long enough. Return false if there are none. */
static bool plan_wavefront(struct sharing *s)
{
    const struct rt_box *box = &s->pieces->box;
    const int64_t volume = rt_box_volume(s->group->rank, box);
    int axes[2], n_axes = 0;

    for (int g = s->group->rank - 1; g >= 0 && n_axes < 2; g--)
        if (rt_box_extent(box, g) >= 2L * s->n_parts)
            axes[n_axes++] = g;
    if (n_axes < 2)
        return false;
    /* Strips across the outer axis keep the rows of a slab long. */
    s->strip_axis = axes[0];
    s->slab_axis = axes[1];
    s->n_strips = (int)rt_clamp(
        rt_world.grain > 0 ? volume : volume / s->n_parts / LEAST_STRIP_POINTS, 1,
        rt_smaller(rt_box_extent(box, s->strip_axis), (int64_t)STRIPS_PER_THREAD * s->n_parts));
    if (!progress)
        progress =
            (struct progress *)rt_pages_new((size_t)rt_world.n_threads * sizeof *progress).data;
    for (int part = 0; part < s->n_parts; part++)
        progress[part].n_strips = 0;
    return true;
}

struct rt_job rt_job_of_pieces(const struct rt_group *group, const struct rt_piece *pieces,
                               size_t n_pieces)
{
    struct sharing *s = &sharing;
    double n_points = 0;

    for (size_t p = 0; p < n_pieces; p++)
        n_points += (double)rt_box_volume(group->rank, &pieces[p].box);
    *s = (struct sharing){group, pieces, n_pieces, rt_threads_for(n_points * group->operations),
                          .n_rounds = 1};
    if (s->n_parts > 1 && group->is_uneven)
        s->n_rounds = ROUNDS_IF_UNEVEN;
    for (int g = 0; g < group->rank; g++)
        s->free_axes |= (unsigned)(group->kernels[pieces->kernel].direction[g] == 0) << g;
    if (s->n_parts > 1 && s->free_axes + 1 != 1U << group->rank &&
        !rt_shares_are_even(group, s->free_axes, &pieces->box, s->n_parts) && plan_wavefront(s))
        return (struct rt_job){next_strip, s, s->n_parts};
    return (struct rt_job){next_share, s, s->n_parts};
}
