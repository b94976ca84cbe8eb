/* Constructors of IR nodes: each works out the type and rank, then hands the node to the folder. */
#include "hpf/ir/build.h"

#include "hpf/ir/constant.h"
#include "hpf/ir/fold.h"
#include "hpf/ir/shape.h"
#include "hpf/ir/walk.h"

struct symbol *symbol_new(struct program *program, const char *name, struct type type)
{
    struct symbol *symbol = ARENA_NEW(program->arena, struct symbol, 1);

    symbol->name = name;
    symbol->id = program->next_id++;
    symbol->type = type;
    symbol->storage = STORAGE_LOCAL;
    symbol->attributes = ATTR_TEMPORARY;
    symbol->has_wide_bounds = program->has_wide_bounds;
    return symbol;
}

struct label *label_new(struct program *program, const char *name)
{
    struct label *label = ARENA_NEW(program->arena, struct label, 1);

    *label = (struct label){name, program->next_id++};
    return label;
}

/* ---- Leaves ---- */

struct expr *expr_new(struct arena *arena, enum expr_kind kind, struct type type, int n_args)
{
    struct expr *expr = ARENA_NEW(arena, struct expr, 1);

    expr->kind = kind;
    expr->type = type;
    expr->n_args = n_args;
    expr->args = n_args ? ARENA_NEW(arena, const struct expr *, n_args) : NULL;
    return expr;
}

/* Small integers would be most of all nodes, so there is one of each. */
const struct expr *expr_integer(struct arena *arena, struct type type, int64_t value)
{
    enum { MAX_SHARED = 128 };
    static struct expr shared[2][2 * MAX_SHARED + 1];
    const int unused_bits = type.kind > 0 && type.kind < 8 ? 64 - 8 * type.kind : 0;
    const bool is_shared = type.base == TYPE_INTEGER && (type.kind == 4 || type.kind == 8) &&
                           value >= -MAX_SHARED && value <= MAX_SHARED;
    struct expr *expr =
        is_shared ? &shared[type.kind == 8][MAX_SHARED + value] : ARENA_NEW(arena, struct expr, 1);

    expr->kind = EXPR_INTEGER;
    expr->type = type;
    expr->integer = (int64_t)((uint64_t)value << unused_bits) >> unused_bits;
    return expr;
}

const struct expr *expr_int4(struct arena *arena, int64_t value)
{
    return expr_integer(arena, TYPE_INT4, value);
}

const struct expr *expr_count(struct arena *arena, int64_t value)
{
    return expr_integer(arena, value == (int32_t)value ? TYPE_INT4 : TYPE_INT8, value);
}

const struct expr *expr_real(struct arena *arena, struct type type, quad value)
{
    struct expr *expr = expr_new(arena, EXPR_REAL, type, 0);

    expr->real = quad_round(value, type.kind);
    return expr;
}

const struct expr *expr_logical(struct arena *arena, bool value)
{
    return fold_logical_literal(arena, TYPE_BOOL, value);
}

const struct expr *expr_string(struct arena *arena, const char *bytes, size_t length)
{
    const struct type type = {TYPE_CHARACTER, 1, expr_int4(arena, (int64_t)length), NULL};
    struct expr *expr = expr_new(arena, EXPR_STRING, type, 0);

    expr->string.bytes = memcpy(arena_alloc(arena, length + 1), bytes, length);
    expr->string.length = length;
    return expr;
}

const struct expr *expr_zero(struct arena *arena, struct type type)
{
    if (type.base == TYPE_LOGICAL)
        return fold_logical_literal(arena, type, false);
    if (type.base == TYPE_CHARACTER)
        return expr_string(arena, "", 0);
    return expr_convert(arena, type, expr_int4(arena, 0));
}

const struct expr *expr_variable(struct arena *arena, struct symbol *symbol)
{
    struct expr *expr = expr_new(arena, EXPR_VARIABLE, symbol->type, 0);

    expr->symbol = symbol;
    expr->rank = symbol->rank;
    return expr;
}

/* ---- Ranks ---- */

