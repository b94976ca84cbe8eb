/* Lending each rank its part of a distributed array, as a plain Fortran array. */
#include "rt/base/copy.h"
#include "rt/base/world.h"
#include "rt/local/spread.h"

#include <string.h>

static struct loan {
    struct loan *next;
    struct rt_part part;
    struct rt_spread spread;
    struct rt_holding holding;
    struct rt_array *copy; /* lies as the spread says, if the part does not; else NULL */
    struct rt_pointer7 descriptor;
    char *buffer; /* if it is packed */
} * loans;

static const struct loan *loan_at(const void *address)
{
    const struct loan *loan = loans;

    while (loan && loan->descriptor.data != address)
        loan = loan->next;
    return loan;
}

const struct rt_spread *rt_lent_spread(const void *address)
{
    return loan_at(address) ? &loan_at(address)->spread : NULL;
}

const struct rt_holding *rt_lent_holding(const struct rt_spread *spread)
{
    for (const struct loan *loan = loans; loan; loan = loan->next)
        if (&loan->spread == spread)
            return &loan->holding;
    return NULL;
}

/* Whether each tile of the spread lies within a tile of the storage, on the same rank. */
static bool lies_as_spread(const struct rt_cutout *cutout, const struct rt_spread *spread)
{
    struct rt_share_list shares = {0};
    bool agrees = rt_spread_n_copies(spread) == 1;

    for (struct rt_walk w = rt_walk_begin(&spread->tiling, &spread->spec.bounds);
         agrees && rt_walk_next(&w);) {
        rt_cutout_shares(cutout, &w.part, false, &shares);
        agrees = shares.n == 1 && shares.items[0].owner == w.tile.owner;
    }
    free(shares.items);
    return agrees;
}

static struct rt_array *new_copy(const struct rt_spread *spread, int copy)
{
    struct rt_array_spec spec = spread->spec;

    spec.subset.first += rt_spread_copy_offset(spread, copy);
    for (int a = 0; a < spec.rank; a++)
        spec.axes[a].shadow_lo = spec.axes[a].shadow_hi = 0;
    return rt_array_new(&spec);
}

/* Make each copy that the spread has in turn, and keep the one that this rank has a share in. */
static struct rt_array *copy_as_spread(const struct rt_part *part, const struct rt_spread *spread)
{
    struct rt_array *kept = NULL;

    for (int k = 0; k < rt_spread_n_copies(spread); k++) {
        struct rt_array *copy = new_copy(spread, k);

        rt_array_copy(&(struct rt_part){.array = copy}, part);
        if (!kept || copy->storage->tiles.n > 0) {
            rt_array_free(kept);
            kept = copy;
        } else {
            rt_array_free(copy);
        }
    }
    return kept;
}

static struct rt_cutout source_of(const struct loan *loan)
{
    return rt_cutout_of(loan->copy ? &(struct rt_part){.array = loan->copy} : &loan->part);
}

static void describe(struct loan *loan, char *first, const int64_t *strides)
{
    struct rt_pointer7 *descriptor = &loan->descriptor;

    descriptor->data = first;
    descriptor->offset = 0;
    for (int a = 0; a < loan->spread.spec.rank; a++) {
        descriptor->dim[a] = (struct rt_dim){strides[a], 1, loan->holding.extents[a]};
        descriptor->offset -= strides[a];
    }
}

static bool lend_in_place(struct loan *loan, bool must_be_contiguous)
{
    struct rt_cutout source = source_of(loan);
    struct rt_share_list shares = {0};
    bool is_one_block = true;

    for (int a = 0; a < source.shape.rank; a++)
        is_one_block &= loan->holding.cuts[a].ranges.n == 1;
    if (!is_one_block)
        return false;
    rt_cutout_shares(&source, &source.shape.bounds, true, &shares);

    struct rt_share share = shares.items[0];
    struct rt_place place = rt_cutout_place(&source, share.tile);
    char *first = source.storage->pages.data + rt_place_offset(&place, &source.shape, share.box.lo);

    free(shares.items);
    describe(loan, first, place.stride);
    return !must_be_contiguous || rt_is_contiguous(&loan->descriptor);
}

