/* Messages go to stderr as "file:line:column: kind: text", then the line with a caret under it. */
#include "hpf/support/diag.h"

#include "hpf/support/limits.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTE = 200 };

static const char *const warning_names[N_WARNINGS] = {
    [WARN_GENERAL] = "general",
    [WARN_DIRECTIVE] = "directive",
    [WARN_REPLICATED] = "replicated",
    [WARN_CHECK] = "check",
};

const char *diag_warning_name(enum warning warning)
{
    return warning_names[warning];
}

/* The start of the line of "span", or NULL if the file has no such line. */
static const char *find_line(struct span span, int *length)
{
    const char *line = span.file->text;

    if (!line || span.line < 1)
        return NULL;

    const char *end = line + span.file->size;

    for (int number = 1; number < span.line; number++) {
        line = memchr(line, '\n', (size_t)(end - line));
        if (!line)
            return NULL;
        line++;
    }
    *length = 0;
    while (line + *length < end && !strchr("\r\n", line[*length]))
        ++*length;
    return line;
}

static void quote_source(struct span span)
{
    int length = 0;
    const char *line = find_line(span, &length);

    if (!line)
        return;

    g_autoptr(GString) marks = g_string_new(NULL);
    const int skipped =
        length > LONGEST_QUOTE ? CLAMP(span.column - LONGEST_QUOTE / 2, 0, length) : 0;

    line += skipped;
    length = MIN(length - skipped, LONGEST_QUOTE);

    const int start = CLAMP(span.column - 1 - skipped, 0, length);

    for (int i = 0; i < start; i++)
        g_string_append_c(marks, line[i] == '\t' ? '\t' : ' ');
    g_string_append_c(marks, '^');
    for (int i = start + 1; i < MIN(start + span.length, length); i++)
        g_string_append_c(marks, '~');
    fprintf(stderr, "%5d | %.*s\n      | %s\n", span.line, length, line, marks->str);
}

G_GNUC_PRINTF(4, 0)
static void report(struct span span, const char *prefix, const char *suffix, const char *format,
                   va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);

    if (span.file)
        fprintf(stderr, "%s:%d:%d: ", span.file->name, span.line, span.column);
    else
        fputs("hpfc: ", stderr);
    fprintf(stderr, "%s: %s%s\n", prefix, text, suffix);
    if (span.file)
        quote_source(span);
}

G_GNUC_PRINTF(3, 0)
static void keep(struct diags *diags, const struct message *model, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    struct message *message = g_malloc(sizeof *message + strlen(text) + 1);

    *message = *model;
    g_stpcpy(message->text, text);
    g_ptr_array_add(diags->kept, message);
}

/* Count an error, and return whether to show it. */
static bool count_error(struct diags *diags)
{
    if (diags->n_errors++ == MAX_SHOWN_ERRORS && !diags->kept)
        fputs("hpfc: note: further errors are not shown\n", stderr);
    diags->last_was_muted = diags->n_errors > MAX_SHOWN_ERRORS;
    return !diags->last_was_muted;
}

G_GNUC_PRINTF(4, 0)
static void report_error(struct diags *diags, struct span span, const char *prefix,
                         const char *format, va_list args)
{
    if (diags->kept)
        keep(diags, &(struct message){.span = span, .is_error = true}, format, args);
    else
        report(span, prefix, "", format, args);
}

void diag_error(struct diags *diags, struct span span, const char *format, ...)
{
    va_list args;

    if (!count_error(diags))
        return;
    va_start(args, format);
    report_error(diags, span, "error", format, args);
    va_end(args);
}

void diag_unsupported(struct diags *diags, struct span span, const char *format, ...)
{
    va_list args;

    if (!count_error(diags))
        return;
    va_start(args, format);
    report_error(diags, span, "error: not supported", format, args);
    va_end(args);
}

void diag_warning(struct diags *diags, enum warning warning, struct span span, const char *format,
                  ...)
{
    const bool is_error = diags->levels[warning] == WARNING_IS_ERROR;
    g_autofree char *option =
        g_strdup_printf(" [-W%s%s]", is_error ? "error=" : "", warning_names[warning]);
    va_list args;

    diags->last_was_muted = diags->is_repeating || diags->levels[warning] == WARNING_OFF;
    if (diags->last_was_muted || (is_error && !count_error(diags)))
        return;
    va_start(args, format);
    if (diags->kept)
        keep(diags, &(struct message){.span = span, .warning = warning}, format, args);
    else
        report(span, is_error ? "error" : "warning", option, format, args);
    va_end(args);
}

void diag_note(struct diags *diags, struct span span, const char *format, ...)
{
    va_list args;

    if (diags->last_was_muted || diags->kept)
        return;
    va_start(args, format);
    report(span, "note", "", format, args);
    va_end(args);
}
