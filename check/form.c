/* Between checks and their forms, and the rewriting of forms that needs no sets. */
#include "check/form.h"

#include "hpf/ir/build.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"

static struct form *form_new(struct arena *arena, const struct form *model)
{
    struct form *form = ARENA_NEW(arena, struct form, 1);

    if (model)
        *form = *model;
    form->terms = arena_list(arena);
    return form;
}

/* Add the conjuncts of "condition", or of its negation. */
static void add_terms(struct arena *arena, GPtrArray *terms, const struct expr *condition,
                      bool holds)
{
    const bool is_operator = condition->kind == EXPR_OPERATOR;

    if (is_operator && (condition->op == OP_PARENTHESES || condition->op == OP_NOT)) {
        add_terms(arena, terms, condition->args[0], holds == (condition->op != OP_NOT));
    } else if (is_operator && condition->op == (holds ? OP_AND : OP_OR)) {
        add_terms(arena, terms, condition->args[0], holds);
        add_terms(arena, terms, condition->args[1], holds);
    } else {
        g_ptr_array_add(terms, (void *)(holds ? condition : expr_unary(arena, OP_NOT, condition)));
    }
}

const struct form *form_of(struct arena *arena, const struct stmt *check)
{
    const struct expr *call = check->exprs[0], *failure = call->args[CHECK_FAILURE];

    if (failure->kind == EXPR_LOGICAL && !failure->integer)
        return NULL;

    struct form *form = form_new(arena, NULL);

    add_terms(arena, form->terms, failure, true);
    form->values = arena_list(arena);
    for (int v = CHECK_VALUES; v < call->n_args; v++)
        g_ptr_array_add(form->values, (void *)call->args[v]);
    return form;
}

const struct expr *form_fault(const struct form *form)
{
    return form->terms->pdata[form->terms->len - 1];
}

static bool have_same_loops(const struct form *a, const struct form *b)
{
    if (!a->loops || !b->loops || a->loops->len != b->loops->len)
        return !a->loops && !b->loops;
    FOR_EACH (const struct stmt, loop, a->loops)
        for (int e = 0; e < loop->n_exprs; e++)
            if (!expr_equal(loop->exprs[e], ((struct stmt *)b->loops->pdata[loop_index])->exprs[e]))
                return false;
    return true;
}

bool form_implies(const struct form *a, const struct form *b)
{
    if (!expr_equal(form_fault(a), form_fault(b)))
        return false;
    FOR_EACH (const struct expr, term, b->terms)
        if (!g_ptr_array_find_with_equal_func(a->terms, term, expr_equal, NULL))
            return false;
    return have_same_loops(a, b);
}

static bool any_passes(const GPtrArray *exprs, expr_test *test, const void *user)
{
    FOR_EACH (const struct expr, expr, exprs)
        if (test(expr, user))
            return true;
    return false;
}

static bool any_header_passes(const GPtrArray *loops, expr_test *test, const void *user)
{
    FOR_EACH (const struct stmt, loop, loops)
        for (int e = 1; e < loop->n_exprs; e++)
            if (test(loop->exprs[e], user))
                return true;
    return false;
}

bool form_has(const struct form *form, expr_test *test, const void *user)
{
    return any_passes(form->terms, test, user) || any_passes(form->values, test, user) ||
           any_header_passes(form->loops, test, user);
}

const struct form *form_without(struct arena *arena, const struct form *form, expr_test *test,
                                const void *user)
{
    if (test(form_fault(form), user) || form->loops)
        return NULL;

    struct form *weaker = form_new(arena, NULL);

    FOR_EACH (struct expr, term, form->terms)
        if (!test(term, user))
            g_ptr_array_add(weaker->terms, term);
    return weaker;
}

const struct form *form_under(struct arena *arena, const struct form *form,
                              const struct expr *condition)
{
    struct form *guarded = form_new(arena, form);

    add_terms(arena, guarded->terms, condition, true);
    FOR_EACH (struct expr, term, form->terms)
        if (term == form_fault(form) ||
            !g_ptr_array_find_with_equal_func(guarded->terms, term, expr_equal, NULL))
            g_ptr_array_add(guarded->terms, term);
    return guarded;
}

static GPtrArray *substituted(struct arena *arena, const GPtrArray *exprs,
                              const struct symbol *symbol, const struct expr *value)
{
    GPtrArray *results = arena_list(arena);

    FOR_EACH (const struct expr, expr, exprs)
        g_ptr_array_add(results, (void *)expr_substitute(arena, expr, symbol, value));
    return results;
}

