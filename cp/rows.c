/* Where the rows do not overlap, this keeps the order of the iterations:
 *
 *     do j = c, d                  do i = a, b + (d - c)*e
 *       do i = a, b                  if (mod(i - a, e) <= b - a)
 *         u(i + j*e) = f(i, j)         u(i + c*e) = f(a + mod(i - a, e), c + (i - a)/e)
 */
#include "cp/rows.h"

#include "cp/place.h"
#include "cp/targets.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/liveness.h"

enum { MOST_LEVELS = 4 };

struct level {
    const struct stmt *loop;
    const struct expr *stride; /* of the flat subscripts */
    const struct expr
        *reach; /* the greatest offset from the first point that it and inner ones give */
    const struct expr *value; /* of its index in the joined loop */
};

struct joiner {
    struct arena *arena;
    const struct effects *effects;
    const GPtrArray *targets;
    int n_levels;
    struct level levels[MOST_LEVELS]; /* from the outermost */
    bool fits;
};

/* ---- Flat subscripts ---- */

static bool is_int4(const struct expr *expr)
{
    return expr->type.base == TYPE_INTEGER && expr->type.kind == TYPE_INT4.kind && expr->rank == 0;
}

static bool is_ring_operation(const struct expr *expr)
{
    return expr->kind == EXPR_OPERATOR &&
           (expr->op == OP_ADD || expr->op == OP_SUBTRACT || expr->op == OP_MULTIPLY ||
            expr->op == OP_NEGATE || expr->op == OP_PARENTHESES);
}

/* Whether "expr" can be evaluated before the nest. */
static bool is_invariant(const struct joiner *j, const struct expr *expr)
{
    if (!is_ring_operation(expr))
        return targets_leave_scalar(j->effects, j->targets, expr);
    return is_invariant(j, expr->args[0]) && is_invariant(j, expr->args[expr->n_args - 1]);
}

/* The factor of "index" in "expr", or NULL if that is not linear in it. */
static const struct expr *slope_of(struct arena *arena, const struct expr *expr,
                                   const struct symbol *index)
{
    if (!expr_mentions(expr, index) || expr->kind == EXPR_VARIABLE)
        return expr_int4(arena, expr_mentions(expr, index));
    if (!is_ring_operation(expr))
        return NULL;

    const struct expr *left = slope_of(arena, expr->args[0], index);

    if (!left || expr->n_args == 1)
        return left && expr->op == OP_NEGATE ? expr_unary(arena, OP_NEGATE, left) : left;

    const struct expr *right = slope_of(arena, expr->args[1], index);

    if (!right || expr->op != OP_MULTIPLY)
        return right ? expr_binary(arena, expr->op, left, right) : NULL;
    if (expr_mentions(expr->args[0], index))
        return expr_mentions(expr->args[1], index)
                   ? NULL
                   : expr_binary(arena, OP_MULTIPLY, left, expr->args[1]);
    return expr_binary(arena, OP_MULTIPLY, expr->args[0], right);
}

static const struct symbol *index_of(const struct level *level)
{
    return level->loop->exprs[0]->symbol;
}

static bool are_equal_sums(struct arena *arena, const struct expr *a, const struct expr *b)
{
    const struct linear first = linear_of(arena, a), second = linear_of(arena, b);

    return linear_equal(&first, &second);
}

static bool is_flat(const struct joiner *j, const struct expr *expr)
{
    bool is_so = is_int4(expr);

    for (int l = 0; is_so && l < j->n_levels; l++) {
        const struct expr *slope = slope_of(j->arena, expr, index_of(&j->levels[l]));

        is_so = slope && are_equal_sums(j->arena, slope, j->levels[l].stride);
    }
    return is_so;
}

static bool moves(const struct joiner *j, const struct expr *expr)
{
    for (int l = 0; l < j->n_levels; l++)
        if (expr_mentions(expr, index_of(&j->levels[l])))
            return true;
    return false;
}

/* Take the levels and their strides from "subscript", down to the loop in which it steps by 1. */
static bool find_levels(struct joiner *j, const struct stmt *loop, const struct expr *subscript)
{
    for (j->n_levels = 0; j->n_levels < MOST_LEVELS; loop = loop->body->pdata[0]) {
        if (loop->kind != STMT_DO || !is_int4(loop->exprs[0]) ||
            !expr_is_integer(loop->exprs[3], 1) || !is_invariant(j, loop->exprs[1]) ||
            !is_invariant(j, loop->exprs[2]))
            return false;

        const struct expr *stride = slope_of(j->arena, subscript, loop->exprs[0]->symbol);

        if (!stride || !is_invariant(j, stride) ||
            (stride->kind == EXPR_INTEGER && stride->integer < 1))
            return false;
        j->levels[j->n_levels++] = (struct level){.loop = loop, .stride = stride};
        if (expr_is_integer(stride, 1))
            return j->n_levels > 1;
        if (loop->body->len != 1)
            return false;
    }
    return false;
}

