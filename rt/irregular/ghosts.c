/* From marks to parcels.
 *
 * Ghosts lie at their positions in the space, where the loop finds them at no cost, unless they are
 * so sparse that their pages would be mostly waste. Then they are packed.
 */
#include "rt/irregular/ghosts.h"

#include "rt/base/world.h"

#include <string.h>

enum {
    PAGE_BYTES = 4096,
    WASTE_FACTOR = 4,     /* pages may take this many times the ghosts' bytes, */
    SHARE_FACTOR = 4,     /* or this fraction of the rank's share of the array, */
    FREE_BYTES = 1 << 20, /* or this much */
    /* In a large array, a word of marks is filled if its gaps cost less than this for each mark. */
    RUN_BYTES = 16,
    LEAST_WORDS_TO_FILL = 1 << 10
};

/* What a rank asks of another. */
struct request {
    int64_t n_runs, is_written;
};

/* The marked positions, by owner. */
struct survey {
    struct rt_runs *wanted, *places; /* positions, and numbers among the ghosts */
    int64_t n_ghosts, n_pages, last_page;
};

static int64_t words_of(const struct rt_space *space)
{
    return space->n_positions / RT_MARKS_PER_WORD + 1;
}

static size_t pages_of(const struct rt_space *space)
{
    return (size_t)(space->n_positions / RT_MARKS_PER_PAGE) + 1;
}

/* The first word from "w" on that may hold marks, or one past the last. */
static int64_t next_word(const struct rt_ghosts *ghosts, int64_t w)
{
    enum { WORDS_PER_PAGE = RT_MARKS_PER_PAGE / RT_MARKS_PER_WORD };

    while (w < words_of(&ghosts->space) && !ghosts->marked_pages[w / WORDS_PER_PAGE])
        w += WORDS_PER_PAGE;
    return w;
}

static void free_parcels(struct rt_parcels *parcels)
{
    RT_FOR_PARCELS (parcel, *parcels) {
        free(parcel->runs.list.items);
        free(parcel->buffer);
    }
    free(parcels->list.items);
    *parcels = (struct rt_parcels){0};
}

static void forget_parcels(struct rt_ghosts *ghosts)
{
    free_parcels(&ghosts->borrowed);
    free_parcels(&ghosts->lent);
    rt_pages_free(&ghosts->memory);
    rt_pages_free(&ghosts->before);
    ghosts->is_packed = false;
    ghosts->version = 0;
}

void rt_ghosts_free(struct rt_ghosts *ghosts)
{
    forget_parcels(ghosts);
    rt_pages_free(&ghosts->marks);
    free(ghosts->marked_pages);
}

void rt_ghosts_clear(struct rt_ghosts *ghosts, const struct rt_space *space)
{
    rt_ghosts_free(ghosts);
    *ghosts =
        (struct rt_ghosts){.space = *space,
                           .marks = rt_pages_sparse((size_t)words_of(space) * sizeof(uint64_t)),
                           .marked_pages = rt_allocate_zeroed(pages_of(space), 1)};
}

void rt_ghosts_mark_all(struct rt_ghosts *ghosts)
{
    uint64_t *marks = (uint64_t *)ghosts->marks.data;
    int64_t last = words_of(&ghosts->space) - 1;

    memset(marks, -1, (size_t)last * sizeof *marks);
    marks[last] = ((uint64_t)1 << ghosts->space.n_positions % RT_MARKS_PER_WORD) - 1;
    memset(ghosts->marked_pages, 1, pages_of(&ghosts->space));
    ghosts->strays[1] = 1;
}

static void note_ghosts(struct survey *survey, const struct rt_space *space, int owner,
                        int64_t position, int64_t length)
{
    int64_t first_page = position * space->element_size / PAGE_BYTES;
    int64_t last_page = ((position + length) * space->element_size - 1) / PAGE_BYTES;

    rt_runs_add(&survey->wanted[owner], position, length);
    rt_runs_add(&survey->places[owner], survey->n_ghosts, length);
    survey->n_ghosts += length;
    survey->n_pages += last_page - rt_larger(first_page - 1, survey->last_page);
    survey->last_page = last_page;
}

/* Also remove the marks that need no ghost. */
static void survey_marks(struct survey *survey, const struct rt_ghosts *ghosts)
{
    const struct rt_space *space = &ghosts->space;
    uint64_t *marks = (uint64_t *)ghosts->marks.data;
    int64_t n_words = words_of(space);
    int64_t end = 0; /* of the stretch that "owner" has */
    int owner = -1;

    for (int64_t w = next_word(ghosts, 0); w < n_words; w = next_word(ghosts, w + 1)) {
        if (n_words > LEAST_WORDS_TO_FILL && w + 1 < n_words && marks[w] &&
            __builtin_popcountll(marks[w]) * (space->element_size + RUN_BYTES) >=
                RT_MARKS_PER_WORD * space->element_size)
            marks[w] = UINT64_MAX;
        for (uint64_t left = marks[w]; left;) {
            int bit = __builtin_ctzll(left);
            int64_t position = w * RT_MARKS_PER_WORD + bit;
            uint64_t gaps = ~(left >> bit);

            if (position >= end) {
                struct rt_stretch stretch = rt_space_stretch(space, position);

                owner = stretch.owner == rt_world.rank && space->is_in_place ? -1 : stretch.owner;
                end = position + stretch.length;
            }

            int64_t length =
                rt_smaller(gaps ? __builtin_ctzll(gaps) : RT_MARKS_PER_WORD, end - position);
            uint64_t run = UINT64_MAX >> (RT_MARKS_PER_WORD - length) << bit;

            left &= ~run;
            if (owner < 0)
                marks[w] &= ~run;
            else
                note_ghosts(survey, space, owner, position, length);
        }
    }
}

