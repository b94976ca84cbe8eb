/* The statements of a kernel as C over vectors. A condition that varies becomes a mask. */
#include "codegen/kernel/vector.h"

#include "codegen/kernel/exits.h"
#include "codegen/kernel/lanewise.h"
#include "codegen/kernel/masks.h"
#include "codegen/kernel/narrow.h"
#include "codegen/kernel/tally.h"
#include "codegen/kernel/values.h"
#include "codegen/kernel/work.h"
#include "cp/lanes.h"
#include "cp/place.h"
#include "cp/unit.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"
#include "sets/reduction.h"

enum { LEAST_UNMASKED_STMTS = 2, MOST_UNBRANCHED_STMTS = 6 };

static void run_stmts(const struct vectoriser *v, struct place_in_code at, const GPtrArray *stmts);

/* A new vector variable. */
static const struct expr *vector_variable(const struct vectoriser *v, struct c_block *block,
                                          struct type type, const struct c_expr *value)
{
    struct symbol *symbol = symbol_new(v->emitter->program, "part", type);

    c_declare(block, vector_type(v->emitter, type), emit_name(v->emitter, symbol), value);
    g_hash_table_add(v->varying, symbol);
    return expr_variable(v->arena, symbol);
}

/* All lanes reduce into one element of an array: combine them by halves, then with the element. */
static void fold_lanes(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    struct arena *arena = v->arena;
    const struct expr *total = stmt->exprs[0];
    const struct type type = total->type;
    const enum reduction_op op = lanes_reduction_of(v->body->region, expr_base(total))->op;
    const struct expr *start = reduction_start(arena, op, total);
    const struct expr *terms = reduction_term(arena, op, total, stmt->exprs[1]);
    const struct expr *part = vector_variable(
        v, at.block, type,
        c_call(arena, vector_function(v->emitter, "select", type), at.mask,
               vector_value(v, at, terms), vector_splat(v->emitter, at.block, start)));
    const struct c_expr *name = emit_expr(v->emitter, at.block, part);
    const struct c_expr *width = c_name(arena, emit_fresh(v->emitter, "width"));
    const struct place_in_code halving = {c_for(at.block, "int", width->text, c_int(arena, 1),
                                                c_binary(C_LT, width, c_name(arena, "RT_LANES")),
                                                c_binary(C_ADD_ASSIGN, width, width)),
                                          at.mask, false};
    const struct expr *other =
        vector_variable(v, halving.block, type,
                        c_call(arena, vector_function(v->emitter, "swap", type), name, width));

    c_assign(halving.block, name,
             vector_value(v, halving, reduction_combine(arena, op, part, other)));
    c_assign(at.block, emit_expr(v->emitter, at.block, total),
             vector_lane(v->emitter, type,
                         vector_value(v, at, reduction_combine(arena, op, total, part)),
                         c_int(arena, 0)));
}

/* Whether the kernel also reads the row that it writes, a few points away, as red-black SOR does.
 */
static bool overlaps_next_load(const struct vectoriser *v, const struct expr *target)
{
    const struct traffic *traffic = v->body->group->traffic;
    const int lane_axis = v->body->group->lane_axis;
    bool overlaps = false;

    FOR_EACH (const struct unit, unit, v->body->kernel->units)
        FOR_EACH_USE (use, unit->uses) {
            const struct operand *operand = g_hash_table_lookup(traffic->operand_of, use->field);

            if (!operand || v->body->views[operand->index] != expr_base(target))
                continue;
            if (!use->is_scalar)
                return false;
            overlaps = overlaps || (distance_axes(&use->distance) == 1U << lane_axis &&
                                    (comm_components(operand, use) & operand->writes));
        }
    return overlaps;
}

