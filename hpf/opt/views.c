/* From uses of distributed components and pointers to VIEWS, plain local arrays that share their
 * elements. A nest gets its views once, with a test that those which it changes are distinct:
 *
 *     u => grid(l)%u;  v => p
 *     if (are_distinct(u, v)) then nest else the same nest, replicated
 */
#include "hpf/ir/build.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/pointers.h"

struct viewer {
    struct program *program;
    const struct effects *effects;
    GHashTable *classes;
};

/* The views of one statement. */
struct wrapping {
    const struct viewer *viewer;
    const struct stmt *nest; /* or NULL, for the statement's own expressions */
    bool takes_pointers;
    struct stmt *block;
    GHashTable *views; /* designator -> its view */
};

static bool is_held(const struct expr *expr)
{
    return (expr->kind == EXPR_COMPONENT ||
            (expr->kind == EXPR_VARIABLE && expr->symbol->attributes & ATTR_POINTER)) &&
           expr->symbol->mapping;
}

/* ---- What can be taken out of a nest ---- */

struct change {
    const struct expr *designator;
    bool is_found;
};

static bool is_in_subscripts(const struct expr *designator, const struct symbol *symbol)
{
    for (; designator->kind != EXPR_VARIABLE; designator = designator->args[0])
        for (int i = 1; i < designator->n_args; i++)
            if (expr_mentions(designator->args[i], symbol))
                return true;
    return false;
}

/* Whether the access may change which array the designator stands for. */
static void find_change(struct symbol *symbol, const struct expr *reference, unsigned mode,
                        void *user)
{
    struct change *change = user;
    const struct expr *array =
        reference && reference->kind == EXPR_INDEX ? reference->args[0] : reference;
    bool holds_arrays = symbol->type.derived || access_is_indirect(symbol);

    if (!(mode & ACCESS_WRITE) || (array && is_held(array) && !(mode & ACCESS_RESHAPE)))
        return;
    change->is_found |=
        is_in_subscripts(change->designator, symbol) || (holds_arrays && mode & ACCESS_RESHAPE) ||
        (symbol->type.derived && !symbol->mapping && (!reference || reference->type.derived));
}

static bool find_jump(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_GOTO;
    return true;
}

struct use {
    const struct expr *designator;
    bool is_found;
};

static bool find_use(const struct expr *expr, void *user)
{
    struct use *use = user;

    use->is_found |= expr_equal(expr, use->designator);
    return !use->is_found;
}

static bool is_mapped_element(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX && expr_whole_array(expr->args[0]) &&
           expr->args[0]->symbol->mapping;
}

/* A test of distributed values chooses elements, and does not guard the existence of an array. */
static bool is_mask(const struct expr *condition)
{
    return expr_contains(condition, is_mapped_element);
}

static bool is_used_always(const GPtrArray *stmts, const struct expr *designator)
{
    struct use use = {designator, false};

    FOR_EACH (const struct stmt, stmt, stmts) {
        bool may_jump = false;

        for (int i = 0; i < stmt->n_exprs; i++)
            expr_walk(stmt->exprs[i], find_use, &use);
        if (use.is_found ||
            ((stmt->kind != STMT_IF || is_mask(stmt->exprs[0])) &&
             (is_used_always(stmt->body, designator) || is_used_always(stmt->orelse, designator))))
            return true;
        stmt_walk((struct stmt *)stmt, find_jump, &may_jump);
        if (may_jump)
            break;
    }
    return false;
}

static bool may_be_missing(const struct expr *expr)
{
    for (int i = 1; expr->kind == EXPR_INDEX && i < expr->n_args; i++)
        if (expr->args[i]->kind != EXPR_INTEGER)
            return true;
    return ((expr->kind == EXPR_VARIABLE || expr->kind == EXPR_COMPONENT) &&
            expr->symbol->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE | ATTR_OPTIONAL));
}

