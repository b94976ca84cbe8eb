/* Integer expressions as sums of multiples of atoms. */
#include "sets/linear.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"

static struct linear single_atom(const struct expr *atom)
{
    return (struct linear){.n_terms = 1, .terms = {{atom, 1}}};
}

static int find_term(const struct linear *form, const struct expr *atom)
{
    for (int t = 0; t < form->n_terms; t++)
        if (expr_equal(form->terms[t].atom, atom))
            return t;
    return -1;
}

/* A form with no room left becomes one atom. */
static void add_term(struct arena *arena, struct linear *form, struct linear_term term)
{
    const int t = find_term(form, term.atom);

    if (t >= 0) {
        form->terms[t].factor += term.factor;
        if (form->terms[t].factor == 0)
            form->terms[t] = form->terms[--form->n_terms];
    } else if (term.factor != 0) {
        if (form->n_terms == MAX_TERMS)
            *form = single_atom(linear_expr(arena, form));
        form->terms[form->n_terms++] = term;
    }
}

struct linear linear_combine(struct arena *arena, const struct linear *a, int64_t factor,
                             const struct linear *b)
{
    struct linear sum = *a;

    for (int t = 0; t < b->n_terms; t++)
        add_term(arena, &sum, (struct linear_term){b->terms[t].atom, factor * b->terms[t].factor});
    sum.constant += factor * b->constant;
    return sum;
}

/* Small enough that no product of a few such constants overflows. */
static bool is_small_constant(const struct linear *form)
{
    return form->n_terms == 0 && ABS(form->constant) < 1 << 15;
}

static struct linear linear_of_operator(struct arena *arena, const struct expr *expr)
{
    const struct linear zero = {0};
    const struct linear left = linear_of(arena, expr->args[0]);

    if (expr->n_args == 1)
        return linear_combine(arena, &zero, expr->op == OP_NEGATE ? -1 : 1, &left);

    const struct linear right = linear_of(arena, expr->args[1]);

    if (expr->op == OP_ADD || expr->op == OP_SUBTRACT)
        return linear_combine(arena, &left, expr->op == OP_ADD ? 1 : -1, &right);
    if (expr->op == OP_MULTIPLY && is_small_constant(&left))
        return linear_combine(arena, &zero, left.constant, &right);
    if (expr->op == OP_MULTIPLY && is_small_constant(&right))
        return linear_combine(arena, &zero, right.constant, &left);
    return single_atom(expr);
}

struct linear linear_of(struct arena *arena, const struct expr *expr)
{
    if (expr->kind == EXPR_INTEGER)
        return (struct linear){.constant = expr->integer};
    if (expr->kind == EXPR_OPERATOR)
        return linear_of_operator(arena, expr);
    if (expr->kind == EXPR_CONVERT && expr->args[0]->type.base == TYPE_INTEGER &&
        expr->type.kind >= TYPE_INT4.kind)
        return linear_of(arena, expr->args[0]);
    return single_atom(expr);
}

const struct expr *linear_expr(struct arena *arena, const struct linear *form)
{
    const struct expr *sum = expr_integer(arena, TYPE_INT8, 0);

    for (int t = 0; t < form->n_terms; t++) {
        const int64_t factor = form->terms[t].factor;
        const struct expr *term =
            expr_binary(arena, OP_MULTIPLY, expr_integer(arena, TYPE_INT8, ABS(factor)),
                        expr_convert(arena, TYPE_INT8, form->terms[t].atom));

        sum = expr_binary(arena, factor < 0 ? OP_SUBTRACT : OP_ADD, sum, term);
    }
    return expr_binary(arena, form->constant < 0 ? OP_SUBTRACT : OP_ADD, sum,
                       expr_integer(arena, TYPE_INT8, ABS(form->constant)));
}

bool linear_differ_by_constant(const struct linear *a, const struct linear *b, int64_t *difference)
{
    if (a->n_terms != b->n_terms)
        return false;
    for (int t = 0; t < a->n_terms; t++) {
        const int match = find_term(b, a->terms[t].atom);

        if (match < 0 || b->terms[match].factor != a->terms[t].factor)
            return false;
    }
    if (difference)
        *difference = a->constant - b->constant;
    return true;
}

bool linear_equal(const struct linear *a, const struct linear *b)
{
    return a->constant == b->constant && linear_differ_by_constant(a, b, NULL);
}

int64_t linear_factor(const struct linear *form, const struct symbol *variable)
{
    for (int t = 0; t < form->n_terms; t++) {
        const struct expr *atom = form->terms[t].atom;

        if (atom->kind == EXPR_VARIABLE && atom->symbol == variable)
            return form->terms[t].factor;
    }
    return 0;
}
