/* References to the procedures of ISO_C_BINDING in, operations on addresses out. */
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

bool c_binding_exists(const char *name)
{
    static const char *const names[] = {"c_loc",       "c_funloc",        "c_associated",
                                        "c_f_pointer", "c_f_procpointer", NULL};

    return g_strv_contains(names, name);
}

static const struct expr *location(struct scope *scope, const char *type_name,
                                   const struct expr *object)
{
    const struct scope *module = g_hash_table_lookup(scope->sema->modules, "iso_c_binding");
    struct type type = {.base = TYPE_DERIVED,
                        .derived = derived_resolve(derived_find(module, type_name))};
    struct expr *pointer = expr_new(scope->arena, EXPR_STRUCTURE, type, 1);

    pointer->args[0] = expr_intrinsic(scope->arena, INTRINSIC_LOC, TYPE_INT8, 1, &object);
    return pointer;
}

static const struct expr *address_in(struct scope *scope, const struct actual *actual)
{
    const struct derived_type *type = actual->value->type.derived;

    if (!type || (!g_str_equal(type->name, "c_ptr") && !g_str_equal(type->name, "c_funptr")))
        return scope_error(scope, actual->syn->span, "expected a C_PTR or C_FUNPTR");
    if (actual->value->kind == EXPR_STRUCTURE)
        return actual->value->args[0];
    return expr_component(scope->arena, actual->value, type->components->pdata[0]);
}

static const struct expr *is_associated(struct scope *scope, const GPtrArray *actuals)
{
    struct arena *arena = scope->arena;
    const struct expr *first = address_in(scope, actuals->pdata[0]);
    const struct expr *last = first ? address_in(scope, actuals->pdata[actuals->len - 1]) : NULL;

    if (!last)
        return NULL;
    const struct expr *is_set = expr_binary(arena, OP_NE, first, expr_integer(arena, TYPE_INT8, 0));
    return actuals->len == 1
               ? is_set
               : expr_binary(arena, OP_AND, is_set, expr_binary(arena, OP_EQ, first, last));
}

const struct expr *c_binding_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                  struct span span)
{
    bool is_test = g_str_equal(name, "c_associated");

    if (g_str_has_prefix(name, "c_f_"))
        return scope_unsupported(scope, span,
                                 arena_printf(scope->arena, "the subroutine '%s'", name));
    if (!g_hash_table_contains(scope->sema->modules, "iso_c_binding"))
        return scope_error(scope, span, "'%s' comes from the module ISO_C_BINDING", name);
    if (actuals->len < 1 || actuals->len > 1U + is_test)
        return scope_error(scope, span, "the number of arguments of '%s' is wrong", name);
    if (is_test)
        return is_associated(scope, actuals);
    return location(scope, g_str_equal(name, "c_loc") ? "c_ptr" : "c_funptr",
                    ((struct actual *)actuals->pdata[0])->value);
}
