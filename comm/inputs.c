/* A walk over the expressions that inspectors compute. */
#include "comm/inputs.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/members.h"

struct finder {
    const struct nest *nest;
    struct arena *arena;
    struct inspection *inspection;
};

static bool is_variable(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE;
}

static void add_input(const struct finder *f, const struct expr *input)
{
    if (expr_contains(input, is_variable) &&
        !g_ptr_array_find_with_equal_func(f->inspection->inputs, input, expr_equal, NULL))
        g_ptr_array_add(f->inspection->inputs, (void *)input);
}

static bool has_indirections(struct type type)
{
    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        if (component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
            has_indirections(component->type))
            return true;
    return false;
}

/* Whether it is a variable, or a component of a scalar one. */
static bool is_named(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE ||
           (expr->kind == EXPR_COMPONENT && expr->args[0]->rank == 0 && is_named(expr->args[0]));
}

/* Whether the bytes of a named object can be compared, whatever state it is in. */
static bool can_be_compared(const struct expr *object)
{
    const unsigned unsafe = ATTR_OPTIONAL | ATTR_POINTER | ATTR_VOLATILE | ATTR_PROCEDURE;

    for (const struct expr *part = object; part->n_args > 0;) {
        part = part->args[0];
        if (part->symbol->attributes & (unsafe | ATTR_ALLOCATABLE))
            return false;
    }
    return !(object->symbol->attributes & unsafe) && object->symbol->shape != SHAPE_ASSUMED_SIZE &&
           !has_indirections(object->type);
}

static void note_object(const struct finder *f, const struct expr *object)
{
    const struct symbol *base = expr_base(object);

    if (base->mapping || base->attributes & ATTR_CONSTANT ||
        g_hash_table_contains(f->nest->varying, base) ||
        g_ptr_array_find(f->nest->locals, base, NULL))
        return;
    if (!can_be_compared(object)) {
        f->inspection->has_hidden_inputs = true;
        return;
    }
    add_input(f, object);
    for (int a = 0; a < object->rank; a++) {
        add_input(f, expr_lower_bound(f->arena, object, a));
        add_input(f, expr_upper_bound(f->arena, object, a));
    }
}

/* Whether "expr" is a number that can be computed before the nest. */
static bool is_fixed_number(const struct nest *nest, const struct expr *expr)
{
    const struct affine_space space = nest_space(nest, nest->root);

    if (expr->rank > 0 || expr->type.base == TYPE_NONE || expr->type.base >= TYPE_CHARACTER ||
        !affine_is_invariant(&space, expr))
        return false;
    FOR_EACH (const struct symbol, local, nest->locals)
        if (expr_mentions(expr, local))
            return false;
    return true;
}

/* The largest fixed parts are inputs, since mod(step, 2) changes less than "step" does. */
static bool note_value(const struct expr *expr, void *user)
{
    const struct finder *f = user;

    if (is_fixed_number(f->nest, expr))
        add_input(f, expr);
    else if (expr_is_class(expr, CLASS_INQUIRY) || expr->kind == EXPR_CALL)
        f->inspection->has_hidden_inputs = true;
    else if (is_named(expr))
        note_object(f, expr);
    else
        return true;
    return false;
}

static void note_index_array(const struct finder *f, const struct access *read)
{
    struct index_array *found = NULL;

    FOR_EACH (struct index_array, known, f->inspection->index_arrays)
        if (known->array == read->symbol)
            found = known;
    if (!found) {
        found = ARENA_NEW(f->arena, struct index_array, 1);
        found->array = read->symbol;
        g_ptr_array_add(f->inspection->index_arrays, found);
    }
    found->members |= members_of(read);
}

static void note_stmt(struct finder *f, const struct inspector *inspector, const struct stmt *stmt)
{
    FOR_EACH (const struct access, marked, g_hash_table_lookup(inspector->marks, stmt))
        expr_walk(marked->ref, note_value, f);
    for (int e = 0; g_hash_table_contains(inspector->stmts, stmt) && e < stmt->n_exprs; e++)
        expr_walk(stmt->exprs[e], note_value, f);
}

void inputs_find(const struct irregular *irregular)
{
    const struct nest *nest = irregular->nest;
    struct finder f = {nest, nest->sets->arena, irregular->inspection};

    FOR_EACH (const struct inspector, inspector, irregular->inspection->inspectors) {
        FOR_EACH (const struct access, access, nest->accesses)
            if (access->symbol->mapping && g_hash_table_contains(inspector->reads, access))
                note_index_array(&f, access);
        FOR_EACH (const struct scope, scope, nest->scopes)
            FOR_EACH (const struct item, item, scope->items)
                note_stmt(&f, inspector, item->stmt);
    }
}
