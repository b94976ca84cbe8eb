/* The body of a kernel as C over vectors.
 *
 * What varies along the lane axis becomes a vector, and a condition that varies becomes a mask.
 * Code that loads under a mask runs only if some lane is on, so its loads stay within RT_SLACK of
 * an element that exists. cp/lanes.c has checked that everything here has a vector form.
 */
#include "codegen/kernel/vector.h"

#include "codegen/kernel/exits.h"
#include "codegen/kernel/lanewise.h"
#include "codegen/kernel/masks.h"
#include "codegen/kernel/narrow.h"
#include "codegen/kernel/tally.h"
#include "codegen/kernel/work.h"
#include "cp/lanes.h"
#include "cp/place.h"
#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"
#include "sets/reduction.h"

enum { LEAST_UNMASKED_STMTS = 2, MOST_UNBRANCHED_STMTS = 6 };

struct vectoriser {
    struct emitter *emitter;
    struct arena *arena;
    const struct body *body;
    const struct symbol *lane_index;
    const struct c_expr *lanes; /* the values of "lane_index" */
    GHashTable *varying;        /* struct symbol: registers, accumulators and views at the point */
    GHashTable *accumulators;   /* struct symbol */
    const struct c_expr *in_piece; /* the outermost mask */
    const struct vector_loop *loop;
    struct exits exits;
};

/* The statements in "block" run for the lanes of "mask". */
struct place_in_code {
    struct c_block *block;
    const struct c_expr *mask;
    bool is_in_loop;
};

static const char *in_width(const struct emitter *emitter, const char *name)
{
    return emitter->is_narrow ? arena_printf(emitter->arena, "%sx2", name) : name;
}

/* The name of a type in rt/simd.h. A mask is a vector of integers as wide as the widest data. */
static const char *suffix(const struct emitter *emitter, struct type type)
{
    if (type.base == TYPE_COMPLEX)
        return type.kind == sizeof(double) ? "c64" : "c32";
    if (type.base == TYPE_REAL)
        return in_width(emitter, type.kind == sizeof(double) ? "f64" : "f32");
    if (emitter->is_narrow)
        return "i32x2";
    return type.kind == sizeof(int64_t) || type.base == TYPE_LOGICAL ? "i64" : "i32";
}

static const char *function(const struct emitter *emitter, const char *stem, struct type type)
{
    return arena_printf(emitter->arena, "rt_%s_%s", stem, suffix(emitter, type));
}

static bool is_short(struct type type)
{
    return type.base == TYPE_INTEGER && type.kind < TYPE_INT4.kind;
}

/* A load or store. Integers of one or two bytes have four in a vector. */
static const char *memory_function(const struct emitter *emitter, const char *stem,
                                   struct type type)
{
    return is_short(type) ? arena_printf(emitter->arena, "rt_%s_i%d", stem, type.kind * CHAR_BIT)
                          : function(emitter, stem, type);
}

const char *vector_type(const struct emitter *emitter, struct type type)
{
    if (type.base == TYPE_LOGICAL && !emitter->is_narrow)
        return "rt_mask";
    return arena_printf(emitter->arena, "rt_v%s", suffix(emitter, type));
}

static const char *const_mask(const struct emitter *emitter)
{
    return arena_printf(emitter->arena, "const %s", vector_type(emitter, TYPE_BOOL));
}

static const struct c_expr *all_lanes(const struct emitter *emitter)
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
        return c_call(emitter->arena, function(emitter, "lane", type), vector, lane);
    return type.base == TYPE_LOGICAL ? c_unary(C_NEGATE, c_index(vector, lane))
                                     : c_index(vector, lane);
}

static bool varies(const struct vectoriser *v, const struct expr *expr)
{
    if (expr && expr->kind == EXPR_VARIABLE)
        return expr->symbol == v->lane_index || g_hash_table_contains(v->varying, expr->symbol);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (varies(v, expr->args[a]))
            return true;
    return false;
}

static const struct c_expr *convert(const struct vectoriser *v, struct type type,
                                    const struct c_expr *value)
{
    return c_call(v->arena, in_width(v->emitter, "rt_convert"),
                  c_name(v->arena, vector_type(v->emitter, type)), value);
}

