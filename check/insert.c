/* The walk that puts checks before statements. */
#include "check/check.h"
#include "check/claims.h"
#include "hpf/ir/io.h"
#include "hpf/ir/probe.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"

/* The list of such a READ may rightly be longer than its arrays. */
static bool may_stop_short(const struct stmt *stmt)
{
    return stmt->kind == STMT_IO && stmt->io == IO_READ &&
           (stmt->exprs[IOSPEC_OUTCOME] || stmt->exprs[IOSPEC_IOSTAT]);
}

static void insert_in_list(struct program *program, GPtrArray *stmts, bool skips_loops)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();

    if (stmts)
        list_move(old, stmts, 0);
    FOR_EACH (struct stmt, stmt, old) {
        if (program->options->checks & CHECKS_BOUNDS && !stmt_is_check(stmt))
            check_references(program, stmt, stmts);
        if (program->options->checks & CHECKS_CONSISTENCY)
            check_arguments(program, stmt, stmts);
        g_ptr_array_add(stmts, stmt);
        if (skips_loops && stmt->kind == STMT_DO)
            continue;
        insert_in_list(program, stmt->body, skips_loops || may_stop_short(stmt));
        insert_in_list(program, stmt->orelse, skips_loops);
    }
}

void check_insert(struct program *program)
{
    if (program->options->checks & CHECKS_ASSERTIONS)
        claims_expand(program);
    FOR_EACH (struct procedure, procedure, program->options->checks ? program->procedures : NULL)
        insert_in_list(program, procedure->body, false);
}

struct stmt *check_serially(struct arena *arena, struct stmt *loop)
{
    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);

    block->is_fallback = true;
    g_ptr_array_add(block->body, loop);
    return block;
}

void check_assertions(struct program *program)
{
    if (!(program->options->checks & CHECKS_ASSERTIONS))
        return;
    claims_resolve(program);
    check_independence(program);
}
