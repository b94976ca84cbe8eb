/* From a call with mapped actuals and unmapped dummies to one that passes replicated copies.
 *
 * An element for a scalar goes through a temporary. A section is left for the code generator to
 * gather and scatter. Where an element stands for the rest of its array, or where copies of two
 * parts could overlap, the array has one replicated twin with the same subscripts.
 */
#include "hpf/opt/fallback.h"

#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/copies.h"
#include "hpf/opt/edit.h"

struct copier {
    struct program *program;
    const struct effects *effects;
    const struct expr *original;
    struct expr *call;
    struct stmt *outer, *inner; /* the second holds the twins, whose bounds the first sets */
    GPtrArray *after;
};

static bool needs_copy(const struct expr *call, int position)
{
    const struct symbol *dummy = call_dummy(call, position);

    return expr_is_mapped(call->args[position]) &&
           !(dummy && dummy->mapping && call_callee(call) && call_callee(call)->body);
}

static bool is_wide(const struct expr *call, int position)
{
    const struct symbol *dummy = call_dummy(call, position);
    const struct expr *actual = call->args[position];

    return actual->rank > 0 || (actual->kind == EXPR_INDEX &&
                                actual->args[0]->kind == EXPR_VARIABLE && (!dummy || dummy->rank));
}

const struct expr *fallback_copied_array(const struct expr *call)
{
    for (int i = 1; i < call->n_args; i++)
        if (needs_copy(call, i) && is_wide(call, i))
            return call->args[i];
    return NULL;
}

bool fallback_passes_allocatable(const struct expr *call)
{
    for (int i = 1; i < call->n_args; i++)
        if (expr_is_mapped(call->args[i]) && call_dummy(call, i) &&
            (call_dummy(call, i)->attributes & ATTR_ALLOCATABLE) && needs_copy(call, i))
            return true;
    return false;
}

static bool refuse_allocatable(struct stmt *stmt, void *user)
{
    struct program *program = user;
    const struct expr *call = stmt_call(stmt);

    if (call && fallback_passes_allocatable(call))
        diag_unsupported(program->diags, stmt->span,
                         "a distributed array as an allocatable argument of '%s', which cannot be "
                         "inlined",
                         expr_text(program->arena, call->args[0]));
    return true;
}

void fallback_refuse_allocatables(struct program *program)
{
    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_walk(procedure->body, refuse_allocatable, program);
}

static void copy_scalar(struct copier *copier, int position)
{
    struct program *program = copier->program;
    const struct expr *element =
        designator_stable(program, copier->outer, copier->call->args[position]);
    const struct expr *copy =
        block_add_local(program, copier->outer, expr_base(element)->name, element->type);

    stmts_add_assign(program->arena, copier->outer->body, copier->outer, copy, element);
    if (effects_writes_argument(copier->effects, copier->original, position))
        stmts_add_assign(program->arena, copier->after, copier->outer, element, copy);
    copier->call->args[position] = copy;
}

/* Add to "*out" the loops over the elements of "twin", and leave their body in it. */
static void add_loops(struct copier *copier, GPtrArray **out, const struct symbol *twin,
                      const struct expr **subscripts)
{
    for (int axis = twin->rank - 1; axis >= 0; axis--) {
        subscripts[axis] = block_add_local(copier->program, copier->outer, "i", TYPE_INT4);

        struct stmt *loop =
            stmt_do(copier->program->arena, copier->outer->span, subscripts[axis]->symbol,
                    twin->lower[axis], twin->upper[axis], NULL);

        g_ptr_array_add(*out, loop);
        *out = loop->body;
    }
}

/* A replicated copy of "array". "start", if not NULL, is its first subscript on the last axis. */
static const struct expr *add_twin(struct copier *copier, const struct expr *array,
                                   const struct expr *start)
{
    struct program *program = copier->program;
    struct arena *arena = program->arena;
    struct symbol *twin = symbol_new(program, array->symbol->name, array->type);
    GPtrArray *body = copier->inner->body;
    const struct expr *subscripts[MAX_RANK] = {0};

    twin->rank = array->rank;
    for (int axis = 0; axis < array->rank; axis++) {
        const struct expr *lower =
            start && axis + 1 == array->rank ? start : expr_lower_bound(arena, array, axis);

        twin->lower[axis] = block_capture(program, copier->outer, "lower", lower);
        twin->upper[axis] =
            block_capture(program, copier->outer, "upper", expr_upper_bound(arena, array, axis));
    }
    g_ptr_array_add(copier->inner->locals, twin);
    add_loops(copier, &body, twin, subscripts);
    stmts_add_assign(arena, body, copier->outer,
                     expr_index(arena, expr_variable(arena, twin), subscripts),
                     expr_index(arena, array, subscripts));
    return expr_variable(arena, twin);
}

