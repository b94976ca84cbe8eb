/* Evenly spaced samples of the sorted runs give the splitters. A sample ends with its position, so
 * that equal records spread over the ranks too.
 */
#include "rt/library/deal.h"

#include "rt/base/message.h"
#include "rt/base/world.h"
#include "rt/library/record.h"

#include <string.h>

/* Samples for each rank, on average. A run ends up too long by at most the ranks' number over this.
 */
enum { SAMPLES = 256 };

struct rt_records rt_records_new(int64_t n, int words)
{
    const size_t size = (size_t)(n * words) * sizeof(uint64_t);
    struct rt_records records = {{rt_pages_new(size), rt_pages_new(size)}, NULL, n, words};

    records.items = (uint64_t *)records.pages[0].data;
    return records;
}

void rt_records_free(struct rt_records *records)
{
    rt_pages_free(&records->pages[0]);
    rt_pages_free(&records->pages[1]);
}

static struct rt_records sorted_samples(const struct rt_records *own, const struct rt_split *split)
{
    const int64_t total = rt_split_total(split);
    const int64_t spacing = rt_divide_up(total, (int64_t)SAMPLES * rt_world.size);
    struct rt_records samples = rt_records_new(rt_divide_up(total, spacing), own->words + 1);

    for (int64_t at = rt_round_up(split->first, spacing); at < split->end; at += spacing) {
        uint64_t *sample = samples.items + at / spacing * samples.words;

        memcpy(sample, own->items + (at - split->first) * own->words,
               (size_t)own->words * sizeof *sample);
        sample[own->words] = (uint64_t)at;
    }
    rt_overlay_all(samples.items, (size_t)(samples.n * samples.words) * sizeof *samples.items);
    rt_records_sort(samples.items, (uint64_t *)samples.pages[1].data, samples.n, samples.words);
    return samples;
}

/* Where this rank's records for each turn start, and the last end. */
static int64_t *find_cuts(const struct rt_records *own, const struct rt_split *split)
{
    struct rt_records samples = sorted_samples(own, split);
    int64_t *cuts = rt_allocate_zeroed((size_t)rt_world.size + 1, sizeof *cuts);

    for (int turn = 1; turn < rt_world.size; turn++) {
        const uint64_t *splitter = samples.items + samples.n * turn / rt_world.size * samples.words;

        cuts[turn] = rt_clamp((int64_t)splitter[own->words] - split->first,
                              rt_records_count_below(own->items, own->n, own->words, splitter, 0),
                              rt_records_count_below(own->items, own->n, own->words, splitter, 1));
    }
    cuts[rt_world.size] = own->n;
    rt_records_free(&samples);
    return cuts;
}

/* Send the bytes from "cuts[t]" to "cuts[t + 1]" units to turn t, and receive by "starts" alike. */
static void exchange(const struct rt_split *split, size_t unit, const void *from,
                     const int64_t *cuts, void *to, const int64_t *starts)
{
    MPI_Request *requests = rt_allocate(2 * (size_t)rt_world.size * sizeof(MPI_Request));
    int n_requests = 0;

    for (int turn = 0; turn < rt_world.size; turn++) {
        const int peer = rt_split_turn(split, turn);
        const char *outgoing = (const char *)from + unit * (size_t)cuts[turn];
        char *incoming = (char *)to + unit * (size_t)starts[turn];
        const size_t n_out = unit * (size_t)(cuts[turn + 1] - cuts[turn]);
        const size_t n_in = unit * (size_t)(starts[turn + 1] - starts[turn]);

        if (peer == rt_world.rank)
            memcpy(incoming, outgoing, n_in);
        if (peer != rt_world.rank && n_in > 0)
            rt_receive(incoming, n_in, peer, &requests[n_requests++]);
        if (peer != rt_world.rank && n_out > 0)
            rt_send(outgoing, n_out, peer, &requests[n_requests++]);
    }
    while (n_requests > 0)
        rt_wait(&requests[--n_requests]);
    free(requests);
}

/* Where the records from each turn will start, and the last end. */
static int64_t *find_starts(const struct rt_split *split, const int64_t *cuts)
{
    const size_t n = (size_t)rt_world.size;
    int64_t *starts = rt_allocate_zeroed(3 * (n + 1), sizeof *starts);
    int64_t *counts = starts + n + 1;
    int64_t *one_each = counts + n + 1;

    for (size_t turn = 0; turn < n; turn++) {
        counts[turn] = cuts[turn + 1] - cuts[turn];
        one_each[turn + 1] = one_each[turn] + 1;
    }
    exchange(split, sizeof *counts, counts, one_each, starts + 1, one_each);
    for (size_t turn = 0; turn < n; turn++)
        starts[turn + 1] += starts[turn];
    return starts;
}

void rt_records_deal(struct rt_records *records, const struct rt_split *split)
{
    int64_t *cuts = find_cuts(records, split);
    int64_t *starts = find_starts(split, cuts);
    struct rt_records dealt = rt_records_new(starts[rt_world.size], records->words);

    rt_pages_free(&records->pages[1]);
    exchange(split, (size_t)dealt.words * sizeof *dealt.items, records->items, cuts, dealt.items,
             starts);
    rt_records_free(records);
    dealt.items = rt_records_merge(dealt.items, (uint64_t *)dealt.pages[1].data, starts,
                                   rt_world.size, dealt.words);
    rt_pages_free(&dealt.pages[dealt.items == (uint64_t *)dealt.pages[0].data]);
    *records = dealt;
    free(cuts);
    free(starts);
}
