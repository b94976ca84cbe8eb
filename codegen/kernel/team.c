/* An OpenMP region around a loop over pieces: see rt/team.h. Each thread has a copy of the private
 * variables and a partial result for each reduction, and these are combined in the threads' order.
 */
#include "codegen/kernel/team.h"

#include "codegen/kernel/results.h"
#include "codegen/kernel/tally.h"
#include "codegen/kernel/workload.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/reduction.h"
#include "sets/selection.h"

struct copy {
    const struct variable *variable;
    const struct expr *original;
    const struct expr *scalar;  /* the thread's own, or NULL if it is in memory */
    const struct c_expr *data;  /* then the thread's own elements */
    const struct c_expr *model; /* and the original's, or for a reduction its description */
};

static bool is_combined(const struct variable *variable)
{
    return variable->role == ROLE_REDUCTION && !variable->selection;
}

static void declare_scalar(struct emitter *emitter, struct c_block *block, struct copy *copy)
{
    struct arena *arena = emitter->arena;
    const struct expr *original = copy->original;
    struct symbol *own = symbol_new(emitter->program, original->symbol->name, original->type);
    const struct expr *start = is_combined(copy->variable)
                                   ? reduction_start(arena, copy->variable->op, original)
                                   : original;

    copy->scalar = expr_variable(arena, own);
    copy->data = c_declare(block, emit_type(emitter, own->type), emit_name(emitter, own),
                           emit_expr(emitter, block, start));
}

static void declare_elements(struct emitter *emitter, struct c_block *block, struct copy *copy)
{
    struct arena *arena = emitter->arena;
    const struct expr *original = copy->original;
    const char *type = arena_printf(arena, "%s *const", emit_type(emitter, original->type));
    const struct c_expr *own = NULL;

    if (is_combined(copy->variable)) {
        copy->model = c_address(
            emit_temporary(emitter, block, "const struct rt_reduction", "reduction",
                           results_describe_whole(emitter, block, copy->variable->op, original)));
        own = c_call(arena, "rt_team_partial", copy->model);
    } else {
        copy->model = emit_data(emitter, block, original, block);
        own =
            c_call(arena, "rt_team_copy", copy->model, results_bytes_of(emitter, block, original));
    }
    copy->data = emit_temporary(emitter, block, type, original->symbol->name, own);
}

static void add_copy(struct emitter *emitter, const struct team *team, const struct region *region,
                     const struct variable *variable)
{
    struct copy *copy = ARENA_NEW(emitter->arena, struct copy, 1);

    *copy = (struct copy){.variable = variable,
                          .original = variable->role == ROLE_REDUCTION
                                          ? results_whole(region, variable)
                                          : expr_variable(emitter->arena, variable->symbol)};
    if (copy->original->rank == 0 && copy->original->type.base != TYPE_CHARACTER)
        declare_scalar(emitter, team->block, copy);
    else
        declare_elements(emitter, team->block, copy);
    g_ptr_array_add(team->copies, copy);
}

/* The symbols that the loops name and do not declare themselves. */
static void find_symbols(const struct region *region, const struct dealer *dealer,
                         GHashTable *symbols)
{
    const struct nest *nest = ((const struct band *)region->bands->pdata[0])->nest;

    FOR_EACH (const struct variable, variable, dealer->groups ? NULL : nest->variables)
        if (variable->selection || !g_ptr_array_find(nest->locals, variable->symbol, NULL))
            g_hash_table_add(symbols, variable->symbol);
    for (int g = 0; g < dealer->n_groups; g++)
        FOR_EACH (const struct kernel, kernel, dealer->groups[g]->kernels)
            FOR_EACH (const struct unit, unit, kernel->units)
                stmt_walk_exprs(unit->stmt, expr_collect_symbols, symbols);
}

static void open_region(struct emitter *emitter, struct c_block *block, const struct region *region,
                        const struct dealer *dealer, struct team *team)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    const struct c_expr *n_threads =
        emit_temporary(emitter, block, "const int", "n_threads", dealer->n_threads);

    c_directive(block, arena_printf(emitter->arena, "pragma omp parallel num_threads(%s)",
                                    n_threads->text));
    team->block = c_scope(block);
    team->copies = arena_list(emitter->arena);
    c_evaluate(team->block, c_call0(emitter->arena, "RT_TEAM_JOIN"));
    find_symbols(region, dealer, symbols);
    FOR_EACH (const struct band, band, region->bands)
        FOR_EACH (const struct variable, variable, band->nest->variables)
            if (variable->role >= ROLE_INDEX && variable->role <= ROLE_REDUCTION &&
                !tally_is_needed(region, variable) &&
                g_hash_table_remove(symbols, variable->symbol))
                add_copy(emitter, team, region, variable);
    FOR_EACH (const struct copy, copy, team->copies)
        emit_stand_in(emitter, team->block, copy->original->symbol, copy->data);
}

struct team team_open(struct emitter *emitter, struct c_block *block, const struct region *region,
                      const struct dealer *dealer)
{
    struct arena *arena = emitter->arena;
    struct team team = {c_name(arena, emit_fresh(emitter, dealer->item)), .block = block};

    if (workload_is_shared(emitter, region))
        open_region(emitter, block, region, dealer, &team);
    tally_enter(emitter, team.block, region);

    const struct c_expr *next =
        c_call(arena, arena_printf(arena, "rt_%s_%s", dealer->kind, team.copies ? "share" : "next"),
               dealer->run);

    team.body = c_for(team.block, arena_printf(arena, "const struct rt_%s *", dealer->item),
                      team.item->text, next, team.item, c_binary(C_ASSIGN, team.item, next));
    return team;
}

static struct stmt *offer_selection(struct arena *arena, const struct team *team,
                                    const struct selection *selection, struct span span)
{
    const struct expr **values = ARENA_NEW(arena, const struct expr *, selection->symbols->len);

    FOR_EACH (const struct symbol, symbol, selection->symbols)
        FOR_EACH (const struct copy, copy, team->copies)
            if (copy->original->symbol == symbol)
                values[symbol_index] = copy->scalar;
    return selection_update(arena, selection, span, values);
}

static void combine(struct emitter *emitter, struct c_block *block, const struct team *team,
                    const struct copy *copy, struct span span)
{
    struct arena *arena = emitter->arena;
    const struct variable *variable = copy->variable;

    if (variable->selection && variable->symbol == variable->selection->symbols->pdata[0])
        emit_stmt(emitter, block, offer_selection(arena, team, variable->selection, span));
    else if (is_combined(variable) && copy->scalar)
        emit_stmt(
            emitter, block,
            stmt_assign(arena, span, copy->original,
                        reduction_combine(arena, variable->op, copy->original, copy->scalar)));
    else if (is_combined(variable))
        c_evaluate(block, c_call(arena, "rt_team_fold", copy->model, copy->data));
    else if (!copy->scalar)
        c_evaluate(team->block, c_call(arena, "rt_team_release", copy->data, copy->model));
}

void team_close(struct emitter *emitter, const struct team *team, const struct region *region)
{
    struct arena *arena = emitter->arena;
    struct c_block *turn = c_block_new(arena);

    tally_leave(emitter, region);
    FOR_EACH (const struct copy, copy, team->copies)
        emit_end_stand_in(emitter, copy->original->symbol);
    FOR_EACH (const struct copy, copy, team->copies)
        combine(emitter, turn, team, copy, region->span);
    if (c_block_is_empty(turn))
        return;
    c_evaluate(team->block, c_call0(arena, "rt_team_take_turn"));
    c_append(team->block, turn);
    c_evaluate(team->block, c_call0(arena, "rt_team_pass_turn"));
}
