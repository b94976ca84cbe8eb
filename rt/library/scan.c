/* Prefix and suffix scans.
 *
 * The slices are turned so that every scan runs in array element order or against it, and a new
 * line starts a segment. Each rank scans its own run. The elements before its first new segment
 * then take in the total that earlier ranks pass on. If that would change how reals round in a
 * reproducible program, the ranks take turns instead.
 */
#include "rt/base/world.h"
#include "rt/library/operation.h"
#include "rt/library/portion.h"

#include <stdalign.h>
#include <string.h>

/* What a run tells later ones. */
struct summary {
    bool has_elements;
    bool is_unbroken;                  /* it continues a line, and has one segment */
    bool first_mark, last_mark;        /* values of SEGMENT */
    alignas(max_align_t) char total[]; /* of its last segment */
};

struct scan {
    const struct rt_operation *operation;
    size_t size, mark_size;
    int64_t direction; /* 1 for a prefix, -1 for a suffix */
    int64_t line;
    const void *identity; /* NULL unless the scan is exclusive */
    struct summary *summary;
    int64_t n_continuing; /* elements of the run before its first new segment */
};

/* How many of "n" elements have the same mark as the first. */
static int64_t count_alike(const struct scan *s, const char *marks, int64_t n)
{
    int64_t count = 1;

    while (marks && count < n && marks[count * s->direction * (int64_t)s->mark_size] == *marks)
        count++;
    return marks ? count : n;
}

/* "marks" is NULL without SEGMENT. */
static void scan_piece(struct scan *s, int64_t at, int64_t n, char *to, const char *from,
                       const char *marks)
{
    struct summary *summary = s->summary;
    int64_t in_line = s->direction > 0 ? at % s->line : s->line - 1 - (at + n - 1) % s->line;

    for (int64_t done = 0, count = 0; done < n; done += count) {
        const size_t next = (size_t)(s->direction > 0 ? done : n - 1 - done);
        const char *mark = marks ? marks + next * s->mark_size : NULL;
        const bool value = mark && *mark;
        const bool is_first = !summary->has_elements;
        const bool breaks = in_line == 0 || (!is_first && value != summary->last_mark);

        count = count_alike(s, mark, rt_smaller(n - done, s->line - in_line));
        s->operation->scan(&(struct rt_stretch){to + next * s->size, from + next * s->size, count,
                                                s->direction, s->size, summary->total,
                                                is_first || breaks, s->identity});
        if (is_first)
            summary->first_mark = value;
        summary->last_mark = value;
        summary->has_elements = true;
        summary->is_unbroken &= !breaks;
        if (summary->is_unbroken)
            s->n_continuing += count;
        in_line = in_line + count < s->line ? in_line + count : 0;
    }
}

/* The summary of all runs before this rank's, made in "all"; or NULL if they are empty. */
static const struct summary *fold_earlier(const struct scan *s, char *all, size_t each, int own)
{
    const struct summary *earlier = NULL;

    for (int turn = s->direction > 0 ? 0 : rt_world.size - 1; turn != own;
         turn += (int)s->direction) {
        struct summary *next = (struct summary *)(all + each * (size_t)turn);

        if (!next->has_elements)
            continue;
        if (earlier && next->is_unbroken && next->first_mark == earlier->last_mark)
            s->operation->prepend(next->total, 1, earlier->total, s->size);
        earlier = next;
    }
    return earlier;
}

static void carry(const struct scan *s, struct rt_portion *result, size_t summary_size)
{
    const struct rt_split *split = result->split;
    char *all = rt_split_gather(split, s->summary, summary_size);
    const struct summary *earlier =
        fold_earlier(s, all, summary_size, rt_split_turn(split, rt_world.rank));
    const bool continues = earlier && earlier->last_mark == s->summary->first_mark;
    const int64_t start = s->direction > 0 ? split->first : split->end - 1;
    const int64_t first = s->direction > 0 ? start : split->end - s->n_continuing;

    for (int64_t at = first, n = 0; continues && at < first + s->n_continuing; at += n) {
        n = rt_smaller(rt_portion_piece_size(result, at), first + s->n_continuing - at);

        char *piece = rt_portion_read(result, at, n);

        s->operation->prepend(piece, n, earlier->total, s->size);
        if (s->identity && at <= start && start < at + n)
            memcpy(piece + (size_t)(start - at) * s->size, earlier->total, s->size);
        rt_portion_write(result, at, n);
    }
    free(all);
}

