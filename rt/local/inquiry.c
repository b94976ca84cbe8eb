/* The mapping inquiries of HPF_LIBRARY. They tell of the processors that exist. */
#include "rt/local/spread.h"

/* Set element "position", from 0, of a vector that may be absent or too short. */
static void set_at(const struct rt_datum *vector, int64_t position, int64_t value)
{
    if (rt_datum_is_present(vector) && position < rt_datum_count(vector)) {
        struct rt_datum element = rt_datum_element(vector, position);

        rt_datum_set_integer(&element, value);
    }
}

static void set_word_at(const struct rt_datum *vector, int64_t position, const char *word)
{
    if (rt_datum_is_present(vector) && position < rt_datum_count(vector)) {
        char *text = rt_datum_element(vector, position).address;

        for (int64_t i = 0; i < vector->size; i++)
            text[i] = (char)(*word ? *word++ : ' ');
    }
}

static int64_t extent_of(const struct rt_axis_mapping *axis)
{
    return rt_larger(axis->hi - axis->lo + 1, 0);
}

/* The template axis that an axis of the array runs along, or -1. */
static int template_axis_of(const struct rt_spread *spread, int axis)
{
    for (int t = 0; t < spread->placement.rank; t++)
        if (spread->placement.array_axes[t] == axis)
            return t;
    return -1;
}

void rt_hpf_alignment(struct rt_subject alignee, RT_ARG lb, RT_ARG ub, RT_ARG stride,
                      RT_ARG axis_map, RT_ARG identity_map, RT_ARG dynamic, RT_ARG ncopies)
{
    struct rt_spread own;
    const struct rt_spread *spread = rt_spread_of(alignee, &own);
    bool is_identity = spread->placement.rank == spread->spec.rank;

    for (int a = 0; a < spread->spec.rank; a++) {
        int t = template_axis_of(spread, a);
        const struct rt_axis_mapping *axis =
            t >= 0 ? &spread->placement.axes[t] : &(struct rt_axis_mapping){.lo = 1};
        int64_t first = axis->offset - axis->lo + 1, last = spread->spec.bounds.hi[a];

        set_at(lb, a, first);
        set_at(ub, a, first + axis->stride * last);
        set_at(stride, a, axis->stride);
        set_at(axis_map, a, t + 1);
        is_identity &= t == a && axis->stride == 1 && first == 1 && extent_of(axis) == last + 1;
    }
    rt_datum_set_integer(identity_map, is_identity);
    rt_datum_set_integer(dynamic, spread->placement.is_dynamic);
    rt_datum_set_integer(ncopies, rt_spread_n_copies(spread));
    rt_tiling_free(&own.tiling);
}

void rt_hpf_template(struct rt_subject alignee, RT_ARG template_rank, RT_ARG lb, RT_ARG ub,
                     RT_ARG axis_type, RT_ARG axis_info, RT_ARG number_aligned, RT_ARG dynamic)
{
    struct rt_spread own;
    const struct rt_placement *placement = &rt_spread_of(alignee, &own)->placement;

    for (int t = 0; t < placement->rank; t++) {
        const struct rt_axis_mapping *axis = &placement->axes[t];
        int a = placement->array_axes[t];

        set_at(lb, t, axis->lo);
        set_at(ub, t, axis->hi);
        set_word_at(axis_type, t, a >= 0 ? "NORMAL" : a == RT_SINGLE ? "SINGLE" : "REPLICATED");
        set_at(axis_info, t, a >= 0 ? a + 1 : a == RT_SINGLE ? axis->offset : axis->processors);
    }
    rt_datum_set_integer(template_rank, placement->rank);
    rt_datum_set_integer(number_aligned, rt_larger(placement->n_aligned, 1));
    rt_datum_set_integer(dynamic, placement->may_be_redistributed);
    rt_tiling_free(&own.tiling);
}

static int64_t block_size(const struct rt_axis_mapping *axis)
{
    if (axis->format == RT_BLOCK)
        return axis->block > 0 ? axis->block : rt_divide_up(extent_of(axis), axis->processors);
    if (axis->format == RT_CYCLIC)
        return rt_larger(axis->block, 1);
    return axis->format == RT_MULTI ? axis->processors : 0;
}

void rt_hpf_distribution(struct rt_subject distributee, RT_ARG axis_type, RT_ARG axis_info,
                         RT_ARG processors_rank, RT_ARG processors_shape, RT_ARG plb, RT_ARG pub,
                         RT_ARG pstride, RT_ARG low_shadow, RT_ARG high_shadow)
{
    static const char *const names[] = {
        [RT_WHOLE] = "COLLAPSED",     [RT_BLOCK] = "BLOCK",       [RT_CYCLIC] = "CYCLIC",
        [RT_GEN_BLOCK] = "GEN_BLOCK", [RT_INDIRECT] = "INDIRECT", [RT_MULTI] = "MULTI"};
    struct rt_spread own;
    const struct rt_spread *spread = rt_spread_of(distributee, &own);
    int along[RT_MAX_RANK];
    const int n_axes = rt_spread_processor_axes(spread, along);

    for (int t = 0; t < spread->placement.rank; t++) {
        const struct rt_axis_mapping *axis = &spread->placement.axes[t];
        bool is_line = n_axes == 1 && along[0] == t && axis->format != RT_MULTI;
        int64_t first = is_line ? spread->placement.subset.first + 1 : 1;
        int64_t step = is_line ? axis->rank_step : 1;

        set_word_at(axis_type, t, names[axis->format]);
        set_at(axis_info, t, block_size(axis));
        set_at(plb, t, first);
        set_at(pub, t, first + step * (axis->processors - 1));
        set_at(pstride, t, step);
    }
    for (int k = 0; k < n_axes; k++)
        set_at(processors_shape, k, spread->placement.axes[along[k]].processors);
    for (int a = 0; a < spread->spec.rank; a++) {
        set_at(low_shadow, a, spread->spec.axes[a].shadow_lo);
        set_at(high_shadow, a, spread->spec.axes[a].shadow_hi);
    }
    rt_datum_set_integer(processors_rank, n_axes);
    rt_tiling_free(&own.tiling);
}

