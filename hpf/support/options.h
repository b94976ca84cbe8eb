/* What the command line asks of the passes. hpfc/options.c holds the table that sets these. */
#ifndef HPF_SUPPORT_OPTIONS_H
#define HPF_SUPPORT_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

enum checks {
    CHECKS_BOUNDS = 1 << 0,
    CHECKS_CONSISTENCY = 1 << 1,
    CHECKS_ASSERTIONS = 1 << 2,
    CHECKS_ALL = CHECKS_BOUNDS | CHECKS_CONSISTENCY | CHECKS_ASSERTIONS
};

struct options {
    unsigned checks;  /* a set of enum checks */
    bool has_threads; /* -fopenmp */
    bool is_reproducible;
    bool is_for_clang;   /* which has no nested functions */
    const char *convert; /* of unformatted files, as -fconvert= spells it, or NULL */
    /* The set of the symbols in the objects and libraries that are linked in, or NULL if unknown.
     */
    GHashTable *foreign_symbols;

    /* Switches, each with a row in the table for its -fNAME and -fno-NAME. */
    bool use_restrict;
    bool defer_updates;
    bool partition, inspect, fuse, vectorise, replicate;
    bool eliminate, coalesce, direct_buffers, overlap;
};

#endif
