/* Partitioning one loop nest. */
#ifndef CP_BAND_H
#define CP_BAND_H

#include "cp/region.h"

/* Partition "stmt", which is left as it is. Return NULL, and say why in "obstacle", if it cannot
 * be done.
 */
struct band *band_new(struct plan *plan, const struct effects *effects,
                      const struct liveness *liveness, const struct stmt *stmt,
                      const char **obstacle);

#endif
