/* One version of an irregular nest: its statements, with the grid loops cut to a piece, views in
 * place of the mapped arrays, and local copies of the scalars.
 */
#include "codegen/kernel/irregular.h"

#include "codegen/kernel/executor.h"
#include "codegen/kernel/innermost.h"
#include "codegen/kernel/partial.h"
#include "codegen/kernel/tally.h"
#include "cp/place.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"
#include "sets/selection.h"

struct version {
    struct emitter *emitter;
    struct arena *arena;
    const struct irregular *irregular;
    const struct limits *limits;
    const struct c_expr *stint;
    const struct inspector *inspector;
    bool is_packed;

    struct c_block *before, *after;
    GHashTable *views;  /* struct aligned or struct symbol -> the struct expr that names a view */
    GHashTable *marks;  /* "accessor array" -> the same */
    GHashTable *locals; /* struct symbol -> the struct expr that stands for it */
    GHashTable *copies; /* the same for the elements that an inspector must not change */
};

static const struct c_expr *declare(const struct version *v, const char *type,
                                    const struct symbol *symbol, const struct c_expr *value)
{
    return c_declare(v->before, type, emit_name(v->emitter, symbol), value);
}

static const struct expr *constant(const struct version *v, const char *name,
                                   const struct c_expr *value)
{
    struct symbol *symbol = symbol_new(v->emitter->program, name, TYPE_INT8);

    declare(v, "const int64_t", symbol, value);
    return expr_variable(v->arena, symbol);
}

/* ---- Views ---- */

static struct symbol *view_new(const struct version *v, const char *name, struct type type,
                               int rank)
{
    struct symbol *view = symbol_new(v->emitter->program, name, type);

    view->storage = STORAGE_VIEW;
    view->shape = SHAPE_DEFERRED;
    view->rank = rank;
    return view;
}

/* "source" is a struct rt_view, or with an accessor a struct rt_reach. */
static const struct expr *declare_view(const struct version *v, const struct symbol *array,
                                       struct type type, const char *accessor,
                                       const struct c_expr *source)
{
    struct symbol *view = view_new(v, array->name, type, array->rank);
    const struct c_expr *strides = c_member(accessor ? c_member(source, "view") : source, "stride");

    for (int a = 0; a < view->rank; a++)
        view->strides[a] = a == place_contiguous_axis(array)
                               ? expr_integer(v->arena, TYPE_INT8, 1)
                               : constant(v, arena_printf(v->arena, "%s_s%d", view->name, a + 1),
                                          c_index(strides, c_int(v->arena, a)));
    view->accessor = accessor;
    if (accessor)
        declare(v, "const struct rt_reach", view, source);
    else
        declare(v, arena_printf(v->arena, "%s *const", emit_type(v->emitter, type)), view,
                c_member(source, "base"));
    return expr_variable(v->arena, view);
}

static const struct expr *aligned_view(const struct version *v, const struct aligned *aligned)
{
    const struct c_expr *views = c_arrow(c_arrow(v->stint, "piece"), "views");
    guint index = 0;

    g_ptr_array_find(v->irregular->aligned, aligned, &index);
    return declare_view(v, aligned->array, aligned->array->type, NULL,
                        c_index(views, c_int(v->arena, index)));
}

static const struct indirect *find_reach(const struct version *v, const struct symbol *array,
                                         const struct c_expr **reach)
{
    FOR_EACH (const struct indirect, indirect, v->irregular->indirects) {
        *reach = c_index(c_arrow(v->stint, "reaches"), c_int(v->arena, indirect_index));
        if (indirect->variable->symbol == array)
            return indirect;
    }
    g_assert_not_reached();
}

static const struct expr *indirect_view(const struct version *v, const struct symbol *array)
{
    const struct c_expr *reach = NULL;
    const struct indirect *indirect = find_reach(v, array, &reach);

    if (indirect->treatment >= TREAT_STORE) {
        const struct expr *view = declare_view(v, array, array->type, "rt_store", reach);

        if (indirect->treatment == TREAT_TALLY)
            tally_indirect(v->emitter, view->symbol, indirect->variable->op);
        return view;
    }
    if (v->is_packed && indirect->inspectors)
        return declare_view(v, array, array->type, "rt_locate", reach);
    return declare_view(v, array, array->type, NULL, c_member(reach, "view"));
}

