/* A region as C: its results, and for each group a loop over the pieces that rt/group.h deals.
 */
#include "codegen/kernel/region.h"

#include "codegen/kernel/describe.h"
#include "codegen/kernel/irregular.h"
#include "codegen/kernel/loops.h"
#include "codegen/kernel/results.h"
#include "codegen/kernel/tally.h"
#include "codegen/kernel/team.h"
#include "cp/steps.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/selection.h"

static void emit_kernel(struct emitter *emitter, struct c_block *block, const struct body *body,
                        const struct c_expr *group, const struct c_expr *piece)
{
    struct c_block *after = c_block_new(emitter->arena);

    tally_accumulators(emitter, body, block, after);
    loops_emit(emitter, block, body, group, piece);
    c_append(block, after);
}

static void emit_group(struct emitter *emitter, struct c_block *block, const struct region *region,
                       struct group *group)
{
    struct arena *arena = emitter->arena;
    const struct c_expr *description = describe_group(emitter, block, region, group);
    const struct c_expr *run =
        emit_temporary(emitter, block, "struct rt_run *", "run",
                       c_call(arena, "rt_group_begin", c_address(description)));
    const struct team team = team_open(
        emitter, block, region,
        &(struct dealer){"group", "piece", run,
                         c_call(arena, "rt_group_threads", c_address(description)), &group, 1});
    const struct c_expr *piece = team.item;
    struct c_block *body = team.body;
    struct c_block *cases =
        group->kernels->len > 1 ? c_switch(body, c_arrow(piece, "kernel")) : NULL;

    for (guint k = 0; k < group->kernels->len; k++)
        emit_kernel(emitter, cases ? c_scope(c_case(cases, c_int(arena, k))) : body,
                    body_lower(region, group, (int)k), c_address(description), piece);
    team_close(emitter, &team, region);
}

static void emit_chain(struct emitter *emitter, struct c_block *block, const struct region *region,
                       struct group *const *groups, int n)
{
    struct arena *arena = emitter->arena;
    struct c_expr *list = c_braces(arena, "const struct rt_group *const[]");

    for (int g = 0; g < n; g++)
        c_item(list, c_address(describe_group(emitter, block, region, groups[g])));

    const struct c_expr *n_steps =
        region->steps ? emit_expr(emitter, block, region->steps->count) : c_int(arena, 1);
    const struct c_expr *chain =
        emit_temporary(emitter, block, "struct rt_chain *", "chain",
                       c_call(arena, "rt_chain_begin", list, c_int(arena, n), n_steps));
    const struct team team =
        team_open(emitter, block, region,
                  &(struct dealer){"chain", "piece", chain,
                                   c_call(arena, "rt_chain_threads", chain), groups, n});
    const struct c_expr *piece = team.item;
    struct c_block *body = team.body;

    if (region->steps)
        c_declare(body, "const int", emit_name(emitter, region->steps->current),
                  c_arrow(piece, "step"));

    struct c_block *cases = c_switch(body, c_arrow(piece, "group"));

    for (int g = 0; g < n; g++)
        emit_kernel(emitter, c_scope(c_case(cases, c_int(arena, g))),
                    body_lower(region, groups[g], 0), list->args[g], piece);
    team_close(emitter, &team, region);
}

static void emit_groups(struct emitter *emitter, struct c_block *block, const struct region *region)
{
    struct group *const *groups = (struct group *const *)region->groups->pdata;
    const int n_groups = (int)region->groups->len;

    for (int first = 0, end = 0; first < n_groups; first = end) {
        while (++end < n_groups && (region->steps || groups[end]->is_chained))
            continue;

        struct c_block *own = end - first < n_groups ? c_scope(block) : block;

        if (region->steps || end - first > 1)
            emit_chain(emitter, own, region, groups + first, end - first);
        else
            emit_group(emitter, own, region, groups[first]);
    }
}

/* Add to "stmts" the loops of "scope" whose indices are used later, with nothing inside them. */
static void add_empty_loops(struct arena *arena, GPtrArray *stmts, const struct nest *nest,
                            const struct scope *scope)
{
    FOR_EACH (const struct item, item, scope ? scope->items : NULL) {
        if (!item->body)
            continue;

        struct stmt *header =
            stmt_new(arena, item->stmt->kind, item->stmt->span, item->stmt->n_exprs);

        header->exprs = item->stmt->exprs;
        add_empty_loops(arena, header->body, nest, item->body);
        add_empty_loops(arena, header->orelse, nest, item->orelse);
        if (header->body->len > 0 || (header->orelse && header->orelse->len > 0) ||
            g_ptr_array_find(nest->live_loops, item->body, NULL))
            g_ptr_array_add(stmts, header);
    }
}

/* Declare the locals of the nest's blocks that have not become fields. */
static void declare_locals(struct emitter *emitter, struct c_block *block, const struct band *band,
                           const GPtrArray *empty_loops)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct unit, unit, band->units)
        stmt_walk_exprs(unit->stmt, expr_collect_symbols, used);
    FOR_EACH (const struct stmt, loop, empty_loops)
        stmt_walk_exprs(loop, expr_collect_symbols, used);
    FOR_EACH (const struct symbol, local, band->nest->locals)
        if (g_hash_table_contains(used, local) || selection_of(band->nest, local))
            emit_local(emitter, block, local);
}

void kernel_emit_region(struct emitter *emitter, struct c_block *block, const struct stmt *stmt)
{
    struct arena *arena = emitter->arena;
    const struct region *region = stmt->region;
    struct c_block *after = c_block_new(arena);
    GPtrArray *empty_loops = arena_list(arena);

    block = c_scope(block);
    FOR_EACH (const struct band, band, region->bands) {
        add_empty_loops(arena, empty_loops, band->nest, band->nest->root);
        declare_locals(emitter, block, band, empty_loops);
        FOR_EACH (const struct selection, selection, band->nest->selections)
            emit_stmts(emitter, block, selection->before);
    }
    results_emit(emitter, region, block, after);
    emit_groups(emitter, block, region);
    if (irregular_of(region))
        irregular_emit(emitter, block, region);
    c_append(block, after);
    FOR_EACH (const struct band, band, region->bands) {
        FOR_EACH (const struct selection, selection, band->nest->selections)
            emit_stmts(emitter, block, selection->after);
        if (band->nest->epilogue)
            emit_stmt(emitter, block, band->nest->epilogue);
    }
    emit_stmts(emitter, block, empty_loops);
}
