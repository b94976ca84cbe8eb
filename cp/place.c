/* Placing a nest on a grid: the grid itself, and the arrays whose directives tie them to it. */
#include "cp/place.h"

#include "hpf/ir/mapping.h"
#include "hpf/ir/walk.h"

unsigned place_distributed_axes(const struct symbol *array)
{
    unsigned axes = 0;

    for (int a = 0; a < array->rank; a++)
        axes |= (unsigned)mapping_distributes(array->mapping, a) << a;
    return axes;
}

int place_contiguous_axis(const struct symbol *array)
{
    return g_bit_nth_lsf(~array->mapping->component_axes, -1);
}

/* Owner computes: a written array is best, then one with more distributed axes. */
struct symbol *place_choose_anchor(const struct nest *nest)
{
    struct symbol *anchor = NULL;
    int best = -1;

    FOR_EACH (const struct access, access, nest->accesses) {
        if (!access->symbol->mapping)
            continue;

        const int merit = access->is_write * (MAX_RANK + 1) +
                          __builtin_popcount(place_distributed_axes(access->symbol));

        if (merit > best) {
            best = merit;
            anchor = access->symbol;
        }
    }
    return anchor;
}

static bool has_plain_alignment(const struct mapping_axis *axis)
{
    return axis->template_axis >= 0 && expr_is_integer(axis->stride, 1) &&
           axis->offset->kind == EXPR_INTEGER;
}

/* Where it can, the grid counts as the template does, so that nests with different anchors agree.
 */
static struct grid grid_of(struct symbol *anchor, unsigned axes)
{
    struct grid grid = {.anchor = anchor};

    for (int a = 0; a < anchor->rank; a++) {
        const struct mapping_axis *axis = &anchor->mapping->axes[a];

        if (!(axes >> a & 1))
            continue;
        grid.alignment.axis[grid.rank] = a;
        grid.alignment.offset[grid.rank++].constant =
            has_plain_alignment(axis) ? -axis->offset->integer : 0;
    }
    return grid;
}

static bool are_distributed_alike(const struct symbol *a, const struct symbol *b)
{
    return a->rank == b->rank && place_distributed_axes(a) == place_distributed_axes(b) &&
           a->mapping->component_axes == b->mapping->component_axes;
}

/* The axis of "array" that its directives pair with the anchor's axis "a", or -1. */
static int paired_axis(const struct symbol *array, const struct symbol *anchor, int a)
{
    const int t = anchor->mapping->axes[a].template_axis;

    if (array->mapping->template != anchor->mapping->template || t < 0)
        return are_distributed_alike(array, anchor) ? a : -1;
    for (int b = 0; b < array->rank; b++)
        if (array->mapping->axes[b].template_axis == t &&
            !(array->mapping->component_axes >> b & 1))
            return b;
    return -1;
}

/* Any alignment gives right answers, since the runtime copies an array that does not lie as the
 * grid expects. So what the directives leave open is guessed later, from the uses.
 */
static struct place place_by_directives(const struct grid *grid, const struct symbol *array)
{
    const struct symbol *anchor = grid->anchor;
    struct place place = {.alignment = grid->alignment, .is_known = true};

    for (int g = 0; g < grid->rank && array != anchor; g++) {
        const int a = grid->alignment.axis[g];
        const int b = place.alignment.axis[g] = paired_axis(array, anchor, a);

        if (b >= 0 && array->mapping->template == anchor->mapping->template &&
            has_plain_alignment(&anchor->mapping->axes[a]) &&
            has_plain_alignment(&array->mapping->axes[b]))
            place.alignment.offset[g].constant = -array->mapping->axes[b].offset->integer;
        else
            place.is_known = false;
    }
    return place;
}

static bool is_plain_number(struct type type)
{
    return type.base != TYPE_CHARACTER && type.base != TYPE_DERIVED;
}

struct placement *place_nest(struct nest *nest, struct symbol *anchor, unsigned axes)
{
    struct arena *arena = nest->sets->arena;
    struct placement *placement = ARENA_NEW(arena, struct placement, 1);

    *placement = (struct placement){.nest = nest,
                                    .arena = arena,
                                    .grid = grid_of(anchor, axes),
                                    .loop_axis = ARENA_NEW(arena, int, nest->scopes->len),
                                    .places = ARENA_NEW(arena, struct place, nest->variables->len),
                                    .tasks = arena_list(arena)};
    FOR_EACH (const struct variable, variable, nest->variables) {
        struct place *place = &placement->places[variable->id];
        const struct type type = variable->symbol->type;

        if (variable->role == ROLE_MAPPED && type.base == TYPE_CHARACTER &&
            (!type.length || type.length->kind != EXPR_INTEGER)) {
            nest_refuse(nest, "the length of '%s' is not a constant", variable->symbol->name);
            return NULL;
        }
        if (variable->role == ROLE_MAPPED) {
            *place = place_by_directives(&placement->grid, variable->symbol);
            continue;
        }
        for (int g = 0; g < MAX_RANK; g++)
            place->alignment.axis[g] = -1;
        place->is_pinned = variable->role == ROLE_PRIVATE &&
                           (variable->is_opaque || !is_plain_number(variable->symbol->type));
    }
    axes_assign(placement);
    return tasks_collect(placement) && homes_choose(placement) ? placement : NULL;
}
