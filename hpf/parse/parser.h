/* What the scanner, the grammar and the nesting of statements share. */
#ifndef HPF_PARSE_PARSER_H
#define HPF_PARSE_PARSER_H

#include "hpf/parse/syntax.h"
#include "hpf/read/reader.h"

/* The characters [from, to) of the statement. */
struct extent {
    int from, to;
};

/* Fixed form has no blanks to tell "real function f(x)" from an array, so the place decides. */
enum parse_place { PLACE_BODY, PLACE_BETWEEN_UNITS, PLACE_INTERFACE };

struct parser {
    struct arena *arena;
    struct diags *diags;
    void *scanner;

    /* The statement in hand */
    const struct source_stmt *source;
    enum parse_place place;
    struct syn_stmt *result;
    bool is_simple_action; /* its loss to an error leaves the rest of the unit meaningful */

    /* The scanner's state */
    int offset, depth, n_open_arrays, n_ifs;
    int after_parenthesis, after_comma; /* start conditions to enter at depth 0 */
};

/* Return the statement, or NULL after reporting its fault. */
struct syn_stmt *parser_statement(struct parser *parser, const struct source_stmt *source,
                                  enum parse_place place);
void parser_open(struct parser *parser, struct arena *arena, struct diags *diags);
void parser_close(struct parser *parser);
struct span parser_span(const struct parser *parser, struct extent extent);

/* Looking ahead, from "offset" to the end of the statement, outside parentheses and strings. */
bool classify_is_assignment(const struct source_stmt *stmt, int offset);
bool classify_is_function(const struct source_stmt *stmt, int offset);
bool classify_has_double_colon(const struct source_stmt *stmt, int offset);

/* Builders of nodes. */
struct syn *syn_new(struct parser *parser, enum syn_kind kind, struct extent extent);
struct syn *syn_pair(struct parser *parser, enum syn_kind kind, struct extent extent,
                     struct syn *left, struct syn *right);
struct syn *syn_list(struct parser *parser, enum syn_kind kind, struct extent extent,
                     struct syn *left, GPtrArray *items);
struct syn *syn_named(struct parser *parser, enum syn_kind kind, struct extent extent,
                      const struct syn *name, struct syn *left);
struct syn *syn_range(struct parser *parser, struct extent extent, struct syn *first,
                      struct syn *last, struct syn *step);
struct syn *syn_attribute(struct parser *parser, struct extent extent, int which, GPtrArray *items);
/* Complete the operator token "op". */
struct syn *syn_operation(struct syn *op, struct syn *left, struct syn *right);
/* A parenthesised expression, complex constant or implied DO; NULL after reporting another list. */
struct syn *syn_parenthesised(struct parser *parser, struct extent extent, GPtrArray *items);
/* Tokens, from their text in the statement. */
struct syn *syn_word(struct parser *parser, enum syn_kind kind, struct extent extent);
struct syn *syn_literal(struct parser *parser, enum syn_kind kind, struct extent extent);
struct syn *syn_quoted(struct parser *parser, enum syn_kind kind, struct extent extent);
struct syn *syn_operator(struct parser *parser, struct extent extent);
struct syn *syn_generic_name(struct parser *parser, struct extent extent);
/* "list", or a new one if that is NULL, with "item" at its end. */
GPtrArray *syn_append(struct parser *parser, GPtrArray *list, void *item);
struct syn_stmt *syn_stmt(struct parser *parser, struct extent extent, struct syn_stmt model);
struct syn_stmt *syn_allocate(struct parser *parser, struct extent extent, GPtrArray *args);

#endif
