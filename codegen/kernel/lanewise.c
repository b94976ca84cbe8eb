/* From assignments over vector registers to a loop over the lanes, with scalars in their place. */
#include "codegen/kernel/lanewise.h"

#include "codegen/kernel/vector.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

struct lane {
    struct emitter *emitter;
    const struct body *body;
    struct c_block *block;
    const struct expr *number;
};

static bool is_register(const struct lane *lane, const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE &&
           g_ptr_array_find(lane->body->registers, expr->symbol, NULL);
}

static const struct expr *in_lane(const struct expr *expr, void *user)
{
    const struct lane *lane = user;
    struct emitter *emitter = lane->emitter;

    if (expr->kind == EXPR_VARIABLE && expr->symbol == lane->body->region->plan->point[0])
        return expr_binary(emitter->arena, OP_ADD, expr, lane->number);
    if (!is_register(lane, expr))
        return NULL;

    struct symbol *part = symbol_new(emitter->program, expr->symbol->name, expr->type);

    c_declare(lane->block, emit_type(emitter, part->type), emit_name(emitter, part),
              vector_lane(emitter, expr->type, emit_expr(emitter, lane->block, expr),
                          emit_expr(emitter, lane->block, lane->number)));
    return expr_variable(emitter->arena, part);
}

void lanewise_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                   const GPtrArray *stmts, const struct c_expr *mask)
{
    struct arena *arena = emitter->arena;
    struct lane lane = {emitter, body,
                        .number =
                            expr_variable(arena, symbol_new(emitter->program, "lane", TYPE_INT4))};
    const struct c_expr *number = emit_expr(emitter, block, lane.number);

    c_directive(block, "pragma GCC unroll 8");
    lane.block =
        c_for(block, "int", number->text, c_int(arena, 0),
              c_binary(C_LT, number, c_name(arena, "RT_LANES")), c_unary(C_INCREMENT, number));
    if (mask)
        lane.block = c_if(lane.block, c_index(mask, number))->body;
    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct expr *target = stmt->exprs[0];

        if (!is_register(&lane, target)) {
            emit_stmt(emitter, lane.block, stmt_copy(emitter->program, stmt, in_lane, &lane));
            continue;
        }

        const struct c_expr *value =
            emit_expr(emitter, lane.block, expr_rewrite(arena, stmt->exprs[1], in_lane, &lane));

        vector_set_lane(lane.block, target->type, emit_expr(emitter, lane.block, target), number,
                        value);
    }
}
