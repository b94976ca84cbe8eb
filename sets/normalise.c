/* Rewriting a copy of a nest into the shape that the sets describe best. */
#include "sets/normalise.h"

#include "hpf/ir/build.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/copies.h"
#include "hpf/opt/edit.h"
#include "sets/sections.h"
#include "sets/selection.h"

/* A statement is split at most this many times over. */
enum { MAX_SPLITS = 4 };

struct normaliser {
    struct nest *nest;
    struct arena *arena;
    struct symbol *iterators[MAX_LOOP_DEPTH];
    struct affine_space space;
    GHashTable *sizes;   /* struct symbol: temporaries -> the invariant that they get, or NULL */
    bool has_cases_left; /* a statement has more than MAX_SPLITS allows */
};

/* ---- What varies ---- */

static bool note_written_actuals(const struct expr *expr, void *user)
{
    struct nest *nest = user;
    const bool is_intrinsic_call =
        expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class >= CLASS_IMPURE;

    if (expr->kind != EXPR_CALL && !is_intrinsic_call)
        return false;
    for (int a = is_intrinsic_call ? 0 : 1; a < expr->n_args; a++)
        if (expr->args[a] && expr_base(expr->args[a]) &&
            effects_writes_argument(nest->effects, expr, a))
            g_hash_table_add(nest->varying, expr_base(expr->args[a]));
    return false;
}

static bool note_written(struct stmt *stmt, void *user)
{
    struct nest *nest = user;

    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO)
        g_hash_table_add(nest->varying, expr_base(stmt->exprs[0]));
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CALL)
        expr_walk(stmt->exprs[stmt->n_exprs - 1], note_written_actuals, nest);
    return true;
}

/* ---- Cases of a subscript ---- */

/* "expr" is "value" where "condition" holds, and "otherwise" elsewhere. */
struct choice {
    struct normaliser *normaliser;
    const struct expr *expr, *condition, *value, *otherwise;
    GPtrArray *settled; /* expressions that are not to be split again */
};

static const struct expr *within(struct arena *arena, const struct expr *value,
                                 const struct expr *first, const struct expr *end)
{
    return expr_binary(arena, OP_AND, expr_binary(arena, OP_GE, value, first),
                       expr_binary(arena, OP_LT, value, end));
}

/* mod(x, n) is x - k * n where k * n <= x < (k + 1) * n. Periodic subscripts have k = 0 or 1, and
 * under MODULO also k = -1.
 */
static void choose_period(struct choice *choice, const struct expr *expr, int n_tried)
{
    static const int periods[] = {0, 1, -1};
    struct arena *arena = choice->normaliser->arena;
    const struct expr *x = expr->args[0], *n = expr->args[1];

    if (n_tried >= (expr->intrinsic == INTRINSIC_MOD ? 2 : 3))
        return;

    const struct expr *start =
        expr_binary(arena, OP_MULTIPLY, expr_integer(arena, n->type, periods[n_tried]), n);

    choice->condition = within(arena, x, start, expr_binary(arena, OP_ADD, start, n));
    choice->value = expr_binary(arena, OP_SUBTRACT, x, start);
    choice->otherwise = expr;
}

static bool find_choice_in_subscript(const struct expr *expr, void *user)
{
    struct choice *choice = user;
    const struct affine_space *space = &choice->normaliser->space;
    struct arena *arena = choice->normaliser->arena;
    int n_tried = 0;

    if (choice->expr || expr->kind != EXPR_INTRINSIC || affine_is_invariant(space, expr))
        return !choice->expr;
    FOR_EACH (const struct expr, settled, choice->settled)
        n_tried += expr_equal(settled, expr);
    choice->condition = NULL;
    choice->value = expr->args[0];
    choice->otherwise = expr->n_args > 1 ? expr->args[1] : NULL;
    if (expr->intrinsic == INTRINSIC_MERGE)
        choice->condition = expr->args[2];
    else if ((expr->intrinsic == INTRINSIC_MAX || expr->intrinsic == INTRINSIC_MIN) &&
             expr->n_args == 2)
        choice->condition = expr_binary(arena, expr->intrinsic == INTRINSIC_MAX ? OP_GE : OP_LE,
                                        choice->value, choice->otherwise);
    else if (expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO)
        choose_period(choice, expr, n_tried);

    isl_set *where = choice->condition ? affine_condition(space, choice->condition) : NULL;

    if (where)
        choice->expr = expr;
    isl_set_free(where);
    return !choice->expr;
}

