/* From a call of a local or serial procedure to a block that passes pointers to plain arrays:
 *
 *     lend(p, actual);  enter(runs);  if (runs) call f(p);  leave;  reclaim(actual)
 */
#include "hpf/opt/extrinsic.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/remap.h"

/* As enum rt_lending. */
enum { FOR_SERIAL = 1, CONTIGUOUS = 2 };

struct encloser {
    struct program *program;
    const struct effects *effects;
    const struct expr *original;
    bool is_serial;
    struct stmt *block;
    GPtrArray *reclaims; /* in the order of the loans */
    GPtrArray *shares, *stores;
};

static bool has_addresses(struct type type)
{
    FOR_EACH (const struct symbol, component, type.derived ? type.derived->components : NULL)
        if (component->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE) ||
            has_addresses(component->type))
            return true;
    return false;
}

static unsigned access_of_callee(const struct effects *effects, const struct expr *call,
                                 const struct symbol *symbol)
{
    return access_of_outer(effects, call_graph_target(effects->graph, call), symbol);
}

static const struct symbol *mapped_global_of(const struct effects *effects, const struct expr *call)
{
    FOR_EACH (const struct symbol, symbol,
              call_callee(call)->body ? effects->program->statics : NULL)
        if (symbol->mapping &&
            access_of_callee(effects, call, symbol) & (ACCESS_READ | ACCESS_WRITE))
            return symbol;
    return NULL;
}

static bool is_mapped_sequence(const struct expr *call, int position)
{
    const struct symbol *dummy = call_dummy(call, position);

    return expr_is_mapped(call->args[position]) && call->args[position]->rank == 0 && dummy &&
           dummy->rank > 0;
}

/* Whether all that a call on rank 0 changes can be given to the other ranks. */
static bool may_run_alone(const struct effects *effects, const struct stmt *stmt)
{
    const struct expr *call = stmt_call(stmt);
    const struct symbol *result = call_callee(call)->result;

    if (mapped_global_of(effects, call) || call_callee(call)->host ||
        (call_callee(call)->body &&
         access_of_callee(effects, call, effects->heap) & ACCESS_WRITE) ||
        (result && (result->shape == SHAPE_DEFERRED || has_addresses(result->type))))
        return false;
    FOR_EACH (const struct symbol, symbol, effects->program->statics) {
        unsigned access = access_of_callee(effects, call, symbol);

        if (access & ACCESS_RESHAPE || (access & ACCESS_WRITE && has_addresses(symbol->type)))
            return false;
    }
    for (int i = 1; i < call->n_args; i++) {
        const struct expr *actual = call->args[i];
        const struct symbol *base = actual ? expr_base(actual) : NULL;
        const struct symbol *dummy = call_dummy(call, i);
        unsigned access = base ? access_of_argument(effects, call, i) : 0;

        if (!dummy || dummy->attributes & ATTR_PROCEDURE || access & ACCESS_RESHAPE ||
            is_mapped_sequence(call, i) ||
            (access & ACCESS_WRITE && (has_addresses(actual->type) || dummy->rank > actual->rank ||
                                       base->shape == SHAPE_ASSUMED_SIZE)))
            return false;
    }
    return true;
}

bool extrinsic_applies(const struct effects *effects, const struct stmt *stmt)
{
    const struct expr *call = stmt_call(stmt);
    const struct procedure *callee = call_callee(call);
    bool has_spread = false;

    if (!callee || callee->model == MODEL_GLOBAL)
        return false;
    for (int i = 1; i < call->n_args; i++)
        has_spread |= remap_is_spread(call->args[i]);
    if (callee->model == MODEL_SERIAL)
        return has_spread && may_run_alone(effects, stmt);
    return has_spread || !callee->is_pure;
}

static void add_call(const struct encloser *encloser, GPtrArray *out, enum intrinsic_id id,
                     int n_args, const struct expr *const *args)
{
    struct arena *arena = encloser->program->arena;
    struct stmt *stmt = stmt_like(arena, encloser->block, STMT_CALL, 1);

    stmt->exprs[0] = expr_intrinsic(arena, id, (struct type){0}, n_args, args);
    g_ptr_array_add(out, stmt);
}

static const struct expr *lend(struct encloser *encloser, const struct expr *actual,
                               const struct symbol *dummy, bool is_written)
{
    struct arena *arena = encloser->program->arena;
    const struct expr *named =
        block_add_local(encloser->program, encloser->block, expr_base(actual)->name, actual->type);
    struct symbol *pointer = named->symbol;
    bool is_packed =
        !dummy || dummy->shape != SHAPE_ASSUMED || call_callee(encloser->original)->takes_addresses;

    pointer->attributes |= ATTR_POINTER;
    pointer->rank = actual->rank;
    pointer->shape = SHAPE_DEFERRED;
    named = expr_variable(arena, pointer);
    add_call(encloser, encloser->block->body, INTRINSIC_LEND, 3,
             EXPRS(named, actual,
                   expr_int4(arena, encloser->is_serial * FOR_SERIAL + is_packed * CONTIGUOUS)));
    add_call(encloser, encloser->reclaims, INTRINSIC_RECLAIM, 2,
             EXPRS(named, is_written ? actual : NULL));
    return named;
}

static bool is_mapped_variable(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->symbol->mapping;
}

