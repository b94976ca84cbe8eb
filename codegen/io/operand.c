/* Describes scalars, arrays and distributed sections with the macros of rt/fortran/datum.h. */
#include "codegen/io/operand.h"

#include "hpf/ir/build.h"

/* A datum for one element of "expr" at "address". "length" is that of a character. */
static const struct c_expr *element_datum(struct emitter *emitter, struct type type,
                                          const struct c_expr *length, const struct c_expr *address)
{
    static const char *const macros[] = {
        [TYPE_INTEGER] = "RT_AN_INTEGER", [TYPE_REAL] = "RT_A_REAL",
        [TYPE_COMPLEX] = "RT_A_COMPLEX",  [TYPE_LOGICAL] = "RT_A_LOGICAL",
        [TYPE_CHARACTER] = "RT_A_STRING", [TYPE_DERIVED] = "RT_A_STRUCTURE"};
    struct arena *arena = emitter->arena;
    const struct c_expr *measure = c_int(arena, type.kind);

    if (type.base == TYPE_CHARACTER)
        measure = length;
    else if (type.base == TYPE_DERIVED)
        measure = c_sizeof(arena, emit_type(emitter, type));
    return c_call(arena, macros[type.base], measure, address);
}

const struct c_expr *io_datum(struct emitter *emitter, struct c_block *block,
                              const struct expr *expr, struct c_block *after)
{
    struct arena *arena = emitter->arena;

    if (expr->rank > 0)
        return c_call(arena, "RT_AN_ARRAY", c_int(arena, expr->type.kind),
                      emit_descriptor(emitter, block, expr, after));
    if (expr->type.base == TYPE_CHARACTER) {
        struct string_value string = emit_string(emitter, block, expr, after);

        return element_datum(emitter, expr->type, string.length, string.data);
    }
    return element_datum(emitter, expr->type, NULL, emit_address(emitter, block, expr, after));
}

static const struct expr *unsubscripted(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX ? expr->args[0] : expr;
}

bool io_is_mapped(const struct expr *expr)
{
    const struct expr *array = unsubscripted(expr);

    return array->kind == EXPR_VARIABLE && array->symbol->mapping;
}

static const struct c_expr *triplet(struct emitter *emitter, struct c_block *block,
                                    const struct expr *section, int axis)
{
    struct arena *arena = emitter->arena;
    const struct expr *subscript = section->kind == EXPR_INDEX ? section->args[1 + axis] : NULL;
    const struct expr *parts[] = {subscript, subscript, expr_integer(arena, TYPE_INT4, 1)};
    struct c_expr *braces = c_braces(arena, NULL);

    if (!subscript) {
        parts[0] = expr_lower_bound(arena, section, axis);
        parts[1] = expr_upper_bound(arena, section, axis);
    } else if (subscript->kind == EXPR_RANGE) {
        memcpy(parts, subscript->args, sizeof parts);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        c_item(braces, emit_expr(emitter, block, parts[i]));
    return braces;
}

const struct c_expr *io_section(struct emitter *emitter, struct c_block *block,
                                const struct expr *expr)
{
    struct arena *arena = emitter->arena;
    const struct symbol *array = unsubscripted(expr)->symbol;
    const struct c_expr *length =
        expr->type.base == TYPE_CHARACTER ? emit_length(emitter, block, expr) : NULL;
    struct c_expr *section = c_braces(arena, "struct rt_section");
    struct c_expr *axes = c_braces(arena, NULL);

    for (int axis = 0; axis < array->rank; axis++)
        c_item(axes, triplet(emitter, block, expr, axis));
    c_item(section, emit_mapped(emitter, array));
    c_item(section, element_datum(emitter, expr->type, length, c_name(arena, "NULL")));
    c_item(section, c_int(arena, array->rank));
    c_item(section, axes);
    return c_address(section);
}
