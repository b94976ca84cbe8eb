/* Decides, call by call, how mapped data crosses it: by inlining, in a clone, or as a copy.
 *
 * The work goes from the main program down, because the actuals tell what is mapped in a callee.
 * The original procedures stay untouched until the end, as the source of all copies.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/clone.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/expand.h"
#include "hpf/opt/extrinsic.h"
#include "hpf/opt/fallback.h"
#include "hpf/opt/instance.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/opt.h"
#include "hpf/opt/remap.h"

/* In statements, with those of all that a procedure calls. */
enum {
    MAX_DUPLICATED = 400, /* for the sake of fusing loops across calls */
    MAX_NEEDED = 3000,    /* of a callee that is in a nest or gets mapped data */
    BASE_BUDGET = 10000,  /* for all inlining, besides a multiple of the program */
    BUDGET_PER_STATEMENT = 4,
    MAX_OVERDRAFT = 100000 /* for calls that nothing but inlining can serve */
};

struct profile {
    int own_size, size;
    int n_repeated_sites;
    bool is_repeated; /* some call of it is in a loop, or in a procedure that is repeated */
    bool is_copyable, is_inlinable;
    struct procedure *plain, *serial; /* its instances with no mapped dummy, once called */
};

struct inliner {
    struct program *program;
    struct effects *effects;
    GHashTable *profiles; /* original -> struct profile */
    GHashTable *settled;  /* calls that have their final callee and actuals */
    GHashTable *remapped; /* calls whose actuals lie as their dummies ask */
    GHashTable *derived; /* temporary arrays that come of mapped data, and will be placed with it */
    struct clones clones;
    GPtrArray *queue; /* of instances */
    long budget;
};

/* Where a call stands. */
struct place {
    bool is_repeated;
    bool in_nest, in_independent;
    bool in_io;
    bool in_extrinsic; /* a local procedure, whose calls are all ordinary */
    bool is_serial;    /* on a safe path, which is neither optimised nor warned of */
    const struct stmt *loop;
};

static void visit_list(struct inliner *inliner, GPtrArray *stmts, struct place place);

static struct profile *profile_of(const struct inliner *inliner, const struct procedure *procedure)
{
    return g_hash_table_lookup(inliner->profiles, procedure);
}

/* ---- Profiles ---- */

static void count_repeated_sites(struct inliner *inliner, const GPtrArray *stmts, bool is_repeated)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        struct profile *callee = profile_of(inliner, call_callee(stmt_call(stmt)));

        if (callee && is_repeated) {
            callee->n_repeated_sites++;
            callee->is_repeated = true;
        }
        count_repeated_sites(inliner, stmt->body, is_repeated || stmt_is_loop(stmt));
        count_repeated_sites(inliner, stmt->orelse, is_repeated);
    }
}

static void add_profile(struct inliner *inliner, const struct call_node *node)
{
    struct profile *profile = ARENA_NEW(inliner->effects->arena, struct profile, 1);
    const struct procedure *procedure = node->procedure;

    profile->size = profile->own_size = stmts_count(procedure->body);
    FOR_EACH (const struct call_site, site, node->calls) {
        const struct profile *callee = profile_of(inliner, site->callee->procedure);

        profile->size = MIN(profile->size + (callee ? callee->size : 0), G_MAXINT / 4);
    }
    profile->is_copyable = !procedure->host && !procedure->is_main;
    profile->is_inlinable = !node->is_recursive && expand_is_possible(procedure);
    inliner->budget += (long)BUDGET_PER_STATEMENT * profile->own_size;
    g_hash_table_insert(inliner->profiles, node->procedure, profile);
}

static void add_profiles(struct inliner *inliner)
{
    const GPtrArray *order = inliner->effects->graph->order;

    FOR_EACH (const struct call_node, node, order)
        if (node->procedure)
            add_profile(inliner, node);
    for (guint i = order->len; i-- > 0;) {
        const struct procedure *procedure = ((struct call_node *)order->pdata[i])->procedure;

        if (!procedure)
            continue;
        count_repeated_sites(inliner, procedure->body, profile_of(inliner, procedure)->is_repeated);
        if (procedure->host)
            profile_of(inliner, procedure->host)->is_copyable = false;
    }
}

