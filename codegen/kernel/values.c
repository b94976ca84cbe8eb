/* What varies along the lane axis becomes a vector. Code that loads under a mask runs only if some
 * lane is on, so its loads stay within RT_SLACK of an element that exists. cp/lanes.c has checked
 * that everything here has a vector form.
 */
#include "codegen/kernel/values.h"

#include "cp/lanes.h"
#include "cp/place.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

const char *vector_in_width(const struct emitter *emitter, const char *name)
{
    return emitter->is_narrow ? arena_printf(emitter->arena, "%sx2", name) : name;
}

/* The name of a type in rt/simd.h. A mask is a vector of integers as wide as the widest data. */
static const char *suffix(const struct emitter *emitter, struct type type)
{
    if (type.base == TYPE_COMPLEX)
        return type.kind == sizeof(double) ? "c64" : "c32";
    if (type.base == TYPE_REAL)
        return vector_in_width(emitter, type.kind == sizeof(double) ? "f64" : "f32");
    if (emitter->is_narrow)
        return "i32x2";
    return type.kind == sizeof(int64_t) || type.base == TYPE_LOGICAL ? "i64" : "i32";
}

const char *vector_function(const struct emitter *emitter, const char *stem, struct type type)
{
    return arena_printf(emitter->arena, "rt_%s_%s", stem, suffix(emitter, type));
}

static bool is_short(struct type type)
{
    return type.base == TYPE_INTEGER && type.kind < TYPE_INT4.kind;
}

const char *vector_memory_function(const struct emitter *emitter, const char *stem,
                                   struct type type)
{
    return is_short(type) ? arena_printf(emitter->arena, "rt_%s_i%d", stem, type.kind * CHAR_BIT)
                          : vector_function(emitter, stem, type);
}

const char *vector_type(const struct emitter *emitter, struct type type)
{
    if (type.base == TYPE_LOGICAL && !emitter->is_narrow)
        return "rt_mask";
    return arena_printf(emitter->arena, "rt_v%s", suffix(emitter, type));
}

const char *vector_const_mask(const struct emitter *emitter)
{
    return arena_printf(emitter->arena, "const %s", vector_type(emitter, TYPE_BOOL));
}

const struct c_expr *vector_all_lanes(const struct emitter *emitter)
{
    return c_call(emitter->arena, arena_printf(emitter->arena, "rt_%s", suffix(emitter, TYPE_BOOL)),
                  c_int(emitter->arena, -1));
}

const struct c_expr *vector_splat(struct emitter *emitter, struct c_block *block,
                                  const struct expr *scalar)
{
    const struct c_expr *value = emit_expr(emitter, block, scalar);

    return c_call(emitter->arena,
                  arena_printf(emitter->arena, "rt_%s", suffix(emitter, scalar->type)),
                  scalar->type.base == TYPE_LOGICAL ? c_unary(C_NEGATE, value) : value);
}

const struct c_expr *vector_lane(const struct emitter *emitter, struct type type,
                                 const struct c_expr *vector, const struct c_expr *lane)
{
    if (type.base == TYPE_COMPLEX)
        return c_call(emitter->arena, vector_function(emitter, "lane", type), vector, lane);
    return type.base == TYPE_LOGICAL ? c_unary(C_NEGATE, c_index(vector, lane))
                                     : c_index(vector, lane);
}

void vector_set_lane(struct c_block *block, struct type type, const struct c_expr *vector,
                     const struct c_expr *lane, const struct c_expr *value)
{
    if (type.base == TYPE_LOGICAL)
        value = c_unary(C_NEGATE, c_binary(C_NE, value, c_int(block->arena, 0)));
    else if (type.kind == 8)
        value = c_call(block->arena, "rt_for_lane", value);
    c_assign(block, c_index(vector, lane), value);
}

bool vector_varies(const struct vectoriser *v, const struct expr *expr)
{
    if (expr && expr->kind == EXPR_VARIABLE)
        return expr->symbol == v->lane_index || g_hash_table_contains(v->varying, expr->symbol);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (vector_varies(v, expr->args[a]))
            return true;
    return false;
}

