/* IR as Fortran-like text. A temporary is shown with its id, as its name is not unique. */
#include "hpf/ir/print.h"

#include "hpf/ir/walk.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* ---- Expressions ---- */

enum { BINDS_AS_SUM = 7 };

static const struct {
    const char *text;
    int precedence;
} operators[] = {
    [OP_EQV] = {" .eqv. ", 1},   [OP_NEQV] = {" .neqv. ", 1}, [OP_OR] = {" .or. ", 2},
    [OP_AND] = {" .and. ", 3},   [OP_NOT] = {".not. ", 4},    [OP_EQ] = {" == ", 5},
    [OP_NE] = {" /= ", 5},       [OP_LT] = {" < ", 5},        [OP_LE] = {" <= ", 5},
    [OP_GT] = {" > ", 5},        [OP_GE] = {" >= ", 5},       [OP_CONCAT] = {" // ", 6},
    [OP_ADD] = {" + ", 7},       [OP_SUBTRACT] = {" - ", 7},  [OP_NEGATE] = {"-", 7},
    [OP_MULTIPLY] = {"*", 8},    [OP_DIVIDE] = {"/", 8},      [OP_POWER] = {"**", 9},
    [OP_PARENTHESES] = {"", -1},
};

static const char *const type_names[] = {
    [TYPE_NONE] = "none",       [TYPE_INTEGER] = "integer", [TYPE_REAL] = "real",
    [TYPE_COMPLEX] = "complex", [TYPE_LOGICAL] = "logical", [TYPE_CHARACTER] = "character",
    [TYPE_DERIVED] = "type",
};

static void put_expr(GString *out, const struct expr *expr, int context);

static void put_name(GString *out, const struct symbol *symbol)
{
    g_string_append(out, symbol->name);
    if (symbol->attributes & ATTR_TEMPORARY)
        g_string_append_printf(out, "_%d", symbol->id);
}

static void put_list(GString *out, const char *open, const struct expr *const *items, int n_items,
                     const char *close)
{
    while (n_items > 0 && !items[n_items - 1])
        n_items--;
    g_string_append(out, open);
    for (int i = 0; i < n_items; i++) {
        g_string_append(out, i ? ", " : "");
        put_expr(out, items[i], 0);
    }
    g_string_append(out, close);
}

static void put_args(GString *out, const struct expr *expr, int first)
{
    put_list(out, "(", expr->n_args ? expr->args + first : NULL, expr->n_args - first, ")");
}

static void put_range(GString *out, const struct expr *first, const struct expr *last,
                      const struct expr *step)
{
    put_expr(out, first, 0);
    g_string_append_c(out, ':');
    put_expr(out, last, 0);
    if (step && !expr_is_integer(step, 1))
        put_list(out, ":", &step, 1, "");
}

static void put_real(GString *out, const struct expr *expr)
{
    g_autofree char *text = quad_text(expr->real, expr->type.kind);

    g_string_append(out, text);
    if (expr->type.kind != 4)
        g_string_append_printf(out, "_%d", expr->type.kind);
}

static void put_string(GString *out, const struct expr *expr)
{
    g_string_append_c(out, '\'');
    for (size_t i = 0; i < expr->string.length; i++) {
        const char c = expr->string.bytes[i];

        if (c == '\'')
            g_string_append_c(out, c);
        g_string_append_c(out, g_ascii_isprint(c) ? c : '?');
    }
    g_string_append_c(out, '\'');
}

static void put_operator(GString *out, const struct expr *expr)
{
    const int precedence = operators[expr->op].precedence;

    if (expr->n_args == 2)
        put_expr(out, expr->args[0], precedence + (expr->op == OP_POWER));
    g_string_append(out, operators[expr->op].text);
    put_expr(out, expr->args[expr->n_args - 1], precedence + 1);
}

