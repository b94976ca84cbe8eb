/* Bundles: several points of a scalar kernel go through its loops together, if they all take the
 * same path. The control is then computed once, and each statement on data is a short loop over the
 * points, which the C compiler vectorises or at least overlaps.
 */
#ifndef CODEGEN_KERNEL_BUNDLE_H
#define CODEGEN_KERNEL_BUNDLE_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

struct bundle {
    int width;               /* points along the lane axis, from the current one on */
    const struct body *body; /* for them all */
    const struct expr *pays; /* a condition to test before the loops */
    GPtrArray *kept;         /* struct symbol: arrays that last through the bundles of a row */
    struct stmt *setup;      /* fills those */
};

/* NULL if the kernel would gain nothing. */
const struct bundle *bundle_body(const struct body *body);
/* If the STMT_DO is one that goes across the copies of a line, emit it and return true. */
bool bundle_emit_lanes(struct emitter *emitter, struct c_block *block, const struct stmt *loop);

#endif