/* With "before", a second twin, only the elements that the callee has changed go back. */
static void copy_back(struct copier *copier, const struct expr *array, const struct expr *twin,
                      const struct expr *before)
{
    struct arena *arena = copier->program->arena;
    GPtrArray *body = copier->after;
    const struct expr *subscripts[MAX_RANK] = {0};

    add_loops(copier, &body, twin->symbol, subscripts);

    const struct expr *value = expr_index(arena, twin, subscripts);

    if (before && array->type.derived) {
        diag_unsupported(copier->program->diags, copier->outer->span,
                         "a copy of the distributed array '%s' of derived type for a procedure "
                         "that may also change it directly",
                         array->symbol->name);
    } else if (before) {
        enum op differs = array->type.base == TYPE_LOGICAL ? OP_NEQV : OP_NE;
        struct stmt *test =
            stmt_if(arena, copier->outer->span,
                    expr_binary(arena, differs, value, expr_index(arena, before, subscripts)));

        g_ptr_array_add(body, test);
        body = test->body;
    }
    stmts_add_assign(arena, body, copier->outer, expr_index(arena, array, subscripts), value);
}

/* Whether the callee may change mapped data other than through the copies. */
static bool writes_in_place(const struct copier *copier)
{
    const struct procedure *callee = call_callee(copier->original);
    unsigned both = EFFECT_MAPPED | EFFECT_WRITES_OUTER;

    for (int i = 1; i < copier->call->n_args; i++)
        if (expr_is_mapped(copier->call->args[i]) && !needs_copy(copier->call, i))
            return true;
    return !callee || (effects_of_procedure(copier->effects, callee) & both) == both;
}

static void note_copy(struct copier *copier, int position, const struct expr *data, bool is_written)
{
    struct arena *arena = copier->program->arena;

    copies_note(arena, copier->inner->body, copier->outer, copier->original, position, data, false);
    if (is_written)
        copies_note(arena, copier->after, copier->outer, copier->original, position, data, true);
}

static void copy_array(struct copier *copier, int position, const struct expr *start,
                       bool is_written)
{
    struct arena *arena = copier->program->arena;
    struct symbol *symbol = expr_base(copier->call->args[position]);
    const struct expr *array = expr_variable(arena, symbol);
    const struct expr *twin = add_twin(copier, array, start);

    note_copy(copier, position, twin, is_written);
    if (is_written)
        copy_back(copier, array, twin,
                  writes_in_place(copier) ? add_twin(copier, array, start) : NULL);
    for (int i = 1; i < copier->call->n_args; i++)
        if (needs_copy(copier->call, i) && expr_base(copier->call->args[i]) == symbol)
            copier->call->args[i] = expr_substitute(arena, copier->call->args[i], symbol, twin);
}

static void copy_actual(struct copier *copier, int position)
{
    const struct expr *call = copier->call;
    const struct expr *actual = call->args[position];
    int n_parts = 0;
    bool is_written = false;
    bool has_wide = false;

    for (int i = 1; i < call->n_args; i++)
        if (needs_copy(call, i) && expr_base(call->args[i]) == expr_base(actual)) {
            n_parts++;
            is_written |= effects_writes_argument(copier->effects, copier->original, i);
            has_wide |= is_wide(call, i);
        }
    if (fallback_passes_allocatable(call))
        return;
    if (n_parts > 1 && has_wide && (is_written || actual->rank == 0))
        copy_array(copier, position, NULL, is_written);
    else if (!is_wide(call, position))
        copy_scalar(copier, position);
    else if (actual->rank == 0)
        copy_array(copier, position, actual->args[actual->n_args - 1], is_written);
    else
        note_copy(copier, position, actual, is_written);
}

struct stmt *fallback_copy_actuals(struct program *program, const struct effects *effects,
                                   struct stmt *stmt, const struct expr *original)
{
    struct arena *arena = program->arena;
    const struct expr *call = stmt_call(stmt);
    bool has_copy = false;

    for (int i = 1; i < call->n_args; i++)
        has_copy |= needs_copy(call, i);
    if (!has_copy)
        return stmt;

    struct copier copier = {program,
                            effects,
                            original,
                            call_with_callee(arena, call, NULL, 0),
                            stmt_like(arena, stmt, STMT_BLOCK, 0),
                            stmt_like(arena, stmt, STMT_BLOCK, 0),
                            arena_list(arena)};
    const struct expr *target = stmt->kind == STMT_ASSIGN ? stmt->exprs[0] : NULL;

    copier.outer->is_fallback = fallback_copied_array(call) != NULL;
    for (int i = 1; i < call->n_args; i++)
        if (needs_copy(copier.call, i))
            copy_actual(&copier, i);
    /* The result is stored last, since a copy may hold its target. */
    if (expr_is_mapped(target)) {
        stmt->exprs[0] = block_add_local(program, copier.outer, "result", target->type);
        stmts_add_assign(arena, copier.after, stmt, target, stmt->exprs[0]);
    }
    stmt->exprs[stmt->n_exprs - 1] = copier.call;
    g_ptr_array_add(copier.inner->body, stmt);
    list_move(copier.inner->body, copier.after, 0);
    g_ptr_array_add(copier.outer->body, copier.inner);
    return copier.outer;
}
