/* Scalar expressions: literals, operators, conversions, and the addresses of values. */
#include "codegen/host/host.h"
#include "hpf/ir/build.h"

static const enum c_op plain_operators[] = {
    [OP_ADD] = C_ADD,
    [OP_SUBTRACT] = C_SUBTRACT,
    [OP_MULTIPLY] = C_MULTIPLY,
    [OP_DIVIDE] = C_DIVIDE,
    [OP_NEGATE] = C_NEGATE,
    [OP_EQ] = C_EQ,
    [OP_NE] = C_NE,
    [OP_LT] = C_LT,
    [OP_LE] = C_LE,
    [OP_GT] = C_GT,
    [OP_GE] = C_GE,
    [OP_AND] = C_AND,
    [OP_OR] = C_OR,
    [OP_EQV] = C_EQ,
    [OP_NEQV] = C_NE,
    [OP_NOT] = C_NOT,
};

const struct c_expr *host_refuse(struct emitter *emitter, const char *construct)
{
    struct span span = emitter->stmt        ? emitter->stmt->span
                       : emitter->procedure ? emitter->procedure->span
                                            : (struct span){0};

    diag_unsupported(emitter->program->diags, span, "%s", construct);
    return c_int(emitter->arena, 0);
}

static const struct c_expr *power(struct emitter *emitter, struct c_block *block,
                                  const struct expr *expr)
{
    const struct c_expr *base = emit_expr(emitter, block, expr->args[0]);
    const struct c_expr *exponent = emit_expr(emitter, block, expr->args[1]);

    if (c_is_int(exponent, 2) && base->kind == C_NAME && expr->type.kind >= 4)
        return c_binary(C_MULTIPLY, base, base);
    return c_call(emitter->arena,
                  expr->args[1]->type.base == TYPE_INTEGER
                      ? intrinsic_runtime_name(emitter, "power", expr->type)
                      : intrinsic_math_name(emitter, "pow", expr->type),
                  base, exponent);
}

/* What the right operand needs first runs only if the left does not decide. */
static const struct c_expr *short_circuit(struct emitter *emitter, struct c_block *block,
                                          const struct expr *expr)
{
    struct c_block *undecided = c_block_new(emitter->arena);
    const struct c_expr *left = emit_expr(emitter, block, expr->args[0]);
    const struct c_expr *right = emit_expr(emitter, undecided, expr->args[1]);

    if (c_block_is_empty(undecided))
        return c_binary(plain_operators[expr->op], left, right);

    const struct c_expr *result = emit_temporary(emitter, block, "int32_t", "holds", left);

    c_assign(undecided, result, right);
    c_if(block, expr->op == OP_AND ? result : c_unary(C_NOT, result))->body = undecided;
    return result;
}

static const struct c_expr *operation(struct emitter *emitter, struct c_block *block,
                                      const struct expr *expr)
{
    enum c_op op = plain_operators[expr->op];

    if (expr->op == OP_PARENTHESES)
        return emit_expr(emitter, block, expr->args[0]);
    if (expr->op == OP_POWER)
        return power(emitter, block, expr);
    if (expr->op == OP_AND || expr->op == OP_OR)
        return short_circuit(emitter, block, expr);
    if (expr->args[0]->type.base == TYPE_CHARACTER)
        return string_compare(emitter, block, op, expr->args[0], expr->args[1]);

    const struct c_expr *left = emit_expr(emitter, block, expr->args[0]);
    const struct c_expr *result =
        expr->n_args == 1 ? c_unary(op, left)
                          : c_binary(op, left, emit_expr(emitter, block, expr->args[1]));

    if (expr->type.base == TYPE_INTEGER && expr->type.kind < 4)
        return c_cast(emit_type(emitter, expr->type), result);
    return result;
}

static const struct c_expr *conversion(struct emitter *emitter, struct c_block *block,
                                       const struct expr *expr)
{
    const struct expr *operand = expr->args[0];
    const struct c_expr *value = emit_expr(emitter, block, operand);

    if (expr->type.base == TYPE_LOGICAL && operand->type.base != TYPE_LOGICAL)
        return c_binary(C_NE, value, c_int(emitter->arena, 0));
    if (expr->type.base == TYPE_DERIVED)
        return value;
    return c_cast(emit_type(emitter, expr->type), value);
}

static const struct c_expr *complex_value(struct emitter *emitter, struct c_block *block,
                                          const struct expr *expr)
{
    const char *name = expr->type.kind == 4    ? "CMPLXF"
                       : expr->type.kind == 8  ? "CMPLX"
                       : expr->type.kind == 10 ? "CMPLXL"
                                               : "RT_COMPLEX_QUAD";
    const struct c_expr *real = emit_expr(emitter, block, expr->args[0]);

    return c_call(emitter->arena, name, real, emit_expr(emitter, block, expr->args[1]));
}

