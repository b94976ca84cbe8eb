/* The probes that stand for LOCAL and RESIDENT from the pass "check" to the pass "assert". */
#ifndef CHECK_CLAIMS_H
#define CHECK_CLAIMS_H

#include "hpf/ir/ir.h"

/* The owners of the home are claimed to hold the element. */
#define HELD_PROBE "held"
enum { HELD_CLAIM, HELD_DIRECTIVE, HELD_NEEDS_OWNER, HELD_HOME, HELD_ELEMENT };

/* The element has just been assigned in its shadows too. */
#define REFRESH_PROBE "refresh"

/* Replace the probes of hpf/ir/advice.h, but for REFLECT's, by these. */
void claims_expand(struct program *program);
/* Drop those that the mappings prove, and turn the others into calls of the runtime. */
void claims_resolve(struct program *program);

#endif
