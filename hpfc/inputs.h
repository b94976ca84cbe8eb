/* The Fortran of a whole program, and the symbols of the rest, from a command line. */
#ifndef HPFC_INPUTS_H
#define HPFC_INPUTS_H

#include "hpfc/source.h"

struct inputs {
    /* The struct source of each Fortran file, of each object file of hpfc's, and of each member of
     * an archive that defines nothing which an earlier one does.
     */
    GPtrArray *sources;
    /* The set of the global symbols of all other inputs, or NULL if some are unknown. */
    GHashTable *symbols;
    GHashTable *numerical; /* the set of those that BLAS, LAPACK or FFTW define */
};

/* Return whether there was no error. */
bool inputs_gather(const struct command *command, struct inputs *inputs);
/* Take the link names from what no foreign code names, and let numerical libraries run anywhere. */
void inputs_link(const struct inputs *inputs, struct program *program);

#endif
