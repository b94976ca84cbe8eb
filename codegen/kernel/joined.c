/* From a box to fewer and longer rows. */
#include "codegen/kernel/joined.h"

#include "cp/unit.h"
#include "hpf/ir/walk.h"

static bool is_pointwise(const struct body *body, const struct unit *unit)
{
    FOR_EACH_USE (use, unit->uses)
        if (!use->is_scalar || !distance_is_zero(&use->distance))
            return false;
    return unit->domain == ((struct unit *)body->kernel->units->pdata[0])->domain;
}

static bool find_loop(struct stmt *stmt, void *is_found)
{
    *(bool *)is_found |= stmt->kind == STMT_DO;
    return true;
}

bool joined_fits(const struct body *body)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    bool is_unfit = !body->kernel->is_vector || body->region->grid.rank < 2 ||
                    body->group->is_staged || body->group->kernels->len > 1 || body->lanewise ||
                    body->slanted_row.exists || g_hash_table_size(body->guards) > 0;

    stmts_walk(body->stmts, find_loop, &is_unfit);
    FOR_EACH (const struct stmt, stmt, is_unfit ? NULL : body->stmts)
        stmt_walk_exprs(stmt, expr_collect_symbols, symbols);
    for (int g = 0; g < body->region->grid.rank; g++)
        is_unfit = is_unfit || g_hash_table_contains(symbols, body->region->plan->point[g]);
    FOR_EACH (const struct unit, unit, body->kernel->units)
        is_unfit = is_unfit || !is_pointwise(body, unit);
    FOR_EACH (const struct operand, operand, body->group->traffic->operands)
        is_unfit = is_unfit || operand->kind != OPERAND_ALIGNED;
    return !is_unfit;
}

void joined_extend_row(struct emitter *emitter, struct c_block *block, const struct body *body,
                       const struct c_expr *const *first, const struct c_expr **last)
{
    struct arena *arena = emitter->arena;

    last[0] = emit_temporary(emitter, block, "int64_t", "row_end", last[0]);
    for (int g = 1; g < body->region->grid.rank; g++) {
        const struct c_expr *length = c_offset(c_subtract(last[0], first[0]), 1);
        const struct c_expr *follows = c_binary(C_LT, first[g], last[g]);

        FOR_EACH (const struct operand, operand, body->group->traffic->operands) {
            const struct symbol *view = body->views[operand->index];

            if (view)
                follows = c_binary(C_AND, follows,
                                   c_binary(C_EQ, length,
                                            emit_expr(emitter, block,
                                                      view->strides[operand->alignment->axis[g]])));
        }
        last[g] = emit_temporary(emitter, block, "int64_t",
                                 arena_printf(arena, "%s_end", body->region->plan->point[g]->name),
                                 last[g]);

        struct c_block *join = c_if(block, follows)->body;

        c_evaluate(join, c_binary(C_ADD_ASSIGN, last[0],
                                  c_multiply(c_subtract(last[g], first[g]), length)));
        c_assign(join, last[g], first[g]);
    }
}
