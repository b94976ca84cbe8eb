/* An offset x is written as e * column + row. Then mod(x, e) = row and x / e = column for the sizes
 *
 *     { : no iteration has row < 0, row >= e or column < 0 },
 *
 * which a test before the nest asks for.
 */
#include "cp/unflatten.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/opt/access.h"
#include "hpf/opt/edit.h"
#include "hpf/opt/jumps.h"
#include "hpf/opt/nest.h"
#include "sets/bounds.h"
#include "sets/linear.h"
#include "sets/nest.h"

struct unflattener {
    struct program *program;
    struct arena *arena;
    const struct effects *effects;
    struct symbol *iterators[MAX_LOOP_DEPTH];
    struct affine_space space;
    isl_set *domain; /* of the statement in hand */
    isl_set *unfit;  /* the sizes for which some rewritten reference leaves its column */
};

/* ---- Subscripts ---- */

static const struct expr *without_conversions(const struct expr *expr)
{
    while (expr->kind == EXPR_CONVERT && expr->args[0]->type.base == TYPE_INTEGER)
        expr = expr->args[0];
    return expr;
}

/* term / extent, or NULL if it is not seen to be a multiple. */
static const struct expr *quotient_of(struct arena *arena, const struct linear_term *term,
                                      const struct linear *extent)
{
    const struct expr *atom = without_conversions(term->atom);
    const bool is_product = atom->kind == EXPR_OPERATOR && atom->op == OP_MULTIPLY;
    struct linear quotient = {1, {*term}, 0};

    if (extent->n_terms == 0) {
        quotient.terms[0].factor /= extent->constant;
        return term->factor % extent->constant == 0 ? linear_expr(arena, &quotient) : NULL;
    }
    for (int a = 0; is_product && a < 2; a++) {
        const struct linear operand = linear_of(arena, atom->args[a]);

        quotient.terms[0].atom = atom->args[1 - a];
        if (linear_equal(&operand, extent))
            return linear_expr(arena, &quotient);
    }
    return NULL;
}

struct position {
    const struct expr *row, *column;
};

/* The row gets the constant that is nearest to zero. */
static struct position position_of(struct arena *arena, const struct expr *offset,
                                   const struct expr *extent)
{
    const struct linear whole = linear_of(arena, offset), e = linear_of(arena, extent);
    const int64_t half = whole.constant < 0 ? -e.constant / 2 : e.constant / 2;
    struct linear row = {.constant = whole.constant}, column = {0};

    if (e.n_terms == 0) {
        column.constant = (whole.constant + half) / e.constant;
        row.constant -= column.constant * e.constant;
    }
    for (int t = 0; t < whole.n_terms; t++) {
        const struct expr *quotient = quotient_of(arena, &whole.terms[t], &e);

        if (quotient) {
            const struct linear more = linear_of(arena, quotient);

            column = linear_combine(arena, &column, 1, &more);
        } else {
            row.terms[row.n_terms++] = whole.terms[t];
        }
    }
    return (struct position){expr_convert(arena, offset->type, linear_expr(arena, &row)),
                             expr_convert(arena, offset->type, linear_expr(arena, &column))};
}

static bool find_remainder(const struct expr *expr, void *found)
{
    if (expr_is_intrinsic(expr, INTRINSIC_MOD) && !*(const struct expr **)found)
        *(const struct expr **)found = expr;
    return !expr_base(expr);
}

struct division {
    const struct expr *remainder;
    struct position position;
    bool has_quotient;
};

static const struct expr *divide(const struct expr *expr, void *user)
{
    struct division *division = user;

    if (expr_equal(expr, division->remainder))
        return division->position.row;
    if (expr->kind != EXPR_OPERATOR || expr->op != OP_DIVIDE ||
        !expr_equal(expr->args[0], division->remainder->args[0]) ||
        !expr_equal(expr->args[1], division->remainder->args[1]))
        return NULL;
    division->has_quotient = true;
    return division->position.column;
}

/* Add to the unfit sizes. Return false if they are not affine, or would be all for which it runs.
 */
