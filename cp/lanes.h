/* Which kernels can run several points of one grid axis at once, in the lanes of vectors. */
#ifndef CP_LANES_H
#define CP_LANES_H

#include "cp/region.h"

/* Whether every operation of the kernel has a vector form along grid axis "axis", and every array
 * that varies along it is contiguous there, or can be staged so. Dependences are not looked at.
 */
bool lanes_fit(const struct region *region, const struct kernel *kernel, int axis);

/* Whether there are vectors of a type, and a vector form of the operation at the root of "expr". */
bool lanes_has_type(struct type type);
bool lanes_has_operation(const struct expr *expr);
/* Whether it may skip an integer division, as merge(i/k, 0, k /= 0) does. A vector would trap. */
bool lanes_guards_division(const struct expr *expr);

/* How a subscript changes from one lane to the next. */
enum pace {
    PACE_UNIT,
    PACE_DOUBLE, /* by 2 */
    PACE_SLOW,   /* by 0 or 1, as (i + 1) / 2 does */
    PACE_OTHER
};

enum pace lanes_pace(struct arena *arena, const struct expr *subscript, const struct symbol *index);

/* The reduction that "symbol" is in the region, or NULL. */
const struct variable *lanes_reduction_of(const struct region *region, const struct symbol *symbol);
/* Whether all subscripts of a reduction variable are constants, so that locals can accumulate it.
 */
bool lanes_can_accumulate(const struct variable *variable);

/* Set the group's "lane_axis" and "is_staged", and each kernel's "is_vector". */
void lanes_choose(const struct region *region, struct group *group);

#endif
