/* Intrinsic functions whose result is a scalar and no character. */
#include "codegen/host/host.h"
#include "codegen/io/io.h"
#include "hpf/ir/walk.h"

/* Those that are one operator of C. */
static const struct operator_intrinsic {
    enum intrinsic_id id;
    enum c_op op;
    enum { ON_NUMBERS, ON_BITS_WITHOUT_SIGN, ON_STRINGS } operands;
} operator_intrinsics[] = {
    {INTRINSIC_IAND, C_BIT_AND, ON_NUMBERS},     {INTRINSIC_IOR, C_BIT_OR, ON_NUMBERS},
    {INTRINSIC_IEOR, C_BIT_XOR, ON_NUMBERS},     {INTRINSIC_BGE, C_GE, ON_BITS_WITHOUT_SIGN},
    {INTRINSIC_BGT, C_GT, ON_BITS_WITHOUT_SIGN}, {INTRINSIC_BLE, C_LE, ON_BITS_WITHOUT_SIGN},
    {INTRINSIC_BLT, C_LT, ON_BITS_WITHOUT_SIGN}, {INTRINSIC_LGE, C_GE, ON_STRINGS},
    {INTRINSIC_LGT, C_GT, ON_STRINGS},           {INTRINSIC_LLE, C_LE, ON_STRINGS},
    {INTRINSIC_LLT, C_LT, ON_STRINGS},
};

enum { IOSTAT_END = -1, IOSTAT_EOR = -2 };

/* The function of the C library that has "name" for doubles. */
static const char *library_name(struct emitter *emitter, const char *name, int kind)
{
    if (kind == 16)
        return arena_printf(emitter->arena, "rt_quad_%s", name);
    return arena_printf(emitter->arena, "%s%s", name, kind == 4 ? "f" : kind == 8 ? "" : "l");
}

const char *intrinsic_math_name(struct emitter *emitter, const char *stem, struct type type)
{
    return library_name(
        emitter, arena_printf(emitter->arena, "%s%s", type.base == TYPE_COMPLEX ? "c" : "", stem),
        type.kind);
}

const char *intrinsic_runtime_name(struct emitter *emitter, const char *stem, struct type type)
{
    const char *letter = type.base == TYPE_REAL ? "r" : type.base == TYPE_COMPLEX ? "c" : "i";

    return arena_printf(emitter->arena, "rt_%s_%s%d", stem, letter, type.kind);
}

/* "function" of all the arguments of "call". */
static const struct c_expr *apply(struct emitter *emitter, struct c_block *block,
                                  const char *function, const struct expr *call)
{
    const struct c_expr *args[MAX_INTRINSIC_ARGS];

    for (int i = 0; i < call->n_args; i++)
        args[i] = emit_expr(emitter, block, call->args[i]);
    return c_apply(c_name(emitter->arena, function), call->n_args, args);
}

static const struct c_expr *operator_call(struct emitter *emitter, struct c_block *block,
                                          const struct operator_intrinsic *row,
                                          const struct expr *call)
{
    const struct c_expr *operands[2];

    if (row->operands == ON_STRINGS)
        return string_compare(emitter, block, row->op, call->args[0], call->args[1]);
    for (int i = 0; i < 2; i++) {
        operands[i] = emit_expr(emitter, block, call->args[i]);
        if (row->operands == ON_BITS_WITHOUT_SIGN)
            operands[i] = c_call(emitter->arena,
                                 intrinsic_runtime_name(emitter, "unsigned", call->args[i]->type),
                                 operands[i]);
    }
    return c_binary(row->op, operands[0], operands[1]);
}

