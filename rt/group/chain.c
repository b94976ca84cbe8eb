/* Running a chain of groups: first the trapezoid of each tile, where the groups follow one another
 * through the cache a few rows apart, then each group's own plan, less what has been done. A PASS
 * does this for as many steps as fit in the cache.
 */
#include "rt/base/world.h"
#include "rt/group/grid.h"
#include "rt/group/run.h"
#include "rt/group/share.h"
#include "rt/group/trapezoid.h"

enum {
    LEAST_CACHES_PER_TILE = 8, /* a smaller tile is in some cache anyway */
    LEAST_STRIP_ROWS = 8,
    STRIP_ROWS_PER_LAG = 3, /* in a narrower strip most rows would come from memory twice */
    CACHES_PER_STRIP = 2,
    CACHES_PER_PASS = 8, /* a core's share of the third level */
    POINTS_PER_PIECE = 4096
};

struct rt_chain {
    const struct rt_group *const *groups;
    int n_groups, n_steps, rank;
    struct rt_box hull;
    int64_t bytes_per_point;
    int first_step, n_layers; /* of the pass */
    RT_LIST(struct rt_layer *) trapezoids;
    RT_LIST(struct rt_piece) pieces; /* to hand out before the plan goes on */
    RT_LIST(size_t) ends;            /* of each trapezoid's pieces among those */
    size_t next_piece;
    int current; /* the layer whose plan is running, or -1 */
    struct rt_run *run;
};

static struct rt_chain the_chain;

/* The components of an operand's array that the operands before it, in any group, do not touch. */
static rt_components first_touched(const struct rt_chain *chain, const struct rt_operand *operand)
{
    rt_components touched = operand->reads | operand->writes;

    for (const struct rt_group *const *group = chain->groups;; group++)
        for (int o = 0; o < (*group)->n_operands; o++) {
            const struct rt_operand *earlier = &(*group)->operands[o];

            if (earlier == operand)
                return touched;
            if (earlier->kind == RT_ALIGNED && earlier->array == operand->array)
                touched &= ~(earlier->reads | earlier->writes);
        }
}

static int64_t bytes_per_point(const struct rt_chain *chain)
{
    int64_t bytes = 0;

    for (int k = 0; k < chain->n_groups; k++)
        for (int o = 0; o < chain->groups[k]->n_operands; o++) {
            const struct rt_operand *operand = &chain->groups[k]->operands[o];

            if (operand->kind == RT_ALIGNED && operand->array)
                bytes += __builtin_popcountll(first_touched(chain, operand)) *
                         (int64_t)operand->array->storage->shape.element_size;
        }
    return rt_larger(bytes, 1);
}

/* How many rows of a strip fit in "n_caches", in all the planes from the front to "last". In a grid
 * without strips a plane is one row.
 */
static int64_t rows_that_fit(const struct rt_chain *chain, const struct rt_box *span,
                             const struct rt_layer *last, int n_caches)
{
    const int outer = chain->rank - 1;
    const int64_t row = rt_larger(rt_box_volume(outer > 1 ? outer - 1 : outer, span), 1);

    return n_caches * rt_world.cache_bytes /
           (chain->bytes_per_point * row * (last->lag[outer] + 2));
}

/* The size of a piece: some planes of the last axis, in a strip of the one before. */
static struct rt_box piece_shape(const struct rt_chain *chain, const struct rt_box *span,
                                 const struct rt_layer *last)
{
    int outer = chain->rank - 1, inner = outer - 1;
    struct rt_box shape = *span;

    if (inner > 0) {
        int64_t rows =
            rows_that_fit(chain, span, last,
                          chain->n_layers > chain->n_groups ? CACHES_PER_PASS : CACHES_PER_STRIP);

        rows = rt_world.grain > 0 ? rt_world.grain : rt_larger(rows, LEAST_STRIP_ROWS);
        shape.hi[inner] = shape.lo[inner] + rt_smaller(rows, rt_box_extent(span, inner)) - 1;
    }

    int64_t planes = rt_world.grain > 0 ? rt_world.grain
                                        : rt_divide_up(POINTS_PER_PIECE,
                                                       rt_larger(rt_box_volume(outer, &shape), 1));

    shape.hi[outer] = shape.lo[outer] + rt_smaller(planes, rt_box_extent(span, outer)) - 1;
    return shape;
}

static void add_piece(struct rt_chain *chain, struct rt_piece piece, int layer)
{
    piece.lane_start += rt_round_down(piece.box.lo[0] - piece.lane_start, RT_LANES);
    piece.group = layer % chain->n_groups;
    piece.step = chain->first_step + layer / chain->n_groups;
    RT_PUSH(chain->pieces, piece);
}

