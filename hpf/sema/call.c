/* Procedure references in, calls with generics bound and arguments in their dummies' order out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/extrinsic.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

/* ---- Actual arguments ---- */

const struct expr *call_procedure_value(struct scope *scope, const struct syn *syn)
{
    struct entity *entity = syn->kind == SYN_NAME ? scope_find(scope, syn->text) : NULL;
    struct type type;

    if (entity && entity->kind == ENTITY_GENERIC)
        entity = entity->hidden;
    if (entity && entity->kind == ENTITY_INTRINSIC && !intrinsic_call_is_missing(entity->name))
        return intrinsic_call_wrapper(scope, entity->name, syn->span);
    if (!entity || entity->kind != ENTITY_PROCEDURE)
        return NULL;
    bool is_typed =
        entity->type && entity->type->code != SYN_TYPE_PROCEDURE && types_of_entity(entity, &type);
    return procedure_callee(entity, is_typed ? &type : NULL);
}

static const struct syn *head_name(const struct syn *syn)
{
    while (syn->kind == SYN_APPLY || syn->kind == SYN_MEMBER)
        syn = syn->left;
    return syn->kind == SYN_NAME ? syn : NULL;
}

/* What folds to a variable, such as x + 0, is still a value. */
static const struct expr *actual_value(struct scope *scope, const struct syn *syn)
{
    int n_errors = scope->diags->n_errors;
    const struct expr *value = call_procedure_value(scope, syn);
    const struct syn *name = head_name(syn);

    if (value || scope->diags->n_errors > n_errors)
        return value;
    value = designator_expr(scope, syn);
    struct entity *entity = name ? scope_find(scope, name->text) : NULL;
    if (value && name == syn && entity && entity->kind == ENTITY_OBJECT)
        entity->n_uses_as_data--;
    bool is_designator = entity && (entity->kind == ENTITY_ALIAS ||
                                    (entity->kind == ENTITY_OBJECT && entity->symbol));
    return value && !is_designator && expr_base(value)
               ? expr_unary(scope->arena, OP_PARENTHESES, value)
               : value;
}

static void add_actual(struct arena *arena, GPtrArray *actuals, struct actual actual)
{
    g_ptr_array_add(actuals, memcpy(ARENA_NEW(arena, struct actual, 1), &actual, sizeof actual));
}

GPtrArray *call_actuals(struct scope *scope, const GPtrArray *args)
{
    GPtrArray *actuals = arena_list(scope->arena);
    bool is_valid = true, has_keyword = false;

    FOR_EACH (const struct syn, arg, args) {
        struct actual actual = {.syn = arg};

        if (arg->kind == SYN_STAR && arg->left)
            continue;
        if (arg->kind == SYN_KEYWORD)
            actual = (struct actual){.syn = arg->left, .keyword = arg->text};
        else if (has_keyword)
            return scope_error(scope, arg->span,
                               "an argument after one with a keyword needs a keyword too");
        has_keyword = actual.keyword != NULL;
        actual.value = actual_value(scope, actual.syn);
        is_valid &= actual.value != NULL;
        add_actual(scope->arena, actuals, actual);
    }
    return is_valid ? actuals : NULL;
}

GPtrArray *call_operands(struct scope *scope, const struct syn *syn, const struct expr *left,
                         const struct expr *right)
{
    GPtrArray *actuals = arena_list(scope->arena);

    add_actual(scope->arena, actuals, (struct actual){.syn = syn, .value = left});
    if (right)
        add_actual(scope->arena, actuals, (struct actual){.syn = syn, .value = right});
    return actuals;
}

static bool is_procedure(const struct expr *value)
{
    return value->kind == EXPR_PROCEDURE || designator_has(value, ATTR_PROCEDURE);
}

