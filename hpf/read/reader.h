/* The reader: a source file in, its statements and directives out, free of source form.
 *
 * Comments and continuations are gone and INCLUDE lines are expanded. Outside strings, letters are
 * lower case; blanks are single in free form and directives, and absent in fixed form. Outside
 * FORMAT, the Hollerith constant 2Hab reads h'ab'.
 */
#ifndef HPF_READ_READER_H
#define HPF_READ_READER_H

#include "hpf/front.h"

struct position {
    int line, column;
};

struct source_stmt {
    const struct source_file *file;
    const char *text;
    const struct position *positions; /* one per character */
    int length;
    int label;        /* 0 if none */
    GPtrArray *hints; /* struct hint, from the !CDIR lines before it; or NULL */
    bool is_directive;
    bool has_hollerith_format; /* a FORMAT whose parentheses and quotes need not pair up */
};

/* Return a list of struct source_stmt. */
GPtrArray *reader_read(struct arena *arena, struct diags *diags, const struct front_source *source);

/* Where the characters [from, to) came from, cut at the end of their first line. */
struct span source_stmt_span(const struct source_stmt *stmt, int from, int to);

#endif
