/* What the index of a loop subscripts, which tells nests over mapped data from other loops. */
#ifndef HPF_OPT_NEST_H
#define HPF_OPT_NEST_H

#include "hpf/ir/mapping.h"

enum { MAX_SMALL_EXTENT = 16, MAX_COMPONENTS = 64 };
/* A lone component axis may be longer, as for the velocities of a lattice Boltzmann model. */
enum { MAX_LONE_EXTENT = 27 };

enum steered_axis {
    STEERS_DISTRIBUTED = 1 << 0,
    STEERS_COLLAPSED = 1 << 1, /* of a mapped array, and no component axis */
    STEERS_COMPONENT = 1 << 2,
    STEERS_SMALL = 1 << 3, /* of an unmapped array, with a small constant extent */
    STEERS_BLOCK = 1 << 4, /* a collapsed one, among small axes too many to be components */
    STEERS_NEST = STEERS_DISTRIBUTED | STEERS_COLLAPSED
};

/* The kinds of axis that the index of a STMT_DO subscripts, directly or through scalars. */
unsigned nest_steered_axes(const struct stmt *loop);

#endif
