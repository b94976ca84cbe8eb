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
    LONG_ROW = 4 * POINTS_AHEAD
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

/* A kernel that goes through its copy of some lines thus goes through the next lines of the array. */
static int64_t offset_to_upcoming(const struct rt_group *group, const struct rt_piece *piece, int operand)
{
    const struct rt_operand *used = &group->operands[operand];
    const struct rt_view *view = &piece->views[operand];
    const struct rt_shape *shape = &used->array->storage->shape;
    int64_t first[RT_MAX_RANK], offset = (view->upcoming - (const char *)view->base) / (int64_t)shape->element_size;

    for (int a = 0; a < shape->rank; a++)
        first[a] = shape->bounds.lo[a] + used->array->shift[a];
    for (int g = 0; g < group->rank; g++)
        first[used->axis[g]] = piece->box.lo[g] + used->offset[g];
    for (int a = 0; a < shape->rank; a++)
        offset -= first[a] * view->stride[a];
    return offset;
}

int64_t rt_look_ahead(const struct rt_group *group, const struct rt_piece *piece, int operand)
{
    const struct rt_operand *used = &group->operands[operand];
    const struct rt_box *box = &piece->box;
    int64_t points = box->hi[group->lane_axis] - piece->lane_start + 1;

    if (piece->views[operand].upcoming)
        return offset_to_upcoming(group, piece, operand);
    for (int g = 0; g < group->rank && points < LONG_ROW; g++) {
        const int64_t extent = box->hi[g] - box->lo[g] + 1;
        const int64_t steps = rt_divide_up(POINTS_AHEAD, points);

        if (g == group->lane_axis)
            continue;
        if (extent > 2 * steps)
            return (group->kernels[piece->kernel].direction[g] < 0 ? -steps : steps) *
                   piece->views[operand].stride[used->kind == RT_SCRATCH ? g : used->axis[g]];
        points *= extent;
    }
    return group->kernels[piece->kernel].direction[group->lane_axis] < 0 ? -POINTS_AHEAD
                                                                         : POINTS_AHEAD;
}
