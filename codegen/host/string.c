/* Scalar character expressions, as an address and a length. */
#include "codegen/host/host.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

enum { LARGEST_BUFFER_ON_STACK = 4096 };

const struct c_expr *emit_buffer(struct emitter *emitter, struct c_block *block,
                                 const struct c_expr *size)
{
    const char *name = emit_fresh(emitter, "buffer");

    if (size->kind == C_INTEGER && size->integer <= LARGEST_BUFFER_ON_STACK)
        return c_declare_array(block, "char", name, c_int(emitter->arena, MAX(size->integer, 1)),
                               NULL);
    return variables_on_heap(emitter, block, "char", name, size);
}

const struct c_expr *string_declared_length(struct emitter *emitter, struct c_block *block,
                                            const struct expr *length)
{
    struct reference_axis characters;

    reference_set_bounds(&characters, c_int(emitter->arena, 1), emit_expr(emitter, block, length));
    return characters.extent;
}

void string_assign(struct c_block *block, struct string_value target, struct string_value value)
{
    c_evaluate(block, c_call(block->arena, "rt_string_assign", target.data, target.length,
                             value.data, value.length));
}

static const struct c_expr *simple_length(struct emitter *emitter, struct c_block *block,
                                          const struct c_expr *length)
{
    if (length->kind == C_INTEGER || length->kind == C_NAME)
        return length;
    return emit_temporary(emitter, block, "int64_t", "length", length);
}

static struct string_value new_string(struct emitter *emitter, struct c_block *block,
                                      const struct c_expr *length)
{
    length = simple_length(emitter, block, length);
    return (struct string_value){emit_buffer(emitter, block, length), length};
}

static void collect_pieces(struct emitter *emitter, struct c_block *block, const struct expr *expr,
                           GArray *pieces)
{
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_CONCAT) {
        collect_pieces(emitter, block, expr->args[0], pieces);
        collect_pieces(emitter, block, expr->args[1], pieces);
        return;
    }

    struct string_value piece = emit_string(emitter, block, expr, NULL);

    piece.length = simple_length(emitter, block, piece.length);
    g_array_append_val(pieces, piece);
}

/* A chain of concatenations fills one buffer. So does a string in parentheses. */
static struct string_value concatenation(struct emitter *emitter, struct c_block *block,
                                         const struct expr *expr)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct string_value));
    const struct c_expr *length = c_int(emitter->arena, 0);

    collect_pieces(emitter, block, expr->op == OP_CONCAT ? expr : expr->args[0], pieces);
    for (guint i = 0; i < pieces->len; i++)
        length = c_add(length, g_array_index(pieces, struct string_value, i).length);

    struct string_value result = new_string(emitter, block, length);
    const struct c_expr *end = result.data;

    for (guint i = 0; i < pieces->len; i++) {
        struct string_value piece = g_array_index(pieces, struct string_value, i);

        c_evaluate(block, c_call(emitter->arena, "memcpy", end, piece.data, piece.length));
        end = c_add(end, piece.length);
    }
    return result;
}

static const struct c_expr *compare(enum c_op op, struct string_value a, struct string_value b)
{
    struct arena *arena = a.data->arena;

    if (c_is_int(a.length, 1) && c_is_int(b.length, 1))
        return c_binary(op, c_cast("uint8_t", c_deref(a.data)), c_cast("uint8_t", c_deref(b.data)));
    return c_binary(op, c_call(arena, "rt_string_compare", a.data, a.length, b.data, b.length),
                    c_int(arena, 0));
}

/* Comparisons ignore trailing blanks anyway. */
static const struct expr *untrimmed(const struct expr *string)
{
    return expr_is_intrinsic(string, INTRINSIC_TRIM) ? string->args[0] : string;
}

const struct c_expr *string_compare(struct emitter *emitter, struct c_block *block, enum c_op op,
                                    const struct expr *left, const struct expr *right)
{
    struct string_value first = emit_string(emitter, block, untrimmed(left), NULL);

    return compare(op, first, emit_string(emitter, block, untrimmed(right), NULL));
}

/* MAX and MIN give a string as long as the longest argument. */
static struct string_value extremum(struct emitter *emitter, struct c_block *block,
                                    const struct expr *call)
{
    struct string_value *values = ARENA_NEW(emitter->arena, struct string_value, call->n_args);
    const struct c_expr *length = c_int(emitter->arena, 0);

    for (int i = 0; i < call->n_args; i++) {
        values[i] = emit_string(emitter, block, call->args[i], NULL);
        length = c_call(emitter->arena, "rt_max_i8", length, values[i].length);
    }

    struct string_value result = new_string(emitter, block, length);

    string_assign(block, result, values[0]);
    for (int i = 1; i < call->n_args; i++) {
        const struct expr *arg = call->args[i];
        const struct c_expr *wins =
            compare(call->intrinsic == INTRINSIC_MAX ? C_GT : C_LT, values[i], result);

        if (arg->kind == EXPR_VARIABLE && has_attribute(arg->symbol, ATTR_OPTIONAL))
            wins = c_binary(C_AND, inquiry_is_present(emitter, arg->symbol), wins);
        string_assign(c_if(block, wins)->body, result, values[i]);
    }
    return result;
}

