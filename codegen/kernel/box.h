/* The bounding box of some domains, and the guards that pick a domain out of it. */
#ifndef CODEGEN_KERNEL_BOX_H
#define CODEGEN_KERNEL_BOX_H

#include "cp/region.h"
#include "sets/bounds.h"

struct box {
    const struct expr *lower[MAX_RANK], *upper[MAX_RANK];
    const char *name; /* the same for boxes of the same domains */
};

struct box box_of_domain(const struct plan *plan, __isl_keep isl_set *domain);
struct box box_of_kernel(const struct plan *plan, const struct kernel *kernel);

int box_count_domains(const struct kernel *kernel);
/* A convex set of points at which all units but those of boundary rows may run, or NULL. */
__isl_keep isl_set *box_core(const struct plan *plan, const struct kernel *kernel);
/* Where a convex domain lies in one row. */
struct line box_row(const struct plan *plan, __isl_keep isl_set *convex, int lane_axis);
/* Where the kernel's points lie in one row, if that changes from row to row as in a triangle. Else
 * all members are NULL.
 */
struct line box_slanted_row(const struct plan *plan, const struct kernel *kernel, int lane_axis);

/* A point of a box lies in a domain if both conditions hold. */
struct guard {
    const struct expr *of_row; /* does not depend on the lane axis */
    const struct expr *of_lane;
};

struct guard box_guard(const struct plan *plan, const struct box *box, __isl_keep isl_set *domain,
                       int lane_axis);

#endif