static const struct c_expr *math_call(struct emitter *emitter, struct c_block *block,
                                      const struct expr *call)
{
    struct type type = call->args[call->n_args - 1]->type;
    const char *name = intrinsic_math_name(emitter, intrinsic_get(call->intrinsic)->stem, type);
    bool is_declared = type.kind == 16 || call->intrinsic < INTRINSIC_BESSEL_J0 ||
                       call->intrinsic > INTRINSIC_BESSEL_YN;
    const struct c_expr *value =
        apply(emitter, block,
              is_declared ? name : arena_printf(emitter->arena, "__builtin_%s", name), call);

    if (call->type.base == type.base && call->type.kind == type.kind)
        return value;
    return c_cast(emit_type(emitter, call->type), value);
}

/* Whether "call" updates a real variable of the user's, as in "x = max(x, y)". */
static bool is_running_extremum(const struct emitter *emitter, const struct expr *call)
{
    const struct stmt *stmt = emitter->stmt;

    if (!stmt || stmt->kind != STMT_ASSIGN || stmt->exprs[1] != call || emitter->region_depth > 0 ||
        call->type.base != TYPE_REAL || call->type.kind > 8)
        return false;

    const struct expr *target = stmt->exprs[0];

    return target->kind == EXPR_VARIABLE && !has_attribute(target->symbol, ATTR_TEMPORARY) &&
           expr_mentions(call, target->symbol);
}

/* The operand of "max(0, ubound(a))", where "a" is an assumed shape from 1 and so the bound cannot
 * be negative; or NULL. The comparison would keep GCC from unrolling and jamming loops up to SIZE.
 */
static const struct expr *assumed_extent(const struct expr *call)
{
    for (int i = 0; i < 2 && call->intrinsic == INTRINSIC_MAX && call->n_args == 2; i++) {
        const struct expr *bound = call->args[1 - i];

        if (!expr_is_integer(call->args[i], 0) || !expr_is_intrinsic(bound, INTRINSIC_UBOUND) ||
            bound->args[0]->kind != EXPR_VARIABLE)
            continue;

        const struct symbol *array = bound->args[0]->symbol;

        if (array->shape == SHAPE_ASSUMED &&
            expr_is_integer(array->lower[bound->args[1]->integer - 1], 1))
            return bound;
    }
    return NULL;
}

/* The runtime's function gives its second argument if either is a NaN. MAXVAL and MINVAL rely on
 * that being the first of the intrinsic.
 */
static const struct c_expr *extremum(struct emitter *emitter, struct c_block *block,
                                     const struct expr *call)
{
    const char *stem =
        arena_printf(emitter->arena, "%s%s", is_running_extremum(emitter, call) ? "running_" : "",
                     intrinsic_get(call->intrinsic)->name);
    const char *name = intrinsic_runtime_name(emitter, stem, call->type);
    const struct c_expr *result = emit_expr(emitter, block, call->args[0]);

    for (int i = 1; i < call->n_args; i++)
        if (call->args[i])
            result = c_call(emitter->arena, name,
                            i == 1 ? emit_expr(emitter, block, call->args[i])
                                   : expr_or_default(emitter, block, call->args[i], result),
                            result);
    return result;
}

/* Only the chosen operand is evaluated. */
static const struct c_expr *merge(struct emitter *emitter, struct c_block *block,
                                  const struct expr *call)
{
    struct c_block *first = c_block_new(emitter->arena);
    struct c_block *second = c_block_new(emitter->arena);
    const struct c_expr *mask = emit_expr(emitter, block, call->args[2]);
    const struct c_expr *if_true = emit_expr(emitter, first, call->args[0]);
    const struct c_expr *if_false = emit_expr(emitter, second, call->args[1]);
    bool is_wide = call->type.base == TYPE_INTEGER && call->type.kind == 8;

    if (c_block_is_empty(first) && c_block_is_empty(second))
        return c_conditional(
            mask, is_wide && if_true->kind == C_INTEGER ? widened(if_true) : if_true, if_false);

    const struct c_expr *result =
        emit_temporary(emitter, block, emit_type(emitter, call->type), "chosen", NULL);
    struct c_stmt *choice = c_if(block, mask);

    c_assign(choice->body = first, result, if_true);
    c_assign(choice->orelse = second, result, if_false);
    return result;
}

