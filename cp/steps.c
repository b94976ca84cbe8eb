/* Rewriting a loop so that its region runs for several iterations at once:
 *
 *     do n = 1, last                     do n = 1, last
 *       t = t + dt                         t = t + dt
 *       REGION(t)                          ts(due) = t; due = due + 1
 *       print *, total                     if (due == MOST_STEPS .or. n == last .or. test) then
 *       if (test) call output                REGION(ts(step)) for all steps that are due
 *     end do                                 do step = 0, due - 1; print *, total; end do
 *                                            due = 0
 *                                          end if
 *                                          if (test) call output
 *                                        end do
 */
#include "cp/steps.h"

#include "cp/repeat.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/reduction.h"

#include <math.h>

enum { MOST_STEPS = 8 };

struct rewriter {
    struct program *program;
    struct arena *arena;
    struct stmt *loop, *block; /* the block goes around the loop */
    const struct repetition *repetition;
    const struct expr *due;
    struct symbol *step;
    GPtrArray *body;   /* the loop's new statements */
    GPtrArray *replay; /* what follows the region for each step */
};

struct resolver {
    struct arena *arena;
    const struct steps *steps;
};

static const struct expr *recorded(struct arena *arena, struct symbol *record,
                                   const struct expr *step)
{
    return expr_index(arena, expr_variable(arena, record), &step);
}

static const struct expr *resolve(const struct expr *expr, void *user)
{
    const struct resolver *r = user;
    struct symbol *record =
        expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(r->steps->records, expr->symbol) : NULL;

    return record ? recorded(r->arena, record, expr_variable(r->arena, r->steps->current)) : NULL;
}

const struct expr *steps_resolve(struct arena *arena, const struct steps *steps,
                                 const struct expr *expr)
{
    return steps ? expr_rewrite(arena, expr, resolve, &(struct resolver){arena, steps}) : expr;
}

/* Give "symbol" a record in "steps", and note "value" there for the step that the loop is at. */
static void add_record(const struct rewriter *w, const struct steps *steps, struct symbol *symbol,
                       const struct expr *value)
{
    struct symbol *record =
        symbol_new(w->program, arena_printf(w->arena, "%s_by_step", symbol->name), symbol->type);

    record->rank = 1;
    record->shape = SHAPE_EXPLICIT;
    record->lower[0] = expr_int4(w->arena, 0);
    record->upper[0] = expr_int4(w->arena, MOST_STEPS - 1);
    g_ptr_array_add(w->block->locals, record);
    g_hash_table_insert(steps->records, symbol, record);
    stmts_add_assign(w->arena, w->body, w->loop, recorded(w->arena, record, w->due), value);
}

/* Record the changing scalars that "stmt" reads. */
static struct steps *record_inputs(const struct rewriter *w, const struct stmt *stmt,
                                   struct symbol *current)
{
    struct steps *steps = ARENA_NEW(w->arena, struct steps, 1);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

    *steps = (struct steps){w->due, current, edit_table(w->arena)};
    stmt_walk_exprs(stmt, expr_collect_symbols, used);
    FOR_EACH (struct symbol, symbol, w->repetition->changing)
        if (g_hash_table_contains(used, symbol))
            add_record(w, steps, symbol, expr_variable(w->arena, symbol));
    return steps;
}

static const struct expr *identity(struct arena *arena, enum reduction_op op,
                                   const struct expr *total)
{
    const bool is_max = op == REDUCE_MAX;
    const int64_t largest = INT64_MAX >> (64 - 8 * MIN(total->type.kind, 8));

    if (!is_max && op != REDUCE_MIN)
        return reduction_start(arena, op, total);
    if (total->type.base == TYPE_REAL)
        return expr_real(arena, total->type, is_max ? -INFINITY : INFINITY);
    return expr_integer(arena, total->type, is_max ? -largest - 1 : largest);
}

/* Each step reduces into its own record, which joins the variable when the step is replayed. */
static void defer_region(const struct rewriter *w, const struct stmt *stmt)
{
    const struct steps *steps = stmt->region->steps =
        record_inputs(w, stmt, symbol_new(w->program, "step", TYPE_INT4));
    const struct steps replayed = {w->due, w->step, steps->records};

    FOR_EACH (const struct variable, variable, stmt->region->reductions) {
        const struct expr *total = expr_variable(w->arena, variable->symbol);

        add_record(w, steps, variable->symbol, identity(w->arena, variable->op, total));
        stmts_add_assign(w->arena, w->replay, stmt, total,
                         reduction_combine(w->arena, variable->op, total,
                                           steps_resolve(w->arena, &replayed, total)));
    }
}

