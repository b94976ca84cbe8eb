/* The isl context of one compilation, and its parameters. */
#include "sets/sets.h"

#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"

#include <isl/options.h>

/* A few seconds of isl's work: some thirty times what a block-tridiagonal line solve takes. */
enum { OPERATION_BUDGET = 20000000 };

static void release_ctx(void *ctx)
{
    isl_ctx_free(ctx);
}

static void release_id(void *id)
{
    isl_id_free(id);
}

static void release_set(void *set)
{
    isl_set_free(set);
}

static void release_map(void *map)
{
    isl_map_free(map);
}

struct sets *sets_new(struct arena *arena)
{
    struct sets *sets = ARENA_NEW(arena, struct sets, 1);

    sets->arena = arena;
    sets->ctx = arena_own(arena, isl_ctx_alloc(), release_ctx);
    sets->parameters = arena_table(arena, expr_hash, expr_equal);
    sets->domains = arena_table(arena, NULL, NULL);
    sets->domain_memos = arena_table(arena, g_str_hash, g_str_equal);
    return sets;
}

__isl_give isl_id *sets_parameter(struct sets *sets, const struct expr *expr)
{
    isl_id *id = g_hash_table_lookup(sets->parameters, expr);

    if (!id) {
        char *name = arena_printf(sets->arena, "%s", expr_text(sets->arena, expr));

        g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        id = arena_own(sets->arena, isl_id_alloc(sets->ctx, name, (void *)expr), release_id);
        g_hash_table_insert(sets->parameters, (void *)expr, id);
    }
    return isl_id_copy(id);
}

__isl_keep isl_set *sets_keep_set(struct sets *sets, __isl_take isl_set *set)
{
    return arena_own(sets->arena, set, release_set);
}

__isl_keep isl_map *sets_keep_map(struct sets *sets, __isl_take isl_map *map)
{
    return arena_own(sets->arena, map, release_map);
}

void sets_begin_budget(struct sets *sets)
{
    isl_options_set_on_error(sets->ctx, ISL_ON_ERROR_CONTINUE);
    isl_ctx_reset_operations(sets->ctx);
    isl_ctx_set_max_operations(sets->ctx, OPERATION_BUDGET);
}

bool sets_end_budget(struct sets *sets)
{
    const bool sufficed = isl_ctx_last_error(sets->ctx) == isl_error_none;

    isl_ctx_reset_error(sets->ctx);
    isl_ctx_set_max_operations(sets->ctx, 0);
    isl_options_set_on_error(sets->ctx, ISL_ON_ERROR_ABORT);
    return sufficed;
}