/* ---- Values ---- */

static const struct c_expr *value_of(const struct vectoriser *v, struct place_in_code at,
                                     const struct expr *expr);

/* Logicals are stored as integers. */
static struct type stored_type(struct type type)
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
        if (varies(v, subscript->args[a]))
            return halved_part(v, subscript->args[a]);
    return NULL;
}

/* The values in a window at "subscript", given those of consecutive elements. */
static const struct c_expr *spread(const struct vectoriser *v, struct place_in_code at,
                                   const struct expr *element, const struct expr *subscript,
                                   const struct c_expr *consecutive)
{
    const struct type type = stored_type(element->type);

    switch (lanes_pace(v->arena, subscript, v->lane_index)) {
    case PACE_DOUBLE:
        return c_call(v->arena, function(v->emitter, "load_even", type), consecutive->args[1]);
    case PACE_SLOW:
        if (halved_part(v, subscript))
            return c_call(v->arena, function(v->emitter, "load_twice", type), consecutive->args[1],
                          emit_expr(v->emitter, at.block, halved_part(v, subscript)));
        return c_call(v->arena, function(v->emitter, "pick", type), consecutive,
                      convert(v, TYPE_INT8,
                              c_subtract(value_of(v, at, subscript),
                                         vector_splat(v->emitter, at.block, subscript))));
    default:
        return consecutive;
    }
}

/* The first lane may be idle and lie outside its array, where no subscript may point. */
static const struct c_expr *first_lane_address(const struct c_expr *element)
{
    return element->kind == C_INDEX ? c_add(element->args[0], element->args[1])
                                    : c_address(element);
}

static const struct c_expr *load(const struct vectoriser *v, struct place_in_code at,
                                 const struct expr *element)
{
    const struct type type = stored_type(element->type);
    const struct c_expr *address = first_lane_address(emit_expr(v->emitter, at.block, element));
    const struct c_expr *value =
        element->args[0]->symbol->storage == STORAGE_VIEW ||
                (at.mask == v->in_piece && !v->loop->first)
            ? c_call(v->arena, memory_function(v->emitter, "load", type), address)
            : c_call(v->arena, memory_function(v->emitter, "load_some", type), address, at.mask);

    FOR_EACH (const struct operand, operand, v->body->group->traffic->operands)
        if (operand->kind == OPERAND_WINDOW &&
            v->body->views[operand->index] == element->args[0]->symbol)
            value = spread(v, at, element, element->args[place_contiguous_axis(operand->array) + 1],
                           value);
    if (element->type.base == TYPE_LOGICAL)
        return c_call(v->arena, in_width(v->emitter, "rt_where"),
                      c_binary(C_NE, value, c_int(v->arena, 0)));
    return value;
}

