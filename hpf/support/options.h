/* What the command line asks of the passes. hpfc/options.c holds the table that sets these. */
#ifndef HPF_SUPPORT_OPTIONS_H
#define HPF_SUPPORT_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

struct options {
    const char *convert; /* of unformatted files, as -fconvert= spells it, or NULL */
    /* The set of the symbols in the objects and libraries that are linked in, or NULL if unknown. */
    GHashTable *foreign_symbols;

    /* Switches, each with a row in the table for its -fNAME and -fno-NAME. */
    bool use_restrict;
    bool partition, fuse, vectorise, replicate;
    bool eliminate, coalesce, direct_buffers, overlap;
};

#endif
