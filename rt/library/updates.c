/* Rank-one updates of a matrix wait in two panels, and are applied together as their product.
 *
 * Bit q of a row or a column says that it still owes update q, and an element owes what both its
 * row and its column do. Where a line owes nothing its panel holds zero, so that one kernel serves
 * all tiles. Each element gets its updates in their order, and rounds as if none had waited.
 */
#include "rt/base/jobs.h"
#include "rt/base/world.h"
#include "rt/data/storage.h"
#include "rt/library.h"
#include "rt/library/strips.h"

#include <math.h>
#include <string.h>

/* The panels take at most this share of the matrix. A block of strips stays in cache. */
enum { MOST_UPDATES = 64, MEMORY_SHARE = 4, BLOCK_STRIPS = 32, SLAB_COLUMNS = 96 };

/* The lines of one axis. Those of each range that this rank holds start a new strip. */
struct panel {
    int64_t *starts; /* the position of each range's first line, or -1 */
    int64_t n_lines;
    uint64_t *owed;
    struct rt_pages strips;
};

struct backlog {
    struct backlog *next;
    struct rt_storage *storage;
    const struct rt_strip_kernel *kernel;
    int kind, depth, n_updates;
    int64_t least, most; /* of row less column, in all the updates */
    struct panel panels[2];
};

static struct backlog *backlogs;

static struct backlog **find_backlog(const struct rt_storage *storage)
{
    struct backlog **link = &backlogs;

    while (*link && (*link)->storage != storage)
        link = &(*link)->next;
    return link;
}

static void lay_out_lines(struct backlog *b, int axis)
{
    const struct rt_storage *storage = b->storage;
    const struct rt_cut *cut = &storage->tiling.cuts[axis];
    struct panel *panel = &b->panels[axis];

    panel->starts = rt_allocate(cut->ranges.n * sizeof *panel->starts);
    for (size_t r = 0; r < cut->ranges.n; r++) {
        struct rt_box slab = storage->shape.bounds;

        slab.lo[axis] = cut->ranges.items[r].lo;
        slab.hi[axis] = cut->ranges.items[r].hi;
        panel->starts[r] = rt_owns_any(&storage->tiling, &slab) ? panel->n_lines : -1;
        if (panel->starts[r] >= 0)
            panel->n_lines += rt_round_up(rt_box_extent(&slab, axis), b->kernel->rows);
    }
    panel->owed = rt_allocate_zeroed((size_t)panel->n_lines + 1, sizeof *panel->owed);
}

static struct backlog *backlog_new(struct rt_storage *storage)
{
    const struct rt_box *bounds = &storage->shape.bounds;
    const int64_t shortest = rt_smaller(rt_box_extent(bounds, 0), rt_box_extent(bounds, 1));
    struct backlog *b = rt_allocate_zeroed(1, sizeof *b);

    b->storage = storage;
    b->kind = (int)storage->shape.element_size;
    b->kernel = rt_strip_kernel(b->kind);
    b->depth = (int)rt_clamp(shortest / MEMORY_SHARE, 1, MOST_UPDATES);
    for (int axis = 0; axis < 2; axis++) {
        lay_out_lines(b, axis);
        b->panels[axis].strips =
            rt_pages_new((size_t)(b->panels[axis].n_lines * b->depth * b->kind));
    }
    return b;
}

static void backlog_free(struct backlog *b)
{
    for (int axis = 0; axis < 2; axis++) {
        free(b->panels[axis].starts);
        free(b->panels[axis].owed);
        rt_pages_free(&b->panels[axis].strips);
    }
    free(b);
}

/* Where the line at "position" keeps its factor of update "q". */
static char *factor_of(const struct backlog *b, int axis, int64_t position, int q)
{
    const int width = b->kernel->rows;

    return b->panels[axis].strips.data +
           ((position / width * b->depth + q) * width + position % width) * b->kind;
}

/* ---- Applying updates ---- */

/* A tile of the matrix, seen with the axis "along" first. */
struct sheet {
    const struct backlog *b;
    int along;
    struct rt_reals elements;
    int64_t extent[2], start[2]; /* the latter in the panels */
    int64_t least, most;         /* of first position less second */
};

