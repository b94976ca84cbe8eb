/* Names and what follows them in, IR designators out. Here "f(i)" is told from a call. */
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/procedure_pointer.h"
#include "hpf/sema/stmt.h"

static const struct expr *name_expr(struct scope *scope, const struct syn *name)
{
    static const char *const words[] = {[ENTITY_PROCEDURE] = "a procedure",
                                        [ENTITY_INTRINSIC] = "an intrinsic procedure",
                                        [ENTITY_GENERIC] = "a generic procedure",
                                        [ENTITY_STATEMENT_FUNCTION] = "a statement function",
                                        [ENTITY_TYPE] = "a type",
                                        [ENTITY_NAMELIST] = "a namelist group",
                                        [ENTITY_TEMPLATE] = "a template",
                                        [ENTITY_PROCESSORS] = "a processor arrangement",
                                        [ENTITY_ASYNC_ID] = "an ASYNCID"};
    struct entity *entity = scope_lookup(scope, name);

    if (entity->kind == ENTITY_ALIAS)
        return entity->value;
    if (entity->kind == ENTITY_AMBIGUOUS)
        return scope_error(scope, name->span, "'%s' is ambiguous: several modules define it",
                           name->text);
    if (entity->kind == ENTITY_INTRINSIC && intrinsic_call_is_missing(entity->name))
        return scope_unsupported(scope, name->span,
                                 arena_printf(scope->arena, "the intrinsic '%s'", entity->name));
    if (entity->kind != ENTITY_OBJECT)
        return scope_error(scope, name->span, "'%s' is %s, not a variable", name->text,
                           words[entity->kind]);
    struct symbol *symbol = variable_resolve(entity);
    if (!symbol || (symbol->type.base == TYPE_NONE && !types_of_entity(entity, &symbol->type)))
        return NULL;
    entity->n_uses_as_data++;
    return entity->value ? entity->value
                         : expr_at(scope->arena, expr_variable(scope->arena, symbol), name->span);
}

struct symbol *designator_symbol(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_COMPONENT ? expr->symbol : NULL;
}

bool designator_has(const struct expr *expr, unsigned attributes)
{
    const struct symbol *symbol = designator_symbol(expr);

    return symbol && symbol->attributes & attributes;
}

bool designator_is_addressable(const struct expr *expr)
{
    if (!expr_base(expr))
        return false;
    for (; expr->kind != EXPR_VARIABLE; expr = expr->args[0])
        for (int i = 1; i < expr->n_args; i++)
            if (expr->args[i]->kind != EXPR_RANGE && expr->args[i]->rank > 0)
                return false;
    return true;
}

bool designator_check_sized(struct scope *scope, struct span span, const struct expr *expr)
{
    return expr->kind != EXPR_VARIABLE || expr->symbol->shape != SHAPE_ASSUMED_SIZE ||
           scope_error(scope, span, "the assumed-size array '%s' needs an upper bound here",
                       expr->symbol->name);
}

/* ---- Subscripts and substrings ---- */

/* A real subscript is an old habit. */
static const struct expr *subscript_value(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = sema_expr(scope, syn);

    if (value && value->type.base == TYPE_REAL) {
        diag_warning(scope->diags, WARN_GENERAL, syn->span, "a real subscript is an extension");
        value = expr_convert(scope->arena, TYPE_INT4, value);
    }
    if (value && (value->type.base != TYPE_INTEGER || value->rank > 1))
        return scope_error(scope, syn->span, "a subscript must be an integer scalar or vector");
    return value;
}

static const struct expr *part_or(struct scope *scope, const struct syn *part,
                                  const struct expr *absent)
{
    return part ? sema_scalar(scope, part, TYPE_INTEGER) : absent;
}

/* The array whose declared bounds "expr" takes subscripts in, or NULL if it is a section. */
static struct symbol *declared_array(const struct expr *expr)
{
    struct symbol *symbol = designator_symbol(expr);

    return symbol && symbol->rank > 0 ? symbol : NULL;
}

