/* Partitioning one loop nest: the stages, and the grids that they are tried on. */
#include "cp/band.h"

#include "cp/depend.h"
#include "cp/irregular.h"
#include "cp/merged.h"
#include "cp/points.h"
#include "cp/recompute.h"
#include "cp/schedule.h"
#include "cp/unit.h"
#include "cp/warn.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"
#include "sets/domain.h"
#include "sets/independence.h"

static bool has_bounded_domains(struct plan *plan, const struct band *band)
{
    FOR_EACH (const struct unit, unit, band->units)
        for (int g = 0; g < band->grid.rank; g++)
            if (!domain_extreme(plan->sets, unit->domain, g, false) ||
                !domain_extreme(plan->sets, unit->domain, g, true))
                return nest_refuse(band->nest, "line %d runs at points that the sets cannot bound",
                                   unit->stmt->span.line);
    return true;
}

static struct band *try_grid(struct plan *plan, struct nest *nest, struct symbol *anchor,
                             unsigned axes)
{
    const struct placement *placement = place_nest(nest, anchor, axes);
    struct band *band = ARENA_NEW(plan->arena, struct band, 1);

    if (!placement)
        return NULL;
    *band = (struct band){nest, placement->grid, .units = arena_list(plan->arena),
                          .fields = arena_list(plan->arena)};
    if (!points_convert(plan, placement, band))
        return NULL;
    depend_find(plan, placement, band);
    if (plan->program->options->replicate && recompute_privates(plan, band))
        depend_find(plan, placement, band);
    return merged_find(placement, band) && schedule_band(plan, band) &&
                   has_bounded_domains(plan, band)
               ? band
               : NULL;
}

/* The more axes the grid has, the more the loops can be fused and vectorised. The fewer it has,
 * the more they may do: loops along the other axes stay as they are written.
 */
static struct band *try_grids(struct plan *plan, struct nest *nest, struct symbol *anchor)
{
    const unsigned distributed = place_distributed_axes(anchor);
    const unsigned grids[] = {((1U << anchor->rank) - 1) & ~anchor->mapping->component_axes,
                              distributed | 1U << place_contiguous_axis(anchor), distributed};

    for (size_t g = 0; g < G_N_ELEMENTS(grids); g++) {
        if (grids[g] == 0 || (g > 0 && grids[g] == grids[g - 1]))
            continue;
        nest->obstacle = NULL;

        struct band *band = try_grid(plan, nest, anchor, grids[g]);

        if (band)
            return band;
    }
    nest_refuse(nest, "'%s' has no distributed axis", anchor->name);
    return NULL;
}

/* The axes of "anchor" that the outermost loop alone runs along. */
static unsigned outermost_axes(const struct nest *nest, const struct symbol *anchor)
{
    const struct symbol *index = nest->original->exprs[0]->symbol;

    FOR_EACH (const struct access, access, nest->accesses)
        for (int a = 0; access->symbol == anchor && a + 1 < access->ref->n_args; a++)
            if (!(anchor->mapping->component_axes >> a & 1) &&
                expr_mentions(access->ref->args[a + 1], index))
                return 1U << a;
    return 0;
}

/* A grid that lacks a distributed axis is shared out anew, and whole sections move to it. That pays
 * only if its points are independent.
 */
static struct band *try_sections(struct plan *plan, struct nest *nest, struct symbol *anchor)
{
    const unsigned axes = outermost_axes(nest, anchor);
    struct band *band = axes ? try_grid(plan, nest, anchor, axes) : NULL;

    FOR_EACH (const struct kernel, kernel, band ? band->kernels : NULL)
        if (!distance_is_zero(&kernel->direction))
            return NULL;
    return band;
}

static struct band *try_nest(struct plan *plan, struct nest *nest, enum rung rung)
{
    struct symbol *anchor = place_choose_anchor(nest);

    if (!anchor)
        nest_refuse(nest, "it never uses distributed data");
    nest->is_serial = rung == RUNG_TURNS;
    /* Later iterations would go on from one that failed. */
    if (nest->is_serial && nest->epilogue)
        nest_refuse(nest, "it may stop the program");
    if (nest->obstacle || !variables_classify(nest))
        return NULL;
    if (rung >= RUNG_INSPECTOR)
        return irregular_band(plan, nest, rung >= RUNG_LEFTOVER);
    return (rung == RUNG_SECTIONS ? try_sections : try_grids)(plan, nest, anchor);
}

static void warn_of_false_directives(struct plan *plan, const struct nest *nest)
{
    FOR_EACH (struct scope, scope, nest->scopes) {
        const struct independent *directive =
            scope->kind == SCOPE_DO ? scope->stmt->independent : NULL;
        const struct access *read = directive ? independence_refute(nest, scope) : NULL;

        if (read)
            warn_once(plan, WARN_DIRECTIVE, scope->stmt->span,
                      "this loop is not INDEPENDENT, so its serial meaning is kept: one iteration "
                      "sets '%s' and another reads it",
                      read->symbol->name);
    }
}

struct band *band_new(struct plan *plan, const struct surroundings *around, const struct stmt *stmt,
                      enum rung rung, const char **obstacle)
{
    const enum nest_form last_form = rung >= RUNG_INSPECTOR ? NEST_PLAIN : NEST_OPAQUE;
    struct band *band = NULL;

    sets_begin_budget(plan->sets);
    for (enum nest_form form = NEST_PLAIN; !band && form <= last_form; form++) {
        struct nest *nest = nest_new(around, stmt, form, NULL);

        if (form == NEST_PLAIN && rung == RUNG_OWNERS && !nest->obstacle)
            warn_of_false_directives(plan, nest);
        band = try_nest(plan, nest, rung);
        if (!band && nest->outputs->len > 0) {
            nest = nest_new(around, stmt, form, nest->outputs);
            band = try_nest(plan, nest, rung);
        }
        if (form == NEST_PLAIN)
            *obstacle = nest->obstacle;
    }
    if (!sets_end_budget(plan->sets)) {
        *obstacle = "its sets are too complex";
        return NULL;
    }
    FOR_EACH (const struct symbol, array, band ? band->nest->taken_as_new : NULL)
        warn_once(plan, WARN_DIRECTIVE, stmt->span,
                  "every iteration of this INDEPENDENT loop overwrites '%s', so it is taken as NEW",
                  array->name);
    return band;
}