static int highest_rank(const struct expr *node)
{
    int rank = 0;

    for (int i = 0; i < node->n_args; i++)
        if (node->args[i])
            rank = MAX(rank, node->args[i]->rank);
    return rank;
}

static int section_rank(const struct expr *node)
{
    const struct expr *array = node->args[0];
    int rank = array->kind == EXPR_COMPONENT ? array->args[0]->rank : 0;

    for (int i = 1; i < node->n_args; i++)
        rank += node->args[i]->rank > 0;
    return rank;
}

static int intrinsic_rank(struct arena *arena, const struct expr *node)
{
    const int first = node->n_args > 0 && node->args[0] ? node->args[0]->rank : 0;
    const int dim = intrinsic_arg_position(node->intrinsic, "dim");
    const bool has_dim = dim >= 0 && node->args[dim];
    const struct expr *size = NULL;

    switch (intrinsic_get(node->intrinsic)->rank) {
    case RANK_SCALAR:
        return 0;
    case RANK_ELEMENTAL:
        return highest_rank(node);
    case RANK_FIRST:
        return first;
    case RANK_SECOND:
        return node->args[1]->rank;
    case RANK_ONE_MORE:
        return first + 1;
    case RANK_VECTOR:
        return 1;
    case RANK_VECTOR_UNLESS_DIM:
        return !has_dim;
    case RANK_REDUCED:
        return has_dim ? first - 1 : 0;
    case RANK_LOCATION:
        return has_dim ? first - 1 : 1;
    case RANK_GRADE:
        return has_dim ? first : 2;
    case RANK_MATMUL:
        return first + node->args[1]->rank - 2;
    case RANK_SIZE_OF_SECOND:
        size = expr_size(arena, node->args[1]);
        return size && size->kind == EXPR_INTEGER ? (int)size->integer : node->rank;
    case RANK_TRANSFER:
        return node->args[2] || node->args[1]->rank > 0;
    }
    return 0;
}

static int node_rank(struct arena *arena, const struct expr *node)
{
    switch (node->kind) {
    case EXPR_INDEX:
        return section_rank(node);
    case EXPR_COMPONENT:
        return node->symbol->rank ? node->symbol->rank : node->args[0]->rank;
    case EXPR_COMPLEX:
    case EXPR_SUBSTRING:
    case EXPR_OPERATOR:
    case EXPR_CONVERT:
        return highest_rank(node);
    case EXPR_INTRINSIC:
        return intrinsic_rank(arena, node);
    case EXPR_CALL:
        return expr_callee(node) && expr_callee(node)->is_elemental ? highest_rank(node)
                                                                    : node->rank;
    case EXPR_RANGE:
    case EXPR_ARRAY:
        return 1;
    default:
        return node->rank;
    }
}

/* ---- Inner nodes ---- */

/* A reduction of a large constant array is left to run time, unless a declaration needs it. */
static bool is_quick(struct arena *arena, const struct expr *node)
{
    enum { MAX_FOLDED_ELEMENTS = 1 << 12 };
    const struct expr *size = node->rank == 0 ? expr_size(arena, node->args[0]) : NULL;

    return size && size->kind == EXPR_INTEGER && size->integer <= MAX_FOLDED_ELEMENTS;
}

static const struct expr *fold_intrinsic(struct arena *arena, const struct expr *node)
{
    switch (intrinsic_get(node->intrinsic)->class) {
    case CLASS_CONVERSION:
    case CLASS_ELEMENTAL:
        return fold_elemental(arena, node);
    case CLASS_SCALAR:
    case CLASS_INQUIRY:
        return fold_inquiry(arena, node);
    case CLASS_REDUCTION:
    case CLASS_TRANSFORMATIONAL:
        return is_quick(arena, node) ? constant_evaluate(arena, node) : NULL;
    default:
        return NULL;
    }
}

