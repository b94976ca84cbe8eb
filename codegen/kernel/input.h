/* What a kernel reads that nothing in its group changes, so that it may be read early. */
#ifndef CODEGEN_KERNEL_INPUT_H
#define CODEGEN_KERNEL_INPUT_H

#include "codegen/kernel/body.h"

/* If "expr" is such an element, at a constant distance from the point, the axis of its array that
 * runs along the lanes. Else -1.
 */
int input_lane_axis(const struct body *body, const struct expr *expr);
bool input_is_invariant(const struct body *body, const struct symbol *symbol);

#endif
