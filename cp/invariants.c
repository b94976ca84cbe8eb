/* Moving invariant integers out of loops over distributed data. */
#include "cp/invariants.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "sets/affine.h"

struct capturer {
    struct program *program;
    struct arena *arena;
    const struct effects *effects;
    struct procedure *procedure;
    struct affine_space anywhere; /* in which nothing varies */
    GPtrArray *indices; /* struct symbol: of the enclosing loops, from a distributed one inwards */

    /* Of the loop in hand: */
    const struct stmt *loop;
    GPtrArray *before;
    GHashTable *captured; /* struct expr -> the variable that holds it */
    GHashTable *changes;  /* struct symbol -> whether the loop may change it */
    const struct expr *guard;
};

static bool is_fixed(struct capturer *c, const struct expr *expr)
{
    void *changes = NULL;

    if (expr && expr->kind == EXPR_VARIABLE) {
        if (!g_hash_table_lookup_extended(c->changes, expr->symbol, NULL, &changes)) {
            changes = GINT_TO_POINTER(effects_may_write(c->effects, c->loop, expr->symbol) ||
                                      (expr->symbol->attributes & ATTR_VOLATILE));
            g_hash_table_insert(c->changes, expr->symbol, changes);
        }
        return !changes;
    }
    for (int a = 0; expr && a < expr->n_args; a++)
        if (!is_fixed(c, expr->args[a]))
            return false;
    return true;
}

static bool may_trap_itself(const struct expr *expr)
{
    return expr_base(expr) || (expr->kind == EXPR_OPERATOR && expr->op == OP_DIVIDE) ||
           expr_is_intrinsic(expr, INTRINSIC_MOD) || expr_is_intrinsic(expr, INTRINSIC_MODULO);
}

/* A periodic subscript is better left to the nest around it, which splits it into cases. */
static bool is_periodic(const struct capturer *c, const struct expr *expr)
{
    if (expr_is_intrinsic(expr, INTRINSIC_MOD) || expr_is_intrinsic(expr, INTRINSIC_MODULO))
        FOR_EACH (const struct symbol, index, c->indices)
            if (expr_mentions(expr->args[0], index))
                return true;
    return false;
}

static const struct expr *capture(const struct expr *expr, void *user)
{
    struct capturer *c = user;

    /* Only one side of these may be meant to be computed. */
    if (expr_is_class(expr, CLASS_INQUIRY) || expr_is_intrinsic(expr, INTRINSIC_MERGE) ||
        (expr->kind == EXPR_OPERATOR && (expr->op == OP_AND || expr->op == OP_OR)))
        return expr;
    if (expr->type.base != TYPE_INTEGER || expr->rank > 0 || !may_trap_itself(expr) ||
        affine_is_invariant(&c->anywhere, expr) || expr_has_call(expr) || !is_fixed(c, expr))
        return NULL;

    const struct expr *variable = g_hash_table_lookup(c->captured, expr);
    const struct expr *otherwise = variable ? variable : expr_zero(c->arena, expr->type);

    if (!variable) {
        variable = block_add_local(c->program, procedure_outer_block(c->program, c->procedure),
                                   expr_base(expr) ? expr_base(expr)->name : "fixed", expr->type);
        g_hash_table_insert(c->captured, (void *)expr, (void *)variable);
    }

    const struct stmt *last = c->before->len ? c->before->pdata[c->before->len - 1] : NULL;
    const struct expr *value = expr_merge(c->arena, expr, otherwise, c->guard);

    if (!last || !expr_equal(last->exprs[1], value))
        stmts_add_assign(c->arena, c->before, c->loop, variable, value);
    return variable;
}

static const struct expr *capture_unless_periodic(const struct expr *expr, void *user)
{
    return is_periodic(user, expr) ? NULL : capture(expr, user);
}

static const struct expr *capture_in_subscripts(const struct expr *expr, void *user)
{
    struct capturer *c = user;

    if (expr_is_intrinsic(expr, INTRINSIC_MERGE))
        return expr;
    if (expr->kind != EXPR_INDEX || expr->args[0]->kind != EXPR_VARIABLE ||
        !expr->args[0]->symbol->mapping)
        return NULL;

    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 1; a < expr->n_args; a++)
        subscripts[a - 1] = expr_rewrite(c->arena, expr->args[a], capture_unless_periodic, c);
    return expr_at(c->arena, expr_index(c->arena, expr->args[0], subscripts), expr->span);
}

