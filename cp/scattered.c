/* Telling the nests that need an inspector from those that windows serve. */
#include "cp/irregular.h"

#include "cp/place.h"
#include "hpf/ir/walk.h"

/* ---- Before there are sets ---- */

struct taint {
    GHashTable *symbols; /* the scalars that depend on the index */
    bool is_found;
};

static bool find_tainted(const struct expr *expr, void *user)
{
    struct taint *taint = user;

    if (expr->kind == EXPR_VARIABLE && g_hash_table_contains(taint->symbols, expr->symbol))
        taint->is_found = true;
    return !taint->is_found;
}

static bool is_tainted(GHashTable *symbols, const struct expr *expr)
{
    struct taint taint = {symbols, false};

    expr_walk(expr, find_tainted, &taint);
    return taint.is_found;
}

static bool find_tainted_subscript(const struct expr *expr, void *user)
{
    struct taint *taint = user;
    const struct symbol *array =
        expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE ? expr_base(expr) : NULL;

    for (int a = 0; array && array->mapping && a < array->rank; a++)
        if (place_distributed_axes(array) >> a & 1 && is_tainted(taint->symbols, expr->args[a + 1]))
            taint->is_found = true;
    return !taint->is_found;
}

static bool is_element(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX;
}

static bool spread_taint(struct stmt *stmt, void *user)
{
    struct taint *taint = user;

    for (int e = 0; e < stmt->n_exprs; e++) {
        const bool defines = stmt->kind == STMT_ASSIGN ||
                             (stmt->kind == STMT_DO && expr_contains(stmt->exprs[e], is_element));

        expr_walk(stmt->exprs[e], find_tainted_subscript, taint);
        if (e > 0 && defines && !expr_base(stmt->exprs[0])->mapping &&
            is_tainted(taint->symbols, stmt->exprs[e]))
            g_hash_table_add(taint->symbols, expr_base(stmt->exprs[0]));
    }
    return !taint->is_found;
}

bool irregular_is_suspected(const struct stmt *loop)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    struct taint taint = {symbols, false};

    g_hash_table_add(symbols, loop->exprs[0]->symbol);
    stmts_walk(loop->body, spread_taint, &taint);
    return taint.is_found;
}

/* ---- With sets ---- */

static bool is_product(const struct expr *expr)
{
    return expr->kind == EXPR_OPERATOR && expr->op == OP_MULTIPLY;
}

/* Wrapped and clamped subscripts are not scattered: most of their cases are near. */
static bool is_scattered(const struct nest *nest, const struct scope *scope,
                         const struct expr *expr)
{
    const struct affine_space space = nest_space(nest, scope);

    if (affine_is_invariant(&space, expr))
        return false;
    if (expr->kind == EXPR_VARIABLE) {
        while (scope && (scope->kind != SCOPE_DO || scope->stmt->exprs[0]->symbol != expr->symbol))
            scope = scope->parent;
        return !scope || !scope->is_affine;
    }
    if (expr_is_intrinsic(expr, INTRINSIC_MOD) || expr_is_intrinsic(expr, INTRINSIC_MODULO)) {
        if (expr_contains(expr->args[0], is_product) && !affine_is_invariant(&space, expr->args[0]))
            return true;
    } else if (expr->kind != EXPR_OPERATOR && expr->kind != EXPR_CONVERT &&
               !expr_is_intrinsic(expr, INTRINSIC_MERGE) &&
               !expr_is_intrinsic(expr, INTRINSIC_MIN) && !expr_is_intrinsic(expr, INTRINSIC_MAX)) {
        return true;
    }
    for (int a = 0; a < expr->n_args; a++)
        if (is_scattered(nest, scope, expr->args[a]))
            return true;
    return false;
}

bool irregular_has_scattered_access(const struct nest *nest)
{
    FOR_EACH (const struct access, access, nest->accesses) {
        if (!access->symbol->mapping || access->ref->kind != EXPR_INDEX ||
            access->scope == nest->root)
            continue;
        for (int a = 0; a < access->symbol->rank; a++)
            if (place_distributed_axes(access->symbol) >> a & 1 &&
                is_scattered(nest, access->scope, access->ref->args[a + 1]))
                return true;
    }
    return false;
}