const struct c_expr *vector_convert(const struct vectoriser *v, struct type type,
                                    const struct c_expr *value)
{
    return c_call(v->arena, vector_in_width(v->emitter, "rt_convert"),
                  c_name(v->arena, vector_type(v->emitter, type)), value);
}

struct type vector_stored_type(struct type type)
{
    return type.base == TYPE_LOGICAL ? (struct type){.base = TYPE_INTEGER, .kind = type.kind}
                                     : type;
}

/* What is divided by two in a subscript of PACE_SLOW, or NULL if it has another divisor. */
static const struct expr *halved_part(const struct vectoriser *v, const struct expr *subscript)
{
    if (subscript->kind == EXPR_OPERATOR && subscript->op == OP_DIVIDE)
        return expr_is_integer(subscript->args[1], 2) ? subscript->args[0] : NULL;
    for (int a = 0; a < subscript->n_args; a++)
        if (vector_varies(v, subscript->args[a]))
            return halved_part(v, subscript->args[a]);
    return NULL;
}

/* The values in a window at "subscript", given those of consecutive elements. */
static const struct c_expr *spread(const struct vectoriser *v, struct place_in_code at,
                                   const struct expr *element, const struct expr *subscript,
                                   const struct c_expr *consecutive)
{
    const struct type type = vector_stored_type(element->type);

    switch (lanes_pace(v->arena, subscript, v->lane_index)) {
    case PACE_DOUBLE:
        return c_call(v->arena, vector_function(v->emitter, "load_even", type),
                      consecutive->args[1]);
    case PACE_SLOW:
        if (halved_part(v, subscript))
            return c_call(v->arena, vector_function(v->emitter, "load_twice", type),
                          consecutive->args[1],
                          emit_expr(v->emitter, at.block, halved_part(v, subscript)));
        return c_call(v->arena, vector_function(v->emitter, "pick", type), consecutive,
                      vector_convert(v, TYPE_INT8,
                                     c_subtract(vector_value(v, at, subscript),
                                                vector_splat(v->emitter, at.block, subscript))));
    default:
        return consecutive;
    }
}

const struct c_expr *vector_first_address(const struct c_expr *element)
{
    return element->kind == C_INDEX ? c_add(element->args[0], element->args[1])
                                    : c_address(element);
}

static const struct c_expr *load(const struct vectoriser *v, struct place_in_code at,
                                 const struct expr *element)
{
    const struct type type = vector_stored_type(element->type);
    const struct c_expr *address = vector_first_address(emit_expr(v->emitter, at.block, element));
    const struct c_expr *value =
        element->args[0]->symbol->storage == STORAGE_VIEW ||
                (at.mask == v->in_piece && !v->loop->first)
            ? c_call(v->arena, vector_memory_function(v->emitter, "load", type), address)
            : c_call(v->arena, vector_memory_function(v->emitter, "load_some", type), address,
                     at.mask);

    FOR_EACH (const struct operand, operand, v->body->group->traffic->operands)
        if (operand->kind == OPERAND_WINDOW &&
            v->body->views[operand->index] == element->args[0]->symbol)
            value = spread(v, at, element, element->args[place_contiguous_axis(operand->array) + 1],
                           value);
    if (element->type.base == TYPE_LOGICAL)
        return c_call(v->arena, vector_in_width(v->emitter, "rt_where"),
                      c_binary(C_NE, value, c_int(v->arena, 0)));
    return value;
}

static bool varies_with_data(const struct vectoriser *v, const struct expr *expr)
{
    if (expr && expr_base(expr))
        return expr_base(expr) != v->lane_index && vector_varies(v, expr);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (varies_with_data(v, expr->args[a]))
            return true;
    return false;
}

/* Whether cp/lanes.c has seen that the lanes' elements lie side by side. */
static bool is_in_row(const struct vectoriser *v, const struct expr *element)
{
    const struct symbol *array = expr_base(element);

    if (array->storage == STORAGE_VIEW)
        return true;
    for (int a = 2; a < element->n_args; a++)
        if (vector_varies(v, element->args[a]))
            return false;
    return element->args[0]->kind == EXPR_VARIABLE && array->shape != SHAPE_ASSUMED &&
           !(array->attributes & ATTR_POINTER) &&
           lanes_pace(v->arena, element->args[1], v->lane_index) == PACE_UNIT &&
           !varies_with_data(v, element->args[1]);
}

