/* Partial sums in the loops along sparse rows, whose additions would else wait for one another. */
#ifndef CODEGEN_KERNEL_PARTIAL_H
#define CODEGEN_KERNEL_PARTIAL_H

#include "hpf/ir/ir.h"

/* If "loop" only adds to one real scalar, return an unrolled equivalent. Else return "loop". */
struct stmt *partial_sums(struct program *program, struct stmt *loop);

#endif
