/* Nests that walk a grid which is flattened into one distributed axis, as in  u(i + (j-1)*nx). */
#ifndef CP_ROWS_H
#define CP_ROWS_H

#include "cp/region.h"

/* Give each a version in which the innermost loop runs through all the rows, so that all ranks work
 * at once and exchange once. The other loops are listed in plan->joined_loops.
 */
void rows_join(struct plan *plan, const struct effects *effects);

#endif