static bool needs_parentheses(const struct expr *expr, int context)
{
    if (expr->kind == EXPR_OPERATOR)
        return operators[expr->op].precedence < context;
    return context > BINDS_AS_SUM && ((expr->kind == EXPR_INTEGER && expr->integer < 0) ||
                                      (expr->kind == EXPR_REAL && signbit(expr->real)));
}

static void put_node(GString *out, const struct expr *expr)
{
    const struct expr *const *args = expr->args;

    switch (expr->kind) {
    case EXPR_INTEGER:
        g_string_append_printf(out, "%" PRId64, expr->integer);
        break;
    case EXPR_REAL:
        put_real(out, expr);
        break;
    case EXPR_LOGICAL:
        g_string_append(out, expr->integer ? ".true." : ".false.");
        break;
    case EXPR_STRING:
        put_string(out, expr);
        break;
    case EXPR_COMPLEX:
        put_args(out, expr, 0);
        break;
    case EXPR_VARIABLE:
        put_name(out, expr->symbol);
        break;
    case EXPR_INDEX:
    case EXPR_CALL:
        put_expr(out, args[0], 0);
        put_args(out, expr, 1);
        break;
    case EXPR_RANGE:
        put_range(out, args[0], args[1], args[2]);
        break;
    case EXPR_COMPONENT:
        put_list(out, "", args, 1, "%");
        put_name(out, expr->symbol);
        break;
    case EXPR_SUBSTRING:
        put_list(out, "", args, 1, "(");
        put_range(out, args[1], args[2], NULL);
        g_string_append_c(out, ')');
        break;
    case EXPR_OPERATOR:
        put_operator(out, expr);
        break;
    case EXPR_CONVERT:
        g_string_append_printf(out, "%s%d", type_names[expr->type.base], expr->type.kind);
        put_args(out, expr, 0);
        break;
    case EXPR_INTRINSIC:
        g_string_append(out, intrinsic_get(expr->intrinsic)->name);
        put_args(out, expr, 0);
        break;
    case EXPR_PROCEDURE:
        g_string_append(out, expr->procedure->name);
        break;
    case EXPR_ARRAY:
        put_list(out, "[", args, expr->n_args, "]");
        break;
    case EXPR_IMPLIED_DO:
        put_list(out, "(", args + 4, expr->n_args - 4, ", ");
        put_expr(out, args[0], 0);
        put_list(out, " = ", args + 1, 3, ")");
        break;
    case EXPR_STRUCTURE:
        g_string_append(out, expr->type.derived->name);
        put_args(out, expr, 0);
        break;
    }
}

/* "context" is the precedence that the surroundings need. */
static void put_expr(GString *out, const struct expr *expr, int context)
{
    if (!expr)
        return;

    const bool wraps = needs_parentheses(expr, context);

    g_string_append(out, wraps ? "(" : "");
    put_node(out, expr);
    g_string_append(out, wraps ? ")" : "");
}

const char *mapping_text(struct arena *arena, const struct mapping *mapping, int rank)
{
    static const char *const formats[] = {[DIST_NONE] = "*",
                                          [DIST_BLOCK] = "BLOCK",
                                          [DIST_CYCLIC] = "CYCLIC",
                                          [DIST_GEN_BLOCK] = "GEN_BLOCK",
                                          [DIST_INDIRECT] = "INDIRECT",
                                          [DIST_MULTI] = "MULTI"};
    g_autoptr(GString) text = g_string_new(NULL);

    for (int a = 0; a < rank; a++) {
        const int t = mapping->axes[a].template_axis;
        const struct template_axis *axis = t >= 0 ? &mapping->template->axes[t] : NULL;

        g_string_append_printf(text, "%s%s", a ? ", " : "",
                               formats[axis ? axis->format : DIST_NONE]);
        if (axis && axis->argument)
            put_list(text, "(", &axis->argument, 1, ")");
    }
    return arena_printf(arena, "(%s)", text->str);
}