static bool varies_with_data(const struct vectoriser *v, const struct expr *expr)
{
    if (expr && expr_base(expr))
        return expr_base(expr) != v->lane_index && varies(v, expr);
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
        if (varies(v, element->args[a]))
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

    if (!varies(v, ref))
        return ref;

    const struct expr *args[MAX_RANK + 1] = {in_lane(v, at, each, lane, ref->args[0])};

    for (int a = 1; a < ref->n_args; a++) {
        const struct expr *subscript = args[a] = ref->args[a];

        if (!varies(v, subscript))
            continue;

        const struct type type = subscript->type;
        const struct expr *lower =
            expr_convert(arena, type, expr_lower_bound(arena, ref->args[0], a - 1));
        const struct expr *upper =
            expr_convert(arena, type, expr_upper_bound(arena, ref->args[0], a - 1));
        const struct c_expr *all = emit_temporary(
            v->emitter, at.block, vector_type(v->emitter, type), "subscripts",
            value_of(v, at, expr_max(arena, expr_min(arena, subscript, upper), lower)));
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

    if (ref->type.base == TYPE_LOGICAL)
        value = c_unary(C_NEGATE, c_binary(C_NE, value, c_int(arena, 0)));
    c_assign(each, c_index(found, lane), value);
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
    const struct c_expr *value = value_of(v, at, expr->args[0]);

    if (expr->type.base != TYPE_COMPLEX)
        return convert(v, expr->type, was_complex ? c_member(value, "re") : value);
    if (was_complex)
        return c_call(v->arena, function(v->emitter, "rekind", expr->type), value);
    return c_call(v->arena, function(v->emitter, "make", expr->type), convert(v, part, value),
                  vector_splat(v->emitter, at.block, expr_zero(v->arena, part)));
}

/* The value, but a harmless one in idle lanes, where any other could trap or take a slow path. */
static const struct c_expr *tame_value_of(const struct vectoriser *v, struct place_in_code at,
                                          const struct expr *expr)
{
    const struct c_expr *value = value_of(v, at, expr);
    const struct expr *harmless = expr_real(v->arena, (struct type){.base = TYPE_REAL, .kind = 4},
                                            expr->type.base == TYPE_INTEGER ? 1 : 0.5);

    if (!varies(v, expr))
        return value;
    return c_call(v->arena, function(v->emitter, "select", expr->type), at.mask, value,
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
        return c_apply(c_name(v->arena, function(v->emitter, forms[op].of_complex, type)),
                       right ? 2 : 1, (const struct c_expr *[]){left, right});
    if (!right)
        return c_unary(forms[op].op, left);

    const struct c_expr *result = c_binary(forms[op].op, left, right);

    return forms[op].op >= C_LT && forms[op].op <= C_NE
               ? c_call(v->arena, in_width(v->emitter, "rt_where"), result)
               : result;
}

/* By repeated squaring, as rt_unsigned_power does: x**3 is x * x**2, and x**4 is (x**2)**2. */
static const struct c_expr *integer_power(const struct vectoriser *v, struct place_in_code at,
                                          const struct expr *expr)
{
    const struct type type = expr->type;
    const char *name = arena_printf(v->arena, "const %s", vector_type(v->emitter, type));
    const struct c_expr *factor = value_of(v, at, expr->args[0]), *result = NULL;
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
    const bool divides_integers = expr->op == OP_DIVIDE && expr->type.base == TYPE_INTEGER;

    if (expr->op == OP_POWER && right->kind == EXPR_INTEGER)
        return integer_power(v, at, expr);
    if (expr->op == OP_POWER && right->kind == EXPR_REAL && right->real == 2)
        return value_of(v, at, expr_binary(v->arena, OP_POWER, left, expr_int4(v->arena, 2)));
    if (expr->op == OP_POWER)
        return c_call(v->arena, function(v->emitter, "pow", expr->type), tame_value_of(v, at, left),
                      tame_value_of(v, at, right));

    const struct c_expr *value = value_of(v, at, left);

    if (expr->op == OP_PARENTHESES)
        return value;
    return operate(v, expr->op, left->type, value,
                   right ? (divides_integers ? tame_value_of : value_of)(v, at, right) : NULL);
}

static const struct c_expr *intrinsic(const struct vectoriser *v, struct place_in_code at,
                                      const struct expr *expr)
{
    const struct intrinsic *row = intrinsic_get(expr->intrinsic);
    const struct type type = expr->args[0]->type;
    const char *name = function(v->emitter, row->name, type);
    const bool is_mathematical =
        row->stem && expr->intrinsic >= INTRINSIC_ACOS && expr->intrinsic != INTRINSIC_SQRT;
    const bool divides = expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO;
    const struct c_expr *result =
        (is_mathematical ? tame_value_of : value_of)(v, at, expr->args[0]);

    if (expr->intrinsic == INTRINSIC_MERGE)
        return c_call(v->arena, function(v->emitter, "select", type),
                      value_of(v, at, expr->args[2]), result, value_of(v, at, expr->args[1]));
    if (expr->n_args == 1)
        result = c_call(v->arena, name, result);
    for (int a = 1; a < expr->n_args; a++)
        if (expr->args[a])
            result = c_call(v->arena, name, result,
                            (is_mathematical || divides ? tame_value_of : value_of)(
                                v, at, expr_convert(v->arena, type, expr->args[a])));
    /* The rounding functions leave the kind, and the conversion to an integer, to their caller. */
    return row->stem && !is_mathematical ? convert(v, expr->type, result) : result;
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
        return c_call(v->arena, function(v->emitter, "make", expr->type),
                      value_of(v, at, expr->args[0]), value_of(v, at, expr->args[1]));
    case EXPR_OPERATOR:
        return operation(v, at, expr);
    default:
        return intrinsic(v, at, expr);
    }
}

static const struct c_expr *value_of(const struct vectoriser *v, struct place_in_code at,
                                     const struct expr *expr)
{
    if (!varies(v, expr))
        return vector_splat(v->emitter, at.block, expr);

    const struct c_expr *value = wide_value_of(v, at, expr);

    if (!is_short(expr->type) || expr_base(expr))
        return value;
    return c_call(v->arena, memory_function(v->emitter, "wrap", expr->type), value);
}

/* ---- Statements ---- */

static void run_stmts(const struct vectoriser *v, struct place_in_code at, const GPtrArray *stmts);

/* A new vector variable. */
static const struct expr *vector_variable(const struct vectoriser *v, struct c_block *block,
                                          struct type type, const struct c_expr *value)
{
    struct symbol *symbol = symbol_new(v->emitter->program, "part", type);

    c_declare(block, vector_type(v->emitter, type), emit_name(v->emitter, symbol), value);
    g_hash_table_add(v->varying, symbol);
    return expr_variable(v->arena, symbol);
}

/* All lanes reduce into one element of an array: combine them by halves, then with the element. */
static void fold_lanes(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    struct arena *arena = v->arena;
    const struct expr *total = stmt->exprs[0];
    const struct type type = total->type;
    const enum reduction_op op = lanes_reduction_of(v->body->region, expr_base(total))->op;
    const struct expr *start = reduction_start(arena, op, total);
    const struct expr *terms = reduction_term(arena, op, total, stmt->exprs[1]);
    const struct expr *part =
        vector_variable(v, at.block, type,
                        c_call(arena, function(v->emitter, "select", type), at.mask,
                               value_of(v, at, terms), vector_splat(v->emitter, at.block, start)));
    const struct c_expr *name = emit_expr(v->emitter, at.block, part);
    const struct c_expr *width = c_name(arena, emit_fresh(v->emitter, "width"));
    const struct place_in_code halving = {c_for(at.block, "int", width->text, c_int(arena, 1),
                                                c_binary(C_LT, width, c_name(arena, "RT_LANES")),
                                                c_binary(C_ADD_ASSIGN, width, width)),
                                          at.mask, false};
    const struct expr *other = vector_variable(
        v, halving.block, type, c_call(arena, function(v->emitter, "swap", type), name, width));

    c_assign(halving.block, name, value_of(v, halving, reduction_combine(arena, op, part, other)));
    c_assign(at.block, emit_expr(v->emitter, at.block, total),
             vector_lane(v->emitter, type,
                         value_of(v, at, reduction_combine(arena, op, total, part)),
                         c_int(arena, 0)));
}

/* Whether the kernel also reads the row that it writes, a few points away, as red-black SOR does.
 */
static bool overlaps_next_load(const struct vectoriser *v, const struct expr *target)
{
    const struct traffic *traffic = v->body->group->traffic;
    const int lane_axis = v->body->group->lane_axis;
    bool overlaps = false;

    FOR_EACH (const struct unit, unit, v->body->kernel->units)
        FOR_EACH_USE (use, unit->uses) {
            const struct operand *operand = g_hash_table_lookup(traffic->operand_of, use->field);

            if (!operand || v->body->views[operand->index] != expr_base(target))
                continue;
            if (!use->is_scalar)
                return false;
            overlaps = overlaps || (distance_axes(&use->distance) == 1U << lane_axis &&
                                    (comm_components(operand, use) & operand->writes));
        }
    return overlaps;
}

/* A load that straddles a recent store stalls. So each store waits for the next vector's loads. */
static void store_late(const struct vectoriser *v, struct place_in_code at, struct type type,
                       const struct c_expr *address, const struct c_expr *value)
{
    struct arena *arena = v->arena;
    struct c_block *before = v->loop->before;
    const struct c_expr *zeros = c_braces(arena, NULL);
    const struct c_expr *late[] = {
        emit_temporary(v->emitter, before, "void *", "late", c_name(arena, "NULL")),
        emit_temporary(v->emitter, before, vector_type(v->emitter, type), "late_value", zeros),
        emit_temporary(v->emitter, before, vector_type(v->emitter, TYPE_BOOL), "late_on", zeros)};
    const struct c_expr *store =
        c_apply(c_name(arena, memory_function(v->emitter, "store", type)), 3, late);

    c_evaluate(c_if(at.block, late[0])->body, store);
    c_assign(at.block, late[0], address);
    c_assign(at.block, late[1], value);
    c_assign(at.block, late[2], at.mask);
    c_evaluate(c_if(v->loop->after, late[0])->body, store);
}

/* Whether the lanes beside a piece may be another thread's, so that a store must leave them alone.
 * Buffers are cut between whole vectors.
 */
static bool may_border_on_thread(const struct vectoriser *v, const struct symbol *view)
{
    const struct group *group = v->body->group;

    FOR_EACH (const struct operand, operand, group->is_staged ? NULL : group->traffic->operands)
        if (v->body->views[operand->index] == view && operand->kind == OPERAND_ALIGNED)
            return v->loop->first && v->emitter->program->options->has_threads;
    return false;
}

static void assign(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    const struct expr *target = stmt->exprs[0];
    const struct c_expr *value = value_of(v, at, stmt->exprs[1]);
    const struct c_expr *object = emit_expr(v->emitter, at.block, target);

    if (target->kind == EXPR_INDEX) {
        const struct type type = stored_type(target->type);
        const struct c_expr *address = first_lane_address(object);
        const char *store = target->args[0]->symbol->storage != STORAGE_VIEW ? "store_some"
                            : at.mask == v->in_piece                         ? "store_most"
                                                                             : "store";

        if (target->type.base == TYPE_LOGICAL)
            value = convert(v, type, c_unary(C_NEGATE, value));
        if (may_border_on_thread(v, target->args[0]->symbol)) {
            const struct c_stmt *at_edge =
                c_if(at.block, c_call(v->arena, "rt_is_partial", v->in_piece));

            c_evaluate(at_edge->body,
                       c_call(v->arena, memory_function(v->emitter, "store_some", type), address,
                              value, at.mask));
            at.block = at_edge->orelse;
        }
        if (v->loop->before && overlaps_next_load(v, target))
            store_late(v, at, type, address, value);
        else if (v->loop->bypasses && g_hash_table_contains(v->body->streamed, stmt))
            c_evaluate(at.block, c_call(v->arena, memory_function(v->emitter, "stream", type),
                                        address, value, v->loop->bypasses));
        else if (at.mask == v->in_piece && !v->loop->first)
            c_evaluate(at.block, c_call(v->arena, memory_function(v->emitter, "store_all", type),
                                        address, value));
        else
            c_evaluate(at.block, c_call(v->arena, memory_function(v->emitter, store, type), address,
                                        value, at.mask));
        return;
    }
    if ((g_hash_table_contains(v->accumulators, target->symbol) &&
         (v->loop->first || at.mask != v->in_piece)) ||
        (at.mask != v->in_piece && !g_hash_table_contains(v->body->overwrites, stmt)))
        value =
            c_call(v->arena, function(v->emitter, "select", target->type), at.mask, value, object);
    c_assign(at.block, object, value);
}

struct halving {
    const struct vectoriser *v;
    struct place_in_code whole, half;
    const struct c_expr *which;
};

static const struct c_expr *half_of(const struct halving *h, struct type type,
                                    const struct c_expr *whole)
{
    const struct c_expr *half =
        c_call(h->v->arena, function(h->v->emitter, "half", stored_type(type)), whole, h->which);

    return type.base == TYPE_LOGICAL ? convert(h->v, type, half) : half;
}

static const struct expr *take_half(const struct expr *expr, void *user)
{
    const struct halving *h = user;
    struct emitter *emitter = h->v->emitter;

    if (!narrow_varies(h->v->body, expr))
        return NULL;
    emitter->is_narrow = true;

    const struct c_expr *whole =
        emit_temporary(emitter, h->whole.block, vector_type(emitter, expr->type), "terms",
                       value_of(h->v, h->whole, expr));

    emitter->is_narrow = false;
    return vector_variable(h->v, h->half.block, expr->type, half_of(h, expr->type, whole));
}

/* An accumulator is an ordinary vector, and takes narrow terms in two halves. */
static void accumulate_halves(const struct vectoriser *v, struct place_in_code at,
                              const struct stmt *stmt)
{
    struct arena *arena = v->arena;
    struct halving h = {v, at, at, c_name(arena, emit_fresh(v->emitter, "half"))};

    h.whole.block = c_sequence(at.block);
    h.half.block = c_for(at.block, "int", h.which->text, c_int(arena, 0),
                         c_binary(C_LT, h.which, c_int(arena, 2)), c_unary(C_INCREMENT, h.which));
    v->emitter->is_narrow = false;

    struct vectoriser ordinary = *v;

    ordinary.in_piece = all_lanes(v->emitter);
    h.half.mask = at.mask == v->in_piece ? ordinary.in_piece : half_of(&h, TYPE_BOOL, at.mask);
    assign(&ordinary, h.half,
           stmt_assign(arena, stmt->span, stmt->exprs[0],
                       expr_rewrite(arena, stmt->exprs[1], take_half, &h)));
    v->emitter->is_narrow = true;
}

static bool is_costly(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_CALL ||
           (expr->kind == EXPR_OPERATOR && (expr->op == OP_DIVIDE || expr->op == OP_POWER)) ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic != INTRINSIC_ABS &&
            expr->intrinsic != INTRINSIC_MAX && expr->intrinsic != INTRINSIC_MIN);
}

