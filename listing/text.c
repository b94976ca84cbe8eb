/* The listing as plain text. */
#include "hpf/ir/print.h"
#include "listing/model.h"

static void print_note(GString *out, const struct listed_line *line, const char *lead,
                       const char *text)
{
    g_string_append_printf(out, "%12s | %.*s%s%s\n", "", (int)strspn(line->text, " \t"), line->text,
                           lead, text);
}

static void print_file(GString *out, struct arena *arena, const struct listed_file *file)
{
    g_string_append_printf(out, "\nFile %s\n\n", file->name);
    FOR_EACH (const struct listed_line, line, file->lines) {
        g_string_append_printf(out, "%6u %-5s |%s%s\n", line_index + 1, words_marks(arena, line),
                               *line->text ? " " : "", line->text);
        FOR_EACH (const struct listed_loop, loop, line->loops) {
            const GPtrArray *words = words_of_loop(arena, loop);

            FOR_EACH (const char, sentence, words)
                print_note(out, line, sentence_index == 0 ? "^ " : "    ", sentence);
        }
        FOR_EACH (const struct listed_communication, entry, line->communications)
            print_note(out, line, "^ communication: ", words_of_communication(arena, entry));
    }
}

static void print_array(GString *out, struct arena *arena, const struct listed_array *array)
{
    g_string_append_printf(out, "%s%s, %s, declared at %s\n    mapping: %s", array->name,
                           array->bounds, array->type, span_text(arena, array->span),
                           array->mapping);
    if (array->reason)
        g_string_append_printf(out, ", because %s", array->reason);
    if (array->alignment)
        g_string_append_printf(out, ", aligned %s", array->alignment);
    if (array->shadow)
        g_string_append_printf(out, "; shadow: %s", array->shadow);
    if (array->layout)
        g_string_append_printf(out, "; layout: %s", array->layout);
    g_string_append_c(out, '\n');
}

static void text_print(GString *out, const struct listing *listing,
                       const struct listing_settings *settings)
{
    g_string_append_printf(out, "Parallelization information list of %s\n\n%s\n\n%s\n",
                           settings->title, words_summary(listing), words_legend);
    FOR_EACH (const struct listed_file, file, listing->files)
        print_file(out, listing->arena, file);
    g_string_append(out, "\nArrays\n\n");
    FOR_EACH (const struct listed_array, array, listing->arrays)
        print_array(out, listing->arena, array);
}

void listing_print(GString *out, const struct listing *listing, enum listing_format format,
                   const struct listing_settings *settings)
{
    static void (*const printers[])(GString *, const struct listing *,
                                    const struct listing_settings *) = {
        [LISTING_TEXT] = text_print, [LISTING_HTML] = html_print, [LISTING_JSON] = json_print};

    printers[format](out, listing, settings);
}
