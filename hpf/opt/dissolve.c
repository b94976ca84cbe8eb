/* From pointers that only ever take sections of one distributed array to subscripts of that array.
 *
 * A view is a block of full rank. A pointer that takes a plane or a strided section becomes a few
 * integers instead, which its pointer assignments set:
 *
 *     p => a(2:n:2, j);  p(i) = 0        first = 2; step = 2; at = j;  a(first + step*(i-1), at) =
 * 0
 */
#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/pointers.h"

struct pointer {
    struct symbol *symbol;
    GPtrArray *home;                  /* the list that declares it */
    const struct procedure *owner;    /* NULL if it is static */
    struct symbol *array;             /* NULL until a target is seen */
    unsigned kept_axes, strided_axes; /* of the array */
    /* Per axis of the array: its index less the pointer's, if that is always the same; or NULL. */
    const struct expr *shifts[MAX_RANK];
    bool has_failed;

    const struct expr *is_associated;
    /* Per axis of the array. A single subscript has only the first. */
    const struct expr *first[MAX_RANK], *step[MAX_RANK], *lower[MAX_RANK], *upper[MAX_RANK];
};

struct dissolver {
    struct program *program;
    struct arena *scratch;
    const struct procedure *procedure;
    GPtrArray *all;
    GHashTable *pointers; /* symbol -> struct pointer */
    GHashTable *wanted;   /* the arrays of which some pointer takes what no view can be */
    GHashTable *moved;    /* the arrays that MOVE_ALLOC names */
    bool has_changed;
};

static struct pointer *pointer_of(const struct dissolver *dissolver, const struct expr *expr)
{
    return expr && expr->kind == EXPR_VARIABLE
               ? g_hash_table_lookup(dissolver->pointers, expr->symbol)
               : NULL;
}

/* ---- Which pointers ---- */

static void add_candidates(struct dissolver *dissolver, GPtrArray *symbols)
{
    FOR_EACH (struct symbol, symbol, symbols) {
        if (!(symbol->attributes & ATTR_POINTER) || symbol->rank == 0 || symbol->overlay ||
            (dissolver->procedure && symbol == dissolver->procedure->result))
            continue;

        struct pointer *pointer = ARENA_NEW(dissolver->scratch, struct pointer, 1);

        *pointer =
            (struct pointer){.symbol = symbol, .home = symbols, .owner = dissolver->procedure};
        g_hash_table_insert(dissolver->pointers, symbol, pointer);
        g_ptr_array_add(dissolver->all, pointer);
    }
}

static bool add_locals(struct stmt *stmt, void *dissolver)
{
    if (stmt->kind == STMT_BLOCK)
        add_candidates(dissolver, stmt->locals);
    return true;
}

static void fail(struct dissolver *dissolver, struct pointer *pointer)
{
    dissolver->has_changed |= pointer && !pointer->has_failed;
    if (pointer)
        pointer->has_failed = true;
}

static bool is_visible(const struct pointer *pointer, struct symbol *array)
{
    return array->storage == STORAGE_STATIC ||
           (pointer->owner && (g_ptr_array_find(pointer->home, array, NULL) ||
                               g_ptr_array_find(pointer->owner->dummies, array, NULL)));
}

/* Constants and the bounds of the array stay as they are while a pointer has it. */
static bool is_lasting(const struct expr *expr, const struct symbol *array)
{
    bool is_lasting_node = expr->kind == EXPR_OPERATOR || expr->kind == EXPR_CONVERT;

    if (expr_is_class(expr, CLASS_INQUIRY))
        return expr->args[0] && expr->args[0]->kind == EXPR_VARIABLE &&
               expr->args[0]->symbol == array;
    for (int i = 0; is_lasting_node && i < expr->n_args; i++)
        is_lasting_node = is_lasting(expr->args[i], array);
    return is_lasting_node || expr->kind == EXPR_INTEGER;
}

