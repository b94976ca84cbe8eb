/* From a loop to the kinds of array axis that its index runs along. A guess that steers choices. */
#include "hpf/opt/nest.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct steering {
    GHashTable *followers; /* the index, and the integers computed from it */
    unsigned axes;
};

/* An element of a table does not follow its subscript. */
static bool follows(const struct steering *steering, const struct expr *expr)
{
    if (!expr || expr->kind == EXPR_INDEX)
        return false;
    if (expr->kind == EXPR_VARIABLE)
        return g_hash_table_contains(steering->followers, expr->symbol);
    for (int i = 0; i < expr->n_args; i++)
        if (follows(steering, expr->args[i]))
            return true;
    return false;
}

static bool is_in_block(const struct symbol *array, int axis)
{
    int64_t size = 1;
    int n_small = 0;

    for (; n_small < array->rank && !mapping_distributes(array->mapping, n_small); n_small++) {
        const int64_t extent = symbol_constant_extent(array, n_small);

        if (extent < 0 || extent > MAX_SMALL_EXTENT)
            break;
        size *= extent;
    }
    return axis < n_small && size > MAX_COMPONENTS;
}

static unsigned axis_kind(const struct symbol *array, int axis)
{
    int64_t extent = symbol_constant_extent(array, axis);

    if (!array->mapping)
        return extent >= 0 && extent <= MAX_SMALL_EXTENT ? STEERS_SMALL : 0;
    if (mapping_distributes(array->mapping, axis))
        return STEERS_DISTRIBUTED;
    if (array->mapping->component_axes >> axis & 1)
        return STEERS_COMPONENT;
    return STEERS_COLLAPSED | (is_in_block(array, axis) ? STEERS_BLOCK : 0);
}

static bool note_subscripts(const struct expr *expr, void *user)
{
    struct steering *steering = user;

    if (expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE)
        for (int axis = 0; axis < expr->n_args - 1; axis++)
            if (follows(steering, expr->args[axis + 1]))
                steering->axes |= axis_kind(expr->args[0]->symbol, axis);
    return true;
}

static bool note_stmt(struct stmt *stmt, void *user)
{
    struct steering *steering = user;

    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(stmt->exprs[i], note_subscripts, steering);
    if ((stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DO) ||
        stmt->exprs[0]->kind != EXPR_VARIABLE || stmt->exprs[0]->type.base != TYPE_INTEGER)
        return true;
    if (stmt->kind == STMT_ASSIGN && follows(steering, stmt->exprs[1]))
        g_hash_table_add(steering->followers, stmt->exprs[0]->symbol);
    else if (stmt->kind == STMT_DO)
        g_hash_table_remove(steering->followers, stmt->exprs[0]->symbol);
    return true;
}

unsigned nest_steered_axes(const struct stmt *loop)
{
    g_autoptr(GHashTable) followers = g_hash_table_new(NULL, NULL);
    struct steering steering = {followers, 0};

    g_hash_table_add(followers, expr_base(loop->exprs[0]));
    stmts_walk(loop->body, note_stmt, &steering);
    return steering.axes;
}
