/* Moving boxes of a slice between the ranks that own them and the ranks that work on them. */
#ifndef RT_LIBRARY_CLAIM_H
#define RT_LIBRARY_CLAIM_H

#include "rt/library/slice.h"

/* A rank works on a box, which it keeps at "place" of a memory of its own. */
struct rt_claim {
    int rank;
    struct rt_box box;
    struct rt_place place;
};

/* Every rank lists the claims of all, in one order. */
typedef RT_LIST(struct rt_claim) rt_claims;

/* Collective. A rank whose "memory" is the slice's own works in place. */
void rt_claims_fetch(const rt_claims *claims, const struct rt_slice *slice, char *memory);
void rt_claims_store(const rt_claims *claims, const struct rt_slice *slice, char *memory);

void rt_copy_box(const struct rt_shape *shape, const struct rt_box *box, char *to,
                 const struct rt_place *to_place, const char *from,
                 const struct rt_place *from_place);

#endif