static bool require_inside(struct unflattener *u, struct position position,
                           const struct expr *extent)
{
    struct arena *arena = u->arena;
    const struct expr *zero = expr_zero(arena, extent->type);
    const struct expr *is_in_column =
        expr_binary(arena, OP_AND, expr_binary(arena, OP_GE, position.row, zero),
                    expr_binary(arena, OP_LT, position.row, extent));
    isl_set *inside =
        affine_condition(&u->space, expr_binary(arena, OP_AND, is_in_column,
                                                expr_binary(arena, OP_GE, position.column, zero)));
    isl_set *unfit = isl_set_params(isl_set_subtract(isl_set_copy(u->domain), inside));
    isl_set *runs = isl_set_params(isl_set_copy(u->domain));
    const bool is_possible = isl_set_is_subset(runs, unfit) == isl_bool_false;

    if (is_possible)
        u->unfit = u->unfit ? isl_set_union(u->unfit, isl_set_copy(unfit)) : isl_set_copy(unfit);
    isl_set_free(unfit);
    isl_set_free(runs);
    return is_possible;
}

/* The subscripts as sums in their own types, in which the C compiler sees the steps of loops. */
static const struct expr *tidied(struct arena *arena, const struct expr *ref)
{
    const struct expr *subscripts[MAX_RANK] = {0};

    for (int a = 0; a + 1 < ref->n_args; a++) {
        const struct type type = ref->args[a + 1]->type;
        const struct linear form = linear_of(arena, ref->args[a + 1]);

        subscripts[a] = expr_integer(arena, type, form.constant);
        for (int t = 0; t < form.n_terms; t++)
            subscripts[a] = expr_binary(arena, OP_ADD, subscripts[a],
                                        expr_binary(arena, OP_MULTIPLY,
                                                    expr_integer(arena, type, form.terms[t].factor),
                                                    expr_convert(arena, type, form.terms[t].atom)));
    }
    return expr_at(arena, expr_index(arena, ref->args[0], subscripts), ref->span);
}

static const struct expr *unflatten(const struct expr *ref, void *user)
{
    struct unflattener *u = user;

    if (ref->kind != EXPR_INDEX || ref->rank > 0 || !expr_is_mapped(ref))
        return NULL;
    for (int a = 1; a + 1 < ref->n_args && ref->kind == EXPR_INDEX; a++) {
        struct division division = {0};

        expr_walk(ref->args[a], find_remainder, &division.remainder);

        const struct expr *extent = division.remainder ? division.remainder->args[1] : NULL;

        if (!extent || extent->type.base != TYPE_INTEGER ||
            (extent->kind == EXPR_INTEGER && extent->integer <= 0))
            continue;
        division.position = position_of(u->arena, division.remainder->args[0], extent);

        const struct expr *plain = expr_rewrite(u->arena, ref, divide, &division);

        if (division.has_quotient && require_inside(u, division.position, extent))
            ref = tidied(u->arena, plain);
    }
    return ref;
}

/* ---- Nests ---- */

static void unflatten_stmt(struct unflattener *u, struct stmt *stmt);

/* "constraint" is NULL if it is not affine. */
static void unflatten_under(struct unflattener *u, const GPtrArray *stmts,
                            __isl_take isl_set *constraint)
{
    isl_set *outer = u->domain;

    u->domain = isl_set_add_dims(isl_set_copy(outer), isl_dim_set,
                                 (unsigned)(u->space.n_dims - isl_set_dim(outer, isl_dim_set)));
    if (constraint)
        u->domain = isl_set_intersect(u->domain, constraint);
    FOR_EACH (struct stmt, stmt, u->domain ? stmts : NULL)
        unflatten_stmt(u, stmt);
    isl_set_free(u->domain);
    u->domain = outer;
}

