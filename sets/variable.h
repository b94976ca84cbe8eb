/* The part that each variable plays in a nest: shared, private or reduced. */
#ifndef SETS_VARIABLE_H
#define SETS_VARIABLE_H

#include "sets/nest.h"

enum role {
    ROLE_MAPPED,
    ROLE_SHARED,    /* replicated, and only read */
    ROLE_INDEX,     /* of loops, and read only inside them */
    ROLE_PRIVATE,   /* each iteration of "level" writes what it reads, and it is dead afterwards */
    ROLE_REDUCTION, /* only ever combined with other values by "op", or part of "selection" */
    ROLE_MERGED,    /* a replicated array whose elements each belong to one point */
    ROLE_CARRIED    /* replicated, and passed from each iteration of a serial nest to the next */
};

/* One symbol gives several private variables where sibling loops use it independently. */
struct variable {
    int id; /* its position in the nest's list */
    struct symbol *symbol;
    enum role role;
    GPtrArray *accesses;
    bool is_written, is_opaque;
    /* Bit a is set if every subscript on axis a is a constant. For a mapped array: its mapping's.
     */
    unsigned component_axes;
    struct scope *level;
    enum reduction_op op;
    const struct selection *selection;
};

/* A variable that is not yet in the nest's list. The accesses point to it. */
struct variable *variable_new(struct arena *arena, GPtrArray *accesses);

/* Fill in the nest's "variables", "live_loops" and "outputs". Return false if there is an obstacle,
 * which any output is.
 */
bool variables_classify(struct nest *nest);

/* Whether every use of what the nest writes is one of its own accesses to those "symbols". If not,
 * that is an obstacle.
 */
bool variables_are_visible(struct nest *nest, const GPtrArray *symbols);
/* Whether its storage may be reached through another symbol. */
bool symbol_has_other_names(const struct symbol *symbol);

/* A number for the subscripts that "ref" has on "axes", or -1 if they vary. For a mapped array it
 * is their position in Fortran order.
 */
int64_t component_of(const struct symbol *symbol, unsigned axes, const struct expr *ref);
int64_t access_component(const struct access *access);

#endif
