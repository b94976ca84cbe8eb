/* A loop that adds outer products to a matrix, and otherwise uses only single rows and columns of
 * it, leaves the products with the runtime. Each row or column is settled just before it is used,
 * and the rest when the loop ends. An elimination thus runs as a blocked one.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/opt.h"
#include "hpf/opt/outer_product.h"
#include "hpf/support/options.h"

struct deferral {
    const struct product_context *context;
    struct arena *arena;
    const struct stmt *loop;
    struct symbol *matrix;
    GHashTable *products; /* struct stmt: a nest -> what stands for it */
    GHashTable *labels;   /* struct label: those in the loop */
    bool is_legal;

    /* Of the statement at hand: */
    const struct stmt *stmt;
    GPtrArray *lines; /* struct expr: sections */
};

static struct stmt *settle(const struct deferral *d, const struct stmt *model,
                           const struct expr *part)
{
    struct stmt *call = stmt_like(d->arena, model, STMT_CALL, 1);

    call->exprs[0] = expr_intrinsic(d->arena, INTRINSIC_LIBRARY_SETTLE, (struct type){0}, 1, &part);
    return call;
}

/* The column, or else the row, that holds "reference" throughout the statement; or NULL. */
static const struct expr *line_of(const struct deferral *d, const struct expr *reference)
{
    for (int a = 1; reference && reference->kind == EXPR_INDEX && a >= 0; a--) {
        const struct expr *whole = reference->args[0], *subscripts[2];

        if (!outer_product_is_fixed(d->context->effects, reference->args[a + 1], d->stmt))
            continue;
        subscripts[a] = reference->args[a + 1];
        subscripts[1 - a] = expr_range(d->arena, expr_lower_bound(d->arena, whole, 1 - a),
                                       expr_upper_bound(d->arena, whole, 1 - a), NULL);
        return expr_index(d->arena, whole, subscripts);
    }
    return NULL;
}

static void note_line(struct symbol *symbol, const struct expr *reference, unsigned mode,
                      void *user)
{
    struct deferral *d = user;

    if (mode == ACCESS_NAME || !symbols_may_alias(d->context->effects, symbol, d->matrix))
        return;

    const struct expr *line =
        symbol == d->matrix && !(mode & ACCESS_RESHAPE) ? line_of(d, reference) : NULL;

    if (!line)
        d->is_legal = false;
    else if (!g_ptr_array_find_with_equal_func(d->lines, line, expr_equal, NULL))
        g_ptr_array_add(d->lines, (void *)line);
}

static bool leaves_loop(const struct deferral *d, const struct stmt *stmt)
{
    return stmt->kind == STMT_GOTO && !g_hash_table_contains(d->labels, stmt->label);
}

static bool is_update(const struct stmt *stmt)
{
    return stmt->kind == STMT_CALL && expr_is_intrinsic(stmt->exprs[0], INTRINSIC_LIBRARY_UPDATE);
}

/* Within a statement that stays whole. */
static bool note_lines(struct stmt *stmt, void *user)
{
    struct deferral *d = user;

    access_visit(d->context->effects, stmt, note_line, d);
    d->is_legal = d->is_legal && !leaves_loop(d, stmt);
    return true;
}

static bool is_opened(const struct stmt *stmt)
{
    return stmt->kind == STMT_IF || (stmt->kind == STMT_BLOCK && !stmt->is_fallback);
}

/* The statements, with the products in place of their nests and with the calls that settle. */
static GPtrArray *with_calls(struct deferral *d, const GPtrArray *stmts)
{
    GPtrArray *out = arena_list(d->arena);

    FOR_EACH (struct stmt, stmt, stmts) {
        if (g_hash_table_contains(d->products, stmt))
            stmt = g_hash_table_lookup(d->products, stmt);
        d->stmt = stmt;
        d->lines = arena_list(d->arena);
        if (leaves_loop(d, stmt))
            g_ptr_array_add(d->lines, (void *)expr_variable(d->arena, d->matrix));
        else if (is_opened(stmt))
            access_visit(d->context->effects, stmt, note_line, d);
        else if (!is_update(stmt))
            stmt_walk(stmt, note_lines, d);
        FOR_EACH (const struct expr, line, d->lines)
            g_ptr_array_add(out, settle(d, stmt, line));
        if (is_opened(stmt)) {
            struct stmt *copy = ARENA_NEW(d->arena, struct stmt, 1);

            *copy = *stmt;
            copy->body = with_calls(d, stmt->body);
            copy->orelse = stmt->orelse ? with_calls(d, stmt->orelse) : NULL;
            stmt = copy;
        }
        g_ptr_array_add(out, stmt);
    }
    return out;
}

static void find_products(struct deferral *d, const GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        struct stmt *product = NULL;
        struct symbol *matrix = outer_product_rewrite(d->context, stmt, &product);

        if (matrix && (!d->matrix || d->matrix == matrix)) {
            d->matrix = matrix;
            g_hash_table_insert(d->products, stmt, product);
        } else if (is_opened(stmt)) {
            find_products(d, stmt->body);
            find_products(d, stmt->orelse);
        }
    }
}

static bool survey(struct stmt *stmt, void *user)
{
    struct deferral *d = user;

    if (stmt->kind == STMT_LABEL)
        g_hash_table_add(d->labels, stmt->label);
    if (stmt->kind == STMT_BLOCK && g_ptr_array_find(stmt->locals, d->matrix, NULL))
        d->is_legal = false;
    return true;
}

static bool defer_in_loop(const struct product_context *context, struct stmt *loop, GPtrArray *out)
{
    g_autoptr(GHashTable) products = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    struct deferral d = {context,          context->program->arena, loop, .products = products,
                         .labels = labels, .is_legal = true};

    find_products(&d, loop->body);
    if (!d.matrix)
        return false;
    stmts_walk(loop->body, survey, &d);

    GPtrArray *body = with_calls(&d, loop->body);

    if (!d.is_legal)
        return false;
    loop->body = body;
    g_ptr_array_add(out, loop);
    g_ptr_array_add(out, settle(&d, loop, expr_variable(d.arena, d.matrix)));
    return true;
}

static void defer_stmt(struct stmt *stmt, GPtrArray *out, void *context)
{
    if (!stmt_is_loop(stmt) || (stmt->kind == STMT_DO && stmt->independent) ||
        !defer_in_loop(context, stmt, out))
        g_ptr_array_add(out, stmt);
}

void opt_defer_updates(struct program *program)
{
    if (!program->options->defer_updates || !program->options->partition ||
        !program_has_mappings(program))
        return;

    struct effects *effects = effects_new(program);
    struct liveness *liveness = liveness_new(program, effects);
    struct product_context context = {program, effects, liveness};

    FOR_EACH (struct procedure, procedure, program->procedures)
        if (procedure->body)
            stmts_expand(procedure->body, defer_stmt, &context);
    liveness_free(liveness);
    effects_free(effects);
}
