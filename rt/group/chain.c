/* Running a chain of groups: first the trapezoid of each tile, where the groups follow one another
 * through the cache a few rows apart, then each group's own plan, less what has been done.
 */
#include "rt/base/world.h"
#include "rt/group/grid.h"
#include "rt/group/run.h"
#include "rt/group/trapezoid.h"

enum {
    LEAST_CACHES_PER_TILE = 8, /* a smaller tile is in some cache anyway */
    CACHES_PER_STRIP = 2,
    LEAST_STRIP_ROWS = 8,
    POINTS_PER_PIECE = 4096
};

struct rt_chain {
    const struct rt_group *const *groups;
    int n_groups, rank;
    RT_LIST(struct rt_layer *) trapezoids;
    RT_LIST(struct rt_piece) pieces; /* to hand out before the plan goes on */
    size_t next_piece;
    int current; /* the group whose plan is running, or -1 */
    struct rt_run *run;
};

static struct rt_chain the_chain;

static int64_t bytes_per_point(const struct rt_chain *chain)
{
    int64_t most = 1;

    for (int k = 0; k < chain->n_groups; k++) {
        int64_t bytes = 0;

        for (int o = 0; o < chain->groups[k]->n_operands; o++) {
            const struct rt_operand *operand = &chain->groups[k]->operands[o];

            if (operand->kind == RT_ALIGNED && operand->array)
                bytes += __builtin_popcountll(operand->reads | operand->writes) *
                         (int64_t)operand->array->storage->shape.element_size;
        }
        most = rt_larger(most, bytes);
    }
    return most;
}

/* The size of a piece: some planes of the last axis, in a strip of the one before. */
static struct rt_box piece_shape(const struct rt_chain *chain, const struct rt_box *span,
                                 const struct rt_layer *last)
{
    int outer = chain->rank - 1, inner = outer - 1;
    int64_t plane = rt_box_volume(outer, span);
    struct rt_box shape = *span;

    if (inner > 0) {
        int64_t row = rt_larger(rt_box_volume(inner, span), 1);
        int64_t rows = CACHES_PER_STRIP * rt_world.cache_bytes /
                       (bytes_per_point(chain) * row * (last->lag[outer] + 2));

        rows = rt_world.grain > 0 ? rt_world.grain : rt_larger(rows, LEAST_STRIP_ROWS);
        rows = rt_smaller(rows, rt_box_extent(span, inner));
        shape.hi[inner] = shape.lo[inner] + rows - 1;
        plane = row * rows;
    }

    int64_t planes =
        rt_world.grain > 0 ? rt_world.grain : rt_divide_up(POINTS_PER_PIECE, rt_larger(plane, 1));

    shape.hi[outer] = shape.lo[outer] + rt_smaller(planes, rt_box_extent(span, outer)) - 1;
    return shape;
}

static void add_early_pieces(struct rt_chain *chain, const struct rt_layer *layers,
                             const struct rt_box *front)
{
    for (int k = 0; k < chain->n_groups; k++) {
        struct rt_piece piece = {.box = *front, .views = layers[k].views, .group = k};

        for (int g = 0; g < chain->rank; g++) {
            piece.box.lo[g] -= layers[k].lag[g];
            piece.box.hi[g] -= layers[k].lag[g];
        }
        if (!rt_box_clip(chain->rank, &piece.box, &layers[k].box) ||
            !rt_box_clip(chain->rank, &piece.box, &chain->groups[k]->kernels[0].domain))
            continue;
        piece.lane_start =
            layers[k].aligned + rt_round_down(piece.box.lo[0] - layers[k].aligned, RT_LANES);
        RT_PUSH(chain->pieces, piece);
    }
}

/* Move a front through the tile. Each group runs where the front was, its lag ago. */
static void sweep_trapezoid(struct rt_chain *chain, const struct rt_layer *layers,
                            struct rt_box span)
{
    const struct rt_layer *last = &layers[chain->n_groups - 1];
    int outer = chain->rank - 1, inner = outer > 1 ? outer - 1 : -1;

    if (!rt_box_clip(chain->rank, &span, &layers[0].box))
        return;
    for (int g = 0; g < chain->rank; g++)
        span.hi[g] += last->lag[g];

    struct rt_box strip = piece_shape(chain, &span, last);
    int64_t planes = rt_box_extent(&strip, outer);

    for (;;) {
        for (struct rt_box front = strip; front.lo[outer] <= span.hi[outer];
             front.lo[outer] += planes, front.hi[outer] += planes)
            add_early_pieces(chain, layers, &front);
        if (inner < 0 || strip.hi[inner] >= span.hi[inner])
            return;

        int64_t rows = rt_box_extent(&strip, inner);

        strip.lo[inner] += rows;
        strip.hi[inner] += rows;
    }
}