static const struct c_expr *string_search(struct emitter *emitter, struct c_block *block,
                                          const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const char *name = arena_printf(arena, "rt_%s", intrinsic_get(call->intrinsic)->name);
    struct string_value string = emit_string(emitter, block, call->args[0], NULL);

    if (call->intrinsic == INTRINSIC_LEN_TRIM)
        return c_call(arena, name, string.data, string.length);

    struct string_value sought = emit_string(emitter, block, call->args[1], NULL);

    return c_call(arena, name, string.data, string.length, sought.data, sought.length,
                  expr_or_default(emitter, block, call->args[2], c_int(arena, 0)));
}

static const struct c_expr *selected_kind(struct emitter *emitter, struct c_block *block,
                                          const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const char *name = arena_printf(arena, "rt_%s", intrinsic_get(call->intrinsic)->name);
    const struct c_expr *args[MAX_INTRINSIC_ARGS];

    if (call->intrinsic == INTRINSIC_SELECTED_CHAR_KIND) {
        struct string_value string = emit_string(emitter, block, call->args[0], NULL);

        return c_call(arena, name, string.length, string.data);
    }
    for (int i = 0; i < call->n_args; i++) {
        const struct expr *arg = call->args[i];

        if (!arg)
            args[i] = names_null(emitter);
        else if (arg->type.kind == 4)
            args[i] = emit_address(emitter, block, arg, NULL);
        else
            args[i] = c_address(c_list(arena, "int32_t", C_LIST(emit_expr(emitter, block, arg))));
    }
    return c_apply(c_name(arena, name), call->n_args, args);
}

void intrinsic_transfer(struct emitter *emitter, struct c_block *block, const struct expr *source,
                        const struct c_expr *result, const struct c_expr *size)
{
    struct reference from = reference_of(emitter, block, source, NULL);
    const struct c_expr *data = array_pack(emitter, block, &from, NULL);
    const struct c_expr *available =
        c_multiply(reference_count(emitter, &from), reference_element_size(emitter, &from));

    c_evaluate(block, c_call(emitter->arena, "memcpy", result, data,
                             c_call(emitter->arena, "rt_min_i8", size, available)));
}

static const struct c_expr *transfer(struct emitter *emitter, struct c_block *block,
                                     const struct expr *call)
{
    const char *type = emit_type(emitter, call->type);
    const struct c_expr *result =
        emit_temporary(emitter, block, type, "bits", c_braces(emitter->arena, NULL));

    intrinsic_transfer(emitter, block, call->args[0], c_address(result),
                       c_sizeof(emitter->arena, type));
    return result;
}

static const struct c_expr *circular_shift(struct emitter *emitter, struct c_block *block,
                                           const struct expr *call)
{
    const struct c_expr *value = emit_expr(emitter, block, call->args[0]);
    const struct c_expr *shift = emit_expr(emitter, block, call->args[1]);
    const struct c_expr *bits = c_int(emitter->arena, (int64_t)call->type.kind * CHAR_BIT);

    return c_call(emitter->arena, intrinsic_runtime_name(emitter, "ishftc", call->type), value,
                  shift, expr_or_default(emitter, block, call->args[2], bits));
}

/* Those that a table row describes, and else the runtime's function of the same name. */
static const struct c_expr *regular_call(struct emitter *emitter, struct c_block *block,
                                         const struct expr *call)
{
    const struct intrinsic *intrinsic = intrinsic_get(call->intrinsic);

    for (size_t i = 0; i < G_N_ELEMENTS(operator_intrinsics); i++)
        if (operator_intrinsics[i].id == call->intrinsic)
            return operator_call(emitter, block, &operator_intrinsics[i], call);
    if (intrinsic->class == CLASS_IMPURE)
        return io_emit_intrinsic_function(emitter, block, call);
    if (intrinsic->class == CLASS_INQUIRY)
        return inquiry_emit(emitter, block, call);
    if (intrinsic->class != CLASS_ELEMENTAL)
        return host_refuse(emitter, arena_printf(emitter->arena, "'%s' here", intrinsic->name));
    if (intrinsic->stem)
        return math_call(emitter, block, call);

    const struct c_expr *value =
        apply(emitter, block, intrinsic_runtime_name(emitter, intrinsic->name, call->args[0]->type),
              call);

    return call->type.kind == call->args[0]->type.kind
               ? value
               : c_cast(emit_type(emitter, call->type), value);
}

