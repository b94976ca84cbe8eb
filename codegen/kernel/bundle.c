/* From the statements at one point to those of a bundle.
 *
 * A private variable that differs between the points gets a first axis for them. So does a copy of
 * each line that the loops pass over again and again, such as the column of an FFT.
 */
#include "codegen/kernel/bundle.h"

#include "codegen/kernel/sums.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/nest.h"
#include "hpf/support/options.h"
#include "sets/cover.h"

enum {
    MOST_STMTS = 200,
    UNSTAGED_WIDTH = 4,
    STAGED_BYTES = 64, /* of one element of all the lines */
    MOST_STAGED_LENGTH = 1 << 16,
    REPEATING_DEPTH = 2
};

struct bundler {
    const struct body *body;
    struct program *program;
    struct arena *arena;
    const struct symbol *index; /* the coordinate on the lane axis */
    GHashTable *varying;        /* struct symbol */
    GHashTable *shared;         /* struct symbol: those that the points do not each have anew */
    GHashTable *repeated, *displaced, *written; /* views; the second, if used at a distance */
    GHashTable *copies; /* struct symbol -> that with an axis for the points */
    bool is_possible, has_recurrence, has_repeats;
    int depth, width;
    struct symbol *lane;
};

static const struct operand *operand_of(const struct bundler *b, const struct symbol *view)
{
    FOR_EACH (const struct operand, operand, b->body->group->traffic->operands)
        if (view && b->body->views[operand->index] == view && operand->kind != OPERAND_WINDOW)
            return operand;
    return NULL;
}

static int axis_of(const struct operand *operand, int g)
{
    return operand->alignment ? operand->alignment->axis[g] : g;
}

/* ---- What differs between the points ---- */

static bool varies(const struct bundler *b, const struct expr *expr)
{
    if (expr && expr->kind == EXPR_VARIABLE)
        return g_hash_table_contains(b->varying, expr->symbol);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (varies(b, expr->args[a]))
            return true;
    return false;
}

/* Whether each point runs the statement for itself. */
static bool is_per_point(const struct bundler *b, const struct stmt *stmt)
{
    for (int e = 0; e < stmt->n_exprs; e++)
        if (varies(b, stmt->exprs[e]))
            return true;
    return false;
}

static void spread_variation(struct bundler *b, const GPtrArray *stmts, bool is_masked)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        const bool differs = is_masked || is_per_point(b, stmt);

        if (differs && stmt->kind == STMT_ASSIGN)
            g_hash_table_add(b->varying, expr_base(stmt->exprs[0]));
        else if (differs ? stmt->kind != STMT_IF
                         : stmt->kind == STMT_CALL || stmt->kind > STMT_GOTO ||
                               stmt->kind == STMT_POINTER_ASSIGN)
            b->is_possible = false;
        FOR_EACH (const struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL) {
            for (int a = 0; a < local->rank; a++)
                b->is_possible &= !varies(b, local->lower[a]) && !varies(b, local->upper[a]);
            b->is_possible &= symbol_is_simple(local);
        }
        spread_variation(b, stmt->body, differs);
        spread_variation(b, stmt->orelse, differs);
    }
}

static void share(struct bundler *b, const struct symbol *symbol)
{
    g_hash_table_add(b->varying, (void *)symbol);
    g_hash_table_add(b->shared, (void *)symbol);
}

static void find_varying(struct bundler *b)
{
    const struct body *body = b->body;

    share(b, b->index);
    FOR_EACH (const struct operand, operand, body->group->traffic->operands)
        if (operand_of(b, body->views[operand->index]))
            share(b, body->views[operand->index]);
    FOR_EACH (const struct binding, accumulator, body->accumulators)
        share(b, accumulator->local);
    FOR_EACH (const struct band, band, body->region->bands)
        FOR_EACH (const struct variable, variable, band->nest->variables)
            if (variable->role >= ROLE_REDUCTION)
                share(b, variable->symbol);
    for (guint n = 0; b->is_possible && n != g_hash_table_size(b->varying);) {
        n = g_hash_table_size(b->varying);
        spread_variation(b, body->stmts, false);
    }
}

