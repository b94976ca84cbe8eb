/* Sorting the units of a band into as few kernels as its dependences allow. */
#ifndef CP_SCHEDULE_H
#define CP_SCHEDULE_H

#include "cp/region.h"

/* Fill in the band's "kernels". Return false if there is an obstacle. */
bool schedule_band(struct plan *plan, struct band *band);

#endif