/* ---- Instances ---- */

static void unmap(struct symbol *symbol, void *user G_GNUC_UNUSED)
{
    instance_unmap(symbol);
}

static bool has_mapped_dummy(const struct procedure *procedure)
{
    FOR_EACH (const struct symbol, dummy, procedure->dummies)
        if (dummy->mapping)
            return true;
    return false;
}

/* See that "procedure" is there for the calls that name it. */
static void need_plain(struct inliner *inliner, struct procedure *procedure)
{
    struct profile *profile = profile_of(inliner, procedure);

    if (!profile || profile->plain)
        return;

    bool is_changed = call_graph_node(inliner->effects->graph, procedure)->touches_mapped ||
                      has_mapped_dummy(procedure);

    profile->plain = is_changed && profile->is_copyable
                         ? instance_copy(inliner->program, procedure, NULL)
                         : procedure;
    instance_realign(inliner->program, procedure, profile->plain->body, NULL);
    FOR_EACH (struct symbol, dummy, profile->plain->dummies)
        instance_unmap(dummy);
    g_ptr_array_add(inliner->queue, procedure);
    need_plain(inliner, procedure->host);
}

/* The instance for safe paths, which has no mapped data of its own. NULL if the plain one serves.
 */
static struct procedure *need_serial(struct inliner *inliner, struct procedure *procedure)
{
    struct profile *profile = profile_of(inliner, procedure);

    if (!profile || !profile->is_copyable ||
        !call_graph_node(inliner->effects->graph, procedure)->touches_mapped)
        return NULL;
    if (!profile->serial) {
        struct procedure *serial = profile->serial =
            instance_copy(inliner->program, procedure, NULL);

        serial->link_name = NULL;
        serial->is_bind_c = false;
        procedure_visit_symbols(serial, unmap, NULL);
        procedure_outer_block(inliner->program, serial)->is_fallback = true;
        g_ptr_array_add(inliner->program->procedures, serial);
        visit_list(
            inliner, serial->body,
            (struct place){.is_serial = true, .in_extrinsic = procedure->model == MODEL_LOCAL});
    }
    return profile->serial;
}

/* ---- Calls ---- */

static bool has_matching_actuals(const struct expr *call)
{
    return call_callee(call)->dummies->len + 1 == (guint)call->n_args;
}

static bool passes_mapped(const struct expr *call)
{
    for (int i = 1; i < call->n_args; i++)
        if (expr_is_mapped(call->args[i]))
            return true;
    return false;
}

struct derivation {
    GHashTable *derived;
    bool is_found;
};

static bool find_mapped_source(const struct expr *expr, void *user)
{
    struct derivation *derivation = user;

    if (expr->kind == EXPR_VARIABLE)
        derivation->is_found |=
            expr->symbol->mapping || g_hash_table_contains(derivation->derived, expr->symbol);
    return !expr_is_class(expr, CLASS_INQUIRY);
}

/* Follow mapped data through the results of functions, as in f(f(a), f(b)). */
static void note_derived(const struct inliner *inliner, const struct stmt *stmt)
{
    struct derivation derivation = {inliner->derived, false};
    const struct expr *call = stmt_call(stmt);
    const struct expr *target = stmt->kind == STMT_ASSIGN ? stmt->exprs[0]
                                : call && call->n_args    ? call->args[call->n_args - 1]
                                                          : NULL;
    struct symbol *array = target ? expr_base(target) : NULL;

    if (!array || array->rank == 0 || !(array->attributes & ATTR_TEMPORARY) ||
        symbol_constant_size(array, MAX_SMALL_EXTENT) >= 0)
        return;
    stmt_walk_exprs(stmt, find_mapped_source, &derivation);
    if (derivation.is_found)
        g_hash_table_add(inliner->derived, array);
}

static bool passes_derived(const struct inliner *inliner, const struct expr *call)
{
    for (int i = 1; i < call->n_args; i++)
        if (call->args[i] && g_hash_table_contains(inliner->derived, expr_base(call->args[i])))
            return true;
    return false;
}

