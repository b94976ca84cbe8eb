/* The lane index and data of 8 bytes have no narrow form. Accumulators need none. */
#include "codegen/kernel/narrow.h"

#include "cp/lanes.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

enum { NARROW_KIND = 4 };

/* In rising order, so that an expression is as its greatest operand. */
enum form { UNIFORM, NARROW, UNFIT };

static const struct symbol *lane_index(const struct body *body)
{
    return body->region->plan->point[body->group->lane_axis];
}

static bool is_accumulator(const struct body *body, const struct symbol *symbol)
{
    FOR_EACH (const struct binding, accumulator, body->accumulators)
        if (accumulator->local == symbol)
            return true;
    return false;
}

/* Whether it is a view whose origin is the point. */
static bool is_at_point(const struct body *body, const struct symbol *symbol)
{
    FOR_EACH (const struct operand, operand, body->group->traffic->operands)
        if (body->views[operand->index] == symbol)
            return operand->kind != OPERAND_WINDOW;
    return false;
}

static bool is_narrow(struct type type)
{
    return type.base == TYPE_LOGICAL ||
           (type.kind == NARROW_KIND && (type.base == TYPE_REAL || type.base == TYPE_INTEGER));
}

static bool is_narrow_function(enum intrinsic_id id)
{
    return id == INTRINSIC_EXP || id == INTRINSIC_LOG || id == INTRINSIC_SIN ||
           id == INTRINSIC_COS || id == INTRINSIC_TAN || id == INTRINSIC_TANH ||
           id == INTRINSIC_ATAN;
}

static bool has_narrow_form(const struct body *body, const struct expr *expr)
{
    if (expr->kind == EXPR_CONVERT)
        return is_narrow(expr->type);
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_POWER)
        return expr->args[1]->kind == EXPR_INTEGER;
    if (expr->kind == EXPR_OPERATOR)
        return is_narrow(expr->args[0]->type) &&
               !(expr->op == OP_DIVIDE && expr->type.base == TYPE_INTEGER);
    if (expr->kind != EXPR_INTRINSIC || !is_narrow(expr->type) || !is_narrow(expr->args[0]->type))
        return false;
    if (expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO)
        return expr->args[1]->kind == EXPR_INTEGER;
    if (is_narrow_function(expr->intrinsic))
        return !body->region->plan->program->options->is_reproducible;
    return expr->intrinsic == INTRINSIC_IAND || expr->intrinsic == INTRINSIC_IOR ||
           expr->intrinsic == INTRINSIC_IEOR || expr->intrinsic == INTRINSIC_ABS ||
           expr->intrinsic == INTRINSIC_SQRT || expr->intrinsic == INTRINSIC_MAX ||
           expr->intrinsic == INTRINSIC_MIN || expr->intrinsic == INTRINSIC_MERGE;
}

static enum form form_of(const struct body *body, const struct expr *expr);

/* Whether it is a plain vector, read at the lane index plus a constant. */
static bool is_in_vector(const struct body *body, const struct expr *element)
{
    const struct symbol *array = expr_base(element);
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);

    expr_walk(element->args[1], expr_collect_symbols, symbols);
    return element->n_args == 2 && array->shape != SHAPE_ASSUMED &&
           !(array->attributes & ATTR_POINTER) && g_hash_table_size(symbols) == 1 &&
           g_hash_table_contains(symbols, lane_index(body)) &&
           lanes_pace(body->region->plan->arena, element->args[1], lane_index(body)) == PACE_UNIT;
}

static enum form form_of_operands(const struct body *body, const struct expr *expr, int first)
{
    enum form form = UNIFORM;

    for (int a = first; a < expr->n_args; a++) {
        const enum form own = expr->args[a] ? form_of(body, expr->args[a]) : UNIFORM;

        form = MAX(form, own);
    }
    return form;
}

static enum form form_of(const struct body *body, const struct expr *expr)
{
    if (expr->kind == EXPR_VARIABLE && g_ptr_array_find(body->registers, expr->symbol, NULL))
        return is_narrow(expr->type) ? NARROW : UNFIT;
    if (expr->kind == EXPR_VARIABLE)
        return expr->symbol == lane_index(body) || is_at_point(body, expr->symbol) ||
                       is_accumulator(body, expr->symbol)
                   ? UNFIT
                   : UNIFORM;
    if (expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE &&
        (is_at_point(body, expr_base(expr)) ? form_of_operands(body, expr, 1) == UNIFORM
                                            : is_in_vector(body, expr)))
        return is_narrow(expr->type) && expr->type.kind == NARROW_KIND ? NARROW : UNFIT;

    const enum form form = form_of_operands(body, expr, 0);

    return form == NARROW && !has_narrow_form(body, expr) ? UNFIT : form;
}

bool narrow_varies(const struct body *body, const struct expr *expr)
{
    return form_of(body, expr) == NARROW;
}

/* Whether an accumulator's new value is made of it and of narrow values. */
static bool is_made_of_terms(const struct body *body, const struct expr *expr)
{
    if (!expr || form_of(body, expr) != UNFIT)
        return true;
    if (expr_base(expr))
        return is_accumulator(body, expr_base(expr));
    for (int a = 0; a < expr->n_args; a++)
        if (!is_made_of_terms(body, expr->args[a]))
            return false;
    return true;
}

static bool stmt_fits(const struct body *body, const struct stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN && is_accumulator(body, expr_base(stmt->exprs[0])))
        return !body->region->plan->program->options->is_reproducible &&
               is_made_of_terms(body, stmt->exprs[1]);
    for (int e = 0; e < stmt->n_exprs; e++)
        if (stmt->exprs[e] &&
            form_of(body, stmt->exprs[e]) >= (stmt->kind == STMT_DO ? NARROW : UNFIT))
            return false;
    if (stmt->kind == STMT_ASSIGN)
        return stmt->exprs[0]->kind == EXPR_VARIABLE ? narrow_varies(body, stmt->exprs[0])
                                                     : is_at_point(body, expr_base(stmt->exprs[0]));
    FOR_EACH (const struct stmt, inner, stmt->body)
        if (!stmt_fits(body, inner))
            return false;
    FOR_EACH (const struct stmt, inner, stmt->orelse)
        if (!stmt_fits(body, inner))
            return false;
    return stmt->kind == STMT_IF || stmt->kind == STMT_DO;
}

bool narrow_fits(const struct body *body)
{
    if (!body->kernel->is_vector || !body->core_row.exists || body->is_large ||
        body->slanted_row.exists || body->work_arrays->len > 0)
        return false;
    FOR_EACH (const struct stmt, stmt, body->core_stmts)
        if (!stmt_fits(body, stmt))
            return false;
    return true;
}
