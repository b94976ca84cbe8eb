/* Elements at constant distances from an irregular loop's index. Away from the ends of a piece they
 * are local, and need not be looked for among the packed ghosts.
 */
#ifndef CODEGEN_KERNEL_NEARBY_H
#define CODEGEN_KERNEL_NEARBY_H

#include "codegen/host/emit.h"

struct nearby {
    const struct stmt *loop; /* with plain views for them */
    GPtrArray *reads;        /* one for each array */
};

/* The arrays in the set "reduced" are left as they are. */
const struct nearby *nearby_find(struct program *program, struct stmt *loop, GHashTable *reduced);
void nearby_declare(struct emitter *emitter, struct c_block *block, const struct nearby *nearby);
/* Whether all are local in the iteration "index". It holds for one range of iterations. */
const struct c_expr *nearby_are_own(struct emitter *emitter, const struct nearby *nearby,
                                    const struct c_expr *index);

#endif