/* Storage that is still blank is not kept when its shadows grow. */
static void mark_written(const struct rt_group *group)
{
    for (int o = 0; o < group->n_operands; o++)
        if (group->operands[o].writes && group->operands[o].array)
            group->operands[o].array->storage->is_blank = false;
}

static void plan_trapezoids(struct rt_chain *chain)
{
    const struct rt_operand *anchor = &chain->groups[0]->operands[0];
    const struct rt_storage *storage = anchor->array->storage;
    struct rt_box hull = rt_chain_hull(chain->groups, chain->n_groups);
    int64_t least_points =
        rt_world.grain > 0 ? 1
                           : LEAST_CACHES_PER_TILE * rt_world.cache_bytes / bytes_per_point(chain);

    if (rt_box_is_empty(chain->rank, &hull) || rt_box_volume(chain->rank, &hull) < least_points)
        return;
    for (struct rt_walk w = rt_walk_begin(&storage->tiling, &storage->shape.bounds);
         rt_walk_next(&w);) {
        struct rt_box points = {0};

        for (int g = 0; g < chain->rank; g++) {
            int a = anchor->axis[g];

            points.lo[g] = w.tile.box.lo[a] + anchor->array->shift[a] - anchor->offset[g];
            points.hi[g] = points.lo[g] + rt_box_extent(&w.tile.box, a) - 1;
        }
        if (w.tile.owner != rt_world.rank || !rt_box_clip(chain->rank, &points, &hull) ||
            rt_box_volume(chain->rank, &points) < least_points)
            continue;
        for (int g = 0; g < chain->rank; g++)
            points.lo[g] += rt_box_extent(&points, g) / 2;
        RT_PUSH(chain->trapezoids, rt_trapezoid_new(chain->groups, chain->n_groups, points.lo));
        sweep_trapezoid(chain, chain->trapezoids.items[chain->trapezoids.n - 1], hull);
    }
    for (int k = 0; chain->pieces.n > 0 && k < chain->n_groups; k++)
        mark_written(chain->groups[k]);
}

struct rt_chain *rt_chain_begin(const struct rt_group *const *groups, int n)
{
    struct rt_chain *chain = &the_chain;

    chain->groups = groups;
    chain->n_groups = n;
    chain->rank = groups[0]->rank;
    chain->trapezoids.n = chain->pieces.n = chain->next_piece = 0;
    chain->current = -1;
    chain->run = NULL;
    if (groups[0]->operands[0].array)
        plan_trapezoids(chain);
    return chain;
}

/* Queue the parts of "piece" that lie outside the trapezoids from number "t" on. */
static void add_rest(struct rt_chain *chain, struct rt_piece piece, size_t t)
{
    const struct rt_box *done = NULL;
    struct rt_box rest[2 * RT_MAX_RANK];

    for (; t < chain->trapezoids.n && !done; t++) {
        const struct rt_box *box = &chain->trapezoids.items[t][piece.group].box;

        if (!rt_box_is_empty(chain->rank, box) && rt_box_meets(chain->rank, box, &piece.box))
            done = box;
    }
    if (!done) {
        piece.lane_start += rt_round_down(piece.box.lo[0] - piece.lane_start, RT_LANES);
        RT_PUSH(chain->pieces, piece);
        return;
    }
    for (int r = 0, n = rt_box_subtract(chain->rank, &piece.box, done, rest); r < n; r++) {
        piece.box = rest[r];
        add_rest(chain, piece, t);
    }
}

/* Refill the empty queue from the plans. Return false when all are done. */
static bool follow_plans(struct rt_chain *chain)
{
    chain->pieces.n = chain->next_piece = 0;
    while (chain->pieces.n == 0) {
        const struct rt_piece *planned = chain->run ? rt_group_next(chain->run) : NULL;

        if (planned) {
            struct rt_piece piece = *planned;

            piece.group = chain->current;
            add_rest(chain, piece, 0);
        } else if (++chain->current < chain->n_groups) {
            chain->run = rt_group_begin(chain->groups[chain->current]);
        } else {
            return false;
        }
    }
    return true;
}

const struct rt_piece *rt_chain_next(struct rt_chain *chain)
{
    if (chain->current < 0 && chain->next_piece > 0)
        rt_piece_leave();
    if (chain->next_piece == chain->pieces.n && !follow_plans(chain)) {
        for (size_t t = 0; t < chain->trapezoids.n; t++)
            rt_trapezoid_free(chain->trapezoids.items[t], chain->n_groups);
        return NULL;
    }

    const struct rt_piece *piece = &chain->pieces.items[chain->next_piece++];

    if (chain->current < 0)
        rt_piece_enter(chain->groups[piece->group]);
    return piece;
}
