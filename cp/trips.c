/* From  do i = a, b, s: S  to  do t = 0, trips - 1: i = a + t*s; S. */
#include "cp/trips.h"

#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

static const struct expr *index_after(struct arena *arena, const struct expr *first,
                                      const struct expr *step, const struct expr *trips)
{
    return expr_convert(
        arena, first->type,
        expr_binary(arena, OP_ADD, first, expr_binary(arena, OP_MULTIPLY, trips, step)));
}

struct stmt *trips_count(struct program *program, const struct stmt *loop)
{
    struct arena *arena = program->arena;

    if (loop->kind != STMT_DO || loop->exprs[3]->kind == EXPR_INTEGER ||
        loop->exprs[0]->type.base != TYPE_INTEGER)
        return NULL;

    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0),
                *counted = stmt_copy(program, loop, NULL, NULL);
    const struct expr *index = loop->exprs[0];
    const struct expr *first = block_capture(program, block, "first", loop->exprs[1]);
    const struct expr *step = block_capture(program, block, "step", loop->exprs[3]);
    /* Neither the span nor the number of trips need fit the index's type. */
    const struct expr *last = expr_convert(arena, TYPE_INT8, loop->exprs[2]);
    const struct expr *trips =
        block_capture(program, block, "trips", expr_trip_count(arena, first, last, step));
    const struct expr *trip = block_add_local(program, block, "trip", TYPE_INT8);
    const struct expr *value = index_after(arena, first, step, trip);
    struct stmt *body = stmt_like(arena, loop, STMT_BLOCK, 0);

    body->body = counted->body;
    counted->exprs[0] = trip;
    counted->exprs[1] = expr_integer(arena, TYPE_INT8, 0);
    counted->exprs[2] = expr_offset(arena, trips, -1);
    counted->exprs[3] = expr_integer(arena, TYPE_INT8, 1);
    counted->body = arena_list(arena);
    stmts_add_assign(arena, counted->body, loop, index, value);
    g_ptr_array_add(counted->body, stmt_substitute(program, body, index->symbol, value));
    g_ptr_array_add(block->body, counted);
    stmts_add_assign(arena, block->body, loop, index, index_after(arena, first, step, trips));
    return block;
}
