/* Register tiling: a block of points goes through a kernel's inner loop together, so that what they
 * read in common is loaded once and their sums do not wait for one another.
 */
#ifndef CODEGEN_KERNEL_JAM_H
#define CODEGEN_KERNEL_JAM_H

#include "codegen/kernel/body.h"

enum { JAM_ROWS = 4, JAM_VECTORS = 2, JAM_COPIES = JAM_ROWS * JAM_VECTORS, JAM_STRIP_ROWS = 96 };

/* "body" with its core for the block whose first point is the current one, or NULL if that would
 * gain nothing. The variable "lanes" must hold the length of a vector. The block has JAM_COPIES
 * vectors, "n_vectors" in each row.
 */
const struct body *jam_body(const struct body *body, struct symbol *lanes, int n_vectors);

#endif
