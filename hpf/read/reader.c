/* Source lines in fixed or free form in, statements out. */
#include "hpf/read/reader.h"

#include "hpf/read/assemble.h"
#include "hpf/read/hint.h"
#include "hpf/support/limits.h"
#include "hpf/support/load.h"

#include <stdlib.h>

enum {
    ORIGIN_LENGTH = 5, /* of "!HPF$" */
    MARK_INDEX = 5,    /* column 6 */
    DEFAULT_LINE_LENGTH = 72
};

/* What a source shares with the files that it includes. */
struct reading {
    struct arena *arena;
    struct diags *diags;
    const struct front_source *source;
    GHashTable *files; /* name -> struct source_file */
    GPtrArray *stmts;
    bool is_fixed;
    int depth, n_includes;
    size_t size; /* of all that has been read */
    bool is_past_limit;
};

struct reader {
    struct reading *reading;
    struct assembler assembler;
    const struct source_file *file; /* as line markers name it */
    const char *line;
    int length, number;
    GPtrArray *hints, *next_hints; /* of the open statement, and of the one to come */
    bool is_open;                  /* a statement or directive has begun */
    bool is_continued;             /* its last line ended in an ampersand */
};

static void read_file(struct reading *reading, const struct source_file *file);

static struct span span_at(const struct reader *reader, int index)
{
    return (struct span){reader->file, reader->number, index + 1, 1};
}

static int skip_blanks(const struct reader *reader, int index)
{
    while (index < reader->length && g_ascii_isspace(reader->line[index]))
        index++;
    return index;
}

/* ---- Other files ---- */

static struct source_file *load(struct arena *arena, const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? load_source(arena, path) : NULL;
}