static bool reads_data(const struct vectoriser *v, const struct expr *expr)
{
    if (expr && expr->kind == EXPR_VARIABLE)
        return expr->rank > 0 || g_hash_table_contains(v->varying, expr->symbol);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (reads_data(v, expr->args[a]))
            return true;
    return false;
}

/* Data decides a branch at random, and a few assignments to registers cost less than a wrong guess.
 * But a new extreme is rare.
 */
static bool needs_no_branch(const struct vectoriser *v, const struct expr *condition,
                            const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind != STMT_GOTO &&
            (stmt->kind != STMT_ASSIGN || stmt->exprs[0]->kind != EXPR_VARIABLE ||
             expr_contains(stmt->exprs[1], is_costly) ||
             (g_hash_table_contains(v->accumulators, stmt->exprs[0]->symbol) &&
              expr_mentions(condition, stmt->exprs[0]->symbol))))
            return false;
    return stmts->len <= MOST_UNBRANCHED_STMTS && reads_data(v, condition);
}

static void run_masked(const struct vectoriser *v, struct place_in_code at, const struct stmt *test,
                       const struct c_expr *condition, const GPtrArray *stmts)
{
    if (stmts->len == 0)
        return;

    const struct place_in_code outside = at;

    at.mask = emit_temporary(v->emitter, at.block, const_mask(v->emitter), "on",
                             c_binary(C_BIT_AND, at.mask, condition));
    if (needs_no_branch(v, test->exprs[0], stmts)) {
        run_stmts(v, at, stmts);
        return;
    }
    /* In an inner loop each masked assignment would lengthen a chain through the iterations. */
    if (at.is_in_loop && outside.mask == v->in_piece && !v->loop->first &&
        stmts_count(stmts) >= LEAST_UNMASKED_STMTS) {
        const struct c_stmt *all_on =
            c_if(at.block, c_unary(C_NOT, c_call(v->arena, in_width(v->emitter, "rt_any"),
                                                 c_unary(C_COMPLEMENT, at.mask))));

        run_stmts(v, (struct place_in_code){all_on->body, outside.mask, false}, stmts);
        at.block = all_on->orelse;
    }
    at.block = c_if(at.block, c_call(v->arena, in_width(v->emitter, "rt_any"), at.mask))->body;
    run_stmts(v, at, stmts);
}

