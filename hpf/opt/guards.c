/* Moves the shape tests of inlined calls out of the nests that hold them.
 *
 * The nest without its safe paths runs if all the tests hold, and otherwise a replicated copy.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/facts.h"
#include "hpf/opt/nest.h"

struct hoist {
    struct program *program;
    struct changes changes; /* of the nest */
    GPtrArray *guards;
};

static bool collect_guard(struct stmt *stmt, void *user)
{
    struct hoist *hoist = user;
    const struct stmt *safe =
        stmt->kind == STMT_IF && stmt->orelse->len == 1 ? stmt->orelse->pdata[0] : NULL;

    if (safe && safe->is_guarded && !changes_affect(&hoist->changes, stmt->exprs[0]))
        g_ptr_array_add(hoist->guards, stmt);
    return !stmt->is_fallback;
}

static struct stmt *with_guards_outside(struct hoist *hoist, struct stmt *nest)
{
    struct arena *arena = hoist->program->arena;

    changes_reset(&hoist->changes);
    access_visit(hoist->changes.effects, nest, changes_note, &hoist->changes);
    access_visit_all(hoist->changes.effects, nest->body, changes_note, &hoist->changes);
    g_ptr_array_set_size(hoist->guards, 0);
    stmts_walk(nest->body, collect_guard, hoist);
    if (hoist->guards->len == 0)
        return nest;

    struct stmt *outer = stmt_like(arena, nest, STMT_IF, 1);
    struct stmt *safe = stmt_like(arena, nest, STMT_BLOCK, 0);
    g_autoptr(GHashTable) tests = g_hash_table_new(expr_hash, expr_equal);

    safe->is_fallback = safe->is_guarded = true;
    g_ptr_array_add(safe->body, stmt_copy(hoist->program, nest, NULL, NULL));
    g_ptr_array_add(outer->body, nest);
    g_ptr_array_add(outer->orelse, safe);
    outer->exprs[0] = expr_logical(arena, true);
    FOR_EACH (struct stmt, guard, hoist->guards) {
        if (g_hash_table_add(tests, (void *)guard->exprs[0]))
            outer->exprs[0] = expr_binary(arena, OP_AND, outer->exprs[0], guard->exprs[0]);
        guard->exprs[0] = expr_logical(arena, true);
    }
    return outer;
}

static void hoist_in_list(struct hoist *hoist, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_DO && (nest_steered_axes(stmt) & STEERS_NEST)) {
            stmts->pdata[stmt_index] = with_guards_outside(hoist, stmt);
        } else if (!stmt->is_fallback && stmt->kind != STMT_IO) {
            hoist_in_list(hoist, stmt->body);
            hoist_in_list(hoist, stmt->orelse);
        }
    }
}

void cleanup_hoist_guards(struct program *program)
{
    struct effects *effects = effects_new(program);
    struct hoist hoist = {program,
                          {.effects = effects, .modes = edit_table(effects->arena)},
                          arena_list(effects->arena)};

    FOR_EACH (const struct call_node, node, effects->graph->order)
        if (node->mentions_mapped)
            hoist_in_list(&hoist, node->procedure->body);
    effects_free(effects);
}
