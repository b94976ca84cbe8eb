/* Rewriting updates of scalars into selections. */
#include "sets/selection.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "sets/census.h"
#include "sets/variable.h"

/* The stamp of a statement has one key for each loop around it:
 *
 *     direction * index * POSITIONS + the number of the next loop inwards, or of the statement.
 */
enum { POSITIONS = 1 << 24 };

struct stamp {
    int depth;
    const struct expr *keys[MAX_LOOP_DEPTH];
};

struct rewriter {
    struct nest *nest;
    struct arena *arena;
    GPtrArray *whole;
    int n_stmts;
    guint n_stamped; /* the updates that have been made */
    const struct expr *scaled_indices[MAX_LOOP_DEPTH];
    /* Inside statements with jumps, the order of execution is not the text's. They run as one unit
     * and share one stamp.
     */
    bool is_frozen;
    /* It may add statements after "position", which are then visited too. */
    void (*visit)(struct rewriter *r, GPtrArray *stmts, guint position, const struct stamp *stamp);
    struct selection *selection; /* of the output in hand, whose private copy is "copy" */
    struct symbol *copy;
};

static const struct expr *symbol_at(struct arena *arena, const struct selection *selection, guint s)
{
    return expr_variable(arena, selection->symbols->pdata[s]);
}

struct stmt *selection_update(struct arena *arena, const struct selection *selection,
                              struct span span, const struct expr *const *values)
{
    const struct expr *wins = NULL;

    for (guint k = selection->n_keys; k-- > 0;) {
        const struct expr *key = symbol_at(arena, selection, k);
        const bool is_min = k == 0 && selection->is_min;
        const enum op beats = !wins && selection->ties_win ? OP_GE : OP_GT;
        const struct expr *test =
            expr_binary(arena, beats, is_min ? key : values[k], is_min ? values[k] : key);

        wins = !wins ? test
                     : expr_binary(arena, OP_OR, test,
                                   expr_binary(arena, OP_AND,
                                               expr_binary(arena, OP_EQ, values[k], key), wins));
    }

    struct stmt *update = stmt_if(arena, span, wins);

    for (guint s = 0; s < selection->symbols->len; s++)
        g_ptr_array_add(update->body,
                        stmt_assign(arena, span, symbol_at(arena, selection, s), values[s]));
    return update;
}

const struct selection *selection_of(const struct nest *nest, const struct symbol *symbol)
{
    FOR_EACH (const struct selection, selection, nest->selections)
        if (g_ptr_array_find(selection->symbols, symbol, NULL))
            return selection;
    return NULL;
}

bool selections_store_elements(const struct nest *nest)
{
    FOR_EACH (const struct selection, selection, nest->selections)
        if (selection->after->len > 0)
            return true;
    return false;
}

/* ---- Stamps ---- */

static bool step_changes(const struct stmt *loop)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);

    expr_walk(loop->exprs[3], expr_collect_symbols, symbols);

    g_autoptr(GList) list = g_hash_table_get_keys(symbols);

    for (const GList *symbol = list; symbol; symbol = symbol->next)
        if (census_take(loop->body, 0, loop->body->len, symbol->data).n_writes > 0)
            return true;
    return false;
}

static const struct expr *scaled_index(struct arena *arena, const struct stmt *loop)
{
    const struct expr *step = loop->exprs[3];

    return expr_binary(arena, OP_MULTIPLY, loop->exprs[0],
                       expr_merge(arena, expr_integer(arena, TYPE_INT8, -POSITIONS),
                                  expr_integer(arena, TYPE_INT8, POSITIONS),
                                  expr_binary(arena, OP_LT, step, expr_zero(arena, step->type))));
}

static void walk(struct rewriter *r, GPtrArray *stmts, struct stamp stamp)
{
    for (guint s = 0; stmts && s < stmts->len; s++) {
        struct stmt *stmt = stmts->pdata[s];
        const bool was_frozen = r->is_frozen;
        const bool has_order = stmt->kind == STMT_DO && stamp.depth < MAX_LOOP_DEPTH &&
                               stmt->exprs[0]->type.base == TYPE_INTEGER && !step_changes(stmt);
        const guint n_stamped = r->n_stamped;

        if (stamp.depth > 0 && !was_frozen)
            stamp.keys[stamp.depth - 1] =
                expr_offset(r->arena, r->scaled_indices[stamp.depth - 1], r->n_stmts++);

        struct stamp inner = stamp;

        r->is_frozen = was_frozen || (!has_order && stmt->kind != STMT_IF);
        if (!r->is_frozen && has_order)
            r->scaled_indices[inner.depth++] = scaled_index(r->arena, stmt);
        walk(r, stmt->body, inner);
        walk(r, stmt->orelse, inner);
        r->is_frozen = was_frozen;
        if (stmt->kind == STMT_DO && !has_order && r->n_stamped > n_stamped)
            nest_refuse(r->nest, "the order of the loop at line %d is unknown", stmt->span.line);
        r->visit(r, stmts, s, &stamp);
    }
}

