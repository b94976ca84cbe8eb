/* Runs of array element order as boxes, in place or in a buffer. */
#include "rt/library/share.h"

#include "rt/base/world.h"
#include "rt/library/claim.h"

/* A piece has about this many elements, but so many lines if its lines lie across the memory. */
enum { PIECE_ELEMENTS = 4096, PIECE_LINES = 16, MAX_PIECE_ELEMENTS = 1 << 18 };

/* Fortran order, with position "first" at byte 0. */
static struct rt_place dense_place(const struct rt_slice *slice, int64_t first)
{
    struct rt_place place = {.offset = -first * (int64_t)slice->shape.element_size, .stride = {1}};

    for (int a = 1; a < slice->shape.rank; a++)
        place.stride[a] = place.stride[a - 1] * rt_slice_extent(slice, a - 1);
    return place;
}

/* Set "box" to the largest that starts the run from "*first" to "end", and move "*first" past it.
 */
static bool take_box(const struct rt_slice *slice, int64_t *first, int64_t end, struct rt_box *box)
{
    int64_t rest = *first;
    int64_t layer = 1;
    int a = 0;

    if (*first >= end)
        return false;
    for (int b = 0; b < slice->shape.rank; rest /= rt_slice_extent(slice, b++))
        box->lo[b] = box->hi[b] = rest % rt_slice_extent(slice, b);
    for (; a + 1 < slice->shape.rank && box->lo[a] == 0 &&
           layer * rt_slice_extent(slice, a) <= end - *first;
         layer *= rt_slice_extent(slice, a++))
        box->hi[a] = slice->shape.bounds.hi[a];

    const int64_t n = rt_smaller((end - *first) / layer, rt_slice_extent(slice, a) - box->lo[a]);

    box->hi[a] += n - 1;
    *first += n * layer;
    return true;
}

/* If one of this rank's tiles holds the whole run, make the share work there. */
static bool settle_in_place(struct rt_share *share)
{
    const struct rt_slice *slice = share->slice;
    const struct rt_place dense = dense_place(slice, 0);
    int64_t at = share->split->first;
    struct rt_box hull, box;

    if (!take_box(slice, &at, share->split->end, &hull))
        return false;
    while (take_box(slice, &at, share->split->end, &box))
        rt_box_include(slice->shape.rank, &hull, &box);

    struct rt_parts part = rt_parts_begin(slice, &hull);

    if (!rt_parts_next(&part) || part.owner != rt_world.rank ||
        !rt_box_contains(slice->shape.rank, &part.box, &hull))
        return false;
    share->memory = rt_slice_memory(slice);
    share->place = rt_parts_place(&part);
    for (int a = 0; a < slice->shape.rank; a++)
        share->is_dense &= hull.lo[a] == hull.hi[a] || share->place.stride[a] == dense.stride[a];
    return true;
}

struct rt_share rt_share_new(const struct rt_slice *slice, const struct rt_split *split)
{
    struct rt_share share = {slice, split, .is_dense = true};

    if (!settle_in_place(&share)) {
        share.buffer =
            rt_pages_new((size_t)(split->end - split->first) * slice->shape.element_size);
        share.memory = share.buffer.data;
        share.place = dense_place(slice, split->first);
    }
    return share;
}

static rt_claims claims_of(const struct rt_share *share)
{
    const struct rt_split *split = share->split;
    struct rt_claim claim = {.place = share->place};
    rt_claims claims = {0};

    for (claim.rank = 0; claim.rank < rt_world.size; claim.rank++) {
        const int turn = rt_split_turn(split, claim.rank);
        const int64_t end = split->starts ? split->starts[turn + 1] : split->end;
        int64_t at = split->starts ? split->starts[turn] : 0;

        while (take_box(share->slice, &at, end, &claim.box))
            RT_PUSH(claims, claim);
    }
    return claims;
}

struct rt_share rt_share_fetch(const struct rt_slice *slice, const struct rt_split *split)
{
    struct rt_share share = rt_share_new(slice, split);

    if (slice->storage) {
        rt_claims claims = claims_of(&share);

        rt_claims_fetch(&claims, slice, share.memory);
        free(claims.items);
    }
    return share;
}

void rt_share_store(struct rt_share *share)
{
    if (share->slice->storage || share->split->starts) {
        rt_claims claims = claims_of(share);

        rt_claims_store(&claims, share->slice, share->memory);
        free(claims.items);
    }
    rt_share_free(share);
}

void rt_share_free(struct rt_share *share)
{
    rt_pages_free(&share->buffer);
    free(share->piece);
}

/* ---- Pieces ---- */

int64_t rt_share_piece_size(const struct rt_share *share, int64_t first)
{
    const int64_t line = rt_slice_extent(share->slice, 0);
    const int64_t n_lines = llabs(share->place.stride[0]) > 1 ? PIECE_LINES : 1;
    int64_t size = PIECE_ELEMENTS;

    if (line > 0 && share->slice->shape.rank > 1 && line * n_lines <= MAX_PIECE_ELEMENTS)
        size = rt_round_up(size, line * n_lines) - first % line;
    return rt_smaller(size, share->split->end - first);
}

char *rt_share_room(struct rt_share *share, int64_t first, int64_t count)
{
    const struct rt_shape *shape = &share->slice->shape;
    struct rt_box box;

    if (share->is_dense)
        return share->memory + (take_box(share->slice, &first, first + count, &box)
                                    ? rt_place_offset(&share->place, shape, box.lo)
                                    : 0);
    if (count > share->capacity) {
        free(share->piece);
        share->piece = rt_allocate((size_t)count * shape->element_size);
        share->capacity = count;
    }
    return share->piece;
}

char *rt_share_read(struct rt_share *share, int64_t first, int64_t count)
{
    const struct rt_place in_piece = dense_place(share->slice, first);
    const int64_t end = first + count;
    char *piece = rt_share_room(share, first, count);

    for (struct rt_box box; !share->is_dense && take_box(share->slice, &first, end, &box);)
        rt_copy_box(&share->slice->shape, &box, piece, &in_piece, share->memory, &share->place);
    return piece;
}

void rt_share_write(struct rt_share *share, int64_t first, int64_t count)
{
    const struct rt_place in_piece = dense_place(share->slice, first);
    const int64_t end = first + count;

    for (struct rt_box box; !share->is_dense && take_box(share->slice, &first, end, &box);)
        rt_copy_box(&share->slice->shape, &box, share->memory, &share->place, share->piece,
                    &in_piece);
}

void rt_actual_integers(const struct rt_actual *vector, int64_t *values)
{
    const struct rt_slice slice = rt_slice_of(vector);
    const struct rt_split whole = rt_split_whole(rt_smaller(rt_slice_size(&slice), RT_MAX_RANK));
    struct rt_share share = rt_share_fetch(&slice, &whole);

    for (int64_t i = 0; i < whole.end; i++)
        values[i] = rt_datum_integer(RT_AN_INTEGER(slice.kind, rt_share_read(&share, i, 1)));
    rt_share_free(&share);
}
