/* Partitioning a loop nest whose subscripts are known only at run time.
 *
 * The nest stays as it is written. Its iterations go to the owners of one reference, the HOME,
 * whose distributed subscripts follow the GRID LOOPS. References that follow those loops too are
 * ALIGNED, and an array with any other is INDIRECT (see rt/irregular.h).
 *
 * In a serial nest the owners take turns, and indirect arrays are only stored into. If it has no
 * home, every rank runs all of it and keeps its own share of the stores.
 */
#ifndef CP_IRREGULAR_H
#define CP_IRREGULAR_H

#include "cp/region.h"

enum treatment {
    TREAT_GATHER,
    TREAT_UPDATE,
    TREAT_ACCUMULATE,
    TREAT_STORE,
    TREAT_STORE_IN_ORDER,
    TREAT_TALLY
};

/* Subscript "axis[g]" is the index of grid loop g plus "offset[g]". */
struct aligned {
    struct symbol *array;
    struct alignment alignment;
    bool is_written;
};

struct indirect {
    struct variable *variable;
    enum treatment treatment;
    struct type number;  /* TREAT_ACCUMULATE, TREAT_TALLY: of the elements, or of the members that
                            are written */
    bool is_whole;       /* no inspector can tell which elements are used */
    uint64_t inspectors; /* else bit k if inspector k, from 0, marks some */
};

struct irregular {
    struct nest *nest;
    const char *reason; /* why exact sets were not used, or NULL if they were not tried */
    int rank;
    struct scope *loops[MAX_RANK];
    struct scope *inner; /* the innermost of them, which holds all that the nest does */
    /* The first is the home. Its array is NULL if the iterations are just shared out evenly. */
    GPtrArray *aligned;
    GHashTable *aligned_of; /* struct expr -> struct aligned */
    GPtrArray *indirects;
    struct inspection *inspection; /* see comm/inspect.h */
};

/* What the region is, if it is an irregular nest; else NULL. */
static inline struct irregular *irregular_of(const struct region *region)
{
    return ((const struct band *)region->bands->pdata[0])->irregular;
}

/* Whether the index of "loop" may reach a distributed subscript through other variables. */
bool irregular_is_suspected(const struct stmt *loop);
/* Whether the sets cannot tell which part of a distributed axis some access touches. */
bool irregular_has_scattered_access(const struct nest *nest);

/* Return a band without units for a classified nest, or NULL and perhaps an obstacle. Unless this
 * is the last resort, a nest is left alone if the loops inside it are likely to do better.
 */
struct band *irregular_band(struct plan *plan, struct nest *nest, bool is_last_resort);

/* The stage of that which fills in "aligned", "aligned_of" and "indirects", given the home. */
bool irregular_treat_arrays(struct irregular *irregular);
/* Whether the subscripts of "access" follow the grid loops, on all its distributed axes. */
bool irregular_align(const struct irregular *irregular, const struct access *access,
                     struct alignment *alignment);

/* Whether "loop" is a DO whose iterations are known before the nest starts. */
bool irregular_can_share(const struct nest *nest, const struct scope *loop);
bool irregular_is_grid_loop(const struct irregular *irregular, const struct scope *scope);
/* Whether "read" may get a value that its own point has written. */
bool irregular_may_see_write(const struct irregular *irregular, const struct access *read);
/* The indirect array that "access" goes to, or NULL. */
struct indirect *irregular_indirect_of(const struct irregular *irregular,
                                       const struct access *access);

#endif
