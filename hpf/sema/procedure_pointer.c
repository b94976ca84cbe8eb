/* Procedure pointers in, addresses and calls through them out. */
#include "hpf/sema/procedure_pointer.h"

#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"

static const char type_name[] = "procedure_pointer";

static void declare_pointer(struct entity *entity)
{
    struct entity *pointee = ARENA_NEW(entity->scope->arena, struct entity, 1);

    *pointee = (struct entity){.name = entity->name,
                               .span = entity->span,
                               .kind = ENTITY_PROCEDURE,
                               .scope = entity->scope,
                               .type = entity->type,
                               .stmt = entity->stmt,
                               .inner = entity->inner};
    if (pointee->inner)
        pointee->inner->procedure = pointee;
    entity->kind = ENTITY_OBJECT;
    entity->pointee = pointee;
    entity->inner = NULL;
    entity->attributes &= ~(UINT64_C(1) << SYN_POINTER);
    entity_give(entity, SYN_EXTERNAL);
}

void procedure_pointer_declare(struct scope *scope)
{
    FOR_EACH (struct entity, entity, scope->entities)
        if (entity->kind == ENTITY_PROCEDURE && entity_has(entity, SYN_POINTER))
            declare_pointer(entity);
}

struct type procedure_pointer_type(const struct scope *scope)
{
    struct sema *sema = scope->sema;

    if (!sema->procedure_pointer) {
        struct entity *type = entity_new(scope->unit, type_name, (struct span){0});
        struct symbol *address = symbol_new(sema->program, "address", TYPE_INT8);

        type->kind = ENTITY_TYPE;
        type->derived = sema->procedure_pointer = ARENA_NEW(scope->arena, struct derived_type, 1);
        *type->derived = (struct derived_type){type->name, arena_list(scope->arena), true};
        address->storage = STORAGE_COMPONENT;
        address->attributes = 0;
        g_ptr_array_add(type->derived->components, address);
        g_hash_table_insert(sema->entities, type->derived, type);
        g_hash_table_insert(sema->entities, address,
                            entity_new(scope->unit, address->name, type->span));
    }
    return (struct type){.base = TYPE_DERIVED, .derived = sema->procedure_pointer};
}

bool procedure_pointer_is(struct type type)
{
    return type.derived && type.derived->name == type_name;
}

const struct expr *procedure_pointer_address(const struct scope *scope, const struct expr *pointer)
{
    if (pointer->kind == EXPR_STRUCTURE)
        return pointer->args[0];
    return expr_component(scope->arena, pointer, pointer->type.derived->components->pdata[0]);
}

const struct expr *procedure_pointer_holding(const struct scope *scope, const struct expr *address)
{
    struct expr *pointer = expr_new(scope->arena, EXPR_STRUCTURE, procedure_pointer_type(scope), 1);

    pointer->args[0] = address;
    return pointer;
}

const struct expr *procedure_pointer_to(struct scope *scope, struct span span,
                                        const struct expr *target)
{
    if (sema_is_null(target))
        return procedure_pointer_holding(scope, expr_integer(scope->arena, TYPE_INT8, 0));
    if (target->kind == EXPR_PROCEDURE || designator_has(target, ATTR_PROCEDURE))
        return procedure_pointer_holding(
            scope, expr_intrinsic(scope->arena, INTRINSIC_LOC, TYPE_INT8, 1, &target));
    if (procedure_pointer_is(target->type))
        return target;
    return scope_error(scope, span, "a procedure pointer cannot point to %s",
                       types_name(scope->arena, target->type));
}

/* The procedure that a pointer leads to. It is the address under another symbol, which has the
 * interface.
 */
static struct entity *pointee_of(struct scope *scope, const struct expr *pointer)
{
    const struct entity *variable = scope_entity_of(scope, designator_symbol(pointer));

    if (!variable || !variable->pointee || pointer->rank > 0)
        return scope_error(scope, pointer->span, "this is not a scalar procedure pointer");
    procedure_interface(variable->pointee);

    struct entity *pointee = ARENA_NEW(scope->arena, struct entity, 1);

    *pointee = *variable->pointee;
    pointee->value = pointer;
    pointee->resolved = DONE;
    pointee->symbol = symbol_new(scope->sema->program, "address", (struct type){0});
    pointee->symbol->storage = STORAGE_COMPONENT;
    pointee->symbol->attributes = 0;
    return pointee;
}

const struct expr *procedure_pointer_target(struct scope *scope, const struct expr *value)
{
    if (!procedure_pointer_is(value->type))
        return value;

    struct entity *pointee = pointee_of(scope, value);
    struct type type;
    const bool is_typed = pointee && pointee->type && pointee->type->code != SYN_TYPE_PROCEDURE &&
                          types_of_entity(pointee, &type);

    return pointee ? procedure_callee(pointee, is_typed ? &type : NULL) : NULL;
}

const struct expr *procedure_pointer_call(struct scope *scope, const struct expr *pointer,
                                          const GPtrArray *args, struct span span, bool is_function)
{
    struct entity *pointee = pointee_of(scope, pointer);
    const GPtrArray *actuals = call_actuals(scope, args);

    return pointee && actuals ? call_procedure(scope, pointee, actuals, span, is_function) : NULL;
}

const struct expr *procedure_pointer_associated(struct scope *scope, const GPtrArray *actuals)
{
    struct arena *arena = scope->arena;
    const struct expr *first = NULL;
    const struct expr *answer = NULL;

    FOR_EACH (const struct actual, actual, actuals) {
        const struct expr *pointer = procedure_pointer_to(scope, actual->syn->span, actual->value);

        if (!pointer)
            return NULL;

        const struct expr *address = procedure_pointer_address(scope, pointer);

        answer = first
                     ? expr_binary(arena, OP_AND, answer, expr_binary(arena, OP_EQ, first, address))
                     : expr_binary(arena, OP_NE, address, expr_integer(arena, TYPE_INT8, 0));
        first = address;
    }
    return answer;
}
