/* The iterations of a grid loop are independent already. For a loop inside one, each write must
 * stay within its iteration.
 */
#include "codegen/kernel/innermost.h"

#include "hpf/ir/walk.h"
#include "sets/linear.h"

static bool moves_with(const struct nest *nest, const struct expr *ref, const struct scope *loop)
{
    for (int a = 1; ref->kind == EXPR_INDEX && a < ref->n_args; a++) {
        const struct linear form = linear_of(nest->sets->arena, ref->args[a]);

        if (form.n_terms == 1 && linear_factor(&form, loop->stmt->exprs[0]->symbol) != 0)
            return true;
    }
    return false;
}

/* Whether all uses of the symbol in the loop name the same element, and in the same statement if
 * "is_alone".
 */
static bool has_one_form(const struct nest *nest, const struct access *write,
                         const struct scope *loop, bool is_alone)
{
    FOR_EACH (const struct access, other, nest->accesses)
        if (other->symbol == write->symbol && scope_contains(loop, other->scope) &&
            (!expr_equal(other->ref, write->ref) || (is_alone && other->stmt != write->stmt)))
            return false;
    return true;
}

static bool write_fits(const struct irregular *irregular, const struct access *write,
                       const struct scope *loop, GPtrArray *running)
{
    const struct variable *variable = write->variable;
    const struct indirect *indirect = irregular_indirect_of(irregular, write);

    if (expr_mentions(loop->stmt->exprs[1], write->symbol) ||
        expr_mentions(loop->stmt->exprs[2], write->symbol))
        return false;
    if (indirect)
        return indirect->treatment == TREAT_ACCUMULATE || indirect->treatment == TREAT_TALLY;
    if (variable->role == ROLE_MAPPED || variable->role == ROLE_MERGED)
        return moves_with(irregular->nest, write->ref, loop) &&
               has_one_form(irregular->nest, write, loop, false);
    if (variable->role != ROLE_PRIVATE || scope_contains(loop, variable->level))
        return true;
    g_ptr_array_add(running, write->symbol);
    return has_one_form(irregular->nest, write, loop, true);
}

bool innermost_fits(const struct irregular *irregular, const struct scope *loop, GPtrArray *running)
{
    const struct nest *nest = irregular->nest;

    if (nest->is_serial || !scope_contains(irregular->inner, loop))
        return false;
    FOR_EACH (const struct scope, other, nest->scopes)
        if (other->depth > loop->depth && scope_contains(loop, other))
            return false;
    if (loop == irregular->inner)
        return true;
    FOR_EACH (const struct access, access, nest->accesses)
        if (access->is_write && scope_contains(loop, access->scope) &&
            !write_fits(irregular, access, loop, running))
            return false;
    return !expr_has_call(loop->stmt->exprs[1]) && !expr_has_call(loop->stmt->exprs[2]);
}
