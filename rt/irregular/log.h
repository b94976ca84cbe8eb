/* Stores into remote elements, which travel in batches while the loop runs. */
#ifndef RT_IRREGULAR_LOG_H
#define RT_IRREGULAR_LOG_H

#include "rt/irregular.h"
#include "rt/irregular/ledger.h"
#include "rt/irregular/space.h"

/* Collective. "first" is the offset of position 0, and "channel" tells a loop's logs apart. On
 * channel 0 every rank makes all the stores, so none is sent. If "iteration" is given, an element
 * keeps the store that was made under its highest value.
 */
struct rt_log *rt_log_new(const struct rt_space *space, int64_t first, const int64_t *iteration,
                          int channel, const char *where);
/* Before the first store: every value is a term for the ledger, which is closed with the log. */
void rt_log_keep_tallies(struct rt_log *log, struct rt_ledger *ledger);
/* Collective, in this order for all logs of a loop. The second delivers every store, and frees. */
void rt_log_close(struct rt_log *log);
void rt_log_drain(struct rt_log *log);

#endif
