/* Sums down the columns of a replicated matrix, a few columns at a time. Each sum keeps its order,
 * yet no addition waits for the one before it.
 */
#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"

enum { N_COLUMNS = 4 };

bool lower_suits_columns(const struct expr *call)
{
    return call->intrinsic == INTRINSIC_SUM && call->rank == 1 && call->type.base != TYPE_INTEGER &&
           !lower_has_variable_dim(call) && lower_dim_axis(call) == 0 && !argument(call, "mask") &&
           !expr_has_call(call) && !expr_is_mapped(lower_model(call->args[0]));
}

/* The last column stands in for those beyond it. */
static void sum_columns(struct lowerer *l, const struct expr *result, const struct expr *matrix)
{
    const struct expr *last = expr_offset(l->arena, expr_extent(l->arena, result, 0), -1);
    const struct range groups = {number(l, 0), last, number(l, N_COLUMNS)};
    const struct expr *sums[N_COLUMNS];
    struct position group, row, columns[N_COLUMNS];
    struct range ranges[MAX_RANK];

    lower_ranges(l, matrix, NULL, ranges);
    lower_enter_loops(l, 1, &groups, IN_ORDER, &group);
    for (int c = 0; c < N_COLUMNS; c++) {
        columns[c] =
            lower_position(l, expr_min(l->arena, expr_offset(l->arena, group.offset, c), last));
        sums[c] = lower_variable(l, "sum", expr_zero(l->arena, result->type));
    }

    const struct cursor in_group = l->at;

    lower_enter_loops(l, 1, ranges, IN_ORDER, &row);
    for (int c = 0; c < N_COLUMNS; c++)
        lower_set(l, sums[c],
                  apply(l, sums[c], OP_ADD,
                        lower_element(l, matrix, (struct position[]){row, columns[c]})));
    l->at = in_group;
    for (int c = 0; c < N_COLUMNS; c++)
        lower_set(l, lower_element(l, result, &columns[c]), sums[c]);
}

const struct expr *lower_sum_columns(struct lowerer *l, const struct expr *call)
{
    const struct expr *result = lower_temporary_like(l, call);
    const struct expr *is_mapped = lower_is_mapped(l, call);
    const struct cursor outside = l->at;

    if (is_mapped->kind != EXPR_LOGICAL) {
        const struct stmt *test = lower_enter_if(l, is_mapped);

        lower_fill(l, result, call);
        lower_enter(l, test->orelse);
    }
    sum_columns(l, result, call->args[0]);
    l->at = outside;
    return result;
}
