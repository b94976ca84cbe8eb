/* Fortran sources, from their own files or stored in object files, archives and module files. */
#ifndef HPFC_SOURCE_H
#define HPFC_SOURCE_H

#include "hpfc/command.h"

/* The lists hold strings. */
struct source {
    struct front_source front;
    GPtrArray *options;        /* that it was compiled with */
    GPtrArray *module_folders; /* where its modules were looked for */
    GPtrArray *definitions;    /* the link names of its procedures, and its modules */
};

/* What "definitions" has for a main program. */
#define SOURCE_MAIN_PROGRAM "main program"

bool source_is_fortran(const char *path);
/* Read a source, through the preprocessor if it asks for that. NULL after an error. */
struct source *source_read(const struct command *command, const char *path);
/* Fill in "definitions", once the front end has made "program" from it. */
void source_note_definitions(struct source *source, const struct program *program);

/* All of "source" as bytes that source_find_stored finds inside any file. */
GBytes *source_store(const struct source *source);
/* Add the sources that are stored in the file "path" to "sources". */
bool source_find_stored(const struct command *command, const char *path, GPtrArray *sources);

#endif
