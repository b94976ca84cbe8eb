/* Integer expressions as sums of multiples of atoms, for comparing subscripts without isl.
 *
 * An atom is any expression that is not itself a sum or a constant multiple.
 */
#ifndef SETS_LINEAR_H
#define SETS_LINEAR_H

#include "hpf/ir/ir.h"

enum { MAX_TERMS = 8 };

struct linear {
    int n_terms;
    struct linear_term {
        const struct expr *atom;
        int64_t factor;
    } terms[MAX_TERMS];
    int64_t constant;
};

struct linear linear_of(struct arena *arena, const struct expr *expr);
/* a + factor * b */
struct linear linear_combine(struct arena *arena, const struct linear *a, int64_t factor,
                             const struct linear *b);
/* The same value as an 8-byte integer expression. */
const struct expr *linear_expr(struct arena *arena, const struct linear *form);

/* Whether a - b is a constant, which then goes to "difference" unless that is NULL. */
bool linear_differ_by_constant(const struct linear *a, const struct linear *b, int64_t *difference);
bool linear_equal(const struct linear *a, const struct linear *b);
/* The factor of the atom that is just "variable", or 0. */
int64_t linear_factor(const struct linear *form, const struct symbol *variable);

#endif
