/* From a loop nest in the IR to its scopes and accesses. */
#include "sets/nest.h"

#include "hpf/ir/print.h"
#include "hpf/ir/walk.h"
#include "sets/halt.h"
#include "sets/normalise.h"
#include "sets/ragged.h"
#include "sets/scalars.h"
#include "sets/selection.h"

/* The state of the walk. */
struct scan {
    struct nest *nest;
    struct scope *scope;
    struct stmt *stmt;
};

bool nest_refuse(struct nest *nest, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!nest->obstacle)
        nest->obstacle = arena_own(nest->sets->arena, g_strdup_vprintf(format, args), g_free);
    va_end(args);
    return false;
}

struct affine_space nest_space(const struct nest *nest, const struct scope *scope)
{
    return (struct affine_space){nest->sets, scope->depth, scope->iterators, nest->varying};
}

bool nest_has_fixed_size(const struct nest *nest, const struct symbol *symbol)
{
    const struct affine_space space = nest_space(nest, nest->root);
    bool is_fixed = symbol->shape == SHAPE_EXPLICIT && !(symbol->attributes & ATTR_ALLOCATABLE) &&
                    affine_is_invariant(&space, symbol->type.length);

    for (int a = 0; a < symbol->rank; a++)
        is_fixed = is_fixed && affine_is_invariant(&space, symbol->lower[a]) &&
                   affine_is_invariant(&space, symbol->upper[a]);
    return is_fixed;
}