static void defer(const struct rewriter *w, const struct stmt *stmt)
{
    const GPtrArray *deferred = w->repetition->deferred;

    if (stmt->kind == STMT_REGION)
        defer_region(w, stmt);
    else
        g_ptr_array_add(w->replay,
                        stmt_copy(w->program, stmt, resolve,
                                  &(struct resolver){w->arena, record_inputs(w, stmt, w->step)}));
    if (stmt == deferred->pdata[deferred->len - 1])
        stmts_add_assign(w->arena, w->body, w->loop, w->due, expr_offset(w->arena, w->due, 1));
}

static const struct expr *is_last_iteration(const struct rewriter *w)
{
    const struct expr **exprs = w->loop->exprs;
    const int64_t stride = exprs[3]->integer;

    exprs[2] = block_capture(w->program, w->block, "last", exprs[2]);
    return expr_binary(w->arena, stride > 0 ? OP_GT : OP_LT,
                       expr_offset(w->arena, expr_convert(w->arena, TYPE_INT8, exprs[0]), stride),
                       exprs[2]);
}

static const struct expr *must_catch_up(const struct rewriter *w)
{
    struct arena *arena = w->arena;
    const struct expr *must = expr_binary(arena, OP_EQ, w->due, expr_int4(arena, MOST_STEPS));

    if (w->loop->kind == STMT_DO)
        must = expr_binary(arena, OP_OR, must, is_last_iteration(w));
    for (guint s = w->repetition->first_barrier; s < w->repetition->end_barrier; s++)
        must = expr_binary(arena, OP_OR, must, ((struct stmt *)w->loop->body->pdata[s])->exprs[0]);
    return expr_binary(arena, OP_AND, expr_binary(arena, OP_GT, w->due, expr_int4(arena, 0)), must);
}

static struct stmt *catch_up(const struct rewriter *w)
{
    struct stmt *test = stmt_if(w->arena, (struct span){0}, must_catch_up(w));
    struct stmt *replay = stmt_do(w->arena, (struct span){0}, w->step, expr_int4(w->arena, 0),
                                  expr_offset(w->arena, w->due, -1), NULL);

    replay->body = w->replay;
    g_ptr_array_add(test->body, w->repetition->region);
    if (w->repetition->deferred->len > 1 || w->repetition->region->region->reductions->len > 0)
        g_ptr_array_add(test->body, replay);
    stmts_add_assign(w->arena, test->body, w->loop, w->due, expr_int4(w->arena, 0));
    return test;
}

static struct stmt *tile_loop(struct program *program, struct stmt *loop,
                              const struct repetition *repetition)
{
    struct arena *arena = program->arena;
    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);
    const struct rewriter w = {program,
                               arena,
                               loop,
                               block,
                               repetition,
                               block_add_local(program, block, "steps_due", TYPE_INT4),
                               block_add_local(program, block, "step", TYPE_INT4)->symbol,
                               arena_list(arena),
                               arena_list(arena)};

    stmts_add_assign(arena, block->body, loop, w.due, expr_int4(arena, 0));
    for (guint s = 0; s <= loop->body->len; s++) {
        struct stmt *stmt = s < loop->body->len ? loop->body->pdata[s] : NULL;

        if (s == repetition->first_barrier)
            g_ptr_array_add(w.body, catch_up(&w));
        if (g_ptr_array_find(repetition->deferred, stmt, NULL))
            defer(&w, stmt);
        else if (stmt)
            g_ptr_array_add(w.body, stmt);
    }
    g_hash_table_insert(program->plan->untiled_bodies, loop, loop->body);
    loop->body = w.body;
    g_ptr_array_add(block->body, loop);
    return block;
}

struct tiler {
    struct program *program;
    struct effects *effects; /* made on first use */
};

static void tile_loops(struct tiler *tiler, GPtrArray *stmts)
{
    struct arena *arena = tiler->program->arena;

    FOR_EACH (struct stmt, stmt, stmts) {
        struct repetition repetition = {.region = repeat_find_region(stmt)};

        if (stmt->kind == STMT_REGION)
            continue;
        if (repetition.region) {
            tiler->effects = tiler->effects ? tiler->effects : effects_new(tiler->program);
            repetition.deferred = arena_list(arena);
            repetition.changing = arena_list(arena);
            if (repeat_analyse(tiler->effects, stmt, &repetition))
                stmts->pdata[stmt_index] = tile_loop(tiler->program, stmt, &repetition);
        }
        tile_loops(tiler,
                   repetition.region && repetition.region->region->steps ? NULL : stmt->body);
        tile_loops(tiler, stmt->orelse);
    }
}

void steps_tile_loops(struct plan *plan)
{
    struct tiler tiler = {plan->program, NULL};

    FOR_EACH (const struct procedure, procedure,
              plan->regions->len > 0 ? plan->program->procedures : NULL)
        tile_loops(&tiler, procedure->body);
    if (tiler.effects)
        effects_free(tiler.effects);
}
