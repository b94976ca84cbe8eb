/* Partial sums in the loops along sparse rows, whose additions would else wait for one another. */
#ifndef CODEGEN_KERNEL_PARTIAL_H
#define CODEGEN_KERNEL_PARTIAL_H

#include "hpf/ir/ir.h"

/* Whether "loop" only adds to one real scalar. */
bool partial_sums_fit(const struct stmt *loop);
/* An unrolled equivalent of such a loop, which runs "hints" once for each group of terms. */
struct stmt *partial_sums(struct program *program, struct stmt *loop, GPtrArray *hints);

#endif
