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

static int count_cases(const struct expr *call)
{
    return MAX(call->rank, call->args[0]->rank);
}

const struct stmt *lower_enter_case(struct lowerer *l, const struct expr *call, int value)
{
    const struct expr *dim = lower_or_default(l, dim_of(call), number(l, 1));

    return value < count_cases(call) ? lower_enter_if(l, apply(l, dim, OP_EQ, number(l, value)))
                                     : NULL;
}

const struct expr *lower_with_dim(struct lowerer *l, const struct expr *call, int value)
{
    const struct expr *args[MAX_INTRINSIC_ARGS];

    for (int i = 0; i < call->n_args; i++)
        args[i] = call->args[i];
    args[intrinsic_arg_position(call->intrinsic, "dim")] = number(l, value);
    return expr_rebuild(l->arena, call, args);
}

const struct expr *lower_element_by_dim(struct lowerer *l, const struct expr *call,
                                        const struct position *at)
{
    const struct expr *result = lower_scalar(l, "element", lower_type(l, call));
    const struct cursor outside = l->at;

    for (int value = 1; value <= count_cases(call); value++) {
        const struct stmt *test = lower_enter_case(l, call, value);

        lower_set(l, result, lower_element(l, lower_with_dim(l, call, value), at));
        if (test)
            lower_enter(l, test->orelse);
    }
    l->at = outside;
    return result;
}
