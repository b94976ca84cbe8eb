/* The work on masks that a vector kernel can do without. */
#include "codegen/kernel/masks.h"

#include "hpf/ir/walk.h"

static bool count_mention(const struct expr *expr, void *counts)
{
    if (expr->kind == EXPR_VARIABLE)
        g_hash_table_insert(
            counts, expr->symbol,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, expr->symbol)) + 1));
    return true;
}

static GHashTable *count_mentions(const GPtrArray *stmts)
{
    GHashTable *counts = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct stmt, stmt, stmts)
        stmt_walk_exprs(stmt, count_mention, counts);
    return counts;
}

/* "stmts" lie in a branch with the mentions "inside". Loops are left out: a lane that is idle in
 * one iteration may need its value in the next. So are jumps.
 */
static void search(const struct body *body, const GPtrArray *stmts, GHashTable *inside,
                   GHashTable *everywhere)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL)
            return;
    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_ASSIGN && stmt->exprs[0]->kind == EXPR_VARIABLE &&
            g_hash_table_lookup(inside, stmt->exprs[0]->symbol) ==
                g_hash_table_lookup(everywhere, stmt->exprs[0]->symbol))
            g_hash_table_add(body->overwrites, stmt);
        if (stmt->kind == STMT_BLOCK)
            search(body, stmt->body, inside, everywhere);
        for (int is_else = 0; stmt->kind == STMT_IF && is_else <= 1; is_else++) {
            const GPtrArray *branch = is_else ? stmt->orelse : stmt->body;
            g_autoptr(GHashTable) counts = count_mentions(branch);

            search(body, branch, counts, everywhere);
        }
    }
}

void masks_find_overwrites(const struct body *body, const GPtrArray *stmts)
{
    g_autoptr(GHashTable) everywhere = count_mentions(stmts);

    search(body, stmts, everywhere, everywhere);
}

/* Whether the parity of "expr" stays when "index" moves by an even number. */
static bool keeps_parity(const struct expr *expr, const struct symbol *index)
{
    if (expr->kind != EXPR_OPERATOR ||
        (expr->op != OP_ADD && expr->op != OP_SUBTRACT && expr->op != OP_NEGATE))
        return expr->kind == EXPR_VARIABLE || !expr_mentions(expr, index);
    return keeps_parity(expr->args[0], index) &&
           (expr->n_args == 1 || keeps_parity(expr->args[1], index));
}

static bool has_period_two(const struct expr *expr, const struct symbol *index)
{
    if (!expr || expr->kind == EXPR_VARIABLE)
        return !expr || expr->symbol != index;
    if (expr_is_intrinsic(expr, INTRINSIC_IAND) && expr_is_integer(expr->args[1], 1))
        return keeps_parity(expr->args[0], index);
    for (int a = 0; a < expr->n_args; a++)
        if (!has_period_two(expr->args[a], index))
            return false;
    return true;
}

bool masks_repeats(const struct body *body, const struct stmt *test)
{
    return g_hash_table_contains(body->guards, test) &&
           has_period_two(test->exprs[0], body->region->plan->point[body->group->lane_axis]);
}
