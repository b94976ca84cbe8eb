/* Added lines as a unified diff. */
#include "choose/choose.h"

enum { CONTEXT = 3 };

static int compare_additions(gconstpointer a, gconstpointer b)
{
    const struct addition *x = *(struct addition *const *)a, *y = *(struct addition *const *)b;
    const int files = strcmp(x->after.file->name, y->after.file->name);

    return files ? files : x->last_line - y->last_line;
}

/* The lines of a file, each with its end. */
static GStrv split_lines(const struct source_file *file)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    for (const char *start = file->text, *end = start + file->size; start < end;) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        g_autofree char *line = g_strndup(start, (gsize)((newline ? newline + 1 : end) - start));

        g_strv_builder_add(lines, line);
        start = newline ? newline + 1 : end;
    }
    return g_strv_builder_end(lines);
}

/* The additions [first, end) of one file, of which "n_before" are in earlier hunks. */
static void print_hunk(GString *out, GStrv lines, struct addition *const *first,
                       struct addition *const *end, int n_before)
{
    const int from = MAX((*first)->last_line - CONTEXT + 1, 1);
    const int to = MIN(end[-1]->last_line + CONTEXT, (int)g_strv_length(lines));

    g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n", from, to - from + 1, from + n_before,
                           to - from + 1 + (int)(end - first));
    for (int number = from; number <= to; number++) {
        const char *line = lines[number - 1];
        const bool is_ended = g_str_has_suffix(line, "\n"),
                   is_extended = first < end && (*first)->last_line == number;

        g_string_append_printf(out, "%c%s%s", is_extended && !is_ended ? '-' : ' ', line,
                               is_ended ? "" : "\n\\ No newline at end of file\n");
        if (is_extended && !is_ended)
            g_string_append_printf(out, "+%s\n", line);
        for (; first < end && (*first)->last_line == number; first++)
            g_string_append_printf(out, "+%s%s", (*first)->text.text,
                                   g_str_has_suffix(line, "\r\n") ? "\r\n" : "\n");
    }
}

static void print_file(GString *out, struct addition *const *first, struct addition *const *end)
{
    const struct source_file *file = (*first)->after.file;
    g_auto(GStrv) lines = split_lines(file);
    const char *ending = strchr(file->name, ' ') ? "\t" : "";

    g_string_append_printf(out, "--- %s%s\n+++ %s%s\n", file->name, ending, file->name, ending);
    for (struct addition *const *start = first, *const *stop; start < end; start = stop) {
        for (stop = start + 1;
             stop < end && (*stop)->last_line - stop[-1]->last_line <= 2 * CONTEXT;)
            stop++;
        print_hunk(out, lines, start, stop, (int)(start - first));
    }
}

void choose_print_diff(GString *out, const GPtrArray *additions)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    FOR_EACH (struct addition, addition, additions)
        if (addition->last_line > 0 && addition->after.file->size > 0)
            g_ptr_array_add(sorted, addition);
    g_ptr_array_sort(sorted, compare_additions);

    struct addition *const *all = (struct addition *const *)sorted->pdata;

    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len &&
               g_str_equal(all[end]->after.file->name, all[first]->after.file->name))
            end++;
        print_file(out, all + first, all + end);
    }
}
