/* A kernel as C loops over one piece, with the lane axis innermost. */
#include "codegen/kernel/loops.h"

#include "codegen/kernel/bundle.h"
#include "codegen/kernel/decided.h"
#include "codegen/kernel/jam.h"
#include "codegen/kernel/joined.h"
#include "codegen/kernel/narrow.h"
#include "codegen/kernel/product.h"
#include "codegen/kernel/skew.h"
#include "codegen/kernel/slide.h"
#include "codegen/kernel/split.h"
#include "codegen/kernel/vector.h"
#include "codegen/kernel/views.h"
#include "codegen/kernel/work.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/reduction.h"
#include "sets/selection.h"

enum { POINTS_PER_LINE = 8 }; /* of the cache, in double precision */

struct loops {
    struct emitter *emitter;
    struct arena *arena;
    const struct body *body;
    const struct c_expr *group, *piece;
    const struct views *views;
    const struct c_expr *first[MAX_RANK], *last[MAX_RANK], *lane_start;
    const struct c_expr *is_decided; /* if it holds, the loops are left for the label "end" */
    const char *end;
    /* The points that have run in blocks: from "x" up to "x_end", in the rows before "y_end". */
    struct jammed_box {
        const struct c_expr *x, *x_end, *y_end;
    } jammed;
};

static const char *const_type(const struct loops *l, struct type type)
{
    return arena_printf(l->arena, "const %s", emit_type(l->emitter, type));
}

static void declare_surroundings(struct loops *l, struct c_block *block)
{
    const struct body *body = l->body;
    const struct c_expr *box = c_arrow(l->piece, "box");

    if (body->kernel->is_vector)
        l->lane_start = emit_temporary(l->emitter, block, "const int64_t", "lane_start",
                                       c_arrow(l->piece, "lane_start"));
    l->views = views_declare(l->emitter, block, body, l->group, l->piece);
    work_declare(l->emitter, block, body);
    FOR_EACH (const struct binding, binding, body->invariants)
        c_declare(block, const_type(l, binding->local->type), emit_name(l->emitter, binding->local),
                  emit_expr(l->emitter, block, binding->outer));
    for (int g = 0; g < body->region->grid.rank; g++) {
        const char *name = body->region->plan->point[g]->name;

        l->first[g] = emit_temporary(l->emitter, block, "const int64_t",
                                     arena_printf(l->arena, "%s_lo", name),
                                     c_index(c_member(box, "lo"), c_int(l->arena, g)));
        l->last[g] = emit_temporary(l->emitter, block, "const int64_t",
                                    arena_printf(l->arena, "%s_hi", name),
                                    c_index(c_member(box, "hi"), c_int(l->arena, g)));
    }
}

/* Declare a register or an accumulator. */
static void declare_local(const struct loops *l, struct c_block *block, const struct symbol *local,
                          const struct expr *value)
{
    const char *name = emit_name(l->emitter, local);

    if (l->body->kernel->is_vector)
        c_declare(block, vector_type(l->emitter, local->type), name,
                  value ? vector_splat(l->emitter, block, value) : c_braces(l->arena, NULL));
    else
        c_declare(block, emit_type(l->emitter, local->type), name,
                  value ? emit_expr(l->emitter, block, value) : c_int(l->arena, 0));
}

/* ---- Accumulators ---- */

/* What the accumulator holds, in the lane "lane" if it is a vector. */
static const struct expr *part_of(const struct loops *l, struct c_block *block,
                                  const struct binding *accumulator, const struct c_expr *lane)
{
    const struct expr *whole = expr_variable(l->arena, accumulator->local);

    if (!lane)
        return whole;

    const struct c_expr *value =
        vector_lane(l->emitter, whole->type, emit_expr(l->emitter, block, whole), lane);
    struct symbol *part = symbol_new(l->emitter->program, "part", whole->type);

    c_declare(block, const_type(l, part->type), emit_name(l->emitter, part), value);
    return expr_variable(l->arena, part);
}

static void close_selection(const struct loops *l, struct c_block *block,
                            const struct selection *selection, const struct c_expr *lane)
{
    const struct expr **parts = ARENA_NEW(l->arena, const struct expr *, selection->symbols->len);

    FOR_EACH (const struct symbol, symbol, selection->symbols)
        FOR_EACH (const struct binding, accumulator, l->body->accumulators)
            if (expr_base(accumulator->outer) == symbol)
                parts[symbol_index] = part_of(l, block, accumulator, lane);
    emit_stmt(l->emitter, block,
              selection_update(l->arena, selection, l->body->kernel->span, parts));
}

