/* Rewriting scalars that tie the iterations of a loop together. */
#include "sets/scalars.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/census.h"
#include "sets/variable.h"

struct untier {
    struct nest *nest;
    struct arena *arena;
    const GPtrArray *whole; /* the statements of the nest */
    GHashTable *indices;    /* struct symbol: of the loops around the current statement */
    bool has_changed;
};

/* The scalar that "stmt" assigns, if nothing else can see it. */
static struct symbol *assigned_scalar(const struct stmt *stmt)
{
    const struct expr *target = stmt->kind == STMT_ASSIGN ? stmt->exprs[0] : NULL;

    if (!target || target->kind != EXPR_VARIABLE || target->type.base >= TYPE_CHARACTER ||
        symbol_has_other_names(target->symbol))
        return NULL;
    return target->symbol;
}

/* ---- Values of outer loops ---- */

struct steadiness {
    const struct untier *untier;
    bool is_steady;
};

static bool check_steady(const struct expr *expr, void *user)
{
    struct steadiness *s = user;

    if (expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_IMPURE) ||
        (expr->kind == EXPR_VARIABLE &&
         g_hash_table_contains(s->untier->nest->varying, expr->symbol) &&
         !g_hash_table_contains(s->untier->indices, expr->symbol)))
        s->is_steady = false;
    return s->is_steady;
}

static void sink_value(struct untier *u, GPtrArray *stmts, guint position)
{
    const struct stmt *definition = stmts->pdata[position];
    struct symbol *symbol = assigned_scalar(definition);
    struct steadiness steadiness = {u, symbol != NULL};

    if (symbol)
        expr_walk(definition->exprs[1], check_steady, &steadiness);
    if (!steadiness.is_steady || census_take(u->whole, 0, u->whole->len, symbol).n_writes != 1)
        return;
    for (guint s = position + 1; s < stmts->len; s++) {
        if (census_take(stmts, s, s + 1, symbol).n_mentions == 0)
            continue;
        stmts->pdata[s] =
            stmt_substitute(u->nest->program, stmts->pdata[s], symbol, definition->exprs[1]);
        u->has_changed = true;
    }
}

/* ---- Carried values ---- */

/* Whether the value that the loop at "position" leaves in "symbol" is of no use. That is so if the
 * statements before it start afresh, or there are none, and nothing else names the symbol.
 */
static bool ends_with_loop(const struct untier *u, const GPtrArray *stmts, guint position,
                           const struct symbol *symbol)
{
    const struct nest *nest = u->nest;
    bool starts_afresh = stmts == u->whole;

    for (guint s = position; s-- > 0;) {
        const struct stmt *stmt = stmts->pdata[s];

        if (census_take(stmts, s, s + 1, symbol).n_mentions > 0)
            starts_afresh =
                assigned_scalar(stmt) == symbol && !expr_mentions(stmt->exprs[1], symbol);
    }
    return starts_afresh &&
           census_take(stmts, 0, position + 1, symbol).n_mentions ==
               census_take(u->whole, 0, u->whole->len, symbol).n_mentions &&
           (g_ptr_array_find(nest->locals, symbol, NULL) ||
            !liveness_after(nest->liveness, nest->original, symbol));
}

/* Whether the loop's body reads the symbol before it first assigns it. */
static bool is_carried(const struct stmt *loop, const struct symbol *symbol)
{
    FOR_EACH (const struct stmt, stmt, loop->body)
        if (census_take(loop->body, stmt_index, stmt_index + 1, symbol).n_mentions > 0)
            return assigned_scalar(stmt) != symbol || expr_mentions(stmt->exprs[1], symbol);
    return false;
}

static const struct expr *element(struct arena *arena, struct symbol *history,
                                  const struct expr *index)
{
    return expr_index(arena, expr_variable(arena, history), &index);
}

/* Turn  do i: body(s)  into  h(first - step) = s;  do i: t = h(i - step); body(t); h(i) = t. */
static void expand_carried(struct untier *u, GPtrArray *stmts, guint position,
                           struct symbol *symbol)
{
    struct arena *arena = u->arena;
    struct program *program = u->nest->program;
    struct symbol *current = symbol_new(program, symbol->name, symbol->type);
    struct symbol *history = symbol_new(program, symbol->name, symbol->type);
    const struct expr *value = expr_variable(arena, current);
    struct stmt *loop = stmts->pdata[position] =
        stmt_substitute(program, stmts->pdata[position], symbol, value);
    const struct expr *index = loop->exprs[0], *first = loop->exprs[1], *step = loop->exprs[3];

    history->rank = 1;
    history->shape = SHAPE_DEFERRED; /* it becomes a field, or the nest is not partitioned */
    g_ptr_array_insert(
        loop->body, 0,
        stmt_assign(arena, loop->span, value,
                    element(arena, history, expr_binary(arena, OP_SUBTRACT, index, step))));
    g_ptr_array_add(loop->body,
                    stmt_assign(arena, loop->span, element(arena, history, index), value));
    g_ptr_array_insert(
        stmts, (int)position,
        stmt_assign(arena, loop->span,
                    element(arena, history, expr_binary(arena, OP_SUBTRACT, first, step)),
                    expr_variable(arena, symbol)));
    g_ptr_array_add(u->nest->locals, current);
    g_ptr_array_add(u->nest->locals, history);
    g_hash_table_add(u->nest->varying, current);
    g_hash_table_add(u->nest->varying, history);
    u->has_changed = true;
}

/* Return the new position of the loop. */
static guint expand_all_carried(struct untier *u, GPtrArray *stmts, guint position)
{
    const struct stmt *loop = stmts->pdata[position];

    if (loop->exprs[3]->kind != EXPR_INTEGER)
        return position;
    FOR_EACH (const struct stmt, stmt, loop->body) {
        struct symbol *symbol = assigned_scalar(stmt);

        if (symbol && is_carried(stmts->pdata[position], symbol) &&
            ends_with_loop(u, stmts, position, symbol))
            expand_carried(u, stmts, position++, symbol);
    }
    return position;
}

static void untie_list(struct untier *u, GPtrArray *stmts)
{
    for (guint s = 0; stmts && s < stmts->len; s++) {
        sink_value(u, stmts, s);
        if (((struct stmt *)stmts->pdata[s])->kind == STMT_DO)
            s = expand_all_carried(u, stmts, s);

        const struct stmt *stmt = stmts->pdata[s];

        if (stmt->kind == STMT_DO)
            g_hash_table_add(u->indices, stmt->exprs[0]->symbol);
        if (stmt->kind == STMT_DO || stmt->kind == STMT_IF) {
            untie_list(u, stmt->body);
            untie_list(u, stmt->orelse);
        }
        if (stmt->kind == STMT_DO)
            g_hash_table_remove(u->indices, stmt->exprs[0]->symbol);
    }
}

bool scalars_untie(struct nest *nest, GPtrArray *stmts)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    struct untier untier = {nest, nest->sets->arena, stmts, indices, false};

    untie_list(&untier, stmts);
    return untier.has_changed;
}
