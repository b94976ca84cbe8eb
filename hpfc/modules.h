/* Module files. NAME.mod stores the source that defines the module NAME. */
#ifndef HPFC_MODULES_H
#define HPFC_MODULES_H

#include "hpfc/source.h"

/* Run the front end on "sources" (struct source), with the modules that they use from module files.
 * Return NULL after an error.
 */
struct program *modules_compile(const struct command *command, const GPtrArray *sources);
/* Write a file for each module that "source" has been found to define. */
bool modules_write(const struct command *command, const struct source *source);

#endif
