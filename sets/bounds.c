/* From isl's sets back to IR expressions, through isl's AST builder. */
#include "sets/bounds.h"

#include "hpf/ir/build.h"

#include <isl/ast_build.h>
#include <isl/constraint.h>

enum { MOST_PARAMETERS_FOR_EXACT = 5 };

static const int64_t FAR_AWAY = INT64_MAX / 8;

static const struct expr *from_ast(struct arena *arena, __isl_take isl_ast_expr *ast);

static const struct expr *operand(struct arena *arena, __isl_keep isl_ast_expr *ast, int position)
{
    return from_ast(arena, isl_ast_expr_op_get_arg(ast, position));
}

/* isl writes the constant conditions as 0 and 1. */
static const struct expr *as_condition(struct arena *arena, const struct expr *expr)
{
    return expr->kind == EXPR_INTEGER ? expr_logical(arena, expr->integer != 0) : expr;
}

static const struct expr *intrinsic2(struct arena *arena, enum intrinsic_id id,
                                     const struct expr *a, const struct expr *b)
{
    return expr_intrinsic(arena, id, TYPE_INT8, 2, (const struct expr *[]){a, b});
}

static const struct expr *apply(struct arena *arena, enum isl_ast_expr_op_type type,
                                const struct expr *a, const struct expr *b)
{
    static const enum op ops[] = {
        [isl_ast_expr_op_add] = OP_ADD,       [isl_ast_expr_op_sub] = OP_SUBTRACT,
        [isl_ast_expr_op_mul] = OP_MULTIPLY,  [isl_ast_expr_op_div] = OP_DIVIDE,
        [isl_ast_expr_op_pdiv_q] = OP_DIVIDE, [isl_ast_expr_op_eq] = OP_EQ,
        [isl_ast_expr_op_le] = OP_LE,         [isl_ast_expr_op_lt] = OP_LT,
        [isl_ast_expr_op_ge] = OP_GE,         [isl_ast_expr_op_gt] = OP_GT,
    };

    switch (type) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
        return expr_binary(arena, OP_AND, as_condition(arena, a), as_condition(arena, b));
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
        return expr_binary(arena, OP_OR, as_condition(arena, a), as_condition(arena, b));
    case isl_ast_expr_op_max:
        return intrinsic2(arena, INTRINSIC_MAX, a, b);
    case isl_ast_expr_op_min:
        return intrinsic2(arena, INTRINSIC_MIN, a, b);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
        /* "a" is not negative, or the result is only compared with zero. */
        if (b->kind == EXPR_INTEGER && (b->integer & (b->integer - 1)) == 0)
            return intrinsic2(arena, INTRINSIC_IAND, a, expr_offset(arena, b, -1));
        return intrinsic2(arena, INTRINSIC_MOD, a, b);
    case isl_ast_expr_op_fdiv_q:
        return expr_binary(
            arena, OP_DIVIDE,
            expr_binary(arena, OP_SUBTRACT, a, intrinsic2(arena, INTRINSIC_MODULO, a, b)), b);
    default:
        return expr_binary(arena, ops[type], a, b);
    }
}

static const struct expr *from_operation(struct arena *arena, __isl_keep isl_ast_expr *ast)
{
    const enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(ast);
    const struct expr *result = operand(arena, ast, 0);

    if (type == isl_ast_expr_op_minus)
        return expr_unary(arena, OP_NEGATE, result);
    if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select)
        return expr_intrinsic(arena, INTRINSIC_MERGE, TYPE_INT8, 3,
                              (const struct expr *[]){operand(arena, ast, 1),
                                                      operand(arena, ast, 2),
                                                      as_condition(arena, result)});
    for (int a = 1; a < isl_ast_expr_op_get_n_arg(ast); a++)
        result = apply(arena, type, result, operand(arena, ast, a));
    return result;
}

