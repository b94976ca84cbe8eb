/* The association of dummies with the actual arguments of one call, as a rewriting of the callee.
 */
#ifndef HPF_OPT_BIND_H
#define HPF_OPT_BIND_H

#include "hpf/ir/ir.h"

enum binding_kind {
    BIND_ABSENT,
    BIND_DIRECT,  /* "actual" stands for the dummy */
    BIND_BY_AXIS, /* each axis of the dummy runs along one of "actual" */
    BIND_FLAT,    /* the elements correspond in array element order */
    BIND_IMPOSSIBLE
};

struct binding {
    enum binding_kind kind;
    struct symbol *dummy;
    const struct expr *actual; /* for an array, the whole of which the dummy is part */
    const struct expr *given;  /* for an array, the argument as the call has it */
    const struct expr *present;
    /* Per axis of "actual": a triplet, or with a NULL step the subscript "first". */
    const struct expr *first[MAX_RANK], *last[MAX_RANK], *step[MAX_RANK];
    int axes[MAX_RANK]; /* per axis of the dummy, that of "actual" */
    /* Holds if the shapes agree as BIND_BY_AXIS needs. Valid just before the call. */
    const struct expr *test;
};

struct association {
    struct program *program;
    struct arena *scratch;
    const struct procedure *callee;
    GHashTable *definitions; /* temporary -> value, for those that entry to the callee sets */
    struct binding *bindings;
    int n_bindings;
    bool is_unresolved; /* association_resolve met a value that only the callee can compute */
};

/* Bind the actuals of a direct call to a procedure with as many dummies. With a "block",
 * their values and subscripts are first captured in locals of it, and the callee may change them.
 */
struct association *association_new(struct program *program, const struct expr *call,
                                    struct stmt *block);
void association_free(struct association *association);

/* An expr_rewriter from the callee's expressions to the caller's. "user" is the association. */
const struct expr *association_rewrite(const struct expr *expr, void *user);
/* A specification expression of the callee, in terms that are valid just before the call. */
const struct expr *association_resolve(struct association *association, const struct expr *expr);

#endif
