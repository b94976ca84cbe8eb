/* The options of gfortran that hpfc has no meaning of its own for, so that Makefiles still work. */
#ifndef HPFC_COMPATIBLE_H
#define HPFC_COMPATIBLE_H

#include "hpfc/command.h"

/* If "word" is one of them, pass it on, ignore it or refuse it, and return true. */
bool compatible_parse(struct command *command, const char *word);

#endif