static void close_accumulators(const struct loops *l, struct c_block *block)
{
    const struct c_expr *lane = NULL;

    if (l->body->kernel->is_vector && l->body->accumulators->len > 0) {
        lane = c_name(l->arena, emit_fresh(l->emitter, "lane"));
        block =
            c_for(block, "int", lane->text, c_int(l->arena, 0),
                  c_binary(C_LT, lane, c_name(l->arena, "RT_LANES")), c_unary(C_INCREMENT, lane));
    }
    FOR_EACH (const struct binding, accumulator, l->body->accumulators) {
        const struct variable *variable = accumulator->reduction;
        const struct expr *total = accumulator->outer;

        if (!variable->selection)
            emit_stmt(l->emitter, block,
                      stmt_assign(l->arena, l->body->kernel->span, total,
                                  reduction_combine(l->arena, variable->op, total,
                                                    part_of(l, block, accumulator, lane))));
        else if (variable->symbol == variable->selection->symbols->pdata[0])
            close_selection(l, block, variable->selection, lane);
    }
}

/* ---- Loops ---- */

static const struct c_expr *coordinate(const struct loops *l, int g)
{
    return c_name(l->arena, emit_name(l->emitter, l->body->region->plan->point[g]));
}

static struct c_block *open_loop(const struct loops *l, struct c_block *block, int g)
{
    const struct c_expr *x = coordinate(l, g);

    if (l->body->kernel->is_vector && g == l->body->group->lane_axis)
        return c_for(block, "int64_t", x->text, l->lane_start, c_binary(C_LE, x, l->last[g]),
                     c_binary(C_ADD_ASSIGN, x, c_name(l->arena, "RT_LANES")));
    if (l->body->kernel->direction.on[g] < 0)
        return c_for(block, "int64_t", x->text, l->last[g], c_binary(C_GE, x, l->first[g]),
                     c_unary(C_DECREMENT, x));
    return c_for(block, "int64_t", x->text, l->first[g], c_binary(C_LE, x, l->last[g]),
                 c_unary(C_INCREMENT, x));
}

static void comment_on_sources(const struct loops *l, struct c_block *block)
{
    g_autoptr(GString) text = g_string_new("the loops at");
    const struct nest *last = NULL;

    FOR_EACH (const struct unit, unit, l->body->kernel->units) {
        if (unit->nest && unit->nest != last)
            g_string_append_printf(text, " %s",
                                   emit_position(l->emitter, unit->nest->original->span));
        last = unit->nest ? unit->nest : last;
    }
    c_comment(block, "%s", text->str);
}

/* Walk the row axis in strips, so that the planes which a stencil revisits are still in cache. */
static struct c_block *open_strips(struct loops *l, struct c_block *block, int row_axis)
{
    const int lane_axis = l->body->group->lane_axis;
    const int64_t bytes = row_axis < 0 ? 0 : views_revisited_bytes(l->views);

    if (bytes == 0 || l->body->kernel->direction.on[row_axis] < 0)
        return block;

    const struct c_expr *length = c_offset(c_subtract(l->last[lane_axis], l->first[lane_axis]), 1);
    const struct c_expr *rows = emit_temporary(
        l->emitter, block, "const int64_t", "rows",
        c_call(l->arena, "rt_rows_in_cache", c_multiply(length, c_int(l->arena, bytes))));
    const struct c_expr *strip = c_name(l->arena, emit_fresh(l->emitter, "strip"));
    const struct c_expr *last = l->last[row_axis], *end = c_offset(c_add(strip, rows), -1);

    block = c_for(block, "int64_t", strip->text, l->first[row_axis], c_binary(C_LE, strip, last),
                  c_binary(C_ADD_ASSIGN, strip, rows));
    l->first[row_axis] = strip;
    l->last[row_axis] = emit_temporary(l->emitter, block, "const int64_t", "strip_end",
                                       c_conditional(c_binary(C_LT, end, last), end, last));
    return block;
}

