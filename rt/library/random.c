/* RANDOM_NUMBER of an array: element n of array element order is the number n steps ahead. */
#include "rt/base/world.h"
#include "rt/library/portion.h"
#include "rt/library/xoshiro.h"

/* Jumping from row to row pays if a row has this many elements. */
enum { MIN_ROW = 32, MAX_PARTS_PER_RANK = 8 };

/* The same on all ranks. */
static bool has_long_rows(const struct rt_slice *slice)
{
    int64_t n_parts = 0, n_rows = 0;

    for (struct rt_parts part = rt_parts_begin(slice, &slice->cutout.shape.bounds);
         rt_parts_next(&part);) {
        if (++n_parts > (int64_t)MAX_PARTS_PER_RANK * rt_world.size)
            return false;
        part.box.hi[0] = part.box.lo[0];
        n_rows += rt_box_volume(slice->cutout.shape.rank, &part.box);
    }
    return n_rows * MIN_ROW <= rt_slice_size(slice);
}

static void draw_rows(const struct rt_parts *part, struct rt_xoshiro state)
{
    const struct rt_slice *slice = part->slice;
    const struct rt_place place = rt_parts_place(part);
    const int64_t length = rt_box_extent(&part->box, 0);
    struct rt_box rows = part->box, at = part->box;
    int64_t drawn = 0;

    rows.hi[0] = rows.lo[0];
    do {
        rt_xoshiro_skip(&state, rt_slice_position(slice, at.lo) - drawn, slice->kind);
        rt_xoshiro_draw(
            &state, rt_slice_memory(slice) + rt_place_offset(&place, &slice->cutout.shape, at.lo),
            length, place.stride[0], slice->kind);
        drawn = rt_slice_position(slice, at.lo) + length;
    } while (rt_box_step(slice->cutout.shape.rank, &rows, at.lo));
}

/* Each rank draws one run, and sends it to the owners. */
static void draw_runs(const struct rt_slice *slice, struct rt_xoshiro state)
{
    struct rt_split split = rt_split_slice(slice, 1, slice->cutout.storage != NULL);
    struct rt_portion portion = rt_portion_new(slice, &split);

    rt_xoshiro_skip(&state, split.first, slice->kind);
    for (int64_t at = portion.split->first, n; (n = rt_portion_piece_size(&portion, at)) > 0;
         at += n) {
        rt_xoshiro_draw(&state, rt_portion_room(&portion, at, n), n, 1, slice->kind);
        rt_portion_write(&portion, at, n);
    }
    rt_portion_store(&portion);
    rt_split_free(&split);
}

void rt_library_random(const struct rt_actual *harvest)
{
    const struct rt_slice slice = rt_slice_of(harvest);
    struct rt_xoshiro state = rt_xoshiro_get();

    if (has_long_rows(&slice)) {
        for (struct rt_parts part = rt_parts_begin(&slice, &slice.cutout.shape.bounds);
             rt_parts_next(&part);)
            if (part.owner == rt_world.rank)
                draw_rows(&part, state);
        rt_slice_changed(&slice);
    } else {
        draw_runs(&slice, state);
    }
    rt_xoshiro_skip(&state, rt_slice_size(&slice), slice.kind);
    rt_xoshiro_put(state);
}