/* The mask or truth value of an IF. One that is the same along a row is found before the row. */
static const struct c_expr *condition_of(const struct vectoriser *v, struct place_in_code at,
                                         const struct stmt *stmt)
{
    const bool is_early = v->loop->before && masks_repeats(v->body, stmt);
    const bool is_mask = varies(v, stmt->exprs[0]);
    struct vectoriser first = *v;

    if (is_early) {
        at.block = v->loop->before;
        at.mask = all_lanes(v->emitter);
        first.lanes = c_call(v->arena, "rt_count_from",
                             c_name(v->arena, emit_name(v->emitter, v->lane_index)));
    }

    const struct c_expr *value = is_mask ? value_of(&first, at, stmt->exprs[0])
                                         : emit_expr(v->emitter, at.block, stmt->exprs[0]);

    if (!is_early && (!is_mask || stmt->orelse->len == 0))
        return value;
    return emit_temporary(v->emitter, at.block, is_mask ? const_mask(v->emitter) : "const bool",
                          "holds", value);
}

static void branch(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    const struct c_expr *condition = condition_of(v, at, stmt);

    if (!varies(v, stmt->exprs[0])) {
        const struct c_stmt *test = c_if(at.block, condition);

        run_stmts(v, (struct place_in_code){test->body, at.mask, at.is_in_loop}, stmt->body);
        run_stmts(v, (struct place_in_code){test->orelse, at.mask, at.is_in_loop}, stmt->orelse);
        return;
    }
    run_masked(v, at, stmt, condition, stmt->body);
    run_masked(v, at, stmt, c_unary(C_COMPLEMENT, condition), stmt->orelse);
}

