/* From the statements of an iteration to a body for codegen/kernel/vector.c.
 *
 * Private scalars, and the members of private structures, become registers. What is not contiguous
 * or has no vector form is moved to statements of its own, which run a lane at a time.
 */
#include "codegen/kernel/executor.h"

#include "codegen/kernel/nearby.h"
#include "codegen/kernel/vector.h"
#include "cp/lanes.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"

/* What vectors save, and what a lane at a time costs, in simple operations. */
enum { DIVISION_WORTH = 5, FUNCTION_WORTH = 12, LANEWISE_COST = 2, MOST_STMTS = 400 };

struct translator {
    struct program *program;
    struct arena *arena;
    struct body *body;
    const struct symbol *index, *point;
    GHashTable *reduced, *privates; /* struct symbol */
    GHashTable *registers;          /* struct expr: a private scalar or member -> its register */
    GHashTable *gathered;           /* struct expr -> the register that holds it now */
    GHashTable *unassigned;         /* struct symbol: those of "registers" that nothing has set */
    GPtrArray *out;
    GPtrArray *updates; /* of reduced variables: they end the present list of statements */
    struct span span;
    bool is_possible, is_conditional;
    int gain;
};

static const struct expr *register_new(struct translator *t, const char *name, struct type type)
{
    struct symbol *symbol = symbol_new(t->program, name, type);

    t->is_possible &= lanes_has_type(type);
    g_ptr_array_add(t->body->registers, symbol);
    return expr_variable(t->arena, symbol);
}

static bool is_register(const struct translator *t, const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && g_ptr_array_find(t->body->registers, expr->symbol, NULL);
}

static bool uses_registers(const struct translator *t, const struct expr *expr)
{
    for (int a = 0; expr && a < expr->n_args; a++)
        if (uses_registers(t, expr->args[a]))
            return true;
    return expr && is_register(t, expr);
}

static bool varies(const struct translator *t, const struct expr *expr)
{
    return expr && (expr_mentions(expr, t->point) || uses_registers(t, expr));
}

static bool is_variable_subscript(const struct expr *expr)
{
    for (int a = 1; expr->kind == EXPR_INDEX && a < expr->n_args; a++)
        if (expr->args[a]->kind != EXPR_INTEGER)
            return true;
    return false;
}

/* Registers in place of the private variables, and the point in place of the index. */
static const struct expr *rename_privates(const struct expr *expr, void *user)
{
    struct translator *t = user;
    const struct symbol *base = expr_base(expr);

    if (expr->kind == EXPR_CALL)
        t->is_possible = false;
    if (base == t->index)
        return expr_convert(t->arena, expr->type,
                            expr_variable(t->arena, (struct symbol *)t->point));
    if (!base || !g_hash_table_contains(t->privates, base))
        return NULL;
    t->is_possible &= expr->rank == 0 && !expr_contains(expr, is_variable_subscript);
    if (!g_hash_table_contains(t->registers, expr)) {
        const struct expr *own = register_new(t, base->name, expr->type);

        g_hash_table_insert(t->registers, (void *)expr, (void *)own);
        g_hash_table_add(t->unassigned, own->symbol);
    }
    return g_hash_table_lookup(t->registers, expr);
}

static bool is_contiguous(const struct translator *t, const struct expr *ref)
{
    const struct symbol *array = expr_base(ref);

    if (ref->kind != EXPR_INDEX || ref->args[0]->kind != EXPR_VARIABLE || array->accessor ||
        array->shape == SHAPE_ASSUMED || array->attributes & ATTR_POINTER || uses_registers(t, ref))
        return false;
    for (int a = 0; a < array->rank; a++) {
        const struct expr *subscript = ref->args[a + 1];
        const bool is_inner =
            array->storage == STORAGE_VIEW ? expr_is_integer(array->strides[a], 1) : a == 0;

        if (varies(t, subscript) &&
            (!is_inner || lanes_pace(t->arena, subscript, t->point) != PACE_UNIT))
            return false;
    }
    return true;
}

/* ---- Values ---- */

static void add_lanewise(struct translator *t, const struct expr *target, const struct expr *value)
{
    struct stmt *run = t->out->len > 0 ? t->out->pdata[t->out->len - 1] : NULL;

    if (!run || !g_hash_table_contains(t->body->lanewise, run)) {
        run = stmt_new(t->arena, STMT_BLOCK, t->span, 0);
        g_hash_table_add(t->body->lanewise, run);
        g_ptr_array_add(t->out, run);
    }
    g_ptr_array_add(run->body, stmt_assign(t->arena, t->span, target, value));
    t->gain -= LANEWISE_COST;
}