static bool must_take_turns(const struct scan *s, const struct rt_split *split,
                            const struct rt_slice *array)
{
    const bool rounds = array->type == RT_TYPE_REAL || array->type == RT_TYPE_COMPLEX;

    for (int turn = 0; rt_world.is_reproducible && rounds && split->starts && turn < rt_world.size;
         turn++)
        if (s->line > 0 && split->starts[turn] % s->line != 0)
            return true;
    return false;
}

/* Hand the summary on from the run that is scanned "first"th, and from those up to "end". */
static void pass_turns(const struct scan *s, const struct rt_split *split, int first, int end,
                       size_t summary_size)
{
    for (int n = first; n < end; n++)
        rt_broadcast_from(rt_split_turn(split, s->direction > 0 ? n : rt_world.size - 1 - n),
                          s->summary, summary_size);
}

static void scan_slices(struct scan *s, const struct rt_slice *result, const struct rt_slice *array,
                        const struct rt_slice *segment)
{
    const size_t summary_size =
        sizeof *s->summary + (size_t)rt_round_up((int64_t)s->size, alignof(struct summary));
    struct rt_split split = rt_split_slice(array->cutout.storage ? array : result, 1,
                                           result->cutout.storage || array->cutout.storage ||
                                               (segment && segment->cutout.storage));
    struct rt_portion from = rt_portion_fetch(array, &split);
    struct rt_portion marks = segment ? rt_portion_fetch(segment, &split) : (struct rt_portion){0};
    struct rt_portion to = rt_portion_new(result, &split);
    const bool takes_turns = must_take_turns(s, &split, array);
    const int turn = rt_split_turn(&split, rt_world.rank);
    const int n_before = s->direction > 0 ? turn : rt_world.size - 1 - turn;

    s->summary = rt_allocate_zeroed(1, summary_size);
    s->summary->is_unbroken = true;
    if (takes_turns)
        pass_turns(s, &split, 0, n_before, summary_size);
    for (int64_t done = 0, n = 0; (n = rt_portion_piece_size(&to, split.first + done)) > 0;
         done += n) {
        const int64_t at = s->direction > 0 ? split.first + done : split.end - done - n;

        scan_piece(s, at, n, rt_portion_room(&to, at, n), rt_portion_read(&from, at, n),
                   segment ? rt_portion_read(&marks, at, n) : NULL);
        rt_portion_write(&to, at, n);
    }
    rt_portion_free(&from);
    rt_portion_free(&marks);
    if (takes_turns)
        pass_turns(s, &split, n_before, rt_world.size - 1, summary_size);
    else if (split.starts)
        carry(s, &to, summary_size);
    rt_portion_store(&to);
    rt_split_free(&split);
    free(s->summary);
}

void rt_library_scan(const struct rt_actual *result, const struct rt_actual *array,
                     const struct rt_actual *segment, const struct rt_datum *dim,
                     const struct rt_datum *operation, const struct rt_datum *is_suffix,
                     const struct rt_datum *is_exclusive, const struct rt_datum *identity)
{
    const bool is_backward = rt_datum_integer(is_suffix);
    const char *name = is_backward ? "a suffix scan" : "a prefix scan";
    struct rt_slice slices[] = {rt_slice_of(result), rt_slice_of(array),
                                rt_slice_of(segment ? segment : array)};
    struct scan s = {.operation = rt_operation_find(operation, &slices[1]),
                     .size = slices[1].cutout.shape.element_size,
                     .mark_size = slices[2].cutout.shape.element_size,
                     .direction = is_backward ? -1 : 1,
                     .identity = rt_datum_integer_or(is_exclusive, 0) ? identity->address : NULL};

    rt_slice_check_shape(&slices[1], &slices[0], name);
    rt_slice_check_shape(&slices[1], &slices[2], name);
    for (size_t v = 0; v < sizeof slices / sizeof *slices; v++)
        s.line = rt_slice_lead_with(&slices[v], dim, name);
    scan_slices(&s, &slices[0], &slices[1], segment ? &slices[2] : NULL);
}
