/* Facts flow through each procedure in one pass over its text.
 *
 * A loop first forgets whatever its body changes. Procedures are visited twice: callees first, to
 * find what each leaves true of static variables, then callers first, to find what all the calls
 * of each have in common. Only the second visit changes statements.
 */
#include "hpf/opt/forward.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/jumps.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/substitute.h"

struct pass {
    struct program *program;
    struct arena *arena; /* the program's */
    struct effects *effects;
    loop_replacer *replace;
    GHashTable *tests;
    GHashTable *entries, *exits; /* struct call_node -> facts; "entries" on the second visit */
    struct changes changes;

    /* Of the procedure being visited */
    bool rewrites;
    bool is_tangled;      /* jumps enter constructs, so only facts that it never changes hold */
    GPtrArray *facts;     /* at the current point */
    GHashTable *pending;  /* label -> facts at the jumps to it so far */
    GHashTable *backward; /* the labels that later statements jump to */
    GPtrArray *indices;   /* of the enclosing loops; NULL for a STMT_LOOP */
    struct loop_context context;
    int n_fixed; /* enclosing I/O statements and fallback blocks, whose loops stay */
};

static void visit_list(struct pass *pass, GPtrArray *stmts);
static void visit_each(struct pass *pass, const GPtrArray *stmts, GPtrArray *out);

static GHashTable *fact_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, facts_free);
}

/* Meet "facts", which it takes, into those that "table" has for "key". */
static void meet_into(GHashTable *table, const void *key, GPtrArray *facts)
{
    GPtrArray *old = g_hash_table_lookup(table, key);

    g_hash_table_steal(table, key);
    g_hash_table_insert(table, (void *)key, facts_meet(old, facts));
}

static const struct expr *value_of(const struct pass *pass, const struct expr *expr)
{
    return substitute_value(&(struct substituter){pass->arena, pass->facts, ANY_DEPTH}, expr);
}

static void learn(struct pass *pass, const struct expr *key, const struct expr *value, int depth)
{
    if (!pass->is_tangled && fact_is_key(key))
        facts_add(pass->arena, pass->facts, key, value, depth);
}

static void forget_list(struct pass *pass, const GPtrArray *stmts)
{
    changes_reset(&pass->changes);
    access_visit_all(pass->effects, stmts, changes_note, &pass->changes);
    facts_forget(pass->arena, pass->facts, &pass->changes);
}

static void forget_stmt(struct pass *pass, const struct stmt *stmt)
{
    changes_reset(&pass->changes);
    access_visit(pass->effects, stmt, changes_note, &pass->changes);
    facts_forget(pass->arena, pass->facts, &pass->changes);
}

/* ---- Simple statements ---- */

static void visit_assignment(struct pass *pass, const struct stmt *stmt)
{
    const struct expr *target = stmt->exprs[0];
    const struct expr *value = fact_is_key(target) ? value_of(pass, stmt->exprs[1]) : NULL;

    forget_stmt(pass, stmt);
    if (!value || changes_affect(&pass->changes, value))
        return;
    if (substitute_is_free(value))
        learn(pass, target, value_of(pass, value), 0);
    else if (pass->context.in_nest && value->type.base == TYPE_REAL && substitute_is_cheap(value))
        learn(pass, target, value, (int)pass->indices->len + 1);
}

static const struct expr *allocated(const struct pass *pass, const struct expr *array)
{
    return expr_intrinsic(pass->arena, INTRINSIC_ALLOCATED, TYPE_BOOL, 1, &array);
}

static void learn_status(struct pass *pass, const struct expr *array, bool status)
{
    if (array->kind == EXPR_VARIABLE && array->rank > 0 &&
        (array->symbol->attributes & ATTR_ALLOCATABLE))
        learn(pass, allocated(pass, array), expr_logical(pass->arena, status), 0);
}

static void learn_bound(struct pass *pass, const struct expr *bound, const struct expr *value)
{
    if (bound->kind == EXPR_INTRINSIC && substitute_is_free(value) &&
        !changes_affect(&pass->changes, value))
        learn(pass, bound, expr_convert(pass->arena, bound->type, value), 0);
}

