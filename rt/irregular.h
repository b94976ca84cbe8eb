/* Running loops whose subscripts are known only at run time.
 *
 * The iterations are the points of a group with one kernel. An INDIRECT array is one that they use
 * anywhere: it is addressed as if the rank held all of it, and the remote elements that the rank
 * uses are its GHOSTS. INSPECTORS, slices of the loop, mark them. Each may read the ghosts that
 * earlier ones marked. The SCHEDULE that results is kept until an input of the inspectors changes.
 *
 *     struct rt_irregular_run *run = rt_irregular_begin(&loop);
 *     for (const struct rt_stint *stint; (stint = rt_irregular_next(run));)
 *         switch (stint->version) { ... }
 *
 * Every rank passes the same description. It need only last until the loop ends.
 */
#ifndef RT_IRREGULAR_H
#define RT_IRREGULAR_H

#include "rt/group.h"
#include "rt/merge.h"
#include "rt/tally.h"

enum rt_treatment {
    RT_GATHER,         /* only read */
    RT_UPDATE,         /* fetched, and the bytes that the loop changes go back to their owners */
    RT_ACCUMULATE,     /* each ghost collects its updates, and the owner combines the ghosts */
    RT_STORE,          /* whole elements are written, each by one iteration, and travel in a log */
    RT_STORE_IN_ORDER, /* the same by any iterations, of which the last wins */
    RT_TALLY           /* what is stored is a term or a factor, which the owner adds to a tally */
};

struct rt_member_bytes {
    int64_t offset, size;
};

struct rt_indirect {
    enum rt_treatment treatment;
    struct rt_array *array;
    uint64_t inspectors;             /* bit k - 1 if inspector k marks it; none for all of it */
    struct rt_reduction combination; /* RT_ACCUMULATE, RT_TALLY: without "data" and "count" */
    /* RT_ACCUMULATE into structures: the members that hold the numbers. The rest may be read. */
    int n_members;
    const struct rt_member_bytes *members;
};

/* Replicated data that the inspectors read. "data" may be NULL. */
struct rt_input {
    const void *data;
    int64_t bytes;
    bool is_array;
};

/* A mapped array that the inspectors read. Bit m of "members" stands for the m-th component of a
 * structure, and the last bit also for all later ones.
 */
struct rt_index_array {
    struct rt_array *array;
    uint64_t members;
};

/* Collective. Between these, only the members that have been named change. "array" may be NULL. */
void rt_array_begin_changing(struct rt_array *array, uint64_t members);
void rt_array_end_changing(struct rt_array *array);

struct rt_irregular {
    struct rt_site **site; /* a static variable that starts as NULL */
    /* Without an anchor array, its one axis is shared out evenly. */
    const struct rt_group *group;
    bool has_hidden_inputs; /* so that every run must be inspected */
    int64_t step;           /* along the one axis of the grid, if the loop has a scout; else 0 */
    /* 1 or -1 for a serial loop along the grid's one axis. The tiles take turns, and pass "carried"
     * on. Without an anchor, every rank runs all iterations and drops the stores that are remote.
     */
    int direction;

    int n_indirects, n_inputs, n_index_arrays, n_carried;
    const struct rt_value *carried;
    const struct rt_indirect *indirects;
    const struct rt_input *inputs;
    const struct rt_index_array *index_arrays;
};

/* How a stint finds the elements of an indirect array. The OFFSET of an element is
 * sum(i[a] * stride[a]), and its POSITION is its offset less "first".
 */
struct rt_reach {
    struct rt_view view;
    int64_t first;
    uint64_t n_positions;
    size_t element_size;
    int64_t own_first; /* this many elements from this offset on are local, if not others too */
    uint64_t n_own;

    uint64_t *marks;       /* a bit for each position */
    int8_t *marked_pages;  /* a flag for each RT_MARKS_PER_PAGE of those */
    int8_t *strays;        /* where a mark tells that it was not local */
    char *packed;          /* the ghosts side by side; NULL if they lie in the view */
    const int64_t *before; /* for each word of "marks", the number of ghosts before it */
    struct rt_log *log;

    /* RT_TALLY: by element of the storage, of which "own_element" is the one at "own_first". */
    struct rt_tally *tallies;
    bool *is_tallied; /* by block */
    int64_t own_element;
};

/* The versions of a loop's code. Inspector k is version k, from 1. The SCOUT is a slice that
 * prefetches what the executor is about to use.
 */
enum { RT_PLAIN_EXECUTOR = 0, RT_PACKED_EXECUTOR = -1, RT_SCOUT = -2 };

struct rt_stint {
    int version;
    const struct rt_piece *piece;
    const struct rt_reach *reaches; /* one per indirect array */
    int64_t *iteration;             /* for RT_STORE_IN_ORDER: set it to a number that rises */
};

/* A static variable of a loop, which starts as zeros. */
struct rt_habit {
    int64_t n_short_runs; /* in a row, none of which could use a schedule again */
};

/* Collective. Whether to run the loop on every rank this time, an element at a time, as suits one
 * row of a sparse solve. If not, rt_irregular_begin must follow.
 */
bool rt_irregular_bypass(struct rt_habit *habit, int64_t n_iterations);

struct rt_irregular_run;