static const struct expr *view_for(const struct version *v, const struct expr *ref)
{
    struct aligned *aligned = g_hash_table_lookup(v->irregular->aligned_of, ref);
    void *key = aligned ? (void *)aligned : expr_base(ref);

    if (!g_hash_table_contains(v->views, key))
        g_hash_table_insert(v->views, key,
                            (void *)(aligned ? aligned_view(v, aligned) : indirect_view(v, key)));
    return g_hash_table_lookup(v->views, key);
}

/* ---- Scalars ---- */

static const struct variable *variable_of(const struct nest *nest, const struct symbol *symbol)
{
    FOR_EACH (const struct variable, variable, nest->variables)
        if (variable->symbol == symbol)
            return variable;
    return NULL;
}

/* What stands for a variable that is not mapped. A copy cannot be changed through any pointer. */
static const struct expr *local_for(const struct version *v, const struct expr *outer)
{
    const struct nest *nest = v->irregular->nest;
    const struct symbol *symbol = outer->symbol;
    const struct variable *variable = variable_of(nest, symbol);

    if (g_ptr_array_find(nest->locals, symbol, NULL) && !selection_of(nest, symbol)) {
        emit_local(v->emitter, v->before, symbol);
        return outer;
    }
    if (!variable || tally_takes(v->emitter, symbol) || symbol->rank > 0 ||
        symbol->type.base >= TYPE_CHARACTER ||
        symbol->attributes &
            (ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE | ATTR_VOLATILE | ATTR_PROCEDURE))
        return outer;

    struct symbol *local = symbol_new(v->emitter->program, symbol->name, symbol->type);
    const struct c_expr *name = declare(v, emit_type(v->emitter, symbol->type), local,
                                        emit_expr(v->emitter, v->before, outer));

    if (variable->role == ROLE_REDUCTION || variable->role == ROLE_CARRIED)
        emit_store(v->emitter, v->after, outer, name);
    return expr_variable(v->arena, local);
}

static const struct expr *localise(const struct expr *expr, void *user);

static const struct expr *element_in(struct version *v, const struct expr *view,
                                     const struct expr *ref)
{
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 1; a < ref->n_args; a++)
        subscripts[a - 1] = expr_rewrite(v->arena, ref->args[a], localise, v);
    return expr_index(v->arena, view, subscripts);
}

static const struct expr *localise(const struct expr *expr, void *user)
{
    struct version *v = user;

    if (g_hash_table_contains(v->copies, expr))
        return g_hash_table_lookup(v->copies, expr);
    if (expr->kind == EXPR_INDEX && expr->rank == 0 && expr->args[0]->kind == EXPR_VARIABLE &&
        expr->args[0]->symbol->mapping)
        return element_in(v, view_for(v, expr), expr);
    if (expr->kind != EXPR_VARIABLE)
        return NULL;
    if (!g_hash_table_contains(v->locals, expr->symbol))
        g_hash_table_insert(v->locals, expr->symbol, (void *)local_for(v, expr));
    return g_hash_table_lookup(v->locals, expr->symbol);
}

/* ---- Statements ---- */

/* A statement that applies "accessor" to the element. */
static struct stmt *touch(struct version *v, const struct access *access, const char *accessor)
{
    const struct type flag = {.base = TYPE_INTEGER, .kind = 1};
    char *key = arena_printf(v->arena, "%s %d", accessor, access->symbol->id);
    const struct c_expr *reach = NULL;

    find_reach(v, access->symbol, &reach);
    if (!g_hash_table_contains(v->marks, key))
        g_hash_table_insert(v->marks, key,
                            (void *)declare_view(v, access->symbol, flag, accessor, reach));
    return stmt_assign(v->arena, access->stmt->span,
                       element_in(v, g_hash_table_lookup(v->marks, key), access->ref),
                       expr_integer(v->arena, flag, 1));
}

static struct stmt *mark(struct version *v, const struct access *access)
{
    if (v->inspector == v->irregular->inspection->scout)
        return touch(v, access, "rt_scout");
    return touch(v, access, access->is_write ? "rt_mark_written" : "rt_mark_read");
}

/* Prefetches for the indirect vectors that a loop reads from end to end. */
static GPtrArray *stream_hints(struct version *v, const struct item *loop)
{
    GPtrArray *hints = arena_list(v->arena);

    for (guint a = loop->first_access; a < loop->end_access; a++) {
        const struct access *access = v->irregular->nest->accesses->pdata[a];

        if (irregular_indirect_of(v->irregular, access) && access->symbol->rank == 1 &&
            access->scope == loop->body && expr_equal(access->ref->args[1], loop->stmt->exprs[0]))
            g_ptr_array_add(hints, touch(v, access, "rt_stream"));
    }
    return hints;
}