int rt_checked_dim(const struct rt_datum *dim, int rank, const char *inquiry)
{
    int64_t value = rt_datum_integer(dim);

    if (value < 1 || value > rank)
        rt_fatal("%s: the dimension %lld is not between 1 and %d", inquiry, (long long)value, rank);
    return (int)value - 1;
}

void rt_hpf_map_array(struct rt_subject array, RT_ARG template_dim, RT_ARG map_array)
{
    struct rt_spread own;
    const struct rt_spread *spread = rt_spread_of(array, &own);
    struct rt_cut cut = rt_spread_template_cut(
        spread, rt_checked_dim(template_dim, spread->placement.rank, "HPF_MAP_ARRAY"));

    for (const struct rt_range *r = cut.ranges.items; r < cut.ranges.items + cut.ranges.n; r++)
        for (int64_t position = r->lo; position <= r->hi; position++)
            set_at(map_array, position, r->coordinate + 1);
    free(cut.ranges.items);
    rt_tiling_free(&own.tiling);
}

void rt_hpf_number_mapped(struct rt_subject array, RT_ARG processors_dim, RT_ARG number_mapped)
{
    struct rt_spread own;
    const struct rt_spread *spread = rt_spread_of(array, &own);
    int along[RT_MAX_RANK];
    int n_axes = rt_spread_processor_axes(spread, along);
    int t = along[rt_checked_dim(processors_dim, n_axes, "HPF_NUMBER_MAPPED")];
    int64_t n_processors = spread->placement.axes[t].processors;
    int64_t *counts = rt_allocate_zeroed((size_t)n_processors, sizeof *counts);
    struct rt_cut cut = rt_spread_template_cut(spread, t);

    for (const struct rt_range *r = cut.ranges.items; r < cut.ranges.items + cut.ranges.n; r++)
        counts[r->coordinate] += r->hi - r->lo + 1;
    rt_datum_set_integers(number_mapped, counts, n_processors);
    free(counts);
    free(cut.ranges.items);
    rt_tiling_free(&own.tiling);
}

/* Set the entry of a processor and an axis in a table that has a row for each processor. */
static void set_entry(const struct rt_datum *table, int processor, int column, int64_t value)
{
    if (!rt_datum_is_present(table))
        return;

    struct rt_datum vector = *table;

    if (rt_datum_rank(table) > 1) {
        const struct rt_dim *columns = rt_datum_axis(table, 1);

        if (column > columns->upper - columns->lower)
            return;
        vector.address = (char *)table->address + column * columns->stride * table->size;
    }

    struct rt_datum element = rt_datum_element(&vector, processor);

    if (processor <= rt_datum_axis(table, 0)->upper - rt_datum_axis(table, 0)->lower)
        rt_datum_set_integer(&element, value);
}

void rt_hpf_subgrid_info(struct rt_subject array, RT_ARG ierr, RT_ARG dim, RT_ARG lb, RT_ARG ub,
                         RT_ARG stride, RT_ARG lb_embed, RT_ARG ub_embed, RT_ARG axis_map)
{
    struct rt_spread own;
    const struct rt_spread *spread = rt_spread_of(array, &own);
    const bool has_dim = rt_datum_is_present(dim);
    const int first = has_dim ? rt_checked_dim(dim, spread->spec.rank, "HPF_SUBGRID_INFO") : 0;
    bool are_sections = true;

    for (int p = 0; p < rt_n_processors(); p++) {
        struct rt_holding holding = rt_spread_holding(spread, p);

        for (int a = first; a < (has_dim ? first + 1 : spread->spec.rank); a++) {
            int64_t triplet[3];

            are_sections &= rt_holding_triplet(&holding, a, spread->lower[a], triplet);
            set_entry(lb, p, a - first, triplet[0]);
            set_entry(ub, p, a - first, triplet[1]);
            set_entry(stride, p, a - first, triplet[2]);
            set_entry(lb_embed, p, a - first, triplet[0]);
            set_entry(ub_embed, p, a - first, triplet[1]);
            set_entry(axis_map, p, a - first, a + 1);
        }
        rt_holding_free(&holding);
    }
    rt_datum_set_integer(ierr, !are_sections);
    rt_tiling_free(&own.tiling);
}