static const struct expr *fold(struct arena *arena, const struct expr *node)
{
    switch (node->kind) {
    case EXPR_INDEX:
    case EXPR_COMPONENT:
    case EXPR_SUBSTRING:
        return fold_designator(arena, node);
    case EXPR_OPERATOR:
        return fold_operator(arena, node);
    case EXPR_CONVERT:
        return fold_convert(arena, node);
    case EXPR_INTRINSIC:
        return fold_intrinsic(arena, node);
    default:
        return NULL;
    }
}

/* The length of a character node where it follows from the arguments, else as it stands. */
static const struct expr *node_length(struct arena *arena, const struct expr *node)
{
    const struct expr *const *args = node->args;

    if (node->kind == EXPR_SUBSTRING)
        return expr_convert(arena, TYPE_INT4,
                            expr_trip_count(arena, args[1], args[2], expr_int4(arena, 1)));
    if (node->kind == EXPR_OPERATOR && node->op == OP_CONCAT)
        return args[0]->type.length && args[1]->type.length
                   ? expr_binary(arena, OP_ADD, args[0]->type.length, args[1]->type.length)
                   : NULL;
    if (node->kind == EXPR_INDEX || node->kind == EXPR_OPERATOR ||
        (node->kind == EXPR_INTRINSIC && args[0] &&
         intrinsic_get(node->intrinsic)->result == RESULT_SAME &&
         node->intrinsic != INTRINSIC_MAX && node->intrinsic != INTRINSIC_MIN))
        return args[0]->type.length;
    return node->type.length;
}

static const struct expr *finish(struct arena *arena, struct expr *node)
{
    node->rank = node_rank(arena, node);
    if (node->type.base == TYPE_CHARACTER)
        node->type.length = node_length(arena, node);
    for (int i = 0; i < node->n_args && !node->span.file; i++)
        if (node->args[i])
            node->span = node->args[i]->span;

    const struct expr *folded = fold(arena, node);

    return folded ? folded : node;
}

static struct expr *node_new(struct arena *arena, enum expr_kind kind, struct type type, int n_args,
                             const struct expr *const *args)
{
    struct expr *node = expr_new(arena, kind, type, n_args);

    for (int i = 0; i < n_args; i++)
        node->args[i] = args[i];
    return node;
}

const struct expr *expr_complex(struct arena *arena, struct type type, const struct expr *real,
                                const struct expr *imaginary)
{
    const struct type part = {.base = TYPE_REAL, .kind = type.kind};

    real = expr_convert(arena, part, real);
    imaginary = expr_convert(arena, part, imaginary);
    return finish(arena, node_new(arena, EXPR_COMPLEX, type, 2, EXPRS(real, imaginary)));
}

const struct expr *expr_index(struct arena *arena, const struct expr *array,
                              const struct expr *const *subscripts)
{
    struct expr *node = expr_new(arena, EXPR_INDEX, array->type, 1 + array->rank);

    node->args[0] = array;
    for (int axis = 0; axis < array->rank; axis++)
        node->args[1 + axis] = subscripts[axis];
    return finish(arena, node);
}

const struct expr *expr_range(struct arena *arena, const struct expr *first,
                              const struct expr *last, const struct expr *step)
{
    step = step ? step : expr_integer(arena, first->type, 1);
    return finish(arena, node_new(arena, EXPR_RANGE, first->type, 3, EXPRS(first, last, step)));
}

const struct expr *expr_component(struct arena *arena, const struct expr *structure,
                                  struct symbol *component)
{
    struct expr *node = node_new(arena, EXPR_COMPONENT, component->type, 1, &structure);

    node->symbol = component;
    return finish(arena, node);
}

const struct expr *expr_substring(struct arena *arena, const struct expr *string,
                                  const struct expr *first, const struct expr *last)
{
    return finish(arena,
                  node_new(arena, EXPR_SUBSTRING, string->type, 3, EXPRS(string, first, last)));
}

const struct expr *expr_array(struct arena *arena, struct type type, int n_items,
                              const struct expr *const *items)
{
    return finish(arena, node_new(arena, EXPR_ARRAY, type, n_items, items));
}

const struct expr *expr_convert(struct arena *arena, struct type type, const struct expr *value)
{
    if (type.base == value->type.base && type.kind == value->type.kind &&
        type.base != TYPE_CHARACTER)
        return value;
    return finish(arena, node_new(arena, EXPR_CONVERT, type, 1, &value));
}