static void make_room(struct rt_ghosts *ghosts, const struct survey *survey)
{
    const struct rt_space *space = &ghosts->space;
    const uint64_t *marks = (const uint64_t *)ghosts->marks.data;
    int64_t all_bytes = space->n_positions * space->element_size;
    int64_t bytes = survey->n_ghosts * space->element_size;
    int64_t allowed = rt_larger(WASTE_FACTOR * bytes, all_bytes / rt_world.size / SHARE_FACTOR);

    ghosts->is_packed = survey->n_pages * PAGE_BYTES > rt_larger(allowed, FREE_BYTES);
    if (!ghosts->is_packed) {
        if (!space->is_in_place)
            ghosts->memory = rt_pages_sparse((size_t)all_bytes);
        if (4 * (survey->n_pages * PAGE_BYTES + space->n_own * space->element_size) > 3 * all_bytes)
            rt_pages_expect_dense(space->is_in_place ? &space->storage->pages : &ghosts->memory, 0,
                                  (size_t)all_bytes);
        return;
    }
    ghosts->memory = rt_pages_new((size_t)bytes);
    ghosts->before = rt_pages_sparse((size_t)words_of(space) * sizeof(int64_t));
    for (int64_t w = next_word(ghosts, 0), n = 0; w < words_of(space);
         w = next_word(ghosts, w + 1)) {
        ((int64_t *)ghosts->before.data)[w] = n;
        n += marks[w] ? __builtin_popcountll(marks[w]) : 0;
    }
}

char *rt_ghosts_memory(const struct rt_ghosts *ghosts)
{
    const struct rt_space *space = &ghosts->space;

    return ghosts->memory.data ? ghosts->memory.data : space->storage->pages.data + space->origin;
}

static void borrow(struct rt_ghosts *ghosts, int peer, const struct rt_runs *places)
{
    struct rt_parcel parcel = {
        .peer = peer, .request = MPI_REQUEST_NULL, .is_written = ghosts->strays[1]};
    int64_t size = ghosts->space.element_size;

    for (size_t r = 0; r < places->list.n; r++)
        rt_runs_add(&parcel.runs, places->list.items[r].start * size,
                    places->list.items[r].length * size);
    RT_PUSH(ghosts->borrowed.list, parcel);
}

static void lend(struct rt_ghosts *ghosts, int peer, const struct request *request,
                 const struct rt_interval *wanted)
{
    const struct rt_space *space = &ghosts->space;
    struct rt_parcel parcel = {
        .peer = peer, .request = MPI_REQUEST_NULL, .is_written = request->is_written};
    int64_t size = space->element_size;

    for (const struct rt_interval *run = wanted; run < wanted + request->n_runs; run++) {
        for (int64_t done = 0, length; done < run->length; done += length) {
            struct rt_stretch stretch =
                space->is_in_place
                    ? (struct rt_stretch){0, run->length, space->origin + run->start * size}
                    : rt_space_stretch(space, run->start + done);

            length = rt_smaller(stretch.length, run->length - done);
            rt_runs_add(&parcel.runs, stretch.byte, length * size);
        }
    }
    RT_PUSH(ghosts->lent.list, parcel);
}

static void tell_owners(struct rt_ghosts *ghosts, const struct rt_runs *wanted)
{
    int n = rt_world.size;
    struct request *asked = rt_allocate_zeroed(2 * (size_t)n, sizeof *asked);
    struct request *heard = asked + n;

    for (int peer = 0; peer < n; peer++)
        asked[peer] = (struct request){(int64_t)wanted[peer].list.n, ghosts->strays[1]};
    rt_all_to_all(asked, heard, sizeof *asked);
    RT_FOR_PARCELS (parcel, ghosts->borrowed)
        if (parcel->peer != rt_world.rank)
            rt_send(wanted[parcel->peer].list.items, RT_LIST_BYTES(wanted[parcel->peer].list),
                    parcel->peer, &parcel->request);
    for (int peer = 0; peer < n; peer++) {
        size_t bytes = (size_t)heard[peer].n_runs * sizeof(struct rt_interval);

        if (bytes > 0 && peer == rt_world.rank) {
            lend(ghosts, peer, &heard[peer], wanted[peer].list.items);
        } else if (bytes > 0) {
            struct rt_interval *runs = rt_allocate(bytes);
            MPI_Request request;

            rt_receive(runs, bytes, peer, &request);
            rt_wait(&request);
            lend(ghosts, peer, &heard[peer], runs);
            free(runs);
        }
    }
    RT_FOR_PARCELS (parcel, ghosts->borrowed)
        if (parcel->peer != rt_world.rank)
            rt_wait(&parcel->request);
    free(asked);
}

void rt_ghosts_request(struct rt_ghosts *ghosts)
{
    int n = rt_world.size;
    struct rt_runs *lists = rt_allocate_zeroed(2 * (size_t)n, sizeof *lists);
    struct survey survey = {lists, lists + n, .last_page = -1};

    forget_parcels(ghosts);
    survey_marks(&survey, ghosts);
    make_room(ghosts, &survey);
    for (int peer = 0; peer < n; peer++)
        if (survey.wanted[peer].total > 0)
            borrow(ghosts, peer, &(ghosts->is_packed ? survey.places : survey.wanted)[peer]);
    tell_owners(ghosts, survey.wanted);
    for (int l = 0; l < 2 * n; l++)
        free(lists[l].list.items);
    free(lists);
}
