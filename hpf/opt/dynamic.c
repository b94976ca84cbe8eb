/* From the REDISTRIBUTE directives of a procedure to how its DYNAMIC arrays lie in each loop.
 *
 * A loop is right for any mapping, and is compiled for all the axes that some remapping
 * distributes. Where the latest one is known, a run of loops names the arrays through views that
 * have just its axes. A wrong guess costs only time.
 */
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/effects.h"
#include "hpf/opt/jumps.h"
#include "hpf/opt/opt.h"

/* What is known at a statement is the set of the template's axes that are distributed, or this. */
enum { UNKNOWN = 1 << MAX_RANK };

struct tracker {
    struct program *program;
    const struct effects *effects;
    const struct symbol *root; /* the distributee */
};

struct run {
    const struct tracker *tracker;
    struct stmt *block;
    struct template *template;
    GHashTable *views; /* array -> its view, or NULL if it has none */
};

/* The distributee that a statement redistributes, or NULL. */
static struct symbol *redistributed_by(const struct stmt *stmt)
{
    const struct expr *call = stmt->kind == STMT_CALL ? stmt->exprs[0] : NULL;

    return expr_is_intrinsic(call, INTRINSIC_REDISTRIBUTE) &&
                   call->args[0]->kind == EXPR_VARIABLE &&
                   mapping_is_model(call->args[0]->symbol) && call->args[1]->symbol->mapping
               ? call->args[0]->symbol
               : NULL;
}

static unsigned distributed_axes(const struct template *template)
{
    unsigned axes = 0;

    for (int axis = 0; axis < template->rank; axis++)
        axes |= (unsigned)(template->axes[axis].format != DIST_NONE) << axis;
    return axes;
}

/* ---- Runs ---- */

static struct symbol *new_view(const struct run *run, struct symbol *array)
{
    struct program *program = run->tracker->program;
    struct mapping mapping = *array->mapping;

    mapping.template = run->template;
    mapping.spare_axes = 0;
    mapping.is_fixed = true;
    if (array->mapping->template != run->tracker->root->mapping->template ||
        array->mapping->is_realigned || !mapping_is_spread(&mapping, array->rank) ||
        array->attributes & (ATTR_POINTER | ATTR_TARGET | ATTR_OPTIONAL | ATTR_TEMPORARY) ||
        array->type.base == TYPE_CHARACTER || effects_has_alias(run->tracker->effects, array))
        return NULL;

    struct symbol *view = symbol_new(program, array->name, array->type);
    struct stmt *point = stmt_like(program->arena, run->block, STMT_POINTER_ASSIGN, 2);

    view->attributes = ATTR_ALLOCATABLE | ATTR_TARGET;
    view->rank = array->rank;
    view->shape = SHAPE_DEFERRED;
    memcpy(view->lower, array->lower, sizeof view->lower);
    memcpy(view->upper, array->upper, sizeof view->upper);
    view->mapping = memcpy(ARENA_NEW(program->arena, struct mapping, 1), &mapping, sizeof mapping);
    point->exprs[0] = expr_variable(program->arena, view);
    point->exprs[1] = expr_variable(program->arena, array);
    g_ptr_array_add(run->block->locals, view);
    g_ptr_array_add(run->block->body, point);
    return view;
}

static const struct expr *use_view(const struct expr *expr, void *user)
{
    const struct run *run = user;
    struct arena *arena = run->tracker->program->arena;

    if (expr->kind == EXPR_INTRINSIC && intrinsic_get(expr->intrinsic)->class == CLASS_INQUIRY)
        return expr;
    if (expr->kind != EXPR_VARIABLE || !expr->symbol->mapping)
        return NULL;
    if (!g_hash_table_contains(run->views, expr->symbol))
        g_hash_table_insert(run->views, expr->symbol, new_view(run, expr->symbol));

    struct symbol *view = g_hash_table_lookup(run->views, expr->symbol);

    return view ? expr_at(arena, expr_variable(arena, view), expr->span) : NULL;
}

static bool use_views(struct stmt *stmt, void *user)
{
    const struct run *run = user;

    for (int i = 0; i < stmt->n_exprs; i++)
        stmt->exprs[i] = expr_rewrite(run->tracker->program->arena, stmt->exprs[i], use_view, user);
    return true;
}

/* Find a statement that may move, make or hand on a distributed array. */
static bool find_barrier(struct stmt *stmt, void *found)
{
    bool is_plain = stmt->kind == STMT_DO || stmt->kind == STMT_IF || stmt->kind == STMT_LOOP ||
                    stmt->kind == STMT_ASSIGN || stmt->kind == STMT_BLOCK ||
                    stmt->kind == STMT_CALL;
    const struct expr *call = stmt_call(stmt);

    for (int i = 0; call && i < call->n_args; i++) {
        const struct symbol *dummy = call->kind == EXPR_CALL && i > 0 ? call_dummy(call, i) : NULL;

        is_plain &= !(dummy && dummy->mapping) &&
                    !(call->kind == EXPR_INTRINSIC && expr_is_mapped(call->args[i]));
    }
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (const struct symbol, local, stmt->locals)
            is_plain &= !local->mapping;
    *(bool *)found |= !is_plain && stmt->kind != STMT_GOTO && stmt->kind != STMT_LABEL;
    return !*(bool *)found;
}

