/* Which parts of an array's shadows still equal their owners' values. All ranks keep equal lists.
 */
#ifndef RT_DATA_FRESH_H
#define RT_DATA_FRESH_H

#include "rt/base/region.h"

/* Each tile holds current values at "distance" from those of its elements that are in "points". */
struct rt_fresh {
    struct rt_patch points;
    int distance[RT_MAX_RANK];
};

struct rt_fresh_list {
    RT_LIST(struct rt_fresh) entries;
};

void rt_fresh_add(struct rt_fresh_list *list, int rank, const struct rt_fresh *fresh);
void rt_fresh_spoil(struct rt_fresh_list *list, int rank, const struct rt_patch *written);
/* Remove from "wanted" what the shadows of "tile" hold already. */
void rt_fresh_discount(const struct rt_fresh_list *list, const struct rt_box *tile,
                       struct rt_region *wanted);

#endif
