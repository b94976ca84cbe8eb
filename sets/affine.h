/* From IR expressions to isl's quasi-affine functions and sets. */
#ifndef SETS_AFFINE_H
#define SETS_AFFINE_H

#include "sets/sets.h"

/* What the variables of an expression stand for. */
struct affine_space {
    struct sets *sets;
    int n_dims;
    struct symbol *const *dims; /* the variable of each dimension */
    GHashTable *varying;        /* struct symbol: all whose value may change, dimensions too */
};

/* Whether "expr" has one value throughout, which it is safe to compute in advance. */
bool affine_is_invariant(const struct affine_space *space, const struct expr *expr);

/* { [dims] -> [expr] }, or NULL if "expr" is not affine. */
__isl_give isl_pw_aff *affine_value(const struct affine_space *space, const struct expr *expr);
/* { [dims] : condition }, or NULL if "condition" is not affine. */
__isl_give isl_set *affine_condition(const struct affine_space *space,
                                     const struct expr *condition);
/* { [dims] -> [values] }, where a value that is NULL or not affine is left free and clears
 * "is_exact".
 */
__isl_give isl_map *affine_relation(const struct affine_space *space, int n_values,
                                    const struct expr *const *values, bool *is_exact);

#endif
