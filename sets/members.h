/* The parts of a structure that accesses touch. Bit m stands for its m-th component, and the last
 * bit also for all later ones.
 */
#ifndef SETS_MEMBERS_H
#define SETS_MEMBERS_H

#include "sets/variable.h"

#define ALL_MEMBERS UINT64_MAX

/* ALL_MEMBERS unless the element is a structure, of which only components are used. */
uint64_t members_of(const struct access *access);
uint64_t members_written(const struct variable *variable);
uint64_t members_bit(guint position);

/* Whether the members that are written hold numbers of one type, and are only used in updates by
 * one family of operators. If so, set "number" and the variable's "op".
 */
bool members_accumulate(struct variable *variable, struct type *number);

#endif
