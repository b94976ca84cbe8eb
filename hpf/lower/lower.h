/* From the ARRAY FORM of the IR to its SCALAR FORM. Both are defined in hpf/ir/ir.h. */
#ifndef HPF_LOWER_LOWER_H
#define HPF_LOWER_LOWER_H

#include "hpf/ir/ir.h"

/* Rewrite every procedure in place. What cannot be lowered is reported to the program's diags. */
void lower_program(struct program *program);

#endif
