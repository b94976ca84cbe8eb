/* Dissolves inner blocks, so that consecutive nests are consecutive statements of one list. */
#include "hpf/ir/walk.h"
#include "hpf/opt/callgraph.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"

struct flattener {
    struct arena *arena;
    struct stmt *outer;
    GHashTable *no_successors;
};

/* Whether nothing is done to create or release it, and it takes no memory worth giving back. A
 * temporary array keeps its block, which tells the partitioner what loops belong together.
 */
static bool may_move(const struct symbol *local)
{
    enum { MAX_MOVED_ELEMENTS = 1 << 16 };
    const struct expr *length = local->type.length;

    return !local->mapping && !local->initial && !local->overlay && !local->type.derived &&
           !(local->attributes & (ATTR_ALLOCATABLE | ATTR_POINTER)) &&
           !(local->rank > 0 && (local->attributes & ATTR_TEMPORARY)) &&
           (local->type.base != TYPE_CHARACTER || (length && length->kind == EXPR_INTEGER)) &&
           symbol_constant_size(local, MAX_MOVED_ELEMENTS) >= 0;
}

static void add_fresh(struct arena *arena, struct stmt *stmt, GPtrArray *symbols)
{
    if (symbols->len == 0)
        return;
    if (!stmt->fresh)
        stmt->fresh = arena_list(arena);
    g_ptr_array_extend(stmt->fresh, symbols, NULL, NULL);
}

static void dissolve(struct stmt *stmt, GPtrArray *out, void *user)
{
    struct flattener *flattener = user;
    bool dissolves = stmt->kind == STMT_BLOCK && !stmt->is_fallback;

    if (dissolves)
        FOR_EACH (const struct symbol, local, stmt->locals)
            dissolves &= may_move(local);
    if (!dissolves) {
        g_ptr_array_add(out, stmt);
        return;
    }
    if (stmt->body->len > 0)
        add_fresh(flattener->arena, stmt->body->pdata[0], stmt->locals);
    list_move(flattener->outer->locals, stmt->locals, 0);
    list_move(out, stmt->body, 0);
}

/* The locals of a block inside an INDEPENDENT loop were private to each iteration. */
static bool add_privates(struct stmt *stmt, void *privates)
{
    if (stmt->fresh)
        g_ptr_array_extend(privates, stmt->fresh, NULL, NULL);
    return true;
}

static bool extend_clauses(struct stmt *stmt, void *user)
{
    struct flattener *flattener = user;

    if (stmt->kind == STMT_DO && stmt->independent) {
        loop_update_clauses(flattener->arena, stmt, flattener->no_successors);
        stmts_walk(stmt->body, add_privates, stmt->independent->new_variables);
    }
    return true;
}

void cleanup_flatten(struct program *program)
{
    struct arena *scratch = arena_new();
    const struct call_graph *graph = call_graph_new(scratch, program);

    FOR_EACH (const struct call_node, node, graph->order)
        if (node->mentions_mapped) {
            struct flattener flattener = {program->arena,
                                          procedure_outer_block(program, node->procedure),
                                          edit_table(scratch)};

            stmts_expand(flattener.outer->body, dissolve, &flattener);
            stmts_walk(flattener.outer->body, extend_clauses, &flattener);
        }
    arena_free(scratch);
}
