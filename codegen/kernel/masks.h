/* The work on masks that a vector kernel can do without. */
#ifndef CODEGEN_KERNEL_MASKS_H
#define CODEGEN_KERNEL_MASKS_H

#include "codegen/kernel/body.h"

/* Add to the body's "overwrites" the assignments in "stmts" to registers that only their own
 * branch uses.
 */
void masks_find_overwrites(const struct body *body, const GPtrArray *stmts);
/* Whether the IF is a guard that picks the same lanes in every vector of a row. */
bool masks_repeats(const struct body *body, const struct stmt *test);

#endif