static bool may_leave_nest(const struct wrapping *wrapping, const struct expr *designator)
{
    struct change change = {designator, false};
    g_autoptr(GPtrArray) nest = g_ptr_array_new();
    bool is_safe = designator->kind == EXPR_VARIABLE
                       ? !(designator->symbol->attributes & ATTR_OPTIONAL)
                       : !expr_contains(designator->args[0], may_be_missing);

    g_ptr_array_add(nest, (void *)wrapping->nest);
    access_visit_all(wrapping->viewer->effects, nest, find_change, &change);
    return !change.is_found && (is_safe || is_used_always(nest, designator)) &&
           !(designator->kind == EXPR_COMPONENT && expr_contains(designator->args[0], is_held));
}

/* ---- Views ---- */

static void allocate_on_first_use(const struct wrapping *wrapping, const struct expr *component)
{
    struct arena *arena = wrapping->viewer->program->arena;
    struct stmt *test = stmt_like(arena, wrapping->block, STMT_IF, 1);
    struct stmt *allocate =
        stmt_like(arena, wrapping->block, STMT_ALLOCATE, 2 + 2 * component->rank);

    test->exprs[0] = expr_unary(
        arena, OP_NOT, expr_intrinsic(arena, INTRINSIC_ALLOCATED, TYPE_BOOL, 1, &component));
    allocate->exprs[0] = component;
    for (int axis = 0; axis < component->rank; axis++) {
        allocate->exprs[2 + 2 * axis] = component->symbol->lower[axis];
        allocate->exprs[3 + 2 * axis] = component->symbol->upper[axis];
    }
    g_ptr_array_add(test->body, allocate);
    g_ptr_array_add(wrapping->block->body, test);
}

static void prepare(const struct wrapping *wrapping, const struct expr *designator)
{
    if (designator->kind == EXPR_COMPONENT && designator->symbol->attributes & ATTR_TEMPORARY)
        allocate_on_first_use(wrapping, designator);
}

static const struct expr *add_view(struct wrapping *wrapping, const struct expr *designator)
{
    struct program *program = wrapping->viewer->program;
    const struct symbol *held = designator->symbol;
    struct symbol *view = symbol_new(program, held->name, designator->type);
    struct stmt *point = stmt_like(program->arena, wrapping->block, STMT_POINTER_ASSIGN, 2);

    view->span = wrapping->block->span;
    view->attributes = ATTR_ALLOCATABLE | ATTR_TARGET;
    view->rank = held->rank;
    view->shape = SHAPE_DEFERRED;
    memcpy(view->lower, held->lower, sizeof view->lower);
    memcpy(view->upper, held->upper, sizeof view->upper);
    view->mapping = ARENA_NEW(program->arena, struct mapping, 1);
    *view->mapping = mapping_with_formats(program->arena, view, held->mapping);
    view->mapping->is_fixed = true;
    point->exprs[0] = expr_variable(program->arena, view);
    point->exprs[1] = designator;
    prepare(wrapping, designator);
    g_ptr_array_add(wrapping->block->locals, view);
    g_ptr_array_add(wrapping->block->body, point);
    g_hash_table_insert(wrapping->viewer->classes, view,
                        g_hash_table_lookup(wrapping->viewer->classes, held));
    return point->exprs[0];
}

static const struct expr *use_view(const struct expr *expr, void *user);

static const struct expr *rewritten(struct wrapping *wrapping, const struct expr *expr)
{
    return expr_rewrite(wrapping->viewer->program->arena, expr, use_view, wrapping);
}

/* A pointer or an allocatable itself, or a block of one, with views only in its subscripts. */
static const struct expr *kept(struct wrapping *wrapping, const struct expr *expr)
{
    const struct expr *args[MAX_RANK + 1];

    if (!expr || !expr_base(expr) || (expr->kind != EXPR_INDEX && !is_held(expr)) ||
        (expr->kind == EXPR_INDEX && !is_held(expr->args[0])))
        return rewritten(wrapping, expr);
    for (int i = 0; i < expr->n_args; i++)
        args[i] = (i == 0 && expr->kind == EXPR_INDEX ? kept : rewritten)(wrapping, expr->args[i]);
    expr = expr->n_args > 0 ? expr_rebuild(wrapping->viewer->program->arena, expr, args) : expr;
    if (is_held(expr) && !wrapping->nest)
        prepare(wrapping, expr);
    return expr;
}

