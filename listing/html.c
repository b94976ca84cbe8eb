/* The listing as one page that needs no other file. Its script only adds pictures and a profile. */
#include "hpf/ir/print.h"
#include "listing/model.h"
#include "listing/page_css.h"
#include "listing/page_js.h"

static const int usual_ranks[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 32, 48, 64};

/* Every string argument is escaped. */
G_GNUC_PRINTF(2, 3)
static void put(GString *out, const char *format, ...)
{
    va_list args;

    va_start(args, format);

    g_autofree char *text = g_markup_vprintf_escaped(format, args);

    va_end(args);
    g_string_append(out, text);
}

static const char *valid(struct arena *arena, const char *text)
{
    return arena_own(arena, g_utf8_make_valid(text ? text : "", -1), g_free);
}

static void put_link(GString *out, const struct listing *listing, struct span span)
{
    FOR_EACH (const struct listed_file, file, listing->files)
        if (g_str_equal(file->name, span.file->name))
            put(out, "<a href=\"#f%u-%d\">%s</a>", file_index, span.line,
                valid(listing->arena, span_text(listing->arena, span)));
}

/* ---- The source ---- */

static const char *const status_classes[N_LOOP_STATUSES] = {"parallelized", "parallelizable",
                                                            "serial", "gone", "gone"};

static void put_notes(GString *out, struct arena *arena, const struct listed_line *line)
{
    const int indent = (int)strspn(line->text, " ");

    FOR_EACH (const struct listed_loop, loop, line->loops) {
        const GPtrArray *words = words_of_loop(arena, loop);

        put(out, "<div class=\"note %s\" style=\"margin-left:%dch\">", status_classes[loop->status],
            indent);
        FOR_EACH (const char, sentence, words)
            put(out, "<p>%s</p>", valid(arena, sentence));
        put(out, "</div>");
    }
    FOR_EACH (const struct listed_communication, entry, line->communications)
        put(out, "<div class=\"note communication\" style=\"margin-left:%dch\"><p>%s</p></div>",
            indent, valid(arena, words_of_communication(arena, entry)));
}

static void put_file(GString *out, struct arena *arena, const struct listed_file *file,
                     guint number)
{
    g_autofree char *base = g_path_get_basename(file->name);

    put(out, "<h2 id=\"f%u\">%s</h2>\n<table class=\"source\" data-file=\"%s\">\n", number,
        valid(arena, file->name), valid(arena, base));
    FOR_EACH (const struct listed_line, line, file->lines) {
        put(out,
            "<tr id=\"f%u-%u\"><td class=\"time\"></td><th>%u</th><td "
            "class=\"marks\">%s</td><td><code>%s</code>",
            number, line_index + 1, line_index + 1, words_marks(arena, line), line->text);
        put_notes(out, arena, line);
        put(out, "</td></tr>\n");
    }
    put(out, "</table>\n");
}

/* Loops over distributed data that every rank runs are what costs most. */
static void put_cliffs(GString *out, const struct listing *listing)
{
    bool is_open = false;

    FOR_EACH (const struct listed_loop, loop, listing->loops) {
        if (loop->rung != RUNG_OF_REPLICATION)
            continue;
        if (!is_open)
            put(out, "<h2>Loops over distributed data that run on every rank</h2>\n<ul>\n");
        is_open = true;
        put(out, "<li>");
        put_link(out, listing, loop->span);
        put(out, ": %s</li>\n", valid(listing->arena, loop->reason));
    }
    if (is_open)
        put(out, "</ul>\n");
}

/* ---- Arrays and their pictures ---- */

static void put_arrays(GString *out, const struct listing *listing)
{
    struct arena *arena = listing->arena;

    put(out, "<h2 id=\"arrays\">Arrays</h2>\n<table "
             "class=\"facts\">\n<tr><th>Array</th><th>Type</th><th>Declared at</th>"
             "<th>Mapping</th><th>Aligned</th><th>Shadow</th><th>Layout</th></tr>\n");
    FOR_EACH (const struct listed_array, array, listing->arrays) {
        put(out, "<tr class=\"%s\"><td><code>%s%s</code></td><td>%s</td><td>",
            array->symbol ? "mapped" : "other", array->name, array->bounds, array->type);
        put_link(out, listing, array->span);
        put(out, "</td><td>%s%s%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n", array->mapping,
            array->reason ? ", because " : "", valid(arena, array->reason),
            valid(arena, array->alignment), valid(arena, array->shadow),
            valid(arena, array->layout));
    }
    put(out, "</table>\n");
}

