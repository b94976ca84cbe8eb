/* Gives the counters of loops over mapped data a closed form, so that no iteration waits for the
 * one before:
 *
 *     do i = 1, n              start = k
 *       k = k + 2              do i = 1, n
 *       a(i) = k                 k = start + 2 * (i - 1); k = k + 2; a(i) = k
 *     end do                   end do
 *                              k = start + 2 * max(n, 0)
 */
#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/effects.h"

struct counter {
    struct program *program;
    struct arena *arena;
    struct effects *effects; /* made on first use */
    const struct stmt *nest;
    const struct expr *variable;
};

/* What "stmt" adds to an integer variable, if it is "k = k + c", "k = c + k" or "k = k - c". */
static const struct expr *amount_added(struct arena *arena, const struct stmt *stmt)
{
    const struct expr *target = stmt->kind == STMT_ASSIGN ? stmt->exprs[0] : NULL;

    if (!target || target->kind != EXPR_VARIABLE || target->type.base != TYPE_INTEGER ||
        target->rank > 0 || stmt->exprs[1]->kind != EXPR_OPERATOR)
        return NULL;

    const struct expr *const *terms = stmt->exprs[1]->args;
    const enum op op = stmt->exprs[1]->op;

    if (op == OP_SUBTRACT && expr_equal(terms[0], target))
        return expr_unary(arena, OP_NEGATE, terms[1]);
    for (int t = 0; op == OP_ADD && t < 2; t++)
        if (expr_equal(terms[t], target))
            return terms[1 - t];
    return NULL;
}

/* Whether "expr" has one value throughout the nest, and can safely be computed before it. */
static bool is_fixed(const struct counter *c, const struct expr *expr)
{
    if (!expr || expr->kind == EXPR_INTEGER)
        return true;
    if (expr->type.base != TYPE_INTEGER)
        return false;
    if (expr->kind == EXPR_VARIABLE)
        return symbol_is_plain(expr->symbol) &&
               !(expr->symbol->attributes & (ATTR_OPTIONAL | ATTR_ALLOCATABLE)) &&
               !effects_may_write(c->effects, c->nest, expr->symbol);
    if (expr->kind == EXPR_OPERATOR
            ? expr->op == OP_POWER || (expr->op == OP_DIVIDE && expr->args[1]->kind != EXPR_INTEGER)
            : expr->kind != EXPR_CONVERT && !expr_is_intrinsic(expr, INTRINSIC_MAX) &&
                  !expr_is_intrinsic(expr, INTRINSIC_MIN))
        return false;
    for (int a = 0; a < expr->n_args; a++)
        if (!is_fixed(c, expr->args[a]))
            return false;
    return true;
}

static const struct expr *times(const struct counter *c, const struct expr *count,
                                const struct expr *amount)
{
    return expr_binary(c->arena, OP_MULTIPLY, amount,
                       expr_convert(c->arena, c->variable->type, count));
}

/* A value of the loop's index, in a type that holds its distance from the first. */
static const struct expr *widened(const struct counter *c, const struct stmt *loop,
                                  const struct expr *value)
{
    return value->type.kind < 4 || (value->type.kind == 4 && ABS(loop->exprs[3]->integer) > 1)
               ? expr_convert(c->arena, TYPE_INT8, value)
               : value;
}

static const struct expr *trip_count(const struct counter *c, const struct stmt *loop)
{
    return expr_trip_count(c->arena, loop->exprs[1], widened(c, loop, loop->exprs[2]),
                           loop->exprs[3]);
}

static bool has_fixed_range(const struct counter *c, const struct stmt *loop)
{
    return is_fixed(c, loop->exprs[1]) && is_fixed(c, loop->exprs[2]) &&
           loop->exprs[3]->kind == EXPR_INTEGER && loop->exprs[3]->integer != 0;
}

static const struct expr *growth_in_list(const struct counter *c, const GPtrArray *stmts);

/* What one execution of "stmt" adds to the counter, or NULL if that may vary. */
static const struct expr *growth(const struct counter *c, const struct stmt *stmt)
{
    const struct expr *amount = amount_added(c->arena, stmt);

    if (amount && expr_equal(stmt->exprs[0], c->variable))
        return is_fixed(c, amount) ? amount : NULL;
    if (!effects_may_write(c->effects, stmt, c->variable->symbol))
        return expr_zero(c->arena, c->variable->type);
    if (stmt->kind == STMT_BLOCK && !g_ptr_array_find(stmt->locals, c->variable->symbol, NULL))
        return growth_in_list(c, stmt->body);
    if (stmt->kind != STMT_DO || expr_equal(stmt->exprs[0], c->variable) ||
        !has_fixed_range(c, stmt))
        return NULL;
    amount = growth_in_list(c, stmt->body);
    return amount ? times(c, trip_count(c, stmt), amount) : NULL;
}

