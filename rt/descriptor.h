/* gfortran's descriptor of a replicated array: an allocatable, a pointer or an assumed shape.
 *
 * Element (i, j, ...) lies (offset + i * dim[0].stride + j * dim[1].stride + ...) * span bytes
 * from "data". There are structs for each rank. The functions take a pointer to any of them.
 */
#ifndef RT_DESCRIPTOR_H
#define RT_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* libgfortran's codes. */
enum rt_type_code {
    RT_TYPE_INTEGER = 1,
    RT_TYPE_LOGICAL,
    RT_TYPE_REAL,
    RT_TYPE_COMPLEX,
    RT_TYPE_DERIVED,
    RT_TYPE_CHARACTER
};

struct rt_dtype {
    size_t element_size;
    int version;
    signed char rank, type;
    short attribute;
};

struct rt_dim {
    int64_t stride, lower, upper;
};

#define RT_DESCRIPTOR(name, qualifier, rank)                                                       \
    struct name##rank {                                                                            \
        void *qualifier data; /* the first element; NULL if not allocated or associated */         \
        int64_t offset;                                                                            \
        struct rt_dtype dtype;                                                                     \
        int64_t span;                                                                              \
        struct rt_dim dim[rank];                                                                   \
    }

/* Only the elements of a pointer may be those of another variable. */
#define RT_DESCRIPTORS(rank)                                                                       \
    RT_DESCRIPTOR(rt_descriptor, restrict, rank);                                                  \
    RT_DESCRIPTOR(rt_pointer, , rank)

RT_DESCRIPTORS(1);
RT_DESCRIPTORS(2);
RT_DESCRIPTORS(3);
RT_DESCRIPTORS(4);
RT_DESCRIPTORS(5);
RT_DESCRIPTORS(6);
RT_DESCRIPTORS(7);

/* Whether the elements follow one another in Fortran order. */
bool rt_is_contiguous(const void *descriptor);
/* Whether both describe the same elements, at least one, in the same order. */
bool rt_same_elements(const void *pointer, const void *target);

/* The elements in Fortran order: "data" itself if they are contiguous or absent. Otherwise a copy,
 * which is also stored in "*copy" for the caller to free.
 */
void *rt_pack(const void *descriptor, void **copy);
/* Store a copy back. "copy" may be NULL. */
void rt_unpack(const void *descriptor, const void *copy);
/* Set "result" to describe the same elements with the size of one as its span, and to be contiguous
 * if that is asked for. Where it takes a copy, that is as for rt_pack.
 */
void rt_redescribe(void *result, const void *descriptor, bool contiguous, void **copy);

/* Collective. rt_adopt (rt/alone.h) for the elements. "descriptor" may be NULL. */
void rt_adopt_described(const void *descriptor);

#endif