static bool find_obstacle(struct stmt *stmt, void *is_found)
{
    if (stmt->kind == STMT_GOTO || stmt->kind == STMT_LABEL || stmt->kind == STMT_STOP)
        *(bool *)is_found = true;
    return true;
}

static void capture_in_stmt(struct capturer *c, struct stmt *stmt);

/* The statements run only where "condition" holds. They are left as they are if that changes. */
static void capture_under(struct capturer *c, const GPtrArray *stmts, const struct expr *condition)
{
    const struct expr *outer = c->guard;
    bool may_be_skipped = false;

    if (condition && !(is_fixed(c, condition) && affine_is_invariant(&c->anywhere, condition)))
        return;
    c->guard = condition ? expr_binary(c->arena, OP_AND, outer, condition) : outer;
    FOR_EACH (struct stmt, stmt, stmts) {
        if (!may_be_skipped)
            capture_in_stmt(c, stmt);
        stmt_walk(stmt, find_obstacle, &may_be_skipped);
    }
    c->guard = outer;
}

/* A loop whose bounds change is taken to have some iterations. */
static const struct expr *has_iterations(struct capturer *c, const struct stmt *loop)
{
    const struct expr *step = loop->exprs[3];
    const struct expr *test =
        expr_binary(c->arena, step->kind == EXPR_INTEGER && step->integer < 0 ? OP_GE : OP_LE,
                    loop->exprs[1], loop->exprs[2]);

    return step->kind == EXPR_INTEGER && is_fixed(c, test) ? test : NULL;
}

static void capture_in_stmt(struct capturer *c, struct stmt *stmt)
{
    const bool is_header = stmt->kind == STMT_DO || stmt->kind == STMT_IF;

    for (int e = stmt->kind == STMT_DO;
         (is_header || stmt->kind == STMT_ASSIGN) && e < stmt->n_exprs; e++)
        stmt->exprs[e] =
            expr_rewrite(c->arena, stmt->exprs[e], is_header ? capture : capture_in_subscripts, c);
    if (stmt->kind == STMT_DO) {
        capture_under(c, stmt->body, has_iterations(c, stmt));
    } else if (stmt->kind == STMT_IF) {
        capture_under(c, stmt->body, stmt->exprs[0]);
        capture_under(c, stmt->orelse, expr_unary(c->arena, OP_NOT, stmt->exprs[0]));
    } else if (stmt->kind == STMT_BLOCK && !stmt->is_fallback) {
        FOR_EACH (struct symbol, local, stmt->locals)
            g_hash_table_insert(c->changes, local, GINT_TO_POINTER(true));
        capture_under(c, stmt->body, NULL);
    }
}

static void capture_in_list(struct capturer *c, GPtrArray *stmts)
{
    for (guint s = 0; stmts && s < stmts->len; s++) {
        struct stmt *stmt = stmts->pdata[s];

        if (stmt->kind == STMT_IO || stmt->is_fallback || !stmt_mentions_mapped(stmt))
            continue;
        if (stmt->kind == STMT_DO) {
            c->loop = stmt;
            g_hash_table_remove_all(c->captured);
            g_hash_table_remove_all(c->changes);
            capture_in_stmt(c, stmt);
            while (c->before->len > 0)
                g_ptr_array_insert(stmts, (int)s++, g_ptr_array_steal_index(c->before, 0));
        }

        const guint n_indices = c->indices->len;

        if (stmt->kind == STMT_DO &&
            (n_indices > 0 || nest_steered_axes(stmt) & STEERS_DISTRIBUTED))
            g_ptr_array_add(c->indices, stmt->exprs[0]->symbol);
        capture_in_list(c, stmt->body);
        capture_in_list(c, stmt->orelse);
        g_ptr_array_set_size(c->indices, (int)n_indices);
    }
}

void invariants_capture(struct program *program, struct sets *sets, const struct effects *effects,
                        struct procedure *procedure)
{
    g_autoptr(GHashTable) nothing = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) captured = g_hash_table_new(expr_hash, expr_equal);
    g_autoptr(GHashTable) changes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    struct capturer c = {program,
                         program->arena,
                         effects,
                         procedure,
                         {sets, 0, NULL, nothing},
                         .indices = indices,
                         .before = before,
                         .captured = captured,
                         .changes = changes,
                         .guard = expr_logical(program->arena, true)};

    capture_in_list(&c, procedure_outer_block(program, procedure)->body);
}
