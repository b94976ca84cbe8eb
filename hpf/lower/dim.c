/* A DIM that is known only at run time becomes a chain of IFs, with a constant in each branch. */
#include "hpf/lower/lowerer.h"

/* NULL if it is absent, or if there is only one axis to choose. */
static const struct expr *dim_of(const struct expr *call)
{
    const int position = intrinsic_arg_position(call->intrinsic, "dim");

    return position > 0 && MAX(call->rank, call->args[0]->rank) > 1 ? call->args[position] : NULL;
}

int lower_dim_axis(const struct expr *call)
{
    const struct expr *dim = dim_of(call);

    return dim ? (int)dim->integer - 1 : 0;
}

bool lower_has_variable_dim(const struct expr *call)
{
    const struct expr *dim = call->kind == EXPR_INTRINSIC && call->rank > 0 ? dim_of(call) : NULL;

    return dim && dim->kind != EXPR_INTEGER;
}

const struct expr *lower_prepare_dim(struct lowerer *l, const struct expr *call)
{
    const struct expr *args[MAX_INTRINSIC_ARGS];

    if (!lower_has_variable_dim(call))
        return call;
    for (int i = 0; i < call->n_args; i++)
        args[i] = expr_contains(call->args[i], lower_has_variable_dim)
                      ? lower_materialise(l, call->args[i])
                      : call->args[i];
    return expr_rebuild(l->arena, call, args);
}

const struct expr *lower_element_by_dim(struct lowerer *l, const struct expr *call,
                                        const struct position *at)
{
    const struct expr *dim = lower_or_default(l, dim_of(call), number(l, 1));
    const struct expr *result = lower_scalar(l, "element", lower_type(l, call));
    const int n_cases = MAX(call->rank, call->args[0]->rank);
    const struct cursor outside = l->at;
    const struct expr *args[MAX_INTRINSIC_ARGS];

    for (int i = 0; i < call->n_args; i++)
        args[i] = call->args[i];
    for (int value = 1; value <= n_cases; value++) {
        const struct stmt *test =
            value < n_cases ? lower_enter_if(l, apply(l, dim, OP_EQ, number(l, value))) : NULL;

        args[intrinsic_arg_position(call->intrinsic, "dim")] = number(l, value);
        lower_set(l, result, lower_element(l, expr_rebuild(l->arena, call, args), at));
        if (test)
            lower_enter(l, test->orelse);
    }
    l->at = outside;
    return result;
}
