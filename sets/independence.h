/* Proving an INDEPENDENT directive false. */
#ifndef SETS_INDEPENDENCE_H
#define SETS_INDEPENDENCE_H

#include "sets/nest.h"

/* A read in the INDEPENDENT "loop" of what another of its iterations sets, or NULL if none is
 * certain. Variables that could be private or reductions do not count.
 */
const struct access *independence_refute(const struct nest *nest, struct scope *loop);

#endif