/* Copy this rank's blocks into the buffer, or out of it. */
static void pack(const struct loan *loan, bool is_back)
{
    struct rt_cutout source = source_of(loan);
    struct rt_share_list shares = {0};
    const int rank = source.shape.rank;
    int64_t at[RT_MAX_RANK] = {0};
    struct rt_box blocks = {0}, box;

    for (int a = 0; a < rank; a++)
        blocks.hi[a] = (int64_t)loan->holding.cuts[a].ranges.n - 1;
    for (bool has_more = !rt_box_is_empty(rank, &blocks); has_more;
         has_more = rt_box_step(rank, &blocks, at)) {
        struct rt_place packed = {0};

        for (int a = 0; a < rank; a++) {
            const struct rt_range *block = &loan->holding.cuts[a].ranges.items[at[a]];

            box.lo[a] = block->lo;
            box.hi[a] = block->hi;
            packed.stride[a] = loan->descriptor.dim[a].stride;
            packed.offset +=
                (block->coordinate - block->lo) * packed.stride[a] * loan->descriptor.span;
        }
        rt_cutout_shares(&source, &box, true, &shares);

        struct rt_place tile = rt_cutout_place(&source, shares.items[0].tile);
        struct rt_copy copy =
            rt_copy_describe(&source.shape, &box, RT_ONE_COMPONENT, is_back ? &tile : &packed,
                             is_back ? &packed : &tile);
        char *tiles = source.storage->pages.data;

        rt_copy_run(&copy, is_back ? tiles : loan->buffer, is_back ? loan->buffer : tiles);
    }
    free(shares.items);
}

static void lend_packed(struct loan *loan)
{
    int64_t strides[RT_MAX_RANK], count = 1;

    for (int a = 0; a < loan->spread.spec.rank; a++) {
        strides[a] = rt_larger(count, 1);
        count *= loan->holding.extents[a];
    }
    loan->buffer = rt_allocate((size_t)(count * loan->descriptor.span));
    describe(loan, loan->buffer, strides);
    pack(loan, false);
}

static struct rt_spread spread_for(const struct rt_part *part, unsigned lending)
{
    struct rt_cutout cutout = rt_cutout_of(part);

    if (lending & RT_FOR_SERIAL)
        return rt_spread_new(&(struct rt_placement){0}, &cutout.shape);

    struct rt_spread spread = rt_spread_of_part(part);

    for (int t = 0; t < spread.placement.rank; t++)
        if (spread.placement.axes[t].format == RT_MULTI)
            rt_fatal("'%s' is MULTI, so it has no local part; give the dummy argument a DISTRIBUTE",
                     cutout.storage->description->spec.name);
    return spread;
}

void rt_local_lend(void *descriptor, const struct rt_part *part, enum rt_type_code type,
                   unsigned lending)
{
    struct loan *loan = rt_allocate(sizeof *loan);
    struct rt_cutout cutout = rt_cutout_of(part);
    const int rank = cutout.shape.rank;
    const size_t size = cutout.shape.element_size;

    *loan =
        (struct loan){.next = loans,
                      .part = *part,
                      .spread = spread_for(part, lending),
                      .descriptor = {.dtype = {size, 0, (signed char)rank, (signed char)type, 0},
                                     .span = (int64_t)size}};
    loan->holding = rt_spread_holding(&loan->spread, rt_world.rank);
    if (!lies_as_spread(&cutout, &loan->spread))
        loan->copy = copy_as_spread(part, &loan->spread);
    if (!lend_in_place(loan, lending & RT_CONTIGUOUS))
        lend_packed(loan);
    memcpy(descriptor, &loan->descriptor,
           offsetof(struct rt_pointer7, dim) + (size_t)rank * sizeof(struct rt_dim));
    loans = loan;
}

/* All copies must agree, so the first goes back. Ranks that kept another have no tile of it. */
static void copy_back(const struct loan *loan)
{
    struct rt_array *blank =
        rt_spread_n_copies(&loan->spread) > 1 ? new_copy(&loan->spread, 0) : NULL;
    bool has_first = loan->copy->storage->tiling.first_digits[0] == loan->spread.spec.subset.first;

    rt_array_copy(&loan->part, &(struct rt_part){.array = has_first ? loan->copy : blank});
    rt_array_free(blank);
}

void rt_local_reclaim(bool is_written)
{
    struct loan *loan = loans;
    struct rt_cutout cutout = rt_cutout_of(&loan->part);

    loans = loan->next;
    if (is_written && loan->buffer)
        pack(loan, true);
    if (is_written && loan->copy)
        copy_back(loan);
    if (is_written)
        rt_cutout_changed(&cutout);
    rt_array_free(loan->copy);
    rt_holding_free(&loan->holding);
    rt_tiling_free(&loan->spread.tiling);
    free(loan->buffer);
    free(loan);
}
