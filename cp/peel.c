/* From  do i = a, b: S  to  do i = a, b - 1: S;  if (a <= b) then i = b; S; i = b + 1. */
#include "cp/peel.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

static struct stmt *last_iteration(struct program *program, const struct stmt *loop)
{
    struct arena *arena = program->arena;
    const struct expr *index = loop->exprs[0], *last = loop->exprs[2];
    struct stmt *test = stmt_like(arena, loop, STMT_IF, 1);

    test->exprs[0] = expr_binary(arena, OP_LE, loop->exprs[1], last);
    stmts_add_assign(arena, test->body, loop, index, last);
    g_ptr_array_extend(test->body, stmt_copy(program, loop, NULL, NULL)->body, NULL, NULL);
    stmts_add_assign(arena, test->body, loop, index, expr_offset(arena, last, 1));
    return test;
}

void peel_last_iteration(struct program *program, GPtrArray *stmts, struct stmt *loop)
{
    guint position = 0;

    if (stmts && g_ptr_array_find(stmts, loop, &position)) {
        g_ptr_array_insert(stmts, (int)position + 1, last_iteration(program, loop));
        loop->exprs[2] = expr_offset(program->arena, loop->exprs[2], -1);
        return;
    }
    FOR_EACH (const struct stmt, stmt, stmts) {
        peel_last_iteration(program, stmt->body, loop);
        peel_last_iteration(program, stmt->orelse, loop);
    }
}
