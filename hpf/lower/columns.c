/* Sums along the contiguous axis, in which no addition waits for the one before it.
 *
 * A replicated matrix goes a few columns at a time, so that each sum keeps its order. A column of a
 * distributed array stays with its owner's loop, and is summed in interleaved parts.
 */
#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"

enum { N_COLUMNS = 4, N_PARTS = 8, MAX_SHORT_COLUMN = 64 };

static bool is_sum_down_columns(const struct expr *call)
{
    return call->intrinsic == INTRINSIC_SUM && call->rank > 0 && call->type.base != TYPE_INTEGER &&
           !lower_has_variable_dim(call) && lower_dim_axis(call) == 0 && !argument(call, "mask") &&
           !expr_has_call(call);
}

bool lower_suits_columns(const struct expr *call)
{
    return is_sum_down_columns(call) && call->rank == 1 &&
           !expr_is_mapped(lower_model(call->args[0]));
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

bool lower_suits_parts(struct lowerer *l, const struct expr *call)
{
    if (!is_sum_down_columns(call) || !expr_is_mapped(lower_model(call->args[0])))
        return false;

    const struct expr *length = expr_extent(l->arena, call->args[0], 0);

    /* An allocatable's short first axis is known only later, and is for components. */
    return length->kind == EXPR_INTEGER ? length->integer > MAX_SHORT_COLUMN : call->rank == 1;
}

const struct expr *lower_sum_in_parts(struct lowerer *l, const struct expr *call,
                                      const struct position *at)
{
    const struct expr *length = lower_counting(l, expr_extent(l->arena, call->args[0], 0)).last;
    const struct expr *n_parts = number(l, N_PARTS), *parts[N_PARTS];
    const struct expr *whole = apply(l, apply(l, length, OP_DIVIDE, n_parts), OP_MULTIPLY, n_parts);
    struct position row, from[MAX_RANK];

    memcpy(from + 1, at, sizeof *at * (size_t)call->rank);
    for (int p = 0; p < N_PARTS; p++)
        parts[p] = lower_variable(l, "sum", expr_zero(l->arena, call->type));

    const struct cursor outside = l->at;
    const struct range passes[] = {{number(l, 0), expr_offset(l->arena, whole, -1), n_parts},
                                   {whole, expr_offset(l->arena, length, -1), number(l, 1)}};

    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        lower_enter_loops(l, 1, &passes[pass], IN_ORDER, &row);
        for (int p = 0; p < passes[pass].step->integer; p++) {
            from[0] = lower_position(
                l, apply(l, expr_offset(l->arena, row.offset, p), OP_ADD, passes[pass].first));
            lower_set(l, parts[p],
                      apply(l, parts[p], OP_ADD, lower_element(l, call->args[0], from)));
        }
        l->at = outside;
    }
    for (int width = N_PARTS / 2; width > 0; width /= 2)
        for (int p = 0; p < width; p++)
            parts[p] = apply(l, parts[p], OP_ADD, parts[p + width]);
    return parts[0];
}
