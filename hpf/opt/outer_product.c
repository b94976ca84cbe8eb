/* From a nest that adds an outer product to its two factors and a call of the runtime. */
#include "hpf/opt/outer_product.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"

enum { OUTER, INNER };

/* Subscripts from "lo" to "hi", or any if those are NULL. */
struct interval {
    const struct expr *lo, *hi;
};

struct match {
    const struct product_context *context;
    struct arena *arena;
    const struct stmt *loops[2], *update;
    struct symbol *indices[2], *matrix;
    int axes[2];                   /* of the matrix, that each loop runs along */
    const struct expr *factors[2]; /* that vary with each loop */
    const struct expr
        *slants[2]; /* the inner loop's first and last less the outer index, or NULL */
    struct interval indices_run[2], changed[2]; /* the latter by axis */
    GPtrArray *factor_reads;                    /* of the matrix, by the inner factor */
    bool is_legal;
};

bool outer_product_is_fixed(const struct effects *effects, const struct expr *expr,
                            const struct stmt *stmt)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->rank == 0 &&
               !(expr->symbol->attributes &
                 (ATTR_OPTIONAL | ATTR_POINTER | ATTR_ALLOCATABLE | ATTR_VOLATILE)) &&
               !effects_may_write(effects, stmt, expr->symbol);
    if (expr_is_class(expr, CLASS_INQUIRY))
        return expr->args[0]->kind == EXPR_VARIABLE && expr->args[0]->symbol->mapping;

    bool is_fixed = expr->kind == EXPR_INTEGER || expr->kind == EXPR_CONVERT ||
                    expr_is_intrinsic(expr, INTRINSIC_MAX) ||
                    expr_is_intrinsic(expr, INTRINSIC_MIN) ||
                    (expr->kind == EXPR_OPERATOR && expr->op != OP_POWER &&
                     (expr->op != OP_DIVIDE || expr->args[1]->kind == EXPR_INTEGER));

    for (int a = 0; a < expr->n_args; a++)
        is_fixed =
            is_fixed && (!expr->args[a] || outer_product_is_fixed(effects, expr->args[a], stmt));
    return is_fixed && expr->type.base == TYPE_INTEGER;
}

static bool is_fixed(const struct match *m, const struct expr *expr)
{
    return outer_product_is_fixed(m->context->effects, expr, m->loops[OUTER]);
}

static const struct expr *plus(const struct match *m, const struct expr *a, const struct expr *b)
{
    return expr_binary(m->arena, OP_ADD, a, b);
}

static const struct expr *minus(const struct match *m, const struct expr *a, const struct expr *b)
{
    return expr_binary(m->arena, OP_SUBTRACT, a, b);
}

/* "expr" less the index of a loop, if that is fixed. */
static const struct expr *offset_from(const struct match *m, const struct expr *expr, int loop)
{
    const struct expr *offset = minus(m, expr, m->loops[loop]->exprs[0]);

    return is_fixed(m, offset) ? offset : NULL;
}

static struct interval interval_of(const struct match *m, const struct expr *subscript)
{
    for (int loop = OUTER; subscript->rank == 0 && loop <= INNER; loop++) {
        const struct expr *offset = offset_from(m, subscript, loop);

        if (offset)
            return (struct interval){plus(m, m->indices_run[loop].lo, offset),
                                     plus(m, m->indices_run[loop].hi, offset)};
    }
    return is_fixed(m, subscript) ? (struct interval){subscript, subscript} : (struct interval){0};
}

static bool lies_below(const struct match *m, struct interval a, struct interval b)
{
    const struct expr *gap = a.hi && b.lo ? minus(m, b.lo, a.hi) : NULL;

    return gap && gap->kind == EXPR_INTEGER && gap->integer > 0;
}

static bool is_outside(const struct match *m, const struct expr *element,
                       const struct interval *box)
{
    for (int a = 0; element && element->kind == EXPR_INDEX && a < 2; a++) {
        const struct interval own = interval_of(m, element->args[a + 1]);

        if (lies_below(m, own, box[a]) || lies_below(m, box[a], own))
            return true;
    }
    return false;
}

/* ---- The shape of the nest ---- */

static bool is_counting(const struct stmt *loop)
{
    return loop->kind == STMT_DO && loop->exprs[0]->type.base == TYPE_INTEGER &&
           expr_is_integer(loop->exprs[3], 1);
}

static bool match_bounds(struct match *m)
{
    const struct expr *const *outer = m->loops[OUTER]->exprs, *const *inner =
                                                                  m->loops[INNER]->exprs;
    const struct expr *ends[2];

    if (!is_fixed(m, outer[1]) || !is_fixed(m, outer[2]))
        return false;
    for (int e = 0; e < 2; e++) {
        m->slants[e] = offset_from(m, inner[e + 1], OUTER);
        ends[e] = m->slants[e] ? plus(m, outer[e + 1], m->slants[e]) : inner[e + 1];
        if (!is_fixed(m, ends[e]))
            return false;
    }
    m->indices_run[OUTER] = (struct interval){outer[1], outer[2]};
    m->indices_run[INNER] = (struct interval){ends[0], ends[1]};
    return !m->slants[0] || !m->slants[1];
}

