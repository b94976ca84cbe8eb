/* A kernel as C loops over one piece, with the lane axis innermost. */
#include "codegen/kernel/loops.h"

#include "codegen/kernel/vector.h"
#include "hpf/ir/build.h"
#include "sets/reduction.h"

struct loops {
    struct emitter *emitter;
    struct arena *arena;
    const struct body *body;
    const struct c_expr *piece;
    const struct c_expr *first[MAX_RANK], *last[MAX_RANK];
};

static const char *const_type(const struct loops *l, struct type type)
{
    return arena_printf(l->arena, "const %s", emit_type(l->emitter, type));
}

static void declare_view(const struct loops *l, struct c_block *block, const struct symbol *view,
                         int operand)
{
    const struct c_expr *source = c_index(c_arrow(l->piece, "views"), c_int(l->arena, operand));

    c_declare(block, arena_printf(l->arena, "%s *const", emit_type(l->emitter, view->type)),
              emit_name(l->emitter, view), c_member(source, "base"));
    for (int a = 0; a < view->rank; a++)
        if (view->strides[a]->kind == EXPR_VARIABLE)
            c_declare(block, "const int64_t", emit_name(l->emitter, view->strides[a]->symbol),
                      c_index(c_member(source, "stride"), c_int(l->arena, a)));
}

static void declare_surroundings(struct loops *l, struct c_block *block)
{
    const struct body *body = l->body;
    const struct c_expr *box = c_arrow(l->piece, "box");

    for (guint o = 0; o < body->group->traffic->operands->len; o++)
        if (body->views[o])
            declare_view(l, block, body->views[o], (int)o);
    FOR_EACH (const struct binding, binding, body->invariants)
        c_declare(block, const_type(l, binding->local->type), emit_name(l->emitter, binding->local),
                  emit_expr(l->emitter, block, binding->outer));
    for (int g = 0; g < body->region->grid.rank; g++) {
        const char *name = body->region->plan->point[g]->name;

        l->first[g] = emit_temporary(l->emitter, block, "const int64_t",
                                     arena_printf(l->arena, "%s_lo", name),
                                     c_index(c_member(box, "lo"), c_int(l->arena, g)));
        l->last[g] = emit_temporary(l->emitter, block, "const int64_t",
                                    arena_printf(l->arena, "%s_hi", name),
                                    c_index(c_member(box, "hi"), c_int(l->arena, g)));
    }
}

/* Declare a register or an accumulator. */
static void declare_local(const struct loops *l, struct c_block *block, const struct symbol *local,
                          const struct expr *value)
{
    const char *name = emit_name(l->emitter, local);

    if (l->body->kernel->is_vector)
        c_declare(block, vector_type(l->arena, local->type), name,
                  value ? vector_splat(l->emitter, block, value) : c_braces(l->arena, NULL));
    else
        c_declare(block, emit_type(l->emitter, local->type), name,
                  value ? emit_expr(l->emitter, block, value) : c_int(l->arena, 0));
}

/* ---- Accumulators ---- */

static void close_accumulator(const struct loops *l, struct c_block *block,
                              const struct binding *accumulator)
{
    const struct expr *part = expr_variable(l->arena, accumulator->local);

    if (l->body->kernel->is_vector) {
        const struct c_expr *lane = c_name(l->arena, emit_fresh(l->emitter, "lane"));
        const struct c_expr *value = c_index(emit_expr(l->emitter, block, part), lane);

        block =
            c_for(block, "int", lane->text, c_int(l->arena, 0),
                  c_binary(C_LT, lane, c_name(l->arena, "RT_LANES")), c_unary(C_INCREMENT, lane));
        part = expr_variable(l->arena, symbol_new(l->emitter->program, "part", part->type));
        c_declare(block, const_type(l, part->type), emit_name(l->emitter, part->symbol),
                  part->type.base == TYPE_LOGICAL ? c_unary(C_NEGATE, value) : value);
    }
    emit_stmt(l->emitter, block,
              stmt_assign(l->arena, l->body->kernel->span, accumulator->outer,
                          reduction_combine(l->arena, accumulator->op, accumulator->outer, part)));
}

/* ---- Loops ---- */

static struct c_block *open_loop(const struct loops *l, struct c_block *block, int g)
{
    const struct body *body = l->body;
    const struct c_expr *x = c_name(l->arena, emit_name(l->emitter, body->region->plan->point[g]));

    if (body->kernel->is_vector && g == body->group->lane_axis)
        return c_for(block, "int64_t", x->text, c_arrow(l->piece, "lane_start"),
                     c_binary(C_LE, x, l->last[g]),
                     c_binary(C_ADD_ASSIGN, x, c_name(l->arena, "RT_LANES")));
    if (body->kernel->direction.on[g] < 0)
        return c_for(block, "int64_t", x->text, l->last[g], c_binary(C_GE, x, l->first[g]),
                     c_unary(C_DECREMENT, x));
    return c_for(block, "int64_t", x->text, l->first[g], c_binary(C_LE, x, l->last[g]),
                 c_unary(C_INCREMENT, x));
}

static void comment_on_sources(const struct loops *l, struct c_block *block)
{
    g_autoptr(GString) text = g_string_new("the loops at");
    const struct nest *last = NULL;

    FOR_EACH (const struct unit, unit, l->body->kernel->units) {
        if (unit->nest && unit->nest != last)
            g_string_append_printf(text, " %s",
                                   emit_position(l->emitter, unit->nest->original->span));
        last = unit->nest ? unit->nest : last;
    }
    c_comment(block, "%s", text->str);
}

void loops_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                const struct c_expr *piece)
{
    struct loops l = {emitter, emitter->arena, body, .piece = piece};
    const int lane_axis = body->group->lane_axis;
    struct c_block *inner = block;

    comment_on_sources(&l, block);
    declare_surroundings(&l, block);
    FOR_EACH (const struct binding, accumulator, body->accumulators)
        declare_local(&l, block, accumulator->local,
                      reduction_start(l.arena, accumulator->op, accumulator->outer));
    for (int g = body->region->grid.rank - 1; g >= 0; g--)
        if (g != lane_axis)
            inner = open_loop(&l, inner, g);
    inner = open_loop(&l, inner, lane_axis);
    FOR_EACH (const struct symbol, local, body->registers)
        declare_local(&l, inner, local, NULL);
    if (body->kernel->is_vector)
        vector_emit(emitter, inner, body, l.first[lane_axis], l.last[lane_axis]);
    else
        emit_stmts(emitter, inner, body->stmts);
    FOR_EACH (const struct binding, accumulator, body->accumulators)
        close_accumulator(&l, block, accumulator);
}