/* Only the chosen operand is evaluated. */
static struct string_value merge(struct emitter *emitter, struct c_block *block,
                                 const struct expr *call)
{
    struct string_value result =
        new_string(emitter, block, emit_length(emitter, block, call->args[0]));
    struct c_stmt *choice = c_if(block, emit_expr(emitter, block, call->args[2]));

    string_assign(choice->body, result, emit_string(emitter, choice->body, call->args[0], NULL));
    string_assign(choice->orelse, result,
                  emit_string(emitter, choice->orelse, call->args[1], NULL));
    return result;
}

/* TRIM, ADJUSTL, ADJUSTR and REPEAT. */
static struct string_value rearrangement(struct emitter *emitter, struct c_block *block,
                                         const struct expr *call)
{
    struct arena *arena = emitter->arena;
    struct string_value string = emit_string(emitter, block, call->args[0], NULL);
    struct string_value result;

    if (call->intrinsic == INTRINSIC_TRIM)
        return (struct string_value){string.data,
                                     c_call(arena, "rt_len_trim", string.data, string.length)};
    if (call->intrinsic == INTRINSIC_REPEAT) {
        const struct c_expr *copies = expr_saved(emitter, block, call->args[1], "copies");

        result =
            new_string(emitter, block, c_call(arena, "rt_repeat_length", string.length, copies));
        c_evaluate(block,
                   c_call(arena, "rt_repeat", result.data, string.data, string.length, copies));
        return result;
    }
    result = new_string(emitter, block, string.length);
    c_evaluate(block,
               c_call(arena, call->intrinsic == INTRINSIC_ADJUSTL ? "rt_adjustl" : "rt_adjustr",
                      result.data, string.data, string.length));
    return result;
}

static struct string_value intrinsic_string(struct emitter *emitter, struct c_block *block,
                                            const struct expr *call)
{
    struct string_value result = {NULL, c_int(emitter->arena, 1)};

    switch (call->intrinsic) {
    case INTRINSIC_ACHAR:
    case INTRINSIC_CHAR:
        result.data = c_address(emit_temporary(emitter, block, "char", "letter",
                                               emit_expr(emitter, block, call->args[0])));
        return result;
    case INTRINSIC_TRIM:
    case INTRINSIC_ADJUSTL:
    case INTRINSIC_ADJUSTR:
    case INTRINSIC_REPEAT:
        return rearrangement(emitter, block, call);
    case INTRINSIC_MAX:
    case INTRINSIC_MIN:
        return extremum(emitter, block, call);
    case INTRINSIC_MERGE:
        return merge(emitter, block, call);
    case INTRINSIC_TRANSFER:
        result = new_string(emitter, block, emit_length(emitter, block, call->args[1]));
        intrinsic_transfer(emitter, block, call->args[0], result.data, result.length);
        return result;
    default:
        result.data = host_refuse(emitter, arena_printf(emitter->arena, "'%s' here",
                                                        intrinsic_get(call->intrinsic)->name));
        return result;
    }
}

/* Cut or padded to the length of the conversion's type. */
static struct string_value conversion(struct emitter *emitter, struct c_block *block,
                                      const struct expr *expr)
{
    struct string_value value = emit_string(emitter, block, expr->args[0], NULL);

    if (!expr->type.length)
        return value;

    struct string_value result =
        new_string(emitter, block, string_declared_length(emitter, block, expr->type.length));

    string_assign(block, result, value);
    return result;
}

struct string_value emit_string(struct emitter *emitter, struct c_block *block,
                                const struct expr *expr, struct c_block *after)
{
    struct arena *arena = emitter->arena;

    if (is_designator(expr)) {
        struct reference reference = reference_of(emitter, block, expr, after);

        return (struct string_value){reference.address, reference.length};
    }
    switch (expr->kind) {
    case EXPR_STRING:
        return (struct string_value){c_string(arena, expr->string.bytes, expr->string.length),
                                     c_int(arena, (int64_t)expr->string.length)};
    case EXPR_OPERATOR:
        return concatenation(emitter, block, expr);
    case EXPR_INTRINSIC:
        return intrinsic_string(emitter, block, expr);
    case EXPR_CONVERT:
        return conversion(emitter, block, expr);
    default:
        return (struct string_value){
            host_refuse(emitter, "a character expression of this kind here"), c_int(arena, 0)};
    }
}

const struct c_expr *emit_length(struct emitter *emitter, struct c_block *block,
                                 const struct expr *expr)
{
    if (expr->type.length && expr->type.length->kind == EXPR_INTEGER)
        return string_declared_length(emitter, block, expr->type.length);
    return reference_shape(emitter, block, expr).length;
}
