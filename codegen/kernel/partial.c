/* Turning  do k: s = s + e(k)  into a loop over groups of terms, each with a sum of its own, and a
 * loop over the rest.
 */
#include "codegen/kernel/partial.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/census.h"
#include "sets/reduction.h"

enum { N_SUMS = 4 };

bool partial_sums_fit(const struct stmt *loop)
{
    const struct stmt *update = loop->body->len == 1 ? loop->body->pdata[0] : NULL;

    if (!update || reduction_of_update(update) != REDUCE_SUM || expr_has_call(update->exprs[1]) ||
        update->exprs[0]->kind != EXPR_VARIABLE || update->exprs[0]->type.base != TYPE_REAL ||
        loop->exprs[0]->type.base != TYPE_INTEGER || !expr_is_integer(loop->exprs[3], 1))
        return false;
    return census_take(loop->body, 0, 1, update->exprs[0]->symbol).n_mentions == 2;
}

static const struct expr *add_local(struct program *program, struct stmt *block, const char *name,
                                    const struct expr *value)
{
    struct symbol *symbol = symbol_new(program, name, value->type);
    const struct expr *local = expr_variable(program->arena, symbol);

    g_ptr_array_add(block->locals, symbol);
    g_ptr_array_add(block->body, stmt_assign(program->arena, block->span, local, value));
    return local;
}

struct stmt *partial_sums(struct program *program, struct stmt *loop, GPtrArray *hints)
{
    struct arena *arena = program->arena;
    const struct stmt *update = loop->body->pdata[0];
    const struct expr *index = loop->exprs[0], *sum = update->exprs[0], *total = sum;
    struct stmt *block = stmt_new(arena, STMT_BLOCK, loop->span, 0);
    const struct expr *last = add_local(program, block, "last", loop->exprs[2]);
    struct stmt *groups = stmt_do(arena, loop->span, index->symbol, loop->exprs[1],
                                  expr_offset(arena, last, 1 - N_SUMS), expr_int4(arena, N_SUMS));

    groups->body = hints;
    for (int n = 0; n < N_SUMS; n++) {
        const struct expr *part =
            n == 0 ? sum : add_local(program, block, "part", expr_zero(arena, sum->type));
        struct stmt *term =
            stmt_substitute(program, update, index->symbol, expr_offset(arena, index, n));

        g_ptr_array_add(groups->body, stmt_substitute(program, term, sum->symbol, part));
        total = n == 0 ? total : expr_binary(arena, OP_ADD, total, part);
    }
    loop->exprs[1] = index;
    loop->exprs[2] = last;
    g_ptr_array_add(block->body, groups);
    g_ptr_array_add(block->body, loop);
    g_ptr_array_add(block->body, stmt_assign(arena, loop->span, sum, total));
    return block;
}