/* A load that straddles a recent store stalls. So each store waits for the next vector's loads. */
static void store_late(const struct vectoriser *v, struct place_in_code at, struct type type,
                       const struct c_expr *address, const struct c_expr *value)
{
    struct arena *arena = v->arena;
    struct c_block *before = v->loop->before;
    const struct c_expr *zeros = c_braces(arena, NULL);
    const struct c_expr *late[] = {
        emit_temporary(v->emitter, before, "void *", "late", c_name(arena, "NULL")),
        emit_temporary(v->emitter, before, vector_type(v->emitter, type), "late_value", zeros),
        emit_temporary(v->emitter, before, vector_type(v->emitter, TYPE_BOOL), "late_on", zeros)};
    const struct c_expr *store =
        c_apply(c_name(arena, vector_memory_function(v->emitter, "store", type)), 3, late);

    c_evaluate(c_if(at.block, late[0])->body, store);
    c_assign(at.block, late[0], address);
    c_assign(at.block, late[1], value);
    c_assign(at.block, late[2], at.mask);
    c_evaluate(c_if(v->loop->after, late[0])->body, store);
}

/* Whether the lanes beside a piece may be another thread's, so that a store must leave them alone.
 * Buffers are cut between whole vectors.
 */
static bool may_border_on_thread(const struct vectoriser *v, const struct symbol *view)
{
    const struct group *group = v->body->group;

    FOR_EACH (const struct operand, operand, group->is_staged ? NULL : group->traffic->operands)
        if (v->body->views[operand->index] == view && operand->kind == OPERAND_ALIGNED)
            return v->loop->first && v->emitter->program->options->has_threads;
    return false;
}

static void assign(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    const struct expr *target = stmt->exprs[0];
    const struct c_expr *value = vector_value(v, at, stmt->exprs[1]);
    const struct c_expr *object = emit_expr(v->emitter, at.block, target);

    if (target->kind == EXPR_INDEX) {
        const struct type type = vector_stored_type(target->type);
        const struct c_expr *address = vector_first_address(object);
        const char *store = target->args[0]->symbol->storage != STORAGE_VIEW ? "store_some"
                            : at.mask == v->in_piece                         ? "store_most"
                                                                             : "store";

        if (target->type.base == TYPE_LOGICAL)
            value = vector_convert(v, type, c_unary(C_NEGATE, value));
        if (may_border_on_thread(v, target->args[0]->symbol)) {
            const struct c_stmt *at_edge =
                c_if(at.block, c_call(v->arena, "rt_is_partial", v->in_piece));

            c_evaluate(at_edge->body,
                       c_call(v->arena, vector_memory_function(v->emitter, "store_some", type),
                              address, value, at.mask));
            at.block = at_edge->orelse;
        }
        if (v->loop->before && overlaps_next_load(v, target))
            store_late(v, at, type, address, value);
        else if (v->loop->bypasses && g_hash_table_contains(v->body->streamed, stmt))
            c_evaluate(at.block,
                       c_call(v->arena, vector_memory_function(v->emitter, "stream", type), address,
                              value, v->loop->bypasses));
        else if (at.mask == v->in_piece && !v->loop->first)
            c_evaluate(at.block,
                       c_call(v->arena, vector_memory_function(v->emitter, "store_all", type),
                              address, value));
        else
            c_evaluate(at.block, c_call(v->arena, vector_memory_function(v->emitter, store, type),
                                        address, value, at.mask));
        return;
    }
    if ((g_hash_table_contains(v->accumulators, target->symbol) &&
         (v->loop->first || at.mask != v->in_piece)) ||
        (at.mask != v->in_piece && !g_hash_table_contains(v->body->overwrites, stmt)))
        value = c_call(v->arena, vector_function(v->emitter, "select", target->type), at.mask,
                       value, object);
    c_assign(at.block, object, value);
}

struct halving {
    const struct vectoriser *v;
    struct place_in_code whole, half;
    const struct c_expr *which;
};

static const struct c_expr *half_of(const struct halving *h, struct type type,
                                    const struct c_expr *whole)
{
    const struct c_expr *half =
        c_call(h->v->arena, vector_function(h->v->emitter, "half", vector_stored_type(type)), whole,
               h->which);

    return type.base == TYPE_LOGICAL ? vector_convert(h->v, type, half) : half;
}

static const struct expr *take_half(const struct expr *expr, void *user)
{
    const struct halving *h = user;
    struct emitter *emitter = h->v->emitter;

    if (!narrow_varies(h->v->body, expr))
        return NULL;
    emitter->is_narrow = true;

    const struct c_expr *whole =
        emit_temporary(emitter, h->whole.block, vector_type(emitter, expr->type), "terms",
                       vector_value(h->v, h->whole, expr));

    emitter->is_narrow = false;
    return vector_variable(h->v, h->half.block, expr->type, half_of(h, expr->type, whole));
}

