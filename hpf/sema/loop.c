/* DO, DO CONCURRENT and FORALL in, IR loops out. */
#include "hpf/ir/walk.h"
#include "hpf/sema/declare.h"
#include "hpf/sema/expr.h"
#include "hpf/sema/openmp.h"
#include "hpf/sema/stmt.h"

/* The statements of the loop, and the labels that lead to its next iteration. */
static void translate_body(struct scope *scope, const struct syn_stmt *stmt, GPtrArray *out)
{
    const struct construct *construct = scope->unit->flow->construct;

    stmt_translate_list(scope, stmt->body, 0, out);
    GPtrArray *before = stmt_redirect(scope, out);
    jump_place(scope, stmt->end);
    if (construct->cycle)
        jump_place_label(scope, stmt->span, construct->cycle);
    stmt_redirect(scope, before);
}

static void uncounted_loop(struct scope *scope, const struct syn_stmt *stmt)
{
    struct construct *construct = scope->unit->flow->construct;
    struct stmt *loop = stmt_emit(scope, stmt_new(scope->arena, STMT_LOOP, stmt->span, 0));
    GPtrArray *before = stmt_redirect(scope, loop->body);
    const struct expr *condition = stmt->expr ? sema_scalar(scope, stmt->expr, TYPE_LOGICAL) : NULL;

    if (condition) {
        construct->exit = label_new(scope->sema->program, "exit");
        jump_to_label(scope, stmt->span, expr_unary(scope->arena, OP_NOT, condition),
                      construct->exit);
    }
    stmt_redirect(scope, before);
    translate_body(scope, stmt, loop->body);
}

static bool is_countable(const struct expr *value)
{
    return value->rank == 0 && (value->type.base == TYPE_INTEGER || value->type.base == TYPE_REAL);
}

/* Set first, last and step from their syntax, in the variable's type. */
static bool loop_control(struct scope *scope, const struct syn *const *control, struct type type,
                         const struct expr **triplet)
{
    for (int i = 0; i < 3; i++) {
        const struct expr *value =
            control[i] ? sema_expr(scope, control[i]) : expr_int4(scope->arena, 1);

        if (!value)
            return false;
        if (!is_countable(value))
            return scope_error(scope, control[i]->span,
                               "the bounds and step of a DO must be scalar integers");
        triplet[i] = expr_convert(scope->arena, type, value);
    }
    return !expr_is_integer(triplet[2], 0) ||
           scope_error(scope, control[2]->span, "a step cannot be zero");
}

/* Fortran 77's real variable is advanced by the step, in a loop that counts the iterations. */
static void open_real_loop(struct scope *scope, struct span span, const struct expr **triplet,
                           struct counted_loop *loop)
{
    struct arena *arena = scope->arena;
    const struct expr *variable = loop->variable;

    for (int i = 0; i < 3; i++)
        triplet[i] = stmt_evaluate_once(scope, span, variable->symbol->name, triplet[i]);
    const struct expr *distance = expr_binary(
        arena, OP_ADD, expr_binary(arena, OP_SUBTRACT, triplet[1], triplet[0]), triplet[2]);
    const struct expr *count =
        expr_convert(arena, TYPE_INT4, expr_binary(arena, OP_DIVIDE, distance, triplet[2]));
    stmt_emit(scope, stmt_assign(arena, span, variable, triplet[0]));
    loop->stmt = stmt_do(arena, span, stmt_temporary(scope, "trip", TYPE_INT4)->symbol,
                         expr_int4(arena, 1), count, NULL);
    loop->advance =
        stmt_assign(arena, span, variable, expr_binary(arena, OP_ADD, variable, triplet[2]));
}

struct counted_loop loop_open(struct scope *scope, struct span span, const struct syn *name,
                              const struct syn *const *control)
{
    struct counted_loop loop = {.variable = designator_variable(scope, name)};
    const struct expr *triplet[3] = {0};

    if (loop.variable && (loop.variable->kind != EXPR_VARIABLE || !is_countable(loop.variable)))
        loop.variable = scope_error(scope, name->span, "a DO variable must be a scalar integer");
    if (!loop.variable || !loop_control(scope, control, loop.variable->type, triplet))
        return (struct counted_loop){.stmt = stmt_new(scope->arena, STMT_DO, span, 4)};
    if (loop.variable->type.base == TYPE_REAL)
        open_real_loop(scope, span, triplet, &loop);
    else
        loop.stmt =
            stmt_do(scope->arena, span, loop.variable->symbol, triplet[0], triplet[1], triplet[2]);
    stmt_emit(scope, loop.stmt);
    return loop;
}

