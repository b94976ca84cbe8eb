/* From the statements at a point to a vector part and a scalar one. A value is FREE if it has a
 * vector form, and is made of invariants and of arrays that the group does not write.
 */
#include "codegen/kernel/split.h"

#include "codegen/kernel/input.h"
#include "cp/lanes.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/edit.h"
#include "hpf/support/options.h"

enum { MOST_STMTS = 100, MOST_TERMS = 16 };

struct splitter {
    const struct body *body;
    struct program *program;
    struct arena *arena;
    struct split *split;
    GHashTable *twins; /* a register that is free now -> the variable of its vector */
};

static bool is_free(const struct splitter *s, const struct expr *expr)
{
    if (!lanes_has_type(expr->type) || expr->rank > 0)
        return false;
    if (expr->kind == EXPR_INDEX) {
        const int a = input_lane_axis(s->body, expr);

        return a >= 0 && expr_is_integer(expr_base(expr)->strides[a], 1);
    }
    if (expr->kind == EXPR_VARIABLE)
        return g_hash_table_contains(s->twins, expr->symbol) ||
               input_is_invariant(s->body, expr->symbol);
    for (int a = 0; a < expr->n_args; a++)
        if (expr->args[a] && !is_free(s, expr->args[a]))
            return false;
    return expr->kind <= EXPR_LOGICAL || lanes_has_operation(expr);
}

static bool is_costly(const struct expr *expr)
{
    if (expr->type.base != TYPE_REAL && expr->type.base != TYPE_COMPLEX)
        return false;
    if (expr->kind == EXPR_OPERATOR)
        return expr->op == OP_DIVIDE ||
               (expr->op == OP_POWER && expr->args[1]->kind != EXPR_INTEGER);
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic >= INTRINSIC_ACOS &&
           intrinsic_get(expr->intrinsic)->stem;
}

static const struct expr *twin_of(const struct expr *expr, void *user)
{
    const struct splitter *s = user;

    return expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(s->twins, expr->symbol) : NULL;
}

static bool varies(const struct splitter *s, const struct expr *expr)
{
    for (int a = 0; expr && a < expr->n_args; a++)
        if (varies(s, expr->args[a]))
            return true;
    return expr && (expr->kind == EXPR_INDEX || twin_of(expr, (void *)s));
}

static void compute(struct splitter *s, const struct expr *target, const struct expr *value)
{
    g_ptr_array_add(s->split->vector.stmts, stmt_assign(s->arena, value->span, target,
                                                        expr_rewrite(s->arena, value, twin_of, s)));
}

static const struct expr *take_term(const struct expr *expr, void *user)
{
    struct splitter *s = user;
    struct arena *arena = s->arena;

    if (lanes_guards_division(expr))
        return expr;
    if (s->split->terms->len == MOST_TERMS || expr->type.base == TYPE_LOGICAL ||
        !is_free(s, expr) || !varies(s, expr) || !expr_contains(expr, is_costly))
        return NULL;

    struct symbol *array = symbol_new(s->program, "terms", expr->type);
    struct symbol *point = s->body->region->plan->point[s->body->group->lane_axis];
    const struct expr *place = expr_binary(arena, OP_SUBTRACT, expr_variable(arena, point),
                                           expr_variable(arena, s->split->start));

    array->rank = 1;
    array->lower[0] = expr_int4(arena, 0);
    array->upper[0] = expr_int4(arena, SPLIT_STRIP - 1);
    g_ptr_array_add(s->split->terms, array);

    const struct expr *element = expr_index(arena, expr_variable(arena, array), &place);

    compute(s, element, expr);
    return element;
}

static bool forget_target(struct stmt *stmt, void *twins)
{
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DO)
        g_hash_table_remove(twins, expr_base(stmt->exprs[0]));
    return true;
}

static struct stmt *split_assignment(struct splitter *s, struct stmt *stmt)
{
    const struct expr *target = stmt->exprs[0], *value = stmt->exprs[1];
    const struct expr *rest = expr_rewrite(s->arena, value, take_term, s);

    if (target->kind == EXPR_VARIABLE &&
        g_ptr_array_find(s->body->registers, target->symbol, NULL) && is_free(s, value)) {
        struct symbol *twin = symbol_new(s->program, target->symbol->name, target->type);

        g_ptr_array_add(s->split->vector.registers, twin);
        compute(s, expr_variable(s->arena, twin), value);
        g_hash_table_insert(s->twins, target->symbol, (void *)expr_variable(s->arena, twin));
    } else {
        forget_target(stmt, s->twins);
    }
    return stmt_assign(s->arena, stmt->span, target, rest);
}

static bool note_obstacle(struct stmt *stmt, void *has_obstacle)
{
    *(bool *)has_obstacle |=
        stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF && stmt->kind != STMT_DO;
    for (int e = 0; e < stmt->n_exprs; e++)
        *(bool *)has_obstacle |= stmt->exprs[e] && expr_has_call(stmt->exprs[e]);
    return true;
}

const struct split *split_body(const struct body *body)
{
    struct plan *plan = body->region->plan;
    struct arena *arena = plan->arena;
    const struct options *options = plan->program->options;
    bool has_obstacle = false;

    stmts_walk(body->stmts, note_obstacle, &has_obstacle);
    if (body->kernel->is_vector || !options->vectorise || options->is_reproducible ||
        has_obstacle || body->in_core.of_row ||
        body->kernel->direction.on[body->group->lane_axis] < 0 ||
        stmts_count(body->stmts) > MOST_STMTS)
        return NULL;

    struct split *split = ARENA_NEW(arena, struct split, 1);
    struct kernel *kernel = ARENA_NEW(arena, struct kernel, 1);
    struct splitter s = {body, plan->program, arena, split, edit_table(arena)};

    *split = (struct split){symbol_new(plan->program, "strip", TYPE_INT8), arena_list(arena), *body,
                            *body};
    *kernel = *body->kernel;
    kernel->is_vector = true;
    split->vector.kernel = kernel;
    split->vector.stmts = arena_list(arena);
    split->vector.registers = arena_list(arena);
    split->scalar.stmts = arena_list(arena);
    FOR_EACH (struct stmt, stmt, body->stmts) {
        if (stmt->kind != STMT_ASSIGN)
            stmt_walk(stmt, forget_target, s.twins);
        g_ptr_array_add(split->scalar.stmts,
                        stmt->kind == STMT_ASSIGN ? split_assignment(&s, stmt) : stmt);
    }
    return split->terms->len > 0 ? split : NULL;
}