bool scope_contains(const struct scope *outer, const struct scope *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

struct scope *scope_common(struct scope *a, const struct scope *b)
{
    while (!scope_contains(a, b))
        a = a->parent;
    return a;
}

/* ---- Accesses ---- */

static void scan_value(struct scan *scan, const struct expr *expr);

static bool is_index_in_scope(const struct scope *scope, const struct symbol *symbol)
{
    for (int d = 0; d < scope->depth; d++)
        if (scope->iterators[d] == symbol)
            return true;
    return false;
}

static void record(struct scan *scan, struct access access)
{
    if (g_hash_table_contains(scan->nest->inner_only, expr_base(access.ref)))
        return;

    struct access *kept = ARENA_NEW(scan->nest->sets->arena, struct access, 1);

    *kept = access;
    kept->stmt = scan->stmt;
    kept->symbol = expr_base(access.ref);
    kept->scope = scan->scope;
    kept->index = scan->nest->accesses->len;
    g_ptr_array_add(scan->nest->accesses, kept);
}

/* Record the use of the designator "access.ref", as one of its variable or of an element. */
static void scan_designator(struct scan *scan, struct access access)
{
    const struct expr *ref = access.ref;

    for (int a = 1; a < ref->n_args; a++)
        scan_value(scan, ref->args[a]);
    if (ref->kind == EXPR_VARIABLE && is_index_in_scope(scan->scope, ref->symbol))
        return;
    if (ref->kind == EXPR_VARIABLE ||
        (ref->kind == EXPR_INDEX && ref->rank == 0 && ref->args[0]->kind == EXPR_VARIABLE)) {
        access.is_opaque = access.is_opaque || ref->rank > 0;
        if (ref->rank > 0 && ref->symbol->mapping)
            nest_refuse(scan->nest, "line %d passes on the distributed array '%s'",
                        scan->stmt->span.line, ref->symbol->name);
        record(scan, access);
        return;
    }
    if (ref->kind == EXPR_COMPONENT && (ref->symbol->attributes & ATTR_POINTER))
        nest_refuse(scan->nest, "it goes through the pointer component '%s'", ref->symbol->name);
    access.ref = ref->args[0];
    access.is_opaque = access.is_partial = true;
    scan_designator(scan, access);
}

/* Clocks are local in a partitioned loop. A foreign procedure is, if INDEPENDENT vouches for it. */
static bool may_run_alone(const struct nest *nest, const struct expr *call)
{
    static const enum intrinsic_id clocks[] = {INTRINSIC_SYSTEM_CLOCK, INTRINSIC_CPU_TIME,
                                               INTRINSIC_SECOND, INTRINSIC_ETIME};

    for (size_t c = 0; c < G_N_ELEMENTS(clocks); c++)
        if (expr_is_intrinsic(call, clocks[c]))
            return true;
    if (call->kind == EXPR_CALL && call->args[0]->kind == EXPR_PROCEDURE &&
        !call->args[0]->procedure->body && nest->original->kind == STMT_DO &&
        nest->original->independent &&
        !(effects_of_procedure(nest->effects, call->args[0]->procedure) & EFFECT_MAPPED))
        return true;
    return effects_is_local_call(nest->effects, call);
}

static void scan_call(struct scan *scan, const struct expr *call)
{
    const struct effects *effects = scan->nest->effects;
    const int first = call->kind == EXPR_CALL ? 1 : 0;

    if (!may_run_alone(scan->nest, call))
        nest_refuse(scan->nest, "the call at line %d has side effects or uses distributed data",
                    scan->stmt->span.line);
    g_ptr_array_add(scan->nest->calls, scan->stmt);
    for (int a = first; a < call->n_args; a++) {
        const struct expr *actual = call->args[a];

        if (actual && !expr_base(actual))
            scan_value(scan, actual);
        else if (actual && effects_reads_argument(effects, call, a))
            scan_designator(scan, (struct access){.ref = actual, .is_opaque = true});
    }
    for (int a = first; a < call->n_args; a++)
        if (call->args[a] && expr_base(call->args[a]) && effects_writes_argument(effects, call, a))
            scan_designator(scan, (struct access){.ref = call->args[a],
                                                  .is_write = true,
                                                  .is_partial = call->args[a]->rank > 0,
                                                  .is_opaque = true});
}

static void scan_value(struct scan *scan, const struct expr *expr)
{
    if (!expr)
        return;
    if (expr_base(expr)) {
        scan_designator(scan, (struct access){.ref = expr});
        return;
    }

    const enum intrinsic_class class =
        expr->kind == EXPR_INTRINSIC ? intrinsic_get(expr->intrinsic)->class : CLASS_SCALAR;

    if (expr->kind == EXPR_CALL || class == CLASS_IMPURE || class == CLASS_SUBROUTINE) {
        scan_call(scan, expr);
        return;
    }
    for (int a = class == CLASS_INQUIRY ? 1 : 0; a < expr->n_args; a++)
        scan_value(scan, expr->args[a]);
}

/* ---- Scopes ---- */

static void scan_stmts(struct scan *scan, struct scope *scope, const GPtrArray *stmts);

static struct scope *scope_new(struct nest *nest, enum scope_kind kind, struct scope *parent,
                               struct stmt *stmt)
{
    struct scope *scope = ARENA_NEW(nest->sets->arena, struct scope, 1);

    if (parent)
        *scope = *parent;
    scope->kind = kind;
    scope->id = (int)nest->scopes->len;
    scope->parent = parent;
    scope->stmt = stmt;
    scope->items = arena_list(nest->sets->arena);
    scope->is_else = scope->is_affine = false;
    g_ptr_array_add(nest->scopes, scope);
    return scope;
}

__isl_give isl_set *nest_loop_iterations(const struct affine_space *space, const struct stmt *loop)
{
    const struct expr *step = loop->exprs[3];

    if (step->kind != EXPR_INTEGER || step->integer == 0 ||
        expr_mentions(loop->exprs[1], loop->exprs[0]->symbol) ||
        expr_mentions(loop->exprs[2], loop->exprs[0]->symbol))
        return NULL;

    isl_pw_aff *index = affine_value(space, loop->exprs[0]);
    isl_pw_aff *done = isl_pw_aff_sub(isl_pw_aff_copy(index), affine_value(space, loop->exprs[1]));
    isl_pw_aff *left = isl_pw_aff_sub(affine_value(space, loop->exprs[2]), index);

    if (step->integer < 0) {
        done = isl_pw_aff_neg(done);
        left = isl_pw_aff_neg(left);
    }

    isl_set *on_step = isl_pw_aff_zero_set(isl_pw_aff_mod_val(
        isl_pw_aff_copy(done), isl_val_int_from_si(space->sets->ctx, ABS(step->integer))));

    return isl_set_intersect(
        on_step, isl_set_intersect(isl_pw_aff_nonneg_set(done), isl_pw_aff_nonneg_set(left)));
}

static void restrict_scope(struct nest *nest, struct scope *scope, __isl_take isl_set *constraint)
{
    scope->is_affine = constraint != NULL;
    if (constraint)
        scope->domain = sets_keep_set(nest->sets, isl_set_coalesce(isl_set_intersect(
                                                      isl_set_copy(scope->domain), constraint)));
}

static void scan_loop(struct scan *scan, struct item *item)
{
    struct nest *nest = scan->nest;
    struct stmt *loop = item->stmt;

    if (scan->scope->depth == MAX_LOOP_DEPTH) {
        nest_refuse(nest, "it is more than %d loops deep", MAX_LOOP_DEPTH);
        return;
    }
    for (int e = 1; e < loop->n_exprs; e++)
        scan_value(scan, loop->exprs[e]);
    record(scan, (struct access){.ref = loop->exprs[0], .is_write = true, .is_opaque = true});

    struct scope *body = item->body = scope_new(nest, SCOPE_DO, scan->scope, loop);

    body->iterators[body->depth++] = loop->exprs[0]->symbol;
    body->domain =
        sets_keep_set(nest->sets, isl_set_add_dims(isl_set_copy(body->domain), isl_dim_set, 1));

    const struct affine_space space = nest_space(nest, body);

    restrict_scope(nest, body, nest_loop_iterations(&space, loop));
    scan_stmts(scan, body, loop->body);
}

static struct scope *scan_branch(struct scan *scan, struct stmt *test, bool is_else)
{
    struct scope *branch = scope_new(scan->nest, SCOPE_BRANCH, scan->scope, test);
    const struct affine_space space = nest_space(scan->nest, branch);
    isl_set *condition = affine_condition(&space, test->exprs[0]);

    branch->is_else = is_else;
    restrict_scope(scan->nest, branch, is_else ? isl_set_complement(condition) : condition);
    if (isl_set_is_empty(branch->domain) == isl_bool_true)
        g_ptr_array_set_size(is_else ? test->orelse : test->body, 0);
    scan_stmts(scan, branch, is_else ? test->orelse : test->body);
    return branch;
}

static void add_mark(const struct scan *scan, GPtrArray *marks, const void *what)
{
    struct mark *mark = ARENA_NEW(scan->nest->sets->arena, struct mark, 1);

    *mark = (struct mark){what, scan->scope, scan->nest->accesses->len};
    g_ptr_array_add(marks, mark);
}

/* The variables that size the locals of a block stay in memory, where its declarations find them.
 */
static void scan_sizes(struct scan *scan, const GPtrArray *locals)
{
    FOR_EACH (const struct symbol, local, locals) {
        const struct expr *sizes[2 * MAX_RANK + 1] = {local->type.length};

        memcpy(sizes + 1, local->lower, sizeof local->lower);
        memcpy(sizes + 1 + MAX_RANK, local->upper, sizeof local->upper);
        for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++)
            if (sizes[s] && expr_base(sizes[s]))
                scan_designator(scan, (struct access){.ref = sizes[s], .is_opaque = true});
    }
}

