/* From  if (c) then P(e); stop; end if; S
 * to    if (c) then (if (1 > halts) then halts = 1; v = e) else S,  and later  if (halts > 0) P(v);
 * stop.
 */
#include "sets/halt.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

struct deferral {
    struct nest *nest;
    struct arena *arena;
    GPtrArray *list; /* that holds the test, at "position" */
    guint position;
    int n_tests;
    struct stmt *capture;
    bool is_possible;
};

static bool is_halt(const struct stmt *test)
{
    if (test->kind != STMT_IF || test->orelse->len > 0)
        return false;
    FOR_EACH (const struct stmt, stmt, test->body) {
        if (stmt->kind != STMT_IO || stmt->io != IO_WRITE)
            return stmt->kind == STMT_STOP;
        FOR_EACH (const struct stmt, item, stmt->body)
            if (item->kind != STMT_IO_ITEM)
                return false;
    }
    return false;
}

static void find_tests(struct deferral *d, GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (is_halt(stmt)) {
            d->list = stmts;
            d->position = stmt_index;
            d->n_tests++;
        } else if (stmt->kind == STMT_DO || stmt->kind == STMT_IF) {
            find_tests(d, stmt->body);
            find_tests(d, stmt->orelse);
        }
    }
}

static const struct expr *new_result(const struct deferral *d, const char *name, struct type type)
{
    struct symbol *symbol = symbol_new(d->nest->program, name, type);

    symbol->initial = expr_zero(d->arena, type);
    g_ptr_array_add(d->nest->locals, symbol);
    g_hash_table_add(d->nest->varying, symbol);
    return expr_variable(d->arena, symbol);
}

static bool changes(const struct deferral *d, const struct expr *expr)
{
    for (int a = 0; expr && a < expr->n_args; a++)
        if (changes(d, expr->args[a]))
            return true;
    return expr && expr->kind == EXPR_VARIABLE &&
           g_hash_table_contains(d->nest->varying, expr->symbol);
}

static const struct expr *capture(const struct expr *expr, void *user)
{
    struct deferral *d = user;

    if (!changes(d, expr) && !expr_has_call(expr))
        return expr;
    if (expr->rank > 0 || expr->type.base >= TYPE_CHARACTER || expr_has_call(expr)) {
        d->is_possible = false;
        return expr;
    }

    const struct expr *value = new_result(d, "shown", expr->type);

    stmts_add_assign(d->arena, d->capture->body, d->capture, value, expr);
    return value;
}

/* Only the rest of a loop's own body can be skipped by an ELSE. */
static bool is_loop_body(const GPtrArray *stmts, const GPtrArray *list)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if ((stmt->kind == STMT_DO && stmt->body == list) || is_loop_body(stmt->body, list) ||
            is_loop_body(stmt->orelse, list))
            return true;
    return false;
}

void halt_defer(struct nest *nest, GPtrArray *stmts)
{
    struct arena *arena = nest->sets->arena;
    struct deferral d = {.nest = nest, .arena = arena, .is_possible = true};

    find_tests(&d, stmts);
    if (d.n_tests != 1 || !is_loop_body(stmts, d.list))
        return;

    struct stmt *test = d.list->pdata[d.position];
    const struct expr *halts = new_result(&d, "halts", TYPE_INT4), *one = expr_int4(arena, 1);

    d.capture = stmt_if(arena, test->span, expr_binary(arena, OP_GT, one, halts));
    stmts_add_assign(arena, d.capture->body, test, halts, one);

    struct stmt *epilogue =
        stmt_if(arena, test->span, expr_binary(arena, OP_GT, halts, expr_int4(arena, 0)));

    FOR_EACH (const struct stmt, stmt, test->body)
        g_ptr_array_add(epilogue->body, stmt_copy(nest->program, stmt, capture, &d));
    if (!d.is_possible)
        return;
    nest->epilogue = epilogue;
    test->body = arena_list(arena);
    g_ptr_array_add(test->body, d.capture);
    list_move(test->orelse, d.list, d.position + 1);
}
