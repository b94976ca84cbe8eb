/* A region's statements in, a rough count of their operations out. */
#include "codegen/kernel/workload.h"

#include "codegen/kernel/box.h"
#include "cp/irregular.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/effects.h"
#include "hpf/support/options.h"

enum { UNKNOWN_TRIPS = 64, OPERATIONS_PER_CALL = 1024, SCALAR_COST = 4, MOST_OPERATIONS = 1 << 20 };

/* ---- What can be shared ---- */

static bool find_allocatable_components(struct stmt *stmt, void *is_found)
{
    FOR_EACH (const struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        *(bool *)is_found |= local->type.derived && !emit_can_stand_in(local);
    return true;
}

/* Without nested functions, their hosts' variables are reached through static pointers. */
static bool may_call_host(const struct effects *effects, const struct nest *nest)
{
    bool is_found = false;

    FOR_EACH (const struct procedure, procedure,
              nest->calls->len ? nest->program->procedures : NULL)
        if (procedure->host && !effects_of_procedure(effects, procedure->host))
            return true;
        else if (procedure->body && !effects_of_procedure(effects, procedure))
            stmts_walk(procedure->body, find_allocatable_components, &is_found);
    stmt_walk((struct stmt *)nest->original, find_allocatable_components, &is_found);
    return is_found;
}

static bool nest_is_shared(const struct effects *effects, const struct nest *nest)
{
    FOR_EACH (const struct stmt, call, nest->calls)
        if (effects_of_stmt(effects, call) & EFFECT_IMPURE)
            return false;
    FOR_EACH (const struct variable, variable, nest->variables) {
        const struct symbol *symbol = variable->symbol;

        if (variable->role == ROLE_REDUCTION && symbol->type.base == TYPE_CHARACTER)
            return false;
        if (variable->role >= ROLE_INDEX && variable->role <= ROLE_REDUCTION &&
            !emit_can_stand_in(symbol))
            return false;
    }
    return !nest->is_serial &&
           !(nest->program->options->is_for_clang && may_call_host(effects, nest));
}

bool workload_is_shared(const struct emitter *emitter, const struct region *region)
{
    if (!region->plan->program->options->has_threads)
        return false;
    FOR_EACH (const struct band, band, region->bands)
        if (!nest_is_shared(emit_effects(emitter), band->nest))
            return false;
    return true;
}

/* ---- Operations ---- */

static bool count_operation(const struct expr *expr, void *count)
{
    *(double *)count += expr->kind == EXPR_CALL ? OPERATIONS_PER_CALL
                        : expr->kind == EXPR_INTRINSIC
                            ? 2
                            : expr->kind == EXPR_OPERATOR || expr->kind == EXPR_INDEX;
    return true;
}

struct estimate {
    struct symbol *indices[MAX_RANK]; /* of the grid */
    bool is_uneven;
};

static bool follows_grid(const struct estimate *estimate, const struct expr *bound)
{
    for (int g = 0; bound->kind != EXPR_INDEX && g < MAX_RANK; g++)
        if (estimate->indices[g] && expr_mentions(bound, estimate->indices[g]))
            return true;
    return false;
}

static double trips_of(struct estimate *estimate, const struct stmt *stmt)
{
    if (stmt->kind != STMT_DO)
        return stmt->kind == STMT_LOOP ? UNKNOWN_TRIPS : 1;

    const struct expr *first = stmt->exprs[1], *last = stmt->exprs[2];

    estimate->is_uneven |= follows_grid(estimate, first) != follows_grid(estimate, last);
    if (first->kind != EXPR_INTEGER || last->kind != EXPR_INTEGER)
        return UNKNOWN_TRIPS;
    return ABS((double)last->integer - (double)first->integer) + 1;
}

static double operations_of(struct estimate *estimate, const struct stmt *stmt)
{
    double own = 1, inside = 0;

    for (int e = 0; e < stmt->n_exprs; e++)
        if (stmt->exprs[e])
            expr_walk(stmt->exprs[e], count_operation, &own);
    FOR_EACH (const struct stmt, inner, stmt->body)
        inside += operations_of(estimate, inner);
    FOR_EACH (const struct stmt, inner, stmt->orelse)
        inside += operations_of(estimate, inner);
    return own + trips_of(estimate, stmt) * inside;
}

static double operations_of_nest(struct estimate *estimate, const struct irregular *irregular)
{
    double count = 0;

    for (int g = 0; g < irregular->rank; g++)
        estimate->indices[g] = irregular->loops[g]->stmt->exprs[0]->symbol;
    FOR_EACH (const struct item, item, irregular->inner->items)
        count += operations_of(estimate, item->stmt);
    return SCALAR_COST * count;
}

static double operations_of_group(struct estimate *estimate, const struct plan *plan,
                                  const struct group *group)
{
    double count = 0;

    memcpy(estimate->indices, plan->point, sizeof plan->point);
    FOR_EACH (const struct kernel, kernel, group->kernels) {
        estimate->is_uneven |= box_slanted_row(plan, kernel, group->lane_axis).exists != NULL;
        FOR_EACH (const struct unit, unit, kernel->units)
            count += (kernel->is_vector ? 1 : SCALAR_COST) * operations_of(estimate, unit->stmt);
    }
    return count / group->kernels->len;
}

void workload_describe(const struct emitter *emitter, struct c_expr *fields,
                       const struct region *region, const struct group *group)
{
    struct estimate estimate = {0};

    if (!workload_is_shared(emitter, region))
        return;

    const double count = group ? operations_of_group(&estimate, region->plan, group)
                               : operations_of_nest(&estimate, irregular_of(region));

    c_field(fields, "operations", c_int(fields->arena, (int64_t)CLAMP(count, 1, MOST_OPERATIONS)));
    if (estimate.is_uneven)
        c_field(fields, "is_uneven", c_name(fields->arena, "true"));
}