void loop_close(struct counted_loop loop)
{
    if (loop.advance)
        g_ptr_array_add(loop.stmt->body, loop.advance);
}

void loop_do(struct scope *scope, const struct syn_stmt *stmt)
{
    struct independent *independent = directive_take_independent(scope);
    const struct syn *control[] = {syn_at(stmt->args, 0), syn_at(stmt->args, 1),
                                   syn_at(stmt->args, 2)};

    if (!stmt->name) {
        uncounted_loop(scope, stmt);
        return;
    }
    if (stmt->args->len < 2 || stmt->args->len > 3)
        scope_error(scope, stmt->span, "a DO takes a first value, a last value and perhaps a step");
    struct counted_loop loop = loop_open(scope, stmt->span, stmt->name, control);
    scope->unit->flow->construct->variable = loop.variable ? loop.variable->symbol : NULL;
    scope->unit->flow->construct->independent = independent;
    loop.stmt->independent = loop.advance ? NULL : independent;
    translate_body(scope, stmt, loop.stmt->body);
    if (!loop.advance) {
        openmp_apply(scope, stmt, loop.stmt);
        hint_apply_nodep(scope, stmt, loop.stmt);
    }
    loop_close(loop);
}

/* The header "(i = 1:n, j = 1:m, mask)" as a STMT_FORALL, whose indices "inner" knows. */
static struct stmt *translate_header(struct scope *inner, const struct syn_stmt *stmt)
{
    int n_indices = 0;

    while (n_indices < syn_count(stmt->args) && syn_at(stmt->args, n_indices)->kind == SYN_KEYWORD)
        n_indices++;
    if (n_indices == 0 && syn_count(stmt->args) > 0 && syn_at(stmt->args, 0)->step)
        return scope_unsupported(inner, stmt->span,
                                 "a type in the header of FORALL or DO CONCURRENT");
    if (n_indices == 0 || syn_count(stmt->args) > n_indices + 1)
        return scope_error(inner, stmt->span,
                           "expected indices with their ranges, and perhaps a mask");
    struct stmt *forall = stmt_new(inner->arena, STMT_FORALL, stmt->span, 1 + 4 * n_indices);
    const struct expr **control = forall->exprs + 1;
    for (int i = 0; i < n_indices; i++, control += 4) {
        const struct syn *item = syn_at(stmt->args, i);
        struct symbol *index = constructor_index(inner, item);

        if (!index || !constructor_triplet(inner->host, item->left, index->type, control + 1))
            return NULL;
        control[0] = expr_variable(inner->arena, index);
    }
    const struct syn *mask = syn_at(stmt->args, n_indices);
    inner->unit->flow->construct->has_indices = true;
    inner->unit->flow->n_array_contexts++;
    forall->exprs[0] = mask ? sema_scalar(inner, mask, TYPE_LOGICAL) : NULL;
    inner->unit->flow->n_array_contexts--;
    return forall;
}

void loop_forall(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct independent *independent = directive_take_independent(scope);
    struct scope *inner = scope_new(scope, SCOPE_STATEMENT, NULL);
    struct stmt *forall = translate_header(inner, stmt);

    if (!forall)
        return;
    forall->independent = independent;
    scope->unit->flow->n_array_contexts++;
    stmt_translate_list(inner, stmt->body, 0, stmt_emit(scope, forall)->body);
    scope->unit->flow->n_array_contexts--;
}

/* A nest of independent loops, with the first index innermost, as Fortran stores arrays. */
void loop_concurrent(struct scope *scope, const struct syn_stmt *stmt)
{
    const struct independent *independent = directive_take_independent(scope);
    struct scope *inner = scope_new(scope, SCOPE_STATEMENT, NULL);
    const struct stmt *header = translate_header(inner, stmt);

    if (!header)
        return;
    if (!independent)
        independent = independent_new(scope->arena, stmt->span);
    GPtrArray *before = scope->unit->flow->out;
    for (int i = 1; i < header->n_exprs; i++)
        if (expr_has_call(header->exprs[i]))
            header->exprs[i] = stmt_evaluate_once(scope, stmt->span, "bound", header->exprs[i]);
    for (int i = header->n_exprs - 4; i > 0; i -= 4) {
        const struct expr **control = header->exprs + i;
        struct stmt *loop = stmt_do(scope->arena, stmt->span, control[0]->symbol, control[1],
                                    control[2], control[3]);

        loop->independent = independent;
        stmt_redirect(scope, stmt_emit(scope, loop)->body);
    }
    if (header->exprs[0])
        stmt_redirect(scope,
                      stmt_emit(scope, stmt_if(scope->arena, stmt->span, header->exprs[0]))->body);
    translate_body(inner, stmt, stmt_redirect(scope, before));
}
