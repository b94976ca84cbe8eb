/* Sections of mapped arrays as actual arguments inside a nest. */
#ifndef SETS_SECTIONS_H
#define SETS_SECTIONS_H

#include "sets/nest.h"

/* Return "stmt" itself if it passes none. Else return a block in which it passes local copies, with
 * loops that fill them before and empty them afterwards.
 */
struct stmt *sections_copy(struct nest *nest, struct stmt *stmt);

#endif
