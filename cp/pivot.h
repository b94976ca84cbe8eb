/* Splitting a loop at the one iteration that writes what all the others read. */
#ifndef CP_PIVOT_H
#define CP_PIVOT_H

#include "hpf/opt/effects.h"

/* If "loop" writes a(j) and reads a(p) along a distributed axis, where p is invariant, return a
 * block with the loops for j < p, j = p and j > p. Else return NULL.
 */
struct stmt *pivot_split(struct program *program, const struct effects *effects,
                         const struct stmt *loop);

#endif
