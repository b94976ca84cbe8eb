/* Turns implied DO loops that walk an array section in Fortran order into one item:
 *
 *     ((a(i, k, 2 * j), i = 1, n), j = 1, m)   becomes   a(1:n, k, 2:2 * m:2)
 *
 * followed by the assignments that leave the loop variables as the loops would.
 */
#include "codegen/io/list.h"

#include "hpf/ir/build.h"
#include "hpf/ir/io.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"

struct collapsing {
    struct arena *arena;
    bool is_input;
    bool keeps_loops; /* the program may look at an implied DO's variable after a failure */
};

/* By how much "expr" grows with "variable", or NULL if it is not linear in it. */
static const struct expr *slope(struct arena *arena, const struct expr *expr,
                                const struct symbol *variable)
{
    if (!expr_mentions(expr, variable))
        return expr_integer(arena, expr->type, 0);
    if (expr->kind == EXPR_VARIABLE)
        return expr_integer(arena, expr->type, 1);
    if (expr->type.base != TYPE_INTEGER ||
        (expr->kind != EXPR_OPERATOR && expr->kind != EXPR_CONVERT))
        return NULL;

    const struct expr *left = slope(arena, expr->args[0], variable);
    const struct expr *right = expr->n_args > 1 ? slope(arena, expr->args[1], variable) : left;

    if (!left || !right)
        return NULL;
    if (expr->kind == EXPR_CONVERT || expr->op == OP_PARENTHESES)
        return left;
    if (expr->op == OP_NEGATE)
        return expr_unary(arena, OP_NEGATE, left);
    if (expr->op == OP_ADD || expr->op == OP_SUBTRACT)
        return expr_binary(arena, expr->op, left, right);
    if (expr->op == OP_MULTIPLY && !expr_mentions(expr->args[0], variable))
        return expr_binary(arena, OP_MULTIPLY, expr->args[0], right);
    if (expr->op == OP_MULTIPLY && !expr_mentions(expr->args[1], variable))
        return expr_binary(arena, OP_MULTIPLY, left, expr->args[1]);
    return NULL;
}

struct substitution {
    const struct symbol *variable;
    const struct expr *value;
};

static const struct expr *substitute(const struct expr *expr, void *user)
{
    const struct substitution *substitution = user;
    bool is_variable = expr->kind == EXPR_VARIABLE && expr->symbol == substitution->variable;

    return is_variable ? substitution->value : NULL;
}

static const struct expr *subscript_at(struct arena *arena, const struct expr *subscript,
                                       const struct symbol *variable, const struct expr *value)
{
    struct substitution substitution = {variable, expr_convert(arena, variable->type, value)};

    return expr_rewrite(arena, subscript, substitute, &substitution);
}

/* The range of values that "subscript" takes in "loop", or NULL. */
static const struct expr *range_over(struct arena *arena, const struct expr *subscript,
                                     const struct stmt *loop)
{
    const struct symbol *variable = loop->exprs[0]->symbol;
    const struct expr *growth = subscript->rank == 0 ? slope(arena, subscript, variable) : NULL;

    /* A range's step is never zero. The compiler's own loops come from ranges. */
    if (!growth || expr_is_integer(growth, 0) ||
        (growth->kind != EXPR_INTEGER && !(variable->attributes & ATTR_TEMPORARY)))
        return NULL;

    struct expr *range = expr_new(arena, EXPR_RANGE, subscript->type, 3);

    range->rank = 1;
    range->args[0] = subscript_at(arena, subscript, variable, loop->exprs[1]);
    range->args[1] = subscript_at(arena, subscript, variable, loop->exprs[2]);
    range->args[2] = expr_convert(arena, subscript->type,
                                  expr_binary(arena, OP_MULTIPLY, growth, loop->exprs[3]));
    return range;
}

/* The section that "item" sweeps in "loop", or NULL if its elements are not in Fortran order. */
static const struct expr *section_over(struct arena *arena, const struct expr *item,
                                       const struct stmt *loop)
{
    const struct symbol *variable = loop->exprs[0]->symbol;
    int position = 0;

    if (item->kind != EXPR_INDEX || expr_mentions(item->args[0], variable))
        return NULL;
    for (int i = 1; i < item->n_args; i++) {
        if (position &&
            (item->args[i]->kind == EXPR_RANGE || expr_mentions(item->args[i], variable)))
            return NULL;
        if (expr_mentions(item->args[i], variable))
            position = i;
    }
    if (!position || item->args[position]->kind == EXPR_RANGE)
        return NULL;

    const struct expr *subscripts[MAX_RANK];

    memcpy(subscripts, item->args + 1, (size_t)(item->n_args - 1) * sizeof(void *));
    subscripts[position - 1] = range_over(arena, item->args[position], loop);
    return subscripts[position - 1] ? expr_index(arena, item->args[0], subscripts) : NULL;
}