/* The shift of a pointer whose target has "range" on an axis of "source", and whose lower bound is
 * "lower". Either may be NULL if it is not stated.
 */
static const struct expr *shift_of(struct arena *arena, const struct pointer *source, int axis,
                                   const struct expr *range, const struct expr *lower)
{
    const struct expr *shift = source->symbol ? source->shifts[axis] : expr_int4(arena, 0);

    if (!shift || (!range && !lower))
        return shift;
    if (range ? !expr_is_integer(range->args[2], 1) : source->symbol != NULL)
        return NULL;
    shift = expr_binary(arena, OP_ADD, shift,
                        range ? range->args[0]
                              : expr_lower_bound(arena, expr_variable(arena, source->array), axis));
    shift = expr_binary(arena, OP_SUBTRACT, shift, lower ? lower : expr_int4(arena, 1));
    return is_lasting(shift, source->array) ? shift : NULL;
}

static void meet_shifts(struct dissolver *dissolver, struct pointer *pointer,
                        const struct expr *const *shifts)
{
    for (int axis = 0; axis < MAX_RANK; axis++) {
        bool differs = pointer->array && !expr_equal(pointer->shifts[axis], shifts[axis]);

        dissolver->has_changed |= differs && pointer->shifts[axis];
        pointer->shifts[axis] = differs ? NULL : shifts[axis];
    }
}

/* Note that "stmt" gives "pointer" all or a section of "source". */
static void note_target(struct dissolver *dissolver, struct pointer *pointer,
                        const struct stmt *stmt, const struct pointer *source)
{
    const struct expr *target = stmt->exprs[1], *shifts[MAX_RANK] = {0};
    unsigned kept = 0, strided = source->strided_axes;

    for (int axis = 0, position = 1, own = 0; axis < source->array->rank; axis++) {
        if (!(source->kept_axes >> axis & 1))
            continue;

        const struct expr *subscript = target->kind == EXPR_INDEX ? target->args[position++] : NULL;

        if (subscript && subscript->kind != EXPR_RANGE)
            continue;
        kept |= 1U << axis;
        strided |= (unsigned)(subscript && !expr_is_integer(subscript->args[2], 1)) << axis;
        shifts[axis] = shift_of(dissolver->program->arena, source, axis, subscript,
                                stmt->n_exprs > 2 ? stmt->exprs[2 + 2 * own++] : NULL);
    }
    if (strided || __builtin_popcount(kept) < source->array->rank)
        g_hash_table_add(dissolver->wanted, source->array);
    if ((pointer->array && (pointer->array != source->array || pointer->kept_axes != kept)) ||
        !is_visible(pointer, source->array))
        fail(dissolver, pointer);
    if (pointer->has_failed)
        return;
    meet_shifts(dissolver, pointer, shifts);
    dissolver->has_changed |= !pointer->array || strided & ~pointer->strided_axes;
    pointer->array = source->array;
    pointer->kept_axes = kept;
    pointer->strided_axes |= strided;
}

static void survey_assignment(struct dissolver *dissolver, const struct stmt *stmt)
{
    struct pointer *pointer = pointer_of(dissolver, stmt->exprs[0]);
    const struct expr *target = stmt->exprs[1];
    const struct expr *whole = target->kind == EXPR_INDEX ? target->args[0] : target;
    struct pointer *source = pointer_of(dissolver, whole);

    if (!pointer)
        fail(dissolver, source);
    if (!pointer || expr_is_intrinsic(target, INTRINSIC_NULL))
        return;
    if (pointer->has_failed)
        fail(dissolver, source);
    if (stmt->is_address || (stmt->n_exprs > 3 && stmt->exprs[3]) || whole->kind != EXPR_VARIABLE ||
        (source ? source->has_failed
                : !whole->symbol->mapping || whole->symbol->attributes & ATTR_POINTER ||
                      g_hash_table_contains(dissolver->moved, whole->symbol)))
        fail(dissolver, pointer);
    else if (!source)
        note_target(dissolver, pointer, stmt,
                    &(struct pointer){.array = whole->symbol, .kept_axes = ~0U});
    else if (source->array)
        note_target(dissolver, pointer, stmt, source);
}