const struct expr *expr_unary(struct arena *arena, enum op op, const struct expr *operand)
{
    struct expr *node = node_new(arena, EXPR_OPERATOR, operand->type, 1, &operand);

    node->op = op;
    return finish(arena, node);
}

/* The type in which an operation on "a" and "b" is done. */
static struct type common_type(struct type a, struct type b)
{
    if (a.base == TYPE_INTEGER && b.base != TYPE_INTEGER)
        return b;
    if (b.base == TYPE_INTEGER && a.base != TYPE_INTEGER)
        return a;
    return (struct type){.base = MAX(a.base, b.base), .kind = MAX(a.kind, b.kind)};
}

const struct expr *expr_binary(struct arena *arena, enum op op, const struct expr *left,
                               const struct expr *right)
{
    const struct type type = common_type(left->type, right->type);

    if (type.base != TYPE_CHARACTER) {
        left = expr_convert(arena, type, left);
        if (op != OP_POWER || right->type.base != TYPE_INTEGER || type.base == TYPE_INTEGER)
            right = expr_convert(arena, type, right);
    }

    const bool compares = op >= OP_EQ && op <= OP_GE;
    struct expr *node =
        node_new(arena, EXPR_OPERATOR, compares ? TYPE_BOOL : type, 2, EXPRS(left, right));

    node->op = op;
    return finish(arena, node);
}

const struct expr *expr_offset(struct arena *arena, const struct expr *value, int64_t offset)
{
    return expr_binary(arena, OP_ADD, value, expr_integer(arena, value->type, offset));
}

const struct expr *expr_intrinsic(struct arena *arena, enum intrinsic_id id, struct type type,
                                  int n_args, const struct expr *const *args)
{
    struct expr *node = expr_new(arena, EXPR_INTRINSIC, type, MAX(n_args, intrinsic_n_args(id)));

    node->intrinsic = id;
    for (int i = 0; i < n_args; i++)
        node->args[i] = args[i];
    if (id == INTRINSIC_LBOUND || id == INTRINSIC_UBOUND)
        return fold_fortran_bound(arena, node);
    return finish(arena, node);
}

static const struct expr *extremum(struct arena *arena, enum intrinsic_id id, const struct expr *a,
                                   const struct expr *b)
{
    const struct type type = common_type(a->type, b->type);

    return expr_intrinsic(arena, id, type, 2,
                          EXPRS(expr_convert(arena, type, a), expr_convert(arena, type, b)));
}

const struct expr *expr_max(struct arena *arena, const struct expr *a, const struct expr *b)
{
    return extremum(arena, INTRINSIC_MAX, a, b);
}

const struct expr *expr_min(struct arena *arena, const struct expr *a, const struct expr *b)
{
    return extremum(arena, INTRINSIC_MIN, a, b);
}

const struct expr *expr_merge(struct arena *arena, const struct expr *if_true,
                              const struct expr *if_false, const struct expr *condition)
{
    if (if_true->type.base == TYPE_INTEGER) {
        if_true = expr_convert(arena, common_type(if_true->type, if_false->type), if_true);
        if_false = expr_convert(arena, if_true->type, if_false);
    }
    return expr_intrinsic(arena, INTRINSIC_MERGE, if_true->type, 3,
                          EXPRS(if_true, if_false, condition));
}

static const struct expr *stored_bound(struct arena *arena, enum intrinsic_id id,
                                       const struct expr *array, int axis)
{
    const struct symbol *whole = expr_whole_array(array);
    struct expr *node =
        node_new(arena, EXPR_INTRINSIC, whole && whole->has_wide_bounds ? TYPE_INT8 : TYPE_INT4, 2,
                 EXPRS(array, expr_int4(arena, axis + 1)));
    const struct expr *declared = !whole                   ? NULL
                                  : id == INTRINSIC_LBOUND ? whole->lower[axis]
                                                           : whole->upper[axis];

    node->intrinsic = id;
    return declared ? declared : finish(arena, node);
}

