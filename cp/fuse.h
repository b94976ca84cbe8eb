/* Fusing the kernels of a region, and gathering them into groups. */
#ifndef CP_FUSE_H
#define CP_FUSE_H

#include "cp/region.h"

/* Fill in the region's "groups", whose kernels have no derived fields left. */
void fuse_region(struct region *region);

#endif