/* Go on under "mask", if any lane of it is on. If none is, "ends_loop" leaves the innermost loop.
 */
static struct place_in_code narrowed(const struct vectoriser *v, struct place_in_code at,
                                     const struct c_expr *mask, bool ends_loop)
{
    if (mask == at.mask)
        return at;
    at.mask = emit_temporary(v->emitter, at.block, const_mask(v->emitter), "on", mask);

    const struct c_expr *is_on = c_call(v->arena, "rt_any", at.mask);

    if (ends_loop)
        c_stmt(c_if(at.block, c_unary(C_NOT, is_on))->body, C_BREAK);
    else
        at.block = c_if(at.block, is_on)->body;
    return at;
}

/* One bound may vary, as the depth of a column does. The loop then covers those of all lanes, and
 * "within" gets the lanes that have the iteration.
 */
static const struct c_expr *bound_of(const struct vectoriser *v, struct place_in_code at,
                                     const struct stmt *loop, int e, const struct c_expr **within)
{
    struct arena *arena = v->arena;
    const struct expr *bound = loop->exprs[e];
    const bool is_upper = (e == 2) == (loop->exprs[3]->integer > 0);

    if (!varies(v, bound))
        return emit_expr(v->emitter, at.block, bound);

    const struct c_expr *all = emit_temporary(v->emitter, at.block, "const rt_vi64", "bounds",
                                              convert(v, TYPE_INT8, value_of(v, at, bound)));

    *within =
        c_binary(is_upper ? C_LE : C_GE, emit_expr(v->emitter, at.block, loop->exprs[0]), all);
    return emit_temporary(v->emitter, at.block, "const int64_t", "outermost",
                          c_call(arena, "rt_outermost", all, at.mask, c_int(arena, is_upper)));
}

