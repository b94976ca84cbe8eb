#include "cp/pivot.h"

#include "cp/place.h"
#include "cp/targets.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct search {
    const struct effects *effects;
    const struct expr *index;
    const GPtrArray *targets;
    const struct expr *pivot;
};

static bool find_pivot(const struct expr *read, void *user)
{
    struct search *search = user;
    const struct symbol *array = targets_mapped_array(read);

    FOR_EACH (const struct expr, write, array ? search->targets : NULL)
        for (int a = 1; targets_mapped_array(write) == array && a < read->n_args; a++)
            if (place_distributed_axes(array) >> (a - 1) & 1 &&
                expr_equal(write->args[a], search->index) &&
                targets_leave_scalar(search->effects, search->targets, read->args[a]))
                search->pivot = read->args[a];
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

struct stmt *pivot_split(struct program *program, const struct effects *effects,
                         const struct stmt *loop)
{
    struct arena *arena = program->arena;
    g_autoptr(GPtrArray) targets = loop->kind == STMT_DO && expr_is_integer(loop->exprs[3], 1)
                                       ? targets_of(effects, loop)
                                       : NULL;
    struct search search = {effects, targets ? loop->exprs[0] : NULL, targets, NULL};

    if (targets && targets_leave(targets, loop->exprs[1]) && targets_leave(targets, loop->exprs[2]))
        stmt_walk_exprs(loop, find_pivot, &search);
    if (!search.pivot)
        return NULL;

    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);

    g_ptr_array_add(block->body, part_of(program, loop, OP_LT, search.pivot));
    g_ptr_array_add(block->body, part_of(program, loop, OP_EQ, search.pivot));
    g_ptr_array_add(block->body, part_of(program, loop, OP_GT, search.pivot));
    return block;
}
