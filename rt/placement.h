/* Arrays as the directives describe them: on a template, with other arrays, and free to move.
 *
 * Every function here is collective.
 */
#ifndef RT_PLACEMENT_H
#define RT_PLACEMENT_H

#include "rt/array.h"

/* What lies along a template axis, if no axis of the array does. */
enum { RT_REPLICATED = -1, RT_SINGLE = -2 /* at the position "offset" */ };

/* A template, and where an array lies on it. Storage is spread over all ranks by the distributed
 * axes that the array meets; the rest is for inquiries and local procedures.
 */
struct rt_placement {
    int rank;
    int array_axes[RT_MAX_RANK];
    struct rt_axis_mapping axes[RT_MAX_RANK]; /* without order and shadows */
    struct rt_subset subset;
    /* If this has an array, its elements stand for the template's positions, wherever they lie now.
     * The formats then go unused.
     */
    struct rt_part target;
    int n_aligned;             /* how many variables are declared on the template */
    bool is_root;              /* it is the distributee of a template that may be redistributed */
    bool may_be_redistributed; /* the template; the runtime sets this */
    bool is_dynamic;           /* the array may be remapped */
    bool is_template;          /* it has no elements, and only stands for the placement */
    bool is_observed;          /* the program can tell placements apart that have the same owners */
};

/* Of the axes in "spec", only the shadows count. */
struct rt_array *rt_array_placed(const struct rt_array_spec *spec,
                                 const struct rt_placement *placement);

/* "pattern" has the bounds of the array, and lies as that is to. With REDISTRIBUTE, the arrays that
 * are aligned with it move too.
 */
void rt_array_realign(struct rt_array *array, const struct rt_array *pattern);
void rt_array_redistribute(struct rt_array *array, const struct rt_array *pattern);

/* Let the new array "copy" stand for an actual argument of its shape during a call. If that lies as
 * the copy does, they may share their elements. Each returns whether it had to move any.
 */
bool rt_array_borrow(struct rt_array *copy, const struct rt_part *actual, bool may_share);
bool rt_array_give_back(struct rt_array *copy, const struct rt_part *actual);

/* Make "*pointer" a view of a block of an array, or NULL if the target has no array. "lower" may be
 * NULL for the bounds that Fortran gives. Elements live until their last view is freed, or until
 * they are deallocated through one.
 */
void rt_array_point(struct rt_array **pointer, const struct rt_part *target, const int64_t *lower);
void rt_array_deallocate(struct rt_array *array);
/* For the copy of a structure: another view of a pointer's target, or a copy of an allocatable. */
struct rt_array *rt_array_duplicate(struct rt_array *array, bool shares_elements);
bool rt_array_is_associated(const struct rt_part *pointer, const struct rt_part *target);
bool rt_array_are_distinct(const struct rt_part *a, const struct rt_part *b);

#endif
