/* Each format says which block of the template holds a position. An array axis is cut wherever its
 * alignment takes it to a block with another coordinate.
 */
#include "rt/data/distribute.h"

#include "rt/data/processors.h"

/* Template positions count from 0 here. The functions return the block that holds position t when
 * the axis has "count" coordinates.
 */
typedef struct rt_range block_function(const struct rt_axis_mapping *axis, int count, int64_t t);

static int64_t extent_of(const struct rt_axis_mapping *axis)
{
    return rt_larger(axis->hi - axis->lo + 1, 1);
}

/* The most coordinates that the format has a use for. */
static int64_t blocks_of(const struct rt_axis_mapping *axis)
{
    if (axis->format == RT_GEN_BLOCK)
        return axis->map_size;
    return rt_divide_up(extent_of(axis), rt_larger(axis->block, 1));
}

/* Neighbouring blocks share a coordinate when there are too few. */
static int fold(int64_t block, int64_t n_blocks, int count)
{
    return (int)(n_blocks <= count ? block : block * count / n_blocks);
}

static struct rt_range plain_block(const struct rt_axis_mapping *axis, int count, int64_t t)
{
    int64_t m = axis->block > 0 ? axis->block : rt_divide_up(extent_of(axis), count);

    return (struct rt_range){t / m * m, t / m * m + m - 1,
                             fold(t / m, rt_divide_up(extent_of(axis), m), count)};
}

/* Each block is a tile, and small ones cost more than they give in balance. So on a long axis
 * several blocks are stored as one.
 */
static int64_t cyclic_width(const struct rt_axis_mapping *axis, int count)
{
    enum { MOST_EXACT_BLOCKS = 64, CYCLES = 12 };
    int64_t m = rt_larger(axis->block, 1);
    int64_t n_blocks = rt_divide_up(extent_of(axis), m);

    if (axis->is_exact || n_blocks <= MOST_EXACT_BLOCKS)
        return m;
    return m * rt_divide_up(n_blocks, (int64_t)CYCLES * count);
}

static struct rt_range cyclic_block(const struct rt_axis_mapping *axis, int count, int64_t t)
{
    int64_t m = cyclic_width(axis, count);

    return (struct rt_range){t / m * m, t / m * m + m - 1, (int)(t / m % count)};
}

static struct rt_range general_block(const struct rt_axis_mapping *axis, int count, int64_t t)
{
    int64_t start = 0;

    for (int64_t q = 0; q < axis->map_size; start += axis->map[q++]) {
        if (axis->map[q] < 0)
            rt_fatal("GEN_BLOCK has a negative block size");
        if (t < start + axis->map[q])
            return (struct rt_range){start, start + axis->map[q] - 1,
                                     fold(q, axis->map_size, count)};
    }
    rt_fatal("the GEN_BLOCK sizes add up to less than the extent of the axis");
}

static struct rt_range indirect_block(const struct rt_axis_mapping *axis, int count, int64_t t)
{
    if (t >= axis->map_size)
        rt_fatal("the INDIRECT map is shorter than the axis");

    int64_t q = (int64_t)axis->map[t] - 1;

    return (struct rt_range){t, t, (int)(q - rt_round_down(q, count))};
}

static struct rt_range even_block(const struct rt_axis_mapping *axis, int count, int64_t t)
{
    int64_t n = extent_of(axis);
    int64_t x = ((t + 1) * count - 1) / n;

    return (struct rt_range){x * n / count, (x + 1) * n / count - 1, (int)x};
}

static block_function *const block_functions[] = {
    [RT_BLOCK] = plain_block,       [RT_CYCLIC] = cyclic_block, [RT_GEN_BLOCK] = general_block,
    [RT_INDIRECT] = indirect_block, [RT_MULTI] = even_block,
};

/* Each run of an INDIRECT map is a tile, and a map with very many is stored as BLOCK. */
static bool is_too_scattered(const struct rt_axis_mapping *axis, int count)
{
    enum { MOST_RUNS_PER_PROCESSOR = 32 };
    int64_t n_runs = 1;

    if (axis->format != RT_INDIRECT || axis->is_exact || axis->map_size < extent_of(axis))
        return false;
    for (int64_t t = 1; t < axis->map_size; t++)
        n_runs += axis->map[t] != axis->map[t - 1];
    return n_runs > (int64_t)MOST_RUNS_PER_PROCESSOR * count;
}

static void extend_cut(struct rt_cut *cut, struct rt_range range)
{
    struct rt_range *last = cut->ranges.n > 0 ? &cut->ranges.items[cut->ranges.n - 1] : NULL;

    if (last && last->coordinate == range.coordinate)
        last->hi = range.hi;
    else
        RT_PUSH(cut->ranges, range);
}

