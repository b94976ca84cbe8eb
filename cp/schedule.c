/* Sorting the units of a band into as few kernels as its dependences allow.
 *
 * Within a kernel all dependences point one way on every axis, so its tiles can run whole, in a
 * wavefront, and its loops can nest in any order. Each cycle of dependences goes into the earliest
 * kernel that can take it. A kernel is never made a sweep along an axis on which no cycle is one.
 */
#include "cp/schedule.h"

#include "cp/depend.h"
#include "cp/unit.h"
#include "hpf/ir/walk.h"
#include "sets/domain.h"

/* A strongly connected component of the dependence graph. */
struct cycle {
    GPtrArray *units;
    struct distance direction;
};

struct node {
    GPtrArray *in, *out; /* struct edge */
    int visit, reach;    /* Tarjan's numbers; 0 before the visit */
    struct cycle *cycle;
    int n_waiting;
};

struct scheduler {
    struct arena *arena;
    struct band *band;
    struct node *nodes; /* by unit index */
    GPtrArray *stack, *cycles;
    int n_visited;
    unsigned sweep_axes;
    unsigned flat_axes; /* on which every unit is confined to one plane */
};

/* Tarjan's search, against the edges, so that each cycle comes after those that it depends on. */
static void find_cycles(struct scheduler *s, struct unit *unit)
{
    struct node *node = &s->nodes[unit->index];

    node->visit = node->reach = ++s->n_visited;
    g_ptr_array_add(s->stack, unit);
    FOR_EACH (const struct edge, edge, node->in) {
        const struct node *source = &s->nodes[edge->from->index];

        if (!source->visit)
            find_cycles(s, edge->from);
        if (!source->cycle)
            node->reach = MIN(node->reach, source->reach);
    }
    if (node->reach != node->visit)
        return;

    struct cycle *cycle = ARENA_NEW(s->arena, struct cycle, 1);

    cycle->units = arena_list(s->arena);
    while (!node->cycle) {
        struct unit *member = g_ptr_array_steal_index(s->stack, s->stack->len - 1);

        s->nodes[member->index].cycle = cycle;
        g_ptr_array_add(cycle->units, member);
    }
    g_ptr_array_add(s->cycles, cycle);
}

static bool refuse_edge(const struct scheduler *s, const struct edge *edge, const char *what)
{
    return nest_refuse(s->band->nest, "the dependence on '%s' from line %d to line %d %s",
                       edge->symbol->name, edge->from->stmt->span.line, edge->to->stmt->span.line,
                       what);
}

static bool direct_cycles(struct scheduler *s)
{
    FOR_EACH (const struct edge, edge, s->band->edges) {
        struct cycle *cycle = s->nodes[edge->to->index].cycle;

        if (cycle != s->nodes[edge->from->index].cycle)
            continue;
        if (edge->kind == EDGE_BARRIER)
            return refuse_edge(s, edge, "has no constant distance");
        if (!direction_admit(&cycle->direction, &edge->distance))
            return refuse_edge(s, edge, "runs against another one");
        s->sweep_axes |= distance_axes(&edge->distance);
    }
    return true;
}

static bool is_placed(const struct scheduler *s, const struct edge *edge, const struct cycle *cycle)
{
    return s->nodes[edge->from->index].cycle != cycle;
}

static int earliest_kernel(const struct scheduler *s, const struct cycle *cycle)
{
    int earliest = 0;

    FOR_EACH (const struct unit, unit, cycle->units)
        FOR_EACH (const struct edge, edge, s->nodes[unit->index].in)
            if (is_placed(s, edge, cycle))
                earliest = MAX(earliest, edge->from->kernel + (edge->kind == EDGE_BARRIER));
    return earliest;
}

/* A kernel for two far planes would run through all that lies between them. */
static bool lies_on_other_plane(const struct scheduler *s, const struct unit *unit, int k)
{
    struct sets *sets = s->band->nest->sets;

    FOR_EACH (const struct cycle, cycle, s->flat_axes ? s->cycles : NULL) {
        const struct unit *placed = cycle->units->pdata[0];

        if (placed == unit)
            break;
        for (int g = 0; placed->kernel == k && g < s->band->grid.rank; g++)
            if (s->flat_axes >> g & 1 &&
                !expr_equal(domain_extreme(sets, unit->domain, g, false),
                            domain_extreme(sets, placed->domain, g, false)))
                return true;
    }
    return false;
}

static bool try_kernel(const struct scheduler *s, const struct cycle *cycle, int k)
{
    struct kernel *kernel = s->band->kernels->pdata[k];
    struct distance direction = kernel->direction;
    const unsigned own_axes = distance_axes(&cycle->direction), axes = distance_axes(&direction);

    if (!direction_admit(&direction, &cycle->direction) ||
        lies_on_other_plane(s, cycle->units->pdata[0], k))
        return false;
    FOR_EACH (const struct unit, unit, cycle->units)
        FOR_EACH (const struct edge, edge, s->nodes[unit->index].in)
            if (is_placed(s, edge, cycle) && edge->from->kernel == k &&
                !direction_admit(&direction, &edge->distance))
                return false;

    const unsigned new_axes = distance_axes(&direction);

    if ((new_axes & ~s->sweep_axes) || (axes && new_axes != axes) ||
        (own_axes && new_axes != own_axes))
        return false;
    kernel->direction = direction;
    return true;
}