/* With STAT it may fail, which leaves the old bounds if there are any. */
static void visit_allocation(struct pass *pass, const struct stmt *stmt)
{
    const struct expr *array = stmt->exprs[0];
    bool is_sure = !stmt->exprs[1];
    bool is_variable = array->kind == EXPR_VARIABLE && array->rank > 0 &&
                       (array->symbol->attributes & ATTR_ALLOCATABLE);
    const struct expr *before = is_variable ? value_of(pass, allocated(pass, array)) : NULL;

    forget_stmt(pass, stmt);
    if (!is_variable)
        return;
    if (is_sure)
        learn_status(pass, array, stmt->kind == STMT_ALLOCATE);
    if (stmt->kind != STMT_ALLOCATE ||
        !(is_sure || (before->kind == EXPR_LOGICAL && !before->integer)))
        return;
    for (int axis = 0; axis < array->rank; axis++) {
        learn_bound(pass, expr_lower_bound(pass->arena, array, axis), stmt->exprs[2 + 2 * axis]);
        learn_bound(pass, expr_upper_bound(pass->arena, array, axis), stmt->exprs[3 + 2 * axis]);
    }
}

static void forget_actuals(struct pass *pass, GPtrArray *facts, const struct stmt *stmt)
{
    changes_reset(&pass->changes);
    access_visit_own(pass->effects, stmt, changes_note, &pass->changes);
    facts_forget(pass->arena, facts, &pass->changes);
}

/* A callee cannot tell which variables it changes through its dummies. */
static void visit_call(struct pass *pass, const struct stmt *stmt)
{
    const struct call_node *callee = call_graph_target(pass->effects->graph, stmt_call(stmt));
    const GPtrArray *left = g_hash_table_lookup(pass->exits, callee);

    if (pass->entries && callee && (callee->touches_mapped || pass->tests)) {
        GPtrArray *shared = facts_copy(pass->facts);

        forget_actuals(pass, shared, stmt);
        facts_keep_static(pass->arena, shared, &pass->changes);
        meet_into(pass->entries, callee, shared);
    }
    forget_stmt(pass, stmt);
    FOR_EACH (const struct fact, fact, left) {
        const struct expr *value = value_of(pass, fact->value);

        if (fact->depth == 0 && substitute_is_free(value))
            learn(pass, fact->key, value, 0);
    }
    forget_actuals(pass, pass->facts, stmt);
}

/* ---- Branches ---- */

static bool mentions_index(const struct pass *pass, const struct expr *expr)
{
    FOR_EACH (const struct symbol, index, pass->indices)
        if (index && expr_mentions(expr, index))
            return true;
    return false;
}

/* The facts "key = merge(...)" for the integers that a test of loop indices chooses between. */
static GPtrArray *chosen_values(struct pass *pass, const struct stmt *stmt,
                                const GPtrArray *if_true, const GPtrArray *if_false)
{
    enum { MAX_BRANCH_SIZE = 8 };
    GPtrArray *chosen = g_ptr_array_new();
    const struct expr *test = stmt->exprs[0];

    if (!if_true || !if_false || !pass->context.in_nest || !substitute_is_free(test) ||
        !mentions_index(pass, test) || stmt->body->len + stmt->orelse->len > MAX_BRANCH_SIZE)
        return chosen;
    changes_reset(&pass->changes);
    access_visit_all(pass->effects, stmt->body, changes_note, &pass->changes);
    access_visit_all(pass->effects, stmt->orelse, changes_note, &pass->changes);
    if (changes_affect(&pass->changes, test))
        return chosen;
    FOR_EACH (const struct fact, fact, if_true) {
        const struct fact *other = NULL;

        if (fact->key->type.base == TYPE_INTEGER && changes_affect(&pass->changes, fact->key))
            other = facts_find(if_false, fact->key);
        if (other && !expr_equal(fact->value, other->value))
            facts_add(pass->arena, chosen, fact->key,
                      expr_merge(pass->arena, fact->value, other->value, test), 0);
    }
    return chosen;
}

