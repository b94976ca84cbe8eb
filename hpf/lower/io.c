/* I/O statements: each item becomes scalars, variables or plain sections of intrinsic type. */
#include "hpf/ir/io.h"
#include "hpf/lower/lowerer.h"

static void transfer(struct lowerer *l, const struct stmt *item, const struct expr *value)
{
    const struct cursor outside = l->at;
    const bool is_structure = value->type.base == TYPE_DERIVED;
    struct position at[MAX_RANK];

    if (value->rank > 0 && (is_structure || !lower_is_plain(value))) {
        lower_enter_array(l, value, NULL, IN_ORDER, at);
        transfer(l, item, lower_element(l, value, at));
    } else if (is_structure) {
        value = expr_base(value) ? value : lower_variable(l, "item", value);
        FOR_EACH (struct symbol, component, value->type.derived->components)
            transfer(l, item, expr_component(l->arena, value, component));
    } else {
        struct stmt *part = stmt_new(l->arena, STMT_IO_ITEM, item->span, 1);

        part->io = item->io;
        part->exprs[0] = value;
        lower_emit(l, part);
    }
    l->at = outside;
}

/* Vector subscripts are evaluated before the first element is read. */
static const struct expr *fixed_subscript(struct lowerer *l, const struct expr *subscript,
                                          const void *target)
{
    return subscript->rank > 0 && lower_may_read(l, subscript, target)
               ? lower_materialise(l, subscript)
               : subscript;
}

void lower_io_item(struct lowerer *l, struct stmt *item)
{
    if (item->n_exprs > 1) {
        lower_emit(l, item);
        return;
    }

    const struct expr *value = lower_prepare(l, item->exprs[0]);

    if (item->io == IO_READ)
        value = lower_map_subscripts(l, value, fixed_subscript, value);
    transfer(l, item, value);
}

static bool find_call(const struct expr *expr, void *found)
{
    *(bool *)found |= expr_has_call(expr);
    return false;
}

static bool add_index(struct stmt *stmt, void *indices)
{
    if (stmt->kind == STMT_DO)
        g_ptr_array_add(indices, stmt->exprs[0]->symbol);
    return true;
}

static bool is_reduction(const struct expr *expr)
{
    return expr_is_class(expr, CLASS_REDUCTION);
}

/* Run the loops that output items need before the statement, where they can be partitioned. Items
 * that call functions, or follow an implied DO over a variable that they use, must wait their turn.
 */
static void prepare_ahead(struct lowerer *l, const struct stmt *stmt)
{
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    bool has_call = false;

    stmt_walk_exprs(stmt, find_call, &has_call);
    stmts_walk(stmt->body, add_index, indices);
    FOR_EACH (struct stmt, item, stmt->body) {
        bool must_wait = has_call || item->kind != STMT_IO_ITEM;

        FOR_EACH (struct symbol, index, indices)
            must_wait = must_wait || expr_mentions(item->exprs[0], index);
        if (must_wait)
            continue;

        item->exprs[0] = lower_prepare(l, item->exprs[0]);
        if (expr_contains(item->exprs[0], is_reduction))
            item->exprs[0] = lower_materialise(l, item->exprs[0]);
    }
}

void lower_io(struct lowerer *l, struct stmt *stmt)
{
    for (int i = 0; i < stmt->n_exprs; i++)
        stmt->exprs[i] = lower_actual(l, stmt->exprs[i]);
    if (stmt->io == IO_WRITE)
        prepare_ahead(l, stmt);
    stmt->body = lower_stmts(l, stmt->body);
    lower_emit(l, stmt);
}
