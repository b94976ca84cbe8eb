/* A tally for each local element of an array that an irregular loop sums or multiplies into. */
#ifndef RT_IRREGULAR_LEDGER_H
#define RT_IRREGULAR_LEDGER_H

#include "rt/data/storage.h"
#include "rt/irregular.h"

struct rt_ledger {
    struct rt_reduction elements; /* all that the storage holds */
    struct rt_tally *tallies;
    bool *is_used; /* by block */
    struct rt_pages pages;
};

/* An empty one. Those in use at once have different "number"s, from 0. */
struct rt_ledger *rt_ledger_open(int number, const struct rt_storage *storage,
                                 const struct rt_reduction *combination);
/* Combine the elements with their tallies. */
void rt_ledger_close(struct rt_ledger *ledger);

static inline struct rt_tally *rt_ledger_at(const struct rt_ledger *ledger, int64_t element)
{
    return &ledger->tallies[element * rt_tallies_each(&ledger->elements)];
}

static inline void rt_ledger_take(const struct rt_ledger *ledger, int64_t element, const void *term)
{
    const struct rt_reduction *all = &ledger->elements;
    union {
        double wide;
        float narrow;
    } real;

    ledger->is_used[(uint64_t)element / RT_TALLY_BLOCK] = true;
    if (rt_tallies_each(all) > 1 || all->kind > (int)sizeof real.wide) {
        rt_tallies_take_from(all, rt_ledger_at(ledger, element), term);
        return;
    }
    if (all->kind == sizeof real.wide)
        __builtin_memcpy(&real.wide, term, sizeof real.wide);
    else
        __builtin_memcpy(&real.narrow, term, sizeof real.narrow);
    rt_tally_add(&ledger->tallies[element],
                 all->kind == sizeof real.wide ? real.wide : real.narrow);
}

#endif