/* An accumulator is an ordinary vector, and takes narrow terms in two halves. */
static void accumulate_halves(const struct vectoriser *v, struct place_in_code at,
                              const struct stmt *stmt)
{
    struct arena *arena = v->arena;
    struct halving h = {v, at, at, c_name(arena, emit_fresh(v->emitter, "half"))};

    h.whole.block = c_sequence(at.block);
    h.half.block = c_for(at.block, "int", h.which->text, c_int(arena, 0),
                         c_binary(C_LT, h.which, c_int(arena, 2)), c_unary(C_INCREMENT, h.which));
    v->emitter->is_narrow = false;

    struct vectoriser ordinary = *v;

    ordinary.in_piece = vector_all_lanes(v->emitter);
    h.half.mask = at.mask == v->in_piece ? ordinary.in_piece : half_of(&h, TYPE_BOOL, at.mask);
    assign(&ordinary, h.half,
           stmt_assign(arena, stmt->span, stmt->exprs[0],
                       expr_rewrite(arena, stmt->exprs[1], take_half, &h)));
    v->emitter->is_narrow = true;
}

static bool is_costly(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_CALL ||
           (expr->kind == EXPR_OPERATOR && (expr->op == OP_DIVIDE || expr->op == OP_POWER)) ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic != INTRINSIC_ABS &&
            expr->intrinsic != INTRINSIC_MAX && expr->intrinsic != INTRINSIC_MIN);
}

static bool reads_data(const struct vectoriser *v, const struct expr *expr)
{
    if (expr && expr->kind == EXPR_VARIABLE)
        return expr->rank > 0 || g_hash_table_contains(v->varying, expr->symbol);
    for (int a = 0; expr && a < expr->n_args; a++)
        if (reads_data(v, expr->args[a]))
            return true;
    return false;
}

/* Data decides a branch at random, and a few assignments to registers cost less than a wrong guess.
 * But a new extreme is rare.
 */
static bool needs_no_branch(const struct vectoriser *v, const struct expr *condition,
                            const GPtrArray *stmts)
{
    FOR_EACH (const struct stmt, stmt, stmts)
        if (stmt->kind != STMT_GOTO &&
            (stmt->kind != STMT_ASSIGN || stmt->exprs[0]->kind != EXPR_VARIABLE ||
             expr_contains(stmt->exprs[1], is_costly) ||
             (g_hash_table_contains(v->accumulators, stmt->exprs[0]->symbol) &&
              expr_mentions(condition, stmt->exprs[0]->symbol))))
            return false;
    return stmts->len <= MOST_UNBRANCHED_STMTS && reads_data(v, condition);
}

static void run_masked(const struct vectoriser *v, struct place_in_code at, const struct stmt *test,
                       const struct c_expr *condition, const GPtrArray *stmts)
{
    if (stmts->len == 0)
        return;

    const struct place_in_code outside = at;

    at.mask = emit_temporary(v->emitter, at.block, vector_const_mask(v->emitter), "on",
                             c_binary(C_BIT_AND, at.mask, condition));
    if (needs_no_branch(v, test->exprs[0], stmts)) {
        run_stmts(v, at, stmts);
        return;
    }
    /* In an inner loop each masked assignment would lengthen a chain through the iterations. */
    if (at.is_in_loop && outside.mask == v->in_piece && !v->loop->first &&
        stmts_count(stmts) >= LEAST_UNMASKED_STMTS) {
        const struct c_stmt *all_on =
            c_if(at.block, c_unary(C_NOT, c_call(v->arena, vector_in_width(v->emitter, "rt_any"),
                                                 c_unary(C_COMPLEMENT, at.mask))));

        run_stmts(v, (struct place_in_code){all_on->body, outside.mask, false}, stmts);
        at.block = all_on->orelse;
    }
    at.block =
        c_if(at.block, c_call(v->arena, vector_in_width(v->emitter, "rt_any"), at.mask))->body;
    run_stmts(v, at, stmts);
}

