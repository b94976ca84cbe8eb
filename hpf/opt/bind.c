/* From a call to the elements of its actuals that the callee's references mean. */
#include "hpf/opt/bind.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

static struct binding *binding_of(const struct association *association, const struct expr *expr)
{
    if (!expr || expr->kind != EXPR_VARIABLE || expr->symbol->storage != STORAGE_DUMMY)
        return NULL;
    for (int i = 0; i < association->n_bindings; i++)
        if (association->bindings[i].dummy == expr->symbol)
            return &association->bindings[i];
    return NULL;
}

/* Old programs declare a last extent of 1 where they mean any. */
static bool has_open_end(const struct symbol *dummy)
{
    return dummy->shape == SHAPE_ASSUMED_SIZE ||
           symbol_constant_extent(dummy, dummy->rank - 1) == 1;
}

/* ---- References ---- */

static const struct expr *rewritten(struct association *association, const struct expr *expr)
{
    return expr_rewrite(association->program->arena, expr, association_rewrite, association);
}

static const struct expr *dummy_lower(struct association *association,
                                      const struct binding *binding, int axis)
{
    return rewritten(association, binding->dummy->lower[axis]);
}

/* How many elements the actual has along its axis "axis". It may come out negative. */
static const struct expr *available(struct arena *arena, const struct binding *binding, int axis)
{
    if (!expr_is_integer(binding->step[axis], 1))
        return expr_trip_count(arena, binding->first[axis], binding->last[axis],
                               binding->step[axis]);
    return expr_offset(
        arena, expr_binary(arena, OP_SUBTRACT, binding->last[axis], binding->first[axis]), 1);
}

static const struct expr *dummy_upper(struct association *association,
                                      const struct binding *binding, int axis)
{
    struct arena *arena = association->program->arena;

    if (binding->dummy->upper[axis])
        return rewritten(association, binding->dummy->upper[axis]);
    return expr_offset(arena,
                       expr_binary(arena, OP_ADD, dummy_lower(association, binding, axis),
                                   available(arena, binding, binding->axes[axis])),
                       -1);
}

static const struct expr *actual_subscript(struct association *association,
                                           const struct binding *binding, int axis,
                                           const struct expr *subscript)
{
    struct arena *arena = association->program->arena;
    const struct expr *step = binding->step[binding->axes[axis]];

    if (subscript->kind == EXPR_RANGE)
        return expr_range(arena, actual_subscript(association, binding, axis, subscript->args[0]),
                          actual_subscript(association, binding, axis, subscript->args[1]),
                          expr_binary(arena, OP_MULTIPLY, subscript->args[2], step));

    const struct expr *distance =
        expr_binary(arena, OP_SUBTRACT, subscript, dummy_lower(association, binding, axis));

    return expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, distance, step),
                       binding->first[binding->axes[axis]]);
}

static const struct expr *part_by_axis(struct association *association,
                                       const struct binding *binding,
                                       const struct expr *const *subscripts)
{
    const struct expr *mapped[MAX_RANK] = {0};

    memcpy(mapped, binding->first, sizeof mapped);
    for (int axis = 0; axis < binding->dummy->rank; axis++)
        mapped[binding->axes[axis]] =
            actual_subscript(association, binding, axis, subscripts[axis]);
    return expr_index(association->program->arena, binding->actual, mapped);
}

static const struct expr *extent_between(struct arena *arena, const struct expr *lower,
                                         const struct expr *upper)
{
    return expr_offset(arena, expr_binary(arena, OP_SUBTRACT, upper, lower), 1);
}

/* Horner's rule: "offset" counts along the axes after this one. */
static const struct expr *add_axis(struct arena *arena, const struct expr *offset,
                                   const struct expr *subscript, const struct expr *lower,
                                   const struct expr *upper)
{
    const struct expr *distance = expr_binary(arena, OP_SUBTRACT, subscript, lower);

    return offset ? expr_binary(arena, OP_ADD, distance,
                                expr_binary(arena, OP_MULTIPLY, offset,
                                            extent_between(arena, lower, upper)))
                  : distance;
}

