/* What kernels ask about the cache. Their loops nest in the order of the grid's axes, but with the
 * lane axis innermost.
 */
#include "rt/base/box.h"
#include "rt/base/world.h"
#include "rt/data/storage.h"
#include "rt/group.h"

enum {
    LEAST_ROWS = 8,    /* fewer would mostly reread the rows beside them */
    POINTS_AHEAD = 96, /* enough work to cover a trip to memory */
    LONG_ROW = 4 * POINTS_AHEAD,
    LEAST_STREAMED_ROW = 128, /* its two ends go through the cache */
    CACHES_PER_SHARED = 64    /* second-level caches, for the size of the last level */
};

int64_t rt_rows_in_cache(int64_t bytes)
{
    return rt_larger(rt_world.cache_bytes / 2 / bytes, LEAST_ROWS);
}

/* In a long row the processor prefetches on its own. */
int64_t rt_chunk_width(int64_t length)
{
    return length < LONG_ROW ? RT_CHUNK : length;
}

int64_t rt_skewed_rows(int64_t left)
{
    return rt_smaller(left, RT_SKEWED_ROWS);
}

/* The offset in an array operand's view of the point "first". */
static int64_t offset_of(const struct rt_group *group, const struct rt_piece *piece, int operand,
                         const int64_t *first)
{
    const struct rt_operand *used = &group->operands[operand];
    const struct rt_shape *shape = &used->array->storage->shape;
    int64_t index[RT_MAX_RANK], offset = 0;

    for (int a = 0; a < shape->rank; a++)
        index[a] = shape->bounds.lo[a] + used->array->shift[a];
    for (int g = 0; g < group->rank; g++)
        index[used->axis[g]] = first[g] + used->offset[g];
    for (int a = 0; a < shape->rank; a++)
        offset += index[a] * piece->views[operand].stride[a];
    return offset;
}

static int64_t element_size(const struct rt_operand *operand)
{
    return (int64_t)operand->array->storage->shape.element_size;
}

static bool has_aligned_rows(const struct rt_group *group, const struct rt_piece *piece,
                             int operand, int lanes)
{
    const struct rt_operand *used = &group->operands[operand];
    const struct rt_view *view = &piece->views[operand];
    struct rt_box box = piece->box;

    box.lo[group->lane_axis] = piece->lane_start;
    for (int a = 0; a < used->array->storage->shape.rank; a++)
        if (a != used->axis[group->lane_axis] && view->stride[a] % lanes != 0)
            return false;
    return ((intptr_t)view->base + offset_of(group, piece, operand, box.lo) * element_size(used)) %
               (lanes * element_size(used)) ==
           0;
}

bool rt_bypasses_cache(const struct rt_group *group, const struct rt_piece *piece,
                       uint64_t operands, int lanes)
{
    int64_t bytes_per_point = 0;

    if (rt_box_extent(&piece->box, group->lane_axis) < LEAST_STREAMED_ROW)
        return false;
    for (int o = 0; o < group->n_operands; o++) {
        const struct rt_operand *used = &group->operands[o];

        if (used->kind == RT_ALIGNED && used->array)
            bytes_per_point +=
                __builtin_popcountll(used->reads | used->writes) * element_size(used);
    }
    if (rt_box_volume(group->rank, &piece->box) * bytes_per_point <
        CACHES_PER_SHARED * rt_world.cache_bytes)
        return false;
    for (; operands; operands &= operands - 1)
        if (!group->operands[__builtin_ctzll(operands)].array ||
            !has_aligned_rows(group, piece, __builtin_ctzll(operands), lanes))
            return false;
    return true;
}

int64_t rt_look_ahead(const struct rt_group *group, const struct rt_piece *piece, int operand)
{
    const struct rt_operand *used = &group->operands[operand];
    const struct rt_view *view = &piece->views[operand];
    const struct rt_box *box = &piece->box;
    int64_t points = rt_row_length(group, piece);
    int64_t least_steps =
        group->kernels[piece->kernel].direction[group->lane_axis] ? RT_SKEWED_ROWS : 1;

    /* A kernel that goes through its copy of some lines thus goes through the next lines. */
    if (view->upcoming)
        return (view->upcoming - (const char *)view->base) / element_size(used) -
               offset_of(group, piece, operand, box->lo);
    for (int g = 0; g < group->rank && points < LONG_ROW; g++) {
        const int64_t extent = box->hi[g] - box->lo[g] + 1;
        const int64_t steps = rt_larger(rt_divide_up(POINTS_AHEAD, points), least_steps);

        if (g == group->lane_axis)
            continue;
        if (extent > 2 * steps)
            return (group->kernels[piece->kernel].direction[g] < 0 ? -steps : steps) *
                   view->stride[used->kind == RT_SCRATCH ? g : used->axis[g]];
        points *= extent;
        least_steps = 1;
    }
    return group->kernels[piece->kernel].direction[group->lane_axis] < 0 ? -POINTS_AHEAD
                                                                         : POINTS_AHEAD;
}
