/* IR as Fortran-like text, for dumps, messages and comments in generated C. */
#ifndef HPF_IR_PRINT_H
#define HPF_IR_PRINT_H

#include "hpf/ir/ir.h"

#include <stdio.h>

const char *expr_text(struct arena *arena, const struct expr *expr);
/* "file:line", with the file's base name. */
const char *span_text(struct arena *arena, struct span span);
/* The format of each axis of an array, as in "(BLOCK, *)". */
const char *mapping_text(struct arena *arena, const struct mapping *mapping, int rank);
void stmt_print(FILE *out, const struct stmt *stmt, int depth);
void program_print(FILE *out, const struct program *program);

#endif