static const struct expr *element_in_order(struct association *association,
                                           const struct binding *binding,
                                           const struct expr *const *subscripts)
{
    struct arena *arena = association->program->arena;
    const struct expr *array = binding->actual;
    const struct expr *inside = NULL;
    const struct expr *offset = NULL;
    const struct expr *mapped[MAX_RANK] = {0};

    for (int axis = binding->dummy->rank - 1; axis >= 0; axis--)
        inside = add_axis(arena, inside, subscripts[axis], dummy_lower(association, binding, axis),
                          rewritten(association, binding->dummy->upper[axis]));
    for (int axis = array->rank - 1; axis >= 0; axis--)
        offset = add_axis(arena, offset, binding->first[axis], expr_lower_bound(arena, array, axis),
                          expr_upper_bound(arena, array, axis));
    offset = expr_binary(arena, OP_ADD, offset, inside);
    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *lower = expr_lower_bound(arena, array, axis);
        const struct expr *distance = offset;

        if (axis + 1 < array->rank) {
            const struct expr *extent =
                expr_convert(arena, offset->type,
                             extent_between(arena, lower, expr_upper_bound(arena, array, axis)));

            distance = expr_intrinsic(arena, INTRINSIC_MOD, offset->type, 2,
                                      (const struct expr *[]){offset, extent});
            offset = expr_binary(arena, OP_DIVIDE, offset, extent);
        }
        mapped[axis] = expr_binary(arena, OP_ADD, distance, lower);
    }
    return expr_index(arena, array, mapped);
}

/* "section" as a whole array, if it is all of one. */
static const struct expr *simplest_form(struct arena *arena, const struct expr *section)
{
    const struct expr *array = section->args[0];

    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *range = section->args[axis + 1];

        if (range->kind != EXPR_RANGE || !expr_is_integer(range->args[2], 1) ||
            !expr_equal(range->args[0], expr_lower_bound(arena, array, axis)) ||
            !expr_equal(range->args[1], expr_upper_bound(arena, array, axis)))
            return section;
    }
    return array;
}

static const struct expr *whole_dummy(struct association *association,
                                      const struct binding *binding)
{
    struct arena *arena = association->program->arena;
    const struct expr *ranges[MAX_RANK] = {0};

    if (binding->kind == BIND_FLAT)
        return binding->given;
    if (binding->kind != BIND_BY_AXIS)
        return binding->actual;
    for (int axis = 0; axis < binding->dummy->rank; axis++)
        ranges[axis] = expr_range(arena, dummy_lower(association, binding, axis),
                                  dummy_upper(association, binding, axis), NULL);
    return simplest_form(arena, part_by_axis(association, binding, ranges));
}

static const struct expr *part_of_dummy(struct association *association,
                                        const struct binding *binding, const struct expr *expr)
{
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int axis = 0; axis < binding->dummy->rank; axis++)
        subscripts[axis] = rewritten(association, expr->args[axis + 1]);
    return expr_at(association->program->arena,
                   (binding->kind == BIND_FLAT ? element_in_order
                                               : part_by_axis)(association, binding, subscripts),
                   expr->span);
}

static bool may_omit(const struct expr *call, int position)
{
    if (call->kind == EXPR_CALL) {
        const struct symbol *dummy = position > 0 ? call_dummy(call, position) : NULL;

        return dummy && (dummy->attributes & ATTR_OPTIONAL);
    }
    if (call->intrinsic == INTRINSIC_MAX || call->intrinsic == INTRINSIC_MIN)
        return position >= 2;
    return position < MAX_INTRINSIC_ARGS &&
           (intrinsic_get(call->intrinsic)->args[position].flags & ARG_OPTIONAL);
}

/* Whether the next callee takes only a sequence of elements, for which the first actual serves. */
static bool passes_sequence(const struct binding *binding, const struct expr *call, int position)
{
    const struct symbol *receiver = position > 0 ? call_dummy(call, position) : NULL;

    return call->kind == EXPR_CALL && binding->kind == BIND_BY_AXIS &&
           binding->dummy->shape != SHAPE_ASSUMED &&
           !(receiver && receiver->shape == SHAPE_ASSUMED) &&
           (has_open_end(binding->dummy) || binding->given == binding->actual);
}

static const struct expr *rewrite_call(struct association *association, const struct expr *call)
{
    g_autofree const struct expr **args = g_new(const struct expr *, call->n_args);

    for (int i = 0; i < call->n_args; i++) {
        const struct binding *binding = binding_of(association, call->args[i]);

        if (binding && binding->kind == BIND_ABSENT && may_omit(call, i))
            args[i] = NULL;
        else if (binding && passes_sequence(binding, call, i))
            args[i] = binding->given;
        else
            args[i] = rewritten(association, call->args[i]);
    }

    struct expr model = *call;

    model.type.length = rewritten(association, call->type.length);
    return expr_rebuild(association->program->arena, &model, args);
}