/* The bounds depend on nothing that the body assigns. */
static void loop(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    const struct c_expr *within = NULL;

    if (stmt->kind == STMT_DO) {
        const struct c_expr *index = emit_expr(v->emitter, at.block, stmt->exprs[0]);
        const struct c_expr *first = bound_of(v, at, stmt, 1, &within);
        const struct c_expr *last = bound_of(v, at, stmt, 2, &within);

        at.block = c_for(at.block, NULL, index->text, first,
                         c_binary(stmt->exprs[3]->integer > 0 ? C_LE : C_GE, index, last),
                         c_binary(C_ADD_ASSIGN, index, c_int(v->arena, stmt->exprs[3]->integer)));
    } else {
        at.block = c_for(at.block, NULL, NULL, NULL, NULL, NULL);
    }
    at.is_in_loop = true;
    at = narrowed(v, at, exits_remaining(&v->exits, stmt->body, stmt->body->len, at.mask), true);
    if (within)
        at = narrowed(v, at, c_binary(C_BIT_AND, at.mask, within), false);
    run_stmts(v, at, stmt->body);
}

static void run_stmts(const struct vectoriser *v, struct place_in_code at, const GPtrArray *stmts)
{
    const struct place_in_code entry = at;

    exits_declare(&v->exits, at.block, stmts);
    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct expr *term = stmt->kind == STMT_ASSIGN
                                      ? tally_term(v->emitter, stmt->exprs[0], stmt->exprs[1])
                                      : NULL;

        if (v->body->lanewise && g_hash_table_contains(v->body->lanewise, stmt))
            lanewise_emit(v->emitter, at.block, v->body, stmt->body,
                          at.mask == v->in_piece && !v->loop->first ? NULL : at.mask);
        else if (term)
            tally_emit_lanes(
                v->emitter, at.block, stmt->exprs[0],
                (struct lane_terms){value_of(v, at, term), at.mask, varies(v, stmt->exprs[0])});
        else if (stmt->kind == STMT_ASSIGN && !varies(v, stmt->exprs[0]))
            fold_lanes(v, at, stmt);
        else if (stmt->kind == STMT_ASSIGN && v->emitter->is_narrow &&
                 g_hash_table_contains(v->accumulators, expr_base(stmt->exprs[0])))
            accumulate_halves(v, at, stmt);
        else if (stmt->kind == STMT_ASSIGN)
            assign(v, at, stmt);
        else if (stmt->kind == STMT_IF)
            branch(v, at, stmt);
        else if (stmt_is_loop(stmt))
            loop(v, at, stmt);
        else if (stmt->kind == STMT_GOTO)
            exits_jump(&v->exits, at.block, stmt->label, at.mask);
        else if (stmt->kind == STMT_BLOCK)
            run_stmts(v, at, stmt->body);
        if (stmt_index + 1 < stmts->len && exits_change_lanes(stmt))
            at = narrowed(v, entry, exits_remaining(&v->exits, stmts, stmt_index + 1, entry.mask),
                          false);
    }
}

