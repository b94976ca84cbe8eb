/* The MPI C compiler, and the runtime library that suits it. Each function reports its failure. */
#ifndef HPFC_MPICC_H
#define HPFC_MPICC_H

#include "hpfc/system.h"

/* Make "job" a call of the compiler, without arguments so far. */
bool mpicc_begin(const struct command *command, struct job *job);
/* Whether it wraps clang. A compiler that does not run counts as GCC, and draws no message yet. */
bool mpicc_is_clang(const struct command *command);
/* Add the options with which the runtime's headers are found. */
void mpicc_add_runtime_headers(const struct command *command, struct job *job);
/* The path of the runtime library, which may have to be built in "workspace" first; or NULL. */
const char *mpicc_find_runtime(const struct command *command, const struct workspace *workspace);

#endif