/* "stmts" at one point or vector. */
static void emit_point(const struct loops *l, struct c_block *block, const GPtrArray *stmts,
                       const struct vector_loop *loop)
{
    const struct body *body = l->body;

    if (l->is_decided)
        c_goto(c_if(block, l->is_decided)->body, l->end);
    views_move_to_point(l->views, block);
    if (body->kernel->is_vector)
        views_prefetch(l->views, block,
                       c_subtract(coordinate(l, body->group->lane_axis), l->lane_start),
                       loop->bypasses != NULL);
    /* A register with no narrow form is used only outside a narrow core. */
    FOR_EACH (struct symbol, local, body->registers)
        if (!l->emitter->is_narrow || narrow_varies(body, expr_variable(l->arena, local)))
            declare_local(l, block, local, NULL);
    if (body->kernel->is_vector && loop->before) {
        body = slide_emit(l->emitter, block, body, loop);
        stmts = body->core_stmts;
    }
    if (body->kernel->is_vector) {
        vector_emit(l->emitter, block, body, stmts, loop);
        return;
    }
    if (body->in_core.of_row) {
        const struct expr *inside =
            expr_binary(l->arena, OP_AND, body->in_core.of_row, body->in_core.of_lane);
        const struct c_stmt *test = c_if(block, emit_expr(l->emitter, block, inside));

        emit_stmts(l->emitter, test->body, body->core_stmts);
        block = test->orelse;
    }
    emit_stmts(l->emitter, block, stmts);
}

struct range {
    const struct c_expr *first, *last;
};

/* The part of the piece's row that lies in "line". */
static struct range declare_range(const struct loops *l, struct c_block *block, const char *name,
                                  const struct line *line)
{
    struct emitter *emitter = l->emitter;
    const int g = l->body->group->lane_axis;
    const struct c_expr *first = emit_temporary(
        emitter, block, "const int64_t", arena_printf(l->arena, "%s_lo", name),
        c_call(l->arena, "rt_max_i8", l->first[g], emit_expr(emitter, block, line->first)));
    const struct c_expr *last =
        c_call(l->arena, "rt_min_i8", l->last[g], emit_expr(emitter, block, line->last));

    return (struct range){first,
                          emit_temporary(emitter, block, "const int64_t",
                                         arena_printf(l->arena, "%s_hi", name),
                                         c_conditional(emit_expr(emitter, block, line->exists),
                                                       last, c_offset(first, -1)))};
}

static struct c_block *narrow_to_slant(struct loops *l, struct c_block *block)
{
    const int g = l->body->group->lane_axis;
    const struct range row = declare_range(l, block, "row", &l->body->slanted_row);

    l->first[g] = row.first;
    l->last[g] = row.last;
    if (l->body->kernel->is_vector)
        l->lane_start =
            c_subtract(row.first, c_binary(C_REMAINDER, c_subtract(row.first, l->lane_start),
                                           c_name(l->arena, "RT_LANES")));
    return c_if(block, c_binary(C_LE, row.first, row.last))->body;
}

/* Cut the row into chunks, each of which starts by prefetching. */
static struct c_block *open_chunks(struct loops *l, struct c_block *block)
{
    struct arena *arena = l->arena;
    const int g = l->body->group->lane_axis, sign = l->body->kernel->direction.on[g];
    const struct c_expr *first = l->first[g], *last = l->last[g];
    const struct c_expr *width =
        emit_temporary(l->emitter, block, "const int64_t", "width",
                       c_call(arena, "rt_chunk_width", c_offset(c_subtract(last, first), 1)));
    const struct c_expr *done = c_name(arena, emit_fresh(l->emitter, "done"));
    const struct c_expr *offset = c_name(arena, emit_fresh(l->emitter, "offset"));

    block =
        c_for(block, "int64_t", done->text, c_int(arena, 0),
              c_binary(C_LE, done, c_subtract(last, first)), c_binary(C_ADD_ASSIGN, done, width));

    const struct c_expr *start = sign > 0 ? c_add(first, done) : c_subtract(last, done);
    struct c_block *ahead = c_for(block, "int", offset->text, c_int(arena, 0),
                                  c_binary(C_LT, offset, c_name(arena, "RT_CHUNK")),
                                  c_binary(C_ADD_ASSIGN, offset, c_int(arena, POINTS_PER_LINE)));

    c_declare(ahead, "const int64_t", coordinate(l, g)->text,
              (sign > 0 ? c_add : c_subtract)(start, offset));
    views_move_to_point(l->views, ahead);
    views_prefetch(l->views, ahead, offset, false);
    l->first[g] = sign > 0 ? start
                           : emit_temporary(l->emitter, block, "const int64_t", "chunk_lo",
                                            c_call(arena, "rt_max_i8", first,
                                                   c_offset(c_subtract(start, width), 1)));
    l->last[g] =
        sign < 0
            ? start
            : emit_temporary(l->emitter, block, "const int64_t", "chunk_hi",
                             c_call(arena, "rt_min_i8", last, c_offset(c_add(start, width), -1)));
    return block;
}

