/* Dependences between the units of a band.
 *
 * Two uses of a field lie at a known distance from each other, so isl is only asked whether their
 * iterations meet in that order. Units with the same scope and home share the answer.
 */
#include "cp/depend.h"

#include "cp/points.h"
#include "cp/unit.h"
#include "hpf/ir/walk.h"
#include "sets/cover.h"
#include "sets/domain.h"

struct finder {
    struct arena *arena;
    const struct placement *placement;
    struct band *band;
    const struct unit **site; /* by unit index: the first unit with its scope and home */
    GHashTable *answers;      /* GBytes of struct question -> whether there is a dependence */
};

/* A use, with its unit. */
struct occurrence {
    struct unit *unit;
    const struct use *use;
};

struct question {
    int from_site, to_site;
    struct distance distance;
    int is_textual, trusts_directives;
};

static void add_edge(const struct finder *finder, struct edge edge)
{
    struct edge *kept = ARENA_NEW(finder->arena, struct edge, 1);

    *kept = edge;
    g_ptr_array_add(finder->band->edges, kept);
}

/* ---- Fields at constant distances ---- */

static bool share_site(const struct finder *finder, const struct task *a, const struct task *b)
{
    for (int g = 0; a->scope == b->scope && g < finder->band->grid.rank; g++)
        if (!linear_equal(&a->home[g], &b->home[g]))
            return false;
    return a->scope == b->scope;
}

static void find_sites(const struct finder *finder)
{
    g_autoptr(GPtrArray) sites = g_ptr_array_new();

    FOR_EACH (struct unit, unit, finder->band->units) {
        finder->site[unit->index] = unit;
        FOR_EACH (const struct unit, site, sites)
            if (share_site(finder, site->task, unit->task))
                finder->site[unit->index] = site;
        if (finder->site[unit->index] == unit)
            g_ptr_array_add(sites, unit);
    }
}

/* Decide whether  { i -> j : i precedes j, and home_to(j) = home_from(i) + distance }  has members.
 */
static bool ask_isl(const struct finder *finder, const struct task *from, const struct task *to,
                    const struct question *question)
{
    const struct placement *placement = finder->placement;
    isl_map *meets =
        isl_map_apply_range(points_home_map(placement, from),
                            domain_translation(placement->nest->sets->ctx, placement->grid.rank, 1,
                                               question->distance.on));

    meets = isl_map_apply_range(meets, isl_map_reverse(points_home_map(placement, to)));
    meets = isl_map_intersect(
        meets,
        nest_precedes(from->scope, to->scope,
                      (struct precedence){0, question->is_textual, question->trusts_directives}));

    const bool exists = isl_map_is_empty(meets) != isl_bool_true;

    isl_map_free(meets);
    return exists;
}

static bool is_conditional(const struct unit *unit)
{
    return unit->stmt->kind != STMT_ASSIGN;
}

/* Where the sets are exact, an INDEPENDENT adds nothing, and a false one does no harm. */
static bool is_inexact(struct occurrence occurrence)
{
    return occurrence.use->field->array &&
           (!occurrence.use->is_scalar || is_conditional(occurrence.unit));
}

static void test_pair(const struct finder *finder, struct occurrence from, struct occurrence to)
{
    const struct question question = {
        .from_site = finder->site[from.unit->index]->index,
        .to_site = finder->site[to.unit->index]->index,
        .distance = distance_add(&from.use->distance, -1, &to.use->distance),
        .is_textual = from.unit->index < to.unit->index,
        .trusts_directives = (is_inexact(from) || is_inexact(to)) &&
                             !cover_is_shared_new(finder->placement->nest, from.use->field->array)};
    g_autoptr(GBytes) key = g_bytes_new(&question, sizeof question);
    void *exists = NULL;

    if (!g_hash_table_lookup_extended(finder->answers, key, NULL, &exists)) {
        exists = GINT_TO_POINTER(ask_isl(finder, from.unit->task, to.unit->task, &question));
        g_hash_table_insert(finder->answers, g_bytes_ref(key), exists);
    }
    if (exists)
        add_edge(finder, (struct edge){EDGE_NEAR, from.unit, to.unit, question.distance, *from.use,
                                       from.use->field->placeholder});
}

static void test_field(const struct finder *finder, const GArray *occurrences)
{
    const struct occurrence *all = (const struct occurrence *)occurrences->data;

    for (guint w = 0; w < occurrences->len; w++) {
        for (guint o = 0; all[w].use->is_write && o < occurrences->len; o++) {
            if (!uses_conflict(all[w].use, all[o].use) ||
                (all[w].unit == all[o].unit && distance_is_zero(&all[o].use->distance)))
                continue;
            test_pair(finder, all[w], all[o]);
            if (!all[o].use->is_write)
                test_pair(finder, all[o], all[w]);
        }
    }
}