static struct sheet sheet_of(const struct backlog *b, const struct rt_tile *tile, int along)
{
    const struct rt_storage *storage = b->storage;
    const struct rt_place *place = rt_storage_place(storage, tile->number);
    const int64_t corner = tile->box.lo[0] - tile->box.lo[1];
    const int across = 1 - along;

    return (struct sheet){
        b,
        along,
        {storage->pages.data + rt_place_offset(place, &storage->shape, tile->box.lo),
         place->stride[along] * b->kind, place->stride[across] * b->kind},
        {rt_box_extent(&tile->box, along), rt_box_extent(&tile->box, across)},
        {b->panels[along].starts[tile->at[along]], b->panels[across].starts[tile->at[across]]},
        along == 0 ? b->least - corner : corner - b->most,
        along == 0 ? b->most - corner : corner - b->least};
}

/* What the kernel works on at once: "m" by "n" elements from position (i, j) of a sheet. */
struct block {
    const struct sheet *sheet;
    int64_t i, j;
    int m, n;
    const char *a, *b;
    const uint64_t *row_owed, *column_owed;
};

static inline double real_at(const char *address, int kind)
{
    return kind == sizeof(double) ? *(const double *)address : *(const float *)address;
}

static inline void copy_real(char *to, const char *from, int kind)
{
    if (kind == sizeof(double))
        memcpy(to, from, sizeof(double));
    else
        memcpy(to, from, sizeof(float));
}

/* Give element (i, j) of the block just the updates that it owes. */
static void apply_singly(const struct block *k, int i, int j, char *element)
{
    const struct backlog *b = k->sheet->b;
    const int64_t step = (int64_t)b->kernel->rows * b->kind, offset = (int64_t)i * b->kind;
    _Alignas(double) char tile[RT_MOST_TILE_BYTES] = {0};

    copy_real(tile + j * step + offset, element, b->kind);
    for (uint64_t left = k->row_owed[i] & k->column_owed[j]; left; left &= left - 1)
        b->kernel->multiply(k->a + __builtin_ctzll(left) * step,
                            k->b + __builtin_ctzll(left) * step, b->kernel->rows, 1, tile, step);
    copy_real(element, tile + j * step + offset, b->kind);
}

/* Adding a product with zero changes nothing, unless it makes a NaN or loses the sign of a zero. */
static inline bool may_be_spoiled(double before, double after)
{
    return isnan(after) ? !isnan(before) : after == 0 && signbit(before);
}

/* The same result for any block, through a buffer. */
static void apply_with_care(const struct block *k)
{
    const struct sheet *s = k->sheet;
    const struct backlog *b = s->b;
    const int kind = b->kind;
    const struct rt_reals elements = rt_reals_from(s->elements, k->i, k->j);
    _Alignas(double) char buffer[RT_MOST_TILE_BYTES];
    const struct rt_reals tile = {buffer, kind, (int64_t)b->kernel->rows * kind};

    memset(buffer, 0, (size_t)(tile.column * b->kernel->columns));
    for (int j = 0; j < k->n; j++)
        for (int i = 0; i < k->m; i++)
            copy_real(rt_reals_from(tile, i, j).data, rt_reals_from(elements, i, j).data, kind);
    b->kernel->multiply(k->a, k->b, b->kernel->rows, b->n_updates, buffer, tile.column);
    for (int j = 0; j < k->n; j++) {
        const int64_t diagonal = k->j + j - k->i;
        const int64_t last = rt_smaller(k->m - 1, diagonal + s->most);

        for (int64_t i = rt_larger(0, diagonal + s->least); i <= last; i++) {
            char *element = rt_reals_from(elements, i, j).data;
            const char *result = rt_reals_from(tile, i, j).data;

            if (!(k->row_owed[i] & k->column_owed[j]))
                continue;
            if (may_be_spoiled(real_at(element, kind), real_at(result, kind)))
                apply_singly(k, (int)i, j, element);
            else
                copy_real(element, result, kind);
        }
    }
}

/* The updates that some of the lines owe, and those that all do. */
struct debts {
    uint64_t some, all;
};

static struct debts debts_of(const uint64_t *owed, int n)
{
    struct debts debts = {0, UINT64_MAX};

    for (int i = 0; i < n; i++)
        debts = (struct debts){debts.some | owed[i], debts.all & owed[i]};
    return debts;
}

