/* MATMUL of two matrices. Each rank has a block of the result, and fetches a panel at a time of the
 * rows and columns that it needs.
 */
#include "rt/base/world.h"
#include "rt/library/claim.h"
#include "rt/library/gemm.h"

#include <inttypes.h>
#include <string.h>

/* A panel of each factor has about this many elements, and a multiple of this depth. */
enum { PANEL_ELEMENTS = 1 << 17, PANEL_DEPTH = 256 };

/* This rank's box of a matrix, with contiguous columns: in place, or else in a buffer. */
struct block {
    const struct rt_slice *slice;
    rt_claims claims;
    char *memory;
    struct rt_matrix matrix;
    struct rt_pages buffer;
};

/* Give each rank the part that it owns, and return whether that shares the work evenly. */
static bool follow_owners(struct rt_box *boxes, const struct rt_slice *result)
{
    for (struct rt_parts part = rt_parts_begin(result, &result->cutout.shape.bounds);
         rt_parts_next(&part);) {
        if (!rt_box_is_empty(2, &boxes[part.owner]) ||
            2 * rt_box_volume(2, &part.box) * rt_world.size > 3 * rt_slice_size(result))
            return false;
        boxes[part.owner] = part.box;
    }
    return true;
}

/* The grid whose blocks have the shortest edges. */
static void cut_evenly(struct rt_box *boxes, const struct rt_slice *result)
{
    const int64_t m = rt_slice_extent(result, 0), n = rt_slice_extent(result, 1);
    int grid[] = {1, rt_world.size};

    for (int rows = 2; rows <= rt_world.size; rows++)
        if (rt_world.size % rows == 0 &&
            m * (rt_world.size / rows) + n * rows < m * grid[1] + n * grid[0]) {
            grid[0] = rows;
            grid[1] = rt_world.size / rows;
        }
    for (int rank = 0; rank < rt_world.size; rank++)
        for (int a = 0; a < 2; a++) {
            const int at = a == 0 ? rank % grid[0] : rank / grid[0];

            boxes[rank].lo[a] = rt_slice_extent(result, a) * at / grid[a];
            boxes[rank].hi[a] = rt_slice_extent(result, a) * (at + 1) / grid[a] - 1;
        }
}

/* The box of the result that each rank computes. Unless the call is collective, only this rank has
 * one.
 */
static struct rt_box *share_work(const struct rt_slice *result, bool is_collective)
{
    struct rt_box *boxes = rt_allocate((size_t)rt_world.size * sizeof *boxes);

    for (int rank = 0; rank < rt_world.size; rank++)
        boxes[rank] = (struct rt_box){.hi = {-1, -1}};
    if (!is_collective)
        boxes[rt_world.rank] = result->cutout.shape.bounds;
    else if (!result->cutout.storage || !follow_owners(boxes, result))
        cut_evenly(boxes, result);
    return boxes;
}

static void lay_out(struct block *block, struct rt_claim *own)
{
    const struct rt_slice *slice = block->slice;
    struct rt_parts part = rt_parts_begin(slice, &own->box);
    const bool is_held = rt_parts_next(&part) && part.owner == rt_world.rank &&
                         rt_box_contains(2, &part.box, &own->box);

    if (is_held)
        own->place = rt_parts_place(&part);
    if (is_held && own->place.stride[0] == 1 &&
        own->place.stride[1] >= rt_box_extent(&own->box, 0)) {
        block->memory = rt_slice_memory(slice);
    } else {
        block->buffer = rt_pages_new((size_t)rt_place_lay_out(
            &own->place, &slice->cutout.shape, &own->box, &(struct rt_layout){.span = {0, 1}}));
        block->memory = block->buffer.data;
    }
    block->matrix = (struct rt_matrix){
        block->memory + rt_place_offset(&own->place, &slice->cutout.shape, own->box.lo),
        own->place.stride[1]};
}

/* The blocks "boxes", but from "first" to "last" on the axis "inner" unless that is -1. */
static struct block block_new(const struct rt_slice *slice, const struct rt_box *boxes, int inner,
                              int64_t first, int64_t last)
{
    struct block block = {.slice = slice};

    for (int rank = 0; rank < rt_world.size; rank++) {
        struct rt_claim claim = {.rank = rank, .box = boxes[rank]};

        if (rt_box_is_empty(2, &claim.box))
            continue;
        if (inner >= 0) {
            claim.box.lo[inner] = first;
            claim.box.hi[inner] = last;
        }
        if (rank == rt_world.rank)
            lay_out(&block, &claim);
        RT_PUSH(block.claims, claim);
    }
    return block;
}