static void find_near_edges(const struct finder *finder)
{
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

    FOR_EACH (struct field, field, finder->band->fields)
        g_hash_table_insert(occurrences, field,
                            g_array_new(FALSE, FALSE, sizeof(struct occurrence)));
    FOR_EACH (struct unit, unit, finder->band->units)
        FOR_EACH_USE (use, unit->uses)
            if (g_hash_table_contains(occurrences, use->field))
                g_array_append_vals(g_hash_table_lookup(occurrences, use->field),
                                    &(struct occurrence){unit, use}, 1);
    FOR_EACH (const struct field, field, finder->band->fields)
        test_field(finder, g_hash_table_lookup(occurrences, field));
}

/* ---- Windows and pinned variables ---- */

/* Decide whether  { i -> j : i precedes j, and "a" at i and "b" at j touch one element }  has
 * members. */
static bool accesses_meet(const struct nest *nest, const struct access *a, const struct access *b)
{
    bool is_exact = true;
    isl_map *of_a = nest_elements(nest, a, 0, &is_exact);
    isl_map *of_b = nest_elements(nest, b, 0, &is_exact);

    for (const struct scope *scope = a->scope; scope; scope = scope->parent)
        is_exact = is_exact && scope->is_affine;
    for (const struct scope *scope = b->scope; scope; scope = scope->parent)
        is_exact = is_exact && scope->is_affine;

    const bool trusts = !is_exact && !cover_is_shared_new(nest, a->symbol);
    isl_map *meets = isl_map_intersect(
        isl_map_apply_range(of_a, isl_map_reverse(of_b)),
        nest_precedes(a->scope, b->scope, (struct precedence){0, a->index < b->index, trusts}));
    const bool exists = isl_map_is_empty(meets) != isl_bool_true;

    isl_map_free(meets);
    return exists;
}

/* A window is a copy, made before its kernel starts. */
static void find_window_edges(const struct finder *finder, struct unit *const *unit_of,
                              const struct access *read)
{
    const struct nest *nest = finder->placement->nest;
    struct unit *reader = unit_of[read->index];
    struct distance distance;

    if (place_distance(finder->placement, reader->task, read->variable, read->ref, &distance))
        return;
    FOR_EACH (const struct access, write, read->variable->accesses) {
        struct unit *writer = write->is_write ? unit_of[write->index] : NULL;

        if (writer && accesses_meet(nest, write, read))
            add_edge(finder, (struct edge){EDGE_BARRIER, writer, reader, .symbol = read->symbol});
        if (writer && accesses_meet(nest, read, write))
            add_edge(finder, (struct edge){EDGE_NOT_AFTER, reader, writer, .symbol = read->symbol});
    }
}

/* The users of a pinned symbol keep their order, and those of one variable share a kernel. */
static void find_pin_edges(const struct finder *finder, struct unit *const *unit_of,
                           GHashTable *last_access, const struct access *access)
{
    const struct access *last = g_hash_table_lookup(last_access, access->symbol);
    struct unit *unit = unit_of[access->index];

    g_hash_table_insert(last_access, access->symbol, (void *)access);
    if (!last || unit_of[last->index] == unit)
        return;
    add_edge(finder,
             (struct edge){EDGE_NEAR, unit_of[last->index], unit, .symbol = access->symbol});
    if (last->variable == access->variable)
        add_edge(finder, (struct edge){EDGE_NOT_AFTER, unit, unit_of[last->index],
                                       .symbol = access->symbol});
}

struct unit **depend_units_by_access(const struct band *band)
{
    struct unit **unit_of = g_new0(struct unit *, band->nest->accesses->len);

    FOR_EACH (struct unit, unit, band->units)
        for (guint a = unit->task->first_access; a < unit->task->end_access; a++)
            unit_of[a] = unit;
    return unit_of;
}

static void find_other_edges(const struct finder *finder)
{
    const GPtrArray *accesses = finder->placement->nest->accesses;
    g_autofree struct unit **unit_of = depend_units_by_access(finder->band);
    g_autoptr(GHashTable) last_access = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct access, access, accesses) {
        const struct variable *variable = access->variable;

        if (!unit_of[access->index])
            continue;
        if (variable->role == ROLE_MAPPED && variable->is_written && !access->is_write)
            find_window_edges(finder, unit_of, access);
        if (finder->placement->places[variable->id].is_pinned)
            find_pin_edges(finder, unit_of, last_access, access);
    }
}

void depend_find(struct plan *plan, const struct placement *placement, struct band *band)
{
    g_autoptr(GHashTable) answers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    const struct finder finder = {plan->arena, placement, band,
                                  ARENA_NEW(plan->arena, const struct unit *, band->units->len),
                                  answers};

    band->edges = arena_list(plan->arena);
    find_sites(&finder);
    find_near_edges(&finder);
    find_other_edges(&finder);
}
