/* A replicated array can be assigned in a nest if all uses of each assigned element share a point.
 */
#include "cp/merged.h"

#include "cp/depend.h"
#include "cp/points.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "sets/bounds.h"

enum { MOST_ACCESSES = 200 }; /* each pair is a question for isl */

struct merger {
    const struct placement *placement;
    struct nest *nest;
    struct band *band;
    struct unit **unit_of; /* by access index */
};

/* { [iterators of the access] -> [point] } */
static __isl_give isl_map *home_of(const struct merger *m, const struct access *access)
{
    const struct task *task = m->unit_of[access->index]->task;

    return isl_map_add_dims(points_home_map(m->placement, task), isl_dim_in,
                            (unsigned)(access->scope->depth - task->scope->depth));
}

static void add_edge(const struct merger *m, struct edge edge)
{
    struct edge *kept = ARENA_NEW(m->placement->arena, struct edge, 1);

    *kept = edge;
    g_ptr_array_add(m->band->edges, kept);
}

/* With  meets = { home(i) -> home(j) : "a" at i precedes "b" at j, and they touch one element },
 * check that  meets  is a subset of  { p -> p },  and keep the order.
 */
static bool order_pair(const struct merger *m, const struct access *a, const struct access *b)
{
    bool is_exact = true;
    isl_map *of_a = nest_elements(m->nest, a, 0, &is_exact);
    isl_map *of_b = nest_elements(m->nest, b, 0, &is_exact);
    isl_map *meets = isl_map_intersect(
        isl_map_apply_range(of_a, isl_map_reverse(of_b)),
        nest_precedes(a->scope, b->scope, (struct precedence){0, a->index < b->index, !is_exact}));

    meets = isl_map_apply_range(isl_map_apply_domain(meets, home_of(m, a)), home_of(m, b));

    isl_map *same = isl_map_identity(isl_map_get_space(meets));
    const bool is_local = isl_map_is_subset(meets, same) == isl_bool_true;
    struct unit *from = m->unit_of[a->index], *to = m->unit_of[b->index];

    if (from != to && isl_map_is_empty(meets) != isl_bool_true) {
        add_edge(m, (struct edge){EDGE_NEAR, from, to, .symbol = a->symbol});
        add_edge(m, (struct edge){EDGE_NOT_AFTER, to, from, .symbol = a->symbol});
    }
    isl_map_free(same);
    isl_map_free(meets);
    return is_local;
}

/* Whether an earlier access of the same unit stands for this one. */
static bool is_repeat(const struct merger *m, const GPtrArray *distinct,
                      const struct access *access)
{
    FOR_EACH (const struct access, earlier, distinct)
        if (m->unit_of[earlier->index] == m->unit_of[access->index] &&
            earlier->scope == access->scope && earlier->is_write == access->is_write &&
            expr_equal(earlier->ref, access->ref))
            return true;
    return false;
}

static bool order_accesses(const struct merger *m, const struct variable *variable)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();

    FOR_EACH (struct access, access, variable->accesses)
        if (m->unit_of[access->index] && !is_repeat(m, distinct, access))
            g_ptr_array_add(distinct, access);
    if (distinct->len > MOST_ACCESSES)
        return nest_refuse(m->nest, "'%s' is not distributed, and is used in too many ways",
                           variable->symbol->name);
    FOR_EACH (const struct access, a, distinct)
        FOR_EACH (const struct access, b, distinct)
            if ((a->is_write || b->is_write) && access_component(a) == access_component(b) &&
                !order_pair(m, a, b))
                return nest_refuse(m->nest,
                                   "'%s' is not distributed, and an element that one iteration "
                                   "sets is used by another",
                                   a->symbol->name);
    return true;
}

/* The union of all that the nest may write. */
static __isl_give isl_set *written_elements(const struct nest *nest,
                                            const struct variable *variable, bool *is_exact)
{
    isl_set *all = NULL;

    FOR_EACH (const struct access, access, variable->accesses) {
        if (!access->is_write)
            continue;

        isl_set *elements = isl_map_range(nest_elements(nest, access, 0, is_exact));

        for (const struct scope *scope = access->scope; scope; scope = scope->parent)
            *is_exact = *is_exact && scope->is_affine;
        all = all ? isl_set_union(all, elements) : elements;
    }
    return isl_set_coalesce(all);
}

/* A section that holds "elements", or NULL. An assumed size gives no bound to clip it to. */
static const struct expr *bounding_section(struct sets *sets, struct symbol *symbol,
                                           __isl_keep isl_set *elements, bool is_exact)
{
    struct arena *arena = sets->arena;
    const struct expr *array = expr_variable(arena, symbol);
    const struct expr *ranges[MAX_RANK] = {0};

    for (int a = 0; a < symbol->rank; a++) {
        const struct expr *first = bounds_extreme(sets, elements, a, false);
        const struct expr *last = bounds_extreme(sets, elements, a, true);
        const struct expr *lower =
            expr_convert(arena, TYPE_INT8, expr_lower_bound(arena, array, a));

        if (symbol->shape != SHAPE_ASSUMED_SIZE || a + 1 < symbol->rank) {
            const struct expr *upper =
                expr_convert(arena, TYPE_INT8, expr_upper_bound(arena, array, a));

            last = last ? expr_min(arena, last, upper) : upper;
        } else if (last && is_exact) {
            isl_set *any = isl_set_from_params(isl_set_params(isl_set_copy(elements)));

            last = expr_merge(arena, last, expr_offset(arena, lower, -1),
                              bounds_membership(sets, any, NULL));
            isl_set_free(any);
        } else {
            return NULL;
        }
        ranges[a] = expr_range(arena, first ? expr_max(arena, first, lower) : lower, last, NULL);
    }
    return expr_index(arena, array, ranges);
}

static bool add_section(struct nest *nest, const struct variable *variable, GPtrArray *sections)
{
    bool is_exact = true;
    isl_set *elements = written_elements(nest, variable, &is_exact);
    const struct expr *section =
        elements ? bounding_section(nest->sets, variable->symbol, elements, is_exact) : NULL;

    isl_set_free(elements);
    if (!section)
        return nest_refuse(nest, "'%s' is not distributed, and its size is unknown",
                           variable->symbol->name);
    g_ptr_array_add(sections, (void *)section);
    return true;
}

GPtrArray *merged_sections(struct nest *nest)
{
    GPtrArray *sections = arena_list(nest->sets->arena);

    FOR_EACH (const struct variable, variable, nest->variables)
        if (variable->role == ROLE_MERGED && !add_section(nest, variable, sections))
            return NULL;
    return sections;
}

bool merged_find(const struct placement *placement, struct band *band)
{
    struct nest *nest = placement->nest;
    g_autofree struct unit **unit_of = depend_units_by_access(band);
    const struct merger m = {placement, nest, band, unit_of};

    FOR_EACH (const struct variable, variable, nest->variables)
        if (variable->role == ROLE_MERGED && !order_accesses(&m, variable))
            return false;
    band->merged = merged_sections(nest);
    return band->merged != NULL;
}