static void block_free(struct block *block)
{
    free(block->claims.items);
    rt_pages_free(&block->buffer);
}

static void multiply(const struct rt_gemm *g, const struct rt_blas *blas)
{
    const int32_t sizes[] = {(int32_t)g->m,         (int32_t)g->n,         (int32_t)g->k,
                             (int32_t)g->a.leading, (int32_t)g->b.leading, (int32_t)g->c.leading};
    const bool is_double = g->kind == sizeof(double);
    const void *one = is_double ? (const void *)(const double[]){1, 0} : (const float[]){1, 0};

    if (!blas || rt_world.is_reproducible ||
        (g->n | g->a.leading | g->b.leading | g->c.leading) > INT32_MAX)
        rt_gemm_run(g);
    else
        blas->gemm[g->is_complex][is_double]("N", "N", &sizes[0], &sizes[1], &sizes[2], one,
                                             g->a.data, &sizes[3], g->b.data, &sizes[4], one,
                                             g->c.data, &sizes[5], 1, 1);
}

static void check_shapes(const struct rt_slice *c, const struct rt_slice *a,
                         const struct rt_slice *b)
{
    struct rt_slice product = *a;

    if (rt_slice_extent(a, 1) != rt_slice_extent(b, 0))
        rt_fatal("MATMUL: the inner extents %" PRId64 " and %" PRId64 " do not agree",
                 rt_slice_extent(a, 1), rt_slice_extent(b, 0));
    product.cutout.shape.bounds.hi[1] = b->cutout.shape.bounds.hi[1];
    rt_slice_check_shape(&product, c, "MATMUL");
}

void rt_matmul(const struct rt_actual *result, const struct rt_actual *left,
               const struct rt_actual *right, const struct rt_blas *blas)
{
    const struct rt_slice c = rt_slice_of(result), a = rt_slice_of(left), b = rt_slice_of(right);
    const int64_t longest = rt_larger(rt_larger(rt_slice_extent(&c, 0), rt_slice_extent(&c, 1)), 1);
    const int64_t depth = rt_round_up(PANEL_ELEMENTS / longest + 1, PANEL_DEPTH);

    check_shapes(&c, &a, &b);

    struct rt_box *boxes = share_work(&c, c.cutout.storage || a.cutout.storage || b.cutout.storage);
    struct block sum = block_new(&c, boxes, -1, 0, 0);
    struct rt_gemm g = {.c = sum.matrix,
                        .m = rt_box_extent(&boxes[rt_world.rank], 0),
                        .n = rt_box_extent(&boxes[rt_world.rank], 1),
                        .kind = c.kind,
                        .is_complex = c.type == RT_TYPE_COMPLEX};

    for (int64_t j = 0; g.c.data && j < g.n; j++)
        memset(g.c.data + (size_t)(j * g.c.leading) * c.cutout.shape.element_size, 0,
               (size_t)g.m * c.cutout.shape.element_size);
    for (int64_t first = 0; first < rt_slice_extent(&a, 1); first += depth) {
        g.k = rt_smaller(depth, rt_slice_extent(&a, 1) - first);

        struct block rows = block_new(&a, boxes, 1, first, first + g.k - 1);
        struct block columns = block_new(&b, boxes, 0, first, first + g.k - 1);

        rt_claims_fetch(&rows.claims, &a, rows.memory);
        rt_claims_fetch(&columns.claims, &b, columns.memory);
        g.a = rows.matrix;
        g.b = columns.matrix;
        if (g.m > 0 && g.n > 0)
            multiply(&g, blas);
        block_free(&rows);
        block_free(&columns);
    }
    if (c.cutout.storage || a.cutout.storage || b.cutout.storage)
        rt_claims_store(&sum.claims, &c, sum.memory);
    else if (sum.buffer.data)
        rt_copy_box(&c.cutout.shape, &c.cutout.shape.bounds, c.memory, &c.place, sum.memory,
                    &sum.claims.items[0].place);
    block_free(&sum);
    free(boxes);
}