static bool find_choice(const struct expr *expr, void *user)
{
    if (expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE &&
        expr->args[0]->symbol->mapping)
        for (int a = 1; a < expr->n_args; a++)
            if (!(expr->args[0]->symbol->mapping->component_axes >> (a - 1) & 1))
                expr_walk(expr->args[a], find_choice_in_subscript, user);
    return true;
}

struct replacement {
    const struct expr *old, *new;
};

static const struct expr *replace(const struct expr *expr, void *user)
{
    const struct replacement *replacement = user;

    return expr_equal(expr, replacement->old) ? replacement->new : NULL;
}

static struct stmt *split_cases(struct normaliser *n, struct stmt *stmt, GPtrArray *settled)
{
    struct choice choice = {.normaliser = n, .settled = settled};

    stmt_walk_exprs(stmt, find_choice, &choice);
    n->has_cases_left = n->has_cases_left || (choice.expr && settled->len >= MAX_SPLITS);
    if (!choice.expr || settled->len >= MAX_SPLITS)
        return stmt;

    struct program *program = n->nest->program;
    struct stmt *test = stmt_if(n->arena, stmt->span, choice.condition);
    struct stmt *body =
        stmt_copy(program, stmt, replace, &(struct replacement){choice.expr, choice.value});
    struct stmt *orelse =
        stmt_copy(program, stmt, replace, &(struct replacement){choice.expr, choice.otherwise});

    g_ptr_array_add(settled, (void *)choice.expr);
    g_ptr_array_add(test->body, split_cases(n, body, settled));
    g_ptr_array_add(test->orelse, split_cases(n, orelse, settled));
    g_ptr_array_set_size(settled, (int)settled->len - 1);
    return test;
}

static struct stmt *split_stmt(struct normaliser *n, struct stmt *stmt)
{
    g_autoptr(GPtrArray) settled = g_ptr_array_new();

    n->has_cases_left = false;
    return split_cases(n, stmt, settled);
}

struct fetcher {
    struct normaliser *normaliser;
    const struct stmt *stmt;
    GHashTable *fetched; /* struct expr -> the variable that holds it */
    GPtrArray *result;
};

static const struct expr *fetch(const struct expr *expr, void *user)
{
    const struct fetcher *f = user;
    struct nest *nest = f->normaliser->nest;
    g_autoptr(GPtrArray) settled = g_ptr_array_new();
    struct choice choice = {.normaliser = f->normaliser, .settled = settled};

    /* Only one side of these may be meant to be computed, and a target may be a reduction's. */
    if (expr->kind == EXPR_CALL || expr_is_intrinsic(expr, INTRINSIC_MERGE) ||
        (expr->kind == EXPR_OPERATOR && (expr->op == OP_AND || expr->op == OP_OR)) ||
        expr_is_class(expr, CLASS_INQUIRY) ||
        (f->stmt->kind == STMT_ASSIGN && expr_equal(expr, f->stmt->exprs[0])))
        return expr;
    if (expr->kind != EXPR_INDEX || expr->rank > 0 || expr->type.base > TYPE_LOGICAL)
        return NULL;
    find_choice(expr, &choice);
    if (choice.expr && !g_hash_table_contains(f->fetched, expr)) {
        struct symbol *local = symbol_new(nest->program, expr_base(expr)->name, expr->type);
        const struct expr *variable = expr_variable(f->normaliser->arena, local);

        g_ptr_array_add(nest->locals, local);
        g_hash_table_add(nest->varying, local);
        g_hash_table_insert(f->fetched, (void *)expr, (void *)variable);
        g_ptr_array_add(f->result,
                        split_stmt(f->normaliser, stmt_assign(f->normaliser->arena, f->stmt->span,
                                                              variable, expr)));
    }
    return g_hash_table_lookup(f->fetched, expr);
}

/* Read each element that has cases into a scalar first, so that the cases add up and do not
 * multiply. The scalars' statements go to "result".
 */
static void fetch_cases(struct normaliser *n, struct stmt *stmt, GPtrArray *result)
{
    g_autoptr(GHashTable) fetched = g_hash_table_new(expr_hash, expr_equal);
    const struct expr **value = &stmt->exprs[stmt->n_exprs - 1];

    *value = expr_rewrite(n->arena, *value, fetch, &(struct fetcher){n, stmt, fetched, result});
}

static struct stmt *split_assignment(struct normaliser *n, struct stmt *stmt, GPtrArray *result)
{
    struct stmt *split = split_stmt(n, stmt);