const struct expr *designator_bound(struct arena *arena, const struct expr *array, int axis,
                                    bool is_upper)
{
    if (!declared_array(array))
        return is_upper ? expr_extent(arena, array, axis) : expr_int4(arena, 1);
    if (array->kind == EXPR_COMPONENT && array->args[0]->rank > 0)
        array = expr_variable(arena, array->symbol);
    return (is_upper ? expr_upper_bound : expr_lower_bound)(arena, array, axis);
}

/* The subscripts that "positions", counted from 1, pick from those of a range. */
static const struct expr *pick(struct arena *arena, const struct expr *range,
                               const struct expr *positions)
{
    const struct expr *step = range->args[2];

    if (positions->kind == EXPR_RANGE)
        return expr_range(arena, pick(arena, range, positions->args[0]),
                          pick(arena, range, positions->args[1]),
                          expr_binary(arena, OP_MULTIPLY, step, positions->args[2]));
    return expr_binary(arena, OP_ADD, range->args[0],
                       expr_binary(arena, OP_MULTIPLY, step, expr_offset(arena, positions, -1)));
}

const struct expr *designator_select(struct arena *arena, const struct expr *array,
                                     const struct expr *const *subscripts)
{
    const struct expr *args[MAX_RANK];

    if (declared_array(array))
        return expr_index(arena, array, subscripts);
    const struct expr *parent = array->args[0];
    if (array->kind == EXPR_COMPONENT)
        return expr_component(arena, designator_select(arena, parent, subscripts), array->symbol);
    if (array->kind == EXPR_SUBSTRING)
        return expr_substring(arena, designator_select(arena, parent, subscripts), array->args[1],
                              array->args[2]);
    if (parent->kind == EXPR_COMPONENT && parent->args[0]->rank > 0)
        parent = expr_component(arena, designator_select(arena, parent->args[0], subscripts),
                                parent->symbol);
    for (int axis = 0; axis + 1 < array->n_args; axis++) {
        args[axis] = array->args[1 + axis];
        if (args[axis]->kind == EXPR_RANGE)
            args[axis] = pick(arena, args[axis], *subscripts++);
        else if (args[axis]->rank > 0)
            args[axis] = expr_index(arena, args[axis], subscripts++);
    }
    return expr_index(arena, parent, args);
}

static const struct expr *subscript(struct scope *scope, const struct expr *array, int axis,
                                    const struct syn *syn)
{
    struct arena *arena = scope->arena;

    if (syn->kind != SYN_RANGE)
        return subscript_value(scope, syn);
    if (!syn->right && axis == array->rank - 1 && !designator_check_sized(scope, syn->span, array))
        return NULL;
    const struct expr *first =
        part_or(scope, syn->left, syn->left ? NULL : designator_bound(arena, array, axis, false));
    const struct expr *last =
        part_or(scope, syn->right, syn->right ? NULL : designator_bound(arena, array, axis, true));
    const struct expr *step = part_or(scope, syn->step, expr_int4(arena, 1));
    if (step && expr_is_integer(step, 0))
        return scope_error(scope, syn->step->span, "a stride cannot be zero");
    return first && last && step ? expr_range(arena, first, last, step) : NULL;
}

/* "array" is a declared array, or the section that an associate name stands for. */
static const struct expr *index_array(struct scope *scope, const struct expr *array,
                                      const struct syn *syn)
{
    const struct symbol *declared = declared_array(array);
    int rank = declared ? declared->rank : array->rank, count = syn_count(syn->items);
    const struct expr *subscripts[MAX_RANK] = {0};
    bool is_valid = true, is_section = false;

    if (count != rank)
        return scope_error(scope, syn->span, "'%s' has rank %d, but %d subscript%s given",
                           syn->left->text, rank, count, count == 1 ? " is" : "s are");
    for (int axis = 0; axis < rank; axis++) {
        subscripts[axis] = subscript(scope, array, axis, syn_at(syn->items, axis));
        is_valid &= subscripts[axis] != NULL;
        is_section |= subscripts[axis] &&
                      (subscripts[axis]->kind == EXPR_RANGE || subscripts[axis]->rank > 0);
    }
    if (is_section && declared && array->kind == EXPR_COMPONENT && array->args[0]->rank > 0)
        return scope_error(scope, syn->span, "only one part of a designator can be an array");
    return is_valid ? designator_select(scope->arena, array, subscripts) : NULL;
}

