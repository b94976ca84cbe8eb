/* The members of structures, found from the designators around the accessed elements. */
#include "sets/members.h"

#include "hpf/ir/walk.h"
#include "sets/reduction.h"

/* The designators in a statement that start with elements of one array. */
struct search {
    const struct symbol *array;
    const struct expr *element; /* or NULL for any */
    uint64_t wanted;
    uint64_t found;
    int n_found; /* that touch the wanted members */
};

uint64_t members_bit(guint position)
{
    return UINT64_C(1) << MIN(position, 63);
}

static bool is_element(const struct expr *expr, const struct symbol *array)
{
    return expr->kind == EXPR_INDEX && expr->args[0]->kind == EXPR_VARIABLE &&
           expr->args[0]->symbol == array;
}

static bool note_designator(const struct expr *expr, void *user)
{
    struct search *search = user;
    const bool is_member = expr->kind == EXPR_COMPONENT && is_element(expr->args[0], search->array);
    const struct expr *element = is_member ? expr->args[0] : expr;
    uint64_t members = ALL_MEMBERS;
    guint position = 0;

    if (!is_element(element, search->array))
        return true;
    if (is_member && g_ptr_array_find(element->type.derived->components, expr->symbol, &position))
        members = members_bit(position);
    if (!search->element || expr_equal(element, search->element)) {
        search->found |= members;
        search->n_found += (members & search->wanted) != 0;
    }
    for (int a = 1; a < element->n_args; a++)
        expr_walk(element->args[a], note_designator, search);
    return false;
}

static void search_stmt(struct search *search, const struct stmt *stmt)
{
    for (int e = 0; e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], note_designator, search);
}

uint64_t members_of(const struct access *access)
{
    struct search search = {.array = access->symbol, .element = access->ref};
    const struct stmt *stmt = access->stmt;

    if (!access->is_partial || access->ref->type.base != TYPE_DERIVED)
        return ALL_MEMBERS;
    if (stmt->kind != STMT_ASSIGN || expr_has_call(stmt->exprs[1])) {
        search_stmt(&search, stmt);
    } else if (access->is_write) {
        expr_walk(stmt->exprs[0], note_designator, &search);
    } else {
        expr_walk(stmt->exprs[1], note_designator, &search);
        for (const struct expr *part = stmt->exprs[0]; part->n_args > 0; part = part->args[0])
            for (int a = 1; a < part->n_args; a++)
                expr_walk(part->args[a], note_designator, &search);
    }
    return search.found ? search.found : ALL_MEMBERS;
}

uint64_t members_written(const struct variable *variable)
{
    uint64_t members = 0;

    FOR_EACH (const struct access, access, variable->accesses)
        members |= access->is_write ? members_of(access) : 0;
    return members;
}

static bool holds_only(struct type type, struct type number)
{
    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        if (!holds_only(component->type, number))
            return false;
    return type.derived || (type.base == number.base && type.kind == number.kind);
}

bool members_accumulate(struct variable *variable, struct type *number)
{
    const struct derived_type *structure = variable->symbol->type.derived;
    const uint64_t written = members_written(variable);

    variable->op = REDUCE_UNSTATED;
    if (!structure || written == ALL_MEMBERS)
        return false;
    FOR_EACH (const struct access, access, variable->accesses) {
        struct search search = {.array = variable->symbol, .wanted = written};

        search_stmt(&search, access->stmt);
        if (search.n_found == 0)
            continue;

        const enum reduction_op op = reduction_of_update(access->stmt);

        if (search.n_found != 2 || op == REDUCE_UNSTATED || (variable->op && op != variable->op) ||
            expr_base(access->stmt->exprs[0]) != variable->symbol)
            return false;
        variable->op = op;
        *number = access->stmt->exprs[0]->type;
    }
    FOR_EACH (const struct symbol, component, structure->components)
        if (written & members_bit(component_index) && !holds_only(component->type, *number))
            return false;
    return number->base < TYPE_CHARACTER;
}