static bool takes_holder(const struct wrapping *wrapping, const struct expr *call, int position)
{
    if (call->kind == EXPR_CALL) {
        const struct symbol *dummy = position > 0 ? call_dummy(call, position) : NULL;

        return dummy && dummy->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE);
    }
    if (call->intrinsic == INTRINSIC_LBOUND || call->intrinsic == INTRINSIC_UBOUND)
        return position == 0 && !wrapping->nest;
    return call->intrinsic == INTRINSIC_ALLOCATED || call->intrinsic == INTRINSIC_ASSOCIATED ||
           call->intrinsic == INTRINSIC_MOVE_ALLOC || call->intrinsic == INTRINSIC_PRESENT;
}

static const struct expr *use_view(const struct expr *expr, void *user)
{
    struct wrapping *wrapping = user;
    struct arena *arena = wrapping->viewer->program->arena;

    if (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC) {
        g_autofree const struct expr **args = g_new(const struct expr *, expr->n_args + 1);

        for (int i = 0; i < expr->n_args; i++)
            args[i] = (takes_holder(wrapping, expr, i) ? kept : rewritten)(wrapping, expr->args[i]);
        return expr_rebuild(arena, expr, args);
    }
    if (!is_held(expr) || (expr->kind == EXPR_VARIABLE && !wrapping->takes_pointers))
        return NULL;
    if (!g_hash_table_contains(wrapping->views, expr)) {
        const struct expr *view = NULL;

        if (!wrapping->nest && expr->kind == EXPR_COMPONENT)
            view = add_view(
                wrapping, expr_component(arena, rewritten(wrapping, expr->args[0]), expr->symbol));
        else if (wrapping->nest ? may_leave_nest(wrapping, expr)
                                : !(expr->symbol->attributes & ATTR_OPTIONAL))
            view = add_view(wrapping, expr);
        g_hash_table_insert(wrapping->views, (void *)expr, (void *)view);
    }
    return g_hash_table_lookup(wrapping->views, expr);
}

static bool rewrite_own(struct stmt *stmt, void *user)
{
    bool names_holder = stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_DEALLOCATE ||
                        stmt->kind == STMT_POINTER_ASSIGN;

    for (int i = 0; i < stmt->n_exprs; i++) {
        bool is_holder = names_holder && (i == 0 || (i == 1 && stmt->kind == STMT_POINTER_ASSIGN));

        stmt->exprs[i] = (is_holder ? kept : rewritten)(user, stmt->exprs[i]);
    }
    return true;
}

/* ---- Nests ---- */

struct uses {
    const struct viewer *viewer;
    GPtrArray *arrays;
    GHashTable *written;
};

static void note_use(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                     unsigned mode, void *user)
{
    struct uses *uses = user;

    if (!g_hash_table_contains(uses->viewer->classes, symbol) ||
        symbol->attributes & (ATTR_POINTER | ATTR_OPTIONAL) ||
        !(mode & (ACCESS_READ | ACCESS_WRITE)))
        return;
    if (!g_ptr_array_find(uses->arrays, symbol, NULL))
        g_ptr_array_add(uses->arrays, symbol);
    if (mode & ACCESS_WRITE)
        g_hash_table_add(uses->written, symbol);
}

/* Holds if no view shares elements with another array of the nest, where either is changed. */
static const struct expr *distinctness(const struct wrapping *wrapping, struct stmt *nest)
{
    const struct viewer *viewer = wrapping->viewer;
    struct arena *arena = viewer->program->arena;
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    g_autoptr(GPtrArray) stmts = g_ptr_array_new();
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    const struct expr *test = expr_logical(arena, true);

    g_ptr_array_add(stmts, nest);
    access_visit_all(viewer->effects, stmts, note_use, &(struct uses){viewer, arrays, written});
    FOR_EACH (struct symbol, view, wrapping->block->locals)
        FOR_EACH (struct symbol, other, arrays)
            if (other->id < view->id &&
                g_hash_table_lookup(viewer->classes, view) ==
                    g_hash_table_lookup(viewer->classes, other) &&
                (g_hash_table_contains(written, view) || g_hash_table_contains(written, other)))
                test = expr_binary(
                    arena, OP_AND, test,
                    expr_intrinsic(arena, INTRINSIC_ARE_DISTINCT, TYPE_BOOL, 2,
                                   EXPRS(expr_variable(arena, view), expr_variable(arena, other))));
    return test;
}

