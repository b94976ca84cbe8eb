/* Builders of syntax nodes, for the scanner's and the grammar's actions. */
#include "hpf/parse/parser.h"

static const struct {
    const char *text, *old_text;
    int code;
} operators[] = {
    {"+", NULL, OP_ADD},          {"-", NULL, OP_SUBTRACT}, {"*", NULL, OP_MULTIPLY},
    {"/", NULL, OP_DIVIDE},       {"**", NULL, OP_POWER},   {"//", NULL, OP_CONCAT},
    {"==", ".eq.", OP_EQ},        {"/=", ".ne.", OP_NE},    {"<", ".lt.", OP_LT},
    {"<=", ".le.", OP_LE},        {">", ".gt.", OP_GT},     {">=", ".ge.", OP_GE},
    {".and.", NULL, OP_AND},      {".or.", NULL, OP_OR},    {".eqv.", NULL, OP_EQV},
    {".neqv.", ".xor.", OP_NEQV}, {".not.", NULL, OP_NOT},
};

struct span parser_span(const struct parser *parser, struct extent extent)
{
    return source_stmt_span(parser->source, extent.from, extent.to);
}

struct syn *syn_new(struct parser *parser, enum syn_kind kind, struct extent extent)
{
    struct syn *syn = ARENA_NEW(parser->arena, struct syn, 1);

    syn->kind = kind;
    syn->span = parser_span(parser, extent);
    return syn;
}

struct syn *syn_pair(struct parser *parser, enum syn_kind kind, struct extent extent,
                     struct syn *left, struct syn *right)
{
    struct syn *syn = syn_new(parser, kind, extent);

    syn->left = left;
    syn->right = right;
    return syn;
}

struct syn *syn_list(struct parser *parser, enum syn_kind kind, struct extent extent,
                     struct syn *left, GPtrArray *items)
{
    struct syn *syn = syn_pair(parser, kind, extent, left, NULL);

    syn->items = items;
    return syn;
}

struct syn *syn_named(struct parser *parser, enum syn_kind kind, struct extent extent,
                      const struct syn *name, struct syn *left)
{
    struct syn *syn = syn_pair(parser, kind, extent, left, NULL);

    syn->text = name ? name->text : "";
    return syn;
}

struct syn *syn_range(struct parser *parser, struct extent extent, struct syn *first,
                      struct syn *last, struct syn *step)
{
    struct syn *syn = syn_pair(parser, SYN_RANGE, extent, first, last);

    syn->step = step;
    return syn;
}

struct syn *syn_attribute(struct parser *parser, struct extent extent, int which, GPtrArray *items)
{
    struct syn *syn = syn_list(parser, SYN_ATTRIBUTE, extent, NULL, items);

    syn->code = which;
    return syn;
}

struct syn *syn_operation(struct syn *op, struct syn *left, struct syn *right)
{
    op->left = left;
    op->right = right;
    if (!right && op->code == OP_ADD)
        op->code = SYN_OP_PLUS;
    if (!right && op->code == OP_SUBTRACT)
        op->code = OP_NEGATE;
    return op;
}

/* (items, i = first, last [, step]), with the keyword at "control". */
static struct syn *implied_do(struct parser *parser, struct extent extent, GPtrArray *items,
                              int control)
{
    struct syn *start = syn_at(items, control);
    struct syn *variable = syn_named(parser, SYN_NAME, extent, start, NULL);
    struct syn *syn = syn_list(parser, SYN_IMPLIED_DO, extent, variable, items);

    variable->span = start->span;
    syn->right = syn_range(parser, extent, start->left, syn_at(items, control + 1),
                           syn_at(items, control + 2));
    g_ptr_array_set_size(items, control);
    return syn;
}

struct syn *syn_parenthesised(struct parser *parser, struct extent extent, GPtrArray *items)
{
    int n = syn_count(items);

    for (int control = MAX(1, n - 3); control <= n - 2; control++)
        if (syn_at(items, control)->kind == SYN_KEYWORD)
            return implied_do(parser, extent, items, control);
    if (n <= 2)
        return syn_pair(parser, n == 1 ? SYN_PAREN : SYN_COMPLEX, extent, syn_at(items, 0),
                        syn_at(items, 1));
    diag_error(parser->diags, parser_span(parser, extent),
               "this list is neither an expression nor an implied DO");
    return NULL;
}

struct syn *syn_type_of(struct arena *arena, const struct syn *syn)
{
    static const char *const names[] = {
        [SYN_TYPE_INTEGER] = "integer",     [SYN_TYPE_REAL] = "real",
        [SYN_TYPE_COMPLEX] = "complex",     [SYN_TYPE_LOGICAL] = "logical",
        [SYN_TYPE_CHARACTER] = "character", [SYN_TYPE_DOUBLE] = "doubleprecision"};
    const struct syn *name = syn->kind == SYN_APPLY ? syn->left : syn;
    struct syn *type = ARENA_NEW(arena, struct syn, 1);

