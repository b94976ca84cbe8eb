/* From loops over mapped data to equal ones with unit steps or constant bounds. */
#include "hpf/opt/reshape.h"

#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"

enum { WIDEST_NEIGHBOURHOOD = 32 };

static GPtrArray *list_of(struct arena *arena, struct stmt *stmt)
{
    GPtrArray *list = arena_list(arena);

    g_ptr_array_add(list, stmt);
    return list;
}

static bool has_plain_index(const struct stmt *loop)
{
    return loop->exprs[0]->kind == EXPR_VARIABLE && loop->exprs[0]->type.base == TYPE_INTEGER &&
           loop->exprs[3]->kind == EXPR_INTEGER;
}

/* ---- Loops that were unrolled ---- */

static bool repeats_first(struct arena *arena, const struct stmt *loop, guint position)
{
    const struct stmt *first = loop->body->pdata[0], *stmt = loop->body->pdata[position];
    const struct expr *index = loop->exprs[0], *later = expr_offset(arena, index, position);
    bool repeats = stmt->kind == STMT_ASSIGN && !stmt_call(stmt);

    for (int e = 0; repeats && e < stmt->n_exprs; e++)
        repeats = expr_equal(expr_substitute(arena, first->exprs[e], index->symbol, later),
                             stmt->exprs[e]);
    return repeats;
}

GPtrArray *reshape_unrolled(struct program *program, const struct stmt *loop)
{
    struct arena *arena = program->arena;

    if (!has_plain_index(loop) || loop->body->len < 2 || loop->exprs[3]->integer != loop->body->len)
        return NULL;
    for (guint position = 0; position < loop->body->len; position++)
        if (!repeats_first(arena, loop, position))
            return NULL;
    if (!(nest_steered_axes(loop) & STEERS_NEST))
        return NULL;

    const struct expr *const *control = loop->exprs;
    const struct expr *count = expr_binary(
        arena, OP_MULTIPLY, control[3], expr_trip_count(arena, control[1], control[2], control[3]));
    struct stmt *rolled = stmt_like(arena, loop, STMT_DO, loop->n_exprs);

    rolled->exprs[0] = control[0];
    rolled->exprs[1] = control[1];
    rolled->exprs[2] =
        expr_convert(arena, control[0]->type,
                     expr_offset(arena, expr_binary(arena, OP_ADD, control[1], count), -1));
    rolled->exprs[3] = expr_integer(arena, control[0]->type, 1);
    g_ptr_array_add(rolled->body, loop->body->pdata[0]);
    return list_of(arena, rolled);
}

/* ---- Sums of several terms ---- */

/* "value" less "sum", if that is its leftmost term and its only mention. Else NULL.
 * The source's parentheses are not known here, and  (s + c) - c  is written for its rounding. So
 * the terms must all have one sign and move with "index".
 */
static const struct expr *other_terms(struct arena *arena, const struct expr *value,
                                      const struct expr *sum, const struct symbol *index)
{
    if (value->kind != EXPR_OPERATOR || (value->op != OP_ADD && value->op != OP_SUBTRACT) ||
        expr_mentions(value->args[1], sum->symbol) || !expr_mentions(value->args[1], index))
        return NULL;
    if (expr_equal(value->args[0], sum))
        return value->op == OP_ADD ? value->args[1] : expr_unary(arena, OP_NEGATE, value->args[1]);

    const struct expr *earlier = other_terms(arena, value->args[0], sum, index);

    return earlier && value->args[0]->op == value->op
               ? expr_binary(arena, value->op, earlier, value->args[1])
               : NULL;
}

void reshape_sum(struct arena *arena, const struct stmt *loop)
{
    const struct stmt *update = loop->body->len == 1 ? loop->body->pdata[0] : NULL;
    const struct expr *sum = update && update->kind == STMT_ASSIGN ? update->exprs[0] : NULL;
    const struct expr *terms =
        sum && sum->kind == EXPR_VARIABLE && sum->type.base == TYPE_REAL
            ? other_terms(arena, update->exprs[1], sum, expr_base(loop->exprs[0]))
            : NULL;

    if (terms && !expr_equal(update->exprs[1]->args[0], sum))
        update->exprs[1] = expr_binary(arena, OP_ADD, sum, terms);
}

