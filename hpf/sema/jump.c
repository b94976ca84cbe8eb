/* Statement labels and every kind of branch in, STMT_LABEL and STMT_GOTO out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/stmt.h"

#include <stdlib.h>

struct statement_label {
    const struct syn_stmt *stmt;
    const struct syn_stmt *owner; /* the innermost construct or unit around it */
    struct label *label;
};

static struct statement_label *find_label(const struct scope *scope, int number)
{
    return g_hash_table_lookup(scope->unit->flow->labels, GINT_TO_POINTER(number));
}

static void define_label(struct scope *scope, const struct syn_stmt *stmt,
                         const struct syn_stmt *owner)
{
    if (!stmt || !stmt->label)
        return;
    const struct statement_label *earlier = find_label(scope, stmt->label);
    if (earlier) {
        scope_error(scope, stmt->span, "the label %d is already defined on line %d", stmt->label,
                    earlier->stmt->span.line);
        return;
    }
    struct statement_label *label = ARENA_NEW(scope->arena, struct statement_label, 1);
    label->stmt = stmt;
    label->owner = owner;
    label->label =
        label_new(scope->sema->program, arena_printf(scope->arena, "label_%d", stmt->label));
    g_hash_table_insert(scope->flow->labels, GINT_TO_POINTER(stmt->label), label);
}

static void collect_labels(struct scope *scope, const GPtrArray *stmts,
                           const struct syn_stmt *owner)
{
    FOR_EACH (struct syn_stmt, stmt, stmts) {
        if (declare_is_specification(stmt))
            continue;
        const struct syn_stmt *inner = stmt->kind >= S_ELSE ? owner : stmt;
        define_label(scope, stmt, owner);
        if (stmt->kind == S_ASSIGN)
            g_ptr_array_add(scope->flow->assigned, stmt);
        collect_labels(scope, stmt->body, inner);
        collect_labels(scope, stmt->arms, inner);
        define_label(scope, stmt->end, stmt->kind == S_IF ? owner : stmt);
    }
}

void jump_collect_labels(struct scope *scope)
{
    collect_labels(scope, scope->stmt->body, scope->stmt);
    define_label(scope, scope->stmt->end, scope->stmt);
}

void jump_place_label(struct scope *scope, struct span span, struct label *label)
{
    stmt_emit(scope, stmt_new(scope->arena, STMT_LABEL, span, 0))->label = label;
}

void jump_place(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct statement_label *label =
        stmt && stmt->label ? find_label(scope, stmt->label) : NULL;

    if (label && label->stmt == stmt)
        jump_place_label(scope, stmt->span, label->label);
}

void jump_drop_unused_labels(const struct flow *flow, GPtrArray *stmts)
{
    int n_kept = 0;

    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_LABEL && !g_hash_table_contains(flow->used_labels, stmt->label))
            continue;
        jump_drop_unused_labels(flow, stmt->body);
        jump_drop_unused_labels(flow, stmt->orelse);
        stmts->pdata[n_kept++] = stmt;
    }
    if (stmts)
        g_ptr_array_set_size(stmts, n_kept);
}

void jump_to_label(struct scope *scope, struct span span, const struct expr *condition,
                   struct label *label)
{
    struct stmt *jump = stmt_new(scope->arena, STMT_GOTO, span, 0);

    jump->label = label;
    g_hash_table_add(scope->unit->flow->used_labels, label);
    if (condition)
        g_ptr_array_add(stmt_emit(scope, stmt_if(scope->arena, span, condition))->body, jump);
    else
        stmt_emit(scope, jump);
}

static const struct statement_label *referenced_label(struct scope *scope, const struct syn *number)
{
    if (number->kind != SYN_INTEGER)
        return scope_error(scope, number->span, "expected a statement label");
    const struct statement_label *label =
        find_label(scope, (int)MIN(strtoul(number->text, NULL, 10), G_MAXINT));
    return label ? label
                 : scope_error(scope, number->span, "no statement has the label %s", number->text);
}

static bool is_branch_target(const struct syn_stmt *stmt)
{
    return stmt->kind == S_END || (stmt->kind >= S_IF && stmt->kind < S_ELSE);
}

static struct label *construct_label(struct scope *scope, struct construct *construct, bool is_exit)
{
    struct label **label = is_exit ? &construct->exit : &construct->cycle;

    if (!*label)
        *label = label_new(scope->sema->program, is_exit ? "exit" : "cycle");
    return *label;
}

