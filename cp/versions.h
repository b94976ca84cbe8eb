/* Versions of the runs of nests that tests keep apart, such as  if (timing) call start_clock. */
#ifndef CP_VERSIONS_H
#define CP_VERSIONS_H

#include "cp/region.h"
#include "hpf/ir/walk.h"

/* Where the tests can be made before the first nest, add a version without them for their usual
 * outcome, whose nests can be fused.
 */
void versions_make(struct plan *plan);

/* Walk the program's statements, with or without those that run only if no usual version ever does.
 */
void versions_walk(const struct plan *plan, bool only_usual, stmt_visitor *visit, void *user);
/* The regions that such a walk meets. The caller frees the list. */
GPtrArray *versions_regions(const struct plan *plan, bool only_usual);
/* The regions of the usual versions. What they store need only serve that walk. */
GPtrArray *versions_usual_regions(const struct plan *plan);

#endif
