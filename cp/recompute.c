/* Finding the fields that are worth recomputing, and their recipes. */
#include "cp/recompute.h"

#include "cp/depend.h"
#include "cp/unit.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

/* A vector of 8 takes about as long for this many operations as for one trip to memory. Scratch
 * that stays is worse than an array, since it also has to be exchanged in the middle of a group.
 */
enum { MAX_ARRAY_COST = 60, MAX_PRIVATE_COST = 200, DIVISION_COST = 4, FUNCTION_COST = 40 };

/* One component of a field, in the band that assigns it. */
struct source {
    const void *key;
    uint64_t component;
    GPtrArray *writers;
    bool is_overwritten; /* some unit sees a value that is not the last one */
    bool is_tried;
    struct field *derived; /* NULL if there is no recipe */
};

struct cook {
    struct plan *plan;
    int rank;
    GPtrArray *sources;
    GHashTable *sources_of; /* key -> list of struct source */
    int max_cost;
    /* While a statement is rewritten: */
    const struct unit *unit;
    GHashTable *chosen; /* struct source: those to replace; NULL for all that have recipes */
};

/* The first source that overlaps "use", or NULL. */
static struct source *find_source(const struct cook *cook, const struct use *use)
{
    const GPtrArray *sources = g_hash_table_lookup(cook->sources_of, field_key(use->field));

    FOR_EACH (struct source, source, sources)
        if (source->component & use->components)
            return source;
    return NULL;
}

static void add_writer(struct cook *cook, struct unit *unit, const struct use *use)
{
    struct arena *arena = cook->plan->arena;
    struct source *source = find_source(cook, use);

    if (!source) {
        source = ARENA_NEW(arena, struct source, 1);
        *source =
            (struct source){field_key(use->field), use->components, .writers = arena_list(arena)};
        if (!g_hash_table_contains(cook->sources_of, source->key))
            g_hash_table_insert(cook->sources_of, (void *)source->key, arena_list(arena));
        g_ptr_array_add(g_hash_table_lookup(cook->sources_of, source->key), source);
        g_ptr_array_add(cook->sources, source);
    }
    g_ptr_array_add(source->writers, unit);
    if (use->is_scalar)
        return;
    /* Any component may be the one that it writes. */
    FOR_EACH (struct source, other, g_hash_table_lookup(cook->sources_of, source->key))
        other->is_overwritten = true;
    source->component = UINT64_MAX;
}

static struct cook cook_new(struct plan *plan, const struct band *band, int max_cost)
{
    struct cook cook = {plan, band->grid.rank, arena_list(plan->arena),
                        arena_table(plan->arena, NULL, NULL), .max_cost = max_cost};

    FOR_EACH (struct unit, unit, band->units)
        FOR_EACH_USE (use, unit->uses)
            if (use->is_write)
                add_writer(&cook, unit, use);
    FOR_EACH (const struct edge, edge, band->edges) {
        struct source *source = edge->first.field ? find_source(&cook, &edge->first) : NULL;

        if (source &&
            (edge->from->index >= edge->to->index || !edge->first.is_scalar ||
             (!edge->first.is_write && !g_ptr_array_find(source->writers, edge->from, NULL))))
            source->is_overwritten = true;
    }
    return cook;
}

static bool add_cost(const struct expr *expr, void *user)
{
    int *cost = user;

    if (expr->kind == EXPR_OPERATOR)
        *cost += expr->op == OP_DIVIDE ? DIVISION_COST : 1;
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_POWER && expr->args[1]->kind != EXPR_INTEGER)
        *cost += FUNCTION_COST;
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_SQRT)
        *cost += DIVISION_COST;
    else if (expr->kind == EXPR_INTRINSIC)
        *cost += intrinsic_get(expr->intrinsic)->stem && expr->intrinsic != INTRINSIC_ABS &&
                         expr->intrinsic != INTRINSIC_MAX && expr->intrinsic != INTRINSIC_MIN
                     ? FUNCTION_COST
                     : 1;
    if (expr->kind == EXPR_CALL)
        *cost += MAX_PRIVATE_COST;
    return expr->kind != EXPR_INDEX;
}

static void add_inputs(GArray *summary, const struct use *use)
{
    if (use->field->kind != FIELD_DERIVED) {
        uses_summarise(summary, use);
        return;
    }
    FOR_EACH_USE (input, use->field->recipe->inputs) {
        struct use shifted = *input;

        shifted.distance = distance_add(&input->distance, 1, &use->distance);
        uses_summarise(summary, &shifted);
    }
}