static bool find_flat_subscript(const struct expr *expr, void *user)
{
    struct joiner *j = user;
    const struct symbol *array = targets_mapped_array(expr);

    for (int a = 0; array && !j->fits && a < array->rank; a++)
        j->fits = place_distributed_axes(array) >> a & 1 && is_int4(expr->args[a + 1]) &&
                  find_levels(j, j->levels[0].loop, expr->args[a + 1]);
    return !j->fits;
}

/* Mapped data must be used at flat subscripts, and what is assigned only at its own point. */
static bool check_reference(const struct expr *expr, void *user)
{
    struct joiner *j = user;
    const struct symbol *array = targets_mapped_array(expr);

    for (int a = 1; array && a < expr->n_args; a++) {
        if (moves(j, expr->args[a]))
            j->fits &= place_distributed_axes(array) >> (a - 1) & 1 && is_flat(j, expr->args[a]);
        FOR_EACH (const struct expr, target, j->targets)
            if (targets_mapped_array(target) == array && moves(j, target->args[a]))
                j->fits &= expr_equal(target->args[a], expr->args[a]);
    }
    return j->fits;
}

static bool can_join(struct joiner *j, const struct stmt *loop)
{
    j->levels[0].loop = loop;
    stmt_walk_exprs(loop, find_flat_subscript, j);
    FOR_EACH (const struct expr, target, j->targets)
        j->fits &= target->kind == EXPR_VARIABLE ? target->rank == 0
                                                 : targets_mapped_array(target) && moves(j, target);
    if (j->fits)
        stmt_walk_exprs(loop, check_reference, j);
    return j->fits;
}

/* ---- The joined loop ---- */

static const struct expr *both(struct arena *arena, const struct expr *a, const struct expr *b)
{
    return expr_binary(arena, OP_AND, a, b);
}

/* Work out the reaches. Return the test that no level is empty, that rows are apart but at least
 * half full, and that the index has room.
 */
static const struct expr *measure(struct joiner *j)
{
    struct arena *arena = j->arena;
    const struct expr *reach = expr_zero(arena, TYPE_INT8), *holds = expr_logical(arena, true);
    const struct expr *first = j->levels[j->n_levels - 1].loop->exprs[1];

    for (int l = j->n_levels - 1; l >= 0; l--) {
        const struct expr **exprs = j->levels[l].loop->exprs, *stride = j->levels[l].stride;
        const struct expr *length = expr_offset(arena, reach, 1);
        const struct expr *steps =
            expr_binary(arena, OP_SUBTRACT, expr_convert(arena, TYPE_INT8, exprs[2]), exprs[1]);

        holds = both(arena, holds, expr_binary(arena, OP_LE, exprs[1], exprs[2]));
        holds = both(arena, holds, expr_binary(arena, OP_LE, length, stride));
        holds = both(arena, holds,
                     expr_binary(arena, OP_LE, stride, expr_binary(arena, OP_ADD, length, length)));
        reach = j->levels[l].reach =
            expr_binary(arena, OP_ADD, reach, expr_binary(arena, OP_MULTIPLY, steps, stride));
    }
    reach = expr_binary(arena, OP_ADD, reach, expr_max(arena, first, expr_int4(arena, 0)));
    return both(arena, holds, expr_binary(arena, OP_LT, reach, expr_int4(arena, INT32_MAX)));
}

/* Work out the values of the indices. Return the test that the point is in no gap between rows. */
static const struct expr *locate(struct joiner *j)
{
    struct arena *arena = j->arena;
    struct level *innermost = &j->levels[j->n_levels - 1];
    const struct expr **inner = innermost->loop->exprs, *is_in_row = expr_logical(arena, true);
    const struct expr *rest = expr_binary(arena, OP_SUBTRACT, inner[0], inner[1]);

    for (struct level *level = j->levels; level < innermost; level++) {
        level->value = expr_binary(arena, OP_ADD, level->loop->exprs[1],
                                   expr_binary(arena, OP_DIVIDE, rest, level->stride));
        rest = expr_intrinsic(arena, INTRINSIC_MOD, TYPE_INT4, 2, EXPRS(rest, level->stride));
        if (!are_equal_sums(arena, expr_offset(arena, level[1].reach, 1), level->stride))
            is_in_row = both(
                arena, is_in_row,
                expr_binary(arena, OP_LE, rest, expr_convert(arena, TYPE_INT4, level[1].reach)));
    }
    innermost->value = expr_binary(arena, OP_ADD, inner[1], rest);
    return is_in_row;
}

