/* Characters of source lines in, normalised statements out. */
#include "hpf/read/assemble.h"

#include <stdlib.h>

enum { MAX_LABEL_DIGITS = 5, MAX_HOLLERITH_DIGITS = 4 };

static const char digits[] = "0123456789";

void assembler_init(struct assembler *assembler, struct arena *arena, struct diags *diags)
{
    *assembler = (struct assembler){
        .arena = arena,
        .diags = diags,
        .text = g_string_new(NULL),
        .positions = g_array_new(FALSE, FALSE, sizeof(struct position)),
    };
}

void assembler_release(struct assembler *assembler)
{
    g_string_free(assembler->text, TRUE);
    g_array_unref(assembler->positions);
}

bool assembler_in_literal(const struct assembler *assembler)
{
    return assembler->quote || assembler->hollerith_left > 0;
}

static void append(struct assembler *assembler, char c, struct position position)
{
    g_string_append_c(assembler->text, c);
    g_array_append_val(assembler->positions, position);
}

static void cut(struct assembler *assembler, size_t length)
{
    g_string_truncate(assembler->text, length);
    g_array_set_size(assembler->positions, (guint)length);
}

static struct position position_at(const struct assembler *assembler, size_t index)
{
    return g_array_index(assembler->positions, struct position, index);
}

static void append_blank(struct assembler *assembler)
{
    size_t length = assembler->text->len;

    if (length > 0 && assembler->text->str[length - 1] != ' ')
        append(assembler, ' ', position_at(assembler, length - 1));
}

void assembler_end_label(struct assembler *assembler)
{
    append_blank(assembler);
}

static bool is_format(const char *text)
{
    size_t label = strspn(text, "0123456789 ");

    return label > 0 && (g_str_has_prefix(text + label, "format(") ||
                         g_str_has_prefix(text + label, "format ("));
}

/* Whether a constant can stand after text[0, end), as it cannot in "real*8 h" or "do 10 h". */
static bool constant_can_follow(const char *text, size_t end)
{
    if (end > 0 && text[end - 1] == ' ')
        end--;
    if (end < 2)
        return false;
    if (text[end - 1] == '*')
        return g_ascii_isdigit(text[end - 2]);
    if (text[end - 1] == '.')
        return g_ascii_isalpha(text[end - 2]);
    return strchr("(,/=+-<>", text[end - 1]) != NULL;
}

/* An "h" has come. If a count stands before it, open a Hollerith constant. */
static bool open_hollerith(struct assembler *assembler, struct position position)
{
    const char *text = assembler->text->str;
    size_t end = assembler->text->len, start = end;

    while (start > 0 && g_ascii_isdigit(text[start - 1]))
        start--;
    if (start == end || end - start > MAX_HOLLERITH_DIGITS || assembler->is_directive)
        return false;
    bool in_format = is_format(text);
    int count = (int)strtol(text + start, NULL, 10);
    if (count == 0 || (!in_format && !constant_can_follow(text, start)))
        return false;
    assembler->hollerith_left = count;
    assembler->has_hollerith_format = in_format;
    if (in_format) {
        append(assembler, 'h', position);
        return true;
    }
    struct position first = position_at(assembler, start);
    cut(assembler, start);
    append(assembler, 'h', first);
    append(assembler, '\'', position);
    return true;
}

static void put_hollerith(struct assembler *assembler, char c, struct position position)
{
    append(assembler, c, position);
    assembler->hollerith_left--;
    if (assembler->has_hollerith_format)
        return;
    if (c == '\'')
        append(assembler, c, position);
    if (assembler->hollerith_left == 0)
        append(assembler, '\'', position);
}

void assembler_put(struct assembler *assembler, char c, struct position position)
{
    if (assembler->hollerith_left > 0) {
        put_hollerith(assembler, c, position);
    } else if (assembler->quote) {
        append(assembler, c, position);
        if (c == assembler->quote)
            assembler->quote = 0;
    } else if (g_ascii_isspace(c)) {
        if (assembler->keeps_blanks)
            append_blank(assembler);
    } else if (g_ascii_tolower(c) != 'h' || !open_hollerith(assembler, position)) {
        append(assembler, g_ascii_tolower(c), position);
        if (c == '\'' || c == '"')
            assembler->quote = c;
    }
}

/* Move a leading label out of the text. */
static void take_label(struct assembler *assembler, struct source_stmt *stmt)
{
    int n = (int)strspn(stmt->text, digits);

    if (n == 0 || stmt->is_directive || (stmt->text[n] != ' ' && n != stmt->length))
        return;
    if (n <= MAX_LABEL_DIGITS)
        stmt->label = (int)strtol(stmt->text, NULL, 10);
    if (stmt->label == 0)
        diag_error(assembler->diags, source_stmt_span(stmt, 0, n),
                   "a statement label must be between 1 and 99999");
    if (n == stmt->length) {
        diag_error(assembler->diags, source_stmt_span(stmt, 0, n), "this label has no statement");
        stmt->length = 0;
        return;
    }
    stmt->text += n + 1;
    stmt->positions += n + 1;
    stmt->length -= n + 1;
}

struct source_stmt *assembler_finish(struct assembler *assembler)
{
    size_t length = assembler->text->len;

    while (length > 0 && assembler->text->str[length - 1] == ' ')
        length--;
    struct source_stmt *stmt = NULL;
    if (length > 0) {
        char *text = ARENA_NEW(assembler->arena, char, length + 1);
        struct position *positions = ARENA_NEW(assembler->arena, struct position, length);

        memcpy(text, assembler->text->str, length);
        memcpy(positions, assembler->positions->data, length * sizeof *positions);
        stmt = ARENA_NEW(assembler->arena, struct source_stmt, 1);
        *stmt = (struct source_stmt){.file = assembler->file,
                                     .text = text,
                                     .positions = positions,
                                     .length = (int)length,
                                     .is_directive = assembler->is_directive,
                                     .has_hollerith_format = assembler->has_hollerith_format};
        take_label(assembler, stmt);
    }
    cut(assembler, 0);
    assembler->quote = 0;
    assembler->hollerith_left = 0;
    assembler->has_hollerith_format = false;
    return stmt && stmt->length > 0 ? stmt : NULL;
}

struct span source_stmt_span(const struct source_stmt *stmt, int from, int to)
{
    if (from >= stmt->length) {
        struct position last = stmt->positions[stmt->length - 1];
        return (struct span){stmt->file, last.line, last.column + 1, 1};
    }
    struct position first = stmt->positions[from];
    int low = from, high = MIN(to, stmt->length) - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (stmt->positions[middle].line == first.line)
            low = middle;
        else
            high = middle - 1;
    }
    return (struct span){stmt->file, first.line, first.column,
                         stmt->positions[low].column - first.column + 1};
}
