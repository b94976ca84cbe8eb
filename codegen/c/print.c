/* The one printer of C trees. It owns parentheses, indentation, line breaks and escaping. */
#include "codegen/c/print.h"

enum { WIDTH = 100, INDENT = 4, MAX_DEPTH = 14 };

enum precedence {
    PREC_COMMA,
    PREC_ASSIGN,
    PREC_CONDITIONAL,
    PREC_OR,
    PREC_AND,
    PREC_BIT_OR,
    PREC_BIT_XOR,
    PREC_BIT_AND,
    PREC_EQUALITY,
    PREC_ORDER,
    PREC_SHIFT,
    PREC_SUM,
    PREC_PRODUCT,
    PREC_PREFIX,
    PREC_POSTFIX,
    PREC_PARENTHESES
};

static const struct spelling {
    const char *text;
    enum precedence precedence;
} operators[] = {
    [C_NEGATE] = {"-", PREC_PREFIX},
    [C_NOT] = {"!", PREC_PREFIX},
    [C_COMPLEMENT] = {"~", PREC_PREFIX},
    [C_DEREFERENCE] = {"*", PREC_PREFIX},
    [C_ADDRESS] = {"&", PREC_PREFIX},
    [C_INCREMENT] = {"++", PREC_POSTFIX},
    [C_DECREMENT] = {"--", PREC_POSTFIX},
    [C_MULTIPLY] = {"*", PREC_PRODUCT},
    [C_DIVIDE] = {"/", PREC_PRODUCT},
    [C_REMAINDER] = {"%", PREC_PRODUCT},
    [C_ADD] = {"+", PREC_SUM},
    [C_SUBTRACT] = {"-", PREC_SUM},
    [C_SHIFT_LEFT] = {"<<", PREC_SHIFT},
    [C_SHIFT_RIGHT] = {">>", PREC_SHIFT},
    [C_LT] = {"<", PREC_ORDER},
    [C_LE] = {"<=", PREC_ORDER},
    [C_GT] = {">", PREC_ORDER},
    [C_GE] = {">=", PREC_ORDER},
    [C_EQ] = {"==", PREC_EQUALITY},
    [C_NE] = {"!=", PREC_EQUALITY},
    [C_BIT_AND] = {"&", PREC_BIT_AND},
    [C_BIT_XOR] = {"^", PREC_BIT_XOR},
    [C_BIT_OR] = {"|", PREC_BIT_OR},
    [C_AND] = {"&&", PREC_AND},
    [C_OR] = {"||", PREC_OR},
    [C_ASSIGN] = {"=", PREC_ASSIGN},
    [C_ADD_ASSIGN] = {"+=", PREC_ASSIGN},
    [C_SUBTRACT_ASSIGN] = {"-=", PREC_ASSIGN},
    [C_COMMA] = {",", PREC_COMMA},
};

struct printer {
    GString *out;
    size_t line_start;
    size_t limit; /* expressions print nothing once "out" is longer than this */
    int depth;
    bool breaks_lines, marks_lines;
    struct span position;
};

static void print_expr(struct printer *printer, const struct c_expr *expr, enum precedence min);
static void print_block(struct printer *printer, const struct c_block *block);

/* ---- Lines ---- */

static void put(struct printer *printer, const char *text)
{
    g_string_append(printer->out, text);
}

static void put_quoted(struct printer *printer, const char *bytes, size_t length)
{
    put(printer, "\"");
    for (size_t i = 0; i < length; i++) {
        bool is_trigraph = bytes[i] == '?' && i > 0 && bytes[i - 1] == '?';

        if (bytes[i] == '"' || bytes[i] == '\\' || is_trigraph)
            put(printer, "\\");
        if (g_ascii_isprint(bytes[i]))
            g_string_append_c(printer->out, bytes[i]);
        else
            g_string_append_printf(printer->out, "\\%03o", (unsigned char)bytes[i]);
    }
    put(printer, "\"");
}

/* Start a line, "extra" levels deeper than the current statement. */
static void begin_line(struct printer *printer, int extra)
{
    const struct source_file *file = printer->position.file;

    if (printer->marks_lines && file) {
        g_string_append_printf(printer->out, "#line %d ", printer->position.line);
        put_quoted(printer, file->name, strlen(file->name));
        put(printer, "\n");
    }
    printer->line_start = printer->out->len;
    for (int i = MIN(printer->depth, MAX_DEPTH) + extra; i > 0; i--)
        put(printer, "    ");
}

