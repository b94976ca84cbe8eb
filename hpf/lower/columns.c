/* Sums over one axis of a replicated matrix, a few columns at a time.
 *
 * Down the columns no addition then waits for the one before it, and across them the result is
 * stored less often. Each sum keeps its order, unless it is one of MATMUL.
 */
#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"

enum { N_COLUMNS = 4 };

bool lower_suits_columns(struct lowerer *l, const struct expr *call)
{
    return call->intrinsic == INTRINSIC_SUM && call->rank == 1 && call->type.base != TYPE_INTEGER &&
           !lower_has_variable_dim(call) && !argument(call, "mask") && !expr_has_call(call) &&
           !expr_is_mapped(lower_model(call->args[0])) && !lower_is_small(l, call->args[0]);
}

/* The last column stands in for those beyond it. */
static void sum_down(struct lowerer *l, const struct expr *result, const struct expr *matrix,
                     bool may_regroup)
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

    struct stmt *rows = lower_enter_loops(l, 1, ranges, IN_ORDER, &row);

    if (may_regroup) {
        struct independent *mark = independent_new(l->arena, l->span);

        for (int c = 0; c < N_COLUMNS; c++)
            independent_add_reduction(l->arena, mark, sums[c]->symbol, REDUCE_SUM);
        mark->may_regroup = true;
        rows->independent = mark;
    }
    for (int c = 0; c < N_COLUMNS; c++)
        lower_set(l, sums[c],
                  apply(l, sums[c], OP_ADD,
                        lower_element(l, matrix, (struct position[]){row, columns[c]})));
    l->at = in_group;
    for (int c = 0; c < N_COLUMNS; c++)
        lower_set(l, lower_element(l, result, &columns[c]), sums[c]);
}

/* Whole groups of columns, and then single ones. */
static void sum_across(struct lowerer *l, const struct expr *result, const struct expr *matrix)
{
    const struct expr *n = lower_counting(l, expr_extent(l->arena, matrix, 1)).last;
    const struct expr *width = number(l, N_COLUMNS);
    const struct expr *whole = apply(l, apply(l, n, OP_DIVIDE, width), OP_MULTIPLY, width);
    const struct range passes[] = {{number(l, 0), expr_offset(l->arena, whole, -1), width},
                                   {whole, expr_offset(l->arena, n, -1), number(l, 1)}};
    const struct cursor outside = l->at;
    struct position group, row;
    struct range ranges[MAX_RANK];

    lower_fill(l, result, expr_zero(l->arena, result->type));
    lower_ranges(l, matrix, NULL, ranges);
    for (size_t p = 0; p < G_N_ELEMENTS(passes); p++) {
        lower_enter_loops(l, 1, &passes[p], IN_ORDER, &group);
        lower_enter_loops(l, 1, ranges, ANY_ORDER, &row);

        const struct expr *first = apply(l, group.offset, OP_ADD, passes[p].first);
        const struct expr *target = lower_element(l, result, &row), *sum = target;

        for (int c = 0; c < passes[p].step->integer; c++) {
            const struct position at[] = {row, lower_position(l, expr_offset(l->arena, first, c))};

            sum = apply(l, sum, OP_ADD, lower_element(l, matrix, at));
        }
        lower_set(l, target, sum);
        l->at = outside;
    }
}

const struct expr *lower_sum_columns(struct lowerer *l, const struct expr *call, bool may_regroup)
{
    const struct expr *result = lower_temporary_like(l, call);
    const struct expr *is_mapped = lower_is_mapped(l, call);
    const struct cursor outside = l->at;
    const bool is_down = lower_dim_axis(call) == 0;

    if (is_mapped->kind != EXPR_LOGICAL) {
        const struct stmt *test = lower_enter_if(l, is_mapped);

        lower_fill(l, result, is_down ? call : lower_reduced_element(l, call, NULL));
        lower_enter(l, test->orelse);
    }
    if (is_down)
        sum_down(l, result, call->args[0], may_regroup);
    else
        sum_across(l, result, call->args[0]);
    l->at = outside;
    return result;
}
