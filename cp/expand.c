/* Turning the recipes that a kernel uses into units of its own, once for each distance. */
#include "cp/recompute.h"

#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

/* A derived field at one distance from the point. */
struct instance {
    struct distance distance;
    isl_set *demand; /* the points at which it is read */
    struct field *field;
    bool is_added;
};

struct expander {
    struct plan *plan;
    int rank;
    GHashTable *instances; /* derived field -> list of struct instance */
    GPtrArray *units;
    struct distance shift; /* of the statement that is being rewritten */
};

static const char *instance_name(const struct expander *e, const struct field *derived,
                                 const struct distance *distance)
{
    const char *name = derived->placeholder->name;

    for (int g = 0; g < e->rank; g++)
        if (distance->on[g] != 0)
            name = arena_printf(e->plan->arena, "%s_%s%c%d", name, e->plan->point[g]->name,
                                distance->on[g] < 0 ? 'm' : 'p', ABS(distance->on[g]));
    return name;
}

static struct instance *instance_of(struct expander *e, const struct use *use,
                                    const struct distance *shift)
{
    const struct distance distance = distance_add(&use->distance, 1, shift);
    GPtrArray *known = g_hash_table_lookup(e->instances, use->field);

    FOR_EACH (struct instance, instance, known)
        if (distance_equal(&instance->distance, &distance))
            return instance;
    if (!known)
        g_hash_table_insert(e->instances, use->field, known = arena_list(e->plan->arena));

    struct instance *instance = ARENA_NEW(e->plan->arena, struct instance, 1);

    instance->distance = distance;
    instance->field = field_of_scalars(
        e->plan, FIELD_PRIVATE, instance_name(e, use->field, &distance), use->ref->type, e->rank);
    g_ptr_array_add(known, instance);
    return instance;
}

/* Return { p in demand : p + distance in step's domain }. */
static __isl_keep isl_set *step_domain(const struct expander *e, const struct unit *step,
                                       const struct instance *instance)
{
    struct sets *sets = e->plan->sets;

    return domain_intersect(sets, instance->demand,
                            domain_shift(sets, step->domain, -1, instance->distance.on));
}

/* Note that "unit", moved by "shift", runs at "domain". */
static void demand(struct expander *e, const struct unit *unit, const struct distance *shift,
                   __isl_keep isl_set *domain)
{
    FOR_EACH_USE (use, unit->uses) {
        struct instance *instance =
            use->field->kind == FIELD_DERIVED ? instance_of(e, use, shift) : NULL;

        if (!instance || domain_is_subset(e->plan->sets, domain, instance->demand))
            continue;
        instance->demand = domain_union(e->plan->sets, instance->demand, domain);
        FOR_EACH (const struct unit, step, use->field->recipe->units)
            demand(e, step, &instance->distance, step_domain(e, step, instance));
    }
}

static const struct expr *move(const struct expr *expr, void *user)
{
    struct expander *e = user;
    struct arena *arena = e->plan->arena;
    struct field *field = field_of(e->plan, expr);

    for (int g = 0; expr->kind == EXPR_VARIABLE && g < e->rank; g++)
        if (expr->symbol == e->plan->point[g])
            return expr_binary(arena, OP_ADD, expr, expr_integer(arena, TYPE_INT8, e->shift.on[g]));
    if (!field || field->kind == FIELD_WINDOW)
        return NULL;

    const struct use use = field_use(field, e->rank, expr);
    const struct distance distance = distance_add(&use.distance, 1, &e->shift);
    const struct expr *subscripts[MAX_RANK] = {0};

    if (field->kind == FIELD_DERIVED)
        return field_ref(e->plan, instance_of(e, &use, &e->shift)->field, e->rank,
                         &(struct distance){0}, NULL);
    for (int a = 1; a < expr->n_args; a++)
        subscripts[a - 1] = expr_rewrite(arena, expr->args[a], move, e);
    return field_ref(e->plan, field, e->rank, &distance, subscripts);
}

/* Add "unit", moved by "shift", after the steps of the recipes that it uses. */
static void add_unit(struct expander *e, const struct unit *unit, const struct distance *shift,
                     __isl_keep isl_set *domain)
{
    FOR_EACH_USE (use, unit->uses) {
        struct instance *instance =
            use->field->kind == FIELD_DERIVED ? instance_of(e, use, shift) : NULL;

        if (!instance || instance->is_added || !instance->demand)
            continue;
        instance->is_added = true;
        FOR_EACH (const struct unit, step, use->field->recipe->units)
            add_unit(e, step, &instance->distance, step_domain(e, step, instance));
    }

    struct unit *moved = ARENA_NEW(e->plan->arena, struct unit, 1);

    *moved = *unit;
    moved->domain = domain;
    e->shift = *shift;
    unit_set_stmt(e->plan, moved, stmt_copy(e->plan->program, unit->stmt, move, e));
    g_ptr_array_add(e->units, moved);
}

void recompute_expand(struct plan *plan, struct kernel *kernel, int grid_rank)
{
    g_autoptr(GHashTable) instances = g_hash_table_new(NULL, NULL);
    struct expander e = {plan, grid_rank, instances, .units = arena_list(plan->arena)};
    const struct distance here = {0};

    FOR_EACH (const struct unit, unit, kernel->units)
        demand(&e, unit, &here, unit->domain);
    if (g_hash_table_size(instances) == 0)
        return;
    FOR_EACH (const struct unit, unit, kernel->units)
        add_unit(&e, unit, &here, unit->domain);
    kernel->units = e.units;
}