static void add_early_pieces(struct rt_chain *chain, const struct rt_layer *layers,
                             const struct rt_box *front)
{
    for (int k = 0; k < chain->n_layers; k++) {
        struct rt_piece piece = {.box = *front,
                                 .lane_start = layers[k].aligned,
                                 .views = layers[k].views,
                                 .warmth =
                                     k < chain->n_groups ? RT_BATCH_IN_CACHE : RT_ALL_IN_CACHE};

        for (int g = 0; g < chain->rank; g++) {
            piece.box.lo[g] -= layers[k].lag[g];
            piece.box.hi[g] -= layers[k].lag[g];
        }
        if (rt_box_clip(chain->rank, &piece.box, &layers[k].box) &&
            rt_box_clip(chain->rank, &piece.box, &layers[k].group->kernels[0].domain))
            add_piece(chain, piece, k);
    }
}

/* Move a front through the tile. Each group runs where the front was, its lag ago. */
static void sweep_trapezoid(struct rt_chain *chain, const struct rt_layer *layers,
                            struct rt_box span)
{
    const struct rt_layer *last = &layers[chain->n_layers - 1];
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

/* Ranks may differ in this, since their plans run in the same order whatever it is. */
static int steps_in_pass(const struct rt_chain *chain, const struct rt_box *tile)
{
    const int n_left = chain->n_steps - chain->first_step;
    struct rt_layer *layers = rt_trapezoid_new(chain->groups, chain->n_groups, n_left);
    int most = n_left;

    for (; most > 1 && rt_world.grain == 0; most--) {
        const struct rt_layer *last = &layers[most * chain->n_groups - 1];

        if (rows_that_fit(chain, tile, last, CACHES_PER_PASS) >=
            (chain->rank > 2 ? rt_larger(STRIP_ROWS_PER_LAG * last->lag[chain->rank - 2], 1) : 1))
            break;
    }
    rt_trapezoid_free(layers, n_left * chain->n_groups);
    return (int)rt_divide_up(n_left, rt_divide_up(n_left, most));
}

static void add_trapezoid(struct rt_chain *chain, struct rt_box tile, const struct rt_box *whole)
{
    if (chain->trapezoids.n == 0)
        chain->n_layers = chain->n_groups * steps_in_pass(chain, &tile);

    struct rt_layer *layers =
        rt_trapezoid_new(chain->groups, chain->n_groups, chain->n_layers / chain->n_groups);

    rt_trapezoid_confine(layers, chain->n_layers, &tile, whole);
    for (int g = 0; g < chain->rank; g++)
        tile.lo[g] += rt_box_extent(&tile, g) / 2;
    rt_trapezoid_fit(layers, chain->n_layers, &chain->hull, tile.lo);
    RT_PUSH(chain->trapezoids, layers);
    sweep_trapezoid(chain, layers, chain->hull);
    RT_PUSH(chain->ends, chain->pieces.n);
}

/* Each thread has a trapezoid in its share of the tile, as if the others were other ranks. */
static void add_trapezoids(struct rt_chain *chain, const struct rt_box *tile, int64_t least_points)
{
    const int n_threads = rt_chain_threads(chain);

    for (int thread = 0;
         thread < n_threads && rt_box_volume(chain->rank, tile) >= least_points * n_threads;
         thread++) {
        struct rt_box share = *tile;

        if (rt_share_of(chain->groups[0], ~0U, tile->lo[0], thread, n_threads, &share))
            add_trapezoid(chain, share, tile);
    }
}

static void plan_trapezoids(struct rt_chain *chain)
{
    const struct rt_operand *anchor = &chain->groups[0]->operands[0];
    const struct rt_storage *storage = anchor->array->storage;
    int64_t least_points =
        rt_world.grain > 0 ? 1
                           : LEAST_CACHES_PER_TILE * rt_world.cache_bytes / chain->bytes_per_point;

    if (rt_box_is_empty(chain->rank, &chain->hull) ||
        rt_box_volume(chain->rank, &chain->hull) < least_points)
        return;
    for (struct rt_walk w = rt_walk_begin(&storage->tiling, &storage->shape.bounds);
         rt_walk_next(&w);) {
        struct rt_box points = {0};

        for (int g = 0; g < chain->rank; g++) {
            int a = anchor->axis[g];

            points.lo[g] = w.tile.box.lo[a] + anchor->array->shift[a] - anchor->offset[g];
            points.hi[g] = points.lo[g] + rt_box_extent(&w.tile.box, a) - 1;
        }
        if (w.tile.owner == rt_world.rank && rt_box_clip(chain->rank, &points, &chain->hull))
            add_trapezoids(chain, &points, least_points);
    }
    for (int k = 0; chain->pieces.n > 0 && k < chain->n_groups; k++)
        mark_written(chain->groups[k]);
}

static void begin_pass(struct rt_chain *chain, int first_step)
{
    chain->first_step = first_step;
    chain->n_layers = chain->n_groups * (chain->n_steps - first_step);
    chain->pieces.n = chain->next_piece = chain->ends.n = 0;
    chain->current = -1;
    if (chain->groups[0]->operands[0].array)
        plan_trapezoids(chain);
}

/* Return whether another pass has begun. */
static bool end_pass(struct rt_chain *chain)
{
    const int next_step = chain->first_step + chain->n_layers / chain->n_groups;

    while (chain->trapezoids.n > 0)
        rt_trapezoid_free(chain->trapezoids.items[--chain->trapezoids.n], chain->n_layers);
    if (next_step < chain->n_steps)
        begin_pass(chain, next_step);
    return next_step < chain->n_steps;
}

struct rt_chain *rt_chain_begin(const struct rt_group *const *groups, int n, int n_steps)
{
    struct rt_chain *chain = &the_chain;