/* ---- Neighbourhoods ---- */

struct write_search {
    const struct symbol *index;
    bool is_found;
};

static bool find_own_write(struct stmt *stmt, void *user)
{
    struct write_search *search = user;

    search->is_found |= stmt->kind == STMT_GOTO || stmt_call(stmt) ||
                        (stmt->kind == STMT_ASSIGN && expr_mentions(stmt->exprs[0], search->index));
    return true;
}

/* The bound itself, or each operand of the MAX or MIN that clamps it. NULL after the last. */
static const struct expr *unclamped(const struct expr *bound, enum intrinsic_id clamp, int n)
{
    if (expr_is_intrinsic(bound, clamp))
        return n < bound->n_args ? bound->args[n] : NULL;
    return n == 0 ? bound : NULL;
}

static bool is_element(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX;
}

/* Return the moving start of a range of "*width" indices that holds the loop's, or NULL. A plain
 * variable is more likely the start of a block of a loop that was tiled by hand.
 */
static const struct expr *find_start(struct arena *arena, const struct stmt *loop, int64_t *width)
{
    const struct expr *start, *end;

    for (int s = 0; (start = unclamped(loop->exprs[1], INTRINSIC_MAX, s)); s++)
        for (int e = 0; (end = unclamped(loop->exprs[2], INTRINSIC_MIN, e)); e++) {
            const struct expr *gap = expr_binary(arena, OP_SUBTRACT, end, start);

            if (start->kind == EXPR_OPERATOR && !expr_contains(start, is_element) &&
                gap->kind == EXPR_INTEGER && gap->integer > 0 &&
                gap->integer < WIDEST_NEIGHBOURHOOD) {
                *width = gap->integer + 1;
                return start;
            }
        }
    return NULL;
}

GPtrArray *reshape_neighbourhood(struct program *program, const struct stmt *loop)
{
    struct arena *arena = program->arena;
    const struct expr *index = loop->exprs[0];
    int64_t width = 0;
    const struct expr *start = has_plain_index(loop) && loop->exprs[3]->integer == 1
                                   ? find_start(arena, loop, &width)
                                   : NULL;
    struct write_search search = {expr_base(index), false};

    if (start)
        stmts_walk(loop->body, find_own_write, &search);
    if (!start || search.is_found || !(nest_steered_axes(loop) & STEERS_NEST))
        return NULL;

    struct stmt *block = stmt_like(arena, loop, STMT_BLOCK, 0);
    struct stmt *distances = stmt_like(arena, loop, STMT_DO, loop->n_exprs);
    struct stmt *test = stmt_like(arena, loop, STMT_IF, 1);
    const struct expr *first = block_capture(program, block, "first", loop->exprs[1]);
    const struct expr *last = block_capture(program, block, "last", loop->exprs[2]);
    const bool is_clamped =
        start != loop->exprs[1] || expr_is_intrinsic(loop->exprs[2], INTRINSIC_MIN);

    start = block_capture(program, block, "start", start);
    distances->exprs[0] = block_add_local(program, block, index->symbol->name, index->type);
    distances->exprs[1] = expr_zero(arena, index->type);
    distances->exprs[2] = expr_integer(arena, index->type, width - 1);
    distances->exprs[3] = loop->exprs[3];
    stmts_add_assign(
        arena, distances->body, loop, index,
        expr_convert(arena, index->type, expr_binary(arena, OP_ADD, start, distances->exprs[0])));
    test->exprs[0] = is_clamped
                         ? expr_binary(arena, OP_AND, expr_binary(arena, OP_GE, index, first),
                                       expr_binary(arena, OP_LE, index, last))
                         : expr_logical(arena, true);
    test->body = loop->body;
    g_ptr_array_add(distances->body, test);
    g_ptr_array_add(block->body, distances);
    stmts_add_assign(arena, block->body, loop, index,
                     expr_max(arena, first, expr_offset(arena, last, 1)));
    return list_of(arena, block);
}
