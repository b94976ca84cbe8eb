/* Ledgers outlive their loops, and only the blocks that a loop has used are visited and emptied. */
#include "rt/irregular/ledger.h"

#include "rt/base/list.h"

struct rt_ledger *rt_ledger_open(int number, const struct rt_storage *storage,
                                 const struct rt_reduction *combination)
{
    static RT_LIST(struct rt_ledger *) ledgers;
    const size_t count = storage->pages.size / storage->shape.element_size;
    const size_t n_blocks = count / RT_TALLY_BLOCK + 1;
    const size_t tally_bytes =
        n_blocks * RT_TALLY_BLOCK * (size_t)rt_tallies_each(combination) * sizeof(struct rt_tally);

    while (ledgers.n <= (size_t)number)
        RT_PUSH(ledgers, rt_allocate_zeroed(1, sizeof(struct rt_ledger)));

    struct rt_ledger *ledger = ledgers.items[number];

    if (ledger->pages.size < tally_bytes + n_blocks) {
        rt_pages_free(&ledger->pages);
        ledger->pages = rt_pages_new(tally_bytes + n_blocks);
    }
    ledger->elements = *combination;
    ledger->elements.data = storage->pages.data;
    ledger->elements.count = (int64_t)count;
    ledger->tallies = (struct rt_tally *)ledger->pages.data;
    ledger->is_used = (bool *)ledger->pages.data + tally_bytes;
    return ledger;
}

void rt_ledger_close(struct rt_ledger *ledger)
{
    const struct rt_reduction *all = &ledger->elements;
    const int64_t size = (int64_t)rt_reduce_number_size(all);
    struct rt_reduction block = *all;

    for (int64_t first = 0; first < all->count; first += RT_TALLY_BLOCK) {
        if (!ledger->is_used[first / RT_TALLY_BLOCK])
            continue;
        ledger->is_used[first / RT_TALLY_BLOCK] = false;
        block.data = (char *)all->data + first * size;
        block.count = rt_smaller(RT_TALLY_BLOCK, all->count - first);
        rt_tallies_settle(&block, rt_ledger_at(ledger, first));
    }
}