static void visit_if(struct pass *pass, struct stmt *stmt)
{
    GPtrArray *before = facts_copy(pass->facts);

    visit_list(pass, stmt->body);

    GPtrArray *if_true = pass->facts;

    pass->facts = before;
    visit_list(pass, stmt->orelse);

    g_autoptr(GPtrArray) chosen = chosen_values(pass, stmt, if_true, pass->facts);

    pass->facts = facts_meet(if_true, pass->facts);
    FOR_EACH (const struct fact, fact, chosen)
        if (substitute_is_free(fact->value))
            learn(pass, fact->key, fact->value, 0);
}

/* ---- Loops ---- */

/* Visit statements that may run any number of times, or stop short. */
static void visit_repeated(struct pass *pass, struct stmt *stmt)
{
    struct loop_context outer = pass->context;

    forget_stmt(pass, stmt);
    forget_list(pass, stmt->body);

    GPtrArray *invariant = stmt->kind == STMT_LOOP ? NULL : facts_copy(pass->facts);

    pass->context.in_nest |= stmt->kind == STMT_DO && (nest_steered_axes(stmt) & STEERS_NEST);
    pass->n_fixed += stmt->kind == STMT_IO;
    g_ptr_array_add(pass->indices, stmt->kind == STMT_DO ? expr_base(stmt->exprs[0]) : NULL);
    visit_list(pass, stmt->body);
    g_ptr_array_set_size(pass->indices, (gint)pass->indices->len - 1);
    pass->n_fixed -= stmt->kind == STMT_IO;
    pass->context = outer;
    facts_free(pass->facts);
    pass->facts = invariant;
}

static bool visit_replacement(struct pass *pass, const struct stmt *loop, GPtrArray *out)
{
    if (!pass->rewrites || !pass->replace || pass->n_fixed > 0 || pass->is_tangled)
        return false;

    struct loop_context outer = pass->context;
    GPtrArray *replacement = pass->replace(pass->program, loop, &pass->context);

    jumps_find_backward(replacement, pass->backward);
    visit_each(pass, replacement, out);
    pass->context = outer;
    return replacement != NULL;
}

/* ---- Blocks ---- */

/* A bound may become a constant, or a variable that the block leaves alone. */
static void simplify_bound(const struct expr **slot, void *user)
{
    const struct pass *pass = user;
    const struct expr *value = value_of(pass, *slot);

    if (value->kind == EXPR_INTEGER ||
        (value->kind == EXPR_VARIABLE && !changes_affect(&pass->changes, value)))
        *slot = value;
}

static bool find_user_variable(const struct expr *expr, void *found)
{
    if (expr->kind == EXPR_VARIABLE && !(expr->symbol->attributes & ATTR_TEMPORARY))
        *(bool *)found = true;
    return true;
}

/* A mapping may be evaluated later and elsewhere, so only its temporaries are trusted. */
static void simplify_mapping_part(const struct expr **slot, void *pass)
{
    bool may_change = false;

    expr_walk(*slot, find_user_variable, &may_change);
    if (!may_change && value_of(pass, *slot)->kind == EXPR_INTEGER)
        *slot = value_of(pass, *slot);
}

static void simplify_declarations(struct pass *pass, const struct stmt *block)
{
    bool has_changes = false;

    FOR_EACH (struct symbol, local, block->locals) {
        symbol_visit_mapping(local, simplify_mapping_part, pass);
        if (local->shape != SHAPE_EXPLICIT || local->type.length ||
            symbol_constant_size(local, INT64_MAX) >= 0)
            continue;
        if (!has_changes) {
            changes_reset(&pass->changes);
            access_visit_all(pass->effects, block->body, changes_note, &pass->changes);
            has_changes = true;
        }
        symbol_visit_bounds(local, simplify_bound, pass);
    }
}

static void forget_pending(void *label G_GNUC_UNUSED, void *facts, void *user)
{
    struct pass *pass = user;

    facts_forget(pass->arena, facts, &pass->changes);
}