static void break_line(struct printer *printer, int extra)
{
    put(printer, "\n");
    begin_line(printer, extra);
}

static size_t column(const struct printer *printer)
{
    return printer->out->len - printer->line_start;
}

/* The width of "expr" on one line, or some width above WIDTH. */
static size_t measure(struct printer *printer, const struct c_expr *expr)
{
    size_t start = printer->out->len;
    struct printer trial = {.out = printer->out, .limit = start + WIDTH};

    print_expr(&trial, expr, PREC_COMMA);
    size_t width = printer->out->len - start;
    g_string_truncate(printer->out, start);
    return width;
}

static bool fits(struct printer *printer, const struct c_expr *expr)
{
    return !printer->breaks_lines || column(printer) + measure(printer, expr) + 2 < WIDTH;
}

/* Print a space, or a line break if that keeps "next" whole or the line is nearly full. */
static void space_before(struct printer *printer, const struct c_expr *next, int extra)
{
    size_t margin = (size_t)(MIN(printer->depth, MAX_DEPTH) + extra) * INDENT;

    if (fits(printer, next) || column(printer) < margin + WIDTH / 5 ||
        (column(printer) < WIDTH * 2 / 3 && margin + measure(printer, next) >= WIDTH))
        put(printer, " ");
    else
        break_line(printer, extra);
}

/* ---- Expressions ---- */

static enum precedence precedence_of(const struct c_expr *expr)
{
    switch (expr->kind) {
    case C_OPERATOR:
        return operators[expr->op].precedence;
    case C_CONDITIONAL:
        return PREC_CONDITIONAL;
    case C_CAST:
        return PREC_PREFIX;
    case C_INTEGER:
        return expr->integer < 0 ? PREC_PREFIX : PREC_POSTFIX;
    default:
        return PREC_POSTFIX;
    }
}

/* What an operand must have to go without parentheses. Those that C does not need but readers do
 * are kept: around arithmetic in bit operations, comparisons in comparisons, and && in ||.
 */
static enum precedence operand_precedence(const struct c_expr *parent, int side)
{
    enum precedence own = operators[parent->op].precedence;
    const struct c_expr *operand = parent->args[side];

    if (own == PREC_SHIFT || (own >= PREC_BIT_OR && own <= PREC_BIT_AND))
        return PREC_PREFIX;
    if (own == PREC_EQUALITY || own == PREC_ORDER)
        return PREC_SHIFT;
    if (own == PREC_OR && precedence_of(operand) == PREC_AND)
        return PREC_PREFIX;
    /* The right operand must bind tighter, so that a + (b + c) keeps its rounding. */
    return side == 1 && own != PREC_ASSIGN ? own + 1 : own;
}

static void print_unary(struct printer *printer, const struct c_expr *expr)
{
    const struct spelling *op = &operators[expr->op];
    const struct c_expr *operand = expr->args[0];
    bool doubles_sign = expr->op == C_NEGATE && operand->kind != C_CAST &&
                        !(operand->kind == C_OPERATOR && operand->op == C_DEREFERENCE);

    if (op->precedence == PREC_PREFIX)
        put(printer, op->text);
    print_expr(printer, operand, doubles_sign ? PREC_POSTFIX : op->precedence);
    if (op->precedence == PREC_POSTFIX)
        put(printer, op->text);
}

static void print_binary(struct printer *printer, const struct c_expr *expr)
{
    print_expr(printer, expr->args[0], operand_precedence(expr, 0));
    put(printer, expr->op == C_COMMA ? "" : " ");
    put(printer, operators[expr->op].text);
    space_before(printer, expr->args[1], 1);
    print_expr(printer, expr->args[1], operand_precedence(expr, 1));
}

static void print_conditional(struct printer *printer, const struct c_expr *expr)
{
    print_expr(printer, expr->args[0], PREC_OR);
    put(printer, " ?");
    space_before(printer, expr->args[1], 1);
    print_expr(printer, expr->args[1], PREC_OR);
    put(printer, " :");
    space_before(printer, expr->args[2], 1);
    print_expr(printer, expr->args[2], PREC_CONDITIONAL);
}

