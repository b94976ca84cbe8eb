/* The entries for loops: from the kernels that their statements went into, or from their being left
 * as they were.
 */
#include "cp/irregular.h"
#include "cp/place.h"
#include "hpf/ir/print.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "listing/model.h"

static const char uncounted[] = "the number of its iterations is not known when it starts";
static const char joined[] =
    "where the rows of a flattened grid lie close, the innermost loop runs through them all";
static const char within_iteration[] =
    "it runs whole within each iteration of the loops that are shared out";

static const char *index_of(const struct stmt *loop)
{
    const struct symbol *index = loop->kind == STMT_DO ? expr_base(loop->exprs[0]) : NULL;

    return index && !(index->attributes & ATTR_TEMPORARY) ? index->name : NULL;
}

static bool is_same_line(struct span a, struct span b)
{
    return a.file == b.file && a.line == b.line;
}

/* ---- Loops in regions ---- */

/* What became of the statements in one loop of a band. */
struct fate {
    const struct region *region;
    const struct band *band;
    const struct scope *scope;
    bool has_units, is_shared_out, is_on_grid;
    struct listed_loop loop;
};

static bool moves_sections(const struct grid *grid)
{
    unsigned axes = place_distributed_axes(grid->anchor);

    for (int g = 0; g < grid->rank; g++)
        axes &= ~(1U << grid->alignment.axis[g]);
    return axes != 0;
}

/* The loops of one array statement count as one. */
static bool runs_along(const struct scope *loop, const struct task *task, int g)
{
    for (const struct scope *scope = task->scope; scope; scope = scope->parent)
        if (scope->kind == SCOPE_DO &&
            linear_factor(&task->home[g], expr_base(scope->stmt->exprs[0])) &&
            (scope == loop ||
             (!index_of(loop->stmt) && is_same_line(scope->stmt->span, loop->stmt->span))))
            return true;
    return false;
}

static void note_unit(struct fate *fate, const struct group *group, const struct kernel *kernel,
                      const struct unit *unit)
{
    const struct grid *grid = &fate->band->grid;
    const struct kernel *first = group->kernels->pdata[0];

    fate->has_units = true;
    for (int g = 0; g < grid->rank; g++) {
        const bool is_cut = moves_sections(grid) ||
                            place_distributed_axes(grid->anchor) >> grid->alignment.axis[g] & 1;

        if (!runs_along(fate->scope, unit->task, g))
            continue;
        fate->is_on_grid = true;
        fate->is_shared_out |= is_cut;
        fate->loop.is_pipelined |= is_cut && kernel->direction.on[g] != 0;
        fate->loop.is_vectorised |= kernel->is_vector && group->lane_axis == g;
    }
    if (fate->scope->depth == 1 && !is_same_line(first->span, fate->band->nest->original->span))
        fate->loop.fused_with = first->span;
}

static bool has_part_in(const struct unit *unit, const struct scope *loop)
{
    for (guint a = unit->task->first_access; a < unit->task->end_access; a++)
        if (scope_contains(loop, ((const struct access *)unit->nest->accesses->pdata[a])->scope))
            return true;
    return false;
}

static void note_units(struct fate *fate)
{
    FOR_EACH (const struct group, group, fate->region->groups)
        FOR_EACH (const struct kernel, kernel, group->kernels)
            FOR_EACH (const struct unit, unit, kernel->units)
                if (unit->nest == fate->band->nest && unit->task && has_part_in(unit, fate->scope))
                    note_unit(fate, group, kernel, unit);
}

/* What the loop assigns of the array whose owners run it, or else what it reads of that. */
static const char *home_of(struct arena *arena, const struct fate *fate)
{
    const struct access *best = NULL;
    int best_merit = 0;

    FOR_EACH (const struct access, access, fate->band->nest->accesses) {
        const struct symbol *array = access->symbol;
        const int merit = 1 + (array == fate->band->grid.anchor) + 2 * access->is_write +
                          4 * !(array->attributes & ATTR_TEMPORARY);

        if (array->mapping && merit > best_merit && scope_contains(fate->scope, access->scope)) {
            best = access;
            best_merit = merit;
        }
    }
    return best ? names_expr_text(arena, best->ref) : fate->band->grid.anchor->name;
}

