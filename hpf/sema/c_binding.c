/* References to the procedures of ISO_C_BINDING in, operations on addresses out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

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

    pointer->args[0] = procedure_pointer_is(object->type)
                           ? procedure_pointer_address(scope, object)
                           : expr_intrinsic(scope->arena, INTRINSIC_LOC, TYPE_INT8, 1, &object);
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

/* C_F_POINTER(cptr, fptr [, shape]) emits a pointer assignment. */
static void point_at(struct scope *scope, const GPtrArray *actuals, struct span span)
{
    struct arena *arena = scope->arena;
    const struct expr *address = address_in(scope, actuals->pdata[0]);
    const struct expr *pointer = ((struct actual *)actuals->pdata[1])->value;
    const struct expr *shape =
        actuals->len > 2 ? ((struct actual *)actuals->pdata[2])->value : NULL;

    if (!designator_has(pointer, ATTR_POINTER) ||
        (pointer->rank > 0) != (shape && shape->rank == 1 && shape->type.base == TYPE_INTEGER)) {
        scope_error(scope, span,
                    "'c_f_pointer' takes a pointer, and an integer shape if that is an array");
        return;
    }
    struct stmt *stmt = stmt_new(arena, STMT_POINTER_ASSIGN, span, 2 + 2 * pointer->rank);
    stmt->is_address = true;
    stmt->exprs[0] = pointer;
    stmt->exprs[1] = address;
    if (pointer->rank > 0) {
        struct symbol *extents = stmt_temporary(scope, "shape", TYPE_INT8)->symbol;

        extents->rank = 1;
        extents->lower[0] = expr_int4(arena, 1);
        extents->upper[0] = expr_int4(arena, pointer->rank);
        const struct expr *vector = expr_variable(arena, extents);
        variable_note_bound(scope, shape);
        stmt_emit(scope, stmt_assign(arena, span, vector, expr_convert(arena, TYPE_INT8, shape)));
        for (int axis = 0; axis < pointer->rank; axis++) {
            const struct expr *position = expr_int4(arena, axis + 1);

            stmt->exprs[2 + 2 * axis] = extents->lower[0];
            stmt->exprs[3 + 2 * axis] = expr_index(arena, vector, &position);
        }
    }
    stmt_emit(scope, stmt);
}

static void point_at_procedure(struct scope *scope, const GPtrArray *actuals, struct span span)
{
    const struct expr *address = address_in(scope, actuals->pdata[0]);
    const struct expr *pointer = ((struct actual *)actuals->pdata[1])->value;

    if (!procedure_pointer_is(pointer->type) || !expr_base(pointer))
        scope_error(scope, span, "'c_f_procpointer' takes a procedure pointer");
    else if (address)
        stmt_emit(scope, stmt_assign(scope->arena, span, pointer,
                                     procedure_pointer_holding(scope, address)));
}

static int position_of(const struct actual *actual)
{
    return g_strcmp0(actual->keyword, "shape") == 0 ? 2 : g_strcmp0(actual->keyword, "fptr") == 0;
}

static int compare_positions(const void *a, const void *b)
{
    return position_of(*(struct actual *const *)a) - position_of(*(struct actual *const *)b);
}

/* Keywords follow the other arguments, so only they need sorting. */
static GPtrArray *in_order(struct arena *arena, const GPtrArray *actuals)
{
    GPtrArray *sorted = arena_list(arena);

    g_ptr_array_extend(sorted, (GPtrArray *)actuals, NULL, NULL);
    g_ptr_array_sort(sorted, compare_positions);
    return sorted;
}

const struct expr *c_binding_call(struct scope *scope, const char *name, const GPtrArray *actuals,
                                  struct span span, bool is_function)
{
    bool is_test = g_str_equal(name, "c_associated"),
         is_subroutine = g_str_has_prefix(name, "c_f_");
    guint n_needed = is_subroutine ? 2 : 1;

    if (!g_hash_table_contains(scope->sema->modules, "iso_c_binding"))
        return scope_error(scope, span, "'%s' comes from the module ISO_C_BINDING", name);
    if (is_subroutine == is_function)
        return scope_error(scope, span, "'%s' is not a %s", name,
                           is_function ? "function" : "subroutine");
    if (actuals->len < n_needed || actuals->len > n_needed + (is_test || is_subroutine))
        return scope_error(scope, span, "the number of arguments of '%s' is wrong", name);
    if (is_test)
        return is_associated(scope, actuals);
    if (is_subroutine) {
        (g_str_equal(name, "c_f_pointer") ? point_at : point_at_procedure)(
            scope, in_order(scope->arena, actuals), span);
        return NULL;
    }

    const struct expr *object = ((struct actual *)actuals->pdata[0])->value;

    if (object->kind != EXPR_PROCEDURE && !designator_is_addressable(object))
        return scope_error(scope, span, "'%s' takes a variable or a procedure", name);
    return location(scope, g_str_equal(name, "c_loc") ? "c_ptr" : "c_funptr", object);
}
