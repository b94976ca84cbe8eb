/* Columns that a callee took as sequences of elements, as in  call axpy(m, s, x, a(1,j)). */
#ifndef CP_UNFLATTEN_H
#define CP_UNFLATTEN_H

#include "hpf/opt/effects.h"
#include "sets/sets.h"

/* Inlining has made such a reference  a(mod(x, e) + 1, x / e + 1).  Where the sizes tell that it
 * stays in one column, give the nest a version with affine subscripts.
 */
void unflatten_columns(struct program *program, struct sets *sets, const struct effects *effects);

#endif
