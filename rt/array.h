/* Distributed arrays: on each rank, a list of rectangular tiles with shadows.
 *
 * Every function here is collective: all ranks call it with the same arguments.
 */
#ifndef RT_ARRAY_H
#define RT_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RT_MAX_RANK = 7 };

/* Inclusive bounds. */
struct rt_box {
    int64_t lo[RT_MAX_RANK], hi[RT_MAX_RANK];
};

enum rt_format { RT_WHOLE, RT_BLOCK, RT_CYCLIC, RT_GEN_BLOCK, RT_INDIRECT, RT_MULTI };

/* How one array axis lies on its template axis. All zero for a collapsed axis. */
struct rt_axis_mapping {
    enum rt_format format;
    int order;              /* which of the template's distributed axes it is, from 0 */
    int64_t lo, hi;         /* of the template axis */
    int64_t stride, offset; /* index i lies at stride * i + offset */
    int64_t block;          /* m of BLOCK(m) or CYCLIC(m), or 0 */
    int64_t processors;     /* extent of the ONTO axis, or 0; folded onto the ranks that exist */
    int64_t rank_step;      /* between those processors, if they are a section of an arrangement */
    const int32_t *map;     /* of GEN_BLOCK or INDIRECT; copied */
    int64_t map_size;
    bool is_exact;            /* the blocks of CYCLIC may not be widened */
    int shadow_lo, shadow_hi; /* a first guess: shadows grow when a loop needs more */
};

struct rt_array_spec {
    const char *name;
    int rank;
    size_t element_size;
    struct rt_box bounds;
    /* The first axis that is not a component axis is contiguous. Component axes, which are
     * undistributed and hold at most 64 elements together, come next, then the rest.
     */
    unsigned component_axes;
    struct rt_axis_mapping axes[RT_MAX_RANK];
    /* ONTO a section of processors. It counts only if there are as many ranks as processors. */
    struct rt_subset {
        int64_t n_processors, first; /* of the whole arrangement, or 0; from 0 */
    } subset;
};

struct rt_array;

/* Elements start as zero bytes, and take no memory until they are touched. */
struct rt_array *rt_array_new(const struct rt_array_spec *spec);
void rt_array_free(struct rt_array *array);
const struct rt_box *rt_array_bounds(const struct rt_array *array);

/* The same elements under other lower bounds, as a dummy argument sees them. Free it as any. */
struct rt_array *rt_array_alias(struct rt_array *array, const int64_t *lower);

/* An array, or a section of it. A step of 0 stands for the single subscript box.lo. */
struct rt_part {
    struct rt_array *array;
    bool is_section; /* if not, the rest is ignored */
    struct rt_box box;
    int64_t step[RT_MAX_RANK];
};

/* As rt_array_alias, for a part with steps of 1 and whole component axes. */
struct rt_array *rt_array_view(const struct rt_part *part, const int64_t *lower);
/* Copy between parts of one shape that do not overlap, from owner to owner. */
void rt_array_copy(const struct rt_part *to, const struct rt_part *from);

/* Replicated execution: all ranks read or write one element, through a small cache of blocks
 * that the owners broadcast. The result of rt_array_get lasts until the next call.
 */
const void *rt_array_get(struct rt_array *array, const int64_t *index);
void rt_array_put(struct rt_array *array, const int64_t *index, const void *value);

/* Copy the section box.lo:box.hi:step to or from a replicated buffer in Fortran order. */
void rt_array_gather(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                     void *buffer);
void rt_array_scatter(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                      const void *buffer);
/* The same with a buffer on rank 0 only. In all four, a NULL "step" means steps of 1. */
void rt_array_gather_root(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                          void *buffer);
void rt_array_scatter_root(struct rt_array *array, const struct rt_box *box, const int64_t *step,
                           const void *buffer);

#endif