static bool is_inner_only(const struct nest *nest, const struct expr *designator)
{
    return g_hash_table_contains(nest->inner_only, expr_base(designator));
}

static void scan_item(struct scan *scan, struct item *item)
{
    struct stmt *stmt = scan->stmt = item->stmt;

    FOR_EACH (const struct symbol, symbol, stmt->fresh)
        add_mark(scan, scan->nest->undefinings, symbol);
    switch (stmt->kind) {
    case STMT_ASSIGN:
        scan_value(scan, stmt->exprs[1]);
        scan_designator(scan, (struct access){.ref = stmt->exprs[0], .is_write = true});
        break;
    case STMT_CALL:
        scan_value(scan, stmt->exprs[0]);
        break;
    case STMT_DO:
        scan_loop(scan, item);
        break;
    case STMT_IF:
        scan_value(scan, stmt->exprs[0]);
        item->body = scan_branch(scan, stmt, false);
        item->orelse = scan_branch(scan, stmt, true);
        break;
    case STMT_BLOCK:
    case STMT_LOOP:
        scan_sizes(scan, stmt->kind == STMT_BLOCK ? stmt->locals : NULL);
        item->body = scope_new(scan->nest, SCOPE_JUMPS, scan->scope, stmt);
        scan_stmts(scan, item->body, stmt->body);
        break;
    case STMT_LABEL:
    case STMT_GOTO:
        add_mark(scan, stmt->kind == STMT_GOTO ? scan->nest->jumps : scan->nest->labels,
                 stmt->label);
        break;
    default:
        if ((stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE) && !stmt->exprs[1] &&
            is_inner_only(scan->nest, stmt->exprs[0])) {
            for (int e = 0; e < stmt->n_exprs; e++)
                scan_value(scan, stmt->exprs[e]);
            break;
        }
        nest_refuse(scan->nest, "the %s at line %d must run on every rank",
                    stmt->kind == STMT_IO || stmt->kind == STMT_IO_ITEM ? "I/O" : "statement",
                    stmt->span.line);
    }
}

static void scan_stmts(struct scan *scan, struct scope *scope, const GPtrArray *stmts)
{
    struct scope *outer = scan->scope;

    scan->scope = scope;
    FOR_EACH (struct stmt, stmt, stmts) {
        if (scan->nest->obstacle)
            break;

        struct item *item = ARENA_NEW(scan->nest->sets->arena, struct item, 1);

        *item = (struct item){.stmt = stmt, .first_access = scan->nest->accesses->len};
        scan_item(scan, item);
        item->end_access = scan->nest->accesses->len;
        g_ptr_array_add(scope->items, item);
    }
    scan->scope = outer;
}

