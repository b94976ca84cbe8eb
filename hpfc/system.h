/* Files and child processes. Each function reports its own failure. */
#ifndef HPFC_SYSTEM_H
#define HPFC_SYSTEM_H

#include "hpfc/command.h"

#include <signal.h>

/* Contents live in the command's arena, and a NUL follows them. */
bool system_read(const struct command *command, const char *path, struct source_file *file);
/* Write a whole file or none of it. "-" is the standard output. */
bool system_write(const struct command *command, const char *path, const char *bytes, size_t size,
                  bool is_executable);
bool system_is_same_file(const char *a, const char *b);
const char *system_join(struct arena *arena, const char *folder, const char *name);

/* A child process. */
struct job {
    GPtrArray *words;
    const char *folder; /* to run in, or NULL */
    bool keeps_output, keeps_errors;
    bool is_bounded;             /* by the preprocessor's limits on memory and time */
    const char *output, *errors; /* set by system_run; NULL if it could not start */
};

void job_add(struct job *job, const char *word);
void job_add_words(struct job *job, const char *const *words); /* up to a NULL */
/* A file, spelled so that it cannot be taken for a file of options. */
void job_add_file(struct arena *arena, struct job *job, const char *path);
void job_add_all(struct job *job, const GPtrArray *words);
/* Whether it ran and succeeded. Only a failure to start is reported. */
bool system_run(const struct command *command, struct job *job);

/* A folder for temporary files. Signals that end the process wait until it is gone. */
struct workspace {
    const char *path;
    sigset_t old_mask;
};

bool workspace_open(const struct command *command, struct workspace *workspace);
void workspace_close(struct workspace *workspace);

#endif