static struct source_file *load_from(struct arena *arena, const char *folder, const char *name)
{
    if (g_path_is_absolute(name) || g_str_equal(folder, "."))
        return load(arena, name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return load(arena, path);
}

static const struct source_file *find_include(struct reading *reading,
                                              const struct source_file *from, const char *name)
{
    struct source_file *file = g_hash_table_lookup(reading->files, name);
    g_autofree char *source_folder = g_path_get_dirname(reading->source->file.name);
    g_autofree char *own_folder = g_path_get_dirname(from->name);

    if (file)
        return file;
    file = load_from(reading->arena, source_folder, name);
    for (const char *const *dir = reading->source->options.include_dirs; !file && dir && *dir;
         dir++)
        file = load_from(reading->arena, *dir, name);
    if (!file)
        file = load_from(reading->arena, own_folder, name);
    if (file)
        g_hash_table_insert(reading->files, arena_printf(reading->arena, "%s", name), file);
    return file;
}

/* If "stmt" is an INCLUDE line, read its file and return true. */
static bool expand_include(struct reading *reading, const struct source_stmt *stmt)
{
    if (stmt->is_directive || !g_str_has_prefix(stmt->text, "include"))
        return false;
    const char *quote = stmt->text + strlen("include"), *last = stmt->text + stmt->length - 1;
    quote += *quote == ' ';
    if ((*quote != '\'' && *quote != '"') || last <= quote || *last != *quote)
        return false;

    g_autofree char *name = g_strndup(quote + 1, (gsize)(last - quote - 1));
    struct span span = source_stmt_span(stmt, (int)(quote - stmt->text), stmt->length);
    const struct source_file *file = find_include(reading, stmt->file, name);
    if (!file) {
        diag_error(reading->diags, span, "cannot open the included file '%s'", name);
    } else if (reading->depth == MAX_INCLUDE_DEPTH) {
        diag_error(reading->diags, span,
                   "'%s' includes itself, or files are included more than %d deep", name,
                   MAX_INCLUDE_DEPTH);
        reading->is_past_limit = true;
    } else if (reading->n_includes++ == MAX_INCLUDES) {
        diag_error(reading->diags, span, "this source includes files more than %d times",
                   MAX_INCLUDES);
        reading->is_past_limit = true;
    } else {
        reading->depth++;
        read_file(reading, file);
        reading->depth--;
    }
    return true;
}

/* The file that a line marker names, with its text if that is at hand, for messages to quote. */
static const struct source_file *marked_file(struct reading *reading, const char *name)
{
    struct source_file *file = g_hash_table_lookup(reading->files, name);

    if (file)
        return file;
    file = load(reading->arena, name);
    if (!file) {
        file = ARENA_NEW(reading->arena, struct source_file, 1);
        *file = (struct source_file){arena_printf(reading->arena, "%s", name), "", 0};
    }
    g_hash_table_insert(reading->files, (char *)file->name, file);
    return file;
}

/* # 12 "name"   or   #line 12 "name" */
static void read_marker(struct reader *reader)
{
    g_autofree char *line = g_strndup(reader->line + 1, (gsize)reader->length - 1);
    char *text = g_strchug(line), *end = NULL;

    if (g_str_has_prefix(text, "line"))
        text += strlen("line");
    long number = strtol(text, &end, 10);
    if (end == text || number < 0 || number > G_MAXINT / 2) {
        diag_warning(reader->reading->diags, WARN_GENERAL, span_at(reader, 0),
                     "this preprocessor line is ignored; -cpp runs the preprocessor");
        return;
    }
    reader->number = (int)number - 1;
    char *open = strchr(end, '"'), *close = strrchr(end, '"');
    if (open && close > open) {
        *close = '\0';
        g_autofree char *name = g_strcompress(open + 1);
        reader->file = marked_file(reader->reading, name);
    }
}

/* ---- Statements ---- */

static void finish(struct reader *reader)
{
    struct source_stmt *stmt = assembler_finish(&reader->assembler);

    reader->is_open = false;
    if (stmt)
        stmt->hints = g_steal_pointer(&reader->hints);
    if (stmt && !expand_include(reader->reading, stmt))
        g_ptr_array_add(reader->reading->stmts, stmt);
}

static void begin(struct reader *reader, bool is_directive)
{
    finish(reader);
    reader->is_open = true;
    reader->hints = is_directive ? NULL : g_steal_pointer(&reader->next_hints);
    reader->assembler.file = reader->file;
    reader->assembler.is_directive = is_directive;
    reader->assembler.keeps_blanks = is_directive || !reader->reading->is_fixed;
}

/* Go on with the open statement or directive, whose kind this line must share. */
static void resume(struct reader *reader, bool is_directive, int index)
{
    if (reader->is_open && reader->assembler.is_directive == is_directive)
        return;
    diag_error(reader->reading->diags, span_at(reader, index), "%s",
               !reader->is_open ? "this continuation line continues nothing"
                                : "a statement and a directive cannot continue each other");
    begin(reader, is_directive);
}

static void put(struct reader *reader, char c, int index)
{
    assembler_put(&reader->assembler, c, (struct position){reader->number, index + 1});
}

static bool is_final_ampersand(const struct reader *reader, int index)
{
    if (reader->line[index] != '&' || !reader->assembler.keeps_blanks)
        return false;
    int next = skip_blanks(reader, index + 1);
    return next == reader->length ||
           (reader->line[next] == '!' && !assembler_in_literal(&reader->assembler));
}

static void read_text(struct reader *reader, int index)
{
    reader->is_continued = false;
    for (; index < reader->length; index++) {
        char c = reader->line[index];
        bool in_literal = assembler_in_literal(&reader->assembler);

        if (is_final_ampersand(reader, index)) {
            reader->is_continued = true;
            return;
        }
        if (c == '!' && !in_literal)
            return;
        if (c == ';' && !in_literal)
            begin(reader, reader->assembler.is_directive);
        else
            put(reader, c, index);
    }
}

static bool is_origin(const struct reader *reader, int index)
{
    const char *word = reader->line + index + 1;

    return reader->length - index >= ORIGIN_LENGTH &&
           (g_ascii_strncasecmp(word, "hpf$", 4) == 0 || g_ascii_strncasecmp(word, "hpfj", 4) == 0);
}

static bool has_sentinel(const struct reader *reader, int index, const char *word)
{
    return reader->length > index + ORIGIN_LENGTH &&
           g_ascii_strncasecmp(reader->line + index + 1, word, ORIGIN_LENGTH - 1) == 0;
}

/* Drop what lies past the last column, given that "start" is column 7. Return where the line
 * would end if it were full.
 */
static int cut_line(struct reader *reader, int start)
{
    int columns = reader->reading->source->options.fixed_line_length;

    if (columns == LINE_LENGTH_NONE)
        return reader->length;
    int end = start + (columns ? columns : DEFAULT_LINE_LENGTH) - (MARK_INDEX + 1);
    reader->length = MIN(reader->length, end);
    return end;
}

/* Read the comment at "index" if it is a !CDIR or !$OMP line. */
static void read_hints(struct reader *reader, int index)
{
    const struct reading *reading = reader->reading;
    const int start = index + ORIGIN_LENGTH;
    const bool is_openmp = reading->source->options.reads_openmp &&
                           has_sentinel(reader, index, "$omp") &&
                           (!reading->is_fixed || index == 0);
    struct span span = span_at(reader, start);

    if (!is_openmp &&
        !(has_sentinel(reader, index, "cdir") && g_ascii_isspace(reader->line[start])))
        return;
    if (!reader->next_hints)
        reader->next_hints = arena_list(reading->arena);
    if (is_openmp && reading->is_fixed)
        cut_line(reader, MARK_INDEX + 1);
    span.length = reader->length - start;
    if (is_openmp)
        hints_read_openmp(reading->arena, reader->line + start, span, reader->next_hints);
    else
        hints_read(reading->arena, reading->diags, reader->line + start, span, reader->next_hints);
}

/* ---- Free form ---- */

static void read_free_text(struct reader *reader, int start, bool is_directive)
{
    int first = skip_blanks(reader, start);

    if (first == reader->length || reader->line[first] == '!')
        return;
    if (!reader->is_continued) {
        begin(reader, is_directive);
        start = first;
    } else {
        resume(reader, is_directive, first);
        if (reader->line[first] == '&')
            start = first + 1;
        else if (assembler_in_literal(&reader->assembler))
            start = first;
        else
            put(reader, ' ', first);
    }
    read_text(reader, start);
}

static void read_free_line(struct reader *reader)
{
    int first = skip_blanks(reader, 0);

    if (first == reader->length || reader->line[first] != '!')
        read_free_text(reader, 0, false);
    else if (is_origin(reader, first))
        read_free_text(reader, first + ORIGIN_LENGTH, true);
    else
        read_hints(reader, first);
}

/* ---- Fixed form ---- */

static void read_fixed_directive(struct reader *reader, int origin)
{
    int mark = origin + ORIGIN_LENGTH;

    cut_line(reader, MARK_INDEX + 1);
    if (mark >= reader->length)
        return;
    char c = reader->line[mark];
    bool follows_directive = reader->is_open && reader->assembler.is_directive;
    if (g_ascii_isspace(c) || c == '0') {
        read_free_text(reader, mark + 1, true);
    } else if (g_ascii_isalpha(c) && !follows_directive) {
        read_free_text(reader, mark, true);
    } else {
        resume(reader, true, mark);
        read_text(reader, mark + 1);
    }
}

static void read_fixed_label(struct reader *reader, int end)
{
    for (int i = 0; i < MIN(end, reader->length); i++) {
        char c = reader->line[i];

        if (g_ascii_isdigit(c)) {
            put(reader, c, i);
        } else if (!g_ascii_isspace(c) && !(i == 0 && g_ascii_tolower(c) == 'd' &&
                                            reader->reading->source->options.has_d_lines_as_code)) {
            diag_error(reader->reading->diags, span_at(reader, i),
                       "in fixed form, columns 1 to 5 hold only a label");
            reader->length = 0;
            assembler_finish(&reader->assembler);
        }
    }
    assembler_end_label(&reader->assembler);
}

/* A tab in the first six columns stands for the rest of them; a digit after it is the mark. */
static void read_fixed_statement(struct reader *reader)
{
    const char *tab = memchr(reader->line, '\t', (size_t)MIN(reader->length, MARK_INDEX + 1));
    int label_end = tab ? (int)(tab - reader->line) : MARK_INDEX;
    int mark = tab ? label_end + 1 : MARK_INDEX;
    char c = mark < reader->length ? reader->line[mark] : ' ';
    bool continues = tab ? c >= '1' && c <= '9' : c != ' ' && c != '0';
    int start = tab && !continues ? mark : mark + 1;
    int end = cut_line(reader, start);

    if (skip_blanks(reader, 0) >= reader->length)
        return;
    if (continues && skip_blanks(reader, 0) >= label_end) {
        resume(reader, false, mark);
    } else {
        begin(reader, false);
        read_fixed_label(reader, label_end);
    }
    read_text(reader, start);
    for (int i = MAX(start, reader->length); i < end && assembler_in_literal(&reader->assembler);
         i++)
        put(reader, ' ', i);
}

static void read_fixed_line(struct reader *reader)
{
    int first = skip_blanks(reader, 0);

    if (first == reader->length)
        return;
    char c = g_ascii_tolower(reader->line[first]);
    bool is_comment =
        first == 0 && (c == 'c' || c == '*' ||
                       (c == 'd' && reader->reading->source->options.has_d_lines_as_comments));
    bool is_mark = first == MARK_INDEX && !memchr(reader->line, '\t', MARK_INDEX);
    if ((c != '!' || is_mark) && !is_comment)
        read_fixed_statement(reader);
    else if (is_origin(reader, first))
        read_fixed_directive(reader, first);
    else
        read_hints(reader, first);
}

/* ---- Files ---- */

/* A line ends in LF, CRLF or CR, or in DOS's end-of-file mark. Return where the next starts. */
static const char *take_line(struct reader *reader, const char *start, const char *end)
{
    const char *next = start;

    while (next < end && *next != '\n' && *next != '\r' && *next != '\x1a')
        next++;
    reader->line = start;
    reader->length = (int)(next - start);
    reader->number++;
    if (end - next > 1 && next[0] == '\r' && next[1] == '\n')
        next++;
    return next < end ? next + 1 : end;
}

static void read_file(struct reading *reading, const struct source_file *file)
{
    struct reader reader = {.reading = reading, .file = file};
    const char *next = file->text, *end = file->text + file->size;
    static const char byte_order_mark[] = "\xef\xbb\xbf";

    reading->size += file->size;
    if (load_is_past_limit(reading->size)) {
        diag_error(reading->diags, (struct span){file, 1, 1, 1},
                   "with its included files, a source can have at most %d MiB",
                   MAX_SOURCE_MEBIBYTES);
        reading->is_past_limit = true;
    }
    if (file->size >= 3 && memcmp(next, byte_order_mark, 3) == 0)
        next += 3;
    assembler_init(&reader.assembler, reading->arena, reading->diags);
    while (next < end && !reading->is_past_limit) {
        next = take_line(&reader, next, end);
        if (reader.length > 0 && reader.line[0] == '#')
            read_marker(&reader);
        else if (reading->is_fixed)
            read_fixed_line(&reader);
        else
            read_free_line(&reader);
    }
    finish(&reader);
    assembler_release(&reader.assembler);
}

/* Read each addition after its statement. */
static void add_directives(struct reading *reading)
{
    const GPtrArray *stmts = reading->stmts;

    reading->stmts = arena_list(reading->arena);
    FOR_EACH (struct source_stmt, stmt, stmts) {
        const int first = stmt->positions[0].line, last = stmt->positions[stmt->length - 1].line;

        g_ptr_array_add(reading->stmts, stmt);
        FOR_EACH (struct addition, addition, reading->source->additions) {
            const struct source_stmt *next =
                stmt_index + 1 < stmts->len ? stmts->pdata[stmt_index + 1] : NULL;

            if (addition->after.line < first || addition->after.line > last ||
                !g_str_equal(addition->after.file->name, stmt->file->name) ||
                (next && next->file == stmt->file && next->positions[0].line == last))
                continue;
            addition->last_line = last;
            read_file(reading, &addition->text);
        }
    }
}

static bool is_fixed_form(const struct front_source *source)
{
    static const char *const suffixes[] = {".f", ".for", ".ftn", ".f77", ".fpp"};
    const char *dot = strrchr(source->file.name, '.');

    if (source->options.form != FORM_BY_NAME)
        return source->options.form == FORM_FIXED;
    for (size_t i = 0; dot && i < G_N_ELEMENTS(suffixes); i++)
        if (g_ascii_strcasecmp(dot, suffixes[i]) == 0)
            return true;
    return false;
}

GPtrArray *reader_read(struct arena *arena, struct diags *diags, const struct front_source *source)
{
    struct reading reading = {
        .arena = arena,
        .diags = diags,
        .source = source,
        .files = source->includes ? source->includes : arena_table(arena, g_str_hash, g_str_equal),
        .stmts = arena_list(arena),
        .is_fixed = is_fixed_form(source),
    };

    read_file(&reading, &source->file);
    if (source->additions)
        add_directives(&reading);
    return reading.is_past_limit ? arena_list(arena) : reading.stmts;
}