static bool needs_copy(const struct bundler *b, const struct symbol *symbol)
{
    return g_hash_table_contains(b->varying, symbol) && !g_hash_table_contains(b->shared, symbol);
}

/* ---- What there is to gain ---- */

static bool survey_expr(const struct expr *expr, void *user)
{
    struct bundler *b = user;
    struct symbol *base = expr_base(expr);
    const struct operand *operand = operand_of(b, base);

    if (expr->kind == EXPR_CALL || (expr->rank > 0 && varies(b, expr)))
        b->is_possible = false;
    if (base && needs_copy(b, base))
        b->is_possible &= symbol_is_simple(base) && base->rank < MAX_RANK &&
                          base->shape == SHAPE_EXPLICIT && !symbol_has_other_names(base);
    if (expr->kind != EXPR_INDEX || expr->args[0]->kind != EXPR_VARIABLE)
        return true;
    if (b->depth >= REPEATING_DEPTH && (operand || needs_copy(b, base)))
        b->has_repeats = true;
    if (operand && b->depth >= REPEATING_DEPTH)
        g_hash_table_add(b->repeated, base);
    for (int g = 0; operand && g < b->body->region->grid.rank; g++)
        if (!expr_is_integer(expr->args[1 + axis_of(operand, g)], 0))
            g_hash_table_add(b->displaced, base);
    for (int a = 1; a < expr->n_args; a++)
        expr_walk(expr->args[a], survey_expr, b);
    return false;
}

/* The C compiler unrolls or vectorises these itself, as in a dense block. */
static bool is_short(const struct stmt *loop)
{
    return loop->kind == STMT_DO && loop->exprs[1]->kind == EXPR_INTEGER &&
           loop->exprs[2]->kind == EXPR_INTEGER &&
           ABS(loop->exprs[2]->integer - loop->exprs[1]->integer) < MAX_SMALL_EXTENT;
}

static void survey_stmts(struct bundler *b, const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts) {
        struct symbol *target = stmt->kind == STMT_ASSIGN ? expr_base(stmt->exprs[0]) : NULL;

        for (int e = 0; e < stmt->n_exprs; e++)
            expr_walk(stmt->exprs[e], survey_expr, b);
        if (target)
            g_hash_table_add(b->written, target);
        if (target && b->depth > 0 && target->rank == 0 && needs_copy(b, target) &&
            expr_mentions(stmt->exprs[1], target))
            b->has_recurrence = true;

        const int depth = b->depth;

        if (stmt->kind == STMT_DO && sums_fit(stmt))
            b->depth = 0;
        else
            b->depth += stmt_is_loop(stmt) && !is_short(stmt);
        survey_stmts(b, stmt->body);
        survey_stmts(b, stmt->orelse);
        b->depth = depth;
    }
}

static bool is_staged(const struct bundler *b, const struct operand *operand)
{
    const struct symbol *view = b->body->views[operand->index];
    int n_names = 0;

    FOR_EACH (const struct operand, other, b->body->group->traffic->operands)
        n_names += other->array == operand->array;
    return operand->kind == OPERAND_ALIGNED && g_hash_table_contains(b->repeated, view) &&
           !g_hash_table_contains(b->displaced, view) && n_names == 1 && symbol_is_simple(view) &&
           !operand->array->mapping->component_axes && view->rank > b->body->region->grid.rank;
}

/* ---- The new statements ---- */

static struct symbol *new_copy(const struct bundler *b, const struct symbol *original)
{
    struct symbol *copy = symbol_new(b->program, original->name, original->type);

    copy->rank = 1;
    copy->lower[0] = expr_int4(b->arena, 0);
    copy->upper[0] = expr_int4(b->arena, b->width - 1);
    g_hash_table_insert(b->copies, (void *)original, copy);
    return copy;
}

static struct symbol *copy_private(const struct bundler *b, const struct symbol *original)
{
    struct symbol *copy = new_copy(b, original);

    for (int a = 0; a < original->rank; a++, copy->rank++) {
        copy->lower[a + 1] = original->lower[a];
        copy->upper[a + 1] = original->upper[a];
    }
    return copy;
}