/* The designator with a scalar for each subscript that varies, which "each" takes from its lane.
 * Subscripts are kept within the bounds, as an idle lane may hold anything.
 */
static const struct expr *in_lane(const struct vectoriser *v, struct place_in_code at,
                                  struct c_block *each, const struct c_expr *lane,
                                  const struct expr *ref)
{
    struct arena *arena = v->arena;

    if (!vector_varies(v, ref))
        return ref;

    const struct expr *args[MAX_RANK + 1] = {in_lane(v, at, each, lane, ref->args[0])};

    for (int a = 1; a < ref->n_args; a++) {
        const struct expr *subscript = args[a] = ref->args[a];

        if (!vector_varies(v, subscript))
            continue;

        const struct type type = subscript->type;
        const struct expr *lower =
            expr_convert(arena, type, expr_lower_bound(arena, ref->args[0], a - 1));
        const struct expr *upper =
            expr_convert(arena, type, expr_upper_bound(arena, ref->args[0], a - 1));
        const struct c_expr *all = emit_temporary(
            v->emitter, at.block, vector_type(v->emitter, type), "subscripts",
            vector_value(v, at, expr_max(arena, expr_min(arena, subscript, upper), lower)));
        struct symbol *own = symbol_new(v->emitter->program, "subscript", type);

        c_declare(each, emit_type(v->emitter, type), emit_name(v->emitter, own),
                  c_index(all, lane));
        args[a] = expr_variable(arena, own);
    }
    return expr_rebuild(arena, ref, args);
}

static const struct c_expr *look_up(const struct vectoriser *v, struct place_in_code at,
                                    const struct expr *ref)
{
    struct arena *arena = v->arena;
    const struct c_expr *found = emit_temporary(
        v->emitter, at.block, vector_type(v->emitter, ref->type), "found", c_braces(arena, NULL));
    const struct c_expr *lane = c_name(arena, emit_fresh(v->emitter, "lane"));
    struct c_block *each = c_block_new(arena);
    const struct c_expr *value = emit_expr(v->emitter, each, in_lane(v, at, each, lane, ref));

    vector_set_lane(each, ref->type, found, lane, value);
    c_append(c_for(at.block, "int", lane->text, c_int(arena, 0),
                   c_binary(C_LT, lane, c_name(arena, "RT_LANES")), c_unary(C_INCREMENT, lane)),
             each);
    return found;
}

static const struct c_expr *conversion(const struct vectoriser *v, struct place_in_code at,
                                       const struct expr *expr)
{
    const struct type part = {.base = TYPE_REAL, .kind = expr->type.kind};
    const bool was_complex = expr->args[0]->type.base == TYPE_COMPLEX;
    const struct c_expr *value = vector_value(v, at, expr->args[0]);

    if (expr->type.base != TYPE_COMPLEX)
        return vector_convert(v, expr->type, was_complex ? c_member(value, "re") : value);
    if (was_complex)
        return c_call(v->arena, vector_function(v->emitter, "rekind", expr->type), value);
    return c_call(v->arena, vector_function(v->emitter, "make", expr->type),
                  vector_convert(v, part, value),
                  vector_splat(v->emitter, at.block, expr_zero(v->arena, part)));
}

/* The value, but a harmless one in idle lanes, where any other could trap or take a slow path. */
static const struct c_expr *tame_value_of(const struct vectoriser *v, struct place_in_code at,
                                          const struct expr *expr)
{
    const struct c_expr *value = vector_value(v, at, expr);
    const struct expr *harmless = expr_real(v->arena, (struct type){.base = TYPE_REAL, .kind = 4},
                                            expr->type.base == TYPE_INTEGER ? 1 : 0.5);

    if (!vector_varies(v, expr))
        return value;
    return c_call(v->arena, vector_function(v->emitter, "select", expr->type), at.mask, value,
                  vector_splat(v->emitter, at.block, expr_convert(v->arena, expr->type, harmless)));
}

