/* Scalars that keep the values of one chosen iteration: the place of an extreme, or the last value
 * that a loop assigns.
 *
 * Each update is stamped with its position in the serial order, so updates may run in any order
 * and on any rank. The update with the greatest keys wins.
 */
#ifndef SETS_SELECTION_H
#define SETS_SELECTION_H

#include "sets/nest.h"

struct selection {
    GPtrArray *symbols; /* struct symbol: the keys, most significant first, then the other values */
    guint n_keys;
    bool is_min;   /* of the first key, the least value wins */
    bool ties_win; /* an update with equal keys replaces the values */
    /* struct stmt: they start the stamps, and fetch and store the elements that scalars stand for
     */
    GPtrArray *before, *after;
};

/* Change the normalised statements of "nest" in place, and fill in its "selections", for
 *  - "if (x > m) then m = x; l = i ...", where nothing else in the nest names m and l. An
 *    element with constant subscripts may take the place of l;
 *  - each scalar in "outputs". The nest then works on a private copy.
 */
void selections_find(struct nest *nest, GPtrArray *stmts, const GPtrArray *outputs);

const struct selection *selection_of(const struct nest *nest, const struct symbol *symbol);
/* Whether some selection changes a variable that is not among the nest's. */
bool selections_store_elements(const struct nest *nest);
/* The statement that gives the symbols these values if they win. */
struct stmt *selection_update(struct arena *arena, const struct selection *selection,
                              struct span span, const struct expr *const *values);

/* "if (value > target) ...", and its other spellings. */
struct extreme_test {
    const struct stmt *update; /* target = value, in the body */
    bool is_min, ties_win;
};

bool selection_match_extreme(const struct stmt *test, struct extreme_test *match);

#endif
