/* Proving that each iteration of a loop writes all that it reads of a variable. */
#ifndef SETS_COVER_H
#define SETS_COVER_H

#include "sets/variable.h"

/* Remembers the proofs for one nest: the components of an array mostly share theirs. */
struct coverage;

struct coverage *cover_new(struct nest *nest);

/* Whether every read of "variable" follows a write of that element in the same iteration of its
 * "level". A NEW clause is taken at its word unless the accesses plainly contradict it.
 */
bool cover_all_reads(struct coverage *coverage, const struct variable *variable);

/* Whether "scope" lies in a loop that names "symbol" NEW. */
bool cover_is_new_around(const struct scope *scope, const struct symbol *symbol);
/* Whether it is a mapped array that a loop names NEW. All iterations share its elements, so
 * INDEPENDENT says nothing about their order.
 */
bool cover_is_shared_new(const struct nest *nest, const struct symbol *symbol);
/* Whether the last iteration of the outermost loop overwrites all that the others wrote. */
bool cover_last_iteration_writes_all(const struct nest *nest, const struct variable *variable);

#endif