const struct expr *expr_lower_bound(struct arena *arena, const struct expr *array, int axis)
{
    return stored_bound(arena, INTRINSIC_LBOUND, array, axis);
}

const struct expr *expr_upper_bound(struct arena *arena, const struct expr *array, int axis)
{
    return stored_bound(arena, INTRINSIC_UBOUND, array, axis);
}

const struct expr *expr_rebuild(struct arena *arena, const struct expr *model,
                                const struct expr *const *args)
{
    struct expr *node = node_new(arena, model->kind, model->type, model->n_args, args);
    const struct expr **own_args = node->args;

    *node = *model;
    node->args = own_args;
    /* An actual argument that was a value must not fold into a variable. */
    for (int i = 1; model->kind == EXPR_CALL && i < model->n_args; i++)
        if (args[i] && model->args[i] && expr_base(args[i]) && !expr_base(model->args[i]) &&
            !(expr_base(args[i])->attributes & ATTR_TEMPORARY) && args[i]->rank == 0)
            own_args[i] = expr_unary(arena, OP_PARENTHESES, args[i]);
    return finish(arena, node);
}

const struct expr *expr_at(struct arena *arena, const struct expr *expr, struct span span)
{
    struct expr *copy = ARENA_NEW(arena, struct expr, 1);

    *copy = *expr;
    copy->span = span;
    return copy;
}

/* ---- Statements ---- */

struct stmt *stmt_new(struct arena *arena, enum stmt_kind kind, struct span span, int n_exprs)
{
    struct stmt *stmt = ARENA_NEW(arena, struct stmt, 1);
    const bool has_branches = kind == STMT_IF || kind == STMT_WHERE;

    stmt->kind = kind;
    stmt->span = span;
    stmt->n_exprs = n_exprs;
    stmt->exprs = ARENA_NEW(arena, const struct expr *, n_exprs);
    if (has_branches || kind == STMT_DO || kind == STMT_LOOP || kind == STMT_BLOCK ||
        kind == STMT_FORALL || kind == STMT_IO || kind == STMT_REGION)
        stmt->body = arena_list(arena);
    if (has_branches)
        stmt->orelse = arena_list(arena);
    if (kind == STMT_BLOCK)
        stmt->locals = arena_list(arena);
    return stmt;
}

struct stmt *stmt_assign(struct arena *arena, struct span span, const struct expr *target,
                         const struct expr *value)
{
    struct stmt *stmt = stmt_new(arena, STMT_ASSIGN, span, 2);

    stmt->exprs[0] = target;
    stmt->exprs[1] = value;
    return stmt;
}

struct stmt *stmt_if(struct arena *arena, struct span span, const struct expr *condition)
{
    struct stmt *stmt = stmt_new(arena, STMT_IF, span, 1);

    stmt->exprs[0] = condition;
    return stmt;
}

struct independent *independent_new(struct arena *arena, struct span span)
{
    struct independent *independent = ARENA_NEW(arena, struct independent, 1);

    *independent = (struct independent){
        .new_variables = arena_list(arena), .reductions = arena_list(arena), .span = span};
    return independent;
}

void independent_add_reduction(struct arena *arena, struct independent *independent,
                               struct symbol *variable, enum reduction_op op)
{
    struct reduction_clause *clause = ARENA_NEW(arena, struct reduction_clause, 1);

    *clause = (struct reduction_clause){variable, op};
    g_ptr_array_add(independent->reductions, clause);
}

struct stmt *stmt_do(struct arena *arena, struct span span, struct symbol *variable,
                     const struct expr *first, const struct expr *last, const struct expr *step)
{
    struct stmt *stmt = stmt_new(arena, STMT_DO, span, 4);

    stmt->exprs[0] = expr_variable(arena, variable);
    stmt->exprs[1] = expr_convert(arena, variable->type, first);
    stmt->exprs[2] = expr_convert(arena, variable->type, last);
    stmt->exprs[3] = expr_convert(arena, variable->type, step ? step : expr_int4(arena, 1));
    return stmt;
}
