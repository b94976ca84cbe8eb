/* From a kernel's accumulators to the test that ends it early. */
#include "codegen/kernel/decided.h"

#include "hpf/ir/walk.h"

static bool is_call(const struct expr *expr)
{
    return expr->kind == EXPR_CALL;
}

static bool is_local(const struct body *body, const struct symbol *symbol)
{
    FOR_EACH (const struct binding, accumulator, body->accumulators)
        if (accumulator->local == symbol)
            return true;
    return g_ptr_array_find(body->registers, symbol, NULL);
}

static bool only_sets_locals(const struct body *body, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        const bool is_harmless =
            stmt->kind == STMT_ASSIGN
                ? is_local(body, expr_base(stmt->exprs[0]))
                : stmt->kind == STMT_IF || stmt->kind == STMT_DO || stmt->kind == STMT_BLOCK;

        for (int e = 0; is_harmless && e < stmt->n_exprs; e++)
            if (expr_contains(stmt->exprs[e], is_call))
                return false;
        if (!is_harmless || !only_sets_locals(body, stmt->body) ||
            !only_sets_locals(body, stmt->orelse))
            return false;
    }
    return true;
}

const struct c_expr *decided_test(struct emitter *emitter, const struct body *body)
{
    const struct c_expr *all = NULL;

    FOR_EACH (const struct binding, accumulator, body->accumulators) {
        const enum reduction_op op = accumulator->reduction->op;
        const struct c_expr *one = c_name(emitter->arena, emit_name(emitter, accumulator->local));

        if (accumulator->reduction->selection || (op != REDUCE_OR && op != REDUCE_AND))
            return NULL;
        if (op == REDUCE_AND)
            one = c_unary(body->kernel->is_vector ? C_COMPLEMENT : C_NOT, one);
        if (body->kernel->is_vector)
            one = c_call(emitter->arena, "rt_any", one);
        all = all ? c_binary(C_AND, all, one) : one;
    }
    return all && only_sets_locals(body, body->stmts) ? all : NULL;
}
