/* The statements of an irregular nest that decide whether an access happens, and to which element.
 */
#ifndef COMM_SLICE_H
#define COMM_SLICE_H

#include "cp/irregular.h"

struct slice {
    const struct irregular *irregular;
    GHashTable *first_accesses; /* struct stmt -> the index of its first access */
    GHashTable *stmts;          /* the set of those that are kept */
    GHashTable *reads;          /* the set of the accesses that they and the subscripts make */
    bool is_impossible;         /* it would need results of the nest itself */
};

/* An empty slice. "model" is another of the same nest, or NULL. */
struct slice *slice_new(const struct irregular *irregular, const struct slice *model);
/* Add what "access" depends on. */
void slice_add(struct slice *slice, const struct access *access);
/* Add the run-time checks that need nothing more, so that a bad subscript is caught before its use.
 */
void slice_add_checks(struct slice *slice);

#endif
