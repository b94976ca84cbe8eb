/* Backward slices. A private variable depends on all its assignments, wherever they stand. */
#include "comm/slice.h"

#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"

struct slice *slice_new(const struct irregular *irregular, const struct slice *model)
{
    struct arena *arena = irregular->nest->sets->arena;
    struct slice *slice = ARENA_NEW(arena, struct slice, 1);

    *slice =
        (struct slice){irregular, model ? model->first_accesses : arena_table(arena, NULL, NULL),
                       arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL), false};
    FOR_EACH (const struct scope, scope, model ? NULL : irregular->nest->scopes)
        FOR_EACH (const struct item, item, scope->items)
            g_hash_table_insert(slice->first_accesses, item->stmt,
                                GUINT_TO_POINTER(item->first_access));
    return slice;
}

/* The n-th access of "stmt" itself, or NULL. */
static const struct access *own_access(const struct slice *slice, const struct stmt *stmt, guint n)
{
    const GPtrArray *accesses = slice->irregular->nest->accesses;
    const guint index = GPOINTER_TO_UINT(g_hash_table_lookup(slice->first_accesses, stmt)) + n;
    const struct access *access = index < accesses->len ? accesses->pdata[index] : NULL;

    return access && access->stmt == stmt ? access : NULL;
}

/* Whether the nest uses one element of a written array at each point, so that a slice can work on a
 * copy. Writes to it then count as reads.
 */
static bool slice_can_copy(const struct irregular *irregular, const struct variable *variable)
{
    const struct access *first = variable->accesses->pdata[0];

    if (variable->role != ROLE_MAPPED || !variable->is_written || variable->is_opaque ||
        variable->symbol->type.base >= TYPE_CHARACTER || first->scope != irregular->inner ||
        variable->symbol->rank != irregular->rank || irregular->inner->depth != irregular->rank)
        return false;
    FOR_EACH (const struct access, access, variable->accesses)
        if (!expr_equal(access->ref, first->ref) || access->scope == irregular->nest->root)
            return false;
    return g_hash_table_contains(irregular->aligned_of, first->ref);
}

static void keep_stmt(struct slice *slice, struct stmt *stmt, const struct scope *scope);

static void keep_read(struct slice *slice, const struct access *read)
{
    const struct variable *variable = read->variable;

    if (!g_hash_table_add(slice->reads, (void *)read))
        return;
    if (!variable->is_written ||
        (variable->role == ROLE_MAPPED && !irregular_may_see_write(slice->irregular, read)))
        return;
    FOR_EACH (const struct access, write, variable->accesses)
        if (write->is_write)
            keep_stmt(slice, write->stmt, write->scope);
}

static void keep_jumps(struct slice *slice, const struct scope *scope)
{
    FOR_EACH (const struct item, item, scope ? scope->items : NULL) {
        if (item->stmt->kind == STMT_GOTO || item->stmt->kind == STMT_LABEL)
            keep_stmt(slice, item->stmt, scope);
        keep_jumps(slice, item->body);
        keep_jumps(slice, item->orelse);
    }
}

static void keep_scope(struct slice *slice, const struct scope *scope)
{
    if (!scope->parent || g_hash_table_contains(slice->stmts, scope->stmt))
        return;
    keep_stmt(slice, scope->stmt, scope->parent);
    if (scope->kind == SCOPE_JUMPS)
        keep_jumps(slice, scope);
}

static void keep_stmt(struct slice *slice, struct stmt *stmt, const struct scope *scope)
{
    const struct access *access = NULL;

    if (!g_hash_table_add(slice->stmts, stmt))
        return;
    keep_scope(slice, scope);
    for (guint n = 0; (access = own_access(slice, stmt, n)); n++) {
        if (!access->is_write)
            keep_read(slice, access);
        else if (slice_can_copy(slice->irregular, access->variable))
            keep_read(slice, access);
        else if (access->variable->role != ROLE_PRIVATE && access->variable->role != ROLE_INDEX)
            slice->is_impossible = true;
    }
}

static bool add_node(const struct expr *expr, void *nodes)
{
    g_hash_table_add(nodes, (void *)expr);
    return true;
}

void slice_add(struct slice *slice, const struct access *access)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    const struct access *other = NULL;

    for (int a = 1; a < access->ref->n_args; a++)
        expr_walk(access->ref->args[a], add_node, nodes);
    for (guint n = 0; (other = own_access(slice, access->stmt, n)); n++)
        if (!other->is_write && g_hash_table_contains(nodes, other->ref))
            keep_read(slice, other);
    keep_scope(slice, access->scope);
}

static bool is_at_hand(const struct slice *slice, const struct access *access)
{
    FOR_EACH (const struct access, other, access->variable->accesses)
        if (other->scope == access->scope && other->index > access->index &&
            expr_equal(other->ref, access->ref) && g_hash_table_contains(slice->reads, other))
            return true;
    return access->variable->role == ROLE_SHARED;
}

void slice_add_checks(struct slice *slice)
{
    FOR_EACH (const struct scope, scope, slice->irregular->nest->scopes) {
        FOR_EACH (const struct item, item, scope->items) {
            bool fits =
                stmt_is_check(item->stmt) && g_hash_table_contains(slice->stmts, scope->stmt);

            for (guint n = 0; fits && own_access(slice, item->stmt, n); n++)
                fits = is_at_hand(slice, own_access(slice, item->stmt, n));
            if (fits)
                g_hash_table_add(slice->stmts, item->stmt);
        }
    }
}