    if (!n->has_cases_left)
        return split;
    fetch_cases(n, stmt, result);
    return split_stmt(n, stmt);
}

/* ---- Running extremes ---- */

/* Whether only one iteration is likely to use the element. */
static bool is_own_element(const struct normaliser *n, const struct expr *target)
{
    bool is_own = expr_base(target)->mapping;

    while (is_own && target->n_args > 0 && target->args[0]->kind != EXPR_VARIABLE)
        target = target->args[0];
    for (int a = 1; is_own && a < target->n_args; a++) {
        isl_pw_aff *subscript = affine_value(&n->space, target->args[a]);

        is_own = subscript != NULL;
        isl_pw_aff_free(subscript);
    }
    return is_own;
}

static struct stmt *as_extreme(const struct normaliser *n, struct stmt *test)
{
    struct arena *arena = n->arena;
    struct extreme_test match;

    if (test->body->len != 1 || !selection_match_extreme(test, &match) ||
        is_own_element(n, match.update->exprs[0]))
        return test;

    const struct expr *target = match.update->exprs[0];

    return stmt_assign(arena, test->span, target,
                       expr_intrinsic(arena, match.is_min ? INTRINSIC_MIN : INTRINSIC_MAX,
                                      target->type, 2, match.update->exprs));
}

/* ---- Blocks ---- */

static void note_size(struct normaliser *n, const struct stmt *stmt)
{
    const struct expr *target = stmt->exprs[0], *value = stmt->exprs[1];

    if (target->kind != EXPR_VARIABLE || target->type.base != TYPE_INTEGER ||
        !(target->symbol->attributes & ATTR_TEMPORARY))
        return;
    if (!affine_is_invariant(&n->space, value) ||
        (g_hash_table_contains(n->sizes, target->symbol) &&
         !expr_equal(g_hash_table_lookup(n->sizes, target->symbol), value)))
        value = NULL;
    g_hash_table_insert(n->sizes, target->symbol, (void *)value);
}

/* An automatic array that has the same size in each iteration can then be made once. */
static void settle_size(const struct expr **bound, void *sizes)
{
    if (*bound && (*bound)->kind == EXPR_VARIABLE && g_hash_table_lookup(sizes, (*bound)->symbol))
        *bound = g_hash_table_lookup(sizes, (*bound)->symbol);
}

static bool must_stay_whole(const struct nest *nest, const struct stmt *block)
{
    FOR_EACH (const struct symbol, local, nest->form == NEST_OPAQUE ? block->locals : NULL)
        if (!local->mapping && (local->initial || !nest_has_fixed_size(nest, local)))
            return true;
    return false;
}

/* Its locals become the nest's. Note where they begin. */
static void open_block(struct nest *nest, const struct stmt *block)
{
    struct stmt *first = block->body->len > 0 ? block->body->pdata[0] : NULL;
    GPtrArray *fresh = arena_list(nest->sets->arena);

    g_ptr_array_extend(nest->locals, block->locals, NULL, NULL);
    if (!first)
        return;
    FOR_EACH (struct symbol, local, block->locals)
        if (!local->initial)
            g_ptr_array_add(fresh, local);
    FOR_EACH (struct symbol, symbol, block->fresh)
        g_ptr_array_add(fresh, symbol);
    FOR_EACH (struct symbol, symbol, first->fresh)
        g_ptr_array_add(fresh, symbol);
    first->fresh = fresh;
}

/* ---- Jumps ---- */

struct reach {
    GHashTable *last_use; /* struct label -> 1 + the last position that holds it or a jump to it */
    guint position, end;
};

static bool note_last_use(struct stmt *stmt, void *user)
{
    struct reach *reach = user;

    if (stmt->kind == STMT_LABEL || stmt->kind == STMT_GOTO)
        g_hash_table_insert(reach->last_use, stmt->label, GUINT_TO_POINTER(reach->position + 1));
    return true;
}

static bool extend_reach(struct stmt *stmt, void *user)
{
    struct reach *reach = user;

    if (stmt->kind == STMT_LABEL || stmt->kind == STMT_GOTO)
        reach->end =
            MAX(reach->end, GPOINTER_TO_UINT(g_hash_table_lookup(reach->last_use, stmt->label)));
    return true;
}