static bool is_on_grid(const struct bundler *b, const struct operand *operand, int a)
{
    for (int g = 0; operand && g < b->body->region->grid.rank; g++)
        if (axis_of(operand, g) == a)
            return true;
    return false;
}

static const struct expr *at_lane(const struct expr *expr, void *user)
{
    const struct bundler *b = user;
    const struct expr *lane = expr_variable(b->arena, b->lane), *subscripts[MAX_RANK + 1] = {lane};
    const struct expr *whole = expr->kind == EXPR_INDEX ? expr->args[0] : expr;
    const struct symbol *symbol = whole->kind == EXPR_VARIABLE ? whole->symbol : NULL;
    const struct operand *operand = operand_of(b, symbol);
    struct symbol *copy = g_hash_table_lookup(b->copies, symbol);
    int n = copy != NULL;

    if (symbol == b->index)
        return expr_binary(b->arena, OP_ADD, expr, lane);
    if (!copy && !operand)
        return NULL;
    for (int a = 0; a + 1 < expr->n_args; a++) {
        const struct expr *subscript = expr_rewrite(b->arena, expr->args[a + 1], at_lane, user);

        if (!copy && a == axis_of(operand, b->body->group->lane_axis))
            subscript = expr_binary(b->arena, OP_ADD, subscript, lane);
        if (!copy || !is_on_grid(b, operand, a))
            subscripts[n++] = subscript;
    }
    return expr_index(b->arena, copy ? expr_variable(b->arena, copy) : whole, subscripts);
}

static GPtrArray *add_loop(const struct bundler *b, GPtrArray *out, struct span span,
                           struct symbol *index, const struct expr *first, const struct expr *last)
{
    struct stmt *loop = stmt_do(b->arena, span, index, first, last, NULL);

    g_ptr_array_add(out, loop);
    return loop->body;
}

static GPtrArray *add_lane_loop(const struct bundler *b, GPtrArray *out, struct span span)
{
    return add_loop(b, out, span, b->lane, expr_int4(b->arena, 0),
                    expr_int4(b->arena, b->width - 1));
}

/* Marks the loops over the lanes of an array's copy. */
static const struct independent across_copies;

bool bundle_emit_lanes(struct emitter *emitter, struct c_block *block, const struct stmt *loop)
{
    if (loop->independent != &across_copies)
        return false;

    const struct c_expr *lane = emit_expr(emitter, block, loop->exprs[0]);
    const struct c_expr *fits = c_binary(C_LE, lane, emit_expr(emitter, block, loop->exprs[2]));

    /* Unrolled first, it would be vectorised along the wrong loop, or not at all. */
    c_directive(block, "pragma GCC ivdep");
    c_directive(block, "pragma GCC unroll 1");
    emit_stmts(
        emitter,
        c_for(block, NULL, lane->text, c_int(emitter->arena, 0), fits, c_unary(C_INCREMENT, lane)),
        loop->body);
    return true;
}

/* Change a copy of the statements in place. */
static void bundle_stmts(struct bundler *b, GPtrArray *stmts)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();

    list_move(old, stmts, 0);
    FOR_EACH (struct stmt, stmt, old) {
        if (is_per_point(b, stmt)) {
            struct stmt *own = stmt_copy(b->program, stmt, at_lane, b);
            const struct symbol *target =
                stmt->kind == STMT_ASSIGN ? expr_base(stmt->exprs[0]) : NULL;

            g_ptr_array_add(add_lane_loop(b, stmts, stmt->span), own);
            if (target && target->rank > 0 && g_hash_table_contains(b->copies, target))
                ((struct stmt *)stmts->pdata[stmts->len - 1])->independent = &across_copies;
            continue;
        }
        FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
            if (needs_copy(b, local))
                stmt->locals->pdata[local_index] = copy_private(b, local);
        g_ptr_array_add(stmts, stmt);
        if (stmt->body)
            bundle_stmts(b, stmt->body);
        if (stmt->orelse)
            bundle_stmts(b, stmt->orelse);
    }
}