/* Put each actual at its dummy's position. Return NULL, or else what is wrong, and set "where". */
static const char *arrange(struct arena *arena, const struct procedure *callee,
                           const GPtrArray *actuals, const struct actual **slots,
                           struct span *where)
{
    FOR_EACH (const struct actual, actual, actuals) {
        guint position = actual->keyword ? 0 : actual_index;

        while (actual->keyword && position < callee->dummies->len &&
               !g_str_equal(((struct symbol *)callee->dummies->pdata[position])->name,
                            actual->keyword))
            position++;
        if (position < callee->dummies->len && !slots[position]) {
            slots[position] = actual;
            continue;
        }
        *where = actual->syn->span;
        if (!actual->keyword)
            return arena_printf(arena, "too many arguments for '%s', which takes %u", callee->name,
                                callee->dummies->len);
        return arena_printf(arena,
                            position < callee->dummies->len
                                ? "'%s' is given its argument '%s' twice"
                                : "'%s' has no argument '%s'",
                            callee->name, actual->keyword);
    }
    FOR_EACH (const struct symbol, dummy, callee->dummies)
        if (!slots[dummy_index] && !(dummy->attributes & ATTR_OPTIONAL))
            return arena_printf(arena, "the argument '%s' of '%s' is missing", dummy->name,
                                callee->name);
    return NULL;
}

/* ---- Generics ---- */

static bool fits_exactly(const struct symbol *dummy, const struct expr *value, bool is_elemental)
{
    if (is_procedure(value) || dummy->attributes & ATTR_PROCEDURE)
        return (is_procedure(value) || procedure_pointer_is(value->type)) &&
               dummy->attributes & ATTR_PROCEDURE;
    if (sema_is_null(value) && value->type.base == TYPE_NONE)
        return dummy->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE);
    return types_match(dummy->type, value->type) && (is_elemental || dummy->rank == value->rank);
}

static bool accepts(struct arena *arena, struct entity *specific, const GPtrArray *actuals,
                    bool is_elemental)
{
    const struct procedure *callee = procedure_interface(specific);
    struct span where;

    if (!callee || (is_elemental && !callee->is_elemental))
        return false;
    g_autofree const struct actual **slots =
        g_new0(const struct actual *, callee->dummies->len + 1);
    if (arrange(arena, callee, actuals, slots, &where))
        return false;
    FOR_EACH (const struct symbol, dummy, callee->dummies)
        if (slots[dummy_index] && !fits_exactly(dummy, slots[dummy_index]->value, is_elemental))
            return false;
    return true;
}

/* An exact match comes before an elemental one, and both before the host's (14.1.2.4.1). */
struct entity *call_find_specific(struct scope *scope, const char *name, const GPtrArray *actuals)
{
    for (; scope; scope = scope->host) {
        const struct entity *generic = scope_find_local(scope, name);

        for (int pass = 0; generic && generic->kind == ENTITY_GENERIC && pass < 2; pass++)
            FOR_EACH (struct entity, specific, generic->members)
                if (accepts(scope->arena, specific, actuals, pass == 1))
                    return specific;
    }
    return NULL;
}

/* ---- Checks against the dummies (Fortran 95, 12.4.1) ---- */

/* An element, or a string, can start the storage sequence of an array dummy. */
static bool starts_sequence(const struct expr *value)
{
    return value->rank > 0 || value->kind == EXPR_INDEX || value->type.base == TYPE_CHARACTER;
}

/* A dummy with nothing but a type may be a function that no EXTERNAL declares. */
static bool is_surely_data(const struct procedure *callee, const struct symbol *dummy)
{
    FOR_EACH (const struct stmt, specification, callee->specifications)
        if (!(dummy->attributes & ATTR_PROCEDURE) && expr_mentions(specification->exprs[1], dummy))
            return true;
    return dummy->rank > 0 || dummy->attributes & ~(unsigned)(ATTR_PROCEDURE | ATTR_OPTIONAL);
}

