/* Fortran reserves no word, so a look at a whole statement tells whether it starts with one. */
#include "hpf/parse/parser.h"

/* The offset after the character, string or bracketed list at "offset". */
static int skip_item(const struct source_stmt *stmt, int offset)
{
    int depth = 0;
    char quote = 0;

    do {
        char c = stmt->text[offset++];

        if (quote) {
            if (c == quote)
                quote = 0;
        } else if (c == '\'' || c == '"') {
            quote = c;
        } else {
            depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        }
    } while (offset < stmt->length && (depth > 0 || quote));
    return offset;
}

static int skip_blank(const struct source_stmt *stmt, int offset)
{
    return offset + (stmt->text[offset] == ' ');
}

static int skip_name(const struct source_stmt *stmt, int offset)
{
    while (g_ascii_isalnum(stmt->text[offset]) || stmt->text[offset] == '_' ||
           stmt->text[offset] == '$')
        offset++;
    return offset;
}

/* The offset of the first "word" at the outer level, or -1. */
static int find(const struct source_stmt *stmt, int offset, const char *word)
{
    for (; offset < stmt->length; offset = skip_item(stmt, offset))
        if (strncmp(stmt->text + offset, word, strlen(word)) == 0)
            return offset;
    return -1;
}

/* A designator, an equals sign, and no comma as in "do10i=1,5". */
bool classify_is_assignment(const struct source_stmt *stmt, int offset)
{
    offset = skip_blank(stmt, offset);
    if (!g_ascii_isalpha(stmt->text[offset]) || stmt->has_hollerith_format)
        return false;
    offset = skip_blank(stmt, skip_name(stmt, offset));
    for (;;) {
        char c = stmt->text[offset];

        if (c == '(' || c == '[')
            offset = skip_item(stmt, offset);
        else if (c == '%')
            offset = skip_name(stmt, skip_blank(stmt, offset + 1));
        else
            return c == '=' && find(stmt, offset, ",") < 0;
        offset = skip_blank(stmt, offset);
    }
}

/* "function", a name, and a list that does not start with a bound. */
bool classify_is_function(const struct source_stmt *stmt, int offset)
{
    int word = find(stmt, offset, "function");

    if (word < 0 || classify_has_double_colon(stmt, offset) || find(stmt, offset, ",") >= 0)
        return false;
    int name = skip_blank(stmt, word + (int)strlen("function"));
    int list = find(stmt, name, "(");
    return g_ascii_isalpha(stmt->text[name]) && list >= 0 &&
           !g_ascii_isdigit(stmt->text[skip_blank(stmt, list + 1)]);
}

bool classify_has_double_colon(const struct source_stmt *stmt, int offset)
{
    return find(stmt, offset, "::") >= 0;
}