/* The mask or truth value of an IF. One that is the same along a row is found before the row. */
static const struct c_expr *condition_of(const struct vectoriser *v, struct place_in_code at,
                                         const struct stmt *stmt)
{
    const bool is_early = v->loop->before && masks_repeats(v->body, stmt);
    const bool is_mask = vector_varies(v, stmt->exprs[0]);
    struct vectoriser first = *v;

    if (is_early) {
        at.block = v->loop->before;
        at.mask = vector_all_lanes(v->emitter);
        first.lanes = c_call(v->arena, "rt_count_from",
                             c_name(v->arena, emit_name(v->emitter, v->lane_index)));
    }

    const struct c_expr *value = is_mask ? vector_value(&first, at, stmt->exprs[0])
                                         : emit_expr(v->emitter, at.block, stmt->exprs[0]);

    if (!is_early && (!is_mask || stmt->orelse->len == 0))
        return value;
    return emit_temporary(v->emitter, at.block,
                          is_mask ? vector_const_mask(v->emitter) : "const bool", "holds", value);
}

static void branch(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    const struct c_expr *condition = condition_of(v, at, stmt);

    if (!vector_varies(v, stmt->exprs[0])) {
        const struct c_stmt *test = c_if(at.block, condition);

        run_stmts(v, (struct place_in_code){test->body, at.mask, at.is_in_loop}, stmt->body);
        run_stmts(v, (struct place_in_code){test->orelse, at.mask, at.is_in_loop}, stmt->orelse);
        return;
    }
    run_masked(v, at, stmt, condition, stmt->body);
    run_masked(v, at, stmt, c_unary(C_COMPLEMENT, condition), stmt->orelse);
}

/* Go on under "mask", if any lane of it is on. If none is, "ends_loop" leaves the innermost loop.
 */
static struct place_in_code narrowed(const struct vectoriser *v, struct place_in_code at,
                                     const struct c_expr *mask, bool ends_loop)
{
    if (mask == at.mask)
        return at;
    at.mask = emit_temporary(v->emitter, at.block, vector_const_mask(v->emitter), "on", mask);

    const struct c_expr *is_on = c_call(v->arena, "rt_any", at.mask);

    if (ends_loop)
        c_stmt(c_if(at.block, c_unary(C_NOT, is_on))->body, C_BREAK);
    else
        at.block = c_if(at.block, is_on)->body;
    return at;
}

/* One bound may vary, as the depth of a column does. The loop then covers those of all lanes, and
 * "within" gets the lanes that have the iteration.
 */
static const struct c_expr *bound_of(const struct vectoriser *v, struct place_in_code at,
                                     const struct stmt *loop, int e, const struct c_expr **within)
{
    struct arena *arena = v->arena;
    const struct expr *bound = loop->exprs[e];
    const bool is_upper = (e == 2) == (loop->exprs[3]->integer > 0);

    if (!vector_varies(v, bound))
        return emit_expr(v->emitter, at.block, bound);

    const struct c_expr *all =
        emit_temporary(v->emitter, at.block, "const rt_vi64", "bounds",
                       vector_convert(v, TYPE_INT8, vector_value(v, at, bound)));

    *within =
        c_binary(is_upper ? C_LE : C_GE, emit_expr(v->emitter, at.block, loop->exprs[0]), all);
    return emit_temporary(v->emitter, at.block, "const int64_t", "outermost",
                          c_call(arena, "rt_outermost", all, at.mask, c_int(arena, is_upper)));
}

/* The bounds depend on nothing that the body assigns. */
static void loop(const struct vectoriser *v, struct place_in_code at, const struct stmt *stmt)
{
    const struct c_expr *within = NULL;

    if (stmt->kind == STMT_DO) {
        const struct c_expr *index = emit_expr(v->emitter, at.block, stmt->exprs[0]);
        const struct c_expr *first = bound_of(v, at, stmt, 1, &within);
        const struct c_expr *last = bound_of(v, at, stmt, 2, &within);

        c_assign(at.block, index, first);
        at.block = c_for(at.block, NULL, NULL, NULL,
                         c_binary(stmt->exprs[3]->integer > 0 ? C_LE : C_GE, index, last),
                         c_binary(C_ADD_ASSIGN, index, c_int(v->arena, stmt->exprs[3]->integer)));
    } else {
        at.block = c_for(at.block, NULL, NULL, NULL, NULL, NULL);
    }
    at.is_in_loop = true;
    at = narrowed(v, at, exits_remaining(&v->exits, stmt->body, stmt->body->len, at.mask), true);
    if (within)
        at = narrowed(v, at, c_binary(C_BIT_AND, at.mask, within), false);
    run_stmts(v, at, stmt->body);
}