/* What is wrong with "value" for "dummy", or NULL. */
static const char *mismatch(struct arena *arena, const struct procedure *callee,
                            const struct symbol *dummy, const struct expr *value)
{
    bool takes_shape =
        dummy->shape == SHAPE_ASSUMED || dummy->shape == SHAPE_DEFERRED || dummy->rank == 0;

    if (is_procedure(value) && is_surely_data(callee, dummy))
        return "is not a procedure, but the actual is";
    if (is_procedure(value) || dummy->attributes & ATTR_PROCEDURE)
        return is_procedure(value) ? NULL : "is a procedure, but the actual is not";
    if (dummy->type.base != TYPE_NONE && !types_match(dummy->type, value->type))
        return arena_printf(arena, "is %s, but the actual is %s", types_name(arena, dummy->type),
                            types_name(arena, value->type));
    if (!callee->is_elemental &&
        (takes_shape ? dummy->rank != value->rank : !starts_sequence(value)))
        return arena_printf(arena, "has rank %d, but the actual has rank %d", dummy->rank,
                            value->rank);
    if (dummy->attributes & ATTR_ALLOCATABLE && !designator_has(value, ATTR_ALLOCATABLE) &&
        !sema_is_null(value))
        return "is allocatable, but the actual is not";
    if (dummy->attributes & ATTR_POINTER && !designator_has(value, ATTR_POINTER) &&
        !sema_is_null(value) && value->kind != EXPR_CALL && !(dummy->attributes & ATTR_INTENT_IN))
        return "is a pointer, but the actual is not";
    return NULL;
}

static bool is_named_constant_for_inout(const struct scope *scope, const struct symbol *dummy,
                                        const struct actual *actual)
{
    return dummy->attributes & ATTR_INTENT_IN && dummy->attributes & ATTR_INTENT_OUT &&
           actual->syn->kind == SYN_NAME && actual->value->rank == 0 && !expr_base(actual->value) &&
           scope->unit->flow && !scope->unit->flow->n_array_contexts;
}

static const struct expr *copy_of_constant(struct scope *scope, const struct procedure *callee,
                                           const struct symbol *dummy, const struct actual *actual)
{
    diag_warning(scope->diags, WARN_GENERAL, actual->syn->span,
                 "the argument '%s' of '%s' is INTENT(INOUT), so it gets a copy of this constant",
                 dummy->name, callee->name);
    const struct expr *copy = stmt_temporary(scope, actual->syn->text, actual->value->type);
    stmt_emit(scope, stmt_assign(scope->arena, actual->syn->span, copy, actual->value));
    return copy;
}