static void unflatten_stmt(struct unflattener *u, struct stmt *stmt)
{
    for (int e = 0; e < stmt->n_exprs && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_IF); e++)
        stmt->exprs[e] = expr_rewrite(u->arena, stmt->exprs[e], unflatten, u);
    if (stmt->kind == STMT_DO && u->space.n_dims < MAX_LOOP_DEPTH) {
        u->iterators[u->space.n_dims++] = stmt->exprs[0]->symbol;
        unflatten_under(u, stmt->body, nest_loop_iterations(&u->space, stmt));
        u->space.n_dims--;
    } else if (stmt->kind == STMT_IF) {
        unflatten_under(u, stmt->body, affine_condition(&u->space, stmt->exprs[0]));
        unflatten_under(u, stmt->orelse,
                        affine_condition(&u->space, expr_unary(u->arena, OP_NOT, stmt->exprs[0])));
    } else if (stmt->kind == STMT_BLOCK && !stmt->is_fallback) {
        unflatten_under(u, stmt->body, NULL);
    }
}

static void note_varying(struct symbol *symbol, const struct expr *reference G_GNUC_UNUSED,
                         unsigned mode, void *varying)
{
    if (mode & ACCESS_WRITE)
        g_hash_table_add(varying, symbol);
}

static bool is_division(const struct expr *expr)
{
    return expr->kind == EXPR_OPERATOR && expr->op == OP_DIVIDE && expr->type.base == TYPE_INTEGER;
}

static bool find_flat_reference(const struct expr *expr, void *is_found)
{
    const struct expr *remainder = NULL;

    if (expr->kind == EXPR_INDEX && expr_is_mapped(expr)) {
        expr_walk(expr->args[1], find_remainder, &remainder);
        *(bool *)is_found |= remainder && expr_contains(expr->args[expr->n_args - 1], is_division);
    }
    return true;
}

static bool has_flat_reference(const struct stmt *stmt)
{
    bool is_found = false;

    stmt_walk_exprs(stmt, find_flat_reference, &is_found);
    return is_found;
}

/* The choice between the versions of "loop", or NULL if some reference would stay flat. */
static struct stmt *versions_of(struct unflattener *u, struct stmt *loop)
{
    g_autoptr(GHashTable) varying = u->space.varying = g_hash_table_new(NULL, NULL);
    struct stmt *choice = stmt_like(u->arena, loop, STMT_IF, 1);
    struct sets *sets = u->space.sets;

    g_ptr_array_add(choice->orelse, loop);
    access_visit_all(u->effects, choice->orelse, note_varying, varying);
    g_ptr_array_add(choice->body, stmt_copy(u->program, loop, NULL, NULL));
    access_visit_all(u->effects, choice->body, note_varying, varying);
    sets_begin_budget(sets);
    u->domain = isl_set_universe(isl_space_set_alloc(sets->ctx, 0, 0));
    unflatten_stmt(u, choice->body->pdata[0]);
    isl_set_free(u->domain);

    isl_set *fit = isl_set_coalesce(isl_set_complement(g_steal_pointer(&u->unfit)));

    choice->exprs[0] = fit ? bounds_existence(sets, fit) : NULL;
    isl_set_free(fit);
    if (!sets_end_budget(sets) || !choice->exprs[0] || has_flat_reference(choice->body->pdata[0]))
        return NULL;
    return choice->exprs[0]->kind == EXPR_LOGICAL && choice->exprs[0]->integer
               ? choice->body->pdata[0]
               : choice;
}

static void visit_list(struct unflattener *u, GPtrArray *stmts)
{
    FOR_EACH (struct stmt, stmt, stmts) {
        const bool is_nest = stmt->kind == STMT_DO && nest_steered_axes(stmt) & STEERS_NEST;

        if (stmt->kind == STMT_IO || stmt->is_fallback || (is_nest && !has_flat_reference(stmt)))
            continue;

        struct stmt *choice = is_nest ? versions_of(u, stmt) : NULL;

        if (choice) {
            stmts->pdata[stmt_index] = choice;
            continue;
        }
        visit_list(u, stmt->body);
        visit_list(u, stmt->orelse);
    }
}

void unflatten_columns(struct program *program, struct sets *sets, const struct effects *effects)
{
    struct unflattener u = {program, program->arena, .effects = effects};

    u.space = (struct affine_space){sets, 0, u.iterators, NULL};
    FOR_EACH (const struct procedure, procedure, program->procedures)
        if (procedure->body && !jumps_enter_constructs(procedure->body))
            visit_list(&u, procedure->body);
}
