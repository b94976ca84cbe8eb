/* From a kernel that multiplies matrices to a call of rt_product. */
#include "codegen/kernel/product.h"

#include "cp/lanes.h"
#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

struct factor {
    const struct expr *element, *scale;
};

struct product {
    const struct body *body;
    struct arena *arena;
    struct symbol *const *point;
    const struct expr *condition, *start, *target;
    const struct stmt *loop;
    struct factor factors[2]; /* that vary along each axis of the grid */
};

static bool is_view_at_point(const struct product *p, const struct symbol *symbol)
{
    FOR_EACH (const struct operand, operand, p->body->group->traffic->operands)
        if (operand->kind != OPERAND_WINDOW && p->body->views[operand->index] == symbol)
            return true;
    return false;
}

/* Whether "expr" has one value throughout the kernel, once "a" and "b" are left aside. */
static bool is_invariant_but_for(const struct product *p, const struct expr *expr,
                                 const struct symbol *a, const struct symbol *b)
{
    if (expr && expr->kind == EXPR_VARIABLE && expr->rank == 0) {
        FOR_EACH (const struct binding, binding, p->body->invariants)
            if (binding->local == expr->symbol)
                return true;
        return expr->symbol == a || expr->symbol == b;
    }
    if (expr && expr->kind == EXPR_VARIABLE)
        return !is_view_at_point(p, expr->symbol);
    for (int i = 0; expr && i < expr->n_args; i++)
        if (!is_invariant_but_for(p, expr->args[i], a, b))
            return false;
    return !expr || expr->kind != EXPR_CALL;
}

static bool is_invariant(const struct product *p, const struct expr *expr)
{
    return is_invariant_but_for(p, expr, NULL, NULL);
}

static bool match_factor(struct product *p, int g, const struct expr *expr)
{
    const struct symbol *indices[] = {p->point[g], p->loop->exprs[0]->symbol};
    struct factor *factor = &p->factors[g];

    *factor = (struct factor){expr, expr_real(p->arena, expr->type, 1)};
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_MULTIPLY) {
        const int scale = is_invariant(p, expr->args[1]);

        *factor = (struct factor){expr->args[1 - scale], expr->args[scale]};
    }
    if (factor->element->kind != EXPR_INDEX || factor->element->args[0]->kind != EXPR_VARIABLE ||
        !is_invariant(p, factor->scale) ||
        !is_invariant_but_for(p, factor->element, indices[0], indices[1]))
        return false;
    for (int i = 0; i < 2; i++) {
        for (int a = 1; a < factor->element->n_args; a++)
            if (expr_mentions(factor->element->args[a], indices[i]) &&
                lanes_pace(p->arena, factor->element->args[a], indices[i]) != PACE_UNIT)
                return false;
        if (!expr_mentions(factor->element, indices[i]))
            return false;
    }
    return true;
}

static bool match_loop(struct product *p, const struct expr *sum)
{
    const struct stmt *step =
        p->loop->kind == STMT_DO && p->loop->body->len == 1 ? p->loop->body->pdata[0] : NULL;
    const struct expr *value = step && step->kind == STMT_ASSIGN ? step->exprs[1] : NULL;

    if (!value || !expr_equal(step->exprs[0], sum) || !expr_is_integer(p->loop->exprs[3], 1) ||
        !is_invariant(p, p->loop->exprs[1]) || !is_invariant(p, p->loop->exprs[2]) ||
        value->kind != EXPR_OPERATOR || (value->op != OP_ADD && value->op != OP_SUBTRACT))
        return false;

    const int old = value->op == OP_ADD && expr_equal(value->args[1], sum);
    const struct expr *term = value->args[1 - old];

    if (!expr_equal(value->args[old], sum) || term->kind != EXPR_OPERATOR ||
        term->op != OP_MULTIPLY)
        return false;

    const int first = expr_mentions(term->args[1], p->point[0]);

    if (!match_factor(p, 0, term->args[first]) || !match_factor(p, 1, term->args[1 - first]))
        return false;
    if (value->op == OP_SUBTRACT)
        p->factors[1].scale = expr_unary(p->arena, OP_NEGATE, p->factors[1].scale);
    return true;
}

static bool is_register(const struct product *p, const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && g_ptr_array_find(p->body->registers, expr->symbol, NULL);
}

/* Before and after the loop, one value passes from register to register. */
static bool match_stmts(struct product *p, const GPtrArray *stmts)
{
    const struct expr *holder = NULL;

    FOR_EACH (const struct stmt, stmt, stmts) {
        if (stmt->kind == STMT_DO && holder && !p->loop) {
            p->loop = stmt;
            if (!is_register(p, holder) || !match_loop(p, holder))
                return false;
            continue;
        }
        if (stmt->kind != STMT_ASSIGN ||
            (holder && (!is_register(p, holder) || !expr_equal(stmt->exprs[1], holder))))
            return false;
        p->start = holder ? p->start : stmt->exprs[1];
        holder = stmt->exprs[0];
    }
    p->target = holder;
    return p->loop && holder->kind == EXPR_INDEX && is_view_at_point(p, expr_base(holder)) &&
           holder->type.base == TYPE_REAL && holder->type.kind <= (int)sizeof(double) &&
           (expr_equal(p->start, holder) || is_invariant(p, p->start));
}