static void cut_to_piece(const struct version *v, const struct scope *scope, struct stmt *loop)
{
    const struct limits *limits = &v->limits[scope->id];
    const struct expr *first = limits->first, *last = limits->last;

    for (int g = 0; g < v->irregular->rank; g++) {
        if (v->irregular->loops[g] != scope)
            continue;

        const struct c_expr *box = c_arrow(c_arrow(v->stint, "piece"), "box");
        const int64_t step = loop->exprs[3]->integer;
        const struct c_expr *start =
            c_index(c_member(box, step > 0 ? "lo" : "hi"), c_int(v->arena, g));

        if (ABS(step) > 1)
            start = c_call(v->arena, "rt_first_within", emit_expr(v->emitter, v->before, first),
                           c_int(v->arena, step), start);
        first = constant(v, "from", start);
        last =
            constant(v, "to", c_index(c_member(box, step > 0 ? "hi" : "lo"), c_int(v->arena, g)));
    }
    loop->exprs[1] = expr_convert(v->arena, loop->exprs[0]->type, first);
    loop->exprs[2] = expr_convert(v->arena, loop->exprs[0]->type, last);
}

/* A number that rises from each iteration of the loops around "scope" to the next. */
static const struct expr *iteration_number(struct version *v, const struct scope *scope)
{
    struct arena *arena = v->arena;

    if (!scope->parent)
        return expr_integer(arena, TYPE_INT8, 0);
    if (scope->kind != SCOPE_DO)
        return iteration_number(v, scope->parent);

    const struct limits *limits = &v->limits[scope->id];
    const struct expr *index = localise(scope->stmt->exprs[0], v);
    const struct expr *done = expr_binary(arena, OP_SUBTRACT, index, limits->first);
    const struct expr *all = expr_binary(arena, OP_SUBTRACT, limits->last, limits->first);

    if (scope->stmt->exprs[3]->integer < 0) {
        done = expr_unary(arena, OP_NEGATE, done);
        all = expr_unary(arena, OP_NEGATE, all);
    }
    return expr_binary(arena, OP_ADD, done,
                       expr_binary(arena, OP_MULTIPLY, iteration_number(v, scope->parent),
                                   expr_offset(arena, all, 1)));
}

static void count_iterations(struct version *v, GPtrArray *stmts)
{
    const struct expr *zero = expr_integer(v->arena, TYPE_INT8, 0);
    const struct scope *inner = v->irregular->inner;

    FOR_EACH (const struct indirect, indirect, v->inspector ? NULL : v->irregular->indirects) {
        if (indirect->treatment != TREAT_STORE_IN_ORDER)
            continue;

        struct symbol *counter = view_new(v, "iteration", TYPE_INT8, 1);

        counter->strides[0] = expr_integer(v->arena, TYPE_INT8, 1);
        declare(v, "int64_t *const", counter, c_arrow(v->stint, "iteration"));
        g_ptr_array_add(stmts,
                        stmt_assign(v->arena, inner->stmt->span,
                                    expr_index(v->arena, expr_variable(v->arena, counter), &zero),
                                    iteration_number(v, inner)));
        return;
    }
}

static void copy_written_elements(struct version *v, GPtrArray *stmts)
{
    FOR_EACH (const struct access, write, v->inspector ? v->irregular->nest->accesses : NULL) {
        if (!write->is_write || !write->symbol->mapping ||
            !g_hash_table_contains(v->inspector->reads, write) ||
            g_hash_table_contains(v->copies, write->ref))
            continue;

        struct symbol *local =
            symbol_new(v->emitter->program, write->symbol->name, write->ref->type);
        const struct expr *copy = expr_variable(v->arena, local);

        emit_local(v->emitter, v->before, local);
        g_ptr_array_add(stmts,
                        stmt_assign(v->arena, write->stmt->span, copy, localise(write->ref, v)));
        g_hash_table_insert(v->copies, (void *)write->ref, (void *)copy);
    }
}

