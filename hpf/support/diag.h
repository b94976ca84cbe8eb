/* Source positions, and messages that point at them with a caret. */
#ifndef HPF_SUPPORT_DIAG_H
#define HPF_SUPPORT_DIAG_H

#include <glib.h>
#include <stdbool.h>

struct source_file {
    const char *name;
    const char *text; /* as read, so that a message can quote a line */
    size_t size;
};

/* Lines and columns count from 1. "file" is NULL where there is no position. */
struct span {
    const struct source_file *file;
    int line, column, length;
};

enum warning {
    WARN_GENERAL,
    WARN_DIRECTIVE,  /* a directive is false or has no effect */
    WARN_REPLICATED, /* a loop over distributed data runs on every rank */
    WARN_CHECK,      /* a check of --check fails whenever it is reached */
    N_WARNINGS
};

enum warning_level { WARNING_ON, WARNING_OFF, WARNING_IS_ERROR };

/* An error or warning that is kept instead of printed. It is one block of memory. */
struct message {
    struct span span;
    bool is_error;
    enum warning warning;
    char text[];
};

struct diags {
    GPtrArray *kept; /* if not NULL, it takes all messages, and frees them with g_free */
    int n_errors;
    enum warning_level levels[N_WARNINGS];
    bool is_repeating;   /* work whose warnings have been given */
    bool last_was_muted; /* so its notes are too */
};

/* The program is invalid. */
void diag_error(struct diags *diags, struct span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The program is valid, and "format" names the construct that hpfc does not support. */
void diag_unsupported(struct diags *diags, struct span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diag_warning(struct diags *diags, enum warning warning, struct span span, const char *format,
                  ...) G_GNUC_PRINTF(4, 5);
/* More about the message before. */
void diag_note(struct diags *diags, struct span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The name that follows -W, -Wno- and -Werror=. */
const char *diag_warning_name(enum warning warning);

#endif