static struct stmt *guarded(const struct wrapping *wrapping, struct stmt *nest)
{
    struct program *program = wrapping->viewer->program;
    const struct expr *test = distinctness(wrapping, nest);

    if (test->kind == EXPR_LOGICAL)
        return nest;

    struct stmt *guard = stmt_like(program->arena, nest, STMT_IF, 1);
    struct stmt *safe = stmt_like(program->arena, nest, STMT_BLOCK, 0);

    guard->exprs[0] = test;
    safe->is_fallback = safe->is_guarded = true;
    g_ptr_array_add(safe->body, stmt_copy(program, nest, NULL, NULL));
    g_ptr_array_add(guard->body, nest);
    g_ptr_array_add(guard->orelse, safe);
    return guard;
}

static bool find_steered(const struct expr *expr, void *user)
{
    struct use *use = user;

    for (int i = 1; is_mapped_element(expr) && i < expr->n_args; i++)
        use->is_found |= expr_mentions(expr->args[i], use->designator->symbol);
    return !use->is_found;
}

/* Whether the index of a loop subscripts a distributed array. */
static bool is_nest(const struct stmt *stmt)
{
    struct use use = {stmt->kind == STMT_DO ? stmt->exprs[0] : NULL, false};

    if (use.designator)
        stmt_walk_exprs(stmt, find_steered, &use);
    return use.is_found;
}

static void wrap_nests(const struct viewer *viewer, GPtrArray *stmts);

static struct stmt *wrap(const struct viewer *viewer, struct stmt *stmt, bool as_nest)
{
    g_autoptr(GHashTable) views = g_hash_table_new(expr_hash, expr_equal);
    const struct expr *call = stmt_call(stmt);
    struct wrapping wrapping = {viewer, as_nest ? stmt : NULL,
                                as_nest || (call && call->kind == EXPR_CALL),
                                stmt_like(viewer->program->arena, stmt, STMT_BLOCK, 0), views};
    struct stmt *own = as_nest ? stmt_copy(viewer->program, stmt, NULL, NULL) : stmt;

    if (as_nest)
        stmt_walk(own, rewrite_own, &wrapping);
    else
        rewrite_own(own, &wrapping);

    bool has_views = wrapping.block->body->len > 0;

    if (has_views)
        g_ptr_array_add(wrapping.block->body, as_nest ? guarded(&wrapping, own) : own);
    if (as_nest)
        wrap_nests(viewer, (has_views ? own : stmt)->body);
    return has_views ? wrapping.block : stmt;
}

static void wrap_nests(const struct viewer *viewer, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        if (is_nest(stmt)) {
            stmts->pdata[stmt_index] = wrap(viewer, stmt, true);
        } else {
            wrap_nests(viewer, stmt->body);
            wrap_nests(viewer, stmt->orelse);
        }
    }
}

static void wrap_statement(struct stmt *stmt, GPtrArray *out, void *viewer)
{
    bool is_view =
        stmt->kind == STMT_POINTER_ASSIGN && stmt->exprs[0]->symbol->attributes & ATTR_ALLOCATABLE;

    g_ptr_array_add(out, is_view ? stmt : wrap(viewer, stmt, false));
}

void views_insert(struct program *program, GHashTable *classes)
{
    struct effects *effects = effects_new(program);
    struct viewer viewer = {program, effects, classes};

    FOR_EACH (const struct procedure, procedure, program->procedures) {
        wrap_nests(&viewer, procedure->body);
        stmts_expand(procedure->body, wrap_statement, &viewer);
    }
    effects_free(effects);
}
