/* The Fortran of a whole program, from the files on a command line. */
#ifndef HPFC_INPUTS_H
#define HPFC_INPUTS_H

#include "hpfc/source.h"

/* The struct source of each Fortran file, of each object file of hpfc's, and of each member of an
 * archive that defines nothing which an earlier one does. NULL after an error.
 */
GPtrArray *inputs_gather(const struct command *command);

#endif
