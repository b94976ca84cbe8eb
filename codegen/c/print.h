/* A C tree as text that is meant to be read beside the Fortran. */
#ifndef CODEGEN_C_PRINT_H
#define CODEGEN_C_PRINT_H

#include "codegen/c/tree.h"

/* Append the file-level statements "unit" to "out". With "marks_lines", #line directives give each
 * statement the position of the nearest enclosing one that has a span.
 */
void c_print(GString *out, const struct c_block *unit, bool marks_lines);

#endif