static const struct expr *snapshot(struct translator *t, const struct expr *expr);

static bool is_costly(const struct expr *expr)
{
    return expr->kind == EXPR_INTRINSIC || (expr->kind == EXPR_OPERATOR && expr->op == OP_DIVIDE);
}

static const struct expr *settle_costly(const struct expr *expr, void *t)
{
    return is_costly(expr) && uses_registers(t, expr) ? snapshot(t, expr) : NULL;
}

static const struct expr *gather(struct translator *t, const struct expr *expr)
{
    /* It would be read before the test that guards it. */
    t->is_possible &= !t->is_conditional && expr->type.base != TYPE_COMPLEX;
    if (!g_hash_table_contains(t->gathered, expr)) {
        const struct expr *gathered = register_new(t, "gathered", expr->type);

        add_lanewise(t, gathered,
                     expr_base(expr) ? expr_rewrite(t->arena, expr, settle_costly, t) : expr);
        g_hash_table_insert(t->gathered, (void *)expr, (void *)gathered);
    }
    return g_hash_table_lookup(t->gathered, expr);
}

static int worth_of(const struct expr *expr)
{
    if (expr->kind == EXPR_OPERATOR)
        return expr->op == OP_DIVIDE ? DIVISION_WORTH : 1;
    if (expr_is_intrinsic(expr, INTRINSIC_SQRT) || expr_is_intrinsic(expr, INTRINSIC_MOD))
        return DIVISION_WORTH;
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic >= INTRINSIC_ACOS &&
                   intrinsic_get(expr->intrinsic)->stem
               ? FUNCTION_WORTH
               : 1;
}

static bool has_vector_form(const struct expr *expr)
{
    for (int a = 0; a < expr->n_args; a++)
        if (expr->args[a] && !lanes_has_type(expr->args[a]->type))
            return false;
    return lanes_has_operation(expr);
}

static const struct expr *vector_value(struct translator *t, const struct expr *expr)
{
    const struct symbol *base = expr ? expr_base(expr) : NULL;

    if (!expr)
        return NULL;
    t->is_possible &= lanes_has_type(expr->type) && !g_hash_table_contains(t->reduced, base);
    if (!t->is_possible || !varies(t, expr) || expr->kind == EXPR_VARIABLE)
        return expr;
    if (base ? !is_contiguous(t, expr) : !has_vector_form(expr))
        return gather(t, expr);
    t->gain += worth_of(expr);
    if (base)
        return expr;

    const struct expr **args = ARENA_NEW(t->arena, const struct expr *, expr->n_args);
    const bool was_conditional = t->is_conditional;

    for (int a = 0; a < expr->n_args; a++) {
        t->is_conditional =
            was_conditional || (expr_is_intrinsic(expr, INTRINSIC_MERGE) && a < 2) ||
            (expr->kind == EXPR_OPERATOR && (expr->op == OP_AND || expr->op == OP_OR) && a > 0);
        args[a] = vector_value(t, expr->args[a]);
    }
    t->is_conditional = was_conditional;
    return expr_rebuild(t->arena, expr, args);
}

/* A register that keeps the present value of "expr", unless that is the same in all lanes. */
static const struct expr *snapshot(struct translator *t, const struct expr *expr)
{
    if (!g_hash_table_contains(t->gathered, expr)) {
        const struct expr *value = vector_value(t, expr);

        if (!varies(t, value))
            return value;

        const struct expr *term = register_new(t, "term", expr->type);
        struct stmt *stmt = stmt_assign(t->arena, t->span, term, value);

        g_hash_table_add(t->body->overwrites, stmt);
        g_ptr_array_add(t->out, stmt);
        g_hash_table_insert(t->gathered, (void *)expr, (void *)term);
    }
    return g_hash_table_lookup(t->gathered, expr);
}

/* All but the reduced variable itself goes into registers. */
static const struct expr *settle_update(const struct expr *expr, void *user)
{
    struct translator *t = user;
    GHashTableIter all;

    g_hash_table_iter_init(&all, t->reduced);
    for (void *total; g_hash_table_iter_next(&all, &total, NULL);)
        if (expr_mentions(expr, total))
            return NULL;
    return snapshot(t, expr);
}

/* ---- Statements ---- */

static gboolean is_spoiled(void *expr, void *value G_GNUC_UNUSED, void *symbol)
{
    return expr_mentions(expr, symbol);
}