static const struct expr *from_ast(struct arena *arena, __isl_take isl_ast_expr *ast)
{
    const struct expr *result = NULL;

    if (isl_ast_expr_get_type(ast) == isl_ast_expr_int) {
        isl_val *value = isl_ast_expr_int_get_val(ast);

        result = expr_integer(arena, TYPE_INT8, isl_val_get_num_si(value));
        isl_val_free(value);
    } else if (isl_ast_expr_get_type(ast) == isl_ast_expr_id) {
        isl_id *id = isl_ast_expr_id_get_id(ast);

        result = expr_convert(arena, TYPE_INT8, isl_id_get_user(id));
        isl_id_free(id);
    } else {
        result = from_operation(arena, ast);
    }
    isl_ast_expr_free(ast);
    return result;
}

struct line_finder {
    struct arena *arena;
    isl_ast_build *build;
    struct line line;
};

static const struct expr *tighter(const struct line_finder *finder, const struct expr *known,
                                  enum intrinsic_id id, __isl_take isl_aff *bound)
{
    isl_pw_aff *value = isl_pw_aff_from_aff(isl_aff_project_domain_on_params(bound));
    isl_ast_expr *ast = isl_ast_build_expr_from_pw_aff(finder->build, value);
    const struct expr *expr = ast ? from_ast(finder->arena, ast) : NULL;

    return known && expr ? intrinsic2(finder->arena, id, known, expr) : expr;
}

