/* HPF_LOCAL_LIBRARY, and its forms for F77_LOCAL. Local indices start at 1. */
#include "rt/local/spread.h"

/* What an inquiry works on: the array's spread, and what one processor holds of it. */
struct inquiry {
    const struct rt_spread *spread;
    const struct rt_holding *holding;
    struct rt_spread own_spread;
    struct rt_holding own_holding;
};

static int checked_processor(const struct rt_datum *proc)
{
    int processor = rt_datum_integer_or(proc, rt_intrinsic_my_processor());

    if (processor < 0 || processor >= rt_n_processors())
        rt_fatal("there is no processor %d", processor);
    return processor;
}

static void begin(struct inquiry *inquiry, struct rt_subject array, int processor)
{
    inquiry->spread = rt_spread_of(array, &inquiry->own_spread);
    inquiry->holding =
        processor == rt_intrinsic_my_processor() ? rt_lent_holding(inquiry->spread) : NULL;
    if (!inquiry->holding) {
        inquiry->own_holding = rt_spread_holding(inquiry->spread, processor);
        inquiry->holding = &inquiry->own_holding;
    }
}

static void end(struct inquiry *inquiry)
{
    if (inquiry->spread == &inquiry->own_spread)
        rt_tiling_free(&inquiry->own_spread.tiling);
    if (inquiry->holding == &inquiry->own_holding)
        rt_holding_free(&inquiry->own_holding);
}

static int64_t integer_at(const struct rt_datum *vector, int position)
{
    if (position >= rt_datum_count(vector))
        rt_fatal("a list of subscripts in HPF_LOCAL_LIBRARY is too short");

    struct rt_datum element = rt_datum_element(vector, position);

    return rt_datum_integer(&element);
}

void rt_abstract_to_physical(struct rt_subject array, RT_ARG index, RT_ARG proc)
{
    struct inquiry inquiry;
    int64_t coordinates[RT_MAX_RANK] = {0};
    int along[RT_MAX_RANK];

    begin(&inquiry, array, rt_intrinsic_my_processor());
    for (int k = rt_spread_processor_axes(inquiry.spread, along); k-- > 0;)
        coordinates[along[k]] = integer_at(index, k) - 1;
    rt_datum_set_integer(proc, rt_spread_rank_at(inquiry.spread, coordinates));
    end(&inquiry);
}

void rt_physical_to_abstract(struct rt_subject array, RT_ARG proc, RT_ARG index)
{
    struct inquiry inquiry;
    int64_t coordinates[RT_MAX_RANK], subscripts[RT_MAX_RANK];
    int along[RT_MAX_RANK];

    begin(&inquiry, array, rt_intrinsic_my_processor());

    int n_axes = rt_spread_processor_axes(inquiry.spread, along);
    bool is_used = rt_spread_coordinates(inquiry.spread, checked_processor(proc), coordinates);

    for (int k = 0; k < n_axes; k++)
        subscripts[k] = is_used ? coordinates[along[k]] + 1 : 0;
    rt_datum_set_integers(index, subscripts, n_axes);
    end(&inquiry);
}

void rt_local_to_global(struct rt_subject array, RT_ARG l_index, RT_ARG g_index)
{
    struct inquiry inquiry;
    int64_t global[RT_MAX_RANK];

    begin(&inquiry, array, rt_intrinsic_my_processor());
    for (int a = 0; a < inquiry.spread->spec.rank; a++) {
        int64_t number = rt_holding_number(inquiry.holding, a, integer_at(l_index, a) - 1);

        /* A part that is empty has no first element, yet programs ask for it. */
        if (number < 0 && inquiry.holding->extents[a] > 0)
            rt_fatal("LOCAL_TO_GLOBAL: subscript %d is outside the local part", a + 1);
        global[a] = inquiry.spread->lower[a] + rt_larger(number, 0);
    }
    rt_datum_set_integers(g_index, global, inquiry.spread->spec.rank);
    end(&inquiry);
}

static void set_holders(const struct rt_spread *spread, int first, const struct rt_datum *procs)
{
    int n_copies = rt_spread_n_copies(spread);
    int64_t *holders = rt_allocate_zeroed((size_t)n_copies, sizeof *holders);

    for (int k = 0; k < n_copies; k++)
        holders[k] = first + rt_spread_copy_offset(spread, k);
    rt_datum_set_integers(procs, holders, n_copies);
    free(holders);
}

void rt_global_to_local(struct rt_subject array, RT_ARG g_index, RT_ARG l_index, RT_ARG local,
                        RT_ARG ncopies, RT_ARG procs)
{
    struct inquiry own, other;
    int64_t numbers[RT_MAX_RANK] = {0}, positions[RT_MAX_RANK];
    bool is_local = true;

    begin(&own, array, rt_intrinsic_my_processor());

    const struct rt_spread *spread = own.spread;

    for (int a = 0; a < spread->spec.rank; a++) {
        numbers[a] = integer_at(g_index, a) - spread->lower[a];
        if (numbers[a] < 0 || numbers[a] > spread->spec.bounds.hi[a])
            rt_fatal("GLOBAL_TO_LOCAL: subscript %d is outside the array", a + 1);
        is_local &= rt_holding_position(own.holding, a, numbers[a]) >= 0;
    }

    int owner = rt_tile_at(&spread->tiling, numbers).owner;

    begin(&other, array, is_local || !l_index ? rt_intrinsic_my_processor() : owner);
    for (int a = 0; a < spread->spec.rank; a++)
        positions[a] = rt_holding_position(other.holding, a, numbers[a]) + 1;
    rt_datum_set_integers(l_index, positions, spread->spec.rank);
    rt_datum_set_integer(local, is_local);
    rt_datum_set_integer(ncopies, rt_spread_n_copies(spread));
    if (procs)
        set_holders(spread, owner, procs);
    end(&other);
    end(&own);
}

static int64_t answer(const struct inquiry *inquiry, enum rt_query query, int axis, int64_t block)
{
    const struct rt_spread *spread = inquiry->spread;
    const struct rt_cut *blocks = &inquiry->holding->cuts[axis];

    if (query == RT_GLOBAL_LBOUND)
        return spread->lower[axis];
    if (query == RT_GLOBAL_UBOUND || query == RT_GLOBAL_SIZE)
        return spread->spec.bounds.hi[axis] + (query == RT_GLOBAL_SIZE ? 1 : spread->lower[axis]);
    if (query == RT_LOCAL_BLKCNT)
        return (int64_t)blocks->ranges.n;

    const struct rt_range *range = &blocks->ranges.items[block - 1];

    return range->coordinate + 1 + (query == RT_LOCAL_UINDEX ? range->hi - range->lo : 0);
}

int32_t rt_intrinsic_local_query(RT_ARG array, RT_ARG query, RT_ARG dim, RT_ARG block, RT_ARG proc)
{
    struct inquiry inquiry;

    begin(&inquiry, (struct rt_subject){NULL, array}, checked_processor(proc));

    int64_t value = answer(&inquiry, (enum rt_query)rt_datum_integer(query),
                           rt_checked_dim(dim, inquiry.spread->spec.rank, "HPF_LOCAL_LIBRARY"),
                           rt_datum_integer_or(block, 0));

    end(&inquiry);
    return (int32_t)value;
}
