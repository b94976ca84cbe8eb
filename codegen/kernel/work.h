/* The work arrays of a vector kernel, such as a column's scratch: each lane has its own. */
#ifndef CODEGEN_KERNEL_WORK_H
#define CODEGEN_KERNEL_WORK_H

#include "codegen/host/emit.h"
#include "codegen/kernel/body.h"

struct work_array {
    struct symbol *array;
    struct symbol *view; /* of rank 1, over the array's elements in order, with the lanes between */
    bool has_values;     /* from before the loops, which a false NEW may read */
};

/* The body's struct work_array, one for each of those that its units name. */
GPtrArray *work_find(const struct body *body);
/* If "expr" is an element of a work array, that of its view for the first lane. Else NULL. */
const struct expr *work_element(const struct body *body, const struct expr *expr);
/* Give the views storage, which lasts to the end of "block". */
void work_declare(struct emitter *emitter, struct c_block *block, const struct body *body);

#endif
