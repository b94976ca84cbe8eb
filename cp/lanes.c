/* Which kernels can run several points of one grid axis at once.
 *
 * What this accepts is what codegen/kernel/vector.c translates.
 */
#include "cp/lanes.h"

#include "cp/place.h"
#include "cp/recompute.h"
#include "cp/unit.h"
#include "hpf/ir/walk.h"
#include "hpf/support/options.h"

struct fitter {
    const struct region *region;
    int axis;
    bool fits;
};

const struct variable *lanes_reduction_of(const struct region *region, const struct symbol *symbol)
{
    FOR_EACH (const struct variable, variable, region->reductions)
        if (variable->symbol == symbol)
            return variable;
    return NULL;
}

bool lanes_can_accumulate(const struct variable *variable)
{
    return (~variable->component_axes & ((1U << variable->symbol->rank) - 1)) == 0;
}

static bool varies(const struct fitter *f, const struct expr *expr)
{
    const struct field *field = expr ? field_of(f->region->plan, expr) : NULL;

    if (!expr || (field && field->kind != FIELD_WINDOW))
        return expr != NULL;
    if (expr->kind == EXPR_VARIABLE)
        return expr->symbol == f->region->plan->point[f->axis] ||
               lanes_reduction_of(f->region, expr->symbol);
    for (int a = 0; a < expr->n_args; a++)
        if (varies(f, expr->args[a]))
            return true;
    return false;
}

static bool has_vector_type(struct type type)
{
    if (type.base == TYPE_LOGICAL)
        return type.kind == 4;
    return type.base <= TYPE_COMPLEX && (type.kind == 4 || type.kind == 8);
}

/* Whether only the subscript on axis "contiguous" varies, and by 1 from lane to lane. */
static bool has_unit_stride(const struct fitter *f, const struct expr *ref, int contiguous)
{
    const struct plan *plan = f->region->plan;

    for (int a = 0; a + 1 < ref->n_args; a++) {
        if (!varies(f, ref->args[a + 1]))
            continue;

        const struct linear subscript = linear_of(plan->arena, ref->args[a + 1]);
        int n_varying = 0;

        for (int t = 0; t < subscript.n_terms; t++)
            n_varying += varies(f, subscript.terms[t].atom);
        if (a != contiguous || n_varying != 1 ||
            linear_factor(&subscript, plan->point[f->axis]) != 1)
            return false;
    }
    return true;
}

static bool element_fits(const struct fitter *f, const struct expr *ref)
{
    const struct field *field = field_of(f->region->plan, ref);
    const struct symbol *array = expr_base(ref);

    if (field && field->kind == FIELD_WINDOW)
        return has_unit_stride(f, ref, place_contiguous_axis(field->array));
    if (field && field->array) {
        const bool is_contiguous =
            field->alignment.axis[f->axis] == place_contiguous_axis(field->array);

        return has_unit_stride(f, ref, -1) && (is_contiguous || f->axis > 0);
    }
    if (field)
        return true;
    if (ref->args[0]->kind != EXPR_VARIABLE)
        return false;
    if (lanes_reduction_of(f->region, array) &&
        lanes_can_accumulate(lanes_reduction_of(f->region, array)))
        return true;
    return array->shape != SHAPE_ASSUMED && !(array->attributes & ATTR_POINTER) &&
           has_unit_stride(f, ref, 0);
}

/* The types of a first argument for which rt/simd*.h has the intrinsic. */
static unsigned vector_forms(enum intrinsic_id id)
{
    switch (id) {
    case INTRINSIC_MERGE:
    case INTRINSIC_ABS:
    case INTRINSIC_MAX:
    case INTRINSIC_MIN:
    case INTRINSIC_SIGN:
    case INTRINSIC_AIMAG:
    case INTRINSIC_CONJG:
    case INTRINSIC_EXP:
    case INTRINSIC_IAND:
    case INTRINSIC_IOR:
    case INTRINSIC_IEOR:
    case INTRINSIC_NOT:
    case INTRINSIC_ISHFT:
        return ANY_TYPE;
    case INTRINSIC_MOD:
    case INTRINSIC_MODULO:
        return ANY_INTEGER;
    case INTRINSIC_GAMMA:
    case INTRINSIC_LOG_GAMMA:
        return 0;
    default:
        return intrinsic_get(id)->stem && id < INTRINSIC_BESSEL_J0 ? ANY_REAL : 0;
    }
}

