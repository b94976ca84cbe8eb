/* Data decides a branch at random, and a few updates of integers cost less than a wrong guess. */
#ifndef CODEGEN_KERNEL_UNBRANCH_H
#define CODEGEN_KERNEL_UNBRANCH_H

#include "hpf/ir/ir.h"

/* Replace such IFs among the statements of a scalar kernel, at any depth. */
void unbranch(struct program *program, GPtrArray *stmts);

#endif
