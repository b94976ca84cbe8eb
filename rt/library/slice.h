/* An operand as an array whose axes count from 0, whether it is distributed or replicated. */
#ifndef RT_LIBRARY_SLICE_H
#define RT_LIBRARY_SLICE_H

#include "rt/data/cutout.h"
#include "rt/library.h"

struct rt_slice {
    struct rt_cutout cutout; /* without a storage if it is replicated... */
    char *memory;            /* ...when this and "place" say where its indices lie */
    struct rt_place place;
    enum rt_type_code type;
    int kind;
};

struct rt_slice rt_slice_of(const struct rt_actual *actual);
int64_t rt_slice_extent(const struct rt_slice *slice, int axis);
int64_t rt_slice_size(const struct rt_slice *slice);
/* The place of an index in array element order. */
int64_t rt_slice_position(const struct rt_slice *slice, const int64_t *index);
/* End the program unless the two have one shape. "name" is the procedure's. */
void rt_slice_check_shape(const struct rt_slice *slice, const struct rt_slice *other,
                          const char *name);

/* Axis a becomes what axis "axes[a]" was. */
void rt_slice_permute(struct rt_slice *slice, const int *axes);
/* Put the axis DIM first, if "dim" is present, and return the length of a line along it, or else
 * the size.
 */
int64_t rt_slice_lead_with(struct rt_slice *slice, const struct rt_datum *dim, const char *name);
/* The line along the first axis that has "number" others before it. */
struct rt_slice rt_slice_line(const struct rt_slice *slice, int64_t number);

/* Visits the parts of a box that lie in one tile each, in the same order on all ranks:
 *
 *     for (struct rt_parts parts = rt_parts_begin(slice, &box); rt_parts_next(&parts);)
 *
 * A replicated slice has one part, which each rank takes for its own.
 */
struct rt_parts {
    struct rt_box box;
    int owner;

    const struct rt_slice *slice;
    struct rt_walk walk;
    bool is_over;
};

struct rt_parts rt_parts_begin(const struct rt_slice *slice, const struct rt_box *box);
bool rt_parts_next(struct rt_parts *parts);
/* Where a part of this rank's lies in rt_slice_memory. */
struct rt_place rt_parts_place(const struct rt_parts *parts);
char *rt_slice_memory(const struct rt_slice *slice);

/* Collective. Its elements may have been written. */
void rt_slice_changed(const struct rt_slice *slice);

#endif
