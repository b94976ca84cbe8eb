/* Along one row, each point waits for the last. So RT_SKEWED_ROWS rows run together, each a point
 * behind the one before it. The points of such a diagonal do not depend on one another, because a
 * kernel's dependences point one way on every axis.
 */
#include "codegen/kernel/skew.h"

#include "cp/unit.h"
#include "sets/domain.h"

/* ---- Whether it pays ---- */

/* Whether "expr" reads a value of an earlier point of the row. */
static bool waits(const struct body *body, const struct expr *expr)
{
    const struct region *region = body->region;
    const int g = body->group->lane_axis;
    struct field *field = expr ? field_of(region->plan, expr) : NULL;

    if (field) {
        const struct distance distance = field_use(field, region->grid.rank, expr).distance;

        return distance_axes(&distance) == 1U << g &&
               distance.on[g] * body->kernel->direction.on[g] < 0;
    }
    for (int a = 0; expr && a < expr->n_args; a++)
        if (waits(body, expr->args[a]))
            return true;
    return false;
}

bool skew_pays(const struct body *body)
{
    const int g = body->group->lane_axis, h = views_row_axis(body);

    if (body->kernel->direction.on[g] == 0 || h < 0 || body->slanted_row.exists)
        return false;
    FOR_EACH (const struct unit, unit, body->kernel->units) {
        if (domain_flat_axes(body->region->plan->sets, unit->domain) & (1U << g | 1U << h))
            continue;
        if (unit->is_simple ? waits(body, unit->stmt->exprs[1]) : unit->stmt->kind != STMT_ASSIGN)
            return true;
    }
    return false;
}

/* ---- The loops ---- */

struct axis {
    const char *name;
    const struct c_expr *start, *extent;
    bool is_reversed;
};

static struct axis axis_of(struct emitter *emitter, struct c_block *block, const struct body *body,
                           int g, const struct c_expr *first, const struct c_expr *last)
{
    const bool is_reversed = body->kernel->direction.on[g] < 0;

    return (struct axis){emit_name(emitter, body->region->plan->point[g]),
                         is_reversed ? last : first,
                         emit_temporary(emitter, block, "const int64_t", "extent",
                                        c_offset(c_subtract(last, first), 1)),
                         is_reversed};
}

static void move(struct c_block *block, const struct axis *axis, const struct c_expr *steps)
{
    c_declare(block, "const int64_t", axis->name,
              (axis->is_reversed ? c_subtract : c_add)(axis->start, steps));
}

/* Open a loop from "first" up to "end". */
static const struct c_expr *count(struct emitter *emitter, struct c_block **block, const char *name,
                                  const struct c_expr *first, const struct c_expr *end,
                                  const struct c_expr *step)
{
    const struct c_expr *counter = c_name(emitter->arena, emit_fresh(emitter, name));

    *block = c_for(*block, "int64_t", counter->text, first, c_binary(C_LT, counter, end),
                   step ? c_binary(C_ADD_ASSIGN, counter, step) : c_unary(C_INCREMENT, counter));
    return counter;
}

struct diagonal {
    struct axis along, across;
    const struct c_expr *number, *rows_done;
};

static struct c_block *open_rows(struct emitter *emitter, struct c_block *block,
                                 const struct diagonal *diagonal, const struct c_expr *first,
                                 const struct c_expr *end)
{
    const struct c_expr *row = count(emitter, &block, "row", first, end, NULL);

    move(block, &diagonal->along, c_subtract(diagonal->number, row));
    move(block, &diagonal->across, c_add(diagonal->rows_done, row));
    return block;
}

struct skewed_points skew_open(struct emitter *emitter, struct c_block *block,
                               const struct body *body, const struct views *views,
                               const struct c_expr *const *first, const struct c_expr *const *last)
{
    struct arena *arena = emitter->arena;
    const int g = body->group->lane_axis, h = views_row_axis(body);
    const struct axis along = axis_of(emitter, block, body, g, first[g], last[g]);
    const struct axis across = axis_of(emitter, block, body, h, first[h], last[h]);
    const struct c_expr *zero = c_int(arena, 0), *most = c_name(arena, "RT_SKEWED_ROWS");
    const struct c_expr *done = count(emitter, &block, "done", zero, across.extent, most);
    const struct c_expr *rows =
        emit_temporary(emitter, block, "const int64_t", "rows",
                       c_call(arena, "rt_skewed_rows", c_subtract(across.extent, done)));
    const struct c_expr *diagonal =
        count(emitter, &block, "diagonal", zero, c_offset(c_add(along.extent, rows), -1), NULL);
    struct c_block *in_turn = c_scope(block);

    /* The rows take turns to prefetch. */
    move(in_turn, &along, diagonal);
    move(in_turn, &across, c_add(done, c_binary(C_BIT_AND, diagonal, c_offset(most, -1))));
    views_move_to_point(views, in_turn);
    views_prefetch(views, in_turn, zero, false);

    const struct diagonal current = {along, across, diagonal, done};
    const struct c_expr *next = c_offset(diagonal, 1);
    const struct c_expr *first_row =
        emit_temporary(emitter, block, "const int64_t", "first_row",
                       c_call(arena, "rt_max_i8", zero, c_subtract(next, along.extent)));
    const struct c_expr *end_row = emit_temporary(emitter, block, "const int64_t", "end_row",
                                                  c_call(arena, "rt_min_i8", rows, next));
    const struct c_stmt *is_whole =
        c_if(block, c_binary(C_EQ, c_subtract(end_row, first_row), most));

    c_directive(is_whole->body, "pragma GCC unroll 8");
    return (struct skewed_points){
        open_rows(emitter, is_whole->body, &current, zero, most),
        open_rows(emitter, is_whole->orelse, &current, first_row, end_row)};
}