static const struct c_expr *absolute_value(struct emitter *emitter, struct c_block *block,
                                           const struct expr *call)
{
    struct type type = call->args[0]->type;

    if (type.base == TYPE_INTEGER)
        return regular_call(emitter, block, call);
    return apply(emitter, block,
                 intrinsic_math_name(emitter, type.base == TYPE_REAL ? "fabs" : "abs", type), call);
}

const struct c_expr *intrinsic_emit(struct emitter *emitter, struct c_block *block,
                                    const struct expr *call)
{
    struct arena *arena = emitter->arena;
    const struct expr *first = call->n_args > 0 ? call->args[0] : NULL;
    const char *name = intrinsic_get(call->intrinsic)->name;

    switch (call->intrinsic) {
    case INTRINSIC_ABS:
        return absolute_value(emitter, block, call);
    case INTRINSIC_AIMAG:
        return apply(emitter, block, library_name(emitter, "cimag", call->type.kind), call);
    case INTRINSIC_CONJG:
        return apply(emitter, block, library_name(emitter, "conj", call->type.kind), call);
    case INTRINSIC_MAX:
    case INTRINSIC_MIN:
        return assumed_extent(call) ? emit_expr(emitter, block, assumed_extent(call))
                                    : extremum(emitter, block, call);
    case INTRINSIC_MERGE:
        return merge(emitter, block, call);
    case INTRINSIC_ISNAN:
        return c_binary(C_NE, apply(emitter, block, "isnan", call), c_int(arena, 0));
    case INTRINSIC_NOT:
        return c_unary(C_COMPLEMENT, emit_expr(emitter, block, first));
    case INTRINSIC_ISHFTC:
        return circular_shift(emitter, block, call);
    case INTRINSIC_ILEN:
        return apply(emitter, block, intrinsic_runtime_name(emitter, "ilen", call->type), call);
    case INTRINSIC_MASKL:
    case INTRINSIC_MASKR:
        return apply(emitter, block, intrinsic_runtime_name(emitter, name, call->type), call);
    case INTRINSIC_IACHAR:
    case INTRINSIC_ICHAR:
        return c_cast(emit_type(emitter, call->type),
                      c_cast("uint8_t", c_deref(emit_string(emitter, block, first, NULL).data)));
    case INTRINSIC_INDEX:
    case INTRINSIC_SCAN:
    case INTRINSIC_VERIFY:
    case INTRINSIC_LEN_TRIM:
        return c_cast(emit_type(emitter, call->type), string_search(emitter, block, call));
    case INTRINSIC_IS_IOSTAT_END:
        return c_binary(C_EQ, emit_expr(emitter, block, first), c_int(arena, IOSTAT_END));
    case INTRINSIC_IS_IOSTAT_EOR:
        return c_binary(C_EQ, emit_expr(emitter, block, first), c_int(arena, IOSTAT_EOR));
    case INTRINSIC_SELECTED_CHAR_KIND:
    case INTRINSIC_SELECTED_INT_KIND:
    case INTRINSIC_SELECTED_REAL_KIND:
        return selected_kind(emitter, block, call);
    case INTRINSIC_NUMBER_OF_PROCESSORS:
        return c_call0(arena, "rt_n_processors");
    case INTRINSIC_TRANSFER:
        return transfer(emitter, block, call);
    default:
        return regular_call(emitter, block, call);
    }
}
