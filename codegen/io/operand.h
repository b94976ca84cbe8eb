/* From IR expressions to the run-time descriptions that rt/fortran/ takes. */
#ifndef CODEGEN_IO_OPERAND_H
#define CODEGEN_IO_OPERAND_H

#include "codegen/host/emit.h"

/* A pointer to a struct rt_datum. If "after" is given the runtime may define the operand, and
 * "after" gets the statements, if any, that then store it back.
 */
const struct c_expr *io_datum(struct emitter *emitter, struct c_block *block,
                              const struct expr *expr, struct c_block *after);

/* Whether "expr" is a distributed array, or a section or an element of one... */
bool io_is_mapped(const struct expr *expr);
/* ...and a pointer to its struct rt_section. */
const struct c_expr *io_section(struct emitter *emitter, struct c_block *block,
                                const struct expr *expr);

#endif