/* Where a jump to "target" goes. From an outer one of several loops that end at one CONTINUE, that
 * is the outer loop's next iteration.
 */
static struct label *destination(struct scope *scope, const struct statement_label *target,
                                 struct span span)
{
    const struct syn_stmt *owner = target->owner;

    for (struct construct *outer = scope->unit->flow->construct; outer; outer = outer->outer) {
        if (outer->stmt == owner)
            return target->label;
        if (outer->stmt->kind == S_DO && outer->stmt->code == target->stmt->label &&
            target->stmt->kind == S_CONTINUE)
            return construct_label(scope, outer, false);
    }
    if (owner->kind == S_DO || owner->kind == S_IF || owner->kind == S_SELECT)
        diag_warning(scope->diags, WARN_GENERAL, span, "this jump enters the construct on line %d",
                     owner->span.line);
    else if (owner != scope->unit->stmt)
        scope_error(scope, span, "no jump can enter the construct on line %d", owner->span.line);
    return target->label;
}

void jump_to(struct scope *scope, const struct expr *condition, const struct syn *number)
{
    const struct statement_label *label = referenced_label(scope, number);

    if (label && !is_branch_target(label->stmt))
        scope_error(scope, number->span, "the statement with the label %s cannot be jumped to",
                    number->text);
    else if (label)
        jump_to_label(scope, number->span, condition, destination(scope, label, number->span));
}

static const struct expr *compare(struct arena *arena, enum op op, const struct expr *value,
                                  int64_t number)
{
    return expr_binary(arena, op, value, expr_int4(arena, number));
}

void jump_computed(struct scope *scope, const struct expr *selector, const GPtrArray *numbers)
{
    FOR_EACH (const struct syn, number, numbers)
        jump_to(scope, compare(scope->arena, OP_EQ, selector, number_index + 1), number);
}

/* ---- FORMAT, and labels in variables, which hold their numbers ---- */

static const struct expr *format_text(struct arena *arena, const struct statement_label *label)
{
    return expr_string(arena, label->stmt->expr->text, label->stmt->expr->length);
}

const struct expr *jump_format(struct scope *scope, const struct syn *number)
{
    const struct statement_label *label = referenced_label(scope, number);

    if (label && label->stmt->kind != S_FORMAT)
        return scope_error(scope, number->span, "the statement with the label %s is not a FORMAT",
                           number->text);
    return label ? format_text(scope->arena, label) : NULL;
}

/* The labels that some ASSIGN gives to "variable": those of formats, or else the others. */
static GPtrArray *assigned_labels(struct scope *scope, const struct expr *variable,
                                  bool wants_formats)
{
    GPtrArray *labels = arena_list(scope->arena);

    FOR_EACH (const struct syn_stmt, assign, scope->unit->flow->assigned) {
        struct statement_label *label = find_label(scope, assign->code);

        if (label && variable->kind == EXPR_VARIABLE &&
            g_str_equal(assign->name->text, variable->symbol->name) &&
            (wants_formats ? label->stmt->kind == S_FORMAT : is_branch_target(label->stmt)) &&
            !g_ptr_array_find(labels, label, NULL))
            g_ptr_array_add(labels, label);
    }
    return labels;
}

const struct expr *jump_assigned_format(struct scope *scope, struct span span,
                                        const struct expr *variable)
{
    struct arena *arena = scope->arena;
    GPtrArray *labels = assigned_labels(scope, variable, true);
    size_t length = 0;

    if (labels->len == 0)
        return scope_error(scope, span,
                           "no ASSIGN statement gives this integer the label of a FORMAT");
    FOR_EACH (const struct statement_label, label, labels)
        length = MAX(length, label->stmt->expr->length);
    const struct expr *format =
        stmt_temporary(scope, "format", types_character(arena, (int64_t)length));
    FOR_EACH (const struct statement_label, label, labels) {
        struct stmt *test =
            stmt_if(arena, span, compare(arena, OP_EQ, variable, label->stmt->label));

        g_ptr_array_add(stmt_emit(scope, test)->body,
                        stmt_assign(arena, span, format, format_text(arena, label)));
    }
    return format;
}

static void assign_label(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *variable = sema_scalar(scope, stmt->name, TYPE_INTEGER);

    if (!find_label(scope, stmt->code))
        scope_error(scope, stmt->span, "no statement has the label %d", stmt->code);
    else if (variable && designator_check_definable(scope, stmt->name->span, variable))
        stmt_emit(scope, stmt_assign(scope->arena, stmt->span, variable,
                                     expr_integer(scope->arena, variable->type, stmt->code)));
}

