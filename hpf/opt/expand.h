/* Replacing one call by the body of its callee. */
#ifndef HPF_OPT_EXPAND_H
#define HPF_OPT_EXPAND_H

#include "hpf/opt/effects.h"

struct expansion {
    struct stmt *setup; /* a block that captures the actuals, to which the body is to be added */
    struct stmt *body;  /* a block; NULL if the call cannot be inlined */
    const struct expr *test; /* holds, after the setup, if the shapes allow the body to run */
};

/* Whether some call of "procedure" could be inlined. It must have no host and be none. */
bool expand_is_possible(const struct procedure *procedure);
/* "stmt" calls such a procedure, with one actual per dummy. It is left unchanged. */
struct expansion expand_call(struct program *program, const struct effects *effects,
                             const struct stmt *stmt);

#endif