static void place_cycle(struct scheduler *s, const struct cycle *cycle)
{
    GPtrArray *kernels = s->band->kernels;

    for (int k = earliest_kernel(s, cycle);; k++) {
        if (k == (int)kernels->len) {
            struct kernel *kernel = ARENA_NEW(s->arena, struct kernel, 1);

            kernel->units = arena_list(s->arena);
            kernel->grid = &s->band->grid;
            kernel->span = s->band->nest->original->span;
            g_ptr_array_add(kernels, kernel);
        }
        if (try_kernel(s, cycle, k)) {
            FOR_EACH (struct unit, unit, cycle->units)
                unit->kernel = k;
            return;
        }
    }
}

/* ---- The order at one point ---- */

static bool orders_body(const struct edge *edge)
{
    return edge->kind == EDGE_NEAR && edge->from != edge->to &&
           edge->from->kernel == edge->to->kernel && distance_is_zero(&edge->distance);
}

/* Of the ready units, one that needs no new guard if there is one; the first in the source. */
static guint best_ready(const GPtrArray *ready, const isl_set *last_domain)
{
    guint best = 0;

    FOR_EACH (const struct unit, unit, ready) {
        const struct unit *rival = ready->pdata[best];
        const bool follows = unit->domain == last_domain;

        if (follows != (rival->domain == last_domain) ? follows : unit->index < rival->index)
            best = unit_index;
    }
    return best;
}

static void order_body(struct scheduler *s, struct kernel *kernel, int k)
{
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    const isl_set *last_domain = NULL;

    FOR_EACH (struct unit, unit, s->band->units)
        if (unit->kernel == k && s->nodes[unit->index].n_waiting == 0)
            g_ptr_array_add(ready, unit);
    while (ready->len > 0) {
        struct unit *unit = g_ptr_array_steal_index_fast(ready, best_ready(ready, last_domain));

        g_ptr_array_add(kernel->units, unit);
        last_domain = unit->domain;
        FOR_EACH (const struct edge, edge, s->nodes[unit->index].out)
            if (orders_body(edge) && --s->nodes[edge->to->index].n_waiting == 0)
                g_ptr_array_add(ready, edge->to);
    }
}

static bool order_bodies(struct scheduler *s)
{
    FOR_EACH (const struct edge, edge, s->band->edges)
        s->nodes[edge->to->index].n_waiting += orders_body(edge);
    FOR_EACH (struct kernel, kernel, s->band->kernels)
        order_body(s, kernel, (int)kernel_index);
    FOR_EACH (const struct edge, edge, s->band->edges)
        if (orders_body(edge) && s->nodes[edge->from->index].n_waiting > 0)
            return refuse_edge(s, edge, "is part of a cycle");
    return true;
}

/* ---- Private fields between kernels ---- */

static bool link_kernels(const struct scheduler *s)
{
    struct kernel *const *kernels = (struct kernel *const *)s->band->kernels->pdata;

    FOR_EACH (const struct edge, edge, s->band->edges)
        if (edge->first.field && edge->first.field->kind == FIELD_PRIVATE)
            for (int k = edge->from->kernel + 1; k <= edge->to->kernel; k++)
                kernels[k]->continues = true;
    /* Windows are fetched when a group starts. */
    FOR_EACH (const struct edge, edge, s->band->edges) {
        int k = edge->to->kernel;

        while (k > edge->from->kernel && kernels[k]->continues)
            k--;
        if (edge->kind == EDGE_BARRIER && k == edge->from->kernel)
            return refuse_edge(s, edge, "has no constant distance");
    }
    return true;
}

static bool uses_only_arrays(const struct unit *unit)
{
    FOR_EACH_USE (use, unit->uses)
        if (!use->field->array)
            return false;
    return true;
}

bool schedule_band(struct plan *plan, struct band *band)
{
    struct arena *arena = plan->arena;
    struct scheduler s = {.arena = arena,
                          .band = band,
                          .nodes = ARENA_NEW(arena, struct node, band->units->len),
                          .stack = arena_list(arena),
                          .cycles = arena_list(arena)};

    band->kernels = arena_list(arena);
    s.flat_axes = ~0U;
    FOR_EACH (const struct unit, unit, band->units)
        if (s.flat_axes)
            s.flat_axes &= uses_only_arrays(unit) ? domain_flat_axes(plan->sets, unit->domain) : 0;
    for (guint u = 0; u < band->units->len; u++)
        s.nodes[u] = (struct node){.in = arena_list(arena), .out = arena_list(arena)};
    FOR_EACH (struct edge, edge, band->edges) {
        g_ptr_array_add(s.nodes[edge->to->index].in, edge);
        g_ptr_array_add(s.nodes[edge->from->index].out, edge);
    }
    FOR_EACH (struct unit, unit, band->units)
        if (!s.nodes[unit->index].visit)
            find_cycles(&s, unit);
    if (!direct_cycles(&s))
        return false;
    FOR_EACH (const struct cycle, cycle, s.cycles)
        place_cycle(&s, cycle);
    return order_bodies(&s) && link_kernels(&s);
}
