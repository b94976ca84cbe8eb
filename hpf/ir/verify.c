/* The IR checker. */
#include "hpf/ir/verify.h"

#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"

struct verifier {
    const struct program *program;
    enum ir_form form;
    const struct procedure *procedure;
    const struct stmt *stmt;
    GHashTable *labels; /* of the procedure */
    GPtrArray *jumps;   /* likewise */
    GHashTable *seen;   /* statements and locals */
    bool is_sound;
};

static void require(struct verifier *v, bool holds, const struct expr *expr, const char *problem)
{
    if (holds)
        return;

    const struct span span = v->stmt->span;

    fprintf(stderr, "%s:%d: internal compiler error: in '%s', %s%s%s\n",
            span.file ? span.file->name : "hpfc", span.line, v->procedure->name, problem,
            expr ? ": " : "", expr ? expr_text(v->program->arena, expr) : "");
    v->is_sound = false;
}

static bool same_type(const struct expr *a, const struct expr *b)
{
    return a->type.base == b->type.base && a->type.kind == b->type.kind;
}

static bool is_plain_array(const struct expr *expr)
{
    if (expr_is_intrinsic(expr, INTRINSIC_NULL))
        return true;
    for (; expr->kind != EXPR_VARIABLE && expr_base(expr); expr = expr->args[0])
        for (int i = 1; i < expr->n_args; i++)
            if (expr->args[i]->rank > 0 && expr->args[i]->kind != EXPR_RANGE)
                return false;
    return expr->kind == EXPR_VARIABLE;
}

/* Whether the scalar form lets an array stand as argument "position" of "parent". */
static bool admits_array(const struct expr *parent, int position)
{
    if (expr_base(parent))
        return position == 0 || parent->args[position]->kind == EXPR_RANGE;
    return parent->kind == EXPR_CALL || expr_is_class(parent, CLASS_INQUIRY) ||
           expr_is_class(parent, CLASS_SUBROUTINE) || expr_is_class(parent, CLASS_IMPURE) ||
           expr_is_intrinsic(parent, INTRINSIC_TRANSFER);
}

static void check_scalar_node(struct verifier *v, const struct expr *expr)
{
    require(v,
            expr->rank == 0 || expr->kind == EXPR_RANGE || expr->kind == EXPR_CALL ||
                is_plain_array(expr),
            expr, "an array is neither a variable nor a plain section");
    require(
        v,
        !expr_is_class(expr, CLASS_REDUCTION) &&
            (!expr_is_class(expr, CLASS_TRANSFORMATIONAL) || expr->intrinsic == INTRINSIC_TRANSFER),
        expr, "a transformational intrinsic is left");
    for (int i = 0; i < expr->n_args; i++) {
        const struct expr *arg = expr->args[i];

        if (!arg)
            continue;
        require(v, arg->rank == 0 || admits_array(expr, i) || expr->kind == EXPR_STRUCTURE, expr,
                "an operand is an array");
        require(v, arg->kind != EXPR_CALL, expr, "a function call is an operand");
    }
}

static bool check_expr(const struct expr *expr, void *user)
{
    struct verifier *v = user;

    if (expr->kind == EXPR_INDEX)
        require(v, expr->n_args == 1 + expr->args[0]->rank, expr, "subscripts miss the rank");
    if (expr->kind == EXPR_OPERATOR && expr->n_args == 2 && expr->op != OP_POWER)
        require(v, same_type(expr->args[0], expr->args[1]), expr, "operands differ in type");
    if (expr->kind == EXPR_INTRINSIC)
        require(v, expr->n_args >= intrinsic_n_args(expr->intrinsic), expr,
                "arguments are missing");
    if (v->form == FORM_SCALAR)
        check_scalar_node(v, expr);
    return true;
}

static void check_scalar_stmt(struct verifier *v, const struct stmt *stmt)
{
    require(v, stmt->kind != STMT_WHERE && stmt->kind != STMT_FORALL, NULL,
            "a WHERE or FORALL is left");
    for (int i = 0; i < stmt->n_exprs; i++) {
        const struct expr *expr = stmt->exprs[i];
        const bool is_value =
            i == 1 && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_POINTER_ASSIGN);

        if (!expr)
            continue;
        require(v, expr->kind != EXPR_CALL || is_value || stmt->kind == STMT_CALL, expr,
                "a function call is not assigned to a variable");
        require(v,
                expr->rank == 0 || stmt->kind != STMT_ASSIGN || stmt->exprs[1]->kind == EXPR_CALL,
                expr, "an array is assigned");
    }
}

static bool check_stmt(struct stmt *stmt, void *user)
{
    struct verifier *v = user;
    const struct expr *const *exprs = stmt->exprs;

    v->stmt = stmt;
    require(v, g_hash_table_add(v->seen, stmt), NULL, "a statement stands in two places");
    if (stmt->kind == STMT_ASSIGN) {
        require(v, expr_base(exprs[0]) != NULL, exprs[0], "the target is no variable");
        require(v, same_type(exprs[0], exprs[1]), exprs[1], "the value has another type");
    }
    if (stmt->kind == STMT_IF)
        require(v, exprs[0]->type.base == TYPE_LOGICAL && exprs[0]->rank == 0, exprs[0],
                "a condition is no logical scalar");
    if (stmt->kind == STMT_GOTO)
        g_ptr_array_add(v->jumps, stmt);
    if (stmt->kind == STMT_LABEL)
        require(v, g_hash_table_add(v->labels, stmt->label), NULL, "a label is defined twice");
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (struct symbol, local, stmt->locals)
            require(v, g_hash_table_add(v->seen, local), NULL, "two blocks list one local");
    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(exprs[i], check_expr, v);
    if (v->form == FORM_SCALAR)
        check_scalar_stmt(v, stmt);
    return true;
}

bool program_verify(const struct program *program, enum ir_form form)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) jumps = g_ptr_array_new();
    struct verifier v = {program, form, NULL, NULL, labels, jumps, seen, true};

    FOR_EACH (struct procedure, procedure, program->procedures) {
        v.procedure = procedure;
        g_hash_table_remove_all(labels);
        g_ptr_array_set_size(jumps, 0);
        stmts_walk(procedure->body, check_stmt, &v);
        FOR_EACH (const struct stmt, jump, jumps) {
            v.stmt = jump;
            require(&v, g_hash_table_contains(labels, jump->label), NULL, "a jump has no label");
        }
    }
    return v.is_sound;
}