static bool is_collapsible(const struct collapsing *collapsing, const struct stmt *loop,
                           const struct expr *section)
{
    const struct symbol *variable = loop->exprs[0]->symbol;
    const struct symbol *array = expr_base(section);

    if (variable->type.base != TYPE_INTEGER || !array || expr_mentions(section, variable) ||
        (collapsing->keeps_loops && !(variable->attributes & ATTR_TEMPORARY)))
        return false;
    for (int i = 1; collapsing->is_input && i < section->n_args; i++)
        if (io_uses(section->args[i], array))
            return false;
    return true;
}

/* Add what "loop" does to its variable. "inner" is what one iteration does to the others. */
static void add_final_values(struct arena *arena, GPtrArray *list, const struct stmt *loop,
                             GPtrArray *inner)
{
    const struct expr *const *control = loop->exprs;
    const struct expr *trips = expr_trip_count(arena, control[1], control[2], control[3]);
    const struct expr *final =
        expr_binary(arena, OP_ADD, control[1], expr_binary(arena, OP_MULTIPLY, trips, control[3]));

    if (inner->len > 0) {
        struct stmt *test = stmt_if(
            arena, loop->span, expr_binary(arena, OP_GT, trips, expr_integer(arena, TYPE_INT4, 0)));

        test->body = inner;
        g_ptr_array_add(list, test);
    }
    if (!(control[0]->symbol->attributes & ATTR_TEMPORARY))
        g_ptr_array_add(list, stmt_assign(arena, loop->span, control[0],
                                          expr_convert(arena, control[0]->type, final)));
}

/* The section that "stmt" transfers if it is an item or a collapsible nest, or else NULL. The
 * statements that give the loop variables their final values are added to "finals".
 */
static const struct expr *section_of(const struct collapsing *collapsing, const struct stmt *stmt,
                                     GPtrArray *finals)
{
    if (stmt->kind == STMT_IO_ITEM)
        return stmt->exprs[0];
    if (stmt->kind != STMT_DO || stmt->body->len != 1)
        return NULL;

    GPtrArray *inner = arena_list(collapsing->arena);
    const struct expr *item = section_of(collapsing, stmt->body->pdata[0], inner);
    const struct expr *section = item ? section_over(collapsing->arena, item, stmt) : NULL;

    if (!section || !is_collapsible(collapsing, stmt, section))
        return NULL;
    add_final_values(collapsing->arena, finals, stmt, inner);
    return section;
}

static GPtrArray *collapse_stmts(const struct collapsing *collapsing, const GPtrArray *stmts)
{
    struct arena *arena = collapsing->arena;
    GPtrArray *list = arena_list(arena);

    FOR_EACH (struct stmt, stmt, stmts) {
        GPtrArray *finals = arena_list(arena);
        const struct expr *section =
            stmt->kind == STMT_DO ? section_of(collapsing, stmt, finals) : NULL;
        struct stmt *result = stmt_new(arena, STMT_IO_ITEM, stmt->span, 1);

        if (section)
            result->exprs[0] = section;
        else
            *result = *stmt;
        if (result->kind == STMT_DO || result->kind == STMT_BLOCK)
            result->body = collapse_stmts(collapsing, stmt->body);
        g_ptr_array_add(list, result);
        g_ptr_array_extend(list, finals, NULL, NULL);
    }
    return list;
}

GPtrArray *io_list_collapse(struct program *program, const struct stmt *stmt)
{
    bool is_formatted = stmt->exprs[IOSPEC_FMT] || stmt->exprs[IOSPEC_LIST];
    struct collapsing collapsing = {
        .arena = program->arena,
        .is_input = stmt->io == IO_READ,
        .keeps_loops = stmt->io == IO_READ && is_formatted && io_catches_failure(stmt),
    };

    return collapse_stmts(&collapsing, stmt->body);
}