/* The actual as the callee gets it. Nothing that takes all ranks is left to compute. */
static const struct expr *pass(struct encloser *encloser, int position)
{
    struct program *program = encloser->program;
    const struct expr *call = encloser->original, *actual = call->args[position];
    const struct symbol *dummy = call_dummy(call, position);

    if (!actual || actual->kind == EXPR_PROCEDURE)
        return actual;
    if (!expr_base(actual))
        return expr_contains(actual, is_mapped_variable)
                   ? block_capture(program, encloser->block, "argument", actual)
                   : actual;

    bool is_written = effects_writes_argument(encloser->effects, call, position);
    const struct expr *array = actual->kind == EXPR_INDEX ? actual->args[0] : actual;
    const struct expr *stable = designator_stable(program, encloser->block, actual);

    if (expr_is_mapped(actual) &&
        (is_mapped_sequence(call, position) || (actual->rank > 0 && array->kind != EXPR_VARIABLE) ||
         (dummy && dummy->shape == SHAPE_DEFERRED && dummy->rank > 0)))
        diag_error(program->diags, encloser->block->span,
                   "the local procedure '%s' can take the distributed array '%s' only whole, as a "
                   "section or as a scalar, and not as a pointer or an allocatable",
                   call_callee(call)->name, expr_base(actual)->name);
    if (expr_is_mapped(actual) && actual->rank > 0)
        return lend(encloser, stable, dummy, is_written);
    actual = expr_is_mapped(actual) ? block_capture(program, encloser->block, "element", stable)
                                    : stable;
    if (is_written && actual != stable)
        stmts_add_assign(program->arena, encloser->stores, encloser->block, stable, actual);
    if (is_written && encloser->is_serial)
        add_call(encloser, encloser->shares, INTRINSIC_SHARE, 1, &actual);
    return actual;
}

static void share_globals(const struct encloser *encloser)
{
    struct arena *arena = encloser->program->arena;

    FOR_EACH (struct symbol, symbol, encloser->program->statics)
        if (!symbol->mapping &&
            access_of_callee(encloser->effects, encloser->original, symbol) & ACCESS_WRITE)
            add_call(encloser, encloser->shares, INTRINSIC_SHARE, 1,
                     EXPRS(expr_variable(arena, symbol)));
}

static void take_result(struct encloser *encloser, struct stmt *call)
{
    const struct expr *target = call->exprs[0];

    if (target->rank == 0 && expr_contains(target, is_mapped_variable)) {
        call->exprs[0] =
            block_add_local(encloser->program, encloser->block, "result", target->type);
        stmts_add_assign(encloser->program->arena, encloser->stores, call, target, call->exprs[0]);
    }
    if (encloser->is_serial)
        add_call(encloser, encloser->shares, INTRINSIC_SHARE, 1, call->exprs);
}

struct stmt *extrinsic_enclose(struct program *program, const struct effects *effects,
                               const struct stmt *stmt, struct stmt **call)
{
    struct arena *arena = program->arena;
    const struct expr *original = stmt_call(stmt);
    const struct symbol *global = mapped_global_of(effects, original);
    struct expr *passed = call_with_callee(arena, original, NULL, 0);
    struct stmt *block = stmt_like(arena, stmt, STMT_BLOCK, 0);
    struct stmt *if_runs = stmt_like(arena, stmt, STMT_IF, 1);
    struct encloser encloser = {
        program, effects,           original,          call_callee(original)->model == MODEL_SERIAL,
        block,   arena_list(arena), arena_list(arena), arena_list(arena)};
    const struct expr *is_serial = expr_logical(arena, encloser.is_serial);

    if (global)
        diag_error(
            program->diags, stmt->span,
            "the local procedure '%s' uses the distributed array '%s', which it can get only "
            "as an argument",
            call_callee(original)->name, global->name);
    for (int i = 1; i < original->n_args; i++)
        passed->args[i] = pass(&encloser, i);
    *call = stmt_copy(program, stmt, NULL, NULL);
    (*call)->exprs[stmt->n_exprs - 1] = passed;
    if (stmt->kind == STMT_ASSIGN)
        take_result(&encloser, *call);
    if (encloser.is_serial)
        share_globals(&encloser);
    if_runs->exprs[0] = block_add_local(program, block, "runs", TYPE_BOOL);
    g_ptr_array_add(if_runs->body, *call);
    add_call(&encloser, block->body, INTRINSIC_ENTER_LOCAL, 2, EXPRS(is_serial, if_runs->exprs[0]));
    g_ptr_array_add(block->body, if_runs);
    add_call(&encloser, block->body, INTRINSIC_LEAVE_LOCAL, 1, &is_serial);
    while (encloser.reclaims->len > 0)
        list_move(block->body, encloser.reclaims, encloser.reclaims->len - 1);
    list_move(block->body, encloser.shares, 0);
    list_move(block->body, encloser.stores, 0);
    block->is_fallback = true;
    program->observes_mappings |= !encloser.is_serial;
    return block;
}

void extrinsic_finish(struct program *program)
{
    FOR_EACH (const struct procedure, procedure, program->procedures) {
        FOR_EACH (struct symbol, dummy, procedure->body ? NULL : procedure->dummies) {
            dummy->mapping = NULL;
            if (procedure->takes_addresses && dummy->shape == SHAPE_ASSUMED)
                dummy->shape = SHAPE_ASSUMED_SIZE;
        }
    }
}