/* Run the whole strips at the start of the row in two parts, and leave the rest. */
static void emit_split(struct loops *l, struct c_block *block)
{
    const struct split *split = split_body(l->body);
    const int g = l->body->group->lane_axis;

    if (!split)
        return;

    const struct c_expr *start =
        c_declare(block, "int64_t", emit_name(l->emitter, split->start), l->first[g]);
    const struct c_expr *last = c_offset(start, SPLIT_STRIP - 1);
    struct loops part = *l;

    block = c_for(block, NULL, NULL, NULL, c_binary(C_LE, last, l->last[g]),
                  c_binary(C_ADD_ASSIGN, start, c_int(l->arena, SPLIT_STRIP)));
    FOR_EACH (const struct symbol, array, split->terms)
        emit_local(l->emitter, block, array);
    part.body = &split->vector;
    part.is_decided = NULL;
    part.lane_start = part.first[g] = start;
    part.last[g] = last;
    emit_point(&part, open_loop(&part, block, g), part.body->stmts, &(struct vector_loop){0});
    part.body = &split->scalar;
    part.is_decided = l->is_decided;
    emit_point(&part, open_loop(&part, block, g), part.body->stmts, NULL);
    l->first[g] = start;
}

/* Run the whole bundles at the start of the row, and leave the rest. */
static void emit_bundles(struct loops *l, struct c_block *block)
{
    const struct bundle *bundle = bundle_body(l->body);
    const int g = l->body->group->lane_axis;

    if (!bundle)
        return;

    const struct c_expr *next = emit_temporary(l->emitter, block, "int64_t", "next", l->first[g]);
    const struct c_expr *fits = c_binary(C_LE, c_offset(next, bundle->width - 1), l->last[g]);
    struct loops bundled = *l;

    block = c_if(block, emit_expr(l->emitter, block, bundle->pays))->body;
    FOR_EACH (const struct symbol, array, bundle->kept)
        emit_local(l->emitter, block, array);
    emit_stmt(l->emitter, block, bundle->setup);
    block = c_for(block, NULL, NULL, NULL, fits,
                  c_binary(C_ADD_ASSIGN, next, c_int(l->arena, bundle->width)));
    c_declare(block, "const int64_t", coordinate(l, g)->text, next);
    bundled.body = bundle->body;
    emit_point(&bundled, block, bundle->body->stmts, NULL);
    l->first[g] = next;
}

/* A line of the cache that is written both through it and past it costs more than either. */
static struct range whole_lines(const struct loops *l, struct c_block *block, struct range core)
{
    const struct c_expr *bypasses = views_bypass(l->views);
    const struct c_expr *spare = c_int(l->arena, POINTS_PER_LINE - 1);

    if (!bypasses || l->jammed.x)
        return core;
    spare = c_conditional(bypasses, spare, c_int(l->arena, 0));
    return (struct range){
        emit_temporary(
            l->emitter, block, "const int64_t", "lines_lo",
            c_add(core.first, c_binary(C_BIT_AND, c_subtract(l->lane_start, core.first), spare))),
        emit_temporary(
            l->emitter, block, "const int64_t", "lines_hi",
            c_subtract(
                core.last,
                c_binary(C_BIT_AND, c_offset(c_subtract(core.last, l->lane_start), 1), spare)))};
}

/* The first and last places where a step of the core's loop may start. */
static struct range core_starts(const struct loops *l, struct c_block *block,
                                const struct c_expr *step)
{
    const int g = l->body->group->lane_axis;
    const struct range core =
        whole_lines(l, block,
                    l->body->is_joined ? (struct range){l->first[g], l->last[g]}
                                       : declare_range(l, block, "core", &l->body->core_row));
    const struct c_expr *last_whole = c_offset(c_subtract(core.last, step), 1);

    if (!l->body->is_large)
        return (struct range){core.first, last_whole};
    return (struct range){emit_temporary(l->emitter, block, "const int64_t", "first_start",
                                         c_conditional(c_binary(C_GT, core.first, l->first[g]),
                                                       core.first, l->lane_start)),
                          emit_temporary(l->emitter, block, "const int64_t", "last_start",
                                         c_conditional(c_binary(C_LT, core.last, l->last[g]),
                                                       last_whole, core.last))};
}