static bool is_substring_range(const GPtrArray *items)
{
    return syn_count(items) == 1 && syn_at(items, 0)->kind == SYN_RANGE;
}

static const struct expr *substring(struct scope *scope, const struct expr *string,
                                    const struct syn *range)
{
    const struct expr *first = part_or(scope, range->left, expr_int4(scope->arena, 1));
    const struct expr *last =
        part_or(scope, range->right, range->right ? NULL : expr_length(scope->arena, string));

    if (range->step)
        return scope_error(scope, range->span, "a substring has no stride");
    return first && last ? expr_substring(scope->arena, string, first, last) : NULL;
}

/* ---- Designators ---- */

static const struct expr *part_expr(struct scope *scope, const struct syn *syn);

/* Whether "name(items)" is an element, section or substring. */
static bool takes_subscripts(const struct entity *entity, const GPtrArray *items)
{
    if (!entity || entity->kind == ENTITY_ALIAS)
        return entity || is_substring_range(items);
    return entity->kind == ENTITY_OBJECT &&
           (entity->bounds || entity->pointee || is_substring_range(items) ||
            entity_has(entity, SYN_PARAMETER) || entity->is_result || entity->is_in_common ||
            (entity->symbol && !entity->is_dummy));
}

static const struct expr *apply(struct scope *scope, const struct syn *syn)
{
    const struct syn *head = syn->left;

    if (head->kind == SYN_NAME && !takes_subscripts(scope_find(scope, head->text), syn->items))
        return call_reference(scope, head, syn->items, syn->span, true);
    const struct expr *base =
        head->kind == SYN_STRING ? sema_expr(scope, head) : part_expr(scope, head);
    if (!base)
        return NULL;
    if (procedure_pointer_is(base->type))
        return procedure_pointer_call(scope, base, syn->items, syn->span, true);
    if (declared_array(base) || (head->kind == SYN_NAME && base->rank > 0))
        return index_array(scope, base, syn);
    if (base->type.base == TYPE_CHARACTER && is_substring_range(syn->items))
        return substring(scope, base, syn_at(syn->items, 0));
    return scope_error(scope, head->span, "%s is neither an array nor a function",
                       head->kind == SYN_APPLY ? "this"
                                               : arena_printf(scope->arena, "'%s'", head->text));
}

static const struct expr *complex_part(struct scope *scope, const struct expr *value,
                                       const struct syn *syn)
{
    struct type type = {.base = TYPE_REAL, .kind = value->type.kind};

    if (!g_str_equal(syn->text, "re") && !g_str_equal(syn->text, "im"))
        return scope_error(scope, syn->span, "a complex has only the parts 're' and 'im'");
    return expr_intrinsic(scope->arena, syn->text[0] == 'r' ? INTRINSIC_REAL : INTRINSIC_AIMAG,
                          type, 1, &value);
}

static const struct expr *member(struct scope *scope, const struct syn *syn)
{
    const struct expr *base = designator_expr(scope, syn->left);

    if (!base)
        return NULL;
    if (!base->type.derived && (g_str_equal(syn->text, "kind") || g_str_equal(syn->text, "len")))
        return intrinsic_call(scope, syn->text, call_operands(scope, syn, base, NULL), syn->span);
    if (base->type.base == TYPE_COMPLEX)
        return complex_part(scope, base, syn);
    if (!base->type.derived)
        return scope_error(scope, syn->left->span, "this is %s, which has no components",
                           types_name(scope->arena, base->type));
    struct symbol *component = derived_component(base->type.derived, syn->text);
    if (!component)
        return scope_error(scope, syn->span, "the type '%s' has no component '%s'",
                           base->type.derived->name, syn->text);
    const struct scope *type = scope_entity_of(scope, component)->scope;
    if (!base->type.derived->is_sequence && !scope_is_public(type, syn->text) &&
        !scope_is_within(scope, type->unit))
        return scope_error(scope, syn->span, "the component '%s' is private", syn->text);
    if (base->rank > 0 && component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE))
        return scope_error(scope, syn->span,
                           "'%s' is a pointer or allocatable, so no array can precede it",
                           syn->text);
    return expr_component(scope->arena, base, component);
}

