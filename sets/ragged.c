/* From a ragged loop to a rectangular one with a condition. */
#include "sets/ragged.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/linear.h"

struct widener {
    struct nest *nest;
    struct arena *arena;
    struct symbol *iterators[MAX_LOOP_DEPTH];
    struct affine_space space;
    bool has_changed;
    const struct expr *first, *last; /* found for the innermost of "iterators" */
};

static bool mentions_outer_index(const struct widener *w, const struct expr *expr)
{
    for (int d = 0; d + 1 < w->space.n_dims; d++)
        if (expr_mentions(expr, w->iterators[d]))
            return true;
    return false;
}

/* Where the outer loops choose a line of the array, widening costs no more than the array's size.
 */
static bool find_range(const struct expr *expr, void *user)
{
    struct widener *w = user;
    const struct expr *array = expr->kind == EXPR_INDEX ? expr->args[0] : NULL;
    const struct linear index =
        linear_of(w->arena, expr_variable(w->arena, w->iterators[w->space.n_dims - 1]));

    if (!array || array->kind != EXPR_VARIABLE || !array->symbol->mapping ||
        !mentions_outer_index(w, expr))
        return !expr_is_intrinsic(expr, INTRINSIC_MERGE);
    for (int a = 0; a < array->rank; a++) {
        const struct linear subscript = linear_of(w->arena, expr->args[a + 1]);
        int64_t offset = 0;

        if (w->first || !linear_differ_by_constant(&index, &subscript, &offset))
            continue;
        w->first = expr_offset(w->arena, expr_lower_bound(w->arena, array, a), offset);
        w->last = expr_offset(w->arena, expr_upper_bound(w->arena, array, a), offset);
    }
    return true;
}

static bool is_affine(const struct widener *w, const struct expr *expr)
{
    isl_pw_aff *value = affine_value(&w->space, expr);

    isl_pw_aff_free(value);
    return value != NULL;
}

static bool has_steady_bounds(const struct widener *w, const struct stmt *loop)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) used = NULL;

    expr_walk(loop->exprs[1], expr_collect_symbols, symbols);
    expr_walk(loop->exprs[2], expr_collect_symbols, symbols);
    for (int d = 0; d + 1 < w->space.n_dims; d++)
        g_hash_table_remove(symbols, w->iterators[d]);
    used = g_hash_table_get_keys(symbols);
    for (const GList *symbol = used; symbol; symbol = symbol->next)
        if (g_hash_table_contains(w->nest->varying, symbol->data))
            return false;
    return true;
}

static void widen(struct widener *w, struct stmt *loop)
{
    const struct expr *index = loop->exprs[0];

    if (!expr_is_integer(loop->exprs[3], 1) ||
        (is_affine(w, loop->exprs[1]) && is_affine(w, loop->exprs[2])) ||
        !has_steady_bounds(w, loop) ||
        (!g_ptr_array_find(w->nest->locals, index->symbol, NULL) &&
         liveness_after(w->nest->liveness, w->nest->original, index->symbol)))
        return;
    w->first = NULL;
    FOR_EACH (const struct stmt, stmt, loop->body)
        if (stmt->kind == STMT_ASSIGN)
            stmt_walk_exprs(stmt, find_range, w);
    if (!w->first)
        return;

    struct stmt *test =
        stmt_if(w->arena, loop->span,
                expr_binary(w->arena, OP_AND, expr_binary(w->arena, OP_GE, index, loop->exprs[1]),
                            expr_binary(w->arena, OP_LE, index, loop->exprs[2])));

    test->body = loop->body;
    loop->body = arena_list(w->arena);
    g_ptr_array_add(loop->body, test);
    loop->exprs[1] = expr_convert(w->arena, index->type, w->first);
    loop->exprs[2] = expr_convert(w->arena, index->type, w->last);
    w->has_changed = true;
}

static void widen_list(struct widener *w, const GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        const bool is_loop = stmt->kind == STMT_DO && w->space.n_dims < MAX_LOOP_DEPTH;

        if (is_loop) {
            w->iterators[w->space.n_dims++] = stmt->exprs[0]->symbol;
            widen(w, stmt);
        }
        widen_list(w, stmt->body);
        widen_list(w, stmt->orelse);
        w->space.n_dims -= is_loop;
    }
}

bool ragged_widen(struct nest *nest, const GPtrArray *stmts)
{
    struct widener w = {.nest = nest, .arena = nest->sets->arena};

    w.space = (struct affine_space){nest->sets, 0, w.iterators, nest->varying};
    widen_list(&w, stmts);
    return w.has_changed;
}
