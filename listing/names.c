/* Expressions and bounds in the user's terms. */
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "listing/model.h"

static bool is_temporary(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->symbol->attributes & ATTR_TEMPORARY;
}

static const struct expr *named(struct arena *arena, const char *name, const struct expr *model)
{
    struct symbol *symbol = ARENA_NEW(arena, struct symbol, 1);
    struct expr *variable = expr_new(arena, EXPR_VARIABLE, model->type, 0);

    *symbol = (struct symbol){.name = name, .type = model->type, .rank = model->rank};
    variable->symbol = symbol;
    variable->rank = model->rank;
    return variable;
}

/* A copy that is only good for printing, and so is not folded. */
static const struct expr *readable(struct arena *arena, const struct expr *expr)
{
    if (!expr)
        return NULL;
    if (is_temporary(expr))
        return named(arena, expr->symbol->name, expr);
    if (expr->kind == EXPR_CONVERT && expr->type.base == expr->args[0]->type.base)
        return readable(arena, expr->args[0]);

    struct expr *copy = ARENA_NEW(arena, struct expr, 1);

    *copy = *expr;
    copy->args = ARENA_NEW(arena, const struct expr *, expr->n_args);
    for (int a = 0; a < expr->n_args; a++)
        copy->args[a] =
            expr->kind == EXPR_INDEX && a > 0 && expr_contains(expr->args[a], is_temporary)
                ? named(arena, ":", expr->args[a])
                : readable(arena, expr->args[a]);
    return copy;
}

const char *names_expr_text(struct arena *arena, const struct expr *expr)
{
    return expr_text(arena, readable(arena, expr));
}

const char *names_of_symbol(const struct symbol *symbol)
{
    return symbol->attributes & ATTR_TEMPORARY && !symbol->span.file ? "(temporary)" : symbol->name;
}

struct expansion {
    const struct listing *listing;
    int depth;
};

/* A temporary that holds a bound gives way to its definition, and no extent is taken to be
 * negative. */
static const struct expr *expand(const struct expr *expr, void *user)
{
    enum { MAX_DEPTH = 4 };
    const struct expansion *e = user;
    const bool is_upper = expr_is_intrinsic(expr, INTRINSIC_UBOUND);
    const struct expr *value = NULL;

    if (expr_is_intrinsic(expr, INTRINSIC_MAX) && expr->n_args == 2 &&
        expr_is_integer(expr->args[1], 0))
        value = expr->args[0];
    if (is_temporary(expr))
        value = g_hash_table_lookup(e->listing->definitions, expr->symbol);
    if ((is_upper || expr_is_intrinsic(expr, INTRINSIC_LBOUND)) &&
        expr->args[0]->kind == EXPR_VARIABLE) {
        const struct stmt *allocation =
            g_hash_table_lookup(e->listing->allocations, expr->args[0]->symbol);

        value = allocation ? allocation->exprs[2 * expr->args[1]->integer + is_upper] : NULL;
    }
    if (!value || e->depth == MAX_DEPTH)
        return NULL;
    return expr_convert(e->listing->arena, expr->type,
                        expr_rewrite(e->listing->arena, value, expand,
                                     &(struct expansion){e->listing, e->depth + 1}));
}

const struct expr *names_expanded(const struct listing *listing, const struct expr *expr)
{
    return expr_rewrite(listing->arena, expr, expand, &(struct expansion){listing, 0});
}

const struct expr *names_bound(const struct listing *listing, const struct symbol *array, int axis,
                               bool is_upper)
{
    const struct stmt *allocation = g_hash_table_lookup(listing->allocations, array);
    const struct expr *bound = (is_upper ? array->upper : array->lower)[axis];

    if (!bound && allocation)
        bound = allocation->exprs[2 + 2 * axis + is_upper];
    return bound ? names_expanded(listing, bound) : NULL;
}

const struct expr *names_extent(const struct listing *listing, const struct symbol *array, int axis)
{
    const struct expr *lower = names_bound(listing, array, axis, false);
    const struct expr *upper = names_bound(listing, array, axis, true);

    if (!lower || !upper)
        return NULL;
    return expr_offset(listing->arena, expr_binary(listing->arena, OP_SUBTRACT, upper, lower), 1);
}
