/* Runs of array element order as boxes, in place or in a buffer. */
#include "rt/library/portion.h"

#include "rt/base/world.h"
#include "rt/library/claim.h"

/* A piece has about this many elements, but so many lines if its lines lie across the memory. */
enum { PIECE_ELEMENTS = 4096, PIECE_LINES = 16, MAX_PIECE_ELEMENTS = 1 << 18 };

/* Fortran order, with position "first" at byte 0. */
static struct rt_place dense_place(const struct rt_slice *slice, int64_t first)
{
    struct rt_place place = {.offset = -first * (int64_t)slice->cutout.shape.element_size,
                             .stride = {1}};

    for (int a = 1; a < slice->cutout.shape.rank; a++)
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
    *box = (struct rt_box){0};
    for (int b = 0; b < slice->cutout.shape.rank; rest /= rt_slice_extent(slice, b++))
        box->lo[b] = box->hi[b] = rest % rt_slice_extent(slice, b);
    for (; a + 1 < slice->cutout.shape.rank && box->lo[a] == 0 &&
           layer * rt_slice_extent(slice, a) <= end - *first;
         layer *= rt_slice_extent(slice, a++))
        box->hi[a] = slice->cutout.shape.bounds.hi[a];

    const int64_t n = rt_smaller((end - *first) / layer, rt_slice_extent(slice, a) - box->lo[a]);

    box->hi[a] += n - 1;
    *first += n * layer;
    return true;
}

/* If one of this rank's tiles holds the whole run, make the portion work there. */
static bool settle_in_place(struct rt_portion *portion)
{
    const struct rt_slice *slice = portion->slice;
    const struct rt_place dense = dense_place(slice, 0);
    int64_t at = portion->split->first;
    struct rt_box hull, box;

    if (!take_box(slice, &at, portion->split->end, &hull))
        return false;
    while (take_box(slice, &at, portion->split->end, &box))
        rt_box_include(slice->cutout.shape.rank, &hull, &box);

    struct rt_parts part = rt_parts_begin(slice, &hull);

    if (!rt_parts_next(&part) || part.owner != rt_world.rank ||
        !rt_box_contains(slice->cutout.shape.rank, &part.box, &hull))
        return false;
    portion->memory = rt_slice_memory(slice);
    portion->place = rt_parts_place(&part);
    for (int a = 0; a < slice->cutout.shape.rank; a++)
        portion->is_dense &=
            hull.lo[a] == hull.hi[a] || portion->place.stride[a] == dense.stride[a];
    return true;
}

struct rt_portion rt_portion_new(const struct rt_slice *slice, const struct rt_split *split)
{
    struct rt_portion portion = {slice, split, .is_dense = true};

    if (!settle_in_place(&portion)) {
        portion.buffer =
            rt_pages_new((size_t)(split->end - split->first) * slice->cutout.shape.element_size);
        portion.memory = portion.buffer.data;
        portion.place = dense_place(slice, split->first);
    }
    return portion;
}

static rt_claims claims_of(const struct rt_portion *portion)
{
    const struct rt_split *split = portion->split;
    struct rt_claim claim = {.place = portion->place};
    rt_claims claims = {0};

    for (claim.rank = 0; claim.rank < rt_world.size; claim.rank++) {
        const int turn = rt_split_turn(split, claim.rank);
        const int64_t end = split->starts ? split->starts[turn + 1] : split->end;
        int64_t at = split->starts ? split->starts[turn] : 0;

        while (take_box(portion->slice, &at, end, &claim.box))
            RT_PUSH(claims, claim);
    }
    return claims;
}

struct rt_portion rt_portion_fetch(const struct rt_slice *slice, const struct rt_split *split)
{
    struct rt_portion portion = rt_portion_new(slice, split);

    if (slice->cutout.storage) {
        rt_claims claims = claims_of(&portion);

        rt_claims_fetch(&claims, slice, portion.memory);
        free(claims.items);
    }
    return portion;
}

void rt_portion_store(struct rt_portion *portion)
{
    if (portion->slice->cutout.storage || portion->split->starts) {
        rt_claims claims = claims_of(portion);

        rt_claims_store(&claims, portion->slice, portion->memory);
        free(claims.items);
    }
    rt_portion_free(portion);
}

void rt_portion_free(struct rt_portion *portion)
{
    rt_pages_free(&portion->buffer);
    free(portion->piece);
}

/* ---- Pieces ---- */

int64_t rt_portion_piece_size(const struct rt_portion *portion, int64_t first)
{
    const int64_t line = rt_slice_extent(portion->slice, 0);
    const int64_t n_lines = llabs(portion->place.stride[0]) > 1 ? PIECE_LINES : 1;
    int64_t size = PIECE_ELEMENTS;

    if (line > 0 && portion->slice->cutout.shape.rank > 1 && line * n_lines <= MAX_PIECE_ELEMENTS)
        size = rt_round_up(size, line * n_lines) - first % line;
    return rt_smaller(size, portion->split->end - first);
}

char *rt_portion_room(struct rt_portion *portion, int64_t first, int64_t count)
{
    const struct rt_shape *shape = &portion->slice->cutout.shape;
    struct rt_box box;

    if (portion->is_dense)
        return portion->memory + (take_box(portion->slice, &first, first + count, &box)
                                      ? rt_place_offset(&portion->place, shape, box.lo)
                                      : 0);
    if (count > portion->capacity) {
        free(portion->piece);
        portion->piece = rt_allocate((size_t)count * shape->element_size);
        portion->capacity = count;
    }
    return portion->piece;
}

char *rt_portion_read(struct rt_portion *portion, int64_t first, int64_t count)
{
    const struct rt_place in_piece = dense_place(portion->slice, first);
    const int64_t end = first + count;
    char *piece = rt_portion_room(portion, first, count);

    for (struct rt_box box; !portion->is_dense && take_box(portion->slice, &first, end, &box);)
        rt_copy_box(&portion->slice->cutout.shape, &box, piece, &in_piece, portion->memory,
                    &portion->place);
    return piece;
}

void rt_portion_write(struct rt_portion *portion, int64_t first, int64_t count)
{
    const struct rt_place in_piece = dense_place(portion->slice, first);
    const int64_t end = first + count;

    for (struct rt_box box; !portion->is_dense && take_box(portion->slice, &first, end, &box);)
        rt_copy_box(&portion->slice->cutout.shape, &box, portion->memory, &portion->place,
                    portion->piece, &in_piece);
}

void rt_actual_integers(const struct rt_actual *vector, int64_t *values)
{
    const struct rt_slice slice = rt_slice_of(vector);
    const struct rt_split whole = rt_split_whole(rt_smaller(rt_slice_size(&slice), RT_MAX_RANK));
    struct rt_portion portion = rt_portion_fetch(&slice, &whole);

    for (int64_t i = 0; i < whole.end; i++)
        values[i] = rt_datum_integer(RT_AN_INTEGER(slice.kind, rt_portion_read(&portion, i, 1)));
    rt_portion_free(&portion);
}