static GArray *rank_counts(int chosen)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(int));

    for (size_t r = 0; r < G_N_ELEMENTS(usual_ranks) && usual_ranks[r] < chosen; r++)
        g_array_append_vals(counts, &usual_ranks[r], 1);
    g_array_append_val(counts, chosen);
    for (size_t r = 0; r < G_N_ELEMENTS(usual_ranks); r++)
        if (usual_ranks[r] > chosen)
            g_array_append_vals(counts, &usual_ranks[r], 1);
    return counts;
}

/* Arrays with the same tiles share a picture. */
static void put_pictures(GString *out, const struct listing *listing, const GArray *counts)
{
    GHashTable *numbers = arena_table(listing->arena, g_str_hash, g_str_equal);
    g_autoptr(GString) tiles = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);

    g_string_append(out, "\"pictures\": [");
    FOR_EACH (const struct listed_array, array, listing->arrays) {
        g_string_truncate(tiles, 0);
        for (guint c = 0; array->symbol && c < counts->len; c++)
            picture_print(g_string_append(tiles, c ? ",\n" : "["), listing, array->symbol,
                          g_array_index(counts, int, c));
        if (!array->symbol)
            continue;

        char *key = arena_printf(listing->arena, "%s%s", array->mapping, tiles->str);

        if (!g_hash_table_contains(numbers, key)) {
            g_string_append_printf(out, "%s%s]", g_hash_table_size(numbers) ? ",\n" : "",
                                   tiles->str);
            g_hash_table_insert(numbers, key, GUINT_TO_POINTER(g_hash_table_size(numbers)));
        }
        json_string(g_string_append(names, names->len ? ", [" : "["), array->name);
        json_string(g_string_append(names, ", "), array->mapping);
        g_string_append_printf(names, ", %u]", GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)));
    }
    g_string_append_printf(out, "],\n\"arrays\": [%s]", names->str);
}

static void put_distributions(GString *out, const struct listing *listing,
                              const struct listing_settings *settings)
{
    g_autoptr(GArray) counts = rank_counts(settings->n_ranks);

    put(out, "<h2 id=\"distributions\">Distributions</h2>\n<p><label>Ranks: <select id=\"ranks\">");
    for (guint c = 0; c < counts->len; c++) {
        const int count = g_array_index(counts, int, c);

        put(out, "<option%s>%d</option>", count == settings->n_ranks ? " selected" : "", count);
    }
    put(out, "</select></label> Each tile shows the rank that owns it.</p>\n<div "
             "id=\"pictures\"></div>\n");
    g_string_append(out, "<script type=\"application/json\" id=\"data\">{");
    put_pictures(out, listing, counts);
    json_string(g_string_append(out, ",\n\"profile\": "), settings->profile);
    g_string_append(out, "}</script>\n");
}

void html_print(GString *out, const struct listing *listing,
                const struct listing_settings *settings)
{
    struct arena *arena = listing->arena;
    const char *title = valid(arena, settings->title);

    put(out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s: hpfc "
        "listing</title>\n",
        title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", (const char *)page_css);
    put(out,
        "<h1>Parallelization information list of %s</h1>\n<p>%s</p>\n<nav><a "
        "href=\"#distributions\">Distributions</a> "
        "<a href=\"#arrays\">Arrays</a>",
        title, words_summary(listing));
    FOR_EACH (const struct listed_file, file, listing->files)
        put(out, " <a href=\"#f%u\">%s</a>", file_index, valid(arena, file->name));
    put(out, "</nav>\n<p><label>Show a profile, saved from the standard error of a run with "
             "HPF_PROFILE=1: "
             "<input type=\"file\" id=\"profile-file\"></label></p>\n<div id=\"profile\"></div>\n");
    put_cliffs(out, listing);
    put_distributions(out, listing, settings);
    put_arrays(out, listing);
    put(out, "<p class=\"legend\">%s</p>\n", words_legend);
    FOR_EACH (const struct listed_file, file, listing->files)
        put_file(out, arena, file, file_index);
    g_string_append_printf(out, "<script>\n%s</script>\n</body>\n</html>\n", (const char *)page_js);
}
