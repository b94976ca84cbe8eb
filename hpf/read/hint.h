/* The options of a !CDIR line, which govern the next statement. */
#ifndef HPF_READ_HINT_H
#define HPF_READ_HINT_H

#include "hpf/support/arena.h"
#include "hpf/support/diag.h"

struct hint {
    enum { HINT_NODEP, HINT_ON_ADB } kind;
    GPtrArray *arrays; /* their names, in lower case */
    struct span span;
};

/* Add to "hints" the options in "text", which lies at "span". Those for other compilers are left.
 */
void hints_read(struct arena *arena, struct diags *diags, const char *text, struct span span,
                GPtrArray *hints);

#endif