const char *span_text(struct arena *arena, struct span span)
{
    g_autofree char *file = span.file ? g_path_get_basename(span.file->name) : g_strdup("?");

    return arena_printf(arena, "%s:%d", file, span.line);
}

const char *expr_text(struct arena *arena, const struct expr *expr)
{
    GString *text = g_string_new(NULL);

    put_expr(text, expr, 0);
    return arena_own(arena, g_string_free(text, FALSE), g_free);
}

/* ---- Declarations ---- */

static void put_mapping(GString *out, const struct symbol *symbol)
{
    static const char *const formats[] = {
        [DIST_NONE] = "*",
        [DIST_BLOCK] = "block",
        [DIST_CYCLIC] = "cyclic",
        [DIST_GEN_BLOCK] = "gen_block",
        [DIST_INDIRECT] = "indirect",
        [DIST_MULTI] = "multi",
    };
    const struct template *template = symbol->mapping->template;

    g_string_append_printf(out, " on %s(", template->name);
    for (int axis = 0; axis < symbol->rank; axis++) {
        const struct mapping_axis *place = &symbol->mapping->axes[axis];
        const int target = place->template_axis;

        g_string_append(out, axis ? ", " : "");
        g_string_append(out, formats[target < 0 ? DIST_NONE : template->axes[target].format]);
        if (target >= 0 &&
            !(expr_is_integer(place->stride, 1) && expr_is_integer(place->offset, 0))) {
            put_list(out, " at ", &place->stride, 1, "*i + ");
            put_expr(out, place->offset, 0);
        }
    }
    g_string_append_c(out, ')');
}

static void print_declaration(FILE *out, const struct symbol *symbol, int depth)
{
    static const struct {
        enum attribute attribute;
        const char *name;
    } attributes[] = {
        {ATTR_ALLOCATABLE, "allocatable"},
        {ATTR_POINTER, "pointer"},
        {ATTR_TARGET, "target"},
        {ATTR_OPTIONAL, "optional"},
        {ATTR_INTENT_IN, "in"},
        {ATTR_INTENT_OUT, "out"},
        {ATTR_VALUE, "value"},
        {ATTR_CONSTANT, "parameter"},
        {ATTR_PROCEDURE, "external"},
        {ATTR_VOLATILE, "volatile"},
        {ATTR_CONTIGUOUS, "contiguous"},
        {ATTR_CACHED, "cached"},
    };
    g_autoptr(GString) line = g_string_new(type_names[symbol->type.base]);

    if (symbol->type.base == TYPE_DERIVED)
        g_string_append_printf(line, "(%s)", symbol->type.derived->name);
    else if (symbol->type.base == TYPE_CHARACTER)
        put_list(line, "(", &symbol->type.length, 1, ")");
    else
        g_string_append_printf(line, "(%d)", symbol->type.kind);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (symbol->attributes & attributes[i].attribute)
            g_string_append_printf(line, ", %s", attributes[i].name);
    g_string_append(line, " :: ");
    put_name(line, symbol);
    for (int axis = 0; axis < symbol->rank; axis++) {
        g_string_append(line, axis ? ", " : "(");
        put_range(line, symbol->lower[axis], symbol->upper[axis], NULL);
    }
    g_string_append(line, symbol->rank ? ")" : "");
    if (symbol->mapping)
        put_mapping(line, symbol);
    if (symbol->initial)
        put_list(line, " = ", &symbol->initial, 1, "");
    fprintf(out, "%*s%s\n", 2 * depth, "", line->str);
}

/* ---- Statements ---- */

static const char *const stmt_names[] = {
    [STMT_CALL] = "call",
    [STMT_IF] = "if",
    [STMT_DO] = "do",
    [STMT_LOOP] = "loop",
    [STMT_BLOCK] = "block",
    [STMT_WHERE] = "where",
    [STMT_FORALL] = "forall",
    [STMT_ALLOCATE] = "allocate",
    [STMT_DEALLOCATE] = "deallocate",
    [STMT_IO_ITEM] = "item",
    [STMT_STOP] = "stop",
    [STMT_REGION] = "region",
};

