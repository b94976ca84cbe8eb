/* The rules for make that -MD asks for. */
#ifndef HPFC_DEPEND_H
#define HPFC_DEPEND_H

#include "hpfc/command.h"

/* Where the rule for "output" goes, or NULL if none is wanted. */
const char *depend_path(const struct command *command, const char *output);
/* Write that "output" depends on "sources" (struct source), and on the files that they include. */
bool depend_write(const struct command *command, const GPtrArray *sources, const char *output);

#endif