static bool survey_expr(const struct expr *expr, void *user)
{
    struct dissolver *dissolver = user;

    for (int i = 1; expr->kind == EXPR_CALL && i < expr->n_args; i++) {
        const struct symbol *dummy = call_dummy(expr, i);

        if (dummy && dummy->attributes & (ATTR_POINTER | ATTR_OPTIONAL))
            fail(dissolver, pointer_of(dissolver, expr->args[i]));
    }
    for (int i = 0; expr->kind == EXPR_STRUCTURE && i < expr->n_args; i++)
        fail(dissolver, pointer_of(dissolver, expr->args[i]));
    if (expr_is_intrinsic(expr, INTRINSIC_ASSOCIATED) && expr->args[1]) {
        fail(dissolver, pointer_of(dissolver, expr->args[0]));
        fail(dissolver, pointer_of(dissolver, expr->args[1]));
    }
    if (expr_is_intrinsic(expr, INTRINSIC_MOVE_ALLOC))
        dissolver->has_changed |= g_hash_table_add(dissolver->moved, expr_base(expr->args[0]));
    return true;
}

static bool survey_stmt(struct stmt *stmt, void *dissolver)
{
    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(stmt->exprs[i], survey_expr, dissolver);
    if (stmt->kind == STMT_POINTER_ASSIGN)
        survey_assignment(dissolver, stmt);
    if (stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE ||
        (stmt->kind == STMT_IO_ITEM && stmt->n_exprs > 1 && stmt->exprs[1]))
        fail(dissolver, pointer_of(dissolver, stmt->exprs[0]));
    return true;
}

/* A pointer that takes one with no known target cannot follow it. */
static bool survey_sources(struct stmt *stmt, void *dissolver)
{
    const struct expr *target = stmt->kind == STMT_POINTER_ASSIGN ? stmt->exprs[1] : NULL;
    const struct pointer *source =
        pointer_of(dissolver, target && target->kind == EXPR_INDEX ? target->args[0] : target);

    if (source && !source->array)
        fail(dissolver, pointer_of(dissolver, stmt->exprs[0]));
    return true;
}

static void survey(struct dissolver *dissolver, stmt_visitor *visit)
{
    for (dissolver->has_changed = true; dissolver->has_changed;) {
        dissolver->has_changed = false;
        FOR_EACH (const struct procedure, procedure, dissolver->program->procedures)
            stmts_walk(procedure->body, visit, dissolver);
    }
}

/* ---- Rewriting ---- */

static const struct expr *add_state(struct program *program, const struct pointer *pointer,
                                    const char *role, struct type type)
{
    struct symbol *state = symbol_new(
        program, arena_printf(program->arena, "%s_%s", pointer->symbol->name, role), type);

    state->attributes = 0;
    state->storage = pointer->symbol->storage;
    g_ptr_array_add(pointer->home, state);
    return expr_variable(program->arena, state);
}

static void add_states(struct program *program, struct pointer *pointer)
{
    pointer->is_associated = add_state(program, pointer, "is_associated", TYPE_BOOL);
    for (int axis = 0; axis < pointer->array->rank; axis++) {
        pointer->first[axis] = add_state(program, pointer, "first", TYPE_INT4);
        if (!(pointer->kept_axes >> axis & 1))
            continue;
        pointer->step[axis] = pointer->strided_axes >> axis & 1
                                  ? add_state(program, pointer, "step", TYPE_INT4)
                                  : expr_int4(program->arena, 1);
        pointer->lower[axis] = add_state(program, pointer, "lower", TYPE_INT4);
        pointer->upper[axis] = add_state(program, pointer, "upper", TYPE_INT4);
    }
}