void vector_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                 const GPtrArray *stmts, const struct vector_loop *loop)
{
    struct arena *arena = emitter->arena;
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) accumulators = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);
    struct vectoriser v = {emitter,
                           arena,
                           body,
                           body->region->plan->point[body->group->lane_axis],
                           .varying = varying,
                           .accumulators = accumulators,
                           .loop = loop,
                           .exits = {emitter, waiting}};

    FOR_EACH (struct symbol, local, body->registers)
        g_hash_table_add(varying, local);
    FOR_EACH (const struct work_array, work, body->work_arrays)
        g_hash_table_add(varying, work->view);
    FOR_EACH (const struct binding, accumulator, body->accumulators) {
        g_hash_table_add(varying, accumulator->local);
        g_hash_table_add(accumulators, accumulator->local);
    }
    FOR_EACH (const struct operand, operand, body->group->traffic->operands)
        if (operand->kind != OPERAND_WINDOW && body->views[operand->index])
            g_hash_table_add(varying, body->views[operand->index]);
    v.lanes = emit_temporary(
        emitter, block, "const rt_vi64", "lanes",
        c_call(arena, "rt_count_from", c_name(arena, emit_name(emitter, v.lane_index))));
    v.in_piece =
        emit_temporary(emitter, block, const_mask(emitter), "on",
                       loop->first ? c_binary(C_BIT_AND, c_binary(C_GE, v.lanes, loop->first),
                                              c_binary(C_LE, v.lanes, loop->last))
                                   : all_lanes(emitter));
    run_stmts(&v, (struct place_in_code){block, v.in_piece, false}, stmts);
}
