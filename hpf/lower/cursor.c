/* Emitting statements, loops and temporaries at the lowerer's cursor. */
#include "hpf/lower/lowerer.h"

void lower_emit(struct lowerer *l, struct stmt *stmt)
{
    g_ptr_array_add(l->at.stmts, stmt);
}

void lower_set(struct lowerer *l, const struct expr *target, const struct expr *value)
{
    if (value->type.base != TYPE_CHARACTER)
        value = expr_convert(l->arena, target->type, value);
    lower_emit(l, stmt_assign(l->arena, l->span, target, value));
}

void lower_point(struct lowerer *l, const struct expr *pointer, const struct expr *target)
{
    struct stmt *stmt = stmt_assign(l->arena, l->span, pointer, target);

    stmt->kind = STMT_POINTER_ASSIGN;
    lower_emit(l, stmt);
}

void lower_emit_call(struct lowerer *l, const struct expr *call)
{
    struct stmt *stmt = stmt_new(l->arena, STMT_CALL, l->span, 1);

    stmt->exprs[0] = call;
    lower_emit(l, stmt);
}

void lower_allocate(struct lowerer *l, const struct expr *array, const struct range *bounds,
                    const struct expr *length)
{
    struct stmt *stmt =
        stmt_new(l->arena, STMT_ALLOCATE, l->span, 2 + 2 * array->rank + (length != NULL));

    stmt->exprs[0] = array;
    if (length)
        stmt->exprs[stmt->n_exprs - 1] = length;
    for (int axis = 0; axis < array->rank; axis++) {
        stmt->exprs[2 + 2 * axis] = bounds[axis].first;
        stmt->exprs[3 + 2 * axis] = bounds[axis].last;
    }
    lower_emit(l, stmt);
}

/* ---- Constructs ---- */

void lower_enter(struct lowerer *l, GPtrArray *stmts)
{
    l->at = (struct cursor){stmts, NULL};
}

struct stmt *lower_enter_draft(struct lowerer *l)
{
    struct stmt *block = stmt_new(l->arena, STMT_BLOCK, l->span, 0);

    l->at = (struct cursor){block->body, block};
    return block;
}

struct stmt *lower_enter_if(struct lowerer *l, const struct expr *condition)
{
    struct stmt *test = stmt_if(l->arena, l->span, condition);

    lower_emit(l, test);
    lower_enter(l, test->body);
    return test;
}

struct stmt *lower_enter_do(struct lowerer *l, struct symbol *index, struct range range,
                            enum loop_order order)
{
    struct stmt *loop = stmt_do(l->arena, l->span, index, range.first, range.last, range.step);

    if (order == ANY_ORDER)
        loop->independent = independent_new(l->arena, l->span);
    lower_emit(l, loop);
    lower_enter(l, loop->body);
    return loop;
}

struct stmt *lower_enter_loops(struct lowerer *l, int rank, const struct range *ranges,
                               enum loop_order order, struct position *at)
{
    static const char *const names[MAX_RANK] = {"i", "j", "k", "l", "m", "n", "o"};
    const struct expr *indices[MAX_RANK];
    struct stmt *loop = NULL;

    for (int axis = 0; axis < rank; axis++) {
        const struct range *range = &ranges[axis];
        const bool is_wide = range->first->type.kind > 4 || range->last->type.kind > 4;

        indices[axis] = lower_scalar(l, names[axis], is_wide ? TYPE_INT8 : TYPE_INT4);
        at[axis].offset = apply(l, indices[axis], OP_SUBTRACT, range->first);
        at[axis].step = range->step;
    }
    for (int axis = rank - 1; axis >= 0; axis--)
        loop = lower_enter_do(l, indices[axis]->symbol, ranges[axis], order);
    return loop;
}

/* ---- Temporaries ---- */

static bool has_constant_size(const struct symbol *symbol)
{
    for (int axis = 0; axis < symbol->rank && symbol->shape == SHAPE_EXPLICIT; axis++)
        if (symbol->lower[axis]->kind != EXPR_INTEGER || symbol->upper[axis]->kind != EXPR_INTEGER)
            return false;
    return !symbol->type.length || symbol->type.length->kind == EXPR_INTEGER;
}

static void declare(struct lowerer *l, struct symbol *symbol)
{
    symbol->span = l->span;
    if (!l->at.block || (l->distributes && symbol->rank > 0) || !has_constant_size(symbol)) {
        GPtrArray *outside = l->at.stmts;

        g_ptr_array_add(outside, lower_enter_draft(l));
    }
    g_ptr_array_add(l->at.block->locals, symbol);
}

/* As lower_variable, but a constant stays as it is. */
static const struct expr *capture(struct lowerer *l, const char *name, const struct expr *value)
{
    return value->n_args == 0 && value->kind != EXPR_VARIABLE ? value
                                                              : lower_variable(l, name, value);
}

static struct symbol *temporary(struct lowerer *l, const char *name, struct type type)
{
    if (type.base == TYPE_CHARACTER && type.length)
        type.length = capture(l, "length", type.length);
    return symbol_new(l->program, name, type);
}

const struct expr *lower_scalar(struct lowerer *l, const char *name, struct type type)
{
    return lower_array(l, name, type, 0, NULL);
}

const struct expr *lower_array(struct lowerer *l, const char *name, struct type type, int rank,
                               const struct range *bounds)
{
    return lower_mapped_array(l, name, type, rank, bounds, NULL);
}

const struct expr *lower_mapped_array(struct lowerer *l, const char *name, struct type type,
                                      int rank, const struct range *bounds, struct mapping *mapping)
{
    struct symbol *symbol = temporary(l, name, type);

    symbol->rank = rank;
    symbol->mapping = type.base < TYPE_CHARACTER ? mapping : NULL;
    for (int axis = 0; axis < rank; axis++) {
        symbol->lower[axis] = capture(l, "lower", bounds[axis].first);
        symbol->upper[axis] = capture(l, "upper", bounds[axis].last);
        if (symbol->mapping)
            mapping->axes[axis].offset = capture(l, "offset", mapping->axes[axis].offset);
    }
    declare(l, symbol);
    return expr_variable(l->arena, symbol);
}

const struct expr *lower_deferred(struct lowerer *l, const char *name, struct type type, int rank,
                                  enum attribute attribute)
{
    struct symbol *symbol = temporary(l, name, type);

    symbol->rank = rank;
    symbol->shape = rank ? SHAPE_DEFERRED : SHAPE_EXPLICIT;
    symbol->attributes |= attribute;
    declare(l, symbol);
    return expr_variable(l->arena, symbol);
}

struct type lower_type(struct lowerer *l, const struct expr *value)
{
    struct type type = value->type;

    if (type.base == TYPE_CHARACTER)
        type.length = expr_length(l->arena, value);
    return type;
}

const struct expr *lower_variable(struct lowerer *l, const char *name, const struct expr *value)
{
    const struct expr *variable = lower_scalar(l, name, lower_type(l, value));

    lower_set(l, variable, value);
    return variable;
}
