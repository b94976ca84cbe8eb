/* The walk over the statements of every procedure. */
#include "hpf/lower/lower.h"

#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"

static void lower_in_place(struct lowerer *l, struct stmt *stmt)
{
    for (int i = 0; i < stmt->n_exprs; i++)
        stmt->exprs[i] = lower_prepare(l, stmt->exprs[i]);
    if (stmt->body)
        stmt->body = lower_stmts(l, stmt->body);
    if (stmt->orelse)
        stmt->orelse = lower_stmts(l, stmt->orelse);
    lower_emit(l, stmt);
}

static void lower_stmt(struct lowerer *l, struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_POINTER_ASSIGN:
        if (stmt->n_exprs > 2 || stmt->is_address)
            lower_in_place(l, stmt);
        else
            lower_masked(l, NULL, stmt);
        break;
    case STMT_ASSIGN:
    case STMT_WHERE:
    case STMT_FORALL:
        lower_masked(l, NULL, stmt);
        break;
    case STMT_CALL:
        lower_subroutine_call(l, stmt->exprs[0]);
        break;
    case STMT_IO:
        lower_io(l, stmt);
        break;
    case STMT_IO_ITEM:
        lower_io_item(l, stmt);
        break;
    default:
        lower_in_place(l, stmt);
    }
}

GPtrArray *lower_stmts(struct lowerer *l, const GPtrArray *stmts)
{
    const struct cursor outside = l->at;
    GPtrArray *lowered = arena_list(l->arena);

    FOR_EACH (struct stmt, stmt, stmts) {
        l->span = stmt->span;
        lower_enter(l, lowered);
        lower_stmt(l, stmt);
    }
    l->at = outside;
    return lowered;
}

struct lowerer lowerer_new(struct program *program)
{
    return (struct lowerer){.program = program,
                            .arena = program->arena,
                            .distributes = program_has_mappings(program),
                            .subroutines = arena_table(program->arena, NULL, NULL),
                            .constants = arena_table(program->arena, expr_hash, expr_equal)};
}

void lower_program(struct program *program)
{
    struct lowerer l = lowerer_new(program);

    lower_choose_subroutines(&l);
    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->body)
            procedure->body = lower_stmts(&l, procedure->body);
    lower_convert_subroutines(&l);
}
