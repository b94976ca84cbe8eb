/* Sorts and grades. Ranks take whole lines if there are enough, and else share each line. */
#include "rt/base/world.h"
#include "rt/library/deal.h"
#include "rt/library/key.h"
#include "rt/library/portion.h"
#include "rt/library/record.h"

#include <inttypes.h>

struct sort {
    struct rt_keying keying;
    int64_t line;
    /* A grade turns a position into this many subscripts, with these bounds. 1 for a sort. */
    int width;
    int64_t lower[RT_MAX_RANK], extent[RT_MAX_RANK];
};

static void load(const struct sort *s, struct rt_portion *from, int64_t first, int64_t count,
                 uint64_t *records)
{
    for (int64_t done = 0, n = 0; done < count; done += n) {
        n = rt_smaller(rt_portion_piece_size(from, first + done), count - done);
        rt_keys_encode(&s->keying, records + done * s->keying.words,
                       rt_portion_read(from, first + done, n), n, first + done);
    }
}

/* "first" is the place of the first record in the result. */
static void put_subscripts(const struct sort *s, char *to, int kind, const uint64_t *record,
                           int64_t first, int64_t n)
{
    int64_t line_start = rt_round_down(first, s->line);

    for (int64_t i = 0; i < n; i++, record += s->keying.words) {
        line_start += first + i - line_start == s->line ? s->line : 0;

        int64_t rest =
            (int64_t)(record[s->keying.words - 1] & s->keying.position_mask) - line_start;

        for (int a = 0; a < s->width; a++, to += kind) {
            const int64_t above = a + 1 < s->width ? rest / s->extent[a] : 0;
            const int64_t subscript = s->lower[a] + rest - above * s->extent[a];

            if (kind == sizeof(int32_t))
                *(int32_t *)to = (int32_t)subscript;
            else
                *(int64_t *)to = subscript;
            rest = above;
        }
    }
}

static void unload(const struct sort *s, struct rt_portion *to, int64_t first, int64_t count,
                   const uint64_t *records)
{
    for (int64_t at = first, n = 0; at < first + count; at += n, records += n * s->keying.words) {
        n = rt_smaller(rt_divide_up(rt_portion_piece_size(to, at * s->width), s->width),
                       first + count - at);

        char *piece = rt_portion_room(to, at * s->width, n * s->width);

        if (s->keying.position_mask)
            put_subscripts(s, piece, to->slice->kind, records, at, n);
        else
            rt_keys_decode(&s->keying, piece, records, n);
        rt_portion_write(to, at * s->width, n * s->width);
    }
}

static void sort_whole_lines(const struct sort *s, const struct rt_slice *result,
                             const struct rt_slice *array)
{
    struct rt_split split =
        rt_split_slice(array, s->line, array->cutout.storage || result->cutout.storage);
    struct rt_split widened = rt_split_scaled(&split, s->width, INT64_MAX);
    struct rt_portion from = rt_portion_fetch(array, &split);
    struct rt_portion to = rt_portion_new(result, &widened);
    struct rt_records batch = rt_records_new(
        rt_round_up(rt_portion_piece_size(&from, split.first), s->line), s->keying.words);

    for (int64_t at = split.first, n = 0; at < split.end; at += n) {
        n = rt_smaller(batch.n, split.end - at);
        load(s, &from, at, n, batch.items);
        for (int64_t start = 0; start < n; start += s->line)
            rt_records_sort(batch.items + start * batch.words, (uint64_t *)batch.pages[1].data,
                            s->line, batch.words);
        unload(s, &to, at, n, batch.items);
    }
    rt_records_free(&batch);
    rt_portion_free(&from);
    rt_portion_store(&to);
    rt_split_free(&split);
    rt_split_free(&widened);
}

static void sort_portiond_line(const struct sort *s, struct rt_slice result, struct rt_slice array)
{
    struct rt_split split = rt_split_slice(&array, 1, true);
    struct rt_portion from = rt_portion_fetch(&array, &split);
    struct rt_records records = rt_records_new(split.end - split.first, s->keying.words);

    load(s, &from, split.first, records.n, records.items);
    rt_portion_free(&from);
    rt_records_sort(records.items, (uint64_t *)records.pages[1].data, records.n, records.words);
    rt_records_deal(&records, &split);

    struct rt_split dealt = rt_split_counted(&split, records.n * s->width);
    struct rt_portion to = rt_portion_new(&result, &dealt);

    unload(s, &to, dealt.first / s->width, records.n, records.items);
    rt_records_free(&records);
    rt_portion_store(&to);
    rt_split_free(&split);
    rt_split_free(&dealt);
}

/* Set the bounds of a grade's subscripts. */
static void bound_subscripts(struct sort *s, const struct rt_slice *array,
                             const struct rt_actual *lower_bounds, const struct rt_datum *dim)
{
    rt_actual_integers(lower_bounds, s->lower);
    if (rt_datum_is_present(dim)) {
        s->lower[0] = s->lower[rt_datum_integer(dim) - 1];
        return;
    }
    s->width = array->cutout.shape.rank;
    for (int a = 0; a < s->width; a++)
        s->extent[a] = rt_slice_extent(array, a);
}

void rt_library_sort(const struct rt_actual *result, const struct rt_actual *array,
                     const struct rt_actual *lower_bounds, const struct rt_datum *dim,
                     const struct rt_datum *is_down)
{
    const char *name = lower_bounds ? "a grade" : "a sort";
    struct rt_slice from = rt_slice_of(array);
    struct rt_slice to = rt_slice_of(result);
    struct sort s = {rt_keying_of(&from, lower_bounds != NULL, rt_datum_integer(is_down)),
                     .width = 1};
    const int64_t size = rt_slice_size(&from);

    if (!lower_bounds || rt_datum_is_present(dim))
        rt_slice_check_shape(&from, &to, name);
    s.line = rt_slice_lead_with(&from, dim, name);
    rt_slice_lead_with(&to, dim, name);
    if (lower_bounds)
        bound_subscripts(&s, &from, lower_bounds, dim);
    if (rt_slice_size(&to) != size * s.width)
        rt_fatal("%s: the result has room for %" PRId64 " subscripts, not %" PRId64, name,
                 rt_slice_size(&to), size * s.width);
    if (size == 0)
        return;
    if (size / s.line >= rt_world.size || !(from.cutout.storage || to.cutout.storage))
        sort_whole_lines(&s, &to, &from);
    else if (size == s.line)
        sort_portiond_line(&s, to, from);
    else
        for (int64_t number = 0; number < size / s.line; number++)
            sort_portiond_line(&s, rt_slice_line(&to, number), rt_slice_line(&from, number));
}
