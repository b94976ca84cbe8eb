/* The grain: few enough lines to stay in cache and fill a pipeline, enough to pay for a message. */
#include "rt/group/batch.h"

#include "rt/base/world.h"

enum {
    LEAST_LANES = 128,       /* shorter rows of the arrays defeat the prefetchers */
    LEAST_STAGED_LANES = 16, /* their rows in the arrays are long whatever the batch */
    LEAST_STRIP_LANES = 64,
    GRAINS_PER_PIPELINE_STAGE = 8,
    /* The points of work that make a message's cost small. */
    POINTS_WITHIN_NODE = 4096,
    POINTS_BETWEEN_NODES = 2048,
    POINTS_WHEN_CROWDED = 8192
};

static int64_t points_per_message(void)
{
    if (rt_world.is_crowded)
        return POINTS_WHEN_CROWDED;
    return rt_world.spans_nodes ? POINTS_BETWEEN_NODES : POINTS_WITHIN_NODE;
}

/* The extents of the largest cell. */
struct measures {
    int64_t extent[RT_MAX_RANK];
    int64_t n_lines, line_length;
};

static struct measures measure(const struct rt_grid *grid)
{
    struct measures measures = {.n_lines = 1, .line_length = 1};

    for (int g = 0; g < grid->rank; g++) {
        const struct rt_cut *cut = &grid->cells.cuts[g];

        for (size_t r = 0; r < cut->ranges.n; r++)
            measures.extent[g] = rt_larger(measures.extent[g],
                                           cut->ranges.items[r].hi - cut->ranges.items[r].lo + 1);
        if (rt_has_axis(grid->independent_axes, g))
            measures.n_lines *= measures.extent[g];
        else
            measures.line_length *= measures.extent[g];
    }
    return measures;
}

/* The same on the lane axis, counting from where the first vector starts. */
static int64_t lane_extent(const struct rt_grid *grid)
{
    int lane = grid->group->lane_axis;
    const struct rt_cut *cut = &grid->cells.cuts[lane];
    struct rt_box cell = grid->hull;
    int64_t extent = 1;

    for (size_t r = 0; r < cut->ranges.n; r++) {
        cell.lo[lane] = cut->ranges.items[r].lo;
        extent = rt_larger(extent, cut->ranges.items[r].hi + 1 -
                                       rt_grid_lane_start(grid, &cell, cell.lo[lane]));
    }
    return extent;
}

struct footprint {
    int64_t bytes_per_point;
    bool is_reused; /* a later kernel or copy comes back to the same lines */
    bool has_staging;
};

static struct footprint footprint_of(const struct rt_grid *grid)
{
    struct footprint footprint = {.is_reused = grid->group->n_kernels > 1};

    for (int o = 0; o < grid->group->n_operands; o++) {
        const struct rt_member *member = &grid->members[o];
        bool is_staged = member->is_buffered && member->storage;
        int64_t n_values = member->storage ? __builtin_popcountll(member->touched)
                                           : rt_shape_all_components(&member->shape).n;

        if (!grid->group->operands[o].is_sparse)
            footprint.bytes_per_point +=
                n_values * (int64_t)member->shape.element_size * (is_staged ? 2 : 1);
        footprint.is_reused |= member->is_buffered;
        footprint.has_staging |= is_staged;
    }
    return footprint;
}

bool rt_batches_are_reused(const struct rt_grid *grid)
{
    return footprint_of(grid).is_reused;
}

static int64_t choose_lines(const struct rt_grid *grid, const struct measures *measures,
                            int n_together, int64_t depth)
{
    struct footprint footprint = footprint_of(grid);
    bool is_reused = footprint.is_reused;
    int64_t cached = !is_reused ? measures->n_lines
                                : rt_world.cache_bytes / 2 / measures->line_length /
                                      rt_larger(footprint.bytes_per_point, 1);

    if (!grid->has_links)
        return cached;

    int64_t cells_per_rank = rt_divide_up(rt_tiling_count(&grid->cells), rt_world.size);
    int64_t n_threads = rt_group_threads(grid->group); /* which share each batch */
    int64_t least = rt_divide_up(points_per_message(), measures->line_length) * n_threads;

    if (is_reused)
        cached =
            cached * n_threads / (cells_per_rank * (grid->cells.is_multi ? n_together : depth + 1));
    if (grid->cells.is_multi)
        return rt_larger(least, cached);
    return rt_larger(least,
                     rt_smaller(cached, measures->n_lines / (GRAINS_PER_PIPELINE_STAGE * depth)));
}