/* Without an explicit interface, old programs get away with mismatches, so those only warn. */
static const struct expr *associate(struct scope *scope, const struct procedure *callee,
                                    bool is_explicit, const struct symbol *dummy,
                                    const struct actual *actual)
{
    const struct expr *value = actual->value;
    struct span span = actual->syn->span;

    if (procedure_pointer_is(dummy->type))
        return procedure_pointer_to(scope, span, value);
    if (dummy->attributes & ATTR_PROCEDURE || dummy->type.base == TYPE_NONE || !is_explicit)
        value = procedure_pointer_target(scope, value);
    if (!value)
        return NULL;
    if (sema_is_null(value) && dummy->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
        return sema_null(scope->arena, dummy->type, dummy->rank);
    if (sema_is_null(value) && is_explicit && !(dummy->attributes & ATTR_OPTIONAL))
        return scope_error(scope, span, "the argument '%s' of '%s' cannot be NULL", dummy->name,
                           callee->name);
    if (sema_is_null(value))
        return NULL;
    if (actual->syn->kind == SYN_HOLLERITH && dummy->type.base != TYPE_CHARACTER)
        return dummy->rank > 0 ? literal_hollerith_words(scope, actual->syn)
                               : sema_value_for(scope, actual->syn, dummy->type);
    consistency_of_mappings(scope, callee, is_explicit, dummy, value);
    const char *problem = mismatch(scope->arena, callee, dummy, value);
    if (problem && (is_explicit || dummy->shape == SHAPE_ASSUMED || dummy->shape == SHAPE_DEFERRED))
        scope_error(scope, span, "the argument '%s' of '%s' %s", dummy->name, callee->name,
                    problem);
    else if (problem)
        diag_warning(scope->diags, WARN_GENERAL, span, "the argument '%s' of '%s' %s", dummy->name,
                     callee->name, problem);
    else if (is_explicit && is_named_constant_for_inout(scope, dummy, actual))
        return copy_of_constant(scope, callee, dummy, actual);
    else if (is_explicit && dummy->attributes & ATTR_INTENT_OUT)
        designator_check_definable(scope, span, value);
    else if (dummy->shape == SHAPE_ASSUMED || callee->is_elemental)
        designator_check_sized(scope, span, value);
    return value;
}

/* Without an interface, gfortran only warns of a wrong count. Surplus actuals are dropped, and
 * undefined temporaries stand in for missing ones.
 */
static const GPtrArray *fit_count(struct scope *scope, struct span span,
                                  const struct procedure *callee, const GPtrArray *actuals)
{
    const GPtrArray *dummies = callee->dummies;

    if (actuals->len == dummies->len || !scope->unit->flow)
        return actuals;
    GPtrArray *fitted = arena_list(scope->arena);
    struct syn *place = ARENA_NEW(scope->arena, struct syn, 1);
    place->span = span;
    FOR_EACH (const struct symbol, dummy, dummies) {
        struct type type =
            dummy->type.base == TYPE_CHARACTER ? types_character(scope->arena, 1) : dummy->type;

        if (dummy_index < actuals->len)
            g_ptr_array_add(fitted, actuals->pdata[dummy_index]);
        else if (dummy->attributes & (ATTR_PROCEDURE | ATTR_OPTIONAL) || type.base == TYPE_NONE)
            return actuals;
        else
            add_actual(
                scope->arena, fitted,
                (struct actual){.syn = place, .value = stmt_temporary(scope, dummy->name, type)});
    }
    diag_warning(scope->diags, WARN_GENERAL, span, "'%s' takes %u argument%s, not %u", callee->name,
                 dummies->len, dummies->len == 1 ? "" : "s", actuals->len);
    return fitted;
}

static bool set_arguments(struct scope *scope, struct expr *call, const struct procedure *callee,
                          bool is_explicit, const GPtrArray *actuals)
{
    g_autofree const struct actual **slots =
        g_new0(const struct actual *, callee->dummies->len + 1);
    struct span where = call->span;
    const char *problem = arrange(scope->arena, callee, actuals, slots, &where);
    const struct expr *array = NULL;
    int n_errors = scope->diags->n_errors;

    if (problem)
        return scope_error(scope, where, "%s", problem);
    FOR_EACH (const struct symbol, dummy, callee->dummies) {
        const struct actual *actual = slots[dummy_index];
        const struct expr *value =
            actual ? associate(scope, callee, is_explicit, dummy, actual) : NULL;

        call->args[1 + dummy_index] = value;
        if (!value || !callee->is_elemental || value->rank == 0)
            continue;
        if (array)
            sema_conform(scope, actual->syn->span, array, value);
        array = value;
        call->rank = value->rank;
    }
    return scope->diags->n_errors == n_errors;
}

static bool set_unchecked_arguments(struct scope *scope, struct expr *call,
                                    const GPtrArray *actuals)
{
    FOR_EACH (const struct actual, actual, actuals) {
        if (actual->keyword)
            return scope_error(scope, actual->syn->span,
                               "a keyword argument needs an explicit interface");
        call->args[1 + actual_index] = actual->syn->kind == SYN_HOLLERITH
                                           ? literal_hollerith_words(scope, actual->syn)
                                           : procedure_pointer_target(scope, actual->value);
    }
    return true;
}

/* ---- Calls ---- */

/* A subroutine with alternate returns has a result too, which a compiler temporary holds. */
static bool returns_value(const struct procedure *procedure)
{
    return procedure->result && !(procedure->result->attributes & ATTR_TEMPORARY);
}

static bool check_role(struct scope *scope, struct span span, const struct procedure *callee,
                       bool is_function, const struct type *declared)
{
    if (returns_value(callee) != is_function)
        return scope_error(scope, span,
                           is_function ? "'%s' is a subroutine, so it needs CALL"
                                       : "'%s' is a function, so CALL cannot invoke it",
                           callee->name);
    if (declared && is_function && !types_match(*declared, callee->result->type) &&
        !declared->derived)
        return scope_error(scope, span, "'%s' is %s here, but its definition returns %s",
                           callee->name, types_name(scope->arena, *declared),
                           types_name(scope->arena, callee->result->type));
    return true;
}

static bool check_purity(struct scope *scope, struct span span, const char *name,
                         const struct procedure *interface)
{
    const struct procedure *caller =
        scope->unit->procedure ? scope->unit->procedure->procedure : NULL;
    const struct flow *flow = scope->unit->flow;

    if (interface && interface->is_pure)
        return true;
    for (const struct construct *outer = flow ? flow->construct : NULL; outer; outer = outer->outer)
        if (outer->has_indices)
            return scope_error(scope, span, "%s cannot call '%s', which is not known to be pure",
                               outer->stmt->kind == S_FORALL ? "FORALL" : "DO CONCURRENT", name);
    if (caller && caller->is_pure)
        diag_warning(scope->diags, WARN_GENERAL, span,
                     "the PURE procedure '%s' calls '%s', which is not known to be pure",
                     caller->name, name);
    return true;
}

/* A length that the callee works out means nothing to the caller. */
static struct type result_type(const struct procedure *callee)
{
    struct type type = callee->result ? callee->result->type : (struct type){0};

    if (type.length && type.length->kind != EXPR_INTEGER)
        type.length = NULL;
    return type;
}

/* "declared" is the type that an implicit interface gives the result, or NULL. */
static const struct expr *make_call(struct scope *scope, struct entity *entity,
                                    const GPtrArray *actuals, struct span span, bool is_function,
                                    const struct type *declared)
{
    const struct procedure *interface = procedure_interface(entity);
    const struct expr *target = entity->is_faulty ? NULL : procedure_callee(entity, declared);

    if (!target || !check_purity(scope, span, entity->name, interface))
        return NULL;
    const struct procedure *callee = interface;
    if (!callee && target->kind == EXPR_PROCEDURE && target->procedure->has_explicit_interface &&
        !entity->is_absent)
        callee = target->procedure;
    if (callee && !check_role(scope, span, callee, is_function, interface ? NULL : declared))
        return NULL;

    if (callee && !interface)
        actuals = fit_count(scope, span, callee, actuals);

    struct type type = declared && !interface ? *declared
                       : callee               ? result_type(callee)
                                              : (struct type){0};
    struct expr *call =
        expr_new(scope->arena, EXPR_CALL, type, 1 + (int)(callee ? callee->dummies : actuals)->len);
    call->span = span;
    call->args[0] = target;
    call->rank = callee && callee->result ? callee->result->rank : 0;
    return (callee ? set_arguments(scope, call, callee, interface != NULL, actuals)
                   : set_unchecked_arguments(scope, call, actuals))
               ? call
               : NULL;
}

const struct expr *call_procedure(struct scope *scope, struct entity *entity,
                                  const GPtrArray *actuals, struct span span, bool is_function)
{
    struct type type;
    bool needs_type = is_function && !procedure_interface(entity);

    if (needs_type && !types_of_entity(entity, &type))
        return NULL;
    return make_call(scope, entity, actuals, span, is_function, needs_type ? &type : NULL);
}

static const struct expr *call_generic(struct scope *scope, const struct syn *name,
                                       struct entity *generic, const GPtrArray *actuals,
                                       struct span span, bool is_function)
{
    struct entity *specific = call_find_specific(scope, name->text, actuals);

    if (specific)
        return call_procedure(scope, specific, actuals, span, is_function);
    if (generic->hidden && generic->hidden->kind == ENTITY_TYPE && is_function)
        return constructor_structure(scope, generic->hidden, actuals, span);
    if (intrinsic_call_exists(name->text, is_function))
        return intrinsic_call(scope, name->text, actuals, span);
    FOR_EACH (const struct entity, member, generic->members)
        if (member->is_faulty)
            return NULL;
    return scope_error(scope, span, "no specific procedure of '%s' takes these arguments",
                       name->text);
}

static const struct expr *call_outside_table(struct scope *scope, const struct syn *name,
                                             const GPtrArray *actuals, struct span span,
                                             bool is_function)
{
    const struct entity *generic = is_function ? use_gnu_intrinsic(scope, name) : NULL;

    if (!generic)
        return scope_unsupported(scope, name->span,
                                 arena_printf(scope->arena, "the intrinsic '%s'", name->text));

    struct entity *specific = call_find_specific(generic->scope, name->text, actuals);

    return specific ? call_procedure(scope, specific, actuals, span, true)
                    : scope_error(scope, span, "'%s' cannot take these arguments", name->text);
}

static bool has_alternate_return(const GPtrArray *args)
{
    FOR_EACH (const struct syn, arg, args)
        if (arg->kind == SYN_STAR && arg->left)
            return true;
    return false;
}

/* A name that is at most typed is an intrinsic if there is one, and else an external. */
static struct entity *find_procedure(struct scope *scope, const struct syn *name, bool is_function)
{
    struct entity *entity = scope_find(scope, name->text);

    if (entity && entity->kind != ENTITY_OBJECT)
        return entity;
    if (entity && (entity->bounds || entity->is_result || entity->n_uses_as_data > 0 ||
                   (entity->symbol && !entity->is_dummy)))
        return scope_error(scope, name->span, "'%s' is a variable, not a procedure", name->text);
    bool is_intrinsic = intrinsic_call_exists(name->text, is_function) ||
                        (intrinsic_call_is_missing(name->text) &&
                         !g_hash_table_contains(scope->sema->externals, name->text));
    if (is_intrinsic && !(entity && (entity->is_dummy || entity->is_absent))) {
        entity = entity_new(scope, name->text, name->span);
        entity->kind = ENTITY_INTRINSIC;
        return entity;
    }
    entity = scope_lookup(scope, name);
    entity->kind = ENTITY_PROCEDURE;
    return entity;
}

const struct expr *call_reference(struct scope *scope, const struct syn *name,
                                  const GPtrArray *args, struct span span, bool is_function)
{
    struct entity *entity = find_procedure(scope, name, is_function);

    if (entity && entity->kind == ENTITY_STATEMENT_FUNCTION && is_function)
        return statement_function_expand(scope, entity, args, span);
    const GPtrArray *actuals = call_actuals(scope, args);
    if (!entity || !actuals)
        return NULL;
    if (entity->kind == ENTITY_GENERIC)
        return call_generic(scope, name, entity, actuals, span, is_function);
    if (entity->kind == ENTITY_TYPE && is_function)
        return constructor_structure(scope, entity, actuals, span);
    if (entity->kind == ENTITY_INTRINSIC && is_function && library_call_exists(entity->name))
        return library_call(scope, entity->name, actuals, span);
    if (entity->kind == ENTITY_INTRINSIC && inquiry_exists(entity->name))
        return inquiry_call(scope, entity->name, actuals, span, is_function);
    if (entity->kind == ENTITY_INTRINSIC && c_binding_exists(entity->name))
        return c_binding_call(scope, entity->name, actuals, span, is_function);
    if (entity->kind == ENTITY_INTRINSIC && intrinsic_call_exists(entity->name, is_function))
        return (is_function ? intrinsic_call : intrinsic_call_subroutine)(scope, entity->name,
                                                                          actuals, span);
    if (entity->kind == ENTITY_INTRINSIC && intrinsic_call_is_missing(entity->name))
        return call_outside_table(scope, name, actuals, span, is_function);
    if (entity->kind == ENTITY_PROCEDURE && !is_function && has_alternate_return(args))
        return make_call(scope, entity, actuals, span, false, &TYPE_INT4);
    if (entity->kind == ENTITY_PROCEDURE)
        return call_procedure(scope, entity, actuals, span, is_function);
    if (entity->kind == ENTITY_AMBIGUOUS)
        return sema_expr(scope, name);
    return scope_error(scope, name->span, "'%s' is not a %s", name->text,
                       is_function ? "function" : "subroutine");
}