static struct selection *selection_new(const struct rewriter *r, bool is_min, bool ties_win)
{
    struct selection *selection = ARENA_NEW(r->arena, struct selection, 1);

    *selection = (struct selection){arena_list(r->arena), .is_min = is_min, .ties_win = ties_win,
                                    .before = arena_list(r->arena), .after = arena_list(r->arena)};
    g_ptr_array_add(r->nest->selections, selection);
    return selection;
}

/* Add a new scalar to the selection, which has the value "start" before the nest. */
static const struct expr *add_symbol(const struct rewriter *r, struct selection *selection,
                                     const char *name, const struct expr *start)
{
    struct symbol *symbol = symbol_new(r->nest->program, name, start->type);
    const struct expr *variable = expr_variable(r->arena, symbol);

    g_ptr_array_add(selection->symbols, symbol);
    g_ptr_array_add(r->nest->locals, symbol);
    g_hash_table_add(r->nest->varying, symbol);
    g_ptr_array_add(selection->before,
                    stmt_assign(r->arena, r->nest->original->span, variable, start));
    return variable;
}

/* The value from before the nest loses every tie if later ones win, and else wins them all. */
static void add_stamp_keys(const struct rewriter *r, struct selection *selection, int depth)
{
    for (int d = 0; d < depth; d++)
        add_symbol(r, selection, "stamp",
                   expr_integer(r->arena, TYPE_INT8, selection->ties_win ? -INT64_MAX : INT64_MAX));
    selection->n_keys = selection->symbols->len;
}

static bool can_be_selected(const struct expr *target)
{
    return target->kind == EXPR_VARIABLE && target->type.base < TYPE_CHARACTER &&
           !(target->symbol->attributes & (ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE));
}

/* ---- Extremes with their places ---- */

bool selection_match_extreme(const struct stmt *test, struct extreme_test *match)
{
    if (test->kind != STMT_IF || test->orelse->len > 0)
        return false;

    const struct expr *condition = test->exprs[0];
    const bool is_negated = condition->kind == EXPR_OPERATOR && condition->op == OP_NOT;

    condition = is_negated ? condition->args[0] : condition;
    if (condition->kind != EXPR_OPERATOR || condition->op < OP_LT || condition->op > OP_GE ||
        condition->args[0]->type.base == TYPE_CHARACTER)
        return false;
    FOR_EACH (const struct stmt, update, test->body) {
        const int side = update->kind != STMT_ASSIGN                        ? -1
                         : expr_equal(condition->args[0], update->exprs[1]) ? 0
                                                                            : 1;

        if (side < 0 || !expr_equal(condition->args[side], update->exprs[1]) ||
            !expr_equal(condition->args[1 - side], update->exprs[0]))
            continue;
        *match =
            (struct extreme_test){update, ((condition->op >= OP_GT) == (side == 0)) == is_negated,
                                  (condition->op == OP_LE || condition->op == OP_GE) != is_negated};
        return true;
    }
    return false;
}

/* Such as place(2), for which a scalar can stand while the nest runs. */
static bool is_fixed_element(const struct nest *nest, const struct expr *target)
{
    if (target->kind != EXPR_INDEX || target->args[0]->kind != EXPR_VARIABLE ||
        target->type.base >= TYPE_CHARACTER)
        return false;

    const struct symbol *array = target->args[0]->symbol;

    for (int a = 0; a < array->rank; a++) {
        const struct expr *subscript = target->args[a + 1];

        if (array->shape != SHAPE_EXPLICIT || symbol_constant_extent(array, a) < 0 ||
            subscript->kind != EXPR_INTEGER || subscript->integer < array->lower[a]->integer ||
            subscript->integer > array->upper[a]->integer)
            return false;
    }
    return !array->mapping && !symbol_has_other_names(array) &&
           !g_ptr_array_find(nest->locals, array, NULL);
}

/* Whether nothing names the target of "update" but the test and its assignments to other elements.
 */
static bool is_only_use(const struct rewriter *r, const struct stmt *test,
                        const struct stmt *update, bool is_key)
{
    const struct symbol *symbol = expr_base(update->exprs[0]);
    int n_expected = is_key ? 2 : 1;

    FOR_EACH (const struct stmt, other, test->body)
        n_expected += other->kind == STMT_ASSIGN && expr_base(other->exprs[0]) == symbol &&
                      !expr_equal(other->exprs[0], update->exprs[0]);
    return census_take(r->whole, 0, r->whole->len, symbol).n_mentions == n_expected;
}

