#include "cp/pivot.h"

#include "cp/place.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct search {
    const struct stmt *loop;
    GPtrArray *targets; /* struct expr: all that the loop assigns */
    bool is_plain;
    const struct expr *pivot;
};

static bool note_target(struct stmt *stmt, void *user)
{
    struct search *search = user;

    for (int e = 0; e < stmt->n_exprs; e++)
        search->is_plain = search->is_plain && !expr_has_call(stmt->exprs[e]);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO) {
        g_ptr_array_add(search->targets, (void *)stmt->exprs[0]);
        search->is_plain = search->is_plain && !symbol_has_other_names(expr_base(stmt->exprs[0]));
    } else if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK) {
        search->is_plain = false;
    }
    return true;
}

static bool is_invariant(const struct search *search, const struct expr *expr)
{
    FOR_EACH (const struct expr, target, search->targets)
        if (expr_mentions(expr, expr_base(target)))
            return false;
    return true;
}

static bool is_element(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX && expr->rank == 0 && expr->args[0]->kind == EXPR_VARIABLE &&
           expr_base(expr)->mapping;
}

/* The pivot is evaluated in every iteration, so it must not be able to fail. */
static bool find_pivot(const struct expr *read, void *user)
{
    struct search *search = user;

    FOR_EACH (const struct expr, write, is_element(read) ? search->targets : NULL)
        for (int a = 1;
             is_element(write) && expr_base(write) == expr_base(read) && a < read->n_args; a++) {
            const struct expr *at = read->args[a];

            if (place_distributed_axes(expr_base(read)) >> (a - 1) & 1 &&
                expr_equal(write->args[a], search->loop->exprs[0]) &&
                (at->kind == EXPR_INTEGER ||
                 (at->kind == EXPR_VARIABLE &&
                  !(at->symbol->attributes & (ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE)))) &&
                is_invariant(search, at))
                search->pivot = at;
        }
    return true;
}

/* A copy of the loop that runs only the iterations whose index is "op" the pivot. */
static struct stmt *part_of(struct program *program, const struct stmt *loop, enum op op,
                            const struct expr *pivot)
{
    struct arena *arena = program->arena;
    struct stmt *part = stmt_copy(program, loop, NULL, NULL),
                *test = stmt_like(arena, loop, STMT_IF, 1);

    test->exprs[0] =
        expr_binary(arena, op, loop->exprs[0], expr_convert(arena, loop->exprs[0]->type, pivot));
    list_move(test->body, part->body, 0);
    g_ptr_array_add(part->body, test);
    return part;
}

struct stmt *pivot_split(struct program *program, const struct stmt *loop)
{
    struct arena *arena = program->arena;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    struct search search = {loop, targets, true, NULL};

    if (loop->kind != STMT_DO || !expr_is_integer(loop->exprs[3], 1))
        return NULL;
    stmt_walk((struct stmt *)loop, note_target, &search);
    if (search.is_plain && is_invariant(&search, loop->exprs[1]) &&
        is_invariant(&search, loop->exprs[2]))
        stmt_walk_exprs(loop, find_pivot, &search);
    if (!search.pivot)
        return NULL;

    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);

    g_ptr_array_add(block->body, part_of(program, loop, OP_LT, search.pivot));
    g_ptr_array_add(block->body, part_of(program, loop, OP_EQ, search.pivot));
    g_ptr_array_add(block->body, part_of(program, loop, OP_GT, search.pivot));
    return block;
}
