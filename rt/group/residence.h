/* Whether an aligned operand can be used where it lies. */
#ifndef RT_GROUP_RESIDENCE_H
#define RT_GROUP_RESIDENCE_H

#include "rt/group/grid.h"

/* Collective. Make the operand RT_IN_PLACE or RT_NEARBY if it can be, and widen its shadows. */
void rt_choose_residence(struct rt_grid *grid, int operand);

/* The array's tile that serves a cell, for an operand that is resident. */
struct rt_tile rt_home_tile(const struct rt_grid *grid, const struct rt_member *member,
                            const struct rt_box *cell);
/* Whether the array is cut along an axis that the grid lacks. */
bool rt_is_cut_off_grid(const struct rt_grid *grid, const struct rt_member *member);

#endif