/* Add the loops that copy the lines of "operand" to their stage, or back. */
static void add_transfer(struct bundler *b, struct stmt *block, const struct operand *operand,
                         bool is_back)
{
    struct symbol *view = b->body->views[operand->index];
    const struct symbol *stage = g_hash_table_lookup(b->copies, view);
    const struct expr *subscripts[MAX_RANK], *sides[2];
    GPtrArray *out = block->body;

    for (int a = view->rank - 1, s = stage->rank - 1; a >= 0; a--) {
        subscripts[a] = is_on_grid(b, operand, a)
                            ? expr_int4(b->arena, 0)
                            : block_add_local(b->program, block, "at", TYPE_INT8);
        if (is_on_grid(b, operand, a))
            continue;
        out =
            add_loop(b, out, block->span, subscripts[a]->symbol, stage->lower[s], stage->upper[s]);
        s--;
    }

    const struct expr *element = expr_index(b->arena, expr_variable(b->arena, view), subscripts);

    sides[0] = at_lane(element, b);
    g_hash_table_remove(b->copies, view);
    sides[1] = at_lane(element, b);
    g_hash_table_insert(b->copies, view, (void *)stage);
    g_ptr_array_add(add_lane_loop(b, out, block->span),
                    stmt_assign(b->arena, block->span, sides[is_back], sides[!is_back]));
}

/* "around" computes the bounds. Return whether the lines are short enough to stay in cache. */
static const struct expr *add_stage(struct bundler *b, struct stmt *around, struct stmt *block,
                                    const struct operand *operand)
{
    const struct expr *array = expr_variable(b->arena, operand->array);
    const struct expr *length = expr_integer(b->arena, TYPE_INT8, 1);
    struct symbol *stage = new_copy(b, b->body->views[operand->index]);

    for (int a = 0; a < array->rank; a++) {
        const struct expr *lower = expr_lower_bound(b->arena, array, a);
        const struct expr *upper = expr_upper_bound(b->arena, array, a);

        if (is_on_grid(b, operand, a))
            continue;
        stage->lower[stage->rank] = block_capture(b->program, around, "first", lower);
        stage->upper[stage->rank++] = block_capture(b->program, around, "last", upper);
        length =
            expr_binary(b->arena, OP_MULTIPLY, length,
                        expr_offset(b->arena, expr_binary(b->arena, OP_SUBTRACT, upper, lower), 1));
    }
    g_ptr_array_add(block->locals, stage);
    add_transfer(b, block, operand, false);
    return expr_binary(b->arena, OP_LE, length, expr_int4(b->arena, MOST_STAGED_LENGTH));
}

static bool note_outer_private(const struct expr *expr, void *user)
{
    struct bundler *b = user;

    if (expr->kind == EXPR_VARIABLE && needs_copy(b, expr->symbol) &&
        !g_hash_table_contains(b->copies, expr->symbol))
        copy_private(b, expr->symbol);
    return true;
}

static bool forget_locals(struct stmt *stmt, void *copies)
{
    FOR_EACH (struct symbol, local, stmt->kind == STMT_BLOCK ? stmt->locals : NULL)
        g_hash_table_remove(copies, local);
    return true;
}

static int by_id(const void *a, const void *b)
{
    return ((const struct symbol *)a)->id - ((const struct symbol *)b)->id;
}

/* Give "block" the copies of the private variables that are declared outside "source". */
static void declare_outer_privates(struct bundler *b, struct stmt *block, struct stmt *source)
{
    stmt_walk_exprs(source, note_outer_private, b);
    stmt_walk(source, forget_locals, b->copies);

    g_autoptr(GList) copies = g_list_sort(g_hash_table_get_values(b->copies), by_id);

    for (const GList *copy = copies; copy; copy = copy->next)
        g_ptr_array_add(block->locals, copy->data);
}

/* Add the loops that give each lane of "copy" the values of "array". */
static void add_filling(struct bundler *b, struct stmt *block, struct symbol *array,
                        struct symbol *copy)
{
    const struct expr *at[MAX_RANK + 1];
    GPtrArray *out = block->body;

    for (int a = array->rank; a >= 0; a--) {
        at[a] = block_add_local(b->program, block, "at", TYPE_INT8);
        out = add_loop(b, out, block->span, at[a]->symbol, copy->lower[a], copy->upper[a]);
    }
    g_ptr_array_add(out, stmt_assign(b->arena, block->span,
                                     expr_index(b->arena, expr_variable(b->arena, copy), at),
                                     expr_index(b->arena, expr_variable(b->arena, array), at + 1)));
}

