/* PACK, UNPACK and RESHAPE: each rank moves a run of array element order to another such run. */
#include "rt/library/portion.h"

#include <inttypes.h>
#include <string.h>

/* Logicals of any kind tell by their first byte. */
static inline int64_t count_sized(const char *mask, size_t size, int64_t n)
{
    int64_t count = 0;

    for (int64_t i = 0; i < n; i++)
        count += mask[(size_t)i * size] & 1;
    return count;
}

static int64_t count_true(const char *mask, size_t size, int64_t n)
{
    return size == sizeof(int32_t) ? count_sized(mask, sizeof(int32_t), n)
                                   : count_sized(mask, size, n);
}

/* The elements of "spread" that "mask" selects, and the same side by side in "packed". */
struct selection {
    char *spread, *packed;
    const char *mask;
    size_t mask_size;
    int64_t count;
    bool packs;
};

/* No branch depends on the mask: what it leaves out is overwritten, or rewritten as it is. */
static inline void move_sized(struct selection s, size_t size)
{
    for (const char *end = s.packed + (size_t)s.count * size; s.packed < end;
         s.mask += s.mask_size, s.spread += size) {
        const uintptr_t is_chosen = *s.mask & 1;
        const char *sources[] = {s.spread, s.packed};

        if (s.packs)
            memcpy(s.packed, s.spread, size);
        else
            memmove(s.spread, sources[is_chosen], size);
        s.packed += is_chosen * size;
    }
}

static void move_selection(struct selection s, size_t size)
{
    if (size == sizeof(float))
        move_sized(s, sizeof(float));
    else if (size == sizeof(double))
        move_sized(s, sizeof(double));
    else
        move_sized(s, size);
}

/* The runs of a vector that hold what the ranks' runs of the mask select. */
static struct rt_split split_selected(struct rt_portion *mask, const struct rt_slice *vector,
                                      const char *name)
{
    int64_t count = 0;

    for (int64_t at = mask->split->first, n; (n = rt_portion_piece_size(mask, at)) > 0; at += n)
        count +=
            count_true(rt_portion_read(mask, at, n), mask->slice->cutout.shape.element_size, n);

    const struct rt_split split = rt_split_counted(mask->split, count);

    if (rt_split_total(&split) > rt_slice_size(vector))
        rt_fatal("%s: the mask selects %" PRId64 " elements, but the vector has only %" PRId64,
                 name, rt_split_total(&split), rt_slice_size(vector));
    return split;
}

static void move_pieces(struct rt_portion *spread, struct rt_portion *packed,
                        struct rt_portion *mask, bool packs)
{
    struct selection s = {.mask_size = mask->slice->cutout.shape.element_size, .packs = packs};
    int64_t next = packed->split->first;

    for (int64_t at = spread->split->first, n; (n = rt_portion_piece_size(spread, at)) > 0;
         at += n) {
        s.mask = rt_portion_read(mask, at, n);
        s.count = count_true(s.mask, s.mask_size, n);
        s.spread = rt_portion_read(spread, at, n);
        s.packed = (packs ? rt_portion_room : rt_portion_read)(packed, next, s.count);
        move_selection(s, spread->slice->cutout.shape.element_size);
        if (packs)
            rt_portion_write(packed, next, s.count);
        else
            rt_portion_write(spread, at, n);
        next += s.count;
    }
}

static void move_selected(struct rt_slice array, struct rt_slice vector, struct rt_slice selector,
                          bool packs)
{
    const char *name = packs ? "PACK" : "UNPACK";

    rt_slice_check_shape(&array, &selector, name);

    struct rt_split split =
        rt_split_slice(array.cutout.storage ? &array : &selector, 1,
                       array.cutout.storage || vector.cutout.storage || selector.cutout.storage);
    struct rt_portion mask = rt_portion_fetch(&selector, &split);
    struct rt_split selected = split_selected(&mask, &vector, name);
    struct rt_portion spread = rt_portion_fetch(&array, &split);
    struct rt_portion packed = (packs ? rt_portion_new : rt_portion_fetch)(&vector, &selected);

    move_pieces(&spread, &packed, &mask, packs);
    rt_portion_free(&mask);
    rt_portion_free(packs ? &spread : &packed);
    rt_portion_store(packs ? &packed : &spread);
    rt_split_free(&split);
    rt_split_free(&selected);
}