static bool is_worth_inlining(const struct inliner *inliner, const struct expr *call,
                              struct place place)
{
    const struct profile *profile = profile_of(inliner, call_callee(call));

    if (!profile || !profile->is_copyable || !profile->is_inlinable || !has_matching_actuals(call))
        return false;
    if (fallback_passes_allocatable(call))
        return inliner->budget > -MAX_OVERDRAFT;
    if (place.in_io || place.is_serial || profile->own_size > inliner->budget)
        return false;

    const struct call_node *node = call_graph_node(inliner->effects->graph, call_callee(call));
    bool is_only_site = node->callers->len == 1;
    bool gets_index =
        place.loop && place.loop->kind == STMT_DO &&
        (place.loop->independent || expr_mentions(call, expr_base(place.loop->exprs[0])));

    if (place.in_nest || passes_mapped(call) || passes_derived(inliner, call) ||
        (node->touches_mapped && gets_index))
        return is_only_site || profile->size <= MAX_NEEDED;

    /* The calls that run once share one copy. */
    long copies = profile->n_repeated_sites + ((int)node->callers->len > profile->n_repeated_sites);

    return node->touches_mapped &&
           (is_only_site || (place.is_repeated && profile->size * (copies - 1) <= MAX_DUPLICATED));
}

static const char *copy_reason(const struct inliner *inliner, const struct expr *call,
                               const struct expr *actual)
{
    const struct profile *profile = profile_of(inliner, call_callee(call));

    if (!call_callee(call))
        return "it is a dummy procedure";
    if (!profile)
        return "its source is not part of the program";
    if (!profile->is_copyable)
        return "it shares variables with an internal procedure or its host";
    if (actual->kind != EXPR_VARIABLE && (!profile->is_inlinable || profile->size > MAX_NEEDED))
        return "it gets part of the array and cannot be inlined";
    return "its dummy argument has another shape or type";
}

static const char *copy_complaint(const struct inliner *inliner, const struct expr *call,
                                  const struct expr *original)
{
    struct arena *arena = inliner->program->arena;
    const struct expr *actual = fallback_copied_array(call);

    if (!actual || fallback_passes_allocatable(original))
        return NULL;
    return arena_printf(arena, "'%s' is copied to every rank for '%s', because %s",
                        expr_base(actual)->name, expr_text(arena, original->args[0]),
                        copy_reason(inliner, original, actual));
}

/* "stmt" as it stays in the program, with "call" in place of its own and copies around it. */
static struct stmt *settle(struct inliner *inliner, const struct stmt *stmt,
                           const struct expr *call, bool warns)
{
    const struct expr *original = stmt_call(stmt);
    struct stmt *own = stmt_copy(inliner->program, stmt, NULL, NULL);

    own->exprs[own->n_exprs - 1] = call;
    g_hash_table_add(inliner->settled, own);
    own = fallback_copy_actuals(inliner->program, inliner->effects, own, original);
    own->complaint = warns ? copy_complaint(inliner, call, original) : NULL;
    return own;
}

static struct stmt *safe_path(struct inliner *inliner, const struct stmt *stmt)
{
    const struct expr *call = stmt_call(stmt);
    const struct profile *profile = profile_of(inliner, call_callee(call));
    const struct expr *held = profile && profile->is_copyable && has_matching_actuals(call)
                                  ? clone_redirect(&inliner->clones, call, true).call
                                  : NULL;

    /* No copy can stand for an allocatable. */
    if (held)
        return settle(inliner, stmt, held, false);

    struct procedure *serial = need_serial(inliner, call_callee(call));

    if (serial)
        call = call_with_callee(inliner->program->arena, call, serial, 0);
    else
        need_plain(inliner, call_callee(call));
    return settle(inliner, stmt, call, false);
}