/* NEW is taken at its word, so such an array may hold values from before the loop. Move the copies
 * of those from "block" to the bundle's setup.
 */
static void keep_new_arrays(struct bundler *b, struct bundle *bundle, struct stmt *block)
{
    bundle->kept = arena_list(b->arena);
    bundle->setup = stmt_new(b->arena, STMT_BLOCK, block->span, 0);
    FOR_EACH (const struct band, band, b->body->region->bands)
        FOR_EACH (const struct variable, variable, band->nest->variables) {
            struct symbol *array = variable->symbol, *copy = g_hash_table_lookup(b->copies, array);

            if (copy && array->rank > 0 && !(array->attributes & ATTR_OPTIONAL) &&
                cover_is_new_around(variable->level, array) &&
                g_ptr_array_remove(block->locals, copy)) {
                g_ptr_array_add(bundle->kept, copy);
                add_filling(b, bundle->setup, array, copy);
            }
        }
}

static const struct bundle *build(struct bundler *b, struct stmt *source)
{
    const GPtrArray *operands = b->body->group->traffic->operands;
    struct stmt *around = stmt_new(b->arena, STMT_BLOCK, source->span, 0);
    struct stmt *block = stmt_new(b->arena, STMT_BLOCK, source->span, 0);
    struct bundle *bundle = ARENA_NEW(b->arena, struct bundle, 1);
    struct body *body = ARENA_NEW(b->arena, struct body, 1);

    FOR_EACH (const struct operand, operand, operands)
        if (is_staged(b, operand))
            b->width = MAX(b->width, STAGED_BYTES / operand->type.kind /
                                         (operand->type.base == TYPE_COMPLEX ? 2 : 1));
    b->width = MIN(b->width, STAGED_BYTES / (int)sizeof(float));
    *bundle = (struct bundle){b->width, body, .pays = expr_logical(b->arena, true)};
    b->lane = block_add_local(b->program, around, "lane", TYPE_INT8)->symbol;
    declare_outer_privates(b, block, source);
    keep_new_arrays(b, bundle, block);
    FOR_EACH (const struct operand, operand, operands)
        if (is_staged(b, operand))
            bundle->pays =
                expr_binary(b->arena, OP_AND, bundle->pays, add_stage(b, around, block, operand));
    bundle_stmts(b, source->body);
    g_ptr_array_add(block->body, source);
    FOR_EACH (const struct operand, operand, operands)
        if (is_staged(b, operand) &&
            g_hash_table_contains(b->written, b->body->views[operand->index]))
            add_transfer(b, block, operand, true);
    g_ptr_array_add(around->body, block);
    *body = *b->body;
    body->in_core = (struct guard){0};
    body->stmts = arena_list(b->arena);
    g_ptr_array_add(body->stmts, around);
    return bundle;
}

const struct bundle *bundle_body(const struct body *body)
{
    struct plan *plan = body->region->plan;
    struct arena *arena = plan->arena;
    const int lane_axis = body->group->lane_axis;

    if (body->kernel->is_vector || !plan->program->options->vectorise ||
        body->kernel->direction.on[lane_axis] != 0 || stmts_count(body->stmts) > MOST_STMTS)
        return NULL;

    struct stmt *source = stmt_new(arena, STMT_BLOCK, body->kernel->span, 0);
    struct body own = *body;
    struct bundler b = {&own,
                        plan->program,
                        arena,
                        plan->point[lane_axis],
                        edit_table(arena),
                        edit_table(arena),
                        edit_table(arena),
                        edit_table(arena),
                        edit_table(arena),
                        edit_table(arena),
                        .is_possible = true,
                        .width = UNSTAGED_WIDTH};

    source->body = body->stmts;
    source = stmt_copy(plan->program, source, NULL, NULL);
    own.stmts = source->body;
    find_varying(&b);
    survey_stmts(&b, own.stmts);
    return b.is_possible && (b.has_recurrence || b.has_repeats) ? build(&b, source) : NULL;
}
