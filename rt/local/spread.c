/* From a placement to the processors that hold each element. */
#include "rt/local/spread.h"

#include "rt/data/distribute.h"

/* The template as an array that lies on itself. */
static struct rt_array_spec template_spec(const struct rt_placement *placement)
{
    struct rt_array_spec spec = {.rank = placement->rank, .subset = placement->subset};

    for (int t = 0; t < placement->rank; t++) {
        spec.axes[t] = placement->axes[t];
        spec.axes[t].order = t;
        spec.axes[t].stride = 1;
        spec.axes[t].offset = spec.axes[t].lo;
        spec.axes[t].is_exact = true;
        spec.bounds.hi[t] = spec.axes[t].hi - spec.axes[t].lo;
    }
    return spec;
}

struct rt_cut rt_spread_template_cut(const struct rt_spread *spread, int along)
{
    struct rt_array_spec spec = template_spec(&spread->placement);

    spec.axes[0] = spec.axes[along];
    spec.bounds.hi[0] = spec.bounds.hi[along];
    spec.rank = 1;
    return rt_distribute(&spec, rt_n_processors()).cuts[0];
}

static int64_t single_coordinate(const struct rt_spread *spread, int along)
{
    const struct rt_axis_mapping *axis = &spread->placement.axes[along];
    struct rt_cut cut = rt_spread_template_cut(spread, along);
    int coordinate = cut.ranges.items[rt_cut_find(&cut, axis->offset - axis->lo)].coordinate;

    free(cut.ranges.items);
    return coordinate;
}

struct rt_spread rt_spread_new(const struct rt_placement *placement, const struct rt_shape *numbers)
{
    struct rt_spread spread = {
        .placement = *placement,
        .spec = {"local part", numbers->rank, numbers->element_size, numbers->bounds}};
    struct rt_array_spec template = template_spec(placement);

    rt_settle_processors(&template, rt_n_processors());
    spread.placement.subset = template.subset;
    for (int t = 0; t < placement->rank; t++) {
        spread.placement.axes[t].processors = template.axes[t].processors;
        spread.placement.axes[t].rank_step = template.axes[t].rank_step;
        spread.placement.axes[t].is_exact = true;
    }
    rt_placement_apply(&spread.placement, &spread.spec);
    for (int t = 0; t < placement->rank; t++)
        if (placement->array_axes[t] == RT_SINGLE)
            spread.spec.subset.first += single_coordinate(&spread, t) * template.axes[t].rank_step;
    spread.tiling = rt_distribute(&spread.spec, rt_n_processors());
    for (int a = 0; a < numbers->rank; a++)
        spread.lower[a] = 1;
    return spread;
}

struct rt_spread rt_spread_of_part(const struct rt_part *part)
{
    struct rt_cutout cutout = rt_cutout_of(part);
    struct rt_placement placement = rt_placement_of(&cutout);
    struct rt_spread spread = rt_spread_new(&placement, &cutout.shape);

    for (int a = 0; a < cutout.shape.rank; a++) {
        const struct rt_axis_mapping *declared =
            &cutout.storage->description->spec.axes[cutout.axis[a]];

        spread.lower[a] = part->is_section ? 1 : part->array->bounds.lo[a];
        spread.spec.axes[a].shadow_lo = declared->shadow_lo;
        spread.spec.axes[a].shadow_hi = declared->shadow_hi;
    }
    return spread;
}

static struct rt_spread spread_of_replicated(const struct rt_datum *datum)
{
    struct rt_shape numbers = {.rank = rt_datum_rank(datum)};
    struct rt_placement placement = {.rank = numbers.rank, .n_aligned = 1};

    for (int a = 0; a < numbers.rank; a++) {
        const struct rt_dim *dim = rt_datum_axis(datum, a);

        numbers.bounds.hi[a] = rt_larger(dim->upper - dim->lower, -1);
        placement.array_axes[a] = a;
        placement.axes[a] = (struct rt_axis_mapping){
            .lo = dim->lower, .hi = dim->upper, .stride = 1, .offset = dim->lower};
    }

    struct rt_spread spread = rt_spread_new(&placement, &numbers);

    spread.is_everywhere = true;
    return spread;
}

const struct rt_spread *rt_spread_of(struct rt_subject subject, struct rt_spread *own)
{
    const struct rt_spread *lent = subject.part ? NULL : rt_lent_spread(subject.datum->address);

    *own = (struct rt_spread){0};
    if (lent && lent->spec.rank == rt_datum_rank(subject.datum))
        return lent;
    *own = subject.part ? rt_spread_of_part(subject.part) : spread_of_replicated(subject.datum);
    return own;
}

/* ---- Processors ---- */

