/* Replicated arrays that a partitioned nest assigns. Each rank changes its own copy, and the
 * changes are merged afterwards.
 */
#ifndef CP_MERGED_H
#define CP_MERGED_H

#include "cp/place.h"

/* Add to the band's "edges" and fill in its "merged". Return false if there is an obstacle. */
bool merged_find(const struct placement *placement, struct band *band);
/* The sections that hold what the nest writes of them, or NULL if there is an obstacle. */
GPtrArray *merged_sections(struct nest *nest);

#endif