static const struct expr *subscript_of(struct arena *arena, const struct pointer *pointer, int axis,
                                       const struct expr *own)
{
    const struct expr *step = pointer->step[axis];

    if (own->kind == EXPR_RANGE)
        return expr_range(arena, subscript_of(arena, pointer, axis, own->args[0]),
                          subscript_of(arena, pointer, axis, own->args[1]),
                          expr_binary(arena, OP_MULTIPLY, own->args[2], step));
    if (pointer->shifts[axis])
        return expr_binary(arena, OP_ADD, own, pointer->shifts[axis]);
    own = expr_binary(arena, OP_SUBTRACT, own, pointer->lower[axis]);
    return expr_binary(arena, OP_ADD, pointer->first[axis],
                       expr_binary(arena, OP_MULTIPLY, own, step));
}

/* The axis of the array that axis "own" of the pointer runs along. */
static int array_axis(const struct pointer *pointer, int64_t own)
{
    int axis = g_bit_nth_lsf(pointer->kept_axes, -1);

    while (own-- > 0)
        axis = g_bit_nth_lsf(pointer->kept_axes, axis);
    return axis;
}

static const struct expr *rewrite(const struct expr *expr, void *user)
{
    const struct dissolver *dissolver = user;
    struct arena *arena = dissolver->program->arena;
    const struct pointer *operand = expr->n_args > 0 ? pointer_of(dissolver, expr->args[0]) : NULL;
    const struct pointer *pointer =
        expr->kind == EXPR_INDEX ? operand : pointer_of(dissolver, expr);
    bool is_lower = expr_is_intrinsic(expr, INTRINSIC_LBOUND);
    const struct expr *subscripts[MAX_RANK];

    if (operand && expr_is_intrinsic(expr, INTRINSIC_ASSOCIATED))
        return expr_convert(arena, expr->type, operand->is_associated);
    if (operand && (is_lower || expr_is_intrinsic(expr, INTRINSIC_UBOUND)))
        return expr_convert(
            arena, expr->type,
            (is_lower ? operand->lower
                      : operand->upper)[array_axis(operand, expr->args[1]->integer - 1)]);
    if (!pointer)
        return NULL;
    memcpy(subscripts, pointer->first, sizeof subscripts);
    for (int own = 0; own < pointer->symbol->rank; own++) {
        int axis = array_axis(pointer, own);

        subscripts[axis] =
            subscript_of(arena, pointer, axis,
                         expr->kind == EXPR_INDEX
                             ? expr_rewrite(arena, expr->args[own + 1], rewrite, user)
                             : expr_range(arena, pointer->lower[axis], pointer->upper[axis], NULL));
    }
    return expr_at(arena, expr_index(arena, expr_variable(arena, pointer->array), subscripts),
                   expr->span);
}

/* The new values are captured first, since they may depend on the old. */
struct setter {
    struct dissolver *dissolver;
    struct stmt *block;
    GPtrArray *stores;
};

static const struct expr *set(const struct setter *setter, const struct expr *state,
                              const struct expr *value)
{
    struct program *program = setter->dissolver->program;

    value = expr_convert(program->arena, state->type, value);
    value = block_capture(program, setter->block, "next", value);
    if (state->kind == EXPR_VARIABLE)
        stmts_add_assign(program->arena, setter->stores, setter->block, state, value);
    return value;
}