static void add_partitioned(struct listing *listing, struct fate fate)
{
    const struct stmt *stmt = fate.scope->stmt;
    struct listed_loop *loop = &fate.loop;

    *loop = (struct listed_loop){.span = stmt->span,
                                 .index = index_of(stmt),
                                 .rung = moves_sections(&fate.band->grid) ? RUNG_OF_SECTIONS
                                                                          : RUNG_OF_SETS};
    note_units(&fate);
    if (stmt->kind == STMT_LOOP) {
        loop->status = LOOP_SERIAL;
        loop->reason = uncounted;
    } else if (fate.is_shared_out || !fate.has_units) {
        loop->home = home_of(listing->arena, &fate);
        loop->reason = fate.has_units
                           ? NULL
                           : "it is dissolved: later loops compute its values where they use them";
    } else {
        loop->reason = fate.is_on_grid
                           ? "its axis is not distributed, so each rank runs it for its own tiles"
                           : within_iteration;
        loop->status = LOOP_PARALLELIZABLE;
        if (!loop->is_vectorised)
            explain_loop(listing, stmt, true, loop);
    }
    listing_add_loop(listing, *loop, stmt);
}

static void add_irregular(struct listing *listing, struct fate fate)
{
    const struct irregular *irregular = fate.band->irregular;
    const struct aligned *home = irregular->aligned->pdata[0];
    const struct stmt *stmt = fate.scope->stmt;
    struct listed_loop loop = {
        .span = stmt->span, .index = index_of(stmt), .rung = RUNG_OF_INSPECTOR};

    if (stmt->kind == STMT_LOOP) {
        loop.status = LOOP_SERIAL;
        loop.reason = uncounted;
    } else if (irregular->nest->is_serial) {
        explain_loop(listing, stmt, true, &loop);
        loop.reason = home->array ? "the owners of its data take turns"
                                  : "every rank runs it, and keeps its own share of the results";
    } else if (irregular_is_grid_loop(irregular, fate.scope)) {
        loop.reason = irregular->reason;
        loop.home = home->array ? home->array->name : NULL;
        FOR_EACH (const struct access, access, home->array ? irregular->nest->accesses : NULL)
            if (g_hash_table_lookup(irregular->aligned_of, access->ref) == home)
                loop.home = names_expr_text(listing->arena, access->ref);
    } else {
        loop.reason = within_iteration;
        explain_loop(listing, stmt, true, &loop);
    }
    listing_add_loop(listing, loop, stmt);
}

static bool continues_statement(const struct stmt *loop, const struct stmt *outer)
{
    return outer && !index_of(loop) && is_same_line(loop->span, outer->span);
}

static const struct stmt *loop_around(const struct scope *scope)
{
    for (scope = scope->parent; scope; scope = scope->parent)
        if (scope->kind == SCOPE_DO)
            return scope->stmt;
    return NULL;
}

static void add_region(struct listing *listing, const struct region *region)
{
    FOR_EACH (const struct band, band, region->bands)
        FOR_EACH (const struct scope, scope, band->nest->scopes)
            if (scope->stmt && stmt_is_loop(scope->stmt) &&
                !continues_statement(scope->stmt, loop_around(scope)))
                (band->irregular ? add_irregular : add_partitioned)(
                    listing, (struct fate){.region = region, .band = band, .scope = scope});
}

/* ---- Other loops ---- */

struct contents {
    bool has_work, has_region, is_watched, has_mapped;
};

static bool survey(struct stmt *stmt, void *user)
{
    struct contents *contents = user;

    contents->has_region |= stmt->kind == STMT_REGION;
    contents->is_watched |= probe_args(stmt, "rt_iteration_access") ||
                            probe_args(stmt, "rt_check_held") ||
                            probe_args(stmt, "rt_note_refresh");
    contents->has_work |= !stmt->body && !stmt_is_check(stmt);
    contents->has_mapped |= !stmt->body && stmt_mentions_mapped(stmt);
    return true;
}

static void add_unpartitioned(struct listing *listing, struct stmt *stmt, bool in_io)
{
    struct contents contents = {0};
    struct listed_loop loop = {.span = stmt->span, .index = index_of(stmt), .status = LOOP_SERIAL};

    stmt_walk(stmt, survey, &contents);
    if (!contents.has_work && !loop.index)
        return;
    loop.reason = g_hash_table_lookup(listing->program->plan->obstacles, stmt);
    loop.rung = loop.reason && !contents.has_region ? RUNG_OF_REPLICATION : 0;
    if (in_io)
        loop.reason = "it is part of an I/O statement";
    else if (contents.is_watched && !contents.has_region)
        loop.reason = "--check=assertions watches it";
    else if (stmt->kind == STMT_LOOP)
        loop.reason = uncounted;
    else
        explain_loop(listing, stmt, false, &loop);
    if (contents.has_region && loop.status == LOOP_SERIAL)
        loop.advice =
            "none is needed if it drives the parallelized loops inside it, as a time step does";
    /* Array syntax on a few replicated numbers is not worth a note. */
    if (loop.index || stmt->kind == STMT_LOOP || (!in_io && (contents.has_mapped || loop.advice)))
        listing_add_loop(listing, loop, stmt);
}