void recompute_summarise(GArray *summary, const struct unit *unit)
{
    FOR_EACH_USE (use, unit->uses)
        add_inputs(summary, use);
}

/* Whether the recipe of "source" defines all that "use" reads. Privates are known to be defined. */
static bool covers(const struct cook *cook, const struct source *source, const struct unit *unit,
                   const struct use *use)
{
    struct sets *sets = cook->plan->sets;

    return source->derived && use->is_scalar &&
           (!use->field->array ||
            domain_is_subset(sets, domain_shift(sets, unit->domain, 1, use->distance.on),
                             source->derived->recipe->domain));
}

static const struct expr *use_recipes(const struct expr *expr, void *user)
{
    const struct cook *cook = user;
    struct field *field = field_of(cook->plan, expr);

    if (!field)
        return NULL;

    const struct use use = field_use(field, cook->rank, expr);
    const struct source *source = find_source(cook, &use);

    if (!source || (cook->chosen && !g_hash_table_contains(cook->chosen, source)) ||
        !covers(cook, source, cook->unit, &use))
        return NULL;
    return field_ref(cook->plan, source->derived, cook->rank, &use.distance, NULL);
}

static struct stmt *with_recipes(struct cook *cook, const struct unit *unit)
{
    cook->unit = unit;
    return stmt_copy(cook->plan->program, unit->stmt, use_recipes, cook);
}

static bool derive(struct cook *cook, struct source *source);

static bool can_repeat(struct cook *cook, const struct source *source, const struct unit *writer)
{
    if (!writer->is_simple || writer->has_effects)
        return false;
    FOR_EACH_USE (use, writer->uses) {
        struct source *input = use->is_write ? NULL : find_source(cook, use);

        if (use->field->kind == FIELD_WINDOW)
            return false;
        if (input == source && !use->field->array && distance_is_zero(&use->distance))
            continue;
        if (input && !(derive(cook, input) && covers(cook, input, writer, use)))
            return false;
    }
    return true;
}

/* Work out the inputs and the cost of the recipe from its steps. */
static void assess(const struct field *derived)
{
    struct recipe *recipe = derived->recipe;

    g_array_set_size(recipe->inputs, 0);
    recipe->cost = 0;
    FOR_EACH (const struct unit, step, recipe->units) {
        expr_walk(step->stmt->exprs[1], add_cost, &recipe->cost);
        FOR_EACH_USE (use, step->uses) {
            if (use->field == derived)
                continue;
            add_inputs(recipe->inputs, use);
            if (use->field->kind == FIELD_DERIVED)
                recipe->cost += use->field->recipe->cost / 2; /* such terms are often shared */
        }
    }
}

static void add_step(struct cook *cook, struct recipe *recipe, const struct unit *writer)
{
    struct unit *step = ARENA_NEW(cook->plan->arena, struct unit, 1);

    step->domain = writer->domain;
    unit_set_stmt(cook->plan, step, with_recipes(cook, writer));
    g_ptr_array_add(recipe->units, step);
}

/* Give "source" a recipe if it can have a cheap one. */
static bool derive(struct cook *cook, struct source *source)
{
    if (source->is_tried || source->is_overwritten)
        return source->derived != NULL;
    source->is_tried = true;
    FOR_EACH (const struct unit, writer, source->writers)
        if (!can_repeat(cook, source, writer))
            return false;

    struct arena *arena = cook->plan->arena;
    const struct unit *first = source->writers->pdata[0];
    const struct symbol *target = expr_base(first->stmt->exprs[0]);
    struct recipe *recipe = ARENA_NEW(arena, struct recipe, 1);

    *recipe = (struct recipe){.units = arena_list(arena), .inputs = uses_new(arena)};
    source->derived =
        field_of_scalars(cook->plan, FIELD_DERIVED, target->name, target->type, cook->rank);
    source->derived->recipe = recipe;
    FOR_EACH (const struct unit, writer, source->writers)
        recipe->domain = domain_union(cook->plan->sets, recipe->domain, writer->domain);
    FOR_EACH (const struct unit, writer, source->writers)
        add_step(cook, recipe, writer);
    assess(source->derived);
    if (recipe->cost > cook->max_cost)
        source->derived = NULL;
    return source->derived != NULL;
}

/* ---- Private fields ---- */

static bool writes_chosen(const struct cook *cook, const struct unit *unit)
{
    FOR_EACH_USE (use, unit->uses)
        if (use->is_write && g_hash_table_contains(cook->chosen, find_source(cook, use)))
            return true;
    return false;
}