/* An operator on operands of "type". "right" is NULL for a unary one. */
static const struct c_expr *operate(const struct vectoriser *v, enum op op, struct type type,
                                    const struct c_expr *left, const struct c_expr *right)
{
    static const struct {
        enum c_op op;
        const char *of_complex;
    } forms[] = {[OP_ADD] = {C_ADD, "add"},
                 [OP_SUBTRACT] = {C_SUBTRACT, "subtract"},
                 [OP_MULTIPLY] = {C_MULTIPLY, "multiply"},
                 [OP_DIVIDE] = {C_DIVIDE, "divide"},
                 [OP_NEGATE] = {C_NEGATE, "negate"},
                 [OP_EQ] = {C_EQ, "equal"},
                 [OP_NE] = {C_NE, "unequal"},
                 [OP_LT] = {.op = C_LT},
                 [OP_LE] = {.op = C_LE},
                 [OP_GT] = {.op = C_GT},
                 [OP_GE] = {.op = C_GE},
                 [OP_AND] = {.op = C_BIT_AND},
                 [OP_OR] = {.op = C_BIT_OR},
                 [OP_EQV] = {.op = C_EQ},
                 [OP_NEQV] = {.op = C_BIT_XOR},
                 [OP_NOT] = {.op = C_COMPLEMENT}};

    if (type.base == TYPE_COMPLEX)
        return c_apply(c_name(v->arena, vector_function(v->emitter, forms[op].of_complex, type)),
                       right ? 2 : 1, (const struct c_expr *[]){left, right});
    if (!right)
        return c_unary(forms[op].op, left);

    const struct c_expr *result = c_binary(forms[op].op, left, right);

    return forms[op].op >= C_LT && forms[op].op <= C_NE
               ? c_call(v->arena, vector_in_width(v->emitter, "rt_where"), result)
               : result;
}

/* By repeated squaring, as rt_unsigned_power does: x**3 is x * x**2, and x**4 is (x**2)**2. */
static const struct c_expr *integer_power(const struct vectoriser *v, struct place_in_code at,
                                          const struct expr *expr)
{
    const struct type type = expr->type;
    const char *name = arena_printf(v->arena, "const %s", vector_type(v->emitter, type));
    const struct c_expr *factor = vector_value(v, at, expr->args[0]), *result = NULL;
    const int64_t exponent = expr->args[1]->integer;

    if (exponent < 0)
        factor = operate(v, OP_DIVIDE, type,
                         vector_splat(v->emitter, at.block,
                                      expr_convert(v->arena, type, expr_int4(v->arena, 1))),
                         factor);
    for (int64_t n = ABS(exponent); n > 0; n /= 2) {
        factor = emit_temporary(v->emitter, at.block, name, "base", factor);
        if (n % 2)
            result = result ? operate(v, OP_MULTIPLY, type, result, factor) : factor;
        factor = operate(v, OP_MULTIPLY, type, factor, factor);
    }
    return result;
}

static const struct c_expr *operation(const struct vectoriser *v, struct place_in_code at,
                                      const struct expr *expr)
{
    const struct expr *left = expr->args[0], *right = expr->n_args > 1 ? expr->args[1] : NULL;

    if (expr->op == OP_POWER && right->kind == EXPR_INTEGER)
        return integer_power(v, at, expr);
    if (expr->op == OP_POWER && right->kind == EXPR_REAL && right->real == 2)
        return vector_value(v, at, expr_binary(v->arena, OP_POWER, left, expr_int4(v->arena, 2)));
    if (expr->op == OP_POWER)
        return c_call(v->arena, vector_function(v->emitter, "pow", expr->type),
                      tame_value_of(v, at, left), tame_value_of(v, at, right));

    const struct c_expr *value = vector_value(v, at, left);

    if (expr->op == OP_PARENTHESES)
        return value;
    if (expr->op == OP_DIVIDE && expr->type.base == TYPE_INTEGER)
        return c_call(v->arena, vector_function(v->emitter, "quotient", expr->type), value,
                      tame_value_of(v, at, right));
    return operate(v, expr->op, left->type, value, right ? vector_value(v, at, right) : NULL);
}