static bool match(struct product *p)
{
    const struct body *body = p->body;
    const GPtrArray *stmts = body->stmts;

    if (body->region->grid.rank != 2 || !body->kernel->is_vector || body->group->is_staged ||
        body->group->independent_axes != 3 || body->region->reductions->len > 0)
        return false;
    for (const struct stmt *test; stmts->len == 1 && (test = stmts->pdata[0])->kind == STMT_IF;
         stmts = test->body) {
        if (test->orelse->len > 0 || !is_invariant(p, test->exprs[0]))
            return false;
        p->condition = expr_binary(p->arena, OP_AND, p->condition, test->exprs[0]);
    }
    if (!match_stmts(p, stmts))
        return false;
    for (int a = 1; a < p->target->n_args; a++)
        if (!is_invariant(p, p->target->args[a]))
            return false;
    return true;
}

/* A struct rt_reals, from the first element and its two neighbours. */
static const struct c_expr *reals(struct emitter *emitter, struct c_block *block,
                                  const struct expr *const *elements)
{
    const struct c_expr *addresses[3];

    for (int e = 0; e < 3; e++)
        addresses[e] = c_address(emit_expr(emitter, block, elements[e]));
    return c_apply(c_name(emitter->arena, "rt_reals_at"), 3, addresses);
}

static const struct c_expr *factor_reals(struct emitter *emitter, struct c_block *block,
                                         const struct product *p, int g)
{
    struct arena *arena = p->arena;
    const struct symbol *k = p->loop->exprs[0]->symbol;
    const struct expr *element = p->factors[g].element, *first = p->loop->exprs[1];
    const struct expr *corner = expr_substitute(arena, element, k, first);
    const struct expr *next = expr_offset(arena, expr_variable(arena, p->point[g]), 1);

    return reals(emitter, block,
                 EXPRS(corner, expr_substitute(arena, corner, p->point[g], next),
                       expr_substitute(arena, element, k, expr_offset(arena, first, 1))));
}

static const struct c_expr *target_reals(struct emitter *emitter, struct c_block *block,
                                         const struct product *p)
{
    const struct expr *elements[] = {p->target, NULL, NULL};

    FOR_EACH (const struct operand, operand, p->body->group->traffic->operands)
        for (int g = 0; p->body->views[operand->index] == expr_base(p->target) && g < 2; g++) {
            const struct expr *subscripts[MAX_RANK + 1];

            memcpy(subscripts, p->target->args + 1,
                   (size_t)(p->target->n_args - 1) * sizeof(void *));
            subscripts[operand->alignment ? operand->alignment->axis[g] : g] =
                expr_int4(p->arena, 1);
            elements[1 + g] = expr_index(p->arena, p->target->args[0], subscripts);
        }
    return reals(emitter, block, elements);
}

struct c_block *product_emit(struct emitter *emitter, struct c_block *block,
                             const struct body *body, const struct views *views,
                             const struct c_expr *const *first, const struct c_expr *const *last)
{
    struct arena *arena = emitter->arena;
    struct product p = {body, arena, body->region->plan->point,
                        .condition = expr_logical(arena, true)};

    if (!match(&p))
        return block;

    const struct c_expr *is_done =
        emit_temporary(emitter, block, "bool", "is_done", c_name(arena, "false"));
    struct c_block *call = c_if(block, emit_expr(emitter, block, p.condition))->body;
    struct c_expr *fields = c_braces(arena, "struct rt_product");

    for (int g = 0; g < 2; g++)
        c_declare(call, "const int64_t", emit_name(emitter, p.point[g]), first[g]);
    views_move_to_point(views, call);
    c_field(fields, "a", factor_reals(emitter, call, &p, 0));
    c_field(fields, "b", factor_reals(emitter, call, &p, 1));
    c_field(fields, "c", target_reals(emitter, call, &p));
    c_field(fields, "a_scale", emit_expr(emitter, call, p.factors[0].scale));
    c_field(fields, "b_scale", emit_expr(emitter, call, p.factors[1].scale));
    c_field(fields, "m", c_offset(c_subtract(last[0], first[0]), 1));
    c_field(fields, "n", c_offset(c_subtract(last[1], first[1]), 1));
    c_field(fields, "k",
            c_offset(c_subtract(emit_expr(emitter, call, p.loop->exprs[2]),
                                emit_expr(emitter, call, p.loop->exprs[1])),
                     1));
    c_field(fields, "kind", c_int(arena, p.target->type.kind));
    if (!expr_equal(p.start, p.target)) {
        c_field(fields, "has_start", c_name(arena, "true"));
        c_field(fields, "start", emit_expr(emitter, call, p.start));
    }
    c_assign(call, is_done, c_call(arena, "rt_product_if_large", c_address(fields)));
    return c_if(block, c_unary(C_NOT, is_done))->body;
}