const struct form *form_substitute(struct arena *arena, const struct form *form,
                                   const struct symbol *symbol, const struct expr *value)
{
    struct form *result = ARENA_NEW(arena, struct form, 1);

    result->terms = substituted(arena, form->terms, symbol, value);
    result->values = substituted(arena, form->values, symbol, value);
    result->loops = form->loops ? arena_list(arena) : NULL;
    FOR_EACH (const struct stmt, loop, form->loops) {
        struct stmt *header = stmt_new(arena, STMT_DO, loop->span, loop->n_exprs);

        for (int e = 0; e < loop->n_exprs; e++)
            header->exprs[e] = expr_substitute(arena, loop->exprs[e], symbol, value);
        g_ptr_array_add(result->loops, header);
    }
    return result;
}

const struct form *form_iterate(struct arena *arena, const struct form *form,
                                const struct stmt *loop, struct symbol *index)
{
    struct form *result = ARENA_NEW(arena, struct form, 1);

    *result = *form_substitute(arena, form, loop->exprs[0]->symbol, expr_variable(arena, index));
    if (!result->loops)
        result->loops = arena_list(arena);
    g_ptr_array_add(result->loops, stmt_do(arena, loop->span, index, loop->exprs[1], loop->exprs[2],
                                           loop->exprs[3]));
    return result;
}

/* ---- Statements ---- */

struct conjunction {
    struct arena *arena;
    GPtrArray *terms;
    const struct expr *all;
};

static void conjoin(struct conjunction *c, const struct expr *term)
{
    if (g_ptr_array_find_with_equal_func(c->terms, term, expr_equal, NULL))
        return;
    g_ptr_array_add(c->terms, (void *)term);
    c->all = expr_binary(c->arena, OP_AND, c->all, term);
}

/* A check may stand where the program would not use an absent or unallocated object. */
static bool require_object(const struct expr *expr, void *user)
{
    struct conjunction *c = user;
    const bool asks_status = expr_is_intrinsic(expr, INTRINSIC_ALLOCATED) ||
                             expr_is_intrinsic(expr, INTRINSIC_ASSOCIATED);
    const struct expr *object = asks_status ? expr->args[0] : expr;

    if (object->kind != EXPR_VARIABLE)
        return !expr_is_intrinsic(expr, INTRINSIC_PRESENT);

    const unsigned attributes = object->symbol->attributes;

    if (attributes & ATTR_OPTIONAL)
        conjoin(c, expr_intrinsic(c->arena, INTRINSIC_PRESENT, TYPE_BOOL, 1, &object));
    if (!asks_status && attributes & (ATTR_ALLOCATABLE | ATTR_POINTER))
        conjoin(c, expr_intrinsic(c->arena,
                                  attributes & ATTR_POINTER ? INTRINSIC_ASSOCIATED
                                                            : INTRINSIC_ALLOCATED,
                                  TYPE_BOOL, 1, &object));
    return false;
}

static bool uses_own_index(const struct form *form, const struct expr *term)
{
    FOR_EACH (const struct stmt, loop, form->loops)
        if (expr_mentions(term, loop->exprs[0]->symbol))
            return true;
    return false;
}

/* The loops of "form" around "inner", in a block of their own, if "c" holds. */
static struct stmt *in_loops(struct program *program, const struct form *form, struct stmt *inner,
                             struct conjunction *c)
{
    struct stmt *block = stmt_new(program->arena, STMT_BLOCK, inner->span, 0);

    FOR_EACH (const struct stmt, header, form->loops) {
        struct stmt *loop = stmt_copy(program, header, NULL, NULL);

        stmt_walk_exprs(header, require_object, c);
        g_ptr_array_add(block->locals, loop->exprs[0]->symbol);
        g_ptr_array_add(loop->body, inner);
        inner = loop;
    }

    struct stmt *test = stmt_if(program->arena, inner->span, c->all);

    g_ptr_array_add(test->body, inner);
    g_ptr_array_add(block->body, test);
    return stmt_copy(program, block, NULL, NULL);
}

struct stmt *form_stmt(struct program *program, const struct form *form, const struct stmt *check)
{
    struct arena *arena = program->arena;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct conjunction outside = {arena, known, expr_logical(arena, true)}, inside = outside;
    struct conjunction *c = form->loops ? &outside : &inside;

    FOR_EACH (const struct expr, term, form->terms) {
        if (uses_own_index(form, term))
            c = &inside;
        expr_walk(term, require_object, c);
        conjoin(c, term);
    }

    struct stmt *stmt = check_new(
        arena, check, inside.all, probe_text_of(arena, check->exprs[0]->args[CHECK_MESSAGE]),
        (int)form->values->len, (const struct expr **)form->values->pdata);

    return form->loops ? in_loops(program, form, stmt, &outside) : stmt;
}