static void set_axes(const struct setter *setter, const struct pointer *pointer,
                     const struct stmt *stmt)
{
    struct arena *arena = setter->dissolver->program->arena;
    const struct expr *given = stmt->exprs[1];
    const struct expr *target = expr_rewrite(arena, given, rewrite, setter->dissolver);

    for (int axis = 0, own = 0; axis < pointer->array->rank; axis++) {
        const struct expr *part = target->kind == EXPR_INDEX
                                      ? target->args[axis + 1]
                                      : expr_range(arena, expr_lower_bound(arena, target, axis),
                                                   expr_upper_bound(arena, target, axis), NULL);

        set(setter, pointer->first[axis], part->kind == EXPR_RANGE ? part->args[0] : part);
        if (part->kind != EXPR_RANGE)
            continue;

        const struct expr *lower = stmt->n_exprs > 2 ? stmt->exprs[2 + 2 * own]
                                   : given->kind == EXPR_INDEX
                                       ? expr_int4(arena, 1)
                                       : expr_lower_bound(arena, given, own);
        const struct expr *count =
            expr_trip_count(arena, part->args[0], part->args[1], part->args[2]);

        lower = set(setter, pointer->lower[axis],
                    expr_rewrite(arena, lower, rewrite, setter->dissolver));
        set(setter, pointer->upper[axis],
            expr_offset(arena, expr_binary(arena, OP_ADD, lower, count), -1));
        set(setter, pointer->step[axis], part->args[2]);
        own++;
    }
}

static void rewrite_stmt(struct stmt *stmt, GPtrArray *out, void *user)
{
    struct dissolver *dissolver = user;
    struct arena *arena = dissolver->program->arena;
    const struct pointer *pointer =
        stmt->kind == STMT_POINTER_ASSIGN ? pointer_of(dissolver, stmt->exprs[0]) : NULL;

    for (int i = 0; !pointer && i < stmt->n_exprs; i++)
        stmt->exprs[i] = expr_rewrite(arena, stmt->exprs[i], rewrite, dissolver);
    if (!pointer) {
        g_ptr_array_add(out, stmt);
        return;
    }

    const struct setter setter = {dissolver, stmt_like(arena, stmt, STMT_BLOCK, 0),
                                  arena_list(arena)};
    const struct pointer *source = pointer_of(dissolver, stmt->exprs[1]);
    bool is_null = expr_is_intrinsic(stmt->exprs[1], INTRINSIC_NULL);

    set(&setter, pointer->is_associated,
        source ? source->is_associated : expr_logical(arena, !is_null));
    if (!is_null)
        set_axes(&setter, pointer, stmt);
    list_move(setter.block->body, setter.stores, 0);
    g_ptr_array_add(out, setter.block);
}

static void rewrite_slot(const struct expr **slot, void *dissolver)
{
    *slot =
        expr_rewrite(((struct dissolver *)dissolver)->program->arena, *slot, rewrite, dissolver);
}

static void rewrite_mapping(struct symbol *symbol, void *dissolver)
{
    if (!g_hash_table_contains(((struct dissolver *)dissolver)->pointers, symbol))
        symbol_visit_mapping(symbol, rewrite_slot, dissolver);
}

void dissolve_section_pointers(struct program *program)
{
    struct arena *scratch = arena_new();
    struct dissolver dissolver = {.program = program,
                                  .scratch = scratch,
                                  .all = arena_list(scratch),
                                  .pointers = edit_table(scratch),
                                  .wanted = edit_table(scratch),
                                  .moved = edit_table(scratch)};

    add_candidates(&dissolver, program->statics);
    FOR_EACH (const struct procedure, procedure, program->procedures) {
        dissolver.procedure = procedure;
        stmts_walk(procedure->body, add_locals, &dissolver);
    }
    survey(&dissolver, survey_stmt);
    survey(&dissolver, survey_sources);
    survey(&dissolver, survey_stmt);
    FOR_EACH (struct pointer, pointer, dissolver.all) {
        if (pointer->has_failed || !g_hash_table_contains(dissolver.wanted, pointer->array))
            g_hash_table_remove(dissolver.pointers, pointer->symbol);
        else
            add_states(program, pointer);
    }
    if (g_hash_table_size(dissolver.pointers) > 0) {
        FOR_EACH (const struct procedure, procedure, program->procedures)
            stmts_expand(procedure->body, rewrite_stmt, &dissolver);
        program_visit_symbols(program, rewrite_mapping, &dissolver);
    }
    arena_free(scratch);
}
