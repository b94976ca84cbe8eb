/* Taking the index of a loop out of a check. With the other variables as parameters,
 *
 *     failures = { [i] : i is an iteration of the loop, and the terms hold at i }
 *
 * The new check fails if that set has members, and reports the values at its first.
 */
#include "check/form.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/bounds.h"
#include "sets/nest.h"

static bool mentions(const struct expr *expr, const void *symbol)
{
    return expr_mentions(expr, symbol);
}

/* Whether the term may be evaluated even if the loop would never get to it. */
static bool is_safe(const struct affine_space *space, const struct expr *term)
{
    if (term->kind == EXPR_OPERATOR && term->op == OP_NOT)
        return is_safe(space, term->args[0]);
    if (expr_is_intrinsic(term, INTRINSIC_ALLOCATED) || expr_is_intrinsic(term, INTRINSIC_PRESENT))
        return term->args[0]->kind == EXPR_VARIABLE;
    return affine_is_invariant(space, term);
}

/* The failures by those terms that vary. Clear "is_exact" if some of them are not affine. */
static __isl_give isl_set *find_failures(const struct affine_space *space, const struct form *form,
                                         const struct stmt *loop, bool *is_exact)
{
    isl_set *failures = nest_loop_iterations(space, loop);

    FOR_EACH (const struct expr, term, failures ? form->terms : NULL) {
        if (!expr_mentions(term, space->dims[0]))
            continue;

        isl_set *holds = affine_condition(space, term);

        *is_exact = *is_exact && holds;
        if (holds)
            failures = isl_set_intersect(failures, holds);
    }
    return isl_set_coalesce(failures);
}

static const struct form *at_first_failure(const struct affine_space *space,
                                           const struct form *form, const struct stmt *loop,
                                           __isl_keep isl_set *failures)
{
    struct sets *sets = space->sets;
    struct symbol *index = space->dims[0];
    const bool varies = expr_mentions(form_fault(form), index);
    const struct expr *exists = bounds_existence(sets, failures);
    const struct expr *first = bounds_exact_extreme(sets, failures, loop->exprs[3]->integer < 0);
    struct form *result = ARENA_NEW(sets->arena, struct form, 1);

    if (!exists || !first)
        return form;
    *result =
        *form_substitute(sets->arena, form, index, expr_convert(sets->arena, index->type, first));
    result->terms = arena_list(sets->arena);
    FOR_EACH (struct expr, term, form->terms)
        if (term != form_fault(form) && is_safe(space, term))
            g_ptr_array_add(result->terms, term);
    if (exists->kind != EXPR_LOGICAL || varies)
        g_ptr_array_add(result->terms, (void *)exists);
    FOR_EACH (struct expr, term, form->terms)
        if (!expr_mentions(term, index) && (term == form_fault(form) || !is_safe(space, term)))
            g_ptr_array_add(result->terms, term);
    return result;
}

const struct form *form_project(struct sets *sets, const struct form *form, const struct stmt *loop)
{
    struct symbol *index = loop->exprs[0]->symbol;
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    const struct affine_space space = {sets, 1, &index, varying};
    const struct form *result = form;
    bool is_exact = true;

    if (form->loops && form_has(form, mentions, index))
        return form;
    g_hash_table_add(varying, index);
    sets_begin_budget(sets);

    isl_set *failures = find_failures(&space, form, loop, &is_exact);

    if (isl_set_is_empty(failures) == isl_bool_true)
        result = NULL;
    else if (failures && is_exact)
        result = at_first_failure(&space, form, loop, failures);
    isl_set_free(failures);
    return sets_end_budget(sets) ? result : form;
}