static bool is_mathematical(const struct expr *call)
{
    return intrinsic_get(call->intrinsic)->stem && call->intrinsic >= INTRINSIC_ACOS &&
           call->intrinsic != INTRINSIC_SQRT;
}

/* The functions that rt/simd_math.h computes itself. */
static bool is_polynomial(const struct expr *call)
{
    return (call->intrinsic == INTRINSIC_EXP || call->intrinsic == INTRINSIC_LOG) &&
           call->type.base == TYPE_REAL && call->type.kind == sizeof(double);
}

static bool is_in_library(const struct expr *expr)
{
    if (expr->kind == EXPR_OPERATOR)
        return expr->op == OP_POWER && expr->args[1]->kind != EXPR_INTEGER;
    return expr->kind == EXPR_INTRINSIC && is_mathematical(expr) && !is_polynomial(expr);
}

static bool note_library_call(const struct expr *expr, void *vectoriser)
{
    struct vectoriser *v = vectoriser;

    if (is_in_library(expr) && vector_varies(v, expr))
        v->calls_library = true;
    return !v->calls_library;
}

void vector_find_library_calls(struct vectoriser *v, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        stmt_walk_exprs(stmt, note_library_call, v);
}

static const struct c_expr *intrinsic(const struct vectoriser *v, struct place_in_code at,
                                      const struct expr *expr)
{
    const struct intrinsic *row = intrinsic_get(expr->intrinsic);
    const struct type type = expr->args[0]->type;
    const char *stem = v->calls_library && is_polynomial(expr)
                           ? arena_printf(v->arena, "called_%s", row->name)
                           : row->name;
    const char *name = vector_function(v->emitter, stem, type);
    const bool divides = expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO;
    const struct c_expr *result =
        (is_mathematical(expr) ? tame_value_of : vector_value)(v, at, expr->args[0]);

    if (expr->intrinsic == INTRINSIC_MERGE)
        return c_call(v->arena, vector_function(v->emitter, "select", type),
                      vector_value(v, at, expr->args[2]), result,
                      vector_value(v, at, expr->args[1]));
    if (expr->n_args == 1)
        result = c_call(v->arena, name, result);
    for (int a = 1; a < expr->n_args; a++)
        if (expr->args[a])
            result = c_call(v->arena, name, result,
                            (is_mathematical(expr) || divides ? tame_value_of : vector_value)(
                                v, at, expr_convert(v->arena, type, expr->args[a])));
    /* The rounding functions leave the kind, and the conversion to an integer, to their caller. */
    return row->stem && !is_mathematical(expr) ? vector_convert(v, expr->type, result) : result;
}

static const struct c_expr *wide_value_of(const struct vectoriser *v, struct place_in_code at,
                                          const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return expr->symbol == v->lane_index ? v->lanes : emit_expr(v->emitter, at.block, expr);
    case EXPR_INDEX:
        return is_in_row(v, expr) ? load(v, at, expr) : look_up(v, at, expr);
    case EXPR_COMPONENT:
        return look_up(v, at, expr);
    case EXPR_CONVERT:
        return conversion(v, at, expr);
    case EXPR_COMPLEX:
        return c_call(v->arena, vector_function(v->emitter, "make", expr->type),
                      vector_value(v, at, expr->args[0]), vector_value(v, at, expr->args[1]));
    case EXPR_OPERATOR:
        return operation(v, at, expr);
    default:
        return intrinsic(v, at, expr);
    }
}

const struct c_expr *vector_value(const struct vectoriser *v, struct place_in_code at,
                                  const struct expr *expr)
{
    if (!vector_varies(v, expr))
        return vector_splat(v->emitter, at.block, expr);

    const struct c_expr *value = wide_value_of(v, at, expr);

    if (!is_short(expr->type) || expr_base(expr))
        return value;
    return c_call(v->arena, vector_memory_function(v->emitter, "wrap", expr->type), value);
}
