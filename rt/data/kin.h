/* Templates of nearly the same bounds, as on a staggered grid, are cut at the same places. Loops
 * over their arrays then need shadows, and no copies.
 */
#ifndef RT_DATA_KIN_H
#define RT_DATA_KIN_H

#include "rt/array.h"

/* "spec", with the bounds of an earlier template of that kind if there is one. */
struct rt_array_spec rt_spec_like_kin(const struct rt_array_spec *spec);

#endif