    *type = (struct syn){.kind = SYN_TYPE, .span = syn->span, .items = syn->items};
    while (type->code < (int)G_N_ELEMENTS(names) && !syn_is_name(name, names[type->code]))
        type->code++;
    if (type->code == G_N_ELEMENTS(names)) {
        type->code = SYN_TYPE_DERIVED;
        type->items = arena_list(arena);
        g_ptr_array_add(type->items, (void *)syn);
    }
    return type;
}

struct syn *syn_word(struct parser *parser, enum syn_kind kind, struct extent extent)
{
    struct syn *syn = syn_new(parser, kind, extent);
    char *text = ARENA_NEW(parser->arena, char, extent.to - extent.from + 1);

    syn->length = (size_t)(extent.to - extent.from);
    syn->text = memcpy(text, parser->source->text + extent.from, syn->length);
    return syn;
}

static struct syn *kind_parameter(struct parser *parser, struct extent extent)
{
    bool is_number = g_ascii_isdigit(parser->source->text[extent.from]);

    return syn_word(parser, is_number ? SYN_INTEGER : SYN_NAME, extent);
}

struct syn *syn_literal(struct parser *parser, enum syn_kind kind, struct extent extent)
{
    const char *text = parser->source->text;
    const char *underscore = memchr(text + extent.from, '_', (size_t)(extent.to - extent.from));
    int end = underscore ? (int)(underscore - text) : extent.to;
    struct syn *syn = syn_word(parser, kind, (struct extent){extent.from, end});

    if (underscore)
        syn->left = kind_parameter(parser, (struct extent){end + 1, extent.to});
    syn->code = kind == SYN_LOGICAL && syn->text[1] == 't';
    return syn;
}

struct syn *syn_quoted(struct parser *parser, enum syn_kind kind, struct extent extent)
{
    const char *source = parser->source->text;
    int open = extent.from + (int)strcspn(source + extent.from, "'\"");
    int close = extent.to - 1 - (source[extent.to - 1] != source[open]);
    struct syn *syn = syn_new(parser, kind, extent);
    char *text = ARENA_NEW(parser->arena, char, close - open);

    for (int i = open + 1; i < close; i += 1 + (source[i] == source[open]))
        text[syn->length++] = source[i];
    syn->text = text;
    if (kind == SYN_STRING && open > extent.from)
        syn->left = kind_parameter(parser, (struct extent){extent.from, open - 1});
    if (kind == SYN_BOZ) {
        char letter = source[open > extent.from ? extent.from : extent.to - 1];
        syn->code = letter == 'b' ? 2 : letter == 'o' ? 8 : 16;
    }
    return syn;
}

struct syn *syn_operator(struct parser *parser, struct extent extent)
{
    struct syn *syn = syn_word(parser, SYN_OPERATOR, extent);

    syn->code = SYN_OP_DEFINED;
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (g_str_equal(syn->text, operators[i].text) ||
            g_strcmp0(syn->text, operators[i].old_text) == 0) {
            syn->text = operators[i].text;
            syn->code = operators[i].code;
        }
    }
    return syn;
}

struct syn *syn_generic_name(struct parser *parser, struct extent extent)
{
    const char *source = parser->source->text;
    int from = extent.from + (int)strcspn(source + extent.from, "(") + 1, to = extent.to - 1;
    struct extent inner = {from + (source[from] == ' '), to - (source[to - 1] == ' ')};
    struct syn *syn = syn_new(parser, SYN_NAME, extent);

    syn->text = arena_printf(parser->arena, "%s(%s)",
                             source[extent.from] == 'o' ? "operator" : "assignment",
                             syn_operator(parser, inner)->text);
    return syn;
}

GPtrArray *syn_append(struct parser *parser, GPtrArray *list, void *item)
{
    if (!list)
        list = arena_list(parser->arena);
    g_ptr_array_add(list, item);
    return list;
}

struct syn_stmt *syn_stmt(struct parser *parser, struct extent extent, struct syn_stmt model)
{
    struct syn_stmt *stmt = ARENA_NEW(parser->arena, struct syn_stmt, 1);

    *stmt = model;
    stmt->span = parser_span(parser, extent);
    return stmt;
}

/* In "allocate (type :: object)", the first argument has parsed as a range with a step. */
struct syn_stmt *syn_allocate(struct parser *parser, struct extent extent, GPtrArray *args)
{
    struct syn_stmt *stmt =
        syn_stmt(parser, extent, (struct syn_stmt){.kind = S_ALLOCATE, .args = args});
    struct syn *first = syn_at(args, 0);

    if (first->kind == SYN_RANGE && first->left && !first->right && first->step) {
        stmt->expr = syn_type_of(parser->arena, first->left);
        args->pdata[0] = first->step;
    }
    return stmt;
}

const struct syn *syn_find_attribute(const GPtrArray *attributes, enum syn_attribute which)
{
    FOR_EACH (const struct syn, attribute, attributes)
        if (attribute->kind == SYN_ATTRIBUTE && attribute->code == (int)which)
            return attribute;
    return NULL;
}

bool syn_is_name(const struct syn *syn, const char *name)
{
    return syn && syn->kind == SYN_NAME && g_str_equal(syn->text, name);
}
