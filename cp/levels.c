/* Components never enter the sets, so a variable one may be any. The proof here is by the text:
 * each write shares the loop's index with every other reference to its array, or else is at another
 * level, and scalars are assigned before they are read.
 */
#include "cp/levels.h"

#include "cp/targets.h"
#include "hpf/ir/build.h"
#include "hpf/ir/mapping.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

enum { MOST_TESTS = 12 };

struct proof {
    struct arena *arena;
    const struct effects *effects;
    const GPtrArray *outer_targets; /* of the loop that the tests go before */
    GPtrArray *tests;               /* struct expr: that two levels differ */

    const struct expr *index;
    const GPtrArray *targets;
    GPtrArray *defined; /* struct symbol: the scalars that this iteration has surely assigned */
    bool holds;
};

static bool are_apart(struct proof *proof, const struct expr *write, const struct expr *other)
{
    const unsigned components = expr_base(write)->mapping->component_axes;

    for (int a = 1; a < write->n_args; a++)
        if (expr_equal(write->args[a], proof->index) && expr_equal(other->args[a], proof->index))
            return true;
    for (int a = 1; a < write->n_args; a++)
        if (write->args[a]->kind == EXPR_INTEGER && other->args[a]->kind == EXPR_INTEGER &&
            !expr_equal(write->args[a], other->args[a]))
            return true;
    for (int a = write->n_args - 1; a > 0; a--) {
        const struct expr *own = write->args[a], *level = other->args[a];

        if (!(components >> (a - 1) & 1) || expr_equal(own, level) ||
            !targets_leave_scalar(proof->effects, proof->outer_targets, own) ||
            !targets_leave_scalar(proof->effects, proof->outer_targets, level))
            continue;

        const struct expr *test =
            expr_binary(proof->arena, OP_NE, own, expr_convert(proof->arena, own->type, level));

        if (!g_ptr_array_find_with_equal_func(proof->tests, test, expr_equal, NULL))
            g_ptr_array_add(proof->tests, (void *)test);
        return true;
    }
    return false;
}

static bool check_reference(const struct expr *expr, void *user)
{
    struct proof *proof = user;
    const struct symbol *array = targets_mapped_array(expr);

    if (expr->kind == EXPR_VARIABLE && !targets_leave(proof->targets, expr))
        proof->holds = proof->holds && g_ptr_array_find(proof->defined, expr->symbol, NULL);
    FOR_EACH (const struct expr, write, array ? proof->targets : NULL)
        if (expr_base(write) == array)
            proof->holds =
                proof->holds && targets_mapped_array(write) && are_apart(proof, write, expr);
    for (int a = 1; array && a < expr->n_args; a++)
        expr_walk(expr->args[a], check_reference, proof);
    return proof->holds && !array;
}

static void check_stmts(struct proof *proof, const GPtrArray *stmts)
{
    const guint n_defined = proof->defined->len;

    FOR_EACH (const struct stmt, stmt, proof->holds ? stmts : NULL) {
        const bool defines = (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO) &&
                             stmt->exprs[0]->kind == EXPR_VARIABLE && stmt->exprs[0]->rank == 0;

        for (int e = defines; e < stmt->n_exprs; e++)
            expr_walk(stmt->exprs[e], check_reference, proof);
        if (defines)
            g_ptr_array_add(proof->defined, stmt->exprs[0]->symbol);
        check_stmts(proof, stmt->body);
        check_stmts(proof, stmt->orelse);
    }
    g_ptr_array_set_size(proof->defined, (int)n_defined);
}

/* Whether the loop is independent, given the tests, to which it adds. */
static bool prove(const struct proof *given, const struct stmt *loop)
{
    g_autoptr(GPtrArray) targets = targets_of(given->effects, loop);
    g_autoptr(GPtrArray) defined = g_ptr_array_new();
    const guint n_tests = given->tests->len;
    struct proof proof = {given->arena,
                          given->effects,
                          given->outer_targets,
                          given->tests,
                          loop->exprs[0],
                          targets,
                          defined,
                          true};

    g_ptr_array_add(defined, loop->exprs[0]->symbol);
    check_stmts(&proof, loop->body);
    if (!proof.holds)
        g_ptr_array_set_size(given->tests, (int)n_tests);
    return proof.holds;
}

static bool mark_if_independent(struct stmt *stmt, void *user)
{
    const struct proof *proof = user;

    if (stmt->kind != STMT_DO || stmt->independent || !prove(proof, stmt))
        return true;

    struct independent *clause = independent_new(proof->arena, stmt->span);

    stmt->independent = clause;
    return true;
}

static bool has_variable_level(const struct expr *expr)
{
    const struct symbol *array = targets_mapped_array(expr);

    for (int a = 0; array && a < array->rank; a++)
        if (array->mapping->component_axes >> a & 1 && expr->args[a + 1]->kind == EXPR_VARIABLE)
            return true;
    return false;
}

static bool find_variable_level(const struct expr *expr, void *is_found)
{
    *(bool *)is_found |= has_variable_level(expr);
    return true;
}

/* The IF with both versions, or NULL. */
static struct stmt *versions_of(struct program *program, const struct effects *effects,
                                struct stmt *loop)
{
    g_autoptr(GPtrArray) targets = targets_of(effects, loop);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    struct proof proof = {program->arena, effects, targets, .tests = tests};

    if (!targets || !prove(&proof, loop) || tests->len == 0)
        return NULL;

    struct stmt *copy = stmt_copy(program, loop, NULL, NULL);
    struct stmt *choice = stmt_like(program->arena, loop, STMT_IF, 1);

    stmt_walk(copy, mark_if_independent, &proof);
    FOR_EACH (const struct expr, test, tests)
        choice->exprs[0] =
            test_index ? expr_binary(program->arena, OP_AND, choice->exprs[0], test) : test;
    g_ptr_array_add(choice->body, copy);
    g_ptr_array_add(choice->orelse, loop);
    return tests->len <= MOST_TESTS ? choice : NULL;
}

static void search(struct program *program, const struct effects *effects, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        bool has_levels = false;

        if (stmt->kind == STMT_DO)
            stmt_walk_exprs(stmt, find_variable_level, &has_levels);

        struct stmt *choice =
            has_levels && !stmt->independent ? versions_of(program, effects, stmt) : NULL;

        if (choice) {
            stmts->pdata[stmt_index] = choice;
        } else if (stmt->kind != STMT_DO || (has_levels && !stmt->independent)) {
            search(program, effects, stmt->body);
            search(program, effects, stmt->orelse);
        }
    }
}

void levels_tell_apart(struct program *program, const struct effects *effects)
{
    FOR_EACH (const struct procedure, procedure, program->procedures)
        search(program, effects, procedure->body);
}