static void assigned_goto(struct scope *scope, const struct syn_stmt *stmt)
{
    static const char message[] = "assigned GO TO: the variable holds no label";
    const struct expr *variable = sema_scalar(scope, stmt->name, TYPE_INTEGER);

    if (!variable)
        return;
    GPtrArray *labels = assigned_labels(scope, variable, false);
    FOR_EACH (const struct statement_label, label, labels)
        jump_to_label(scope, stmt->span, compare(scope->arena, OP_EQ, variable, label->stmt->label),
                      label->label);
    struct stmt *stop = stmt_emit(scope, stmt_new(scope->arena, STMT_STOP, stmt->span, 1));
    stop->exprs[0] = expr_string(scope->arena, message, sizeof message - 1);
    stop->is_error_stop = true;
}

/* ---- Other branches ---- */

/* A value that several tests can read. */
static const struct expr *selector(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = sema_expr(scope, syn);

    if (value &&
        (value->rank > 0 || (value->type.base != TYPE_INTEGER && value->type.base != TYPE_REAL)))
        return scope_error(scope, syn->span, "expected a scalar integer or real");
    return !value || value->kind == EXPR_VARIABLE
               ? value
               : stmt_evaluate_once(scope, syn->span, "selector", value);
}

static void computed_goto(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *value = selector(scope, stmt->expr);

    if (value)
        jump_computed(scope,
                      value->type.base == TYPE_REAL ? expr_convert(scope->arena, TYPE_INT4, value)
                                                    : value,
                      stmt->args);
}

static void arithmetic_if(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct expr *value = selector(scope, stmt->expr);

    if (!value)
        return;
    jump_to(scope, compare(scope->arena, OP_LT, value, 0), syn_at(stmt->args, 0));
    jump_to(scope, compare(scope->arena, OP_EQ, value, 0), syn_at(stmt->args, 1));
    jump_to(scope, NULL, syn_at(stmt->args, 2));
}

static bool is_loop(const struct construct *construct)
{
    return construct->stmt->kind == S_DO || construct->stmt->kind == S_CONCURRENT;
}

static void leave(struct scope *scope, const struct syn_stmt *stmt)
{
    struct construct *construct = scope->unit->flow->construct;
    bool is_exit = stmt->kind == S_EXIT;

    while (construct && (stmt->name ? g_strcmp0(construct->stmt->construct, stmt->name->text) != 0
                                    : !is_loop(construct)))
        construct = construct->outer;
    if (!construct || (!is_exit && !is_loop(construct))) {
        scope_error(scope, stmt->span, "this %s is not inside a loop%s", is_exit ? "EXIT" : "CYCLE",
                    stmt->name ? " of that name" : "");
        return;
    }
    jump_to_label(scope, stmt->span, NULL, construct_label(scope, construct, is_exit));
}

static void return_from(struct scope *scope, const struct syn_stmt *stmt)
{
    const GPtrArray *body = scope->unit->stmt->body;
    const struct entity *entity = scope->unit->procedure;
    struct symbol *result = entity ? entity->procedure->result : NULL;
    const struct expr *value = stmt->expr ? sema_scalar(scope, stmt->expr, TYPE_INTEGER) : NULL;

    if (value && scope->unit->stmt->kind != S_SUBROUTINE)
        scope_error(scope, stmt->span, "only a subroutine can have an alternate return");
    else if (value && result)
        stmt_emit(scope, stmt_assign(scope->arena, stmt->span, expr_variable(scope->arena, result),
                                     expr_convert(scope->arena, result->type, value)));
    if (stmt != body->pdata[body->len - 1])
        jump_to_label(scope, stmt->span, NULL, scope->unit->flow->exit);
}

void jump_translate(struct scope *scope, const struct syn_stmt *stmt)
{
    switch (stmt->kind) {
    case S_GOTO:
        jump_to(scope, NULL, stmt->expr);
        break;
    case S_COMPUTED_GOTO:
        computed_goto(scope, stmt);
        break;
    case S_ASSIGNED_GOTO:
        assigned_goto(scope, stmt);
        break;
    case S_ASSIGN:
        assign_label(scope, stmt);
        break;
    case S_ARITHMETIC_IF:
        arithmetic_if(scope, stmt);
        break;
    case S_RETURN:
        return_from(scope, stmt);
        break;
    default:
        leave(scope, stmt);
        break;
    }
}