struct rt_irregular_run *rt_irregular_begin(const struct rt_irregular *loop);
/* The next stint of this rank, or NULL when the loop is done. */
const struct rt_stint *rt_irregular_next(struct rt_irregular_run *run);
/* The same for each thread of a team. */
const struct rt_stint *rt_irregular_share(struct rt_irregular_run *run);

/* ---- What generated code does with an offset ---- */

/* A reach is passed by address: in a large procedure the C compiler would copy it for each element.
 */
#define RT_ACCESSOR static inline __attribute__((always_inline))
#define rt_is_own(reach, ...) rt_is_own_in(&(reach), __VA_ARGS__)
#define rt_mark_read(reach, ...) rt_mark_read_in(&(reach), __VA_ARGS__)
#define rt_mark_written(reach, ...) rt_mark_written_in(&(reach), __VA_ARGS__)
#define rt_locate(reach, ...) rt_locate_in(&(reach), __VA_ARGS__)
#define rt_store(reach, ...) rt_store_in(&(reach), __VA_ARGS__)
#define rt_add_term(reach, ...) rt_add_term_in(&(reach), __VA_ARGS__)

enum { RT_MARKS_PER_WORD = 64, RT_MARKS_PER_PAGE = 1 << 15 };

RT_ACCESSOR bool rt_is_own_in(const struct rt_reach *reach, int64_t offset)
{
    return (uint64_t)(offset - reach->own_first) < reach->n_own;
}

/* Note that the loop reads the element. The result is a flag to set. */
RT_ACCESSOR void *rt_mark_read_in(const struct rt_reach *reach, int64_t offset, size_t size)
{
    uint64_t position = (uint64_t)(offset - reach->first);

    (void)size;
    if (!rt_is_own_in(reach, offset) && position < reach->n_positions) {
        reach->marks[position / RT_MARKS_PER_WORD] |= (uint64_t)1 << position % RT_MARKS_PER_WORD;
        reach->marked_pages[position / RT_MARKS_PER_PAGE] = 1;
    }
    return reach->strays;
}

RT_ACCESSOR void *rt_mark_written_in(const struct rt_reach *reach, int64_t offset, size_t size)
{
    return (int8_t *)rt_mark_read_in(reach, offset, size) + !rt_is_own_in(reach, offset);
}

/* The element, whether ghosts are packed or not. */
RT_ACCESSOR void *rt_locate_in(const struct rt_reach *reach, int64_t offset, size_t size)
{
    uint64_t position = (uint64_t)(offset - reach->first);

    if (!rt_is_own_in(reach, offset) && reach->packed && position < reach->n_positions) {
        uint64_t up_to = reach->marks[position / RT_MARKS_PER_WORD]
                         << ~position % RT_MARKS_PER_WORD;

        if ((int64_t)up_to < 0)
            return reach->packed +
                   (reach->before[position / RT_MARKS_PER_WORD] + __builtin_popcountll(up_to) - 1) *
                       (int64_t)size;
    }
    return (char *)reach->view.base + offset * (int64_t)size;
}

/* As rt_mark_read, but to prefetch the element, or what a walk along the array soon reaches. */
enum { RT_STREAM_BYTES = 1536 };
#define rt_scout(reach, offset, size)                                                              \
    (__builtin_prefetch(rt_locate(reach, offset, (reach).element_size)), &(int8_t){0})
#define rt_stream(reach, offset, size)                                                             \
    (__builtin_prefetch((char *)(reach).view.base + (offset) * (int64_t)(reach).element_size +     \
                        RT_STREAM_BYTES),                                                          \
     &(int8_t){0})

/* Stores that have not been sorted by owner yet. */
struct rt_log {
    uint64_t n_direct; /* as "n_own", for the stores that bypass the log */
    size_t n, capacity;
    int64_t *offsets, *iterations;
    char *values;
    const int64_t *iteration;
};

void rt_log_flush(struct rt_log *log);

/* The place for a value to be stored in the element. */
RT_ACCESSOR void *rt_store_in(const struct rt_reach *reach, int64_t offset, size_t size)
{
    struct rt_log *log = reach->log;

    if (__builtin_expect(log->n == log->capacity, 0))
        rt_log_flush(log);
    if ((uint64_t)(offset - reach->own_first) < log->n_direct)
        return (char *)reach->view.base + offset * (int64_t)size;

    size_t n = log->n++;

    if (log->iterations)
        log->iterations[n] = *log->iteration;
    log->offsets[n] = offset;
    return log->values + n * size;
}

enum { RT_TALLY_BLOCK = 64 }; /* elements */

/* For a sum of floats or doubles, which have "size" bytes: a local element needs no log. */
RT_ACCESSOR void rt_add_term_in(const struct rt_reach *reach, int64_t offset, double term,
                                size_t size)
{
    const uint64_t element = (uint64_t)(offset - reach->own_first + reach->own_element);

    if (rt_is_own_in(reach, offset)) {
        reach->is_tallied[element / RT_TALLY_BLOCK] = true;
        rt_tally_add(&reach->tallies[element], term);
    } else if (size == sizeof(float)) {
        *(float *)rt_store_in(reach, offset, size) = (float)term;
    } else {
        *(double *)rt_store_in(reach, offset, size) = term;
    }
}

/* The first of start, start + step, ... that does not come before "limit". */
static inline int64_t rt_first_within(int64_t start, int64_t step, int64_t limit)
{
    return start + (limit - start + step + (step > 0 ? -1 : 1)) / step * step;
}

#endif
