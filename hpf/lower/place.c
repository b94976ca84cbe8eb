/* The pass that distributes temporaries, once inlining has shown what they are computed from.
 *
 * A temporary that a loop across ranks fills lies with an array of that loop, or else in blocks of
 * its own. So does a procedure's unmapped work array of the same rank. One that belongs to a single
 * iteration of such a loop is left to cp/, which makes it private.
 *
 * The same walk answers each IS_MAPPED and IS_DISTRIBUTED, in the order of the statements.
 */
#include "hpf/lower/lower.h"
#include "hpf/lower/lowerer.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"

struct placer {
    struct lowerer *lowerer;
    GHashTable *pinned; /* the set of the arrays that must stay in one piece of memory */
    GHashTable *blocks; /* an array that may be distributed -> its block */
    GPtrArray *loops;   /* around the statement, outermost first */
};

/* ---- Which arrays may be distributed ---- */

static bool pin_actuals(const struct expr *expr, void *pinned)
{
    const bool takes_address = expr->kind == EXPR_CALL || expr_is_intrinsic(expr, INTRINSIC_LOC) ||
                               expr_is_intrinsic(expr, INTRINSIC_TRANSFER);

    for (int i = 0; takes_address && i < expr->n_args; i++)
        if (expr->args[i] && expr_base(expr->args[i]))
            g_hash_table_add(pinned, expr_base(expr->args[i]));
    return true;
}

static bool pin_locals(struct stmt *stmt, void *pinned)
{
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        g_hash_table_add(pinned, local);
    return true;
}

struct scratch_search {
    const struct symbol *index;
    GHashTable *pinned;
};

/* All iterations of an independent loop assign these elements, so each needs its own. */
static bool pin_scratch(struct stmt *stmt, void *user)
{
    const struct scratch_search *search = user;
    struct symbol *array = stmt->kind == STMT_ASSIGN ? expr_base(stmt->exprs[0]) : NULL;

    if (array && !(array->attributes & ATTR_TEMPORARY) &&
        !expr_mentions(stmt->exprs[0], search->index))
        g_hash_table_add(search->pinned, array);
    return true;
}

static bool pin(struct stmt *stmt, void *pinned)
{
    const bool takes_whole = stmt->kind == STMT_POINTER_ASSIGN || stmt->kind == STMT_IO ||
                             (stmt->kind == STMT_ASSIGN && stmt->exprs[0]->rank > 0);

    /* The safe path of an inlined call copies whatever is distributed. */
    if (stmt->kind == STMT_BLOCK && stmt->is_guarded) {
        stmt_walk(stmt, pin_locals, pinned);
        return false;
    }
    if (stmt->kind == STMT_DO && stmt->independent)
        stmt_walk(stmt, pin_scratch, &(struct scratch_search){stmt->exprs[0]->symbol, pinned});
    if (stmt->kind == STMT_BLOCK && stmt->is_fallback)
        stmt_walk_exprs(stmt, expr_collect_symbols, pinned);
    for (int i = 0; i < stmt->n_exprs; i++)
        expr_walk(stmt->exprs[i], takes_whole ? expr_collect_symbols : pin_actuals, pinned);
    return true;
}

static bool crosses_ranks(const struct stmt *loop)
{
    return nest_steered_axes(loop) & STEERS_DISTRIBUTED;
}

/* Whether a section is one that each iteration of a loop across ranks has for itself. */
static bool is_of_one_iteration(const struct placer *p, const struct expr *section)
{
    FOR_EACH (const struct stmt, loop, p->loops) {
        bool selects = loop->independent != NULL;

        for (int i = 1; section->kind == EXPR_INDEX && i < section->n_args; i++)
            selects |= section->args[i]->rank == 0 &&
                       expr_mentions(section->args[i], loop->exprs[0]->symbol);
        if (selects && crosses_ranks(loop))
            return true;
    }
    return false;
}

static bool is_in_loop_across_ranks(const struct placer *p)
{
    FOR_EACH (const struct stmt, loop, p->loops)
        if (crosses_ranks(loop))
            return true;
    return false;
}

static bool may_distribute(const struct placer *p, struct symbol *array)
{
    return array->rank > 0 && !array->mapping && array->shape == SHAPE_EXPLICIT &&
           symbol_is_plain(array) && !array->initial &&
           is_flat_value(p->lowerer, expr_variable(p->lowerer->arena, array)) &&
           (!array->type.length || array->type.length->kind == EXPR_INTEGER) &&
           symbol_constant_size(array, MAX_UNPLACED_SIZE) < 0 &&
           !g_hash_table_contains(p->pinned, array);
}

/* ---- Mappings ---- */

struct scope_check {
    GHashTable *needed;
    bool is_known;
};

static void collect_slot(const struct expr **slot, void *symbols)
{
    expr_walk(*slot, expr_collect_symbols, symbols);
}