struct nest *nest_new(const struct surroundings *around, const struct stmt *stmt,
                      enum nest_form form, const GPtrArray *outputs)
{
    struct sets *sets = around->sets;
    struct arena *arena = sets->arena;
    struct nest *nest = ARENA_NEW(arena, struct nest, 1);

    *nest =
        (struct nest){.sets = sets,
                      .program = around->program,
                      .effects = around->effects,
                      .liveness = around->liveness,
                      .live_arrays = around->live_arrays,
                      .form = form,
                      .is_peeled = around->peeled && g_hash_table_contains(around->peeled, stmt),
                      .taken_as_new = arena_list(arena),
                      .outputs = arena_list(arena),
                      .selections = arena_list(arena),
                      .inner_only = arena_table(arena, NULL, NULL),
                      .labels = arena_list(arena),
                      .jumps = arena_list(arena),
                      .undefinings = arena_list(arena),
                      .original = stmt,
                      .scopes = arena_list(arena),
                      .accesses = arena_list(arena),
                      .locals = arena_list(arena),
                      .calls = arena_list(arena),
                      .variables = arena_list(arena),
                      .varying = arena_table(arena, NULL, NULL),
                      .presumed_dead = arena_list(arena),
                      .live_loops = arena_list(arena)};
    nest->root = scope_new(nest, SCOPE_ROOT, NULL, NULL);
    nest->root->domain =
        sets_keep_set(sets, isl_set_universe(isl_space_set_alloc(sets->ctx, 0, 0)));
    nest->root->is_affine = true;

    GPtrArray *stmts = normalise_nest(nest);

    halt_defer(nest, stmts);
    selections_find(nest, stmts, outputs);
    if (form == NEST_UNTIED && scalars_untie(nest, stmts) + ragged_widen(nest, stmts) == 0)
        nest_refuse(nest, "no scalar ties its iterations, and no loop is ragged");
    if (form == NEST_OPAQUE && g_hash_table_size(nest->inner_only) == 0)
        nest_refuse(nest, "no block has locals that change in size");
    scan_stmts(&(struct scan){.nest = nest}, nest->root, stmts);
    return nest;
}

/* ---- Relations ---- */

bool nest_no_jump_avoids(const struct nest *nest, guint from, guint to)
{
    FOR_EACH (const struct mark, label, nest->labels) {
        if (label->index <= from || label->index > to)
            continue;
        FOR_EACH (const struct mark, jump, nest->jumps) {
            if (jump->what == label->what && jump->index <= from)
                return false;
            if (jump->what == label->what)
                to = MAX(to, jump->index);
        }
    }
    return true;
}

__isl_give isl_map *nest_elements(const struct nest *nest, const struct access *access,
                                  unsigned left_out, bool *is_exact)
{
    const struct affine_space space = nest_space(nest, access->scope);
    const struct expr *subscripts[MAX_RANK] = {0};
    int n = 0;

    for (int a = 0; a < access->symbol->rank; a++)
        if (!(left_out >> a & 1))
            subscripts[n++] = access->ref->kind == EXPR_INDEX ? access->ref->args[a + 1] : NULL;
    return isl_map_intersect_domain(affine_relation(&space, n, subscripts, is_exact),
                                    isl_set_copy(access->scope->domain));
}

/* Return { a[i] -> b[j] : i[d] = j[d] for d < n_equal }. */
static __isl_give isl_map *agreeing(const struct scope *a, const struct scope *b, int n_equal)
{
    isl_map *pairs =
        isl_map_from_domain_and_range(isl_set_copy(a->domain), isl_set_copy(b->domain));

    for (int d = 0; d < n_equal; d++)
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    return pairs;
}

__isl_give isl_map *nest_precedes(struct scope *a, const struct scope *b, struct precedence which)
{
    const struct scope *common = scope_common(a, b);
    isl_map *result = agreeing(a, b, common->depth);

    if (!which.is_textual) {
        isl_space *space = isl_map_get_space(result);

        isl_map_free(result);
        result = isl_map_empty(space);
    }
    for (const struct scope *loop = common; loop->depth > which.n_equal; loop = loop->parent) {
        if (loop->kind != SCOPE_DO || (which.trusts_directives && loop->stmt->independent))
            continue;

        const int d = loop->depth - 1;
        const struct expr *step = loop->stmt->exprs[3];
        isl_map *pairs = agreeing(a, b, d);

        if (step->kind == EXPR_INTEGER)
            pairs = (step->integer > 0 ? isl_map_order_lt : isl_map_order_gt)(pairs, isl_dim_in, d,
                                                                              isl_dim_out, d);
        result = isl_map_union(result, pairs);
    }
    return result;
}
