/* Prepares the item list of an I/O statement for translation. Neither step changes its input. */
#ifndef CODEGEN_IO_LIST_H
#define CODEGEN_IO_LIST_H

#include "hpf/ir/ir.h"

/* The list of the STMT_IO "stmt", in which loops that walk an array section have become one item.
 */
GPtrArray *io_list_collapse(struct program *program, const struct stmt *stmt);

/* The "list" of the READ "stmt" with SETTLING POINTS, at which all ranks get what rank 0 has read
 * so far. They stand wherever the list itself uses its input, and wherever a failure would end a
 * loop. A settling point is a STMT_IO_ITEM with no item. Its second expression is NULL, or a
 * variable that receives whether the statement has failed.
 */
GPtrArray *io_list_settle(struct program *program, const struct stmt *stmt, const GPtrArray *list);

/* Whether the program goes on after the STMT_IO has failed. */
bool io_catches_failure(const struct stmt *stmt);

/* Whether "expr" uses the value of "symbol", or of a variable that is equivalenced to it. */
bool io_uses(const struct expr *expr, const struct symbol *symbol);

#endif
