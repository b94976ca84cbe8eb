#include "cp/targets.h"

#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/variable.h"

struct search {
    const struct effects *effects;
    GPtrArray *targets;
    bool is_plain;
};

static bool may_be_shared(const struct effects *effects, const struct symbol *symbol)
{
    return symbol->storage == STORAGE_DUMMY && symbol_is_plain(symbol)
               ? effects_has_alias(effects, symbol)
               : symbol_has_other_names(symbol);
}

static bool note_target(struct stmt *stmt, void *user)
{
    struct search *search = user;

    for (int e = 0; e < stmt->n_exprs; e++)
        search->is_plain = search->is_plain && !expr_has_call(stmt->exprs[e]);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO) {
        g_ptr_array_add(search->targets, (void *)stmt->exprs[0]);
        search->is_plain =
            search->is_plain && !may_be_shared(search->effects, expr_base(stmt->exprs[0]));
    } else if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK) {
        search->is_plain = false;
    }
    return search->is_plain;
}

GPtrArray *targets_of(const struct effects *effects, const struct stmt *loop)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    struct search search = {effects, targets, true};

    stmt_walk((struct stmt *)loop, note_target, &search);
    return search.is_plain ? g_steal_pointer(&targets) : NULL;
}

bool targets_leave(const GPtrArray *targets, const struct expr *expr)
{
    FOR_EACH (const struct expr, target, targets)
        if (expr_mentions(expr, expr_base(target)))
            return false;
    return true;
}

bool targets_leave_scalar(const struct effects *effects, const GPtrArray *targets,
                          const struct expr *expr)
{
    return expr->kind == EXPR_INTEGER ||
           (expr->kind == EXPR_VARIABLE && !may_be_shared(effects, expr->symbol) &&
            !(expr->symbol->attributes & (ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE)) &&
            targets_leave(targets, expr));
}

const struct symbol *targets_mapped_array(const struct expr *expr)
{
    const bool is_element =
        expr->kind == EXPR_INDEX && expr->rank == 0 && expr->args[0]->kind == EXPR_VARIABLE;

    return is_element && expr_base(expr)->mapping ? expr_base(expr) : NULL;
}
