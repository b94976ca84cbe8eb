/* Whether the elements of an array pointer can lie apart by other than a multiple of their size.
 *
 * Most programs never make such a pointer, and then C can index, and vectorise, through all.
 */
#include "codegen/host/host.h"
#include "codegen/host/usage.h"
#include "hpf/ir/walk.h"

/* Look for a component or substring of each element of an array, as in "a(:)%x". */
static bool find_part_of_each(const struct expr *expr, void *found)
{
    *(bool *)found |=
        (expr->kind == EXPR_COMPONENT || expr->kind == EXPR_SUBSTRING) && expr->args[0]->rank > 0;
    return true;
}

static bool search_stmt(struct stmt *stmt, void *found)
{
    for (int i = 0; i < stmt->n_exprs && stmt->kind != STMT_IO_ITEM; i++)
        expr_walk(stmt->exprs[i], find_part_of_each, found);
    return true;
}

static bool may_bring_pointer(const struct symbol *symbol)
{
    return symbol &&
           (has_attribute(symbol, ATTR_POINTER) || types_contain(symbol->type, ATTR_POINTER));
}

bool spans_are_possible(const struct program *program, const struct usage *usage)
{
    bool found = usage->has_exports || usage->commons->len > 0;

    FOR_EACH (const struct procedure, procedure, program->procedures) {
        stmts_walk(procedure->body, search_stmt, &found);
        if (procedure->body)
            continue;
        found |= may_bring_pointer(procedure->result);
        FOR_EACH (const struct symbol, dummy, procedure->dummies)
            found |= may_bring_pointer(dummy);
    }
    return found;
}
