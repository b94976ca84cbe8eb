/* The inspectors of an irregular nest, and the inputs that their results depend on. */
#ifndef COMM_INSPECT_H
#define COMM_INSPECT_H

#include "cp/irregular.h"

#include <stdio.h>

/* Inspectors are copies of the nest that hold only some of its statements. */
struct inspector {
    GHashTable *stmts; /* the set of those */
    GHashTable *marks; /* struct stmt -> the accesses to mark just before it */
    GHashTable *reads; /* the set of the accesses that it makes */
};

/* A mapped array that inspectors read. */
struct index_array {
    struct symbol *array;
    uint64_t members;
};

struct inspection {
    GPtrArray *inspectors;   /* in order: each may read what earlier ones have marked */
    struct inspector *scout; /* marks the accesses that are worth prefetching, or NULL */
    GPtrArray *index_arrays; /* struct index_array */
    GPtrArray *inputs;       /* struct expr: the replicated variables and the inquiries */
    bool has_hidden_inputs;
};

/* Fill in "inspection", and the indirect arrays' "is_whole" and "inspectors". */
void inspect_plan(struct irregular *irregular);
void inspect_dump(FILE *out, const struct irregular *irregular);

#endif
