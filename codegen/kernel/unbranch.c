/* From  if (c) k = e  to  k = ieor(k, iand(ieor(k, e), -c)),  as in a Metropolis step. */
#include "codegen/kernel/unbranch.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum { MOST_STMTS = 3 };

/* Whether the condition is sure to read the element. */
static bool reads(const struct expr *condition, const struct expr *element)
{
    if (!condition || expr_is_intrinsic(condition, INTRINSIC_MERGE) ||
        (condition->kind == EXPR_OPERATOR && (condition->op == OP_AND || condition->op == OP_OR)))
        return false;
    for (int a = 0; a < condition->n_args; a++)
        if (reads(condition->args[a], element))
            return true;
    return expr_equal(condition, element);
}

/* Whether it is cheap to compute, and safe where the condition is false. */
static bool is_harmless(const struct expr *expr, const struct expr *condition)
{
    if (expr->type.base != TYPE_INTEGER || expr->rank > 0)
        return false;
    if (expr->kind == EXPR_INDEX)
        return expr_base(expr)->storage == STORAGE_VIEW && reads(condition, expr);
    if (expr->kind == EXPR_VARIABLE)
        return expr->symbol->attributes == ATTR_TEMPORARY;
    if (expr->kind != EXPR_OPERATOR || expr->op == OP_DIVIDE || expr->op == OP_POWER)
        return expr->kind == EXPR_INTEGER;
    return is_harmless(expr->args[0], condition) &&
           (expr->n_args == 1 || is_harmless(expr->args[1], condition));
}

static bool is_real(const struct expr *expr)
{
    return expr->type.base == TYPE_REAL;
}

/* A test of a scalar that it then sets looks for an extreme, and that is rare. */
static bool fits(const struct stmt *test)
{
    const struct expr *condition = test->exprs[0];

    FOR_EACH (const struct stmt, stmt, test->body)
        if (stmt->kind != STMT_ASSIGN || !is_harmless(stmt->exprs[0], condition) ||
            !is_harmless(stmt->exprs[1], condition) ||
            !expr_mentions(stmt->exprs[1], expr_base(stmt->exprs[0])) ||
            (stmt->exprs[0]->kind == EXPR_VARIABLE &&
             expr_mentions(condition, stmt->exprs[0]->symbol)))
            return false;
    return test->body->len <= MOST_STMTS && test->orelse->len == 0 &&
           expr_contains(condition, is_real);
}

static const struct expr *bits(struct arena *arena, enum intrinsic_id id, const struct expr *a,
                               const struct expr *b)
{
    return expr_intrinsic(arena, id, a->type, 2, EXPRS(a, expr_convert(arena, a->type, b)));
}

static void replace_test(struct stmt *stmt, GPtrArray *out, void *user)
{
    struct program *program = user;
    struct arena *arena = program->arena;

    if (stmt->kind != STMT_IF || !fits(stmt)) {
        g_ptr_array_add(out, stmt);
        return;
    }

    struct stmt *block = stmt_like(arena, stmt, STMT_BLOCK, 0);
    const struct expr *mask = block_capture(
        program, block, "mask",
        expr_unary(arena, OP_NEGATE,
                   expr_merge(arena, expr_int4(arena, 1), expr_int4(arena, 0), stmt->exprs[0])));

    FOR_EACH (const struct stmt, update, stmt->body) {
        const struct expr *old = update->exprs[0];
        const struct expr *change = bits(arena, INTRINSIC_IEOR, old, update->exprs[1]);

        stmts_add_assign(
            arena, block->body, update, old,
            bits(arena, INTRINSIC_IEOR, old, bits(arena, INTRINSIC_IAND, change, mask)));
    }
    g_ptr_array_add(out, block);
}

void unbranch(struct program *program, GPtrArray *stmts)
{
    stmts_expand(stmts, replace_test, program);
}