/* Put a block around each run of statements that share a label. */
static GPtrArray *enclose_jumps(struct arena *arena, const GPtrArray *stmts)
{
    g_autoptr(GHashTable) last_use = g_hash_table_new(NULL, NULL);
    struct reach reach = {.last_use = last_use};
    GPtrArray *result = arena_list(arena);
    struct stmt *block = NULL;

    for (reach.position = 0; reach.position < stmts->len; reach.position++)
        stmt_walk(stmts->pdata[reach.position], note_last_use, &reach);
    FOR_EACH (struct stmt, stmt, stmts) {
        stmt_walk(stmt, extend_reach, &reach);
        if (!block && reach.end > stmt_index + 1) {
            block = stmt_new(arena, STMT_BLOCK, stmt->span, 0);
            g_ptr_array_add(result, block);
        }
        g_ptr_array_add(block ? block->body : result, stmt);
        if (reach.end <= stmt_index + 1)
            block = NULL;
    }
    return result;
}

struct labels {
    GPtrArray *defined, *jumps;
};

static bool collect_labels(struct stmt *stmt, void *user)
{
    const struct labels *labels = user;

    if (stmt->kind == STMT_LABEL)
        g_ptr_array_add(labels->defined, stmt->label);
    if (stmt->kind == STMT_GOTO)
        g_ptr_array_add(labels->jumps, stmt);
    return true;
}

static void refuse_exits(struct nest *nest, const GPtrArray *stmts)
{
    g_autoptr(GPtrArray) defined = g_ptr_array_new();
    g_autoptr(GPtrArray) jumps = g_ptr_array_new();

    stmts_walk(stmts, collect_labels, &(struct labels){defined, jumps});
    FOR_EACH (const struct stmt, jump, jumps)
        if (!g_ptr_array_find(defined, jump->label, NULL))
            nest_refuse(nest, "the jump at line %d leaves it early", jump->span.line);
}

/* ---- The walk ---- */

static GPtrArray *normalise_list(struct normaliser *n, const GPtrArray *stmts);

static void normalise_stmt(struct normaliser *n, struct stmt *stmt, GPtrArray *result)
{
    const bool is_loop = stmt->kind == STMT_DO && n->space.n_dims < MAX_LOOP_DEPTH;

    /* Inside a partitioned loop the copy of an argument is local, so it is not reported. */
    if (probe_args(stmt, COPY_PROBE))
        return;
    if (n->nest->form == NEST_OPAQUE)
        stmt = sections_copy(n->nest, stmt);
    if (stmt->kind == STMT_ASSIGN)
        note_size(n, stmt);
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        if (!local->mapping && symbol_is_simple(local) && n->nest->form != NEST_OPAQUE)
            symbol_visit_bounds(local, settle_size, n->sizes);
    if (stmt->kind == STMT_BLOCK && !must_stay_whole(n->nest, stmt)) {
        open_block(n->nest, stmt);
        FOR_EACH (struct stmt, inner, stmt->body)
            normalise_stmt(n, inner, result);
        return;
    }
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL) {
        if (local->mapping)
            nest_refuse(n->nest, "each iteration makes the distributed array '%s'", local->name);
        g_hash_table_add(n->nest->inner_only, local);
        g_hash_table_add(n->nest->varying, local);
    }
    if (stmt->kind == STMT_IF)
        stmt = as_extreme(n, stmt);
    if (is_loop)
        n->iterators[n->space.n_dims++] = stmt->exprs[0]->symbol;
    if (stmt->body)
        stmt->body = normalise_list(n, stmt->body);
    if (stmt->orelse)
        stmt->orelse = normalise_list(n, stmt->orelse);
    n->space.n_dims -= is_loop;
    if (stmt->kind == STMT_IF)
        fetch_cases(n, stmt, result);
    else if (stmt->kind == STMT_ASSIGN)
        stmt = split_assignment(n, stmt, result);
    g_ptr_array_add(result, stmt);
}

static GPtrArray *normalise_list(struct normaliser *n, const GPtrArray *stmts)
{
    g_autoptr(GPtrArray) flat = g_ptr_array_new();

    FOR_EACH (struct stmt, stmt, stmts)
        normalise_stmt(n, stmt, flat);
    return enclose_jumps(n->arena, flat);
}

GPtrArray *normalise_nest(struct nest *nest)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    struct normaliser n = {.nest = nest, .arena = nest->sets->arena, .sizes = sizes};
    g_autoptr(GPtrArray) copy = g_ptr_array_new();

    n.space = (struct affine_space){nest->sets, 0, n.iterators, nest->varying};
    g_ptr_array_add(copy, stmt_copy(nest->program, nest->original, NULL, NULL));
    stmts_walk(copy, note_written, nest);
    refuse_exits(nest, copy);
    return normalise_list(&n, copy);
}
