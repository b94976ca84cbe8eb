/* Which innermost loops of an irregular nest may run several iterations at once. */
#ifndef CODEGEN_KERNEL_INNERMOST_H
#define CODEGEN_KERNEL_INNERMOST_H

#include "cp/irregular.h"

/* Whether the iterations of "loop" meet only in reductions and in the symbols that are added to
 * "running": scalars that one statement updates, and that nothing else in the loop uses.
 */
bool innermost_fits(const struct irregular *irregular, const struct scope *loop,
                    GPtrArray *running);

#endif