bool recompute_privates(struct plan *plan, struct band *band)
{
    struct cook cook = cook_new(plan, band, MAX_PRIVATE_COST);
    GHashTable *chosen = arena_table(plan->arena, NULL, NULL);
    GPtrArray *kept = arena_list(plan->arena);

    FOR_EACH (const struct unit, unit, band->units) {
        FOR_EACH_USE (use, unit->uses) {
            struct source *source = find_source(&cook, use);

            if (source && use->field->kind == FIELD_PRIVATE && !distance_is_zero(&use->distance) &&
                derive(&cook, source))
                g_hash_table_add(chosen, source);
        }
    }
    if (g_hash_table_size(chosen) == 0)
        return false;
    cook.chosen = chosen;
    FOR_EACH (struct unit, unit, band->units) {
        if (writes_chosen(&cook, unit))
            continue;
        unit_set_stmt(plan, unit, with_recipes(&cook, unit));
        unit->index = (int)kept->len;
        g_ptr_array_add(kept, unit);
    }
    band->units = kept;
    return true;
}

/* ---- Arrays ---- */

static bool is_pointwise(const struct recipe *recipe)
{
    FOR_EACH_USE (input, recipe->inputs)
        if (!distance_is_zero(&input->distance))
            return false;
    return true;
}

/* Drop from "chosen" the sources whose recipes "band" outdates. */
static void drop_outdated(struct cook *cook, const struct band *band)
{
    GArray *writes = uses_new(cook->plan->arena);

    FOR_EACH (const struct unit, unit, band->units)
        FOR_EACH_USE (use, unit->uses)
            if (use->is_write && use->field->array)
                uses_summarise(writes, use);
    FOR_EACH (const struct source, source, cook->sources) {
        if (!g_hash_table_contains(cook->chosen, source))
            continue;
        FOR_EACH_USE (write, writes) {
            bool outdates =
                field_key(write->field) == source->key && (write->components & source->component);

            FOR_EACH_USE (input, source->derived->recipe->inputs)
                outdates = outdates || uses_conflict(input, write);
            if (outdates)
                g_hash_table_remove(cook->chosen, source);
        }
    }
}

static bool reads_chosen(const struct cook *cook, const struct unit *unit, bool at_a_distance)
{
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(struct use));

    recompute_summarise(uses, unit);
    FOR_EACH_USE (use, uses) {
        if (use->field->kind != FIELD_ARRAY || (at_a_distance && distance_is_zero(&use->distance)))
            continue;
        FOR_EACH (const struct source, source,
                  g_hash_table_lookup(cook->sources_of, field_key(use->field)))
            if ((source->component & use->components) &&
                g_hash_table_contains(cook->chosen, source))
                return true;
    }
    return false;
}

/* Use the chosen recipes in "unit", and in the recipes that it has already. */
static void substitute(struct cook *cook, struct unit *unit, GHashTable *done)
{
    FOR_EACH_USE (use, unit->uses) {
        if (!use->field->recipe || !g_hash_table_add(done, use->field))
            continue;
        FOR_EACH (struct unit, step, use->field->recipe->units)
            substitute(cook, step, done);
        assess(use->field);
    }
    if (reads_chosen(cook, unit, false))
        unit_set_stmt(cook->plan, unit, with_recipes(cook, unit));
}

/* Visit the units after band "first" that could use its recipes. Unless "replaces", only find
 * whether one of them reads at a distance, which is what makes recomputing worth while.
 */
static bool visit_consumers(struct cook *cook, const struct region *region, guint first,
                            bool replaces)
{
    g_autoptr(GHashTable) chosen = cook->chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    FOR_EACH (struct source, source, cook->sources)
        if (source->derived && is_pointwise(source->derived->recipe))
            g_hash_table_add(chosen, source);
    for (guint b = first + 1; b < region->bands->len && g_hash_table_size(chosen) > 0; b++) {
        const struct band *band = region->bands->pdata[b];

        drop_outdated(cook, band);
        FOR_EACH (struct unit, unit, band->units) {
            if (replaces)
                substitute(cook, unit, done);
            else if (reads_chosen(cook, unit, true))
                return true;
        }
    }
    return false;
}

void recompute_arrays(struct region *region)
{
    for (guint b = 0; b + 1 < region->bands->len; b++) {
        const struct band *band = region->bands->pdata[b];
        struct cook cook = cook_new(region->plan, band, MAX_ARRAY_COST);

        FOR_EACH (const struct unit, unit, band->units)
            FOR_EACH_USE (use, unit->uses)
                if (use->is_write && use->field->array)
                    derive(&cook, find_source(&cook, use));
        if (visit_consumers(&cook, region, b, false))
            visit_consumers(&cook, region, b, true);
    }
}
