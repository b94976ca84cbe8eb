/* Copies of procedures, and of their bodies, for other mappings of their dummies. */
#ifndef HPF_OPT_INSTANCE_H
#define HPF_OPT_INSTANCE_H

#include "hpf/opt/bind.h"

/* A copy with symbols of its own, which is not yet in the program. "extra", which may be NULL,
 * lists outer symbols that become further dummies.
 */
struct procedure *instance_copy(struct program *program, const struct procedure *procedure,
                                const GPtrArray *extra);

/* Have a symbol of such a copy be replicated, unless a pointer may reach it. */
void instance_unmap(struct symbol *symbol);

/* "copy" is a copy of the body of "original". Move its arrays that are aligned with a dummy to
 * where that really lies. "mappings" has one entry per dummy, with no template if it is not mapped.
 * It is NULL if none is.
 */
void instance_realign(struct program *program, const struct procedure *original,
                      const GPtrArray *copy, const struct mapping *mappings);

/* Where the elements of a dummy lie; with no template if that is no mapping. Values are captured in
 * "block" unless it is NULL.
 */
struct mapping instance_mapping(struct association *association, const struct binding *binding,
                                struct stmt *block);

/* Give internal procedures their host's variables as arguments, and so no host, where possible. */
void instance_lift_internals(struct program *program);

#endif
