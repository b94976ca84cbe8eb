/* The inspectors of an irregular nest, and the inputs that their results depend on. */
#ifndef COMM_INSPECT_H
#define COMM_INSPECT_H

#include "cp/irregular.h"

#include <stdio.h>

/* Inspectors are copies of the nest that hold only some of its statements. */
struct inspector {
    GHashTable *stmts; /* the set of those */
    GHashTable *marks; /* struct stmt -> the accesses to mark just before it */
};

struct inspection {
    GPtrArray *inspectors;   /* in order: each may read what earlier ones have marked */
    GPtrArray *index_arrays; /* struct symbol: the mapped arrays that they read */
    GPtrArray *inputs;       /* struct expr: the replicated variables and the inquiries */
    bool has_hidden_inputs;
};

/* Fill in "inspection", and the indirect arrays' "is_whole" and "inspectors". */
void inspect_plan(struct irregular *irregular);
void inspect_dump(FILE *out, const struct irregular *irregular);

#endif
