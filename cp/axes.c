/* Which loops, and which axes of scratch arrays, run along which axes of the grid.
 *
 * An index that subscripts an array ties its loop to that axis of the array. The ties spread from
 * the mapped arrays that are written, and only then from those that are read.
 */
#include "cp/place.h"

struct scope *axes_loop_around(const struct placement *placement, struct scope *scope, int g)
{
    while (scope && placement->loop_axis[scope->id] != g)
        scope = scope->parent;
    return scope;
}

/* The one loop whose index is a term of the subscript on axis "a", or NULL. */
static struct scope *subscripting_loop(struct arena *arena, const struct access *access, int a)
{
    const struct linear subscript = linear_of(arena, access->ref->args[a + 1]);
    struct scope *found = NULL;

    for (struct scope *scope = access->scope; scope; scope = scope->parent) {
        if (scope->kind != SCOPE_DO || !linear_factor(&subscript, scope->stmt->exprs[0]->symbol))
            continue;
        if (found)
            return NULL;
        found = scope;
    }
    return found;
}

static bool tie_loop(struct placement *placement, struct scope *loop, int g)
{
    if (axes_loop_around(placement, loop, g))
        return false;
    FOR_EACH (const struct scope, inner, placement->nest->scopes)
        if (placement->loop_axis[inner->id] == g && scope_contains(loop, inner))
            return false;
    placement->loop_axis[loop->id] = g;
    return true;
}

static bool tie_axis(struct placement *placement, const struct variable *variable, int a, int g)
{
    struct alignment *alignment = &placement->places[variable->id].alignment;

    if (alignment->axis[g] >= 0 ||
        (variable->role == ROLE_PRIVATE && axes_loop_around(placement, variable->level, g)))
        return false;
    alignment->axis[g] = a;
    return true;
}

static int grid_axis_of(const struct placement *placement, const struct variable *variable, int a)
{
    for (int g = 0; g < placement->grid.rank; g++)
        if (placement->places[variable->id].alignment.axis[g] == a)
            return g;
    return -1;
}

/* Return whether anything was tied. */
static bool spread(struct placement *placement, const struct access *access, bool from_reads)
{
    const struct variable *variable = access->variable;
    const bool may_tie_loops = access->is_write || from_reads;
    bool changed = false;

    if (access->ref->kind != EXPR_INDEX || placement->places[variable->id].is_pinned ||
        (variable->role != ROLE_MAPPED && variable->role != ROLE_PRIVATE))
        return false;
    for (int a = 0; a < variable->symbol->rank; a++) {
        struct scope *loop = variable->component_axes >> a & 1
                                 ? NULL
                                 : subscripting_loop(placement->arena, access, a);

        if (!loop)
            continue;

        const int of_loop = placement->loop_axis[loop->id];
        const int of_array = grid_axis_of(placement, variable, a);

        if (of_loop < 0 && of_array >= 0 && may_tie_loops)
            changed = tie_loop(placement, loop, of_array) || changed;
        else if (of_loop >= 0 && of_array < 0)
            changed = tie_axis(placement, variable, a, of_loop) || changed;
    }
    return changed;
}

static bool spread_from_writes(struct placement *placement)
{
    bool changed = false;

    FOR_EACH (const struct access, access, placement->nest->accesses)
        if (access->symbol == placement->grid.anchor)
            changed = spread(placement, access, false) || changed;
    FOR_EACH (const struct access, access, placement->nest->accesses)
        changed = spread(placement, access, false) || changed;
    return changed;
}

static bool spread_from_one_read(struct placement *placement)
{
    FOR_EACH (const struct access, access, placement->nest->accesses)
        if (spread(placement, access, true))
            return true;
    return false;
}

void axes_assign(struct placement *placement)
{
    for (guint s = 0; s < placement->nest->scopes->len; s++)
        placement->loop_axis[s] = -1;
    while (spread_from_writes(placement) || spread_from_one_read(placement))
        continue;
}