static bool may_join_run(struct stmt *stmt)
{
    bool has_barrier = stmt->kind == STMT_LABEL;

    stmt_walk(stmt, find_barrier, &has_barrier);
    return !has_barrier;
}

/* Move "stmts" to "out", inside a block with their views if they need any. */
static void close_run(const struct tracker *tracker, GPtrArray *stmts, unsigned axes,
                      GPtrArray *out)
{
    struct arena *arena = tracker->program->arena;
    g_autoptr(GHashTable) views = g_hash_table_new(NULL, NULL);

    if (stmts->len == 0)
        return;

    struct run run = {tracker, stmt_like(arena, stmts->pdata[0], STMT_BLOCK, 0),
                      ARENA_NEW(arena, struct template, 1), views};

    *run.template = *tracker->root->mapping->template;
    run.template->spare_axes = 0;
    for (int axis = 0; axis < run.template->rank; axis++)
        run.template->axes[axis].format = axes >> axis & 1 ? DIST_BLOCK : DIST_NONE;
    stmts_walk(stmts, use_views, &run);
    list_move(run.block->locals->len > 0 ? run.block->body : out, stmts, 0);
    if (run.block->locals->len > 0)
        g_ptr_array_add(out, run.block);
}

/* ---- What is known where ---- */

static unsigned follow(const struct tracker *tracker, GPtrArray *stmts, unsigned axes, bool edits);

static unsigned meet(unsigned a, unsigned b)
{
    return a == b ? a : UNKNOWN;
}

static unsigned follow_stmt(const struct tracker *tracker, const struct stmt *stmt, unsigned axes,
                            bool edits)
{
    const struct expr *call = stmt_call(stmt);
    const struct procedure *callee = call ? call_callee(call) : NULL;
    bool makes_root = stmt->kind == STMT_BLOCK ? g_ptr_array_find(stmt->locals, tracker->root, NULL)
                                               : stmt->kind == STMT_ALLOCATE &&
                                                     expr_base(stmt->exprs[0]) == tracker->root;

    if (makes_root)
        axes = distributed_axes(tracker->root->mapping->template);
    if (redistributed_by(stmt) == tracker->root)
        return distributed_axes(call->args[1]->symbol->mapping->template);
    if (callee && callee->body && effects_may_read(tracker->effects, stmt, tracker->root) &&
        !expr_mentions(call, tracker->root))
        return UNKNOWN;
    if (stmt_is_loop(stmt)) {
        axes = meet(axes, follow(tracker, stmt->body, axes, false));
        return edits ? meet(axes, follow(tracker, stmt->body, axes, true)) : axes;
    }
    if (stmt->kind == STMT_IF)
        return meet(follow(tracker, stmt->body, axes, edits),
                    follow(tracker, stmt->orelse, axes, edits));
    return stmt->kind == STMT_BLOCK ? follow(tracker, stmt->body, axes, edits && !stmt->is_fallback)
                                    : axes;
}

static unsigned follow(const struct tracker *tracker, GPtrArray *stmts, unsigned axes, bool edits)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    g_autoptr(GPtrArray) run = g_ptr_array_new();

    list_move(old, stmts, 0);
    FOR_EACH (struct stmt, stmt, old) {
        if (edits && axes != UNKNOWN && may_join_run(stmt) &&
            follow_stmt(tracker, stmt, axes, false) == axes) {
            g_ptr_array_add(run, stmt);
            continue;
        }
        close_run(tracker, run, axes, stmts);
        axes = follow_stmt(tracker, stmt, axes, edits && !(axes == UNKNOWN && may_join_run(stmt)));
        g_ptr_array_add(stmts, stmt);
    }
    close_run(tracker, run, axes, stmts);
    return axes;
}

static bool collect_root(struct stmt *stmt, void *roots)
{
    struct symbol *root = redistributed_by(stmt);

    if (root && !g_ptr_array_find(roots, root, NULL))
        g_ptr_array_add(roots, root);
    return true;
}

void opt_follow_remappings(struct program *program)
{
    struct effects *effects = NULL;

    FOR_EACH (const struct procedure, procedure, program->procedures) {
        g_autoptr(GPtrArray) roots = g_ptr_array_new();

        stmts_walk(procedure->body, collect_root, roots);
        FOR_EACH (const struct symbol, root,
                  roots->len > 0 && !jumps_enter_constructs(procedure->body) ? roots : NULL) {
            effects = effects ? effects : effects_new(program);
            follow(&(struct tracker){program, effects, root}, procedure->body,
                   procedure->is_main ? distributed_axes(root->mapping->template) : UNKNOWN, true);
        }
    }
    if (effects)
        effects_free(effects);
}
