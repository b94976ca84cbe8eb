/* The text after !CDIR or !$OMP in, hints out. To gfortran it is a comment, so no fault in it is an
 * error.
 */
#include "hpf/read/hint.h"

/* The length of the option that "text" starts with: up to a comma outside parentheses. */
static int option_length(const char *text, int length)
{
    int n = 0;

    for (int depth = 0; n < length && text[n] != '!' && (text[n] != ',' || depth > 0); n++)
        depth += (text[n] == '(') - (text[n] == ')');
    return n;
}

/* "list" is empty or "(a, b)". Return NULL if it is neither. */
static GPtrArray *read_names(struct arena *arena, char *list)
{
    GPtrArray *names = arena_list(arena);
    const size_t length = strlen(g_strstrip(list));

    if (length == 0)
        return names;
    if (length < 3 || list[0] != '(' || list[length - 1] != ')')
        return NULL;
    list[length - 1] = '\0';

    g_auto(GStrv) parts = g_strsplit(list + 1, ",", 0);

    for (char **part = parts; *part; part++)
        g_ptr_array_add(names, arena_printf(arena, "%s", g_strstrip(*part)));
    return names;
}

static void read_option(struct arena *arena, struct diags *diags, const char *text,
                        struct span span, GPtrArray *hints)
{
    g_autofree char *option = g_strchug(g_ascii_strdown(text, span.length));
    const size_t word = strcspn(option, " \t(");
    const bool is_nodep = word == strlen("nodep") && g_str_has_prefix(option, "nodep");

    if (!is_nodep && !(word == strlen("on_adb") && g_str_has_prefix(option, "on_adb")))
        return;

    struct hint *hint = ARENA_NEW(arena, struct hint, 1);

    *hint = (struct hint){is_nodep ? HINT_NODEP : HINT_ON_ADB, read_names(arena, option + word),
                          span, NULL};
    if (hint->arrays)
        g_ptr_array_add(hints, hint);
    else
        diag_warning(diags, WARN_DIRECTIVE, span,
                     "this option is ignored: expected the names of arrays in parentheses");
}

void hints_read(struct arena *arena, struct diags *diags, const char *text, struct span span,
                GPtrArray *hints)
{
    for (int start = 0; start < span.length && text[start] != '!';) {
        const int length = option_length(text + start, span.length - start);

        if (length > 0 && !g_ascii_isspace(text[start])) {
            read_option(arena, diags, text + start,
                        (struct span){span.file, span.line, span.column + start, length}, hints);
            start += length;
        } else {
            start++;
        }
    }
}

void hints_read_openmp(struct arena *arena, const char *text, struct span span, GPtrArray *hints)
{
    enum { LONGEST_DIRECTIVE = 1 << 15 }; /* a longer one is taken as a comment */
    struct hint *hint = hints->len > 0 ? hints->pdata[hints->len - 1] : NULL;
    const bool has_mark = !g_ascii_isspace(text[0]) && text[0] != '0';
    const bool continues =
        hint && hint->kind == HINT_OPENMP && (has_mark || g_str_has_suffix(hint->text, "&"));
    g_autoptr(GString) whole = g_string_new(continues ? hint->text : "");

    if (g_str_has_suffix(whole->str, "&"))
        g_string_truncate(whole, whole->len - 1);
    for (int c = 1, n_taken = 0; c < span.length && text[c] != '!'; c++)
        if (!g_ascii_isspace(text[c]) && (n_taken++ > 0 || text[c] != '&'))
            g_string_append_c(whole, g_ascii_tolower(text[c]));
    if (!continues) {
        hint = ARENA_NEW(arena, struct hint, 1);
        *hint = (struct hint){.kind = HINT_OPENMP, .span = span};
        g_ptr_array_add(hints, hint);
    }
    hint->text = arena_printf(arena, "%s", whole->len > LONGEST_DIRECTIVE ? "" : whole->str);
}