static bool operation_fits(const struct expr *expr)
{
    if (expr->kind == EXPR_CONVERT)
        return (expr->type.base == TYPE_LOGICAL) == (expr->args[0]->type.base == TYPE_LOGICAL);
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_POWER && expr->args[1]->kind == EXPR_INTEGER)
        return expr->args[1]->integer > 0 ||
               (expr->args[1]->integer < 0 && expr->type.base != TYPE_INTEGER);
    if (expr->kind == EXPR_OPERATOR && expr->op == OP_POWER)
        return expr->args[1]->type.base == TYPE_REAL;
    if (expr->kind == EXPR_INTRINSIC)
        return expr->n_args > 0 && expr->args[0] &&
               vector_forms(expr->intrinsic) >> expr->args[0]->type.base & 1;
    return expr->kind == EXPR_OPERATOR || expr->kind == EXPR_COMPLEX;
}

static bool value_fits(const struct fitter *f, const struct expr *expr)
{
    if (!expr)
        return true;
    if (!has_vector_type(expr->type))
        return false;
    if (!varies(f, expr) || expr->kind == EXPR_VARIABLE)
        return true;
    if (expr->kind == EXPR_INDEX)
        return element_fits(f, expr);
    for (int a = 0; a < expr->n_args; a++)
        if (!value_fits(f, expr->args[a]))
            return false;
    return operation_fits(expr);
}

static bool check_stmt(struct stmt *stmt, void *user)
{
    struct fitter *f = user;

    for (int e = 0; e < stmt->n_exprs; e++)
        f->fits = f->fits && (stmt->kind == STMT_DO ? !varies(f, stmt->exprs[e])
                                                    : value_fits(f, stmt->exprs[e]));
    f->fits = f->fits &&
              (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK ||
               (stmt->kind == STMT_DO && stmt->exprs[3]->kind == EXPR_INTEGER &&
                !expr_mentions(stmt->exprs[2], stmt->exprs[0]->symbol)));
    return f->fits;
}

static void check_unit(struct fitter *f, const struct unit *unit, GHashTable *seen)
{
    f->fits = f->fits && !unit->is_pinned;
    if (f->fits)
        stmt_walk(unit->stmt, check_stmt, f);
    FOR_EACH_USE (use, unit->uses)
        if (use->field->recipe && g_hash_table_add(seen, use->field))
            FOR_EACH (const struct unit, step, use->field->recipe->units)
                check_unit(f, step, seen);
}

bool lanes_fit(const struct region *region, const struct kernel *kernel, int axis)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct fitter fitter = {region, axis, region->plan->program->options->vectorise};

    FOR_EACH (const struct unit, unit, kernel->units)
        check_unit(&fitter, unit, seen);
    return fitter.fits;
}

static bool all_fit(const struct region *region, const struct group *group, int axis)
{
    FOR_EACH (const struct kernel, kernel, group->kernels)
        if (!lanes_fit(region, kernel, axis))
            return false;
    return true;
}

void lanes_choose(const struct region *region, struct group *group)
{
    const int other = g_bit_nth_lsf(group->independent_axes, 0);
    bool sweeps_along_first = false;

    FOR_EACH (const struct kernel, kernel, group->kernels)
        sweeps_along_first = sweeps_along_first || kernel->direction.on[0] != 0;
    group->is_staged = sweeps_along_first && other > 0 && all_fit(region, group, other);
    group->lane_axis = group->is_staged ? other : 0;
    FOR_EACH (struct kernel, kernel, group->kernels)
        kernel->is_vector = kernel->direction.on[group->lane_axis] == 0 &&
                            lanes_fit(region, kernel, group->lane_axis);
}
