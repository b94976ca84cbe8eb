/* From the ARRAY FORM of the IR to its SCALAR FORM. Both are defined in hpf/ir/ir.h. */
#ifndef HPF_LOWER_LOWER_H
#define HPF_LOWER_LOWER_H

#include "hpf/ir/ir.h"

/* Rewrite every procedure in place. What cannot be lowered is reported to the program's diags. */
void lower_program(struct program *program);

/* After inlining: distribute the temporaries that hold distributed values, and choose between the
 * loops and the collective calls that lower_program has emitted side by side.
 */
void lower_place_temporaries(struct program *program);

#endif