/* Whether it holds a compound literal whose commas would part the arguments of a macro. */
static bool exposes_braces(const struct c_expr *expr)
{
    for (int i = 0; expr->kind != C_CALL && expr->kind != C_BRACES && i < expr->n_args; i++)
        if (exposes_braces(expr->args[i]))
            return true;
    return expr->kind == C_BRACES && expr->text;
}

static void print_call(struct printer *printer, const struct c_expr *call)
{
    const bool is_macro = call->args[0]->kind == C_NAME && g_ascii_isupper(call->args[0]->text[0]);

    print_expr(printer, call->args[0], PREC_POSTFIX);
    put(printer, "(");
    for (int i = 1; i < call->n_args; i++) {
        if (i > 1) {
            put(printer, ",");
            space_before(printer, call->args[i], 1);
        }
        print_expr(printer, call->args[i],
                   is_macro && exposes_braces(call->args[i]) ? PREC_PARENTHESES : PREC_ASSIGN);
    }
    put(printer, ")");
}

static bool is_aggregate(const struct c_expr *item)
{
    return item->kind == C_DESIGNATED || item->kind == C_BRACES;
}

/* Long braces take a line for each member or inner braces, and fill lines with plain items. */
static void print_braces(struct printer *printer, const struct c_expr *braces)
{
    bool is_long = braces->n_args > 0 && !fits(printer, braces);

    if (braces->text)
        g_string_append_printf(printer->out, "(%s)", braces->text);
    put(printer, braces->n_args > 0 ? "{" : "{0");
    printer->depth += is_long;
    for (int i = 0; i < braces->n_args && printer->out->len <= printer->limit; i++) {
        const struct c_expr *item = braces->args[i];

        if (is_long && (i == 0 || is_aggregate(item) || !fits(printer, item)))
            break_line(printer, 0);
        else if (i > 0)
            put(printer, " ");
        print_expr(printer, item, PREC_ASSIGN);
        put(printer, is_long || i + 1 < braces->n_args ? "," : "");
    }
    printer->depth -= is_long;
    if (is_long)
        break_line(printer, 0);
    put(printer, "}");
}

static void print_member(struct printer *printer, const struct c_expr *expr)
{
    const struct c_expr *structure = expr->args[0];
    bool is_arrow = structure->kind == C_OPERATOR && structure->op == C_DEREFERENCE;

    print_expr(printer, is_arrow ? structure->args[0] : structure, PREC_POSTFIX);
    put(printer, is_arrow ? "->" : ".");
    put(printer, expr->text);
}

static void print_bare(struct printer *printer, const struct c_expr *expr)
{
    switch (expr->kind) {
    case C_NAME:
    case C_NUMBER:
        put(printer, expr->text);
        break;
    case C_INTEGER:
        if (expr->integer == INT64_MIN)
            put(printer, "INT64_MIN");
        else
            g_string_append_printf(printer->out, "%" G_GINT64_FORMAT "%s", expr->integer,
                                   expr->text ? expr->text : "");
        break;
    case C_STRING:
        put_quoted(printer, expr->text, (size_t)expr->integer);
        break;
    case C_OPERATOR:
        (expr->n_args == 1 ? print_unary : print_binary)(printer, expr);
        break;
    case C_CONDITIONAL:
        print_conditional(printer, expr);
        break;
    case C_CALL:
        print_call(printer, expr);
        break;
    case C_CAST:
        g_string_append_printf(printer->out, "(%s)", expr->text);
        print_expr(printer, expr->args[0], PREC_PREFIX);
        break;
    case C_MEMBER:
        print_member(printer, expr);
        break;
    case C_INDEX:
        print_expr(printer, expr->args[0], PREC_POSTFIX);
        put(printer, "[");
        print_expr(printer, expr->args[1], PREC_ASSIGN);
        put(printer, "]");
        break;
    case C_BRACES:
        print_braces(printer, expr);
        break;
    case C_DESIGNATED:
        g_string_append_printf(printer->out, "%s = ", expr->text);
        print_expr(printer, expr->args[0], PREC_ASSIGN);
        break;
    }
}

/* Print "expr" where the context needs precedence "min". */
static void print_expr(struct printer *printer, const struct c_expr *expr, enum precedence min)
{
    bool needs_parentheses = precedence_of(expr) < min;

    if (printer->out->len > printer->limit)
        return;
    put(printer, needs_parentheses ? "(" : "");
    print_bare(printer, expr);
    put(printer, needs_parentheses ? ")" : "");
}