const struct expr *association_rewrite(const struct expr *expr, void *user)
{
    struct association *association = user;
    struct arena *arena = association->program->arena;
    const struct binding *binding = binding_of(association, expr);
    const struct binding *operand =
        expr->n_args > 0 ? binding_of(association, expr->args[0]) : NULL;

    if ((binding && binding->kind == BIND_IMPOSSIBLE) ||
        (operand && operand->kind == BIND_IMPOSSIBLE)) {
        association->is_unresolved = true;
        return expr;
    }
    if (binding)
        return expr_at(arena, whole_dummy(association, binding), expr->span);
    binding = operand;
    if (binding && expr_is_intrinsic(expr, INTRINSIC_PRESENT))
        return expr_convert(arena, expr->type, binding->present);
    if (binding && (binding->kind == BIND_BY_AXIS || binding->kind == BIND_FLAT)) {
        if (expr->kind == EXPR_INDEX)
            return part_of_dummy(association, binding, expr);
        if (expr_is_intrinsic(expr, INTRINSIC_UBOUND))
            return expr_convert(arena, expr->type,
                                dummy_upper(association, binding, (int)expr->args[1]->integer - 1));
    }
    return expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC ? rewrite_call(association, expr)
                                                                   : NULL;
}

static const struct expr *expand_temporary(const struct expr *expr, void *user)
{
    struct association *association = user;
    void *value = NULL;

    if (expr->kind != EXPR_VARIABLE ||
        !g_hash_table_lookup_extended(association->definitions, expr->symbol, NULL, &value))
        return NULL;
    association->is_unresolved |= !value;
    return association_resolve(association, value);
}

const struct expr *association_resolve(struct association *association, const struct expr *expr)
{
    return expr_rewrite(association->program->arena, rewritten(association, expr), expand_temporary,
                        association);
}

/* ---- Binding ---- */

static void add_undefined(struct symbol *symbol, void *definitions)
{
    if (symbol->storage == STORAGE_LOCAL)
        g_hash_table_insert(definitions, symbol, NULL);
}

/* Note the assignments to temporaries that open "stmts". Return whether nothing else is there. */
static bool note_prologue(GHashTable *definitions, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct expr *target = stmt->kind == STMT_ASSIGN ? stmt->exprs[0] : NULL;

        if (stmt->kind == STMT_BLOCK && note_prologue(definitions, stmt->body))
            continue;
        if (!target || target->kind != EXPR_VARIABLE || stmt_call(stmt) ||
            !(target->symbol->attributes & ATTR_TEMPORARY) ||
            target->symbol->storage != STORAGE_LOCAL ||
            g_hash_table_lookup(definitions, target->symbol))
            return false;
        g_hash_table_insert(definitions, target->symbol, (void *)stmt->exprs[1]);
    }
    return true;
}

static bool types_agree(const struct symbol *dummy, const struct expr *actual)
{
    const struct expr *length = dummy->type.length;

    if (actual->type.base != dummy->type.base || actual->type.kind != dummy->type.kind ||
        actual->type.derived != dummy->type.derived)
        return false;
    return !length ||
           (length->kind == EXPR_INTEGER && expr_is_integer(actual->type.length, length->integer));
}

/* A local for the references to an absent dummy, which are never executed. */
static const struct expr *placeholder(struct program *program, struct stmt *block,
                                      const struct symbol *dummy)
{
    struct arena *arena = program->arena;
    struct symbol *local = symbol_new(program, dummy->name, dummy->type);

    local->rank = dummy->rank;
    local->attributes |= dummy->attributes & ATTR_ALLOCATABLE;
    local->shape = dummy->shape == SHAPE_DEFERRED ? SHAPE_DEFERRED : SHAPE_EXPLICIT;
    for (int axis = 0; axis < local->rank && local->shape == SHAPE_EXPLICIT; axis++)
        local->lower[axis] = local->upper[axis] = expr_int4(arena, 1);
    if (local->type.base == TYPE_CHARACTER)
        local->type.length = expr_int4(arena, 1);
    if (block)
        g_ptr_array_add(block->locals, local);
    return expr_variable(arena, local);
}