static void run_stmts(const struct vectoriser *v, struct place_in_code at, const GPtrArray *stmts)
{
    const struct place_in_code entry = at;

    exits_declare(&v->exits, at.block, stmts);
    FOR_EACH (const struct stmt, stmt, stmts) {
        const struct expr *term = stmt->kind == STMT_ASSIGN
                                      ? tally_term(v->emitter, stmt->exprs[0], stmt->exprs[1])
                                      : NULL;

        if (v->body->lanewise && g_hash_table_contains(v->body->lanewise, stmt))
            lanewise_emit(v->emitter, at.block, v->body, stmt->body,
                          at.mask == v->in_piece && !v->loop->first ? NULL : at.mask);
        else if (term)
            tally_emit_lanes(v->emitter, at.block, stmt->exprs[0],
                             (struct lane_terms){vector_value(v, at, term), at.mask,
                                                 vector_varies(v, stmt->exprs[0])});
        else if (stmt->kind == STMT_ASSIGN && !vector_varies(v, stmt->exprs[0]))
            fold_lanes(v, at, stmt);
        else if (stmt->kind == STMT_ASSIGN && v->emitter->is_narrow &&
                 g_hash_table_contains(v->accumulators, expr_base(stmt->exprs[0])))
            accumulate_halves(v, at, stmt);
        else if (stmt->kind == STMT_ASSIGN)
            assign(v, at, stmt);
        else if (stmt->kind == STMT_IF)
            branch(v, at, stmt);
        else if (stmt_is_loop(stmt))
            loop(v, at, stmt);
        else if (stmt->kind == STMT_GOTO)
            exits_jump(&v->exits, at.block, stmt->label, at.mask);
        else if (stmt->kind == STMT_BLOCK)
            run_stmts(v, at, stmt->body);
        if (stmt_index + 1 < stmts->len && exits_change_lanes(stmt))
            at = narrowed(v, entry, exits_remaining(&v->exits, stmts, stmt_index + 1, entry.mask),
                          false);
    }
}

void vector_emit(struct emitter *emitter, struct c_block *block, const struct body *body,
                 const GPtrArray *stmts, const struct vector_loop *loop)
{
    struct arena *arena = emitter->arena;
    g_autoptr(GHashTable) varying = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) accumulators = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);
    struct vectoriser v = {emitter,
                           arena,
                           body,
                           body->region->plan->point[body->group->lane_axis],
                           .varying = varying,
                           .accumulators = accumulators,
                           .loop = loop,
                           .exits = {emitter, waiting}};

    FOR_EACH (struct symbol, local, body->registers)
        g_hash_table_add(varying, local);
    FOR_EACH (const struct work_array, work, body->work_arrays)
        g_hash_table_add(varying, work->view);
    FOR_EACH (const struct binding, accumulator, body->accumulators) {
        g_hash_table_add(varying, accumulator->local);
        g_hash_table_add(accumulators, accumulator->local);
    }
    FOR_EACH (const struct operand, operand, body->group->traffic->operands)
        if (operand->kind != OPERAND_WINDOW && body->views[operand->index])
            g_hash_table_add(varying, body->views[operand->index]);
    vector_find_library_calls(&v, stmts);
    v.lanes = emit_temporary(
        emitter, block, "const rt_vi64", "lanes",
        c_call(arena, "rt_count_from", c_name(arena, emit_name(emitter, v.lane_index))));
    v.in_piece =
        emit_temporary(emitter, block, vector_const_mask(emitter), "on",
                       loop->first ? c_binary(C_BIT_AND, c_binary(C_GE, v.lanes, loop->first),
                                              c_binary(C_LE, v.lanes, loop->last))
                                   : vector_all_lanes(emitter));
    run_stmts(&v, (struct place_in_code){block, v.in_piece, false}, stmts);
}