static void apply_to_block(const struct block *k, struct debts rows, struct debts columns)
{
    const struct sheet *s = k->sheet;
    const struct rt_strip_kernel *kernel = s->b->kernel;
    const int64_t least = k->i - (k->j + k->n - 1), most = k->i + k->m - 1 - k->j;
    const struct rt_reals tile = rt_reals_from(s->elements, k->i, k->j);

    if (!(rows.some & columns.some) || most < s->least || least > s->most)
        return;
    for (int64_t byte = 0; k->n > 1 && byte < k->m * tile.row; byte += RT_CACHE_LINE)
        for (int j = 0; j < k->n; j++)
            __builtin_prefetch(rt_reals_from(tile, 0, k->n + j).data + byte, 1, 2);
    if (k->m == kernel->rows && k->n == kernel->columns && tile.row == s->b->kind &&
        least >= s->least && most <= s->most &&
        __builtin_popcountll(rows.all & columns.all) == s->b->n_updates)
        kernel->multiply(k->a, k->b, kernel->rows, s->b->n_updates, tile.data, tile.column);
    else
        apply_with_care(k);
}

/* Apply all that the sheet's columns from "first" up to "end" owe, in some strips of rows. */
static void apply_to_strips(const struct sheet *s, int64_t top, int64_t first, int64_t end)
{
    const struct backlog *b = s->b;
    const int width = b->kernel->rows;
    const int64_t height = rt_smaller((int64_t)BLOCK_STRIPS * width, s->extent[0] - top);
    const uint64_t *owed = b->panels[s->along].owed + s->start[0] + top;
    struct debts rows[BLOCK_STRIPS] = {0};
    struct block k = {.sheet = s};

    for (int64_t i = 0; i < height; i += width)
        rows[i / width] = debts_of(owed + i, width);
    for (k.j = first; k.j < end; k.j += k.n) {
        k.n = (int)rt_smaller(b->kernel->columns - k.j % b->kernel->columns, end - k.j);
        k.b = factor_of(b, 1 - s->along, s->start[1] + k.j, 0);
        k.column_owed = b->panels[1 - s->along].owed + s->start[1] + k.j;
        k.a = factor_of(b, s->along, s->start[0] + top, 0);
        k.row_owed = owed;

        const struct debts columns = debts_of(k.column_owed, k.n), *row = rows;

        for (k.i = top; columns.some && k.i < top + height; k.i += width, k.row_owed += width) {
            k.m = (int)rt_smaller(width, top + height - k.i);
            apply_to_block(&k, *row++, columns);
            k.a += (int64_t)b->depth * width * b->kind;
        }
    }
}

/* "box" has all of axis "along". */
static void apply_to_box(const struct backlog *b, const struct rt_box *box, int along)
{
    for (struct rt_walk w = rt_walk_begin(&b->storage->tiling, box); rt_walk_next(&w);) {
        if (w.tile.owner != rt_world.rank)
            continue;

        const struct sheet s = sheet_of(b, &w.tile, along);
        const int64_t first = w.part.lo[1 - along] - w.tile.box.lo[1 - along];

        for (int64_t top = 0; top < s.extent[0]; top += (int64_t)BLOCK_STRIPS * b->kernel->rows)
            apply_to_strips(&s, top, first, first + rt_box_extent(&w.part, 1 - along));
    }
}

/* Threads take slabs of columns in turn, since the updates often cover only a corner. */
static void apply_to_slabs(const void *context, int part, int n_parts)
{
    const struct backlog *b = context;
    const struct rt_box *all = &b->storage->shape.bounds;
    const int64_t width = n_parts > 1 ? SLAB_COLUMNS : rt_box_extent(all, 1);
    struct rt_box slab = *all;

    for (slab.lo[1] += part * width; slab.lo[1] <= all->hi[1]; slab.lo[1] += n_parts * width) {
        slab.hi[1] = rt_smaller(slab.lo[1] + width - 1, all->hi[1]);
        apply_to_box(b, &slab, 0);
    }
}

static void apply_to_all(const struct backlog *b)
{
    rt_share_work(apply_to_slabs, b, b->panels[0].n_lines * b->panels[1].n_lines * b->n_updates);
}

static void settle_all(struct backlog *b)
{
    apply_to_all(b);
    for (int axis = 0; axis < 2; axis++) {
        memset(b->panels[axis].owed, 0, (size_t)b->panels[axis].n_lines * sizeof(uint64_t));
        memset(b->panels[axis].strips.data, 0, b->panels[axis].strips.size);
    }
    b->n_updates = 0;
}

