/* The placement that a storage keeps, with its align target resolved. */
#ifndef RT_DATA_DESCRIPTION_H
#define RT_DATA_DESCRIPTION_H

#include "rt/data/cutout.h"
#include "rt/placement.h"

struct rt_description {
    struct rt_array_spec spec; /* follows from the placement */
    struct rt_placement placement;
    /* Storages with the same number lie on one template that may be redistributed; or 0. */
    int64_t family;
    struct rt_storage *storage;
    struct rt_description *next, **link; /* in rt_families, if it has one */
};

extern struct rt_description *rt_families;

/* It has maps of its own, and no storage yet. */
struct rt_description *rt_description_new(const struct rt_array_spec *spec,
                                          const struct rt_placement *placement, int64_t family);
void rt_description_free(struct rt_description *description);

/* Where the numbers of a cutout lie. Its maps are the storage's. */
struct rt_placement rt_placement_of(const struct rt_cutout *cutout);
/* The same for indices that start at "lower". */
struct rt_placement rt_placement_from(const struct rt_cutout *cutout, const int64_t *lower);
/* Give "spec" the axes that follow from a placement without a target. */
void rt_placement_apply(const struct rt_placement *placement, struct rt_array_spec *spec);

#endif