/* What stands for the reduced variables, or NULL if the order of the iterations matters. */
static GPtrArray *find_reduced(const struct version *v)
{
    const struct irregular *irregular = v->irregular;
    GPtrArray *reduced = arena_list(v->arena);

    FOR_EACH (const struct variable, variable, irregular->nest->variables) {
        const struct expr *local = g_hash_table_lookup(v->locals, variable->symbol);

        if (variable->selection || (variable->role == ROLE_PRIVATE && variable->symbol->rank > 0))
            return NULL;
        if (variable->role == ROLE_REDUCTION && local)
            g_ptr_array_add(reduced, local->symbol);
    }
    FOR_EACH (const struct indirect, indirect, irregular->indirects) {
        const struct expr *view = g_hash_table_lookup(v->views, indirect->variable->symbol);

        if (indirect->treatment == TREAT_STORE_IN_ORDER)
            return NULL;
        if ((indirect->treatment == TREAT_ACCUMULATE || indirect->treatment == TREAT_TALLY) && view)
            g_ptr_array_add(reduced, view->symbol);
    }
    return reduced;
}

static void offer_to_vectors(const struct version *v, const struct scope *scope, struct stmt *loop)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    GPtrArray *reduced = innermost_fits(v->irregular, scope, running) ? find_reduced(v) : NULL;

    if (!reduced)
        return;
    FOR_EACH (const struct symbol, symbol, running)
        g_ptr_array_add(reduced,
                        ((const struct expr *)g_hash_table_lookup(v->locals, symbol))->symbol);
    executor_offer(v->arena, loop, reduced);
}

static GPtrArray *stmts_of(struct version *v, const struct scope *scope);

static struct stmt *stmt_of(struct version *v, const struct item *item)
{
    struct stmt *stmt = ARENA_NEW(v->arena, struct stmt, 1);
    const bool is_settled = item->body && v->limits[item->body->id].first;

    *stmt = *item->stmt;
    stmt->exprs = ARENA_NEW(v->arena, const struct expr *, stmt->n_exprs);
    for (int e = 0; e < stmt->n_exprs; e++)
        if (!is_settled || (e != 1 && e != 2))
            stmt->exprs[e] = expr_rewrite(v->arena, item->stmt->exprs[e], localise, v);
    if (is_settled)
        cut_to_piece(v, item->body, stmt);
    if (item->body)
        stmt->body = stmts_of(v, item->body);
    if (item->orelse)
        stmt->orelse = stmts_of(v, item->orelse);
    if (stmt->kind == STMT_DO && !item->body->is_affine && !is_settled && !v->inspector &&
        !v->irregular->nest->is_serial && partial_sums_fit(stmt))
        return partial_sums(v->emitter->program, stmt, stream_hints(v, item));
    if (stmt->kind == STMT_DO && item->body && !v->inspector &&
        v->emitter->program->options->vectorise)
        offer_to_vectors(v, item->body, stmt);
    return stmt;
}

static GPtrArray *stmts_of(struct version *v, const struct scope *scope)
{
    GPtrArray *stmts = arena_list(v->arena);

    if (scope == v->irregular->inner) {
        count_iterations(v, stmts);
        copy_written_elements(v, stmts);
    }
    FOR_EACH (const struct item, item, scope->items) {
        const struct inspector *inspector = v->inspector;

        FOR_EACH (const struct access, access,
                  inspector ? g_hash_table_lookup(inspector->marks, item->stmt) : NULL)
            g_ptr_array_add(stmts, mark(v, access));
        if (!inspector || g_hash_table_contains(inspector->stmts, item->stmt))
            g_ptr_array_add(stmts, stmt_of(v, item));
    }
    return stmts;
}

void stint_emit(struct emitter *emitter, struct c_block *block, const struct irregular *irregular,
                const struct limits *limits, const struct c_expr *stint,
                const struct inspector *inspector, bool is_packed)
{
    struct arena *arena = emitter->arena;
    struct version v = {emitter,
                        arena,
                        irregular,
                        limits,
                        stint,
                        inspector,
                        is_packed,
                        .before = block,
                        .after = c_block_new(arena),
                        .views = arena_table(arena, NULL, NULL),
                        .marks = arena_table(arena, g_str_hash, g_str_equal),
                        .locals = arena_table(arena, NULL, NULL),
                        .copies = arena_table(arena, expr_hash, expr_equal)};

    const GPtrArray *stmts = stmts_of(&v, irregular->nest->root);

    /* Each version has labels of its own. */
    FOR_EACH (const struct stmt, stmt, stmts)
        emit_stmt(emitter, block, stmt_copy(emitter->program, stmt, NULL, NULL));
    c_append(block, v.after);
}
