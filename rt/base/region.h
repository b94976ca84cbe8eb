/* Sets of array elements, as boxes with component masks. */
#ifndef RT_BASE_REGION_H
#define RT_BASE_REGION_H

#include "rt/base/box.h"
#include "rt/base/list.h"
#include "rt/group.h"

struct rt_patch {
    struct rt_box box;
    rt_components components;
};

/* No component of an element is in two patches. */
struct rt_region {
    int rank;
    RT_LIST(struct rt_patch) patches;
};

void rt_region_add(struct rt_region *region, const struct rt_patch *patch);
void rt_region_remove(struct rt_region *region, const struct rt_patch *patch);
/* Join patches that together make one. */
void rt_region_simplify(struct rt_region *region);

/* Consecutive components. */
struct rt_span {
    int first, n;
};

/* Move the lowest run of components from "components" to "span". Return false if none is left. */
bool rt_take_span(rt_components *components, struct rt_span *span);

/* Append to "rest" the at most 2 * rank boxes that make up "box" without "hole", which meets it.
 * Return their number. Later axes are cut first, so that rows stay long.
 */
int rt_box_subtract(int rank, const struct rt_box *box, const struct rt_box *hole,
                    struct rt_box *rest);

#endif
