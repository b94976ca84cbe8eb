/* The listing as JSON, with one entry on each line. */
#include "listing/model.h"

#include <inttypes.h>

void json_string(GString *out, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    g_string_append(out, text ? "\"" : "null");
    for (const char *c = valid; c && *c; c++)
        if (*c == '"' || *c == '\\')
            g_string_append_printf(out, "\\%c", *c);
        else if (g_ascii_iscntrl(*c) || *c == '<')
            g_string_append_printf(out, "\\u%04x", (unsigned)*c);
        else
            g_string_append_c(out, *c);
    g_string_append(out, text ? "\"" : "");
}

static GString *member(GString *out, const char *name)
{
    g_string_append_printf(out, "%s\"%s\": ", out->str[out->len - 1] == '{' ? "" : ", ", name);
    return out;
}

static void put_text(GString *out, const char *name, const char *text)
{
    json_string(member(out, name), text);
}

static void put_flag(GString *out, const char *name, bool value)
{
    g_string_append(member(out, name), value ? "true" : "false");
}

/* An object that starts with a place, and is left open. */
static void open_at(GString *out, struct span span)
{
    g_string_append_c(out, '{');
    put_text(out, "file", span.file->name);
    g_string_append_printf(member(out, "line"), "%d", span.line);
}

static void put_place(GString *out, const char *name, struct span span)
{
    member(out, name);
    if (span.file)
        open_at(out, span);
    g_string_append(out, span.file ? "}" : "null");
}

static void put_dependence(GString *out, const struct listed_dependence *dependence)
{
    g_string_append(member(out, "dependence"), dependence ? "{" : "null");
    if (!dependence)
        return;
    put_text(out, "variable", dependence->variable);
    put_text(out, "kind",
             !dependence->to_writes    ? "flow"
             : dependence->from_writes ? "output"
                                       : "anti");
    put_flag(out, "certain", dependence->is_certain);
    put_place(out, "from", dependence->from);
    put_place(out, "to", dependence->to);
    g_string_append_c(out, '}');
}

static void put_loop(GString *out, const struct listed_loop *loop)
{
    static const char *const statuses[] = {"parallelized", "parallelizable", "serial", "unrolled",
                                           "removed"};

    put_text(out, "index", loop->index);
    put_text(out, "status", statuses[loop->status]);
    g_string_append_printf(member(out, "rung"), "%d", loop->rung);
    put_text(out, "home", loop->home);
    put_flag(out, "vectorised", loop->is_vectorised);
    put_flag(out, "pipelined", loop->is_pipelined);
    put_place(out, "fused_with", loop->fused_with);
    put_place(out, "call", loop->call);
    put_dependence(out, loop->dependence);
    put_text(out, "reason", loop->reason);
    put_text(out, "advice", loop->advice);
}

static void put_communication(GString *out, struct arena *arena,
                              const struct listed_communication *entry)
{
    put_text(out, "kind", entry->kind);
    put_text(out, "array", entry->array);
    put_place(out, "cause", entry->cause);
    put_text(out, "detail", entry->detail);
    put_text(out, "size", entry->bytes ? names_expr_text(arena, entry->bytes) : NULL);
    if (entry->bytes && entry->bytes->kind == EXPR_INTEGER)
        g_string_append_printf(member(out, "bytes"), "%" PRId64, entry->bytes->integer);
    else
        put_text(out, "bytes", NULL);
    put_text(out, "measure", entry->measure);
}

static void put_array(GString *out, const struct listing *listing, const struct listed_array *array,
                      int n_ranks)
{
    put_text(out, "name", array->name);
    put_text(out, "type", array->type);
    put_text(out, "bounds", array->bounds);
    put_text(out, "mapping", array->mapping);
    put_text(out, "reason", array->reason);
    put_text(out, "alignment", array->alignment);
    put_text(out, "shadow", array->shadow);
    put_text(out, "layout", array->layout);
    if (array->symbol)
        picture_print(member(out, "tiles"), listing, array->symbol, n_ranks);
    else
        put_text(out, "tiles", NULL);
}

static void put_file(GString *out, const struct listed_file *file)
{
    g_string_append_c(out, '{');
    put_text(out, "name", file->name);
    g_string_append_c(member(out, "lines"), '[');
    FOR_EACH (const struct listed_line, line, file->lines)
        json_string(g_string_append(out, line_index ? ", " : ""), line->text);
    g_string_append(out, "]}");
}

static GString *next_item(GString *out, guint index)
{
    return g_string_append(out, index ? ",\n  " : "\n  ");
}

void json_print(GString *out, const struct listing *listing,
                const struct listing_settings *settings)
{
    put_text(g_string_append_c(out, '{'), "program", settings->title);
    g_string_append_printf(member(out, "ranks"), "%d,\n \"loops\": [", settings->n_ranks);
    FOR_EACH (const struct listed_loop, loop, listing->loops) {
        open_at(next_item(out, loop_index), loop->span);
        put_loop(out, loop);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "],\n \"communications\": [");
    FOR_EACH (const struct listed_communication, entry, listing->communications) {
        open_at(next_item(out, entry_index), entry->span);
        put_communication(out, listing->arena, entry);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "],\n \"arrays\": [");
    FOR_EACH (const struct listed_array, array, listing->arrays) {
        open_at(next_item(out, array_index), array->span);
        put_array(out, listing, array, settings->n_ranks);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "],\n \"files\": [");
    FOR_EACH (const struct listed_file, file, listing->files)
        put_file(next_item(out, file_index), file);
    g_string_append(out, "]}\n");
}
