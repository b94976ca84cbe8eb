/* The rules of Fortran 2008, 13.7, that tie the arguments of an intrinsic to each other. */
#include "hpf/ir/conform.h"

#include "hpf/ir/build.h"
#include "hpf/ir/constant.h"
#include "hpf/ir/shape.h"

static bool known_to_differ(struct arena *arena, const struct expr *a, int a_axis,
                            const struct expr *b, int b_axis)
{
    const struct expr *m = expr_extent(arena, a, a_axis);
    const struct expr *n = expr_extent(arena, b, b_axis);

    return m && n && m->kind == EXPR_INTEGER && n->kind == EXPR_INTEGER && m->integer != n->integer;
}

/* Whether "part" is absent, a scalar, or shaped like "array" less its axis "dim", if that is given.
 */
static bool fits(struct arena *arena, const struct expr *part, const struct expr *array,
                 bool lacks_axis, const struct expr *dim)
{
    if (!part || part->rank == 0)
        return true;
    if (part->rank != array->rank - lacks_axis)
        return false;
    for (int axis = 0; axis < part->rank && (!dim || dim->kind == EXPR_INTEGER); axis++)
        if (known_to_differ(arena, part, axis, array,
                            axis + (lacks_axis && axis + 1 >= (dim ? dim->integer : 1))))
            return false;
    return true;
}

static bool is_permutation(struct arena *arena, const struct expr *order, const struct expr *shape)
{
    const struct expr *values = constant_evaluate(arena, order);
    unsigned seen = 0;

    if (!fits(arena, order, shape, false, NULL))
        return false;
    for (int i = 0; values && i < values->n_args; i++)
        if (values->args[i]->integer >= 1 && values->args[i]->integer <= MAX_RANK)
            seen |= 1U << (values->args[i]->integer - 1);
    return !values || seen == (1U << values->n_args) - 1;
}

static const char *reshape_problem(struct arena *arena, const struct expr *const *args)
{
    const struct expr *shape = constant_evaluate(arena, args[1]);
    const struct expr *available = expr_size(arena, args[0]);
    double needed = 1;

    if (args[1]->rank != 1)
        return "takes a vector as its shape";
    if (args[3] && !is_permutation(arena, args[3], args[1]))
        return "takes an order that names each dimension once";
    for (int i = 0; shape && i < shape->n_args; i++) {
        if (shape->args[i]->integer < 0)
            return "takes no negative extent";
        needed *= (double)shape->args[i]->integer;
    }
    if (shape && !args[2] && available && available->kind == EXPR_INTEGER &&
        available->integer >= 0 && (double)available->integer < needed)
        return "has too few elements for this shape, and no pad";
    return NULL;
}

static bool are_comparable(struct type a, struct type b)
{
    return a.base != TYPE_DERIVED &&
           (a.base == b.base || (a.base <= TYPE_COMPLEX && b.base <= TYPE_COMPLEX));
}

const char *conform_intrinsic(struct arena *arena, enum intrinsic_id id,
                              const struct expr *const *args)
{
    switch (id) {
    case INTRINSIC_CSHIFT:
    case INTRINSIC_EOSHIFT: {
        const struct expr *dim = args[intrinsic_arg_position(id, "dim")];

        if (!fits(arena, args[1], args[0], true, dim))
            return "takes one shift, or one for each line of the array";
        if (id == INTRINSIC_CSHIFT)
            return NULL;
        if (!args[2] && args[0]->type.base == TYPE_DERIVED)
            return "needs a boundary for an array of derived type";
        return fits(arena, args[2], args[0], true, dim)
                   ? NULL
                   : "takes one boundary, or one for each line of the array";
    }
    case INTRINSIC_DOT_PRODUCT:
    case INTRINSIC_MATMUL:
        if (!are_comparable(args[0]->type, args[1]->type))
            return "takes two numeric or two logical arrays";
        return known_to_differ(arena, args[0], args[0]->rank - 1, args[1], 0)
                   ? "takes arrays whose inner extents agree"
                   : NULL;
    case INTRINSIC_FINDLOC:
        return are_comparable(args[0]->type, args[1]->type)
                   ? NULL
                   : "takes a value that can be compared with the elements";
    case INTRINSIC_PACK:
        return args[2] && args[2]->rank != 1 ? "takes a vector to fill its result from" : NULL;
    case INTRINSIC_UNPACK:
        if (args[0]->rank != 1)
            return "takes a vector";
        return fits(arena, args[2], args[1], false, NULL)
                   ? NULL
                   : "takes a field that conforms with the mask";
    case INTRINSIC_TRANSPOSE:
        if (!args[1])
            return args[0]->rank == 2 ? NULL : "takes a matrix, or else an order";
        return is_permutation(arena, args[1],
                              expr_intrinsic(arena, INTRINSIC_SHAPE, TYPE_INT4, 1, args))
                   ? NULL
                   : "takes an order that names each dimension once";
    case INTRINSIC_RESHAPE:
        return reshape_problem(arena, args);
    default:
        return NULL;
    }
}