static bool check_scope(struct stmt *stmt, void *user)
{
    struct scope_check *check = user;
    const bool defines =
        stmt->kind == STMT_DO || stmt->kind == STMT_ALLOCATE ||
        (stmt->kind == STMT_ASSIGN && stmt->exprs[0]->rank == 0 && !expr_is_mapped(stmt->exprs[0]));

    if (defines && g_hash_table_contains(check->needed, expr_base(stmt->exprs[0])))
        check->is_known = false;
    FOR_EACH (const struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        if (g_hash_table_contains(check->needed, local))
            check->is_known = false;
    return check->is_known;
}

/* Give "array" the mapping, which may be NULL, if its values are known where the array is made. */
static bool adopt(const struct placer *p, struct symbol *array, struct mapping *mapping)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    struct scope_check check = {needed, mapping != NULL};

    array->mapping = mapping;
    if (mapping) {
        symbol_visit_mapping(array, collect_slot, needed);
        template_visit((struct template *)mapping->template, collect_slot, needed);
        stmt_walk(g_hash_table_lookup(p->blocks, array), check_scope, &check);
    }
    array->mapping = check.is_known ? mapping : NULL;
    return check.is_known;
}

static void distribute_blocks(struct lowerer *l, struct symbol *array, int along)
{
    struct template *template = ARENA_NEW(l->arena, struct template, 1);

    *template = (struct template){
        .name = array->name,
        .rank = 1,
        .axes = {{array->lower[along], array->upper[along], .format = DIST_BLOCK}}};
    array->mapping = ARENA_NEW(l->arena, struct mapping, 1);
    *array->mapping = (struct mapping){.template = template, .span = array->span};
    for (int axis = 0; axis < array->rank; axis++)
        array->mapping->axes[axis] = (struct mapping_axis){
            .template_axis = axis == along ? 0 : -1, number(l, 1), number(l, 0)};
}

/* ---- Arrays that loops fill ---- */

struct model_search {
    const struct placer *placer;
    struct symbol *array;
    struct symbol *indices[MAX_RANK];
};

static bool try_model(const struct expr *expr, void *user)
{
    const struct model_search *search = user;
    struct symbol *array = search->array;

    if (array->mapping || expr->kind != EXPR_INDEX || expr->rank > 0 || !expr_is_mapped(expr))
        return !array->mapping;

    const struct symbol *model = expr_base(expr);

    if ((model->rank != array->rank && !(array->attributes & ATTR_TEMPORARY)) ||
        !adopt(search->placer, array,
               lower_mapping_at(search->placer->lowerer, expr, array->rank, search->indices)))
        return true;
    for (int axis = 0; axis < MIN(array->rank, model->rank); axis++)
        if (model->mapping->component_axes >> axis & 1 &&
            !mapping_distributes(array->mapping, axis) &&
            symbol_constant_extent(array, axis) == symbol_constant_extent(model, axis))
            array->mapping->component_axes |= 1U << axis;
    return false;
}

static bool is_accumulation(const struct stmt *assignment)
{
    return expr_mentions(assignment->exprs[1], expr_base(assignment->exprs[0]));
}

static void place_filled(const struct placer *p, const struct stmt *assignment)
{
    const struct expr *target = assignment->exprs[0];
    struct model_search search = {p, expr_base(target), {0}};
    const struct stmt *outermost = NULL;
    int along = -1;

    for (int axis = 0; axis < search.array->rank; axis++)
        search.indices[axis] = target->args[1 + axis]->kind == EXPR_VARIABLE
                                   ? target->args[1 + axis]->symbol
                                   : search.array;
    FOR_EACH (const struct stmt, loop, p->loops)
        for (int axis = 0; axis < search.array->rank; axis++) {
            if (!expr_mentions(target->args[1 + axis], loop->exprs[0]->symbol))
                continue;
            outermost = outermost ? outermost : loop;
            along = along < 0 && crosses_ranks(loop) ? axis : along;
        }
    if (along < 0)
        return;
    stmt_walk_exprs(assignment, try_model, &search);
    stmt_walk_exprs(outermost, try_model, &search);
    if (!search.array->mapping && search.array->attributes & ATTR_TEMPORARY &&
        !is_accumulation(assignment))
        distribute_blocks(p->lowerer, search.array, along);
}

/* ---- Calls of the runtime ---- */

/* Whether the elements of a variable or section lie on several ranks. */
static bool is_spread(const struct expr *section)
{
    for (int axis = 0; axis < section->rank; axis++)
        if (lower_crosses_ranks(section, axis))
            return true;
    return false;
}

static bool is_question(const struct expr *expr)
{
    return expr_is_intrinsic(expr, INTRINSIC_IS_MAPPED) ||
           expr_is_intrinsic(expr, INTRINSIC_IS_DISTRIBUTED);
}

