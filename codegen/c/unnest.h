/* Nested functions for the C compilers that lack them. */
#ifndef CODEGEN_C_UNNEST_H
#define CODEGEN_C_UNNEST_H

#include "codegen/c/tree.h"

/* Move every nested function of "unit" to file level. It then sees the variables of the latest call
 * of its host, which is the one that defined it unless its address has been passed to a later one.
 */
void c_unnest(struct c_block *unit);

#endif
