/* A group as the struct rt_group that the runtime schedules. */
#ifndef CODEGEN_KERNEL_DESCRIBE_H
#define CODEGEN_KERNEL_DESCRIBE_H

#include "codegen/host/emit.h"
#include "comm/traffic.h"

/* Declare the description in "block", and return its name. */
const struct c_expr *describe_group(struct emitter *emitter, struct c_block *block,
                                    const struct region *region, const struct group *group);

/* Define the rt_window_function of a window and return its name. What it depends on is added to
 * "parameters", a list of struct expr.
 */
const char *describe_window(struct emitter *emitter, const struct region *region,
                            const struct operand *window, GPtrArray *parameters);
/* Unless "table" is empty, add it to "fields" as "name", and its length as "n_name". */
void describe_table(struct c_expr *fields, const char *name, const struct c_expr *table);

#endif