static void visit_block(struct pass *pass, struct stmt *block)
{
    if (pass->rewrites)
        simplify_declarations(pass, block);
    FOR_EACH (struct symbol, local, block->locals)
        if (local->attributes & ATTR_ALLOCATABLE)
            learn_status(pass, expr_variable(pass->arena, local), false);
    pass->n_fixed += block->is_fallback;
    visit_list(pass, block->body);
    pass->n_fixed -= block->is_fallback;
    changes_reset(&pass->changes);
    FOR_EACH (struct symbol, local, block->locals)
        changes_note(local, NULL, ACCESS_WRITE | ACCESS_RESHAPE, &pass->changes);
    facts_forget(pass->arena, pass->facts, &pass->changes);
    g_hash_table_foreach(pass->pending, forget_pending, pass);
}

/* ---- Lists ---- */

static void visit_jump(struct pass *pass, const struct stmt *stmt)
{
    if (pass->is_tangled)
        return;
    if (stmt->kind == STMT_GOTO && !g_hash_table_contains(pass->backward, stmt->label))
        meet_into(pass->pending, stmt->label, pass->facts);
    else
        facts_free(pass->facts);
    pass->facts = NULL;
}

/* Visit a statement whose expressions are simplified, and add what becomes of it to "out". */
static void visit_simplified(struct pass *pass, struct stmt *stmt, GPtrArray *out)
{
    if (stmt->kind == STMT_IF && stmt->exprs[0]->kind == EXPR_LOGICAL && !pass->is_tangled) {
        visit_each(pass, stmt->exprs[0]->integer ? stmt->body : stmt->orelse, out);
        return;
    }
    if (stmt->kind == STMT_DO && visit_replacement(pass, stmt, out))
        return;
    if (stmt_call(stmt))
        visit_call(pass, stmt);
    else if (stmt->kind == STMT_ASSIGN)
        visit_assignment(pass, stmt);
    else if (stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE)
        visit_allocation(pass, stmt);
    else if (stmt->kind == STMT_IF)
        visit_if(pass, stmt);
    else if (stmt->kind == STMT_BLOCK)
        visit_block(pass, stmt);
    else if (stmt->kind == STMT_GOTO || stmt->kind == STMT_STOP)
        visit_jump(pass, stmt);
    else if (stmt->body)
        visit_repeated(pass, stmt);
    else
        forget_stmt(pass, stmt);
    if (out)
        g_ptr_array_add(out, stmt);
}

static void visit_stmt(struct pass *pass, struct stmt *stmt, GPtrArray *out)
{
    struct substituter substituter = {pass->arena, pass->facts, (int)pass->indices->len};
    g_autofree const struct expr **exprs = g_new(const struct expr *, stmt->n_exprs);
    struct stmt simplified = *stmt;

    for (int i = 0; i < stmt->n_exprs; i++)
        exprs[i] = substitute_operand(&substituter, stmt, i);
    if (pass->tests && pass->entries && stmt->kind == STMT_IF &&
        (exprs[0]->kind != EXPR_LOGICAL || exprs[0]->integer))
        g_hash_table_remove(pass->tests, stmt);
    simplified.exprs = exprs;
    for (int i = 0; pass->rewrites && i < stmt->n_exprs; i++)
        stmt->exprs[i] = exprs[i];
    visit_simplified(pass, pass->rewrites ? stmt : &simplified, out);
}

/* What holds at the start of "stmts" and all through them, if a jump goes back within them. */
static GPtrArray *facts_throughout(struct pass *pass, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind == STMT_LABEL && g_hash_table_contains(pass->backward, stmt->label)) {
            GPtrArray *start = facts_copy(pass->facts);

            forget_list(pass, stmts);

            GPtrArray *throughout = pass->facts;

            pass->facts = start;
            return throughout;
        }
    return NULL;
}