static void settle_line(struct backlog *b, int axis, const struct rt_box *line)
{
    const struct rt_cut *cut = &b->storage->tiling.cuts[axis];
    const int64_t range = rt_cut_find(cut, line->lo[axis]);
    struct panel *panel = &b->panels[axis];
    const int64_t position = panel->starts[range] + line->lo[axis] - cut->ranges.items[range].lo;

    if (panel->starts[range] < 0 || !panel->owed[position])
        return;
    apply_to_box(b, line, 1 - axis);
    panel->owed[position] = 0;
    for (int q = 0; q < b->n_updates; q++)
        memset(factor_of(b, axis, position, q), 0, (size_t)b->kind);
}

/* ---- The interface ---- */

static struct rt_box box_of(const struct rt_section *section)
{
    struct rt_box box = {{0}, {0}};

    for (int a = 0; a < 2; a++) {
        box.lo[a] = section->axes[a].first - section->array->shift[a];
        box.hi[a] = section->axes[a].last - section->array->shift[a];
    }
    return box;
}

/* "factors" are those of the lines from "lo" to "hi". */
static void note_factors(struct backlog *b, int axis, int64_t lo, int64_t hi, const char *factors)
{
    const struct rt_cut *cut = &b->storage->tiling.cuts[axis];
    const struct panel *panel = &b->panels[axis];

    for (int64_t r = rt_cut_find(cut, lo); r <= rt_cut_find(cut, hi); r++) {
        const struct rt_range *range = &cut->ranges.items[r];
        const int64_t last = panel->starts[r] < 0 ? lo - 1 : rt_smaller(hi, range->hi);

        for (int64_t i = rt_larger(lo, range->lo), n; i <= last; i += n) {
            const int64_t position = panel->starts[r] + i - range->lo;

            n = rt_smaller(last - i + 1, b->kernel->rows - position % b->kernel->rows);
            memcpy(factor_of(b, axis, position, b->n_updates), factors + (i - lo) * b->kind,
                   (size_t)(n * b->kind));
            for (int64_t p = position; p < position + n; p++)
                panel->owed[p] |= UINT64_C(1) << b->n_updates;
        }
    }
}

void rt_library_update(const struct rt_actual *matrix, const struct rt_actual *column,
                       const struct rt_actual *row, const struct rt_datum *least,
                       const struct rt_datum *most)
{
    const int64_t far = INT64_MAX / 4;
    const struct rt_array *array = matrix->section->array;
    const struct rt_box box = box_of(matrix->section);
    const int64_t shift = array->shift[0] - array->shift[1];
    const int64_t band[] = {least ? rt_datum_integer(least) - shift : -far,
                            most ? rt_datum_integer(most) - shift : far};
    struct backlog **link = find_backlog(array->storage);

    if (rt_box_is_empty(2, &box))
        return;
    if (!rt_box_contains(2, &array->storage->shape.bounds, &box))
        rt_fatal("an update of a distributed matrix reaches outside its bounds");

    struct backlog *b = *link = *link ? *link : backlog_new(array->storage);

    if (b->n_updates == b->depth ||
        (b->n_updates > 0 && (b->least != band[0] || b->most != band[1])))
        settle_all(b);
    b->least = band[0];
    b->most = band[1];
    note_factors(b, 0, box.lo[0], box.hi[0], column->datum->address);
    note_factors(b, 1, box.lo[1], box.hi[1], row->datum->address);
    b->n_updates++;
}

void rt_library_settle(const struct rt_actual *part)
{
    struct rt_storage *storage = part->section->array->storage;
    struct backlog **link = find_backlog(storage), *b = *link;
    struct rt_box box = storage->shape.bounds;

    if (!b)
        return;
    if (part->scalar_axes == 0) {
        apply_to_all(b);
        *link = b->next;
        backlog_free(b);
    } else {
        const int axis = __builtin_ctz(part->scalar_axes);

        box.lo[axis] = box.hi[axis] = box_of(part->section).lo[axis];
        if (!rt_box_clip(2, &box, &storage->shape.bounds))
            return;
        settle_line(b, axis, &box);
    }
    rt_storage_changed(storage, &(struct rt_patch){box, 1});
}