/* ---- Statements ---- */

static void print_name(struct printer *printer, const struct c_stmt *stmt)
{
    put(printer, stmt->type);
    if (!stmt->name)
        return;
    put(printer, g_str_has_suffix(stmt->type, "*") ? "" : " ");
    put(printer, stmt->name);
}

static void print_link_name(struct printer *printer, const struct c_stmt *stmt)
{
    if (!stmt->link_name)
        return;
    put(printer, " __asm__(");
    put_quoted(printer, stmt->link_name, strlen(stmt->link_name));
    put(printer, ")");
}

/* A declaration or an evaluation, without its semicolon. */
static void print_simple(struct printer *printer, const struct c_stmt *stmt)
{
    if (stmt->kind == C_EVALUATE) {
        print_expr(printer, stmt->expr, PREC_COMMA);
        return;
    }
    print_name(printer, stmt);
    if (stmt->extent) {
        put(printer, "[");
        print_expr(printer, stmt->extent, PREC_ASSIGN);
        put(printer, "]");
    }
    print_link_name(printer, stmt);
    if (stmt->attributes)
        g_string_append_printf(printer->out, " __attribute__((%s))", stmt->attributes);
    if (!stmt->expr)
        return;
    put(printer, " =");
    if (stmt->expr->kind == C_BRACES)
        put(printer, " ");
    else
        space_before(printer, stmt->expr, 1);
    print_expr(printer, stmt->expr, PREC_ASSIGN);
}

/* The one statement of "block", or NULL. */
static const struct c_stmt *only_stmt(const struct c_block *block)
{
    const struct c_stmt *stmt = block->stmts->len == 1 ? block->stmts->pdata[0] : NULL;

    return stmt && stmt->kind == C_SEQUENCE ? only_stmt(stmt->body) : stmt;
}

static void print_indented(struct printer *printer, const struct c_block *block)
{
    put(printer, "\n");
    printer->depth++;
    print_block(printer, block);
    printer->depth--;
}

static void print_braced(struct printer *printer, const struct c_block *block)
{
    const struct c_stmt *only = only_stmt(block);

    put(printer, "{");
    print_indented(printer,
                   only && only->kind == C_BLOCK && !printer->marks_lines ? only->body : block);
    begin_line(printer, 0);
    put(printer, "}");
}

static void print_if(struct printer *printer, const struct c_stmt *stmt)
{
    for (;;) {
        put(printer, "if (");
        print_expr(printer, stmt->expr, PREC_COMMA);
        put(printer, ") ");
        print_braced(printer, stmt->body);
        if (c_block_is_empty(stmt->orelse))
            return;
        put(printer, " else ");

        const struct c_stmt *next = only_stmt(stmt->orelse);
        if (!next || next->kind != C_IF || printer->marks_lines)
            break;
        stmt = next;
    }
    print_braced(printer, stmt->orelse);
}

static void print_start(struct printer *printer, const struct c_stmt *start)
{
    const GPtrArray *list = start->kind == C_SEQUENCE ? start->body->stmts : NULL;

    print_simple(printer, list ? list->pdata[0] : start);
    for (guint i = 1; list && i < list->len; i++) {
        struct c_stmt next = *(const struct c_stmt *)list->pdata[i];

        next.type = ",";
        print_simple(printer, &next);
    }
}

static void print_for(struct printer *printer, const struct c_stmt *loop)
{
    put(printer, "for (");
    if (loop->start)
        print_start(printer, loop->start);
    for (int i = 0; i < 2; i++) {
        const struct c_expr *clause = i == 0 ? loop->expr : loop->step;

        put(printer, ";");
        if (clause) {
            space_before(printer, clause, 2);
            print_expr(printer, clause, PREC_COMMA);
        }
    }
    put(printer, ") ");
    print_braced(printer, loop->body);
}

static void print_case(struct printer *printer, const struct c_stmt *stmt)
{
    put(printer, stmt->expr ? "case " : "default");
    if (stmt->expr)
        print_expr(printer, stmt->expr, PREC_CONDITIONAL);
    put(printer, ": {");
    print_indented(printer, stmt->body);
    begin_line(printer, 1);
    put(printer, "break;");
    break_line(printer, 0);
    put(printer, "}");
}

