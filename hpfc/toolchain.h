/* The MPI C compiler, which makes object files and programs. Each function reports its failure, and
 * leaves "output" alone unless it succeeds.
 */
#ifndef HPFC_TOOLCHAIN_H
#define HPFC_TOOLCHAIN_H

#include "hpfc/command.h"

/* An object file that holds "stored" in a section which the linker drops. */
bool toolchain_store(const struct command *command, GBytes *stored, const char *output);
/* An object file from the user's C. */
bool toolchain_compile_c(const struct command *command, const char *path, const char *output);
/* The path of the library file "name" in the linker's own folders, or NULL. */
const char *toolchain_find_library(const struct command *command, const char *name);
/* What nm -P says of the global symbols of an object file, a library or C source. NULL, without a
 * message, if that cannot be told.
 */
const char *toolchain_list_symbols(const struct command *command, const char *path);
/* A program from "text", which is the C for "program", and from the inputs that are not Fortran. */
bool toolchain_link(const struct command *command, const struct program *program,
                    const GString *text, const char *output);

#endif
