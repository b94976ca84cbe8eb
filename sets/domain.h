/* Sets of grid points, interned: equal sets are mostly one pointer, and each operation is done
 * once. Thousands of unrolled statements share a handful of domains.
 *
 * All arguments and results belong to the arena.
 */
#ifndef SETS_DOMAIN_H
#define SETS_DOMAIN_H

#include "sets/sets.h"

__isl_keep isl_set *domain_intern(struct sets *sets, __isl_take isl_set *set);

/* The memo of results. A key spells an operation and the addresses of its interned operands.
 * "result" points to a pointer, and the second function returns its argument.
 */
bool domain_recall(const struct sets *sets, const char *key, void *result);
void *domain_remember(struct sets *sets, const char *key, const void *result);

/* In these two, NULL stands for the empty set. */
__isl_keep isl_set *domain_union(struct sets *sets, __isl_keep isl_set *a, __isl_keep isl_set *b);
bool domain_is_subset(struct sets *sets, __isl_keep isl_set *a, __isl_keep isl_set *b);

__isl_keep isl_set *domain_intersect(struct sets *sets, __isl_keep isl_set *a,
                                     __isl_keep isl_set *b);
bool domain_meets(struct sets *sets, __isl_keep isl_set *a, __isl_keep isl_set *b);
/* { x + sign * distance : x in set } */
__isl_keep isl_set *domain_shift(struct sets *sets, __isl_keep isl_set *set, int sign,
                                 const int *distance);
/* As bounds_extreme. */
const struct expr *domain_extreme(struct sets *sets, __isl_keep isl_set *set, int axis,
                                  bool is_upper);
/* The axes on which the set is confined to one plane, as a bit set. */
unsigned domain_flat_axes(struct sets *sets, __isl_keep isl_set *set);

/* { x -> x + sign * distance } on "rank" dimensions. */
__isl_give isl_map *domain_translation(isl_ctx *ctx, int rank, int sign, const int *distance);

#endif
