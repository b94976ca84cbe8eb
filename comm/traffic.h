/* What each group reads beyond its own points, and when that data must arrive.
 *
 * This is the compiler's half of rt/group.h. Partners are left to the runtime, which intersects
 * these needs with the tiles that it knows.
 */
#ifndef COMM_TRAFFIC_H
#define COMM_TRAFFIC_H

#include "cp/region.h"

#include <stdio.h>

enum operand_kind { OPERAND_ALIGNED, OPERAND_WINDOW, OPERAND_SCRATCH };

struct operand {
    enum operand_kind kind;
    int index;
    struct symbol *array;
    const struct alignment *alignment; /* OPERAND_ALIGNED */
    isl_map *window;                   /* OPERAND_WINDOW: { point -> element } */
    struct type type;
    GPtrArray *fields; /* OPERAND_SCRATCH: the private fields that it holds */
    bool is_sparse;    /* OPERAND_SCRATCH: they are used only on a few planes */
    uint64_t reads, writes;
    int last_kernel; /* that uses it */
};

enum timing { BEFORE_GROUP, BEFORE_KERNEL, IN_SWEEP };

struct need {
    const struct operand *operand;
    int kernel;
    enum timing timing;
    uint64_t components;
    struct distance distance;
    isl_set *domain;
};

struct traffic {
    GPtrArray *operands; /* the first is the anchor */
    GPtrArray *needs;
    GHashTable *operand_of; /* struct field -> its operand; private fields in registers have none */
};

/* Give every group its traffic, and widen the shadows of the arrays to suit. */
void comm_plan(struct program *program);
void comm_dump(FILE *out, const struct program *program);

/* The components of its operand that "use" touches. */
uint64_t comm_components(const struct operand *operand, const struct use *use);

#endif
