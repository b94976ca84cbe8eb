/* Loops whose step is known only at run time, which neither the sets nor an inspector can share. */
#ifndef CP_TRIPS_H
#define CP_TRIPS_H

#include "hpf/ir/ir.h"

/* A block with the same loop over the numbers of its trips, or NULL if "loop" is not of that kind.
 */
struct stmt *trips_count(struct program *program, const struct stmt *loop);

#endif