static bool match_target(struct match *m)
{
    const struct expr *target = m->update->exprs[0];

    m->matrix = expr_base(target);
    if (target->kind != EXPR_INDEX || target->args[0]->kind != EXPR_VARIABLE ||
        m->matrix->rank != 2 || !m->matrix->mapping || m->matrix->mapping->component_axes ||
        target->type.base != TYPE_REAL || target->type.kind > (int)sizeof(double))
        return false;
    m->axes[INNER] = offset_from(m, target->args[1], INNER) ? 0 : 1;
    m->axes[OUTER] = 1 - m->axes[INNER];
    for (int loop = OUTER; loop <= INNER; loop++) {
        if (!offset_from(m, target->args[1 + m->axes[loop]], loop))
            return false;
        m->changed[m->axes[loop]] = interval_of(m, target->args[1 + m->axes[loop]]);
    }
    return true;
}

static bool match_value(struct match *m)
{
    const struct expr *target = m->update->exprs[0], *sum = m->update->exprs[1];

    if (sum->kind != EXPR_OPERATOR || (sum->op != OP_ADD && sum->op != OP_SUBTRACT))
        return false;

    const int old = sum->op == OP_ADD && expr_equal(sum->args[1], target);
    const struct expr *product = sum->args[1 - old];

    if (!expr_equal(sum->args[old], target) || product->kind != EXPR_OPERATOR ||
        product->op != OP_MULTIPLY || expr_has_call(product))
        return false;

    const int inner = expr_mentions(product->args[1], m->indices[INNER]);

    m->factors[INNER] = product->args[inner];
    m->factors[OUTER] = product->args[1 - inner];
    if (sum->op == OP_SUBTRACT)
        m->factors[OUTER] = expr_unary(m->arena, OP_NEGATE, m->factors[OUTER]);
    return !expr_mentions(m->factors[OUTER], m->indices[INNER]);
}

/* ---- Dependences ---- */

/* The inner factor is computed once, before the nest. */
static bool check_inner_factor(const struct expr *expr, void *user)
{
    struct match *m = user;

    if (expr->kind == EXPR_INDEX && expr_base(expr) == m->matrix) {
        g_ptr_array_add(m->factor_reads, (void *)expr);
        m->is_legal = m->is_legal && is_outside(m, expr, m->changed);
        expr_walk(expr->args[1], check_inner_factor, m);
        expr_walk(expr->args[2], check_inner_factor, m);
        return false;
    }
    if (expr->kind == EXPR_VARIABLE && expr->symbol != m->indices[INNER] &&
        effects_may_write(m->context->effects, m->loops[OUTER], expr->symbol))
        m->is_legal = false;
    return true;
}

/* The update takes place after the nest. */
static void check_other_access(struct symbol *symbol, const struct expr *reference, unsigned mode,
                               void *user)
{
    struct match *m = user;

    if (symbol != m->matrix || mode == ACCESS_NAME)
        return;
    m->is_legal = m->is_legal && is_outside(m, reference, m->changed);
    FOR_EACH (const struct expr, read, mode & ACCESS_WRITE ? m->factor_reads : NULL) {
        const struct interval box[] = {interval_of(m, read->args[1]),
                                       interval_of(m, read->args[2])};

        m->is_legal = m->is_legal && is_outside(m, reference, box);
    }
}

/* ---- The new statements ---- */

static struct symbol *vector_new(const struct match *m, struct stmt *around, int loop)
{
    struct program *program = m->context->program;
    struct symbol *vector = symbol_new(program, "factor", m->matrix->type);
    const struct expr *lo = m->indices_run[loop].lo, *hi = m->indices_run[loop].hi;

    /* Leave out the outer iterations whose inner loops are empty. */
    if (loop == OUTER && m->slants[0])
        hi = expr_min(m->arena, hi, minus(m, m->indices_run[INNER].hi, m->slants[0]));
    if (loop == OUTER && m->slants[1])
        lo = expr_max(m->arena, lo, minus(m, m->indices_run[INNER].lo, m->slants[1]));
    vector->rank = 1;
    vector->lower[0] = block_capture(program, around, "first", lo);
    vector->upper[0] = block_capture(program, around, "last", hi);
    return vector;
}

static const struct expr *element_of(const struct match *m, struct symbol *vector, int loop)
{
    return expr_index(m->arena, expr_variable(m->arena, vector), EXPRS(m->loops[loop]->exprs[0]));
}

static struct stmt *update_call(const struct match *m, struct symbol *const *vectors)
{
    const struct expr *target = m->update->exprs[0], *ranges[2], *offsets[2], *args[5] = {0};
    struct stmt *call = stmt_like(m->arena, m->loops[OUTER], STMT_CALL, 1);