static const struct expr *answer(const struct expr *expr, void *user)
{
    const struct placer *p = user;

    if (!is_question(expr))
        return NULL;
    return expr_logical(p->lowerer->arena,
                        expr_is_mapped(expr->args[0]) &&
                            (expr->intrinsic == INTRINSIC_IS_MAPPED ||
                             (is_spread(expr->args[0]) && !is_of_one_iteration(p, expr->args[0]))));
}

/* The last axis that is not short, if there is one. */
static int long_axis(const struct symbol *array)
{
    for (int axis = array->rank - 1; axis >= 0; axis--)
        if (symbol_constant_extent(array, axis) < 0 ||
            symbol_constant_extent(array, axis) > MAX_SMALL_EXTENT)
            return axis;
    return array->rank - 1;
}

static void place_result(const struct placer *p, const struct expr *call)
{
    struct lowerer *l = p->lowerer;
    struct symbol *array = expr_base(call->args[0]);
    const bool keeps_shape =
        call->intrinsic != INTRINSIC_LIBRARY_RESHAPE && call->intrinsic != INTRINSIC_LIBRARY_PACK;
    bool has_spread = false;
    struct range bounds[MAX_RANK];

    if (!g_hash_table_contains(p->blocks, array) || array->mapping ||
        !(array->attributes & ATTR_TEMPORARY) || call->args[0]->kind != EXPR_VARIABLE)
        return;
    lower_ranges(l, call->args[0], NULL, bounds);
    for (int i = 1; i < call->n_args; i++) {
        const struct expr *operand = call->args[i];

        if (!operand || operand->rank == 0 || !is_spread(operand))
            continue;
        has_spread = true;
        if (keeps_shape && operand->rank == array->rank &&
            (call->intrinsic != INTRINSIC_LIBRARY_UNPACK || i > 1) &&
            call->intrinsic != INTRINSIC_LIBRARY_MATMUL &&
            !(call->intrinsic == INTRINSIC_LIBRARY_SORT && call->args[2] && !call->args[3]) &&
            adopt(p, array, lower_mapping_like(l, operand, bounds, NULL)))
            return;
    }
    if (has_spread)
        distribute_blocks(l, array, long_axis(array));
}

/* ---- The walk ---- */

static void place_stmts(struct placer *p, GPtrArray *stmts);

static void place_stmt(struct placer *p, struct stmt *stmt)
{
    const struct expr *first = stmt->n_exprs > 0 ? stmt->exprs[0] : NULL;

    p->lowerer->span = stmt->span;
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        if (may_distribute(p, local) && !is_in_loop_across_ranks(p))
            g_hash_table_insert(p->blocks, local, stmt);
    if (stmt->kind == STMT_ASSIGN && first->kind == EXPR_INDEX &&
        first->args[0]->kind == EXPR_VARIABLE && !expr_base(first)->mapping &&
        g_hash_table_contains(p->blocks, expr_base(first)))
        place_filled(p, stmt);
    if (stmt->kind == STMT_CALL && first->kind == EXPR_INTRINSIC &&
        intrinsic_is_library(first->intrinsic))
        place_result(p, first);
    if (stmt->kind == STMT_DO)
        g_ptr_array_add(p->loops, stmt);
    place_stmts(p, stmt->body);
    place_stmts(p, stmt->orelse);
    if (stmt->kind == STMT_DO)
        g_ptr_array_remove_index(p->loops, p->loops->len - 1);
}

static void place_stmts(struct placer *p, GPtrArray *stmts)
{
    struct arena *arena = p->lowerer->arena;

    FOR_EACH (struct stmt, stmt, stmts) {
        const bool asks = stmt->kind == STMT_IF && expr_contains(stmt->exprs[0], is_question);

        /* The checks of a condition's subscripts repeat its questions. */
        if (asks || (stmt->kind == STMT_CALL && expr_contains(stmt->exprs[0], is_question)))
            stmt->exprs[0] = expr_rewrite(arena, stmt->exprs[0], answer, p);
        if (asks && stmt->exprs[0]->kind == EXPR_LOGICAL) {
            struct stmt *chosen = stmt_like(arena, stmt, STMT_BLOCK, 0);

            chosen->body = stmt->exprs[0]->integer ? stmt->body : stmt->orelse;
            stmts->pdata[stmt_index] = chosen;
        }
        place_stmt(p, stmts->pdata[stmt_index]);
    }
}

void lower_place_temporaries(struct program *program)
{
    g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    struct lowerer l = lowerer_new(program);
    struct placer p = {&l, pinned, blocks, loops};

    FOR_EACH (const struct procedure, procedure, program->procedures)
        stmts_walk(procedure->body, pin, pinned);
    FOR_EACH (const struct procedure, procedure, program->procedures)
        place_stmts(&p, procedure->body);
}
