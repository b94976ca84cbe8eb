/* Running partitioned loops.
 *
 * A GROUP is a list of KERNELS over one GRID, the index space of some axes of its anchor array.
 * A kernel is a loop nest over a box of grid points. The point's owner is the owner of the anchor
 * there, with the outermost tiles reaching to infinity, and a kernel writes only at the point that
 * it is at. If the anchor is also cut along another axis, the points are shared out in blocks. The
 * runtime cuts the rank's tiles into PIECES, hands them out in an order that keeps the dependences,
 * and moves the data that they need:
 *
 *     struct rt_run *run = rt_group_begin(&group);
 *     for (const struct rt_piece *piece; (piece = rt_group_next(run));)
 *         switch (piece->kernel) { ... }
 *
 * Every rank passes the same description. It need only last until the loop ends.
 */
#ifndef RT_GROUP_H
#define RT_GROUP_H

#include "rt/array.h"

/* Bit c stands for the c-th element, in Fortran order, of an array's component axes, or for
 * field c of a scratch operand. An array without component axes has component 0.
 */
typedef uint64_t rt_components;

enum rt_operand_kind {
    /* An array that is used at constant distances from the point. It is used in place if it is
     * distributed as the anchor is. If not, it is copied in, and its written components out.
     */
    RT_ALIGNED,
    /* A read-only box of an array for each tile, fetched before the group starts. */
    RT_WINDOW,
    /* Values private to the group, with "n_fields" for each point of the lines in flight. Its
     * view has the grid's axes, of which the lane axis is contiguous, and then the field axis.
     */
    RT_SCRATCH
};

/* Set "box" to the elements that the points of "tile" read. It may come out empty or reach past
 * the array. Entries for component axes are ignored.
 */
typedef void rt_window_function(const int64_t *parameters, const struct rt_box *tile,
                                struct rt_box *box);

struct rt_operand {
    enum rt_operand_kind kind;
    struct rt_array *array;
    rt_components reads, writes; /* "reads" are those whose values from before the group matter */

    /* RT_ALIGNED: array axis axis[g] holds index point[g] + offset[g]. Other axes are whole. */
    int axis[RT_MAX_RANK];
    int64_t offset[RT_MAX_RANK];
    /* RT_ALIGNED: kernels see a transposed copy of the lines in flight, in which the lane axis is
     * contiguous. "reads" and "writes" are copied in and "writes" out.
     */
    bool is_staged;
    bool is_brief; /* staged, and only read by the first kernel */

    rt_window_function *window; /* RT_WINDOW. The view has the array's own layout order */
    struct rt_box readers;      /* RT_WINDOW in a chain: the points that use it */

    size_t element_size; /* RT_SCRATCH */
    int n_fields;
    bool is_sparse; /* it is used on so few points that it takes no room in the cache */
};

enum rt_timing {
    RT_BEFORE_GROUP,  /* the values from before the group */
    RT_BEFORE_KERNEL, /* the values that earlier kernels left */
    RT_IN_SWEEP       /* the values that this kernel leaves, at points earlier in its direction */
};

/* Kernel "kernel" reads an aligned or scratch operand at point + distance, for the points in
 * "domain". Each read at a distance other than zero has a need. Needs may overlap: no element
 * travels twice, and none travels whose copy in the shadow is still fresh.
 */
struct rt_need {
    int operand, kernel;
    enum rt_timing timing;
    rt_components components;
    int distance[RT_MAX_RANK];
    struct rt_box domain;
};

struct rt_kernel {
    struct rt_box domain;
    /* Per grid axis, 1 or -1 if points depend on earlier points in that direction, else 0. */
    int direction[RT_MAX_RANK];
};

/* Optimisations that a group can go without. The answers stay the same. */
enum {
    RT_NO_ELIMINATION = 1,    /* send shadows even when they are fresh */
    RT_NO_COALESCE = 2,       /* send each need and each operand in messages of its own */
    RT_NO_DIRECT_BUFFERS = 4, /* pack and unpack everything */
    RT_NO_OVERLAP = 8         /* wait for messages as soon as they are started */
};

struct rt_group {
    const char *where; /* file and line */
    int rank;          /* of the grid */
    int lane_axis;     /* the grid axis of the innermost loops */
    /* Bit g is set if no dependence in the group crosses grid axis g. Lines in flight are chosen
     * along these axes: a batch of them goes through all the kernels while it is in cache.
     */
    unsigned independent_axes;
    unsigned disabled; /* RT_NO_ELIMINATION and the like */
    int operations;    /* about as many as a kernel makes at a point; 0 to keep to one thread */
    bool is_uneven;    /* some points take far more than others */