bool is_safe_path(const struct stmt *stmt)
{
    return stmt->kind == STMT_BLOCK && stmt->is_guarded;
}

static void add_list(struct listing *listing, const GPtrArray *stmts, const struct stmt *outer,
                     bool in_io)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_REGION)
            add_region(listing, stmt->region);
        if (stmt->kind == STMT_REGION || is_safe_path(stmt))
            continue;
        if (stmt_is_loop(stmt) && !continues_statement(stmt, outer))
            add_unpartitioned(listing, stmt, in_io);

        const struct stmt *around = stmt_is_loop(stmt) || stmt->is_fallback ? stmt : outer;

        add_list(listing, stmt->body, around, in_io || stmt->kind == STMT_IO);
        add_list(listing, stmt->orelse, around, in_io);
    }
}

/* ---- Loops that are gone ---- */

struct source_loop {
    struct span span;
    const char *index;
    GPtrArray *lines; /* of its statements, as text */
};

struct line_list {
    struct arena *arena;
    GPtrArray *lines;
};

static bool note_line(struct stmt *stmt, void *user)
{
    const struct line_list *list = user;

    g_ptr_array_add(list->lines, (void *)span_text(list->arena, stmt->span));
    return !is_safe_path(stmt);
}

static bool note_source_loop(struct stmt *stmt, void *user)
{
    struct listing *listing = user;

    if (stmt_is_loop(stmt)) {
        struct source_loop *loop = ARENA_NEW(listing->arena, struct source_loop, 1);

        *loop = (struct source_loop){stmt->span, index_of(stmt), arena_list(listing->arena)};
        stmts_walk(stmt->body, note_line, &(struct line_list){listing->arena, loop->lines});
        g_ptr_array_add(listing->source_loops, loop);
    }
    return stmt->kind != STMT_IO;
}

void loops_note_source(struct listing *listing)
{
    FOR_EACH (const struct procedure, procedure, listing->program->procedures)
        stmts_walk(procedure->body, note_source_loop, listing);
}

static void add_if_gone(struct listing *listing, const struct source_loop *source,
                        GHashTable *listed, GHashTable *left)
{
    struct listed_loop loop = {.span = source->span,
                               .index = source->index,
                               .status = LOOP_REMOVED,
                               .reason = "it is never reached, or nothing uses its results"};

    if (g_hash_table_contains(listed, span_text(listing->arena, source->span)))
        return;
    FOR_EACH (const char, line, source->lines)
        if (g_hash_table_contains(left, line))
            loop = (struct listed_loop){
                .span = loop.span, .index = loop.index, .status = LOOP_UNROLLED};
    listing_add_loop(listing, loop, &(struct stmt){0});
}

static bool note_left(struct stmt *stmt, void *user)
{
    struct listing *listing = user;

    g_hash_table_add(listing->lines_left, (void *)span_text(listing->arena, stmt->span));
    for (const struct inline_site *site = stmt->inlined; site; site = site->outer)
        g_hash_table_add(listing->lines_left, (void *)span_text(listing->arena, site->call));
    return !is_safe_path(stmt);
}

/* Such a copy of a procedure is one fallback block. */
bool is_for_safe_paths(const struct procedure *procedure)
{
    return procedure->body && procedure->body->len == 1 &&
           ((struct stmt *)procedure->body->pdata[0])->is_fallback;
}

void loops_gather(struct listing *listing)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) left = listing->lines_left = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const struct stmt, stmt, listing->program->plan->joined_loops)
        listing_add_loop(listing,
                         (struct listed_loop){.span = stmt->span,
                                              .index = index_of(stmt),
                                              .status = LOOP_REMOVED,
                                              .reason = joined},
                         stmt);
    FOR_EACH (const struct procedure, procedure, listing->program->procedures) {
        if (is_for_safe_paths(procedure))
            continue;
        add_list(listing, procedure->body, NULL, false);
        stmts_walk(procedure->body, note_left, listing);
    }
    FOR_EACH (const struct listed_loop, loop, listing->loops)
        g_hash_table_add(listed, (void *)span_text(listing->arena, loop->span));
    FOR_EACH (const struct source_loop, source, listing->source_loops)
        add_if_gone(listing, source, listed, left);
}
