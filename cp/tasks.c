/* Cutting a nest into tasks.
 *
 * Loops along grid axes and affine conditions become the domains of the statements inside them.
 * Any other loop or condition around such a loop SINKS: each task inside gets a copy of it.
 */
#include "cp/place.h"

#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"

static bool holds_axis_loop(const struct placement *placement, const struct scope *scope)
{
    if (!scope)
        return false;
    if (placement->loop_axis[scope->id] >= 0)
        return true;
    FOR_EACH (const struct item, item, scope->items)
        if (holds_axis_loop(placement, item->body) || holds_axis_loop(placement, item->orelse))
            return true;
    return false;
}

/* The loop around "scope" that sinks and whose index "stmt" uses in its header, or any such loop
 * if "stmt" is NULL.
 */
static const struct scope *sunk_loop(const struct placement *placement, const struct scope *scope,
                                     const struct stmt *stmt)
{
    for (; scope; scope = scope->parent) {
        if (scope->kind != SCOPE_DO || placement->loop_axis[scope->id] >= 0)
            continue;
        if (!stmt)
            return scope;
        for (int e = 0; e < stmt->n_exprs; e++)
            if (expr_mentions(stmt->exprs[e], scope->stmt->exprs[0]->symbol))
                return scope;
    }
    return NULL;
}

static bool is_read(const struct variable *variable)
{
    FOR_EACH (const struct access, access, variable->accesses)
        if (!access->is_write)
            return true;
    return false;
}

static bool has_result(const struct nest *nest, const struct task *task)
{
    for (guint a = task->first_access; a < task->end_access; a++) {
        const struct access *access = nest->accesses->pdata[a];
        const enum role role = access->variable->role;

        if (access->is_write && role != ROLE_INDEX &&
            (role != ROLE_PRIVATE || is_read(access->variable)))
            return true;
    }
    return false;
}

/* One task for the items from "first" to "last". */
static void add_task(struct placement *placement, struct scope *scope, guint first, guint last)
{
    struct task *task = ARENA_NEW(placement->arena, struct task, 1);
    struct item *const *items = (struct item *const *)scope->items->pdata;

    *task = (struct task){.scope = scope,
                          .stmts = arena_list(placement->arena),
                          .first_access = items[first]->first_access,
                          .end_access = items[last]->end_access};
    for (guint i = first; i <= last; i++)
        g_ptr_array_add(task->stmts, items[i]->stmt);
    if (has_result(placement->nest, task))
        g_ptr_array_add(placement->tasks, task);
}

/* Whether the header of a loop or condition means the same wherever it is moved in the nest. */
static bool has_movable_header(const struct nest *nest, const struct item *item)
{
    for (guint a = item->first_access; a < item->end_access; a++) {
        const struct access *access = nest->accesses->pdata[a];

        if (access->stmt == item->stmt && access->variable->role != ROLE_SHARED &&
            access->variable->role != ROLE_INDEX)
            return false;
    }
    return true;
}

static bool can_open(struct placement *placement, const struct scope *scope,
                     const struct item *item)
{
    struct nest *nest = placement->nest;
    const int line = item->stmt->span.line;
    const bool is_axis_loop = placement->loop_axis[item->body->id] >= 0;

    if (item->body->kind == SCOPE_JUMPS)
        return nest_refuse(nest, "a jump crosses a loop over distributed data at line %d", line);
    if (is_axis_loop && !item->body->is_affine)
        return nest_refuse(nest, "the bounds of the loop at line %d are not affine", line);
    if (!has_movable_header(nest, item))
        return nest_refuse(nest, "the control at line %d depends on what the loops compute", line);
    if ((is_axis_loop || item->body->kind == SCOPE_BRANCH) && item->body->is_affine &&
        sunk_loop(placement, scope, item->stmt))
        return nest_refuse(nest, "the control at line %d depends on a serial loop around it", line);
    return true;
}

/* Checks run with the item that follows them. */
static guint first_check(const struct scope *scope, guint item)
{
    while (item > 0 && stmt_is_check(((struct item *)scope->items->pdata[item - 1])->stmt))
        item--;
    return item;
}

static bool collect(struct placement *placement, struct scope *scope)
{
    bool holds_loops = false;

    FOR_EACH (const struct item, item, scope->items)
        holds_loops = holds_loops || holds_axis_loop(placement, item->body) ||
                      holds_axis_loop(placement, item->orelse);
    /* Under a sunk loop the statements stay together, as private values pass between them. */
    if (!holds_loops && scope->items->len > 0 && sunk_loop(placement, scope, NULL)) {
        add_task(placement, scope, 0, scope->items->len - 1);
        return true;
    }
    FOR_EACH (const struct item, item, scope->items) {
        const bool is_affine_test = item->stmt->kind == STMT_IF && item->body->is_affine;
        const guint first = first_check(scope, item_index);

        if (stmt_is_check(item->stmt))
            continue;
        if (!is_affine_test && !holds_axis_loop(placement, item->body) &&
            !holds_axis_loop(placement, item->orelse))
            add_task(placement, scope, first, item_index);
        else if (first < item_index)
            return nest_refuse(placement->nest, "the check at line %d depends on the data",
                               ((struct item *)scope->items->pdata[first])->stmt->span.line);
        else if (!can_open(placement, scope, item) || !collect(placement, item->body) ||
                 (item->orelse && !collect(placement, item->orelse)))
            return false;
    }
    return true;
}

bool tasks_collect(struct placement *placement)
{
    return collect(placement, placement->nest->root);
}