static const char *stmt_name(const struct stmt *stmt)
{
    static const char *const io_names[] = {
        [IO_READ] = "read",           [IO_WRITE] = "write",     [IO_OPEN] = "open",
        [IO_CLOSE] = "close",         [IO_INQUIRE] = "inquire", [IO_REWIND] = "rewind",
        [IO_BACKSPACE] = "backspace", [IO_ENDFILE] = "endfile", [IO_FLUSH] = "flush",
    };

    return stmt->kind == STMT_IO ? io_names[stmt->io] : stmt_names[stmt->kind];
}

static void put_independent(GString *out, const struct independent *independent)
{
    g_string_append(out, " independent");
    FOR_EACH (struct symbol, variable, independent->new_variables) {
        g_string_append(out, ", new ");
        put_name(out, variable);
    }
    FOR_EACH (struct reduction_clause, clause, independent->reductions) {
        g_string_append(out, ", reduction ");
        put_name(out, clause->variable);
    }
}

static void put_head(GString *out, const struct stmt *stmt)
{
    const struct expr *const *exprs = stmt->exprs;

    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_POINTER_ASSIGN:
        put_list(out, "", exprs, 1, stmt->kind == STMT_ASSIGN ? " = " : " => ");
        put_expr(out, exprs[1], 0);
        break;
    case STMT_LABEL:
        g_string_printf(out, "%s_%d:", stmt->label->name, stmt->label->id);
        break;
    case STMT_GOTO:
        g_string_printf(out, "goto %s_%d", stmt->label->name, stmt->label->id);
        break;
    case STMT_DO:
        put_list(out, "do ", exprs, 1, " = ");
        put_list(out, "", exprs + 1, expr_is_integer(exprs[3], 1) ? 2 : 3, "");
        break;
    default:
        g_string_append(out, stmt_name(stmt));
        put_list(out, stmt->n_exprs ? " " : "", exprs, stmt->n_exprs, "");
    }
    if ((stmt->kind == STMT_DO || stmt->kind == STMT_FORALL) && stmt->independent)
        put_independent(out, stmt->independent);
}

static void print_stmts(FILE *out, const GPtrArray *stmts, int depth)
{
    FOR_EACH (struct stmt, stmt, stmts)
        stmt_print(out, stmt, depth);
}

void stmt_print(FILE *out, const struct stmt *stmt, int depth)
{
    g_autoptr(GString) head = g_string_new(NULL);

    put_head(head, stmt);
    fprintf(out, "%*s%s\n", 2 * depth, "", head->str);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (struct symbol, local, stmt->locals)
            print_declaration(out, local, depth + 1);
    print_stmts(out, stmt->body, depth + 1);
    if (stmt->orelse && stmt->orelse->len > 0) {
        fprintf(out, "%*selse\n", 2 * depth, "");
        print_stmts(out, stmt->orelse, depth + 1);
    }
    if (stmt->body)
        fprintf(out, "%*send %s\n", 2 * depth, "", stmt_name(stmt));
}

static void print_procedure(FILE *out, const struct procedure *procedure)
{
    const char *kind = procedure->is_main  ? "program"
                       : procedure->result ? "function"
                                           : "subroutine";

    fprintf(out, "\n%s%s %s\n", procedure->body ? "" : "foreign ", kind, procedure->name);
    FOR_EACH (struct symbol, dummy, procedure->dummies)
        print_declaration(out, dummy, 1);
    if (procedure->result)
        print_declaration(out, procedure->result, 1);
    print_stmts(out, procedure->body, 1);
    fprintf(out, "end %s\n", kind);
}

void program_print(FILE *out, const struct program *program)
{
    FOR_EACH (struct symbol, symbol, program->statics)
        print_declaration(out, symbol, 0);
    FOR_EACH (struct procedure, procedure, program->procedures)
        print_procedure(out, procedure);
}
