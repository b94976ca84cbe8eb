/* A test inside a nest that ends the program: "if (c) then print ...; stop; end if". */
#ifndef SETS_HALT_H
#define SETS_HALT_H

#include "sets/nest.h"

/* If the statements of "nest" hold just one such test, change them in place. It then only selects
 * the values that the first failing iteration would print, and skips the rest of that iteration.
 * The printing and the STOP become the nest's "epilogue".
 */
void halt_defer(struct nest *nest, GPtrArray *stmts);

#endif