/* "fast" if "test" holds, else the call "stmt" on its safe path. */
static struct stmt *guarded(struct inliner *inliner, const struct expr *test, struct stmt *fast,
                            const struct stmt *stmt)
{
    if (test->kind == EXPR_LOGICAL)
        return fast;

    struct stmt *guard = stmt_like(inliner->program->arena, stmt, STMT_IF, 1);
    struct stmt *safe = stmt_like(inliner->program->arena, stmt, STMT_BLOCK, 0);

    guard->exprs[0] = test;
    safe->is_fallback = safe->is_guarded = true;
    g_ptr_array_add(safe->body, safe_path(inliner, stmt));
    g_ptr_array_add(guard->body, fast);
    g_ptr_array_add(guard->orelse, safe);
    return guard;
}

static struct stmt *inlined(struct inliner *inliner, const struct stmt *stmt, struct place place)
{
    struct expansion expansion = expand_call(inliner->program, inliner->effects, stmt);

    if (!expansion.body)
        return NULL;
    place.in_extrinsic |= call_callee(stmt_call(stmt))->model == MODEL_LOCAL;
    inliner->budget -= profile_of(inliner, call_callee(stmt_call(stmt)))->own_size;
    visit_list(inliner, expansion.body->body, place);
    g_ptr_array_add(expansion.setup->body, guarded(inliner, expansion.test, expansion.body, stmt));
    return expansion.setup;
}

static struct stmt *visit_remapped(struct inliner *inliner, struct remapped remapped,
                                   struct place place)
{
    if (remapped.block) {
        g_hash_table_add(inliner->remapped, remapped.call);
        visit_list(inliner, remapped.block->body, place);
    }
    return remapped.block;
}

static const struct symbol *index_of(struct place place)
{
    return place.loop && place.loop->kind == STMT_DO ? expr_base(place.loop->exprs[0]) : NULL;
}

/* Iterations that may run apart can make no distributed copy. */
static bool may_remap(const struct expr *call, struct place place)
{
    return !place.is_serial && !place.in_nest &&
           !(place.in_independent &&
             (call_callee(call)->is_pure || !has_mapped_dummy(call_callee(call))));
}

static struct stmt *cloned(struct inliner *inliner, struct stmt *stmt, struct place place)
{
    const struct expr *call = stmt_call(stmt);
    struct remapped sections = {0};

    if (may_remap(call, place))
        sections = remap_sections(inliner->program, inliner->effects, stmt, index_of(place));
    if (sections.block)
        return visit_remapped(inliner, sections, place);

    struct clone_call clone = clone_redirect(&inliner->clones, call, false);

    return clone.call ? guarded(inliner, clone.test, settle(inliner, stmt, clone.call, true), stmt)
                      : NULL;
}

static struct stmt *extrinsic_call(struct inliner *inliner, const struct stmt *stmt)
{
    struct procedure *callee = call_callee(stmt_call(stmt));
    struct procedure *serial = need_serial(inliner, callee);
    struct stmt *call = NULL;
    struct stmt *block = extrinsic_enclose(inliner->program, inliner->effects, stmt, &call);

    if (serial)
        call->exprs[call->n_exprs - 1] =
            call_with_callee(inliner->program->arena, stmt_call(call), serial, 0);
    else
        need_plain(inliner, callee);
    g_hash_table_add(inliner->settled, call);
    return block;
}

static struct stmt *visit_call(struct inliner *inliner, struct stmt *stmt, struct place place)
{
    const struct expr *call = stmt_call(stmt);
    const struct profile *profile = profile_of(inliner, call_callee(call));
    bool may_copy = profile && profile->is_copyable && has_matching_actuals(call);
    bool is_extrinsic = !place.in_extrinsic && !place.in_independent && !place.in_nest &&
                        extrinsic_applies(inliner->effects, stmt);
    bool honours_dummies = is_extrinsic ? call_callee(call)->model == MODEL_LOCAL
                                        : may_copy && !call_callee(call)->is_pure &&
                                              call_callee(call)->model == MODEL_GLOBAL;
    struct stmt *replacement = NULL;