    chain->groups = groups;
    chain->n_groups = n;
    chain->n_steps = n_steps;
    chain->rank = groups[0]->rank;
    chain->hull = rt_chain_hull(groups, n);
    chain->bytes_per_point = bytes_per_point(chain);
    chain->run = NULL;
    begin_pass(chain, 0);
    return chain;
}

/* Queue the parts of "piece" that lie outside the trapezoids from number "t" on. */
static void add_rest(struct rt_chain *chain, struct rt_piece piece, size_t t)
{
    const struct rt_box *done = NULL;
    struct rt_box rest[2 * RT_MAX_RANK];

    for (; t < chain->trapezoids.n && !done; t++) {
        const struct rt_box *box = &chain->trapezoids.items[t][chain->current].box;

        if (!rt_box_is_empty(chain->rank, box) && rt_box_meets(chain->rank, box, &piece.box))
            done = box;
    }
    if (!done) {
        add_piece(chain, piece, chain->current);
        return;
    }
    for (int r = 0, n = rt_box_subtract(chain->rank, &piece.box, done, rest); r < n; r++) {
        piece.box = rest[r];
        add_rest(chain, piece, t);
    }
}

/* Refill the empty queue from the plans, or from the next pass. Return false when all is done. */
static bool refill(struct rt_chain *chain)
{
    chain->pieces.n = chain->next_piece = 0;
    while (chain->pieces.n == 0) {
        const struct rt_piece *planned = chain->run ? rt_group_next(chain->run) : NULL;

        if (planned) {
            add_rest(chain, *planned, 0);
        } else if (++chain->current < chain->n_layers) {
            chain->run = rt_group_begin(chain->groups[chain->current % chain->n_groups]);
        } else {
            chain->run = NULL;
            if (!end_pass(chain))
                return false;
        }
    }
    return true;
}

const struct rt_piece *rt_chain_next(struct rt_chain *chain)
{
    if (chain->current < 0 && chain->next_piece > 0)
        rt_piece_leave();
    if (chain->next_piece == chain->pieces.n && !refill(chain))
        return NULL;

    const struct rt_piece *piece = &chain->pieces.items[chain->next_piece++];

    if (chain->current < 0)
        rt_piece_enter(chain->groups[piece->group]);
    return piece;
}

/* ---- With threads ---- */

int rt_chain_threads(const struct rt_chain *chain)
{
    int most = 1;

    for (int k = 0; k < chain->n_groups; k++)
        most = (int)rt_larger(most, rt_group_threads(chain->groups[k]));
    return most;
}

static const void *next_in_trapezoid(const void *context, int part, int64_t turn)
{
    const struct rt_chain *chain = context;
    const size_t p = (part > 0 ? chain->ends.items[part - 1] : 0) + (size_t)turn;

    return p < chain->ends.items[part] ? &chain->pieces.items[p] : NULL;
}

/* The threads take the whole queue. */
static struct rt_job next_job(void *state)
{
    struct rt_chain *chain = state;
    const struct rt_piece *first = rt_chain_next(chain);

    if (!first)
        return (struct rt_job){0};
    chain->next_piece = chain->pieces.n;
    if (chain->current < 0)
        return (struct rt_job){next_in_trapezoid, chain, (int)chain->ends.n};
    return rt_job_of_pieces(chain->groups[first->group], first, chain->pieces.n);
}

const struct rt_piece *rt_chain_share(struct rt_chain *chain)
{
    return rt_jobs_next(next_job, chain);
}
