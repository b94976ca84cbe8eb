/* Clones of a procedure that receive whole mapped arrays where they lie. */
#ifndef HPF_OPT_CLONE_H
#define HPF_OPT_CLONE_H

#include "hpf/opt/bind.h"

struct clones {
    struct program *program;
    GHashTable *by_signature; /* string -> procedure */
    GHashTable *counts;       /* original -> how many clones it has */
    GPtrArray *made;          /* all the clones, in order */
};

struct clone_call {
    const struct expr *call; /* of the clone; NULL if no actual can be passed so */
    const struct expr *test; /* holds if the shapes allow that call */
};

/* Redirect "call" to a clone, which is made if need be. Mapped actuals that are no whole arrays of
 * their dummy's shape stay as they are, with unmapped dummies. With "only_allocatables" so do all
 * but those for allocatable dummies, and the test always holds.
 */
struct clone_call clone_redirect(struct clones *clones, const struct expr *call,
                                 bool only_allocatables);

#endif