/* Cut axis g into the fewest even parts that are no wider than "most", in multiples of "unit". */
static void cut_axis(struct rt_batching *batching, int g, int64_t extent, int64_t most,
                     int64_t unit)
{
    if (most >= extent)
        return;

    int64_t n_parts = rt_divide_up(extent, rt_larger(rt_round_down(most, unit), unit));

    batching->width[g] = rt_round_up(rt_divide_up(extent, n_parts), unit);
    batching->positions.hi[g] = rt_divide_up(extent, batching->width[g]) - 1;
}

struct rt_batching rt_choose_batching(const struct rt_grid *grid, int64_t depth)
{
    bool overlaps = rt_world.spans_nodes && !(grid->group->disabled & RT_NO_OVERLAP);
    struct rt_batching batching = {.n_together = overlaps ? 2 : 1};
    struct measures measures = measure(grid);
    int lane = grid->group->lane_axis;
    int64_t lines = rt_world.grain;
    int64_t least_lanes = 1;

    if (!grid->has_links && !rt_batches_are_reused(grid))
        return batching;
    if (lines == 0) {
        lines = choose_lines(grid, &measures, batching.n_together, depth);
        least_lanes = footprint_of(grid).has_staging ? LEAST_STAGED_LANES : LEAST_LANES;
    }
    if (lines >= measures.n_lines)
        return batching;
    if (rt_has_axis(grid->independent_axes, lane)) {
        int64_t most = rt_larger(lines, least_lanes);

        if (most < measures.extent[lane])
            cut_axis(&batching, lane, lane_extent(grid), most, most < RT_LANES ? 1 : RT_LANES);
        lines /= measures.extent[lane];
    }
    for (int g = 0; g < grid->rank; g++)
        if (g != lane && rt_has_axis(grid->independent_axes, g)) {
            cut_axis(&batching, g, measures.extent[g], rt_larger(lines, 1), 1);
            lines /= measures.extent[g];
        }
    return batching;
}

bool rt_batch_part(const struct rt_grid *grid, const struct rt_batching *batching,
                   const int64_t *position, const struct rt_box *box, struct rt_box *part)
{
    *part = *box;
    for (int g = 0; g < grid->rank; g++) {
        if (batching->width[g] == 0)
            continue;

        int64_t start =
            g == grid->group->lane_axis ? rt_grid_lane_start(grid, box, box->lo[g]) : box->lo[g];

        part->lo[g] = start + position[g] * batching->width[g];
        part->hi[g] = part->lo[g] + batching->width[g] - 1;
    }
    return rt_box_clip(grid->rank, part, box);
}

/* An axis that no rank boundary cuts lets all ranks start early. Later axes keep rows whole. */
static int choose_strip_axis(const struct rt_grid *grid, const struct measures *measures)
{
    for (int g = grid->rank - 1; g >= 0; g--)
        if (grid->tiles.cuts[g].ranges.n == 1 && measures->extent[g] >= GRAINS_PER_PIPELINE_STAGE)
            return g;
    return grid->rank - 1;
}

struct rt_strips rt_choose_strips(const struct rt_grid *grid)
{
    struct measures measures = measure(grid);

    if (!grid->has_links || grid->group->n_kernels > 1 || grid->rank < 2 || measures.n_lines > 1)
        return (struct rt_strips){.axis = -1};

    int axis = choose_strip_axis(grid, &measures);
    int64_t extent = measures.extent[axis];
    int64_t depth = 1;

    if (rt_world.grain > 0)
        return (struct rt_strips){axis, rt_smaller(rt_world.grain, extent)};
    for (int g = 0; g < grid->rank; g++)
        depth += (int64_t)grid->tiles.cuts[g].ranges.n - 1;

    int64_t width =
        rt_larger(rt_divide_up(extent, GRAINS_PER_PIPELINE_STAGE * depth),
                  rt_divide_up(points_per_message() * extent, rt_larger(measures.line_length, 1)));

    if (axis == grid->group->lane_axis)
        width = rt_round_up(rt_larger(width, LEAST_STRIP_LANES), RT_LANES);
    return (struct rt_strips){axis, width};
}
