/* A section of a distributed array, passed through a buffer of bounded size in Fortran order. */
#ifndef RT_FORTRAN_SECTION_H
#define RT_FORTRAN_SECTION_H

#include "rt/array.h"
#include "rt/fortran/datum.h"

struct rt_section {
    struct rt_array *array;
    const struct rt_datum *element; /* without an address */
    int rank;                       /* of the array */
    struct rt_triplet {
        int64_t first, last, step;
    } axes[RT_MAX_RANK];
};

/* Consecutive elements of a section, in the form that rt_array_gather and rt_array_scatter take. */
struct rt_slab {
    struct rt_array *array;
    const struct rt_datum *element;
    struct rt_box box;
    int64_t step[RT_MAX_RANK];
    int64_t count;
    void *buffer; /* room for the elements */
};

typedef void rt_slab_visitor(const struct rt_slab *slab, void *user);

int64_t rt_section_count(const struct rt_section *section);
void rt_section_for_each_slab(const struct rt_section *section, rt_slab_visitor *visit, void *user);

#endif
