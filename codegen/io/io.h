/* From I/O statements, STOP and the impure intrinsics to calls of rt/fortran/. Each function adds
 * to the end of "block".
 */
#ifndef CODEGEN_IO_IO_H
#define CODEGEN_IO_IO_H

#include "codegen/host/emit.h"

/* A STMT_IO. It sends its body through emit_stmts, which hands each STMT_IO_ITEM back. */
void io_emit_statement(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);
void io_emit_item(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);

void io_emit_stop(struct emitter *emitter, struct c_block *block, const struct stmt *stmt);

/* An EXPR_INTRINSIC of CLASS_SUBROUTINE, other than MOVE_ALLOC. */
void io_emit_intrinsic_call(struct emitter *emitter, struct c_block *block,
                            const struct expr *call);
/* An EXPR_INTRINSIC of CLASS_IMPURE. Returns its value. */
const struct c_expr *io_emit_intrinsic_function(struct emitter *emitter, struct c_block *block,
                                                const struct expr *call);

/* A call for which intrinsic_is_library holds, or RANDOM_NUMBER of a distributed array. */
void io_emit_library_call(struct emitter *emitter, struct c_block *block, const struct expr *call);

#endif