    int n_operands, n_kernels, n_needs, n_parameters;
    const struct rt_operand *operands; /* the first is the anchor: RT_ALIGNED, maybe not used */
    const struct rt_kernel *kernels;
    const struct rt_need *needs;
    const int64_t *parameters; /* all that the window functions depend on */
};

/* The element with the array's own indices i is base[sum(i[a] * stride[a])]. Up to RT_SLACK bytes
 * before and after any element may be read, or rewritten with the value that they hold.
 */
enum { RT_SLACK = 128 };

struct rt_view {
    void *base;
    int64_t stride[RT_MAX_RANK];
    const char *upcoming; /* in a staged array, the lines that will be copied next; or NULL */
};

/* What a piece may expect to find in the cache. */
enum rt_warmth {
    RT_BATCH_IN_CACHE,   /* what earlier kernels of its batch have touched */
    RT_NOTHING_IN_CACHE, /* its batch has waited for messages */
    RT_ALL_IN_CACHE      /* it follows an earlier step of a chain */
};

struct rt_piece {
    int kernel;
    struct rt_box box; /* not empty, and inside the kernel's domain */
    /* On the lane axis, at most box.lo and less than 8 below it: vectors that start here are
     * aligned, as far as the operands allow.
     */
    int64_t lane_start;
    const struct rt_view *views; /* one per operand */
    enum rt_warmth warmth;
    int group, step; /* in a chain */
};

/* How many rows of "bytes" each to work on together, so that they stay in the second-level cache.
 */
int64_t rt_rows_in_cache(int64_t bytes);

/* The offset, in the view of an aligned or scratch operand, from a point to one that the loops
 * reach a little later: the place to prefetch.
 */
int64_t rt_look_ahead(const struct rt_group *group, const struct rt_piece *piece, int operand);

/* Whether the piece is so large that what it writes would leave the cache unused, and the vectors
 * of "lanes" elements that it stores in the bit set of "operands" are aligned.
 */
bool rt_bypasses_cache(const struct rt_group *group, const struct rt_piece *piece,
                       uint64_t operands, int lanes);

/* The points of a row of "length" that a scalar kernel runs between prefetches of RT_CHUNK points.
 */
enum { RT_CHUNK = 32 };
int64_t rt_chunk_width(int64_t length) __attribute__((const));

/* The rows that a skewed kernel runs together: as many as a line of the cache has points. */
enum { RT_SKEWED_ROWS = 8 };
/* Or those that are left. Were it inline, the C compiler would unroll and multiply. */
int64_t rt_skewed_rows(int64_t left) __attribute__((const));

/* Whether to prefetch in the vector that starts "offset" points past the piece's "lane_start": once
 * for each cache line of elements of "size" bytes.
 */
static inline bool rt_wants_prefetch(enum rt_warmth warmth, int64_t offset, int size)
{
    return warmth != RT_ALL_IN_CACHE && (offset * size & 63) == 0;
}

static inline int64_t rt_row_length(const struct rt_group *group, const struct rt_piece *piece)
{
    return piece->box.hi[group->lane_axis] - piece->lane_start + 1;
}

/* Prefetch a line in each of "n" evenly spaced rows, "done" bytes into their "length". Rows that
 * leave no gap are one range, which memory delivers faster in order.
 */
static inline void rt_prefetch_rows(const void *first, const void *second, int n, int64_t done,
                                    int64_t length)
{
    const int64_t pitch = (const char *)second - (const char *)first;
    const bool is_dense = pitch - length < 64;
    const char *line = (const char *)first + (is_dense ? (n - 1) * done : 0);

    for (int row = 0; row < n; row++, line += is_dense ? 64 : pitch)
        __builtin_prefetch(line);
}

struct rt_run;

struct rt_run *rt_group_begin(const struct rt_group *group);
/* The next piece of this rank, or NULL when the group is done and "run" is released. */
const struct rt_piece *rt_group_next(struct rt_run *run);

/* A CHAIN is a list of groups on one grid that each have one kernel, with no direction, scratch or
 * staging. The result is that of running them in turn, for a number of steps, but in a large tile
 * each follows the last a few rows behind, while those are still in cache.
 */
struct rt_chain;

struct rt_chain *rt_chain_begin(const struct rt_group *const *groups, int n, int n_steps);
const struct rt_piece *rt_chain_next(struct rt_chain *chain);

/* How many threads are worth starting, and what each calls for its next piece: see rt/team.h. */
int rt_group_threads(const struct rt_group *group);
int rt_chain_threads(const struct rt_chain *chain);
const struct rt_piece *rt_group_share(struct rt_run *run);
const struct rt_piece *rt_chain_share(struct rt_chain *chain);

#endif
