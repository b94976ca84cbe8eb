/* An array as its directives spread it over the processors that exist, whatever its storage does.
 */
#ifndef RT_LOCAL_SPREAD_H
#define RT_LOCAL_SPREAD_H

#include "rt/data/description.h"
#include "rt/local.h"

/* A processor has a coordinate, from 0, on each axis of the template. */
struct rt_spread {
    /* Of the elements, numbered from 0. The axes have their true counts of processors and steps. */
    struct rt_placement placement;
    struct rt_array_spec
        spec;                /* of the copy on the processors with coordinate 0 where it is free */
    struct rt_tiling tiling; /* of that copy */
    int64_t lower[RT_MAX_RANK];
    bool is_everywhere; /* it is replicated, with no directive */
};

struct rt_spread rt_spread_new(const struct rt_placement *placement,
                               const struct rt_shape *numbers);
/* The same for a part, with its bounds and declared shadows. Release both with rt_tiling_free. */
struct rt_spread rt_spread_of_part(const struct rt_part *part);

/* The spread of the subject. "own" is for one that is made now, and is then to be released. */
const struct rt_spread *rt_spread_of(struct rt_subject subject, struct rt_spread *own);
/* The spread of the array whose local part starts at "address", or NULL. */
const struct rt_spread *rt_lent_spread(const void *address);

/* How a template axis is cut, in positions from 0. Free its ranges. */
struct rt_cut rt_spread_template_cut(const struct rt_spread *spread, int along);
int rt_spread_rank_at(const struct rt_spread *spread, const int64_t *coordinates);
/* Return whether the rank is one of the template's processors. */
bool rt_spread_coordinates(const struct rt_spread *spread, int rank, int64_t *coordinates);
/* How many copies there are of each element, and how far copy number "copy" is from the first. */
int rt_spread_n_copies(const struct rt_spread *spread);
int rt_spread_copy_offset(const struct rt_spread *spread, int copy);

/* Set "along" to the distributed axes of the template, and return how many there are. */
int rt_spread_processor_axes(const struct rt_spread *spread, int *along);

/* The blocks of element numbers that a rank holds along each axis. A block's "coordinate" is the
 * local position, from 0, of its first element.
 */
struct rt_holding {
    struct rt_cut cuts[RT_MAX_RANK];
    int64_t extents[RT_MAX_RANK];
};

struct rt_holding rt_spread_holding(const struct rt_spread *spread, int rank);
void rt_holding_free(struct rt_holding *holding);
/* The local position, from 0, of an element number on an axis, and the reverse; or -1. */
int64_t rt_holding_position(const struct rt_holding *holding, int axis, int64_t number);
int64_t rt_holding_number(const struct rt_holding *holding, int axis, int64_t position);
/* Set the first index, the last and the step. Return whether they give just what is held. */
bool rt_holding_triplet(const struct rt_holding *holding, int axis, int64_t lower,
                        int64_t *triplet);
/* This rank's, if the spread is that of a local part; else NULL. */
const struct rt_holding *rt_lent_holding(const struct rt_spread *spread);

/* A DIM argument, from 0. */
int rt_checked_dim(const struct rt_datum *dim, int rank, const char *inquiry);

#endif
