/* The bounding box of some domains, and the guards that pick a domain out of it. */
#ifndef CODEGEN_KERNEL_BOX_H
#define CODEGEN_KERNEL_BOX_H

#include "cp/region.h"

struct box {
    const struct expr *lower[MAX_RANK], *upper[MAX_RANK];
};

struct box box_of_domain(const struct plan *plan, __isl_keep isl_set *domain);
struct box box_of_kernel(const struct plan *plan, const struct kernel *kernel);

/* The points at which all units but those of boundary rows run, or NULL if so few have guards of
 * their own that a special case for these points would gain little.
 */
__isl_keep isl_set *box_core(const struct plan *plan, const struct kernel *kernel);

/* A point of a box lies in a domain if both conditions hold. */
struct guard {
    const struct expr *of_row; /* does not depend on the lane axis */
    const struct expr *of_lane;
};

struct guard box_guard(const struct plan *plan, const struct box *box, __isl_keep isl_set *domain,
                       int lane_axis);

#endif