static void assign(struct translator *t, const struct expr *target, const struct expr *value)
{
    struct symbol *base = expr_base(target);

    if (g_hash_table_contains(t->reduced, base)) {
        t->is_possible &= expr_mentions(value, base) && lanes_has_type(target->type);
        target = expr_rewrite(t->arena, target, settle_update, t);
        g_ptr_array_add(t->updates, stmt_assign(t->arena, t->span, target,
                                                expr_rewrite(t->arena, value, settle_update, t)));
    } else if (is_register(t, target) || (varies(t, target) && is_contiguous(t, target))) {
        g_ptr_array_add(t->out, stmt_assign(t->arena, t->span, target, vector_value(t, value)));
    } else {
        add_lanewise(t, target, snapshot(t, value));
    }
    g_hash_table_remove(t->unassigned, base);
    g_hash_table_foreach_remove(t->gathered, is_spoiled, base);
}

/* Add to "pairs" the numbers that make up a target, each followed by its value. */
static void split_structure(struct translator *t, GPtrArray *pairs, const struct expr *target,
                            const struct expr *value)
{
    if (target->type.base != TYPE_DERIVED) {
        t->is_possible &= target->rank == 0;
        g_ptr_array_add(pairs, (void *)expr_rewrite(t->arena, target, rename_privates, t));
        g_ptr_array_add(pairs, (void *)expr_rewrite(t->arena, value, rename_privates, t));
        return;
    }
    t->is_possible &= target->rank == 0 && (value->kind == EXPR_STRUCTURE || expr_base(value));
    FOR_EACH (struct symbol, member, t->is_possible ? target->type.derived->components : NULL) {
        const struct expr *part = value->kind == EXPR_STRUCTURE
                                      ? value->args[member_index]
                                      : expr_component(t->arena, value, member);

        t->is_possible &= part && !(member->attributes & (ATTR_POINTER | ATTR_ALLOCATABLE));
        if (t->is_possible)
            split_structure(t, pairs, expr_component(t->arena, target, member), part);
    }
}

static void translate_assignment(struct translator *t, const struct stmt *stmt)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();

    split_structure(t, pairs, stmt->exprs[0], stmt->exprs[1]);
    /* Members are assigned together. */
    for (guint p = 1; t->is_possible && pairs->len > 2 && p < pairs->len; p += 2) {
        const struct expr *value = pairs->pdata[p], *saved = register_new(t, "member", value->type);

        assign(t, saved, value);
        g_hash_table_add(t->body->overwrites, t->out->pdata[t->out->len - 1]);
        pairs->pdata[p] = (void *)saved;
    }
    for (guint p = 0; t->is_possible && p < pairs->len; p += 2)
        assign(t, pairs->pdata[p], pairs->pdata[p + 1]);
}

static void translate(struct translator *t, GPtrArray *out, const GPtrArray *stmts);

static void translate_stmt(struct translator *t, GPtrArray *out, const struct stmt *stmt)
{
    t->out = out;
    t->span = stmt->span;
    if (stmt->kind == STMT_ASSIGN) {
        translate_assignment(t, stmt);
    } else if (stmt->kind == STMT_BLOCK && stmt->locals->len == 0) {
        translate(t, out, stmt->body);
    } else if (stmt->kind == STMT_IF) {
        const struct expr *condition = expr_rewrite(t->arena, stmt->exprs[0], rename_privates, t);
        struct stmt *test = stmt_if(t->arena, stmt->span, vector_value(t, condition));

        g_ptr_array_add(out, test);
        translate(t, test->body, stmt->body);
        g_hash_table_remove_all(t->gathered);
        translate(t, test->orelse, stmt->orelse);
        g_hash_table_remove_all(t->gathered);
    } else {
        t->is_possible = false;
    }
}

static void translate(struct translator *t, GPtrArray *out, const GPtrArray *stmts)
{
    GPtrArray *outer_updates = t->updates;

    t->updates = arena_list(t->arena);
    FOR_EACH (const struct stmt, stmt, stmts)
        if (t->is_possible)
            translate_stmt(t, out, stmt);
    t->out = out;
    FOR_EACH (const struct stmt, update, t->updates)
        add_lanewise(t, update->exprs[0], update->exprs[1]);
    t->updates = outer_updates;
}

static bool note_private(struct stmt *stmt, void *user)
{
    struct translator *t = user;
    struct symbol *target = stmt->kind == STMT_ASSIGN ? expr_base(stmt->exprs[0]) : NULL;

    if (target && target->rank == 0 && !g_hash_table_contains(t->reduced, target)) {
        t->is_possible &= !symbol_has_other_names(target);
        g_hash_table_add(t->privates, target);
    }
    return true;
}

