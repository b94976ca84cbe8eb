/* The command line, parsed. */
#ifndef HPFC_COMMAND_H
#define HPFC_COMMAND_H

#include "hpf/front.h"
#include "hpf/support/options.h"

#include <stdio.h>

enum goal {
    GOAL_PROGRAM,
    GOAL_C,
    GOAL_OBJECTS,
    GOAL_CHECK,
    GOAL_PREPROCESS,
    GOAL_HELP,
    GOAL_VERSION
};

enum preprocessing { PREPROCESS_BY_NAME, PREPROCESS_ALWAYS, PREPROCESS_NEVER };

/* The lists hold strings. */
struct command {
    struct arena *arena;
    struct diags *diags;

    enum goal goal;
    const char *output;                  /* or NULL */
    const char *module_folder;           /* or NULL */
    const char *mpicc;                   /* or NULL */
    const char *rule_file, *rule_target; /* -MF and -MT, or NULL */
    GPtrArray *inputs; /* files, and the linker's options in their places among them */
    GPtrArray *include_folders, *library_folders;
    GPtrArray *macros; /* -D and -U */
    GPtrArray *c_flags;
    GPtrArray *dumps;
    unsigned list_formats;    /* bit f is enum listing_format f */
    int list_ranks;           /* or 0 */
    const char *list_profile; /* or NULL */
    GPtrArray *kept;          /* the options that an object file keeps */
    enum preprocessing preprocessing;
    bool chooses_mappings, suggests_mappings;
    bool marks_lines, prints_times, prints_commands, is_silent, writes_rule;

    struct front_options front; /* without the folders */
    struct options options;
};

/* A command with the defaults. */
struct command *command_new(struct arena *arena, struct diags *diags);
/* Apply the NULL-terminated "words", which must outlive the command. Return whether all are valid.
 */
bool command_parse(struct command *command, const char *const *words);
/* The strings, with a NULL after them. */
const char *const *command_vector(struct arena *arena, const GPtrArray *strings);
void command_print_help(FILE *out);

#endif