static const struct expr *in_joined_loop(const struct expr *expr, void *user)
{
    const struct joiner *j = user;

    if (is_flat(j, expr)) {
        for (int l = 0; l + 1 < j->n_levels; l++)
            expr = expr_substitute(j->arena, expr, index_of(&j->levels[l]),
                                   j->levels[l].loop->exprs[1]);
        return expr;
    }
    for (int l = 0; expr->kind == EXPR_VARIABLE && l < j->n_levels; l++)
        if (expr->symbol == index_of(&j->levels[l]))
            return j->levels[l].value;
    return NULL;
}

static void add_joined(struct program *program, struct joiner *j, GPtrArray *out)
{
    struct arena *arena = j->arena;
    const struct stmt *inner = j->levels[j->n_levels - 1].loop;
    const struct expr *last = expr_binary(arena, OP_ADD, inner->exprs[1], j->levels[0].reach);
    struct stmt *loop =
        stmt_do(arena, inner->span, inner->exprs[0]->symbol, inner->exprs[1], last, NULL);
    struct stmt *test = stmt_like(arena, inner, STMT_IF, 1);

    loop->inlined = inner->inlined;
    test->exprs[0] = locate(j);
    test->body = stmt_copy(program, inner, in_joined_loop, j)->body;
    if (test->exprs[0]->kind == EXPR_LOGICAL)
        loop->body = test->body;
    else
        g_ptr_array_add(loop->body, test);
    g_ptr_array_add(out, loop);
}

/* ---- The pass ---- */

struct search {
    struct plan *plan;
    const struct effects *effects;
    struct liveness *liveness; /* made on first use */
};

static void add_last_values(struct search *s, const struct joiner *j, GPtrArray *out)
{
    const struct stmt *nest = j->levels[0].loop;

    s->liveness = s->liveness ? s->liveness : liveness_new(s->plan->program, s->effects);
    for (const struct level *level = j->levels; level < j->levels + j->n_levels; level++)
        if (liveness_after(s->liveness, nest, index_of(level)))
            stmts_add_assign(j->arena, out, nest, level->loop->exprs[0],
                             expr_offset(j->arena, level->loop->exprs[2], 1));
}

/* What takes the place of "loop", or NULL. */
static struct stmt *versions_of(struct search *s, struct stmt *loop)
{
    g_autoptr(GPtrArray) targets = targets_of(s->effects, loop);
    struct joiner j = {.arena = s->plan->arena, .effects = s->effects, .targets = targets};
    const struct expr *holds = targets && can_join(&j, loop) ? measure(&j) : NULL;
    const bool is_known = holds && holds->kind == EXPR_LOGICAL;

    if (!holds || (is_known && !holds->integer))
        return NULL;

    struct stmt *choice = stmt_like(j.arena, loop, is_known ? STMT_BLOCK : STMT_IF, !is_known);

    add_joined(s->plan->program, &j, choice->body);
    add_last_values(s, &j, choice->body);
    if (!is_known) {
        choice->exprs[0] = holds;
        g_ptr_array_add(choice->orelse, loop);
    }
    for (int l = 0; l + 1 < j.n_levels; l++)
        g_ptr_array_add(s->plan->joined_loops, (void *)j.levels[l].loop);
    return choice;
}

static void search_list(struct search *s, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        const bool is_nest = stmt->kind == STMT_DO && stmt->body->len == 1 &&
                             ((const struct stmt *)stmt->body->pdata[0])->kind == STMT_DO;
        struct stmt *choice = is_nest ? versions_of(s, stmt) : NULL;

        if (choice) {
            stmts->pdata[stmt_index] = choice;
        } else if (stmt->kind != STMT_IO && !stmt->is_fallback) {
            search_list(s, stmt->body);
            search_list(s, stmt->orelse);
        }
    }
}

void rows_join(struct plan *plan, const struct effects *effects)
{
    struct search search = {plan, effects, NULL};

    FOR_EACH (const struct procedure, procedure, plan->program->procedures)
        search_list(&search, procedure->body);
    if (search.liveness)
        liveness_free(search.liveness);
}