/* A row's vectors go through an inner loop together, which then reads whole lines of the cache. */
static void emit_jammed_row(struct loops l, struct c_block *block, const struct c_expr *last_start)
{
    struct symbol *lanes = symbol_new(l.emitter->program, "n_lanes", TYPE_INT8);
    const struct c_expr *x = coordinate(&l, l.body->group->lane_axis);

    l.body = jam_body(l.body, lanes, JAM_COPIES);
    if (!l.body)
        return;

    const struct c_expr *n =
        c_declare(block, "const int64_t", emit_name(l.emitter, lanes), c_name(l.arena, "RT_LANES"));

    emit_point(
        &l,
        c_for(block, NULL, NULL, NULL,
              c_binary(C_LE, c_add(x, c_multiply(n, c_int(l.arena, JAM_COPIES - 1))), last_start),
              c_binary(C_ADD_ASSIGN, x, c_multiply(n, c_int(l.arena, JAM_COPIES)))),
        l.body->core_stmts, &(struct vector_loop){0});
}

/* Within the core, the lane loop hands over to an inner one without guards. */
static void emit_row(struct loops l, struct c_block *block)
{
    const struct body *body = l.body;
    const int g = body->group->lane_axis;
    const struct c_expr *x = coordinate(&l, g);

    if (body->slanted_row.exists)
        block = narrow_to_slant(&l, block);
    if (views_runs_in_chunks(body))
        block = open_chunks(&l, block);
    emit_bundles(&l, block);
    emit_split(&l, block);

    const struct vector_loop masked = {.first = l.first[g], .last = l.last[g]};

    if (!body->core_row.exists) {
        emit_point(&l, open_loop(&l, block, g), body->stmts, &masked);
        return;
    }

    const bool is_narrow = body->is_narrow && !l.jammed.x;
    const struct c_expr *step = body->kernel->is_vector
                                    ? c_name(l.arena, is_narrow ? "RT_NARROW_LANES" : "RT_LANES")
                                    : c_int(l.arena, 1);
    const struct range core = core_starts(&l, block, step);
    const struct c_expr *fits = c_binary(C_LE, x, core.last),
                        *starts = c_binary(C_GE, x, core.first);

    if (is_narrow)
        starts = c_binary(C_AND, starts,
                          c_unary(C_NOT, c_binary(C_BIT_AND, c_subtract(x, l.lane_start),
                                                  c_name(l.arena, "RT_LANES"))));
    block = open_loop(&l, block, g);

    struct c_block *inside = c_if(block, starts)->body;

    if (l.jammed.x)
        c_assign(c_if(inside, c_binary(C_AND, c_binary(C_EQ, x, l.jammed.x),
                                       c_binary(C_LT, coordinate(&l, 1), l.jammed.y_end)))
                     ->body,
                 x, l.jammed.x_end);
    else
        emit_jammed_row(l, inside, core.last);

    const struct vector_loop whole = {.before = c_sequence(inside),
                                      .after = c_block_new(l.arena),
                                      .bypasses = views_bypass(l.views)};

    l.emitter->is_narrow = is_narrow;
    emit_point(&l, c_for(inside, NULL, NULL, NULL, fits, c_binary(C_ADD_ASSIGN, x, step)),
               body->core_stmts, body->is_large ? &masked : &whole);
    c_append(inside, whole.after);
    l.emitter->is_narrow = false;
    emit_point(&l, c_if(block, c_binary(C_LE, x, l.last[g]))->body, body->stmts, &masked);
}

/* "first", and as many whole steps as end at "last" or before. */
static const struct c_expr *end_of_steps(const struct c_expr *first, const struct c_expr *last,
                                         const struct c_expr *step)
{
    const struct c_expr *room = c_call(
        first->arena, "rt_max_i8", c_offset(c_subtract(last, first), 1), c_int(first->arena, 0));

    return c_add(first, c_multiply(c_binary(C_DIVIDE, room, step), step));
}