    if (honours_dummies && has_mapped_dummy(call_callee(call)) && may_remap(call, place) &&
        !place.in_independent && !g_hash_table_contains(inliner->remapped, stmt))
        replacement = visit_remapped(
            inliner, remap_prescribed(inliner->program, inliner->effects, stmt, index_of(place)),
            place);
    if (!replacement && is_extrinsic)
        return extrinsic_call(inliner, stmt);
    if (!replacement && is_worth_inlining(inliner, call, place))
        replacement = inlined(inliner, stmt, place);
    if (!replacement && place.is_serial)
        return safe_path(inliner, stmt);
    if (!replacement && may_copy && passes_mapped(call))
        replacement = cloned(inliner, stmt, place);
    if (replacement)
        return replacement;
    need_plain(inliner, call_callee(call));
    return passes_mapped(call) ? settle(inliner, stmt, call, true) : stmt;
}

/* Only once its calls with mapped actuals are inlined does a loop show that it is a nest. */
static void visit_loop(struct inliner *inliner, struct stmt *loop, struct place place)
{
    place.is_repeated = true;
    place.loop = loop;
    place.in_independent |= loop->kind == STMT_DO && loop->independent;
    visit_list(inliner, loop->body, place);
    if (!place.in_nest && loop->kind == STMT_DO && (nest_steered_axes(loop) & STEERS_NEST)) {
        place.in_nest = true;
        visit_list(inliner, loop->body, place);
    }
}

static void visit_list(struct inliner *inliner, GPtrArray *stmts, struct place place)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        struct place inner = place;

        note_derived(inliner, stmt);
        inner.in_io |= stmt->kind == STMT_IO;
        if (stmt_call(stmt) && stmt_call(stmt)->kind == EXPR_CALL) {
            if (!g_hash_table_contains(inliner->settled, stmt))
                stmts->pdata[stmt_index] = visit_call(inliner, stmt, place);
        } else if (stmt_is_loop(stmt)) {
            visit_loop(inliner, stmt, place);
        } else {
            visit_list(inliner, stmt->body, inner);
            visit_list(inliner, stmt->orelse, inner);
        }
    }
}

/* ---- The program ---- */

static void visit_instances(struct inliner *inliner)
{
    const GPtrArray *clones = inliner->clones.made;

    for (guint plain = 0, clone = 0; plain < inliner->queue->len || clone < clones->len;) {
        if (plain < inliner->queue->len) {
            const struct profile *profile = profile_of(inliner, inliner->queue->pdata[plain++]);

            visit_list(inliner, profile->plain->body,
                       (struct place){.is_repeated = profile->is_repeated,
                                      .in_extrinsic = profile->plain->model == MODEL_LOCAL});
        } else {
            struct procedure *procedure = clones->pdata[clone++];

            g_ptr_array_add(inliner->program->procedures, procedure);
            visit_list(inliner, procedure->body, (struct place){.is_repeated = true});
        }
    }
}

/* The plain instances take the places of their originals, and the other originals go. */
static void replace_originals(struct inliner *inliner)
{
    GPtrArray *all = arena_list(inliner->effects->arena);

    list_move(all, inliner->program->procedures, 0);
    FOR_EACH (struct procedure, procedure, all) {
        const struct profile *profile = profile_of(inliner, procedure);

        if (profile && profile->plain)
            *procedure = *profile->plain;
        if (!profile || profile->plain)
            g_ptr_array_add(inliner->program->procedures, procedure);
    }
}

void opt_inline(struct program *program)
{
    if (!program_has_mappings(program) && !program->has_local_procedures)
        return;
    call_graph_prune(program);
    instance_lift_internals(program);

    struct effects *effects = effects_new(program);
    struct arena *scratch = effects->arena;
    struct inliner inliner = {program,
                              effects,
                              edit_table(scratch),
                              edit_table(scratch),
                              edit_table(scratch),
                              edit_table(scratch),
                              {program, arena_table(scratch, g_str_hash, g_str_equal),
                               edit_table(scratch), arena_list(scratch)},
                              arena_list(scratch),
                              BASE_BUDGET};

    add_profiles(&inliner);
    need_plain(&inliner, program->main);
    FOR_EACH (const struct call_node, exposed, effects->graph->unknown->callees)
        need_plain(&inliner, exposed->procedure);
    visit_instances(&inliner);
    replace_originals(&inliner);
    extrinsic_finish(program);
    effects_free(effects);
    call_graph_prune(program);
}