int rt_spread_rank_at(const struct rt_spread *spread, const int64_t *coordinates)
{
    int64_t rank = spread->placement.subset.first;

    for (int t = 0; t < spread->placement.rank; t++)
        rank += coordinates[t] * spread->placement.axes[t].rank_step;
    return (int)rank;
}

bool rt_spread_coordinates(const struct rt_spread *spread, int rank, int64_t *coordinates)
{
    struct rt_box grid = {0};

    for (int t = 0; t < spread->placement.rank; t++) {
        grid.hi[t] = spread->placement.axes[t].processors - 1;
        coordinates[t] = 0;
    }
    do
        if (spread->is_everywhere || rt_spread_rank_at(spread, coordinates) == rank)
            return true;
    while (rt_box_step(spread->placement.rank, &grid, coordinates));
    return false;
}

int rt_spread_processor_axes(const struct rt_spread *spread, int *along)
{
    int count = 0;

    for (int t = 0; t < spread->placement.rank; t++)
        if (spread->placement.axes[t].format != RT_WHOLE)
            along[count++] = t;
    return count;
}

int rt_spread_n_copies(const struct rt_spread *spread)
{
    int64_t count = spread->is_everywhere ? rt_n_processors() : 1;

    for (int t = 0; t < spread->placement.rank; t++)
        if (spread->placement.array_axes[t] == RT_REPLICATED)
            count *= spread->placement.axes[t].processors;
    return (int)count;
}

int rt_spread_copy_offset(const struct rt_spread *spread, int copy)
{
    int64_t offset = spread->is_everywhere ? copy : 0;

    for (int t = 0; t < spread->placement.rank; t++) {
        const struct rt_axis_mapping *axis = &spread->placement.axes[t];

        if (spread->placement.array_axes[t] == RT_REPLICATED) {
            offset += copy % axis->processors * axis->rank_step;
            copy /= (int)axis->processors;
        }
    }
    return (int)offset;
}

/* ---- Holdings ---- */

struct rt_holding rt_spread_holding(const struct rt_spread *spread, int rank)
{
    struct rt_holding holding = {0};
    int64_t coordinates[RT_MAX_RANK], wanted[RT_MAX_RANK] = {0};
    bool holds = rt_spread_coordinates(spread, rank, coordinates);

    for (int t = 0; holds && t < spread->placement.rank; t++) {
        int a = spread->placement.array_axes[t];

        if (a >= 0)
            wanted[a] = coordinates[t];
        else if (a == RT_SINGLE)
            holds = single_coordinate(spread, t) == coordinates[t];
    }
    for (int a = 0; holds && a < spread->spec.rank; a++) {
        const struct rt_cut *cut = &spread->tiling.cuts[a];

        for (const struct rt_range *r = cut->ranges.items; r < cut->ranges.items + cut->ranges.n;
             r++)
            if (r->coordinate == wanted[a] && r->lo <= r->hi) {
                RT_PUSH(holding.cuts[a].ranges,
                        (struct rt_range){r->lo, r->hi, (int)holding.extents[a]});
                holding.extents[a] += r->hi - r->lo + 1;
            }
    }
    return holding;
}

void rt_holding_free(struct rt_holding *holding)
{
    for (int a = 0; a < RT_MAX_RANK; a++)
        free(holding->cuts[a].ranges.items);
}

int64_t rt_holding_position(const struct rt_holding *holding, int axis, int64_t number)
{
    const struct rt_cut *cut = &holding->cuts[axis];
    const struct rt_range *block =
        cut->ranges.n ? &cut->ranges.items[rt_cut_find(cut, number)] : NULL;

    return block && block->lo <= number && number <= block->hi
               ? block->coordinate + number - block->lo
               : -1;
}

int64_t rt_holding_number(const struct rt_holding *holding, int axis, int64_t position)
{
    const struct rt_range *block = holding->cuts[axis].ranges.items;

    if (position < 0 || position >= holding->extents[axis])
        return -1;
    for (size_t n = holding->cuts[axis].ranges.n; n > 1; n -= n / 2)
        if (block[n / 2].coordinate <= position)
            block += n / 2;
    return block->lo + position - block->coordinate;
}

bool rt_holding_triplet(const struct rt_holding *holding, int axis, int64_t lower, int64_t *triplet)
{
    const int64_t count = holding->extents[axis];
    const int64_t first = count > 0 ? rt_holding_number(holding, axis, 0) : 0;
    const int64_t step = count > 1 ? rt_holding_number(holding, axis, 1) - first : 1;
    const struct rt_cut *cut = &holding->cuts[axis];
    bool is_section = true;

    triplet[0] = lower + first;
    triplet[1] = triplet[0] + (count - 1) * step;
    triplet[2] = step;
    for (const struct rt_range *r = cut->ranges.items; r < cut->ranges.items + cut->ranges.n; r++)
        is_section &= r->lo == first + r->coordinate * step && (step == 1 || r->hi == r->lo);
    return is_section;
}
