/* Along one row, each point waits for the last. So RT_SKEWED_ROWS rows run together, each a point
 * behind the one before it. The points of such a diagonal do not depend on one another, because a
 * kernel's dependences point one way on every axis.
 */
#include "codegen/kernel/skew.h"

#include "cp/unit.h"
#include "sets/domain.h"

/* In additions. A chain of one is as quick as the diagonals, since it stays in a register. */
enum { LEAST_CHAIN = 2, SLOW_OPERATION = 4 };

/* ---- Whether it pays ---- */

struct chain {
    const struct body *body;
    GHashTable *lengths; /* field key -> the length of the chain that ends in it, plus one */
};

/* The operations from a value of the row's last point to "expr", plus one; 0 if it needs none. */
static int chain_length(const struct chain *chain, const struct expr *expr, bool is_added)
{
    const struct region *region = chain->body->region;
    const int g = chain->body->group->lane_axis;
    struct field *field = expr ? field_of(region->plan, expr) : NULL;

    if (field) {
        const struct distance distance = field_use(field, region->grid.rank, expr).distance;

        if (distance_is_zero(&distance))
            return GPOINTER_TO_INT(g_hash_table_lookup(chain->lengths, field_key(field)));
        return distance_axes(&distance) == 1U << g &&
               distance.on[g] * chain->body->kernel->direction.on[g] < 0;
    }
    if (!expr)
        return 0;

    const bool is_operator = expr->kind == EXPR_OPERATOR;
    int longest = 0;

    for (int a = 0; a < expr->n_args; a++) {
        const int length = chain_length(
            chain, expr->args[a], is_operator && (expr->op == OP_ADD || expr->op == OP_SUBTRACT));

        longest = MAX(longest, length);
    }
    if (longest == 0 || (is_operator && expr->op == OP_MULTIPLY && is_added))
        return longest;
    return longest + (is_operator && expr->op != OP_DIVIDE ? 1 : SLOW_OPERATION);
}

bool skew_pays(const struct body *body)
{
    const int g = body->group->lane_axis, h = views_row_axis(body);
    g_autoptr(GHashTable) lengths = g_hash_table_new(NULL, NULL);
    const struct chain chain = {body, lengths};

    if (body->kernel->direction.on[g] == 0 || h < 0 || body->slanted_row.exists)
        return false;
    FOR_EACH (const struct unit, unit, body->kernel->units) {
        if (domain_flat_axes(body->region->plan->sets, unit->domain) & (1U << g | 1U << h))
            continue;

        const struct field *target =
            unit->is_simple ? field_of(body->region->plan, unit->stmt->exprs[0]) : NULL;
        const int length = target ? chain_length(&chain, unit->stmt->exprs[1], false) : 0;

        if (length > LEAST_CHAIN || (!unit->is_simple && unit->stmt->kind != STMT_ASSIGN))
            return true;
        if (target)
            g_hash_table_insert(lengths, (void *)field_key(target), GINT_TO_POINTER(length));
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

struct c_block *skew_open(struct emitter *emitter, struct c_block *block, const struct body *body,
                          const struct views *views, const struct c_expr *const *first,
                          const struct c_expr *const *last)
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

    const struct c_expr *next = c_offset(diagonal, 1);
    const struct c_expr *row = count(
        emitter, &block, "row", c_call(arena, "rt_max_i8", zero, c_subtract(next, along.extent)),
        c_call(arena, "rt_min_i8", rows, next), NULL);

    move(block, &along, c_subtract(diagonal, row));
    move(block, &across, c_add(done, row));
    return block;
}
