/* Distributed copies of actual arguments, which share the elements if the mappings agree. */
#ifndef HPF_OPT_REMAP_H
#define HPF_OPT_REMAP_H

#include "hpf/opt/effects.h"

struct remapped {
    struct stmt *block; /* stands for the call; NULL if no actual needs a copy */
    struct stmt *call;  /* inside it, with the copies as actuals */
};

/* "stmt" calls a procedure with an interface, and has one actual for each dummy. Parts of arrays
 * that move with "index", which may be NULL, stay where they are if that can go unnoticed.
 */

/* Give the dummies the mappings that their directives ask for. */
struct remapped remap_prescribed(struct program *program, const struct effects *effects,
                                 const struct stmt *stmt, const struct symbol *index);
/* Make whole arrays of the sections that span a distributed axis, lying as those do. */
struct remapped remap_sections(struct program *program, const struct effects *effects,
                               const struct stmt *stmt, const struct symbol *index);

/* Whether "actual" is a mapped array, or a section that runs along a distributed axis. */
bool remap_is_spread(const struct expr *actual);

#endif
