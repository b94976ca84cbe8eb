/* Moving checks up the program, against the flow of control.
 *
 * Each check travels as a form. While that is EXACT, it fails just if the check will, and the check
 * may move there. Past I/O, a jump or a condition on what the loop computes it is only a necessary
 * condition, which can still prove that the check never fails. So loops are left without checks,
 * and consecutive nests with nothing between them.
 */
#include "check/check.h"
#include "check/form.h"
#include "hpf/ir/build.h"
#include "hpf/ir/probe.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/cleanup.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/facts.h"
#include "hpf/opt/jumps.h"
#include "hpf/opt/nest.h"
#include "hpf/opt/substitute.h"
#include "hpf/support/options.h"

enum {
    MAX_TRAVELLERS = 2000, /* at once in one list, so that long lists take linear time */
    MAX_SUBSTITUTIONS = 8,
    MAX_OWN_LOOPS = 8
};

struct traveller {
    const struct stmt *check;
    const struct form *form; /* NULL once it has stopped */
    bool is_exact;
    bool is_tied; /* to its statement, until it can leave the nest that holds both */
    int n_substitutions;
    /* The best place so far. "settled" is NULL if the check is not needed. */
    const struct form *settled;
    const struct stmt *before;
};

struct hoister {
    struct program *program;
    struct arena *arena;
    struct sets *sets;
    struct effects *effects;
    struct changes changes;
    GPtrArray *travellers; /* all of a procedure, the last in the text first */
    struct symbol *indices[MAX_OWN_LOOPS][sizeof(int64_t) + 1];
    bool is_tangled;
};

static GPtrArray *climb_list(struct hoister *h, const GPtrArray *stmts, bool in_nest);

static void drop(struct traveller *t)
{
    t->form = t->settled = NULL;
}

static void arrive(struct traveller *t, const struct stmt *before)
{
    if (t->form && t->is_exact && !t->is_tied) {
        t->settled = t->form;
        t->before = before;
    }
}

static void weaken(struct hoister *h, struct traveller *t, expr_test *test, const void *user)
{
    if (!t->form || !form_has(t->form, test, user))
        return;
    t->form = form_without(h->arena, t->form, test, user);
    t->is_exact = false;
}

/* ---- What stands in the way ---- */

static bool is_changed(const struct expr *expr, const void *changes)
{
    return changes_affect(changes, expr);
}

static bool is_mapped_element(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX && expr_is_mapped(expr);
}

static bool reads_mapped(const struct expr *expr, const void *user G_GNUC_UNUSED)
{
    return expr_contains(expr, is_mapped_element);
}

static bool find_jump(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_GOTO || stmt->kind == STMT_LABEL;
    return true;
}

/* Whether what follows "stmt" may not run, or must not be seen to fail before it. */
static bool is_barrier(const struct hoister *h, struct stmt *stmt, bool in_io)
{
    bool has_jump = false;

    stmt_walk(stmt, find_jump, &has_jump);
    return has_jump || effects_of_stmt(h->effects, stmt) &
                           (EFFECT_STOP | EFFECT_IMPURE | (in_io ? 0 : EFFECT_IO));
}

static bool find_statement_of_io(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_IO || (stmt_call(stmt) && !stmt_is_check(stmt));
    return true;
}

/* The items of one I/O statement are no barrier to each other. */
static bool blocks(const struct hoister *h, struct stmt *stmt)
{
    bool may_start_io = false;

    stmt_walk(stmt, find_statement_of_io, &may_start_io);
    return is_barrier(h, stmt, !may_start_io);
}

static void note_changes(struct hoister *h, const struct stmt *own, const GPtrArray *body,
                         const GPtrArray *orelse)
{
    changes_reset(&h->changes);
    if (own)
        access_visit(h->effects, own, changes_note, &h->changes);
    access_visit_all(h->effects, body, changes_note, &h->changes);
    access_visit_all(h->effects, orelse, changes_note, &h->changes);
}

static void pass_changes(struct hoister *h, const GPtrArray *travellers, bool is_barrier)
{
    FOR_EACH (struct traveller, t, travellers) {
        t->is_exact &= !is_barrier;
        weaken(h, t, is_changed, &h->changes);
    }
}

/* ---- Past a statement ---- */

static bool is_formula(const struct hoister *h, const struct stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && stmt->exprs[0]->kind == EXPR_VARIABLE &&
           stmt->exprs[0]->type.base == TYPE_INTEGER && fact_is_key(stmt->exprs[0]) &&
           g_hash_table_size(h->changes.modes) == 1 && substitute_is_free(stmt->exprs[1]);
}

