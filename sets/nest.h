/* A loop nest as sets: the iterations of each scope, and the accesses that they make. */
#ifndef SETS_NEST_H
#define SETS_NEST_H

#include "hpf/opt/liveness.h"
#include "sets/affine.h"

enum { MAX_LOOP_DEPTH = 16 };

enum scope_kind {
    SCOPE_ROOT,
    SCOPE_DO,
    SCOPE_BRANCH, /* either side of an IF */
    SCOPE_JUMPS   /* statements with jumps among them */
};

/* A list of statements that run under the same loops and conditions. */
struct scope {
    enum scope_kind kind;
    int id;
    struct scope *parent;
    struct stmt *stmt; /* the statement that opens it */
    bool is_else;
    GPtrArray *items;

    int depth; /* the number of DO loops around the items, this one included */
    struct symbol *iterators[MAX_LOOP_DEPTH];
    isl_set *domain; /* { [iterators] } at which the items may run */
    bool is_affine;  /* whether "domain" says all that "stmt" adds to the parent's */
};

/* A statement of a scope. Its accesses, with those inside it, are a range of the nest's. */
struct item {
    struct stmt *stmt;
    struct scope *body, *orelse;
    guint first_access, end_access;
};

struct access {
    struct stmt *stmt;
    const struct expr *ref; /* a variable or an element of one */
    struct symbol *symbol;
    struct scope *scope;
    guint index; /* in the nest, in order of execution within one iteration */
    bool is_write;
    bool is_partial; /* a write that may leave some of "ref" as it was */
    bool is_opaque;  /* "ref" must stay a variable in memory: a callee gets its address, say */
    struct variable *variable;
};

/* A label, a jump, or a point from which a variable has no value. */
struct mark {
    const void *what; /* struct label or struct symbol */
    const struct scope *scope;
    guint index; /* of the next access */
};

/* What is known of the program around its nests. */
struct surroundings {
    struct sets *sets;
    struct program *program;
    const struct effects *effects;
    const struct liveness *liveness;
    GHashTable *live_arrays; /* struct symbol: those that were presumed dead in vain */
    GHashTable *peeled; /* struct stmt: loops whose last iteration has been moved behind them */
};

/* The ways to see a nest, from the one that allows most optimisation. */
enum nest_form {
    NEST_PLAIN,
    NEST_UNTIED, /* rewritten as scalars.h and ragged.h say */
    NEST_OPAQUE  /* blocks whose locals change in size stay whole, and keep those to themselves */
};

struct nest {
    struct sets *sets;
    struct program *program;
    const struct effects *effects;
    const struct liveness *liveness;
    GHashTable *live_arrays;
    enum nest_form form;
    bool is_peeled, needs_peeling; /* see cp/peel.h */
    bool is_serial; /* its iterations will run in their order, so any variable may be carried */

    const struct stmt *original;
    struct scope *root;    /* holds a normalised copy of "original" */
    GPtrArray *scopes;     /* by id */
    GPtrArray *accesses;   /* reads of the indices of enclosing loops are left out */
    GPtrArray *locals;     /* struct symbol: of the blocks in the nest */
    GPtrArray *calls;      /* struct stmt */
    GPtrArray *variables;  /* see variable.h */
    GHashTable *varying;   /* struct symbol: all that the nest writes */
    GPtrArray *live_loops; /* struct scope: loops whose index is read after the nest */
    /* struct symbol: private arrays that nothing is known to stop later statements from reading */
    GPtrArray *presumed_dead;
    GPtrArray *outputs;      /* struct symbol: scalars that are private but for their last value */
    GPtrArray *taken_as_new; /* struct symbol: private only if an INDEPENDENT is true */
    struct stmt *epilogue;   /* runs on every rank afterwards, or NULL; see halt.h */
    GPtrArray *selections;   /* see selection.h */
    GHashTable *inner_only;  /* struct symbol: the locals of the blocks that stay whole */
    GPtrArray *labels, *jumps, *undefinings; /* struct mark */

    /* With "usual" set, cover.h may presume sizes among those, to prove that arrays are private. */
    struct {
        isl_set *usual;
        isl_set *sizes;    /* the parameters that the proofs hold for; NULL if that is all */
        GPtrArray *arrays; /* struct symbol: those that need them */
    } presumption;

    const char *obstacle; /* why the nest cannot be partitioned, or NULL */
};

/* Describe "stmt", which is left as it is. The result may have an obstacle, and has one if "form"
 * changes nothing. "outputs" are those that an earlier description found, or NULL.
 */
struct nest *nest_new(const struct surroundings *around, const struct stmt *stmt,
                      enum nest_form form, const GPtrArray *outputs);

/* Record an obstacle unless there is one. Return false. */
bool nest_refuse(struct nest *nest, const char *format, ...) G_GNUC_PRINTF(2, 3);

struct affine_space nest_space(const struct nest *nest, const struct scope *scope);
/* Whether the declaration of "symbol" means the same throughout the nest. */
bool nest_has_fixed_size(const struct nest *nest, const struct symbol *symbol);
/* { [outer, i] : i = first + n * step, n >= 0, and i does not pass last }, or NULL. */
__isl_give isl_set *nest_loop_iterations(const struct affine_space *space, const struct stmt *loop);
/* Whether "inner" is "outer" or lies inside it. */
bool scope_contains(const struct scope *outer, const struct scope *inner);
struct scope *scope_common(struct scope *a, const struct scope *b);

/* Whether no jump gets to access number "to" without passing the earlier number "from". */
bool nest_no_jump_avoids(const struct nest *nest, guint from, guint to);

/* { [iterators] -> [subscripts] } within the access's domain, without the axes in "left_out".
 * Subscripts that are not affine are free, and clear "is_exact".
 */
__isl_give isl_map *nest_elements(const struct nest *nest, const struct access *access,
                                  unsigned left_out, bool *is_exact);

/* Which pairs of iterations nest_precedes returns. */
struct precedence {
    int n_equal;            /* they agree on this many outer loops */
    bool is_textual;        /* "a" comes first where they agree on all common loops */
    bool trusts_directives; /* leave out pairs that first differ in an INDEPENDENT loop */
};

/* { a[i] -> b[j] : i and j lie in their domains, and a[i] runs before b[j] } */
__isl_give isl_map *nest_precedes(struct scope *a, const struct scope *b, struct precedence which);

#endif