    for (int loop = OUTER; loop <= INNER; loop++) {
        const int a = m->axes[loop];

        offsets[a] = offset_from(m, target->args[1 + a], loop);
        ranges[a] = expr_range(m->arena, plus(m, vectors[loop]->lower[0], offsets[a]),
                               plus(m, vectors[loop]->upper[0], offsets[a]), NULL);
        args[1 + a] = expr_variable(m->arena, vectors[loop]);
    }
    args[0] = expr_index(m->arena, target->args[0], ranges);
    for (int e = 0; e < 2; e++) {
        const struct expr *shift = minus(m, offsets[0], offsets[1]);

        if (m->slants[e])
            args[3 + (e ^ m->axes[INNER])] =
                (m->axes[INNER] == 0 ? plus : minus)(m, shift, m->slants[e]);
    }
    call->exprs[0] = expr_intrinsic(m->arena, INTRINSIC_LIBRARY_UPDATE, (struct type){0},
                                    G_N_ELEMENTS(args), args);
    return call;
}

static struct stmt *if_in_order(const struct match *m, const struct stmt *model,
                                const struct expr *first, const struct expr *last)
{
    struct stmt *test = stmt_like(m->arena, model, STMT_IF, 1);

    test->exprs[0] = expr_binary(m->arena, OP_LE, first, last);
    return test;
}

static struct stmt *inner_factor_loop(const struct match *m, struct symbol *const *vectors)
{
    const struct stmt *model = m->loops[INNER];
    struct stmt *test = if_in_order(m, model, m->indices_run[OUTER].lo, m->indices_run[OUTER].hi);
    struct stmt *loop = stmt_do(m->arena, model->span, m->indices[INNER], m->indices_run[INNER].lo,
                                m->indices_run[INNER].hi, NULL);

    loop->inlined = model->inlined;
    stmts_add_assign(m->arena, loop->body, m->update, element_of(m, vectors[INNER], INNER),
                     m->factors[INNER]);
    g_ptr_array_add(test->body, loop);
    return test;
}

/* The outer loop, in which the outer factor is stored in place of the inner loop. */
static struct stmt *outer_factor_loop(const struct match *m, struct symbol *const *vectors)
{
    const struct stmt *inner = m->loops[INNER];
    struct stmt *loop = stmt_copy(m->context->program, m->loops[OUTER], NULL, NULL);
    struct stmt *test = if_in_order(m, inner, inner->exprs[1], inner->exprs[2]);

    stmts_add_assign(m->arena, test->body, m->update, element_of(m, vectors[OUTER], OUTER),
                     m->factors[OUTER]);
    FOR_EACH (const struct stmt, stmt, m->loops[OUTER]->body)
        if (stmt == inner)
            loop->body->pdata[stmt_index] = test;
    return loop;
}

static struct stmt *rewrite(struct match *m)
{
    struct stmt *around = stmt_like(m->arena, m->loops[OUTER], STMT_BLOCK, 0);
    struct stmt *block = stmt_like(m->arena, m->loops[OUTER], STMT_BLOCK, 0);
    struct symbol *const vectors[] = {vector_new(m, around, OUTER), vector_new(m, around, INNER)};
    struct stmt *outer = outer_factor_loop(m, vectors);

    m->is_legal = true;
    expr_walk(m->factors[INNER], check_inner_factor, m);
    access_visit_all(m->context->effects, outer->body, check_other_access, m);
    for (int loop = OUTER; loop <= INNER; loop++)
        g_ptr_array_add(block->locals, vectors[loop]);
    g_ptr_array_add(block->body, inner_factor_loop(m, vectors));
    g_ptr_array_add(block->body, outer);
    g_ptr_array_add(block->body, update_call(m, vectors));
    g_ptr_array_add(around->body, block);
    return m->is_legal ? around : NULL;
}

struct symbol *outer_product_rewrite(const struct product_context *context, const struct stmt *nest,
                                     struct stmt **rewritten)
{
    struct match m = {context, context->program->arena, .loops = {nest}};

    FOR_EACH (const struct stmt, stmt, is_counting(nest) ? nest->body : NULL) {
        if (stmt->kind != STMT_ASSIGN && (m.loops[INNER] || !is_counting(stmt)))
            return NULL;
        if (stmt->kind != STMT_ASSIGN)
            m.loops[INNER] = stmt;
    }
    if (!m.loops[INNER] || m.loops[INNER]->body->len != 1)
        return NULL;
    m.update = m.loops[INNER]->body->pdata[0];
    for (int loop = OUTER; loop <= INNER; loop++)
        m.indices[loop] = m.loops[loop]->exprs[0]->symbol;
    if (m.update->kind != STMT_ASSIGN || !expr_is_mapped(m.update->exprs[0]) || !match_bounds(&m) ||
        !match_target(&m) || !match_value(&m) ||
        liveness_after(context->liveness, m.loops[INNER], m.indices[INNER]) ||
        liveness_after(context->liveness, nest, m.indices[INNER]))
        return NULL;
    m.factor_reads = arena_list(m.arena);
    *rewritten = rewrite(&m);
    return *rewritten ? m.matrix : NULL;
}