static void pass_formula(struct hoister *h, struct traveller *t, const struct stmt *assignment)
{
    if (!t->form || !form_has(t->form, is_changed, &h->changes))
        return;
    t->form = ++t->n_substitutions > MAX_SUBSTITUTIONS
                  ? NULL
                  : form_substitute(h->arena, t->form, assignment->exprs[0]->symbol,
                                    assignment->exprs[1]);
}

/* A label may be reached from anywhere in its list. */
static void pass(struct hoister *h, const GPtrArray *travellers, struct stmt *stmt,
                 const GPtrArray *list)
{
    if (travellers->len == 0 || stmt_is_check(stmt))
        return;
    note_changes(h, stmt, stmt->kind == STMT_LABEL ? list : stmt->body, stmt->orelse);
    if (!is_formula(h, stmt))
        pass_changes(h, travellers, blocks(h, stmt));
    else
        FOR_EACH (struct traveller, t, travellers)
            pass_formula(h, t, stmt);
}

/* ---- Out of a construct ---- */

static bool mentions(const struct expr *expr, const void *symbol)
{
    return expr_mentions(expr, symbol);
}

static bool is_countable(const struct stmt *loop)
{
    for (int e = 1; e < loop->n_exprs; e++)
        if (reads_mapped(loop->exprs[e], NULL) ||
            expr_mentions(loop->exprs[e], loop->exprs[0]->symbol))
            return false;
    return loop->exprs[0]->kind == EXPR_VARIABLE && loop->exprs[0]->type.base == TYPE_INTEGER &&
           loop->exprs[0]->type.kind <= (int)sizeof(int64_t);
}

/* Forms share the indices of their loops, by depth and kind, so that equal ones look equal. */
static struct symbol *own_index(struct hoister *h, guint depth, struct type type)
{
    struct symbol **index = &h->indices[depth][type.kind];

    if (!*index)
        *index = symbol_new(h->program, "i", type);
    return *index;
}

/* What the sets cannot say is tried for every iteration, if that frees a nest of its check. */
static void leave_iterations(struct hoister *h, struct traveller *t, const struct stmt *loop,
                             bool in_nest)
{
    const struct symbol *index = expr_base(loop->exprs[0]);
    const guint depth = t->form->loops ? t->form->loops->len : 0;
    const struct form *projected =
        is_countable(loop) ? form_project(h->sets, t->form, loop) : t->form;

    if (!projected) {
        drop(t);
    } else if (projected != t->form) {
        t->form = projected;
    } else if (in_nest && t->is_exact && is_countable(loop) && depth < MAX_OWN_LOOPS) {
        t->form = form_iterate(h->arena, t->form, loop, own_index(h, depth, index->type));
    } else {
        t->is_exact = false;
        weaken(h, t, mentions, index);
    }
    t->is_tied = false;
}

static void leave_loop(struct hoister *h, const GPtrArray *travellers, struct stmt *loop,
                       bool in_nest)
{
    note_changes(h, NULL, loop->body, NULL);
    pass_changes(h, travellers, loop->kind == STMT_LOOP || blocks(h, loop));
    FOR_EACH (struct traveller, t, loop->kind == STMT_DO ? travellers : NULL)
        if (t->form)
            leave_iterations(h, t, loop, in_nest);
}

static void leave_branch(struct hoister *h, const GPtrArray *travellers,
                         const struct expr *condition)
{
    FOR_EACH (struct traveller, t, travellers) {
        if (t->form)
            t->form = form_under(h->arena, t->form, condition);
        weaken(h, t, reads_mapped, NULL);
    }
}

static void leave_block(struct hoister *h, const GPtrArray *travellers, const struct stmt *stmt)
{
    note_changes(h, stmt, NULL, NULL);
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        changes_note(local, NULL, ACCESS_WRITE | ACCESS_RESHAPE, &h->changes);
    pass_changes(h, travellers, false);
}

static struct traveller *set_out(struct hoister *h, const struct stmt *check, bool in_nest)
{
    struct traveller *t = ARENA_NEW(h->arena, struct traveller, 1);
    const struct form *form = form_of(h->arena, check);

    *t = (struct traveller){check, h->is_tangled ? NULL : form, true, in_nest, 0, form, check};
    g_ptr_array_add(h->travellers, t);
    weaken(h, t, reads_mapped, NULL);
    return t;
}

