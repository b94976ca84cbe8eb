/* Recognising reductions. */
#include "sets/reduction.h"

#include "hpf/ir/build.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

static const struct family {
    enum expr_kind kind;
    int operation; /* an enum op or an enum intrinsic_id */
    enum reduction_op op;
    bool is_left_only; /* the accumulated value must be the left operand */
} families[] = {
    {EXPR_OPERATOR, OP_ADD, REDUCE_SUM, false},
    {EXPR_OPERATOR, OP_SUBTRACT, REDUCE_SUM, true},
    {EXPR_OPERATOR, OP_MULTIPLY, REDUCE_PRODUCT, false},
    {EXPR_OPERATOR, OP_AND, REDUCE_AND, false},
    {EXPR_OPERATOR, OP_OR, REDUCE_OR, false},
    {EXPR_OPERATOR, OP_EQV, REDUCE_EQV, false},
    {EXPR_OPERATOR, OP_NEQV, REDUCE_NEQV, false},
    {EXPR_INTRINSIC, INTRINSIC_MAX, REDUCE_MAX, false},
    {EXPR_INTRINSIC, INTRINSIC_MIN, REDUCE_MIN, false},
    {EXPR_INTRINSIC, INTRINSIC_IAND, REDUCE_IAND, false},
    {EXPR_INTRINSIC, INTRINSIC_IOR, REDUCE_IOR, false},
    {EXPR_INTRINSIC, INTRINSIC_IEOR, REDUCE_IEOR, false},
};

static const struct family *family_of(const struct expr *expr)
{
    for (size_t f = 0; f < G_N_ELEMENTS(families); f++)
        if (expr->kind == families[f].kind &&
            (expr->kind == EXPR_OPERATOR ? (int)expr->op : (int)expr->intrinsic) ==
                families[f].operation)
            return &families[f];
    return NULL;
}

/* Whether "value" reaches "target" through operators of the family "op" alone. */
static bool accumulates(const struct expr *value, const struct expr *target, enum reduction_op op)
{
    const struct family *family = family_of(value);

    if (expr_equal(value, target))
        return true;
    if (!family || family->op != op)
        return false;
    for (int a = 0; a < (family->is_left_only ? 1 : value->n_args); a++)
        if (value->args[a] && accumulates(value->args[a], target, op))
            return true;
    return false;
}

enum reduction_op reduction_of_update(const struct stmt *stmt)
{
    const struct family *family = stmt->kind == STMT_ASSIGN ? family_of(stmt->exprs[1]) : NULL;

    return family && accumulates(stmt->exprs[1], stmt->exprs[0], family->op) ? family->op
                                                                             : REDUCE_UNSTATED;
}

bool reduction_recognise(struct variable *variable)
{
    const GPtrArray *accesses = variable->accesses;
    const enum base_type base = variable->symbol->type.base;

    if (variable->is_opaque || accesses->len % 2 != 0 || base == TYPE_CHARACTER ||
        base == TYPE_DERIVED)
        return false;
    if (!variable->symbol->mapping &&
        (variable->symbol->shape == SHAPE_ASSUMED_SIZE ||
         variable->symbol->shape == SHAPE_ASSUMED || (variable->symbol->attributes & ATTR_POINTER)))
        return false;
    /* The accesses come in pairs: each statement's one read, then its write. */
    for (guint a = 0; a < accesses->len; a += 2) {
        const struct access *read = accesses->pdata[a], *write = accesses->pdata[a + 1];

        if (read->is_write || !write->is_write || read->stmt != write->stmt)
            return false;

        const enum reduction_op op = reduction_of_update(write->stmt);

        if (op == REDUCE_UNSTATED || (a > 0 && op != variable->op))
            return false;
        variable->op = op;
    }
    return true;
}

const struct expr *reduction_start(struct arena *arena, enum reduction_op op,
                                   const struct expr *total)
{
    switch (op) {
    case REDUCE_SUM:
    case REDUCE_IEOR:
    case REDUCE_PRODUCT:
        return expr_convert(arena, total->type,
                            expr_integer(arena, TYPE_INT4, op == REDUCE_PRODUCT));
    case REDUCE_EQV:
    case REDUCE_NEQV:
        return expr_convert(arena, total->type, expr_logical(arena, op == REDUCE_EQV));
    default:
        return total;
    }
}

const struct expr *reduction_combine(struct arena *arena, enum reduction_op op,
                                     const struct expr *a, const struct expr *b)
{
    const struct family *family = families;

    while (family->op != op)
        family++;
    if (family->kind == EXPR_OPERATOR)
        return expr_binary(arena, (enum op)family->operation, a, b);
    return expr_intrinsic(arena, (enum intrinsic_id)family->operation, a->type, 2,
                          (const struct expr *[]){a, b});
}

static const struct expr *replace_total(const struct expr *expr, void *pair)
{
    const struct expr *const *total_and_start = pair;

    return expr->rank == 0 && expr_base(expr) == expr_base(total_and_start[0]) ? total_and_start[1]
                                                                               : NULL;
}

const struct expr *reduction_term(struct arena *arena, enum reduction_op op,
                                  const struct expr *total, const struct expr *value)
{
    return expr_rewrite(arena, value, replace_total,
                        (const struct expr *[]){total, reduction_start(arena, op, total)});
}

bool reduction_needs_tally(const struct program *program, enum reduction_op op, struct type type)
{
    return program->options->is_reproducible && (op == REDUCE_SUM || op == REDUCE_PRODUCT) &&
           (type.base == TYPE_REAL || type.base == TYPE_COMPLEX);
}

bool reduction_may_reorder(struct nest *nest, const struct variable *variable, struct type type)
{
    const bool has_members = variable->symbol->type.derived;

    if (!reduction_needs_tally(nest->program, variable->op, type) ||
        (type.kind < 16 && !has_members))
        return true;
    return nest_refuse(nest, "--reproducible keeps the order of the updates of '%s', which %s",
                       variable->symbol->name, has_members ? "holds structures" : "has kind 16");
}
