/* The options of a !CDIR line and the !$OMP directives, which govern the next statement. */
#ifndef HPF_READ_HINT_H
#define HPF_READ_HINT_H

#include "hpf/support/arena.h"
#include "hpf/support/diag.h"

struct hint {
    enum { HINT_NODEP, HINT_ON_ADB, HINT_OPENMP } kind;
    GPtrArray *arrays; /* their names, in lower case */
    struct span span;
    const char *text; /* of an OpenMP directive, in lower case and without blanks */
};

/* Add to "hints" the options in "text", which lies at "span". Those for other compilers are left.
 */
void hints_read(struct arena *arena, struct diags *diags, const char *text, struct span span,
                GPtrArray *hints);

/* Add the text after !$OMP, as a directive of its own or, if it is continued, to the last. */
void hints_read_openmp(struct arena *arena, const char *text, struct span span, GPtrArray *hints);

#endif
