/* The entries for communication: from the needs and operands of groups, from reductions, and from
 * the uses of distributed data outside partitioned loops.
 */
#include "comm/traffic.h"

#include "cp/irregular.h"
#include "cp/place.h"
#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/copies.h"
#include "listing/model.h"

struct site {
    struct listing *listing;
    struct arena *arena;
    const struct region *region;
    const struct group *group;
    const struct grid *grid;
    struct span span;
};

static const struct expr *times(struct arena *arena, const struct expr *a, const struct expr *b)
{
    return a && b ? expr_binary(arena, OP_MULTIPLY, a, b) : NULL;
}

/* The bytes of "count" elements for each index on "axes", or NULL. */
static const struct expr *bytes_of(const struct listing *listing, const struct symbol *array,
                                   struct type type, int64_t count, unsigned axes)
{
    struct arena *arena = listing->arena;
    const struct expr *size = expr_element_bytes(arena, expr_new(arena, EXPR_STRUCTURE, type, 0));
    const struct expr *bytes = times(arena, size, expr_integer(arena, TYPE_INT8, count));

    for (int a = 0; a < array->rank; a++)
        if (axes >> a & 1)
            bytes = times(arena, bytes, names_extent(listing, array, a));
    return bytes;
}

static const struct expr *whole_bytes(const struct listing *listing, const struct symbol *array)
{
    return bytes_of(listing, array, array->type, 1, ~0U);
}

/* ---- Groups ---- */

struct user_search {
    const struct expr *ref;
    struct span *span;
};

static bool find_user(struct stmt *stmt, void *user)
{
    const struct user_search *search = user;

    for (int e = 0; e < stmt->n_exprs && stmt->span.file; e++)
        if (expr_mentions(stmt->exprs[e], expr_base(search->ref)))
            *search->span = stmt->span;
    return true;
}

/* The first use of the operand, at a distance on grid axis g unless that is negative. */
static const struct use *first_use(const struct site *site, const struct operand *operand, int g,
                                   int kernel_number, struct span *span)
{
    *span = site->span;
    FOR_EACH (const struct kernel, kernel, site->group->kernels) {
        FOR_EACH (const struct unit, unit,
                  (int)kernel_index >= kernel_number ? kernel->units : NULL) {
            FOR_EACH_USE (use, unit->uses) {
                if (g_hash_table_lookup(site->group->traffic->operand_of, use->field) != operand ||
                    (g >= 0 && use->distance.on[g] == 0))
                    continue;
                stmt_walk(unit->stmt, find_user, &(struct user_search){use->ref, span});
                return use;
            }
        }
    }
    return NULL;
}

/* What the needs of one operand, with one timing, ask for across the cuts of one axis. */
struct reach {
    uint64_t components[2 * MAX_DISTANCE + 1];
    int below, above, kernel;
};

static struct reach reach_of(const struct site *site, const struct operand *operand, int g,
                             bool in_sweep)
{
    struct reach reach = {.kernel = G_MAXINT};

    FOR_EACH (const struct need, need, site->group->traffic->needs) {
        const int distance = CLAMP(need->distance.on[g], -MAX_DISTANCE, MAX_DISTANCE);

        if (need->operand != operand || distance == 0 || (need->timing == IN_SWEEP) != in_sweep)
            continue;
        for (int d = distance; d != 0; d += d < 0 ? 1 : -1)
            reach.components[d + MAX_DISTANCE] |= need->components;
        reach.below = MAX(reach.below, -distance);
        reach.above = MAX(reach.above, distance);
        reach.kernel = MIN(reach.kernel, need->kernel);
    }
    return reach;
}

static const char *widths_text(struct arena *arena, const struct reach *reach)
{
    if (reach->below > 0 && reach->above > 0)
        return arena_printf(arena, "%d below and %d above", reach->below, reach->above);
    return arena_printf(arena, "%d %s", reach->below + reach->above,
                        reach->below ? "below" : "above");
}

