/* Which partitioned loops the threads of a rank can share, and how much work they hold. */
#ifndef CODEGEN_KERNEL_WORKLOAD_H
#define CODEGEN_KERNEL_WORKLOAD_H

#include "codegen/host/emit.h"
#include "cp/region.h"

/* Whether the program has threads, and each can have its own copy of all that the region sets. */
bool workload_is_shared(const struct emitter *emitter, const struct region *region);

/* If so, set "operations" and "is_uneven" among the fields of a struct rt_group. Without "group"
 * they are those of the region's irregular nest.
 */
void workload_describe(const struct emitter *emitter, struct c_expr *fields,
                       const struct region *region, const struct group *group);

#endif
