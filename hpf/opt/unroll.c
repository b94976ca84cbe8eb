/* From small constant loops over components and scratch to copies of their bodies. */
#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/forward.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/opt.h"
#include "hpf/opt/reshape.h"
#include "hpf/opt/shapes.h"

/* The most statements that the copies of one loop of the source may hold together. */
enum { MAX_UNROLLED_SIZE = 3000 };
/* Around nests, copies of a longer body gain too little for the time that they take to compile. */
enum { MAX_OUTER_BODY = 100 };

static bool find_io(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_IO;
    return true;
}

static bool is_worth_unrolling(const struct stmt *loop, int64_t trips,
                               const struct loop_context *context)
{
    unsigned wanted = STEERS_COMPONENT | (context->in_nest ? STEERS_SMALL : 0);
    bool has_io = false;

    if (trips > MAX_LONE_EXTENT ||
        (trips > 1 && !context->in_nest && stmts_count(loop->body) > MAX_OUTER_BODY) ||
        trips * context->copies * MAX(stmts_count(loop->body), 1) > MAX_UNROLLED_SIZE)
        return false;

    unsigned axes = nest_steered_axes(loop);

    /* The C compiler vectorises the loops over a dense block better than their copies. */
    if (axes & STEERS_BLOCK || trips > MAX_SMALL_EXTENT)
        wanted = STEERS_COMPONENT;
    stmts_walk(loop->body, find_io, &has_io);
    return (axes & wanted) && !(axes & STEERS_DISTRIBUTED) && !has_io;
}

/* Each copy follows an assignment to the index, which propagation then substitutes. */
static GPtrArray *unroll(struct program *program, const struct stmt *loop,
                         struct loop_context *context)
{
    struct arena *arena = program->arena;
    const struct expr *const *control = loop->exprs;

    if (control[0]->type.base != TYPE_INTEGER || control[1]->kind != EXPR_INTEGER ||
        control[2]->kind != EXPR_INTEGER || control[3]->kind != EXPR_INTEGER ||
        control[3]->integer == 0)
        return NULL;

    int64_t first = control[1]->integer;
    int64_t step = control[3]->integer;
    double span = ((double)control[2]->integer - (double)first + (double)step) / (double)step;
    int64_t trips = (int64_t)CLAMP(span, 0, MAX_LONE_EXTENT + 1);

    if (trips > 0 && !is_worth_unrolling(loop, trips, context))
        return NULL;

    GPtrArray *copies = arena_list(arena);
    struct stmt *body = stmt_like(arena, loop, STMT_BLOCK, 0);

    body->body = loop->body;
    for (int64_t trip = 0; trip <= trips; trip++) {
        stmts_add_assign(arena, copies, loop, control[0],
                         expr_integer(arena, control[0]->type, first + trip * step));
        if (trip < trips)
            g_ptr_array_add(copies, stmt_copy(program, body, NULL, NULL));
    }
    context->copies *= (int)MAX(trips, 1);
    return copies;
}

static GPtrArray *replace_loop(struct program *program, const struct stmt *loop,
                               struct loop_context *context)
{
    GPtrArray *replacement = reshape_unrolled(program, loop);

    if (context->in_nest)
        reshape_sum(program->arena, loop);
    if (!replacement && context->in_nest)
        replacement = reshape_neighbourhood(program, loop);
    return replacement ? replacement : unroll(program, loop, context);
}

void opt_unroll(struct program *program)
{
    if (!program_has_mappings(program))
        return;
    cleanup_freeze_tables(program);
    forward_simplify(program, NULL);
    shapes_drop_reallocations(program);
    forward_simplify(program, NULL);
    shapes_infer(program, false);
    cleanup_hoist_guards(program);
    forward_simplify(program, replace_loop);
}
