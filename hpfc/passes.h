/* The pipeline, from sources to the text of a C file. */
#ifndef HPFC_PASSES_H
#define HPFC_PASSES_H

#include "hpfc/command.h"

bool passes_include(const char *name);
/* Each after a space. */
void passes_print_names(FILE *out);

/* Run the front end on "sources" (struct front_source). Return NULL after an error. */
struct program *passes_read(const struct command *command, const GPtrArray *sources,
                            front_module_finder *find_module, void *user);
/* Run the rest. Return the C, or NULL after an error. */
const GString *passes_translate(const struct command *command, struct program *program);

/* For --time: report a step that began at "start", by g_get_monotonic_time. */
void passes_report_time(const struct command *command, const char *step, gint64 start);

#endif