/* A field is named after its variable, with the subscripts of its component. */
static const char *scratch_names(const struct site *site, const struct operand *operand,
                                 uint64_t fields)
{
    g_autoptr(GRegex) subscripts = g_regex_new("(_m?[0-9]+)+$", 0, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *names = NULL;

    FOR_EACH (const struct field, field, operand->fields) {
        if (!(fields >> field_index & 1))
            continue;

        char *name =
            g_regex_replace_literal(subscripts, field->placeholder->name, -1, 0, "", 0, NULL);

        if (g_hash_table_add(seen, name))
            names =
                arena_printf(site->arena, "%s%s%s", names ? names : "", names ? ", " : "", name);
    }
    return names;
}

static void add_shift(const struct site *site, const struct operand *operand, int g, bool in_sweep)
{
    const struct reach reach = reach_of(site, operand, g, in_sweep);
    const struct symbol *array = operand->array ? operand->array : site->grid->anchor;
    const int axis = (operand->array ? operand->alignment : &site->grid->alignment)->axis[g];
    struct listed_communication entry = {
        .span = site->span, .kind = in_sweep ? "pipeline" : "shift", .measure = "across each cut"};
    int64_t count = 0;
    uint64_t all = 0;

    for (size_t d = 0; d < G_N_ELEMENTS(reach.components); d++) {
        count += __builtin_popcountll(reach.components[d]);
        all |= reach.components[d];
    }
    if (count == 0)
        return;

    first_use(site, operand, g, reach.kernel, &entry.cause);
    entry.array = operand->array ? names_of_symbol(array) : scratch_names(site, operand, all);
    entry.detail =
        arena_printf(site->arena, "%s on axis %d%s%s", widths_text(site->arena, &reach), axis + 1,
                     operand->array ? "" : arena_printf(site->arena, " of '%s'", array->name),
                     array->mapping->is_dynamic ? ", if that is distributed then" : "");
    entry.bytes = bytes_of(site->listing, array, operand->type, count,
                           ~(array->mapping->component_axes | 1U << axis));
    listing_add_communication(site->listing, entry);
}

static bool is_one_plane(__isl_keep isl_map *window, int dimension)
{
    isl_set *image = isl_map_range(isl_map_copy(window));
    const unsigned n = (unsigned)isl_set_dim(image, isl_dim_set), d = (unsigned)dimension;

    image = isl_set_project_out(isl_set_project_out(image, isl_dim_set, d + 1, n - d - 1),
                                isl_dim_set, 0, d);

    const bool is_single = isl_set_is_singleton(image) == isl_bool_true;

    isl_set_free(image);
    return is_single;
}

/* Whether the window keeps, on the array's axis that is its "dimension", to the index of the point:
 *
 *     window is a subset of { p -> x : x[dimension] = p[g] }
 */
static bool stays_at_point(const struct site *site, const struct operand *operand, int axis,
                           int dimension)
{
    const struct mapping *own = operand->array->mapping, *home = site->grid->anchor->mapping;
    bool stays = false;

    for (int g = 0; g < site->grid->rank && own->template == home->template; g++) {
        const struct mapping_axis *a = &own->axes[axis],
                                  *b = &home->axes[site->grid->alignment.axis[g]];

        if (a->template_axis != b->template_axis || !expr_equal(a->stride, b->stride) ||
            !expr_equal(a->offset, b->offset) ||
            !linear_equal(&site->grid->alignment.offset[g], &(struct linear){0}))
            continue;

        isl_map *staying =
            isl_map_equate(isl_map_copy(operand->window), isl_dim_in, g, isl_dim_out, dimension);

        stays = isl_map_is_subset(operand->window, staying) == isl_bool_true;
        isl_map_free(staying);
    }
    return stays;
}

static bool is_local(const struct site *site, const struct operand *operand)
{
    const struct symbol *array = operand->array;

    for (int a = 0, d = 0; a < array->rank; d += !(array->mapping->component_axes >> a++ & 1))
        if (place_distributed_axes(array) >> a & 1 && !stays_at_point(site, operand, a, d))
            return false;
    return __builtin_popcount(place_distributed_axes(array)) ==
           __builtin_popcount(place_distributed_axes(site->grid->anchor));
}

static void add_window(const struct site *site, const struct operand *operand)
{
    const struct symbol *array = operand->array;
    struct listed_communication entry = {
        .span = site->span, .array = names_of_symbol(array), .measure = "or less"};
    unsigned wide_axes = 0;
    const char *planes = NULL;

    first_use(site, operand, -1, 0, &entry.cause);
    for (int a = 0, d = 0; a < array->rank; a++)
        if (array->mapping->component_axes >> a & 1 || !is_one_plane(operand->window, d++))
            wide_axes |= 1U << a;
        else
            planes = planes ? arena_printf(site->arena, "%s and %d", planes, a + 1)
                            : arena_printf(site->arena, "%d", a + 1);
    entry.kind = place_distributed_axes(array) & ~wide_axes ? "broadcast" : "gather";
    entry.detail = planes ? arena_printf(site->arena,
                                         "one index of axis %s, to the ranks that read it", planes)
                          : "each rank gets the box that it reads";
    entry.bytes = bytes_of(site->listing, array, array->type, 1, wide_axes);
    listing_add_communication(site->listing, entry);
}

static const struct template_axis *target_of(const struct symbol *array, int axis)
{
    return place_distributed_axes(array) >> axis & 1 &&
                   array->mapping->axes[axis].template_axis >= 0
               ? &array->mapping->template->axes[array->mapping->axes[axis].template_axis]
               : NULL;
}

/* Where point 0 of grid axis g lies on the template, counted from its start. */
static const struct expr *origin_of(const struct site *site, const struct symbol *array,
                                    const struct alignment *alignment, int g)
{
    struct arena *arena = site->arena;
    const struct mapping_axis *axis = &array->mapping->axes[alignment->axis[g]];
    const struct expr *place =
        expr_binary(arena, OP_ADD, axis->offset,
                    times(arena, axis->stride, linear_expr(arena, &alignment->offset[g])));

    return names_expanded(site->listing, expr_binary(arena, OP_SUBTRACT, place,
                                                     target_of(array, alignment->axis[g])->lower));
}

static bool are_equal(const struct site *site, const struct expr *a, const struct expr *b)
{
    return expr_is_integer(
        names_expanded(site->listing, expr_binary(site->arena, OP_SUBTRACT, a, b)), 0);
}

enum likeness { LIES_ALIKE, MAY_DIFFER, DIFFERS };

static enum likeness likeness_on(const struct site *site, const struct operand *operand, int g)
{
    const struct symbol *array = operand->array, *anchor = site->grid->anchor;
    const int own_axis = operand->alignment->axis[g], anchor_axis = site->grid->alignment.axis[g];
    const struct template_axis *own = own_axis >= 0 ? target_of(array, own_axis) : NULL,
                               *other = target_of(anchor, anchor_axis);

    if (array->mapping->template != anchor->mapping->template &&
        (array->mapping->template->model || anchor->mapping->template->model))
        return MAY_DIFFER;
    if (!own || !other)
        return own == other ? LIES_ALIKE : DIFFERS;
    if (own->format != other->format || !expr_equal(own->argument, other->argument))
        return DIFFERS;

    const bool is_alike = are_equal(site, array->mapping->axes[own_axis].stride,
                                    anchor->mapping->axes[anchor_axis].stride) &&
                          are_equal(site, origin_of(site, array, operand->alignment, g),
                                    origin_of(site, anchor, &site->grid->alignment, g)) &&
                          (own == other || (are_equal(site, own->lower, other->lower) &&
                                            are_equal(site, own->upper, other->upper)));

    return is_alike ? LIES_ALIKE : MAY_DIFFER;
}

static void add_remap(const struct site *site, const struct operand *operand)
{
    const struct symbol *array = operand->array;
    unsigned off_grid = place_distributed_axes(array);
    enum likeness likeness = LIES_ALIKE;
    struct listed_communication entry = {.span = site->span,
                                         .kind = "remap",
                                         .array = names_of_symbol(array),
                                         .bytes = whole_bytes(site->listing, array),
                                         .measure = "or less"};

    for (int g = 0; g < site->grid->rank; g++) {
        likeness = MAX(likeness, likeness_on(site, operand, g));
        off_grid &= operand->alignment->axis[g] >= 0 ? ~(1U << operand->alignment->axis[g]) : ~0U;
    }
    if ((likeness == LIES_ALIKE && !off_grid) || !first_use(site, operand, -1, 0, &entry.cause))
        return;
    entry.detail = arena_printf(
        site->arena, "%s%s",
        off_grid ? "whole sections move to the ranks that work on them"
        : likeness == DIFFERS
            ? arena_printf(site->arena, "it is not distributed as '%s' is",
                           names_of_symbol(site->grid->anchor))
            : arena_printf(site->arena, "the elements that do not lie with those of '%s'",
                           names_of_symbol(site->grid->anchor)),
        operand->writes ? ", and the results go back" : "");
    listing_add_communication(site->listing, entry);
}

static void add_operand(const struct site *site, const struct operand *operand)
{
    if (operand->kind == OPERAND_WINDOW) {
        if (!is_local(site, operand))
            add_window(site, operand);
        return;
    }
    if (operand->kind == OPERAND_ALIGNED)
        add_remap(site, operand);
    for (int g = 0; g < site->grid->rank; g++)
        for (int in_sweep = 0;
             in_sweep <= 1 && target_of(site->grid->anchor, site->grid->alignment.axis[g]);
             in_sweep++)
            add_shift(site, operand, g, in_sweep);
}

/* Results are combined after the nest that makes them. */
static void add_results(struct listing *listing, const struct band *band)
{
    FOR_EACH (const struct variable, variable, band->nest->variables) {
        struct listed_communication entry = {.span = band->nest->original->span,
                                             .kind = variable->role == ROLE_MERGED ? "merge"
                                                                                   : "reduction",
                                             .array = variable->symbol->name,
                                             .detail = "all ranks combine their parts afterwards",
                                             .measure = "from each rank"};

        if (variable->role != ROLE_REDUCTION && variable->role != ROLE_MERGED)
            continue;
        FOR_EACH (const struct access, access, variable->accesses)
            if (access->is_write && !entry.cause.file)
                entry.cause = access->stmt->span;
        entry.bytes = whole_bytes(listing, variable->symbol);
        listing_add_communication(listing, entry);
    }
}

static void add_indirect(struct listing *listing, const struct nest *nest,
                         const struct indirect *indirect)
{
    static const char *const texts[][2] = {
        [TREAT_GATHER] = {"gather", "the elements that an inspector finds to be used"},
        [TREAT_UPDATE] = {"gather and scatter",
                          "the elements that are used, of which the changed go back"},
        [TREAT_ACCUMULATE] = {"scatter", "each rank's updates, which the owners combine"},
        [TREAT_STORE] = {"scatter", "the elements that are assigned, to their owners"},
        [TREAT_STORE_IN_ORDER] = {"scatter", "the elements that are assigned, to their owners"},
        [TREAT_TALLY] = {"scatter", "every term, to the owner of its element"}};
    const struct symbol *array = indirect->variable->symbol;
    const struct access *first = indirect->variable->accesses->pdata[0];
    struct listed_communication entry = {.span = nest->original->span,
                                         .cause = first->stmt->span,
                                         .kind = texts[indirect->treatment][0],
                                         .array = names_of_symbol(array),
                                         .detail = texts[indirect->treatment][1]};

    if (indirect->is_whole && indirect->treatment < TREAT_STORE) {
        entry.detail = "all of it, since no inspector can tell which elements are used";
        entry.bytes = whole_bytes(listing, array);
        entry.measure = "for each rank";
    }
    listing_add_communication(listing, entry);
}

static void add_region(struct listing *listing, const struct region *region)
{
    FOR_EACH (const struct group, group, region->groups) {
        const struct kernel *first = group->kernels->pdata[0];
        const struct site site = {listing, listing->arena, region, group, first->grid, first->span};

        FOR_EACH (const struct operand, operand, group->traffic->operands)
            add_operand(&site, operand);
    }
    FOR_EACH (const struct band, band, region->bands)
        add_results(listing, band);
    FOR_EACH (const struct indirect, indirect,
              irregular_of(region) ? irregular_of(region)->indirects : NULL)
        add_indirect(listing, irregular_of(region)->nest, indirect);
}

/* ---- Replicated code ---- */

struct statement {
    struct listing *listing;
    const struct stmt *stmt;
};

static void add_reference(struct symbol *symbol, const struct expr *reference, unsigned mode,
                          void *user)
{
    const struct statement *s = user;
    struct arena *arena = s->listing->arena;
    const bool is_io = s->stmt->kind == STMT_IO_ITEM, is_read = mode & ACCESS_READ;

    if (!symbol->mapping || !reference || !(is_read || (is_io && mode & ACCESS_WRITE)) ||
        (reference->rank > 0 && !is_io))
        return;

    const struct expr *bytes =
        times(arena, expr_element_bytes(arena, reference), expr_size(arena, reference));
    struct listed_communication entry = {.span = s->stmt->span,
                                         .cause = s->stmt->span,
                                         .array = names_of_symbol(symbol),
                                         .bytes = bytes ? names_expanded(s->listing, bytes) : NULL,
                                         .measure =
                                             reference->rank > 0 ? "in all" : "for each element"};

    entry.kind = !is_io ? "broadcast" : is_read ? "gather" : "scatter";
    entry.detail = !is_io    ? "every rank runs the statement, and gets elements from their owners"
                   : is_read ? "to rank 0, which writes"
                             : "from rank 0, which reads";
    listing_add_communication(s->listing, entry);
}

static void add_copy(struct listing *listing, const struct stmt *stmt,
                     const struct expr *const *copy)
{
    struct arena *arena = listing->arena;

    listing_add_communication(
        listing, (struct listed_communication){
                     stmt->span, stmt->span, "copy", probe_text_of(arena, copy[COPY_ARRAY]),
                     arena_printf(arena, "for the argument '%s', at the %s '%s'",
                                  probe_text_of(arena, copy[COPY_DUMMY]),
                                  copy[COPY_IS_RETURN]->integer ? "return from" : "call of",
                                  probe_text_of(arena, copy[COPY_PROCEDURE])),
                     names_expanded(listing, probe_operand(copy[COPY_BYTES])), "in all"});
}

static bool is_remapping(const struct stmt *stmt)
{
    return stmt->kind == STMT_CALL && (expr_is_intrinsic(stmt->exprs[0], INTRINSIC_REALIGN) ||
                                       expr_is_intrinsic(stmt->exprs[0], INTRINSIC_REDISTRIBUTE));
}

static void add_remapping(struct listing *listing, const struct stmt *stmt)
{
    const struct expr *call = stmt->exprs[0];
    const struct symbol *array = expr_base(call->args[0]), *pattern = expr_base(call->args[1]);
    const char *detail =
        arena_printf(listing->arena, "%s to %s", intrinsic_get(call->intrinsic)->name,
                     pattern->mapping->template->model
                         ? "another array's distribution"
                         : mapping_text(listing->arena, pattern->mapping, pattern->rank));

    listing_add_communication(listing, (struct listed_communication){
                                           stmt->span, stmt->span, "remap", array->name, detail,
                                           whole_bytes(listing, array),
                                           call->intrinsic == INTRINSIC_REALIGN
                                               ? "or less"
                                               : "or less, besides the arrays aligned with it"});
}

static void add_list(struct listing *listing, const GPtrArray *stmts, bool is_copy)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_REGION)
            add_region(listing, stmt->region);
        if (stmt->kind == STMT_REGION || is_safe_path(stmt))
            continue;
        if (probe_args(stmt, COPY_PROBE))
            add_copy(listing, stmt, probe_args(stmt, COPY_PROBE));
        else if (is_remapping(stmt))
            add_remapping(listing, stmt);
        else if (!is_copy && !stmt_is_probe(stmt) && !stmt_is_check(stmt))
            access_visit_own(listing->around.effects, stmt, add_reference,
                             &(struct statement){listing, stmt});
        add_list(listing, stmt->body, is_copy || stmt->is_fallback);
        add_list(listing, stmt->orelse, is_copy);
    }
}

void traffic_gather(struct listing *listing)
{
    FOR_EACH (const struct procedure, procedure, listing->program->procedures)
        if (!is_for_safe_paths(procedure))
            add_list(listing, procedure->body, false);
}
