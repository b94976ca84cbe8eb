/* The IR checker: it asserts what hpf/ir/ir.h promises. */
#ifndef HPF_IR_VERIFY_H
#define HPF_IR_VERIFY_H

#include "hpf/ir/ir.h"

enum ir_form { FORM_ARRAY, FORM_SCALAR };

/* Print each broken promise to stderr as a compiler bug. Return whether there is none. */
bool program_verify(const struct program *program, enum ir_form form);

#endif