/* Whether "dummy" is present, or NULL if that or passing it on is beyond what a binding can say. */
static const struct expr *presence(struct arena *arena, const struct symbol *dummy,
                                   const struct expr *actual)
{
    bool is_named = actual->kind == EXPR_VARIABLE || actual->kind == EXPR_COMPONENT;
    unsigned doubts = 0;

    if (is_named && (dummy->attributes & ATTR_OPTIONAL))
        doubts = actual->symbol->attributes &
                 (ATTR_OPTIONAL | ATTR_POINTER | (ATTR_ALLOCATABLE & ~dummy->attributes));
    if (!doubts)
        return expr_logical(arena, true);
    if ((doubts != ATTR_OPTIONAL && doubts != ATTR_ALLOCATABLE) ||
        (dummy->rank > 0 && dummy->shape == SHAPE_EXPLICIT))
        return NULL;
    return expr_intrinsic(arena, doubts == ATTR_OPTIONAL ? INTRINSIC_PRESENT : INTRINSIC_ALLOCATED,
                          TYPE_BOOL, 1, &actual);
}

static void bind_scalar(struct program *program, struct stmt *block, struct binding *binding,
                        const struct expr *actual)
{
    const struct symbol *dummy = binding->dummy;
    bool is_copied = !expr_base(actual) || (dummy->attributes & ATTR_VALUE);

    if (is_copied && (binding->present->kind != EXPR_LOGICAL ||
                      (dummy->type.base == TYPE_CHARACTER && !expr_is_constant(actual))))
        return;
    binding->kind = BIND_DIRECT;
    binding->actual = is_copied ? actual : designator_stable(program, block, actual);
    if (is_copied && block) {
        binding->actual = block_add_local(program, block, dummy->name, actual->type);
        stmts_add_assign(program->arena, block->body, block, binding->actual, actual);
    }
}

/* An element stands for the rest of its array. */
static void bind_array(struct arena *arena, struct binding *binding, const struct expr *actual)
{
    const struct expr *array = actual->kind == EXPR_INDEX ? actual->args[0] : actual;
    bool is_element = actual->rank == 0;
    int rank = 0;

    if (!expr_whole_array(array) || (array->kind == EXPR_COMPONENT && array->args[0]->rank > 0))
        return;
    binding->actual = array;
    binding->given = actual;
    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *given = array == actual ? NULL : actual->args[axis + 1];
        bool is_range = given && given->kind == EXPR_RANGE;

        binding->first[axis] = is_range ? given->args[0]
                               : given  ? given
                                        : expr_lower_bound(arena, array, axis);
        binding->last[axis] = is_range ? given->args[1] : expr_upper_bound(arena, array, axis);
        if (is_range || !given || is_element) {
            binding->step[axis] = is_range ? given->args[2] : expr_int4(arena, 1);
            binding->axes[rank++] = axis;
        }
    }
    if (binding->dummy->shape == SHAPE_ASSUMED)
        binding->kind = actual->rank == binding->dummy->rank ? BIND_BY_AXIS : BIND_IMPOSSIBLE;
    else
        binding->kind = rank >= binding->dummy->rank ? BIND_BY_AXIS : BIND_FLAT;
}

static void bind(struct program *program, struct stmt *block, struct binding *binding,
                 const struct expr *actual)
{
    const struct symbol *dummy = binding->dummy;

    if (actual && expr_base(actual))
        expr_base(actual)->attributes |= dummy->attributes & ATTR_CACHED;
    binding->kind = BIND_IMPOSSIBLE;
    binding->actual = actual ? actual : placeholder(program, block, dummy);
    binding->present =
        actual ? presence(program->arena, dummy, actual) : expr_logical(program->arena, false);
    binding->test = expr_logical(program->arena, true);
    if (!binding->present) {
        binding->present = binding->test;
    } else if (dummy->attributes & ATTR_PROCEDURE) {
        if (actual && (actual->kind == EXPR_PROCEDURE ||
                       (actual->kind == EXPR_VARIABLE && actual->symbol->interface)))
            binding->kind = BIND_DIRECT;
    } else if (!actual) {
        binding->kind = BIND_ABSENT;
    } else if (actual->kind == EXPR_PROCEDURE || !types_agree(dummy, actual) ||
               expr_is_intrinsic(actual, INTRINSIC_NULL) || dummy->attributes & ATTR_POINTER) {
        return;
    } else if (dummy->attributes & ATTR_ALLOCATABLE) {
        binding->kind = BIND_DIRECT;
        binding->actual = designator_stable(program, block, actual);
    } else if (dummy->rank == 0 && actual->rank == 0) {
        bind_scalar(program, block, binding, actual);
    } else if (dummy->rank > 0 && expr_base(actual)) {
        bind_array(program->arena, binding, designator_stable(program, block, actual));
    }
}

