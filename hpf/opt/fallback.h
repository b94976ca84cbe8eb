/* Mapped actuals for dummies that are not mapped. */
#ifndef HPF_OPT_FALLBACK_H
#define HPF_OPT_FALLBACK_H

#include "hpf/opt/effects.h"

/* The first mapped actual that "call" can receive only as a copy of several elements, or NULL. */
const struct expr *fallback_copied_array(const struct expr *call);

/* Whether an allocatable dummy gets a mapped actual, for which no copy can stand. */
bool fallback_passes_allocatable(const struct expr *call);
/* Report the calls that still do so. */
void fallback_refuse_allocatables(struct program *program);

/* "stmt" with the copies around it that its call needs. It is a fallback block if it copies arrays.
 * "original" is the call as "effects" knows it, with the same actuals first.
 */
struct stmt *fallback_copy_actuals(struct program *program, const struct effects *effects,
                                   struct stmt *stmt, const struct expr *original);

#endif