/* The blocks lie in the core, if it holds the piece's first and last rows. */
static void declare_jammed_box(struct loops *l, struct c_block *block, const struct c_expr *width)
{
    const struct c_expr *lanes = c_name(l->arena, "RT_LANES");
    struct jammed_box *box = &l->jammed;

    box->x = emit_temporary(l->emitter, block, "int64_t", "block_x", NULL);
    box->x_end = emit_temporary(l->emitter, block, "int64_t", "block_x_end", NULL);
    box->y_end = emit_temporary(l->emitter, block, "int64_t", "block_y_end",
                                end_of_steps(l->first[1], l->last[1], c_int(l->arena, JAM_ROWS)));
    for (int is_last = 0; is_last <= 1; is_last++) {
        struct c_block *row = c_scope(block);

        c_declare(row, "const int64_t", coordinate(l, 1)->text, is_last ? l->last[1] : l->first[1]);

        const struct range core = declare_range(l, row, "core", &l->body->core_row);

        c_assign(c_if(row, c_binary(C_GT, core.first, core.last))->body, box->y_end, l->first[1]);
        if (!is_last)
            continue;
        c_assign(row, box->x,
                 end_of_steps(l->lane_start, c_offset(c_add(core.first, lanes), -2), lanes));
        c_assign(row, box->x_end, end_of_steps(box->x, core.last, width));
    }
}

/* Within a strip of rows, a column of blocks reuses what its rows read in common. */
static void emit_blocks(struct loops *l, struct c_block *block)
{
    struct symbol *lanes = symbol_new(l->emitter->program, "n_lanes", TYPE_INT8);
    struct loops blocks = *l;

    blocks.body = jam_body(l->body, lanes, JAM_VECTORS);
    if (!blocks.body)
        return;

    const struct c_expr *width =
        c_multiply(c_declare(block, "const int64_t", emit_name(l->emitter, lanes),
                             c_name(l->arena, "RT_LANES")),
                   c_int(l->arena, JAM_VECTORS));
    const struct c_expr *strip = c_name(l->arena, emit_fresh(l->emitter, "strip"));
    const struct c_expr *x = coordinate(l, 0), *y = coordinate(l, 1);
    const struct c_expr *rows = c_int(l->arena, JAM_STRIP_ROWS);

    declare_jammed_box(l, block, width);
    block = c_for(block, "int64_t", strip->text, l->first[1],
                  c_binary(C_LT, strip, l->jammed.y_end), c_binary(C_ADD_ASSIGN, strip, rows));
    block = c_for(block, "int64_t", x->text, l->jammed.x, c_binary(C_LT, x, l->jammed.x_end),
                  c_binary(C_ADD_ASSIGN, x, width));
    block =
        c_for(block, "int64_t", y->text, strip,
              c_binary(C_LT, y, c_call(l->arena, "rt_min_i8", c_add(strip, rows), l->jammed.y_end)),
              c_binary(C_ADD_ASSIGN, y, c_int(l->arena, JAM_ROWS)));
    emit_point(&blocks, block, blocks.body->core_stmts, &(struct vector_loop){0});
}

void loops_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                const struct c_expr *group, const struct c_expr *piece)
{
    struct loops l = {emitter, emitter->arena, body, group, .piece = piece};
    const int lane_axis = body->group->lane_axis;

    comment_on_sources(&l, block);
    declare_surroundings(&l, block);
    if (body->is_joined)
        joined_extend_row(emitter, block, body, l.first, l.last);
    FOR_EACH (const struct binding, accumulator, body->accumulators)
        declare_local(&l, block, accumulator->local,
                      reduction_start(l.arena, accumulator->reduction->op, accumulator->outer));

    l.is_decided = decided_test(emitter, body);
    l.end = l.is_decided ? emit_label(emitter, label_new(emitter->program, "decided")) : NULL;

    struct c_block *inner =
        product_emit(emitter, l.end ? c_scope(block) : block, body, l.views, l.first, l.last);

    inner = open_strips(&l, inner, views_row_axis(body));
    for (int g = body->region->grid.rank - 1; g >= 0; g--) {
        if (g == 1)
            emit_blocks(&l, inner);
        if (g != lane_axis && !(body->is_skewed && g == views_row_axis(body)))
            inner = open_loop(&l, inner, g);
    }
    if (body->is_skewed) {
        const struct skewed_points points =
            skew_open(emitter, inner, body, l.views, l.first, l.last);

        emit_point(&l, points.in_whole, body->stmts, NULL);
        emit_point(&l, points.in_part, body->stmts, NULL);
    } else {
        emit_row(l, inner);
    }
    if (views_bypass(l.views))
        c_evaluate(block, c_call(l.arena, "rt_end_streams", views_bypass(l.views)));
    if (l.end)
        c_label(block, l.end);
    close_accumulators(&l, block);
}
