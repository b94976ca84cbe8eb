/* Parallel loops that cannot be fused, because one reads what another writes at a distance, but
 * that can follow one another through a tile a few rows apart.
 */
#ifndef CP_CHAIN_H
#define CP_CHAIN_H

#include "cp/region.h"

/* Whether the group is one parallel kernel that needs no scratch. */
bool chain_admits(const struct group *group);
/* Set "is_chained" in the region's groups. */
void chain_groups(const struct region *region);

#endif