/* "out" is NULL unless the pass rewrites. Statements that are never reached are left out. */
static void visit_each(struct pass *pass, const GPtrArray *stmts, GPtrArray *out)
{
    GPtrArray *throughout = facts_throughout(pass, stmts);

    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_LABEL && g_hash_table_contains(pass->backward, stmt->label)) {
            facts_free(pass->facts);
            pass->facts = facts_copy(throughout);
        } else if (stmt->kind == STMT_LABEL) {
            pass->facts = facts_meet(pass->facts, g_hash_table_lookup(pass->pending, stmt->label));
            g_hash_table_steal(pass->pending, stmt->label);
        }
        if (pass->facts)
            visit_stmt(pass, stmt, out);
    }
    facts_free(throughout);
}

static void visit_list(struct pass *pass, GPtrArray *stmts)
{
    g_autoptr(GPtrArray) out = pass->rewrites ? g_ptr_array_new() : NULL;

    visit_each(pass, stmts, out);
    if (out) {
        g_ptr_array_set_size(stmts, 0);
        list_move(stmts, out, 0);
    }
}

/* ---- Procedures ---- */

/* Take the facts at the entry, and leave those at the exit in pass->facts. */
static void visit_procedure(struct pass *pass, const struct call_node *node, GPtrArray *entry)
{
    GPtrArray *body = node->procedure->body;

    pass->facts = entry;
    pass->is_tangled = jumps_enter_constructs(body);
    pass->context = (struct loop_context){false, 1};
    g_hash_table_remove_all(pass->backward);
    g_hash_table_remove_all(pass->pending);
    jumps_find_backward(body, pass->backward);
    if (pass->is_tangled)
        forget_list(pass, body);
    visit_list(pass, body);
}

static GPtrArray *initial_facts(struct pass *pass)
{
    pass->facts = g_ptr_array_new();
    pass->is_tangled = false;
    FOR_EACH (struct symbol, symbol, pass->program->statics) {
        const struct expr *variable = expr_variable(pass->arena, symbol);

        if (symbol->rank > 0)
            learn_status(pass, variable, false);
        else if (symbol->initial && expr_is_constant(symbol->initial) && !symbol->overlay &&
                 symbol->initial->type.base == symbol->type.base &&
                 symbol->initial->type.kind == symbol->type.kind)
            learn(pass, variable, symbol->initial, 0);
    }
    return pass->facts;
}

static GPtrArray *entry_facts(struct pass *pass, const struct call_node *node)
{
    const GPtrArray *shared = g_hash_table_lookup(pass->entries, node);

    if (node->procedure->is_main)
        return initial_facts(pass);
    return shared && !node->is_recursive && !node->is_exposed ? facts_copy(shared)
                                                              : g_ptr_array_new();
}

static void run(struct pass *pass)
{
    pass->arena = pass->program->arena;
    pass->effects = effects_new(pass->program);

    struct arena *scratch = pass->effects->arena;
    const GPtrArray *order = pass->effects->graph->order;

    pass->exits = arena_own(scratch, fact_table(), (GDestroyNotify)g_hash_table_unref);
    pass->pending = arena_own(scratch, fact_table(), (GDestroyNotify)g_hash_table_unref);
    pass->backward = edit_table(scratch);
    pass->indices = arena_list(scratch);
    pass->changes = (struct changes){.effects = pass->effects, .modes = edit_table(scratch)};
    FOR_EACH (const struct call_node, node, order)
        if (node->procedure && node->callers->len > 0) {
            visit_procedure(pass, node, g_ptr_array_new());
            facts_keep_static(pass->arena, pass->facts, &pass->changes);
            g_hash_table_insert(pass->exits, (void *)node, pass->facts);
        }
    pass->entries = arena_own(scratch, fact_table(), (GDestroyNotify)g_hash_table_unref);
    for (guint i = order->len; i-- > 0;) {
        const struct call_node *node = order->pdata[i];

        if (node->touches_mapped || (pass->tests && node->procedure)) {
            pass->rewrites = node->mentions_mapped && !pass->tests;
            visit_procedure(pass, node, entry_facts(pass, node));
            facts_free(pass->facts);
        }
    }
    effects_free(pass->effects);
}

void forward_simplify(struct program *program, loop_replacer *replace)
{
    run(&(struct pass){.program = program, .replace = replace});
}

void forward_refute(struct program *program, GHashTable *tests)
{
    run(&(struct pass){.program = program, .tests = tests});
}
