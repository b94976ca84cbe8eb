/* Gathering the model: its entries without repeats, in order, and attached to the source's lines.
 */
#include "listing/model.h"

#include "hpf/ir/print.h"
#include "hpf/opt/edit.h"

static const char *place_key(struct arena *arena, struct span span)
{
    return arena_printf(arena, "%s:%d", span.file->name, span.line);
}

static void add_once(struct listing *listing, GPtrArray *list, const void *entry, size_t size,
                     const char *text)
{
    const struct span *span = entry;

    if (span->file && span->line > 0 &&
        g_hash_table_add(listing->seen, arena_printf(listing->arena, "%s %s",
                                                     place_key(listing->arena, *span), text)))
        g_ptr_array_add(list, memcpy(arena_alloc(listing->arena, size), entry, size));
}

void listing_add_loop(struct listing *listing, struct listed_loop loop, const struct stmt *stmt)
{
    const GPtrArray *words = words_of_loop(listing->arena, &loop);
    g_autoptr(GString) text = g_string_new(loop.index);

    FOR_EACH (const char, sentence, words)
        g_string_append(text, sentence);
    for (const struct inline_site *site = stmt->inlined; site; site = site->outer)
        loop.call = site->call;
    add_once(listing, listing->loops, &loop, sizeof loop, text->str);
}

void listing_add_communication(struct listing *listing, struct listed_communication entry)
{
    add_once(listing, listing->communications, &entry, sizeof entry,
             words_of_communication(listing->arena, &entry));
}

void listing_add_array(struct listing *listing, struct listed_array array)
{
    add_once(listing, listing->arrays, &array, sizeof array,
             arena_printf(listing->arena, "%s %s", array.name, array.mapping));
}

/* ---- Files ---- */

static void add_lines(struct arena *arena, GPtrArray *lines, const struct source_file *file)
{
    for (const char *start = file->text, *end = start + file->size; start < end;) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        const char *stop = newline ? newline : end;
        struct listed_line *line = ARENA_NEW(arena, struct listed_line, 1);
        char *text = g_utf8_make_valid(start, stop - start - (stop > start && stop[-1] == '\r'));

        for (char *c = text; *c; c++)
            if (g_ascii_iscntrl(*c) && *c != '\t')
                *c = ' ';
        line->text = arena_own(arena, text, g_free);
        g_ptr_array_add(lines, line);
        start = stop + 1;
    }
}

static guint file_number(const struct listing *listing, const struct source_file *source)
{
    FOR_EACH (const struct listed_file, file, listing->files)
        if (g_str_equal(file->name, source->name))
            return file_index;

    struct listed_file *file = ARENA_NEW(listing->arena, struct listed_file, 1);

    *file = (struct listed_file){source->name, arena_list(listing->arena)};
    add_lines(listing->arena, file->lines, source);
    g_ptr_array_add(listing->files, file);
    return listing->files->len - 1;
}

/* A line that the file lacks, as when it is gone since it was preprocessed, is added as blank. */
static struct listed_line *line_at(const struct listing *listing, struct span span)
{
    const guint number = file_number(listing, span.file);
    GPtrArray *lines = ((struct listed_file *)listing->files->pdata[number])->lines;

    while (lines->len < (guint)span.line) {
        struct listed_line *blank = ARENA_NEW(listing->arena, struct listed_line, 1);

        blank->text = "";
        g_ptr_array_add(lines, blank);
    }

    struct listed_line *line = lines->pdata[span.line - 1];

    if (!line->loops) {
        line->loops = arena_list(listing->arena);
        line->communications = arena_list(listing->arena);
    }
    return line;
}

/* Every kind of entry starts with its span. */
static int compare_entries(gconstpointer a, gconstpointer b, gpointer listing)
{
    const struct span *x = *(const struct span *const *)a, *y = *(const struct span *const *)b;
    const int files = (int)file_number(listing, x->file) - (int)file_number(listing, y->file);

    if (files != 0)
        return files;
    return x->line != y->line ? x->line - y->line : x->column - y->column;
}

/* A call is worth naming only where it tells one fate of a loop from another. */
static void forget_needless_call(const struct listed_line *line, struct listed_loop *loop)
{
    FOR_EACH (const struct listed_loop, other, line->loops)
        if (other->call.line != loop->call.line || other->call.file != loop->call.file)
            return;
    FOR_EACH (struct listed_loop, other, line->loops)
        other->call = (struct span){0};
}

static void attach_entries(struct listing *listing)
{
    g_ptr_array_sort_with_data(listing->loops, compare_entries, listing);
    g_ptr_array_sort_with_data(listing->communications, compare_entries, listing);
    g_ptr_array_sort_with_data(listing->arrays, compare_entries, listing);
    FOR_EACH (struct listed_loop, loop, listing->loops)
        g_ptr_array_add(line_at(listing, loop->span)->loops, loop);
    FOR_EACH (struct listed_loop, loop, listing->loops)
        forget_needless_call(line_at(listing, loop->span), loop);
    FOR_EACH (struct listed_communication, entry, listing->communications)
        g_ptr_array_add(line_at(listing, entry->span)->communications, entry);
    FOR_EACH (const struct listed_array, array, listing->arrays)
        line_at(listing, array->span);
}

/* ---- The whole ---- */

struct listing *listing_begin(struct program *program, const struct survey *survey)
{
    struct arena *arena = program->arena;
    struct listing *listing = ARENA_NEW(arena, struct listing, 1);

    *listing = (struct listing){.program = program,
                                .arena = arena,
                                .survey = survey,
                                .files = arena_list(arena),
                                .loops = arena_list(arena),
                                .communications = arena_list(arena),
                                .arrays = arena_list(arena),
                                .source_loops = arena_list(arena),
                                .source_arrays = arena_list(arena),
                                .allocations = edit_table(arena),
                                .definitions = edit_table(arena),
                                .fates = arena_table(arena, g_str_hash, g_str_equal),
                                .seen = arena_table(arena, g_str_hash, g_str_equal)};
    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (procedure->body && procedure->span.file)
            file_number(listing, procedure->span.file);
    loops_note_source(listing);
    arrays_note_source(listing);
    return listing;
}

void listing_finish(struct listing *listing)
{
    struct program *program = listing->program;
    struct effects *effects = effects_new(program);

    listing->around =
        (struct surroundings){.sets = program->plan->sets, .program = program, .effects = effects};
    arrays_gather(listing);
    loops_gather(listing);
    traffic_gather(listing);
    attach_entries(listing);
    effects_free(effects);
}