void rt_library_pack(const struct rt_actual *result, const struct rt_actual *array,
                     const struct rt_actual *mask)
{
    move_selected(rt_slice_of(array), rt_slice_of(result), rt_slice_of(mask), true);
}

void rt_library_unpack(const struct rt_actual *result, const struct rt_actual *vector,
                       const struct rt_actual *mask)
{
    move_selected(rt_slice_of(result), rt_slice_of(vector), rt_slice_of(mask), false);
}

/* ---- RESHAPE ---- */

static bool is_present(const struct rt_actual *operand)
{
    return operand && (operand->section || rt_datum_is_present(operand->datum));
}

static void apply_order(struct rt_slice *result, const struct rt_actual *order)
{
    int64_t values[RT_MAX_RANK] = {0};
    int axes[RT_MAX_RANK];
    unsigned seen = 0;

    rt_actual_integers(order, values);
    for (int a = 0; a < result->cutout.shape.rank; a++) {
        if (values[a] < 1 || values[a] > result->cutout.shape.rank ||
            rt_has_axis(seen, (int)values[a]))
            rt_fatal("RESHAPE: ORDER does not name each dimension once");
        seen |= 1U << values[a];
        axes[a] = (int)values[a] - 1;
    }
    rt_slice_permute(result, axes);
}

/* Fill "to" from position "first" on with copies of "pad", which every rank takes whole. */
static void fill_with_pad(struct rt_portion *to, int64_t first, struct rt_slice pad)
{
    const struct rt_split whole = rt_split_whole(rt_slice_size(&pad));
    const size_t size = pad.cutout.shape.element_size;

    if (whole.end == 0)
        rt_fatal("RESHAPE: the source has too few elements, and the pad has none");

    struct rt_portion from = rt_portion_fetch(&pad, &whole);
    const char *values = rt_portion_read(&from, 0, whole.end);

    for (int64_t at = rt_larger(first, to->split->first), n;
         (n = rt_portion_piece_size(to, at)) > 0; at += n) {
        char *piece = rt_portion_room(to, at, n);

        for (int64_t i = 0; i < n; i++)
            memcpy(piece + (size_t)i * size, values + (size_t)((at + i - first) % whole.end) * size,
                   size);
        rt_portion_write(to, at, n);
    }
    rt_portion_free(&from);
}

void rt_library_reshape(const struct rt_actual *result, const struct rt_actual *source,
                        const struct rt_actual *pad, const struct rt_actual *order)
{
    pad = is_present(pad) ? pad : NULL;

    const struct rt_slice old = rt_slice_of(source);
    struct rt_slice new = rt_slice_of(result);

    if (is_present(order))
        apply_order(&new, order);

    struct rt_split all =
        rt_split_slice(&new, 1, old.cutout.storage || new.cutout.storage || (pad && pad->section));
    struct rt_split given = rt_split_scaled(&all, 1, rt_slice_size(&old));
    struct rt_portion from = rt_portion_fetch(&old, &given);
    struct rt_portion to = rt_portion_new(&new, pad ? &all : &given);

    for (int64_t at = given.first, n = 0; at < given.end; at += n) {
        n = rt_smaller(rt_portion_piece_size(&to, at), given.end - at);
        memcpy(rt_portion_room(&to, at, n), rt_portion_read(&from, at, n),
               (size_t)n * old.cutout.shape.element_size);
        rt_portion_write(&to, at, n);
    }
    rt_portion_free(&from);
    if (pad && rt_slice_size(&new) > rt_slice_size(&old))
        fill_with_pad(&to, rt_slice_size(&old), rt_slice_of(pad));
    rt_portion_store(&to);
    rt_split_free(&all);
    rt_split_free(&given);
}