static const struct expr *growth_in_list(const struct counter *c, const GPtrArray *stmts)
{
    const struct expr *sum = expr_zero(c->arena, c->variable->type);

    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct expr *more = growth(c, stmt);

        if (!more)
            return NULL;
        sum = expr_binary(c->arena, OP_ADD, sum, more);
    }
    return sum;
}

/* Return the block that stands for "loop". Its inner loops get their turn later. */
static struct stmt *close_form(const struct counter *c, struct stmt *loop)
{
    struct arena *arena = c->arena;
    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);
    struct stmt *reset = stmt_like(arena, loop, STMT_ASSIGN, 2);
    const struct expr *amount = growth_in_list(c, loop->body);
    const struct expr *start = block_capture(c->program, block, "start", c->variable);
    const struct expr *n_done = expr_binary(
        arena, OP_DIVIDE,
        expr_binary(arena, OP_SUBTRACT, widened(c, loop, loop->exprs[0]), loop->exprs[1]),
        loop->exprs[3]);

    reset->exprs[0] = c->variable;
    reset->exprs[1] = expr_binary(arena, OP_ADD, start, times(c, n_done, amount));
    g_ptr_array_insert(loop->body, 0, reset);
    g_ptr_array_add(block->body, loop);
    stmts_add_assign(arena, block->body, loop, c->variable,
                     expr_binary(arena, OP_ADD, start, times(c, trip_count(c, loop), amount)));
    return block;
}

struct survey {
    struct arena *arena;
    GPtrArray *counters;  /* struct expr */
    GHashTable *read;     /* the symbols that statements other than additions mention */
    GHashTable *steering; /* those in the subscripts of mapped arrays */
    bool has_jump;
};

static bool note_element(const struct expr *expr, void *user)
{
    struct survey *survey = user;

    if (expr->kind == EXPR_INDEX && expr_is_mapped(expr))
        expr_walk(expr, expr_collect_symbols, survey->steering);
    return expr_collect_symbols(expr, survey->read);
}

static bool note_stmt(struct stmt *stmt, void *user)
{
    struct survey *survey = user;
    const struct expr *amount = amount_added(survey->arena, stmt);

    survey->has_jump = survey->has_jump || stmt->kind == STMT_GOTO || stmt->is_fallback;
    if (amount &&
        !g_ptr_array_find_with_equal_func(survey->counters, stmt->exprs[0], expr_equal, NULL))
        g_ptr_array_add(survey->counters, (void *)stmt->exprs[0]);
    for (int e = amount != NULL; e < stmt->n_exprs; e++)
        expr_walk(amount ? amount : stmt->exprs[e], note_element, survey);
    return true;
}

/* A counter that the loop never reads is a reduction already. */
static struct stmt *close_counters(struct counter *c, struct stmt *loop)
{
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) steering = g_hash_table_new(NULL, NULL);
    struct survey survey = {c->arena, counters, read, steering, false};
    struct stmt *whole = loop;
    struct stmt **place = &whole;

    stmts_walk(loop->body, note_stmt, &survey);

    bool follows_data = g_hash_table_contains(steering, expr_base(loop->exprs[0]));

    FOR_EACH (const struct expr, variable, counters)
        follows_data = follows_data || g_hash_table_contains(steering, variable->symbol);
    FOR_EACH (const struct expr, variable, follows_data && !survey.has_jump ? counters : NULL) {
        if (!g_hash_table_contains(read, variable->symbol) || !symbol_is_plain(variable->symbol))
            continue;
        c->effects = c->effects ? c->effects : effects_new(c->program);
        c->nest = loop;
        c->variable = variable;
        if (growth(c, loop)) {
            *place = close_form(c, loop);
            place = (struct stmt **)&(*place)->body->pdata[1];
        }
    }
    return whole;
}

static void close_in_list(struct counter *c, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_IO || stmt->is_fallback)
            continue;
        if (stmt->kind == STMT_DO)
            stmts->pdata[stmt_index] = close_counters(c, stmt);
        close_in_list(c, stmt->body);
        close_in_list(c, stmt->orelse);
    }
}

void cleanup_close_counters(struct program *program)
{
    struct counter c = {program, .arena = program->arena};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        close_in_list(&c, procedure->body);
    if (c.effects)
        effects_free(c.effects);
}