static bool can_select(const struct rewriter *r, const struct stmt *test, const struct stmt *key)
{
    FOR_EACH (const struct stmt, update, test->body)
        if (update->kind != STMT_ASSIGN || expr_has_call(update->exprs[1]) ||
            !(can_be_selected(update->exprs[0]) ||
              (update != key && is_fixed_element(r->nest, update->exprs[0]))) ||
            !is_only_use(r, test, update, update == key))
            return false;
    return key->exprs[0]->type.kind <= (int)sizeof(double);
}

static void select_extreme(struct rewriter *r, GPtrArray *stmts, guint position,
                           const struct stamp *stamp)
{
    const struct stmt *test = stmts->pdata[position];
    struct extreme_test match;

    if (!selection_match_extreme(test, &match) || !can_select(r, test, match.update))
        return;

    struct selection *selection = selection_new(r, match.is_min, match.ties_win);
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    g_ptr_array_add(selection->symbols, match.update->exprs[0]->symbol);
    g_ptr_array_add(values, (void *)match.update->exprs[1]);
    add_stamp_keys(r, selection, stamp->depth);
    for (int d = 0; d < stamp->depth; d++)
        g_ptr_array_add(values,
                        (void *)(match.ties_win ? stamp->keys[d]
                                                : expr_unary(r->arena, OP_NEGATE, stamp->keys[d])));
    FOR_EACH (const struct stmt, update, test->body) {
        if (update == match.update)
            continue;

        const struct expr *target = update->exprs[0];

        if (target->kind == EXPR_VARIABLE)
            g_ptr_array_add(selection->symbols, target->symbol);
        else
            stmts_add_assign(r->arena, selection->after, update, target,
                             add_symbol(r, selection, expr_base(target)->name, target));
        g_ptr_array_add(values, (void *)update->exprs[1]);
    }
    r->n_stamped++;

    /* Most values fall short, which spares them the comparison of stamps. */
    struct stmt *reaches = stmt_if(r->arena, test->span,
                                   expr_binary(r->arena, match.is_min ? OP_LE : OP_GE,
                                               match.update->exprs[1], match.update->exprs[0]));

    g_ptr_array_add(reaches->body, selection_update(r->arena, selection, test->span,
                                                    (const struct expr **)values->pdata));
    stmts->pdata[position] = reaches;
}

/* ---- Last values ---- */

static bool assigns(const struct stmt *stmt, const struct symbol *symbol)
{
    return stmt->kind == STMT_ASSIGN && expr_base(stmt->exprs[0]) == symbol;
}

static void deepen_keys(struct rewriter *r, GPtrArray *stmts, guint position,
                        const struct stamp *stamp)
{
    if (assigns(stmts->pdata[position], r->copy))
        add_stamp_keys(r, r->selection, MAX(stamp->depth, 1) - (int)r->selection->n_keys);
}

static void select_last(struct rewriter *r, GPtrArray *stmts, guint position,
                        const struct stamp *stamp)
{
    const struct stmt *stmt = stmts->pdata[position];
    const struct expr *values[MAX_LOOP_DEPTH + 1] = {0};
    const int n_keys = (int)r->selection->n_keys;

    if (!assigns(stmt, r->copy))
        return;
    for (int d = 0; d < n_keys; d++)
        values[d] = d < stamp->depth ? stamp->keys[d] : expr_integer(r->arena, TYPE_INT8, 0);
    values[n_keys] = stmt->exprs[0];
    r->n_stamped++;
    g_ptr_array_insert(stmts, (int)position + 1,
                       selection_update(r->arena, r->selection, stmt->span, values));
}

static void select_output(struct rewriter *r, struct symbol *output)
{
    struct nest *nest = r->nest;

    if (r->whole->len != 1 || !can_be_selected(expr_variable(r->arena, output)))
        return;
    r->copy = symbol_new(nest->program, output->name, output->type);
    r->selection = selection_new(r, false, true);
    g_ptr_array_add(nest->locals, r->copy);
    g_hash_table_add(nest->varying, r->copy);
    stmt_rename(r->arena, r->whole->pdata[0], output, r->copy);
    locals_rename(r->arena, nest->locals, output, r->copy);
    r->visit = deepen_keys;
    walk(r, r->whole, (struct stamp){0});
    g_ptr_array_add(r->selection->symbols, output);
    r->visit = select_last;
    walk(r, r->whole, (struct stamp){0});
}

void selections_find(struct nest *nest, GPtrArray *stmts, const GPtrArray *outputs)
{
    struct rewriter r = {nest, nest->sets->arena, stmts, .visit = select_extreme};

    walk(&r, stmts, (struct stamp){0});
    FOR_EACH (struct symbol, output, outputs)
        select_output(&r, output);
}
