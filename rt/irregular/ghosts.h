/* The ghosts of one indirect array in one loop: which they are, where they lie, and their journeys.
 *
 * If a rank's tiles do not lie in the array's space, its own elements are ghosts too.
 */
#ifndef RT_IRREGULAR_GHOSTS_H
#define RT_IRREGULAR_GHOSTS_H

#include "rt/base/message.h"
#include "rt/irregular.h"
#include "rt/irregular/runs.h"
#include "rt/irregular/space.h"

/* Bytes that one message holds, and where they lie on this rank. */
struct rt_parcel {
    int peer;
    bool is_written; /* the rank with the ghosts may change them */
    struct rt_runs runs;
    char *buffer; /* for sending; made when it is first needed */
    MPI_Request request;
};

struct rt_parcels {
    RT_LIST(struct rt_parcel) list; /* by ascending peer */
};

struct rt_ghosts {
    struct rt_space space;
    struct rt_pages marks;
    int8_t *marked_pages;
    int8_t strays[2]; /* the second is set if a remote element is marked as written */

    struct rt_parcels borrowed, lent;
    bool is_packed;
    struct rt_pages memory; /* for the ghosts, unless they lie in the storage */
    struct rt_pages before;
    int64_t version; /* of the storage, whose values the ghosts hold; or 0 */
};

/* Start with no marks. A zeroed struct may be cleared or freed. */
void rt_ghosts_clear(struct rt_ghosts *ghosts, const struct rt_space *space);
void rt_ghosts_free(struct rt_ghosts *ghosts);
void rt_ghosts_mark_all(struct rt_ghosts *ghosts);
/* Collective. Make the marked elements ghosts, and tell their owners. */
void rt_ghosts_request(struct rt_ghosts *ghosts);

/* The memory that the runs of "borrowed" are in. */
char *rt_ghosts_memory(const struct rt_ghosts *ghosts);

/* Collective, each. Between the two halves of a pair only other arrays may be used. */
void rt_ghosts_start_loading(struct rt_ghosts *ghosts, const struct rt_indirect *indirect);
void rt_ghosts_finish_loading(struct rt_ghosts *ghosts, const struct rt_indirect *indirect);
void rt_ghosts_start_returning(struct rt_ghosts *ghosts, const struct rt_indirect *indirect);
void rt_ghosts_finish_returning(struct rt_ghosts *ghosts, const struct rt_indirect *indirect);

#define RT_FOR_PARCELS(parcel, parcels)                                                            \
    for (struct rt_parcel *parcel = (parcels).list.items, /* NOLINT */                             \
             *parcel##_end = parcel ? parcel + (parcels).list.n : NULL;                            \
         parcel != parcel##_end; parcel++)

#endif
