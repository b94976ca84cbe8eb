/* Partitioning one loop nest. */
#ifndef CP_BAND_H
#define CP_BAND_H

#include "cp/region.h"

enum rung {
    RUNG_OWNERS,   /* iterations run where their data lies */
    RUNG_SECTIONS, /* the iterations of the outermost loop are shared out, and their data follows */
    RUNG_INSPECTOR, /* the runtime finds out which elements the iterations use */
    RUNG_LEFTOVER,  /* the same, even if no subscript calls for it */
    RUNG_TURNS      /* the loop stays serial, and the ranks take turns */
};

/* Partition "stmt", which is left as it is. Return NULL, and say why in "obstacle", if it cannot
 * be done.
 */
struct band *band_new(struct plan *plan, const struct surroundings *around, const struct stmt *stmt,
                      enum rung rung, const char **obstacle);

#endif