static const struct expr *part_expr(struct scope *scope, const struct syn *syn)
{
    if (syn->kind == SYN_NAME)
        return name_expr(scope, syn);
    if (syn->kind != SYN_APPLY && syn->kind != SYN_MEMBER)
        return sema_expr(scope, syn);
    const struct expr *value = syn->kind == SYN_APPLY ? apply(scope, syn) : member(scope, syn);
    return value ? expr_at(scope->arena, value, syn->span) : NULL;
}

const struct expr *designator_expr(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = part_expr(scope, syn);

    if (value && value->kind == EXPR_COMPONENT && value->symbol->rank > 0 &&
        value->args[0]->rank > 0)
        return scope_error(scope, syn->span, "only one part of a designator can be an array");
    return value;
}

/* ---- Definitions ---- */

static bool passes_through_pointer(const struct expr *expr)
{
    for (; expr->kind != EXPR_VARIABLE; expr = expr->args[0])
        if (designator_has(expr, ATTR_POINTER))
            return true;
    return designator_has(expr, ATTR_POINTER);
}

static bool is_active_do_variable(const struct scope *scope, const struct symbol *symbol)
{
    const struct flow *flow = scope->unit->flow;

    for (const struct construct *loop = flow ? flow->construct : NULL; loop; loop = loop->outer)
        if (loop->variable == symbol)
            return true;
    return false;
}

bool designator_check_definable(struct scope *scope, struct span span, const struct expr *expr)
{
    const struct symbol *symbol = expr_base(expr);
    const struct procedure *procedure =
        scope->unit->procedure ? scope->unit->procedure->procedure : NULL;

    if (!symbol || symbol->attributes & ATTR_CONSTANT)
        return scope_error(scope, span, "this is not a variable, so it cannot be given a value");
    if ((symbol->attributes & (ATTR_INTENT_IN | ATTR_INTENT_OUT)) == ATTR_INTENT_IN &&
        !passes_through_pointer(expr))
        return scope_error(scope, span, "'%s' is INTENT(IN), so it cannot be changed",
                           symbol->name);
    const struct entity *entity = scope_entity_of(scope, symbol);
    if (entity && entity_has(entity, SYN_PROTECTED) && !scope_is_within(scope, entity->scope) &&
        !passes_through_pointer(expr))
        return scope_error(scope, span, "'%s' is PROTECTED, so only its module can change it",
                           symbol->name);
    if (is_active_do_variable(scope, symbol))
        return scope_error(scope, span, "'%s' cannot be changed inside its own DO loop",
                           symbol->name);
    if (symbol->storage == STORAGE_STATIC && procedure && procedure->is_pure)
        diag_warning(scope->diags, WARN_GENERAL, span,
                     "'%s' is not really PURE, because it changes '%s'", procedure->name,
                     symbol->name);
    return true;
}

const struct expr *designator_variable(struct scope *scope, const struct syn *syn)
{
    const struct expr *value = sema_expr(scope, syn);

    if (value && !expr_base(value) && syn->kind == SYN_MEMBER && value->type.base == TYPE_REAL &&
        value->kind != EXPR_REAL)
        return scope_unsupported(scope, syn->span,
                                 "defining one part of a complex variable, except by assignment");
    return value && designator_check_definable(scope, syn->span, value) ? value : NULL;
}
