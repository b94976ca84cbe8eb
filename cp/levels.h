/* Loops over time levels that variables name, as in  u(i,j,new) = u(i-1,j,old). */
#ifndef CP_LEVELS_H
#define CP_LEVELS_H

#include "hpf/opt/effects.h"

/* Give each such loop an INDEPENDENT copy, which runs if the levels differ. */
void levels_tell_apart(struct program *program, const struct effects *effects);

#endif
