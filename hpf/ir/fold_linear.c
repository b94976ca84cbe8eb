/* Integer sums in one form: like terms combined, an added term first, the constant last. */
#include "hpf/ir/build.h"
#include "hpf/ir/fold.h"
#include "hpf/ir/walk.h"

/* Longer sums stay as they are, which keeps folding linear in the size of the program. */
enum { MAX_TERMS = 12 };

/* Unsigned, so that overflow wraps as it does at run time. */
struct sum {
    uint64_t constant;
    int n_terms;
    struct term {
        const struct expr *atom;
        uint64_t factor;
    } terms[MAX_TERMS];
};

static bool add_atom(struct sum *sum, const struct expr *atom, uint64_t factor)
{
    if (atom->rank > 0 || expr_has_call(atom))
        return false;
    for (int i = 0; i < sum->n_terms; i++) {
        if (expr_equal(sum->terms[i].atom, atom)) {
            sum->terms[i].factor += factor;
            return true;
        }
    }
    if (sum->n_terms == MAX_TERMS)
        return false;
    sum->terms[sum->n_terms++] = (struct term){atom, factor};
    return true;
}

static bool add_scaled(struct sum *sum, const struct expr *expr, uint64_t factor)
{
    const struct expr *const *args = expr->args;

    if (expr->kind == EXPR_INTEGER) {
        sum->constant += factor * (uint64_t)expr->integer;
        return true;
    }
    if (expr->kind != EXPR_OPERATOR)
        return add_atom(sum, expr, factor);
    switch (expr->op) {
    case OP_ADD:
        return add_scaled(sum, args[0], factor) && add_scaled(sum, args[1], factor);
    case OP_SUBTRACT:
        return add_scaled(sum, args[0], factor) && add_scaled(sum, args[1], -factor);
    case OP_NEGATE:
        return add_scaled(sum, args[0], -factor);
    case OP_PARENTHESES:
        return add_scaled(sum, args[0], factor);
    case OP_MULTIPLY:
        for (int side = 0; side < 2; side++)
            if (args[side]->kind == EXPR_INTEGER)
                return add_scaled(sum, args[1 - side], factor * (uint64_t)args[side]->integer);
        return add_atom(sum, expr, factor);
    default:
        return add_atom(sum, expr, factor);
    }
}

/* An operator node that is not folded again. "right" is NULL for a negation. */
static const struct expr *plain_operator(struct arena *arena, const struct expr *model, enum op op,
                                         const struct expr *left, const struct expr *right)
{
    struct expr *node = expr_new(arena, EXPR_OPERATOR, model->type, right ? 2 : 1);

    node->op = op;
    node->span = model->span;
    node->args[0] = left;
    if (right)
        node->args[1] = right;
    return node;
}

/* "total", which may be NULL, plus "term", whose atom is NULL for a constant. */
static const struct expr *append(struct arena *arena, const struct expr *model,
                                 const struct expr *total, struct term term)
{
    const struct expr *factor = expr_integer(arena, model->type, (int64_t)term.factor);
    const struct expr *opposite = expr_integer(arena, model->type, (int64_t)-term.factor);
    const bool subtracts = opposite->integer > 0 && (total || term.atom);
    const struct expr *value = subtracts ? opposite : factor;

    if (factor->integer == 0)
        return total;
    if (term.atom)
        value = value->integer == 1 ? term.atom
                                    : plain_operator(arena, model, OP_MULTIPLY, value, term.atom);
    if (total)
        return plain_operator(arena, model, subtracts ? OP_SUBTRACT : OP_ADD, total, value);
    return subtracts ? plain_operator(arena, model, OP_NEGATE, value, NULL) : value;
}

const struct expr *fold_linear(struct arena *arena, const struct expr *node)
{
    struct sum sum = {0};
    const struct expr *total = NULL;
    int lead = 0;

    if (!add_scaled(&sum, node, 1))
        return NULL;
    while (lead < sum.n_terms && (int64_t)sum.terms[lead].factor <= 0)
        lead++;
    if (lead < sum.n_terms) {
        total = append(arena, node, NULL, sum.terms[lead]);
    } else {
        total = append(arena, node, NULL, (struct term){NULL, sum.constant});
        sum.constant = 0;
    }
    for (int i = 0; i < sum.n_terms; i++)
        if (i != lead)
            total = append(arena, node, total, sum.terms[i]);
    total = append(arena, node, total, (struct term){NULL, sum.constant});
    return total ? total : expr_integer(arena, node->type, 0);
}