/* A new local that is to hold the value of "expr". */
static const struct expr *new_variable(struct emitter *emitter, struct c_block *block,
                                       const struct expr *expr)
{
    struct symbol *symbol = symbol_new(emitter->program, "value", expr->type);

    emit_local(emitter, block, symbol);
    return expr_variable(emitter->arena, symbol);
}

static const struct c_expr *structure_value(struct emitter *emitter, struct c_block *block,
                                            const struct expr *expr)
{
    const struct expr *variable = new_variable(emitter, block, expr);

    FOR_EACH (struct symbol, component, expr->type.derived->components) {
        const struct expr *target = expr_component(emitter->arena, variable, component);
        const struct expr *value = expr->args[component_index];

        if (value && has_attribute(component, ATTR_POINTER))
            assign_pointer(emitter, block, target, value);
        else if (value)
            assign_value(emitter, block, target, value);
    }
    return emit_expr(emitter, block, variable);
}

const struct c_expr *emit_expr(struct emitter *emitter, struct c_block *block,
                               const struct expr *expr)
{
    struct arena *arena = emitter->arena;
    const struct expr *result;

    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_LOGICAL:
        return c_int(arena, expr->integer);
    case EXPR_REAL:
        return c_real(arena, expr->real, expr->type.kind);
    case EXPR_COMPLEX:
        return complex_value(emitter, block, expr);
    case EXPR_VARIABLE:
    case EXPR_INDEX:
    case EXPR_COMPONENT:
        if (mapped_is_element(expr))
            return mapped_get(emitter, block, expr);
        return c_deref(reference_of(emitter, block, expr, NULL).address);
    case EXPR_OPERATOR:
        return operation(emitter, block, expr);
    case EXPR_CONVERT:
        return conversion(emitter, block, expr);
    case EXPR_INTRINSIC:
        return intrinsic_emit(emitter, block, expr);
    case EXPR_STRUCTURE:
        return structure_value(emitter, block, expr);
    case EXPR_CALL:
        result = new_variable(emitter, block, expr);
        call_emit(emitter, block, expr, result, false);
        return emit_expr(emitter, block, result);
    default:
        return host_refuse(emitter, "an expression of this kind here");
    }
}

const struct c_expr *expr_saved(struct emitter *emitter, struct c_block *block,
                                const struct expr *expr, const char *stem)
{
    const struct c_expr *value = emit_expr(emitter, block, expr);

    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL)
        return value;
    return emit_temporary(emitter, block, emit_type(emitter, expr->type), stem, value);
}

const struct c_expr *expr_or_default(struct emitter *emitter, struct c_block *block,
                                     const struct expr *expr, const struct c_expr *otherwise)
{
    if (!expr)
        return otherwise;

    const struct c_expr *value = emit_expr(emitter, block, expr);

    if (expr->kind != EXPR_VARIABLE || !has_attribute(expr->symbol, ATTR_OPTIONAL))
        return value;
    return c_conditional(inquiry_is_present(emitter, expr->symbol), value, otherwise);
}

void emit_store(struct emitter *emitter, struct c_block *block, const struct expr *target,
                const struct c_expr *value)
{
    if (mapped_is_element(target)) {
        mapped_put(emitter, block, target, value);
        return;
    }

    struct c_block *after = c_block_new(emitter->arena);

    c_assign(block, c_deref(reference_of(emitter, block, target, after).address), value);
    c_append(block, after);
}

/* A variable whose address has been given away is lost to the optimiser in every loop. */
static bool is_better_copied(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->symbol->storage != STORAGE_DUMMY &&
           !is_dynamic(expr->symbol) && expr->type.base != TYPE_DERIVED;
}

const struct c_expr *emit_address(struct emitter *emitter, struct c_block *block,
                                  const struct expr *expr, struct c_block *after)
{
    if (expr->type.base == TYPE_CHARACTER ||
        (is_designator(expr) && (after || !is_better_copied(expr))))
        return reference_of(emitter, block, expr, after).address;

    const char *type = emit_type(emitter, expr->type);
    const struct c_expr *value = emit_expr(emitter, block, expr);

    if (expr->n_args == 0 && expr->type.base != TYPE_DERIVED)
        return c_address(c_list(emitter->arena, type, C_LIST(value)));
    return c_address(emit_temporary(emitter, block, type, "value", value));
}