/* ---- Shapes ---- */

static void require(struct arena *arena, struct binding *binding, enum op op,
                    const struct expr *left, const struct expr *right)
{
    binding->test = expr_binary(arena, OP_AND, binding->test, expr_binary(arena, op, left, right));
}

/* Set binding->test, or return false if the axes are not likely to correspond. */
static bool test_shape(struct association *association, struct binding *binding,
                       const struct expr *actual)
{
    struct arena *arena = association->program->arena;
    const struct symbol *dummy = binding->dummy;
    int rank = actual->rank ? actual->rank : binding->actual->rank;

    if (dummy->rank < rank && has_open_end(dummy))
        return false;
    for (int axis = 0; axis < dummy->rank && axis + 1 < rank; axis++) {
        bool is_last = axis + 1 == dummy->rank;
        const struct expr *extent =
            extent_between(arena, association_resolve(association, dummy->lower[axis]),
                           association_resolve(association, dummy->upper[axis]));

        require(
            arena, binding, is_last ? OP_LE : OP_EQ, expr_max(arena, extent, expr_int4(arena, 0)),
            expr_max(arena, available(arena, binding, binding->axes[axis]), expr_int4(arena, 0)));
        if (actual->rank > 0 || is_last)
            continue;
        if (actual->args[axis + 1]->kind != EXPR_INTEGER)
            return false;
        require(arena, binding, OP_EQ, binding->first[axis],
                expr_lower_bound(arena, binding->actual, axis));
    }
    return binding->test->kind == EXPR_LOGICAL ? binding->test->integer
                                               : binding->present->kind == EXPR_LOGICAL;
}

struct part_search {
    const struct symbol *dummy;
    bool found;
};

/* Find a use of the dummy as more than one element, but for passing on one of assumed size. */
static bool find_wide_use(const struct expr *expr, void *user)
{
    struct part_search *search = user;

    if (expr->kind == EXPR_VARIABLE)
        search->found |= expr->symbol == search->dummy && expr->symbol->shape != SHAPE_ASSUMED_SIZE;
    if (expr->kind != EXPR_INDEX || expr->args[0]->kind != EXPR_VARIABLE)
        return true;
    search->found |= expr->args[0]->symbol == search->dummy && expr->rank > 0;
    for (int i = 1; i < expr->n_args; i++)
        expr_walk(expr->args[i], find_wide_use, search);
    return false;
}

/* A mapped array that is reshaped as a whole is better copied than reached element by element. */
static bool may_flatten(const struct association *association, const struct binding *binding,
                        const struct expr *actual)
{
    struct part_search search = {binding->dummy, false};

    if ((actual->rank > 0 && actual->kind == EXPR_INDEX) ||
        (expr_is_mapped(actual) && !(actual->rank == 0 && has_open_end(binding->dummy))))
        return false;
    FOR_EACH (const struct stmt, stmt, association->callee->body)
        stmt_walk_exprs(stmt, find_wide_use, &search);
    return !search.found;
}

static void settle_shape(struct association *association, struct binding *binding,
                         const struct expr *actual)
{
    if (binding->kind == BIND_BY_AXIS && binding->dummy->shape != SHAPE_ASSUMED &&
        !test_shape(association, binding, actual))
        binding->kind = BIND_FLAT;
    if (binding->kind != BIND_FLAT)
        return;
    binding->test = expr_logical(association->program->arena, true);
    if (!may_flatten(association, binding, actual))
        binding->kind = BIND_IMPOSSIBLE;
}

struct association *association_new(struct program *program, const struct expr *call,
                                    struct stmt *block)
{
    struct arena *scratch = arena_new();
    struct association *association = ARENA_NEW(scratch, struct association, 1);
    const struct procedure *callee = call_callee(call);
    int count = call->n_args - 1;

    *association = (struct association){
        program, scratch, callee, edit_table(scratch), ARENA_NEW(scratch, struct binding, count),
        count,   false};
    procedure_visit_symbols(callee, add_undefined, association->definitions);
    note_prologue(association->definitions, callee->body ? callee->body : callee->specifications);
    for (int i = 0; i < count; i++) {
        association->bindings[i].dummy = callee->dummies->pdata[i];
        bind(program, block, &association->bindings[i], call->args[i + 1]);
    }
    for (int i = 0; i < count; i++)
        settle_shape(association, &association->bindings[i], call->args[i + 1]);
    return association;
}

void association_free(struct association *association)
{
    arena_free(association->scratch);
}