/* A body without operands, on a grid of one axis. */
static struct body *body_new(struct plan *plan)
{
    struct arena *arena = plan->arena;
    struct region *region = ARENA_NEW(arena, struct region, 1);
    struct group *group = ARENA_NEW(arena, struct group, 1);
    struct body *body = ARENA_NEW(arena, struct body, 1);

    region->plan = plan;
    group->traffic = ARENA_NEW(arena, struct traffic, 1);
    *body = (struct body){.region = region,
                          .group = group,
                          .stmts = arena_list(arena),
                          .registers = arena_list(arena),
                          .overwrites = edit_table(arena),
                          .guards = edit_table(arena),
                          .lanewise = edit_table(arena)};
    return body;
}

static void emit_vectors(struct emitter *emitter, struct c_block *block, struct stmt *loop,
                         GHashTable *reduced)
{
    struct arena *arena = emitter->arena;
    struct plan *plan = emitter->program->plan;
    struct translator t = {emitter->program,
                           arena,
                           body_new(plan),
                           loop->exprs[0]->symbol,
                           plan->point[0],
                           reduced,
                           edit_table(arena),
                           arena_table(arena, expr_hash, expr_equal),
                           arena_table(arena, expr_hash, expr_equal),
                           edit_table(arena),
                           .is_possible = expr_is_integer(loop->exprs[3], 1) &&
                                          stmts_count(loop->body) <= MOST_STMTS};
    const struct nearby *nearby = nearby_find(emitter->program, loop, reduced);

    stmts_walk(loop->body, note_private, &t);
    translate(&t, t.body->stmts, nearby->loop->body);
    /* A member of a NEW structure may have its value from before the loop. */
    if (!t.is_possible || t.gain <= 0 || g_hash_table_size(t.unassigned) > 0)
        return;

    const struct expr *point =
        expr_convert(arena, loop->exprs[0]->type, expr_variable(arena, plan->point[0]));
    const struct c_expr *lanes = c_name(arena, "RT_LANES"),
                        *last = emit_expr(emitter, block, loop->exprs[2]);
    const struct c_expr *x = c_declare(block, "int64_t", emit_name(emitter, t.point),
                                       emit_expr(emitter, block, loop->exprs[1]));
    const struct c_expr *end = c_offset(c_add(x, lanes), -1), *fits = c_binary(C_LE, end, last);

    if (nearby->reads->len > 0) {
        struct stmt *start = stmt_copy(emitter->program, loop, NULL, NULL);

        nearby_declare(emitter, block, nearby);
        c_for(block, NULL, NULL, NULL,
              c_binary(C_AND, c_binary(C_LE, x, last),
                       c_unary(C_NOT, nearby_are_own(emitter, nearby, x))),
              c_unary(C_INCREMENT, x));
        start->exprs[2] = expr_offset(arena, point, -1);
        emit_stmt(emitter, block, start);
        fits = c_binary(C_AND, fits, nearby_are_own(emitter, nearby, end));
    }
    block = c_for(block, NULL, NULL, NULL, fits, c_binary(C_ADD_ASSIGN, x, lanes));
    FOR_EACH (const struct symbol, local, t.body->registers)
        c_declare(block, vector_type(emitter, local->type), emit_name(emitter, local),
                  c_braces(arena, NULL));
    vector_emit(emitter, block, t.body, t.body->stmts, &(struct vector_loop){0});
    loop->exprs[1] = point;
}

void executor_offer(struct arena *arena, struct stmt *loop, const GPtrArray *reduced)
{
    struct independent *mark = independent_new(arena, loop->span);

    mark->suits_vectors = true;
    FOR_EACH (struct symbol, symbol, reduced) {
        struct reduction_clause *clause = ARENA_NEW(arena, struct reduction_clause, 1);

        clause->variable = symbol;
        g_ptr_array_add(mark->reductions, clause);
    }
    loop->independent = mark;
}

const struct stmt *executor_emit_vectors(struct emitter *emitter, struct c_block *block,
                                         const struct stmt *loop)
{
    if (!loop->independent || !loop->independent->suits_vectors)
        return loop;

    struct stmt *rest = stmt_copy(emitter->program, loop, NULL, NULL);
    GHashTable *reduced = edit_table(emitter->arena);

    FOR_EACH (const struct reduction_clause, clause, loop->independent->reductions)
        g_hash_table_add(reduced, clause->variable);
    rest->independent = NULL;
    emit_vectors(emitter, block, rest, reduced);
    return rest;
}
