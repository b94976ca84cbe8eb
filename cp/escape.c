/* From  do k = a, b, s: S  to  k = a; do k' = a, b, s: S; k = k' + s. */
#include "cp/escape.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "sets/census.h"
#include "sets/variable.h"

static bool note_jump(struct stmt *stmt, void *has_jump)
{
    *(bool *)has_jump |= stmt->kind == STMT_GOTO;
    return true;
}

static bool escapes(const struct stmt *loop)
{
    const struct symbol *index = loop->exprs[0]->symbol;
    bool has_jump = false;

    stmts_walk(loop->body, note_jump, &has_jump);
    for (int e = 1; e <= 2; e++)
        if (expr_has_call(loop->exprs[e]) || expr_mentions(loop->exprs[e], index))
            return false;
    return has_jump && index->type.base == TYPE_INTEGER && loop->exprs[3]->kind == EXPR_INTEGER &&
           !symbol_has_other_names(index) && !(nest_steered_axes(loop) & STEERS_DISTRIBUTED);
}

struct readers {
    const struct symbol *index;
    bool has_any;
};

static bool note_reader(struct stmt *stmt, void *user)
{
    struct readers *readers = user;

    if (stmt->kind == STMT_DO && stmt->exprs[0]->symbol == readers->index)
        return false;
    for (int e = 0; e < stmt->n_exprs; e++)
        readers->has_any |= stmt->exprs[e] && expr_mentions(stmt->exprs[e], readers->index);
    return true;
}

/* Whether "stmts" name the index outside its loops. */
static bool use_place(const GPtrArray *stmts, const struct stmt *loop)
{
    struct readers readers = {loop->exprs[0]->symbol, false};

    stmts_walk(stmts, note_reader, &readers);
    return readers.has_any;
}

static struct stmt *keep_place(struct program *program, struct stmt *loop)
{
    struct arena *arena = program->arena;
    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);
    const struct expr *place = loop->exprs[0];
    const struct expr *index = block_add_local(program, block, place->symbol->name, place->type);

    stmt_rename(arena, loop, place->symbol, index->symbol);
    stmts_add_assign(arena, loop->body, loop, place,
                     expr_binary(arena, OP_ADD, index, loop->exprs[3]));
    stmts_add_assign(arena, block->body, loop, place, loop->exprs[1]);
    g_ptr_array_add(block->body, loop);
    return block;
}

/* "point" is the body of the nearest loop over a mapped array, or NULL. */
static void search(struct program *program, GPtrArray *stmts, const GPtrArray *point)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        const bool is_loop = stmt->kind == STMT_DO;

        if (is_loop && point && escapes(stmt) && use_place(point, stmt)) {
            stmts->pdata[stmt_index] = keep_place(program, stmt);
            continue;
        }
        search(program, stmt->body,
               is_loop && nest_steered_axes(stmt) & STEERS_NEST ? stmt->body : point);
        search(program, stmt->orelse, point);
    }
}

void escape_keep_places(struct program *program)
{
    FOR_EACH (const struct procedure, procedure, program->procedures)
        search(program, procedure->body, NULL);
}
