/* The steps of opt_infer_shapes that are worth repeating once calls are inlined. */
#ifndef HPF_OPT_SHAPES_H
#define HPF_OPT_SHAPES_H

#include "hpf/ir/ir.h"

/* Record constant bounds, fold inquiries and choose component axes. After the first time, an array
 * that is passed to a mapped dummy keeps its layout.
 */
void shapes_infer(struct program *program, bool is_first);
/* Drop the tests for (re)allocation that never hold. */
void shapes_drop_reallocations(struct program *program);

#endif