static void cut_axis(struct rt_cut *cut, const struct rt_axis_mapping *axis, int count, int64_t lo,
                     int64_t hi)
{
    if (count <= 1 || hi < lo) {
        extend_cut(cut, (struct rt_range){lo, hi, 0});
        return;
    }

    block_function *block_at =
        block_functions[is_too_scattered(axis, count) ? RT_BLOCK : axis->format];

    for (int64_t i = lo, last; i <= hi; i = last + 1) {
        int64_t t = rt_clamp(axis->stride * i + axis->offset - axis->lo, 0, extent_of(axis) - 1);
        struct rt_range block = block_at(axis, count, t);
        int64_t room = axis->stride > 0 ? block.hi - t : t - block.lo;

        last = axis->stride == 0 ? hi : rt_smaller(hi, i + room / llabs(axis->stride));
        extend_cut(cut, (struct rt_range){i, last, block.coordinate});
    }
}

/* The position of a distributed array axis among the others, in the template's order. */
static int position_of(const struct rt_array_spec *spec, int axis)
{
    int position = 0;

    for (int a = 0; a < spec->rank; a++) {
        int order = rt_compare(spec->axes[a].order, spec->axes[axis].order);

        position += spec->axes[a].format != RT_WHOLE && (order < 0 || (order == 0 && a < axis));
    }
    return position;
}

static struct rt_template template_of(const struct rt_array_spec *spec)
{
    struct rt_template template = {.is_multi = true};

    for (int a = 0; a < spec->rank; a++) {
        const struct rt_axis_mapping *axis = &spec->axes[a];

        if (axis->format == RT_WHOLE)
            continue;

        int t = position_of(spec, a);

        template.rank++;
        template.is_multi &= axis->format == RT_MULTI;
        template.extent[t] = extent_of(axis);
        template.blocks[t] = blocks_of(axis);
        template.processors[t] = axis->format == RT_GEN_BLOCK ? axis->map_size : axis->processors;
    }
    template.is_multi &= template.rank > 1;
    return template;
}

static bool is_on_subset(const struct rt_array_spec *spec, int n_ranks)
{
    return spec->subset.n_processors == n_ranks && spec->subset.first >= 0 &&
           spec->subset.first < n_ranks;
}

void rt_settle_processors(struct rt_array_spec *spec, int n_ranks)
{
    const bool is_settled = is_on_subset(spec, n_ranks);
    struct rt_template template = template_of(spec);
    struct rt_arrangement arrangement = rt_arrange(&template, n_ranks);
    int64_t step = 1;

    for (int a = 0; a < spec->rank; a++) {
        struct rt_axis_mapping *axis = &spec->axes[a];

        if (axis->format == RT_WHOLE) {
            axis->processors = 1;
        } else if (!is_settled) {
            axis->processors = arrangement.count[position_of(spec, a)];
            axis->rank_step = step;
            step *= axis->processors;
        }
    }
    if (!is_settled)
        spec->subset = (struct rt_subset){n_ranks, 0};
}

/* The owner is one digit: the first processor of the section, plus a step for each coordinate. */
static struct rt_tiling distribute_on_subset(const struct rt_array_spec *spec, int n_ranks)
{
    struct rt_tiling tiling = {.rank = spec->rank,
                               .n_digits = 1,
                               .radix = {n_ranks},
                               .first_digits = {(int)spec->subset.first}};

    for (int a = 0; a < spec->rank; a++) {
        const struct rt_axis_mapping *axis = &spec->axes[a];

        tiling.cuts[a].weight[0] = (int)(axis->rank_step - rt_round_down(axis->rank_step, n_ranks));
        cut_axis(&tiling.cuts[a], axis, axis->format == RT_WHOLE ? 1 : (int)axis->processors,
                 spec->bounds.lo[a], spec->bounds.hi[a]);
    }
    return tiling;
}

struct rt_tiling rt_distribute(const struct rt_array_spec *spec, int n_ranks)
{
    if (is_on_subset(spec, n_ranks))
        return distribute_on_subset(spec, n_ranks);

    struct rt_template template = template_of(spec);
    struct rt_arrangement arrangement = rt_arrange(&template, n_ranks);
    struct rt_tiling tiling = {
        .rank = spec->rank, .n_digits = template.rank, .is_multi = template.is_multi};

    for (int d = 0; d < template.rank; d++)
        tiling.radix[d] = arrangement.radix[d];
    for (int a = 0; a < spec->rank; a++) {
        int count = 1;

        if (spec->axes[a].format != RT_WHOLE) {
            int t = position_of(spec, a);

            count = arrangement.count[t];
            for (int d = 0; d < template.rank; d++)
                tiling.cuts[a].weight[d] = arrangement.weight[d][t];
        }
        cut_axis(&tiling.cuts[a], &spec->axes[a], count, spec->bounds.lo[a], spec->bounds.hi[a]);
    }
    return tiling;
}