static isl_stat add_bound(__isl_take isl_constraint *constraint, void *user)
{
    struct line_finder *finder = user;
    struct line *line = &finder->line;

    if (isl_constraint_involves_dims(constraint, isl_dim_set, 0, 1) == isl_bool_true) {
        isl_aff *bound = isl_constraint_get_bound(constraint, isl_dim_set, 0);
        const bool is_both = isl_constraint_is_equality(constraint) == isl_bool_true;

        if (is_both || isl_constraint_is_lower_bound(constraint, isl_dim_set, 0) == isl_bool_true)
            line->first =
                tighter(finder, line->first, INTRINSIC_MAX, isl_aff_ceil(isl_aff_copy(bound)));
        if (is_both || isl_constraint_is_upper_bound(constraint, isl_dim_set, 0) == isl_bool_true)
            line->last =
                tighter(finder, line->last, INTRINSIC_MIN, isl_aff_floor(isl_aff_copy(bound)));
        isl_aff_free(bound);
    }
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

/* An exact minimum can have exponentially many pieces. These bounds are read off the constraints.
 */
static struct line read_bounds(struct sets *sets, __isl_take isl_basic_set *line)
{
    isl_set *rest = isl_set_from_basic_set(
        isl_basic_set_drop_constraints_involving_dims(isl_basic_set_copy(line), isl_dim_set, 0, 1));
    struct line_finder finder = {
        sets->arena,
        isl_ast_build_from_context(isl_set_universe(isl_space_params(isl_set_get_space(rest)))),
        {.exists = bounds_existence(sets, rest)}};

    isl_basic_set_foreach_constraint(line, add_bound, &finder);
    isl_ast_build_free(finder.build);
    isl_basic_set_free(line);
    isl_set_free(rest);
    return finder.line;
}

/* The outermost bound of those pieces of "line" that have members. */
static const struct expr *read_extreme(struct sets *sets, __isl_keep isl_set *line, bool is_upper)
{
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(line);
    const int n_pieces = isl_basic_set_list_size(pieces);
    const struct expr *none = expr_integer(sets->arena, TYPE_INT8, is_upper ? -FAR_AWAY : FAR_AWAY);
    const struct expr *result = NULL;

    for (int p = 0; p < n_pieces; p++) {
        const struct line piece = read_bounds(sets, isl_basic_set_list_get_at(pieces, p));
        const struct expr *bound = is_upper ? piece.last : piece.first;

        if (!bound || !piece.exists) {
            result = NULL;
            break;
        }
        if (n_pieces > 1)
            bound = expr_merge(sets->arena, bound, none, piece.exists);
        result = result ? intrinsic2(sets->arena, is_upper ? INTRINSIC_MAX : INTRINSIC_MIN, result,
                                     bound)
                        : bound;
    }
    isl_basic_set_list_free(pieces);
    return result;
}

const struct expr *bounds_extreme(struct sets *sets, __isl_keep isl_set *set, int axis,
                                  bool is_upper)
{
    if (isl_set_is_empty(set) == isl_bool_true)
        return expr_integer(sets->arena, TYPE_INT8, is_upper ? 0 : 1);

    isl_set *line = isl_set_remove_divs(isl_set_copy(set));
    const unsigned n_dims = (unsigned)isl_set_dim(line, isl_dim_set);

    line = isl_set_remove_dims(line, isl_dim_set, (unsigned)axis + 1, n_dims - (unsigned)axis - 1);
    line = isl_set_coalesce(isl_set_remove_dims(line, isl_dim_set, 0, (unsigned)axis));
    if ((is_upper ? isl_set_dim_has_upper_bound
                  : isl_set_dim_has_lower_bound)(line, isl_dim_set, 0) != isl_bool_true) {
        isl_set_free(line);
        return NULL;
    }

    line = isl_set_drop_unused_params(line);

    const struct expr *result = isl_set_dim(line, isl_dim_param) > MOST_PARAMETERS_FOR_EXACT
                                    ? read_extreme(sets, line, is_upper)
                                    : bounds_exact_extreme(sets, line, is_upper);

    isl_set_free(line);
    return result;
}

const struct expr *bounds_exact_extreme(struct sets *sets, __isl_keep isl_set *line, bool is_upper)
{
    isl_pw_aff *extreme =
        isl_pw_aff_coalesce((is_upper ? isl_set_dim_max : isl_set_dim_min)(isl_set_copy(line), 0));
    isl_ast_build *build =
        isl_ast_build_from_context(isl_set_coalesce(isl_pw_aff_domain(isl_pw_aff_copy(extreme))));
    isl_ast_expr *ast = isl_ast_build_expr_from_pw_aff(build, extreme);

    isl_ast_build_free(build);
    return ast ? from_ast(sets->arena, ast) : NULL;
}

const struct expr *bounds_existence(struct sets *sets, __isl_keep isl_set *set)
{
    isl_set *where = isl_set_coalesce(isl_set_params(isl_set_copy(set)));
    isl_ast_build *build = isl_ast_build_from_context(isl_set_universe(isl_set_get_space(where)));
    isl_ast_expr *ast = isl_ast_build_expr_from_set(build, where);

    isl_ast_build_free(build);
    return ast ? as_condition(sets->arena, from_ast(sets->arena, ast)) : NULL;
}

const struct expr *bounds_membership(struct sets *sets, __isl_keep isl_set *set,
                                     struct symbol *const *dims)
{
    const int n_dims = isl_set_dim(set, isl_dim_set);
    isl_id_list *ids = isl_id_list_alloc(sets->ctx, n_dims);

    for (int d = 0; d < n_dims; d++)
        ids = isl_id_list_add(ids, sets_parameter(sets, expr_variable(sets->arena, dims[d])));

    isl_set *bound =
        isl_set_bind(isl_set_copy(set), isl_multi_id_from_id_list(isl_set_get_space(set), ids));
    isl_ast_build *build = isl_ast_build_from_context(isl_set_universe(isl_set_get_space(bound)));
    const struct expr *result = from_ast(sets->arena, isl_ast_build_expr_from_set(build, bound));

    isl_ast_build_free(build);
    return as_condition(sets->arena, result);
}

struct line bounds_line(struct sets *sets, __isl_keep isl_set *set, struct symbol *const *dims,
                        int axis)
{
    isl_set *bound = isl_set_copy(set);

    for (int d = isl_set_dim(set, isl_dim_set) - 1; d >= 0; d--) {
        if (d == axis)
            continue;
        bound = isl_set_move_dims(bound, isl_dim_param, 0, isl_dim_set, (unsigned)d, 1);
        bound = isl_set_set_dim_id(bound, isl_dim_param, 0,
                                   sets_parameter(sets, expr_variable(sets->arena, dims[d])));
    }

    return read_bounds(sets, isl_set_simple_hull(bound));
}