static void print_function(struct printer *printer, const struct c_stmt *function)
{
    if (function->attributes)
        g_string_append_printf(printer->out, "__attribute__((%s)) ", function->attributes);
    print_name(printer, function);
    put(printer, function->parameters->stmts->len > 0 ? "(" : "(void");
    FOR_EACH (const struct c_stmt, parameter, function->parameters->stmts) {
        size_t width = strlen(parameter->type) + (parameter->name ? strlen(parameter->name) : 0);

        put(printer, parameter_index > 0 ? "," : "");
        if (column(printer) + width + 4 > WIDTH)
            break_line(printer, 2);
        else if (parameter_index > 0)
            put(printer, " ");
        print_simple(printer, parameter);
    }
    put(printer, ")");
    if (function->body) {
        break_line(printer, 0);
        print_braced(printer, function->body);
    } else {
        print_link_name(printer, function);
        put(printer, ";");
    }
}

/* The text may come from the user, so nothing in it may end the comment or its line. */
static void print_comment(struct printer *printer, const char *text)
{
    put(printer, "/* ");
    for (const char *c = text; *c; c++) {
        g_string_append_c(printer->out, g_ascii_iscntrl(*c) ? ' ' : *c);
        if ((c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*'))
            put(printer, " ");
    }
    put(printer, " */");
}

static void print_content(struct printer *printer, const struct c_stmt *stmt)
{
    switch (stmt->kind) {
    case C_EVALUATE:
    case C_DECLARE:
        print_simple(printer, stmt);
        put(printer, ";");
        break;
    case C_IF:
        print_if(printer, stmt);
        break;
    case C_FOR:
        print_for(printer, stmt);
        break;
    case C_SWITCH:
        put(printer, "switch (");
        print_expr(printer, stmt->expr, PREC_COMMA);
        put(printer, ") {\n");
        print_block(printer, stmt->body);
        begin_line(printer, 0);
        put(printer, "}");
        break;
    case C_CASE:
        print_case(printer, stmt);
        break;
    case C_BLOCK:
    case C_SEQUENCE:
        print_braced(printer, stmt->body);
        break;
    case C_LABEL:
        g_string_append_printf(printer->out, "%s:;", stmt->name);
        break;
    case C_GOTO:
        g_string_append_printf(printer->out, "goto %s;", stmt->name);
        break;
    case C_BREAK:
        put(printer, "break;");
        break;
    case C_CONTINUE:
        put(printer, "continue;");
        break;
    case C_RETURN:
        put(printer, stmt->expr ? "return " : "return");
        if (stmt->expr)
            print_expr(printer, stmt->expr, PREC_COMMA);
        put(printer, ";");
        break;
    case C_COMMENT:
        print_comment(printer, stmt->name);
        break;
    case C_DIRECTIVE:
        g_string_append_printf(printer->out, "#%s", stmt->name);
        break;
    case C_STRUCT:
        put(printer, stmt->type);
        if (stmt->body) {
            put(printer, " ");
            print_braced(printer, stmt->body);
        }
        put(printer, ";");
        break;
    case C_FUNCTION:
        print_function(printer, stmt);
        break;
    }
}

static void print_stmt(struct printer *printer, const struct c_stmt *stmt)
{
    struct span outer = printer->position;
    bool is_definition = (stmt->kind == C_FUNCTION || stmt->kind == C_STRUCT) && stmt->body;

    if (stmt->span.file)
        printer->position = stmt->span;
    if (stmt->kind == C_SEQUENCE) {
        print_block(printer, stmt->body);
    } else {
        begin_line(printer, stmt->kind == C_LABEL ? -1 : 0);
        print_content(printer, stmt);
        put(printer, is_definition ? "\n\n" : "\n");
    }
    printer->position = outer;
}

static void print_block(struct printer *printer, const struct c_block *block)
{
    FOR_EACH (const struct c_stmt, stmt, block->stmts) {
        const GString *out = printer->out;
        bool starts_paragraph = printer->depth == 0 && stmt->kind == C_COMMENT;

        if (starts_paragraph && out->len > 1 && out->str[out->len - 2] != '\n')
            put(printer, "\n");
        print_stmt(printer, stmt);
    }
}

void c_print(GString *out, const struct c_block *unit, bool marks_lines)
{
    struct printer printer = {
        .out = out, .limit = SIZE_MAX, .breaks_lines = true, .marks_lines = marks_lines};

    print_block(&printer, unit);
}
