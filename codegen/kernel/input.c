/* Telling a kernel's inputs by its operands and bindings. */
#include "codegen/kernel/input.h"

#include "hpf/ir/walk.h"

int input_lane_axis(const struct body *body, const struct expr *expr)
{
    const struct group *group = body->group;
    const struct operand *found = NULL;

    FOR_EACH (const struct operand, operand, group->traffic->operands)
        if (expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE &&
            body->views[operand->index] == expr_base(expr))
            found = operand;
    if (!found || found->kind != OPERAND_ALIGNED)
        return -1;
    FOR_EACH (const struct operand, operand, group->traffic->operands)
        if (operand->writes && operand->array == found->array)
            return -1;
    for (int a = 1; a < expr->n_args; a++)
        if (expr->args[a]->kind != EXPR_INTEGER)
            return -1;
    return found->alignment->axis[group->lane_axis];
}

bool input_is_invariant(const struct body *body, const struct symbol *symbol)
{
    FOR_EACH (const struct binding, binding, body->invariants)
        if (binding->local == symbol)
            return true;
    return false;
}