/* The travellers that get from inside "stmt" to just before it, the last in the text first. */
static GPtrArray *climb_out(struct hoister *h, struct stmt *stmt, bool in_nest)
{
    in_nest |= stmt->kind == STMT_DO && (nest_steered_axes(stmt) & STEERS_NEST);

    g_autoptr(GPtrArray) others = climb_list(h, stmt->orelse, in_nest);
    GPtrArray *travellers = climb_list(h, stmt->body, in_nest);

    if (stmt_is_check(stmt)) {
        g_ptr_array_add(travellers, set_out(h, stmt, in_nest));
    } else if (stmt->kind == STMT_IF) {
        leave_branch(h, travellers, stmt->exprs[0]);
        leave_branch(h, others, expr_unary(h->arena, OP_NOT, stmt->exprs[0]));
        list_move(others, travellers, 0);
        list_move(travellers, others, 0);
    } else if (travellers->len > 0 && stmt_is_loop(stmt)) {
        leave_loop(h, travellers, stmt, in_nest);
    } else if (travellers->len > 0) {
        leave_block(h, travellers, stmt);
    }
    return travellers;
}

/* ---- Lists ---- */

/* "earlier" makes needless the later checks that fail only if it does. */
static void join(GPtrArray *travellers, struct traveller *earlier)
{
    if (!earlier->form)
        return;
    FOR_EACH (struct traveller, t, earlier->is_exact ? travellers : NULL)
        if (t->form && form_implies(t->form, earlier->form))
            drop(t);
    g_ptr_array_add(travellers, earlier);
}

static GPtrArray *climb_list(struct hoister *h, const GPtrArray *stmts, bool in_nest)
{
    GPtrArray *travellers = g_ptr_array_new();

    for (guint s = stmts ? stmts->len : 0; s-- > 0;) {
        struct stmt *stmt = stmts->pdata[s];
        g_autoptr(GPtrArray) inner = climb_out(h, stmt, in_nest);
        guint n_left = 0;

        pass(h, travellers, stmt, stmts);
        FOR_EACH (struct traveller, t, inner)
            join(travellers, t);
        FOR_EACH (struct traveller, t, travellers) {
            arrive(t, stmt);
            if (t->form && travellers->len - t_index <= MAX_TRAVELLERS)
                travellers->pdata[n_left++] = t;
        }
        g_ptr_array_set_size(travellers, (int)n_left);
    }
    return travellers;
}

/* ---- Settling ---- */

/* "arrivals" has the new checks before each statement. The old ones go. */
static void settle_list(GHashTable *arrivals, GPtrArray *stmts)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    GPtrArray *fresh = NULL;

    if (stmts)
        list_move(old, stmts, 0);
    FOR_EACH (struct stmt, stmt, old) {
        GPtrArray *checks = g_hash_table_lookup(arrivals, stmt);

        if (checks)
            list_move(stmts, checks, 0);
        if (fresh && stmt->fresh)
            g_ptr_array_extend(fresh, stmt->fresh, NULL, NULL);
        if (fresh)
            stmt->fresh = g_steal_pointer(&fresh);
        if (stmt_is_check(stmt)) {
            fresh = stmt->fresh;
            continue;
        }
        settle_list(arrivals, stmt->body);
        settle_list(arrivals, stmt->orelse);
        g_ptr_array_add(stmts, stmt);
    }
}

static void hoist_in(struct hoister *h, const struct procedure *procedure)
{
    g_autoptr(GHashTable) arrivals = g_hash_table_new(NULL, NULL);

    h->is_tangled = jumps_enter_constructs(procedure->body);
    g_ptr_array_unref(climb_list(h, procedure->body, false));
    while (h->travellers->len > 0) {
        const struct traveller *t = g_ptr_array_steal_index(h->travellers, h->travellers->len - 1);

        if (t->settled)
            g_ptr_array_add(table_list(h->arena, arrivals, t->before),
                            form_stmt(h->program, t->settled, t->check));
    }
    settle_list(arrivals, procedure->body);
}

void check_hoist(struct program *program)
{
    if (!program->options->checks)
        return;

    struct effects *effects = effects_new(program);
    struct hoister h = {.program = program,
                        .arena = program->arena,
                        .sets = sets_new(program->arena),
                        .effects = effects,
                        .changes = {.effects = effects, .modes = edit_table(effects->arena)},
                        .travellers = arena_list(effects->arena)};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (procedure->body)
            hoist_in(&h, procedure);
    effects_free(effects);
    if (program_has_mappings(program))
        cleanup_dead_code(program);
}
